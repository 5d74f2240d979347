"""Editors for numbers, flags, text, choices and colours."""

from __future__ import annotations

import contextlib
import json
import math
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QColorDialog,
    QToolButton,
)

from tickwright.core.color import Color
from tickwright.core.errors import ConfigError
from tickwright.editor.fields.base import FieldEditor, Line, as_text
from tickwright.editor.look import theme
from tickwright.editor.look.combo import Combo
from tickwright.editor.look.widgets import mark, row
from tickwright.fields.frozen import freeze
from tickwright.fields.kinds import COLOR, FLAG, Choice
from tickwright.files.jsonfile import parse_json


class TextField(FieldEditor):
    """One line, in which a line break is written \\n. Text that `parse` refuses is marked and not used."""

    def __init__(
        self,
        optional: bool = False,
        words: Callable[[], list[str]] | None = None,
        line: Line | None = None,
    ) -> None:
        super().__init__()
        self.optional = optional
        self.line = line or Line(words)
        self.line.setPlaceholderText("none" if optional else "")
        self.line.textEdited.connect(self._typed)
        self.line.editingFinished.connect(self._left)
        self.setFocusProxy(self.line)
        self.box = row(on=self, spacing=2)
        self.box.addWidget(self.line, 1)

    def parse(self, text: str) -> Any:
        return text.replace("\\n", "\n")

    def spell(self, value: Any) -> str:
        return as_text(value).replace("\n", "\\n")

    def display(self, value: Any) -> None:
        self.line.show_text("" if value is None else self.spell(value))
        mark(self.line, "invalid", False)

    def _typed(self, text: str) -> None:
        try:
            value = None if self.optional and not text.strip() else self.parse(text)
        except (ValueError, ConfigError):
            mark(self.line, "invalid", True)
        else:
            mark(self.line, "invalid", False)
            self.offer(value)

    def _left(self) -> None:
        if self.line.property("invalid"):
            self.display(self.value)
        self.finished.emit()


