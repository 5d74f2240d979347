"""Choosing a renderer by the name in the settings."""

import logging
from functools import cache

from tickwright.core.errors import ConfigError, TickwrightError, suggest
from tickwright.renderers.renderer import Renderer

_NAMES = {"auto": "auto", "gpu": "gpu", "vulkan": "gpu", "cpu": "cpu", "skia": "cpu"}


def create_renderer(name: str = "auto") -> Renderer:
    """Make the "gpu" (or "vulkan"), "cpu" (or "skia") or "auto" renderer.

    "auto" is the GPU renderer where Vulkan, Metal or Direct3D 12 works; elsewhere it is the CPU renderer, and
    says so once in a process. One that was asked for by name and cannot start raises `TickwrightError`.
    """
    kind = _NAMES.get(name.lower())
    if kind is None:
        raise ConfigError(f"There is no renderer {name!r}: choose auto, gpu or cpu.{suggest(name, _NAMES)}")
    if kind == "cpu":
        return _cpu()
    try:
        return _gpu()
    except Exception as error:  # Drivers fail in many ways, and none of them is the game's fault.
        cause = " ".join(str(error).split()) or type(error).__name__
    if kind == "gpu":
        raise TickwrightError(
            f"The GPU renderer cannot start: {cause}. Install a graphics driver, or use the renderer 'cpu'."
        )
    _say_once(f"Drawing with the CPU renderer: {cause}.")
    return _cpu()


def _gpu() -> Renderer:
    from tickwright.renderers.gpu.renderer import GpuRenderer

    return GpuRenderer()


def _cpu() -> Renderer:
    try:
        from tickwright.renderers.cpu.renderer import CpuRenderer
    except ImportError as error:
        raise TickwrightError(f"The CPU renderer cannot start, because Qt does not load: {error}.") from None
    return CpuRenderer()


@cache
def _say_once(message: str) -> None:
    logging.getLogger("tickwright").warning(message)
