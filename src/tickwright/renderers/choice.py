"""Choosing a renderer, and going on with another when it fails, leaves something out or proves slower."""

from __future__ import annotations

import contextlib
import logging
import threading
from functools import cache
from time import perf_counter
from typing import TYPE_CHECKING

from tickwright.core.errors import ConfigError, TickwrightError, suggest
from tickwright.frame.packet import Box, Packet, ScenePacket
from tickwright.frame.viewport import Viewport
from tickwright.renderers.left_out import needs_shaders
from tickwright.renderers.plan import Plan
from tickwright.renderers.race import Race
from tickwright.renderers.renderer import Pixels, Renderer

if TYPE_CHECKING:
    from wgpu import GPUAdapter

_NAMES = {"auto": "auto", "gpu": "gpu", "vulkan": "gpu", "cpu": "cpu", "skia": "cpu"}


def create_renderer(name: str = "auto", *, timed: bool = False) -> Renderer:
    """Make the "gpu" (or "vulkan"), "cpu" (or "skia") or "auto" renderer.

    "auto" is the GPU renderer on a graphics card. With only a software driver it is the CPU renderer, until a
    picture has something that this leaves out. With no driver it says so once in a process. If it is `timed`,
    as in a window, it also changes to the other renderer when it is slow and the other proves faster.
    One that was asked for by name and cannot start raises `TickwrightError`.
    """
    kind = _NAMES.get(name.lower())
    if kind is None:
        raise ConfigError(f"There is no renderer {name!r}: choose auto, gpu or cpu.{suggest(name, _NAMES)}")
    if kind == "cpu":
        return _cpu()
    return _Timed() if timed and kind == "auto" else _Failover(must_start_on_gpu=kind == "gpu")


class _Failover(Renderer):
    """Draws with the best adapter that works, and with the CPU when none is left or none is worth using.

    Drivers fail in many ways, and none of them is the game's fault, so any error from one counts.
    """

    def __init__(self, must_start_on_gpu: bool = False) -> None:
        super().__init__()
        self._adapters: list[GPUAdapter] = []
        self._takes_software = must_start_on_gpu
        self._gpu: Renderer | None = None
        self._cpu: Renderer | None = None
        cause = ""
        try:
            from tickwright.renderers.gpu.device import find_adapters

            self._adapters = find_adapters()
        except Exception as error:
            cause = _cause(error)
        self._take_gpu(cause, must_start_on_gpu)

    def _draw(self, plan: Plan) -> Pixels:
        if (self._gpu or self._adapters) and needs_shaders(plan):
            self._takes_software = True
            self._take_gpu()
        while self._current is self._gpu:
            try:
                return self._current._draw(plan)
            except Exception as error:
                self._drop_gpu()
                self._take_gpu(f"{self.description} could not draw: {_cause(error)}")
        return self._current._draw(plan)

    def _close(self) -> None:
        for renderer in (self._gpu, self._cpu):
            if renderer is not None:
                renderer.close()

    def _take_gpu(self, cause: str = "", or_fail: bool = False) -> None:
        """Draw with the next adapter that works, or else the CPU. `cause` is why the last was given up."""
        failure = self._open_gpu(self._takes_software)
        cause = cause or failure
        if self._gpu is None and or_fail:
            raise TickwrightError(
                f"The GPU renderer cannot start: {cause}. "
                "Install a graphics driver, or use the renderer 'cpu'."
            )
        self._take(self._gpu or self._open_cpu())
        if cause:
            _say_once(f"Drawing with {self.description if self._gpu else 'the CPU renderer'}: {cause}.")

    def _take(self, renderer: Renderer) -> None:
        self._current = renderer
        self.name, self.description = renderer.name, renderer.description

    def _open_gpu(self, software_too: bool) -> str:
        """Open an adapter, unless one is open. Return why the first that was tried failed, if it did."""
        cause = ""
        while self._gpu is None and self._adapters:
            if self._adapters[0].info.get("adapter_type") == "CPU" and not software_too:
                break
            adapter = self._adapters.pop(0)
            try:
                self._gpu = _gpu(adapter)
            except Exception as error:
                cause = cause or f"{adapter.info['device']} did not start: {_cause(error)}"
        return cause

    def _open_cpu(self) -> Renderer:
        self._cpu = self._cpu or _cpu()
        return self._cpu

    def _drop_gpu(self) -> None:
        lost, self._gpu = self._gpu, None
        with contextlib.suppress(Exception):
            if lost is not None:
                lost.close()


class _Timed(_Failover):
    """While it is slow, it has the other renderer draw a few of the same pictures, which nobody sees."""

    def __init__(self) -> None:
        self._race = Race()
        self._warming: threading.Thread | None = None
        super().__init__()

    def _draw(self, plan: Plan) -> Pixels:
        if needs_shaders(plan):
            self._end_trial()
            self._race.put_off(perf_counter())
            return super()._draw(plan)
        start = perf_counter()
        pixels = super()._draw(plan)
        now = perf_counter()
        if self._warming is not None and self._warming.is_alive():
            return pixels
        if self._race.note(now - start, now) and (self._gpu or self._adapters):
            self._try_rival(plan)
        else:
            self._end_trial()
        return pixels

    def _try_rival(self, plan: Plan) -> None:
        if self._warming is None:
            # Opening a driver and compiling its shaders would stop the picture for a moment.
            self._warming = threading.Thread(target=self._draw_unseen, args=(plan,), name="tickwright-trial")
            self._warming.start()
            return
        start = perf_counter()
        rival = self._draw_unseen(plan)
        now = perf_counter()
        if rival is None:
            self._race.put_off(now)
        elif self._race.note_rival(now - start, now):
            self._take(rival)

    def _draw_unseen(self, plan: Plan) -> Renderer | None:
        """Draw with the renderer that is not in use, and return it unless it fails."""
        is_gpu, cause = self.name == "cpu", ""
        try:
            cause = self._open_gpu(software_too=is_gpu)
            if rival := self._gpu if is_gpu else self._open_cpu():
                rival._draw(plan)
        except Exception as error:
            rival, cause = None, f"the other renderer could not draw: {_cause(error)}"
            if is_gpu:
                self._drop_gpu()
        if cause:
            _say_once(f"Drawing with {self.description}: {cause}.")
        return rival

    def _take_gpu(self, cause: str = "", or_fail: bool = False) -> None:
        self._end_trial()
        super()._take_gpu(cause, or_fail)

    def _end_trial(self) -> None:
        if self._warming is not None:
            self._warming.join()
            self._warming = None

    def _close(self) -> None:
        self._end_trial()
        super()._close()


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
