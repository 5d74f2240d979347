"""A game's images, fonts, sheets, sounds and maps, and how long each is kept."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, overload
from weakref import WeakValueDictionary

from tickwright.assets.cache import Cache, Entry
from tickwright.assets.loader import Source, loader_of
from tickwright.core.sealed import Sealed
from tickwright.files.paths import locate

if TYPE_CHECKING:
    from tickwright.game.game import Game
    from tickwright.game.scene import Scene
    from tickwright.routines.task import Task

T = TypeVar("T")
AssetPath = str | os.PathLike[str]


class Assets(Sealed):
    """Loads files, once each. It is `game.assets`.

    Paths start from the game folder and may use either slash. A file that is missing, damaged or too
    large raises `AssetError`, and is tried again when it is next asked for.

    An asset is freed with the last scene that needs it. A scene needs what its components use, what is
    loaded while it is built, and what `load` returns while it is active. What `load_async` returns is
    kept until a scene uses it, and from then on as long as that scene.
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        self._cache = Cache(game.folder)
        self._asked: WeakValueDictionary[tuple[AssetPath, type | None], Entry] = WeakValueDictionary()
        self._held: dict[Scene, dict[Entry, bool]] = {}
        """What each scene keeps, and whether it has used it."""
        self._preloaded: dict[Entry, None] = {}
        self._begun = self._ended = 0
        self._on_reload: list[Callable[[Any], None]] = []
        self._reloads = 0

    @overload
    def load(self, path: AssetPath) -> Any: ...
    @overload
    def load(self, path: AssetPath, kind: type[T]) -> T: ...
    def load(self, path: AssetPath, kind: type | None = None) -> Any:
        """Return an asset, reading it now if it is not in memory.

        The file's extension decides what it is, unless `kind`, such as `tw.Image`, says so.
        """
        if not self._game.is_game_thread:
            return self._cache.get(locate(self._cache.folder, path), kind).value
        if self._game._building is not None:
            return self._use(self._game._building, path, kind)
        entry = self._entry(path, kind)
        scenes = list(self._game.scenes)
        for scene in scenes:
            self._held.setdefault(scene, {}).setdefault(entry, False)
        if not scenes:
            self._preloaded[entry] = None
        return entry.value

    @overload
    def load_async(self, path: AssetPath) -> Task[Any]: ...
    @overload
    def load_async(self, path: AssetPath, kind: type[T]) -> Task[T]: ...
    def load_async(self, path: AssetPath, kind: type | None = None) -> Task[Any]:
        """Begin to read an asset on the worker pool.

        Awaiting the result resumes in the Continuations step of a later frame, with the asset or its
        `AssetError`, also when the asset was in memory already.
        """
        self._game.verify_access()
        if kind is not None:
            loader_of(kind)
        job = self._game._runtime.jobs.submit(self._read, path, kind, repeatable=True)
        if self._begun == self._ended:
            self._begun = self._ended = 0
        self._begun += 1
        return self._game.start_routine(self._receive(job))

    @property
    def progress(self) -> float:
        """The share of `load_async` calls that have ended, of those made since none was under way.

        It is 1 when nothing is loading, and rises only in the Continuations step.
        """
        return self._ended / self._begun if self._begun else 1.0

    def reload(self, path: AssetPath) -> bool:
        """Read a changed file again, so that whatever shows it shows the new content.

        Returns whether the file was in use. If it has become unreadable this raises `AssetError`, and
        the old content stays.
        """
        self._game.verify_access()
        changed = locate(self._cache.folder, path)
        stale: list[Entry] = []
        for entry in self._cache.entries():
            if changed in entry.files or any(need in stale for need in entry.needs):
                fresh = self._cache.read(entry.loader, Source(self._cache, entry.path))
                entry.needs, entry.files = fresh.needs, fresh.files
                if entry.loader.refresh is None:
                    entry.value = fresh.value
                else:
                    entry.loader.refresh(entry.value, fresh.value)
                stale.append(entry)
                self._reloads += 1
                for listener in tuple(self._on_reload):
                    listener(entry.value)
        return bool(stale)

    def unload(self, path: AssetPath) -> None:
        """Give up a file from `load_async` that no scene will use after all. Scenes keep what they use."""
        unwanted = locate(self._cache.folder, path)
        self._preloaded = {entry: None for entry in self._preloaded if entry.path != unwanted}

    def _use(self, scene: Scene, path: AssetPath, kind: type[T] | None) -> T:
        """Return an asset, and keep it as long as `scene`."""
        entry = self._entry(path, kind)
        self._hold(scene, entry)
        value: T = entry.value
        return value

    def _keep(self, scene: Scene, asset: object) -> None:
        """Keep an asset as long as `scene`, if it came from a file."""
        if (entry := self._cache.entry_of(asset)) is not None:
            self._hold(scene, entry)

    def _hold(self, scene: Scene, entry: Entry) -> None:
        held = self._held.setdefault(scene, {})
        if not held.get(entry):
            held[entry] = True
            self._claim(entry)

    def _claim(self, entry: Entry) -> None:
        self._preloaded.pop(entry, None)
        for need in entry.needs:
            self._claim(need)

    def _files(self) -> list[Path]:
        """Return the files whose change `reload` would act on."""
        return sorted({file for entry in self._cache.entries() for file in entry.files})

    def _stop_watching(self, listener: Callable[[Any], None]) -> None:
        if listener in self._on_reload:
            self._on_reload.remove(listener)

    def _release(self, scene: Scene) -> None:
        self._held.pop(scene, None)

    def _close(self) -> None:
        self._held.clear()
        self._preloaded.clear()
        self._on_reload.clear()

    def _entry(self, path: AssetPath, kind: type | None) -> Entry:
        entry = self._asked.get((path, kind))
        if entry is None:
            entry = self._asked[path, kind] = self._read(path, kind)
        return entry

    def _read(self, path: AssetPath, kind: type | None) -> Entry:
        return self._cache.get(locate(self._cache.folder, path), kind)

    async def _receive(self, job: Task[Entry]) -> Any:
        try:
            entry = await job
        finally:
            job.cancel()
            self._ended += 1
        self._preloaded[entry] = None
        return entry.value
