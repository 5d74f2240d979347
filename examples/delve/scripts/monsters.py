"""The monsters. Each sleeps until it sees the hero, and then moves in its own way."""

from typing import ClassVar

from combat import Target, Walker, scatter
from hero import Hero
from loot import Coin, Key, drop
from run import Run

import tickwright as tw

SIGHT = 120


class Monster(Walker, Target):
    sheet: ClassVar[str]
    blood: ClassVar[str]
    radius: ClassVar[float] = 5
    recoil: ClassVar[float] = 210

    health: int = 1
    is_awake: bool = False
    beat: int = 0
    """Counts the steps while it is awake."""

    def on_create(self) -> None:
        self.dress(self.sheet, self.radius, "monster")

    def on_start(self) -> None:
        self.hero = self.scene.get(Hero)

    def velocity(self, toward: tw.Vec2) -> tw.Vec2:
        raise NotImplementedError

    def fixed_update(self) -> None:
        here, there = self.entity.position, self.hero.entity.position
        if not self.is_awake:
            in_range = here.distance_to(there) < SIGHT
            self.is_awake = in_range and not self.scene.physics.raycast(here, there, mask=["default"])
            return
        self.beat += 1
        toward = (there - here).normalized()
        is_reeling = self.push.length > 80
        self.walk(tw.Vec2() if is_reeling else self.velocity(toward))
        if not is_reeling and here.distance_to(there) < self.radius + 4:
            self.hero.hurt(toward)

    def hit(self, damage: int, direction: tw.Vec2) -> None:
        self.health -= damage
        self.push, self.is_awake = direction * self.recoil, True
        self.game.audio.play("sounds/hit.wav", pitch=self.random.uniform(0.9, 1.2))
        scatter(self.entity, self.blood, 8 if self.health > 0 else 24)
        if self.health <= 0:
            self.get_service(Run).kills += 1
            self.leave_loot()
            self.entity.destroy()

    def leave_loot(self) -> None:
        drop(self, Coin())


class Slime(Monster):
    sheet, blood = "art/slime.json", "#7ddc6a"
    health: int = 2

    def velocity(self, toward: tw.Vec2) -> tw.Vec2:
        return toward * (75 if self.beat % 60 > 34 else 0)


class Bat(Monster):
    sheet, blood = "art/bat.json", "#a684e0"

    def velocity(self, toward: tw.Vec2) -> tw.Vec2:
        return toward.rotated(50 if self.beat % 70 < 35 else -50) * 68


class Warden(Monster):
    """He stalks, glows red while he takes aim, charges, and rests."""

    sheet, blood, radius, recoil = "art/warden.json", "#efe6cf", 8, 70
    health: int = 18
    aim: tw.Vec2 = tw.Vec2()

    def velocity(self, toward: tw.Vec2) -> tw.Vec2:
        beat = self.beat % 220
        self.entity.get(tw.Sprite).color = "#ff5040" if 90 <= beat < 165 else "white"
        if beat < 90:
            return toward * 38
        if beat < 120:
            self.aim = toward
        return self.aim * (220 if 130 <= beat < 165 else 0)

    def leave_loot(self) -> None:
        self.scene.camera.shake(5, duration=0.6)
        drop(self, Key(), *(Coin() for _ in range(6)))
