"""Many entities, worked on as arrays."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tickwright.core.sealed import Sealed
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores
from tickwright.time.clock import MAX_TIME_SCALE
from tickwright.world.batch_array import BatchArray, up_to_date
from tickwright.world.column import NO_ROWS, Rows, count_of, gather, indices_of, rows_from
from tickwright.world.component import Component
from tickwright.world.entity import Entity

if TYPE_CHECKING:
    from tickwright.world.world import World


@kept_as("Batch")
class Batch(Sealed):
    """Entities in the order in which they were made. `scene.spawn_many` and `scene.query` give one.

    A batch can be kept: it loses the entities that are destroyed, and a query gains new matches.
    Its arrays, and their slices, show and change the entities that it had when they were asked for,
    for as long as they are kept. So `.copy()` what you want to remember.
    """

    __slots__ = ("_cached", "_ids", "_types", "_version", "_where", "_world")

    declared_state = (
        Kept("scene", "_world.scene"),
        Kept("classes", "_types", tuple[type, ...]),
        Kept("ids", "_ids", tuple[int, int] | np.ndarray | None),
    )

    def __init__(
        self,
        world: World,
        types: tuple[type, ...] = (),
        ids: tuple[int, int] | NDArray[np.int64] | None = None,
    ) -> None:
        self._world = world
        self._types = types
        self._ids = ids
        self._version = -1
        self._cached: Rows = NO_ROWS
        self._where: dict[type[Component], type[Component]] = {}

    def __repr__(self) -> str:
        return f"<Batch of {len(self)}>"

    def __len__(self) -> int:
        return count_of(self._rows())

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> Entity: ...
    @overload
    def __getitem__(self, index: slice | list[Any] | NDArray[Any]) -> Batch: ...
    def __getitem__(self, index: Any) -> Entity | Batch:
        """Return one entity, or the batch that a slice, n booleans or some indices pick, as in NumPy."""
        if isinstance(index, slice | list) or (isinstance(index, np.ndarray) and index.ndim):
            return Batch(self._world, ids=self._world.ids.array.take(self._picked(index)))
        rows, index = self._rows(), operator.index(index)
        count = count_of(rows)
        if not -count <= index < count:
            raise IndexError(f"there is no entity {index} in a batch of {count}")
        return self._world.entity_at(
            rows.start + index % count if isinstance(rows, slice) else int(rows[index])
        )

    def __iter__(self) -> Iterator[Entity]:
        """Yield the entities that it has now, passing over any that are destroyed meanwhile."""
        entities = [self._world.entity_at(row) for row in indices_of(self._rows()).tolist()]
        return (entity for entity in entities if entity.is_alive)

    @property
    def positions(self) -> NDArray[np.float64]:
        """An (n, 2) array."""
        return self._read(None, "positions")

    @positions.setter
    def positions(self, values: ArrayLike) -> None:
        self._write(self._world.positions.array, values)

    @property
    def rotations(self) -> NDArray[np.float64]:
        """An (n,) array of degrees."""
        return self._read(None, "rotations")

    @rotations.setter
    def rotations(self, values: ArrayLike) -> None:
        self._write(self._world.rotations.array, values)

    @property
    def scales(self) -> NDArray[np.float64]:
        """An (n, 2) array."""
        self._world.is_scaled = True
        return self._read(None, "scales")

    @scales.setter
    def scales(self, values: ArrayLike) -> None:
        self._world.is_scaled = True
        self._write(self._world.scales.array, values)

    @property
    def drawn_positions(self) -> NDArray[np.float64]:
        """A read-only (n, 2) array of where in the world they are drawn in this frame."""
        return _read_only(self._world.drawn(self._rows()).positions.copy())

    @property
    def delta_times(self) -> NDArray[np.float64]:
        """A read-only (n,) array of each entity's own `delta_time`, which follows its `time_scale`."""
        return _read_only(self._world.clock.time.delta_time * self._world.times.scales_of(self._rows()))

    def set_time_scale(self, scale: ArrayLike) -> None:
        """Set `time_scale` on the entities that it has now, to one number or to one for each."""
        scales, rows = np.asarray(up_to_date(scale)), self._rows()
        if scales.dtype.kind not in "iuf" or scales.shape not in ((), (count_of(rows),)):
            raise TypeError(
                f"give one time scale, or one for each of {count_of(rows)} entities, not {scale!r}"
            )
        if len(wrong := scales[~((scales >= 0) & (scales <= MAX_TIME_SCALE))]):
            raise ValueError(f"time_scale is a number from 0 to {MAX_TIME_SCALE}, not {wrong[0]}")
        self._world.times.set_scales(rows, scales)

    def column(self, component_type: type[Component], field: str) -> NDArray[Any]:
        """Return one field of a component that all of the entities have. Assign to it with `[:] =`."""
        self._rows()
        if component_type not in self._where:
            self._where[component_type] = self._class_on_all(component_type)
        return self._read(self._where[component_type], field)

    def set_interpolate(self, interpolate: bool) -> None:
        """Set `interpolate` on the entities that it has now: for a batch that is moved in fixed steps."""
        self._world.poses.choose(self._rows(), interpolate)

    def destroy(self, mask: ArrayLike | None = None) -> None:
        """Destroy the entities picked by an array of n booleans or of indices, or all of them."""
        rows = self._picked(slice(None) if mask is None else mask)
        if len(rows):
            self._world.destroy_rows(rows if _ascend(rows) else np.unique(rows))

    def _picked(self, which: Any) -> NDArray[np.intp]:
        rows = indices_of(self._rows())
        if isinstance(which, slice):
            return rows[which]
        picked = np.asarray(up_to_date(which))
        if picked.dtype == np.bool_ and picked.shape != rows.shape:
            raise ValueError(f"the mask has shape {picked.shape}, but the batch has {len(rows)} entities")
        if picked.size and picked.dtype.kind not in "biu":
            raise TypeError(f"entities are picked by booleans or by whole indices, not by {picked.dtype}")
        return rows[picked].reshape(-1) if picked.size else rows[:0]

    def _rows(self) -> Rows:
        world = self._world
        if self._version != world.version:
            self._version = world.version
            self._where.clear()
            if self._ids is None:
                self._cached = world.rows_with(*self._types)
            elif isinstance(self._ids, np.ndarray):
                rows = world.ids.array[: world.used].searchsorted(self._ids)
                is_there = world.ids.array.take(rows, mode="clip") == self._ids
                rows = rows[is_there & (world.archetype_ids.array.take(rows, mode="clip") != 0)]
                self._cached = rows_from(rows) if _ascend(rows) else rows
            else:
                start, stop = np.searchsorted(world.ids.array[: world.used], self._ids).tolist()
                self._cached = rows_from((world.archetype_ids.array[start:stop] != 0).nonzero()[0] + start)
        return self._cached

    def _class_on_all(self, wanted: type[Component]) -> type[Component]:
        """Find whose columns hold `wanted` here: each subclass has its own."""
        archetypes = self._world.archetypes.all
        if wanted in self._types and not wanted.__subclasses__():
            return wanted
        present = np.bincount(gather(self._world.archetype_ids.array, self._cached)).nonzero()[0]
        found = [
            next((c for c in archetypes[n].types if issubclass(c, wanted)), None) for n in present.tolist()
        ]
        classes = [cls for cls in dict.fromkeys(found) if cls is not None]
        if None in found:
            raise LookupError(f"not every entity of this batch has a {wanted.__name__}; query for it too")
        if len(classes) > 1 and any(cls._stored_fields for cls in classes):
            names = " and ".join(cls.__name__ for cls in classes)
            raise TypeError(f"this batch mixes {names}, which have separate columns; query for each of them")
        return classes[0] if classes else wanted

    def _read(self, owner: type[Component] | None, field: str) -> NDArray[Any]:
        return BatchArray.of(self._world, owner, field, self._rows())

    def _write(self, column: NDArray[Any], values: Any) -> None:
        rows = self._rows()
        if isinstance(values, BatchArray):
            if values.is_all_of(column, rows):  # as after `batch.positions += ...`
                return
            values = values.copy()
        self._world.note_written(column, rows)
        column[rows] = values

    @restores(Stage.RENEW)
    def _renew(self, saved: Saved) -> None:
        Batch.__init__(self, saved["_world.scene"]._world)


def _ascend(rows: NDArray[np.intp]) -> bool:
    return bool((rows[1:] > rows[:-1]).all())


def _read_only(array: NDArray[np.float64]) -> NDArray[np.float64]:
    array.flags.writeable = False
    return array


def place_of(batch: Batch) -> tuple[World, Rows]:
    """Return its world, and the rows of its entities in its own order."""
    return batch._world, batch._rows()
