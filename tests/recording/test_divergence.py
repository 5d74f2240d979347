"""A divergence names the first frame, the entity and the field."""

import os
import subprocess
import sys

import pytest
from support.recordings import file_of, make_game, recording, replaying

from tickwright.recording.model import FULL, LIGHT
from tickwright.recording.verdict import verdict
from tickwright.recording.writer import RecordingWriter

GAME = """
    from dataclasses import dataclass, field

    @dataclass
    class Bag:
        coins: list = field(default_factory=list)

    class Purse:
        gold = 0

    class Heat(tw.Component):
        level: float = 0.0
        word: str = ""

    class Walker(tw.Script):
        health: int = 5

        def on_start(self):
            self._state, self._secret, self.bag, self.age = "idle", 1, Bag(), 0
            self.tags, self.grid = {{"a", "b", "c"}}, np.zeros(4)

        def update(self):
            self.age += 1
            self.entity.move(self.random.random(), 0)
            if self.time.frame_count > 80:  # what follows from a divergence is not to blame
                self.later = self.entity.x

    class Slim(tw.Script):
        __slots__ = ("hidden",)

    class Chance(tw.System):
        phase = tw.Phase.LATE_UPDATE

        def update(self):
            scene, batch, luck = self.scene, self.scene.query(Heat), random.random()
            is_replay = "REPLAYING" in os.environ
            if self.time.frame_count == 77:
                hero, foe = scene.find("hero"), scene.find("foe")
                walker, other = hero.get(Walker), foe.get(Walker)
                {action}

    def build(scene):
        scene.game.add_service(Purse())
        scene.spawn(Walker(), Slim(), tw.RigidBody(kind="kinematic"), tw.BoxCollider(2, 2), name="hero")
        scene.spawn(Walker(), name="foe")
        scene.spawn(Walker())
        scene.spawn_many(np.ones(({crowd}, 2)), Heat())
        scene.add_system(Chance())
"""
HERO, FOE = "entity 'hero' (#1)", "entity 'foe' (#2)"


def diverge(tmp_path, monkeypatch, action, *, crowd=50, frames=125, coverage=FULL):
    folder = make_game(tmp_path, GAME.format(action=action, crowd=crowd))
    with recording(folder, coverage=coverage) as driver:
        driver.run(frames)
    monkeypatch.setenv("REPLAYING", "1")
    with replaying(folder) as replay:
        return replay.verify(), verdict(replay)


CASES = {
    "hero.x += luck": {(HERO, "position")},
    "hero.rotation = luck": {(HERO, "rotation")},
    "hero.scale = (1, luck)": {(HERO, "scale")},
    "walker.mood = luck": {(HERO, "Walker.mood")},
    "walker._secret = luck": {(HERO, "Walker._secret")},
    "walker._state = str(luck)": {(HERO, "Walker._state")},
    "walker.age = -1 if is_replay else -2": {(HERO, "Walker.age")},
    "walker.bag.coins.append(luck)": {(HERO, "Walker.bag")},
    "walker.tags.add(luck)": {(HERO, "Walker.tags")},
    "walker.grid[2] = luck": {(HERO, "Walker.grid")},
    "walker.enabled = is_replay": {(HERO, "Walker.enabled")},
    "is_replay or setattr(walker, 'health', 0)": {(HERO, "Walker.health")},
    "is_replay or setattr(walker, 'unheard_of', 3)": {(HERO, "Walker.unheard_of")},
    "hero.get(Slim).hidden = luck": {(HERO, "Slim.hidden")},
    "hero.get(tw.RigidBody).velocity = (luck, 0)": {(HERO, "RigidBody.velocity")},
    "hero.get(tw.BoxCollider).width = 1 + luck": {(HERO, "BoxCollider.width")},
    "scene.query(Walker)[2].y = luck": {("entity #3 (Walker)", "position")},
    "batch.column(Heat, 'level')[40] = luck": {("entity #44", "Heat.level")},
    "batch[7].get(Heat).word = str(luck)": {("entity #11", "Heat.word")},
    "self.drift = luck": {("the scene 'main'", "Chance.drift")},
    "self.get_service(Purse).gold = luck": {("the game", "Purse.gold")},
    "hero.x = walker.mood = luck": {(HERO, "position"), (HERO, "Walker.mood")},
    "hero.x = other.mood = luck": {(HERO, "position"), (FOE, "Walker.mood")},
    "hero.x = foe.x = luck": {(HERO, "position"), (FOE, "position")},
    "hero.x = hero.rotation = walker.a = walker.b = luck": {
        (HERO, field) for field in ("position", "rotation", "Walker.a", "Walker.b")
    },
    "hero.x = foe.rotation = walker.a = other.b = other.c = luck": {
        *((HERO, field) for field in ("position", "Walker.a")),
        *((FOE, field) for field in ("rotation", "Walker.b", "Walker.c")),
    },
}


