"""What a walker looks like: which way round, and in which animation."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tickwright.assets.store import SceneAssets
from tickwright.graphics import Animator, Sprite
from tickwright.world.entity import Entity, world_of

if TYPE_CHECKING:
    from tickwright.physics.characters.walker import Walker

_NEXT_BEST = {"idle": ("idle",), "run": ("run",), "jump": ("jump", "fall"), "fall": ("fall", "jump")}


def flip_sprite(entity: Entity) -> bool:
    """Flip from however it is, so that art which looks left needs only `flip_x`. Tell if it has one."""
    if has_sprite := entity.has(Sprite):
        entity.get(Sprite).flip_x ^= True
    return has_sprite


def mirror_children(entity: Entity) -> None:
    """Move them to the other side. Their scale stays, so that text can still be read."""
    for child in entity.children:
        child.teleport(0.0 - child.x, child.y)
        child.rotation = 0.0 - child.rotation
        flip_sprite(child)
        mirror_children(child)


def animate(walker: Walker, shown: str) -> str:
    """Play what suits a walker, whose last choice was `shown`, and return the new choice.

    An animation that something else has started plays to its end, or if it loops, until the choice changes.
    """
    entity = walker.entity
    if not entity.has(Animator):
        return ""
    animator = entity.get(Animator)
    animations = world_of(entity).resource(SceneAssets).sheet(animator.sheet).animations
    by_name = {name.casefold(): name for name in animations}
    wanted = next((by_name[name] for name in _suitable(walker) if name in by_name), "")
    present = animator.animation
    if present and present not in (shown, wanted) and animator.is_playing:
        loops = animations[present].loop if animator.loop is None else animator.loop
        if not loops or wanted == shown:
            return shown
    if wanted and wanted != present and (present or wanted != shown):
        animator.play(wanted)
    return wanted


def _suitable(walker: Walker) -> list[str]:
    """Return the names that would do, the best first."""
    names = [getattr(walker, f"{doing}_animation").casefold() for doing in _NEXT_BEST[walker.doing]]
    if names[0] == "run":
        names.append("walk")
    x, y = walker.forward
    if abs(y) > abs(x):
        return [name + end for name in names for end in ("_up" if y < 0 else "_down", "")]
    return names
