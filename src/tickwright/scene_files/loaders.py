"""Reading a scene file as an asset: the document alone, or with all that it names."""

from __future__ import annotations

import importlib
from contextlib import suppress
from typing import Any

from tickwright.assets.cache import Cache, Entry
from tickwright.assets.loader import Loader, Source, loader_for, register
from tickwright.core.errors import AssetError, ConfigError
from tickwright.files.paths import locate
from tickwright.folder.plugins import Plugins
from tickwright.scene_files.model import SceneDocument
from tickwright.scene_files.plan import Plan
from tickwright.scene_files.prefabs import expand_prefabs
from tickwright.scene_files.prepared import PreparedScene
from tickwright.scene_files.problem import Problem
from tickwright.scene_files.reader import MAX_BYTES, read_scene
from tickwright.scene_files.types import engine_types


def read_named_files(plan: Plan, cache: Cache, plugins: Plugins) -> list[Entry]:
    """Read the files that a plan's settings and components name, on any thread."""
    parts = [part for entity in plan.expanded.walk() for part in entity.components]
    parts = [part for part in parts if ":" not in part.type or plugins.allows(part.type)]
    values = [*plan.settings.values(), *(value for part in parts for value in part.fields.values())]
    entries = []
    for text in dict.fromkeys(value for value in values if isinstance(value, str) and "." in value):
        with suppress(AssetError, ConfigError):  # it was no path, or the error comes up again in the build
            file = locate(cache.folder, text.partition("#")[0])
            # Scenes may name each other, so what another one names is not followed.
            is_scene = loader_for(Source(cache, file)).kind is PreparedScene
            entries.append(cache.get(file, SceneDocument if is_scene else None))
    engine_types()  # this and the import are slow the first time
    if any("collider" in kind.lower() for kind in {part.type for part in parts}):
        importlib.import_module("tickwright.physics.simulation")
    return entries


def prepare(source: Source) -> PreparedScene:
    def read(path: Any) -> Any:
        source.needs.append(source.cache.get(locate(source.folder, path), SceneDocument))
        return source.needs[-1].value

    problems: list[Problem] = []
    document = read(source.path)
    expanded = expand_prefabs(document, read, source=source.name, report=problems.append)
    for problem in problems:
        if problem.is_error:
            raise problem.mistake.error()
    plan = Plan(document, source.name, None, read, resolves=False, expanded=expanded)
    source.needs += read_named_files(plan, source.cache, Plugins())
    return PreparedScene(source.name, document, expanded, tuple(problems))


def _read(source: Source) -> SceneDocument:
    return read_scene(source.path, source.name, folder=source.folder)


register(Loader(SceneDocument, "a scene", (), _read, max_bytes=MAX_BYTES))