def parse_number(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise ValueError
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


class _Dial(Line):
    """Dragging sideways changes the number, and so do Up and Down. A click starts typing."""

    def __init__(self, field: NumberField) -> None:
        super().__init__()
        self.wraps = False
        self._field = field
        self._grab: tuple[float, float] | None = None
        self._has_moved = False
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.hasFocus() or event.button() != Qt.MouseButton.LeftButton:
            return super().mousePressEvent(event)
        self._grab, self._has_moved = (event.globalPosition().x(), self._field.number), False
        return None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grab is None:
            return super().mouseMoveEvent(event)
        away = event.globalPosition().x() - self._grab[0]
        self._has_moved |= abs(away) > 3
        if self._has_moved:
            self._field.turn(self._grab[1], round(away / 2))
        return None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grab is None:
            super().mouseReleaseEvent(event)
        elif self._has_moved:
            self._field.finished.emit()
        else:
            self.setFocus()
            self.selectAll()
        self._grab = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            steps = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            self._field.turn(self._field.number, steps if event.key() == Qt.Key.Key_Up else -steps)
        else:
            super().keyPressEvent(event)


class NumberField(TextField):
    def __init__(self, optional: bool = False, *, whole: bool = False, step: float = 1) -> None:
        self._whole, self._step = whole, 1 if whole else step
        self._implied = 0.0
        super().__init__(optional, line=_Dial(self))

    @property
    def number(self) -> float:
        return self.value if type(self.value) in (int, float) else self._implied

    def show_implied(self, number: float | None) -> None:
        """Show faintly what being empty stands for. A drag starts from there."""
        self._implied = number or 0.0
        self.line.setPlaceholderText("none" if number is None else as_text(number))

    def turn(self, start: float, steps: int) -> None:
        with contextlib.suppress(ValueError, OverflowError):
            value = parse_number(str(round(start + steps * self._step, 6)))
            self.display(value)
            self.offer(value)

    def parse(self, text: str) -> Any:
        number = parse_number(text.replace(",", "."))
        if self._whole and not isinstance(number, int):
            raise ValueError
        return number

    def spell(self, value: Any) -> str:
        return f"{value:.10g}" if isinstance(value, float) else as_text(value)


class ScalarField(TextField):
    """A number, true, false or text, told apart by how it is written. Quotes make anything text."""

    def __init__(self) -> None:
        super().__init__()
        self.setToolTip('A number, true, false or text. "12" in quotes is text.')

    def parse(self, text: str) -> Any:
        if text.strip() in ("true", "false"):
            return text.strip() == "true"
        if len(text) > 1 and text[0] == text[-1] == '"':
            return text[1:-1]
        with contextlib.suppress(ValueError):
            return parse_number(text)
        return text

    def spell(self, value: Any) -> str:
        return f'"{value}"' if isinstance(value, str) and self.parse(value) != value else as_text(value)


class JsonField(TextField):
    """Any value, as a file has it."""

    def parse(self, text: str) -> Any:
        value = parse_json(text, "the field", max_depth=8)
        json.dumps(value, allow_nan=False)
        return freeze(value)

    def spell(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=False)


class ColorField(TextField):
    """The scene follows the colour dialog as it is used. Cancelling that calls `give_up`."""

    def __init__(self, optional: bool, give_up: Callable[[], object]) -> None:
        super().__init__(optional)
        self._give_up = give_up
        self.swatch = QToolButton()
        self.swatch.setToolTip("Choose a colour")
        self.swatch.setAccessibleName("Choose a colour")
        self.swatch.setFixedSize(26, 22)
        self.swatch.clicked.connect(self._choose)
        self.box.insertWidget(0, self.swatch)
        self.edited.connect(self._paint)

    def parse(self, text: str) -> Any:
        return COLOR.read(text, "").hex

    def spell(self, value: Any) -> str:
        return value if isinstance(value, str) else Color(*self._color(value).toTuple()).hex  # type: ignore[misc]

    def display(self, value: Any) -> None:
        self.value = value
        super().display(value)
        self._paint()

    def _color(self, value: Any) -> QColor:
        return QColor(*COLOR.read(value, "")) if COLOR.accepts(value) else QColor(0, 0, 0, 0)

    def _paint(self) -> None:
        color = self._color(self.value).name(QColor.NameFormat.HexArgb)
        self.swatch.setStyleSheet(
            f"QToolButton {{ background: {color}; border: 1px solid {theme.OUTLINE}; }}"
        )

    def _choose(self) -> None:
        self.finished.emit()
        dialog = QColorDialog(self._color(self.value or "white"), self)
        dialog.setOption(QColorDialog.ColorDialogOption.ShowAlphaChannel)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def preview(color: QColor) -> None:
            self.display(Color(color.red(), color.green(), color.blue(), color.alpha()).hex)
            self.offer(self.value)

        dialog.currentColorChanged.connect(preview)
        dialog.accepted.connect(self.finished)
        dialog.rejected.connect(self._give_up)
        dialog.open()


class FlagField(FieldEditor):
    def __init__(self) -> None:
        super().__init__()
        self.box = QCheckBox()
        self.box.setMinimumHeight(20)
        self.box.clicked.connect(self.commit)
        self.setFocusProxy(self.box)
        row(self.box, None, on=self)

    def display(self, value: Any) -> None:
        self.box.setChecked(FLAG.accepts(value) and FLAG.read(value, ""))


class ChoiceField(FieldEditor):
    """A value that is not among the choices is shown as it is written."""

    def __init__(self, kind: Choice, nothing: str = "none") -> None:
        super().__init__()
        self._choices = [*([None] if kind.optional else []), *kind.choices]
        self.box = Combo()
        self.box.addItems([nothing if choice is None else as_text(choice) for choice in self._choices])
        self.box.activated.connect(lambda at: self.commit(self._choices[at]))
        self.setFocusProxy(self.box)
        row(self.box, on=self)

    def display(self, value: Any) -> None:
        self.box.setPlaceholderText(as_text(value))
        self.box.setCurrentIndex(self._choices.index(value) if value in self._choices else -1)
