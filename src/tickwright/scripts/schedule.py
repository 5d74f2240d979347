"""The calls of one update method, laid out so that making them is a bare loop."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter

from tickwright.scripts.record import Record

_NONE = (-1, 0)


def idle(*_arguments: object) -> None:
    """Holds the place of a script that is disabled or gone, so that a loop under way is not disturbed."""


class Run:
    """Scripts that follow one another and share a class and a period. The profiler times them as one."""

    __slots__ = ("calls", "cls", "first", "marker", "number", "offset", "period", "records")

    def __init__(self, record: Record, period: int, offset: int, first: tuple[int, int]) -> None:
        self.cls = type(record.script)
        self.marker = f"Scripts/{self.cls.__name__}"
        self.number = record.number
        self.period = period
        self.offset = offset
        self.first = first
        """A step at which its scripts see another span of input than their period, and that span."""
        self.calls: list[Callable[..., object]] = []
        self.records: list[Record] = []


class Schedule:
    """Runs are filed by the steps at which they are due, so a skipped step never visits them."""

    def __init__(self, method: str) -> None:
        self.method = method
        self.passes = 0
        self.is_stale = False
        """The order or a period has changed, or many places are empty: it must be laid out again."""
        self._is_fixed = method == "fixed_update"
        self._members: dict[int, Record] = {}
        self.runs: dict[int, dict[int, list[Run]]] = {}
        """By period, and then by the remainder of the steps at which they are due."""
        self._last_run: Run | None = None
        self._last_number = -1
        self._holes = 0

    def add(self, record: Record) -> None:
        self._members[record.number] = record
        if record.number < self._last_number:
            self.is_stale = True
        self._place(record)

    def remove(self, record: Record) -> None:
        assert record.places is not None
        run, index = record.places.pop(self.method)
        run.calls[index] = idle
        del self._members[record.number]
        self._holes += 1
        if self._holes > len(self._members) // 2:
            self.is_stale = True

    def refresh(self, record: Record) -> None:
        """Put a script's method in its place, or take it out, as it is enabled or not."""
        assert record.places is not None
        run, index = record.places[self.method]
        run.calls[index] = self._call_of(record)

    def due(self, step: int) -> list[Run]:
        """Begin a pass, and return its runs in the order in which their scripts were made."""
        self.passes += 1
        if self.is_stale:
            self._lay_out()
        if len(self.runs) == 1 and 1 in self.runs:  # no script skips steps
            return self.runs[1][0]
        found = [runs for period, by_offset in self.runs.items() if (runs := by_offset.get(step % period))]
        if len(found) == 1:
            return found[0]
        return sorted([run for runs in found for run in runs], key=attrgetter("number"))

    def _call_of(self, record: Record) -> Callable[..., object]:
        script, method = record.script, self.method
        if not record.is_active:
            return idle
        if method in script._assigned:
            return lambda *arguments: getattr(script, method)(*arguments)
        call: Callable[..., object] = getattr(script, method)
        return call

    def _lay_out(self) -> None:
        self.runs, self._last_run, self._holes, self.is_stale = {}, None, 0, False
        for number in sorted(self._members):
            self._place(self._members[number])

    def _place(self, record: Record) -> None:
        period = record.period if self._is_fixed else 1
        offset, run, script = record.first_step % period, self._last_run, record.script
        first = (
            (record.first_step, record.first_span)
            if self._is_fixed and record.first_span != period
            else _NONE
        )
        if (
            run is None
            or run.cls is not type(script)
            or (run.period, run.offset, run.first) != (period, offset, first)
        ):
            run = self._last_run = Run(record, period, offset, first)
            self.runs.setdefault(period, {}).setdefault(offset, []).append(run)
        if record.places is None:
            record.places = {}
        record.places[self.method] = (run, len(run.calls))
        run.calls.append(self._call_of(record))
        run.records.append(record)
        self._last_number = record.number
