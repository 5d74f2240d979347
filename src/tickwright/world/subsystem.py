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
    Public subclasses hide these hooks from games by documenting only their own methods.
    """

    order: ClassVar[int] = 0
    """Among subsystems with the same hook, lower runs first; ties go to the one made first."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    def logic(self) -> None:
        """Run in each fixed step, before the scripts."""

    def physics(self) -> None:
        """Run in each fixed step, after the scripts and systems."""

    def sound(self) -> None:
        """Run last in each fixed step."""

    def animate(self) -> None:
        """Run once a frame after LateUpdate, unless the scene is suspended."""

    def draw(self, frame: Frame) -> None:
        """Run in PreRender, before the scripts, even while the scene is suspended."""

    def suspend(self) -> None:
        """Run when the scene is suspended."""

    def resume(self) -> None:
        """Run when the scene is resumed."""

    def close(self) -> None:
        """Run when the scene is removed, after its entities are destroyed."""

    def state(self) -> Iterator[tuple[str, object]]:
        """Yield the name and value (plain data or an array) of simulated state that no component holds."""
        return iter(())
