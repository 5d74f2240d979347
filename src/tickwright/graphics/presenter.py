"""Building each frame's packet and handing it over."""

from __future__ import annotations

from collections.abc import Callable

from tickwright.assets.store import AssetStore, SceneAssets
from tickwright.core.color import Color
from tickwright.frame.packet import Packet, ScenePacket
from tickwright.frame.triple_buffer import TripleBuffer
from tickwright.frame.viewport import Viewport
from tickwright.graphics.camera import Camera
from tickwright.graphics.cameras import Cameras
from tickwright.graphics.frame import Frame
from tickwright.graphics.sprite import Sprite
from tickwright.graphics.sprite_store import SpriteStore
from tickwright.graphics.typesetter import Typesetter
from tickwright.input.events import Resized
from tickwright.settings import Settings
from tickwright.time.game_time import GameTime
from tickwright.translation.translator import Translator
from tickwright.world.world import World


class Presenter:
    """PreRender is `begin`, then `begin_scene` before each scene's drawing, then `end`."""

    def __init__(
        self, settings: Settings, assets: AssetStore, translator: Translator, time: GameTime
    ) -> None:
        self.settings, self.assets = settings, assets
        self._translator, self._time = translator, time
        self._typesetter: Typesetter | None = None
        self.frame = Frame(self)
        self.frames: TripleBuffer[Packet] = TripleBuffer()
        self.on_publish: list[Callable[[], object]] = []
        self.viewport = Viewport.of(settings.view, settings.window_width, settings.window_height)
        self.is_seen = True
        """False while a replay hurries by: only game code draws, and nothing is published."""
        self.clear_color = Color.parse(settings.clear_color)
        self.packet = Packet(self.viewport)
        """The frame that is being drawn, or else the last one."""
        self.drawing: tuple[SceneAssets, ScenePacket] | None = None
        """The assets of the scene that is being drawn, and its part of the packet."""
        self.cameras: list[Camera] = []
        """The cameras that the scene being drawn has in the packet."""

    def new_typesetter(self, assets: SceneAssets) -> Typesetter:
        return Typesetter(assets, self._translator, self._time)

    @property
    def typesetter(self) -> Typesetter:
        """That of the scene being drawn. At other times, one that loads for the newest scene."""
        return self._typesetter or self.new_typesetter(self.assets.building or self.assets.scenes[-1])

    def resize(self, event: Resized) -> None:
        """Follow the window. One of no size, as when it is minimised, leaves the game's screen as it was."""
        if event.width > 0 and event.height > 0:
            self.viewport = Viewport.of(self.settings.view, event.width, event.height, event.ratio)

    def begin(self, frame_count: int) -> None:
        nearest = self.settings.texture_filter == "nearest"
        self.packet = Packet(self.viewport, [], frame_count, self.clear_color, nearest)

    def begin_scene(self, world: World) -> None:
        """Open drawing for a scene, with its cameras and its sprites."""
        first, *others = world.resource(Cameras).all
        self.cameras = [first, *(camera for camera in others if camera.enabled)]
        target = ScenePacket([camera._view for camera in self.cameras])
        self.packet.scenes.append(target)
        self.drawing = world.resource(SceneAssets), target
        self._typesetter = world.resource(Typesetter)
        if self.is_seen and SpriteStore in world.subsystems:
            sprites = world.subsystem(SpriteStore).item(world.rows_with(Sprite))
            if sprites is not None:
                target.items.append(sprites)

    def end(self, fade: float = 0.0) -> None:
        """Close drawing, and cover everything with black of this opacity."""
        self.drawing = self._typesetter = None
        self.cameras = []
        self.packet.fade = fade

    def publish(self) -> None:
        if self.is_seen:
            self.frames.publish(self.packet)
            for callback in self.on_publish:
                callback()
