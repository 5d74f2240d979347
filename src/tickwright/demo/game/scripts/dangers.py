"""What sends the hero back to the last lantern."""

import effects
from hero import Hero, Trigger

import tickwright as tw


class Hazard(Trigger):
    """A rectangle of the map that hurts."""

    def on_create(self) -> None:
        self.entity.add(tw.BoxCollider(*self.entity.get(tw.MapObject).size, trigger=True))

    def on_touch(self, hero: Hero) -> None:
        hero.hurt()


class Water(Hazard):
    def on_touch(self, hero: Hero) -> None:
        hero.hurt("splash", ("#e8f6ff", "#4f83c4"))


class Gloom(Trigger):
    """Creeps to and fro, `reach` pixels each way. Landing on it pops it."""

    reach: float = 32.0
    speed: float = 24.0

    def on_create(self) -> None:
        self.home, self.heading = self.entity.x, -1

    def fixed_update(self) -> None:
        if (self.entity.x - self.home) * self.heading >= self.reach:
            self.heading = -self.heading
        self.entity.move(self.heading * self.speed * self.time.delta_time, 0)
        self.entity.get(tw.Sprite).flip_x = self.heading < 0

    def on_touch(self, hero: Hero) -> None:
        if hero.vy > 0:
            hero.launch(260)
            effects.sound(self.game, "pop")
            effects.burst(self.scene, self.entity.position, 20, ("#c79bf2", "#5b3594"))
            self.entity.destroy()
        else:
            hero.hurt()
