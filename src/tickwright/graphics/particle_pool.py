"""All of a scene's particles, as columns."""

from __future__ import annotations

import random
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tickwright.assets.image import Image
from tickwright.assets.store import SceneAssets
from tickwright.frame.looks import LOOK, Looks, copy_looks
from tickwright.frame.packet import Sprites
from tickwright.frame.resources import Texture
from tickwright.graphics.frame import Frame, packet_of
from tickwright.graphics.kept_particles import Particles, describe, put_back
from tickwright.state.kept import Kept, Saved, Stage, restores
from tickwright.world.entity import row_of
from tickwright.world.subsystem import Subsystem

if TYPE_CHECKING:
    from tickwright.graphics.particles import ParticleEmitter

MAX_PARTICLES = 200_000
RAMP_STEPS = 121  # 120 gaps, so that up to seven evenly spread stops are met exactly
_NEARLY = 1e-6
_MAX_ORDERS = 256
_FEW = 6  # up to this many emitters are placed sooner one by one

RECIPE = np.dtype(
    [
        ("time", "f8"),  # its own clock, which never goes back, whoever has the slot
        ("rate", "f8"),
        ("owed", "f8"),  # the fraction of a particle that the rate has built up
        ("burst", "i8"),
        ("until", "f8"),  # when the last of its particles dies
        ("longest", "f8"),
        ("row", np.intp),  # the emitter's, or -1 when it is gone
        ("low", "f8", 7),  # lifetime, speed, direction, rotation, spin, x and y
        ("range", "f8", 7),
        ("gravity", "f8", 2),
        ("drag", "f8"),
        # An order is a copy of a recipe, with these filled in.
        ("slot", np.intp),
        ("count", np.intp),
        ("pose", [("position", "f8", 2), ("rotation", "f8"), ("scale", "f8", 2), ("shear", "f8")]),
    ]
)
# The rows of the particles' table, which has a column for each particle.
_ORIGIN, _VELOCITY, _GRAVITY = slice(0, 2), slice(2, 4), slice(4, 6)
_DRAG, _LIFE, _ROTATION, _SPIN = 6, 7, 8, 9
_ROWS = 10


