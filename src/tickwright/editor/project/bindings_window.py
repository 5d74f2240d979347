"""The game's actions, and what is bound to each."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QMenu, QSizePolicy, QWidget

from tickwright.core.errors import ConfigError
from tickwright.editor.fields.base import Line, on_edit
from tickwright.editor.fields.plain import ChoiceField
from tickwright.editor.look import theme
from tickwright.editor.look.icons import icon
from tickwright.editor.look.widgets import action, button, column, discard, label, row, tool, with_menu
from tickwright.editor.look.wrapping import Wrapping
from tickwright.editor.model.input_actions import InputActions, conflicts
from tickwright.editor.project.base import ConfigWindow, scrolling
from tickwright.editor.project.binding_card import BindingCard
from tickwright.editor.project.capture import Capture
from tickwright.editor.project.controls import TYPES, USUAL, binding_of, offer_controls
from tickwright.input.binding import Binding
from tickwright.input.keys import Button, GamepadAxis, Key
from tickwright.input.profile import KIND, MAX_NAME_LENGTH, Action, make_action

if TYPE_CHECKING:
    from tickwright.editor.window import EditorWindow

_ABOUT = {
    "button": "Pressed or not, as for a jump.",
    "axis": "From -1 to 1, as for running left and right.",
    "vector": "A direction, as for walking on a map.",
}
_WAYS = {
    "axis": ("negative (left or up)", "positive (right or down)"),
    "vector": ("up", "down", "left", "right"),
}


class BindingsWindow(ConfigWindow):
    def __init__(self, window: EditorWindow) -> None:
        super().__init__(window, "Input bindings")
        self.cards: list[BindingCard] = []
        self._actions: Mapping[str, Action] = {}
        self._conflicts: Mapping[tuple[str, int], list[str]] = {}
        self._shown: object = None
        self._named = ""
        self.list = QListWidget()
        self.list.setIconSize(QSize(16, 16))
        Wrapping(self.list, taken=40, least=30)
        self.list.currentRowChanged.connect(self._show_action)
        self.list.setAccessibleName("Actions")
        self.list.setStyleSheet("QListWidget::item { padding: 5px 4px }")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.new_name = QLineEdit(placeholderText="New action", maxLength=MAX_NAME_LENGTH + 1)
        self.new_name.setAccessibleName("New action")
        self.new_name.returnPressed.connect(self._add)
        left = QWidget()
        left.setFixedWidth(190)
        column(self.list, row(self.new_name, tool("add", "Add the action", self._add)), on=left, spacing=6)

        self.name, self.kind, self._about = Line(), ChoiceField(KIND), label("", "muted")
        self.name.setAccessibleName("Name of the action")
        self.name.setFixedWidth(170)
        self.name.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.name.editingFinished.connect(self.settle)
        self.kind.setAccessibleName("Kind")
        self.kind.setFixedWidth(90)
        on_edit(self.kind, lambda kind: self._edit(lambda actions: actions.set_kind(self.current, kind)))
        remove = tool("delete", "Remove the action", self._remove)
        self.press, self.lister = button("Press to bind", self._capture, "add"), button("Choose from a list")
        for each in (self.press, self.lister):
            each.setAutoDefault(False)
        self._nothing = label("", "muted", wrap=True)
        self._cards, self._right = column(spacing=5), QWidget()
        column(self._cards, self._nothing, None, on=(page := QWidget()), margin=8)
        column(
            row(self.name, self.kind, self._about, None, remove, spacing=8),
            scrolling(page),
            row(self.press, with_menu(self.lister, self._offer), None),
            on=self._right,
            spacing=6,
        )
        row(left, self._right, on=(body := QWidget()), spacing=10)
        self.frame(body)
        for text, call, keys in (
            ("Rename the action", self._begin_renaming, "F2"),
            ("Remove the action", self._remove, "Del"),
        ):
            action(self.list, text, call, keys).setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.resize(860, 520)

    @property
    def current(self) -> str:
        """The name of the action that is shown, or ""."""
        return item.text() if (item := self.list.currentItem()) else ""

    def path(self) -> str:
        return self.project.session.settings.input_profile

    def read(self) -> None:
        self._actions = InputActions(self.project).actions
        self._conflicts = conflicts(self._actions)
        self._list(self.current)

    def settle(self) -> None:
        if self.name.isModified():
            self.name.setModified(False)
            self._edit(lambda actions: actions.rename(self._named, self.name.text()))

    def bind(self, at: int | None, make: Callable[[], Binding | None]) -> None:
        """Change or add a binding of the action that is shown."""
        name, seen = self.current, self._actions.get(self.current)

        def change(actions: InputActions) -> None:
            if at is not None and actions.actions.get(name) != seen:
                raise ConfigError(f"{self.path()} had been changed by another program. Try again.")
            actions.bind(name, at, make())

        self._edit(change)

    def _edit(self, change: Callable[[InputActions], str | None]) -> bool:
        """Make a change, which may return the action to show, and tell whether it was accepted."""
        wanted, refusal = None, ""
        try:
            wanted = change(InputActions(self.project))
        except ConfigError as error:
            cause = str(error).removeprefix(self.path() + ": ")
            refusal, self._shown = f"Not changed. {cause[0].upper()}{cause[1:]}", None
        self.refresh()
        if wanted:
            self._list(wanted)
        if refusal and self.body.isEnabled():
            self.say(refusal)
        return not refusal

    def _list(self, wanted: str) -> None:
        names, at, shared = list(self._actions), self.list.currentRow(), {name for name, _ in self._conflicts}
        self.list.blockSignals(True)
        self.list.clear()
        for name in names:
            symbol = icon("warning", theme.WARNING) if name in shared else icon("game", theme.MUTED)
            self.list.addItem(QListWidgetItem(symbol, name))
        self.list.setCurrentRow(names.index(wanted) if wanted in names else min(max(at, 0), len(names) - 1))
        self.list.blockSignals(False)
        self._show_action()

    def _show_action(self) -> None:
        name = self.current
        kind, bindings = self._actions.get(name, Action("button", ()))
        sharers = [self._conflicts.get((name, at), []) for at in range(len(bindings))]
        if (shown := (name, kind, bindings, sharers)) == self._shown:
            return
        self._shown, self._named = shown, name
        self._right.setEnabled(bool(name))
        self.name.show_text(name)
        self.kind.set_value(kind)
        self._about.setText(_ABOUT[kind])
        self._nothing.setText(
            "Nothing is bound yet." if name else "Name an action on the left, such as Jump."
        )
        self._nothing.setVisible(not bindings)
        if any(card.isAncestorOf(self.focusWidget() or self) for card in self.cards):
            self.press.setFocus()
        old, self.cards = self.cards, []
        for card in old:
            discard(card)
        for at, binding in enumerate(bindings):
            self.cards.append(BindingCard(binding, sharers[at], partial(self.bind, at)))
            self._cards.addWidget(self.cards[-1])

    def _add(self) -> None:
        if not self.new_name.text().strip():
            self.new_name.setFocus()
        elif self._edit(lambda actions: actions.add(self.new_name.text())):
            self.new_name.clear()
            self.press.setFocus()

    def _remove(self) -> None:
        if self.current:
            self._edit(lambda actions: actions.remove(self.current))

    def _begin_renaming(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def _capture(self) -> None:
        kind = self._actions[self.current].kind
        prompts = [f"Press what means {way}" for way in _WAYS.get(kind, ())] or [
            f"Press to bind {self.current}"
        ]

        def pressed(controls: Sequence[Button], modifiers: tuple[Key, ...]) -> None:
            new = binding_of(controls[0], modifiers) if kind == "button" else Binding(kind, tuple(controls))
            self.bind(None, lambda: new)

        def pushed(axis: GamepadAxis, value: float) -> None:
            if kind == "vector":
                self.bind(None, lambda: Binding.gamepad_stick("left" if "LEFT" in axis.name else "right"))
            else:
                self.bind(None, lambda: Binding.gamepad_axis(axis, invert=kind == "button" and value < 0))

        Capture(self, prompts, pressed, pushed, chord=kind == "button").open()

    def _offer(self, menu: QMenu) -> None:
        kind, bindings = self._actions[self.current]
        if kind != "vector":
            offer_controls(menu, lambda control: self.bind(None, lambda: binding_of(control)))
            menu.addSeparator()
        groups: dict[str, QMenu] = {}
        for name, binding in USUAL.items():
            if _fits(kind, binding):
                if binding.type not in groups:
                    menu.addMenu(groups.setdefault(binding.type, QMenu(TYPES[binding.type], menu)))
                add = partial(self.bind, None, partial(replace, binding))
                action(groups[binding.type], name, add).setEnabled(binding not in bindings)


def _fits(kind: str, binding: Binding) -> bool:
    try:
        return bool(make_action("any", kind, [binding]))
    except ConfigError:
        return False
