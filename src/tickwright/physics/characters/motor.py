"""Joining a character's walker to the scene: what is around it, what carries it, what it reports."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tickwright.core.vec2 import Vec2
from tickwright.physics.bodies.pairs import Meeting
from tickwright.physics.bodies.parts import OVERLAP, Body, Part, to_local
from tickwright.physics.characters import unstick
from tickwright.physics.characters.walker import TOUCH, Block, Touch, Walker
from tickwright.physics.columns import CHARACTER, DYNAMIC, STATIC
from tickwright.physics.convex import Convex, Point, hull, meeting_point
from tickwright.world.entity import Entity, row_of, teleports_of, world_of

if TYPE_CHECKING:
    from tickwright.physics.characters.controller import CharacterController
    from tickwright.physics.simulation import Simulation

_MARGIN = 4.0
_DROP_DEPTH = 1.0
"""A one-way platform is solid again once the character has fallen this far past its top."""


class Motor:
    """The working half of a `CharacterController`."""

    def __init__(self, simulation: Simulation, body: Body) -> None:
        self.simulation = simulation
        self.body = body
        self.walker = Walker()
        self.walker.x = math.nan
        self.is_crushed = False
        self._controller: CharacterController | None = None
        self._part: Part | None = None
        self._outline = Convex(((0.0, 0.0),))
        self._bounds = self._outline.bounds()
        self._blocks: dict[int, Block] = {}
        """What was near when it last looked, by serial."""
        self._triggers: list[Block] = []
        self._ride: tuple[Entity, tuple[float, float, float], int] | None = None
        """The ground, its pose and its count of teleports, as they were when it last stood there."""
        self._reach = (_MARGIN, _MARGIN)
        self._max_slope = math.nan
        self._seen = -1
        self._is_reshaped = True
        self._teleports = teleports_of(body.entity)

    def fit(self, controller: CharacterController, parts: Sequence[Part]) -> None:
        """Take the shape of the entity's own solid colliders, or else of its children's."""
        self._controller, controller._motor = controller, self
        parts = [part for part in parts if part.entity is self.body.entity] or parts
        self._part = parts[0] if parts else None
        outline = _wrap([part.outline for part in parts]) if parts else self._outline
        if outline != self._outline:
            self._outline, self._bounds, self._blocks = outline, outline.bounds(), {}
            self._is_reshaped = True
            self.walker.roundness = outline.radius
            self.walker.stride = max((self._bounds[2] - self._bounds[0]) / 2, 2.0)

    def close(self) -> None:
        self._controller = self._part = self._ride = None
        self._blocks, self._triggers, self.walker = {}, [], Walker()

    def move(self, dx: float, dy: float) -> Vec2:
        if self._part is None:
            if not any(hasattr(part, "trigger") and not part.trigger for part in self.body.entity.components):
                raise ValueError(
                    f"The CharacterController of {self.body.entity} needs a collider that is no trigger."
                )
            return Vec2()  # scaled to nothing
        assert self._controller is not None
        walker = self.walker
        self._catch_up(dx, dy)
        x, y = walker.x, walker.y
        if self._controller.top_down:
            walker.glide(dx, dy)
        else:
            walker.run(dx, dy)
        self._shove(dx, dy)
        self._finish(dx, dy)
        return Vec2(walker.x - x, walker.y - y)

    def follow_world(self) -> None:
        """Be carried and pushed by what has moved, even if the game does not call `move`."""
        ground = self.walker.ground
        is_calm = self._seen == self.simulation.stamp()
        if self._part is None:
            return
        if is_calm and not (ground and ground.block.soft):
            self.walker.met = []
            self.walker.check_flags()
            return
        if self._catch_up(0.0, 0.0) and ground:
            self.walker.snap(TOUCH)
        self.walker.check_flags()
        self._finish(0.0, 0.0)

    def drop_through(self) -> bool:
        walker = self.walker
        if self._part is None:
            return False
        self._catch_up(0.0, 0.0)
        below = [b for b in walker.blocks if b.one_way and b.cast(walker.x, walker.y, 0.0, _DROP_DEPTH)]
        before = list(walker.dropped)
        walker.dropped += [block.part for block in below]
        walker.snap(TOUCH)
        is_free = bool(below) and walker.ground is None
        if not is_free:
            walker.dropped = before
        self._finish(0.0, 0.0)
        return is_free

    def _catch_up(self, dx: float, dy: float) -> bool:
        """Look around, and answer whatever has happened since the last move. Return whether anything has."""
        walker, controller = self.walker, self._controller
        assert controller is not None
        walker.step_height = controller.step_height
        if self._max_slope != controller.max_slope:
            self._max_slope, slope = controller.max_slope, math.radians(controller.max_slope)
            walker.level, walker.steepest = math.cos(slope) - 1e-9, math.tan(slope)
        x, y, _ = self.body.pose()
        is_placed = abs(x - walker.x) + abs(y - walker.y) > 1e-9 or math.isnan(walker.x)
        if is_placed and self._teleports != teleports_of(self.body.entity):
            self._teleports = teleports_of(self.body.entity)
            walker.ground = walker.wall = walker.ceiling = self._ride = None
        walker.x, walker.y, walker.met, walker.path = x, y, [], [(x, y)]
        carry_x, carry_y = self._carry()
        if dx or dy:
            # Rounded up and kept, so that the same blocks are found from one look to the next.
            across, down = abs(dx) + 2 * abs(dy), abs(dy) + abs(dx) * max(walker.steepest, 1.0)
            self._reach = _MARGIN * (across // _MARGIN + 2), _MARGIN * (down // _MARGIN + 2)
        carried = abs(carry_x) * (1 + walker.steepest) + abs(carry_y)
        reach = self._reach[0] + carried, self._reach[1] + carried + walker.step_height
        has_changed = self._look(*reach) or is_placed or self._is_reshaped
        if not (has_changed or carry_x or carry_y or self.is_crushed):
            return False
        if (carry_x or carry_y) and self._ride:
            self._be_carried(carry_x, carry_y, self._ride[0])
        if self._get_clear(is_placed or self._is_reshaped):
            self._look(*reach)
        self._is_reshaped = False
        for block in walker.blocks:
            is_kept_out = not block.one_way and block.part.body.role != CHARACTER
            block.sunk = is_kept_out and unstick.is_inside(block, walker.x, walker.y)
        return True

    def _look(self, reach_x: float, reach_y: float) -> bool:
        """Gather the blocks within reach. Return whether any is new or has moved, or the ground is gone."""
        walker, own, known = self.walker, self._part, self._blocks
        assert own is not None
        left, top, right, bottom = self._bounds
        x, y = walker.x, walker.y
        bounds = (x + left - reach_x, y + top - reach_y, x + right + reach_x, y + bottom + reach_y)
        blocks: dict[int, Block] = {}
        walker.blocks, self._triggers = [], []
        has_changed = False
        for part in self.simulation.index.near(bounds, own.mask):
            if not own.meets(part) or (self.body.connections and self.body.is_joined_to(part.body)):
                continue
            block = known.get(part.serial)
            if block is None or part.body.role != STATIC:
                at_x, at_y, angle = part.body.pose()
                shift = (at_x - block.x, at_y - block.y) if block else (0.0, 0.0)
                if block is None or block.angle != angle:
                    block, has_changed = Block(self._outline, part, at_x, at_y, angle), True
                block.x, block.y, block.shift = at_x, at_y, shift
                has_changed |= shift != (0.0, 0.0)
            blocks[part.serial] = block
            (self._triggers if part.trigger else walker.blocks).append(block)
        self._blocks = blocks
        return has_changed or (walker.ground is not None and walker.ground.block.part.serial not in blocks)

    def _carry(self) -> tuple[float, float]:
        """Return how far the ground has taken the spot under its feet."""
        if self._ride is None:
            return 0.0, 0.0
        entity, before, teleports = self._ride
        if not entity.is_alive or teleports_of(entity) != teleports:
            return 0.0, 0.0
        x, y, angle = self._pose_of(entity)
        if angle == before[2]:
            return x - before[0], y - before[1]
        foot = Vec2(self.walker.x, self.walker.y + self._bounds[3])
        return to_local(foot, *before).rotated(angle) + Vec2(x, y) - foot

    def _pose_of(self, entity: Entity) -> tuple[float, float, float]:
        member = self.simulation.bodies.members.get(entity.id)
        if member is not None and member.body.entity is entity:
            return member.body.pose()
        position, angle, _ = world_of(entity).poses.of_row(row_of(entity), interpolated=False)
        return *position, angle

    def _be_carried(self, dx: float, dy: float, ground: Entity) -> None:
        walker = self.walker
        everything = walker.blocks
        walker.blocks = [block for block in everything if block.part.entity is not ground]
        walker.slide(dx, dy, climb=bool(dx))
        walker.blocks = everything
        if walker.ground and walker.ground.block not in everything:
            # The ground has turned, so that a corner of the character may have left it or sunk in.
            for block in everything:
                if block.part.entity is ground and unstick.is_inside(block, walker.x, walker.y):
                    depth = block.exit_distance(walker.x, walker.y, 0.0, -1.0)
                    walker.advance(0.0, -depth if depth <= walker.stride else 0.0)
            walker.snap(max(walker.step_height, 1.0))

    def _get_clear(self, is_placed: bool) -> bool:
        """Get out of whatever it is in. Return whether that moved it."""
        walker = self.walker
        before = walker.x, walker.y
        for block in walker.blocks:
            if block.one_way and block.shift != (0.0, 0.0):
                unstick.ride_up(walker, block)
        walls = unstick.walls_at(walker, walker.x, walker.y)
        is_buried = any(b.part.body.role == STATIC and b.gap(walker.x, walker.y)[0] < -TOUCH for b in walls)
        if is_buried or (walls and is_placed):
            unstick.escape(walker, lambda radius: self._look(radius, radius))
            walker.path = [(walker.x, walker.y)]
            walls = unstick.walls_at(walker, walker.x, walker.y)
        elif walls:
            pushes = [Touch(block, *block.gap(walker.x, walker.y)[1:]) for block in walls]
            self._report(pushes, 0.0, 0.0)
            unstick.give_way(walker, lambda radius: self._look(radius, radius))
            walls = unstick.walls_at(walker, walker.x, walker.y)
            if walker.y < before[1]:
                walker.snap(TOUCH)
        self.is_crushed = any(block.gap(walker.x, walker.y)[0] < -TOUCH for block in walls)
        return before != (walker.x, walker.y)

    def _shove(self, dx: float, dy: float) -> None:
        """Bring the dynamic bodies that were in the way up to its own speed, as far as its strength goes."""
        assert self._controller is not None
        seconds, columns = self.simulation.world.clock.time.delta_time, self.simulation.columns
        for block, nx, ny in self.walker.met if seconds else ():
            if block.part.body.role == DYNAMIC and (ny > -self.walker.level or self._controller.top_down):
                row = row_of(block.part.body.entity)
                vx, vy = columns.velocity.array[row].tolist()
                lacking = (vx - dx / seconds) * nx + (vy - dy / seconds) * ny
                gain = min(lacking, self._controller.push_force * seconds / columns.mass.view[row])
                if gain > 0:
                    columns.velocity.array[row] = vx - nx * gain, vy - ny * gain

    def _finish(self, dx: float, dy: float) -> None:
        simulation, walker, body = self.simulation, self.walker, self.body
        if (walker.x, walker.y) != body.pose()[:2]:
            simulation.transforms.place(body.entity, walker.x, walker.y)
        self._ride = None
        if walker.ground:
            entity = walker.ground.block.part.entity
            self._ride = entity, self._pose_of(entity), teleports_of(entity)
        if walker.dropped:
            walker.dropped = [part for part in walker.dropped if self._is_dropping_through(part, dy)]
        self._report([*walker.met, walker.ground] if walker.ground else walker.met, dx, dy)
        if self._triggers and len(walker.path) > 1:
            self._report_triggers()
        self._seen = simulation.stamp()

    def _is_dropping_through(self, part: Part, dy: float) -> bool:
        block, walker = self._blocks.get(part.serial), self.walker
        return (
            block is not None
            and dy >= 0
            and block.gap(walker.x, walker.y)[0] > -_DROP_DEPTH
            and (walker.y - block.y < block.bounds[3])
        )

    def _report(self, touches: Sequence[Touch], dx: float, dy: float) -> None:
        own, pairs = self._part, self.simulation.pairs
        assert own is not None
        for block, nx, ny in touches:
            if (own.is_heard or block.part.is_heard) and not pairs.confirm(own, block.part):
                seconds = self.simulation.world.clock.time.delta_time
                closing = (block.shift[0] - dx) * nx + (block.shift[1] - dy) * ny
                outline = self._outline.placed(self.walker.x, self.walker.y)
                point = meeting_point(outline, block.part.placed(), nx, ny)
                speed = max(closing, 0.0) / seconds if seconds else 0.0
                pairs.meet(Meeting(own, block.part, point, nx, ny, speed))

    def _report_triggers(self) -> None:
        """Report the triggers on its path; pymunk sees only those in which it ends a step."""
        own = self._part
        assert own is not None
        for block in self._triggers:
            for (x, y), (to_x, to_y) in itertools.pairwise(self.walker.path):
                if entry := block.cast(x, y, to_x - x, to_y - y, 2 * OVERLAP):
                    self.simulation.pairs.cross(Meeting(own, block.part, (x, y), entry.nx, entry.ny, 0.0))
                    break


def _wrap(outlines: Sequence[Convex]) -> Convex:
    """Return the one outline, or a convex one that holds them all."""
    if len(outlines) == 1:
        return outlines[0]
    points: list[Point] = []
    for outline in outlines:
        left, top, right, bottom = outline.bounds()
        points += (Convex.box(left, top, right, bottom) if outline.radius else outline).points
    return Convex(hull(points))
