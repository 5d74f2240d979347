"""One binding of an action: its controls, its options, and who else has them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFrame, QGridLayout, QMenu, QWidget

from tickwright.editor.fields.base import FieldEditor
from tickwright.editor.fields.plain import ChoiceField, FlagField, NumberField
from tickwright.editor.look import theme
from tickwright.editor.look.widgets import action, button, column, label, picture, row, tool, with_menu
from tickwright.editor.model.input_actions import data_of
from tickwright.editor.project.capture import Capture
from tickwright.editor.project.controls import TYPES, binding_of, caption_of, offer_controls
from tickwright.editor.project.rows import on_typed
from tickwright.fields.kinds import Choice
from tickwright.input.binding import KEYS, MAX_GAMEPADS, STICK, Binding, read_binding
from tickwright.input.keys import MODIFIER_SIDES, Button, GamepadAxis, Key

Change = Callable[[Callable[[], Binding | None]], object]
"""Takes what makes the new binding, which may raise `ConfigError`. None removes it."""

_CHOICES = {
    "axis": Choice(tuple(axis.value for axis in GamepadAxis)),
    "stick": STICK,
    "pad": Choice(tuple(range(MAX_GAMEPADS)), optional=True),
}
_CAPTIONS = {"deadZone": "Dead zone", "invert": "Invert", "pad": "Pad"}


class BindingCard(QFrame):
    def __init__(self, binding: Binding, sharers: Sequence[str], change: Change) -> None:
        super().__init__()
        self.setObjectName("card")
        self.binding, self._change = binding, change
        self.fields: dict[str, QWidget] = {}
        needed, optional = KEYS[binding.type]
        name = label(TYPES[binding.type], "muted")
        name.setFixedWidth(100)
        controls = QGridLayout()
        controls.setSpacing(4)
        for at, key in enumerate(needed):
            field = (
                self._choice(key)
                if binding.type in ("gamepadAxis", "gamepadStick")
                else self._control(at, key)
            )
            controls.addWidget(field, at // 2, at % 2)
        line = row(name, controls, None, spacing=6)
        for key in optional:
            if key == "modifiers":
                line.addWidget(self._modifiers())
            elif key != "pad" or "Gamepad" in str(binding) or binding.pad is not None:
                line.addLayout(row(label(_CAPTIONS[key], "muted"), self._option(key)))
        line.addWidget(tool("close", f"Remove {binding}", lambda: change(lambda: None)))
        self.warning = label(f"Also drives {', '.join(sharers)}", "warning", wrap=True)
        box = column(line, on=self, spacing=4)
        box.setContentsMargins(10, 6, 6, 6)
        if sharers:
            box.addLayout(below := row(picture("warning", theme.WARNING, 14), spacing=6))
            below.addWidget(self.warning, 1)

    def _control(self, at: int, key: str) -> QWidget:
        holder, is_one = QWidget(), len(self.binding.controls) == 1
        press = button(caption_of(self.binding.controls[at]), partial(self._capture, at, key))
        press.setToolTip("Click, and then press what is to take its place")
        press.setMinimumWidth(96)
        press.setAutoDefault(False)
        lister = with_menu(tool("down", f"Choose the {key} from a list"), partial(self._offer, at))
        box = row(press, lister, on=holder, spacing=0)
        if not is_one:
            box.insertWidget(
                0, way := label({"negative": "-", "positive": "+"}.get(key, key.title()), "muted")
            )
            way.setFixedWidth(12 if self.binding.type == "axis" else 38)
        self.fields[key] = press
        return holder

    def _offer(self, at: int, menu: QMenu) -> None:
        offer_controls(menu, lambda control: self._put(at, [control], self.binding.modifiers))

    def _capture(self, at: int, key: str) -> None:
        is_one = len(self.binding.controls) == 1
        prompt = "Press the new key or button" if is_one else f"Press what means {key}"
        Capture(self.window(), [prompt], partial(self._put, at), None, chord=is_one).open()

    def _put(self, at: int, controls: Sequence[Button], modifiers: tuple[Key, ...]) -> None:
        old = self.binding
        if len(old.controls) == 1:
            self._change(lambda: binding_of(controls[0], modifiers, old.pad))
        else:
            self._change(
                lambda: replace(old, controls=(*old.controls[:at], *controls, *old.controls[at + 1 :]))
            )

    def _modifiers(self) -> QWidget:
        def offer(menu: QMenu) -> None:
            for key in (*MODIFIER_SIDES, *(side for sides in MODIFIER_SIDES.values() for side in sides)):
                keys = [each.value for each in (*held, key) if (each in held) != (each is key)]
                item = action(menu, caption_of(key), partial(self._set, "modifiers", keys))
                item.setCheckable(True)
                item.setChecked(key in held)

        held = self.binding.modifiers
        text = f"with {' + '.join(map(caption_of, held))}" if held else "no modifier"
        self.fields["modifiers"] = with_menu(tool("down", "Modifiers", text=text), offer)
        self.fields["modifiers"].setStyleSheet(
            f"QToolButton {{ color: {theme.TEXT if held else theme.MUTED} }}"
        )
        return self.fields["modifiers"]

    def _choice(self, key: str) -> FieldEditor:
        return self._wired(
            key,
            ChoiceField(_CHOICES[key], "any"),
            data_of(self.binding).get(key),
            56 if key == "pad" else 108,
        )

    def _option(self, key: str) -> FieldEditor:
        if key == "deadZone":
            return self._wired(key, NumberField(step=0.01), self.binding.dead_zone, 46)
        return (
            self._wired(key, FlagField(), self.binding.invert, 22) if key == "invert" else self._choice(key)
        )

    def _wired(self, key: str, field: FieldEditor, value: Any, width: int) -> FieldEditor:
        """A value is used when its typing ends."""
        typed: dict[str, Any] = {}
        field.set_value(value)
        field.setFixedWidth(width)
        field.setAccessibleName(_CAPTIONS.get(key, key.title()))
        on_typed(field, lambda new: typed.update({key: new}))
        field.finished.connect(lambda: self._set(*typed.popitem()) if typed else None)
        self.fields[key] = field
        return field

    def _set(self, key: str, value: Any) -> None:
        self._change(lambda: read_binding(data_of(self.binding) | {key: value}, "The binding"))
