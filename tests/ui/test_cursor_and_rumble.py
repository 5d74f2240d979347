"""The cursor and rumble reach the system from a game in a widget, and from one in a process of its own."""

import os
import signal

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget
from shiboken6 import delete
from support.game_folders import write_folder
from support.gamepads import VirtualPad, sdl  # noqa: F401

from tickwright.editor.play.mode import PlayMode
from tickwright.editor.window import EditorWindow
from tickwright.input.events import GamepadConnected
from tickwright.ui import GameWidget
from tickwright.ui.view import GameView

# ruff: noqa: F811
SHAKING, STILL = (0xFFFF, 0x8000), (0, 0)
FILES = {
    "config/game.json": '{"renderer": "cpu", "windowWidth": 200, "windowHeight": 100}',
    "scripts/main.py": """
        import os, time
        import tickwright as tw

        class Hand(tw.Script):
            def update(self):
                pressed = self.input.was_pressed
                self.input.gamepad(0).rumble((1, 0.5), 60)
                if pressed(tw.Key.H): self.game.cursor.visible = False
                if pressed(tw.Key.Q): self.game.quit()
                while self.input.is_down(tw.Key.L) and not (self.game.folder / "go").exists():
                    time.sleep(0.01)

        def build(scene):
            (scene.game.folder / "pid").write_text(str(os.getpid()))
            scene.game.cursor.image, scene.game.cursor.hotspot = "hand.png", (2, 1)
            scene.game.cursor.scale = 2
            scene.spawn(Hand())
        """,
}


@pytest.fixture
def folder(tmp_path):
    Image.new("RGBA", (4, 3), "red").save(write_folder(tmp_path, FILES) / "hand.png")
    return tmp_path


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)


def check_cursor(qtbot, until, view):
    until(lambda: view.cursor().shape() == Qt.CursorShape.BitmapCursor)
    picture = view.cursor().pixmap().toImage()
    assert (picture.size().toTuple(), picture.pixelColor(7, 5).name()) == ((8, 6), "#ff0000")
    assert view.cursor().hotSpot().toTuple() == (5, 3)
    assert view.window().cursor().shape() == Qt.CursorShape.ArrowCursor
    qtbot.keyClick(view, Qt.Key.Key_H)
    until(lambda: view.cursor().shape() == Qt.CursorShape.BlankCursor)


@pytest.mark.parametrize("ending", ["quit", "delete"])
def test_in_a_game_widget(qtbot, until, sdl, folder, ending):
    pad, window = VirtualPad(sdl), QWidget()
    qtbot.addWidget(window)
    widget = GameWidget(folder, window, mute=True)
    view = widget.findChild(GameView)
    window.show()
    check_cursor(qtbot, until, view)
    until(lambda: pad.motors == SHAKING)

    qtbot.keyPress(view, Qt.Key.Key_L)  # the game hangs
    until(lambda: pad.motors == STILL)
    (folder / "go").touch()
    until(lambda: pad.motors == SHAKING)

    if ending == "quit":
        with qtbot.waitSignal(widget.finished, timeout=60_000):
            qtbot.keyClick(view, Qt.Key.Key_Q)
        assert view.cursor().shape() == Qt.CursorShape.ArrowCursor
    else:
        delete(widget)
    assert pad.motors == STILL


def test_in_the_editors_play_mode(qtbot, until, sdl, folder):
    pad, window = VirtualPad(sdl), EditorWindow(folder)
    qtbot.addWidget(window)
    mode = PlayMode(window)
    mode.mute_action.setChecked(True)
    window.show()
    mode.play_action.trigger()
    until(lambda: mode.panel.view)
    check_cursor(qtbot, until, mode.panel.view)
    for motors in (SHAKING, STILL):
        until(lambda motors=motors: pad.motors == motors)
        mode.pause_action.trigger()
    until(lambda: pad.motors == SHAKING)
    os.kill(int((folder / "pid").read_text()), signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
    until(lambda: mode.play is None)
    assert pad.motors == STILL


def test_a_view_that_only_watches_keeps_the_arrow_and_shakes_nothing(qtbot, until, sdl, folder):
    pad, widget = VirtualPad(sdl), GameWidget(folder, mute=True)
    qtbot.addWidget(widget)
    view = widget.findChild(GameView)
    view.takes_input = False  # as a replay's window does
    widget.show()
    until(lambda: view._gamepads._connected)
    view.port.send_input(GamepadConnected(0))
    frame = widget.game.time.frame_count
    until(lambda: widget.game.time.frame_count > frame + 5)
    view.port.pump()
    assert (pad.motors, view.cursor().shape()) == (STILL, Qt.CursorShape.ArrowCursor)
