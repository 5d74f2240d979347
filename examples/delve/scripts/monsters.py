"""The monsters. A den sleeps until one in it sees the hero, and then the scene's crowd leads them there."""

import numpy as np
from combat import REELING, Blows, Monster
from hero import Hero
from loot import Coin, Heart, Key, drop
from run import MOST_EMBERS, Run

import tickwright as tw

SIGHT = 110


def body(sheet: str, radius: float = 5, drag: float = 8) -> list[tw.Component]:
    sprite = tw.Sprite(pivot=(0.5, 0.88), y_sort=True)
    return [sprite, tw.Animator(sheet, "stand"), tw.Agent(radius=radius, speed=0, drag=drag, flip=True)]


def fill_den(scene: tw.Scene, room: tw.Rect, den: int, count: int) -> None:
    between = scene.random.uniform
    places = [(between(room.left, room.right), between(room.top, room.bottom)) for _ in range(count)]
    bats = scene.random.randrange(count // 4, count * 3 // 4)
    scene.spawn_many(places[:bats], Monster(health=1, pace=58, den=den), *body("art/bat.json"))
    scene.spawn_many(places[bats:], Monster(health=2, pace=38, den=den), *body("art/slime.json"))


class Horde(tw.Script):
    """Runs all monsters at once, 30 times a second."""

    skipped_ticks = 1
    beat: int = 0

    def fixed_update(self) -> None:
        monsters, hero = self.scene.query(Monster), self.scene.get(Hero)
        self.beat += 1
        if self.beat % 5 == 0:
            self.wake(monsters, hero)
        reeling = np.maximum(monsters.column(Monster, "reeling") - self.time.delta_time, 0)
        can_act = monsters.column(Monster, "is_awake") & (reeling == 0)
        monsters.column(Monster, "reeling")[:] = reeling
        monsters.column(tw.Sprite, "flash")[:] = reeling / REELING
        monsters.column(tw.Agent, "speed")[:] = monsters.column(Monster, "pace") * can_act
        is_dead = can_act & (monsters.column(Monster, "health") <= 0)
        if len(tw.overlaps(hero.entity, monsters.positions[can_act & ~is_dead], 11)):
            hero.hurt()
        if is_dead.any():
            self.bury(monsters[is_dead])

    def wake(self, monsters: tw.Batch, hero: Hero) -> None:
        """Wake the den of each that sees the hero or was hit. Taking the key wakes them all."""
        asleep = monsters[~monsters.column(Monster, "is_awake")]
        near = asleep[tw.overlaps(hero.entity, asleep, SIGHT)[:, 1]]
        seeing = near[self.scene.maps[0].navigation().line_of_sight(near, hero.entity)]
        dens = asleep.column(Monster, "den")
        alarmed = [*seeing.column(Monster, "den"), *dens[asleep.column(Monster, "reeling") > 0]]
        for monster in asleep[np.isin(dens, alarmed) | self.get_service(Run).has_key]:
            monster.get(Monster).is_awake = True
            monster.get(tw.Animator).play("move")
            monster.get(tw.Animator).speed = self.random.uniform(0.8, 1.2)

    def bury(self, dead: tw.Batch) -> None:
        run = self.get_service(Run)
        run.kills += len(dead)
        run.embers = min(run.embers + len(dead), MOST_EMBERS)
        self.scene.get(Blows).spark(8, dead.positions)
        self.game.audio.play("sounds/hit.wav", volume=0.5, pitch=self.random.uniform(1.4, 1.8))
        for monster in dead:
            if monster.has(Warden):
                self.scene.camera.shake(5, duration=0.6)
                drop(monster, Key(), Heart(), Heart(), *(Coin() for _ in range(6)))
            elif (luck := self.random.random()) < 0.12:
                drop(monster, Heart() if luck < 0.02 else Coin())
        dead.destroy()


class Warden(tw.Script):
    """He stalks, glows red while he takes aim, charges, and rests."""

    den: int = 0
    beat: float = 0

    def on_create(self) -> None:
        self.full_health = 10 + 10 * self.get_service(Run).depth
        self.monster = self.entity.add(Monster(health=self.full_health, den=self.den))
        for part in body("art/warden.json", radius=8, drag=30):
            self.entity.add(part)

    def fixed_update(self) -> None:
        if not self.monster.is_awake:
            return
        self.beat = (self.beat + self.time.delta_time) % 3.7
        agent, here = self.entity.get(tw.Agent), self.entity.position
        is_charging = 2.2 <= self.beat < 2.8
        self.entity.get(tw.Sprite).color = "#ff5040" if 1.5 <= self.beat < 2.8 else "white"
        self.monster.pace = 38 if self.beat < 1.5 else 220 if is_charging else 0
        if self.beat < 1.5:
            agent.target = None
        elif self.beat < 2:
            toward = (self.scene.get(Hero).entity.position - here).normalized()
            agent.target = self.scene.maps[0].navigation().raycast(here, here + toward * 130)
