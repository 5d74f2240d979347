"""Where the selected entity's knobs lie on the screen. They step aside, so that each can be grabbed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from tickwright.core.vec2 import Vec2
from tickwright.editor.model import parts
from tickwright.editor.viewport.handles.knob import Knob, Shape, Subject
from tickwright.editor.viewport.handles.table import color_of, shapes_of
from tickwright.editor.viewport.shapes import values_of
from tickwright.physics.colliders import Collider
from tickwright.scene_files.types import engine_type

if TYPE_CHECKING:
    from tickwright.editor.viewport.canvas import Canvas

REACH = 6.5
"""How near to a knob the pointer grabs it, in pixels."""
_APART, _CLEARING, _STRIDE, _MOST_STRIDES = 12, 15, 2, 40


class Figure(NamedTuple):
    """One shape of one component."""

    slot: parts.Slot
    title: str
    color: str
    shape: Shape
    subject: Subject


class Placed(NamedTuple):
    figure: Figure
    knob: Knob
    spot: Vec2
    """Where it is drawn in the widget."""


def figures_of(canvas: Canvas, id: str) -> Iterator[Figure]:
    outline, catalogue = canvas.session.outline, canvas.catalogue
    components, pose = outline.entities[id].components, outline.pose(id)
    slots = parts.slots(components)
    for slot, written in zip(slots, components, strict=True):
        part, own = catalogue.engine_part(written), catalogue.find(written.type)
        if not (own and (info := engine_type(part.type)) and (shapes := shapes_of(info.cls))):
            continue
        is_wanted = canvas.shows_colliders or not issubclass(info.cls, Collider)
        if is_wanted and (values := values_of(info.fields, part.fields)):
            settable = {field.name for field in own.fields}
            number = f" {slot.nth + 1}" if slot.nth or slot._replace(nth=1) in slots else ""
            for shape in shapes:
                subject = shape.prepare(Subject(id, values, settable, pose, canvas.zoom, canvas.preview))
                if settable.issuperset(shape.fields) and all(subject.pose.scale):
                    yield Figure(slot, own.name.rpartition(":")[2] + number, color_of(part), shape, subject)


def place_knobs(canvas: Canvas, figures: Sequence[Figure], clearings: Sequence[Vec2]) -> list[Placed]:
    """Return the knobs that are in view. None lies on another, or at one of the `clearings`."""
    placed: list[Placed] = []
    cells: defaultdict[tuple[float, float], list[Placed]] = defaultdict(list)

    def is_free(new: Placed) -> bool:
        if any(max(map(abs, new.spot - each)) < _CLEARING for each in clearings):
            return False
        x, y = (each // _APART for each in new.spot)
        near = (each for cell in product((x - 1, x, x + 1), (y - 1, y, y + 1)) for each in cells[cell])
        if new.knob.look == "point":  # those of one polygon would no longer show its outline
            near = (each for each in near if each.figure is not new.figure)
        return all(each.spot.distance_to(new.spot) >= _APART for each in near)

    for figure in figures:
        for knob in figure.shape.knobs(figure.subject):
            new = Placed(figure, knob, canvas.to_widget(knob.at))
            if not (
                -REACH < new.spot.x < canvas.width() + REACH and -REACH < new.spot.y < canvas.height() + REACH
            ):
                continue
            stride = (knob.away if knob.away.length else Vec2(-1, 1)).normalized() * _STRIDE
            for _ in range(_MOST_STRIDES):
                if is_free(new):
                    break
                new = new._replace(spot=new.spot + stride)
            placed.append(new)
            cells[new.spot.x // _APART, new.spot.y // _APART].append(new)
    return placed
