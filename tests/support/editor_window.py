"""The editor under Xvfb. It is the real command, with a timer that writes down where its widgets are."""

import json
import os
import sys
from pathlib import Path


class RealEditor:
    """Finds widgets by their accessible names or texts, and works them with the real pointer."""

    def __init__(self, desktop, folder, title, notes):
        from support.x11 import Window  # this file also runs as a script, outside the tests

        self._desktop, self._notes = desktop, Path(notes)
        self._notes.unlink(missing_ok=True)
        self.program = desktop.launch(sys.executable, __file__, notes, "edit", folder)
        # It is not given the keyboard here: a dialog may have that already.
        found = self.program.wait_until(lambda: desktop.windows(title), f"a window {title!r}")
        self.window = Window(desktop, found[0], self.program)

    def places(self):
        return json.loads(self._notes.read_text()) if self._notes.exists() else {}

    def find(self, name, nth=0):
        """Wait until a widget is shown and lies still, and return its middle on the screen."""
        seen = {}

        def still():
            places = self.places()
            if len(places.get(name, ())) > nth:
                seen[places["#"]] = places[name][nth]
            last = list(seen.values())[-2:]
            return len(last) == 2 and last[0] == last[1] and last[0]

        x, y, window = self.program.wait_until(still, f"the widget {name!r}")
        # The server is asked, as Qt does not always learn where a new dialog has been put.
        left, top, _, _ = type(self.window)(self._desktop, str(window)).geometry
        return left + x, top + y

    def click(self, name, nth=0, button=1):
        """An entry of a long menu that lies out of sight is searched for first."""
        if name.startswith("menu "):
            both = {name, f"unseen {name}"}
            if name not in self.program.wait_until(lambda: both & set(self.places()), f"the widget {name!r}"):
                self.window.type(name.removeprefix("menu "))
        self._desktop.xdotool("mousemove", *self.find(name, nth), "click", button)

    def drag(self, start, end):
        steps = [[round(a + (b - a) * n / 6) for a, b in zip(start, end, strict=True)] for n in range(1, 7)]
        moves = [word for step in steps for word in ("mousemove", *step, "sleep", 0.04)]
        self._desktop.xdotool("mousemove", *start, "mousedown", 1, *moves, "mouseup", 1)

    def wait_for_title(self, text):
        self.window.wait_until(lambda: text in self.window.title, f"the title {text!r}")


def _shown():
    from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QLabel, QMenu, QTabBar

    for widget in QApplication.allWidgets():
        if not widget.isVisible() or not widget.window().windowHandle().isExposed():
            continue
        text = widget.text().replace("&", "") if isinstance(widget, QAbstractButton | QLabel) else ""
        yield widget.accessibleName() or text or type(widget).__name__, widget, widget.rect()
        if isinstance(widget, QMenu):
            yield from (
                (f"menu {a.text()}", widget, widget.actionGeometry(a))
                for a in widget.actions()
                if a.isVisible()
            )
        elif widget.objectName() == "chooser":
            view = widget.view
            for item in map(view.item, range(view.count())):
                rect = view.visualItemRect(item)
                yield (
                    "unseen " * (not view.rect().contains(rect)) + f"menu {item.text()}",
                    view.viewport(),
                    rect,
                )
        elif isinstance(widget, QTabBar):
            yield from (
                (f"tab {widget.tabText(n)}", widget, widget.tabRect(n)) for n in range(widget.count())
            )
        elif isinstance(widget, QAbstractItemView) and not widget.inherits("QHeaderView"):
            for index in (widget.model().index(n, 0) for n in range(min(widget.model().rowCount(), 30))):
                yield f"row {index.data()}", widget.viewport(), widget.visualRect(index)


def _main(notes, *arguments):
    from PySide6.QtCore import QTimer

    from tickwright.cli import main
    from tickwright.window.app import application

    turns = iter(range(10**9))

    def write():
        places = {}
        for name, widget, rect in _shown():
            top = widget.window()
            places.setdefault(name, []).append((*widget.mapTo(top, rect.center()).toTuple(), top.winId()))
        Path(notes + "~").write_text(
            json.dumps({k: sorted(v) for k, v in places.items()} | {"#": next(turns)})
        )
        os.replace(notes + "~", notes)

    timer = QTimer(application(), interval=100, timeout=write)
    timer.start()
    main(arguments)


if __name__ == "__main__":
    del sys.path[0]
    _main(*sys.argv[1:])
