"""The small game that `tickwright view` plays: a map to pan and zoom."""

from __future__ import annotations

from pathlib import Path

from tickwright.core.errors import AssetError
from tickwright.core.vec2 import Vec2
from tickwright.game.game import Game
from tickwright.game.runtime import runtime_of
from tickwright.graphics.frame import Frame
from tickwright.input.keys import Button, Key, MouseButton, Place
from tickwright.maps.load import is_visible
from tickwright.maps.tile_map import TileMap
from tickwright.scripts.script import Script
from tickwright.settings import Settings

_PAN_SPEED = 700.0  # screen units a second
_ZOOM_STEP = 1.25
_MAX_ZOOM = 32.0
_MAX_CELLS_ACROSS = 512
_MAX_OUTLINES = 2000
_BAR = 30
_MARK, _DARK = "#ffd45e", "#12141ac8"
_HELP = "Drag: pan    Wheel: zoom    {}: fit    1: actual size    {}: objects    {}: reload"
_PAN_KEYS: dict[tuple[int, int], tuple[Button, ...]] = {
    (-1, 0): (Key.LEFT, Place.A),
    (1, 0): (Key.RIGHT, Place.D),
    (0, -1): (Key.UP, Place.W),
    (0, 1): (Key.DOWN, Place.S),
}


def viewer_of(map_file: Path) -> Game:
    """Return a game that shows a map, or raise `AssetError`. None of the map's scripts run."""
    title = "".join(filter(str.isprintable, map_file.name))
    game = Game(Settings(title=f"{title} - Tickwright", texture_filter="nearest", clear_color="#20232a"))
    try:
        game.scene.spawn(Viewer(game.scene.load_map(map_file, spawn=False)))
    except BaseException:
        game.close()
        raise
    return game


