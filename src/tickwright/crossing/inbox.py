"""The one door through which everything from outside reaches a frame."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeAlias, TypeVar

from tickwright.core.faults import call_site
from tickwright.crossing.access import Access
from tickwright.crossing.data.sets import with_ordered_sets
from tickwright.crossing.edits import FieldEdit
from tickwright.input.events import InputEvent

if TYPE_CHECKING:
    from tickwright.routines.jobs import Job

_T = TypeVar("_T")


class InboxQueue(Generic[_T]):
    """A queue that any thread fills and the game thread drains. Neither waits."""

    __slots__ = ("_items", "put")

    def __init__(self) -> None:
        self._items: deque[_T] = deque()
        self.put: Callable[[_T], None] = self._items.append

    def __len__(self) -> int:
        return len(self._items)

    def peek(self) -> list[_T]:
        """Return what it holds now, and leave it there."""
        return list(self._items.copy())

    def take(self) -> list[_T]:
        """Remove what it holds now. What is put meanwhile waits for the next call."""
        items = self._items
        return [items.popleft() for _ in range(len(items))] if items else []

    def exchange(self, is_unwanted: Callable[[_T], bool], first: Sequence[_T]) -> None:
        """Drop some of what it holds, and put other items before the rest."""
        self._items.extendleft(reversed([*first, *(item for item in self.take() if not is_unwanted(item))]))


@dataclass(slots=True, eq=False)
class Post:
    """A call to make on the game thread."""

    function: Callable[..., Any]
    args: tuple[Any, ...]
    is_internal: bool = False
    """Game code asked for it, so a replay asks for it again."""
    future: Future[Any] | None = None
    site: str = ""
    """The file and line of the game code that posted it, where a recording or an error may need it."""


@dataclass(slots=True, eq=False)
class Arrival:
    """The outcome of background work. Make it on the thread that did the work."""

    job: Job[Any]
    value: Any = None
    error: BaseException | None = None

    def __post_init__(self) -> None:
        if self.error is not None:
            args, _ = with_ordered_sets((self.error.args, vars(self.error)), self.job.given)
            BaseException.__init__(self.error, *args)  # its class may refuse assignments
        elif not self.job.is_repeatable:
            self.value = with_ordered_sets(self.value, self.job.given)


@dataclass(slots=True, eq=False)
class Enqueued:
    """An event on its way to the Events step. Make it on the thread that enqueues it."""

    event: object
    is_internal: bool
    site: str = field(init=False)

    def __post_init__(self) -> None:
        self.site = "" if self.is_internal else call_site()
        if not self.is_internal:
            self.event = with_ordered_sets(self.event)


class FrameStart(NamedTuple):
    """What is sampled before a frame's first step."""

    seconds: float
    render: bool
    is_focused: bool
    edits: Sequence[FieldEdit] = ()
    is_still: bool = False
    """The frame only takes its edits and draws: no time passes, and all else in the inbox waits."""


Continuation: TypeAlias = Post | Arrival


class Tap:
    """Sees all that the inbox gives a frame, and may replace it. Recording and replaying subclass it."""

    wants_sites = False
    """Whether posts from outside should note where they were made."""

    def begin_frame(self, start: FrameStart) -> FrameStart:
        return start

    def edited(self, edit: FieldEdit, refusal: str) -> None:
        """Hear of each edit as it is carried out, with the reason if it is refused."""

    def continuations(self, items: list[Continuation]) -> list[Continuation]:
        return items

    def input(self, events: list[InputEvent]) -> list[InputEvent]:
        return events

    def events(self, items: list[Enqueued]) -> list[Enqueued]:
        return items

    def end_frame(self) -> None:
        """Run when the frame is over and its scene changes have acted."""

    def restored(self, text: Callable[[], str], has_music: bool) -> None:
        """Hear that a host or a test, and not game code, restores a state. `text` gives it as JSON."""

    def start_job(self, job: Job[Any]) -> bool:
        """Return False to hold work back until `Jobs.release`, or an `Arrival` from elsewhere."""
        return True

    def read_save(self, name: str, read: Callable[[], _T]) -> _T:
        return read()


class Inbox:
    """The queues that the steps of a frame drain."""

    def __init__(self, access: Access) -> None:
        self.continuations: InboxQueue[Continuation] = InboxQueue()
        self.input: InboxQueue[InputEvent] = InboxQueue()
        self.events: InboxQueue[Enqueued] = InboxQueue()
        self.edits: InboxQueue[FieldEdit] = InboxQueue()
        self.on_edited: Callable[[str], object] = lambda _refusal: None
        """Is told of each edit in turn why it is refused, or ""."""
        self.is_still = False
        """A host that has paused the game sets this around a tick, to show its edits."""
        self.tap = Tap()
        self.is_game_code_running = False
        """True during a frame and while the start scene is built."""
        self.taken: deque[Continuation] = deque()
        """The continuations of this frame that have yet to run."""
        self.is_closed = False
        self.access = access

    @property
    def is_caller_internal(self) -> bool:
        """Whether the caller is game code, as opposed to another thread, a host or a test."""
        return self.is_game_code_running and self.access.is_game_thread

    def enqueue(self, event: object) -> None:
        if not self.is_closed:
            self.events.put(Enqueued(event, self.is_caller_internal))
