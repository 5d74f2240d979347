"""Real keyboard layouts, dead keys and the wheel, in a window. Keys are pressed by their X11 codes."""

import re
import shutil

import pytest
from support.x11 import x11  # noqa: F401

pytestmark = [pytest.mark.window, pytest.mark.skipif(not shutil.which("setxkbmap"), reason="needs setxkbmap")]

W, A, S, D, E, U, O, BRACKET = 25, 38, 39, 40, 26, 30, 32, 34  # noqa: E741
SPACE, SHIFT, ALT, MENU, F1, F2 = 65, 50, 64, 135, 67, 68

GAME = """
import tickwright as tw
from tickwright.input import Place


class Reporter(tw.Script):
    steers = True
    x = y = 0
    text = ""

    def update(self):
        input = self.input
        if self.steers:
            input.vector("Move")
        for name in ("Up", "Left", "Down", "Right", "Undo"):
            self.text += f"<{name}>" * input.was_pressed(name)
        self.text += input.text + (f"<{input.wheel.x + 0:g},{input.wheel.y:g}>" if any(input.wheel) else "")
        if input.was_pressed(tw.Key.F2):
            self.steers = not self.steers
        if input.was_pressed(tw.Key.F1):
            places = (Place.W, Place.A, Place.S, Place.D, Place.D1, Place.LEFT_BRACKET)
            print("report", "".join(map(input.label, places)), self.text + ".")
            self.text = ""


def build(scene):
    scene.spawn(Reporter())
    print("built")
"""
ACTIONS = """{actions: {
    Move: [{up: "PlaceW", down: "PlaceS", left: "PlaceA", right: "PlaceD"}],
    Up: "PlaceW", Left: "PlaceA", Down: "PlaceS", Right: "PlaceD", Undo: "Ctrl+Z",
}}"""


class Player:
    def __init__(self, desktop, folder, *flags):
        for name, text in (
            ("scripts/main.py", GAME),
            ("config/input.json", ACTIONS),
            ("config/game.json", ""),
        ):
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text or '{title: "Layouts", renderer: "cpu", windowWidth: 320}')
        self.desktop = desktop
        self.layout("fr")
        self.program = desktop.tickwright("run", folder, "--mute", *flags)
        self.window = desktop.window("Layouts", self.program)
        self.program.wait_for_output("built")
        self.reports = 0
        self.report()

    def layout(self, name, *options):
        self.desktop.xdotool("key", SHIFT)  # the first fake key gives the server the fake keyboard's layout
        self.desktop.run("setxkbmap", "-option", "", *options, name)

    def report(self, *commands):
        """Run xdotool, and return the labels and what the game saw meanwhile."""
        self.desktop.xdotool(*commands, "key", F1)
        self.reports += 1
        return self.program.wait_for_output(r"^report (\S+) (.*)\.$", self.reports).groups()


@pytest.fixture(scope="module")
def player(x11, tmp_path_factory):  # noqa: F811
    folder = tmp_path_factory.mktemp("layouts")
    player = Player(x11, folder, "--record", folder / "play.twrec")
    yield player
    # Whatever was played on all these layouts replays without any keyboard.
    player.window.close()
    assert player.program.wait() == 0
    replay = x11.tickwright("replay", folder, folder / "play.twrec", "--headless")
    assert replay.wait() == 0, replay.output
    assert re.findall("report.*", replay.output) == re.findall("report.*", player.program.output)
    x11.reset()


def test_the_printed_names_are_known_before_any_letter_is_pressed(player):
    assert player.program.wait_for_output(r"^report (\S+)")[1] == "ZQSD1^"


@pytest.mark.parametrize(
    ("layout", "labels", "typed", "z"),
    [
        ("fr", "ZQSD1^", "zqsd", 25),
        ("us(dvorak)", ",AOE1/", ",aoe", 61),
        ("de", "WASD1Ü", "wasd", 29),
        ("ru", "WASD1[", "цфыв", 52),
        ("us", "WASD1[", "wasd", 52),
    ],
)
def test_places_stay_and_letters_move(player, layout, labels, typed, z):
    player.layout(layout)
    seen = [player.report("key", code) for code in (W, A, S, D)]
    directions = ("Up", "Left", "Down", "Right")
    assert [text for _, text in seen] == [
        f"<{name}>{mark}" for name, mark in zip(directions, typed, strict=True)
    ]
    assert seen[-1][0] == labels
    assert player.report("keydown", 37, "key", z, "keyup", 37)[1] == "<Undo>"


@pytest.mark.parametrize("steers", [True, False], ids=["by-the-view", "by-the-input-method"])
def test_dead_keys_and_the_compose_key(player, steers):
    player.layout("fr", "-option", "compose:menu")
    if not steers:
        player.report("key", F2)
        # An input method swallows the press that it composes, and the game that steers gets them all.
        player.program.wait_until(lambda: player.report("key", BRACKET, S)[1] == "ŝ", "the input method")
    else:
        assert player.report("key", BRACKET, S)[1] == "<Down>ŝ"
    assert player.report("key", BRACKET, E, E)[1] == "êe"
    assert (
        player.report("key", BRACKET, "keydown", SHIFT, "key", E, BRACKET, "keyup", SHIFT, "key", U)[1]
        == "Êü"
    )
    assert player.report("key", BRACKET, SPACE, MENU, O, E)[1] == "^œ"
    if not steers:
        player.report("key", F2)
        player.program.wait_until(lambda: "<Down>" in player.report("key", BRACKET, S)[1], "the keys back")


@pytest.mark.parametrize(("button", "turn"), [(4, "<0,1>"), (5, "<0,-1>"), (6, "<-1,0>"), (7, "<1,0>")])
def test_the_wheel_is_the_same_with_alt(player, button, turn):
    player.window.move_pointer(50, 50)
    assert player.report("click", button)[1] == turn
    assert player.report("keydown", ALT, "click", button, "keyup", ALT)[1] == turn
