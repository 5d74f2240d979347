"""What a renderer that runs no WGSL does with materials and effects."""

from __future__ import annotations

from tickwright.core.faults import logger
from tickwright.frame.effects import Vignette
from tickwright.renderers.plan import Pass, Plan


class LeftOut:
    """Says once that a renderer leaves things out. `renderer` is what the message calls it."""

    def __init__(self, renderer: str = "The CPU renderer") -> None:
        self._renderer = renderer
        self._has_said = False

    def vignettes_of(self, step: Pass) -> list[Vignette]:
        """Return the effects of a pass that can be drawn all the same."""
        if not self._has_said and _has_shaders(step):
            self._has_said = True
            logger.warning("%s leaves out materials, and all camera effects but Vignette.", self._renderer)
        return [effect for effect in step.effects if isinstance(effect, Vignette)]


def needs_shaders(plan: Plan) -> bool:
    """Tell whether such a renderer would leave anything out of a picture."""
    return any(_has_shaders(step) for each in (plan, *plan.images.values()) for step in each.passes)


def _has_shaders(step: Pass) -> bool:
    return step.quads.material is not None or not all(isinstance(each, Vignette) for each in step.effects)
