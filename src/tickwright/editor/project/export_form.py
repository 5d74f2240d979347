"""What an export is to be: the options of `tickwright export`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QFileDialog, QGridLayout, QLineEdit, QWidget

from tickwright.editor.look.widgets import button, row, tool
from tickwright.editor.model.places import state_folder
from tickwright.editor.project.rows import Row
from tickwright.export.layout import MANIFEST
from tickwright.export.targets import THIS_SYSTEM, Target

_TARGETS = {
    Target.WEB: ("Web", "A site that plays in a browser, for itch.io or any static host."),
    Target.WINDOWS: ("Windows", "A folder with an .exe, for 64-bit Windows 10 and 11."),
    Target.LINUX: ("Linux", "A folder with a program, for systems like this one."),
    Target.MACOS: ("macOS", "A folder with a program, for systems like this one."),
}
_LISTS = {
    "exclude": (
        "Leave out",
        "Names or paths of the game's files, with commas between (--exclude).",
        "*.psd, art/raw",
    ),
    "keep": ("Keep", "Files to ship although they would be left out (--keep).", "README.md"),
    "include": ("Modules", "Modules to bundle that no import statement names (--include).", ""),
}


class ExportForm(QWidget):
    """It remembers a game's last export, and a folder for each target."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._memory = QSettings(str(state_folder(folder) / "export.ini"), QSettings.Format.IniFormat, self)
        grid = QGridLayout(self)
        grid.setSpacing(2)
        grid.setContentsMargins(0, 0, 0, 0)
        self.targets = {
            target: button(_TARGETS[target][0]) for target in (Target.WEB, Target.WINDOWS, THIS_SYSTEM)
        }
        group = QButtonGroup(self)
        for target, each in self.targets.items():
            each.setCheckable(True)
            each.setAutoDefault(False)
            each.setMinimumWidth(96)
            each.clicked.connect(lambda _=False, target=target: self._aim_at(target))
            group.addButton(each)
        row(*self.targets.values(), None, on=(targets := QWidget()))
        self._target_row = Row(grid, "Target", targets, "")
        self.output, self.zipped = QLineEdit(), QCheckBox("Also pack it into a .zip")
        self.output.setAccessibleName("Export to")
        row(
            self.output,
            tool("folder", "Choose the folder", self._browse),
            self.zipped,
            on=(place := QWidget()),
            spacing=6,
        )
        Row(grid, "Folder", place, "A new or empty one, or an earlier export. No other is touched.")
        self.zipped.setChecked(self._recall("zip") == "yes")
        self.lists = {
            key: QLineEdit(self._recall(key), placeholderText=hint) for key, (*_, hint) in _LISTS.items()
        }
        for key, (name, about, _) in _LISTS.items():
            Row(grid, name, self.lists[key], about)
        self.target = next((each for each in self.targets if each == self._recall("target")), Target.WEB)
        self._show_target()

    def order(self, *, dry_run: bool) -> dict[str, Any]:
        """Return the arguments of `export_game`, as JSON data."""
        self._remember()
        lists = {
            key: [*filter(None, map(str.strip, line.text().split(",")))] for key, line in self.lists.items()
        }
        output = self.output.text().strip() or self._usual_folder()
        return lists | {
            "folder": str(self._folder),
            "output": str(self._folder / os.path.expanduser(output)),
            "target": self.target.value,
            "zipped": self.zipped.isChecked(),
            "dry_run": dry_run,
        }

    def _usual_folder(self) -> str:
        is_an_export = (self._folder / "dist" / MANIFEST).exists()  # which is shared whole
        return f"{'build' if is_an_export else 'dist'}/{self.target}"

    def _recall(self, key: str) -> str:
        return value if isinstance(value := self._memory.value(key), str) else ""

    def _remember(self) -> None:
        values = {"version": "1", "target": self.target.value, "zip": "yes" * self.zipped.isChecked()}
        values |= {key: line.text() for key, line in self.lists.items()}
        for key, value in (values | {f"folder-{self.target}": self.output.text()}).items():
            self._memory.setValue(key, value)
        self._memory.sync()

    def _aim_at(self, target: Target) -> None:
        self._remember()
        self.target = target
        self._show_target()

    def _show_target(self) -> None:
        self.targets[self.target].setChecked(True)
        self._target_row.about.setText(_TARGETS[self.target][1])
        self.output.setPlaceholderText(self._usual_folder())
        self.output.setText(self._recall(f"folder-{self.target}") or self._usual_folder())

    def _browse(self) -> None:
        options = QFileDialog.Option.ShowDirsOnly | QFileDialog.Option.DontUseNativeDialog
        if chosen := QFileDialog.getExistingDirectory(self, "Export to", str(self._folder), options):
            is_inside = Path(chosen).is_relative_to(self._folder)
            self.output.setText(Path(chosen).relative_to(self._folder).as_posix() if is_inside else chosen)
