"""The parts of a large map that queries have seen before any body has come near them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING

import pymunk

from tickwright.physics.bodies.parts import Body, Member, Part, release
from tickwright.physics.columns import STATIC

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation
    from tickwright.physics.terrain import Piece
    from tickwright.world.entity import Entity


class Preview:
    """A space of its own, which is only asked and never stepped.

    pymunk's results follow the order in which shapes were added. Queries come at the frame rate, so what
    they make a map load must stay out of the simulated space.
    """

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.space = pymunk.Space()
        self.groups: dict[tuple[int, Hashable], list[Part]] = {}

    def can_show(self, entity: Entity) -> bool:
        """Tell whether a terrain is still and unscaled, as a map makes it."""
        member = self.simulation.bodies.members.get(entity.id)
        is_own = member is not None and member.body.entity is entity and member.body.role == STATIC
        return is_own and entity.parent is None and entity.scale == (1, 1)

    def show(self, entity: Entity, key: Hashable, pieces: Iterable[Piece]) -> None:
        """Let queries see a group of pieces that a terrain will be given later."""
        body = Body(entity, STATIC, self.space.static_body, self.simulation.columns)
        member, names = Member(entity, body, False), self.simulation.physics.layers
        # Serials break ties, so they follow from the shapes and not from who asked first.
        parts = self.groups[entity.id, key] = [
            Part(hash(outline), member, piece, outline, names)
            for piece in pieces
            for outline in piece.outlines
        ]
        in_no_order = sorted(parts, key=lambda part: part.serial)  # a row in order would make the tree a list
        self.space.add(*[part.shape for part in in_no_order if part.shape is not None])

    def drop(self, number: int, key: Hashable) -> None:
        """Forget a group of the entity that has this id."""
        for part in self.groups.pop((number, key), ()):
            shape, part.shape = part.shape, None
            assert shape is not None
            self.space.remove(shape)
            shape.body = None
            release(shape)

    def close(self) -> None:
        for number, key in tuple(self.groups):
            self.drop(number, key)
