"""A game's images, fonts, sheets, sounds and maps, and how long each is kept."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, overload

from tickwright.assets.cache import Entry
from tickwright.assets.loader import loader_of
from tickwright.assets.store import AssetPath, AssetStore
from tickwright.core.sealed import Sealed
from tickwright.files.paths import locate
from tickwright.routines.jobs import Jobs
from tickwright.routines.task import Task

T = TypeVar("T")


class Assets(Sealed):
    """Loads files, once each. It is `game.assets`.

    Paths start from the game folder and may use either slash. A file that is missing, damaged or too
    large raises `AssetError`, and is tried again when it is next asked for.

    An asset is freed with the last scene that needs it. A scene needs what its components use, what is
    loaded while it is built, and what `load` returns while it is active. What `load_async` returns is
    kept until a scene uses it, and from then on as long as that scene.
    """

    def __init__(
        self,
        store: AssetStore,
        jobs: Jobs,
        start_routine: Callable[[Awaitable[Any]], Task[Any]],
    ) -> None:
        self._store, self._jobs, self._start_routine = store, jobs, start_routine
        self._begun = self._ended = 0

    @overload
    def load(self, path: AssetPath) -> Any: ...
    @overload
    def load(self, path: AssetPath, kind: type[T]) -> T: ...
    def load(self, path: AssetPath, kind: type | None = None) -> Any:
        """Return an asset, reading it now if it is not in memory.

        The file's extension decides what it is, unless `kind`, such as `tw.Image`, says so.
        """
        return self._store.load(path, kind)

    @overload
    def load_async(self, path: AssetPath) -> Task[Any]: ...
    @overload
    def load_async(self, path: AssetPath, kind: type[T]) -> Task[T]: ...
    def load_async(self, path: AssetPath, kind: type | None = None) -> Task[Any]:
        """Begin to read an asset on the worker pool.

        Awaiting the result resumes in the Continuations step of a later frame, with the asset or its
        `AssetError`, also when the asset was in memory already.
        """
        self._store.access.verify("This game")
        if kind is not None:
            loader_of(kind)
        job = self._jobs.submit(self._store.read, path, kind, repeatable=True)
        if self._begun == self._ended:
            self._begun = self._ended = 0
        self._begun += 1
        return self._start_routine(self._receive(job))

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
        self._store.access.verify("This game")
        return self._store.reload(path)

    def unload(self, path: AssetPath) -> None:
        """Give up a file from `load_async` that no scene will use after all. Scenes keep what they use."""
        store = self._store
        unwanted = locate(store.cache.folder, path)
        store.preloaded = {entry: None for entry in store.preloaded if entry.path != unwanted}

    async def _receive(self, job: Task[Entry]) -> Any:
        try:
            entry = await job
        finally:
            job.cancel()
            self._ended += 1
        self._store.preloaded[entry] = None
        return entry.value
