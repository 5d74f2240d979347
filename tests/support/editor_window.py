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
            if len(places.get(name, ())) > max(nth, 0):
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

    def settle(self):
        """Wait until the editor has had a whole turn since the last input."""
        turn = self.places()["#"]
        self.program.wait_until(lambda: self.places()["#"] >= turn + 2, "the editor's next turn")

    def carry(self, start, end):
        """Drag and drop. A busy program merges moves, and a drag needs several, so each is waited for."""
        self._desktop.xdotool("mousemove", *start, "mousedown", 1)
        for point in ((start[0] + 20, start[1]), (start[0] + 40, start[1]), end):
            self._desktop.xdotool("mousemove", *point)
            self.settle()
        self._desktop.xdotool("mouseup", 1)

    def in_world(self, *points):
        """Return where points of the scene are on the screen."""
        left, top = self.find("world origin")
        zoom = self.places()["="]["zoom"]
        return [(round(left + x * zoom), round(top + y * zoom)) for x, y in points]

    def live(self, field):
        """Return what the inspector shows for a field of the running game, or None."""
        return self.places()["="].get(f"live {field}")

    def picture(self, name, window=None, box=None):
        """With `$SCREENSHOTS`, keep a picture of a window, or of a box of it, once the editor is calm."""
        if folder := os.environ.get("SCREENSHOTS"):
            from PIL import Image

            self._desktop.xdotool("mousemove", 1100, 8)
            self.settle()
            self.program.wait_until(lambda: "Notice" not in self.places(), "the notice to go")
            self.settle()
            Path(folder).mkdir(parents=True, exist_ok=True)
            Image.fromarray((window or self.window).screenshot()).crop(box).save(Path(folder, f"{name}.png"))

    def wait_for_title(self, text):
        self.window.wait_until(lambda: text in self.window.title, f"the title {text!r}")


def _painted(widget):
    """Yield the parts of the editor's own widgets that are not widgets themselves."""
    match type(widget).__name__:
        case "SceneView":
            from PySide6.QtCore import QRect

            from tickwright.core.vec2 import Vec2

            yield "world origin", widget, QRect(*map(round, widget.to_widget(Vec2())), 1, 1)
        case "PaletteView":
            yield from (
                (f"tile {x},{y}", widget.viewport(), widget.place_of(x, y))
                for x in range(12)
                for y in range(5)
            )
        case "LiveTree":
            yield from ((f"live {row.name}", widget.viewport(), widget.rect_of(row)) for row in widget.seen)
        case "Notice":
            yield "Notice", widget, widget.rect()


def _values(widgets):
    from tickwright.editor.fields.form import Form

    for widget in widgets:
        if type(widget).__name__ == "SceneView":
            yield "zoom", widget.zoom
        elif type(widget).__name__ == "LiveInspector":
            for form in filter(Form.isVisible, widget.findChildren(Form)):
                yield from ((f"live {name}", row.field.value) for name, row in form.rows.items())


def _shown(widgets):
    from PySide6.QtWidgets import (
        QAbstractButton,
        QAbstractItemView,
        QLabel,
        QMenu,
        QMenuBar,
        QTabBar,
        QWidget,
    )

    for widget in widgets:
        if isinstance(widget, QAbstractButton | QLabel) and widget.visibleRegion().isEmpty():
            continue  # it is scrolled out of sight
        if type(widget) is QWidget and not widget.accessibleName():
            continue
        yield from _painted(widget)
        text = widget.text().replace("&", "") if isinstance(widget, QAbstractButton | QLabel) else ""
        yield widget.accessibleName() or text or type(widget).__name__, widget, widget.rect()
        if isinstance(widget, QMenuBar):
            yield from ((f"bar {a.iconText()}", widget, widget.actionGeometry(a)) for a in widget.actions())
        elif isinstance(widget, QMenu):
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
        widgets = [
            each
            for each in application().allWidgets()
            if each.isVisible() and each.window().windowHandle().isExposed()
        ]
        for name, widget, rect in _shown(widgets):
            top = widget.window()
            places.setdefault(name, []).append((*widget.mapTo(top, rect.center()).toTuple(), top.winId()))
        places = {k: sorted(v) for k, v in places.items()} | {"#": next(turns), "=": dict(_values(widgets))}
        Path(notes + "~").write_text(json.dumps(places, default=str))
        os.replace(notes + "~", notes)

    timer = QTimer(application(), interval=100, timeout=write)
    timer.start()
    main(arguments)


if __name__ == "__main__":
    del sys.path[0]
    _main(*sys.argv[1:])
