"""Spawning what a scene file or a prefab describes."""

from __future__ import annotations

import copy
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from tickwright.assets.cache import Entry
from tickwright.assets.files import display_name
from tickwright.assets.store import AssetStore, SceneAssets
from tickwright.core.errors import AssetError, ConfigError
from tickwright.core.faults import logger, origin_of
from tickwright.core.vec2 import VecLike
from tickwright.core.work import ENTITY, GLANCE, Work, finish
from tickwright.fields.where import Where
from tickwright.files.paths import locate
from tickwright.folder.game_folder import GameFolder
from tickwright.folder.plugins import Plugins
from tickwright.graphics.camera_effects import Effect
from tickwright.graphics.material import Material
from tickwright.graphics.sprite import Sprite
from tickwright.graphics.typesetter import Typesetter
from tickwright.gui import Widget
from tickwright.gui.attached import translate_texts
from tickwright.scene_files.cameras import add_camera, set_up_camera
from tickwright.scene_files.loaders import read_named_files
from tickwright.scene_files.model import SceneDocument
from tickwright.scene_files.plan import Part, Plan, effort_of
from tickwright.scene_files.prefabs import root_of
from tickwright.scene_files.prepared import PreparedScene
from tickwright.scene_files.reader import read_scene
from tickwright.scene_files.types import ROLES, find_class
from tickwright.state.kept import Kept, kept_as
from tickwright.world.entity import Entity
from tickwright.world.subsystem import Subsystem
from tickwright.world.world import World

MAX_WARNINGS = 50
MUSIC_FADE = 0.5


@kept_as("SceneFiles")
class SceneFiles(Subsystem):
    """What a scene remembers of the files that it was made from."""

    declared_state = (
        Kept("entities", holds=dict[str, Entity]),
        Kept("sources", holds=dict[str, int], default={}),
    )

    def on_open(self) -> None:
        self.entities: dict[str, Entity] = {}
        """The entities from `load_scene`, by their ids in the file. Some may have been destroyed since."""
        self.sources: dict[str, int] = {}
        """The files that they came from, each with the id of its first entity."""
        self.prefabs: dict[str, tuple[int, Plan]] = {}

    def on_code_reloaded(self) -> None:
        self.prefabs.clear()

    def on_close(self) -> None:
        self.entities.clear()
        self.prefabs.clear()


def load_scene(world: World, path: str | os.PathLike[str]) -> dict[str, Entity]:
    """Fill a scene from a file, and return its entities by their ids in the file.

    A file that cannot be used raises `ConfigError`, or `AssetError` for art or sound that it names. An
    unknown component, key or script is logged and left out.
    """
    folder = world.resource(SceneAssets).store.cache.folder
    file = locate(folder, path)
    source = display_name(folder, file)
    return build_scene(world, read_scene(file, source, folder=folder), source)


def load_scene_gradually(world: World, path: str | os.PathLike[str]) -> Work[dict[str, Entity]]:
    """Like `load_scene`, in slices, and from memory if `assets.load_async` has read the file."""
    world.verify_open("Loading a scene")
    assets = world.resource(SceneAssets)
    prepared = assets.use(path, PreparedScene)
    read = partial(assets.use, kind=SceneDocument)
    plan = Plan(
        prepared.document, prepared.source, world.folder, read, resolves=False, expanded=prepared.expanded
    )
    plan.problems += prepared.warnings
    yield from plan.resolve()
    _report(plan)
    return (yield from _build(world, plan))


def build_scene(world: World, document: SceneDocument, source: str = "the scene") -> dict[str, Entity]:
    """Fill a scene from a document that need not have been saved, as `load_scene` does."""
    return finish(_build(world, _checked_plan(world, document, source)))


def read_scene_ahead(
    store: AssetStore, folder: GameFolder | None, file: Path
) -> Callable[[World], Work[None]]:
    """Read a file and what it names, on any thread, and return a gradual `load_scene` for it."""
    entries: list[Entry] = []

    def read(path: str) -> Any:
        entries.append(store.read(path, SceneDocument))
        return entries[-1].value

    source = display_name(store.cache.folder, file)
    plan = Plan(read_scene(file, source, folder=store.cache.folder), source, folder, read, resolves=False)
    entries += read_named_files(plan, store.cache, folder.plugins if folder else Plugins())

    def build(world: World) -> Work[None]:
        for entry in entries:
            world.resource(SceneAssets).hold(entry)
        yield from plan.resolve()
        _report(plan)
        yield from _build(world, plan)

    return build


def spawn_prefab(
    world: World, path: str | os.PathLike[str], position: VecLike | None = None, parent: Entity | None = None
) -> Entity:
    """Spawn a prefab's entities and return the one at the top. If that fails, none of them is left.

    With no position it takes the one in the file.
    """
    world.verify_open("Spawning")
    assets, files, key = world.resource(SceneAssets), world.subsystem(SceneFiles), os.fspath(path)
    reloads, plan = files.prefabs.get(key, (-1, None))
    if plan is None or reloads != assets.store.reloads or _has_new_code(world, plan):
        folder = assets.store.cache.folder
        source = display_name(folder, locate(folder, path))
        plan = _checked_plan(
            world, SceneDocument((root_of(assets.use(path, SceneDocument), source),)), source
        )
        files.prefabs[key] = (assets.store.reloads, plan)
    return next(iter(finish(_spawn_nodes(world, plan, position, parent)).values()))