class Viewer(Script):
    """Moves the camera, outlines shape objects, and says what is under the pointer."""

    def __init__(self, level: TileMap) -> None:
        self._level = level
        self._is_fitted = True
        self._shows_outlines = True
        self._grip: Vec2 | None = None
        self._problem = ""
        self._place = 0
        self._find_shapes()

    @property
    def _screen(self) -> Vec2:
        return runtime_of(self.game).presenter.viewport.size

    def update(self) -> None:
        controls, camera = self.input, self.scene.camera
        if controls.was_pressed(Key.ESCAPE):
            self.game.quit()
        if controls.was_pressed(Place.R):
            self._reload()
        if step := controls.was_pressed(Key.PAGE_DOWN) - controls.was_pressed(Key.PAGE_UP):
            self._change_level(step)
        self._shows_outlines ^= controls.was_pressed(Place.O)
        before = camera.position, camera.zoom
        self._pan()
        middle, pointer = self._screen / 2, controls.pointer_screen
        if controls.was_pressed(Key.D1):
            self._zoom(1.0, middle)
        if steps := controls.was_pressed(Key.PLUS) - controls.was_pressed(Key.MINUS):
            self._zoom(camera.zoom * _ZOOM_STEP**steps, middle)
        if controls.wheel.y:
            self._zoom(camera.zoom * _ZOOM_STEP ** max(-20.0, min(20.0, controls.wheel.y)), pointer)
        moved = (camera.position, camera.zoom) != before
        self._is_fitted = controls.was_pressed(Place.F) or (self._is_fitted and not moved)
        if self._is_fitted:
            self._fit()

    def draw(self, frame: Frame) -> None:
        camera, (width, height) = self.scene.camera, frame.size
        if self._shows_outlines:
            self._draw_outlines(frame)
        status = self._problem or f"{self._title()}{camera.zoom:.0%}    {self._under_pointer()}"
        color, y = "#ff8f8f" if self._problem else "#f2f4f8", height - _BAR / 2
        frame.rect((0, height - _BAR, width, _BAR), "#12141aee", screen=True)
        frame.text(status, (12, y), color, size=14, pivot=(0, 0.5), screen=True)
        keys = _HELP.format(*map(self.input.label, (Place.F, Place.O, Place.R)))
        if len(self._level.levels) > 1:
            keys = f"Page Up, Page Down: level    {keys}"
        if frame.measure_text(status + keys, size=14).x < width - 48:
            frame.text(keys, (width - 12, y), "#9aa3b2", size=14, pivot=(1, 0.5), screen=True)

    def _pan(self) -> None:
        controls, camera = self.input, self.scene.camera
        step = _PAN_SPEED * self.time.unscaled_delta_time / camera.zoom
        for direction, keys in _PAN_KEYS.items():
            if any(map(controls.is_down, keys)):
                camera.position += Vec2(*direction) * step
        held = any(map(controls.is_down, (MouseButton.LEFT, MouseButton.MIDDLE, MouseButton.RIGHT)))
        if self._grip is not None:
            camera.position += (self._grip - controls.pointer_screen) / camera.zoom
        self._grip = controls.pointer_screen if held else None

    def _zoom(self, zoom: float, about: Vec2) -> None:
        camera = self.scene.camera
        fixed = camera.screen_to_world(about)
        camera.zoom = min(_MAX_ZOOM, max(self._least_zoom(), zoom))
        camera.position += fixed - camera.screen_to_world(about)

    def _least_zoom(self) -> float:
        """Stop zooming out before the view holds more tiles than can be drawn at a useful rate."""
        return min(0.125, self._screen.x / (_MAX_CELLS_ACROSS * self._level.tile_size.x))

    def _fit(self) -> None:
        bounds, camera, (width, height) = self._level.bounds, self.scene.camera, self._screen
        zoom = min(width / max(bounds.width, 1), (height - _BAR) / max(bounds.height, 1))
        camera.zoom = min(_MAX_ZOOM, max(self._least_zoom(), zoom // 1 or zoom))
        camera.position = bounds.center + Vec2(0, _BAR / 2 / camera.zoom)

    def _reload(self) -> None:
        try:
            self._level.reload()
            self._problem = ""
        except AssetError as error:
            self._problem = str(error)
        self._find_shapes()

    def _title(self) -> str:
        return "" if self._level.level is None else f"{self._level.level.name}    "

    def _change_level(self, step: int) -> None:
        """Show another level of an LDtk project. One that cannot be read is named, and then passed over."""
        if levels := self._level.levels:
            shown = self._level.level
            self._place = (step + (self._place if self._problem or not shown else levels.index(shown))) % len(
                levels
            )
            try:
                level = self.scene.load_map(levels[self._place].path, spawn=False)
            except AssetError as error:
                self._problem = str(error)
                return
            self._level.unload()
            self._level, self._problem, self._is_fitted = level, "", True
            self._find_shapes()

    def _find_shapes(self) -> None:
        self._shapes = [
            (each, each.bounds)
            for each in self._level.objects
            if each.shape not in ("tile", "text") and is_visible(each)
        ]

    def _draw_outlines(self, frame: Frame) -> None:
        camera = self.scene.camera
        view = camera.visible_rect
        for each, _ in [shape for shape in self._shapes if view.overlaps(shape[1])][:_MAX_OUTLINES]:
            points = [camera.world_to_screen(point) for point in each.points]
            ends = [] if each.shape == "polyline" else points[:1]
            for color, width in ((_DARK, 4.0), (_MARK, 2.0)):  # so that it shows on any background
                if len(points) == 1:
                    frame.circle(points[0], 2 + width, color, screen=True)
                else:
                    frame.polyline(points + ends, color, width=width, screen=True)
            if label := each.name or each.class_name:
                size = frame.measure_text(label, size=12)
                x, y = points[0].x, points[0].y - size.y - 10
                frame.rect((x - 2, y - 1, size.x + 10, size.y + 2), _DARK, radius=3, screen=True)
                frame.text(label, (x + 3, y), _MARK, size=12, screen=True)

    def _under_pointer(self) -> str:
        point = self.scene.camera.screen_to_world(self.input.pointer_screen)
        for layer in reversed(self._level.layers):
            if layer.kind == "tiles" and layer.visible and layer.parallax == (1, 1):
                tile = layer.tile_at(point)
                if tile is not None:
                    cell = layer.cell_at(point)
                    return f"{layer.name} {cell}:  {tile.tileset} #{tile.id}  {tile.class_name}"
        return f"x {round(point.x)}, y {round(point.y)}"
