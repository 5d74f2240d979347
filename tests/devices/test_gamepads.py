import re
import signal
import subprocess
import sys
import time

import pytest
from support.gamepads import VirtualPad, sdl  # noqa: F401

from tickwright.devices.gamepads import RUMBLE_MILLISECONDS, Gamepads
from tickwright.input import GamepadAxis, GamepadButton
from tickwright.input.events import (
    GamepadAxisMoved,
    GamepadButtonChanged,
    GamepadConnected,
    GamepadDisconnected,
)

# ruff: noqa: F811


@pytest.fixture
def gamepads(sdl):
    gamepads = Gamepads()
    yield gamepads
    gamepads.close()


def plugging(events):
    return [(type(e), e.pad) for e in events if isinstance(e, GamepadConnected | GamepadDisconnected)]


def test_every_button_has_its_name_and_a_tap_between_polls_is_kept(sdl, gamepads):
    pad = VirtualPad(sdl)
    gamepads.poll()
    for button in GamepadButton:
        if "TRIGGER" not in button.name and button.name != "GUIDE":  # SDL stretches a tap of Guide
            name = button.name if "DPAD" in button.name else button.name.replace("_", "")
            pad.button(name, 1)
            pad.button(name, 0)
            assert gamepads.poll() == [GamepadButtonChanged(0, button, down) for down in (True, False)]


def test_axes_are_scaled_and_a_sticks_moves_are_merged(sdl, gamepads):
    pad = VirtualPad(sdl)
    gamepads.poll()
    for name, value in (("LEFTX", 20000), ("RIGHTY", 16384), ("LEFTX", -32768), ("TRIGGERRIGHT", 32767)):
        pad.axis(name, value)
    assert [event for event in gamepads.poll() if event.value] == [
        GamepadAxisMoved(0, GamepadAxis.LEFT_X, -1),
        GamepadAxisMoved(0, GamepadAxis.RIGHT_Y, 0.5),
        GamepadAxisMoved(0, GamepadAxis.RIGHT_TRIGGER, 1),
    ]


def test_players_keep_their_numbers_and_a_new_pad_takes_the_lowest_free(sdl, gamepads):
    first, second = VirtualPad(sdl), VirtualPad(sdl)
    assert plugging(gamepads.poll()) == [(GamepadConnected, 0), (GamepadConnected, 1)]
    first.unplug()
    assert plugging(gamepads.poll()) == [(GamepadDisconnected, 0)]
    second.button("A", 1)
    assert gamepads.poll() == [GamepadButtonChanged(1, GamepadButton.A, True)]
    VirtualPad(sdl)
    assert plugging(gamepads.poll()) == [(GamepadConnected, 0)]


def test_a_second_window_finds_the_pads_and_gets_the_same_events(sdl, gamepads):
    pad = VirtualPad(sdl)
    gamepads.poll()
    other = Gamepads()
    assert plugging(other.poll()) == [(GamepadConnected, 0)]
    pad.button("B", 1)
    assert other.poll() == gamepads.poll() == [GamepadButtonChanged(0, GamepadButton.B, True)]
    other.close()
    other.close()
    pad.button("B", 0)
    assert (other.poll(), gamepads.poll()) == ([], [GamepadButtonChanged(0, GamepadButton.B, False)])


@pytest.mark.skipif(sys.platform == "win32", reason="an exit status names no signal there")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_sdl_takes_no_signal_for_itself(number, monkeypatch):
    monkeypatch.delenv("SDL_NO_SIGNAL_HANDLERS", raising=False)
    program = f"""
import signal
from tickwright.devices.gamepads import start_sdl
signal.signal({number:d}, signal.SIG_DFL)  # SDL takes only those that have no handler
start_sdl()
signal.raise_signal({number:d})
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == -number


def test_without_sdl_there_are_no_gamepads(monkeypatch):
    monkeypatch.setitem(sys.modules, "sdl2", None)
    gamepads = Gamepads()
    assert gamepads.poll() == []
    gamepads.close()


def test_a_pad_without_a_mapping_is_explained_once_and_works_as_explained(sdl, gamepads, caplog, monkeypatch):
    for _ in range(2):
        sdl.SDL_JoystickAttachVirtual(sdl.SDL_JOYSTICK_TYPE_UNKNOWN, 2, 4, 0)
        assert gamepads.poll() == []
    (message,) = caplog.messages
    assert "'Virtual Joystick'" in message and "SDL_GAMECONTROLLERCONFIG" in message
    guid = re.search("[0-9a-f]{32}", message)[0]
    program = """
from tickwright.devices.gamepads import Gamepads, start_sdl
gamepads, sdl = Gamepads(), start_sdl()
sdl.SDL_JoystickAttachVirtual(sdl.SDL_JOYSTICK_TYPE_UNKNOWN, 2, 4, 0)
print(gamepads.poll()[0])
"""
    monkeypatch.setenv("SDL_GAMECONTROLLERCONFIG", f"{guid},Mapped,a:b0,b:b1,")
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "GamepadConnected(pad=0, name='Mapped', family='xbox')" in output


@pytest.mark.parametrize(
    ("model", "family"),
    [((0x054C, 0x0CE6), "playstation"), ((0x057E, 0x2009), "nintendo"), ((0x045E, 0x028E), "xbox")],
)
def test_a_pad_tells_whose_names_its_buttons_carry(sdl, gamepads, model, family):
    VirtualPad(sdl, *model)
    assert [event.family for event in gamepads.poll() if isinstance(event, GamepadConnected)] == [family]


def test_only_the_named_pads_shake_and_closing_stops_them(sdl, gamepads):
    first, second = VirtualPad(sdl), VirtualPad(sdl)
    gamepads.poll()
    gamepads.rumble({1: (1, 0.5), 7: (1, 1)})
    assert (first.motors, second.motors) == ((0, 0), (0xFFFF, 0x8000))
    gamepads.rumble({0: (0, 1)})
    assert (first.motors, second.motors) == ((0, 0xFFFF), (0, 0))
    gamepads.close()
    assert first.motors == (0, 0)


def test_a_motor_stops_when_the_game_says_no_more(sdl, gamepads):
    pad = VirtualPad(sdl)
    gamepads.poll()
    gamepads.rumble({0: (1, 1)})
    time.sleep(RUMBLE_MILLISECONDS / 1000 + 0.02)
    assert pad.motors == (0xFFFF, 0xFFFF)
    gamepads.poll()
    assert pad.motors == (0, 0)
