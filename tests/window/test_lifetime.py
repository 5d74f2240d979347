"""How a game in a real window starts and ends, in both modes."""

import os
import signal
import wave
from pathlib import Path

import pytest
from support.probe import MODES, RED, Probe
from support.x11 import desktop, find_color, x11  # noqa: F401

# ruff: noqa: F811
pytestmark = pytest.mark.window
both_modes = pytest.mark.parametrize("mode", MODES)

ENDINGS = {
    "escape": (lambda probe: probe.window.tap("Escape"), 0),
    "close": (lambda probe: probe.window.close(), 0),
    "ctrl-c": (lambda probe: probe.program.interrupt(), 130),
}


def assert_ends(probe, status):
    assert probe.program.wait() == status, probe.program.output
    assert probe.program.family() == []
    assert list((probe.folder.parent / "tmp").iterdir()) == []
    assert probe.lines("destroyed") == ["destroyed"]
    assert "Traceback" not in probe.program.output


@both_modes
@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("round_", [0, *(pytest.param(n, marks=pytest.mark.soak) for n in range(1, 21))])
def test_ends_cleanly(desktop, tmp_path, mode, ending, round_):
    probe = Probe(desktop, tmp_path, mode, renderer="auto" if round_ % 2 else "cpu")
    end, status = ENDINGS[ending]
    end(probe)
    assert_ends(probe, status)


@both_modes
def test_shutdown_with_music_a_routine_and_a_pending_invoke(desktop, tmp_path, mode):
    probe = Probe(desktop, tmp_path, mode)
    with wave.open(str(probe.folder / "tone.wav"), "wb") as file:
        file.setparams((1, 2, 48000, 0, "NONE", ""))
        file.writeframes(bytes(96000))
    probe.window.tap("F5")
    assert_ends(probe, 0)
    assert probe.lines("finally") == ["finally"]
    assert probe.lines("invoke") == ["invoke GameClosedError"]


@both_modes
def test_hidpi_then_ctrl_c_while_paused(desktop, tmp_path, mode):
    view = {"width": 320, "height": 180, "integerScale": True}
    desktop_size = {"windowWidth": 500, "windowHeight": 300, "view": view, "overlays": []}
    probe = Probe(desktop, tmp_path, mode, {"QT_SCALE_FACTOR": "2"}, **desktop_size)
    probe.window.resize(2000, 1200)
    # Scale 6, between borders of 40 and 60 device pixels.
    probe.window.wait_for(lambda picture: find_color(picture, RED, 0) == (580, 600, 700, 720), "scale 6")
    probe.window.click(1000, 600)
    assert probe.expect("pressed Mouse") == ["pressed MouseButton.LEFT at 160,90"]
    probe.window.tap("F10")
    green = [0xFF00FF00] * 72 * 60
    probe.window.wait_until(lambda: desktop.cursor()[0] == green, "a cursor at scale 6")
    assert desktop.cursor()[1] == (21, 27)
    probe.window.tap("F6")
    probe.expect("tick .* True")
    probe.program.interrupt()
    assert_ends(probe, 130)


@both_modes
def test_ctrl_c_ends_an_endless_update(desktop, tmp_path, mode):
    probe = Probe(desktop, tmp_path, mode)
    probe.window.tap("F4")
    probe.expect("stuck")
    probe.program.interrupt()
    assert probe.program.wait() == 130
    probe.program.wait_until_all_gone()


def resident_kilobytes(pid):
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmRSS:")[2].split()[0])


def test_a_stopped_window_costs_the_game_nothing_and_a_dead_one_ends_it_in_order(desktop, tmp_path):
    probe = Probe(desktop, tmp_path)
    game, window = probe.program.pid, probe.window.pid
    assert window in probe.program.family()
    assert os.getpgid(window) != os.getpgid(game)
    os.kill(window, signal.SIGSTOP)
    assert probe.steps_over(2) > 0
    before = resident_kilobytes(game)
    assert probe.steps_over(8) > 0
    assert resident_kilobytes(game) - before < 4000
    os.kill(window, signal.SIGCONT)
    probe.window.press("Right")
    probe.window.wait_for(lambda picture: find_color(picture, RED) == (190, 90, 210, 110))
    os.kill(window, signal.SIGKILL)
    assert probe.program.wait() >= 0
    assert probe.lines("destroyed") == ["destroyed"]
    assert probe.program.family() == []
    assert list((tmp_path / "tmp").iterdir()) == []


def test_a_killed_game_closes_its_window(desktop, tmp_path):
    probe = Probe(desktop, tmp_path)
    os.kill(probe.program.pid, signal.SIGKILL)
    probe.program.wait_until_all_gone()
    assert list((tmp_path / "tmp").iterdir()) == []


def test_an_overlay_that_fails_while_painting_neither_crashes_nor_floods(desktop, tmp_path):
    probe = Probe(desktop, tmp_path, overlays=["panels:Smudge"])
    for key, left in (("Right", 190), ("Left", 90), ("Right", 190)):
        probe.window.press(key)
        probe.window.wait_for(lambda picture, x=left: find_color(picture, RED) == (x, 90, x + 20, 110))
        probe.window.release(key)
    probe.window.tap("Escape")
    assert probe.program.wait() == 1
    assert len(probe.lines(r".*Smudge.paintEvent failed at .*panels\.py:\d+")) == 3
    assert not probe.lines(".*(?:QPaint|QBackingStore)")


def test_opengl_shows_the_gpu_renderer_under_overlays(desktop, tmp_path):
    probe = Probe(desktop, tmp_path, env={"TICKWRIGHT_SURFACE": "opengl"}, renderer="auto")
    probe.window.press("Right")
    probe.window.wait_for(lambda picture: find_color(picture, RED) == (190, 90, 210, 110))
    assert probe.window.wait_for_color((0, 128, 32)) == (300, 0, 340, 40)
    probe.window.tap("Escape")
    assert_ends(probe, 0)


@both_modes
def test_a_wrong_overlay_name_gets_one_plain_message(desktop, tmp_path, mode):
    for name, text in {
        "config/game.json": '{"overlays": ["hud:Hudd"], "renderer": "cpu"}',
        "scripts/main.py": "def build(scene): pass",
        "ui/hud.py": "class Hud: pass",
    }.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    program = desktop.tickwright("run", tmp_path, "--mute", *mode)
    assert program.wait() == 2
    assert "Did you mean 'Hud'?" in program.output
    assert "Traceback" not in program.output


@pytest.mark.parametrize("env", [{"DISPLAY": ""}, {"QT_QPA_PLATFORM": "nonesuch"}], ids=["none", "no-plugin"])
def test_no_display_gets_one_plain_message(desktop, env):
    program = desktop.tickwright("run", Path(__file__).with_name("probe"), "--mute", env=env)
    assert program.wait() == 2
    assert "--headless" in program.output
    assert len(program.output.splitlines()) == 1
