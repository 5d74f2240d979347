"""Actuators: what a rule does."""

from tickwright.logic.actuators.feedback import Music, Rumble, Shake, Sound
from tickwright.logic.actuators.flow import Load, Quit, Save, Scene
from tickwright.logic.actuators.moving import Drive, Motion, Seek, Teleport, Velocity
from tickwright.logic.actuators.showing import Animation, Cursor, Text, Visibility, Widget, WidgetValue
from tickwright.logic.actuators.spawning import Destroy, Spawn
from tickwright.logic.actuators.values import (
    AddToProperty,
    ComputeProperty,
    Message,
    ResetProperties,
    SetProperty,
    State,
    ToggleProperty,
)
from tickwright.logic.actuators.walking import Bounce, Drop, Jump, Turn, Walk
from tickwright.logic.brick import Actuator

__all__ = [
    "Actuator",
    "AddToProperty",
    "Animation",
    "Bounce",
    "ComputeProperty",
    "Cursor",
    "Destroy",
    "Drive",
    "Drop",
    "Jump",
    "Load",
    "Message",
    "Motion",
    "Music",
    "Quit",
    "ResetProperties",
    "Rumble",
    "Save",
    "Scene",
    "Seek",
    "SetProperty",
    "Shake",
    "Sound",
    "Spawn",
    "State",
    "Teleport",
    "Text",
    "ToggleProperty",
    "Turn",
    "Velocity",
    "Visibility",
    "Walk",
    "Widget",
    "WidgetValue",
]
