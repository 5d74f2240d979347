"""A recording holds no key and no text that the game did not read, and still replays exactly."""

import random
import stat
import sys

import pytest
from support.recordings import file_of, main_of, make_game, recording, replaying

import tickwright as tw
from tickwright.input.events import FocusChanged, KeyChanged, TextTyped, key_changed
from tickwright.recording.reader import parse_recording, read_recording
from tickwright.recording.writer import RecordingWriter
from tickwright.testing import Driver
from tickwright.window.player import PlayOptions, play_folder

PASSWORD = "hunter2"
WALKER = """
    class Walker(tw.Script):
        def on_start(self):
            self.input.define("Run", tw.Binding.axis("A", "D"))
            self.read = ""

        def update(self):
            self.entity.x += self.input.axis("Run")
            {}

    def build(scene):
        scene.spawn(Walker(), name="hero")
"""


def typing(text):
    for letter in text:
        key = tw.Key.parse(letter)
        yield from (KeyChanged(key, True), TextTyped(letter), KeyChanged(key, True), KeyChanged(key, False))


def type_slowly(driver, text):
    for event in typing(text):
        driver.game._runtime.inbox.input.put(event)
        driver.run(1)


def spelled(path):
    """Return the text in a file, and the keys that it presses or releases."""
    events = [event for frame in read_recording(path).frames if frame.extras for event in frame.extras.input]
    text = "".join(event.text for event in events if isinstance(event, TextTyped))
    return text, {event.key for event in events if isinstance(event, KeyChanged)}


