"""A whole game at one moment."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tickwright.core.errors import StateError
from tickwright.saves.format import MAX_SAVE_BYTES, save_around
from tickwright.saves.later import Later, later_text
from tickwright.state.snapshot import Timeless

if TYPE_CHECKING:
    from tickwright.game.states.capture import Capture

FORMAT = 1
FORMAT_KEY = "tickwrightState"
MAX_OBJECTS = 2_000_000

_ENCODER = json.JSONEncoder(sort_keys=True, allow_nan=False, separators=(",", ":"))
_LONG = 500
"""A node with more items than this is written bit by bit, as one long call would hold up the game."""


class GameState(Timeless):
    """What `game.capture()` returns. It never changes, and `game.restore` takes it any number of times."""

    __slots__ = ("__weakref__", "_capture", "_text")

    def __init__(self) -> None:
        raise TypeError("a GameState comes from game.capture() or GameState.from_data(data)")

    _capture: Capture | None
    _text: str

    def __repr__(self) -> str:
        return (
            "<GameState from data>" if self._capture is None else f"<GameState at step {self._capture.step}>"
        )

    def to_data(self) -> dict[str, Any]:
        """Return it as JSON data, for `game.storage`. What data cannot hold raises `StateError`."""
        data: dict[str, Any] = json.loads(text_of(self))
        return data

    @classmethod
    def from_data(cls, data: Any) -> GameState:
        """Read what `to_data` gave. If that is damaged or of a newer format, this raises `StateError`."""
        if not isinstance(data, dict) or FORMAT_KEY not in data:
            raise StateError(f"This is not a saved state: {data!r:.60} has no {FORMAT_KEY!r}.")
        version = data[FORMAT_KEY]
        if type(version) is int and version > FORMAT:
            raise StateError(
                f"The state is of format {version}, from a newer version. This one reads {FORMAT}."
            )
        try:
            if type(version) is not int or version != FORMAT:
                raise ValueError(f"{version!r:.60} is not the number of a format")
            text, checksum = _as_text(data["classes"], data["objects"])
            if checksum != data["checksum"]:
                raise ValueError("its checksum does not match")
        except KeyError as error:
            raise StateError(f"The state is damaged: it has no {error}.") from None
        except (TypeError, ValueError, RecursionError) as error:
            raise StateError(f"The state is damaged: {error}.") from None
        return _new_state(None, text)


def _new_state(capture: Capture | None, text: str) -> GameState:
    state = GameState.__new__(GameState)
    state._capture, state._text = capture, text
    return state


def state_of(capture: Capture) -> GameState:
    return _new_state(capture, "")


def capture_of(state: GameState) -> Capture | None:
    """Return the snapshot in a state, unless it came from data."""
    return state._capture


def text_of(state: GameState) -> str:
    """Return a state as JSON. Any thread may ask."""
    if state._capture is None:
        return state._text
    data = state._capture.data()
    try:
        return _as_text(data["classes"], data["objects"])[0]
    except ValueError as error:
        raise StateError(f"Cannot write the state: {error}.") from None


@later_text.register
def _later_text(state: GameState) -> Later:
    if state._capture is not None:
        state._capture.check()
    return Later(lambda: save_around(text_of(state)))


def _as_text(classes: Any, objects: Any) -> tuple[str, int]:
    """Return the one way to write some content, and its checksum."""
    if not (isinstance(classes, dict) and isinstance(objects, list) and objects):
        raise ValueError("it has no classes or no objects")
    if len(objects) > MAX_OBJECTS:
        raise ValueError(f"it has more than {MAX_OBJECTS:,} objects, which is the limit")
    pieces, checksum, length = [], 0, 0
    for piece in _pieces(classes, objects):
        pieces.append(piece)
        checksum, length = zlib.crc32(piece.encode(), checksum), length + len(piece)
        if length > MAX_SAVE_BYTES - 100:
            raise ValueError(f"it is larger than the limit of {MAX_SAVE_BYTES >> 20} MB")
    return "".join([f'{{"{FORMAT_KEY}":{FORMAT},"checksum":{checksum},', *pieces, "}"]), checksum


def _pieces(classes: dict[str, Any], objects: list[Any]) -> Iterator[str]:
    yield f'"classes":{_ENCODER.encode(classes)},"objects":['
    for number, node in enumerate(objects):
        if not isinstance(node, dict):
            raise ValueError(f"its object {number} is {node!r:.60}")
        yield "," * bool(number)
        if len(node.get("items", ())) > _LONG or len(node.get("bytes", ())) > 1:
            yield from _ENCODER.iterencode(node)
        else:
            yield _ENCODER.encode(node)
    yield "]"
