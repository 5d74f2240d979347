"""A row for each setting that `settings.py` declares."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QGridLayout, QTabWidget, QWidget

from tickwright.core.errors import ConfigError
from tickwright.editor.fields.base import FieldContext, FieldEditor, as_text
from tickwright.editor.fields.compound import field_for
from tickwright.editor.fields.plain import ColorField, FlagField, JsonField, ScalarField
from tickwright.editor.fields.words import WordField
from tickwright.editor.look.widgets import column, plain_tip
from tickwright.editor.model.config_files import ConfigFile
from tickwright.editor.model.game_settings import Keys, checked, given, saves_left_under, with_settings
from tickwright.editor.model.parts import UNSET
from tickwright.editor.project.base import ConfigWindow, scrolling
from tickwright.editor.project.icon_row import IconRow
from tickwright.editor.project.rows import Row, caption_of, on_typed
from tickwright.fields.compound import ListOf
from tickwright.fields.frozen import freeze
from tickwright.fields.kinds import TEXT, Colour, to_data
from tickwright.fields.where import QUIETLY
from tickwright.folder.game_folder import SETTINGS_FILE
from tickwright.settings import GROUPS, VIEW_FIELDS, Setting, Settings, View

if TYPE_CHECKING:
    from tickwright.editor.window import EditorWindow

_VIEW = ("view",)
_NEW_TITLE = (
    "This game has no id, so its players' saves are kept under its title, {!r}. With another title it would "
    "not find them.\n\nTo keep them, the old title becomes the game's id."
)
_NEW_ID = (
    "Players' saves are kept under the id {!r}. With another id the game will not find them, and everyone "
    "starts afresh.\n\nReplace it only if this is a copy that is to become another game."
)


class SettingsWindow(ConfigWindow):
    """A value is written when its field is left, or Enter is pressed."""

    def __init__(self, window: EditorWindow) -> None:
        super().__init__(window, "Project settings")
        self.pages = QTabWidget()
        self.rows: dict[Keys, Row[FieldEditor]] = {}
        self._settings: dict[Keys, Setting] = {}
        self._typed: dict[Keys, Any] = {}
        self._refusals: dict[Keys, str] = {}
        for title, settings in GROUPS.items():
            self.pages.addTab(scrolling(page := QWidget()), title)
            grid = QGridLayout()
            grid.setSpacing(3)
            column(grid, None, on=page, margin=14)
            self._add_rows(grid, settings)
        self.frame(self.pages)
        self.resize(720, 660)

    def path(self) -> str:
        return SETTINGS_FILE

    def read(self) -> None:
        data = ConfigFile(self.project.folder, SETTINGS_FILE).data
        view = given(data, _VIEW)
        for keys, row in self.rows.items():
            if keys in self._typed:
                continue
            value, default, mistake = given(data, keys), self._default(data, keys), ""
            shown = default if value is UNSET else value
            try:
                shown = self._settings[keys].kind.read(shown, QUIETLY.then("It"))
            except ConfigError as error:
                mistake = "" if keys == _VIEW and isinstance(view, Mapping) else str(error)
            is_view = isinstance(view, Mapping)
            row.field.set_value(is_view if keys == _VIEW else freeze(to_data(shown)))
            row.show(is_given=value is not UNSET, default=_spelled(default))
            row.show_mistake(self._refusals.get(keys) or mistake)
            row.set_enabled(len(keys) == 1 or is_view)
        self.icon.refresh()

    def settle(self) -> None:
        while self._typed:
            self._write(*self._typed.popitem())

    def done(self, result: int) -> None:
        super().done(result)
        while self._refusals:  # leaving a field for the Close button may have brought one
            keys, refusal = self._refusals.popitem()
            self.editor.report(f"{self.rows[keys].name.text()}: {refusal}")

    def _add_rows(self, grid: QGridLayout, settings: Sequence[Setting], above: Keys = ()) -> None:
        for setting in settings:
            keys = (*above, setting.key)
            field = self._field(setting)
            on_typed(field, partial(self._note, keys))
            field.finished.connect(self.settle)
            reset = partial(self._write, keys, UNSET)
            name = caption_of(" ".join(keys))
            self.rows[keys], self._settings[keys] = (
                Row(grid, name, field, setting.description, reset),
                setting,
            )
            self.rows[keys].name.setToolTip(plain_tip(f"{'.'.join(keys)}: {setting.kind.allowed}"))
            if keys == _VIEW:
                self._add_rows(grid, VIEW_FIELDS, keys)
            elif keys == ("title",):
                self.icon = IconRow(grid, self.editor)

    def _field(self, setting: Setting) -> FieldEditor:
        key, kind, _ = setting
        library, catalogue = self.project.library, self.project.catalogue
        choices: dict[str, Callable[[], list[str]]] = {
            "startScene": lambda: [*library.paths("scene", "map"), *catalogue.functions],
            "inputProfile": lambda: [
                path
                for path in library.paths("other")
                if path.lower().endswith(".json") and path != self.path()
            ],
        }
        if key in choices:
            return WordField(choices[key], f"Choose the {caption_of(key).lower()}")
        if (key,) == _VIEW:
            return FlagField()
        if isinstance(kind, Colour):
            return ColorField(False, self._give_up)
        kind = replace(kind, item=TEXT) if isinstance(kind, ListOf) else kind
        field = field_for(kind, FieldContext(self.project, "settings:", key))
        return ScalarField() if isinstance(field, JsonField) else field

    def _default(self, data: Mapping[str, Any], keys: Keys) -> Any:
        if keys == ("title",):
            return self.project.folder.name
        if len(keys) == 1:
            return Settings().to_data()[keys[0]]
        others = {key: given(data, (key,)) for key in ("windowWidth", "windowHeight")}
        sides = {key: given(data, (*_VIEW, key)) for key in ("width", "height") if key != keys[1]}
        try:  # a side that is left out follows the window
            settings = Settings.from_data(_only_given(others) | {"view": _only_given(sides)})
        except ConfigError:
            settings = Settings(view=View())
        return settings.to_data()["view"][keys[1]]

    def _note(self, keys: Keys, value: Any) -> None:
        self._typed[keys] = value

    def _give_up(self) -> None:
        self._typed.clear()
        self.refresh()

    def _write(self, keys: Keys, value: Any) -> None:
        self._typed.pop(keys, None)
        self._refusals.clear()
        try:
            if not self._change(keys, value):
                return
        except ConfigError as error:
            self._refusals[keys] = f"Not changed. {error}"
        self.refresh()

    def _change(self, keys: Keys, value: Any) -> bool:
        """Return whether the rows are to be shown anew. A list keeps the empty line that was just added."""
        file = ConfigFile(self.project.folder, SETTINGS_FILE)
        old, is_list = given(file.data, keys), isinstance(value, tuple)
        if keys == _VIEW and value is not UNSET:
            sides = {side: self._default(file.data, (*_VIEW, side)) for side in ("width", "height")}
            value = sides if value else UNSET
        elif value in ("", None):
            value = UNSET
        elif value is not UNSET:
            value = [item for item in value if item.strip()] if is_list else value
            value = checked(self.project, self._settings[keys], value) if value != [] else UNSET
        if value is old or (type(value) is type(old) and value == old):
            return not is_list
        values = {keys: value}
        if name := saves_left_under(
            file.data, file.parse(file.changed(partial(with_settings, values=values)))
        ):
            choose = self.editor.documents.dialogs.choose
            if keys == ("id",):
                answer = choose(_NEW_ID.format(name), "Replace", "Cancel")
            else:
                answer = choose(_NEW_TITLE.format(name), "Keep the saves", "Leave them behind", "Cancel")
            if answer == "Cancel":
                return True
            values |= {("id",): name} if answer == "Keep the saves" else {}
            file = ConfigFile(self.project.folder, SETTINGS_FILE)  # the question may have stood for long
        step = f"{'Reset' if value is UNSET else 'Set'} {caption_of(' '.join(keys)).lower()}"
        file.write(self.project.session, step, file.changed(partial(with_settings, values=values)))
        return True


def _only_given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not UNSET}


def _spelled(default: Any) -> str:
    if isinstance(default, bool):
        return "on" if default else "off"
    return "none" if default in (None, "", []) else as_text(default)
