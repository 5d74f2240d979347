"""The public annotated fields of a component or script class."""

import dataclasses
import inspect
import re
import sys
from collections.abc import Callable
from typing import Any, Final, NamedTuple, TypeVar

REQUIRED: Final[Any] = inspect.Parameter.empty
"""The default of a field that has none."""

_T = TypeVar("_T")
_CLASS_VARIABLE = re.compile(r"(\w+\.)?ClassVar\b")


class DeclaredField(NamedTuple):
    """One field. `annotation` is as it was written, so it may be a string."""

    name: str
    annotation: Any
    default: Any


def declared_fields(cls: type) -> dict[str, DeclaredField]:
    """Return a class's fields, inherited ones first, with the defaults that hold for this class."""
    annotations: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        if not vars(base).get("_hides_fields"):
            annotations.update(_read_annotated(inspect.get_annotations, base, "format"))
    return {
        name: DeclaredField(name, annotation, _default_of(cls, name))
        for name, annotation in annotations.items()
        if not name.startswith("_") and not _CLASS_VARIABLE.match(str(annotation))
    }


def parameters_of(function: Callable[..., Any]) -> list[inspect.Parameter]:
    """Return the parameters of a function or a class. An annotation may be a string, as a field's may."""
    return list(_read_annotated(inspect.signature, function, "annotation_format").parameters.values())


def _read_annotated(read: Callable[..., _T], owner: Any, format_keyword: str) -> _T:
    """Python 3.14 evaluates annotations as they are read, and one may name what only type checkers see."""
    try:
        return read(owner)
    except Exception:
        if sys.version_info >= (3, 14):
            import annotationlib

            return read(owner, **{format_keyword: annotationlib.Format.STRING})
        raise


def _default_of(cls: type, name: str) -> Any:
    default = getattr(cls, name, REQUIRED)
    return REQUIRED if inspect.ismemberdescriptor(default) else default


def admit_engine_attributes(cls: type) -> None:
    """Make a frozen dataclass refuse only its own fields, so that the engine can give it an entity."""
    parameters = getattr(cls, "__dataclass_params__", None)
    if parameters is None or not parameters.frozen or "_frozen_fields" in vars(cls):
        return

    def guard(self: Any, name: str, value: object) -> None:
        if name in self._frozen_fields:
            raise dataclasses.FrozenInstanceError(f"cannot assign to field {name!r}")
        object.__setattr__(self, name, value)

    names = frozenset(field.name for field in dataclasses.fields(cls)) - {"enabled"}
    setattr(cls, "_frozen_fields", names)  # noqa: B010
    setattr(cls, "__setattr__", guard)  # noqa: B010
