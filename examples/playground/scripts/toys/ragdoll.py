"""Ragdolls at the top of a flight of stairs."""

import tickwright as tw

from .parts import BLUE, FLOOR, GREEN, RED, VIOLET, WOOD, YELLOW, Paint, Point, ball, rock, room, turned

SKIN, TROUSERS = "#ffd9b3", "#6f86d6"


def ragdoll(scene: tw.Scene, hips: Point, color: str = RED, velocity: Point = (0, 0)) -> list[tw.Entity]:
    """Make a doll 110 pixels tall, seen from the front. The trunk comes first."""
    origin = tw.Vec2(*hips)

    def limb(start: Point, end: Point, width: float, paint: str, mass: float = 1.0) -> tw.Entity:
        along = tw.Vec2(*end) - start
        body = tw.RigidBody(velocity=velocity, mass=mass, angular_damping=2)
        parts = body, tw.CapsuleCollider(along.length + width, width), Paint(color=paint)
        return turned(scene.spawn(*parts, name="limb", position=origin + start + along / 2), along.angle)

    def join(part: tw.Entity, other: tw.Entity, at: Point, freedom: float) -> tw.Entity:
        anchor = (origin + at - part.position).rotated(-part.rotation)
        part.add(tw.HingeJoint(other, anchor=anchor, limits=(-freedom, freedom)))
        return part

    trunk = limb((0, -8), (0, -28), 22, color, mass=4)
    head = join(limb((0, -50), (0, -52), 21, SKIN), trunk, (0, -40), 35)
    head.name = "head"
    made = [trunk, head]
    for side in (-1, 1):
        shoulder, elbow, hand = (12 * side, -32), (27 * side, -22), (41 * side, -12)
        hip, knee, foot = (6 * side, 2), (10 * side, 24), (12 * side, 45)
        arm = join(limb(shoulder, elbow, 9, color), trunk, shoulder, 100)
        thigh = join(limb(hip, knee, 11, TROUSERS, mass=1.5), trunk, hip, 60)
        made += arm, join(limb(elbow, hand, 8, SKIN), arm, elbow, 100)
        made += thigh, join(limb(knee, foot, 10, TROUSERS), thigh, knee, 80)
    return made


def build(scene: tw.Scene) -> None:
    room(scene)
    steps, top = 8, 218
    rise = (FLOOR - top) / steps
    edge = [(130 + 46 * step, top + rise * (step + drop)) for step in range(steps) for drop in (0, 1)]
    rock(scene, [(0, FLOOR), (0, top), *edge], friction=0.15)

    ragdoll(scene, (110, 130), RED, velocity=(230, -60))
    ragdoll(scene, (300, 110), GREEN, velocity=(200, 0))
    hand = ragdoll(scene, (700, 250), VIOLET)[3]
    hand.add(tw.SpringJoint(anchor=(8, 0), other_anchor=(660, 80), stiffness=160, damping=4))

    turned(
        scene.spawn(tw.BoxCollider(150, 14, bounce=0.95), Paint(color=BLUE), position=(860, FLOOR - 40)), -12
    )
    paddle = tw.RigidBody(mass=4, angular_damping=0.3), tw.CapsuleCollider(130, 12), tw.HingeJoint()
    scene.spawn(*paddle, Paint(color=WOOD), position=(500, 210))
    ball(scene, (40, top - 22), 22, YELLOW, mass=3, bounce=0.6)
