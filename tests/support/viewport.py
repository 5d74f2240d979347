"""Working the viewport's handles with Qt's own mouse events, in one editor that a module's tests share."""

import json

import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from shiboken6 import delete

from tickwright.core.vec2 import Vec2
from tickwright.editor.model import parts
from tickwright.scene_files.reader import parse_scene
from tickwright.scene_files.writer import dump_scene

LEFT, RIGHT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.NoButton
PLAIN = Qt.KeyboardModifier.NoModifier
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def send(widget, kind, at, button=LEFT, held=PLAIN):
    """Send a mouse event, which may be between pixels. For a move, `button` is the one that is down."""
    kinds = {"press": QEvent.Type.MouseButtonPress, "release": QEvent.Type.MouseButtonRelease}
    changed, down = button if kind in kinds else NONE, NONE if kind == "release" else button
    place = QPointF(*at)
    event = QMouseEvent(
        kinds.get(kind, QEvent.Type.MouseMove), place, widget.mapToGlobal(place), changed, down, held
    )
    QApplication.sendEvent(widget, event)


def drag(widget, start, *stops, button=LEFT, held=PLAIN, release=True):
    send(widget, "move", start, NONE, held)
    send(widget, "press", start, button, held)
    for stop in stops:
        send(widget, "move", stop, button, held)
    if release:
        send(widget, "release", stops[-1] if stops else start, button, held)


def open_window(folder):
    from tickwright.editor.window import EditorWindow

    window = EditorWindow(folder)
    window.problems._folder_timer.setInterval(10**8)
    window.resize(1300, 850)
    window.show()
    assert QTest.qWaitForWindowExposed(window)
    return window


def close_window(window):
    window.shut_down()
    delete(window)


def shared_desk(write_game):
    """Return a fixture of one `Desk` for a whole module, on the game that a function writes."""

    @pytest.fixture(scope="module")
    def desk(qapp, tmp_path_factory):
        write_game(folder := tmp_path_factory.mktemp("game"))
        with pytest.MonkeyPatch.context() as patch:
            for name in ("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
                patch.setenv(name, str(tmp_path_factory.mktemp("user")))
            window = open_window(folder)
        yield Desk(window)
        close_window(window)

    return desk


class Desk:
    def __init__(self, window):
        self.window, self.session, self.view = window, window.session, window.viewport.scene_view
        for signal in (self.session.changed, self.session.selection_changed):
            signal.disconnect(window.inspector.refresh)

    def inspector(self):
        """Return it up to date. Building it for every scene would take most of the tests' time."""
        self.window.inspector.refresh()
        return self.window.inspector

    def start(self, *entities, select="it", zoom=2, at=None, **settings):
        self.session.start(parse_scene(json.dumps({"entities": entities, **settings})))
        self.first, self.view.tool, self.view.snaps = dump_scene(self.session.document), "move", False
        self.session.select([select])
        self.view.look(Vec2(*at) if at else self.session.outline.pose(select).position, zoom)

    def fields(self, type, nth=0, id=None):
        return dict(
            parts.Slot(type, nth).fields_in(parts.shown(self.session.outline, id or self.session.current))
        )

    def knobs(self, look, nth=0):
        return [k for k in self.view.handles.knobs() if k.knob.look == look and k.figure.slot.nth == nth]

    def knob(self, look, at, nth=0):
        """Return where the knob is drawn that stands for a point of the world."""
        (found,) = [each for each in self.knobs(look, nth) if each.knob.at.distance_to(at) < 0.01]
        return found.spot

    def pull(self, look, start, end, nth=0, **how):
        """Drag a knob from one point of the world to another."""
        spot, way = self.knob(look, start, nth), (Vec2(*end) - start) * self.view.zoom
        drag(self.view, spot, spot + way / 2, spot + way, **how)

    def click(self, at, **how):
        drag(self.view, self.view.to_widget(Vec2(*at)), **how)

    def color_at(self, at):
        """Return the engine's own picture at a point of the world, as the view would draw it."""
        self.view.playback.choose()
        return tuple(self.view.preview.render(2, 2, 1, Vec2(*at), 4, True)[1, 1, :3].tolist())

    def undo_all(self, steps):
        assert len(self.session.history.done) == steps
        for _ in range(steps):
            self.session.undo()
        assert dump_scene(self.session.document) == self.first
