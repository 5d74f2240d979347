"""The player with a real window, and what happens when one of its processes stops or dies."""

import os
import signal
import sys
from pathlib import Path

import pytest
from support.player_games import write_game
from support.x11 import desktop, wait_until, x11  # noqa: F401

from tickwright.link.peer import Peer

pytestmark = pytest.mark.window

GAME = """
import os, threading
from typing import NamedTuple

class Count(NamedTuple):
    frames: int

def on_ui(what):
    print(what, "on", os.getpid(), threading.current_thread().name)

def freeze():
    print("frozen")
    threading.Event().wait()

class Probe(tw.Script):
    def on_start(self):
        self.count = tw.ViewState(self.game.ui, Count(0))

    def update(self):
        frames = self.time.frame_count
        self.count.publish(Count(frames))
        if frames % 10 == 0:
            print("frame", frames)
        if self.input.was_pressed(tw.Key.F):
            self.game.ui.post(freeze)
        if self.input.was_pressed(tw.Key.H):
            print("hanging")
            sum(range(10**15))

    def on_destroy(self):
        print("destroyed")

def build(scene):
    plays = scene.game.storage.load("plays", 0) + 1
    scene.game.storage.save("plays", plays)
    scene.game.ui.post(on_ui, f"play {plays}")
    scene.spawn(tw.Sprite(size=(8, 8), color="#ff0000"), Probe(), position=(20, 20))
"""


@pytest.fixture
def start(desktop, tmp_path):  # noqa: F811
    def start(*flags, **settings):
        folder = write_game(tmp_path / "game", GAME, **settings)
        env = {"XDG_DATA_HOME": str(tmp_path / "data")}
        return desktop.tickwright("run", folder, "--mute", *flags, env=env)

    return start


def window_process(program):
    return int(program.wait_for_output(r"play \d on (\d+) MainThread")[1])


def test_both_modes_run_post_to_the_ui_thread_and_keep_saves(start, tmp_path):
    for play, flags in enumerate([(), ("--single-process",)], 1):
        program = start("--frames", 10, "--screenshot", tmp_path / f"{play}.png", *flags)
        assert program.wait() == 0, program.output
        assert (window_process(program) == program.pid) == bool(flags)
        assert program.output.splitlines()[0].startswith(f"play {play} ")
        assert program.output.splitlines()[1:] == ["frame 10", "destroyed"]
        assert program.family() == []
    assert (tmp_path / "1.png").read_bytes() == (tmp_path / "2.png").read_bytes()


def test_a_stopped_window_holds_nothing_up_and_a_dead_one_ends_the_game_in_order(start):
    program = start()
    window = window_process(program)
    program.wait_for_output("frame 10$")
    os.kill(window, signal.SIGSTOP)
    program.wait_for_output("frame", program.output.count("frame") + 4)
    os.kill(window, signal.SIGKILL)
    assert program.wait() == 0
    assert "destroyed" in program.output
    assert "The window's process died" in program.output
    assert program.family() == []


@pytest.mark.parametrize("window_is", ["frozen", "stopped"])
def test_a_killed_game_takes_its_window_along(start, desktop, window_is):  # noqa: F811
    program = start()
    window = window_process(program)
    program.wait_for_output("frame 10$")
    if window_is == "frozen":
        desktop.window("Trial", program).tap("f")
        program.wait_for_output("frozen")
    else:
        os.kill(window, signal.SIGSTOP)
    os.kill(program.pid, signal.SIGKILL)
    program.wait()
    program.wait_until_all_gone()
    wait_until(lambda: not desktop.windows("Trial"), "the window to close")


def test_ctrl_c_ends_a_game_whose_window_is_stopped(start):
    program = start()
    window = window_process(program)
    program.wait_for_output("frame 10$")
    os.kill(window, signal.SIGSTOP)
    program.interrupt()
    assert program.wait() == 130
    assert "destroyed" in program.output
    assert program.family() == []


def test_a_second_ctrl_c_ends_even_native_code_that_holds_the_interpreter(start, desktop):  # noqa: F811
    program = start()
    program.wait_for_output("frame 10$")
    desktop.window("Trial", program).tap("h")
    program.wait_for_output("hanging")
    wait_until(lambda: program.interrupt() or program.process.poll() is not None, "the end", every=0.1)
    assert program.wait() in (130, -signal.SIGINT)  # a shell shows both as 130
    program.wait_until_all_gone()


def test_a_window_that_cannot_open_is_one_message_and_status_2(start):
    program = start(overlays=["hud:Hud"])
    assert program.wait() == 2
    (error,) = (line for line in program.output.splitlines() if line.startswith("error: "))
    assert "hud" in error
    assert "Traceback" not in program.output


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_any_module_can_be_the_child_and_the_socket_has_no_name(tmp_path):
    (tmp_path / "echo_peer.py").write_text(
        "from tickwright.link.peer import join_parent\n"
        "channel, greeting = join_parent()\n"
        "channel.open(lambda message: None)\n"
        "channel.send('echo', greeting)\n"
        "channel.disconnected.wait()\n"
    )
    peer = Peer("echo_peer", {"folder": Path("a b")}, env={**os.environ, "PYTHONPATH": str(tmp_path)})
    heard = []
    try:
        peer.channel.open(heard.append)
        wait_until(lambda: heard, "the echo")
        assert peer.channel.unpack(heard[0].payload) == {"folder": Path("a b")}
        assert peer.channel._socket.getsockname() == peer.channel._socket.getpeername() == ""
        assert os.getpgid(peer.process.pid) == peer.process.pid
    finally:
        assert peer.close(30) == 0
