"""An editor for text that is usually one of a few known words."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from tickwright.editor.fields.plain import TextField
from tickwright.editor.look.widgets import action, tool, with_menu


class WordField(TextField):
    """It can be typed in, or filled from a menu."""

    def __init__(self, words: Callable[[], list[str]], tip: str, optional: bool = False) -> None:
        super().__init__(optional, words)
        self._words = words
        self.button = with_menu(tool("down", tip), self._list)
        self.box.addWidget(self.button)

    def _list(self, menu: QMenu) -> None:
        for word in self._words():
            action(menu, word, partial(self.commit, word))
        if menu.isEmpty():
            menu.addAction("There are none yet").setEnabled(False)
