"""What a tool asks to change in a running game. The order of the fields is the format of recordings."""

from __future__ import annotations

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

_Number: TypeAlias = Annotated[int, Meta(ge=0, le=1 << 40)]


class FieldEdit(Struct, frozen=True, array_like=True):
    """A new value for one field of one entity. Its names are only compared with what the entity has."""

    scene: _Number
    """The scene's number."""
    entity: _Number
    part: str
    """The name of a component's class, or "" for the entity itself."""
    nth: _Number
    """Which of the components of that name."""
    field: str
    value: str
    """JSON, as a scene file has it. A link is {"entity": "12"}, with an id of the running scene."""
    keys: tuple[int | str, ...] = ()
    """If there are any, only these axes of a vector or keys of a mapping change."""
    was_refused: bool = False
    """In a recording: the play did not take it either."""
