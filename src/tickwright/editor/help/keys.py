"""The list of keys, made from the window's actions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMenu

from tickwright.editor.look.chooser import Chooser, Entry, plain_text
from tickwright.editor.look.widgets import column, label

if TYPE_CHECKING:
    from tickwright.editor.window import EditorWindow

_HELD = {
    "Nudge by one unit": "Arrows",
    "Nudge by one grid step": "Shift+Arrows",
    "Pan": "Space+drag",
    "Snap, or do not": "Ctrl+drag",
    "Add to the selection": "Shift+click",
    "Cancel a drag, or select nothing": "Esc",
}
"""What the scene's view reads by itself, with no action."""


def keys_of(window: EditorWindow) -> list[Entry]:
    """Return every action that has a key, under its menu or its panel."""
    homes: dict[QObject, str] = {
        menu: plain_text(menu.title())
        for each in window.menus.bar.actions()
        if (menu := QMenu.menuInAction(each))
    }
    for area in window.workspace.areas.values():
        homes |= {panel: f"In {title}" for panel, (title, _) in area.panels.items()}
    found = {}
    for each in window.findChildren(QAction):
        owner: QObject | None = each
        while owner is not None and owner not in homes and not isinstance(owner, QDialog):
            owner = owner.parent()
        keys = ", ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in each.shortcuts())
        if keys and not isinstance(owner, QDialog):
            text, group = (
                plain_text(each.text()).partition(": ")[0].removesuffix("..."),
                homes[owner] if owner else "Anywhere",
            )
            call = each.trigger if each.isEnabled() else None
            found[group, text, keys] = Entry(text, call, group=group, aside=keys)
    held = [Entry(text, None, group=homes[window.viewport], aside=keys) for text, keys in _HELD.items()]
    order = list(dict.fromkeys([*homes.values(), "Anywhere"]))
    return sorted([*found.values(), *held], key=lambda entry: order.index(entry.group))


class KeyList(QDialog):
    def __init__(self, window: EditorWindow) -> None:
        super().__init__(window)
        self.setWindowTitle("Keys")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.chooser = Chooser(keys_of(window))
        self.chooser.chosen.connect(self.close)
        hint = label("Search by name or by key. Enter runs the command.", "muted")
        column(self.chooser, hint, on=self, margin=12, spacing=8)
        self.resize(480, min(620, window.height()))
