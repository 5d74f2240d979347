"""The scene view's pointer and keys while a tool for tiles is chosen."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from tickwright.core.vec2 import Vec2
from tickwright.editor.tiles import gestures, marks
from tickwright.editor.tiles.inks import Stamp
from tickwright.editor.tiles.objects import MapObjects
from tickwright.editor.tiles.workbench import Workbench
from tickwright.editor.viewport.canvas import Canvas
from tickwright.maps.tiled.model import FLIP_X, FLIP_Y

TOOL_KEYS = {"brush": "B", "rectangle": "R", "fill": "G", "picker": "I", "eraser": "E", "objects": "O"}
STAMP_KEYS: dict[str, Callable[[Stamp], Stamp]] = {
    "X": lambda stamp: stamp.flipped(FLIP_X),
    "Y": lambda stamp: stamp.flipped(FLIP_Y),
    "Z": Stamp.turned,
}
_ARROWS = {"Left": Vec2(-1, 0), "Right": Vec2(1, 0), "Up": Vec2(0, -1), "Down": Vec2(0, 1)}
_Type, _Held = QEvent.Type, Qt.KeyboardModifier
_GESTURES = {
    "brush": gestures.Stroke,
    "eraser": gestures.Stroke,
    "rectangle": gestures.Rectangle,
    "fill": gestures.Fill,
    "picker": gestures.Pick,
}


def change_stamp(bench: Workbench, key: str) -> None:
    """Flip or turn the stamp. On a hexagonal map the flag for a turn means another angle."""
    if isinstance(bench.ink, Stamp) and bench.map and (key != "Z" or bench.map.orientation != "hexagonal"):
        bench.choose(ink=STAMP_KEYS[key](bench.ink))


class Pointer(QObject):
    """Takes the left button before the scene view sees it. Panning and zooming stay the view's."""

    def __init__(self, bench: Workbench, canvas: Canvas, panel: QWidget) -> None:
        super().__init__(panel)
        self._bench, self._canvas, self._panel = bench, canvas, panel
        self.objects = MapObjects(bench, canvas)
        self._gesture: gestures.Gesture | None = None
        self._at: QPointF | None = None
        self._has_button = self._is_space_down = False
        canvas.installEventFilter(self)
        canvas.overlays.append(self._paint)
        bench.changed.connect(canvas.update)
        bench.session.opened.connect(self._end)

    @property
    def is_active(self) -> bool:
        return self._panel.isVisible() and self._bench.file is not None and bool(self._bench.tool)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            return self._on_key(event)
        if isinstance(event, QMouseEvent):
            return (self._has_button or self.is_active) and self._on_mouse(event)
        if event.type() == _Type.FocusOut:
            self._is_space_down = False
        elif event.type() == _Type.Leave and self._at is not None:
            self._at = None
            self._canvas.update()
        return False

    def _on_mouse(self, event: QMouseEvent) -> bool:
        self._at, is_left = event.position(), event.button() == Qt.MouseButton.LeftButton
        self._canvas.update()
        if self._has_button and not is_left and not event.buttons() & Qt.MouseButton.LeftButton:
            self._has_button = False  # a dialog has taken the release
            self._end()
        if not self._has_button:
            is_press = event.type() in (_Type.MouseButtonPress, _Type.MouseButtonDblClick)
            if not (is_press and is_left and event.buttons() == event.button()) or self._is_space_down:
                return False
            self._has_button = True
            self._bench.session.seal()
            with self._bench.refusing():
                self._gesture = self._begin(self._at, event.modifiers())
        gesture, self._gesture = self._gesture, None
        is_over = is_left and event.type() == _Type.MouseButtonRelease
        if gesture is not None and self.is_active:
            with self._bench.refusing():  # a refusal ends it, and so is said once
                gesture.move(self._at, bool(event.modifiers() & _Held.ControlModifier))
                if is_over:
                    gesture.finish()
                self._gesture = gesture
        if is_over:
            self._has_button = False
            self._end()
        return True

    def _begin(self, at: QPointF, held: Qt.KeyboardModifier) -> gestures.Gesture:
        bench, has_shift = self._bench, bool(held & _Held.ShiftModifier)
        assert bench.map is not None
        if bench.tool == "objects":
            return gestures.ObjectDrag(self.objects, self._canvas, at, has_shift, bench.map.tile_size)
        kind = _GESTURES["picker" if held & _Held.ControlModifier else bench.tool]
        return (gestures.Rectangle if has_shift and kind is gestures.Stroke else kind)(
            bench, self._canvas, at
        )

    def _end(self) -> None:
        self._gesture, self.objects.offset = None, Vec2()
        self._bench.session.seal()

    def _on_key(self, event: QKeyEvent) -> bool:
        if event.key() == Qt.Key.Key_Space:
            self._is_space_down = event.type() != _Type.KeyRelease
            return False
        call = self._call_for(event) if self.is_active else None
        if call is None or event.type() == _Type.KeyRelease:
            return False
        event.accept()  # which keeps the key from the shortcuts of the scene's own tools
        if event.type() == _Type.KeyPress:
            call()
            self._canvas.update()
        return True

    def _call_for(self, event: QKeyEvent) -> Callable[[], object] | None:
        bench = self._bench
        key = next((name for name in _KEYS if _KEYS[name] == event.key()), "")
        if event.modifiers() & (_Held.ControlModifier | _Held.AltModifier | _Held.MetaModifier):
            return None
        if key == "Escape":
            return self._cancel if self._has_button else partial(bench.choose, tool="")
        if key in STAMP_KEYS:
            return partial(change_stamp, bench, key)
        if bench.tool == "objects" and key in ("Delete", "Backspace"):
            return self.objects.delete
        if bench.tool == "objects" and key in _ARROWS and bench.map is not None:
            x, y = bench.map.tile_size if event.modifiers() & _Held.ShiftModifier else (1, 1)
            return partial(self.objects.move, Vec2(_ARROWS[key].x * x, _ARROWS[key].y * y), "nudge objects")
        return next((partial(bench.choose, tool=tool) for tool, own in TOOL_KEYS.items() if own == key), None)

    def _cancel(self) -> None:
        self._bench.session.give_up()
        self._end()

    def _paint(self, painter: QPainter) -> None:
        bench, canvas, gesture = self._bench, self._canvas, self._gesture
        if self._panel.isVisible():
            bench.refresh()
        self.objects.paint(painter, self.is_active and bench.tool == "objects")
        if not self.is_active:
            return
        marks.paint_edge(painter, bench, canvas)
        cell = None if self._at is None else gestures.cell_at(bench, canvas, self._at)
        if gesture is not None and gesture.box is not None:
            marks.paint_box(painter, gesture.box)
        elif cell is not None and bench.tool != "objects":
            marked = gesture.block if gesture else None
            shows_ink = bench.tool in ("brush", "rectangle", "fill") and not isinstance(
                gesture, gestures.Pick
            )
            is_stroke = isinstance(gesture, gestures.Stroke)
            block = marked or ((*cell, 1, 1) if is_stroke else gestures.footprint(bench, cell))
            marks.paint_cells(painter, bench, canvas, block, shows_ink and not is_stroke)
            marks.paint_reading(
                painter, canvas, f"{block[2]} by {block[3]}" if marked else f"{cell[0]}, {cell[1]}"
            )


_KEYS = {
    name: Qt.Key[f"Key_{name}"]
    for name in (*TOOL_KEYS.values(), *STAMP_KEYS, *_ARROWS, "Escape", "Delete", "Backspace")
}