class ParticlePool(Subsystem):
    """Stores how each particle began. Its position is computed from its age, alike at any frame rate.

    Each emitter has a slot in the tables here, which it keeps until its last particle has died. Emitting
    and drawing are one pass over all emitters. The dead stay in the table until it is full.

    Emitting only places an order. Orders are filled together when someone looks, as a replay seldom does.
    """

    declared_state = (Kept("particles", "_particles", Particles),)

    order = 10
    only_shows = True

    def on_open(self) -> None:
        self.emitters: dict[int, ParticleEmitter] = {}
        self.changed: dict[int, None] = {}
        self.recipes: NDArray[Any] = np.zeros(0, RECIPE)
        self.looks: Looks = np.zeros(0, LOOK)
        self.colors: NDArray[np.uint8] = np.zeros((0, RAMP_STEPS, 4), np.uint8)
        self.sizes: NDArray[np.float32] = np.zeros((0, RAMP_STEPS), np.float32)
        self.textures: dict[int, Texture] = {}
        self.images: dict[int, Image] = {}
        self._table: NDArray[np.float32] = np.zeros((_ROWS, 0), np.float32)
        self._deaths: NDArray[np.float64] = np.zeros(0)
        self._slots: NDArray[np.int32] = np.zeros(0, np.int32)
        self._used = 0
        """How many columns are taken. The last ones are kept for the orders."""
        self._orders = bytearray()
        self._layout = self._world.layout
        self._world.resource(SceneAssets).on_reload.append(self._reloaded)
        seed = random.Random(f"particles {self._world.seed}").getrandbits(128)
        self._random = np.random.default_rng(seed)

    def add(self, emitter: ParticleEmitter) -> int:
        """Give an emitter a slot."""
        self._fill_orders()
        free = ((self.recipes["row"] < 0) & (self.recipes["until"] <= self.recipes["time"])).nonzero()[0]
        slot = int(free[0]) if len(free) else self._grow()
        now = self.recipes["time"][slot]
        self.recipes[slot] = np.zeros((), RECIPE)
        self.recipes["time"][slot] = now
        self.recipes["row"][slot], self.recipes["slot"][slot] = row_of(emitter.entity), slot
        self.recipes["burst"][slot] = emitter.burst
        self.emitters[slot], self.changed[slot] = emitter, None
        return slot

    def remove(self, slot: int) -> None:
        """Remove a slot's emitter, after emitting a burst that is still due. Its particles live on."""
        self.emit(slot, 0)
        self.recipes["row"][slot], self.recipes["rate"][slot] = -1, 0.0
        del self.emitters[slot]

    def emit(self, slot: int, count: int) -> None:
        """Make particles now."""
        self._refresh()
        count += int(self.recipes["burst"][slot])
        self.recipes["burst"][slot] = 0
        if count:
            self._order(np.array([slot]), np.array([min(count, MAX_PARTICLES)]), is_burst=True)

    def emit_at(self, slot: int, count: int, places: NDArray[np.float64]) -> None:
        """Make particles now at each of some places in the world."""
        self._refresh()
        if count and len(places := places[: -(-MAX_PARTICLES // count)]):
            self._order(np.full(len(places), slot), np.full(len(places), count), is_burst=True, places=places)

    def count(self, slot: int) -> int:
        return int(np.count_nonzero(self._slots.take(self._alive()) == slot))

    def clear(self, slot: int) -> None:
        self._fill_orders()
        self.recipes["burst"][slot] = 0
        self._deaths[self._slots == slot] = self.recipes["time"][slot]

    def on_animate(self) -> None:
        if not (self.emitters or self._used):
            return
        start, seconds = perf_counter(), self._world.clock.time.delta_time
        self._refresh()
        recipes = self.recipes
        if seconds:
            self._flow(seconds * self._time_scales())
        if len(bursting := recipes["burst"].nonzero()[0]):
            counts = recipes["burst"][bursting]
            recipes["burst"] = 0
            self._order(bursting, counts, is_burst=True)
        self._world.profiler.record("Particles", start)

    def on_draw(self, frame: Frame) -> None:
        if not self._used:
            return
        start = perf_counter()
        self._refresh()
        if len(alive := self._alive()):
            packet_of(frame).items.append(self._item(alive))
        else:
            self._used = 0
        self._world.profiler.record("Particles", start)

    def on_close(self) -> None:
        self.textures.clear()
        self.images.clear()

    @property
    def _particles(self) -> Particles:
        return describe(self)

    @restores(Stage.RESUME)
    def _resume(self, saved: Saved) -> None:
        put_back(self, saved["_particles"])

    def _grow(self) -> int:
        used = len(self.recipes)
        for name in ("recipes", "looks", "colors", "sizes"):
            table = getattr(self, name)
            setattr(self, name, np.concatenate([table, np.zeros((used + 1, *table.shape[1:]), table.dtype)]))
        self.recipes["row"][used:] = -1
        return used

    def _reloaded(self, _asset: object) -> None:
        self.changed = dict.fromkeys(self.emitters)

    def _refresh(self) -> None:
        """Bring the tables up to date with the emitters' attributes and rows."""
        if self._layout != self._world.layout:
            self._layout = self._world.layout
            self.recipes["row"][list(self.emitters)] = [
                row_of(each.entity) for each in self.emitters.values()
            ]
        while self.changed:
            slot, _ = self.changed.popitem()
            self.emitters[slot]._describe(self, slot)

    def _time_scales(self) -> float | NDArray[np.float64]:
        """Return each slot's time scale. Particles whose emitter is gone go by the scene's."""
        times, rows = self._world.times, self.recipes["row"]
        if times.column is None:
            return times.scale_of(None)
        return np.where(rows >= 0, times.scales_of(rows), times.scale_of(None))

    def _flow(self, seconds: float | NDArray[np.float64]) -> None:
        """Let time pass, and order the particles that the rates call for."""
        self.recipes["time"] += seconds
        rates, owed = self.recipes["rate"], self.recipes["owed"]
        owed += rates * seconds
        due = owed + rates * _NEARLY
        if len(slots := (due >= 1.0).nonzero()[0]):
            whole = np.floor(due[slots])
            owed[slots] -= whole
            self._order(slots, np.minimum(whole, MAX_PARTICLES // len(slots)), is_burst=False)

    def _order(
        self,
        slots: NDArray[np.intp],
        counts: NDArray[Any],
        *,
        is_burst: bool,
        places: NDArray[np.float64] | None = None,
    ) -> None:
        """Keep room for some emitters' particles, and note when and where they begin."""
        wanted = int(sum(counts.tolist()))
        if self._used + wanted > len(self._deaths):
            self._make_room(wanted)
        if wanted > (room := len(self._deaths) - self._used):
            counts, wanted = np.diff(np.minimum(counts.cumsum(), room), prepend=0), room
        orders = self.recipes.take(slots)
        orders["count"] = counts
        world, rows, poses = self._world, orders["row"], orders["pose"]
        if len(rows) <= _FEW:
            poses[:] = [world.poses.placement(row, interpolated=True) for row in rows.tolist()]
        else:
            poses["position"], poses["rotation"], poses["scale"], shears = world.drawn(rows)
            poses["shear"] = 0.0 if shears is None else shears
        if places is not None:
            poses["position"] = places
        if is_burst:
            orders["rate"] = np.inf
        self._used += wanted
        self._orders += orders.tobytes()
        if len(self._orders) > _MAX_ORDERS * RECIPE.itemsize:
            self._fill_orders()

    def _fill_orders(self) -> None:
        """Make the ordered particles. Those of a stream are each aged by their own moment in the frame."""
        if not self._orders:
            return
        orders, self._orders = np.frombuffer(self._orders, RECIPE), bytearray()
        np.maximum.at(self.recipes["until"], orders["slot"], orders["time"] + orders["longest"])
        counts = orders["count"]
        recipes = orders.repeat(counts)
        wanted, poses = len(recipes), recipes["pose"]
        later = counts.cumsum().repeat(counts) - np.arange(1, wanted + 1)
        ages = np.maximum((later + recipes["owed"]) / recipes["rate"], 0.0)
        chosen = (recipes["low"] + recipes["range"] * self._random.random((wanted, 7))).T
        lives, speeds, directions = chosen[0], chosen[1], np.radians(chosen[2])

        new = slice(self._used - wanted, self._used)
        made, scales = self._table[:, new], poses["scale"].T
        made[_ORIGIN] = chosen[5:] * scales
        made[0] += chosen[6] * poses["shear"]
        made[2], made[3] = np.cos(directions), np.sin(directions)
        made[_VELOCITY] *= np.copysign(1.0, scales) * speeds
        if np.count_nonzero(turns := poses["rotation"]):
            xs, ys, turn = made[0:4:2], made[1:4:2], np.radians(turns)
            xs[:], ys[:] = xs * np.cos(turn) - ys * np.sin(turn), xs * np.sin(turn) + ys * np.cos(turn)
        made[_ORIGIN] += poses["position"].T
        made[_GRAVITY], made[_DRAG] = recipes["gravity"].T, recipes["drag"]
        made[_LIFE], made[_ROTATION:] = lives, chosen[3:5]
        self._deaths[new] = lives + (recipes["time"] - ages)
        self._slots[new] = recipes["slot"]

    def _alive(self) -> NDArray[np.intp]:
        self._fill_orders()
        return (self._time_left(slice(self._used)) > _NEARLY).nonzero()[0]

    def _time_left(self, span: slice) -> NDArray[np.float64]:
        clocks: NDArray[np.float64] = self.recipes["time"]
        return self._deaths[span] - (clocks[0] if len(clocks) == 1 else clocks.take(self._slots[span]))

    def _make_room(self, wanted: int) -> None:
        alive = self._alive()
        used = self._used = len(alive)
        capacity = min((used + wanted) * 5 // 4 + 256, MAX_PARTICLES)
        for name in ("_table", "_deaths", "_slots"):
            old = getattr(self, name)
            new = np.zeros((*old.shape[:-1], capacity), old.dtype)
            new[..., :used] = old.take(alive, axis=-1)
            setattr(self, name, new)

    def _item(self, alive: NDArray[np.intp]) -> Sprites:
        """Return the living particles, each emitter's together and oldest first."""
        span = slice(int(alive[0]), int(alive[-1]) + 1)
        table, slots = self._table[:, span], self._slots[span]
        lives, drags = table[_LIFE], table[_DRAG]
        ages = lives - self._time_left(span).astype(np.float32)
        # How far a unit of starting speed, and a unit of gravity, have carried each.
        coasted, fallen = ages, ages * ages * np.float32(0.5)
        if np.count_nonzero(drags):
            slowed, is_slowed = np.maximum(drags, np.float32(1e-3)), drags > 0
            coasted = np.where(is_slowed, np.expm1(-slowed * np.maximum(ages, 0)) / -slowed, ages)
            fallen = np.where(is_slowed, (ages - coasted) / slowed, fallen)
        places = table[_VELOCITY] * coasted
        places += table[_GRAVITY] * fallen
        places += table[_ORIGIN]
        positions: NDArray[np.float32] = np.empty((len(ages), 2), np.float32)
        positions[:, 0], positions[:, 1] = places
        rotations = table[_ROTATION] + table[_SPIN] * ages
        shares = ages / lives

        is_mixed = np.count_nonzero(slots != slots[0])
        if is_mixed or len(alive) < len(ages):
            order = alive - span.start
            if is_mixed:
                order = order.take(
                    slots.take(order).astype(np.min_scalar_type(len(self.looks))).argsort(kind="stable")
                )
            positions, rotations = positions.take(order, 0), rotations.take(order)
            shares, slots = shares.take(order), slots.take(order)
        steps = (shares * np.float32(RAMP_STEPS - 1) + np.float32(0.5)).astype(np.intp)
        steps += slots * RAMP_STEPS
        tints = self.colors.view(np.uint32).take(steps, mode="clip").view(np.uint8).reshape(-1, 4)
        looks = copy_looks(self.looks, (slots if is_mixed else slots[:1]).astype(np.intp))
        textures = tuple(dict.fromkeys(self.textures.values()))
        return Sprites(positions, looks, textures, rotations, self.sizes.take(steps, mode="clip"), tints)
