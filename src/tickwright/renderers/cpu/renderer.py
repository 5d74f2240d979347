"""The CPU renderer. It paints on images only and draws no text through Qt, so it needs no QGuiApplication."""

from __future__ import annotations

from dataclasses import replace
from itertools import groupby, zip_longest

import numpy as np
from PySide6.QtCore import qVersion
from PySide6.QtGui import QPainter, QRegion

from tickwright.frame.effects import Vignette
from tickwright.frame.looks import ADDITIVE, MULTIPLY, UNLIT
from tickwright.frame.resources import Texture
from tickwright.renderers.cache import Cache
from tickwright.renderers.cpu.chunks import painting_of
from tickwright.renderers.cpu.images import Images, Picture, blank
from tickwright.renderers.cpu.layer import Layer
from tickwright.renderers.cpu.lights import LightMap
from tickwright.renderers.cpu.painting import BLENDS, MODES, Painting, Run, painter_on
from tickwright.renderers.cpu.vignette import vignette_picture
from tickwright.renderers.left_out import LeftOut
from tickwright.renderers.plan import Pass, Plan
from tickwright.renderers.quads import Clip
from tickwright.renderers.renderer import Pixels, Renderer, premultiply, unpremultiply

_ATOP = QPainter.CompositionMode.CompositionMode_SourceAtop


class CpuRenderer(Renderer):
    """Draws with QPainter's raster engine."""

    name = "cpu"

    def __init__(self) -> None:
        super().__init__()
        self.description = f"QPainter (Qt {qVersion()})"
        self._left_out = LeftOut()
        self._forget()

    def _forget(self) -> None:
        self._images = Images()
        self._vignettes: Cache[tuple[Vignette, int, int], Picture] = Cache(40 << 20)
        self._layers: dict[tuple[int, int], Layer] = {}
        self._paintings: list[tuple[Pass, Painting]] = []
        """The last picture's passes, with their paintings."""

    @np.errstate(all="ignore")
    def _draw(self, plan: Plan) -> Pixels:
        sizes = {(each.width, each.height) for each in (plan, *plan.images.values())}
        self._layers = {size: layer for size, layer in self._layers.items() if size in sizes}
        try:
            views: dict[Texture, Texture] = {}
            for texture, view in plan.images.items():
                steps = _showing(view.passes, views)
                pixels = self._picture(view, [(step, painting_of(step, self._images)) for step in steps])
                views[texture] = Texture(unpremultiply(pixels), texture.nearest)
            return self._picture(plan, self._prepared(_showing(plan.passes, views)))
        except BaseException:
            self._layers = {}
            raise

    def _prepared(self, steps: list[Pass]) -> list[tuple[Pass, Painting]]:
        """Give passes their paintings. What stands still over a moving world, such as text, keeps its own."""
        kept = [
            painting if _are_alike(step, old) else None
            for step, (old, painting) in zip(steps[::-1], self._paintings[::-1], strict=False)
        ]
        self._paintings = []
        self._images.collect()
        self._paintings = [
            (step, painting or painting_of(step, self._images))
            for step, painting in zip_longest(steps[::-1], kept)
        ][::-1]
        return self._paintings

    def _picture(self, plan: Plan, paintings: list[tuple[Pass, Painting]]) -> Pixels:
        target = blank(plan.width, plan.height)
        clear = premultiply(np.array(plan.clear_color, np.uint8))
        bare = QRegion(target.image.rect())
        for _, painting in paintings:
            bare = bare.subtracted(painting.covered)
        box = bare.boundingRect()
        words = target.pixels.view(np.uint32)[box.top() :, box.left() :]
        words[: box.height(), : box.width()] = clear.view(np.uint32)
        is_opaque = plan.clear_color[3] == 255
        for step, painting in paintings:
            with painter_on(target.image, step.clip) as painter:
                self._paint(step, painting, target, painter, is_opaque)
                for vignette in self._left_out.vignettes_of(step):
                    painter.setCompositionMode(MODES[0] if is_opaque else _ATOP)
                    painter.drawImage(*step.clip[:2], self._vignette(vignette, step.clip).image)
        return target.pixels

    def _paint(
        self, step: Pass, painting: Painting, target: Picture, painter: QPainter, is_opaque: bool
    ) -> None:
        """Draw a pass. Each stretch of lit quads is drawn on a clear layer, lit there, and laid on."""
        lit = [run for run in painting.runs if not run.flags & UNLIT]
        light = LightMap(step.lighting, painting.corners(lit)) if step.lighting and lit else None

        def treatment(run: Run) -> tuple[int, Run | None]:
            if light is None or run.flags & UNLIT:
                return UNLIT | (0 if is_opaque else run.flags & BLENDS), None
            return run.flags & BLENDS, run if painting.flashes(run) else None

        for (flags, flashing), group in groupby(painting.runs, treatment):
            runs = list(group)
            if flags == UNLIT:
                painting.draw(painter, runs)
            elif flags & MULTIPLY:
                self._layer_for(target).multiply(painting, runs, target)
            elif flags & ADDITIVE or light is None:
                self._layer_for(target).add(painting, runs, None if flags & UNLIT else light, painter)
            else:
                self._layer_for(target).lay(painting, runs, light, painter)
            if flashing is not None:
                glow = painting.glow(flashing)
                self._layer_for(target).add(glow, glow.runs, None, painter)

    def _layer_for(self, target: Picture) -> Layer:
        size = target.image.width(), target.image.height()
        return self._layers.get(size) or self._layers.setdefault(size, Layer(*size))

    def _vignette(self, vignette: Vignette, clip: Clip) -> Picture:
        key = vignette, clip[2], clip[3]
        return self._vignettes.get(key) or self._vignettes.put(
            key, vignette_picture(*key), 4 * key[1] * key[2]
        )

    def _close(self) -> None:
        self._forget()


def _showing(steps: list[Pass], views: dict[Texture, Texture]) -> list[Pass]:
    """Return passes in which what cameras have drawn stands in for their targets."""
    return [
        step
        if views.keys().isdisjoint(step.quads.textures)
        else replace(step, quads=replace(step.quads, textures=[views.get(t, t) for t in step.quads.textures]))
        for step in steps
    ]


def _are_alike(new: Pass, old: Pass) -> bool:
    a, b = new.quads, old.quads
    return new is old or (
        not (new.extras or old.extras)
        and (new.clip, new.lighting is None, a.textures) == (old.clip, old.lighting is None, b.textures)
        and all(
            np.array_equal(getattr(a, column), getattr(b, column))
            for column in ("shape", "source", "color", "flags", "reference", "flash")
        )
    )
