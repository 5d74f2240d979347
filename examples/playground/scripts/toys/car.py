"""A car with sprung wheels, and a road over hills, a jump, a bridge and a seesaw."""

import math

import tickwright as tw

from .bridge import span
from .parts import BLUE, IRON, RAINBOW, RED, WOOD, YELLOW, Paint, Point, ball, pyramid, rock, turned, wall

ROAD, END = 400, 4600
HULL = [(-46, 8), (-48, -8), (-30, -12), (14, -12), (44, -6), (48, 8)]
CABIN = [(-28, -12), (-20, -29), (4, -29), (18, -12)]


class Car(tw.Script):
    """Left and right turn the wheels' motors. While they do, the car is also helped to stay level."""

    wheel_speed: float = 1900.0
    torque: float = 42_000.0

    def __init__(self, axles: list[tw.HingeJoint]) -> None:
        self.axles = axles

    def fixed_update(self) -> None:
        self.drive(self.input.is_down("Right") - self.input.is_down("Left"))

    def drive(self, throttle: float) -> None:
        for axle in self.axles:
            axle.motor_speed = throttle * self.wheel_speed
            axle.motor_torque = self.torque if throttle else self.torque / 8
        if throttle:
            body, tilt = self.entity.get(tw.RigidBody), (self.entity.rotation + 180) % 360 - 180
            body.apply_torque(-5000 * tilt - 500 * body.angular_velocity)


def car(scene: tw.Scene, position: Point) -> tuple[tw.Entity, list[tw.HingeJoint]]:
    """Return a car's body and its axles. Each wheel turns on a hub, which slides on a spring."""
    hull = tw.PolygonCollider(HULL, layer="car", mask=["default"])
    body = scene.spawn(tw.RigidBody(mass=8), hull, Paint(color=RED), name="car", position=position)
    scene.spawn(tw.PolygonCollider(CABIN, layer="car", mask=["default"]), Paint(color=BLUE), parent=body)
    axles = []
    for x in (-32, 32):
        place = body.position + (x, 22)
        rail = tw.SliderJoint(body, angle=90, limits=(-14, 2))
        spring = tw.SpringJoint(body, other_anchor=(x, -8), stiffness=700, damping=45)
        hub = scene.spawn(tw.RigidBody(), rail, spring, name="hub", position=place)
        axles.append(tw.HingeJoint(hub))
        tyre = tw.CircleCollider(15, friction=2.0, layer="car", mask=["default"])
        scene.spawn(tw.RigidBody(), tyre, axles[-1], Paint(color=IRON), name="wheel", position=place)
    return body, axles


def hills(scene: tw.Scene, left: float, right: float, height: float, count: int) -> None:
    """Lay road that starts and ends level, with `count` hills between."""
    pieces = round((right - left) / 20)
    shares = [index / pieces for index in range(pieces + 1)]
    top = [
        (left + (right - left) * s, ROAD - height * tw.math.pow(tw.math.sin(math.pi * s * count), 2))
        for s in shares
    ]
    rock(scene, [*top, (right, ROAD + 500), (left, ROAD + 500)])


def build(scene: tw.Scene) -> None:
    for left in (-100, END):
        wall(scene, left, -900, 100, 1800)
    wall(scene, 0, ROAD, 700, 500)
    pyramid(scene, (80, ROAD), rows=3, size=30, mass=0.2)
    hills(scene, 700, 1700, height=55, count=2)
    ramp = [(1700, ROAD), (1950, ROAD), (2030, ROAD - 14), (2110, ROAD - 46), (2110, ROAD), (2700, ROAD)]
    rock(scene, [*ramp, (2700, ROAD + 500), (1700, ROAD + 500)])
    for index, color in enumerate(RAINBOW):
        ball(scene, (2300 + 44 * index, ROAD - 20), 20, color, mass=0.1, bounce=0.7)

    last = span(scene, (2705, ROAD + 5), planks=14, length=26, sag=10)[-1]
    wall(scene, last.x + 18, ROAD, 3900 - last.x - 18, 500)
    wall(scene, 2700, ROAD + 130, last.x + 18 - 2700, 370)
    plank = tw.RigidBody(mass=4), tw.CapsuleCollider(280, 8), tw.HingeJoint(), Paint(color=WOOD)
    turned(scene.spawn(*plank, name="seesaw", position=(3500, ROAD - 34)), -12)
    rock(scene, [(3484, ROAD), (3500, ROAD - 24), (3516, ROAD)]).get(Paint).color = YELLOW
    hills(scene, 3900, 4300, height=12, count=4)
    wall(scene, 4300, ROAD, END - 4300, 500)
    pyramid(scene, (4450, ROAD), rows=6, size=30, mass=0.2)

    body, axles = car(scene, (260, ROAD - 40))
    body.add(Car(axles))
    scene.camera.bounds = (0, -900, END, ROAD + 900 + 190)
    scene.camera.follow(body, smoothing=0.15, offset=(140, -70))