@pytest.mark.parametrize("action", CASES)
def test_the_frame_the_entities_and_the_fields_are_named(tmp_path, monkeypatch, action):
    divergence, _ = diverge(tmp_path, monkeypatch, action, frames=90)
    assert divergence.frame == 77
    assert {difference[:2] for difference in divergence.differences} == CASES[action]


@pytest.mark.parametrize(
    ("action", "text"),
    [
        ("is_replay or scene.spawn(Walker(), name='bat')", "entity 'bat' (#54) exists only in the recording"),
        ("is_replay and scene.spawn(Walker(), name='bat')", "entity 'bat' (#54) exists only in the replay"),
        ("is_replay and foe.destroy()", f"{FOE} exists only in the recording"),
        ("is_replay or foe.destroy()", f"{FOE} exists only in the replay"),
        ("is_replay or self.game.scenes.add('menu')", "the scene 'menu' exists only in the recording"),
        ("hero.x = 2.5 if is_replay else 1", f"{HERO}, field position: (2.5, 0.0) in the replay"),
    ],
)
def test_the_message(tmp_path, monkeypatch, action, text):
    divergence, _ = diverge(tmp_path, monkeypatch, action)
    assert str(divergence) == f"Diverged at frame 77: {text}"


def test_one_among_twenty_thousand_that_all_move(tmp_path, monkeypatch):
    action = "batch.positions += 1; batch.positions[19_000, 1] = luck"
    divergence, _ = diverge(tmp_path, monkeypatch, action, crowd=20_000, frames=80)
    assert (divergence.frame, divergence.differences[0][:2]) == (77, ("entity #19004", "position"))


def test_a_whole_batch_at_once(tmp_path, monkeypatch):
    divergence, text = diverge(tmp_path, monkeypatch, "batch.positions += luck; batch.rotations += luck")
    assert divergence.frame == 77
    assert [d[:2] for d in divergence.differences[:2]] == [
        ("entity #4", "position"),
        ("entity #4", "rotation"),
    ]
    assert "unseeded random" in text


def test_beyond_the_reach_only_the_final_state_tells(tmp_path, monkeypatch):
    action = "batch.positions[3000, 0] = luck"
    divergence, _ = diverge(tmp_path, monkeypatch, action, crowd=4000, frames=90, coverage=LIGHT)
    assert divergence.frame == 90 and "final state" in str(divergence)


def test_a_partial_comparison_says_so(tmp_path, monkeypatch):
    divergence, text = diverge(tmp_path, monkeypatch, "pass", crowd=4000, frames=3, coverage=LIGHT)
    assert divergence is None and "oldest 2,048 entities" in text


def test_a_file_that_was_cut_before_its_next_table_still_names_the_field(tmp_path):
    folder = make_game(tmp_path, GAME.format(action="hero.x = walker.mood = luck", crowd=1))
    with recording(folder, writer=RecordingWriter(file_of(folder), at_once=True)) as driver:
        driver.run(78)
        so_far = file_of(folder).read_bytes()
    file_of(folder).write_bytes(so_far)
    with replaying(folder) as replay:
        assert {d.field for d in replay.verify().differences} == {"position", "Walker.mood"}


def test_the_start_scene_is_frame_0_and_changed_code_is_pointed_out(tmp_path):
    folder = make_game(tmp_path, "def build(scene): scene.spawn(name='rock', position=(1, 2))")
    with recording(folder) as driver:
        driver.run(2)
    make_game(tmp_path, "def build(scene): scene.spawn(name='rock', position=(1, 3))")
    with replaying(folder) as replay:
        replay.verify()
        assert verdict(replay).splitlines() == [
            "Diverged at frame 0 (building the start scene): "
            "entity 'rock' (#1), field position: (1.0, 3.0) in the replay",
            "The game's code is not what it was when this was recorded.",
        ]


def test_hashes_depend_on_neither_the_process_nor_the_folder(tmp_path):
    action = "walker.odd = [{'x', None, (1, 'y'), hero}, {'k': walker.tags}, float('nan'), object(), "
    action += "self.game.folder / 'art', lambda: 0, tw.Key.A, walker, set(map(str, range(5000)))]"
    folder = make_game(tmp_path, GAME.format(action=action, crowd=2))
    with recording(folder) as driver:
        driver.run(80)
    moved = folder.rename(tmp_path / "moved")
    command = [sys.executable, "-m", "tickwright", "replay", moved, file_of(folder), "--headless"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
