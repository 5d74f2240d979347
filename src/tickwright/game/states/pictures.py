"""Images, sheets, fonts and sounds in data: by their files where they have any, and else by their content."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from tickwright.assets import Font, Image, SpriteSheet
from tickwright.assets.cache import Cache, Entry
from tickwright.assets.files import display_name
from tickwright.assets.image import texture_of
from tickwright.assets.parts import cut_from, part_of
from tickwright.assets.sheet import Animation
from tickwright.assets.store import AssetStore
from tickwright.audio import Sound
from tickwright.game.states.arrays import Unpacker, packed
from tickwright.state.holds import fits
from tickwright.state.snapshot import Unkeepable

ASSETS: dict[str, type] = {"Image": Image, "SpriteSheet": SpriteSheet, "Font": Font, "Sound": Sound}


class AssetWriter:
    def __init__(self, cache: Cache, value: Callable[[Any], Any]) -> None:
        self._cache, self._value = cache, value

    def node(self, asset: Any) -> dict[str, Any]:
        file: Path | None = self._cache.origin_of(asset)
        if file is not None:
            return {"file": display_name(self._cache.folder, file)}
        if isinstance(asset, SpriteSheet):
            named: dict[str, Any] = {"animations": asset.animations, "regions": asset.regions}
            return {"frames": self._value(asset.frames)} | {
                key: self._value(tuple(entries.items())) for key, entries in named.items()
            }
        if not isinstance(asset, Image):
            raise Unkeepable(asset, f"is a {type(asset).__name__} that this game has not loaded")
        if place := self._in_sheets.get(id(asset)):
            return {"sheet": self._value(place[0]), "frame": place[1]}
        if part := part_of(asset):
            return {"whole": self._value(part[0]), "cut": list(part[1])}
        nearest = texture_of(asset).nearest
        return {"pixels": packed(asset.pixels), "smooth": None if nearest is None else not nearest}

    @cached_property
    def _in_sheets(self) -> dict[int, tuple[SpriteSheet, object]]:
        """The frames and slices of files, which a patch may move within their picture."""
        sheets = [entry.value for entry in self._cache.entries() if isinstance(entry.value, SpriteSheet)]
        return {
            id(image): (sheet, key)
            for sheet in sheets
            for key, image in (*sheet.regions.items(), *enumerate(sheet.frames))
        }


class AssetReader:
    def __init__(self, store: AssetStore, arrays: Unpacker, value: Callable[[Any], Any]) -> None:
        self.entries: list[Entry] = []
        self._store, self._arrays, self._value = store, arrays, value

    def make(self, kind: type, node: dict[str, Any]) -> Any:
        if "file" in node:
            self.entries.append(self._store.entry(node["file"], kind))
            return self.entries[-1].value
        if kind is SpriteSheet:
            frames, animations, regions = (
                self._value(node[key]) for key in ("frames", "animations", "regions")
            )
            wanted = tuple[tuple[Image, ...], dict[str, Animation], dict[str, Image]]
            if not fits(parts := (frames, dict(animations), dict(regions)), wanted):
                raise ValueError("a sheet is not made of images and animations")
            return SpriteSheet(*parts)
        if kind is not Image:
            raise ValueError(f"a {kind.__name__} has no file")
        if "sheet" in node:
            return SpriteSheet.__getitem__(self._value(node["sheet"]), node["frame"])
        if "whole" in node:
            return cut_from(self._value(node["whole"]), node["cut"])
        return Image.from_array(self._arrays.unpacked(node["pixels"]), smooth=node["smooth"])
