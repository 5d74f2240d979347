"""A component's field whose value lives in a column."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tickwright.core.vec2 import Vec2
from tickwright.fields.checks import check_for
from tickwright.fields.declared import REQUIRED, DeclaredField
from tickwright.world.column import Column

if TYPE_CHECKING:
    from tickwright.world.component import Component
    from tickwright.world.world import World

_DTYPES: dict[str, Any] = {"float": np.float64, "int": np.int64, "bool": np.bool_, "Vec2": np.float64}


class StoredField:
    """Reads and writes the column while the component is on an entity, and the instance before that."""

    def __init__(self, owner: type, field: DeclaredField) -> None:
        self.name = field.name
        self.key: Hashable = self
        """What the world keeps its column under. Fields with one key share a column."""
        self.default = field.default
        self.label = f"{owner.__name__}.{field.name}"
        written = field.annotation
        self.kind = (
            written.rpartition(".")[2] if isinstance(written, str) else getattr(written, "__name__", "")
        )
        self.is_numeric = self.kind in _DTYPES
        self.is_kept: bool | None = None
        """Whether saved states hold it, once that has been looked up."""
        self._shape = (2,) if self.kind == "Vec2" else ()
        self.checked = check_for(self.kind, self.label)

    def column(self, world: World) -> Column:
        return world.columns.get(self.key) or world.column(
            self.key, _DTYPES.get(self.kind, object), self._shape, kept=False
        )

    def __get__(self, component: Component | None, owner: type) -> Any:
        if component is None or component._attached_to is None:
            value = self.default if component is None else vars(component).get(self.name, self.default)
            if value is REQUIRED:
                raise AttributeError(f"{self.label} has no value")
            return value
        entity = component._attached_to
        row, view = entity._live_row(), self.column(entity._world).view
        return Vec2(view[2 * row], view[2 * row + 1]) if self.kind == "Vec2" else view[row]

    def __set__(self, component: Component, value: Any) -> None:
        value, entity = self.checked(value), component._attached_to
        if entity is None:
            vars(component)[self.name] = value
        else:
            self.column(entity._world).array[entity._live_row()] = value

    def write(self, component: Component, world: World, row: int) -> None:
        """Put the value that a component was made with into one row."""
        self.column(world).array[row] = self._initial(component)

    def fill(self, component: Component, world: World, rows: slice) -> None:
        """Put the value that a component was made with into many rows. Each gets its own list or dict."""
        array, value = self.column(world).array, self._initial(component)
        if self.is_numeric:
            array[rows] = value
            return
        shared = not isinstance(value, list | dict | set)
        for row in range(rows.start, rows.stop):
            array[row] = value if shared else copy.copy(value)

    def fill_with_default(self, world: World, rows: list[int]) -> None:
        """Give some rows the default, if there is one. Each gets its own list or dict."""
        array, default = self.column(world).array, self.default
        if default is not REQUIRED and self.is_numeric:
            with contextlib.suppress(TypeError):  # a default of the wrong type is reported at the next spawn
                array[rows] = self.checked(default)
        elif default is not REQUIRED:
            for row in rows:
                array[row] = copy.copy(default) if isinstance(default, list | dict | set) else default

    def fits(self, saved: NDArray[Any]) -> bool:
        """Tell whether a saved column holds values of this field's type."""
        return bool(saved.dtype == _DTYPES.get(self.kind, object)) and saved.shape[1:] == self._shape

    def _initial(self, component: Component) -> Any:
        value = vars(component).get(self.name, self.default)
        if value is REQUIRED:
            raise TypeError(f"{self.label} has no default and was given no value")
        return value
