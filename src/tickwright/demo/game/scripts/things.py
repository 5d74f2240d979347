"""What the hero rides, pushes, bounces on, reads and collects."""

import effects
from happenings import HintChanged, SparkTaken
from hero import Hero, Trigger

import tickwright as tw


class Lift(tw.Script):
    """Goes `travel` from where it starts in `seconds`, rests, and comes back."""

    travel: tw.Vec2 = tw.Vec2(64, 0)
    seconds: float = 2.0
    rest: float = 0.6

    def on_create(self) -> None:
        self.home, self.age = self.entity.position, 0.0

    def fixed_update(self) -> None:
        self.age += self.time.delta_time
        trips, into = divmod(self.age, self.rest + self.seconds)
        share = tw.easing.sine_in_out(max(into - self.rest, 0) / self.seconds)
        self.entity.position = self.home + self.travel * (1 - share if trips % 2 else share)


class Crate(tw.Script):
    """A body to push. One that is lost in the water comes back, so that the way is never barred."""

    def on_create(self) -> None:
        self.home, self.body = self.entity.position, self.entity.get(tw.RigidBody)
        self.bottom = self.scene.maps[0].bounds.bottom

    def fixed_update(self) -> None:
        if self.entity.y > self.bottom:
            self.entity.teleport(*(self.home - (0, 40)))
            self.entity.rotation = self.body.angular_velocity = 0
            self.body.velocity = tw.Vec2(0, 0)
            effects.burst(self.scene, self.entity.position, 14)


class Mushroom(Trigger):
    speed: float = 470.0

    def on_touch(self, hero: Hero) -> None:
        hero.launch(self.speed)
        self.entity.get(tw.Animator).play("bounce", loop=False, restart=True)
        effects.sound(self.game, "bounce")


class Spark(Trigger):
    def on_touch(self, hero: Hero) -> None:
        semitones = self.random.choice((-2, 0, 3, 7))
        effects.sound(self.game, "spark", 2 ** (semitones / 12))
        effects.burst(self.scene, self.entity.position, 10)
        self.game.events.publish(SparkTaken())
        self.entity.destroy()


class Sign(Trigger):
    """Shows its text while the hero is near. "{Jump}" in it stands for what to press."""

    text: str = ""

    def on_touch(self, hero: Hero) -> None:
        self.game.events.publish(HintChanged(self.text))

    def on_trigger_exit(self, other: tw.Entity) -> None:
        if other.has(Hero):
            self.game.events.publish(HintChanged(""))
