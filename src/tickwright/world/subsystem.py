"""How a feature of the engine takes part in a scene."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from tickwright.game.scene import Scene
    from tickwright.graphics import Frame


class Subsystem:
    """One for each scene that uses the feature, made by `world.subsystem(Type)` on first use.

    The scene calls only the methods that a subclass overrides, so unused features cost nothing.
    The hooks are private names because `Physics`, a subclass, is public.
    """

    _hook_order: ClassVar[int] = 0
    """Among subsystems with the same hook, lower runs first; ties go to the one made first."""

    scene: Scene

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    def _on_logic(self) -> None:
        """Run in each fixed step, before the scripts."""

    def _on_physics(self) -> None:
        """Run in each fixed step, after the scripts and systems."""

    def _on_sound(self) -> None:
        """Run last in each fixed step."""

    def _on_animate(self) -> None:
        """Run once a frame after LateUpdate, unless the scene is suspended."""

    def _on_draw(self, frame: Frame) -> None:
        """Run in PreRender, before the scripts, even while the scene is suspended."""

    def _on_suspend(self) -> None:
        """Run when the scene is suspended."""

    def _on_resume(self) -> None:
        """Run when the scene is resumed."""

    def _on_close(self) -> None:
        """Run when the scene is removed, after its entities are destroyed."""

    def _simulated_state(self) -> Iterator[tuple[str, object]]:
        """Yield the name and value (plain data or an array) of simulated state that no component holds."""
        return iter(())
