"""The browser's host on the desktop's Python, with a list in place of the worker's JavaScript."""

import gc
import json
import logging
import os

import pytest

import tickwright as tw
from tickwright.assets import loader
from tickwright.browser import host as browser
from tickwright.browser.keyboard import Keyboard
from tickwright.browser.refresh_rate import RefreshRate
from tickwright.core.faults import logger
from tickwright.input.events import KeyChanged, LayoutChanged, MovedKeyChanged
from tickwright.input.keys import Key, Place
from tickwright.recording.reader import parse_recording
from tickwright.recording.replay import Replay, open_recorded

SCRIPT = """
import tickwright as tw

class Hero(tw.Script):
    def update(self):
        self.entity.x += self.input.is_down(tw.Key.D)
        if self.input.was_pressed(tw.Key.S):
            self.start_routine(self.save())
        if self.input.was_pressed(tw.Key.M):
            self.game.audio.play("hum.wav", volume=0.5)
        if self.input.was_pressed(tw.Key.E):
            raise KeyError("lost")
        if self.input.was_pressed(tw.Key.Q):
            self.game.quit()

    async def save(self):
        try:
            await self.game.storage.save("x", self.entity.x)
            self.game.ui.title = "saved"
        except tw.SaveError:
            self.game.ui.title = "not saved"

def build(scene):
    scene.spawn(Hero(), tw.Sprite(size=(9, 9)), name="hero", position=(scene.game.storage.load("x") or 0, 0))
"""


class Worker:
    def __init__(self, folder, saves=()):
        self.sent, self.frames = [], 0
        start = {"seed": 5, "saves": saves, "soundLengths": {"hum.wav": [8000, 4000]}, "hasPillow": False}
        self.host = browser.start(self.hear, json.dumps(start | {"folder": str(folder)}))

    def hear(self, name, text, attached):
        self.sent.append((name, json.loads(text), attached))

    def all(self, name):
        return [data for each, data, _ in self.sent if each == name]

    def run(self, *messages, frames=1):
        self.host.receive(json.dumps(messages))
        for _ in range(frames):
            self.frames += 1
            goes_on = self.host.frame(self.frames / 60, True)
        return goes_on

    def tap(self, letter):
        return self.run(["key_down", f"Key{letter}", letter, True], ["key_up", f"Key{letter}", letter])


@pytest.fixture
def start(tmp_path, monkeypatch):
    """A page has its Python to itself, so the host changes things for good. They are put back here."""
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts" / "main.py").write_text(SCRIPT)
    (tmp_path / "hum.wav").write_bytes(b"left to the browser")
    monkeypatch.setattr(loader, "_LOADERS", dict(loader._LOADERS))
    monkeypatch.setattr(logger, "handlers", [])
    monkeypatch.setattr(logger, "propagate", logger.propagate)
    monkeypatch.setattr(browser.Collector, "start", lambda self: None)
    monkeypatch.setattr(gc, "collect", lambda: 0)
    monkeypatch.chdir(os.getcwd())
    level, workers = logger.level, []
    yield lambda **options: workers.append(Worker(tmp_path, **options)) or workers[-1]
    for worker in workers:
        if worker.host:
            worker.host.game.close()
    logger.setLevel(level or logging.NOTSET)


def test_a_play_is_drawn_once_for_each_change_and_its_recording_verifies(start, tmp_path):
    worker = start(saves=[("x", '{"tickwrightSave": 1, "data": 40}')])
    worker.run(["screen", {"format": "bgra8unorm", "largest_texture": 4096, "has_shaders": True}], frames=4)
    assert len(worker.all("gpu")) == 1
    worker.run(["key_down", "KeyD", "d", True], frames=7)
    worker.run(["input", "focus", False], frames=3)
    assert worker.host.game.scene.find("hero").x == 47
    assert [call[1] for call in worker.all("gpu")[-1][0]][-2:] == ["finish", "submit"]

    worker.run(["download_recording"])
    data = next(attached for name, _, attached in worker.sent if name == "recording")
    recording = parse_recording(data, tmp_path / "play.twrec")
    with open_recorded(tmp_path, recording) as game:
        replay = Replay(game, recording)
        replay.start()
        assert (replay.verify(), game.scene.find("hero").x, game.seed) == (None, 47, 5)


