"""Playing a game without a window."""

from __future__ import annotations

import contextlib
import functools
import math
import numbers
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from tickwright.core.errors import ConfigError, GameClosedError
from tickwright.core.faults import name_of
from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.crossing.commands import require_command
from tickwright.crossing.data import decode, encode
from tickwright.crossing.names import Names
from tickwright.fields.kinds import Choice
from tickwright.frame.thumbnail import thumbnail_of
from tickwright.game.game import Game
from tickwright.game.runtime import runtime_of
from tickwright.gui.pointer import point_to_click
from tickwright.input import events
from tickwright.input.binding import parse_key
from tickwright.input.input import rumble_of, unknown_control
from tickwright.input.keys import Button, GamepadAxis, MouseButton
from tickwright.input.layout import KNOWN_LAYOUTS, Layout
from tickwright.renderers import Renderer, create_renderer
from tickwright.testing.gestures import Hold, event_for, hold_for, is_on_gamepad, physical

if TYPE_CHECKING:
    from tickwright.testing.overlays import OverlayHost
    from tickwright.ui import Overlay

_T = TypeVar("_T")


class Driver(Sealed):
    """Plays a game as a player and a window would, on a clock that the test controls.

    Input is queued as device events, which the next frame sees. Places are in the window, in logical pixels.
    """

    game: Game

    def __init__(self, game: Game) -> None:
        self.game = game
        self._holds: dict[tuple[object, int], Hold] = {}
        self._layout: Layout = {}
        self._error: BaseException | None = None
        self._is_running = False
        self._renderer: Renderer | None = None
        self._overlays: OverlayHost | None = None
        self._runtime = runtime_of(game)
        self._runtime.faults.listeners.append(self._note)
        self._runtime.take_thumbnail = self._thumbnail

    def press(
        self, control: Button | GamepadAxis | str, value: float | VecLike = 1.0, *, pad: int | None = None
    ) -> None:
        """Hold a key, a place, a button, a gamepad's axis or an action until `release`.

        An action is worked through the first of its bindings that can give `value`: `press("Run", -1)`,
        `press("Move", (0, -1))`. With `pad`, that is one of its gamepad bindings, on that gamepad.
        Pressing again with another value lets go of what no longer fits.
        """
        control = self._control(control)
        self._hold(control, pad or 0, self._hold_for(control, value, pad))

    def release(self, control: Button | GamepadAxis | str, *, pad: int | None = None) -> None:
        """Let go of a key, a button, a gamepad's axis or an action, however it was pressed."""
        control = self._control(control)
        if isinstance(control, str):
            self._hold(control, pad or 0, {})
            bindings = self.game.input.bindings(control)
            controls = [physical(part, self._layout) for binding in bindings for part in binding.controls]
            held = [part for part in controls if self._holds.get((part, pad or 0))]
        else:
            held = [control]
        for part in held:
            for hold in self._holds.values():
                hold.pop((part, pad or 0), None)
            self._put(event_for(part, pad or 0, 0, self._layout))

    def tap(self, control: Button | str, *, pad: int | None = None) -> None:
        """Press and release within the next frame."""
        self.press(control, pad=pad)
        self.release(control, pad=pad)

    def move_pointer(self, x: float, y: float) -> None:
        """Put the pointer at a place in the window."""
        self._put(events.PointerMoved(float(x), float(y)))

    def click(self, x: float, y: float, button: MouseButton = MouseButton.LEFT) -> None:
        """Move the pointer to a place in the window, and press and release a button there."""
        self.move_pointer(x, y)
        button = MouseButton.parse(button)
        if not (self._overlays and self._overlays.click((x, y), button)):
            self.tap(button)

    def click_on(self, name: str) -> None:
        """Click the control of this name with the pointer, where it is now.

        Raises `LookupError` if a player could not: it is hidden, disabled, out of view or behind another.
        After `show_overlays`, the name may also be a Qt widget's object name, or a Qt button's text.
        """
        runtime = runtime_of(self.game)
        for event in runtime.inbox.input.peek():
            if isinstance(event, events.Resized):  # the click comes after it
                runtime.presenter.resize(event)
        if self._overlays is not None:
            self._overlays.update()
        try:
            x, y = point_to_click(runtime.router.trees(), name)
            if self._overlays is not None and self._overlays.covers((x, y)):
                raise LookupError(f"{name!r} cannot be clicked: it is behind an overlay.")
        except LookupError as error:
            if self._overlays is None and self.game.settings.overlays:
                raise LookupError(f"{error} For a control of an overlay, call show_overlays first.") from None
            if not (point := self._overlays and self._overlays.point_to_click(name)):
                raise
            x, y = point
        self.click(x, y)

    def show_overlays(self) -> list[Overlay]:
        """Make the game's Qt overlays, unseen, and return them from bottom to top.

        From then on they follow each frame, take clicks and typed text, and are in screenshots.
        """
        from tickwright.testing.overlays import OverlayHost

        self._runtime.verify_open("show_overlays")
        self._overlays = self._overlays or OverlayHost(self.game, self._note)
        self._raise_error()
        return list(self._overlays.layer.overlays)

    def scroll(self, x: float = 0, y: float = 0) -> None:
        """Turn the wheel by notches, as `input.wheel` gives them."""
        self._put(events.WheelTurned(float(x), float(y)))

    def type_text(self, text: str) -> None:
        """Type characters, which show in `input.text`. No key is pressed."""
        if not (self._overlays and self._overlays.type_text(text)):
            self._put(events.TextTyped(text))

    def paste(self, text: str) -> None:
        """Paste from the system's clipboard into the text field that has the focus."""
        self._put(events.TextPasted(text))

    def set_layout(self, name: Literal["qwerty", "azerty", "dvorak"]) -> None:
        """Change the keyboard, which starts as "qwerty". All that is held is let go."""
        layout = KNOWN_LAYOUTS[Choice(tuple(KNOWN_LAYOUTS)).read(name, "The layout")]
        for control, pad in tuple(self._holds):
            self._hold(control, pad, {})
        self._layout = layout
        self._put(events.LayoutChanged(dict(layout)))

    def focus(self, focused: bool) -> None:
        """Bring the window to the front, or send it to the background, which releases everything."""
        if not focused:
            self._holds.clear()
        self._put(events.FocusChanged(bool(focused)))

    def resize(self, width: int, height: int, ratio: float = 1.0) -> None:
        """Give the window a size in logical pixels, each of which is `ratio` device pixels."""
        if not (width >= 0 and height >= 0 and 0 < ratio < math.inf):
            raise ValueError(f"a window cannot be {width} by {height} at a ratio of {ratio}")
        self._put(events.Resized(int(width), int(height), float(ratio)))

    def connect_gamepad(self, pad: int = 0, name: str = "Test pad", family: events.Family = "xbox") -> None:
        """Plug a gamepad in. Pressing one of its controls does that too."""
        family = Choice(get_args(events.Family)).read(family, "The family")
        self._put(events.GamepadConnected(self.game.input.gamepad(pad).number, name, family))

    def disconnect_gamepad(self, pad: int = 0) -> None:
        """Unplug a gamepad, which releases what it held."""
        self._put(events.GamepadDisconnected(pad))

    def post(self, command: Callable[..., object], *data: object) -> None:
        """Send a `@tw.command` for the next frame as an overlay would. `data` must be data, and is copied."""
        require_command(command)
        names = Names(trusted=True)
        sent = self._runtime.command(command, decode(encode(data, names), names))
        sent.add_done_callback(functools.partial(self._check_command, name_of(command)))

    def run(self, frames: int = 1, fps: float = 60) -> None:
        """Run frames of 1/`fps` seconds, or fewer if the game quits.

        The first error of game code is raised when its frame has ended. So is one from between frames,
        such as that of a routine which failed as the test started it.
        """
        if not isinstance(frames, numbers.Integral) or frames < 0:
            raise ValueError(f"frames must be a whole number, 0 or more, not {frames!r}")
        if not 0 < fps < math.inf:
            raise ValueError(f"fps must be above 0, not {fps!r}")
        self._raise_error()
        self._is_running = True
        try:
            for _ in range(frames):
                if self.game.is_quitting:
                    break
                self.game.tick(1 / fps)
                if self._overlays is not None:
                    self._overlays.update()
                self._raise_error()
        finally:
            self._is_running = False

    def run_until(self, condition: Callable[[], object], max_frames: int = 3600, fps: float = 60) -> int:
        """Run frames until `condition()` is true, and return how many. Too many raise `TimeoutError`."""
        frames = 0
        while not condition():
            if frames >= max_frames:
                cause = "the game has quit" if self.game.is_quitting else f"{frames} frames have run"
                raise TimeoutError(f"the condition is still false, and {cause}")
            self.run(1, fps)
            frames += 1
        return frames

    def settle(self, timeout: float = 60) -> None:
        """Wait for all background work to finish. No frame runs: the next one delivers the results."""
        if not self._runtime.jobs.wait_idle(timeout):
            raise TimeoutError(f"background work is still running after {timeout:g} seconds")

    def snapshot(self, kind: type[_T]) -> _T | None:
        """Return the newest snapshot of this type, as an overlay would see it, or None if there is none."""
        return self._runtime.ui.snapshot(kind)

    def rumble(self, pad: int = 0) -> tuple[float, float]:
        """Return how fast a gamepad's heavy motor and its light one run now, each from 0 to 1."""
        return rumble_of(self.game.input).motors().get(self.game.input.gamepad(pad).number, (0.0, 0.0))

    def screenshot(self) -> NDArray[np.uint8]:
        """Return the last frame as a (height, width, 4) RGBA array in device pixels."""
        packet = self._runtime.presenter.frames.latest
        if packet is None:
            raise RuntimeError("no frame has been drawn yet: call run(1) before screenshot()")
        if self._renderer is None:
            self._renderer = create_renderer(self.game.settings.renderer)
            weakref.finalize(self, self._renderer.close)
        picture = self._renderer.render(packet)
        return picture if self._overlays is None else self._overlays.over(picture)

    def _thumbnail(self) -> Future[Any]:
        future, is_drawn = Future[Any](), self._runtime.presenter.frames.latest is not None
        future.set_result(thumbnail_of(self.screenshot()) if is_drawn else None)
        return future

    def _put(self, event: events.InputEvent) -> None:
        self._runtime.inbox.input.put(event)

    def _check_command(self, name: str, sent: Future[Any]) -> None:
        error = None if sent.cancelled() else sent.exception()
        if isinstance(error, Exception) and not isinstance(error, GameClosedError):
            self._runtime.faults.report(error, f"The command {name}")

    def _note(self, error: BaseException) -> None:
        in_bare_tick = self._runtime.inbox.is_game_code_running and not self._is_running
        if self._error is None and not in_bare_tick:
            self._error = error

    def _raise_error(self) -> None:
        error, self._error = self._error, None
        if error is not None:
            raise error

    def _control(self, control: Button | GamepadAxis | str) -> Button | GamepadAxis | str:
        """Check a control. Text that names no action may name a key."""
        if isinstance(control, Button | GamepadAxis):
            return physical(control, self._layout)
        if control in self.game.input.actions:
            return control
        with contextlib.suppress(ConfigError):
            return physical(parse_key(control), self._layout)
        raise unknown_control(self.game.input, control)

    def _hold_for(self, control: Button | GamepadAxis | str, value: Any, pad: int | None) -> Hold:
        number = self.game.input.gamepad(pad or 0).number
        if not isinstance(control, str):
            return {(control, number): float(value)}
        wanted = Vec2(float(value), 0) if isinstance(value, numbers.Real) else Vec2(*value)
        for binding in self.game.input.bindings(control):
            fits = pad is None or (is_on_gamepad(binding) and binding.pad in (None, pad))
            if fits and (hold := hold_for(binding, wanted, number)) is not None:
                return {(physical(part, self._layout), n): amount for (part, n), amount in hold.items()}
        where = "" if pad is None else f" on gamepad {pad}"
        raise ConfigError(f"The action {control!r} has no binding that can give {value!r}{where}.")

    def _hold(self, control: object, pad: int, new: Hold) -> None:
        old = self._holds.pop((control, pad), {})
        for part in reversed(old):
            if part not in new and not any(part in other for other in self._holds.values()):
                self._put(event_for(*part, 0, self._layout))
        for part, amount in new.items():
            self._put(event_for(*part, amount, self._layout))
        self._holds[control, pad] = new
