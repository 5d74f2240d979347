"""The game's folders and files, to arrange and to drag into the scene."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QEvent,
    QMimeData,
    QModelIndex,
    QObject,
    QPoint,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QDrag, QDropEvent, QIcon
from PySide6.QtWidgets import QListView, QMenu, QWidget

from tickwright.editor.documents import Documents
from tickwright.editor.look.chooser import add_search
from tickwright.editor.look.combo import Combo
from tickwright.editor.look.icons import icon
from tickwright.editor.look.outside import open_outside
from tickwright.editor.look.widgets import action, column, label, plain_tip, row, search_box, tool
from tickwright.editor.look.wrapping import Wrapping
from tickwright.editor.model.commands import ASSETS_MIME, Commands, packed, unpacked
from tickwright.editor.model.library import has_known_suffix, listing
from tickwright.editor.model.mending.renames import Renames
from tickwright.editor.model.project import Project
from tickwright.editor.panels.thumbnails import KINDS, animations_of, description, layers_of, thumbnail

_DRAGS = (QEvent.Type.DragEnter, QEvent.Type.DragMove, QEvent.Type.Drop)
_THUMBNAIL = 30


class _Files(QAbstractListModel):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self.paths: list[str] = []
        """A folder's ends in "/"."""
        self.stems: Counter[str] = Counter()
        """Files that share one show their suffixes."""
        self.names: Counter[str] = Counter()
        """Files that share one show their folders."""
        self.thumbnails: dict[str, QIcon] = {}

    def rowCount(self, parent: Any = None) -> int:
        return len(self.paths)

    def flags(self, index: Any) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsDragEnabled

    def data(self, index: Any, role: int = 0) -> Any:
        path = self.paths[index.row()]
        if role == Qt.ItemDataRole.DecorationRole:
            if path not in self.thumbnails:
                self.thumbnails[path] = thumbnail(self._project, path)
            return self.thumbnails[path]
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(description(self._project, path))
        if role == Qt.ItemDataRole.DisplayRole:
            file = PurePosixPath(path)
            is_plain = self._project.library.kind_of(path) in KINDS and self.stems[file.stem] == 1
            return file.stem if is_plain else file.name if self.names[file.name] == 1 else path
        return None

    def mimeTypes(self) -> list[str]:
        return [ASSETS_MIME]

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        return packed(ASSETS_MIME, [self.paths[index.row()] for index in indexes])


class _List(QListView):
    def startDrag(self, actions: Qt.DropAction) -> None:
        """The thumbnail hangs beside the pointer. A whole row would hide the place that it is aimed at."""
        if chosen := self.selectedIndexes():
            drag = QDrag(self)
            drag.setMimeData(self.model().mimeData(chosen))
            drag.setPixmap(chosen[-1].data(Qt.ItemDataRole.DecorationRole).pixmap(_THUMBNAIL, _THUMBNAIL))
            drag.setHotSpot(QPoint(-14, -14))
            drag.exec(Qt.DropAction.CopyAction)


