"""The CPU renderer. It paints on images only and draws no text through Qt, so it needs no QGuiApplication."""

from __future__ import annotations

import math

import numpy as np
from PySide6.QtCore import qVersion

from tickwright.frame.looks import ADDITIVE, UNLIT
from tickwright.renderers.cpu.images import Images, Picture, picture_of
from tickwright.renderers.cpu.lights import light_map, multiply
from tickwright.renderers.cpu.painting import Painting
from tickwright.renderers.lighting import SceneLight
from tickwright.renderers.plan import Pass, Plan
from tickwright.renderers.quads import runs
from tickwright.renderers.renderer import Pixels, Renderer, premultiply


class CpuRenderer(Renderer):
    """Draws with QPainter's raster engine."""

    name = "cpu"

    def __init__(self) -> None:
        super().__init__()
        self.description = f"QPainter (Qt {qVersion()})"
        self._images = Images()
        self._layer: Picture | None = None

    @np.errstate(all="ignore")
    def _draw(self, plan: Plan) -> Pixels:
        self._images.collect()
        target = picture_of(np.empty((plan.height, plan.width, 4), np.uint8))
        clear = premultiply(np.array(plan.clear_color, np.uint8))
        target.pixels.view(np.uint32).fill(clear.view(np.uint32)[0])
        for step in plan.passes:
            with Painting(target, self._images, step.clip) as painting:
                if step.lighting is None:
                    painting.draw(step.quads, step.extras, step.transform)
                else:
                    self._draw_lit(painting, step, step.lighting, self._layer_like(target))
        return target.pixels

    def _draw_lit(self, painting: Painting, step: Pass, lighting: SceneLight, layer: Picture) -> None:
        """Draw each stretch of lit quads on a clear layer, light that, and lay it on the picture."""
        light = light_map(lighting)
        flags = step.quads.flags
        keys = np.where(flags & UNLIT, UNLIT, flags & ADDITIVE)
        low, high = step.quads.bounds()
        left, top, width, height = step.clip
        for first, stop in runs(keys):
            quads = step.quads[first:stop]
            if keys[first] == UNLIT:
                painting.draw(quads, step.extras, step.transform)
                continue
            x1, y1 = (math.floor(side) - 1 for side in low[:, first:stop].min(axis=1))
            x2, y2 = (math.ceil(side) + 1 for side in high[:, first:stop].max(axis=1))
            x1, y1, x2, y2 = max(x1, left), max(y1, top), min(x2, left + width), min(y2, top + height)
            area, pixels = (x1, y1, x2 - x1, y2 - y1), layer.pixels[y1:y2, x1:x2]
            pixels.fill(0)
            with Painting(layer, self._images, area) as apart:
                apart.draw(quads, step.extras, step.transform)
            multiply(pixels, light[y1:y2, x1:x2])
            painting.lay(layer, area, additive=keys[first] == ADDITIVE)

    def _layer_like(self, target: Picture) -> Picture:
        if self._layer is None or self._layer.pixels.shape != target.pixels.shape:
            self._layer = picture_of(np.empty_like(target.pixels))
        return self._layer

    def _close(self) -> None:
        self._images = Images()
        self._layer = None
