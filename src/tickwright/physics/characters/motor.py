"""The working half of a `CharacterController`."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from tickwright.core.math import cos, dist, tan, total
from tickwright.core.vec2 import Vec2
from tickwright.physics.bodies.pairs import Meeting
from tickwright.physics.bodies.parts import Body, Part
from tickwright.physics.characters import overlaps
from tickwright.physics.characters.crossings import report_crossings, report_thrusts
from tickwright.physics.characters.history import NEAR, carried
from tickwright.physics.characters.hull import TOUCH, Blocker, Hull, Touch
from tickwright.physics.characters.pushing import Push, push_bodies
from tickwright.physics.characters.surroundings import Surroundings
from tickwright.physics.columns import CHARACTER, DYNAMIC, FARTHEST
from tickwright.physics.convex import DOT, Point, meeting_point, wrap
from tickwright.world.entity import teleports_of

if TYPE_CHECKING:
    from tickwright.physics.characters.controller import CharacterController
    from tickwright.physics.simulation import Simulation

_DROP_DEPTH = 1.0
"""A one-way platform is solid again once the character has fallen this far past its top."""
_LONGEST_PATH = 256


@lru_cache(maxsize=64)
def _slope_limits(degrees: float) -> tuple[float, float]:
    """Return the least upward part of a floor's normal, and a floor's greatest rise for each pixel across."""
    return cos(math.radians(degrees)) - 1e-9, tan(math.radians(degrees))


def finish_step(simulation: Simulation) -> None:
    """Let characters answer what the step has moved, and report the triggers that were passed."""
    if characters := simulation.bodies.characters:
        if len(characters) > 1:
            simulation.history.look_again()
        for _, body in sorted(characters.items()):
            assert body.motor is not None
            body.motor.follow_world()
    if simulation.world.child_count:
        report_thrusts(simulation)
    simulation.history.end_step()


class Motor:
    """Before each move, and after each step, it answers whatever has happened around the hull."""

    def __init__(self, simulation: Simulation, body: Body) -> None:
        self.simulation = simulation
        self.body = body
        self.hull = Hull()
        self.is_crushed = False
        self._around = Surroundings(simulation, self.hull)
        self._controller: CharacterController | None = None
        self._outline = DOT
        """The shape of its colliders. The hull keeps an earlier one until there is room for this."""
        self._is_reshaped = False
        self._teleports = -1
        self._reach = (NEAR, NEAR)
        self._pressing: dict[Touch, Point] = {}
        """The faces that have moved into it, and that it has had no room to give way to."""
        self._pushes: dict[Part, Push] = {}
        self._overrun_until = -1
        """The last step in which it counts as crushed by something that went right through it."""
        self._seen = -1
        self._has_looked = False
        """It has been moved, and so has looked around, since the last step."""

    def fit(self, controller: CharacterController, parts: Sequence[Part]) -> None:
        """Take the shape of the entity's own solid colliders, or else of its children's."""
        self._controller, controller._motor = controller, self
        parts = [part for part in parts if part.entity is self.body.entity] or parts
        self._around.own = parts[0] if parts else None
        if parts and (outline := wrap([part.outline for part in parts])) != self._outline:
            self._outline, self._is_reshaped = outline, True

    def close(self) -> None:
        self._controller, self._pressing, self._pushes, self.hull = None, {}, {}, Hull()
        self._around = Surroundings(self.simulation, self.hull)

    def stands_on(self, body: Body) -> bool:
        return self.hull.ground is not None and self.hull.ground.blocker.part.body is body

    def move(self, dx: float, dy: float) -> Vec2:
        if self._around.own is None:
            if not any(hasattr(part, "trigger") and not part.trigger for part in self.body.entity.components):
                raise ValueError(
                    f"The CharacterController of {self.body.entity} needs a collider that is no trigger."
                )
            return Vec2()
        hull = self.hull
        if self.body.entity.id in self.simulation.travels:
            self._walk_travel()
        self._catch_up(dx, dy)
        x, y = hull.x, hull.y
        (hull.glide if hull.is_top_down else hull.run)(dx, dy)
        self._has_looked = True
        self._push_bodies(dx, dy)
        self._finish(dx, dy)
        if len(hull.path) > _LONGEST_PATH:  # as when it is moved while the game is paused
            self._report_path()
        return Vec2(hull.x - x, hull.y - y)

    def follow_world(self) -> None:
        """Be carried and pushed by what has moved, even if the game does not call `move`."""
        if self._around.own is None:
            return
        if self.body.entity.id in self.simulation.travels:
            self._walk_travel()
        hull, ground = self.hull, self.hull.ground
        has_looked, self._has_looked = self._has_looked, False
        is_calm = self._seen == self.simulation.stamp() and not (ground and ground.blocker.is_soft)
        if has_looked and not is_calm:
            is_calm = self._around.is_unchanged() and self.body.pose()[:2] == (hull.x, hull.y)
        if is_calm and not self.is_crushed:
            hull.met = []
            hull.check_flags()
        else:
            if self._catch_up(0.0, 0.0) and ground:
                hull.snap(TOUCH)
            hull.check_flags()
            self._finish(0.0, 0.0)
        self._report_path()

    def drop_through(self) -> bool:
        hull = self.hull
        if self._around.own is None:
            return False
        self._catch_up(0.0, 0.0)
        below = [b.source for b in hull.blockers if b.one_way and b.cast(hull.x, hull.y, 0.0, _DROP_DEPTH)]
        before, hull.dropped = hull.dropped, hull.dropped + below
        hull.snap(TOUCH)
        is_free = bool(below) and hull.ground is None
        if not is_free:
            hull.dropped = before
        self._finish(0.0, 0.0)
        return is_free

    def _walk_travel(self) -> None:
        """Go back and walk the way that `Entity.move` has taken it, unless that goes with a new shape."""
        transforms, (x, y) = self.simulation.transforms, self.body.pose()[:2]
        dx, dy = transforms.take_travel(self.body.entity)
        if not self._is_reshaped and 0 < abs(dx) + abs(dy) <= FARTHEST:
            transforms.place(self.body.entity, x - dx, y - dy)
            self.move(dx, dy)

    def _catch_up(self, dx: float, dy: float) -> bool:
        """Look around, and answer whatever has happened since the last move. Return whether anything has."""
        hull, around, controller = self.hull, self._around, self._controller
        assert controller is not None
        hull.level, hull.steepest = _slope_limits(controller.max_slope)
        hull.step_height, hull.is_top_down, hull.met = controller.step_height, controller.top_down, []
        goal = self.body.pose()[:2]
        is_placed = self._take_place(goal)
        start = hull.x, hull.y
        ride_x, ride_y = around.ground_travel()
        if dx or dy:
            # Rounded up and kept, so that the same blockers are found from one look to the next.
            across, down = abs(dx) + 2 * abs(dy), abs(dy) + abs(dx) * max(hull.steepest, 1.0)
            self._reach = 4 * (across // 4 + 1) + NEAR, 4 * (down // 4 + 1) + NEAR
        ridden = abs(ride_x) * (1 + hull.steepest) + abs(ride_y)
        reach = self._reach[0] + ridden, self._reach[1] + ridden + hull.step_height
        known, is_unsettled = around.known, is_placed or self.is_crushed or hull.outline != self._outline
        if not (around.look(*reach) or is_unsettled or ridden):
            return False
        looked = around.known
        if ridden:
            around.ride(ride_x, ride_y)
        self._get_clear(start, known, is_placed)
        if hull.outline != self._outline:
            self._report_path()
            overlaps.reshape(around, self._outline, goal[0] - start[0], goal[1] - start[1])
        if around.known is not looked:  # it has looked again, from somewhere else
            around.look(*reach)
        for blocker in hull.blockers:
            is_kept_out = not blocker.one_way and blocker.part.body.role != CHARACTER
            blocker.is_sunk = is_kept_out and blocker.holds(hull.x, hull.y)
        return True

    def _take_place(self, goal: Point) -> bool:
        """Put the hull where game code has put the entity, if it has. Return whether that is so."""
        hull, is_reshaped, teleports = self.hull, self._is_reshaped, self._teleports
        self._is_reshaped, self._teleports = False, teleports_of(self.body.entity)
        if (distance := dist(goal, (hull.x, hull.y))) <= 1e-9:
            return False
        if teleports != self._teleports:
            hull.ground = hull.wall = hull.ceiling = None
        elif is_reshaped and distance <= dist(hull.bounds[:2], hull.bounds[2:]):
            return False  # the move goes with the new shape, as when it crouches
        self._report_path()
        (hull.x, hull.y), hull.path, self._pressing = goal, [goal], {}
        if is_reshaped:
            self._around.set_outline(self._outline)
        return True

    def _get_clear(self, start: Point, known: dict[Part, Blocker], is_placed: bool) -> None:
        """Get out of what has moved, grown or appeared where it is. `known` was around it at `start`."""
        hull, around, step = self.hull, self._around, self.simulation.world.clock.time.step_count
        ground, height = hull.ground, hull.y
        is_ground_changed = ground is not None and ground.blocker not in hull.blockers
        supports = [] if is_placed else overlaps.risen_supports(hull, start, known)
        struck = {} if is_placed else overlaps.strikes(hull, start, self._pressing)
        if struck:
            self._report(struck, 0.0, 0.0)
            if not overlaps.give_way(around, struck):
                self._overrun_until = step + 1
        pushers = [touch.blocker for touch in struck]
        inside = [
            wall for wall in overlaps.walls_of(hull) if wall.holds(hull.x, hull.y) and wall not in pushers
        ]
        if inside and (
            is_placed or any(self._is_new(wall.part) for wall in inside if wall.part not in known)
        ):
            self._report_path()
            overlaps.escape(around)
        elif inside or supports:
            self._report([Touch(wall, *wall.gap(hull.x, hull.y)[1:]) for wall in inside], 0.0, 0.0)
            overlaps.step_out(around, inside + supports)
        depth = overlaps.depth_in(hull, overlaps.walls_of(hull)) if struck or inside else 0.0
        self._pressing = {touch: at for touch, at in struck.items() if depth and not touch.blocker.one_way}
        self.is_crushed = depth > TOUCH or step <= self._overrun_until
        if ground and is_ground_changed and ground.blocker.part.entity.is_alive:
            hull.snap(max(hull.step_height, 1.0))  # it has turned or shrunk, and may have left the feet
        elif hull.y < height and not (is_placed or hull.is_top_down):
            hull.snap(TOUCH)

    def _is_new(self, part: Part) -> bool:
        """Tell whether an unknown part is a tile or a new entity's, and not one that has grown."""
        return part.collider is None or part.entity.id >= self.simulation.history.first_new_id

    def _push_bodies(self, dx: float, dy: float) -> None:
        assert self._controller is not None
        is_pushing = self._pushes or any(touch.blocker.part.body.role == DYNAMIC for touch in self.hull.met)
        if is_pushing and (seconds := self._seconds()):
            force = self._controller.push_force
            self._pushes = push_bodies(self.simulation, self.hull, (dx, dy), seconds, force, self._pushes)

    def _seconds(self) -> float:
        """Return the time that a move takes, as the scene's bodies count it."""
        return self.simulation.world.times.of(None).delta_time

    def _finish(self, dx: float, dy: float) -> None:
        hull = self.hull
        if (hull.x, hull.y) != self.body.pose()[:2]:
            self.simulation.transforms.place(self.body.entity, hull.x, hull.y)
        self._around.note_ground()
        if hull.dropped:
            hull.dropped = [
                each.source
                for each in hull.blockers
                if each.source in hull.dropped
                and dy >= 0
                and each.gap(hull.x, hull.y)[0] > -_DROP_DEPTH
                and hull.y - each.y < each.bounds[3]
            ]
        self._report([*hull.met, hull.ground] if hull.ground else hull.met, dx, dy)
        self._seen = self.simulation.stamp()

    def _report(self, touches: Iterable[Touch], dx: float, dy: float) -> None:
        own, pairs, hull = self._around.own, self.simulation.pairs, self.hull
        assert own is not None
        for blocker, nx, ny in touches:
            if (own.is_heard or blocker.part.is_heard) and not pairs.confirm(own, blocker.part):
                seconds = self._seconds()
                x, y = point = meeting_point(
                    hull.outline.placed(hull.x, hull.y), blocker.part.placed(), nx, ny
                )
                to_x, to_y = carried(point, *blocker.motion) if blocker.motion else point
                closing = (to_x - x - dx) * nx + (to_y - y - dy) * ny
                speed = max(closing, 0.0) / seconds if seconds else 0.0
                pairs.meet(Meeting(own, blocker.part, point, nx, ny, speed))

    def _report_path(self) -> None:
        """Report the triggers passed, and what its own have passed, unless it was too slow to miss any."""
        hull, path = self.hull, self.hull.path
        if len(path) > 1:
            hull.path, length = path[-1:], total(itertools.starmap(dist, itertools.pairwise(path)))
            for part in self.body.parts():
                if length > part.depth:
                    outline = hull.outline if part is self._around.own else part.outline
                    report_crossings(self.simulation, part, [outline.placed(*point) for point in path])
