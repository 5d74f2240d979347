"""What stands in for the world outside during a replay: a tap on the game's inbox, and its UI."""

from __future__ import annotations

import contextlib
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from msgspec.structs import astuple

from tickwright.core.faults import Faults
from tickwright.crossing.commands import is_command
from tickwright.crossing.data import decode, encode
from tickwright.crossing.data.sets import with_ordered_sets
from tickwright.crossing.edits import FieldEdit
from tickwright.crossing.inbox import Arrival, Continuation, Enqueued, FrameStart, Post, Tap
from tickwright.crossing.invoke import Invocation
from tickwright.crossing.names import DataError, Names, NotDataError
from tickwright.crossing.ui import UiThread
from tickwright.game.runtime import Runtime
from tickwright.input.events import InputEvent
from tickwright.recording import model
from tickwright.recording.failures import rebuild_failure
from tickwright.recording.model import Extras, Frame, Recording, UiKind
from tickwright.recording.outcomes import Outcomes
from tickwright.routines.jobs import Job

_T = TypeVar("_T")
_NOTHING = Extras()
JOB_PATIENCE = 120.0


class ReplayTap(Tap):
    """Set `frame` before each tick. Whatever comes from outside meanwhile is dropped."""

    def __init__(self, runtime: Runtime, recording: Recording) -> None:
        self.frame: Frame = recording.frames[0]
        self.trouble = ""
        """The first recorded thing that the game could not be given."""
        self.has_diverged = False
        self.outcomes = Outcomes(recording)
        self.calls: list[model.Call] = []
        """This frame's calls, with the numbers that the jobs have in this play."""
        self.early: dict[int, Arrival] = {}
        """The outcomes of work that was done again, until their frames come."""
        self._runtime = runtime
        self._names = Names(runtime.game.folder)
        self._extras = _NOTHING
        self._saves: dict[str, bytes | None] = {}
        for frame in reversed(recording.frames):
            if frame.extras is not None:
                self._saves |= frame.extras.saves

    def begin_frame(self, start: FrameStart) -> FrameStart:
        clock, frame = self._runtime.clock, self.frame
        self._extras = frame.extras or _NOTHING
        if (control := self._extras.control) is not None:
            clock.is_paused, clock.time_scale, clock.wants_one_step = astuple(control)
        self.calls = []
        return FrameStart(*frame[:3], self._extras.edits, self._extras.still)

    def edited(self, edit: FieldEdit, refusal: str) -> None:
        if refusal and not edit.was_refused:
            self.trouble = self.trouble or model.printable(
                f"a recorded edit is refused. {refusal}".rstrip(".")
            )

    def continuations(self, items: list[Continuation]) -> list[Continuation]:
        self.calls = self.outcomes.renumber(self._extras.calls, has_diverged=self.has_diverged)
        if not items and not self.calls:
            return items
        calls = [call for call in self.calls if getattr(call, "job", None) != model.NO_JOB]
        return list(self._merge(self._own_posts(items), calls, self._call))

    def input(self, events: list[InputEvent]) -> list[InputEvent]:
        return self._extras.input

    def events(self, items: list[Enqueued]) -> list[Enqueued]:
        if not items and not self._extras.events:
            return items
        own = [item for item in items if item.is_internal]
        return list(
            self._merge(own, self._extras.events, lambda data: Enqueued(decode(data, self._names), False))
        )

    def start_job(self, job: Job[Any]) -> bool:
        self.outcomes.note_start(job)
        return job.is_repeatable

    def read_save(self, name: str, read: Callable[[], _T]) -> Any:
        data = self._saves.get(name)
        try:
            return None if data is None else data.decode(errors="surrogatepass")
        except UnicodeError:
            self.trouble = self.trouble or f"the recorded save {name!r} is not text"
            return None

    def _merge(self, own: list[_T], recorded: list[Any], rebuild: Callable[[Any], _T]) -> Iterator[_T]:
        waiting = deque(own)
        for entry in recorded:
            if isinstance(entry, int):
                yield from [waiting.popleft() for _ in range(min(entry, len(waiting)))]
                continue
            try:
                yield rebuild(entry)
            except DataError as error:
                self.trouble = self.trouble or model.printable(str(error))
        yield from waiting

    def _own_posts(self, items: list[Continuation]) -> list[Continuation]:
        own: list[Continuation] = []
        for item in items:
            if isinstance(item, Arrival):
                if not item.job.done():
                    self.early[item.job.number] = item
            elif item.is_internal:
                own.append(item)
            else:
                self._runtime.invoker.refuse(item)
        return own

    def _call(self, call: model.Command | model.Outcome) -> Continuation:
        if isinstance(call, model.Command):
            function: Any = self._names.find(call.name)
            data = with_ordered_sets(decode(call.data, self._names))
            if not is_command(function) or type(data) is not tuple:
                raise DataError(f"{call.name!r} is not a command")
            # A command's error went to whoever sent it, and was a failure only if nobody was waiting.
            future = None if self._extras.errors else Invocation[object]()
            return Post(function, (self._runtime.game, *data), future=future)
        job = self._runtime.jobs.find(call.job)
        assert job is not None
        if isinstance(call, model.Rerun):
            return self._run_again(job)
        if isinstance(call, model.Result):
            return Arrival(job, decode(call.data, self._names, job.given.objects))
        return Arrival(job, error=rebuild_failure(call, self._names))

    def _run_again(self, job: Job[Any]) -> Arrival:
        self._runtime.jobs.release(job)
        self._runtime.jobs.wait_for(job, JOB_PATIENCE)
        self._own_posts(self._runtime.inbox.continuations.take())
        if job.number not in self.early:
            raise DataError(f"{job.label} has not finished within {JOB_PATIENCE:g} seconds")
        return self.early.pop(job.number)


class ReplayUi:
    """Acts towards the game as its UI did in the recording, whether or not there is a `window` now."""

    def __init__(self, faults: Faults, recorded: UiKind, window: UiThread | None) -> None:
        self._faults = faults
        self._recorded = recorded
        self._window = window
        self._names = Names(trusted=True)

    def check(self, function: Callable[..., object]) -> None:
        if self._recorded == "process":
            self._names.name(function)

    def call(self, function: Callable[..., object], args: tuple[object, ...], key: int | None = None) -> None:
        if self._recorded == "none":
            self._faults.call(function, *args)
            return
        if self._recorded == "process":
            self.check(function)
            encode(args, self._names)
        if self._window is not None:
            with contextlib.suppress(NotDataError):
                self._window.call(function, args, key)

    def forget(self, key: int) -> None:
        if self._window is not None:
            self._window.forget(key)

    def show(self, snapshot: object) -> None:
        if self._window is not None:
            self._window.show(snapshot)
