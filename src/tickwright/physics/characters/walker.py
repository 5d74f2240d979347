"""A character that runs, jumps and falls by itself."""

from __future__ import annotations

import math
from typing import Literal

from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields.checks import to_choice, to_flag, to_length, to_number, to_vector, to_whole
from tickwright.input.directions import DIRECTIONS, Direction, is_held
from tickwright.input.input import Input
from tickwright.input.keys import Button
from tickwright.physics.characters import appearance
from tickwright.physics.characters.controller import CharacterController
from tickwright.physics.characters.walkers import Walkers
from tickwright.physics.component import Setting, to_limit, to_size
from tickwright.physics.ramp import ramp
from tickwright.state.kept import Kept
from tickwright.world.entity import Entity, live_row, world_of

Facing = Literal["left", "right"]
_FACINGS: tuple[Facing, ...] = ("left", "right")
_STILL = Vec2()
_SPEED = 140.0
_FALL_GRAVITY = 1.4
"""Falling faster than rising makes a jump feel crisp."""
_FALL_SPEED = 1.25
"""The usual limit, in speeds of taking off."""
_INSTANT = 1e-9
"""Less time than this is left only by rounding."""


def _facing(value: Facing, name: str) -> Facing:
    return to_choice(value, name, _FACINGS)


def _share(value: float, name: str) -> float:
    return to_number(value, name, 0.0, 1.0)


def _some_share(value: float, name: str) -> float:
    return to_number(value, name, 0.01, 1.0)


def _count(value: int, name: str) -> int:
    return to_whole(value, name, 0, 1_000_000)


def _name(value: str, name: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f'{name} is the name of an animation, or "" for none, not {value!r:.60}')
    return value


