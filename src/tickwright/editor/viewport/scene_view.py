"""The canvas under the pointer and the keys: panning, selecting, dragging and dropping."""

from __future__ import annotations

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QDragMoveEvent, QDropEvent, QKeyEvent, QMouseEvent, QPainter, QWheelEvent

from tickwright.core.vec2 import Vec2
from tickwright.editor.look import theme
from tickwright.editor.look.widgets import column
from tickwright.editor.model import edits
from tickwright.editor.model.commands import ASSETS_MIME, Commands, unpacked
from tickwright.editor.model.project import Project
from tickwright.editor.viewport import gizmo, marks
from tickwright.editor.viewport.canvas import Canvas
from tickwright.editor.viewport.handles.tool import Handles
from tickwright.editor.viewport.light_note import LightNote
from tickwright.ui.painting import faded

_LEFT, _RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
_SHIFT, _CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
_ARROWS: dict[int, Vec2] = {
    Qt.Key.Key_Left: Vec2(-1, 0),
    Qt.Key.Key_Right: Vec2(1, 0),
    Qt.Key.Key_Up: Vec2(0, -1),
    Qt.Key.Key_Down: Vec2(0, 1),
}
_SLACK = 4


class SceneView(Canvas):
    menu_wanted = Signal(QPointF)

    def __init__(self, project: Project, commands: Commands) -> None:
        super().__init__(project)
        self._commands, self._library = commands, project.library
        self.tool, self.snaps = "move", False
        self.shows_handles = True
        self.handles = Handles(self, self._handled)
        self.light_note = LightNote(project, self, is_narrow=False)
        column(self.light_note, None, on=self, margin=8)
        self._gesture = ""
        """pan, box, body, handle (of the gizmo) or knob (of a field), while a button is down."""
        self._drag: gizmo.Drag | None = None
        self._hot: str | None = None
        self._hits: list[str] = []
        self._pressed = self._pointer = QPointF()
        self._has_moved = self._is_space_down = False
        self.setMouseTracking(True)
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.view_changed.connect(self._tell_spot)

    def on_grid(self, at: Vec2) -> Vec2:
        return Vec2(*(gizmo.snapped(each, self.grid if self.snaps else 1) for each in at))

    def _tell_spot(self) -> None:
        self._commands.spot = self.on_grid(self.center)

    def _movable(self) -> tuple[str, ...]:
        return tuple(filter(self.locks.is_free, self.session.selection))

    def _handled(self) -> tuple[str, list[Vec2]] | None:
        """Return the entity whose fields have handles, and the places that its gizmo needs."""
        if len(self.session.selection) != 1 or not self.shows_handles or not self._movable():
            return None
        found = self._gizmo()
        return self.session.selection[0], gizmo.grips(self.tool, *found) if found else []

    def _gizmo(self) -> tuple[Vec2, float] | None:
        id = next(filter(self.locks.is_free, reversed(self.session.selection)), None)
        if id is None:
            return None
        self.preview.sync()
        if rect := self.preview.widgets.rects.get(id):
            return (self.to_widget(rect.center), 0) if self.tool == "move" else None
        pose = self.session.outline.pose(id)
        return self.to_widget(pose.position), 0 if self.tool == "move" else pose.rotation

    def _handle_at(self, at: QPointF) -> str | None:
        found = self._gizmo()
        return gizmo.handle_at(self.tool, Vec2(at.x(), at.y()) - found[0], found[1]) if found else None

    def _hover(self, at: QPointF | None) -> None:
        """Find what a press would grab. A knob comes before the gizmo's long arms."""
        had_knob, before = self.handles.hot is not None, self._hot
        has_knob = self.handles.hover(at)
        self._hot = None if has_knob or at is None else self._handle_at(at)
        if had_knob or has_knob or self._hot != before:
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gesture:
            return
        self._pressed = self._pointer = event.position()
        self._has_moved, self._hits = False, []
        self.session.seal()
        session, is_adding = self.session, bool(event.modifiers() & _SHIFT)
        if event.button() != _LEFT or self._is_space_down:
            self._gesture = "pan"
            return
        self._hover(self._pressed)
        hits = self.entities_at(self.to_world(self._pressed))
        if self.handles.hot:
            self._gesture = "knob"
            self.handles.grab(self.to_world(self._pressed))
        elif self._hot and not is_adding:
            self._gesture, self._hits = "handle", hits
        elif not hits or is_adding:
            self._gesture, self._hits = "box", hits
        else:
            self._gesture = "body"
            front = hits[0]
            # What is selected keeps the drag when it is behind, unless it is a backdrop of the other.
            if any(id in session.selection and not self._is_much_larger(id, front) for id in hits):
                self._hits = hits
            else:
                session.select([front])

    def _is_much_larger(self, id: str, other: str) -> bool:
        big, small = (self.shape_of(each).boundingRect() for each in (id, other))
        return big.width() * big.height() > 16 * small.width() * small.height()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, before, session = event.position(), self._pointer, self.session
        self._pointer = at
        if not self._gesture:
            self._hover(at)
            return
        self._has_moved |= (at - self._pressed).manhattanLength() > (1 if self._gesture == "knob" else _SLACK)
        grid = self.grid if self.snaps != bool(event.modifiers() & _CONTROL) else 0
        if self._gesture == "pan":
            self.look(self.center + self.to_world(before) - self.to_world(at), self.zoom)
        elif self._has_moved and self._gesture == "knob":
            self.handles.drag(self.to_world(at), grid, bool(event.modifiers() & _SHIFT))
        elif self._has_moved and self._gesture != "box" and (ids := self._movable()):
            tool, handle = (self.tool, self._hot or "both") if self._gesture == "handle" else ("move", "both")
            start = self.to_world(self._pressed)
            drag = self._drag = self._drag or gizmo.Drag(
                session.outline, ids, tool, handle, start, self.preview.widgets.rects
            )
            changes = drag.changes(self.to_world(at), grid, self.zoom)
            changes = {id: values for id, values in changes.items() if id in session.outline.entities}
            session.edit(tool.capitalize(), lambda outline: edits.change(outline, changes), merge=drag)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            return
        gesture, session, hits = self._gesture, self.session, self._hits
        self._gesture, self._drag = "", None
        self.handles.release()
        session.seal()
        kept = session.selection if event.modifiers() & _SHIFT else ()
        if gesture == "box" and self._has_moved:
            area = self.view().inverted()[0].mapRect(QRectF(self._pressed, event.position()).normalized())
            session.select([*kept, *self.entities_in(area)])
        elif gesture == "box":
            session.select([id for id in (*kept, *hits[:1]) if not (id in kept and id in hits[:1])])
        elif hits and not self._has_moved:  # a click on what is selected goes on to what is behind it
            behind = hits.index(session.current) + 1 if session.current in hits else 0
            session.select([hits[behind % len(hits) if len(session.selection) == 1 else 0]])
        elif gesture == "pan" and event.button() == _RIGHT and not self._has_moved:
            self._right_click(event.position())
        if gesture == "knob":
            self._hover(event.position())
        self.update()

    def _right_click(self, at: QPointF) -> None:
        if self.handles.remove(at):
            return
        under = self.entities_at(self.to_world(at))
        if under and under[0] not in self.session.selection:
            self.session.select(under[:1])
        self.menu_wanted.emit(at)

    def leaveEvent(self, event: object) -> None:
        if not self._gesture:
            self._hover(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._drag is None and self._gesture != "knob":
            self.zoom_about(event.position(), 1.2 ** (event.angleDelta().y() / 120))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        session = self.session
        if event.key() == Qt.Key.Key_Space:
            self._is_space_down = True
        elif event.key() == Qt.Key.Key_Escape and self._gesture:
            session.give_up()
            self.handles.release()
            self._gesture, self._drag, self._hits = "", None, []
            self.update()
        elif event.key() == Qt.Key.Key_Escape:
            session.select(())
        elif event.key() in _ARROWS and session.selection:
            self._nudge(_ARROWS[event.key()] * (self.grid if event.modifiers() & _SHIFT else 1))
        else:
            super().keyPressEvent(event)

    def _nudge(self, by: Vec2) -> None:
        outline, changes = self.session.outline, {}
        for id in outline.topmost(self._movable()):
            place = outline.to_local(outline.parents[id], outline.pose(id).position + by)
            if id in self.preview.widgets.rects:
                place = outline.shifted(id, by)
            changes[id] = {"position": tuple(map(edits.tidy, place))}
        self.session.edit("Nudge", lambda outline: edits.change(outline, changes), merge="nudge")

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._is_space_down = False

    def focusOutEvent(self, event: object) -> None:
        self._is_space_down = False

    def dragEnterEvent(self, event: QDragMoveEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(ASSETS_MIME))

    def dropEvent(self, event: QDropEvent) -> None:
        """A script goes to the entity under it. Anything else becomes an entity there."""
        paths, at = unpacked(ASSETS_MIME, event.mimeData()), self.to_world(event.position())
        under = self.entities_at(at)
        if under and len(paths) == 1 and self._library.kind_of(paths[0]) == "script":
            self._commands.give(under[0], paths[0])
        else:
            self._commands.drop(paths, None, self.on_grid(at))
        event.accept()
        self.setFocus()

    def paint_tools(self, painter: QPainter) -> None:
        if (found := self._gizmo()) and max(map(abs, found[0])) < 1e5:
            gizmo.paint(painter, self.tool, *found, self._hot)
        self.handles.paint(painter)
        self.handles.paint_reading(painter, self._pointer)
        if (cursor := self.handles.cursor or Qt.CursorShape.ArrowCursor) != self.cursor().shape():
            self.setCursor(cursor)
        if self._gesture == "box" and self._has_moved:
            painter.setPen(QColor(theme.ACCENT))
            painter.setBrush(faded(theme.ACCENT, 36))
            painter.drawRect(QRectF(self._pressed, self._pointer).normalized())
        if self._drag is not None:
            marks.paint_caption(painter, self, self._pointer, self._drag.reading)
