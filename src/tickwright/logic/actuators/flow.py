"""Actuators for scenes, saved games and the end of the game."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from tickwright.audio.level import to_fade
from tickwright.core.errors import suggest
from tickwright.core.slot_names import slot_name
from tickwright.logic.brick import Actuator
from tickwright.logic.wiring import Wiring
from tickwright.world.entity import world_of

LOADING = ("replace", "add")
"""The actions of `Scene` that take a path."""


@dataclass(frozen=True)
class Scene(Actuator, assets={"path": "scene"}):
    """Restarts, replaces, removes, suspends or resumes the scene called `name` ("": its own), or adds one.

    "replace" and "add" load the file at `path`. An added scene is called `name`, or else after its file.
    """

    action: Literal["restart", "replace", "add", "remove", "suspend", "resume"] = "restart"
    path: str = ""
    name: str = ""
    fade: float = 0.0

    def check(self) -> None:
        to_fade(self.fade, "fade")
        if bool(self.path) != (self.action in LOADING):
            raise ValueError('"replace" and "add" need a path, and the other actions take none')

    def act(self, wiring: Wiring) -> None:
        own = wiring.scene
        scenes = own.game.scenes
        if self.action == "add":
            name = self.name or PurePosixPath(self.path).stem
            if all(world.scene.name != name for world in world_of(own).open_worlds):
                scenes.add(name, self.path)
            return
        scene = scenes.find(self.name) if self.name else own
        if scene is None:
            raise LookupError(
                f"there is no scene {self.name!r}.{suggest(self.name, [s.name for s in scenes])}"
            )
        if self.action == "remove":
            scenes.remove(scene)
        elif self.action == "suspend":
            scene.suspend()
        elif self.action == "resume":
            scene.resume()
        else:
            build = self.path or world_of(scene).build
            if build is None:
                raise ValueError(f"the scene {scene.name!r} has no file or function to restart from")
            scenes.replace(scene, build, fade=self.fade)


@dataclass(frozen=True)
class Save(Actuator):
    """Saves the whole game in a slot when this frame ends."""

    slot: str = "quick"
    label: str = ""

    def check(self) -> None:
        slot_name(self.slot)

    def act(self, wiring: Wiring) -> None:
        wiring.scene.game.slots.save(self.slot, self.label)


@dataclass(frozen=True)
class Load(Actuator):
    """Goes back to the game in a slot when this frame ends. An empty slot does nothing."""

    slot: str = "quick"

    def check(self) -> None:
        slot_name(self.slot)

    def act(self, wiring: Wiring) -> None:
        runner = wiring.runner
        if (
            runner.tick != runner.restored_at + 1
        ):  # the key that loaded is still down, and looks newly pressed
            wiring.scene.game.slots.load(self.slot)


@dataclass(frozen=True)
class Quit(Actuator):
    """Ends the game after this frame. In the editor it ends play mode."""

    def act(self, wiring: Wiring) -> None:
        wiring.scene.game.quit()
