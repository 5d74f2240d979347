"""Building each frame's packet and handing it over."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from tickwright.core.color import Color
from tickwright.core.sealed import put
from tickwright.frame.packet import Packet, ScenePacket
from tickwright.frame.triple import TripleBuffer
from tickwright.frame.viewport import Viewport
from tickwright.graphics.frame import Frame
from tickwright.graphics.sprite import Sprite
from tickwright.graphics.sprite_store import SpriteStore

if TYPE_CHECKING:
    from tickwright.game.game import Game
    from tickwright.game.scene import Scene
    from tickwright.input.events import Resized


class Presenter:
    """PreRender is `begin`, then `begin_scene` before each scene's drawing, then `end`."""

    def __init__(self, game: Game) -> None:
        settings = game.settings
        self._game = game
        self.frame = Frame(game)
        self.frames: TripleBuffer[Packet] = TripleBuffer()
        self.on_publish: list[Callable[[], object]] = []
        self.viewport = Viewport.of(settings.view, settings.window_width, settings.window_height)
        self.is_seen = True
        """False while a replay hurries by: only game code draws, and nothing is published."""
        self._clear_color = Color.parse(settings.clear_color)
        self._packet = Packet(self.viewport)

    def resize(self, event: Resized) -> None:
        """Follow the window. One of no size, as when it is minimised, leaves the game's screen as it was."""
        if event.width > 0 and event.height > 0:
            self.viewport = Viewport.of(self._game.settings.view, event.width, event.height, event.ratio)

    def begin(self) -> None:
        game = self._game
        nearest = game.settings.texture_filter == "nearest"
        self._packet = Packet(self.viewport, [], game.time.frame_count, self._clear_color, nearest)

    def begin_scene(self, scene: Scene) -> None:
        """Open drawing for a scene, with its camera and its sprites."""
        target, world = ScenePacket(scene.camera._view), scene._world
        self._packet.scenes.append(target)
        put(self.frame, "_drawing", (scene, target))
        if self.is_seen and SpriteStore in world.subsystems:
            sprites = world.subsystem(SpriteStore).item(world.rows_with(Sprite))
            if sprites is not None:
                target.items.append(sprites)

    def end(self, fade: float = 0.0) -> None:
        """Close drawing, and cover everything with black of this opacity."""
        put(self.frame, "_drawing", None)
        self._packet.fade = fade

    def publish(self) -> None:
        if self.is_seen:
            self.frames.publish(self._packet)
            for callback in self.on_publish:
                callback()
