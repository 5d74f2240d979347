"""Slots, the bricks that use them, and restores in recordings."""

import json
import threading
from datetime import UTC, datetime

import pytest
from support.recordings import file_of, make_game, recording, replaying

import tickwright as tw
from tickwright.game.states import state as states
from tickwright.logic import Bricks, Rule, actuators, sensors
from tickwright.recording.reader import read_recording
from tickwright.testing import Driver

SMALL = tw.Settings(window_width=320, window_height=180, renderer="cpu", clear_color="#102030")


class Saver(tw.Script):
    def update(self):
        if self.input.was_pressed(tw.Key.F5):
            self.task = self.game.slots.save("one", "Cave")
            self.entity.x += 1

    def draw(self, frame):
        frame.rect((0, 0, 160, 180), "#ff0000", screen=True)


def on_disk(folder):
    game = tw.Game(SMALL)
    game._runtime.saves.use_folder(folder)
    return game


def tap(driver, key, frames=1):
    driver.tap(key)
    driver.run(frames)


def test_a_slot_outlives_the_game_with_its_time_and_its_picture(tmp_path):
    before = datetime.now(UTC).replace(microsecond=0)
    with on_disk(tmp_path) as game:
        game.scene.spawn(Saver(), name="hero")
        game.slots.save("older")
        (driver := Driver(game)).run(59)
        tap(driver, tw.Key.F5)
    with on_disk(tmp_path) as game:
        slot, older = game.slots.all()
        assert (slot.name, slot.label, older.name) == ("one", "Cave", "older")
        assert slot.total_time == pytest.approx(1) and before <= slot.saved_at <= datetime.now(UTC)
        assert slot.thumbnail.size == older.thumbnail.size == (160, 90)
        assert slot.thumbnail.pixels[45, 79:81, :3].tolist() == [[255, 0, 0], [16, 32, 48]]
        assert game.slots.load("one") and game.scene.find("hero").x == 1
        assert game.time.step_count == 60
        game.slots.delete("one")
        assert not game.slots.load("one") and game.slots.get("one") is None
    assert sorted(file.name for file in tmp_path.iterdir()) == [
        "slot-list.json",
        "slot-picture.older.json",
        "slot.older.json",
    ]


def test_a_state_becomes_text_off_the_game_thread(tmp_path, monkeypatch):
    threads, as_text = [], states._as_text
    monkeypatch.setattr(states, "_as_text", lambda *a: threads.append(threading.get_ident()) or as_text(*a))
    with on_disk(tmp_path) as game:
        game.storage.save("run", state := game.capture())
    assert len(threads) == 1 and threads != [threading.get_ident()]
    assert json.loads((tmp_path / "run.json").read_text())["data"] == state.to_data()


@pytest.mark.parametrize("cause", ["Saver.lock", "larger than the limit"])
def test_a_game_that_cannot_be_saved_leaves_the_slot_as_it_was(tmp_path, monkeypatch, cause):
    with on_disk(tmp_path) as game:
        game.slots.save("one")
    files, failures = {file: file.read_bytes() for file in tmp_path.iterdir()}, []
    with on_disk(tmp_path) as game:
        game.scene.spawn(saver := Saver())
        game.events.subscribe(tw.SaveFailed, failures.append)
        if "lock" in cause:
            saver.lock = threading.Lock()
        else:
            monkeypatch.setattr(states, "MAX_SAVE_BYTES", 1000)
        (driver := Driver(game)).tap(tw.Key.F5)
        for _ in range(3):
            game.tick(1 / 60)
            driver.settle()
        assert cause in failures[0].message
        with pytest.raises(tw.SaveError, match=cause):
            saver.task.result()
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == files


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('"tickwrightState":1', '"tickwrightState":2', "newer version"), ('"main"', '"mein"', "checksum")],
)
def test_a_bad_slot_is_refused_and_the_game_and_the_file_stay(tmp_path, old, new, cause):
    with on_disk(tmp_path) as game:
        game.slots.save()
    file = tmp_path / "slot.quick.json"
    file.write_text(text := file.read_text().replace(old, new))
    (tmp_path / "slot-picture.quick.json").write_text('{"shape": 3}')
    (tmp_path / "slot-list.json").write_text('{"quick": {"label": "a", "total time": []}, "../x": 1}')
    with on_disk(tmp_path) as game:
        entity = game.scene.spawn()
        with pytest.raises(tw.StateError, match=f"'quick'.*{cause}"):
            game.slots.load()
        assert entity.is_alive and [slot.name for slot in game.slots.all()] == ["quick"]
    assert file.read_text() == text


@pytest.mark.parametrize("name", ["", "../up", "a" * 31, None])
def test_a_bad_name_is_refused(game, name):
    for use in (game.slots.save, game.slots.load, actuators.Save, actuators.Load):
        with pytest.raises((ValueError, TypeError, tw.ConfigError), match="slot"):
            use(name)


def test_bricks_save_and_load_and_a_key_that_is_held_loads_once():
    rules = [
        Rule([sensors.Always()], [actuators.Motion((1, 0))]),
        Rule([sensors.Keyboard("F5")], [actuators.Save()]),
        Rule([sensors.Keyboard("F9")], [actuators.Load()]),
    ]
    with tw.Game(SMALL) as game:
        entity, driver = game.scene.spawn(Bricks(rules)), Driver(game)
        tap(driver, tw.Key.F9, 4)
        tap(driver, tw.Key.F5, 20)
        driver.press(tw.Key.F9)
        assert [driver.run(1) or entity.x for _ in range(4)] == [5, 6, 7, 8]


GAME = """
class Hero(tw.Script):
    def on_start(self):
        self.found = [(slot.label, str(slot.saved_at)) for slot in self.game.slots.all()]

    def fixed_update(self):
        self.entity.x += self.random.random()

    def update(self):
        slots, pressed = self.game.slots, self.input.was_pressed
        if pressed(tw.Key.C):
            self.state = self.game.capture()
        if pressed(tw.Key.R):
            self.game.restore(self.state)
        if pressed(tw.Key.S):
            slots.save()
        if pressed(tw.Key.L):
            assert slots.load()
        if pressed(tw.Key.T):
            self.when = str(slots.get().saved_at)

def build(scene):
    scene.spawn(Hero(), name="hero")
"""


def test_restores_are_replayed_with_the_save_gone(tmp_path, monkeypatch):
    folder = make_game(tmp_path, GAME, {"config/game.json": '{"renderer": "cpu", "windowWidth": 64}'})
    with recording(folder, saves=tmp_path / "saves") as driver:
        driver.run(30)
        tap(driver, tw.Key.S)
    with recording(folder, saves=tmp_path / "saves", seed=5) as driver:
        game = driver.game
        game.restore(game.capture())
        for key in "CLTRSTL":
            tap(driver, key, 4)
            driver.settle()
        state = game.capture()
        driver.run(9)
        game.restore(state)
        driver.run(3)
        last = game.state_hash()
    for file in (tmp_path / "saves").iterdir():
        file.unlink()
    monkeypatch.setattr("tickwright.game.states.slots._time_here", lambda: "2001-01-01T00:00:00+00:00")
    assert read_recording(file_of(folder)).gaps == []
    with replaying(folder) as replay:
        assert replay.verify() is None and replay.game.state_hash() == last
