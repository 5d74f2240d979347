"""Which assets a game keeps in memory, and for which scene."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from tickwright.assets.cache import Cache, Entry
from tickwright.assets.files import split_frame
from tickwright.assets.font import Font
from tickwright.assets.image import Image
from tickwright.assets.sheet import SpriteSheet, frame_named
from tickwright.core.errors import AssetError
from tickwright.core.faults import logger
from tickwright.crossing.access import Access
from tickwright.files.paths import locate, split_level

T = TypeVar("T")
AssetPath = str | os.PathLike[str]

_MAX_PROBLEMS = 100_000


class AssetStore:
    """The inside of `game.assets`. Only `read` and `load` may be called off the game thread."""

    def __init__(self, folder: Path, access: Access) -> None:
        self.access = access
        self.cache = Cache(folder)
        self.scenes: list[SceneAssets] = []
        self.building: SceneAssets | None = None
        """The scene that is being built, which keeps what is loaded meanwhile."""
        self.preloaded: dict[Entry, None] = {}
        """What is kept until a scene uses it."""
        self.reloads = 0
        """How many assets have been read again."""
        self._unread: dict[Path, tuple[type, bool]] = {}
        """The files that the game goes on without: their kind, and whether they were there but damaged."""
        self._said: set[Hashable] = set()
        self._by_path: WeakValueDictionary[tuple[AssetPath, type | None], Entry] = WeakValueDictionary()

    def read(self, path: AssetPath, kind: type | None) -> Entry:
        """Return a file's entry, decoding the file if it is not in memory."""
        return self.cache.get(locate(self.cache.folder, path), kind)

    def entry(self, path: AssetPath, kind: type | None) -> Entry:
        """Like `read`, but quick for a path that was written this way before."""
        entry = self._by_path.get((path, kind))
        if entry is None:
            entry = self._by_path[path, kind] = self.read(path, kind)
        return entry

    def entry_if_sound(self, path: AssetPath, kind: type, consequence: str) -> Entry | None:
        """Like `entry`, but a file that is there and damaged is logged, and tried again only by `reload`."""
        file = locate(self.cache.folder, path)
        if self._unread.get(file) == (kind, True):
            return None
        try:
            return self.entry(path, kind)
        except AssetError as error:
            if not file.is_file():
                raise
            self._unread[file] = kind, True
            logger.error("%s. %s.", error, consequence)
            return None

    def await_file(self, path: AssetPath, kind: type) -> None:
        """Have `reload` count a file that is not there yet."""
        self._unread.setdefault(locate(self.cache.folder, path), (kind, False))

    def is_news(self, problem: Hashable) -> bool:
        """Tell whether this is the first time that a problem comes up, so that each is logged once."""
        if problem in self._said or len(self._said) >= _MAX_PROBLEMS:
            return False
        self._said.add(problem)
        return True

    def load(self, path: AssetPath, kind: type | None) -> Any:
        """Return an asset, and keep it for the scene that is being built, or else for every scene."""
        if not self.access.is_game_thread:
            return self.read(path, kind).value
        if self.building is not None:
            return self.building.use(path, kind)
        entry = self.entry(path, kind)
        self.keep(entry)
        return entry.value

    def keep(self, entry: Entry) -> None:
        """Keep an asset for every scene."""
        for scene in self.scenes:
            scene.held.setdefault(entry, False)
        if not self.scenes:
            self.preloaded[entry] = None

    def claim(self, entry: Entry) -> None:
        """Stop keeping a preloaded asset and those that it needs, as something else now holds them."""
        self.preloaded.pop(entry, None)
        for need in entry.needs:
            self.claim(need)

    def reload(self, path: AssetPath) -> bool:
        """Read again every asset that was made from a file, and tell whether there was one."""
        changed = split_level(locate(self.cache.folder, path))[0]
        if changed in self._unread:
            self.read(changed, self._unread[changed][0])
            del self._unread[changed]
            self.reloads += 1
            return True
        stale: list[Entry] = []
        for entry in self.cache.entries():
            if changed in entry.files or any(need in stale for need in entry.needs):
                self.cache.refresh(entry)
                stale.append(entry)
                self.reloads += 1
                for listener in [each for scene in self.scenes for each in scene.on_reload]:
                    listener(entry.value)
        return bool(stale)

    def files(self) -> list[Path]:
        """Return the files whose change `reload` would act on."""
        return sorted({file for entry in self.cache.entries() for file in entry.files}.union(self._unread))

    def close(self) -> None:
        for scene in tuple(self.scenes):
            scene.close()
        self.preloaded.clear()


class SceneAssets:
    """Finds assets for one scene, and keeps them until it closes. It is a resource of the scene's world."""

    def __init__(self, store: AssetStore) -> None:
        self.store = store
        self.held: dict[Entry, bool] = {}
        """What the scene keeps, and whether it has used it."""
        self.on_reload: list[Callable[[Any], None]] = []
        """Each is called with an asset that has just been read again."""
        self.spawning: object = None
        """The place in a scene file or a map whose component is being added, for warnings to name."""
        store.scenes.append(self)

    def use(self, path: AssetPath, kind: type[T] | None) -> T:
        """Return the asset in a file."""
        entry = self.store.entry(path, kind)
        self.hold(entry)
        value: T = entry.value
        return value

    def use_if_sound(self, path: AssetPath, kind: type[T], consequence: str) -> T | None:
        """Like `use`, but a damaged file is logged and gives None."""
        entry = self.store.entry_if_sound(path, kind, consequence)
        return None if entry is None else self.use(path, kind)

    def hold(self, entry: Entry) -> None:
        if not self.held.get(entry):
            self.held[entry] = True
            self.store.claim(entry)

    def image(self, image: str | Image) -> Image:
        """Return the image that a game gave or named. "sheet.json#name" is a sheet's frame or slice."""
        if isinstance(image, Image):
            self._keep(image._whole or image)
            return image
        path, part = split_frame(image)
        if part is not None or path.lower().endswith(".json"):
            return frame_named(self.use(path, SpriteSheet), part or "")
        return self.use(path, Image)

    def sheet(self, sheet: str | SpriteSheet) -> SpriteSheet:
        """Return the sheet that a game gave or named."""
        if isinstance(sheet, str):
            return self.use(sheet, SpriteSheet)
        self.image(sheet.frames[0])
        return self._keep(sheet)

    def font(self, font: str | Font) -> Font:
        """Return the font that a game gave or named."""
        return self._keep(font) if isinstance(font, Font) else self.use(font, Font)

    def close(self) -> None:
        if self in self.store.scenes:
            self.store.scenes.remove(self)
        self.held.clear()
        self.on_reload.clear()

    def _keep(self, asset: T) -> T:
        """Hold an asset if it came from a file."""
        if (entry := self.store.cache.entry_of(asset)) is not None:
            self.hold(entry)
        return asset
