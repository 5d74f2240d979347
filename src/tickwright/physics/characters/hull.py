"""Collide and slide: how a character's shape moves among obstacles. This is geometry only."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from tickwright.physics.columns import CHARACTER, DYNAMIC
from tickwright.physics.convex import DOT, Convex, Point, Pose
from tickwright.physics.obstacle import GRAZE, Entry, Obstacle
from tickwright.world.entity import teleports_of

if TYPE_CHECKING:
    from tickwright.physics.bodies.parts import Part

TOUCH = 0.01
"""A surface this near, in pixels, is being touched."""
_OVERHEAD = 0.98
_MAX_SLIDES = 6
_MAX_STRIDES = 256


class Blocker(Obstacle):
    """One part of a solid collider, as one character sees it."""

    __slots__ = ("angle", "is_soft", "is_sunk", "motion", "one_way", "part", "teleports")

    def __init__(self, moving: Convex, part: Part) -> None:
        x, y, self.angle = part.body.pose()
        super().__init__(moving, part.outline.placed(0, 0, self.angle) if self.angle else part.outline, x, y)
        self.part = part
        self.one_way = part.one_way
        self.teleports = teleports_of(part.entity)
        self.is_soft = part.body.role >= CHARACTER
        """It stops the character, but never pushes it."""
        self.is_sunk = False
        """The character is in it, and may move only outward."""
        self.motion: tuple[Pose, Pose] | None = None
        """From where to where it has gone since the character last looked."""

    @property
    def source(self) -> object:
        """What stays the same when a collider's size changes, and its parts are made anew."""
        return self.part.collider or self.part

    def holds(self, x: float, y: float) -> bool:
        """Tell whether a character at this place is deeper in it than a touch."""
        return self.is_near(x, y, -GRAZE / 2) and self.gap(x, y)[0] < -GRAZE / 2


class Touch(NamedTuple):
    """A surface that stopped or carries the character. The normal points at the character."""

    blocker: Blocker
    nx: float
    ny: float


