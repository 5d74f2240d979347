"""Everything that burns: lanterns and the goals."""

import effects
from happenings import GoalReached, LanternLit
from hero import FEET, Hero, Trigger

import tickwright as tw


class Flame(tw.Script):
    """Makes its light and its glow swell to what the prefab gives them, and then flicker."""

    def on_create(self) -> None:
        self.light, self.glow = self.entity.get(tw.Light), self.entity.get(tw.Sprite)
        self.intensity, self.haze = self.light.intensity, self.glow.opacity
        self.light.intensity = self.glow.opacity = 0
        self._age = 0.0  # private, so not in `state_hash`: it follows frames, not steps

    def update(self) -> None:
        self._age += self.time.delta_time
        swell = tw.easing.back_out(min(self._age * 2.5, 1))
        flicker = 1 + 0.04 * tw.math.sin(self._age * 9) + 0.03 * tw.math.sin(self._age * 23)
        self.light.intensity = self.intensity * swell * flicker
        self.glow.opacity = min(round(self.haze * swell * flicker * 32) / 32, 1)


class Lantern(Trigger):
    """A checkpoint. Its trigger is tall, so that nobody jumps past it."""

    def on_create(self) -> None:
        self.is_lit = False

    def on_touch(self, hero: Hero) -> None:
        hero.checkpoint = self.entity.position + (4, 24) - FEET
        if not self.is_lit:
            self.is_lit = True
            self.entity.get(tw.Animator).play("burn")
            flame = self.scene.spawn_prefab("prefabs/flame.json", position=(4, -5), parent=self.entity)
            effects.burst(self.scene, flame.world_position, 26)
            effects.sound(self.game, "lantern")
            self.game.events.publish(LanternLit())


class Gate(Trigger, assets={"leads_to": "scene"}):
    """The way to the next level. One that leads nowhere ends the journey."""

    leads_to: str = ""

    def on_touch(self, hero: Hero) -> None:
        effects.burst(self.scene, hero.entity.position, 40)
        self.game.events.publish(GoalReached(self.leads_to))


class Beacon(Trigger):
    """The journey's end."""

    def on_touch(self, hero: Hero) -> None:
        top = self.entity.position - (0, 40)
        self.scene.spawn_prefab("prefabs/blaze.json", position=top)
        effects.burst(self.scene, top, 90)
        self.scene.camera.shake(2, 0.5)
        self.game.events.publish(GoalReached())
        self.enabled = False
