"""The component that sprays particles."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tickwright.assets.image import Image, source_of, texture_of, trim_of, trimmed_axis
from tickwright.assets.store import SceneAssets
from tickwright.core.color import Color, ColorLike
from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import VecLike
from tickwright.fields import checks
from tickwright.fields.checks import Checked
from tickwright.graphics import values
from tickwright.graphics.particle_pool import MAX_PARTICLES, RAMP_STEPS, ParticlePool
from tickwright.graphics.values import Blend
from tickwright.state.kept import Kept
from tickwright.world.batch import Batch
from tickwright.world.component import ObjectComponent
from tickwright.world.entity import Entity, live_row, world_of
from tickwright.world.overlaps import points_of

MAX_STOPS = 32
MIN_LIFETIME = 0.001

Shape: TypeAlias = Literal["square", "circle", "soft"]
_SHAPES: tuple[Shape, ...] = ("square", "circle", "soft")


def _to_range(value: float | VecLike, name: str) -> float | tuple[float, float]:
    if isinstance(value, Real):
        return checks.to_number(value, name)
    low, high = sorted(checks.to_vector(value, f"{name}, if it is not one number,"))
    return low, high


def _ends(value: float | tuple[float, float]) -> tuple[float, float]:
    return value if isinstance(value, tuple) else (value, value)


def _to_lifetime(value: float | VecLike, name: str) -> float | tuple[float, float]:
    lifetime = _to_range(value, name)
    if _ends(lifetime)[0] < 0 or _ends(lifetime)[1] == 0:
        raise ValueError(f"{name} is a number of seconds above 0, not {value!r}")
    return lifetime


def _to_count(value: int, name: str) -> int:
    if not 0 <= values.to_layer(value, name) <= MAX_PARTICLES:
        raise ValueError(f"{name} is from 0 to {MAX_PARTICLES:,}, not {value!r}")
    return int(value)


def _stops(value: Any, name: str) -> Sequence[Any]:
    if not isinstance(value, Sequence | np.ndarray) or not 0 < len(value) <= MAX_STOPS:
        raise ValueError(
            f"{name} is one value, or a list of up to {MAX_STOPS} to pass through, not {value!r}"
        )
    return list(value)


def _to_sizes(value: float | Sequence[float], name: str) -> float | tuple[float, ...]:
    if isinstance(value, Real):
        return checks.to_amount(value, name)
    return tuple(checks.to_amount(stop, name) for stop in _stops(value, name))


def _to_colors(value: ColorLike | Sequence[ColorLike], name: str) -> Color | tuple[Color, ...]:
    given: Any = value
    if isinstance(given, str) or isinstance(_stops(given, name)[0], Real):
        return checks.to_color(given)
    return tuple(map(checks.to_color, given))


def _to_shape(value: Shape, name: str) -> Shape:
    return checks.to_choice(value, name, _SHAPES)


@lru_cache(maxsize=256)
def _ramp(stops: tuple[Any, ...]) -> NDArray[np.float64]:
    """Spread numbers, or colours, evenly over a life."""
    table = np.array(stops, np.float64).reshape(len(stops), -1)
    along = np.linspace(0, len(stops) - 1, RAMP_STEPS)
    return np.column_stack([np.interp(along, np.arange(len(stops)), channel) for channel in table.T])


@cache
def _dot(shape: Shape) -> Image:
    axis = (np.arange(64) - 31.5) / 32
    distance = np.hypot(*np.meshgrid(axis, axis))
    cover = np.clip(1 - distance**2, 0, 1) ** 3 if shape == "soft" else np.clip((1 - distance) * 16, 0, 1)
    pixels = np.full((64, 64, 4), 255, np.uint8)
    pixels[..., 3] = np.rint(cover * 255)
    return Image.from_array(pixels, smooth=True)


class ParticleEmitter(ObjectComponent, Sealed, icon="particles", assets={"image": "image"}):
    """Makes `rate` particles a second at its entity, and `burst` of them when it is spawned.

    Particles are only for show: they stay where they were made, outlive the emitter, run on game time and
    draw on a seeded generator of their own. Each argument is an attribute that can be set.

    `lifetime`, `speed`, `rotation` and `spin` are a number, or a (lowest, highest) pair to pick from.
    `size`, `color` and `opacity` are one value, or a list that is passed through evenly over a life.
    Particles leave within `spread` degrees around `direction`, from a centred box of the size `area`; both
    turn and mirror with the entity. `drag` is the rate, for each second, at which speed decays. `size` is
    the width of the `image`, or of the built-in `shape`.
    """

    rate = Checked(checks.to_amount)
    burst = Checked(_to_count)
    lifetime = Checked(_to_lifetime)
    speed = Checked(_to_range)
    direction = Checked(checks.to_number)
    spread = Checked(checks.to_amount)
    area = Checked(checks.to_vector)
    gravity = Checked(checks.to_vector)
    drag = Checked(checks.to_amount)
    rotation = Checked(_to_range)
    spin = Checked(_to_range)
    size = Checked(_to_sizes)
    color = Checked(_to_colors)
    opacity = Checked(_to_sizes)
    image = Checked(values.to_image)
    shape = Checked(_to_shape)
    blend = Checked(values.to_blend)
    layer = Checked(values.to_layer)
    lit = Checked(checks.to_truth)
    screen = Checked(checks.to_truth)
    emitting = Checked(checks.to_truth)

    declared_state = (Kept("slot", "_slot", int),)

    _slot = -1

    def __init__(
        self,
        *,
        rate: float = 0.0,
        burst: int = 0,
        lifetime: float | VecLike = 1.0,
        speed: float | VecLike = 60.0,
        direction: float = -90.0,
        spread: float = 360.0,
        area: VecLike = (0, 0),
        gravity: VecLike = (0, 0),
        drag: float = 0.0,
        rotation: float | VecLike = 0.0,
        spin: float | VecLike = 0.0,
        size: float | Sequence[float] = 4.0,
        color: ColorLike | Sequence[ColorLike] = "#ffffff",
        opacity: float | Sequence[float] = 1.0,
        image: str | Image | None = None,
        shape: Shape = "square",
        blend: Blend = "alpha",
        layer: int = 0,
        lit: bool = True,
        screen: bool = False,
        emitting: bool = True,
    ) -> None:
        self.rate, self.burst, self.lifetime, self.speed = rate, burst, lifetime, speed
        self.direction, self.spread, self.area, self.gravity = direction, spread, area, gravity
        self.drag, self.rotation, self.spin = drag, rotation, spin
        self.size, self.color, self.opacity, self.image, self.shape = size, color, opacity, image, shape
        self.blend, self.layer, self.lit, self.screen, self.emitting = blend, layer, lit, screen, emitting

    @property
    def count(self) -> int:
        """How many of its particles are alive."""
        return 0 if self._attached_to is None else self._pool().count(self._slot)

    def emit(self, count: int, *, at: Batch | Entity | ArrayLike | None = None) -> None:
        """Make particles now, whether or not it is `emitting`.

        With `at` (a point in the world, an array of points, an entity or a batch) it makes `count` at each.
        """
        count = _to_count(count, "the number of particles")
        if at is None:
            self._pool().emit(self._slot, count)
        else:
            self._pool().emit_at(self._slot, count, points_of(at, "emit"))

    def clear(self) -> None:
        """End all of its particles."""
        self._pool().clear(self._slot)

    def _pool(self) -> ParticlePool:
        live_row(self.entity)
        return world_of(self.entity).subsystem(ParticlePool)

    def _picture(self) -> Image | None:
        if self.image is not None:
            return world_of(self.entity).resource(SceneAssets).image(self.image)
        return None if self.shape == "square" else _dot(self.shape)

    def _on_attached(self, entity: Entity) -> None:
        self._picture()
        self._slot = self._pool().add(self)

    def _before_detach(self, entity: Entity) -> None:
        self._pool().emit(self._slot, 0)  # the burst that it owes, while it still has its parent

    def _on_detached(self, entity: Entity) -> None:
        self._pool().remove(self._slot)

    def _changed(self) -> None:
        if self._attached_to is not None:
            self._picture()
            self._pool().changed[self._slot] = None

    def _describe(self, pool: ParticlePool, slot: int) -> None:
        """Write its attributes into the pool's tables."""
        half, (across, down) = min(self.spread, 360.0) / 2, self.area / 2
        lifetime = [max(seconds, MIN_LIFETIME) for seconds in _ends(self.lifetime)]
        directions = (self.direction - half, self.direction + half)
        turning = _ends(self.rotation), _ends(self.spin)
        low, high = np.array(
            [lifetime, _ends(self.speed), directions, *turning, (-across, across), (-down, down)]
        ).T
        recipe = pool.recipes[slot]
        recipe["low"], recipe["range"], recipe["longest"] = low, high - low, lifetime[1]
        recipe["rate"] = self.rate if self.emitting else 0.0
        recipe["gravity"], recipe["drag"] = self.gravity, self.drag

        colors = _ramp((self.color,) if isinstance(self.color, Color) else self.color).copy()
        colors[:, 3:] *= np.minimum(
            _ramp(self.opacity if isinstance(self.opacity, tuple) else (self.opacity,)), 1
        )
        pool.colors[slot] = np.rint(colors)
        pool.sizes[slot] = _ramp(self.size if isinstance(self.size, tuple) else (self.size,))[:, 0]

        image = self._picture()
        rest = values.WHITE, self.layer, values.flags_of(self.blend, self.lit, self.screen)
        if image is None:
            pool.textures.pop(slot, None)
            pool.images.pop(slot, None)
            pool.looks[slot] = (0, (0, 0, 0, 0), (1, 1), (0.5, 0.5), *rest)
            return
        left, top, across, down = trim_of(image)
        width, x = trimmed_axis(1.0, 0.5, left, across, False)
        height, y = trimmed_axis(image.height / image.width, 0.5, top, down, False)
        pool.textures[slot], pool.images[slot] = texture_of(image), image
        pool.looks[slot] = (texture_of(image).id, source_of(image), (width, height), (x, y), *rest)
