"""Reading objects: those of object layers, of templates and of a tile's collision shapes."""

from __future__ import annotations

from tickwright.core.color import Color
from tickwright.core.vec2 import Vec2
from tickwright.maps.tiled.fields import Element
from tickwright.maps.tiled.limits import MAX_POINTS
from tickwright.maps.tiled.model import GID_MASK, ObjectData, Shape, TextData
from tickwright.maps.tiled.properties import NO_PROPERTIES, Project, merge, read_properties

_BLANK = ObjectData(
    0, "", "", "rectangle", Vec2(), Vec2(), 0.0, True, 1.0, 0, (), None, NO_PROPERTIES, NO_PROPERTIES
)
_OUTLINES: tuple[Shape, ...] = ("polygon", "polyline")
_MARKS: tuple[Shape, ...] = ("ellipse", "capsule", "point")


def object_fields(owner: Element, values: object) -> Element:
    """Wrap an object so that errors call it by its id and name."""
    fields = owner.child(values, "an object")
    name = fields.name("name")
    return owner.child(values, f"object {fields.integer('id')}" + (f" ({name!r})" if name else ""))


def read_class(fields: Element) -> str:
    """Read the class, which is saved as "class" by Tiled 1.9 and as "type" by the other versions."""
    return fields.name("class") or fields.name("type")


def read_object(fields: Element, project: Project, template: ObjectData | None = None) -> ObjectData:
    """Read an object. What it does not say itself comes from its template."""
    base = template or _BLANK
    shape, points, text = base.shape, base.points, base.text
    cell = fields.integer("gid", base.cell)
    for kind in _MARKS:
        if fields.flag(kind):
            shape = kind
    for kind in _OUTLINES:
        if kind in fields:
            shape = kind
            points = tuple(
                fields.child(point, kind).point("x", "y") for point in fields.items(kind, MAX_POINTS)
            )
    if "text" in fields:
        shape, text = "text", _read_text(fields.child(fields.values["text"], "text"))
    if cell & GID_MASK:
        shape = "tile"
    elif shape == "tile":
        shape = "rectangle"
    return ObjectData(
        id=fields.integer("id"),
        name=fields.name("name", base.name),
        class_name=read_class(fields) or base.class_name,
        shape=shape,
        position=fields.point("x", "y"),
        size=Vec2(fields.number("width", base.size.x), fields.number("height", base.size.y)),
        rotation=fields.number("rotation", base.rotation),
        visible=fields.flag("visible", base.visible),
        opacity=min(1.0, max(0.0, fields.number("opacity", base.opacity))),
        cell=cell if shape == "tile" else 0,
        points=points,
        text=text,
        defaults=project.defaults(read_class(fields) or base.class_name),
        properties=merge(base.properties, read_properties(fields, project)),
    )


def _read_text(fields: Element) -> TextData:
    return TextData(
        text=fields.text("text"),
        size=fields.number("pixelsize", 16, 1, 1024),
        color=fields.color("color") or Color(0, 0, 0),
        wrap=fields.flag("wrap"),
        horizontal=fields.choice("halign", ("left", "center", "right", "justify")),
        vertical=fields.choice("valign", ("top", "center", "bottom")),
        is_bold=fields.flag("bold"),
    )
