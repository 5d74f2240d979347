"""Reading the files that other programs write, such as maps and sprite sheets, one key at a time."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

from tickwright.core.errors import AssetError
from tickwright.fields.kinds import FLAG, Choice, Kind, Number, as_number, show

MAX_NUMBER = 1e8
"""The bound of a position or a size, either way."""


def brief(value: object) -> str:
    """Show a value in a message. A list or an object may be huge, so it is only named."""
    return "a list" if isinstance(value, list) else "an object" if isinstance(value, dict) else show(value)


class ObjectReader:
    """One object of a file. Its other keys are passed over in silence.

    A missing or null key gives the default, or fails where that is None. Errors are `AssetError`s that
    name the file, the object and the key.
    """

    __slots__ = ("file", "values", "where")

    def __init__(self, values: object, file: Path | str, where: str) -> None:
        self.file: Any = file
        self.where = where
        if not isinstance(values, dict):
            raise self.error(f"expected an object with keys, not {brief(values)}")
        self.values: dict[str, Any] = values

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    def get(self, key: str) -> Any:
        return self.values.get(key)

    def error(self, cause: str) -> AssetError:
        """Return the error to raise about this object."""
        return AssetError(f"{self.file}: {self.where}: {cause}" if self.where else f"{self.file}: {cause}")

    def refusal(self, key: str, wanted: str, hint: str = "") -> AssetError:
        return self.error(f"{key!r} is {brief(self.values.get(key))}, but must be {wanted}.{hint}")

    def items(self, key: str, limit: int | None = None) -> list[Any]:
        value = self._given(key, [])
        if not isinstance(value, list):
            raise self.refusal(key, "a list")
        if limit is not None and len(value) > limit:
            raise self.error(f"it has {len(value):,} {key}, and the limit is {limit:,}")
        return value

    def text(self, key: str, default: str | None = "") -> str:
        value = self._given(key, default)
        if isinstance(value, dict | list):
            raise self.refusal(key, "text")
        return str(value)

    def choice(self, key: str, words: tuple[str, ...]) -> str:
        """Read one of some words. The first is the default."""
        word = self.text(key).strip() or words[0]
        return word if word in words else str(self._read(key, Choice(words), word))

    def flag(self, key: str, default: bool = False) -> bool:
        value = self._given(key, default)
        return value if type(value) is bool else value != "" and bool(self._read(key, FLAG, value))

    def number(
        self, key: str, default: float | None = 0.0, low: float = -MAX_NUMBER, high: float = MAX_NUMBER
    ) -> float:
        number = as_number(self._given(key, default))
        if not low <= number <= high or math.isinf(number):
            raise self.refusal(key, Number(low, high).allowed)
        return number

    def integer(self, key: str, default: int | None = 0, low: int = 0, high: int = 2**32 - 1) -> int:
        number = as_number(self._given(key, default))
        if not (low <= number <= high and number.is_integer()):
            raise self.refusal(key, Number(low, high, whole=True).allowed)
        return int(number)

    def _given(self, key: str, default: object) -> Any:
        value = self.values.get(key)
        if value is None and default is None:
            raise self.error(f"{key!r} is missing")
        return default if value is None else value

    def _read(self, key: str, kind: Kind, value: Any) -> Any:
        if not kind.accepts(value):
            raise self.error(f"{key!r}{kind.refusal(value)}")
        return kind.read(value, key)
