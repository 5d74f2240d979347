"""Bodies, colliders, joints, characters and queries. pymunk is loaded when a scene first needs it."""

from tickwright.physics.bodies.joints import (
    DistanceJoint,
    HingeJoint,
    Joint,
    SliderJoint,
    SpringJoint,
    WeldJoint,
)
from tickwright.physics.bodies.rigid_body import RigidBody
from tickwright.physics.characters.controller import CharacterController
from tickwright.physics.characters.walker import Walker
from tickwright.physics.colliders import (
    BoxCollider,
    CapsuleCollider,
    CircleCollider,
    Collider,
    PolygonCollider,
)
from tickwright.physics.contacts import Contact, Hit
from tickwright.physics.space import Physics

__all__ = [
    "BoxCollider",
    "CapsuleCollider",
    "CharacterController",
    "CircleCollider",
    "Collider",
    "Contact",
    "DistanceJoint",
    "HingeJoint",
    "Hit",
    "Joint",
    "Physics",
    "PolygonCollider",
    "RigidBody",
    "SliderJoint",
    "SpringJoint",
    "Walker",
    "WeldJoint",
]
