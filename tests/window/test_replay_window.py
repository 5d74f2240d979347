"""Recording in a real window, and watching the replay in one."""

import random
import re
import signal
from types import SimpleNamespace

import pytest
from PySide6.QtWidgets import QWidget
from support.recordings import file_of, make_game, recording
from support.saves import save_folder
from support.x11 import desktop, find_color, x11  # noqa: F401

from tickwright.cli.demo import FOLDER
from tickwright.input.events import FocusChanged, MouseButtonChanged, Resized
from tickwright.recording import model
from tickwright.recording.model import RecordingError
from tickwright.recording.playback import PlaybackState
from tickwright.recording.reader import read_recording
from tickwright.recording.replay import warnings_for
from tickwright.ui import theme
from tickwright.window.replay_bar import ReplayBar

pytestmark = pytest.mark.window

RED = (255, 0, 0)
MOVER = """
    STEPS = [0]

    class Mover(tw.Script):
        def update(self):
            STEPS[0] += 1
            self.entity.x = 10 + STEPS[0] % 400
            self.game.storage.save("steps", STEPS[0])

    def build(scene):
        scene.spawn(tw.Sprite(size=(20, 20), color="#ff0000"), Mover(), position=(10, 50))
"""
SETTINGS = {
    "config/game.json": '{"title": "Mover", "windowWidth": 520, "windowHeight": 100, "renderer": "cpu"}'
}


def frames_in(file):
    try:
        return read_recording(file).frames
    except RecordingError:
        return []


def test_pause_steps_and_seeking(desktop, tmp_path):  # noqa: F811
    folder = make_game(tmp_path, MOVER, SETTINGS)
    with recording(folder) as driver:
        driver.run(300)
    program = desktop.tickwright("replay", folder, file_of(folder), "--mute", "--from", 4.5)
    window = desktop.window("Mover - replay of play.twrec", program)

    def shows(*frames):
        window.wait_for(
            lambda picture: (find_color(picture[:100], RED) or [-1])[0] in frames, f"frame {frames}"
        )

    shows(300)
    window.tap("comma")
    shows(299)
    window.click(260, 117)
    shows(149, 150, 151)
    window.tap("Home")
    shows(1)
    window.tap("period", "period")
    shows(3)
    window.tap("Up", "Up", "Up", "space")
    shows(300)
    window.tap("Escape")
    assert (program.wait(), program.output) == (0, "")
    assert not save_folder("Mover").exists()


def test_the_key_tells_how_to_replay_and_a_killed_play_verifies(desktop, tmp_path):  # noqa: F811
    folder, file = make_game(tmp_path, MOVER, SETTINGS), tmp_path / "killed.twrec"
    program = desktop.tickwright(
        "run", folder, "--mute", "--record", file, env={"XDG_DATA_HOME": str(tmp_path)}
    )
    window = desktop.window("Mover", program)
    window.wait_until(lambda: len(frames_in(file)) > 10, "frames in the file")
    window.tap("F9")
    program.wait_for_output(re.escape(f"tickwright replay {folder} {file}"))
    program.process.send_signal(signal.SIGKILL)
    program.wait()
    check = desktop.tickwright("replay", folder, file, "--headless")
    assert check.wait() == 0 and "cut short" in check.output


class RandomPlayer:
    """Plays the demo with real input. It waits on what the recording shows to have reached the game."""

    def __init__(self, window, file, seed):
        self.window, self.file, self.random = window, file, random.Random(seed)

    def entries(self, part):
        return [
            item for frame in frames_in(self.file) if frame.extras for item in getattr(frame.extras, part)
        ]

    def let_run(self, frames):
        goal = len(frames_in(self.file)) + frames
        self.window.wait_until(lambda: len(frames_in(self.file)) >= goal, f"frame {goal}")

    def run_about(self):
        key = self.random.choice(["Right", "Right", "d", "Left"])
        self.window.press(key)
        for _ in range(3):
            self.window.tap(self.random.choice(["space", "Up", "Down", "x"]))
            self.window.move_pointer(self.random.randrange(400), self.random.randrange(250))
            self.let_run(self.random.randrange(3, 12))
        self.window.release(key)

    def resize(self):
        self.window.resize(self.random.randrange(560, 700), self.random.randrange(400, 460))
        self.let_run(3)

    def lose_focus(self):
        self.window.minimize()
        self.window.wait_until(lambda: not frames_in(self.file)[-1].is_focused, "the focus to go")
        self.window.focus()
        self.window.wait_until(lambda: frames_in(self.file)[-1].is_focused, "the focus to come back")

    def use_menu(self):
        """Pause, and click Resume, which is the button that the keyboard's focus fills with amber."""
        self.window.move_pointer(5, 5)  # a button under the pointer is lighter
        self.window.tap("Escape")
        self.window.click(*self.window.wait_for(_focused_button, "the pause menu"))
        self.window.move_pointer(5, 5)
        self.window.wait_for(lambda picture: not _focused_button(picture, 48), "the menu to close")


def _focused_button(picture, tolerance=0):
    is_amber = (abs(picture.astype(int) - (0xFF, 0xC2, 0x4A)) <= tolerance).all(axis=2)
    middle = picture.shape[1] // 2
    lines = is_amber[:, middle - 40 : middle + 40].all(axis=1)  # unbroken, unlike the title's letters
    return (middle, int(lines.argmax()) + 6) if lines.any() else None


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(1, 11))])
def test_a_random_play_of_the_demo_replays_to_the_same_hashes(desktop, tmp_path, seed):  # noqa: F811
    file = tmp_path / "demo.twrec"
    flags = ["--single-process"] if seed % 3 == 2 else []
    program = desktop.tickwright("demo", "--record", file, *flags, env={"XDG_DATA_HOME": str(tmp_path)})
    window = desktop.window("Tickwright demo", program)
    player = RandomPlayer(window, file, seed)
    player.resize()
    player.run_about()
    moves = [player.run_about, player.resize, player.lose_focus, player.use_menu] * (3 if seed else 1)
    for move in player.random.sample(moves, len(moves)):
        move()
    window.close()
    assert program.wait() == 0, program.output

    played = read_recording(file)
    assert warnings_for(played) == []
    assert {Resized, FocusChanged, MouseButtonChanged} <= {type(event) for event in player.entries("input")}
    assert model.Rerun in {type(call) for call in player.entries("calls")}
    check = desktop.tickwright("replay", FOLDER, file, "--headless")
    assert check.wait() == 0, check.output
    assert f"{played.length} frames" in check.output and played.ending.state_hash in check.output


def test_the_bar_shows_a_divergence(qtbot):
    window, handlers = QWidget(), {}
    qtbot.addWidget(window)
    bar = ReplayBar(SimpleNamespace(on=handlers.__setitem__, send=print, quit=print), window)
    bar.resize(600, 70)
    handlers["replay state"](PlaybackState(90, 100, 61.5, 62, False, 1, None, 50, "Diverged at <50>", (20,)))
    assert (bar.time.text(), bar.status.text()) == ("1:01.50 / 1:02.00", "Frame 90. Diverged at <50>")
    picture = bar.seek_bar.grab().toImage()
    colors = [picture.pixelColor(round(8 + (picture.width() - 16) * x), 10).name() for x in (0.2, 0.4, 0.7)]
    assert colors == [theme.WARNING, theme.ACCENT, theme.BAD]
