"""What the editor asks about the running game, and what it is told. A status has its answers as JSON."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

# To the game.
WATCH, CHANGE, REMEMBER, PICK = "watch", "change", "remember", "pick"
# To the editor.
REFUSED, PICKED = "refused", "picked"

Key: TypeAlias = tuple[int, int]
"""A scene's number and an entity's id, which a rewind gives again. The id 0 is the scene itself."""
Fold: TypeAlias = tuple[str, int]
"""A scene's title and an entity's id, which also outlast a restart of the scene."""

MARGIN = 12
"""How many rows are sent on each side of those in view, so that scrolling has something to show."""


class Origin(NamedTuple):
    """An entity of a scene file."""

    file: str
    id: str


class Span(NamedTuple):
    """The part of the tree that is in view."""

    serial: int = 0
    """Changes when the user scrolls. Until then the game keeps the same entities in view."""
    top: int = 0
    height: int = 0
    anchor: tuple[Key, int] | None = None
    """A row, and how far below the top it is wanted. While it exists it counts in place of `top`."""
    toggled: tuple[Fold, ...] = ()
    """The entities that are open, and the scenes that are not."""
    filter: str = ""


class Watch(NamedTuple):
    """What the editor shows. The game looks at nothing else."""

    span: Span | None = None
    entity: Key | None = None
    origin: Origin | None = None
    """Stands in for `entity` when there is none, or when its scene has closed."""
    is_full: bool = False
    """Whether the live inspector is open, which needs more than values."""

    @property
    def subject(self) -> str:
        """Tells an answer about another entity from one about this."""
        return repr((self.entity or self.origin, self.is_full))


class Row(NamedTuple):
    key: Key
    fold: Fold
    depth: int
    name: str
    note: str
    icon: str
    children: int
    is_named: bool = True


class Page(NamedTuple):
    """Some rows of the tree, beginning with row `first`."""

    serial: int = 0
    top: int = 0
    first: int = 0
    total: int = 0
    entities: int = 0
    rows: tuple[Row, ...] = ()

    @staticmethod
    def of(data: list[Any]) -> Page:
        rows = tuple(Row(tuple(key), tuple(fold), *rest) for key, fold, *rest in data[-1])
        return Page(*data[:-1], rows)  # type: ignore[call-arg]


class Change(NamedTuple):
    """A `FieldEdit` as the editor asks for it. For an `Origin`, links hold ids of the same file."""

    target: Key | Origin
    part: str
    nth: int
    field: str
    value: Any
    keys: tuple[int | str, ...] = ()
    serial: int = 0


class FileChanges:
    """The last change of each field in the scene files since the play began, oldest first."""

    def __init__(self) -> None:
        self.all: dict[object, Change] = {}

    def add(self, changes: Iterable[Change]) -> None:
        for change in changes:
            if isinstance(change.target, Origin):
                self.all.pop(key := (*change[:4], change.keys), None)
                self.all[key] = change
