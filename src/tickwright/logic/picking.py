"""Whether the pointer is on an entity."""

from __future__ import annotations

from tickwright.graphics.camera_values import WHOLE
from tickwright.graphics.cameras import Cameras
from tickwright.graphics.sprite import Sprite
from tickwright.graphics.text import Text
from tickwright.physics.colliders import Collider
from tickwright.world.entity import Entity, placement_of, world_of


def is_under_pointer(entity: Entity) -> bool:
    """Test the entity's colliders. If it has none, test the rectangle of its visible sprite or text."""
    scene = entity.scene
    on_screen = scene.game.input.pointer_screen
    camera = world_of(entity).resource(Cameras).nearest(on_screen)
    in_world = camera.screen_to_world(on_screen)
    is_shown = camera.enabled and (camera.viewport == WHOLE or camera.screen_rect.contains(on_screen))
    if entity.has(Collider):
        return is_shown and entity in scene.physics.query_point(in_world)
    placement = placement_of(entity)
    if not all(placement.scale):
        return False
    for part in entity.components:
        if isinstance(part, Sprite | Text) and part.visible:
            if not (part.screen or (is_shown and camera.shows_layer(part.layer))):
                continue
            width, height = part.size if isinstance(part, Sprite) else part.measure()
            x, y = placement.to_local(on_screen if part.screen else in_world)
            x, y = x + part.pivot[0] * width, y + part.pivot[1] * height
            if 0 <= x <= width and 0 <= y <= height:
                return True
    return False
