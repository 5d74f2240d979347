"""A world of entities with its own cameras, systems and physics."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from tickwright.assets.image import Image
from tickwright.core.color import Color, ColorLike
from tickwright.core.rect import RectLike
from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import VecLike
from tickwright.core.work import Work, finish
from tickwright.fields.checks import to_color, to_number, to_vector
from tickwright.game.states.builds import build_from, kept_build
from tickwright.graphics.camera import Camera
from tickwright.graphics.lights import Lighting
from tickwright.gui import Gui
from tickwright.maps import TileMap
from tickwright.maps.load import create_map, load_map, loaded_maps
from tickwright.maps.prepared.loaders import with_level
from tickwright.maps.scene.classes import Factory
from tickwright.navigation import Crowd
from tickwright.physics.space import Physics
from tickwright.routines.owner import Owner
from tickwright.routines.starter import Starter
from tickwright.scripts.system import Order, System
from tickwright.state.counting_random import CountingRandom
from tickwright.state.holds import Count
from tickwright.state.kept import InMemory, Kept, Saved, Stage, kept_as, restores
from tickwright.time.clock import MAX_TIME_SCALE
from tickwright.time.game_time import GameTime
from tickwright.world.batch import Batch
from tickwright.world.batch_array import up_to_date
from tickwright.world.component import Component
from tickwright.world.entity import Entity
from tickwright.world.subsystem import Subsystem
from tickwright.world.world import World

if TYPE_CHECKING:
    from tickwright.game.game import Game
    from tickwright.game.scene_runner import SceneRunner

_C = TypeVar("_C", bound="Component")
_S = TypeVar("_S", bound=System)
_U = TypeVar("_U", bound=Subsystem)


@kept_as("Scene")
class Scene(Sealed, Starter):
    """A level, a menu or a backdrop. `game.scene` is the first; `game.scenes` makes others."""

    declared_state = (
        Kept("name", holds=str, clock="steps"),
        Kept("is_suspended", holds=bool, clock="steps"),
        Kept("random", clock="steps", is_part=True),
        Kept("tasks", "_tasks", clock="steps", is_part=True),
        Kept("number", "_world.number", Count),
        Kept("world", "_world", is_part=True),
        Kept("timeline", "_runner.timeline", is_part=True),
        Kept("scripts", "_runner.scripts", is_part=True),
        Kept("systems", "_runner.systems", is_part=True),
        Kept("camera", is_part=True),
        Kept("cameras", "_runner.cameras", is_part=True),
        Kept("build", "_build"),
        Kept("assets", "_assets"),
    )

    game: Game
    name: str
    camera: Camera
    """What the scene is drawn through. `add_camera` gives more."""
    _settable = ("name",)
    _world: World

    def __init__(self, runner: SceneRunner, game: Game, name: str) -> None:
        self.game = game
        self.name = name
        self._runner = runner
        self._tasks = runner.owner
        self._queries: dict[tuple[type, ...], Batch] = {}

    def __repr__(self) -> str:
        return f"<Scene {self.name!r}>"

    @property
    def physics(self) -> Physics:
        """Gravity, queries and the debug view."""
        return self._world.subsystem(Physics)

    @property
    def crowd(self) -> Crowd:
        """The grid and the target of its agents, and their debug view."""
        return self._world.subsystem(Crowd)

    @property
    def gui(self) -> Gui:
        """Its menus, dialogs and HUD."""
        return self._world.subsystem(Gui)

    @property
    def ambient_light(self) -> Color:
        """The light that reaches everywhere. White, the default, leaves pictures as they are."""
        return self._world.subsystem(Lighting).ambient

    @ambient_light.setter
    def ambient_light(self, color: ColorLike) -> None:
        self._world.subsystem(Lighting).ambient = to_color(color)

    @property
    def time(self) -> GameTime:
        """The game's time, multiplied by `time_scale`. Ask for it when you need it, and do not keep it."""
        return self._world.times.of(None)

    @property
    def time_scale(self) -> float:
        """Multiplies the time of all that is in it. Fixed steps, and so input, keep their rate."""
        return self._world.times.scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        self._world.times.set_scene_scale(to_number(scale, "time_scale", 0, MAX_TIME_SCALE))

    @cached_property
    def random(self) -> Random:
        """A generator seeded from the game's seed, for building the scene."""
        return CountingRandom(self._world.seed, self._world.clock)

    @property
    def cameras(self) -> tuple[Camera, ...]:
        """Its cameras in the order of drawing: `camera`, and then those that were added."""
        return tuple(self._runner.cameras.all)

    def add_camera(self, viewport: RectLike = (0, 0, 1, 1), *, size: VecLike | None = None) -> Camera:
        """Add a camera that draws over the others, in a viewport given in fractions of the screen.

        With a `size` in pixels, it draws into its `image` instead of the screen.
        """
        return self._runner.cameras.add(viewport, size)

    def camera_at(self, point: VecLike) -> Camera | None:
        """Return the topmost camera that draws on a point of the screen, such as `input.pointer_screen`."""
        return self._runner.cameras.at(to_vector(point, "point"))

    def spawn(
        self, *components: Component, name: str = "", position: VecLike = (0, 0), parent: Entity | None = None
    ) -> Entity:
        """Make an entity. With a parent, its position is relative to that parent."""
        return self._world.spawn(components, name, position, parent)

    def spawn_many(self, positions: ArrayLike, *components: Component) -> Batch:
        """Make an entity at each row of an (n, 2) array, each with its own copy of the components."""
        points = np.asarray(up_to_date(positions), np.float64)
        if points.size and (points.ndim != 2 or points.shape[1] != 2):
            raise ValueError(f"spawn_many takes positions of shape (n, 2), not {points.shape}")
        return Batch(self._world, ids=self._world.spawn_many(points.reshape(-1, 2), components))

    def spawn_prefab(
        self, path: str | os.PathLike[str], *, position: VecLike | None = None, parent: Entity | None = None
    ) -> Entity:
        """Make the entities of a prefab file, and return their root."""
        from tickwright.scene_files.spawn import spawn_prefab

        return spawn_prefab(self._world, path, position=position, parent=parent)

    def query(self, *component_types: type[Component]) -> Batch:
        """Return the entities that have all of these classes, or subclasses. The batch stays current."""
        if component_types not in self._queries:
            for cls in component_types:
                if not isinstance(cls, type):
                    raise TypeError(f"query takes component classes, not {cls!r}")
            self._queries[component_types] = Batch(self._world, component_types)
        return self._queries[component_types]

    def find(self, name: str) -> Entity | None:
        """Return the oldest live entity of this name, or None."""
        namesakes = self._world.names.get(name)
        return namesakes[min(namesakes)] if namesakes else None

    def get(self, component_type: type[_C]) -> _C:
        """Return the script or component of this class on the oldest entity that has one.

        It is for what a scene has one of, such as the player. Raises `LookupError` if there is none.
        """
        having = self.query(component_type)
        if not len(having):
            raise LookupError(f"no entity of the scene {self.name!r} has a {component_type.__name__}")
        return having[0].get(component_type)

    def add_system(self, system: _S, *, before: Order = (), after: Order = ()) -> _S:
        """Add a system and return it. An order that forms a cycle raises `ValueError` with the names."""
        self._world.verify_open("Adding a system")
        self._runner.systems.add(system, before, after)
        return system

    def get_system(self, system_type: type[_S]) -> _S:
        """Return the first system of this class. Raises `LookupError` if there is none."""
        for entry in self._runner.systems.entries:
            if isinstance(entry.system, system_type):
                return entry.system
        raise LookupError(f"the scene {self.name!r} has no {system_type.__name__} system")

    def remove_system(self, system: System) -> None:
        """Remove a system, and cancel what it started."""
        self._world.verify_open("Removing a system")
        self._runner.systems.remove(system)

    def subsystem(self, subsystem_type: type[_U]) -> _U:
        """Return the scene's one subsystem of a class, which is made on first use."""
        if not (isinstance(subsystem_type, type) and issubclass(subsystem_type, Subsystem)):
            raise TypeError(f"give a subclass of tickwright.extend.Subsystem, not {subsystem_type!r}")
        if subsystem_type not in self._world.subsystems:
            self._world.verify_open("Making a subsystem")
        return self._world.subsystem(subsystem_type)

    def load_map(
        self,
        path: str | os.PathLike[str],
        *,
        level: str | None = None,
        position: VecLike = (0, 0),
        classes: Mapping[str, Factory | None] | None = None,
        solid: Iterable[str] = (),
        spawn: bool = True,
    ) -> TileMap:
        """Add a Tiled map or an LDtk level: its layers, its collision and, with `spawn`, its objects.

        An object spawns the script that its class names, from `classes` or the game's scripts.
        Every tile of the layers named in `solid` collides. Of an LDtk project it loads the first
        level, unless `level` or a path such as "world.ldtk#Cave" names one.
        """
        return finish(
            load_map(
                self._world,
                with_level(path, level),
                position=position,
                classes=classes,
                solid=solid,
                spawn=spawn,
            )
        )

    def load_map_gradually(
        self,
        path: str | os.PathLike[str],
        *,
        level: str | None = None,
        position: VecLike = (0, 0),
        classes: Mapping[str, Factory | None] | None = None,
        solid: Iterable[str] = (),
        spawn: bool = True,
    ) -> Work[TileMap]:
        """Like `load_map`, over several frames: `level = yield from scene.load_map_gradually(path)`.

        It is for a function that is given to `game.scenes.replace`.
        """
        return load_map(
            self._world, with_level(path, level), position=position, classes=classes, solid=solid, spawn=spawn
        )

    def load_scene_gradually(self, path: str | os.PathLike[str]) -> Work[dict[str, Entity]]:
        """Add what a scene file holds, over several frames: `yield from scene.load_scene_gradually(path)`.

        It is for a function that is given to `game.scenes.replace`, and gives the entities by their ids.
        """
        from tickwright.scene_files.spawn import load_scene_gradually

        return load_scene_gradually(self._world, path)

    def create_map(
        self,
        cells: ArrayLike | Mapping[str, ArrayLike],
        tileset: str | os.PathLike[str] | Image,
        tile_size: VecLike | int | None = None,
        solid: Iterable[int | str] = (),
        *,
        position: VecLike = (0, 0),
        margin: int = 0,
        spacing: int = 0,
    ) -> TileMap:
        """Add a map made from a (rows, columns) array of tile ids, -1 for empty, or a dict of them by layer.

        `tileset` is an image, which is cut into tiles of `tile_size`, or a Tiled tileset. The tiles whose
        ids or classes are in `solid` collide and cast shadows, and so do all those of a layer named there.
        """
        cutting = {"tile_size": tile_size, "margin": margin, "spacing": spacing}
        return create_map(self._world, cells, position, tileset=tileset, solid=solid, **cutting)

    @property
    def maps(self) -> tuple[TileMap, ...]:
        """The maps that it has loaded or made, oldest first."""
        return loaded_maps(self._world)

    @property
    def is_ready(self) -> bool:
        """False while `scenes.replace` is building it and starting its scripts. It neither runs nor shows."""
        return self._runner.is_ready

    @property
    def is_suspended(self) -> bool:
        """True between `suspend` and `resume`."""
        return self._runner.is_suspended

    def suspend(self) -> None:
        """Freeze its logic, physics, routines and sounds. It is still drawn."""
        self._runner.set_suspended(True)

    def resume(self) -> None:
        """Go on from where `suspend` stopped it."""
        self._runner.set_suspended(False)

    def _task_owner(self) -> Owner:
        return self._tasks

    @property
    def _build(self) -> object:
        return kept_build(self._world)

    @property
    def _assets(self) -> InMemory:
        """A state keeps what its scenes had loaded, so that restoring it reads no file."""
        return InMemory(dict(self._runner.assets.held))

    @restores(Stage.SCENES)
    def _put_back(self, saved: Saved) -> None:
        runner = self._runner
        runner.put_back(saved["_world.number"], saved["is_suspended"])
        runner.world.build = build_from(saved["_build"], runner.world) or runner.world.build
        if isinstance(held := saved["_assets"], InMemory):
            runner.assets.held |= held.value
