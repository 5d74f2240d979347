"""All of a scene's particles, as columns."""

from __future__ import annotations

import random
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tickwright.frame.looks import LOOK, Looks, copy_looks
from tickwright.frame.packet import Sprites
from tickwright.frame.resources import Texture
from tickwright.world.column import gather
from tickwright.world.subsystem import Subsystem

if TYPE_CHECKING:
    from tickwright.game.scene import Scene
    from tickwright.graphics.frame import Frame
    from tickwright.graphics.particles import ParticleEmitter

MAX_PARTICLES = 200_000
RAMP_STEPS = 121  # 120 gaps, so that up to seven evenly spread stops are met exactly
_NEARLY = 1e-6

RECIPE = np.dtype(
    [
        ("rate", "f8"),
        ("owed", "f8"),  # the fraction of a particle that the rate has built up
        ("burst", "i8"),
        ("until", "f8"),  # when the last of its particles dies
        ("row", "i8"),  # the emitter's, or -1 when it is gone
        ("low", "f8", 7),  # lifetime, speed, direction, rotation, spin, x and y
        ("range", "f8", 7),
        ("gravity", "c16"),
        ("drag", "f8"),
    ]
)
# A particle is twelve 32-bit numbers. The first three pairs are read as complex numbers.
_ORIGIN, _VELOCITY, _GRAVITY = 0, 1, 2
_DRAG, _LIFE, _ROTATION, _SPIN, _SLOT = 6, 7, 8, 9, 10
_WIDTH = 12


