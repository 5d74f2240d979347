"""Editors that are made of other editors, and the choice of an editor for a type."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from tickwright.editor.fields.base import FieldContext, FieldEditor, Line, on_edit
from tickwright.editor.fields.effects import EffectField, MaterialField
from tickwright.editor.fields.links import EntityField, PathField
from tickwright.editor.fields.plain import (
    ChoiceField,
    ColorField,
    FlagField,
    JsonField,
    NumberField,
    ScalarField,
    TextField,
    parse_number,
)
from tickwright.editor.fields.words import WordField
from tickwright.editor.look import theme
from tickwright.editor.look.widgets import action, column, discard, label, row, tool, with_menu
from tickwright.editor.model.project import has_suggestions
from tickwright.editor.model.starters import blank
from tickwright.fields.compound import AnyOf, ListOf, MappingOf, TupleOf
from tickwright.fields.frozen import Frozen
from tickwright.fields.kinds import (
    COLOR,
    FLAG,
    INTEGER,
    NUMBER,
    RECT,
    TEXT,
    VECTOR,
    Choice,
    Colour,
    EntityLink,
    FilePath,
    Flag,
    Kind,
    Number,
    Text,
    Vector,
)
from tickwright.graphics.effect_fields import EffectKind, MaterialKind

MAX_ROWS = 64
"""A longer list is edited as text."""
_FINE = (
    "scale pivot opacity zoom viewport volume pitch friction bounce chance intensity flash uniform".split()
    + "jump_time acceleration_time air_control short_jump coyote_time jump_buffer pace smoothing fade".split()
)
_LIMITS = (-180, 180)
_NO_LIMIT = ("bounds", "within")
"""Fields for which unset means no limit, so no implied value is shown in them."""
_AXES = {"x": theme.BAD, "y": theme.GOOD, "w": theme.MUTED, "h": theme.MUTED}


def field_for(kind: Kind, place: FieldContext) -> FieldEditor:
    """Return the editor for a type."""
    step = 0.01 if place.name in _FINE else 1
    match kind:
        case Number():
            return NumberField(kind.optional, whole=kind.whole, step=step)
        case Flag():
            return (
                ChoiceField(Choice((True, False), optional=True), "default") if kind.optional else FlagField()
            )
        case Text() if has_suggestions(place.owner, place.name):
            words = partial(place.project.suggestions, place.owner, place.name)
            tip = (
                "Choose an action" if place.name == "action" else f"Choose for {place.name.replace('_', ' ')}"
            )
            return WordField(words, tip, kind.optional)
        case Text():
            return TextField(kind.optional, partial(place.project.suggestions, place.owner, place.name))
        case FilePath():
            return PathField(kind.optional, kind.asset, place)
        case Choice():
            return ChoiceField(kind, "any key" if place.owner == "Keyboard" else "none")
        case Colour():
            return ColorField(kind.optional, place.project.session.give_up)
        case Vector():
            return VectorField(kind, place, step)
        case ListOf() | TupleOf() | MappingOf():
            return ItemsField(kind, place)
        case MaterialKind():
            return MaterialField(kind.optional, place, field_for)
        case EffectKind():
            return EffectField(place, field_for)
        case EntityLink():
            return EntityField(place)
        case AnyOf(options) if EntityLink() in options:
            return EntityField(place)
        case AnyOf(options) if set(options) <= {INTEGER, NUMBER}:
            return NumberField(kind.optional, step=step)
        case AnyOf(options) if set(options) >= {FLAG, NUMBER, TEXT}:
            return ScalarField()
        case AnyOf():
            return UnionField(kind, place)
    made = JsonField(optional=True)
    if type(kind) is Kind:
        made.line.setPlaceholderText("set in code")
        made.setEnabled(False)
    return made


class VectorField(FieldEditor):
    """Two or four numbers. If it is optional, emptying one empties all, and typing one fills the others."""

    def __init__(self, kind: Vector, place: FieldContext, step: float = 1) -> None:
        super().__init__()
        self._kind, self._place = kind, place
        axes = "xywh" if kind.is_rect else "xy"
        self.axes = [NumberField(kind.optional, step=step) for _ in axes]
        self._emptied: tuple[Any, ...] | None = None
        """What it held before a run of typing emptied it."""
        self.touched = 0
        """The axis that was edited last."""
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        for at, (name, axis) in enumerate(zip(axes, self.axes, strict=True)):
            letter = label(name.upper())
            letter.setStyleSheet(f"color: {_AXES[name]}; font-size: 10px; font-weight: 600")
            letter.setFixedWidth(10)
            axis.box.insertWidget(0, letter)
            grid.addWidget(axis, at // 2, at % 2)
            grid.setColumnStretch(at % 2, 1)
            on_edit(axis, partial(self._set, at))
            axis.finished.connect(self.finished)
        self.finished.connect(self._forget)

    def set_value(self, value: Any) -> None:
        super().set_value(value)
        if value is None and self._place.name not in _NO_LIMIT:
            implied = self._place.project.implied(self._place.project.session.current, *self._place[1:])
            for at, axis in enumerate(self.axes):
                axis.show_implied(implied[at] if implied else None)

    def display(self, value: Any) -> None:
        items = value if isinstance(value, tuple) else ()
        if isinstance(value, dict) and self._kind.accepts(value):
            items = self._kind.read(value, "")
        for at, axis in enumerate(self.axes):
            axis.set_value(items[at] if at < len(items) else None)

    def starting_value(self, id: str | None) -> tuple[Any, ...]:
        """Return what the other axes become when one is typed into an entity's unset field."""
        implied = self._place.project.implied(id, *self._place[1:])
        start = implied or (
            _LIMITS if self._place.name == "limits" and len(self.axes) == 2 else blank(self._kind)
        )
        return tuple(parse_number(str(number)) for number in start)

    def _set(self, at: int, number: float | None) -> None:
        self.touched = at
        if number is None:
            if isinstance(self.value, tuple) and len(self.value) == len(self.axes):
                self._emptied = self.value
            value = None
        else:
            rest = self._emptied or self.starting_value(self._place.project.session.current)
            value = tuple(rest[n] if axis.value is None else axis.value for n, axis in enumerate(self.axes))
        self.display(value)
        self.offer(value)

    def _forget(self) -> None:
        self._emptied = None


