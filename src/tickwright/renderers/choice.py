"""Choosing a renderer by the name in the settings, and going on with another when a driver fails."""

from __future__ import annotations

import contextlib
import logging
from functools import cache
from typing import TYPE_CHECKING

from tickwright.core.errors import ConfigError, TickwrightError, suggest
from tickwright.frame.packet import Box, Packet, ScenePacket
from tickwright.frame.viewport import Viewport
from tickwright.renderers.plan import Plan
from tickwright.renderers.renderer import Pixels, Renderer

if TYPE_CHECKING:
    from wgpu import GPUAdapter

_NAMES = {"auto": "auto", "gpu": "gpu", "vulkan": "gpu", "cpu": "cpu", "skia": "cpu"}


def create_renderer(name: str = "auto") -> Renderer:
    """Make the "gpu" (or "vulkan"), "cpu" (or "skia") or "auto" renderer.

    "auto" is the GPU renderer where Vulkan, Metal or Direct3D 12 works; elsewhere it is the CPU renderer, and
    says so once in a process. One that was asked for by name and cannot start raises `TickwrightError`.
    """
    kind = _NAMES.get(name.lower())
    if kind is None:
        raise ConfigError(f"There is no renderer {name!r}: choose auto, gpu or cpu.{suggest(name, _NAMES)}")
    return _cpu() if kind == "cpu" else _Failover(must_start_on_gpu=kind == "gpu")


class _Failover(Renderer):
    """Draws with the best adapter that works, and with the CPU when none is left.

    Drivers fail in many ways, and none of them is the game's fault, so any error from one counts.
    """

    def __init__(self, must_start_on_gpu: bool) -> None:
        super().__init__()
        self._adapters: list[GPUAdapter] = []
        cause = ""
        try:
            from tickwright.renderers.gpu.device import find_adapters

            self._adapters = find_adapters()
        except Exception as error:
            cause = _cause(error)
        self._take_next(cause, must_start_on_gpu)

    def _draw(self, plan: Plan) -> Pixels:
        while self.name == "gpu":
            try:
                return self._current._draw(plan)
            except Exception as error:
                with contextlib.suppress(Exception):
                    self._current.close()
                self._take_next(f"{self.description} could not draw: {_cause(error)}")
        return self._current._draw(plan)

    def _close(self) -> None:
        self._current.close()

    def _take_next(self, cause: str, needs_gpu: bool = False) -> None:
        """Open the next renderer that works. `cause` is why the one before, if any, was given up."""
        found = None
        while self._adapters and found is None:
            adapter = self._adapters.pop(0)
            try:
                found = _gpu(adapter)
            except Exception as error:
                cause = cause or f"{adapter.info['device']} did not start: {_cause(error)}"
        if found is None and needs_gpu:
            raise TickwrightError(
                f"The GPU renderer cannot start: {cause}. "
                "Install a graphics driver, or use the renderer 'cpu'."
            )
        self._current = found or _cpu()
        self.name, self.description = self._current.name, self._current.description
        if cause:
            _say_once(f"Drawing with {self.description if found else 'the CPU renderer'}: {cause}.")


def _gpu(adapter: GPUAdapter) -> Renderer:
    from tickwright.renderers.gpu.renderer import GpuRenderer

    with contextlib.ExitStack() as on_failure:
        renderer = on_failure.enter_context(GpuRenderer(adapter))
        # Only a picture shows that a device works.
        renderer.render(Packet(Viewport.of(None, 8, 8), [ScenePacket(items=[Box(0, 0, 4, 4)])]))
        on_failure.pop_all()
    return renderer


def _cpu() -> Renderer:
    try:
        from tickwright.renderers.cpu.renderer import CpuRenderer
    except ImportError as error:
        raise TickwrightError(f"The CPU renderer cannot start, because Qt does not load: {error}.") from None
    return CpuRenderer()


def _cause(error: Exception) -> str:
    return " ".join(str(error).split()).rstrip(".") or type(error).__name__


@cache
def _say_once(message: str) -> None:
    logging.getLogger("tickwright").warning(message)
