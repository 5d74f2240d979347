"""A scene's particles, as a saved state holds them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tickwright.assets.image import Image, source_of, texture_of
from tickwright.state.holds import Count
from tickwright.state.kept import kept_as
from tickwright.world.column import fill_from
from tickwright.world.component import Component

if TYPE_CHECKING:
    from tickwright.graphics.particle_pool import ParticlePool

_Array = np.ndarray


@kept_as("particles")
class Particles(NamedTuple):
    emitters: tuple[tuple[Count, Component], ...]
    images: tuple[tuple[Count, Image], ...]
    recipes: _Array
    """This and the next three have a row for each slot. Particles outlive the emitter that had it."""
    looks: _Array
    colors: _Array
    sizes: _Array
    beginnings: _Array
    """This and the next two have an item for each particle."""
    deaths: _Array
    slots: _Array
    orders: _Array
    random: np.random.Generator


def describe(pool: ParticlePool) -> Particles:
    used, looks = pool._used, pool.looks.copy()
    looks["texture"] = 0
    orders = np.frombuffer(bytes(pool._orders), pool.recipes.dtype)
    by_slot = (pool.recipes, looks, pool.colors, pool.sizes)
    arrays = [
        each.copy()
        for each in (*by_slot, pool._table[:, :used], pool._deaths[:used], pool._slots[:used], orders)
    ]
    for array in arrays:
        array.flags.writeable = False
    return Particles(tuple(pool.emitters.items()), tuple(pool.images.items()), *arrays, pool._random)  # type: ignore[call-arg, arg-type]


def put_back(pool: ParticlePool, saved: Particles) -> None:
    """Fill a pool that has just been opened."""
    slots, used = len(saved.recipes), len(saved.deaths)
    pool.recipes, pool.looks = (
        _like(pool.recipes, saved.recipes, slots),
        _like(pool.looks, saved.looks, slots),
    )
    pool.colors, pool.sizes = _like(pool.colors, saved.colors, slots), _like(pool.sizes, saved.sizes, slots)
    pool._table = _like(pool._table.T, saved.beginnings.T, used).T.copy()
    pool._deaths, pool._slots = _like(pool._deaths, saved.deaths, used), _like(pool._slots, saved.slots, used)
    orders = _like(pool.recipes, saved.orders, len(saved.orders))
    if (orders["count"] < 0).any() or sum(orders["count"].tolist()) > used:
        raise ValueError("more particles are ordered than there is room for")
    pool._used, pool._orders, pool._random, pool._layout = used, bytearray(orders.tobytes()), saved.random, -1
    pool.emitters, pool.images = dict(saved.emitters), dict(saved.images)  # type: ignore[arg-type]
    pool.changed = dict.fromkeys(pool.emitters)
    pool.looks["texture"] = 0
    for slot, image in saved.images:
        pool.textures[slot] = texture_of(image)
        pool.looks["texture"][slot], pool.looks["source"][slot] = texture_of(image).id, source_of(image)


def _like(pattern: NDArray[Any], saved: NDArray[Any], rows: int) -> NDArray[Any]:
    array = np.zeros((rows, *pattern.shape[1:]), pattern.dtype)
    fill_from(array, saved)
    return array
