"""`state_hash` digests the declared state that follows fixed steps, and nothing else."""

import copy
import pickle
import random
import re
import shutil
import subprocess
import sys
import types
from pathlib import Path

import numpy as np
import pytest

import tickwright as tw
from tickwright.extend import Attributes, State, Subsystem


class Score:
    points = 0


class Wind(Subsystem):
    declared_state = (State("sway", clock="frames"), State("luck", "_luck"))

    def __init__(self, scene):
        super().__init__(scene)
        self.strength, self.sway, self._luck = 1, 0, random.Random(1)

    def on_animate(self):
        self.sway += 1


class Heat(tw.Component):
    level: float = 0.0
    glow: float = 0.0

    declared_state = (State("glow", clock="frames"),)


class Rules(tw.System):
    phase = tw.Phase.FIXED_UPDATE


class Walker(tw.Script):
    speed: float = 1.0

    def on_start(self):
        self.state, self.bag, self.order = self.idle, types.SimpleNamespace(coins=0), {"a": 1, "b": 2}
        self.luck = self.random.random()
        self.every_steps(7, self.walk)

    def idle(self):
        pass

    def walk(self):
        self.entity.move(self.random.randrange(5) + self.game.random.random(), 0)


def play(*extras, rate=60, seconds=0.5):
    game = tw.Game()
    game.add_service(Score())
    game.scene.subsystem(Wind)
    game.scene.add_system(Rules())
    game.scene.spawn(Walker(), Heat(), name="hero")
    game.scene.spawn(name="rock")
    for extra in extras:
        (game.scene.add_system if isinstance(extra, tw.System) else game.scene.spawn)(extra)
    for _ in range(round(rate * seconds)):
        game.tick(1 / rate)
    return game


def changes_hash(action):
    with play(seconds=0.05) as game:
        before, scene = game.state_hash(), game.scene
        hero, wind = scene.find("hero"), scene.subsystem(Wind)
        exec(
            action,
            globals() | {"game": game, "scene": scene, "hero": hero, "wind": wind, "w": hero.get(Walker)},
        )
        return game.state_hash() != before


@pytest.mark.parametrize(
    "action",
    [
        "w.state = w.walk",
        "w.bag.coins += 1",
        "w.order['a'] = w.order.pop('a')",
        "w.speed = 2",
        "w.enabled = False",
        "w.random.random()",
        "w.random.seed(3)",
        "scene.random.random()",
        "game.random.random()",
        "w.every_steps(3, w.idle)",
        "hero.parent = scene.find('rock')",
        "hero.name = 'heroine'",
        "hero.get(Heat).level = 1",
        "hero.add(Walker())",
        "game.get_service(Score).points = 1",
        "scene.get_system(Rules).round = 1",
        "wind.strength = 2",
        "wind._luck.random()",
    ],
)
def test_what_follows_steps_counts(action):
    assert changes_hash(action)


@pytest.mark.parametrize(
    "action",
    [
        "w._age = 1",
        "w.bag._cache = 1",
        "w.speed = 1",
        "w.every(1, w.idle)",
        "w.tween(hero, 'x', to=1, duration=1)",
        "scene.random, scene.physics, scene.get_system(Rules).random",
        "hero.get(Heat).glow = 1",
        "hero.add(tw.Light(10))",
        "wind.sway = 99",
    ],
)
def test_what_follows_frames_does_not(action):
    assert not changes_hash(action)


class Sparkle(tw.Script):
    """Uses every kind of generator and task from frame code."""

    declared_state = (State("age", clock="frames"),)

    def on_create(self):
        self.phase, self.age, self.clock = self.random.random(), 0, self.time
        self.own, self.rng = random.Random(1), np.random.default_rng(1)
        self.sprite = tw.Sprite(size=(2, 2))
        self.entity.add(self.sprite)
        self.every(0.013, self.flash)
        self.flash()
        self.wobble = self.start_routine(self.sway())

    def flash(self):
        self.fade = self.tween(self.sprite, "opacity", to=self.own.random(), duration=0.1)

    async def sway(self):
        while True:
            await tw.wait(self.scene.random.uniform(0.01, 0.05))

    def update(self):
        self.age += 1
        self.rng.random(), self.random.gauss()
        self.every_steps(1000, self.flash)


class Rare(tw.Script):
    """Draws from frame code at high frame rates only."""

    def on_start(self):
        self.phase = self.random.random()

    def update(self):
        if self.time.frame_count == 50:
            self.random.random()


class Noisy(tw.Script):
    """Has one generator for effects on both clocks."""

    def fixed_update(self):
        self.random.choice("abc")

    def update(self):
        self.random.random()


class Meter(tw.System):
    frames = 0

    def update(self):
        self.frames += self.random.randrange(1, 3)