class Hull:
    """A convex shape that is moved through `blockers`, never into one, and what it met on the way."""

    def __init__(self) -> None:
        self.x = self.y = math.nan
        self.outline, self.bounds = DOT, DOT.bounds()
        self.blockers: list[Blocker] = []
        self.ground: Touch | None = None
        self.wall: Touch | None = None
        self.ceiling: Touch | None = None
        self.met: list[Touch] = []
        self.path: list[Point] = []
        self.dropped: list[object] = []
        """The sources of the one-way platforms that it is falling through."""
        self.step_height = 0.0
        self.level = 0.0
        """The cosine of the steepest slope that can be walked."""
        self.steepest = 0.0
        """Its tangent."""
        self.is_top_down = False

    def is_floor(self, ny: float) -> bool:
        """Tell whether a surface with this normal can be stood on."""
        return ny <= -self.level and not self.is_top_down

    def cast(self, dx: float, dy: float) -> tuple[Blocker, Entry] | None:
        """Return what a move would meet first. Of surfaces that are level, the present ground is kept."""
        x, y = self.x, self.y
        found = None
        first = math.inf
        ground = self.ground.blocker if self.ground else None
        for blocker in self.blockers:
            if blocker.is_sunk:
                gap, nx, ny = blocker.gap(x, y)
                entry = Entry(-1.0, 0.0, nx, ny) if gap < 0 and nx * dx + ny * dy < -1e-9 else None
                entry = entry or blocker.cast(x, y, dx, dy)
            else:
                entry = blocker.cast(x, y, dx, dy)
            if entry is None or entry.deep > first + (1e-9 if blocker is ground else -1e-9):
                continue
            if (
                entry.ny > _OVERHEAD
                and dy >= 0
                and blocker.part.body.role == DYNAMIC
                and not self.is_top_down
            ):
                continue  # a body that lies on its head is never quite level, and must not wedge it
            if dy > 0 and -self.level < entry.ny < 0 and not blocker.radius:
                entry = self._on_top(blocker, entry, dx, dy)
            if blocker.one_way and (entry.ny > -max(self.level, 0.1) or blocker.source in self.dropped):
                continue
            first, found = entry.deep, (blocker, entry)
        return found

    def _on_top(self, blocker: Blocker, entry: Entry, dx: float, dy: float) -> Entry:
        """A pointed foot that comes down exactly on a corner, as at a seam, lands on the level side."""
        x, y = self.x + dx * entry.fraction - blocker.x, self.y + dy * entry.fraction - blocker.y
        for nx, ny, offset in blocker.planes:
            if self.is_floor(ny) and nx * x + ny * y > offset - 2 * GRAZE and nx * dx + ny * dy < 0:
                return entry._replace(nx=nx, ny=ny)
        return entry

    def advance(self, dx: float, dy: float) -> tuple[Touch | None, float]:
        """Move until something is in the way. Return it, and the share of the move that is left."""
        found = self.cast(dx, dy)
        fraction = found[1].fraction if found else 1.0
        if fraction:
            self.x += dx * fraction
            self.y += dy * fraction
            self.path.append((self.x, self.y))
        return (Touch(found[0], found[1].nx, found[1].ny) if found else None), 1 - fraction

    def run(self, dx: float, dy: float) -> None:
        """Move as seen from the side: along the ground while on it, else through the air."""
        # A move along one axis keeps what the other found, so that x and y can be moved in turn.
        self.wall, self.ceiling = None if dx else self.wall, None if dy else self.ceiling
        if self.ground and dy >= 0:
            left = self._walk(dx)
            if not self.ground:
                self._fly(dx * left, dy * (left or 1.0))
        else:
            self.ground = None
            self._fly(dx, dy)
        if not self.ground and dy >= 0:
            self.snap(TOUCH)
        self.check_flags()

    def glide(self, dx: float, dy: float) -> None:
        """Move as seen from above, where every surface is a wall."""
        self.ground = self.ceiling = None
        if self.wall and self.wall.nx * dx + self.wall.ny * dy > 0:
            self.wall = None
        for touch in self.slide(dx, dy):
            self.wall = touch
            self.met.append(touch)
        self.check_flags()

    def slide(self, dx: float, dy: float, *, climb: bool = False) -> list[Touch]:
        """Move, sliding along what is in the way. With `climb`, slopes take nothing from `dx`."""
        touches: list[Touch] = []
        for _ in range(_MAX_SLIDES):
            touch, left = self.advance(dx, dy)
            if touch is None:
                break
            _, nx, ny = touch
            dx, dy = dx * left, dy * left
            if climb and self.is_floor(ny):
                dy = -dx * nx / ny
            else:
                inward = dx * nx + dy * ny
                dx, dy = dx - nx * inward, dy - ny * inward
            wedged = bool(touches) and dx * touches[-1].nx + dy * touches[-1].ny < -1e-9
            touches.append(touch)
            if wedged or abs(dx) + abs(dy) < 1e-9:
                break
        return touches

    def snap(self, distance: float) -> None:
        """Stand on the ground if there is some within `distance` below; else stay, in the air."""
        found = self.cast(0.0, distance + 2 * GRAZE)
        self.ground = None
        if found:
            blocker, entry = found
            touch = Touch(blocker, entry.nx, entry.ny)
            if self._is_ground(touch):
                drop = (distance + 2 * GRAZE) * entry.fraction
                if drop > 1e-9:
                    self.y += drop
                    self.path.append((self.x, self.y))
                self.ground = touch

    def check_flags(self) -> None:
        """Forget a wall or a ceiling from an earlier move that is no longer touched."""
        if self.wall and self.wall not in self.met and not self._touches(self.wall.blocker):
            self.wall = None
        if self.ceiling and self.ceiling not in self.met and not self._touches(self.ceiling.blocker):
            self.ceiling = None

    def _touches(self, blocker: Blocker) -> bool:
        return blocker in self.blockers and blocker.gap(self.x, self.y)[0] <= TOUCH

    def _is_ground(self, touch: Touch) -> bool:
        if touch.ny <= -self.level:
            return True
        # A round foot meets the edge of a step at a steep angle, though the step's top is level.
        if (
            not self.outline.radius
            or touch.ny > -0.1
            or self.outline.radius * (1 + touch.ny) > self.step_height + TOUCH
        ):
            return False
        blocker = touch.blocker
        corner = blocker.core.nearest(self.x - blocker.x, self.y - blocker.y)
        return blocker.radius == self.outline.radius and any(
            ny <= -self.level and nx * corner[0] + ny * corner[1] > offset - 1e-6
            for nx, ny, offset in blocker.planes
        )

    def _fly(self, dx: float, dy: float) -> None:
        before: Touch | None = None
        falling = dy > 0
        for _ in range(_MAX_SLIDES):
            if abs(dx) + abs(dy) < 1e-9:
                return
            touch, left = self.advance(dx, dy)
            if touch is None:
                return
            self.met.append(touch)
            _, nx, ny = touch
            dx, dy = dx * left, dy * left
            if ny <= -self.level or (dy >= 0 and self._is_ground(touch)):
                self.ground = touch
                self._leave_ledge(dx)
                return
            if ny >= self.level:
                self.ceiling = touch
                dy = max(dy, 0.0)
            else:
                self.wall = touch
                if ny < 0 and dx * nx < 0:
                    dx = 0.0  # pushing at a steep slope must neither climb it nor cling to it
            inward = min(dx * nx + dy * ny, 0.0)
            dx, dy = dx - nx * inward, dy - ny * inward
            if before and dx * before.nx + dy * before.ny < -1e-9:
                if falling and before.nx * nx < 0 and min(before.ny, ny) < 0:
                    self.ground = touch  # caught between two steep sides, and able to jump out
                return
            before = touch

    def _leave_ledge(self, dx: float) -> None:
        left = self._walk(dx) if dx else 0.0
        if left and not self.ground:
            self.met += self.slide(dx * left, 0.0)

    def _walk(self, dx: float) -> float:
        """Follow the ground. Return the share of `dx` that is left if the ground ends."""
        longest = max((self.bounds[2] - self.bounds[0]) / 2, 2.0)  # before it looks for the ground again
        strides = min(max(math.ceil(abs(dx) / longest), 1), _MAX_STRIDES)
        length = dx / strides
        reach = max(self.step_height, abs(length) * self.steepest, TOUCH)
        for index in range(strides):
            top = self.y
            free = self._stride(length) if length else True
            self.snap(reach + max(top - self.y, 0.0) if length else TOUCH)
            if not free:
                return 0.0
            if not self.ground:
                return 1 - (index + 1) / strides
        return 0.0

    def _stride(self, dx: float) -> bool:
        dy = 0.0
        for _ in range(_MAX_SLIDES):
            touch, left = self.advance(dx, dy)
            if touch is None:
                return True
            dx *= left
            if touch.ny <= -self.level:
                dy = -dx * touch.nx / touch.ny
            elif dy < 0 < touch.ny:
                dy = 0.0  # past the crest of a slope, under a low roof
            elif self._step_up(dx):
                return True
            else:
                self.wall = touch
                self.met.append(touch)
                return False
        return False

    def _step_up(self, dx: float) -> bool:
        if not self.step_height or not self.ground:
            return False
        x, y, length = self.x, self.y, len(self.path)
        foot = y - self.outline.radius * (1 + self.ground.ny)
        self.advance(0.0, -self.step_height)
        _, left = self.advance(dx, 0.0)
        if not left or abs(self.x - x) > TOUCH:
            touch, _ = self.advance(0.0, y - self.y + TOUCH)
            if (
                touch
                and self._is_ground(touch)
                and foot - (self.y - self.outline.radius * (1 + touch.ny)) <= self.step_height + TOUCH
            ):
                self.ground = touch
                return True
        self.x, self.y = x, y
        del self.path[length:]
        return False
