"""Widgets are replayed, declare their state, and keep what they did not read out of recordings."""

import random

import pytest
from support.recordings import file_of, make_game, recording, replaying
from support.widgets import chord

import tickwright as tw
from tickwright import GamepadButton as Pad
from tickwright import Key
from tickwright.input.events import KeyChanged, TextTyped
from tickwright.recording.reader import read_recording

MENU = """
    from tickwright import gui

    class Menu(tw.Script):
        def on_start(self):
            self.log = []
            self.input.define("Jump", "J", "GamepadX")
            note, ui = self.log.append, self.scene.gui
            ui.add(gui.Panel(
                gui.Slider(0, 1, 0.5, note, name="volume", step=float(os.environ.get("STEP", 0.1))),
                gui.TextField(on_change=note, name="name"),
                gui.Scroll(*[gui.Toggle(str(n), on_change=note) for n in range(9)], height=100),
                gui.Rebind("Jump", on_change=lambda binding: note(str(binding)), name="jump", timeout=0.3),
                gui.Button("Ask", self.ask),
            ))

        async def ask(self):
            self.game.is_paused = True
            self.log.append(await self.scene.gui.ask("Sure?", "No", "Yes"))
            self.game.is_paused = False

        def update(self):
            self.hovered = repr(self.scene.gui.hovered)

        def fixed_update(self):
            self.entity.x += self.input.was_pressed("Jump")

    def build(scene):
        scene.spawn(Menu(), name="menu")
"""
KEYS = [
    *map(Key.parse, ["Up", "Down", "Down", "Left", "Right", "Tab", "Enter", "Space", "Escape", "Backspace"])
]
KEYS += [
    *map(Key.parse, ["Shift", "Ctrl", *"ACVXJQ", "Home"]),
    Pad.A,
    Pad.B,
    Pad.DPAD_UP,
    tw.MouseButton.LEFT,
]


def log_of(game):
    return game.scene.find("menu").components[0].log


@pytest.mark.parametrize("seed", range(4))
def test_a_random_play_replays_exactly(tmp_path, seed):
    folder, dice = make_game(tmp_path, MENU), random.Random(seed)
    with recording(folder) as driver:
        moves = [
            *[lambda: driver.tap(dice.choice(KEYS))] * 6,
            lambda: driver.press(dice.choice(KEYS)),
            *[lambda: driver.release(dice.choice(KEYS))] * 3,
            lambda: driver.type_text(dice.choice("ab ")),
            lambda: driver.paste("pasted"),
            lambda: driver.move_pointer(dice.uniform(450, 830), dice.uniform(150, 570)),
            lambda: driver.scroll(y=dice.choice((-1, 1))),
            lambda: driver.press(tw.GamepadAxis.LEFT_Y, dice.choice((-1, 0, 0, 1))),
        ]
        for _ in range(250):
            for move in dice.choices(moves, k=dice.randrange(4)):
                move()
            driver.run(1, fps=dice.choice((15, 60, 144)))
        log = list(log_of(driver.game))
    with replaying(folder) as replay:
        assert replay.verify() is None
        assert log_of(replay.game) == log and len(log) > 5


def test_a_divergence_names_the_widget(tmp_path, monkeypatch):
    folder = make_game(tmp_path, MENU.replace("0.5, note", "0.5, None"))
    with recording(folder) as driver:
        driver.run(3)
        driver.tap(Key.RIGHT)
        driver.run(70)
    monkeypatch.setenv("STEP", "0.25")
    with replaying(folder) as replay:
        report = str(replay.verify())
    assert "Slider 'volume'.value" in report and "frame 4" in report


COUNTER = """
    from tickwright import gui
    from tickwright.extend import State

    class Counter(gui.Button):
        declared_state = (State("count", clock="frames"),)

        def __init__(self):
            super().__init__("Count", self.step, name="counter")
            self.count = 0

        def step(self):
            self.count += int(os.environ.get("STEP", 1))

    def build(scene):
        scene.gui.add(Counter())
"""


def test_a_game_s_own_widget_can_declare_more(tmp_path, monkeypatch):
    folder = make_game(tmp_path, COUNTER)
    with recording(folder) as driver:
        driver.click_on("counter")
        driver.run(70)
    monkeypatch.setenv("STEP", "2")
    with replaying(folder) as replay:
        assert "Counter 'counter'.count" in str(replay.verify())


def test_only_what_a_widget_read_is_recorded(tmp_path):
    folder = make_game(tmp_path, MENU)
    with recording(folder) as driver:
        driver.run(1)
        for name, text in (("volume", "secret"), ("name", "wren")):
            if name == "name":
                driver.tap(Key.TAB)
            for letter in text:
                driver.tap(Key.parse(letter))
                driver.type_text(letter)
                driver.run(1)
            driver.paste(text.upper())
        chord(driver, Key.CTRL, Key.A)
    frames = read_recording(file_of(folder)).frames
    events = [event for frame in frames if frame.extras for event in frame.extras.input]
    assert "".join(event.text for event in events if isinstance(event, TextTyped)) == "wrenWREN"
    assert {event.key for event in events if isinstance(event, KeyChanged)} == {Key.TAB, Key.LEFT_CTRL, Key.A}
    with replaying(folder) as replay:
        assert replay.verify() is None
        assert replay.game.scene.gui.focused.selection == (0, 8)
