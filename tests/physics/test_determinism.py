import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from support.physics import Log, block, crate, floor, run
from support.physics_playground import Looker, play, play_crowd

import tickwright as tw


def test_the_state_is_the_same_at_any_frame_rate_and_in_any_process():
    command = [
        sys.executable,
        "-c",
        "from support.physics_playground import *; print(play(60), play_crowd())",
    ]
    children = [
        subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            text=True,
            cwd=Path(__file__).parent.parent,
            env={**os.environ, "PYTHONHASHSEED": seed, "PYTHONMALLOC": allocator},
        )
        for seed, allocator in (("1", "pymalloc"), ("2", "malloc"))
    ]
    crowd = play_crowd()
    results = [f"{play(fps)} {crowd}" for fps in (30, 144)] + [
        child.communicate()[0].strip() for child in children
    ]
    assert len(set(results)) == 1
    assert not results[0].startswith(play(60, nudge=1e-9))


class Meddler(tw.Script):
    """Now and then does something to a scene, in fixed steps, with time between for bodies to fall asleep."""

    def __init__(self, seed, events):
        self._choose, self._events, self._things = random.Random(seed), events, []
        self.slept = 0

    def fixed_update(self):
        self._things = [thing for thing in self._things if thing.is_alive]
        self.slept += sum(thing.get(tw.RigidBody).is_sleeping for thing in self._things)
        if self.time.step_count == 1:
            for x in range(-300, 300, 60):
                holder = self.spawn((x, 96), self._choose.choice(["static", "kinematic"]))
                self.spawn((x, 80)).add(tw.WeldJoint(holder) if x % 180 == 0 else tw.Sprite())
        if self.time.step_count % 60 in (1, 2, 31) and self.time.step_count > 60:
            for _ in range(2):
                self.meddle(*self._choose.sample([thing for thing in self._things if thing.is_alive], 2))

    def spawn(self, place, kind="dynamic"):
        self._things.append(
            crate(self.scene, place, Log(self._events), kind=kind, name=str(len(self._events)))
        )
        return self._things[-1]

    def meddle(self, thing, other):
        choose, body, shape = self._choose, thing.get(tw.RigidBody), thing.get(tw.BoxCollider)
        near = thing.position + (choose.uniform(-20, 20), choose.uniform(-30, 0))
        joint = choose.choice([tw.HingeJoint, tw.SliderJoint, tw.WeldJoint, tw.SpringJoint, tw.DistanceJoint])
        choose.choice(
            [
                thing.destroy,
                lambda: self.spawn(near),
                lambda: block(self.scene, *near, 20, 4, trigger=choose.random() < 0.5),
                lambda: thing.teleport(*near),
                lambda: setattr(thing, "position", near),
                lambda: setattr(thing, "rotation", choose.uniform(-90, 90)),
                lambda: setattr(thing, "scale", choose.choice([0, 1, 1.5, (-1, 1)])),
                lambda: setattr(body, "kind", choose.choice(["dynamic", "kinematic", "static"])),
                lambda: setattr(body, "gravity_scale", choose.choice([0, 2])),
                lambda: setattr(body, "mass", choose.uniform(0.5, 5)),
                lambda: setattr(shape, "one_way", not shape.one_way),
                lambda: body.apply_impulse((choose.uniform(-300, 300), -200), near),
                lambda: thing.add(joint(other, break_force=choose.choice([None, 5000]))),
                lambda: thing.has(tw.Joint) and thing.remove(thing.get(tw.Joint)),
                lambda: self.scene.spawn(tw.CircleCollider(4), parent=thing, position=(0, -10)),
            ]
        )()


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(1, 30))])
def test_rules_in_fixed_steps_give_the_same_result_at_any_frame_rate(seed):
    results = []
    for fps in (30, 60, 144):
        with tw.Game(seed=seed) as game:
            events = []
            floor(game.scene, top=104)
            meddler = game.scene.spawn(Meddler(seed, events), Looker()).get(Meddler)
            run(game, 4 * fps, fps)
            assert meddler.slept and events
            results.append((game.state_hash(), events))
    assert results[0] == results[1] == results[2]
