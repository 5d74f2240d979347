"""The demo's HUD and menus, worked as players work them."""

import importlib
import json
import zipfile
from pathlib import Path

import pytest
from support.demo import Play

import tickwright as tw
from tickwright import GamepadAxis, Key
from tickwright import GamepadButton as Pad

RELEASED = Path(__file__).parents[1] / "released" / "1.0.0"
DEFAULTS = {"name": "", "music": 1, "effects": 1, "rumble": 1, "frame_limit": 0}
DEFAULTS |= {"vsync": True, "fullscreen": False}


@pytest.fixture
def play():
    with Play() as play:
        yield play


class Keyboard:
    pause, enter, escape, left, spare = Key.ESCAPE, Key.ENTER, Key.ESCAPE, Key.LEFT, Key.L
    spare_names = "L"

    def __init__(self, play):
        self.play = play

    def tap(self, control):
        self.play.tap(control)
        self.play.run(1)

    def down(self):
        self.tap(Key.DOWN)

    def reach(self, name):
        for _ in range(10):
            if self.play.game.scene.gui.focused.name == name:
                return
            self.down()
        pytest.fail(f"the focus never came to {name}")

    def press(self, name):
        self.reach(name)
        self.tap(self.enter)

    def lower(self, name):
        self.reach(name)
        for _ in range(5):
            self.tap(self.left)

    def back(self):
        self.tap(self.escape)


class Gamepad(Keyboard):
    pause, enter, escape, left, spare = Pad.START, Pad.A, Pad.B, Pad.DPAD_LEFT, Pad.Y
    spare_names = "Y"

    def down(self):
        for push in (1, 0):
            self.play.press(GamepadAxis.LEFT_Y, push)
            self.play.run(1)


class Mouse(Keyboard):
    spare, spare_names = tw.MouseButton.RIGHT, "Right click"

    def press(self, name):
        self.play.click_on(name)
        self.play.run(1)

    lower = press  # the middle of a slider

    def back(self):
        self.press("Back")


@pytest.mark.parametrize("device", [Keyboard, Gamepad, Mouse])
def test_every_menu_works(play, device):
    game, player = play.game, device(play)
    place = play.hero.entity.position
    player.tap(player.pause)
    assert play.screen == "Paused" and game.is_paused

    player.press("Settings")
    assert play.screen == "Settings"
    for name in ("music", "effects", "rumble", "time_scale"):
        player.lower(name)
    for name in ("frame_limit", "vsync", "fullscreen", "name"):
        player.press(name)
    play.type_text("[b]Wren")
    play.run(1)
    levels = game.audio.bus("music").volume, game.audio.bus("effects").volume, game.input.rumble_scale
    assert all(0.4 < level < 0.8 for level in levels) and game.time_scale != 1
    assert (game.pacing.max_frames_per_second, game.pacing.vsync, game.ui.fullscreen) == (30, False, True)
    assert game.storage.load("options") == dict(zip(("music", "effects", "rumble"), levels, strict=True)) | {
        "name": "[b]Wren",
        "frame_limit": 30,
        "vsync": False,
        "fullscreen": True,
    }
    player.back()
    game.time_scale = 1

    player.press("Controls")
    assert play.screen == "Controls"
    bindings = {"Run left": ("Run", "left"), "Run right": ("Run", "right")}
    for name, binding in (bindings | {"Jump": ("Jump",), "Drop": ("Drop",)}).items():
        player.press(name)
        player.tap(player.spare)
        assert game.input.prompt(*binding) == player.spare_names
    assert set(game.storage.load("bindings")["actions"]) == {"Run", "Jump", "Drop"}
    player.press("Reset")
    assert game.storage.load("bindings")["actions"] == {}
    player.press("Back")

    player.press("Resume")
    play.run(5)
    assert play.screen == "title" and not game.is_paused
    assert play.hero.entity.position == place  # nothing of all that reached the hero

    for menu, button in (("Paused", "Restart"), ("[b]Wren lit the beacon", "Play again")):
        player.tap(player.pause) if menu == "Paused" else play.finish(steps=600)
        assert play.screen == menu
        old = game.scene
        player.press(button)
        play.run_until(lambda old=old: game.scene is not old and game.scene.is_ready, fps=12)
        play.run(6, fps=12)
        assert play.screen == "title" and not game.is_paused

    player.tap(player.pause)
    player.press("Quit")
    assert game.is_quitting


@pytest.mark.parametrize("device", [Keyboard, Gamepad, Mouse])
def test_the_last_menu_stays_until_the_player_chooses(play, device):
    player = device(play)
    play.finish(steps=600)
    player.tap(player.escape)
    player.tap(player.pause)
    assert play.screen == "The beacon is lit"
    player.press("Quit")
    assert play.game.is_quitting


def test_p_leaves_all_menus_at_once_and_a_pause_ends_with_its_level(play):
    player = Keyboard(play)
    player.tap(Key.P)
    player.press("Settings")
    player.tap(Key.P)
    assert play.screen == "title" and not play.game.is_paused

    old = play.game.scene
    for key in (Key.P, Key.R, Key.P):  # the second pause begins as the picture fades
        player.tap(key)
    play.run_until(lambda: play.game.scene is not old and play.game.scene.is_ready, fps=12)
    play.run(1)
    assert play.screen == "title" and not play.game.is_paused


def test_hints_the_cursor_and_rumble_follow_the_device_in_use(play):
    assert play.shown("hint") == "[b]Left/Right[/b] runs   ·   [b]Space[/b] jumps   ·   [b]Esc[/b] pauses"
    play.connect_gamepad(family="playstation")
    play.press("Run", 1, pad=0)
    play.run_until(lambda: play.shown("hint") == "Hold Cross to jump higher", 200)
    assert not play.game.cursor.visible
    play.hero.hurt()
    play.run(1)
    assert play.rumble() == (0.8, 0.8)

    play.tap(Key.X)
    play.run(1)
    assert play.shown("hint") == "Hold Space to jump higher" and play.game.cursor.visible


def restored(play, **saves):
    """Return the options and the bindings with which a later play starts."""
    options = importlib.import_module("options")
    with tw.Game() as later:
        later.input.define("Jump", *play.game.input.bindings("Jump"))
        for name, data in saves.items():
            later.storage.save(name, data)
        options.restore(later)
        assert later.time_scale == 1
        return {name: options.get(later, name) for name in DEFAULTS}, later.input.prompt("Jump")


def test_the_options_that_the_first_release_saved_still_load(play):
    with zipfile.ZipFile(RELEASED / "user.zip") as user:
        saved = json.loads(user.read("games/Lamplighter---Tickwright-demo/saves/options.json"))
    assert restored(play, options=saved)[0] == DEFAULTS | {"music": 0.8}
    changed = {"vsync": False, "frame_limit": 144, "fullscreen": True, "music": 0.3, "effects": 0}
    assert restored(play, options=changed)[0] == DEFAULTS | changed


def test_what_was_saved_comes_back_and_nonsense_is_passed_over(play):
    kept = {"name": "Wren", "rumble": 0.5}
    odd = {"effects": "loud", "music": 7, "gamma": 1, "vsync": [], "frame_limit": {}, "time_scale": 0.5}
    bindings = {"actions": {"Jump": ["J"]}}
    assert restored(play, options=kept | odd, bindings=bindings) == (DEFAULTS | kept, "J")
    assert restored(play, options=[1], bindings="jump") == (DEFAULTS, "Space")
