"""Which job of a replay gets which recorded outcome, also when the game no longer plays quite the same."""

from __future__ import annotations

from typing import Any

from msgspec.structs import replace

from tickwright.recording.model import NO_JOB, Call, Failure, Outcome, Recording, Rerun, Result
from tickwright.routines.jobs import Job


class Outcomes:
    """Pairs jobs with recorded ones in the order of starting. While the play is the same, so are the numbers.

    A load of an asset that only one of the two plays has is passed over. An outcome that comes before its
    job has started waits for it.
    """

    def __init__(self, recording: Recording) -> None:
        calls = [call for frame in recording.frames if frame.extras for call in frame.extras.calls]
        self._results = {call.job for call in calls if isinstance(call, Result | Failure)}
        self._reruns = {call.job for call in calls if isinstance(call, Rerun)}
        self._reruns_are_loads = not recording.gaps  # a result that is not data leaves a gap, and is rerun
        self._next = 1
        self._jobs: dict[int, Job[Any]] = {}
        self._early: dict[int, Outcome] = {}
        self._due: list[Outcome] = []
        self._unrecorded_loads: list[Job[Any]] = []
        self.trouble = ""
        """The first outcome that no job was waiting for."""

    def note_start(self, job: Job[Any]) -> None:
        """Take note of each job as it starts."""
        number = job.number if job.number < 0 else self._recorded_number(job)
        if job.is_repeatable and number not in self._reruns:
            self._unrecorded_loads.append(job)
        elif number is not None:
            self._jobs[number] = job
            if number in self._early:
                self._due.append(self._early.pop(number))

    def renumber(self, recorded: list[Call], *, has_diverged: bool) -> list[Call]:
        """Return a frame's calls for the jobs of this play.

        Once the play differs, loads that the recording does not know of end too, or it would stall on them.
        """
        due, self._due = self._due, []
        calls: list[Call] = []
        for call in (*recorded, *due):
            calls += self._claim(call) if isinstance(call, Outcome) and call.job != NO_JOB else [call]
        if has_diverged:
            calls += [Rerun(job.number) for job in self._unrecorded_loads if not job.done()]
            self._unrecorded_loads.clear()
        return calls

    def unclaimed(self) -> list[Call]:
        """Return the outcomes that have not been given to a job so far."""
        return [kept for call in (*self._early.values(), *self._due) for kept in _without_job(call)]

    def _recorded_number(self, job: Job[Any]) -> int | None:
        if job.is_repeatable and self._next in self._results:
            return None
        while not job.is_repeatable and self._reruns_are_loads and self._next in self._reruns:
            self._next += 1
        self._next += 1
        return self._next - 1

    def _claim(self, call: Outcome) -> list[Call]:
        job = self._jobs.pop(call.job, None)
        if job is not None and not job.done():
            return [replace(call, job=job.number)]
        self.trouble = self.trouble or (
            f"background job {call.job} ended here, but the game is not waiting for it"
        )
        if job is None:
            self._early[call.job] = call
            return []
        return _without_job(call)


def _without_job(call: Outcome) -> list[Call]:
    """A result is input, and is kept though nothing waits for it. A rerun holds nothing."""
    return [] if isinstance(call, Rerun) else [replace(call, job=NO_JOB)]
