"""The render thread: frames in from the triple buffer, pictures out."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import closing
from time import perf_counter

from tickwright.frame.compare import looks_the_same
from tickwright.frame.packet import Box, Packet, ScenePacket
from tickwright.frame.triple_buffer import TripleBuffer
from tickwright.frame.viewport import Viewport
from tickwright.renderers import create_renderer
from tickwright.renderers.renderer import Pixels, Renderer
from tickwright.ui.refresh import DEFAULT_RATE

# A little faster than the display, so that a frame which came late does not leave every later one waiting.
_HEADROOM = 1.1


def warm_renderer(name: str) -> Renderer:
    """Make a renderer and draw with it once, so that the game does not start while shaders compile."""
    renderer = create_renderer(name, timed=True)
    renderer.render(Packet(Viewport.of(None, 8, 8), [ScenePacket(items=[Box(0, 0, 4, 4)])]))
    return renderer


class RenderThread:
    """Renders the newest frame, about once a refresh at most, and only if it would look different.

    `notify` is called on the render thread when `started`, `take` or `take_error` has news.
    """

    def __init__(
        self, frames: TripleBuffer[Packet], make: Callable[[], Renderer], notify: Callable[[], None]
    ) -> None:
        self.rate = DEFAULT_RATE
        self.renderer: Renderer | None = None
        self.started = threading.Event()
        """Set when there is a `renderer`, or a `failure` that says why there will be none."""
        self.failure: Exception | None = None
        self.render_time = 0.0
        self.unchanged = 0
        """How many frames needed no drawing, as the last picture showed them."""
        self._frames = frames
        self._make = make
        self._notify = notify
        self._pictures: list[Pixels] = []
        self._errors: list[Exception] = []
        self._seen_errors: set[type] = set()
        self._visible = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="tickwright-render", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def set_visible(self, visible: bool) -> None:
        """Nothing is drawn while the picture cannot be seen, which is so at first."""
        if visible:
            self._visible.set()
        elif not self._stopping.is_set():
            self._visible.clear()

    def take(self) -> Pixels | None:
        """Return the newest picture, or None if there is none since the last one taken."""
        return self._pictures.pop() if self._pictures else None

    def take_error(self) -> Exception | None:
        """Return an error that cost a frame. Each kind of error comes once."""
        return self._errors.pop(0) if self._errors else None

    def stop(self, timeout: float = 10.0) -> None:
        """End the thread after the frame that it is drawing, and close the renderer."""
        self._stopping.set()
        self._visible.set()
        self._frames.wake()
        if self._thread.is_alive():
            self._thread.join(timeout)

    def _run(self) -> None:
        try:
            self.renderer = self._make()
        except Exception as error:
            self.failure = error
        self.started.set()
        self._notify()
        if self.renderer is not None:
            with closing(self.renderer):
                self._draw_frames(self.renderer)

    def _draw_frames(self, renderer: Renderer) -> None:
        shown: Packet | None = None
        allowed = 0.0
        while self._visible.wait() and not self._stopping.wait(max(allowed - perf_counter(), 0)):
            packet = self._frames.wait()
            if packet is None:
                if self._frames.closed:
                    return
                continue
            start = perf_counter()
            interval = 1 / (self.rate * _HEADROOM)
            allowed = max(allowed, start - interval) + interval
            try:
                if looks_the_same(packet, shown):
                    self.unchanged += 1
                    continue
                shown = packet
                self._pictures[:] = [renderer.render(packet)]
                self.render_time = perf_counter() - start
            except Exception as error:
                if type(error) in self._seen_errors:
                    continue
                self._seen_errors.add(type(error))
                self._errors.append(error)
            self._notify()
