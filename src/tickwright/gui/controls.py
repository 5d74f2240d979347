"""Buttons, toggles, sliders and choices."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from tickwright.assets.image import Image
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.fields.checks import LIMIT, to_number, to_positive, to_truth
from tickwright.graphics.values import to_image
from tickwright.gui.control import Control, Setting
from tickwright.gui.displays import fitted
from tickwright.gui.fields import Field, as_given, field, to_callback, to_text
from tickwright.gui.layout import Size, inset, strip
from tickwright.gui.text import Block
from tickwright.gui.widget import Command
from tickwright.state.declaration import State
from tickwright.translation.translator import Translated

if TYPE_CHECKING:
    from tickwright.gui.painter import Painter
    from tickwright.gui.tree import Tree

_SIDEWAYS = {"left": -1, "right": 1}
_SLIDER_STEPS = 20
_VALUE = (State("value", clock="frames"),)


class Button(Control, icon="M3 7h18v10H3zM8 12h8", assets={"image": "image"}):
    """Calls `on_click()` when it is pressed or clicked."""

    translated_fields = ("text",)

    text: str = field("", to_text)
    image: str | Image | None = field(None, to_image)
    """An icon before the text. With no text it fills the button."""
    markup: bool = field(False, to_truth)
    on_click: Callable[[], object] | None = field(None, to_callback, "paint")

    def __init__(
        self,
        text: str | Callable[[], object] = "",
        on_click: Callable[[], object] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(text=text, on_click=on_click, **options)

    def _load(self, tree: Tree) -> None:
        if self.image is not None:
            tree.image(self.image)

    def _press(self) -> None:
        self._home.signal(self, "click")

    def _caption(self, width: float) -> tuple[Block, float]:
        """Return its text for a button of some width, and the room that the icon takes beside that."""
        style = self._style
        icon = 0 if self.image is None else style.ems(1.6)
        room = max(width - 2 * style.inset - icon, 1)
        return self._block(self.text, room, "center", markup=self.markup), icon

    def _measure(self, limit: float) -> Size:
        style = self._style
        if not self.text:
            return Size(style.row_height, style.row_height, style.row_height)
        block, icon = self._caption(limit)
        height = max(style.row_height, block.height + style.ems(0.4))
        return Size(min(max(block.width + icon + 4 * style.inset, style.ems(5)), limit), height, height)

    def _paint(self, painter: Painter, rect: Rect) -> None:
        style = self._style
        color = self._paint_plate(painter, rect, fills=bool(self.text))
        place = rect.grown(-style.ems(0.3))
        if self.text:
            block, icon = self._caption(rect.width)
            x = rect.x + (rect.width - block.width - icon) // 2
            painter.text(block, rect._replace(x=x + icon, width=block.width), color, 0.5)
            place = strip(rect._replace(x=x, width=style.ems(1.2)), style.ems(1.2))
        if self.image is not None:
            image = self._home.image(self.image)
            painter.picture(image, fitted(image, place))


class Toggle(Setting, icon="M8 7h8a5 5 0 0 1 0 10H8A5 5 0 0 1 8 7zM16 12h.1"):
    """A switch that is on or off. It calls `on_change(value)` when the player flips it."""

    declared_state = _VALUE
    translated_fields = ("text",)
    _caption_field = "text"

    text: str = field("", to_text)
    value: bool = field(False, to_truth, "paint")
    on_change: Callable[[bool], object] | None = field(None, to_callback, "paint")

    def __init__(
        self,
        text: str | Callable[[], object] = "",
        value: bool | Callable[[], bool] = False,
        on_change: Callable[[bool], object] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(text=text, value=value, on_change=on_change, **options)

    def _press(self) -> None:
        self._change("value", not self.value)

    def _part_width(self) -> float:
        return self._style.ems(2)

    def _paint_part(self, painter: Painter, rect: Rect) -> None:
        style = self._style
        track = strip(inset(rect, (rect.width - self._part_width()) // 2), style.ems(1.05))
        radius = track.height if style.radius else 0
        painter.box(track, style.accent if self.value else style.groove, radius)
        inner = track.grown(-style.ems(0.15))
        knob = inner._replace(x=inner.right - inner.height if self.value else inner.x, width=inner.height)
        painter.box(knob, style.on_accent if self.value else style.faint_text, radius)


def _to_exact(value: Any, name: str) -> float:
    """Return a number, which stays an int if it is one."""
    number = to_number(value, name)
    return value if type(value) is int else number


def _to_step(value: Any, name: str) -> float:
    to_positive(value, name)
    return _to_exact(value, name)


def _to_format(value: object, name: str) -> str:
    try:
        to_text(value, name).format(0.5)
    except (ValueError, LookupError, AttributeError, TypeError):
        raise ValueError(f'{name} formats one number, as "{{:.0%}}" does, and {value!r:.60} cannot') from None
    return to_text(value, name)


class Slider(Setting, icon="M3 12h18M9 8v8"):
    """A number between two limits. It calls `on_change(value)` as the player moves it."""

    declared_state = _VALUE
    translated_fields = ("label",)

    minimum: float = field(0.0, _to_exact)
    maximum: float = field(1.0, _to_exact)
    value: float = field(0.0, _to_exact, "paint")
    """It is kept between the limits."""
    step: float | None = field(None, _to_step, "paint")
    """The value moves by whole steps. Unset, the pointer moves it freely, and a key by a twentieth."""
    label: str = field("", to_text)
    format: str = field("", _to_format)
    """Shows the value beside it, as "{:.0%}" or "{:.1f} s" does."""
    on_change: Callable[[float], object] | None = field(None, to_callback, "paint")

    _is_dragged = False

    def __init__(
        self,
        minimum: float | Callable[[], float] = 0.0,
        maximum: float | Callable[[], float] = 1.0,
        value: float | Callable[[], float] = 0.0,
        on_change: Callable[[float], object] | None = None,
        **options: Any,
    ) -> None:
        # A limit that follows a function holds nothing back until that is first asked.
        low = -LIMIT if callable(minimum) else _to_exact(minimum, "Slider.minimum")
        high = LIMIT if callable(maximum) else _to_exact(maximum, "Slider.maximum")
        if low > high:
            raise ValueError(f"a slider's minimum comes first, but {minimum!r} is above {maximum!r}")
        vars(self).update(minimum=low, maximum=high, value=low)
        super().__init__(minimum=minimum, maximum=maximum, value=value, on_change=on_change, **options)

    def _changed(self, field: Field) -> None:
        if (within := self._within(self.value)) != self.value:
            vars(self)["value"] = within
            super()._changed(self._field("value"))
        super()._changed(field)

    def _within(self, value: float) -> float:
        return max(min(value, self.maximum), self.minimum)

    def _move_to(self, value: float) -> None:
        if self.step is not None and value < self.maximum:
            value = self.minimum + round((value - self.minimum) / self.step) * self.step
        self._change("value", self._within(round(value, 12)))

    def _obey(self, command: Command) -> bool:
        if command in _SIDEWAYS:
            step = self.step or (self.maximum - self.minimum) / _SLIDER_STEPS
            self._move_to(self.value + _SIDEWAYS[command] * step)
        return command in _SIDEWAYS

    def _readout_width(self) -> float:
        if not self.format:
            return 0
        ends = (self._block(self.format.format(end)).width for end in (self.minimum, self.maximum))
        return max(ends) + self._style.ems(0.7)

    def _part_width(self) -> float:
        return self._style.ems(8 if self.label else 10) + self._readout_width()

    def _track(self, part: Rect) -> Rect:
        return part._replace(width=max(part.width - self._readout_width(), 1))

    def _aim(self, rect: Rect) -> Rect:
        return self._track(self._split(rect)[1])

    def _pointer_down(self, point: Vec2, clicks: int) -> None:
        track = self._aim(self.rect)
        self._is_dragged = abs(point.x - track.center.x) <= track.width / 2 + self._style.inset
        self._pointer_moved(point)

    def _pointer_moved(self, point: Vec2) -> None:
        if self._is_dragged:
            track = self._aim(self.rect)
            self._move_to(self.minimum + (self.maximum - self.minimum) * (point.x - track.x) / track.width)

    def _paint_part(self, painter: Painter, rect: Rect) -> None:
        style, span = self._style, self.maximum - self.minimum
        track = strip(self._track(rect), style.ems(0.3))
        filled = track.width * (self.value - self.minimum) / span if span > 0 else 0
        painter.box(track, style.groove, style.radius)
        painter.box(track._replace(width=filled), style.accent, style.radius)
        side = track.height + 2 * style.ems(0.3)
        knob = Rect(track.x + filled - side / 2, track.center.y - side / 2, side, side)
        painter.box(knob, style.text, side if style.radius else 0)
        if self.format:
            painter.text(self._block(self.format.format(self.value)), rect, style.text, 1.0)


def _to_options(value: Any, name: str) -> object:
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise TypeError(f"{name} is a list of values, or a dict of texts and their values, not {value!r:.60}")
    return dict(value) if isinstance(value, Mapping) else tuple(value)


class Choice(Setting, icon="M8 8l-4 4 4 4M16 8l4 4-4 4"):
    """One of several values, with arrows to the others. It calls `on_change(value)` for a new one."""

    declared_state = _VALUE
    translated_fields = ("label", "options")

    options: Mapping[str, Any] | tuple[Any, ...] = field((), _to_options)
    """The values, or a dict from what each is called to the value."""
    value: Any = field(None, as_given, "paint")
    """Unset, it is the first. One that is not among the options raises `ValueError`."""
    label: str = field("", to_text)
    on_change: Callable[[Any], object] | None = field(None, to_callback, "paint")

    def __init__(
        self,
        options: Iterable[Any] | Mapping[str, Any] | Callable[[], Iterable[Any]] = (),
        value: Any = None,
        on_change: Callable[[Any], object] | None = None,
        **others: Any,
    ) -> None:
        super().__init__(options=options, on_change=on_change, **others)
        if value is not None:
            self.value = value

    def _assign(self, field: Field, value: object) -> None:
        if field.name == "value" and callable(value) and value in self._values():  # such as a class
            field.store(self, value)
        else:
            super()._assign(field, value)

    def _values(self) -> list[Any]:
        return list(self.options.values() if isinstance(self.options, Mapping) else self.options)

    def _texts(self) -> list[str]:
        return [each.again() if isinstance(each, Translated) else str(each) for each in self.options]

    def _changed(self, field: Field) -> None:
        values = self._values()
        awaits_options = not values and self._field("options") in self._sources
        if field.name == "value" and self.value not in values and not awaits_options:
            raise ValueError(f"{self.value!r:.60} is not among the options of {self}: {values!r:.200}")
        if field.name == "options" and self.value not in values:
            vars(self)["value"] = values[0] if values else None
            super()._changed(self._field("value"))
        super()._changed(field)

    def _turn(self, steps: int) -> None:
        if values := self._values():
            at = values.index(self.value)
            around = (values[(at + steps * count) % len(values)] for count in range(len(values)))
            self._change("value", next((each for each in around if each != self.value), self.value))

    def _press(self) -> None:
        self._turn(1)

    def _obey(self, command: Command) -> bool:
        if command in _SIDEWAYS:
            self._turn(_SIDEWAYS[command])
        return command in _SIDEWAYS or super()._obey(command)

    def _pointer_up(self, point: Vec2) -> None:
        part, style = self._aim(self.rect), self._style
        self._turn(-1 if -style.inset <= point.x - part.x < min(style.ems(1.5), part.width / 3) else 1)

    def _part_width(self) -> float:
        return max((self._block(text).width for text in self._texts()), default=0) + self._style.ems(3)

    def _paint_part(self, painter: Painter, rect: Rect) -> None:
        style, middle, reach = self._style, rect.center.y, self._style.em * 0.28
        color = style.accent if self is self._home.focus.widget else style.faint_text
        for tip, back in ((rect.x + style.line, reach), (rect.right - style.line, -reach)):
            corners = (tip + back, middle - reach), (tip, middle), (tip + back, middle + reach)
            painter.line(corners, color, style.em * 0.13)
        if values := self._values():
            block = self._block(self._texts()[values.index(self.value)])
            room = inset(rect, style.ems(0.6))
            with painter.clipped(room if block.width > room.width else None):
                painter.text(block, room, style.text, 0.5)
