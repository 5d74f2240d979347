"""The panel in which logic bricks are wired."""