def _build(world: World, plan: Plan) -> Work[dict[str, Entity]]:
    scene, settings = world.scene, plan.settings
    with _blame(plan.source):
        if "gravity" in settings:
            scene.physics.gravity = settings["gravity"]
        if "ambient_light" in settings:
            scene.ambient_light = settings["ambient_light"]
        if settings.get("map"):
            yield from scene.load_map_gradually(settings["map"])
    entities = yield from _spawn_nodes(world, plan, None, None)
    with _blame(f"{plan.source}: camera"):
        set_up_camera(scene.camera, plan.camera, entities)
    for index, values in enumerate(plan.added_cameras):
        with _blame(f"{plan.source}: cameras[{index}]"):
            add_camera(world, values, entities)
    for part in plan.systems:
        with _blame(f"{plan.source}: {part.info.name}"):
            system = _made(part)
            _refer(system, part, entities)
            scene.add_system(system)
    if settings.get("music"):  # last, so that a scene that fails to load leaves the old music playing
        with _blame(f"{plan.source}: music"):
            scene.game.audio.play_music(settings["music"], MUSIC_FADE)
    files = world.subsystem(SceneFiles)
    files.entities.update(entities)
    if entities:
        files.sources = {**files.sources, plan.source: next(iter(entities.values())).id}
    return entities


def _spawn_nodes(
    world: World, plan: Plan, position: VecLike | None, parent: Entity | None
) -> Work[dict[str, Entity]]:
    spawned: list[Entity] = []
    referring: list[tuple[Any, Part, Where]] = []
    assets = world.resource(SceneAssets)
    try:
        for data, above, parts, where in plan.nodes:
            yield ENTITY
            at = data.position if position is None or above >= 0 else position
            entity = world.scene.spawn(
                name=data.name, position=at, parent=spawned[above] if above >= 0 else parent
            )
            spawned.append(entity)
            if data.rotation or data.scale != (1, 1):
                entity.rotation, entity.scale = data.rotation, data.scale
            if data.skipped_ticks:
                entity.skipped_ticks = data.skipped_ticks
            entity.time_scale = data.time_scale
            # Sprites first: an Animator would otherwise make its own.
            for part in sorted(parts, key=lambda part: part.info.cls is not Sprite):
                yield effort_of(part.values)
                assets.spawning = where
                try:
                    component = entity.add(_made(part))
                    if isinstance(component, Widget):
                        translate_texts(component, world.resource(Typesetter).translator)
                except Exception:
                    with _blame(f"{where}: {part.info.name}"):
                        raise
                finally:
                    assets.spawning = None
                if part.references:
                    referring.append((component, part, where))
        entities = {node.data.id: entity for node, entity in zip(plan.nodes, spawned, strict=True)}
        for component, part, where in referring:
            yield GLANCE
            with _blame(f"{where}: {part.info.name}"):
                _refer(component, part, entities)
    except BaseException:
        for entity in spawned:
            entity.destroy()
        raise
    return entities


def _made(part: Part) -> Any:
    return part.info.create({name: _unshared(value) for name, value in part.values.items()})


def _unshared(value: Any) -> Any:
    if isinstance(value, Material | Effect):
        return copy.copy(value)
    if type(value) is list:
        return [_unshared(item) for item in value]
    return {key: _unshared(item) for key, item in value.items()} if type(value) is dict else value


def _refer(made: Any, part: Part, entities: dict[str, Entity]) -> None:
    for name, id in part.references.items():
        setattr(made, name, entities[id])


@contextmanager
def _blame(where: str) -> Iterator[None]:
    """Name the place in the file in an error that the engine raises. The game's own pass through."""
    try:
        yield
    except Exception as error:
        if origin_of(error) or not isinstance(error, AssetError | ValueError | TypeError | LookupError):
            raise
        raise (AssetError if isinstance(error, AssetError) else ConfigError)(f"{where}: {error}") from None


def _checked_plan(world: World, document: SceneDocument, source: str) -> Plan:
    assets = world.resource(SceneAssets)
    plan = Plan(document, source, world.folder, lambda path: assets.use(path, SceneDocument))
    _report(plan)
    return plan


def _report(plan: Plan) -> None:
    """Log a plan's warnings, and raise its first error."""
    warnings = list(dict.fromkeys(problem.message for problem in plan.problems if not problem.is_error))
    for warning in warnings[:MAX_WARNINGS]:
        logger.warning("%s", warning)
    if len(warnings) > MAX_WARNINGS:
        logger.warning("%s has %d more warnings.", plan.source, len(warnings) - MAX_WARNINGS)
    if plan.failures:
        raise plan.failures[0]
    for problem in plan.problems:
        if problem.is_error:
            raise problem.mistake.error()


def _has_new_code(world: World, plan: Plan) -> bool:
    """Tell whether a class that a plan names has been reloaded, or has come or gone."""
    for (name, role), info in plan.own_types.items():
        try:
            cls = find_class(name, world.folder)
        except ConfigError:
            cls = None
        if (cls is not info.cls) if info else isinstance(cls, type) and issubclass(cls, ROLES[role]):
            return True
    return False
