"""What the hero can touch. Each script is on the prefab of the same name, and `Hazard` on the spikes."""

from hero import Hero
from hud import FlagReached, purse_of

import tickwright as tw


class Thing(tw.Script, abstract=True):
    def on_trigger_enter(self, other: tw.Entity) -> None:
        if other.has(Hero):
            self.on_touch(other.get(Hero))

    def on_touch(self, hero: Hero) -> None:
        raise NotImplementedError

    def sparkle(self, sound: str) -> None:
        self.game.audio.play(sound)
        sparks = self.scene.spawn_prefab("prefabs/sparkle.json", position=self.entity.world_position)
        sparks.destroy()  # particles outlive their emitter


class Coin(Thing):
    worth: int = 1

    def on_touch(self, hero: Hero) -> None:
        purse_of(self.game).coins += self.worth
        self.sparkle("sounds/coin.wav")
        self.entity.destroy()


class Hazard(Thing):
    def on_touch(self, hero: Hero) -> None:
        hero.hurt()


class Slime(Thing):
    """Creeps to and fro. Landing on it pops it."""

    reach: float = 32.0  # pixels each way
    speed: float = 24.0
    bounce: float = 260.0

    def on_create(self) -> None:
        self.home, self.heading = self.entity.x, -1

    def fixed_update(self) -> None:
        if (self.entity.x - self.home) * self.heading >= self.reach:
            self.heading = -self.heading
        self.entity.move(self.heading * self.speed * self.time.delta_time, 0)
        self.entity.get(tw.Sprite).flip_x = self.heading < 0

    def on_touch(self, hero: Hero) -> None:
        if hero.fall > 0:
            hero.fall = -self.bounce
            self.sparkle("sounds/stomp.wav")
            self.entity.destroy()
        else:
            hero.hurt()


class Door(Thing, assets={"leads_to": "scene"}):  # so the inspector offers the game's scenes
    leads_to: str = ""

    def on_touch(self, hero: Hero) -> None:
        self.game.audio.play("sounds/door.wav")
        self.game.scenes.replace(self.scene, self.leads_to, fade=0.5)


class Flag(Thing):
    def on_touch(self, hero: Hero) -> None:
        self.sparkle("sounds/win.wav")
        self.game.events.publish(FlagReached())
        self.enabled = False
