"""Which fields get which handles. A class has those of its nearest base that is listed."""

from __future__ import annotations

from PySide6.QtGui import QPainterPath

from tickwright.editor.look import theme
from tickwright.editor.viewport.handles.figures import Box, Circle, Offset, Polygon
from tickwright.editor.viewport.handles.knob import Shape
from tickwright.editor.viewport.handles.lights import Beam, ShadowBox, ShadowPolygon
from tickwright.editor.viewport.handles.widgets import WidgetBox
from tickwright.editor.viewport.shapes import type_below, values_of
from tickwright.graphics import Light, ParticleEmitter, ShadowCaster
from tickwright.gui import Widget
from tickwright.physics.colliders import (
    BoxCollider,
    CapsuleCollider,
    CircleCollider,
    Collider,
    PolygonCollider,
)
from tickwright.scene_files.model import ComponentData

_OFFSET = Offset("offset")
HANDLES: dict[type, tuple[Shape, ...]] = {
    BoxCollider: (Box("width", "height", offset="offset"), _OFFSET),
    CapsuleCollider: (Box("width", "height", offset="offset", is_round=True), _OFFSET),
    CircleCollider: (Circle("radius", offset="offset"), _OFFSET),
    PolygonCollider: (Polygon("points", PolygonCollider, fewest=3, offset="offset"), _OFFSET),
    Light: (Beam("radius", "cone", "direction"),),
    ShadowCaster: (
        ShadowBox("size"),
        ShadowPolygon("points", lambda points: ShadowCaster(points=points), fewest=2),
    ),
    ParticleEmitter: (Box("area", may_be_flat=True),),
    Widget: (WidgetBox(),),
}
_COLORS = {Collider: theme.GOOD, Light: theme.WARNING, ShadowCaster: theme.PREFAB}


def shapes_of(cls: type) -> tuple[Shape, ...]:
    return next((HANDLES[base] for base in cls.__mro__ if base in HANDLES), ())


def color_of(part: ComponentData) -> str:
    if part.fields.lookup("trigger"):
        return theme.WARNING
    return next((color for cls, color in _COLORS.items() if type_below(cls, part.type)), theme.ACCENT)


def collider_path(part: ComponentData) -> QPainterPath | None:
    """Return a collider's outline in its entity's space, or None for any other component."""
    info = type_below(Collider, part.type)
    if info is None or (values := values_of(info.fields, part.fields)) is None:
        return None
    return shapes_of(info.cls)[0].outline(values)
