"""Cameras in a scene file: `camera` is the scene's own, and `cameras` lists those that are added."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from tickwright.fields.checks import to_length, to_number, to_positive, to_rect, to_vector
from tickwright.fields.compound import ListOf
from tickwright.fields.frozen import EMPTY, Frozen
from tickwright.fields.kinds import FLAG, INTEGER, NUMBER, VECTOR, Colour, EntityLink, Flag, Vector
from tickwright.fields.objects import FieldInfo
from tickwright.fields.where import Where
from tickwright.files.spelling import fold
from tickwright.graphics.camera import Camera
from tickwright.graphics.camera_values import (
    MAX_IMAGE_SIDE,
    MAX_LAYERS,
    to_image_size,
    to_layers,
    to_viewport,
)
from tickwright.graphics.cameras import MAX_CAMERAS
from tickwright.graphics.effect_fields import EFFECT
from tickwright.graphics.sprite import Sprite
from tickwright.gui import Picture
from tickwright.scene_files.model import SceneDocument
from tickwright.world.entity import Entity
from tickwright.world.world import World


@dataclass(frozen=True)
class _Viewport(Vector):
    is_rect: bool = True

    allowed = "[x, y, width, height] in fractions of the screen, inside it and not empty"

    def _convert(self, value: Any, where: Where) -> Any:
        return to_viewport(super()._convert(value, where))


@dataclass(frozen=True)
class _ImageSize(Vector):
    allowed = f"two whole numbers from 1 to {MAX_IMAGE_SIDE}, [width, height]"

    def _convert(self, value: Any, where: Where) -> Any:
        return to_image_size(super()._convert(value, where))


_MAX_EFFECTS = 64
CAMERA_FIELDS = (
    FieldInfo("position", Vector(optional=True)),
    FieldInfo("zoom", NUMBER, 1),
    FieldInfo("rotation", NUMBER, 0),
    FieldInfo("bounds", Vector(is_rect=True, optional=True)),
    FieldInfo("follow", EntityLink(optional=True)),
    FieldInfo("smoothing", NUMBER, 0),
    FieldInfo("offset", VECTOR, (0, 0)),
    FieldInfo("dead_zone", VECTOR, (0, 0)),
    FieldInfo("unscaled", FLAG, False),
    FieldInfo("viewport", _Viewport(), (0, 0, 1, 1)),
    FieldInfo("background", Colour(optional=True)),
    FieldInfo("layers", ListOf(INTEGER, MAX_LAYERS, optional=True)),
    FieldInfo("hidden_layers", ListOf(INTEGER, MAX_LAYERS), ()),
    FieldInfo("lit", FLAG, True),
    FieldInfo("listens", Flag(optional=True)),
    FieldInfo("enabled", FLAG, True),
    FieldInfo("effects", ListOf(EFFECT, _MAX_EFFECTS), ()),
)
ADDED_CAMERA_FIELDS = (
    *CAMERA_FIELDS,
    FieldInfo("size", _ImageSize(optional=True)),
    FieldInfo("shown_on", EntityLink(optional=True)),
)
_OF_FOLLOWING = ("smoothing", "offset", "dead_zone", "unscaled")
_CHECKS: dict[str, Callable[[Any, str], object]] = {
    **dict.fromkeys(("position", "offset"), to_vector),
    **dict.fromkeys(("layers", "hidden_layers"), to_layers),
    "zoom": to_positive,
    "rotation": to_number,
    "bounds": to_rect,
    "smoothing": to_length,
    "dead_zone": lambda sides, name: [to_length(side, name) for side in sides],
}


def cameras_in(document: SceneDocument) -> list[Frozen]:
    """Return a document's cameras as written, its own first. One that is no object counts as empty."""
    added = document.settings.lookup("cameras") or ()
    written = (document.settings.lookup("camera"), *(added if isinstance(added, tuple) else (added,)))
    return [each if isinstance(each, Frozen) else EMPTY for each in written[:MAX_CAMERAS]]


def verify_camera(values: Mapping[str, Any], document: SceneDocument, where: Where) -> None:
    """Raise `ConfigError` for what would stop a camera of a document from being set up."""
    for name, check in _CHECKS.items():
        if values.get(name) is not None and (values.get("follow") or name not in _OF_FOLLOWING):
            try:
                check(values[name], name)
            except ValueError as error:
                raise where.error(f": {error}", name) from None
    if link := values.get("shown_on"):
        types = [
            part.type for entity in document.walk() if entity.id == link.id for part in entity.components
        ]
        may_show = any(":" in each or fold(each) in ("sprite", "picture") for each in types)
        if not (values.get("size") and may_show):
            raise where.error(f": {_cannot_show(link.id)}.", "shown_on")


def _cannot_show(id: str) -> str:
    return f"shown_on needs a size, and a Sprite or a Picture on the entity {id!r}"


def set_up_camera(camera: Camera, values: Mapping[str, Any], entities: Mapping[str, Entity]) -> None:
    """Give a camera what a file says of it."""
    for field in CAMERA_FIELDS:
        if field.name not in ("follow", *_OF_FOLLOWING) and values.get(field.name) is not None:
            value = values[field.name]
            # A material has no shader yet while it is being made in the editor.
            setattr(
                camera, field.name, [each for each in value if each] if field.name == "effects" else value
            )
    if follow := values.get("follow"):
        camera.follow(entities[follow.id], **{name: values[name] for name in _OF_FOLLOWING if name in values})


def add_camera(world: World, values: Mapping[str, Any], entities: Mapping[str, Entity]) -> None:
    """Add a camera of a file, and hand its image to the sprite or picture that shows it."""
    camera = world.scene.add_camera(size=values.get("size"))
    set_up_camera(camera, values, entities)
    if link := values.get("shown_on"):
        showing = [part for part in entities[link.id].components if isinstance(part, Sprite | Picture)]
        if camera.image is None or not showing:
            raise ValueError(_cannot_show(link.id))
        for part in showing:
            part.image = camera.image