class AssetsPanel(QWidget):
    """Shows one folder, or whatever a filter finds in any. A thumbnail is made when it comes into view."""

    file_wanted = Signal(str)
    script_wanted = Signal()

    def __init__(self, project: Project, commands: Commands, documents: Documents) -> None:
        super().__init__()
        self._project, self._commands, self._documents = project, commands, documents
        self._renames = Renames(project)
        self.folder = ""
        """The one that is shown: "" for the game's own, or else a path that ends in "/"."""
        self.files = _Files(project)
        view = self.view = _List(layoutMode=QListView.LayoutMode.Batched, batchSize=500)
        view.setModel(self.files)
        view.setIconSize(QSize(_THUMBNAIL, _THUMBNAIL))
        Wrapping(view, taken=_THUMBNAIL + 14, least=_THUMBNAIL + 2)
        view.setResizeMode(QListView.ResizeMode.Adjust)
        view.setDragDropMode(QListView.DragDropMode.DragOnly)
        view.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._offer)
        view.activated.connect(lambda index: self.open(self.files.paths[index.row()]))
        self.filter, self.kind = search_box("Find files"), Combo()
        self.kind.addItems(["All", *(f"{kind.capitalize()}s" for kind in KINDS)])
        self.kind.setFixedWidth(82)
        self.up = tool("up", "Up one folder (Backspace)", self._go_up)
        self._place = label("", "muted", wrap=True)
        maker = tool("folder", "New folder (Ctrl+Shift+N)", self.new_folder)
        importer = tool("add", "Import files (Ctrl+I)", self.ask_for_files)
        self._hint = label("", "muted", wrap=True)
        scripter = tool("script", "New script", self.script_wanted.emit)
        bar = row(self.up, maker, scripter, importer, spacing=2)
        bar.insertWidget(1, self._place, 1)
        column(row(self.filter, self.kind), bar, self._hint, view, on=self, margin=6, spacing=4)
        named = {"": view, "_filter": self.filter, "_kind": self.kind, "_up": self.up}
        for name, widget in (named | {"_new_folder": maker, "_import": importer}).items():
            widget.setObjectName(f"assets{name}")
        self._of_files = [
            action(view, "Rename...", self.rename, "F2"),
            action(view, "Move to...", self.move_chosen, "Ctrl+M", "move"),
            action(view, "Delete", lambda: self._renames.delete(self._chosen()), "Del", "delete"),
        ]
        self._add = action(
            view, "Add to the scene", lambda: commands.drop(self._chosen()), "Ctrl+Return", "add"
        )
        self._new_folder = action(view, "New folder...", self.new_folder, "Ctrl+Shift+N", "folder")
        action(view, "Up", self._go_up, "Backspace; Alt+Up")
        for each in view.actions():
            each.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        for widget in (view.viewport(), self.up):
            widget.setAcceptDrops(True)
            widget.installEventFilter(self)
        self.filter.textChanged.connect(self.refresh)
        self.kind.currentIndexChanged.connect(self.refresh)
        project.library.changed.connect(self._files_changed)
        project.session.rearranged.connect(self._files_changed)
        self.refresh()

    def open(self, path: str) -> None:
        if path and not path.endswith("/"):
            self.file_wanted.emit(path)
            return
        self.folder = path
        self.refresh()

    def open_outside(self, path: str) -> None:
        """Open a file in the program that the system has for it."""
        open_outside(self._project.folder / path, self._project.session.refused.emit)

    def new_folder(self) -> None:
        name = self._documents.dialogs.name("New folder", self.folder + "folder")
        if name and self._renames.new_folder(path := name if "/" in name else self.folder + name):
            self._choose([path])

    def ask_for_files(self) -> None:
        self._bring_in(self._documents.dialogs.files("Import files"), self.folder)

    def rename(self) -> None:
        """A name alone stays in its folder, and one without a suffix keeps the file's."""
        for old in self._chosen()[-1:]:
            if new := self._documents.dialogs.name("Rename", old).replace("\\", "/").rstrip("/"):
                new = new if "/" in new else posixpath.join(posixpath.dirname(old), new)
                is_bare = not (has_known_suffix(new) if has_known_suffix(old) else PurePosixPath(new).suffix)
                if is_bare and (self._project.folder / old).is_file():
                    new += PurePosixPath(old).suffix
                if self._renames.move({old: new}):
                    self._choose([new])

    def move_chosen(self) -> None:
        if (paths := self._chosen()) and (
            into := self._documents.dialogs.name("Move to", self.folder or "/")
        ):
            self._move(paths, "" if into == "." else into.replace("\\", "/").strip("/"))

    def refresh(self) -> None:
        library = self._project.library
        at, wanted = self.kind.currentIndex(), self.filter.text().strip().casefold()
        while self.folder and not (library.folder / self.folder).is_dir():
            self.folder = self._above()
        if is_search := bool(at or wanted):
            kinds = list(KINDS)[at - 1 : at] if at else KINDS
            paths = [path for kind in kinds for path in library.paths(kind) if wanted in path.casefold()]
        else:
            paths = listing(library.folder, self.folder)
        if paths != self.files.paths:
            self.files.beginResetModel()
            self.files.paths = paths
            self.files.stems = Counter(PurePosixPath(path).stem for path in paths)
            self.files.names = Counter(PurePosixPath(path).name for path in paths)
            self.files.endResetModel()
        self._place.setText("In every folder" if is_search else self.folder or library.folder.name)
        self.up.setEnabled(bool(self.folder) and not is_search)
        self._hint.setText("No file matches." if is_search else "Drop images, sounds and maps here.")
        self._hint.setVisible(not paths)
        self.view.viewport().update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Take files from outside, and those that are dragged onto a folder or onto the way up."""
        if event.type() not in _DRAGS or not isinstance(event, QDropEvent):
            return False
        data, index = event.mimeData(), self.view.indexAt(event.position().toPoint())
        under = self.files.paths[index.row()] if index.isValid() else ""
        into = self._above() if watched is self.up else under if under.endswith("/") else None
        own = [path.rstrip("/") for path in unpacked(ASSETS_MIME, data) if path != into]
        outside = [url.toLocalFile() for url in data.urls() if url.isLocalFile()]
        event.setDropAction(Qt.DropAction.CopyAction)
        is_entering = event.type() == QEvent.Type.DragEnter and data.hasFormat(ASSETS_MIME)
        event.setAccepted(bool(outside or is_entering or (own and into is not None)))
        if event.type() == QEvent.Type.Drop and outside:
            self._bring_in(outside, self.folder if into is None else into)
        elif event.type() == QEvent.Type.Drop and into is not None:
            self._move(own, into)
        return True

    def _above(self) -> str:
        return "".join(f"{part}/" for part in self.folder.split("/")[:-2])

    def _go_up(self) -> None:
        left = self.folder.rstrip("/")
        self.open(self._above())
        self._choose([left])

    def _chosen(self) -> list[str]:
        return [self.files.paths[index.row()].rstrip("/") for index in self.view.selectedIndexes()]

    def _choose(self, paths: Sequence[str]) -> None:
        for at, path in enumerate(self.files.paths):
            if path.rstrip("/") in paths:
                self.view.setCurrentIndex(self.files.index(at))

    def _move(self, paths: Sequence[str], into: str) -> None:
        self._renames.move({path: posixpath.join(into, posixpath.basename(path)) for path in paths})

    def _bring_in(self, files: Sequence[str], into: str) -> None:
        self._choose(self._renames.bring_in([Path(file) for file in files], into))

    def _offer(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        if (index := self.view.indexAt(at)).isValid():
            path = self.files.paths[index.row()]
            action(menu, "Open", partial(self.open, path), "", "folder")
            if self._project.library.kind_of(path) in KINDS:
                menu.addAction(self._add)
            if animations := animations_of(self._project, path):
                playing = menu.addMenu(icon("sheet"), "Add an animation")
                for name in animations:
                    action(playing, name, partial(self._commands.add_animation, path, name))
                add_search(playing)
            if len(layers := layers_of(self._project, path)) > 1:
                alone = menu.addMenu(icon("sprite"), "Add a layer")
                for name in layers:
                    action(alone, name, partial(self._commands.add_layer, path, name))
                add_search(alone)
            menu.addSeparator()
            menu.addActions(self._of_files)
            menu.addSeparator()
        action(menu, "Show the folder", partial(self.open_outside, self.folder))
        menu.addAction(self._new_folder)
        action(menu, "New script...", self.script_wanted.emit, "", "script")
        action(menu, "Import files...", self.ask_for_files, "", "add")
        menu.popup(self.view.viewport().mapToGlobal(at))

    def _files_changed(self) -> None:
        self.files.thumbnails.clear()
        self.refresh()