class ParticlePool(Subsystem):
    """A particle stores only how it began. Where it is follows from its age, the same at any frame rate.

    Each emitter has a slot in the tables here, which it keeps until its last particle has died. Emitting
    and drawing are one pass over all emitters.
    """

    order = 10

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.world = scene._world
        self.now = 0.0
        self.emitters: dict[int, ParticleEmitter] = {}
        self.changed: dict[int, None] = {}
        self.recipes: NDArray[Any] = np.zeros(0, RECIPE)
        self.looks: Looks = np.zeros(0, LOOK)
        self.colors: NDArray[np.uint8] = np.zeros((0, RAMP_STEPS, 4), np.uint8)
        self.sizes: NDArray[np.float32] = np.zeros((0, RAMP_STEPS), np.float32)
        self.textures: dict[int, Texture] = {}
        self._particles: NDArray[np.float32] = np.zeros((0, _WIDTH), np.float32)
        self._deaths: NDArray[np.float64] = np.zeros(0)
        self._born: list[tuple[NDArray[np.float32], NDArray[np.float64]]] = []
        self._count = 0
        self._layout = self.world.layout
        self._reloads = scene.game.assets._reloads
        seed = random.Random(f"particles {scene.game.seed}/{scene._number}").getrandbits(128)
        self._random = np.random.default_rng(seed)

    def add(self, emitter: ParticleEmitter) -> int:
        """Give an emitter a slot."""
        free = ((self.recipes["row"] < 0) & (self.recipes["until"] <= self.now)).nonzero()[0]
        slot = int(free[0]) if len(free) else self._grow()
        self.recipes[slot] = np.zeros((), RECIPE)
        self.recipes["row"][slot] = emitter.entity._row
        self.emitters[slot], self.changed[slot] = emitter, None
        return slot

    def remove(self, slot: int) -> None:
        """Let a slot's emitter go, after the burst that it still owes. Its particles live on."""
        self.emit(slot, 0)
        self.recipes["row"][slot], self.recipes["rate"][slot] = -1, 0.0
        del self.emitters[slot]

    def emit(self, slot: int, count: int) -> None:
        """Make particles now."""
        self._refresh()
        count += int(self.recipes["burst"][slot])
        self.recipes["burst"][slot] = 0
        if count:
            self._make(np.array([slot]), np.array([min(count, MAX_PARTICLES)]), None)

    def count(self, slot: int) -> int:
        self._settle()
        return int(np.count_nonzero(self._particles[:, _SLOT] == slot))

    def clear(self, slot: int) -> None:
        self._settle()
        self.recipes["burst"][slot] = 0
        self._deaths[self._particles[:, _SLOT] == slot] = -np.inf
        self._settle()

    def animate(self) -> None:
        if not (self.emitters or self._count):
            return
        start, seconds = perf_counter(), self.scene.game.time.delta_time
        self._refresh()
        recipes = self.recipes
        self.now += seconds
        if seconds and (flowing := recipes["rate"].nonzero()[0]).size:
            self._flow(flowing, seconds)
        if (bursting := recipes["burst"].nonzero()[0]).size:
            counts = recipes["burst"][bursting]
            recipes["burst"] = 0
            self._make(bursting, counts, None)
        self._settle()
        self.scene.game.profiler._record("Particles", start)

    def draw(self, frame: Frame) -> None:
        if not self._count:
            return
        start = perf_counter()
        self._refresh()
        self._settle()
        if self._count:
            frame._scene.items.append(self._item())
        self.scene.game.profiler._record("Particles", start)

    def close(self) -> None:
        self.textures.clear()

    def _grow(self) -> int:
        used = len(self.recipes)
        for name in ("recipes", "looks", "colors", "sizes"):
            table = getattr(self, name)
            setattr(self, name, np.concatenate([table, np.zeros((used + 1, *table.shape[1:]), table.dtype)]))
        self.recipes["row"][used:] = -1
        return used

    def _refresh(self) -> None:
        """Bring the tables up to date with the emitters' attributes and rows."""
        if self._reloads != self.scene.game.assets._reloads:
            self._reloads, self.changed = self.scene.game.assets._reloads, dict.fromkeys(self.emitters)
        if self._layout != self.world.layout:
            self._layout = self.world.layout
            self.recipes["row"][list(self.emitters)] = [each.entity._row for each in self.emitters.values()]
        while self.changed:
            slot, _ = self.changed.popitem()
            self.emitters[slot]._describe(self, slot)

    def _flow(self, slots: NDArray[np.intp], seconds: float) -> None:
        """Make what the rates call for, each as old as if it had been made at its own moment in the frame."""
        rates = self.recipes["rate"][slots]
        owed = self.recipes["owed"][slots] + rates * seconds
        whole = np.floor(owed + rates * _NEARLY)
        self.recipes["owed"][slots] = owed = owed - whole
        counts = np.minimum(whole, MAX_PARTICLES // len(slots)).astype(np.intp)
        if total := int(counts.sum()):
            later = np.repeat(np.cumsum(counts) - 1 + owed, counts) - np.arange(total)
            self._make(slots, counts, np.maximum(later / np.repeat(rates, counts), 0.0))

    def _make(self, slots: NDArray[np.intp], counts: NDArray[Any], ages: NDArray[np.float64] | None) -> None:
        room = MAX_PARTICLES - self._count
        counts = np.diff(np.minimum(np.cumsum(counts), room), prepend=0) if counts.sum() > room else counts
        which = np.repeat(np.arange(len(slots)), counts)
        if not len(which):
            return
        own = self.recipes.take(slots)
        pose = self.world.drawn(own["row"].astype(np.intp))
        places, turns, scales = (gather(array, which) for array in pose)
        recipes = own.take(which)
        chosen = recipes["low"] + recipes["range"] * self._random.random((len(which), 7))
        lives, speeds, directions, rotations, spins, xs, ys = chosen.T

        turn, mirror = np.exp(1j * np.radians(turns)), np.copysign(1.0, scales)
        directions = np.radians(directions)
        aim = np.cos(directions) * mirror[:, 0] + 1j * np.sin(directions) * mirror[:, 1]
        made = np.zeros((len(which), _WIDTH), np.float32)
        pairs = made.view(np.complex64)
        within = (xs * scales[:, 0] + 1j * ys * scales[:, 1]) * turn
        pairs[:, _ORIGIN] = places[:, 0] + 1j * places[:, 1] + within
        pairs[:, _VELOCITY], pairs[:, _GRAVITY] = aim * turn * speeds, recipes["gravity"]
        made[:, _DRAG], made[:, _LIFE], made[:, _SLOT] = recipes["drag"], lives, slots[which]
        made[:, _ROTATION], made[:, _SPIN] = rotations, spins

        self._born.append((made, self.now + lives - (0.0 if ages is None else ages[: len(which)])))
        self._count += len(which)
        longest = self.now + own["low"][:, 0] + own["range"][:, 0]
        self.recipes["until"][slots] = np.maximum(own["until"], longest)

    def _settle(self) -> None:
        """Take in the newborn and drop the dead. Each emitter's particles stay together, oldest first."""
        particles, deaths = self._particles, self._deaths
        born, self._born = self._born, []
        if born:
            particles = np.concatenate([particles, *(made for made, _ in born)])
            deaths = np.concatenate([deaths, *(times for _, times in born)])
        keep = (deaths > self.now + _NEARLY).nonzero()[0]
        if born and len(self.recipes) > 1:
            keep = keep.take(np.argsort(particles[:, _SLOT].take(keep), kind="stable"))
        if born or len(keep) < len(deaths):
            self._particles, self._deaths = particles.take(keep, axis=0), deaths.take(keep)
        self._count = len(keep)

    def _item(self) -> Sprites:
        particles, pairs = self._particles, self._particles.view(np.complex64)
        lives, drags = particles[:, _LIFE], particles[:, _DRAG]
        ages = np.maximum(lives - (self._deaths - self.now).astype(np.float32), 0)
        # How far a unit of starting speed, and a unit of gravity, have carried each.
        coasted, fallen = ages, ages * ages * np.float32(0.5)
        if drags.any():
            slowed, is_slowed = np.maximum(drags, np.float32(1e-3)), drags > 0
            coasted = np.where(is_slowed, np.expm1(-slowed * ages) / -slowed, ages)
            fallen = np.where(is_slowed, (ages - coasted) / slowed, fallen)
        places = pairs[:, _ORIGIN] + pairs[:, _VELOCITY] * coasted + pairs[:, _GRAVITY] * fallen

        slots = particles[:, _SLOT].astype(np.intp)
        steps = (ages / lives * np.float32(RAMP_STEPS - 1) + np.float32(0.5)).astype(np.intp)
        steps += slots * RAMP_STEPS
        tints = self.colors.view(np.uint32).reshape(-1).take(steps).view(np.uint8).reshape(-1, 4)
        looks = copy_looks(self.looks, slots[:1] if slots[0] == slots[-1] else slots)
        rotations = particles[:, _ROTATION] + particles[:, _SPIN] * ages
        textures = tuple(dict.fromkeys(self.textures.values()))
        positions = places.view(np.float32).reshape(-1, 2)
        return Sprites(positions, looks, textures, rotations, self.sizes.reshape(-1).take(steps), tints)