class Walker(CharacterController, subsystem=Walkers):
    """A character with gravity that runs, jumps and faces left or right, as bricks or a script ask.

    It reaches `speed` pixels a second in `acceleration_time` seconds, and has `air_control` of that grip in
    the air. A jump rises `jump_height` pixels in `jump_time` seconds, which together set its gravity, and a
    tap rises `short_jump` of that. With `top_down` it has no gravity, and walks in every direction.
    """

    declared_state = (
        Kept("velocity", "_velocity", Vec2, clock="steps"),
        Kept("heading", "_heading", Vec2 | None, clock="steps"),
        Kept("wish", "_wish", tuple[Vec2, float, float], clock="steps"),
        Kept("jump asked for", "_asked", tuple[float, float, object, str] | None, clock="steps"),
        Kept("jump held by", "_held", tuple[object, str] | None, clock="steps"),
        Kept("is jump cut", "_is_cut", bool, clock="steps"),
        Kept("coyote time left", "_coyote", float, clock="steps"),
        Kept("air jumps made", "_air_jumps_made", int, clock="steps"),
        Kept("doing", "_doing", str, clock="steps"),
        Kept("has jumped", "_has_jumped", bool, clock="steps"),
        Kept("has landed", "_has_landed", bool, clock="steps"),
        Kept("are children mirrored", "_are_children_mirrored", bool, clock="steps"),
        Kept("is picture flipped", "_is_picture_flipped", bool),
        Kept("animation shown", "_shown", str),
    )

    speed = Setting(to_length)
    acceleration_time = Setting(to_length)
    air_control = Setting(_share)
    jump_height = Setting(to_size)
    jump_time = Setting(to_size)
    short_jump = Setting(_some_share)
    air_jumps = Setting(_count)
    coyote_time = Setting(to_length)
    """A jump still works for this many seconds after it has run off a ledge."""
    jump_buffer = Setting(to_length)
    """A jump that is asked for up to this many seconds too early is made on landing."""
    fall_speed = Setting(to_limit)
    """The fastest that it falls. None is a quarter more than the speed at which it takes off."""
    facing = Setting(_facing)
    flip = Setting(to_flag)
    """Facing left flips its sprite and mirrors its children."""
    idle_animation = Setting(_name)
    run_animation = Setting(_name)
    jump_animation = Setting(_name)
    fall_animation = Setting(_name)

    def __init__(
        self,
        *,
        speed: float = _SPEED,
        jump_height: float = 64.0,
        jump_time: float = 0.36,
        facing: Literal["left", "right"] = "right",
        top_down: bool = False,
        acceleration_time: float = 0.1,
        air_control: float = 0.8,
        air_jumps: int = 0,
        short_jump: float = 0.35,
        coyote_time: float = 0.1,
        jump_buffer: float = 0.12,
        fall_speed: float | None = None,
        flip: bool = True,
        idle_animation: str = "idle",
        run_animation: str = "run",
        jump_animation: str = "jump",
        fall_animation: str = "fall",
        max_slope: float = 50.0,
        step_height: float = 6.0,
        push_force: float = 4000.0,
    ) -> None:
        super().__init__(
            max_slope=max_slope, step_height=step_height, push_force=push_force, top_down=top_down
        )
        self.speed, self.acceleration_time, self.air_control = speed, acceleration_time, air_control
        self.jump_height, self.jump_time, self.short_jump = jump_height, jump_time, short_jump
        self.air_jumps, self.coyote_time, self.jump_buffer = air_jumps, coyote_time, jump_buffer
        self.fall_speed, self.facing, self.flip = fall_speed, facing, flip
        self.idle_animation, self.run_animation = idle_animation, run_animation
        self.jump_animation, self.fall_animation = jump_animation, fall_animation
        self._velocity = _STILL
        self._heading: Vec2 | None = None
        self._wish = (_STILL, 0.0, 0.0)
        """The sum of the ways asked for in this step, how much of "forward", and the fastest pace of any."""
        self._asked: tuple[float, float, Button | str | None, str] | None = None
        """How long a jump will still wait, its height, and what holds it."""
        self._held: tuple[Button | str, str] | None = None
        self._coyote, self._air_jumps_made = 0.0, 0
        self._doing, self._shown = "idle", ""
        self._is_cut = self._has_jumped = self._has_landed = False
        self._is_picture_flipped = self._are_children_mirrored = False

    @property
    def velocity(self) -> Vec2:
        """Pixels a second, without the platform that it rides. Set it for a knock or a dash."""
        return self._velocity

    @velocity.setter
    def velocity(self, velocity: VecLike) -> None:
        velocity = to_vector(velocity, "Walker.velocity")
        if velocity.y != self._velocity.y:
            self._held, self._is_cut = None, False
        self._velocity = velocity

    @property
    def forward(self) -> Vec2:
        """The way that it faces. With `top_down` that is the way that it last walked."""
        return self._heading if self.top_down and self._heading is not None else DIRECTIONS[self.facing]

    @property
    def doing(self) -> str:
        """What it did in the last step: "idle", "run", "jump" (on the way up) or "fall"."""
        return self._doing

    @property
    def has_jumped(self) -> bool:
        """A jump began in the last step."""
        return self._has_jumped

    @property
    def has_landed(self) -> bool:
        """It came down on the ground in the last step."""
        return self._has_landed

    def walk(self, way: VecLike | None = None, pace: float = 1.0) -> None:
        """Walk in this fixed step at `way` times `pace` times its speed. With no way it walks forward.

        Several calls add up, and it goes no faster than the fastest of them.
        """
        pace, (ways, ahead, fastest) = to_length(pace, "pace"), self._wish
        if way is None:
            self._wish = ways, ahead + pace, max(fastest, pace)
        else:
            way = to_vector(way, "The way") * pace
            self._wish = ways + way, ahead, max(fastest, way.length)

    def jump(
        self, height: float | None = None, *, held: Button | str | None = None, direction: Direction = "any"
    ) -> None:
        """Jump as soon as it can, if that is within `jump_buffer`.

        The jump is cut short when the key or the action `held` is let go, or no longer pushed in `direction`.
        """
        live_row(self.entity)
        to_choice(direction, "direction", ("any", *DIRECTIONS))
        if held is not None:
            is_held(world_of(self.entity).resource(Input), held, direction)  # refuses an unknown one
        self._asked = self.jump_buffer, self._height(height), held, direction

    def bounce(self, height: float | None = None) -> None:
        """Fly up by `height` pixels now, by default by `jump_height`, on the ground or off it."""
        self._launch(self._height(height))
        self._air_jumps_made = 0

    def face(self, way: VecLike) -> None:
        """Face a way without walking. `face(-walker.forward)` turns it round."""
        way = to_vector(way, "The way")
        if abs(way.x) > abs(way.y) / 4:  # a stick that is pushed up or down is never quite straight
            self.facing = "left" if way.x < 0 else "right"
        if way.length:
            self._heading = way.normalized()

    def _height(self, height: float | None) -> float:
        return self.jump_height if height is None else to_size(height, "The height")

    def _gravity(self) -> float:
        return 2 * self.jump_height / (self.jump_time * self.jump_time)

    def _launch(self, height: float) -> None:
        self._velocity = Vec2(self._velocity.x, -math.sqrt(2 * self._gravity() * height))
        self._asked, self._held, self._is_cut = None, None, False

    def _step(self, seconds: float) -> None:
        way = self._take_way()
        self._has_jumped = self._has_landed = False
        if seconds:
            (self._glide if self.top_down else self._run)(way * self.speed, seconds)
        self._flip_picture()
        if self._are_children_mirrored != (self.flip and self.facing == "left"):
            self._are_children_mirrored ^= True
            appearance.mirror_children(self.entity)
        self._shown = appearance.animate(self, self._shown)

    def _take_way(self) -> Vec2:
        """Return which way it is to go, in shares of its speed, and face that way."""
        (ways, ahead, fastest), self._wish = self._wish, (_STILL, 0.0, 0.0)
        if not fastest or not (length := (way := ways + self.forward * ahead).length):
            return _STILL
        self.face(way)
        if self.top_down:
            return way * (min(length, fastest) / length)
        # Holding up or down as well must not slow a run.
        return Vec2(way.x / max(abs(way.x), abs(way.y)) * min(length, fastest), 0.0)

    def _acceleration(self, grip: float) -> float:
        return grip * (self.speed or _SPEED) / max(self.acceleration_time, _INSTANT)

    def _glide(self, goal: Vec2, seconds: float) -> None:
        step, velocity = ramp(self._velocity, goal, self._acceleration(1.0), seconds)
        went = self.move(*step)
        wall = self.wall_normal
        self._velocity, self._asked = velocity - wall * min(velocity.dot(wall), 0.0), None
        self._doing = "run" if went.length > _INSTANT else "idle"

    def _run(self, goal: Vec2, seconds: float) -> None:
        self._jump_if_able(seconds)
        grip = 1.0 if self.is_grounded and self._velocity.y >= 0 else self.air_control
        (dx, _), (vx, _) = ramp(Vec2(self._velocity.x, 0.0), goal, self._acceleration(grip), seconds)
        dy, vy = self._rise_or_fall(seconds)
        if (
            dy < 0 and not vy
        ):  # the top of a jump comes first, so that it gets onto a ledge of just that height
            self.move(0.0, dy)
            dy = 0.0
        self.move(dx, dy)
        if self.wall_normal.x * vx < 0:
            vx = 0.0
        if self.is_grounded or (self.is_on_ceiling and vy < 0):
            vy = 0.0
        self._velocity = Vec2(vx, vy)
        self._has_landed = self.is_grounded and self._doing in ("jump", "fall")
        self._doing = ("run" if vx else "idle") if self.is_grounded else "jump" if vy < 0 else "fall"

    def _jump_if_able(self, seconds: float) -> None:
        stands = self.is_grounded and self._velocity.y >= 0
        has_footing = stands or (self._coyote > _INSTANT and self._velocity.y >= 0)
        if stands:
            self._coyote, self._air_jumps_made = self.coyote_time, 0
        else:
            self._coyote = self._coyote - seconds if has_footing else 0.0
        if self._asked is None:
            return
        wait, height, held, direction = self._asked
        if has_footing or self._air_jumps_made < self.air_jumps:
            self._launch(height)
            self._air_jumps_made += not has_footing
            self._held = None if held is None else (held, direction)
            self._coyote, self._has_jumped = 0.0, True
        else:
            self._asked = (wait - seconds, height, held, direction) if wait - seconds > -_INSTANT else None

    def _rise_or_fall(self, seconds: float) -> tuple[float, float]:
        """Return how far down it goes and how fast. A rise ends exactly at its top, whatever the step."""
        velocity, gravity = Vec2(0.0, self._velocity.y), self._gravity()
        if velocity.y >= 0:
            self._held, self._is_cut = None, False
            usual = _FALL_SPEED * gravity * self.jump_time
            goal, gravity = (
                Vec2(0.0, usual if self.fall_speed is None else self.fall_speed),
                gravity * _FALL_GRAVITY,
            )
        else:
            if self._held and not is_held(world_of(self.entity).resource(Input), *self._held):
                self._held, self._is_cut = None, True
            goal, gravity = _STILL, gravity / self.short_jump if self._is_cut else gravity
        step, velocity = ramp(velocity, goal, gravity, seconds)
        return step.y, velocity.y

    def _flip_picture(self) -> None:
        is_due = self._is_picture_flipped != (self.flip and self.facing == "left")
        if is_due and appearance.flip_sprite(self.entity):
            self._is_picture_flipped ^= True

    def _changes(self, entity: Entity, name: str, value: object) -> None:
        if name == "facing":
            self._heading = None


def mirrored_fields(entity: Entity) -> list[tuple[str, str]]:
    """Return the components ("" for the entity) and fields that a walker has turned round to face left."""
    is_moved, parent = False, entity.parent
    while parent is not None:
        is_moved ^= parent.has(Walker) and parent.get(Walker)._are_children_mirrored
        parent = parent.parent
    is_flipped = is_moved != (entity.has(Walker) and entity.get(Walker)._is_picture_flipped)
    return [("", "position"), ("", "rotation")] * is_moved + [("Sprite", "flip_x")] * is_flipped
