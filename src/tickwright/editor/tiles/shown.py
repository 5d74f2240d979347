"""The scene's map in the preview."""

from __future__ import annotations

from typing import Any

from tickwright.core.errors import TickwrightError
from tickwright.editor.model.session import EditSession
from tickwright.fields.kinds import PATH
from tickwright.game.scene import Scene
from tickwright.maps import TileMap


class ShownMap:
    def __init__(self, session: EditSession, scene: Scene) -> None:
        self._session, self._scene = session, scene
        self._path: Any = None
        self.map: TileMap | None = None
        self.failure = ""

    def sync(self) -> None:
        if (path := self._session.document.settings.lookup("map")) != self._path:
            if self.map is not None:
                self.map.unload()
            self.map, self._path, self.failure = None, path, ""
            try:
                self.map = self._scene.load_map(PATH.read(path, "map"), spawn=False) if path else None
            except (TickwrightError, ValueError) as error:
                self.failure = str(error)
