"""Logic bricks: game logic as data, wired from sensors through controllers to actuators."""

from tickwright.logic import actuators, controllers, sensors
from tickwright.logic.bricks import Bricks, RuleActivity
from tickwright.logic.camera_target import CameraTarget
from tickwright.logic.mail import Message
from tickwright.logic.rule import Rule

__all__ = ["Bricks", "CameraTarget", "Message", "Rule", "RuleActivity", "actuators", "controllers", "sensors"]
