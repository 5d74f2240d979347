"""What all handles share: a point to grab, and what dragging it does to a component's fields."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from PySide6.QtGui import QPainterPath

from tickwright.core.placement import Placement
from tickwright.core.vec2 import Vec2
from tickwright.editor.model.edits import tidy
from tickwright.editor.viewport.gizmo import snapped

if TYPE_CHECKING:
    from tickwright.editor.viewport.preview import Preview

ROOMY = 30
"""The pixels that a side needs on the screen to get more than the fewest knobs."""
SIDES = (Vec2(1, 0), Vec2(0, 1), Vec2(-1, 0), Vec2(0, -1))
CORNERS = (Vec2(1, 1), Vec2(-1, 1), Vec2(-1, -1), Vec2(1, -1))
Values = Mapping[str, Any]
Look = Literal["size", "point", "add", "offset", "angle"]


class Aim(NamedTuple):
    """Where in the world a knob is dragged to, and how. A `grid` above 0 snaps."""

    at: Vec2
    grid: float = 0
    is_even: bool = False
    """A size changes on both sides."""


class Change(NamedTuple):
    fields: Values
    reading: str


class Knob(NamedTuple):
    """`drag` and `remove` refuse with `ValueError`, whose message is shown."""

    look: Look
    at: Vec2
    away: Vec2
    """The direction in the world in which it gives way to other handles."""
    tip: str
    drag: Callable[[Aim], Change]
    remove: Callable[[], Change] | None = None


class Subject(NamedTuple):
    """One component of an entity, as the viewport shows it."""

    id: str
    values: Values
    settable: Collection[str]
    """The fields that its class has. A subclass may lack some of its base's."""
    pose: Placement
    zoom: float
    preview: Preview

    @property
    def step(self) -> float:
        """To what lengths are rounded: a whole unit, or less where that is large on the screen."""
        step, pixels = 1.0, self.zoom * max(map(abs, self.pose.scale))
        while step * pixels > 8 and step > 1 / 16:
            step /= 2
        return step

    def landing(self, aim: Aim) -> tuple[Vec2, Vec2]:
        """Return an aim in the entity's own space, and for each axis the step to round its result to."""
        pose = self.pose
        if not aim.grid:
            return pose.to_local(aim.at), Vec2(self.step, self.step)
        if pose.rotation % 90 or pose.shear:  # its sides cannot lie on the grid, so their lengths snap
            return pose.to_local(aim.at), Vec2(*(aim.grid / abs(each) for each in pose.scale))
        return pose.to_local(Vec2(*(snapped(each, aim.grid) for each in aim.at))), Vec2()

    def knob(self, look: Look, at: Vec2, away: Vec2, tip: str, drag: Callable[[Aim], Change]) -> Knob:
        """Return a knob, given its place and direction in the entity's own space."""
        place = self.pose.to_world(at)
        return Knob(look, place, self.pose.to_world(at + away) - place, tip, drag)

    def pixels(self, length: Vec2) -> float:
        """Return how long a stretch of its own space is on the screen."""
        return self.pose.to_world(length).distance_to(self.pose.position) * self.zoom


class Shape:
    """A kind of handle. It is told which fields it edits."""

    fields: tuple[str, ...] = ()
    """A component has no such handle unless it has all of these."""

    def prepare(self, subject: Subject) -> Subject:
        """Return the subject in the space in which the fields count, and with what unset ones stand for."""
        return subject

    def outline(self, values: Values) -> QPainterPath:
        """Return what to draw, in that space."""
        return QPainterPath()

    def knobs(self, subject: Subject) -> Iterable[Knob]:
        raise NotImplementedError


def rounded(number: float, step: float = 0) -> float:
    """Return a number as a file should have it."""
    return plain(tidy(snapped(number, step) if step else number))


def plain(number: float) -> float:
    return int(number) if number % 1 == 0 else number


def spelled(numbers: Iterable[float], between: str = ", ") -> str:
    return between.join(f"{tidy(number):.10g}" for number in numbers)
