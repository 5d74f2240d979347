"""The text of a widget, laid out in its theme's font."""

from __future__ import annotations

import math
from typing import Any

from tickwright.frame import packet
from tickwright.graphics.typesetter import Typesetter
from tickwright.gui.style import Style

_CAPITAL_HEIGHT = 0.71
"""In ems. Fonts differ little in it."""


class Block:
    """A text that is no wider than `limit`, as far as its lines can break."""

    __slots__ = ("_setter", "_style", "_text", "height", "layout", "width")

    def __init__(
        self, setter: Typesetter, style: Style, text: str, limit: float = math.inf, **options: Any
    ) -> None:
        options = {"font": style.theme.font, "size": style.em, "weight": style.theme.weight, **options}
        self._setter, self._text, self._style = setter, text, setter.style(**options)
        self.layout = setter.lay_out(text, self._style)
        if self.layout.width > limit + 1e-6:
            self._style = setter.style(**options, wrap=max(limit, 1))
            self.layout = setter.lay_out(text, self._style)
        self.width = min(math.ceil(self.layout.width), max(limit, self.layout.width))
        self.height = math.ceil(self.layout.height)

    def item(self, x: float, middle: float) -> packet.Text:
        """Return what draws it around some height. Capitals are centred, whatever the font's line height."""
        sample = self._setter.lay_out("H", self._style)
        sag = sample.lines[0].baseline - _CAPITAL_HEIGHT * self._style.size / 2 - sample.height / 2
        return self._setter.item(self._text, self._style, x, middle - self.layout.height / 2 - sag)
