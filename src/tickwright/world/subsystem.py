"""How a feature of the engine, or of a plug-in, takes part in a scene."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from tickwright.state.declaration import DeclaredState, State

if TYPE_CHECKING:
    from tickwright.game.scene import Scene
    from tickwright.graphics import Frame
    from tickwright.world.world import World


class Subsystem:
    """A feature's share of one scene. `scene.subsystem(Type)` makes it on first use.

    Override the hooks that you need; the others cost nothing. An error in one is logged and the frame
    goes on.
    """

    declared_state: ClassVar[DeclaredState] = (State("scene", clock=None), State("_world", clock=None))

    order: ClassVar[int] = 0
    """Among subsystems with the same hook, lower runs first; ties go to the one made first."""
    only_shows: ClassVar[bool] = False
    """Promises that `on_draw` changes nothing, so that a replay which nobody watches may leave it out."""

    scene: Scene

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._world: World = scene._world

    def on_open(self) -> None:
        """Run once, when the scene first uses it."""

    def on_added(self, component: Any) -> None:
        """Run when a component that names this subsystem has joined an entity, after the whole spawn."""

    def on_removed(self, component: Any) -> None:
        """Run when such a component is removed or its entity is destroyed, while both can still be used."""

    def on_logic(self) -> None:
        """Run in each fixed step, before the scripts."""

    def on_physics(self) -> None:
        """Run in each fixed step, after the scripts and systems."""

    def on_sound(self) -> None:
        """Run last in each fixed step."""

    def on_animate(self) -> None:
        """Run once a frame after LateUpdate, unless the scene is suspended."""

    def on_draw(self, frame: Frame) -> None:
        """Run in PreRender, before the scripts, even while the scene is suspended."""

    def on_suspend(self) -> None:
        """Run when the scene is suspended."""

    def on_resume(self) -> None:
        """Run when the scene is resumed."""

    def on_code_reloaded(self) -> None:
        """Run after a hot reload has changed the game's classes. Forget what was learned from them."""

    def on_restore(self) -> None:
        """Run after `game.restore` has brought back its attributes. Set up again those that stay out."""

    def on_close(self) -> None:
        """Run when the scene is removed, after its entities are destroyed."""

    def _set_aside(self) -> None:
        """Let go of what a restore will not use again. The engine's subsystems are then opened afresh."""
