"""Sensors: what a rule looks at."""

from tickwright.logic.brick import Sensor
from tickwright.logic.sensors.around import Collision, Near, Outside, Ray
from tickwright.logic.sensors.controls import Action, Keyboard, Mouse, Widget
from tickwright.logic.sensors.footing import Grounded, Movement
from tickwright.logic.sensors.timing import Always, Delay, Random
from tickwright.logic.sensors.values import Message, Property

__all__ = [
    "Action",
    "Always",
    "Collision",
    "Delay",
    "Grounded",
    "Keyboard",
    "Message",
    "Mouse",
    "Movement",
    "Near",
    "Outside",
    "Property",
    "Random",
    "Ray",
    "Sensor",
    "Widget",
]
