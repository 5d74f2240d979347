"""What the hero picks up."""

from hero import Hero
from run import HEARTS, Run

import tickwright as tw


class Loot(tw.Script):
    """It flies out of what held it, and then toward a hero who is near."""

    velocity: tw.Vec2 = tw.Vec2()

    def on_start(self) -> None:
        self.hero = self.scene.get(Hero).entity

    def give(self, run: Run) -> None:
        raise NotImplementedError

    def fixed_update(self) -> None:
        here, seconds = self.entity.position, self.time.delta_time
        distance = here.distance_to(self.hero.position)
        if self.velocity.length:
            if not self.scene.maps[0].navigation().is_blocked(here + self.velocity.normalized() * 6):
                self.entity.position += self.velocity * seconds
            self.velocity = self.velocity.moved_toward((0, 0), 240 * seconds)
        elif distance < 6:
            self.give(self.get_service(Run))
            self.game.audio.play("sounds/loot.wav", pitch=self.random.uniform(0.95, 1.1))
            self.entity.destroy()
        elif distance < 48:
            self.entity.position = here.moved_toward(self.hero.position, 130 * seconds)


class Coin(Loot):
    def on_create(self) -> None:
        self.entity.add(tw.Sprite(pivot=(0.5, 0.8), y_sort=True, lit=False))
        self.entity.add(tw.Animator("art/coin.json", "spin"))

    def give(self, run: Run) -> None:
        run.coins += 1


class Heart(Loot):
    def on_create(self) -> None:
        self.entity.add(tw.Sprite("art/heart.png", y_sort=True, lit=False))

    def give(self, run: Run) -> None:
        run.health = min(run.health + 1, HEARTS)


class Key(Loot):
    def on_create(self) -> None:
        self.entity.add(tw.Sprite("art/key.png", y_sort=True, lit=False))
        self.entity.add(tw.Light(40, color="gold", shadows=False))

    def give(self, run: Run) -> None:
        run.has_key = True
        self.game.audio.play("sounds/prize.wav")


def drop(holder: tw.Entity, *things: Loot) -> None:
    between = holder.scene.random.uniform
    for thing in things:
        thing.velocity = tw.Vec2.from_angle(between(0, 360)) * between(50, 90)
        holder.scene.spawn(thing, position=holder.position)