def test_it_is_equal_at_any_frame_rate_whatever_the_effects_do():
    hashes = set()
    for rate in (20, 30, 60, 90, 144, 240):
        with play(Sparkle(), Rare(), Noisy(), Meter(), rate=rate) as game:
            assert not game._runtime.faults.count
            hashes.add(game.state_hash())
    assert len(hashes) == 1


def test_a_class_can_stay_out():
    class Debug(tw.Script):
        declared_state = (Attributes(public=None, private=None),)

    with play(debug := Debug(), seconds=0.05) as game:
        before, debug.started = game.state_hash(), 123
        assert game.state_hash() == before


def test_shared_and_circular_data_is_read_a_bounded_number_of_times():
    reads = []

    class Room:
        declared_state = (State("doors"),)

        @property
        def doors(self):
            reads.append(self)
            return set(rooms)

    rooms = [Room() for _ in range(30)]
    with play(seconds=0.05) as game:
        game.scene.get(Walker).rooms = rooms
        game.state_hash()
    assert 30 <= len(reads) <= 8 * 30


@pytest.mark.parametrize("declared", [State("speed"), ("speed",), "speed"])
def test_a_mistaken_declaration_says_how_to_write_one(declared):
    with tw.Game() as game, pytest.raises(TypeError, match=r"Odd.declared_state must be a tuple of State"):
        game.scene.spawn(type("Odd", (tw.Script,), {"declared_state": declared})())
        game.state_hash()


def test_an_unknown_clock_is_refused():
    with pytest.raises(ValueError, match="'steps', 'frames' or None, not 'fixed'"):
        State("speed", clock="fixed")


def test_the_engines_generator_gives_the_numbers_of_the_standard_one():
    def draws(source):
        return (
            source.random(),
            round(source.gauss(), 12),  # the standard one's last bits depend on the C library
            round(source.gauss(), 12),
            source.randrange(2**70),
            source.sample(range(9), 3),
        )

    with tw.Game(seed=5) as game:
        plain = random.Random("5")
        assert draws(game.random) == draws(plain)
        twins = [copy.deepcopy(game.random), pickle.loads(pickle.dumps(game.random)), game.random]
        assert list(map(draws, twins)) == [draws(plain)] * 3


PLAY = """
import tickwright as tw
from tickwright.recording.model import FULL
from tickwright.recording.hasher import StateHasher
from tickwright.logic import Bricks
from tickwright.extend import Subsystem

class Wind(Subsystem):
    pass

class Rules(tw.System):
    def on_start(self):
        self.start_routine(tw.wait(1))
        self.parts = [self.game.storage, self.game.settings, self.scene.camera, self.scene.query(Hero)]

class Hero(tw.Script):
    def on_start(self):
        self.every_steps(2, self.random.random)
        self.fade = self.tween(self.entity, "rotation", to=9, duration=1)
        self.enabled = False

game = tw.Game()
game.scene.physics.gravity = (0, 5)
game.scene.subsystem(Wind), game.scene.add_system(Rules()), game.every(1, print)
game.scene.spawn(Hero(), tw.RigidBody(), tw.BoxCollider(2, 2), Bricks(properties={"hp": 1}), name="hero")
tracker = StateHasher(game, FULL)
for _ in range(5):
    game.tick(1 / 60)
    print(tracker.look(), game.state_hash())
print(tw.__file__)
"""


def test_renaming_the_engines_own_attributes_and_classes_changes_no_hash(tmp_path):
    shutil.copytree(
        Path(tw.__file__).parent, tmp_path / "tickwright", ignore=shutil.ignore_patterns("demo", "editor")
    )
    texts = {file: file.read_text("utf-8") for file in tmp_path.rglob("*.py")}
    names = {name for text in texts.values() for name in re.findall(r"\bself\.(_[a-z]\w*) = ", text)}
    names -= {"_asdict", "_exit", "_fields", "_make", "_replace"}  # these are Python's too
    names |= {"_attached_to", "OwnedTask", "Wiring", "BrickRunner"}
    assert len(names) > 300
    for file, text in texts.items():
        renamed = re.sub(r"\w+", lambda word: word[0] + "x" * (word[0] in names), text)
        file.write_text(renamed.replace("_own_", "_mine_"), "utf-8")
    plays = [
        subprocess.run(
            [sys.executable, "-c", PLAY], cwd=folder, stdout=subprocess.PIPE, text=True, check=True
        )
        for folder in (tmp_path / "tickwright" / "state", tmp_path)
    ]
    (*usual, usual_file), (*renamed, renamed_file) = (play.stdout.splitlines() for play in plays)
    assert usual_file != renamed_file
    assert usual == renamed and len(set(usual)) == 5
