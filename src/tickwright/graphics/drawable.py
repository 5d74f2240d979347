"""Components that each put one item in a frame, at their entity: texts, lights and shadow casters."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from tickwright.core.sealed import Sealed
from tickwright.world.component import ObjectComponent
from tickwright.world.entity import Entity, live_row, row_of, world_of
from tickwright.world.world import World

_Item = TypeVar("_Item")


class Drawable(ObjectComponent, Sealed, Generic[_Item]):
    """A component whose item is made again only when it has changed or its entity has moved."""

    _list: DrawList[_Item] | None = None

    def _list_in(self, world: World) -> DrawList[_Item]:
        raise NotImplementedError

    def _item(
        self, x: float, y: float, rotation: float, scale_x: float, scale_y: float, shear: float
    ) -> _Item | None:
        """Return what to draw at a pose, or None."""
        raise NotImplementedError

    def _changed(self) -> None:
        if self._list is not None:
            self._list.changed[self] = None

    def _on_attached(self, entity: Entity) -> None:
        self._list = self._list_in(world_of(entity))
        self._list.members[self] = self._list.changed[self] = None
        self._list.layout = -1

    def _on_detached(self, entity: Entity) -> None:
        if self._list is not None:
            del self._list.members[self]
            self._list.changed.pop(self, None)
            self._list.layout = -1
            self._list = None


class DrawList(Generic[_Item]):
    """A scene's drawables of one kind, oldest first, each with the item that was last made for it."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.members: dict[Drawable[_Item], _Item | None] = {}
        self.changed: dict[Drawable[_Item], None] = {}
        self.layout = -1
        self._order: list[Drawable[_Item]] = []
        self._indices: dict[Drawable[_Item], int] = {}
        self._rows: NDArray[np.intp] = np.zeros(0, np.intp)
        self._poses: NDArray[Any] = np.zeros((0, 6))
        self._items: list[_Item] = []

    def put_back(self, members: Iterable[Drawable[_Item]]) -> None:
        """Take in the members that a restore has made again."""
        for member in members:
            if member._list_in(world_of(member.entity)) is not self or member in self.members:
                raise ValueError(f"a {type(member).__name__} is listed where it does not belong")
            live_row(member.entity)
            member._list, self.members[member], self.changed[member] = self, None, None

    def invalidate(self, indices: Iterable[int]) -> None:
        """Have the items of the members at these indices made again."""
        self.changed |= dict.fromkeys(map(self._order.__getitem__, indices))

    def rows(self) -> NDArray[np.intp]:
        """Return the members' rows, in their order."""
        if self.layout != self.world.layout:
            self._rearrange()
        return self._rows

    def items(self) -> list[_Item]:
        """Return the items for this frame. The list is the same one for as long as nothing changes."""
        if not len(rows := self.rows()):
            return self._items
        pose = self.world.drawn(rows)
        poses = np.zeros((len(rows), 6))
        poses[:, :2], poses[:, 2], poses[:, 3:5] = pose[:3]
        if pose.shears is not None:
            poses[:, 5] = pose.shears
        if poses.tobytes() != self._poses.tobytes():
            self.invalidate((poses != self._poses).nonzero()[0].tolist())
            self._poses = poses
        if self.changed:
            changed, self.changed = self.changed, {}
            places = poses.take([self._indices[member] for member in changed], 0).tolist()
            for member, place in zip(changed, places, strict=True):
                self.members[member] = member._item(*place)
            self._items = [item for item in self.members.values() if item is not None]
        return self._items

    def _rearrange(self) -> None:
        """Follow members that came, went or changed rows. The others keep their items."""
        self.layout, self._order, before = self.world.layout, list(self.members), self._indices
        self._indices = {member: index for index, member in enumerate(self._order)}
        self._rows = np.array([row_of(member.entity) for member in self._order], np.intp)
        poses = np.concatenate([self._poses, np.full((1, 6), np.nan)])
        self._poses = poses[[before.get(member, -1) for member in self._order]]
        self._items = [item for item in self.members.values() if item is not None]
