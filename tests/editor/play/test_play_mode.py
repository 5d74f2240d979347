import os
import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from support.saves import save_folder

from tickwright.editor.look import theme
from tickwright.editor.play import process
from tickwright.editor.play.play import Play, PlayPhase


@pytest.fixture
def editor_font(qapp):
    """The side panels' least width depends on it."""
    style, font, palette = qapp.style().name(), qapp.font(), qapp.palette()
    theme.apply_to(qapp)
    yield
    qapp.setStyle(style)
    qapp.setFont(font)
    qapp.setPalette(palette)


def test_an_unsaved_scene_is_played_paused_stepped_and_left_as_it_was(editor_font, playing):
    mode, session = playing.mode, playing.window.session
    session.edit("Move", lambda _: session.document.with_changes("w", position=(1000, 0)))
    document, file = session.document, (playing.folder / "scenes/main.json").read_text()
    playing.window.workspace.toggle("bottom")  # it has opened for the selected entity's bricks
    playing.window.resize(1280, 720)
    playing.start()
    assert mode.panel.view.width() * mode.panel.view.height() > 1280 * 720 / 2
    playing.window.show_panel(mode.profiler)
    assert mode.play.process.pid != os.getpid()
    paused = playing.pause()
    assert playing.values["position"] == [1000 + paused.step, 0]
    assert playing.values["components"][0]["pace"] == 1
    assert playing.activity == [[True, [False], False, [False]]]

    playing.qtbot.keyPress(mode.panel.view, "s")
    assert playing.step().step == paused.step + 1
    assert playing.values["position"] == [1001 + paused.step, 5]
    assert playing.values["components"][1]["properties"] == {"n": 1}
    assert playing.activity == [[True, [True], True, [True]]]

    playing.tap("e")
    playing.step()
    playing.wait(lambda: playing.said("walker.py:17: ValueError: oops", "error"))
    assert playing.said("started at 1.0", "info")
    playing.wait(lambda: mode.profiler.frames)
    assert "Scripts/Walker" in dict(mode.profiler.summary.others)
    assert not mode.profiler.grab().isNull()

    scratch = mode.play._folder
    mode.stop_action.trigger()
    playing.wait(lambda: not mode.findChildren(Play))
    assert (session.document, playing.values, scratch.exists()) == (document, None, False)
    assert (playing.folder / "scenes/main.json").read_text() == file
    assert not save_folder("Walk").exists()


def test_a_rewind_comes_to_the_state_first_seen_and_plays_on(playing):
    mode = playing.mode
    playing.start()
    playing.qtbot.keyPress(mode.panel.view, "s")
    playing.wait(lambda: playing.values["position"][1])
    early, first_pid = playing.pause(), mode.play.process.pid
    playing.tap("p")
    late = [playing.step() for _ in range(3)][-1]

    again = playing.rewind(early.frame)
    assert (again.frame, again.state_hash) == (early.frame, early.state_hash)
    assert mode.play.process.pid != first_pid
    assert early.state_hash != late.state_hash

    bar = mode.panel.timeline
    playing.qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=QPoint(bar.width() - 1, 10))
    assert mode.play.phase is PlayPhase.REWINDING
    assert "Rewinding" in mode.panel.state.text()
    playing.run_to(late.frame)
    assert mode.play.status.state_hash == late.state_hash

    height = playing.values["position"][1]
    mode.play_action.trigger()
    playing.run_to(late.frame + 2)
    assert playing.values["position"][1] == height  # the key that was held then is not held now
    assert len(playing.said("started at")) == 1
    assert not playing.said("", "warning")


