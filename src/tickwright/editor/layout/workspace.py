"""The five areas of the window: their sizes, which are folded, and the memory of both."""

from __future__ import annotations

from functools import partial
from typing import Literal

from PySide6.QtCore import QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from tickwright.editor.layout.areas import STRIP, Area, Side
from tickwright.editor.look import theme
from tickwright.editor.look.icons import icon
from tickwright.editor.look.widgets import row

Place = Literal["left", "lower_left", "center", "bottom", "right"]
_NAMES: dict[Place, str] = {
    "left": "the left panels",
    "lower_left": "the assets",
    "center": "",
    "bottom": "the bottom panels",
    "right": "the right panels",
}
_SHARES: dict[Place, tuple[float, int, int]] = {
    "left": (0.175, 200, 300),
    "lower_left": (0.46, 160, 600),
    "bottom": (0.34, 170, 340),
    "right": (0.232, 290, 380),
}
"""What an area takes of the width or the height until it is dragged, and its least and most in pixels."""
_GROUP = "panels2"
"""Holds the version. What another version has stored is passed over."""
_HANDLE = 4


class Workspace(QWidget):
    """The bottom area opens and folds by itself, unless the user has chosen. The others wait for the user."""

    added = Signal(QWidget, str, str)

    def __init__(self) -> None:
        super().__init__()
        areas = self.areas = {place: Area(name) for place, name in _NAMES.items()}
        self.folded: set[Place] = {"bottom"}
        self.is_bare = False
        """Whether only the middle is shown."""
        self._chosen = ""
        """What the user has done to the bottom area: "open", "folded" or nothing."""
        self._sizes: dict[Place, int] = {}
        self._filled: set[QWidget] = set()
        self._waiting: dict[QWidget, bool] = {}
        self._timer = QTimer(self, singleShot=True, interval=50)
        self._timer.timeout.connect(self._follow_panels)
        down = Qt.Orientation.Vertical
        left = _split(down, areas["left"], areas["lower_left"])
        middle = _split(down, areas["center"], areas["bottom"])
        self._sides: dict[Place, Side] = {"left": Side(left), "right": Side(areas["right"])}
        whole = _split(Qt.Orientation.Horizontal, self._sides["left"], middle, self._sides["right"])
        self._splitters: dict[QSplitter, tuple[Place | None, ...]] = {
            whole: ("left", None, "right"),
            left: (None, "lower_left"),
            middle: (None, "bottom"),
        }
        row(whole, on=self)
        self.setMinimumSize(960, 470)
        areas["center"].folder.hide()
        for place, side in self._sides.items():
            areas[place].folder.setIcon(icon(place, theme.MUTED))
            side.wanted.connect(self.open_by_hand)
        for place in _SHARES:
            areas[place].folder.clicked.connect(partial(self.toggle, place))
            areas[place].wanted.connect(partial(self._clicked, place))
        for splitter in self._splitters:
            splitter.splitterMoved.connect(partial(self._dragged, splitter))
        self._apply()

    def add(self, panel: QWidget, title: str, symbol: str, place: Place) -> None:
        self.areas[place].add(panel, title, symbol)
        if side := self._sides.get(_column_of(place)):
            side.add(panel, title, symbol)
        self.added.emit(panel, title, symbol)

    def place_of(self, panel: QWidget) -> Place:
        return next(place for place, area in self.areas.items() if panel in area.panels)

    def is_open(self, place: Place) -> bool:
        return place not in self.folded and not self.is_bare

    def open(self, panel: QWidget) -> None:
        """Show a panel, whatever hides it."""
        place = self.place_of(panel)
        self.areas[place].turn_to(panel)
        if place != "center":
            self._waiting.pop(panel, None)
            self.folded -= {place, _column_of(place)}
            self.is_bare = False
            self._apply()

    def open_by_hand(self, panel: QWidget) -> None:
        """Show a panel, and keep its area open while it is empty."""
        if self.place_of(panel) == "bottom":
            self._chosen = "open"
        self.open(panel)

    def toggle(self, place: Place) -> None:
        """Fold or open by hand. An empty panel that is folded opens again when it has something to say."""
        current = self.areas[place].current
        if not self.is_open(place):
            return self.open_by_hand(current)
        if place == "bottom":
            self._chosen = "folded" if current in self._filled else ""
        self.folded.add(place)
        return self._apply()

    def toggle_bare(self) -> None:
        self.is_bare = not self.is_bare
        self._apply()

    def tell(self, panel: QWidget, has_news: bool, *, may_open: bool = True) -> None:
        """Say that a bottom panel has something new to show, or that it is now empty."""
        (self._filled.add if has_news else self._filled.discard)(panel)
        self._waiting.pop(panel, None)
        if may_open or not has_news:
            self._waiting[panel] = has_news
            self._follow_panels()

    def room_to_open(self) -> int:
        """Return how many pixels the bottom area would take from the middle if it opened now."""
        return self._open_size("bottom", self.height()) - STRIP if "bottom" in self.folded else 0

    def reset(self) -> None:
        self._sizes, self._chosen, self.is_bare = {}, "", False
        self.folded = set() if self.areas["bottom"].current in self._filled else {"bottom"}
        self._apply()

    def save(self, store: QSettings) -> None:
        store.remove(_GROUP)
        for place, size in self._sizes.items():
            store.setValue(f"{_GROUP}/{place}", size)
        store.setValue(f"{_GROUP}/folded", " ".join(sorted(self.folded - {"bottom"})))
        store.setValue(f"{_GROUP}/chosen", self._chosen)

    def restore(self, store: QSettings) -> None:
        folded, chosen = (str(store.value(f"{_GROUP}/{key}", "")) for key in ("folded", "chosen"))
        self._chosen = chosen if chosen in ("open", "folded") else ""
        self.folded = {place for place in _SHARES if place in folded.split()}
        self.folded |= set() if chosen == "open" else {"bottom"}
        for place in _SHARES:
            if (size := str(store.value(f"{_GROUP}/{place}", ""))).isdecimal() and len(size) < 5:
                self._sizes[place] = int(size)
        self._apply()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_out()

    def _clicked(self, place: Place) -> None:
        if place in self.folded:
            self.open_by_hand(self.areas[place].current)

    def _follow_panels(self) -> None:
        """Nothing moves while a button is down or a menu is open."""
        if QApplication.mouseButtons() != Qt.MouseButton.NoButton or QApplication.activePopupWidget():
            return self._timer.start()
        area, was_folded = self.areas["bottom"], "bottom" in self.folded
        waiting, self._waiting = self._waiting, {}
        if waiting.get(area.current) is False and self._chosen != "open":
            self.folded.add("bottom")
        news = [panel for panel, has_news in waiting.items() if has_news]
        if news and "bottom" in self.folded and self._chosen != "folded":
            area.turn_to(news[0])
            self.folded.discard("bottom")
        return self._apply() if was_folded != ("bottom" in self.folded) else None

    def _dragged(self, splitter: QSplitter, *_: int) -> None:
        for place, size in zip(self._splitters[splitter], splitter.sizes(), strict=True):
            if place and place not in self.folded:
                self._sizes[place] = size

    def _apply(self) -> None:
        for place in _SHARES:
            part = self._sides.get(place) or self.areas[place]
            part.show_folded(place in self.folded)
            part.setHidden(self.is_bare)
        self._share_out()

    def _share_out(self) -> None:
        for splitter, places in self._splitters.items():
            whole = self.width() if splitter.orientation() == Qt.Orientation.Horizontal else self.height()
            sizes = [STRIP if at in self.folded else self._open_size(at, whole) if at else 0 for at in places]
            rest = whole - sum(size + _HANDLE for size in sizes if size)
            splitter.refresh()
            splitter.setSizes([size if at else max(rest, 1) for at, size in zip(places, sizes, strict=True)])

    def _open_size(self, place: Place, whole: int) -> int:
        share, least, most = _SHARES[place]
        return self._sizes.get(place) or min(max(round(share * whole), least), most)


def _column_of(place: Place) -> Place:
    return "left" if place == "lower_left" else place


def _split(orientation: Qt.Orientation, *parts: QWidget) -> QSplitter:
    made = QSplitter(orientation, handleWidth=_HANDLE, childrenCollapsible=False)
    for part in parts:
        made.addWidget(part)
    return made
