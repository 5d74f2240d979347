"""The layer that holds a game's overlays: it makes them, sizes them and catches what they raise."""

from __future__ import annotations

import importlib
import sys
import traceback
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QStackedWidget, QWidget
from shiboken6 import isValid

from tickwright.core.errors import ConfigError, suggest
from tickwright.core.faults import origin_of
from tickwright.link.port import Port
from tickwright.ui import theme
from tickwright.ui.overlay import Overlay, building

MAX_REPORTS = 3
"""How often one line's error in a slot or event handler is logged: a paintEvent fails on every frame."""

_CLICK_THROUGH = Qt.WidgetAttribute.WA_TransparentForMouseEvents
_MOUSE_METHODS = ("mousePressEvent", "mouseReleaseEvent", "mouseMoveEvent", "wheelEvent")


class OverlayLayer(QWidget):
    """The parent of a game's overlays, from bottom to top."""

    def __init__(self, parent: QWidget, port: Port) -> None:
        super().__init__(parent)
        self.overlays: list[Overlay] = []
        self._port = port
        self._modules: set[str] = set()
        self._outer_hook = sys.excepthook
        self._catching = False
        self._failures: Counter[tuple[str, type]] = Counter()
        self.setStyleSheet(theme.STYLE_SHEET)

    def find_classes(self) -> list[type[Overlay]]:
        """Import the settings' overlays. A wrong name raises `ConfigError`; a failing module is logged."""
        classes = []
        for reference in self._port.settings.overlays:
            module_name, _, name = reference.partition(":")
            where = Path(self._port.folder, "config", "game.json") if self._port.folder else "Settings"
            problem = f"{where}: the overlay {reference!r} cannot be used:"
            try:
                module = importlib.import_module(module_name)
            except Exception as error:
                if isinstance(error, ModuleNotFoundError) and f"{module_name}.".startswith(f"{error.name}."):
                    raise ConfigError(
                        f"{problem} there is no ui/{module_name.replace('.', '/')}.py"
                    ) from None
                self._port.faults.report(error, f"Importing the overlay {reference}")
                continue
            found = getattr(module, name, None)
            if found is None:
                raise ConfigError(f"{problem} {module_name} has no {name!r}.{suggest(name, vars(module))}")
            if not (isinstance(found, type) and issubclass(found, Overlay)):
                raise ConfigError(f"{problem} {name} must be a subclass of tickwright.ui.Overlay")
            classes.append(found)
        return classes

    def add(self, kind: type[Overlay]) -> Overlay | None:
        """Make an overlay on top of the others. One that fails is logged and left out."""
        self._modules.add(kind.__module__)
        if not self._catching:
            self._catching = True
            self._outer_hook, sys.excepthook = sys.excepthook, self._on_exception
        before = self.findChildren(Overlay)
        token = building.set((self._port, self))
        try:
            overlay = kind()
            if not isValid(overlay):
                raise TypeError(f"{kind.__name__}.__init__ must call super().__init__()")
        except Exception as error:
            self._port.faults.report(error, f"Making the overlay {kind.__name__}")
            _discard([broken for broken in self.findChildren(Overlay) if broken not in before])
            return None
        finally:
            building.reset(token)
        self.overlays.append(overlay)
        self._port.faults.call(overlay.setGeometry, self.rect(), owner=kind.__name__)
        if not overlay.testAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide):
            self._port.faults.call(overlay.show, owner=kind.__name__)
        for made in (overlay, *overlay.findChildren(Overlay)):
            made._begin_overlay()
        return overlay

    def replace(self, classes: list[type[Overlay]]) -> None:
        """End all overlays, and make new ones."""
        _discard(self.findChildren(Overlay))
        self.overlays.clear()
        for kind in classes:
            self.add(kind)

    def end(self) -> None:
        """Stop the overlays' watches and routines."""
        for overlay in self.findChildren(Overlay):
            overlay._end_overlay()
        if self._catching and sys.excepthook == self._on_exception:
            sys.excepthook = self._outer_hook
        self._catching = False

    def aim(self, point: QPoint) -> None:
        """Let the mouse reach the topmost overlay that has a use for it at a point.

        Qt offers a click to the topmost widget and then to its parents, never to what lies under it.
        """
        overlays = [overlay for overlay in self.overlays if isValid(overlay) and overlay.isVisible()]
        rivals = reversed(overlays) if len(overlays) > 1 else ()
        target = next((overlay for overlay in rivals if _wants_mouse(overlay, point)), None)
        for overlay in overlays:
            overlay.setAttribute(_CLICK_THROUGH, target is not None and overlay is not target)

    def wants_mouse(self, point: QPoint) -> bool:
        """Tell whether an overlay has a control or a panel at a point."""
        return any(isValid(each) and each.isVisible() and _wants_mouse(each, point) for each in self.overlays)

    def is_solid_at(self, point: QPoint) -> bool:
        """Tell whether a panel of an overlay covers a point."""
        return any(widget.objectName() in theme.SOLID_NAMES for widget in _stack(self, point))

    def resizeEvent(self, event: QResizeEvent) -> None:
        for overlay in filter(isValid, self.overlays):
            self._port.faults.call(overlay.setGeometry, self.rect(), owner=type(overlay).__name__)

    def _on_exception(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """PySide hands what slots and event handlers raise to `sys.excepthook`."""
        frames = [frame for frame, _ in traceback.walk_tb(trace)]
        folder = self._port.folder
        own = [
            frame
            for frame in frames
            if frame.f_globals.get("__name__") in self._modules
            or (folder is not None and Path(frame.f_code.co_filename).is_relative_to(folder))
        ]
        if not (self._catching and own and isinstance(error, Exception)):
            self._outer_hook(kind, error, trace)
            return
        place = (origin_of(error), kind)
        self._failures[place] += 1
        if self._failures[place] <= MAX_REPORTS:
            self._port.faults.report(error, f"The overlay code {own[0].f_code.co_qualname}")
        # A paintEvent's QPainter lives on in these frames, and Qt crashes if it outlasts the event.
        traceback.clear_frames(trace)


def _discard(overlays: Iterable[Overlay]) -> None:
    for overlay in overlays:
        overlay._end_overlay()
        overlay.hide()
        overlay.deleteLater()


def _stack(root: QWidget, point: QPoint) -> list[QWidget]:
    """Return the child at a point and its parents, up to `root`."""
    widgets = []
    widget = root.childAt(point)
    while widget is not None and widget is not root:
        widgets.append(widget)
        widget = widget.parentWidget()
    return widgets


def _wants_mouse(overlay: Overlay, point: QPoint) -> bool:
    point = overlay.mapFromParent(point)
    return overlay.rect().contains(point) and not all(map(_is_inert, (overlay, *_stack(overlay, point))))


def _is_inert(widget: QWidget) -> bool:
    if widget.objectName() in theme.SOLID_NAMES or widget.toolTip():
        return False
    for kind in type(widget).__mro__:
        if kind.__module__.startswith("PySide6"):
            has_link = isinstance(widget, QLabel) and "href" in widget.text()
            return kind in (QWidget, QFrame, QLabel, QStackedWidget) and not has_link
        if any(name in vars(kind) for name in _MOUSE_METHODS):
            return False
    return True
