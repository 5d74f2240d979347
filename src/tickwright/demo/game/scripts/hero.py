"""The hero. Everything that decides the play happens in fixed steps; `update` only picks the picture."""

import effects
from happenings import HeroFell

import tickwright as tw

FEET = tw.Vec2(0, 15)


class Hero(tw.Script):
    run_speed: float = 120.0
    acceleration: float = 1100.0
    jump_speed: float = 325.0
    gravity: float = 900.0
    fall_gravity: float = 1250.0
    """Falling faster than rising makes a jump feel crisp."""
    cut_gravity: float = 2600.0
    """Acts once Jump is let go on the way up, so that a tap is a hop."""
    fall_speed: float = 360.0
    coyote_steps: int = 6
    """Jump still works for this many steps after running off a ledge."""
    buffer_steps: int = 7
    """A Jump that is pressed up to this many steps too early acts on landing."""

    def on_create(self) -> None:
        self.vx = self.vy = 0.0
        self.coyote = self.buffered = self.airborne = 0
        self.is_jumping = self.is_hurt = self.is_resting = False
        self.checkpoint = self.entity.position
        self.character, self.animator = self.entity.get(tw.CharacterController), self.entity.get(tw.Animator)
        self.sprite, self.light = self.entity.get(tw.Sprite), self.entity.get(tw.Light)
        self.dust = self.entity.children[0].get(tw.ParticleEmitter)
        self.bottom = self.scene.maps[0].bounds.bottom
        self.every_steps(14, self.sound_a_footstep)

    def fixed_update(self) -> None:
        if self.is_hurt:
            return
        seconds, character = self.time.delta_time, self.character
        wanted = 0 if self.is_resting else self.input.axis("Run") * self.run_speed
        change = self.acceleration * seconds
        self.vx += min(max(wanted - self.vx, -change), change)
        if not self.is_resting:
            self.jump_if_asked()
            if self.input.was_pressed("Drop"):
                character.drop_through()

        is_cut = self.is_jumping and not self.input.is_down("Jump")
        gravity = self.fall_gravity if self.vy >= 0 else self.cut_gravity if is_cut else self.gravity
        self.vy = min(self.vy + gravity * seconds, self.fall_speed)
        character.move(self.vx * seconds, self.vy * seconds)

        if character.is_grounded and self.airborne > 10:
            self.dust.emit(7)
            effects.sound(self.game, "land")
            self.animator.play("land", loop=False)
        if character.is_grounded or character.is_on_ceiling:
            self.vy = 0.0
        self.airborne = 0 if character.is_grounded else self.airborne + 1
        if self.airborne and self.entity.y > self.bottom:
            self.hurt()

    def jump_if_asked(self) -> None:
        self.coyote = self.coyote_steps + 1 if self.character.is_grounded else max(self.coyote - 1, 0)
        self.buffered = self.buffer_steps + 1 if self.input.was_pressed("Jump") else max(self.buffered - 1, 0)
        if self.buffered and self.coyote:
            self.launch(self.jump_speed)
            self.is_jumping = True
            self.dust.emit(5)
            effects.sound(self.game, "jump", self.random.uniform(0.95, 1.05))

    def launch(self, speed: float) -> None:
        """Throw the hero upwards, whether or not Jump is held."""
        self.vy = -speed
        self.coyote = self.buffered = 0
        self.is_jumping = False
        self.character.move(0, -0.5)

    def hurt(self, sound: str = "hurt", colors: tuple[str, ...] = ("#ff8c66", "#e04f45")) -> None:
        if not (self.is_hurt or self.is_resting):
            effects.sound(self.game, sound)
            effects.burst(self.scene, self.entity.position + (0, 8), 28, colors)
            self.scene.camera.shake(3, 0.25)
            self.game.events.publish(HeroFell())
            self.start_routine(self.come_back())

    async def come_back(self) -> None:
        self.is_hurt, self.sprite.visible, self.light.visible = True, False, False
        await tw.wait_steps(20)
        self.entity.position = self.checkpoint  # not `teleport`, so that the camera glides there
        await tw.wait_steps(20)
        self.vx = self.vy = 0.0
        self.coyote = self.buffered = 0
        self.is_hurt, self.sprite.visible, self.light.visible = False, True, True
        effects.burst(self.scene, self.entity.position, 14)

    def sound_a_footstep(self) -> None:
        if abs(self.vx) > 60 and not (self.airborne or self.is_hurt or self.character.is_on_wall):
            self.dust.emit(1)
            effects.sound(self.game, "step", self.random.uniform(0.8, 1.25))

    def update(self) -> None:
        if self.vx:
            self.sprite.flip_x = self.vx < 0
        if self.airborne:
            self.animator.play("jump" if self.vy < 0 else "fall")
        elif not (self.animator.animation == "land" and self.animator.is_playing):
            self.animator.play("run" if abs(self.vx) > 10 else "idle")


class Trigger(tw.Script, abstract=True):
    """Something that acts when the hero touches it."""

    def on_trigger_enter(self, other: tw.Entity) -> None:
        if other.has(Hero) and not other.get(Hero).is_hurt:
            self.on_touch(other.get(Hero))

    def on_touch(self, hero: Hero) -> None:
        raise NotImplementedError
