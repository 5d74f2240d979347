"""What a renderer that runs no WGSL does with materials and effects."""

from __future__ import annotations

from tickwright.core.faults import logger
from tickwright.frame.effects import Vignette
from tickwright.renderers.plan import Pass


class LeftOut:
    """Says once that a renderer leaves things out. `renderer` is what the message calls it."""

    def __init__(self, renderer: str = "The CPU renderer") -> None:
        self._renderer = renderer
        self._has_said = False

    def vignettes_of(self, step: Pass) -> list[Vignette]:
        """Return the effects of a pass that can be drawn all the same."""
        vignettes = [effect for effect in step.effects if isinstance(effect, Vignette)]
        if not self._has_said and (step.quads.material is not None or len(vignettes) < len(step.effects)):
            self._has_said = True
            logger.warning("%s leaves out materials, and all camera effects but Vignette.", self._renderer)
        return vignettes
