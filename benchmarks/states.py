"""Saved states: capturing and restoring beside plain copies, and the frames around an autosave."""

import copy
import tempfile

import numpy as np

import tickwright as tw
from benchmarks.harness import Local, Row, race
from tickwright.game.runtime import runtime_of
from tickwright.host.collector import Collector
from tickwright.host.frame_runner import FrameRunner
from tickwright.host.tuning import short_switch_interval
from tickwright.pacing.pacer import Pacer
from tickwright.pacing.wall_clock import WallClock
from tickwright.world.entity import world_of

INTERVAL = 1 / 60
ATTRIBUTES = ("health", "speed", "title", "home", "bag", "skills")


class Velocity(tw.Component):
    value: tw.Vec2 = tw.Vec2(3, 4)


class Villager(tw.Script):
    def __init__(self, number: int) -> None:
        self.health, self.speed, self.title = number, number / 7, f"villager {number}"
        self.home = tw.Vec2(number, 2)
        self.bag = ["bread", "rope", number]
        self.skills = {"farming": 1, "fishing": number}

    def update(self) -> None:
        self.health += 1


def add_sprites(game: tw.Game) -> None:
    image, random = tw.Image.from_array(np.full((8, 8), 200)), np.random.default_rng(0)
    for _ in range(4):
        game.scene.spawn_many(random.random((5000, 2)) * 700, tw.Sprite(image), Velocity())


def add_scripts(game: tw.Game) -> list[Villager]:
    scripts = [Villager(number) for number in range(1000)]
    for script in scripts:
        game.scene.spawn(script)
    return scripts


def beside(game: tw.Game, peer: Local, quick: bool) -> list[float]:
    """Return the times of a capture, of a restore and of the peer."""
    game.tick(INTERVAL)
    state, then = game.capture(), game.state_hash()
    game.scene.query().positions[:] += 1
    game.tick(INTERVAL)
    sides = Local(game.capture, list), Local(lambda: game.restore(state), list), peer
    times = race(*sides, rounds=2 if quick else 15, frames=5, warm_up=2)
    assert game.state_hash() == then
    return times


def longest_gap() -> float:
    """Return the longest time between two frames, in intervals, while a slot is saved three times."""
    settings = tw.Settings(vsync=False, max_frames_per_second=60)
    with tempfile.TemporaryDirectory() as folder, tw.Game(settings) as game, short_switch_interval():
        runtime_of(game).saves.use_folder(f"{folder}/saves")
        add_sprites(game)
        add_scripts(game)
        game.tick(INTERVAL)

        async def play() -> None:
            for _ in range(3):
                await tw.wait_steps(5)
                await game.slots.save("auto")
            await tw.wait_steps(5)

        starts: list[float] = []
        loop = FrameRunner(game, Pacer(game.settings, game.pacing), WallClock())
        loop.after_frame.append(lambda profile: starts.append(profile.start))
        loop.collector = Collector()
        loop.collector.start()
        game.start_routine(play())._on_done(lambda _task: game.quit())
        loop.run()
        loop.collector.stop()
        assert not runtime_of(game).faults.count and game.slots.load("auto")
    return float(np.diff(starts).max()) / INTERVAL


def run(quick: bool) -> list[Row]:
    gap = longest_gap()
    with tw.Game() as game:
        add_sprites(game)
        game.tick(INTERVAL)
        world = world_of(game.scene)
        columns = [column.array[: world.used].copy() for column in world.columns.values()]
        *sprites, copied = beside(game, Local(lambda: [each.copy() for each in columns], list), quick)
    with tw.Game() as game:
        held = [{name: getattr(script, name) for name in ATTRIBUTES} for script in add_scripts(game)]
        *scripts, deep = beside(game, Local(lambda: copy.deepcopy(held), list), quick)
    rows = []
    for verb, batches, objects in zip(("Capturing", "Restoring"), sprites, scripts, strict=True):
        rows += [
            Row(
                f"{verb} 20,000 sprites in batches", batches, "ms", copied, "copying their columns", at_most=5
            ),
            Row(f"{verb} 1,000 scripts", objects, "ms", deep, "copy.deepcopy", at_most=0.5),
        ]
    return [*rows, Row("Longest gap while both are autosaved", gap, "intervals", at_most=1.5)]
