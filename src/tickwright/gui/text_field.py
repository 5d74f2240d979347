"""A line of text that the player edits."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.gui.control import Setting
from tickwright.gui.fields import Field, field, to_callback, to_count, to_text
from tickwright.gui.layout import inset, strip
from tickwright.gui.text import Block
from tickwright.input.keys import Key
from tickwright.state.declaration import State
from tickwright.state.holds import Count
from tickwright.state.kept import Kept
from tickwright.text import editing

if TYPE_CHECKING:
    from tickwright.gui.painter import Painter

_BREAKS = re.compile(r"[\t\n\v\f\r\x85\u2028\u2029]+")
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")
_LONGEST_CHARACTER = 16
"""In code points. It bounds a text whose letters are piled with accents."""
_BLINK_SECONDS = 0.55


def _to_line(value: object, name: str) -> str:
    return _UNSEEN.sub("", _BREAKS.sub(" ", str(value).strip("\r\n")))


class TextField(Setting, icon="M3 7h18v10H3zM7 10v4"):
    """Takes the keyboard while it has the focus. It calls `on_change(text)`, and `on_submit(text)` for Enter.

    What is typed is never read as markup.
    """

    declared_state = (
        State("text", clock="frames"),
        Kept("caret", "_caret", Count),
        Kept("mark", "_mark", Count),
    )
    translated_fields = ("label", "placeholder")

    text: str = field("", _to_line, "paint")
    label: str = field("", to_text)
    placeholder: str = field("", to_text, "paint")
    """Shows while it is empty."""
    max_length: int = field(256, to_count, "paint")
    """The most characters that the player can put in."""
    on_change: Callable[[str], object] | None = field(None, to_callback, "paint")
    on_submit: Callable[[str], object] | None = field(None, to_callback, "paint")

    _caret = _mark = 0
    """The selection runs from the mark to the caret."""
    _draft = ""
    """What an input method is still composing."""
    _shift = 0.0
    """How far the text is scrolled."""
    _blink = 0.0

    def __init__(
        self,
        text: str | Callable[[], str] = "",
        on_change: Callable[[str], object] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(text=text, on_change=on_change, **options)

    @property
    def selection(self) -> tuple[int, int]:
        """The start and the end of what is selected, as indices of `text`. They are equal at a caret."""
        return min(self._mark, self._caret), max(self._mark, self._caret)

    def select(self, start: int = 0, end: int | None = None) -> None:
        """Select `text[start:end]`, which by default is all of it."""
        start, end, _ = slice(start, end).indices(len(self.text))
        self._place_caret(end, start)

    def _changed(self, field: Field) -> None:
        if field.name == "text":
            self._caret = self._mark = len(self.text)
        super()._changed(field)

    def _place_caret(self, caret: int, mark: int | None = None) -> None:
        self._caret, self._mark, self._blink = caret, caret if mark is None else mark, 0.0
        if self._tree is not None:
            self._tree.repaint(self)

    def _insert(self, text: str) -> None:
        """Put text in the place of the selection, as far as there is room."""
        (start, end), old = self.selection, self.text
        kept = old[:start] + old[end:]
        text = _to_line(text[: max(self.max_length * _LONGEST_CHARACTER - len(kept), 0)], "")
        if len(editing.characters(old[:start] + text + old[end:])) > self.max_length:
            text = "".join(
                editing.characters(text)[: max(self.max_length - len(editing.characters(kept)), 0)]
            )
        self._draft, new = "", old[:start] + text + old[end:]
        self._field("text").store(self, new)
        self._place_caret(start + len(text))
        if new != old:
            self._home.signal(self, "change", new)

    def _compose(self, draft: str) -> None:
        if draft and self._mark != self._caret:
            self._insert("")
        self._draft = _to_line(draft[: self.max_length], "")
        self._place_caret(self._caret, self._mark)

    def _edit(self, key: Key, holds: Callable[[Key], bool]) -> bool:
        """Act on a key that edits, and tell whether it is one. `holds` tells whether a modifier is down."""
        if key in (Key.LEFT, Key.RIGHT, Key.HOME, Key.END):
            self._move(key, holds)
        elif key is Key.DELETE and holds(Key.SHIFT):
            self._use_clipboard(Key.X)
        elif key in (Key.BACKSPACE, Key.DELETE):
            if self._mark == self._caret:
                self._mark = self._beside(key is Key.DELETE, by_word=holds(Key.CTRL) or holds(Key.ALT))
            self._insert("")
        elif key is Key.INSERT and (holds(Key.SHIFT) or holds(Key.CTRL)):
            self._use_clipboard(Key.V if holds(Key.SHIFT) else Key.C)
        # Windows reports AltGr, which types, as Ctrl and Alt together.
        elif (
            key in (Key.A, Key.C, Key.V, Key.X)
            and (holds(Key.CTRL) or holds(Key.META))
            and not holds(Key.ALT)
        ):
            self.select() if key is Key.A else self._use_clipboard(key)
        else:
            return False
        return True

    def _beside(self, forward: bool, *, by_word: bool) -> int:
        if by_word:
            return (editing.next_word if forward else editing.previous_word)(self.text, self._caret)
        return (editing.next_character if forward else editing.previous_character)(self.text, self._caret)

    def _move(self, key: Key, holds: Callable[[Key], bool]) -> None:
        layout, selects = self._block(self.text).layout, holds(Key.SHIFT)
        forward = key is Key.END or (key is not Key.HOME and (key is Key.RIGHT) != layout.right_to_left)
        if key in (Key.HOME, Key.END) or holds(Key.META):
            caret = len(self.text) if forward else 0
        elif holds(Key.CTRL) or holds(Key.ALT):
            caret = self._beside(forward, by_word=True)
        elif self._mark != self._caret and not selects:
            caret = self.selection[forward]
        else:
            caret = editing.step(layout, self._caret, 1 if key is Key.RIGHT else -1)
        self._place_caret(caret, self._mark if selects else None)

    def _use_clipboard(self, key: Key) -> None:
        (start, end), router = self.selection, self._home.router
        if key is Key.V:
            if router.clipboard:
                self._insert(router.clipboard)
        elif start < end:
            router.copy(self.text[start:end])
            if key is Key.X:
                self._insert("")

    def _press(self) -> None:
        self._home.signal(self, "submit", self.text)

    def _focus_changed(self, has_focus: bool) -> None:
        self._draft, self._blink = "", 0.0
        if has_focus:
            self._home.animate(self)

    def _advance(self, seconds: float) -> bool:
        was_on, self._blink = self._blink < _BLINK_SECONDS, (self._blink + seconds) % (2 * _BLINK_SECONDS)
        if was_on != (self._blink < _BLINK_SECONDS):
            self._home.repaint(self)
        return self is self._home.focus.widget

    def _index_at(self, point: Vec2) -> int:
        block, place = self._shown(self.rect)
        return min(editing.index_at(block.layout, (point.x - place.x, 0)), len(self.text))

    def _pointer_down(self, point: Vec2, clicks: int) -> None:
        self._keep_scrolled()
        index = self._index_at(point)
        if clicks == 1:
            self._place_caret(index)
        else:
            self.select(*(editing.word_at(self.text, index) if clicks == 2 else ()))

    def _pointer_moved(self, point: Vec2) -> None:
        if self._home.router.clicks == 1:
            self._place_caret(self._index_at(point), self._mark)

    def _pointer_up(self, point: Vec2) -> None:
        """A click only places the caret."""

    def _part_width(self) -> float:
        return self._style.ems(10)

    def _aim(self, rect: Rect) -> Rect:
        """Return the box that holds the text. With no label that is all of it."""
        return self._well(self._split(rect)[1]) if self.label else rect

    def _shown(self, rect: Rect) -> tuple[Block, Rect]:
        """Return the text with the draft in it, and its place, which keeps the caret in view."""
        style, room = self._style, inset(self._aim(rect), self._style.inset)
        block = self._block(self.text[: self._caret] + self._draft + self.text[self._caret :])
        layout = block.layout
        if layout.width <= room.width:
            is_right = layout.right_to_left or (style.theme.right_to_left and not layout.text)
            shift = layout.width - room.width if is_right else 0.0
        else:
            index = self._caret + len(self._draft) if self is self._home.focus.widget else 0
            caret = editing.caret(layout, index).x
            shift = min(max(self._shift, caret - room.width, 0), caret, layout.width - room.width)
        return block, strip(room._replace(x=room.x - shift, width=layout.width), style.ems(1.2))

    def _keep_scrolled(self) -> None:
        """Stay scrolled as it is. Painting must not do this, as a replay may leave that out."""
        rect = self.rect
        self._shift = inset(self._aim(rect), self._style.inset).x - self._shown(rect)[1].x

    def _caret_rect(self, rect: Rect) -> Rect:
        block, place = self._shown(rect)
        x = editing.caret(block.layout, self._caret + len(self._draft)).x
        return place._replace(x=place.x + x, width=self._style.line)

    def _paint(self, painter: Painter, rect: Rect) -> None:
        style, has_focus, well = self._style, self is self._home.focus.widget, self._aim(rect)
        if self.label:
            self._paint_caption(painter, rect)
        radius = style.radius * (0.6 if self.label else 1)
        if not painter.nine_slice(style, "field_image", well):
            painter.box(well, style.groove, radius)
            painter.box(well, style.edge, radius, stroke=style.line / 2)
        if has_focus and not self.label:
            painter.box(well, style.accent, radius, stroke=style.line)
        (block, place), room = self._shown(rect), inset(well, style.inset)
        is_empty = not block.layout.text
        if is_empty:
            block, place = self._block(self.placeholder), room
        with painter.clipped(inset(well, style.inset / 2) if block.width > room.width else None):
            if has_focus and not is_empty:
                self._paint_selection(painter, block, place)
            before = is_empty and (block.layout.right_to_left or style.theme.right_to_left)
            painter.text(block, place, style.faint_text if is_empty else style.text, before)
        if has_focus and self._blink < _BLINK_SECONDS:
            painter.box(self._caret_rect(rect), style.accent)

    def _paint_selection(self, painter: Painter, block: Block, place: Rect) -> None:
        """Shade what is selected, or underline the draft."""
        style = self._style
        start, end = (self._caret, self._caret + len(self._draft)) if self._draft else self.selection
        for part in editing.selection(block.layout, start, end) if start < end else ():
            span = place._replace(x=place.x + part.x, width=part.width)
            if self._draft:
                painter.box(span._replace(y=span.bottom, height=style.line), style.accent)
            else:
                painter.box(span, style.accent.with_opacity(0.35))
