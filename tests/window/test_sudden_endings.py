"""The terminal is closed, the display goes away, or the game is killed."""

import contextlib
import os
import signal
import subprocess
import sys

import pytest
from support.game_folders import write_folder
from support.probe import MODES
from support.x11 import Desktop, desktop, wait_until, x11  # noqa: F401

# ruff: noqa: F811
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and terminals")

MAIN = """
import os, pathlib, time
import tickwright as tw

class Keeper(tw.Script):
    def update(self):
        if self.time.frame_count == 2:
            pathlib.Path("playing").touch()
        if os.path.exists("quit"):
            self.game.quit()

    def on_destroy(self):
        pathlib.Path("closing").touch()
        while os.path.exists("wait"):
            time.sleep(0.01)
        print("goodbye", flush=True)
        self.game.storage.save("progress", 1234567)
        pathlib.Path("closed").touch()

def build(scene):
    scene.spawn(Keeper())
"""
STUCK = """
import ctypes
from PySide6.QtCore import QTimer
from tickwright.ui import Overlay

def stick():
    print("stuck with", open("levels.txt").read(), flush=True)
    ctypes.PyDLL(None).sleep(600)

class Stuck(Overlay):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        QTimer.singleShot(0, stick)
"""
ENDLESS = ("--headless", "--frames", "1000000000", "--no-flight-recorder")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return write_folder(
        tmp_path / "game", {"scripts/main.py": MAIN, "config/game.json": '{"renderer": "cpu"}'}
    )


@contextlib.contextmanager
def playing(folder, hang_up=signal.SIG_DFL, **streams):
    command = [sys.executable, "-m", "tickwright", "run", folder, *ENDLESS]
    with subprocess.Popen(
        command, preexec_fn=lambda: signal.signal(signal.SIGHUP, hang_up), **streams
    ) as game:
        try:
            wait_until((folder / "playing").exists)
            yield game
        finally:
            game.kill()


def saved(folder):
    return any(b"1234567" in file.read_bytes() for file in (folder.parent / "data").rglob("*.json"))


def test_a_closed_terminal_ends_the_game_in_order(folder):
    (folder / "wait").touch()
    ours, theirs = os.openpty()
    with playing(folder, stdout=theirs, stderr=theirs) as game:
        os.close(theirs)
        os.close(ours)
        game.send_signal(signal.SIGHUP)
        wait_until((folder / "closing").exists)
        game.send_signal(signal.SIGHUP)  # the shell sends one, and the system another
        (folder / "wait").unlink()
        assert game.wait() == 129
    assert (folder / "closed").exists()


def test_under_nohup_the_game_plays_on(folder):
    with playing(folder, signal.SIG_IGN) as game:
        game.send_signal(signal.SIGHUP)
        (folder / "quit").touch()
        assert game.wait() == 0


@pytest.mark.window
@pytest.mark.parametrize("mode", MODES)
def test_sighup_in_a_window_keeps_the_saves(desktop, folder, mode):
    program = desktop.tickwright("run", folder, "--mute", *mode)
    program.wait_until((folder / "playing").exists)
    os.killpg(program.pid, signal.SIGHUP)
    assert program.wait() == 129 and saved(folder) and program.family() == []


@pytest.mark.window
@pytest.mark.parametrize("mode", MODES)
def test_a_dead_x_server_ends_the_game_in_order(x11, folder, mode):
    files = [folder.parent / name for name in ("play.twrec", "last.png")]
    with Desktop(320, 240) as doomed:
        program = doomed.tickwright(
            "run", folder, "--mute", *mode, "--record", files[0], "--screenshot", files[1]
        )
        program.wait_until((folder / "playing").exists)
        doomed._servers[0].terminate()
        assert program.wait() == 1, program.output
        assert "goodbye" in program.output and "Traceback" not in program.output
        assert "error: " in program.output and "explicit kill" not in program.output  # Xlib's words in exit()
    assert saved(folder) and files[0].read_bytes().endswith(b"TWEND\r\n") and files[1].exists()


@pytest.mark.window
def test_a_window_that_is_stuck_in_native_code_dies_with_the_game(desktop, folder):
    settings = '{"renderer": "cpu", "overlays": ["stuck:Stuck"]}'
    write_folder(folder, {"ui/stuck.py": STUCK, "config/game.json": settings, "levels.txt": "its own file"})
    program = desktop.tickwright("run", folder, "--mute")
    program.wait_for_output("stuck with its own file")
    assert len(program.family()) == 2
    os.kill(program.pid, signal.SIGKILL)
    program.wait_until_all_gone()