@pytest.mark.parametrize("how", ["F9", "error", "--record"])
def test_a_password_is_in_no_kind_of_recording(tmp_path, monkeypatch, caplog, how):
    for name in ("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    caplog.set_level("INFO", "tickwright")
    folder = make_game(tmp_path, WALKER.format("assert self.time.frame_count != 50" * (how == "error")))
    events = [*typing(PASSWORD + "d"), KeyChanged(tw.Key.F9, how != "error")]

    def hook(session):
        session.loop.after_frame.append(
            lambda _: events and session.game._runtime.inbox.input.put(events.pop(0))
        )

    record = file_of(folder) if how == "--record" else None
    play_folder(folder, PlayOptions(headless=True, frames=60, record=record), hook)
    [file] = tmp_path.rglob("*.twrec")
    assert spelled(file) == ("", {tw.Key.D})
    assert sys.platform == "win32" or stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "It holds the keys, the typed text and the saves that the game read" in caplog.text
    with replaying(folder, file) as replay:
        assert replay.verify() is None and replay.game.scene.find("hero").x == 3


def test_text_is_kept_only_from_the_frames_in_which_it_was_read(tmp_path):
    folder = make_game(tmp_path, WALKER.format("if self.entity.x: self.read += self.input.text"))
    with recording(folder) as driver:
        type_slowly(driver, PASSWORD + "dbob")
    assert spelled(file_of(folder)) == ("dbob", {tw.Key.D})
    with replaying(folder) as replay:
        assert (
            replay.verify() is None and replay.game.scene.find("hero").get(main_of(replay.game).Walker).read
        )


@pytest.mark.parametrize("is_paused", [False, True])
@pytest.mark.parametrize("fps", [30, 60, 240])
def test_asking_for_every_key_later_does_not_bring_the_password_back(tmp_path, is_paused, fps):
    asking = (
        "if self.input.is_down(tw.Key.ENTER): self.read = [key for key in tw.Key if self.input.is_down(key)]"
    )
    folder = make_game(tmp_path, WALKER.format(asking))
    with recording(folder) as driver:
        driver.run(1)
        driver.game.is_paused = is_paused
        type_slowly(driver, PASSWORD)
        driver.press("X")
        driver.run(12, fps=fps)
        driver.game.is_paused = False
        driver.press("Enter")
        driver.run(2, fps=fps)
    assert spelled(file_of(folder)) == ("", {tw.Key.X, tw.Key.ENTER})
    with replaying(folder) as replay:
        assert replay.verify() is None


CURIOUS = """
    KEYS = [*map(tw.Key.parse, [*"QWERTYUIOPASDFGHJKL", "Shift", "LeftCtrl"]), tw.Place.W, tw.Place.Q]
    ANSWERS = []

    def ask(script, chance):
        dice, input = script.random, script.input
        while dice.random() < chance:
            key, kind = dice.choice(KEYS), dice.randrange(20)
            if kind == 0:
                input.rebind("Act", tw.Binding.key(key))
            answer = (input.is_down(key), input.was_pressed(key), input.was_released(key))
            if kind < 3:
                answer = [input.text if kind == 1 else "", input.pressed if kind == 2 else ()]
            ANSWERS.append(answer)
            ANSWERS.append((input.was_pressed("Act"), input.was_released("Act"), input.is_down("Act")))

    class Eager(tw.Script):
        def on_start(self):
            self.input.define("Act", tw.Binding.key("Space"))

        def update(self):
            ask(self, 0.1)
            self.game.post(ask, self, 0.05)

        def fixed_update(self):
            ask(self, 0.1)

    class Slow(tw.Script):
        skipped_ticks = 17

        def fixed_update(self):
            ask(self, 0.7)

    def build(scene):
        scene.spawn(Eager(), Slow())
"""


def play_at_random(driver, dice, frames):
    keys = [tw.Key.parse(name) for name in [*"QWERTYUIOPASDFGHJKL", "LeftShift", "RightShift", "LeftCtrl"]]
    put = driver.game._runtime.inbox.input.put
    for _ in range(frames):
        for _ in range(dice.choice([0, 1, 2, 8])):
            put(key_changed(dice.choice(keys), dice.choice([None] * 5 + [tw.Place.W]), dice.random() < 0.5))
            if dice.random() < 0.3:
                put(TextTyped(dice.choice("abcdef")))
            if dice.random() < 0.02:
                put(FocusChanged(dice.random() < 0.5))
        driver.run(1, fps=dice.choice([20, 60, 400, 400]))
        if dice.random() < 0.05:
            driver.game.is_paused = not driver.game.is_paused


@pytest.mark.parametrize(
    "seed", [*range(25), *(pytest.param(n, marks=pytest.mark.soak) for n in range(25, 200))]
)
def test_every_answer_is_the_same_in_the_replay(tmp_path, seed):
    folder = make_game(tmp_path, CURIOUS)
    with recording(folder, seed=seed) as driver:
        play_at_random(driver, random.Random(seed), 100)
        answers = main_of(driver.game).ANSWERS
    whole = file_of(folder).read_bytes()
    for size in (len(whole), len(whole) * 3 // 4):  # a kill can cut it anywhere
        file_of(folder).write_bytes(whole[:size])
        with replaying(folder) as replay:
            assert replay.verify() is None
            replayed = main_of(replay.game).ANSWERS
        assert replayed == answers[: len(replayed) if size < len(whole) else None]
    assert parse_recording(whole, folder).length == 100


@pytest.mark.parametrize("seed", range(10))
def test_a_play_that_goes_on_from_a_replay_is_exact_too(tmp_path, seed):
    folder, dice = make_game(tmp_path, CURIOUS), random.Random(seed)
    with recording(folder, seed=seed) as driver:
        play_at_random(driver, dice, 60)
    with replaying(folder) as replay:
        replay.run_to(50)
        recorder = replay.go_live(RecordingWriter(file_of(folder), at_once=True))
        play_at_random(Driver(replay.game), dice, 60)
        recorder.close()
        answers = main_of(replay.game).ANSWERS
    with replaying(folder) as replay:
        assert replay.verify() is None and answers == main_of(replay.game).ANSWERS


def test_a_key_that_was_read_before_a_rewind_is_let_go_after_it(tmp_path):
    folder = make_game(tmp_path, WALKER.format("self.entity.y += len(self.input.pressed)"))
    with recording(folder) as driver:
        driver.press("X")
        driver.run(5)
    with replaying(folder) as replay:
        replay.run_to(4)
        recorder, driver = replay.go_live(RecordingWriter(file_of(folder), at_once=True)), Driver(replay.game)
        for down in (False, True):
            driver.game._runtime.inbox.input.put(KeyChanged(tw.Key.X, down))
            driver.run(3)
        recorder.close()
    with replaying(folder) as replay:
        assert replay.verify() is None and replay.game.scene.find("hero").y == 2


def test_two_shifts_that_take_turns_in_a_pause_are_never_let_go(tmp_path):
    code = """
        class Late(tw.Script):
            def fixed_update(self):
                if self.time.frame_count > 5:
                    self.entity.x += 1 + self.input.was_released(tw.Key.SHIFT)

        def build(scene):
            scene.spawn(Late())
    """
    folder, left, right = make_game(tmp_path, code), tw.Key.LEFT_SHIFT, tw.Key.RIGHT_SHIFT
    with recording(folder) as driver:
        driver.press(left)
        driver.run(2)
        driver.game.is_paused = True
        for key, down in ((right, True), (left, False), (left, True), (right, False)):
            driver.game._runtime.inbox.input.put(KeyChanged(key, down))
            driver.run(3)
        driver.game.is_paused = False
        driver.run(2)
    with replaying(folder) as replay:
        assert replay.verify() is None
