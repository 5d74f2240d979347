"""JSON data that cannot change, so that documents and rules can be shared and compared."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NoReturn

from tickwright.files.spelling import fold


class Frozen(dict[str, Any]):
    """A JSON object that cannot be changed. It equals a `dict` with the same items."""

    def _refuse(self, *args: object, **options: object) -> NoReturn:
        raise TypeError("this mapping cannot be changed; with_item and without return changed copies")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type[Frozen], tuple[dict[str, Any]]]:
        return Frozen, (dict(self),)

    def spelling_of(self, key: str) -> str:
        """Return `key` as it is written here, in whatever letter case, or as it is given if it is absent."""
        return key if key in self else next((own for own in self if fold(own) == fold(key)), key)

    def lookup(self, key: str, default: Any = None) -> Any:
        """Like `get`, however the key is spelled."""
        return self.get(self.spelling_of(key), default)

    def with_item(self, key: str, value: Any) -> Frozen:
        """Return a copy with one value set, in its old place if it had one."""
        return Frozen({**self, self.spelling_of(key): freeze(value)})

    def without(self, key: str) -> Frozen:
        """Return a copy that lacks one key."""
        written = self.spelling_of(key)
        return Frozen({own: value for own, value in self.items() if own != written})


EMPTY = Frozen()


def freeze(value: Any) -> Any:
    """Return JSON data with its objects as `Frozen` and its lists as tuples. Other things are refused."""
    if value is None or isinstance(value, (str, int, float, Frozen)):
        return value
    if isinstance(value, (list, tuple)):
        return tuple(map(freeze, value))
    if isinstance(value, (dict, Mapping)):
        return Frozen({str(key): freeze(item) for key, item in value.items()})
    raise TypeError(f"{value!r} is not JSON data")


def thaw(value: Any) -> Any:
    """Return a copy of JSON data made of plain dicts and lists."""
    if isinstance(value, Mapping):
        return {key: thaw(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [thaw(item) for item in value]
    return value
