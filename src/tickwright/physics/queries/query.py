"""Rays, points and shapes. The index finds the candidates, and exact outlines decide."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields.checks import to_number, to_vector
from tickwright.physics.bodies.pairs import ONE_WAY_SLOPE
from tickwright.physics.colliders import Collider
from tickwright.physics.contacts import Hit
from tickwright.physics.convex import DOT, Bounds, Convex, meeting_point, swept
from tickwright.physics.obstacle import GRAZE, Entry
from tickwright.physics.queries.index import MARGIN

if TYPE_CHECKING:
    from tickwright.physics.bodies.parts import Part
    from tickwright.physics.simulation import Simulation
    from tickwright.world.entity import Entity

_RAY_GRAZE = 1e-7
_FIRST_STRETCH = 128.0


class Query:
    """One question, with its filter."""

    def __init__(
        self, simulation: Simulation, mask: Sequence[str] | None, triggers: bool, ignore: Entity | None
    ) -> None:
        self.simulation = simulation
        self.layers = mask
        self.mask = simulation.physics.layers.known(mask)
        self.triggers = triggers
        self.ignore = ignore

    def ray(self, start: VecLike, end: VecLike) -> Iterator[Hit]:
        """Yield a hit for each entity on a line, nearest first."""
        seen: set[Entity] = set()
        for hit in self._hits([DOT], start, end):
            if hit.entity not in seen:
                seen.add(hit.entity)
                yield hit

    def cast(self, shape: Collider, start: VecLike, end: VecLike, rotation: float) -> Hit | None:
        return next(self._hits(_outlines(shape, rotation), start, end), None)

    def point(self, point: VecLike) -> list[Entity]:
        point = to_vector(point, "point")
        parts = filter(self._sees, self._around(swept(point, point, MARGIN)))
        return _entities(part for part in parts if part.obstacle_for(DOT).gap(*point)[0] <= 1e-9)

    def shape(self, shape: Collider, position: VecLike, rotation: float) -> list[Entity]:
        position = to_vector(position, "position")
        return _entities(
            part
            for outline in _outlines(shape, rotation)
            for part in self._around(swept(position, position, MARGIN, outline))
            if self._sees(part) and part.obstacle_for(outline).gap(*position)[0] < -GRAZE
        )

    def touching(self, entity: Entity) -> list[Entity]:
        member, pairs = self.simulation.bodies.members.get(entity.id), self.simulation.pairs
        if member is None:
            return []
        own = list(member.parts())
        if member.body.entity is entity:
            own += [part for part in member.body.parts() if part.entity is not entity and not part.trigger]
        met = [(part, other) for part in own for other in pairs.neighbours(part, self._around)]
        met += [(part, other) for part in own for other in pairs.crossed.get(part, ())]
        return _entities(
            other
            for part, other in met
            if other.category & self.mask
            and other.entity.is_alive
            and (self.triggers or not (part.trigger or other.trigger))
        )

    def _hits(self, outlines: list[Convex], start: VecLike, end: VecLike) -> Iterator[Hit]:
        """Yield where a moving shape enters each part, nearest first.

        The way is examined in ever longer stretches, so what lies far beyond the first hit costs nothing.
        """
        start, end = to_vector(start, "start"), to_vector(end, "end")
        motion, length, done = end - start, start.distance_to(end), 0.0
        examined: set[tuple[Part, Convex]] = set()
        found: list[tuple[Entry, Part, Convex]] = []
        while done < length:
            here, done = start + motion * (done / length), min(4 * done + _FIRST_STRETCH, length)
            for outline in outlines:
                for part in self._between(outline, here, start + motion * (done / length)):
                    if (part, outline) not in examined and self._sees(part):
                        examined.add((part, outline))
                        graze = _RAY_GRAZE if outline is DOT else GRAZE
                        entry = part.obstacle_for(outline).cast(*start, *motion, graze)
                        if entry and (not part.one_way or entry.ny <= -ONE_WAY_SLOPE):
                            found.append((entry, part, outline))
            found.sort(key=lambda item: (item[0].deep, item[1].order), reverse=True)
            while found and (done == length or found[-1][0].deep * length <= done):
                (_, fraction, nx, ny), part, outline = found.pop()
                point = start + motion * fraction
                if outline is not DOT:
                    point = Vec2(*meeting_point(outline.placed(*point), part.placed(), nx, ny))
                yield Hit(part.entity, point, Vec2(nx, ny), length * fraction, part.collider)

    def _between(self, outline: Convex, start: Vec2, end: Vec2) -> Iterable[Part]:
        bounds = swept(start, end, MARGIN, outline)
        if outline is not DOT:
            return self._around(bounds)
        self._load(bounds)
        return self.simulation.index.along(start, end, self.mask)

    def _around(self, bounds: Bounds, mask: int | None = None) -> list[Part]:
        """Return the parts in a box, on some layers or else on the query's own, which loading may add to."""
        self._load(bounds)
        index = self.simulation.index
        return index.loaded_near(
            bounds, self.mask if mask is None else mask, preview=bool(index.preview.grid)
        )

    def _load(self, bounds: Bounds) -> None:
        physics = self.simulation.physics
        if physics.streams:
            physics.is_previewing = True
            try:
                self.simulation.index.load(bounds)
            finally:
                physics.is_previewing = False
            self.mask = physics.layers.known(self.layers)  # what has just come may be the first on its layer

    def _sees(self, part: Part) -> bool:
        is_wanted = (self.triggers or not part.trigger) and part.entity.is_alive
        return is_wanted and self.ignore not in (part.entity, part.body.entity)


def _outlines(shape: Collider, rotation: float) -> list[Convex]:
    if not isinstance(shape, Collider):
        raise TypeError(f"The shape must be a collider, such as tw.CircleCollider(8), not {shape!r}.")
    rotation = to_number(rotation, "rotation")
    return [outline.placed(*shape.offset).placed(0, 0, rotation) for outline in shape._outlines()]


def _entities(parts: Iterable[Part]) -> list[Entity]:
    return [entity for _, entity in sorted({part.entity.id: part.entity for part in parts}.items())]
