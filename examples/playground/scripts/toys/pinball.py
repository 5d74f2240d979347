"""A pinball table. Its flippers are kinematic bodies that turn at 1,080 degrees a second."""

import itertools
from collections.abc import Sequence

import tickwright as tw

from .parts import BLUE, GREEN, HEIGHT, IRON, ORANGE, RED, STEEL, VIOLET, YELLOW, Paint, Point, turned

LEFT, LANE, RIGHT, TOP = 280, 652, 682, 62
MIDDLE = (LEFT + LANE) / 2
START = (LANE + RIGHT) / 2, 470


class Flipper(tw.Script):
    """Swings from `rest` to `raised`, in degrees, while its action is held."""

    action: str = "Left"
    rest: float = 28.0
    raised: float = -28.0
    speed: float = 1080.0

    def fixed_update(self) -> None:
        goal = self.raised if self.input.is_down(self.action) else self.rest
        needed = (goal - self.entity.rotation) / self.time.delta_time
        self.entity.get(tw.RigidBody).angular_velocity = min(max(needed, -self.speed), self.speed)


class Bumper(tw.Script):
    """Kicks the ball away, scores, and lights up."""

    color: str = RED
    kick: float = 380.0
    points: int = 100

    async def flash(self) -> None:
        self.entity.get(Paint).color = "#ffffff"
        await tw.wait_steps(6)
        self.entity.get(Paint).color = self.color

    def on_collision_enter(self, contact: tw.Contact) -> None:
        if contact.other.has(Ball):
            body = contact.other.get(tw.RigidBody)
            body.velocity -= contact.normal * max(self.kick + body.velocity.dot(contact.normal), 0)
            contact.other.get(Ball).score += self.points
            self.start_routine(self.flash())


class Ball(tw.Script):
    """Is launched from the lane, and goes back there when it drains."""

    score: int = 0
    best: int = 0

    def fixed_update(self) -> None:
        body = self.entity.get(tw.RigidBody)
        if self.entity.y > HEIGHT + 40:
            self.entity.teleport(*START)
            body.velocity = (0, 0)
        elif self.input.was_pressed("Launch") and self.entity.position.distance_to(START) < 20:
            self.score = 0
            body.velocity = (0, -self.random.uniform(800, 960))
        self.best = max(self.best, self.score)

    def draw(self, frame: tw.Frame) -> None:
        for x, label, value in ((140, "SCORE", self.score), (820, "BEST", self.best)):
            frame.text(label, (x, 220), IRON, size=16, align="center")
            frame.text(f"{value:,}", (x, 240), YELLOW, size=48, align="center")


def rail(scene: tw.Scene, points: Sequence[Point], color: str = IRON, bounce: float = 0.3) -> None:
    """Lay a smooth wall, 8 pixels thick, along a line of points."""
    for start, end in itertools.pairwise(points):
        along = tw.Vec2(*end) - start
        shape = tw.CapsuleCollider(along.length + 8, 8, friction=0, bounce=bounce)
        turned(scene.spawn(shape, Paint(color=color), position=along / 2 + start), along.angle)


def flipper(scene: tw.Scene, pivot: Point, length: float = 100, thickness: float = 8) -> tw.Entity:
    """Make a kinematic flipper that turns about `pivot`, and points right while its rotation is 0."""
    shape = tw.CapsuleCollider(length, thickness, offset=((length - thickness) / 2, 0))
    return scene.spawn(tw.RigidBody("kinematic"), shape, Paint(color=ORANGE), name="flipper", position=pivot)


def bumper(scene: tw.Scene, shape: tw.Collider, position: Point, color: str, points: int) -> None:
    scene.spawn(shape, Paint(color=color), Bumper(color=color, points=points), position=position)


def build(scene: tw.Scene) -> None:
    scene.physics.gravity = (0, 600)
    radius = 130
    corners = ((LEFT + radius, TOP + radius), 180), ((RIGHT - radius, TOP + radius), 270)
    arch = [tw.Vec2.from_angle(start + 10 * step, radius) + at for at, start in corners for step in range(10)]
    rail(scene, [(LEFT, HEIGHT + 60), *arch, (RIGHT, HEIGHT + 60)], bounce=0)
    rail(scene, [(LANE, 220), (LANE, HEIGHT + 60)])
    rail(scene, [(LANE, START[1] + 13), (RIGHT, START[1] + 13)], RED, bounce=0)

    for side, action in ((-1, "Left"), (1, "Right")):
        edge, pivot = LEFT if side < 0 else LANE, (MIDDLE + side * 84, 452)
        rail(scene, [(edge, 386), (pivot[0] + side * 6, pivot[1] - 6)], bounce=0)
        rail(scene, [(edge, 250), (edge - side * 24, 280), (edge, 310)])
        bat = flipper(scene, pivot, length=78, thickness=13)
        bat.rotation = rest = 90 + side * 62
        bat.add(Flipper(action=action, rest=rest, raised=90 + side * 118))
        sling = tw.PolygonCollider([(0, 0), (0, 36), (-side * 34, 56)], friction=0)
        bumper(scene, sling, (MIDDLE + side * 132, 340), GREEN, 10)
        bumper(scene, tw.CircleCollider(22), (MIDDLE + side * 62, 175), RED if side < 0 else BLUE, 100)
    bumper(scene, tw.CircleCollider(22), (MIDDLE, 250), VIOLET, 250)
    bumper(scene, tw.CircleCollider(16), (LEFT + 2, 178), YELLOW, 50)  # turns a launched ball into the field
    spinner = tw.RigidBody(mass=0.3, angular_damping=0.6), tw.CapsuleCollider(44, 7), tw.HingeJoint()
    scene.spawn(*spinner, Paint(color=YELLOW), position=(MIDDLE, 125))

    parts = tw.RigidBody(), tw.CircleCollider(9, friction=0.05), Paint(color=STEEL), Ball()
    scene.spawn(*parts, name="ball", position=START)
