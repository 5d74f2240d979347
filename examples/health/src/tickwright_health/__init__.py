"""Hit points, healing and health bars for Tickwright games."""

from tickwright_health.bricks import Defeated, Hurt
from tickwright_health.health import Health

__all__ = ["Defeated", "Health", "Hurt"]
