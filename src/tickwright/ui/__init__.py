"""Qt widgets over a game, and a game as a Qt widget."""

from tickwright.ui.overlay import Overlay
from tickwright.ui.widget import GameWidget

__all__ = ["GameWidget", "Overlay"]
