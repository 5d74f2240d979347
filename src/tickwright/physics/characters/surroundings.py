"""What is around a character, and how that has moved since it last looked."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tickwright.core.math import dist
from tickwright.core.vec2 import Vec2
from tickwright.physics.bodies.parts import Part
from tickwright.physics.characters.history import carried
from tickwright.physics.characters.hull import Blocker, Hull
from tickwright.physics.columns import CHARACTER, STATIC
from tickwright.physics.convex import Convex, Point, Pose, swept
from tickwright.world.entity import Entity, placement_of, teleports_of

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation


class Surroundings:
    """Gives a hull its blockers, and keeps them from one look to the next since they are costly to make."""

    def __init__(self, simulation: Simulation, hull: Hull) -> None:
        self.simulation = simulation
        self.hull = hull
        self.own: Part | None = None
        """The part in whose name the character collides. None while it is scaled to nothing."""
        self.known: dict[Part, Blocker] = {}
        self._version = -1
        self._ground: tuple[Entity, Pose, int] | None = None
        """The ground, its pose and its count of teleports, as they were when the character last stood."""

    def set_outline(self, outline: Convex) -> None:
        self.hull.outline, self.hull.bounds, self.known = outline, outline.bounds(), {}

    def look(self, reach_x: float, reach_y: float | None = None) -> bool:
        """Gather the blockers within reach. Return whether any is new or has moved, or the ground is gone."""
        hull, own, history = self.hull, self.own, self.simulation.history
        assert own is not None
        reach_y = reach_x if reach_y is None else reach_y
        (left, top, right, bottom), x, y = hull.bounds, hull.x, hull.y
        bounds = (x + left - reach_x, y + top - reach_y, x + right + reach_x, y + bottom + reach_y)
        blockers: dict[Part, Blocker] = {}
        has_changed = False
        for part in self.simulation.index.around(own, bounds) + history.fast_parts(bounds):
            if part.trigger or part in blockers or not own.meets(part):
                continue
            if own.body.connections and own.body.is_joined_to(part.body):
                continue
            blocker, motion = self.known.get(part), None
            if blocker is None:
                blocker, motion, has_changed = Blocker(hull.outline, part), history.motion(part), True
            elif part.body.role != STATIC:
                before, now, teleports = (
                    (blocker.x, blocker.y, blocker.angle),
                    part.body.pose(),
                    blocker.teleports,
                )
                blocker = blocker if before[2] == now[2] else Blocker(hull.outline, part)
                blocker.x, blocker.y, blocker.teleports = now[0], now[1], teleports_of(part.entity)
                motion = (before, now) if teleports == blocker.teleports else None
                has_changed |= before != now
            blocker.motion = motion if motion and motion[0] != motion[1] else None
            blockers[part] = blocker
        self.known, hull.blockers = blockers, list(blockers.values())
        self._version = self.simulation.bodies.version
        return has_changed or (hull.ground is not None and hull.ground.blocker.part not in blockers)

    def is_unchanged(self) -> bool:
        """Tell, without a look, that nothing has come to the hull since one that was made in this step."""
        hull, simulation = self.hull, self.simulation
        if self._version != simulation.bodies.version:
            return False
        for each in hull.blockers:
            if each.part.body.role != STATIC and each.part.body.pose() != (each.x, each.y, each.angle):
                return False
        # What lay beyond the look can have come only if it is fast.
        bounds = swept((hull.x, hull.y), (hull.x, hull.y), 0.0, hull.outline)
        return all(
            part.trigger or part.body.role >= CHARACTER for part in simulation.history.fast_parts(bounds)
        )

    def note_ground(self) -> None:
        entity = self.hull.ground.blocker.part.entity if self.hull.ground else None
        self._ground = (entity, self._pose_of(entity), teleports_of(entity)) if entity else None

    def ground_travel(self) -> Point:
        """Return how far the ground has taken the spot under the feet since `note_ground`."""
        if self._ground is None or self.hull.ground is None:
            return 0.0, 0.0
        entity, before, teleports = self._ground
        if not entity.is_alive or teleports_of(entity) != teleports:
            return 0.0, 0.0
        now = self._pose_of(entity)
        if now[2] == before[2]:
            return now[0] - before[0], now[1] - before[1]
        foot = Vec2(self.hull.x, self.hull.y + self.hull.bounds[3])
        return Vec2(*carried(foot, before, now)) - foot

    def ride(self, dx: float, dy: float) -> None:
        """Go with the ground. What has moved just as it has, like the rest of a lift, is not in the way."""
        hull, everything = self.hull, self.hull.blockers
        assert self._ground is not None
        x, y = hull.x, hull.y + hull.bounds[3]
        hull.blockers = [
            each
            for each in everything
            if each.part.entity is not self._ground[0]
            and not (each.motion and dist(carried((x, y), *each.motion), (x + dx, y + dy)) < 1e-6)
        ]
        hull.slide(dx, dy, climb=bool(dx))
        hull.blockers = everything

    def _pose_of(self, entity: Entity) -> Pose:
        member = self.simulation.bodies.members.get(entity.id)
        if member is not None and member.body.entity is entity:
            return member.body.pose()
        position, angle, *_ = placement_of(entity)
        return *position, angle
