"""The places that game code may give: a point, an entity, an array of points or a batch."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields.checks import to_vector
from tickwright.navigation.terrain import Floats, Pair
from tickwright.world.batch import Batch
from tickwright.world.entity import Entity
from tickwright.world.overlaps import points_of

Place: TypeAlias = Entity | VecLike
Places: TypeAlias = Batch | NDArray[np.number] | list[VecLike] | list[Vec2]


def to_point(place: Place, name: str) -> Vec2:
    return to_vector(place.world_position if isinstance(place, Entity) else place, name)


def to_points(places: Place | Places, name: str) -> tuple[Floats, bool]:
    """Return an (n, 2) array that must not be written, and whether a single place was given."""
    points = points_of(places, name)
    return points, len(points) == 1 and not isinstance(places, Batch) and np.ndim(places) < 2  # type: ignore[arg-type]


def to_vectors(vectors: VecLike | Places, count: int, name: str) -> Floats:
    """Return a finite vector for each of `count` entities, given one for each or one for all."""
    found, is_single = to_points(vectors, name)
    if not is_single and len(found) != count:
        raise ValueError(f"{name} has {len(found)} rows, but the batch has {count} entities.")
    if not np.isfinite(found).all():
        raise ValueError(f"{name} must be finite, but holds NaN or infinity.")
    return np.broadcast_to(found, (count, 2))


def unit(x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the x and y of vectors at length 1, or 0 where they have none, and then their lengths."""
    length = np.sqrt(x * x + y * y)
    divisor = np.maximum(length, 1e-150)
    return x / divisor, y / divisor, length


def shortened(x: Floats, y: Floats, longest: Floats | float) -> Pair:
    share = np.minimum(longest / np.maximum(np.sqrt(x * x + y * y), 1e-150), 1.0)
    return x * share, y * share
