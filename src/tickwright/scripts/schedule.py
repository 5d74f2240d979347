"""The calls of one update method, laid out so that making them is a bare loop."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter

from tickwright.scripts.record import ScriptRecord

_NONE = (-1, 0)


def idle(*_arguments: object) -> None:
    """Holds the place of a script that is disabled or gone, so that a loop under way is not disturbed."""


class CallGroup:
    """Scripts that follow one another and share a class and a period. The profiler times them as one."""

    __slots__ = ("calls", "cls", "first", "marker", "number", "offset", "period", "records")

    def __init__(self, record: ScriptRecord, period: int, offset: int, first: tuple[int, int]) -> None:
        self.cls = type(record.script)
        self.marker = f"Scripts/{self.cls.__name__}"
        self.number = record.number
        self.period = period
        self.offset = offset
        self.first = first
        """A step at which its scripts see another span of input than their period, and that span."""
        self.calls: list[Callable[..., object]] = []
        self.records: list[ScriptRecord] = []


class Schedule:
    """Groups are filed by the steps at which they are due, so a skipped step never visits them."""

    def __init__(self, method: str) -> None:
        self.method = method
        self.passes = 0
        self.is_stale = False
        """The order or a period has changed, or many places are empty: it must be laid out again."""
        self._is_fixed = method == "fixed_update"
        self._members: dict[int, ScriptRecord] = {}
        self.groups: dict[int, dict[int, list[CallGroup]]] = {}
        """By period, and then by the remainder of the steps at which they are due."""
        self._last_group: CallGroup | None = None
        self._last_number = -1
        self._holes = 0

    def add(self, record: ScriptRecord) -> None:
        self._members[record.number] = record
        if record.number < self._last_number:
            self.is_stale = True
        self._place(record)

    def remove(self, record: ScriptRecord) -> None:
        assert record.places is not None
        group, index = record.places.pop(self.method)
        group.calls[index] = idle
        del self._members[record.number]
        self._holes += 1
        if self._holes > len(self._members) // 2:
            self.is_stale = True

    def refresh(self, record: ScriptRecord) -> None:
        """Put a script's method in its place, or take it out, as it is enabled or not."""
        assert record.places is not None
        group, index = record.places[self.method]
        group.calls[index] = self._call_of(record)

    def due(self, step: int) -> list[CallGroup]:
        """Begin a pass, and return its groups in the order in which their scripts were made."""
        self.passes += 1
        if self.is_stale:
            self._lay_out()
        if len(self.groups) == 1 and 1 in self.groups:  # no script skips steps
            return self.groups[1][0]
        found = [
            groups for period, by_offset in self.groups.items() if (groups := by_offset.get(step % period))
        ]
        if len(found) == 1:
            return found[0]
        return sorted([group for groups in found for group in groups], key=attrgetter("number"))

    def _call_of(self, record: ScriptRecord) -> Callable[..., object]:
        script, method = record.script, self.method
        if not record.is_active:
            return idle
        if method in script._assigned:
            return lambda *arguments: getattr(script, method)(*arguments)
        call: Callable[..., object] = getattr(script, method)
        return call

    def _lay_out(self) -> None:
        self.groups, self._last_group, self._holes, self.is_stale = {}, None, 0, False
        for number in sorted(self._members):
            self._place(self._members[number])

    def _place(self, record: ScriptRecord) -> None:
        period = record.period if self._is_fixed else 1
        offset, group, script = record.first_step % period, self._last_group, record.script
        first = (
            (record.first_step, record.first_span)
            if self._is_fixed and record.first_span != period
            else _NONE
        )
        if (
            group is None
            or group.cls is not type(script)
            or (group.period, group.offset, group.first) != (period, offset, first)
        ):
            group = self._last_group = CallGroup(record, period, offset, first)
            self.groups.setdefault(period, {}).setdefault(offset, []).append(group)
        if record.places is None:
            record.places = {}
        record.places[self.method] = (group, len(group.calls))
        group.calls.append(self._call_of(record))
        group.records.append(record)
        self._last_number = record.number
