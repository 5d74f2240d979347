"""Everything that burns: lanterns, a window, and the goals."""

import effects
from happenings import GoalReached, LanternLit
from hero import FEET, Hero, Trigger

import tickwright as tw

WARM = "#ff8420"


class Flame(tw.Script):
    """A light that swells and then flickers, with a glow and embers."""

    radius: float = 130.0
    haze: float = 0.55
    ember_rate: float = 4.0

    def on_create(self) -> None:
        self.light = tw.Light(self.radius, color=WARM, intensity=0, depth=26)
        self.glow = effects.glow(self.radius * 0.75, 0)
        for part in (self.light, self.glow, effects.embers(self.ember_rate)):
            self.entity.add(part)
        self._age = 0.0  # private, so not in `state_hash`: it follows frames, not steps

    def update(self) -> None:
        self._age += self.time.delta_time
        swell = tw.easing.back_out(min(self._age * 2.5, 1))
        flicker = 1 + 0.04 * tw.math.sin(self._age * 9) + 0.03 * tw.math.sin(self._age * 23)
        self.light.intensity = 1.9 * swell * flicker
        self.glow.opacity = round(self.haze * swell * flicker * 32) / 32


class Lantern(Trigger):
    """A checkpoint. Its trigger is tall, so that nobody jumps past it."""

    is_lit: bool = False

    def on_create(self) -> None:
        self.animator = tw.Animator("art/lantern.json", "dark")
        self.entity.add(self.animator)
        self.entity.add(tw.BoxCollider(20, 80, offset=(0, -16), trigger=True))

    def on_touch(self, hero: Hero) -> None:
        hero.checkpoint = self.entity.position + (4, 24) - FEET
        if not self.is_lit:
            self.is_lit = True
            self.animator.play("burn")
            flame = self.scene.spawn(Flame(), position=(4, -5), parent=self.entity)
            effects.burst(self.scene, flame.world_position, 26)
            effects.sound(self.game, "lantern")
            self.game.events.publish(LanternLit())


class Cottage(tw.Script):
    def on_create(self) -> None:
        window = tw.Light(84, color=WARM, intensity=1.3, shadows=False)
        self.scene.spawn(window, effects.glow(56, 0.5), position=(-16, 16), parent=self.entity)
        smoke = tw.ParticleEmitter(
            rate=4,
            lifetime=(2.5, 4),
            speed=(7, 11),
            spread=30,
            gravity=(3, 0),
            size=[3, 7, 10],
            color="#8f9fd0",
            opacity=[0.35, 0.2, 0],
            shape="circle",
            lit=False,
        )
        self.scene.spawn(smoke, position=(-21, -38), parent=self.entity)


class Gate(Trigger):
    """The way to the next level."""

    def on_create(self) -> None:
        self.entity.add(tw.BoxCollider(12, 240, trigger=True))
        light = tw.Light(120, color=WARM, intensity=1.8, depth=26)
        self.scene.spawn(
            light, effects.glow(96, 0.5), effects.embers(14), position=(0, 12), parent=self.entity
        )

    def on_touch(self, hero: Hero) -> None:
        effects.burst(self.scene, hero.entity.position, 40)
        self.game.events.publish(GoalReached())


class Beacon(Trigger):
    """The journey's end."""

    def on_create(self) -> None:
        self.entity.add(tw.BoxCollider(56, 240, trigger=True))

    def on_touch(self, hero: Hero) -> None:
        fire = tw.ParticleEmitter(
            rate=90,
            lifetime=(0.5, 1.0),
            speed=(10, 30),
            spread=40,
            area=(22, 2),
            gravity=(4, -50),
            size=[8, 6, 2],
            color=[*effects.FLAME, "#b8382f"],
            shape="circle",
            lit=False,
        )
        top = self.entity.position - (0, 40)
        self.scene.spawn(fire, position=top)
        self.scene.spawn(Flame(radius=240, haze=0.75, ember_rate=30), position=top - (0, 10))
        effects.burst(self.scene, top, 90)
        self.scene.camera.shake(2, 0.5)
        self.game.events.publish(GoalReached())
        self.enabled = False
