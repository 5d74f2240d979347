"""Recording: a tap on a game's inbox that writes down all that reaches the game."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from tickwright.core.errors import StateError
from tickwright.core.faults import logger, name_of
from tickwright.crossing.commands import is_command
from tickwright.crossing.data import encode
from tickwright.crossing.edits import FieldEdit
from tickwright.crossing.inbox import Arrival, Continuation, Enqueued, FrameStart, Post, Tap
from tickwright.crossing.names import Names, NotDataError
from tickwright.game.game import Game
from tickwright.game.runtime import runtime_of
from tickwright.input.events import InputEvent, TextTyped
from tickwright.input.input import reads_of
from tickwright.input.profile import InputProfile
from tickwright.recording import model
from tickwright.recording.environment import code_digest
from tickwright.recording.failures import describe_failure
from tickwright.recording.hasher import StateHasher
from tickwright.recording.input_filter import InputFilter
from tickwright.recording.model import (
    Call,
    Control,
    Coverage,
    Ending,
    Extras,
    Frame,
    Header,
    Recording,
    UiKind,
)
from tickwright.recording.writer import RecordingWriter

_T = TypeVar("_T")
_MOST_WARNINGS = 100
_NO_EXTRAS = Extras()


class Recorder(Tap):
    """Records a game from before its start scene is built until `close`. Use it on the game thread.

    With `rounds`, a delta that differs from the one before is rounded to a microsecond before the game sees
    it, and the rest is carried over. `ui` says where `game.ui.post` runs its functions.

    To go on from a replay, give as `after` the frames that were played and the hasher that saw them.
    """

    wants_sites = True

    def __init__(
        self,
        game: Game,
        writer: RecordingWriter,
        *,
        coverage: Coverage = model.FULL,
        ui: UiKind = "none",
        rounds: bool = False,
        after: tuple[Recording, StateHasher] | None = None,
    ) -> None:
        if runtime_of(game).clock.frames_run and not after:
            raise RuntimeError("a recording must begin before the game's first frame")
        self.writer = writer
        self.on_input: Callable[[list[InputEvent]], object] | None = None
        self._game, self._runtime = game, runtime_of(game)
        self._hasher = after[1] if after else StateHasher(game, coverage)
        self._rounds = rounds
        self._names = Names(game.folder)
        self._has_begun = after is not None
        self._is_in_frame = self._is_closed = False
        self._start = FrameStart(0.0, True, True)
        self._extras = Extras()
        self._input: list[InputEvent] = []
        self._filter = InputFilter(reads_of(game.input))
        self._control = self._read_control()
        self._errors = self._runtime.faults.count
        self._last_seconds = self._carry = 0.0
        self._warned: set[str] = set()
        writer.open(after[0].header if after else self._header(coverage, ui))
        for frame in after[0].frames if after else ():
            writer.put(frame)
            self._filter.skip(frame.extras.input if frame.extras else ())
        self._runtime.inbox.tap = self

    def ending(self) -> Ending:
        """Return what ends a file at the last whole frame."""
        return Ending(self._hasher.checksum.table())

    def close(self, *, has_loaded: bool = True) -> None:
        """Finish the recording, before the game is closed. A second call does nothing."""
        if self._is_closed:
            return
        self._is_closed = True
        self._runtime.inbox.tap = Tap()
        if has_loaded:
            self._begin()
        is_whole = self._has_begun and not self._is_in_frame and self.writer.path is not None
        is_whole = is_whole and not self.writer.is_stopped and not self._extras.restored
        self.writer.close(Ending(self.ending().table, self._game.state_hash() if is_whole else ""))

    def begin_frame(self, start: FrameStart) -> FrameStart:
        self._begin()
        if self.writer.is_stopped:
            return start
        if self._is_in_frame:
            self.note_gap("The frame before was interrupted")
            self._end(self._start)
        self._is_in_frame = True
        if (control := self._read_control()) != self._control:
            self._extras.control = control
        if start.is_still:
            self._extras.still = True
        elif self._rounds:
            start = FrameStart(self._rounded(start.seconds), *start[1:])
        self._start = start
        return start

    def edited(self, edit: FieldEdit, refusal: str) -> None:
        if self._is_in_frame:
            self._extras.edits.append(replace(edit, was_refused=bool(refusal)))

    def continuations(self, items: list[Continuation]) -> list[Continuation]:
        if items and self._is_in_frame:
            calls = [1 if isinstance(item, Post) and item.is_internal else self._call(item) for item in items]
            self._extras.calls = _merged(calls)
        return items

    def input(self, events: list[InputEvent]) -> list[InputEvent]:
        if events and self.on_input is not None:
            self.on_input(events)
        if events and self._is_in_frame:
            events = [_whole_text(event) if isinstance(event, TextTyped) else event for event in events]
            self._input = list(events)
        return events

    def events(self, items: list[Enqueued]) -> list[Enqueued]:
        if items and self._is_in_frame:
            self._extras.events = _merged([1 if item.is_internal else self._event(item) for item in items])
        return items

    def end_frame(self) -> None:
        if self._is_in_frame:
            self._end(self._start)

    def read_save(self, name: str, read: Callable[[], _T]) -> _T:
        text = read()
        self._extras.saves[name] = text.encode(errors="surrogatepass") if isinstance(text, str) else None
        return text

    def restored(self, text: Callable[[], str], has_music: bool) -> None:
        self._begin()
        try:
            self._extras.restored.append(model.Restored(text().encode(), has_music))
        except StateError as error:
            self.note_gap(f"A restore from outside the game's frames cannot be recorded. {error}".rstrip("."))

    def _header(self, coverage: Coverage, ui: UiKind) -> Header:
        game, folder = self._game, self._runtime.folder
        bindings = (folder.input_profile if folder else InputProfile()).to_data()
        code = code_digest(game.folder) if folder else ""
        return Header(game.seed, game.settings.to_data(), bindings, coverage, ui, code)

    def _read_control(self) -> Control:
        clock = self._runtime.clock
        return Control(clock.is_paused, clock.time_scale, clock.wants_one_step)

    def _begin(self) -> None:
        """Write frame 0, which is whatever came before the first frame."""
        if not self._has_begun:
            self._has_begun = True
            self._end(FrameStart(0.0, False, True))

    def _end(self, start: FrameStart) -> None:
        try:
            sums = self._hasher.look()
        except Exception as error:  # a recorder must never be what ends a game
            self._is_in_frame = False
            self.writer.put(partial(self.writer.fail, f"the state cannot be hashed: {error!r}"))
            self._runtime.inbox.tap = Tap()
            return
        extras, errors = self._extras, self._runtime.faults.count
        extras.input, extras.late = self._filter.sift(self._input)
        extras.table = self._hasher.whole_table()
        extras.errors = errors - self._errors
        self._extras, self._input, self._errors = Extras(), [], errors
        self._control, self._is_in_frame = self._read_control(), False
        self.writer.put(Frame(*start[:3], sums, None if extras == _NO_EXTRAS else extras))

    def _rounded(self, seconds: float) -> float:
        last, self._last_seconds = self._last_seconds, seconds
        if seconds == last or not last or not 1e-5 < seconds < 16:
            return seconds
        rounded = round((seconds + self._carry) * 1e6) / 1e6
        self._carry += seconds - rounded
        return rounded

    def _call(self, item: Continuation) -> Call:
        if isinstance(item, Arrival):
            return 0 if item.job.done() else self._arrival(item)
        function = item.function
        code = getattr(function, "__code__", None)
        site = item.site or (f"{code.co_filename}:{code.co_firstlineno}" if code else "")
        if not (is_command(function) and item.args and item.args[0] is self._game):
            advice = "Return the value from tw.in_thread, enqueue an event, or post a @tw.command"
            self.note_gap(
                f"{name_of(function)}, posted from outside the game's frames, cannot be recorded",
                site,
                advice,
            )
            return 0
        try:
            return model.Command(self._names.name(function), encode(item.args[1:], self._names))
        except NotDataError as error:
            self.note_gap(f"The command {name_of(function)} cannot be recorded, as {error}", site)
            return 0

    def _arrival(self, arrival: Arrival) -> Call:
        job = arrival.job
        if job.is_repeatable:
            return model.Rerun(job.number)
        try:
            if arrival.error is None:
                return model.Result(job.number, encode(arrival.value, self._names, job.given.objects))
            failure, lost = describe_failure(job.number, arrival.error, self._names)
        except NotDataError as error:
            self.note_gap(
                f"The result of {job.label} cannot be recorded, as {error}",
                job.site,
                "A replay runs it again",
            )
            return model.Rerun(job.number)
        if lost:
            what = f"The {type(arrival.error).__name__} from {job.label}"
            self.note_gap(f"{what} cannot be recorded whole: only as text, its {', '.join(lost)}", job.site)
        return failure

    def _event(self, item: Enqueued) -> int | bytes:
        try:
            return encode(item.event, self._names)
        except NotDataError as error:
            self.note_gap(
                f"An event enqueued from outside the game's frames cannot be recorded, as {error}", item.site
            )
            return 0

    def note_gap(self, what: str, site: str = "", advice: str = "", *, warns: bool = True) -> None:
        """Write down that something has reached the game which a replay will lack."""
        text = model.printable(f"{site}: {what}" if site else what, 1000)
        if text not in self._extras.gaps:
            self._extras.gaps.append(text)
        if warns and text not in self._warned and len(self._warned) < _MOST_WARNINGS:
            self._warned.add(text)
            frame = self._runtime.clock.frames_run
            logger.warning(
                "%s. A replay may differ from frame %d on.%s", text, frame, advice and f" {advice}."
            )


def _merged(entries: list[Any]) -> list[Any]:
    """Add up neighbouring counts. A last one goes without saying."""
    merged: list[Any] = []
    for entry in entries:
        if type(entry) is int and merged and type(merged[-1]) is int:
            merged[-1] += entry
        elif entry != 0:
            merged.append(entry)
    return merged[:-1] if merged and type(merged[-1]) is int else merged


def _whole_text(event: TextTyped) -> TextTyped:
    """Half of a surrogate pair cannot be stored, so the game does not get it either."""
    return type(event)(event.text.encode(errors="replace").decode())