def test_a_material_that_the_browser_rejects_leaves_the_others_of_its_file(start, tmp_path):
    code = "fn effect(color: vec4f, uv: vec2f) -> vec4f {\n if level > 0 { return color; }\n discard;\n}"
    (tmp_path / "a b.wgsl").write_text(code)
    worker = start()
    for given in ({"level": 1}, {}):
        worker.host.game.scene.spawn(tw.Sprite(size=(9, 9), material=tw.Material("a b.wgsl", **given)))
    worker.run(["screen", {"format": "bgra8unorm", "largest_texture": 4096, "has_shaders": True}])

    def compiled():
        modules = [call[2][0] for call in worker.all("gpu")[-1][0] if call[1] == "create_shader_module"]
        return [each for each in modules if "fn effect" in each["code"]]

    good, bad = compiled()
    assert "discard; return" in good["code"]
    worker.run(["shader_failed", bad["label"], 3, "unresolved value 'level'"])
    assert compiled() == [good]
    assert worker.all("log")[-1]["text"].startswith("a b.wgsl:2: 'level' is not defined")


@pytest.mark.parametrize(("cause", "title"), [("", "saved"), ("it is full", "not saved")])
def test_a_save_is_done_when_the_browser_says_so(start, cause, title):
    worker = start(saves=[("x", "{damaged")])
    worker.tap("S")
    worker.run(frames=2)
    assert worker.all("distrust_save") == ["x"] and "save" not in worker.all("state")[-1]["title"][-5:]
    [save] = worker.all("save")
    assert save["changes"] == [["x", '{"tickwrightSave": 1, "data": 0.0}']]
    worker.run(["saved", save["number"], cause])
    assert worker.all("state")[-1]["title"] == title


def test_sounds_are_cued_until_they_end(start):
    worker = start()
    worker.tap("M")
    worker.run(frames=70)
    [(_, facts, data)] = [each for each in worker.sent if each[0] == "sound"]
    [cue], *_, last = worker.all("cues")
    assert (data, cue[1], cue[4], last) == (b"left to the browser", facts["number"], [0.5, 0.5], [])
    assert len(worker.all("cues")) <= 3


def test_an_error_names_its_line_and_only_quitting_ends_the_game(start, tmp_path):
    worker = start()
    assert worker.tap("E")
    assert "main.py:12: KeyError: 'lost'" in worker.all("log")[0]["text"]
    assert not worker.tap("Q")

    (tmp_path / "scripts" / "main.py").write_text("def build(scene):\n    1 / 0\n")
    worker = start()
    assert worker.host is None and "main.py:2: ZeroDivisionError" in worker.all("log")[0]["text"]


def test_every_key_of_a_us_keyboard_has_a_code():
    events = []
    codes = [f"Key{each}" for each in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"] + [f"F{n}" for n in range(1, 25)]
    codes += [f"{kind}{digit}" for kind in ("Digit", "Numpad") for digit in range(10)]
    codes += [
        f"{each}{side}"
        for each in ("Shift", "Control", "Alt", "Meta", "Arrow", "Bracket")
        for side in ("Left", "Right")
    ]
    codes += [f"Numpad{each}" for each in "Add Subtract Multiply Divide Decimal Enter".split()]
    codes += (
        "Space Enter Escape Tab Backspace Insert Delete Home End PageUp PageDown ArrowUp ArrowDown".split()
    )
    codes += (
        "CapsLock NumLock ScrollLock PrintScreen Pause ContextMenu Minus Equal Comma Period Slash".split()
    )
    codes += "Backslash Semicolon Quote Backquote AudioVolumeUp".split()
    keyboard = Keyboard(events.append)
    for code in codes:
        keyboard.press(code, "Unidentified", True)
    assert {event.key for event in events} == set(Key) - {Key.SHIFT, Key.CTRL, Key.ALT, Key.META}


def test_keys_follow_the_layout_and_go_up_as_they_went_down():
    events = []
    keyboard = Keyboard(events.append)
    keyboard.press("KeyW", "Z", False)  # French, with Shift
    keyboard.press("Digit1", "&", True)
    keyboard.press("KeyA", "ф", True)
    keyboard.release("MetaLeft", "Meta")
    assert events == [
        LayoutChanged({Place.W: "Z"}),
        MovedKeyChanged(Key.Z, True, Place.W),
        KeyChanged(Key.D1, True),
        LayoutChanged({Place.W: "Z", Place.A: "Ф"}),
        KeyChanged(Key.A, True),
        MovedKeyChanged(Key.Z, False, Place.W),
        KeyChanged(Key.D1, False),
        KeyChanged(Key.A, False),
    ]


@pytest.mark.parametrize("rate", [30, 60, 75, 144, 240])
def test_the_refresh_rate_is_found_from_coarse_times_with_frames_missing(rate):
    estimate = RefreshRate()
    for frame in range(600):
        if frame % 7:
            estimate.note(round(frame / rate, 3))
    assert estimate.rate == pytest.approx(rate, rel=0.015)