class UnionField(FieldEditor):
    """The editor of one alternative, and a menu of the others."""

    def __init__(self, kind: AnyOf, place: FieldContext) -> None:
        super().__init__()
        self._kind, self._place = kind, place
        self._option: Kind | None = None
        self.inner: FieldEditor | None = None
        self._box = row(with_menu(tool("down", "Choose the kind of value"), self._list), on=self, spacing=2)

    def display(self, value: Any) -> None:
        is_many = isinstance(value, tuple)
        options = sorted(self._kind.options, key=lambda o: isinstance(o, ListOf) and not is_many)
        option = next((option for option in options if option.accepts(value)), options[0])
        if option != self._option or self.inner is None:
            if self.inner is not None:
                discard(self.inner)
            self._option = option
            self.inner = field_for(replace(option, optional=self._kind.optional), self._place)
            on_edit(self.inner, self.offer)
            self.inner.finished.connect(self.finished)
            self._box.insertWidget(0, self.inner, 1)
        self.inner.set_value(value)

    def _list(self, menu: QMenu) -> None:
        one = self.value[0] if isinstance(self.value, tuple) and self.value else self.value
        for option in self._kind.options:
            tries = [(one, one), one] if isinstance(option, Vector | ListOf) else [one]
            value = next((each for each in tries if option.accepts(each)), blank(option))
            action(menu, _menu_name(option), partial(self.commit, value))


