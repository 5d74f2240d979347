"""The enemy: a drifting heart, and a batch of petals that circle it and can be shot off."""

import numpy as np
from bullets import Shot, burst
from patterns import ring

import tickwright as tw

PETALS = 14
PETAL_HEALTH = 40


class Petal(tw.Component):
    health: int = PETAL_HEALTH


class Flower(tw.Script):
    color: str = "#ffffff"
    reach: float = 0.0

    def fixed_update(self) -> None:
        seconds = self.time.total_time
        self.entity.position = (480 + 70 * tw.math.sin(seconds * 0.35), 230 + 14 * tw.math.sin(seconds * 0.8))
        self.entity.rotation -= 0.3

        petals = self.scene.query(Petal)
        self.reach += (78 - self.reach) * 0.05
        petals.rotations += 1.3
        radians = np.radians(petals.rotations)
        petals.positions = (
            self.entity.position + np.column_stack([tw.math.cos(radians), tw.math.sin(radians)]) * self.reach
        )
        petals.scales += (1 - petals.scales) * 0.1

    def bloom(self, color: str) -> None:
        self.color, self.reach = color, 0
        sprite = tw.Sprite("art/petal.png", size=(96, 44), color=color, layer=4)
        petals = self.scene.spawn_many(np.tile(self.entity.position, (PETALS, 1)), Petal(), sprite)
        petals.rotations = ring(PETALS)
        petals.scales = 0
        petals.set_interpolate(True)

    @property
    def health(self) -> float:
        """What is left of the present bloom, from 0 to 1."""
        return float(self.scene.query(Petal).column(Petal, "health").sum()) / (PETALS * PETAL_HEALTH)


class Pluck(tw.System):
    """Lets shots wear petals away."""

    phase = tw.Phase.FIXED_UPDATE

    def update(self) -> None:
        shots, petals = self.scene.query(Shot), self.scene.query(Petal)
        hits = tw.overlaps(shots, petals, 32)
        if not len(hits):
            return
        health = petals.column(Petal, "health")
        health -= np.bincount(hits[:, 1], minlength=len(petals))
        petals.scales[hits[:, 1]] = 0.85
        fallen = health <= 0
        for x, y in petals.positions[fallen].tolist():
            burst(self.scene, tw.Vec2(x, y), self.scene.get(Flower).color, 50)
            self.game.audio.play("sounds/pluck.wav", pitch=2 - len(petals) / PETALS)
        petals.destroy(fallen)
        shots.destroy(hits[:, 0])
