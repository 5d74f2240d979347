"""What a plug-in, or a game's own feature, builds on beside `tw.Component`."""

from tickwright.logic.brick import Actuator, Controller, Sensor
from tickwright.logic.wiring import Probe, Wiring
from tickwright.state.declaration import Attributes, State
from tickwright.world.subsystem import Subsystem

__all__ = ["Actuator", "Attributes", "Controller", "Probe", "Sensor", "State", "Subsystem", "Wiring"]