def _menu_name(kind: Kind) -> str:
    names = {INTEGER: "Integer", VECTOR: "Two numbers", RECT: "Rect", COLOR: "Color"}
    return names.get(kind, type(kind).__name__.removesuffix("Of").removeprefix("File"))


class ItemsField(FieldEditor):
    """A list, a tuple or an object with a row for each item."""

    def __init__(self, kind: ListOf | TupleOf | MappingOf, place: FieldContext) -> None:
        super().__init__()
        self._kind, self._place = kind, place
        self._is_keyed = isinstance(kind, MappingOf)
        self._items: list[tuple[str, Any]] = []
        self.rows: list[tuple[QWidget, Line, FieldEditor]] = []
        self._whole = JsonField()
        on_edit(self._whole, self.offer)
        self._whole.finished.connect(self.finished)
        self.adder = tool("add", "Add an item", self._add, "Add")
        self._box = column(self._whole, row(self.adder, None), on=self, spacing=3)

    def display(self, value: Any) -> None:
        if self._is_keyed:
            self._items = list(value.items()) if isinstance(value, dict) else []
        else:
            given = value if isinstance(value, tuple) else () if value is None else (value,)
            if isinstance(self._kind, TupleOf):
                given = (*given, *blank(self._kind)[len(given) :])[: len(self._kind.items)]
            self._items = [("", item) for item in given]
        is_long = len(self._items) > MAX_ROWS
        self._whole.setVisible(is_long)
        self._whole.set_value(value if is_long else None)
        self.adder.setVisible(not is_long and not isinstance(self._kind, TupleOf))
        items = [] if is_long else self._items
        while len(self.rows) > len(items):
            discard(self.rows.pop()[0])
        while len(self.rows) < len(items):
            self._add_row(len(self.rows))
        for (_, name, field), (key, item) in zip(self.rows, items, strict=True):
            name.show_text(key)
            field.set_value(item)

    def _add_row(self, at: int) -> None:
        holder, name = QWidget(), Line()
        field = field_for(
            self._kind.items[at] if isinstance(self._kind, TupleOf) else self._kind.item, self._place
        )
        on_edit(field, partial(self._set, at))
        field.finished.connect(self.finished)
        name.editingFinished.connect(partial(self._rename, at))
        box = row(on=holder, spacing=3)
        if self._is_keyed:
            box.addWidget(name, 1)
        box.addWidget(field, 1)
        if not isinstance(self._kind, TupleOf):
            box.addWidget(tool("close", "Remove this item", partial(self._remove, at)))
        self._box.insertWidget(at, holder)
        self.rows.append((holder, name, field))

    def _joined(self, items: list[tuple[str, Any]]) -> Any:
        if not items and self._kind.optional:
            return None
        return Frozen(items) if self._is_keyed else tuple(item for _, item in items)

    def _set(self, at: int, value: Any) -> None:
        if at < len(self._items):
            self._items[at] = (self._items[at][0], value)
            self.offer(self._joined(self._items))

    def _rename(self, at: int) -> None:
        if at < len(self.rows):
            name = self.rows[at][1].text().strip()
            if name and name not in dict(self._items):
                self._items[at] = (name, self._items[at][1])
                self.commit(self._joined(self._items))
            else:
                self.rows[at][1].show_text(self._items[at][0])

    def _remove(self, at: int) -> None:
        self.commit(self._joined(self._items[:at] + self._items[at + 1 :]))

    def _add(self) -> None:
        names = (f"value{number if number > 1 else ''}" for number in range(1, MAX_ROWS + 3))
        name = next(name for name in names if name not in dict(self._items))
        assert not isinstance(self._kind, TupleOf)
        item = blank(self._kind.item)
        self.commit(self._joined([*self._items, (name, 0 if self._is_keyed and item is False else item)]))
        if self._is_keyed and self.rows:
            self.rows[-1][1].setFocus()
            self.rows[-1][1].selectAll()