@pytest.mark.skipif(
    os.name == "nt" and "WINEPREFIX" in os.environ, reason="Wine tells of no change in a subfolder"
)
def test_a_hot_reload_starts_a_timeline_that_can_be_rewound(playing):
    mode = playing.mode
    playing.start()
    before = playing.pause()
    playing.tap("p")
    playing.step()
    playing.edit("prefabs/coin.json", "[1, 1]", "[2, 2]")
    playing.wait(lambda: playing.said("Reloaded prefabs/coin.json"))
    playing.edit("scripts/walker.py", "move(self.pace", "move(100")
    playing.wait(lambda: len(mode.play.timeline.reloads) == 2)
    playing.tap("p")
    after = playing.step()
    assert playing.values["position"][0] == before.step + 101
    playing.edit("scripts/walker.py", "move(100", "move(((")
    playing.wait(lambda: playing.said("SyntaxError", "error"))
    playing.step()
    assert playing.values["position"][0] == before.step + 201

    assert mode.play.timeline.first == before.frame + 1
    assert playing.rewind(after.frame).state_hash == after.state_hash
    assert not playing.said("", "warning")


@pytest.mark.parametrize(
    ("key", "words", "level"),
    [
        ("q", "The game has quit", "note"),
        ("x", "crashed (exit status 7)", "error"),
        pytest.param(
            "v", "SIGSEGV", "error", marks=pytest.mark.skipif(sys.platform == "win32", reason="POSIX")
        ),
        ("l", "endless loop", "error"),
    ],
)
def test_whatever_ends_the_game_ends_play_mode_only(playing, monkeypatch, key, words, level):
    playing.start()
    game = playing.mode.play.process._peer.process
    if key == "l":
        monkeypatch.setattr(process, "STUCK_SECONDS", 0.5)
        monkeypatch.setattr(process, "END_SECONDS", 0.1)
        playing.mode.play.process.heard(is_running=True)
    playing.tap(key)
    playing.wait(lambda: playing.mode.play is None and game.poll() is not None)
    assert playing.said(words, level)
    assert playing.window.isVisible()
    assert playing.mode.play_action.isEnabled()


def test_a_game_that_cannot_load_says_why(playing):
    playing.edit("config/game.json", "30", "-1")
    playing.mode.start()
    assert playing.said("maxFramesPerSecond", "error")
    playing.edit("config/game.json", "-1", "30")
    playing.edit("scripts/walker.py", "import ctypes", "1 / 0; import ctypes")
    playing.mode.start()
    playing.wait(lambda: playing.mode.play is None)
    assert playing.said("walker.py:2", "error")
    assert playing.said("could not be started", "error")


def test_a_rewind_that_differs_names_the_field(playing):
    playing.edit("scripts/walker.py", "self.random.random()", "os.getpid()")
    playing.start()
    frame = playing.pause().frame
    assert playing.rewind(frame).frame == frame
    playing.wait(lambda: playing.said("did not come to the state", "warning"))
    assert "luck" in playing.said("did not come to the state")[0]


def test_the_first_error_of_a_play_brings_the_console_forward(playing):
    window = playing.window
    playing.start()
    playing.wait(lambda: playing.said("started at"))
    assert not window.console.isVisible()
    playing.tap(Qt.Key.Key_E)
    playing.wait(lambda: playing.said("oops", "error"))
    assert window.console.isVisible() and playing.mode.panel.isVisible()
    window.show_panel(window.bricks)
    playing.tap(Qt.Key.Key_E)
    playing.wait(lambda: len(playing.said("oops", "error")) == 2)
    assert window.bricks.isVisible()


def test_a_play_works_in_the_game_folder_and_ends_though_its_log_is_held_open(playing, monkeypatch):
    def refuse(path, missing_ok=False):
        raise PermissionError(path)

    (playing.folder / "levels.txt").write_text("three levels")
    with (playing.folder / "scripts/walker.py").open("a") as file:
        file.write("print(open('levels.txt').read())")
    playing.start()
    playing.wait(lambda: playing.said("three levels", "info"))
    monkeypatch.setattr(type(playing.folder), "unlink", refuse)
    playing.mode.stop()
    playing.wait(lambda: not playing.mode.findChildren(Play))
