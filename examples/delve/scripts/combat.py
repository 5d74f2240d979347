"""What can be hit, and how a blow looks and feels."""

import numpy as np
from numpy.typing import ArrayLike

import tickwright as tw

REELING = 0.2
"""For how many seconds a blow stuns a monster."""


class Monster(tw.Component):
    """Its fields are columns, so that `Horde` can run hundreds at once."""

    health: int = 1
    pace: float = 0.0
    den: int = 0
    is_awake: bool = False
    reeling: float = 0.0


class Breakable(tw.Script):
    def smash(self) -> None:
        raise NotImplementedError


def living(scene: tw.Scene) -> tw.Batch:
    monsters = scene.query(Monster)
    return monsters[monsters.column(Monster, "health") > 0]


class Blows(tw.Script):
    """Deals wounds. It has the one emitter of all sparks, and can stop the scene's time for some steps."""

    stopped_for: int = 0

    def on_create(self) -> None:
        colors = ["#ffffff", "#ffc94d", "#f5702e"]
        self.sparks = self.entity.add(
            tw.ParticleEmitter(
                lifetime=(0.2, 0.5), speed=(30, 130), drag=5, size=[2.5, 1], color=colors, layer=1, lit=False
            )
        )

    def fixed_update(self) -> None:
        self.scene.time_scale = 0 if self.stopped_for else 1
        self.stopped_for = max(self.stopped_for - 1, 0)

    def hit_stop(self, steps: int) -> None:
        self.stopped_for = max(self.stopped_for, steps)

    def spark(self, count: int, feet: ArrayLike) -> None:
        self.sparks.emit(count, at=np.asarray(feet, float) - (0, 6))

    def wound(self, monster: tw.Entity, damage: int, push: tw.Vec2) -> None:
        body = monster.get(Monster)
        body.health -= damage
        body.reeling = REELING
        monster.get(tw.Agent).push(push)
