"""Where an entity is in the game's picture, and which one is at a point. Points are shares of the picture."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from tickwright.core.errors import TickwrightError
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.frame.looks import LOOK
from tickwright.frame.viewport import Viewport
from tickwright.graphics import Sprite, Text
from tickwright.graphics.camera import Camera
from tickwright.graphics.cameras import Cameras
from tickwright.graphics.sprite_store import SpriteStore
from tickwright.gui import Widget
from tickwright.physics.colliders import BoxCollider, CapsuleCollider, CircleCollider, PolygonCollider
from tickwright.world.column import indices_of
from tickwright.world.entity import Entity, row_of, world_of
from tickwright.world.world import World

_NEAREST = 200
"""How many entities of a scene are tested for a click."""


class _Box(NamedTuple):
    rect: Rect
    rank: tuple[int, int]
    """What is higher is picked first: the screen before the world, and what shows before what does not."""
    is_on_screen: bool = False
    is_placed: bool = True
    """Whether the entity's transform applies to it."""

    def is_shown_by(self, camera: Camera) -> bool:
        """Only a sprite or a text of the world has a layer that a camera may leave out."""
        return self.rank[0] != 1 or camera.shows_layer(self.rank[1])


def outline_of(entity: Entity, viewport: Viewport) -> list[list[tuple[float, float]]]:
    """Return the corners of an entity for each camera that shows it. One with no size has one point."""
    box = _box_of(entity) or _Box(Rect(0, 0, 0, 0), (0, 0))
    cameras = [each for each in world_of(entity).resource(Cameras).enabled if each.image is None]
    shapes = []
    for camera in cameras[:1] if box.is_on_screen else cameras:
        corners = _corners(entity, box, camera)
        middle = (corners[0] + corners[2]) / 2
        if box.is_shown_by(camera) and (camera is cameras[0] or camera.screen_rect.contains(middle)):
            points = dict.fromkeys(viewport.to_window(corner) * viewport.ratio for corner in corners)
            shapes.append([(x / viewport.pixel_width, y / viewport.pixel_height) for x, y in points])
    return shapes


def entities_at(worlds: list[World], viewport: Viewport, share: VecLike) -> list[Entity]:
    """Return the entities at a point of the picture, the one in front first."""
    point = viewport.to_screen(
        Vec2(share[0] * viewport.pixel_width, share[1] * viewport.pixel_height) / viewport.ratio
    )
    hits = []
    for order, world in enumerate(worlds):
        camera = world.resource(Cameras).nearest(point)
        for row in _candidates(world, camera.screen_to_world(point), point):
            entity = world.entity_at(row)
            box = _box_of(entity)
            if box and box.is_shown_by(camera) and _holds(_corners(entity, box, camera), point):
                hits.append(((order, box.rank, row), entity))
    return [entity for _, entity in sorted(hits, key=lambda hit: hit[0], reverse=True)]


def _candidates(world: World, *points: Vec2) -> set[int]:
    rows = indices_of(world.rows_with())
    if len(rows) <= _NEAREST:
        return set(rows.tolist())
    pose, reach = world.drawn(rows), np.zeros(len(rows))
    if SpriteStore in world.subsystems:
        sizes = world.subsystem(SpriteStore).looks.array.view(LOOK)["size"][rows]
        reach = np.abs(sizes * pose.scales).max(axis=1) / 2
    found = set(indices_of(world.rows_with(Widget))[:_NEAREST].tolist())
    for point in points:
        away = np.abs(pose.positions - point).max(axis=1) - reach
        found.update(rows[away.argsort(kind="stable")[:_NEAREST]].tolist())
    return found


def _box_of(entity: Entity) -> _Box | None:
    unseen = None
    for part in entity.components:
        if isinstance(part, Widget) and part.rect.width:
            return _Box(part.rect, (3, 0), is_on_screen=True, is_placed=False)
        if isinstance(part, Sprite | Text) and part.visible:
            with suppress(TickwrightError):
                width, height = part.size if isinstance(part, Sprite) else part.measure()
                rect = Rect(-part.pivot[0] * width, -part.pivot[1] * height, width, height)
                return _Box(rect, (1 + part.screen, part.layer), part.screen)
        elif isinstance(part, BoxCollider | CapsuleCollider | CircleCollider):
            size = Vec2(
                *[2 * part.radius] * 2 if isinstance(part, CircleCollider) else (part.width, part.height)
            )
            unseen = unseen or _Box(Rect(*(part.offset - size / 2), *size), (0, 0))
        elif isinstance(part, PolygonCollider):
            low, high = np.min(part.points, axis=0), np.max(part.points, axis=0)
            unseen = unseen or _Box(Rect(*(low + part.offset).tolist(), *(high - low).tolist()), (0, 0))
    return unseen


def _corners(entity: Entity, box: _Box, camera: Camera) -> list[Vec2]:
    x, y, width, height = box.rect
    corners = [Vec2(x, y), Vec2(x + width, y), Vec2(x + width, y + height), Vec2(x, y + height)]
    if box.is_placed:
        placement = world_of(entity).poses.placement(row_of(entity), interpolated=True)
        corners = [placement.to_world(corner) for corner in corners]
    return corners if box.is_on_screen else [camera.world_to_screen(corner) for corner in corners]


def _holds(corners: list[Vec2], point: Vec2) -> bool:
    sides = [
        (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x)
        for a, b in zip(corners, [*corners[1:], corners[0]], strict=True)
    ]
    return any(sides) and (min(sides) >= 0 or max(sides) <= 0)
