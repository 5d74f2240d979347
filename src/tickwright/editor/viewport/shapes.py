"""Where things are in the world, as shapes that can be drawn and hit."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF, QTransform

from tickwright.core.color import Color
from tickwright.core.errors import ConfigError, TickwrightError
from tickwright.core.placement import Placement
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.editor.model.outline import Outline
from tickwright.fields.frozen import Frozen
from tickwright.fields.kinds import COLOR, EntityId
from tickwright.fields.objects import FieldInfo, read_fields
from tickwright.fields.where import QUIETLY
from tickwright.logic import CameraTarget
from tickwright.scene_files.cameras import ADDED_CAMERA_FIELDS, cameras_in
from tickwright.scene_files.model import SceneDocument
from tickwright.scene_files.types import engine_type
from tickwright.world.catalogue import TypeInfo


def point(at: VecLike) -> QPointF:
    return QPointF(at[0], at[1])


def transform_of(pose: Placement) -> QTransform:
    stretch = QTransform(pose.scale.x, 0, pose.shear, pose.scale.y, 0, 0)
    return stretch * QTransform().translate(*pose.position).rotate(pose.rotation)


def values_of(fields: tuple[FieldInfo, ...], given: Any) -> dict[str, Any] | None:
    """Return fields with their defaults filled in, or None if the file's cannot be read."""
    try:
        values = read_fields(fields, given if isinstance(given, Frozen) else {}, QUIETLY)
    except ConfigError:
        return None
    return {field.name: field.default for field in fields} | values


@lru_cache(maxsize=1024)
def type_below(base: type, name: str) -> TypeInfo | None:
    """Return the engine's component that a file calls `name`, if it is a subclass of `base`."""
    info = engine_type(name)
    return info if info and issubclass(info.cls, base) else None


def ambient_of(document: SceneDocument) -> Color:
    try:
        ambient: Color = COLOR.read(document.settings.lookup("ambient_light"), "")
    except TickwrightError:
        return Color.parse("white")
    return ambient


def camera_frames(
    outline: Outline, screen: Vec2, map_edges: Rect | None = None
) -> list[tuple[QPolygonF, Vec2]]:
    """Return the part of the world that each camera shows at the start, and its size on the screen."""
    defaults = {field.name: field.default for field in ADDED_CAMERA_FIELDS}
    cameras = [values_of(ADDED_CAMERA_FIELDS, camera) or defaults for camera in cameras_in(outline.document)]
    for id, entity in outline.entities.items():
        for part in entity.components:
            if (info := type_below(CameraTarget, part.type)) and (
                target := values_of(info.fields, part.fields)
            ):
                bounds = cameras[0]["bounds"] or (map_edges if target["within_map"] else None)
                cameras[0] = cameras[0] | {
                    "follow": EntityId(id),
                    "offset": target["offset"],
                    "bounds": bounds,
                }
    return [_camera_frame(camera, outline, screen) for camera in cameras]


def _camera_frame(camera: dict[str, Any], outline: Outline, screen: Vec2) -> tuple[QPolygonF, Vec2]:
    width, height = camera["size"] or screen
    size = Vec2(width * camera["viewport"][2], height * camera["viewport"][3])
    middle, zoom = camera["position"] or screen / 2, camera["zoom"] if camera["zoom"] > 0 else 1
    if camera["follow"] and camera["follow"].id in outline.entities:
        middle = outline.pose(camera["follow"].id).position + camera["offset"]
    if bounds := camera["bounds"]:
        half = size / (2 * zoom)
        ranges = [(bounds[at] + half[at], bounds[at] + bounds[at + 2] - half[at]) for at in (0, 1)]
        middle = Vec2(
            *(min(max(v, a), b) if a <= b else (a + b) / 2 for v, (a, b) in zip(middle, ranges, strict=True))
        )
    place = transform_of(Placement(middle, camera["rotation"], Vec2(1 / zoom, 1 / zoom)))
    return place.map(QPolygonF(QRectF(-size.x / 2, -size.y / 2, size.x, size.y))), size
