"""A car with sprung wheels, and a road over hills, a jump, a bridge and a seesaw."""

import math

import tickwright as tw

from .bridge import span
from .parts import BLUE, IRON, RAINBOW, WOOD, YELLOW, Paint, Point, ball, pyramid, rock, turned, wall

ROAD, END = 400, 4600
HULL = [(-46, 8), (-48, -8), (-30, -12), (14, -12), (44, -6), (48, 8)]
CABIN = [(-28, -12), (-20, -29), (4, -29), (18, -12)]


class Car(tw.Script):
    """The throttle turns the wheels' motors. While it does, the car is also helped to stay level."""

    wheel_speed: float = 1900.0
    torque: float = 42_000.0

    def __init__(self, axles: list[tw.HingeJoint]) -> None:
        self.axles = axles

    def drive(self, throttle: float) -> None:
        for axle in self.axles:
            axle.motor_speed = throttle * self.wheel_speed
            axle.motor_torque = self.torque if throttle else self.torque / 8
        if throttle:
            body, tilt = self.entity.get(tw.RigidBody), (self.entity.rotation + 180) % 360 - 180
            body.apply_torque(-5000 * tilt - 500 * body.angular_velocity)


def car(scene: tw.Scene, position: Point, color: str) -> Car:
    """Make a car, which passes through other cars. Each wheel turns on a hub, which slides on a spring."""
    hull = tw.PolygonCollider(HULL, layer="car", mask=["default"])
    body = scene.spawn(tw.RigidBody(mass=8), hull, Paint(color=color), name="car", position=position)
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
    body.add(driver := Car(axles))
    return driver


def hills(scene: tw.Scene, left: float, right: float, height: float, count: int) -> None:
    """Lay road that starts and ends level, with `count` hills between."""
    pieces = round((right - left) / 20)
    shares = [index / pieces for index in range(pieces + 1)]
    top = [
        (left + (right - left) * s, ROAD - height * tw.math.pow(tw.math.sin(math.pi * s * count), 2))
        for s in shares
    ]
    rock(scene, [*top, (right, ROAD + 500), (left, ROAD + 500)])


def road(scene: tw.Scene) -> None:
    for left in (-100, END):
        wall(scene, left, -900, 100, 1800)
    wall(scene, 0, ROAD, 700, 500)
    pyramid(scene, (80, ROAD), rows=3, size=30, mass=0.2)
    hills(scene, 700, 1700, height=55, count=2)
    ramp = [(1700, ROAD), (1950, ROAD), (2030, ROAD - 14), (2110, ROAD - 46), (2110, ROAD), (2700, ROAD)]
    rock(scene, [*ramp, (2700, ROAD + 500), (1700, ROAD + 500)])

    last = span(scene, (2705, ROAD + 5), planks=14, length=26, sag=10)[-1]
    wall(scene, last.x + 18, ROAD, 3900 - last.x - 18, 500)
    wall(scene, 2700, ROAD + 130, last.x + 18 - 2700, 370)
    hinge = tw.HingeJoint(anchor=(25, 0))  # off its middle, so that it tips back for the next car
    plank = tw.RigidBody(mass=4), tw.CapsuleCollider(280, 8), hinge, Paint(color=WOOD)
    turned(scene.spawn(*plank, name="seesaw", position=(3476, ROAD - 35)), -12)
    rock(scene, [(3484, ROAD), (3500, ROAD - 24), (3516, ROAD)]).get(Paint).color = YELLOW
    hills(scene, 3900, 4300, height=12, count=4)
    for index, color in enumerate(RAINBOW[:3]):
        ball(scene, (4000 + 100 * index, ROAD - 22), 20, color, mass=0.1, bounce=0.7)
    wall(scene, 4300, ROAD, END - 4300, 500)
    pyramid(scene, (4450, ROAD), rows=6, size=30, mass=0.2)
