"""Rays, points and shapes. pymunk finds the candidates, and exact outlines decide."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import pymunk

from tickwright.core.vec2 import Vec2, VecLike
from tickwright.physics import checks
from tickwright.physics.bodies.pairs import ONE_WAY_SLOPE
from tickwright.physics.colliders import Collider
from tickwright.physics.contacts import Hit
from tickwright.physics.convex import Bounds, Convex, meeting_point
from tickwright.physics.obstacle import GRAZE, Entry

if TYPE_CHECKING:
    from tickwright.physics.bodies.parts import Part
    from tickwright.physics.simulation import Simulation
    from tickwright.world.entity import Entity

_DOT = Convex(((0.0, 0.0),))
_RAY_GRAZE = 1e-7
_MARGIN = 0.5
"""More than pymunk's shapes can differ from the exact ones."""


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
        start, end = checks.pair("start", start), checks.pair("end", end)
        motion, bodies = end - start, self.simulation.bodies
        if not motion.length:
            return
        self._load(_swept((0, 0, 0, 0), start, end))
        # The line is made longer at both ends, so that surfaces on which it starts or ends are found.
        extra = motion.normalized() * _MARGIN
        found = bodies.space.segment_query(start - extra, end + extra, _MARGIN, bodies.filter(self.mask))
        if (preview := self.simulation.preview).groups:
            found += preview.space.segment_query(
                start - extra, end + extra, _MARGIN, bodies.filter(self.mask)
            )
        candidates = [(info.alpha, info.shape.part) for info in found if self._sees(info.shape.part)]
        candidates.sort(key=lambda item: (item[0], item[1].serial))
        entries: list[tuple[float, int, Entry, Part]] = []
        seen: set[int] = set()
        while candidates or entries:
            soonest = candidates[0][0] * (motion.length + 2 * _MARGIN) - _MARGIN if candidates else math.inf
            if not entries or soonest <= entries[0][0] * motion.length:
                part = candidates.pop(0)[1]
                entry = part.obstacle_for(_DOT).cast(*start, *motion, _RAY_GRAZE)
                if entry and _blocks(part, entry):
                    entries.append((entry.deep, part.entity.id, entry, part))
                    entries.sort(key=lambda item: item[:2])
                continue
            _, number, entry, part = entries.pop(0)
            if number not in seen:
                seen.add(number)
                point, distance = start + motion * entry.fraction, motion.length * entry.fraction
                yield Hit(part.entity, point, Vec2(entry.nx, entry.ny), distance, part.collider)

    def cast(self, shape: Collider, start: VecLike, end: VecLike, rotation: float) -> Hit | None:
        start, end = checks.pair("start", start), checks.pair("end", end)
        motion = end - start
        best: tuple[Entry, Part, Convex] | None = None
        for outline in _outlines(shape, rotation):
            for part in self._near(_swept(outline.bounds(), start, end)):
                entry = part.obstacle_for(outline).cast(*start, *motion)
                if entry and _blocks(part, entry) and (best is None or entry.deep < best[0].deep):
                    best = entry, part, outline
        if best is None:
            return None
        (_, fraction, nx, ny), part, outline = best
        point = meeting_point(outline.placed(*(start + motion * fraction)), part.placed(), nx, ny)
        return Hit(part.entity, Vec2(*point), Vec2(nx, ny), motion.length * fraction, part.collider)

    def point(self, point: VecLike) -> list[Entity]:
        point = checks.pair("point", point)
        parts = self._near(_swept((0, 0, 0, 0), point, point))
        return _entities(part for part in parts if part.obstacle_for(_DOT).gap(*point)[0] <= 1e-9)

    def shape(self, shape: Collider, position: VecLike, rotation: float) -> list[Entity]:
        position = checks.pair("position", position)
        return _entities(
            part
            for outline in _outlines(shape, rotation)
            for part in self._near(_swept(outline.bounds(), position, position))
            if part.obstacle_for(outline).gap(*position)[0] < -GRAZE
        )

    def touching(self, entity: Entity) -> list[Entity]:
        member, pairs = self.simulation.bodies.members.get(entity.id), self.simulation.pairs
        if member is None:
            return []
        own = [
            p
            for p in member.body.parts()
            if p.entity is entity or (p.body.entity is entity and not p.trigger)
        ]
        met = [(part, other) for part in own for other in pairs.neighbours(part, self._around)]
        for a, b, *_ in pairs.crossed:
            met += [
                (part, other) for part, other in ((a, b), (b, a)) if part in own and other.entity.is_alive
            ]
        return _entities(
            other
            for part, other in met
            if other.category & self.mask and (self.triggers or not (part.trigger or other.trigger))
        )

    def _near(self, bounds: Bounds) -> list[Part]:
        return [part for part in self._around(bounds) if self._sees(part)]

    def _around(self, bounds: Bounds, mask: int | None = None) -> list[Part]:
        """Return the parts in a box, on some layers or else on the query's own, which loading may add to."""
        bodies, preview = self.simulation.bodies, self.simulation.preview
        self._load(bounds)
        mask = self.mask if mask is None else mask
        parts = bodies.loaded_near(bounds, mask)
        if preview.groups:
            parts += [shape.part for shape in preview.space.bb_query(pymunk.BB(*bounds), bodies.filter(mask))]
            parts.sort(key=lambda part: part.order)
        return parts

    def _load(self, bounds: Bounds) -> None:
        physics = self.simulation.physics
        physics.is_previewing = True
        try:
            self.simulation.bodies.load(bounds)
        finally:
            physics.is_previewing = False
        if physics.streams:  # what has just come may be the first on its layer
            self.mask = physics.layers.known(self.layers)

    def _sees(self, part: Part) -> bool:
        is_wanted = (self.triggers or not part.trigger) and part.entity.is_alive
        return is_wanted and self.ignore not in (part.entity, part.body.entity)


def _blocks(part: Part, entry: Entry) -> bool:
    return not part.one_way or entry.ny <= -ONE_WAY_SLOPE


def _outlines(shape: Collider, rotation: float) -> list[Convex]:
    if not isinstance(shape, Collider):
        raise TypeError(f"The shape must be a collider, such as tw.CircleCollider(8), not {shape!r}.")
    rotation = checks.number("rotation", rotation)
    return [outline.placed(*shape.offset).placed(0, 0, rotation) for outline in shape._outlines()]


def _swept(bounds: Bounds, start: Vec2, end: Vec2) -> Bounds:
    left, top, right, bottom = bounds
    return (
        left + min(start.x, end.x) - _MARGIN,
        top + min(start.y, end.y) - _MARGIN,
        right + max(start.x, end.x) + _MARGIN,
        bottom + max(start.y, end.y) + _MARGIN,
    )


def _entities(parts: Iterable[Part]) -> list[Entity]:
    return [entity for _, entity in sorted({part.entity.id: part.entity for part in parts}.items())]
