"""Editors for a material and for a camera's effect: what it is, and below that a row for each value."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QWidget

from tickwright.assets.cache import Cache
from tickwright.assets.shader_file import ShaderFile
from tickwright.core.errors import TickwrightError
from tickwright.editor.fields.base import FieldContext, FieldEditor, on_edit
from tickwright.editor.fields.links import PathField
from tickwright.editor.fields.plain import ChoiceField
from tickwright.editor.look.widgets import column, discard, label, mark, tool
from tickwright.fields.compound import TupleOf
from tickwright.fields.frozen import EMPTY, Frozen, freeze
from tickwright.fields.kinds import ANY, COLOR, FLAG, INTEGER, NUMBER, VECTOR, Choice, FilePath, Kind, to_data
from tickwright.fields.objects import FieldInfo
from tickwright.files.paths import locate
from tickwright.files.spelling import fold, is_comment_key
from tickwright.graphics.camera_effects import BUILT_IN
from tickwright.graphics.effect_fields import is_material
from tickwright.world.catalogue import describe

FieldFor = Callable[[Kind, FieldContext], FieldEditor]

_MATERIAL = "Material"
_KINDS: dict[str, Kind] = {
    "f32": NUMBER,
    "i32": INTEGER,
    "u32": INTEGER,
    "bool": FLAG,
    "vec2f": VECTOR,
    "vec3f": TupleOf((NUMBER,) * 3),
    "vec4f": TupleOf((NUMBER,) * 4),
    "Color": COLOR,
    "Image": FilePath("image"),
}


class _Values(FieldEditor):
    """The rows for the keys of an object. Their editors are made again only when its fields change."""

    def __init__(self, place: FieldContext, field_for: FieldFor) -> None:
        super().__init__()
        self.rows: dict[str, tuple[QWidget, FieldEditor, QWidget]] = {}
        self._place, self._field_for = place, field_for
        self._fields: tuple[FieldInfo, ...] = ()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(3)
        self._grid.setColumnStretch(1, 1)

    def show_fields(self, fields: tuple[FieldInfo, ...], data: Frozen) -> None:
        self.value = data
        if fields != self._fields:
            self._fields = fields
            while self.rows:
                for widget in self.rows.popitem()[1]:
                    discard(widget)
            for info in fields:
                self._add_row(info)
        for info in fields:
            name, field, reset = self.rows[info.name]
            field.set_value(data.get(info.name, info.default))
            mark(name, "given", info.name in data)
            reset.setVisible(info.name in data)
        self.setVisible(bool(fields))

    def _add_row(self, info: FieldInfo) -> None:
        field = self._field_for(info.type, self._place._replace(name="uniform"))
        field.setAccessibleName(info.name)
        on_edit(field, partial(self._set, info.name))
        field.finished.connect(self.finished)
        name, reset = label(info.name, "field"), tool("undo", "Reset", partial(self._reset, info.name))
        reset.setFixedSize(18, 22)
        for at, widget in enumerate((name, field, reset)):
            self._grid.addWidget(widget, len(self.rows), at)
        self.rows[info.name] = name, field, reset

    def _set(self, name: str, value: Any) -> None:
        self.offer(Frozen({**self.value, name: freeze(value)}))

    def _reset(self, name: str) -> None:
        self.offer(self.value.without(name))
        self.finished.emit()


class MaterialField(FieldEditor):
    """A shader, and the uniforms that it declares or uses."""

    def __init__(self, optional: bool, place: FieldContext, field_for: FieldFor) -> None:
        super().__init__()
        self._optional, self._project = optional, place.project
        self.path = PathField(True, "shader", place)
        self.uniforms = _Values(place, field_for)
        on_edit(self.path, self._choose)
        on_edit(self.uniforms, self._change)
        self.path.finished.connect(self.finished)
        self.uniforms.finished.connect(self.finished)
        self._project.library.changed.connect(self._follow_files)
        column(self.path, self.uniforms, on=self, spacing=3)

    def display(self, value: Any) -> None:
        data = _as_object(value, "shader")
        path = data.lookup("shader")
        self.path.set_value(path or None)
        self.uniforms.show_fields(self._fields_of(path, data), data)

    def _follow_files(self, *_: object) -> None:
        self.display(self.value)

    def _choose(self, path: str | None) -> None:
        data = _as_object(self.value, "shader").with_item("shader", path or "")
        self._change(data if path or not self._optional else None)

    def _change(self, data: Frozen | None) -> None:
        self.offer(data)
        self.display(data)

    def _fields_of(self, path: Any, data: Frozen) -> tuple[FieldInfo, ...]:
        found: dict[str, FieldInfo] = {}
        try:
            folder = self._project.folder
            wgsl = Cache(folder).get(locate(folder, path), ShaderFile).value.wgsl
        except (TickwrightError, TypeError, ValueError):
            pass  # the check of the game reports it
        else:
            for name, (kind, default) in wgsl.declared.items():
                found[name] = FieldInfo(name, _KINDS[kind], freeze(to_data(default)))
            found |= {name: FieldInfo(name, ANY) for name in wgsl.undefined() if name not in found}
        others = (name for name in data if fold(name) != "shader" and not is_comment_key(name))
        return (*found.values(), *(FieldInfo(name, ANY) for name in others if name not in found))


class EffectField(FieldEditor):
    """One of the built-in effects with its values, or a material."""

    def __init__(self, place: FieldContext, field_for: FieldFor) -> None:
        super().__init__()
        self.choice = ChoiceField(Choice((*BUILT_IN, _MATERIAL)))
        self.values = _Values(place, field_for)
        self.material = MaterialField(False, place, field_for)
        on_edit(self.choice, self._choose)
        for inner in (self.values, self.material):
            on_edit(inner, self._change)
            inner.finished.connect(self.finished)
        column(self.choice, self.values, self.material, on=self, spacing=3)

    def display(self, value: Any) -> None:
        data = _as_object(value, "type")
        written = _MATERIAL if is_material(value) else data.lookup("type")
        name = next((each for each in BUILT_IN if fold(each) == fold(str(written))), None)
        self.choice.set_value(name or written)
        self.values.show_fields(describe(BUILT_IN[name]).fields if name else (), data)
        self.material.setVisible(is_material(value))
        self.material.set_value(value if is_material(value) else None)

    def _choose(self, name: str) -> None:
        self.commit(freeze({"shader": ""} if name == _MATERIAL else {"type": name}))

    def _change(self, data: Frozen) -> None:
        self.offer(data)
        self.display(data)


def _as_object(value: Any, key: str) -> Frozen:
    """Return a value in its long form, where the short one is only the value of `key`."""
    return Frozen(value) if isinstance(value, dict) else EMPTY if value is None else Frozen({key: value})
