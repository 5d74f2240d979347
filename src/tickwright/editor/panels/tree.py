"""The scene's entities as a tree."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QItemSelection, QItemSelectionModel, QMimeData, QModelIndex, Qt
from PySide6.QtGui import QColor, QDrag, QDropEvent, QMouseEvent
from PySide6.QtWidgets import QTreeView, QWidget

from tickwright.editor.look import theme
from tickwright.editor.look.icons import icon, pixmap, symbol_of
from tickwright.editor.look.widgets import column, plain_tip, row, search_box, tool
from tickwright.editor.model.catalogue import Catalogue
from tickwright.editor.model.commands import ASSETS_MIME, ENTITIES_MIME, Commands, packed, unpacked
from tickwright.editor.model.session import EditSession

_ROLE, _FLAG = Qt.ItemDataRole, Qt.ItemFlag
_FLAGS = (
    _FLAG.ItemIsEnabled
    | _FLAG.ItemIsSelectable
    | _FLAG.ItemIsEditable
    | _FLAG.ItemIsDragEnabled
    | _FLAG.ItemIsDropEnabled
)
_TOP = QModelIndex()
_OPEN_ALL_UP_TO = 20


class TreeModel(QAbstractItemModel):
    """An index's number is its entity's place in `ids`, counted from 1. The top is 0."""

    def __init__(self, session: EditSession, commands: Commands, catalogue: Catalogue) -> None:
        super().__init__()
        self._session, self._commands, self._catalogue = session, commands, catalogue
        self._outline = session.outline
        self._shape: list[tuple[str, str | None]] = []
        self.ids: list[str] = [""]
        self._numbers: dict[str | None, int] = {None: 0}
        self._children: list[list[int]] = [[]]
        self._places: list[tuple[int, int]] = [(0, 0)]

    def sync(self, wanted: str) -> bool:
        """Show the entities that match a filter, with their ancestors. Return whether the rows are others."""
        outline = self._session.outline
        shape = list(outline.parents.items())
        if wanted:
            kept: set[str] = set()
            for id, entity in outline.entities.items():
                if any(
                    wanted in word.casefold() for word in (entity.name, *(c.type for c in entity.components))
                ):
                    kept.update((id, *outline.ancestors(id)))
            shape = [pair for pair in shape if pair[0] in kept]
        if shape == self._shape:
            self._outline = outline
            return False
        self.beginResetModel()
        self._outline, self._shape = outline, shape
        self.ids, self._numbers, self._children, self._places = [""], {None: 0}, [[]], [(0, 0)]
        for number, (id, parent) in enumerate(shape, 1):
            above = self._numbers[parent]
            self._numbers[id] = number
            self.ids.append(id)
            self._places.append((above, len(self._children[above])))
            self._children[above].append(number)
            self._children.append([])
        self.endResetModel()
        return True

    def id_of(self, index: Any) -> str | None:
        return self.ids[index.internalId()] or None

    def index_of(self, id: str | None) -> QModelIndex:
        return self._at(self._numbers.get(id, 0))

    def _at(self, number: int) -> QModelIndex:
        return self.createIndex(self._places[number][1], 0, number) if number else QModelIndex()

    def index(self, row: int, column: int, parent: Any = _TOP) -> QModelIndex:
        children = self._children[parent.internalId()]
        return self.createIndex(row, 0, children[row]) if 0 <= row < len(children) else QModelIndex()

    def parent(self, child: Any = _TOP) -> Any:
        return self._at(self._places[child.internalId()][0])

    def rowCount(self, parent: Any = _TOP) -> int:
        return len(self._children[parent.internalId()])

    def hasChildren(self, parent: Any = _TOP) -> bool:
        return bool(self._children[parent.internalId()])

    def columnCount(self, parent: Any = _TOP) -> int:
        return 1

    def flags(self, index: Any) -> Qt.ItemFlag:
        return _FLAGS

    def data(self, index: Any, role: int = 0) -> Any:
        if (id := self.id_of(index)) is None:
            return None
        entity, written = self._outline.entities[id], self._outline.written.get(id)
        if role == _ROLE.DisplayRole:
            return self._outline.name_of(id)
        if role == _ROLE.EditRole:
            return entity.name
        if role == _ROLE.DecorationRole:
            if written and written.prefab:
                return icon("prefab", theme.PREFAB)
            plain = ("group" if entity.children else "entity", theme.MUTED)
            return icon(
                *(
                    symbol_of(self._catalogue.icon_of(entity.components[0].type))
                    if entity.components
                    else plain
                )
            )
        if role == _ROLE.ForegroundRole and (written is None or written.prefab):
            return QColor(theme.PREFAB if written else theme.MUTED)
        if role == _ROLE.ToolTipRole:
            words = [written.prefab if written else "", *(part.type for part in entity.components)]
            return plain_tip(", ".join(filter(None, words)))
        return None

    def setData(self, index: Any, value: Any, role: int = 0) -> bool:
        if (id := self.id_of(index)) and value.strip() != self._outline.entities[id].name:
            self._commands.rename(id, value.strip())
        return True

    def mimeTypes(self) -> list[str]:
        return [ENTITIES_MIME, ASSETS_MIME]

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        return packed(ENTITIES_MIME, [id for index in indexes if (id := self.id_of(index))])


class TreeView(QTreeView):
    """It selects on release, so that a row can be dragged onto a field of the entity being inspected."""

    def __init__(self, rows: TreeModel, commands: Commands) -> None:
        super().__init__(headerHidden=True, indentation=14, expandsOnDoubleClick=False)
        self.rows, self._commands = rows, commands
        self.is_pressed = False
        self.setModel(rows)
        self.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QTreeView.EditTrigger.DoubleClicked)
        self.setDragDropMode(QTreeView.DragDropMode.DragDrop)
        self.setAutoExpandDelay(600)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.is_pressed = event.button() == Qt.MouseButton.LeftButton
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.is_pressed = False
        self.clicked.emit(_TOP)

    def startDrag(self, supportedActions: Qt.DropAction) -> None:
        drag = QDrag(self)
        drag.setMimeData(self.rows.mimeData(self.selectedIndexes()))
        drag.setPixmap(pixmap("entity", theme.ACCENT, 20))
        drag.exec(Qt.DropAction.CopyAction)
        self.is_pressed = False
        self.activated.emit(_TOP)

    def dropEvent(self, event: QDropEvent) -> None:
        index, where = self.indexAt(event.position().toPoint()), self.dropIndicatorPosition()
        parent, before = self.rows.id_of(index), None
        is_between = where in (where.AboveItem, where.BelowItem)
        if is_between:
            parent = self.rows.id_of(index.parent())
            before = self.rows.id_of(
                index if where == where.AboveItem else index.siblingAtRow(index.row() + 1)
            )
        self.stopAutoScroll()
        self.setState(QTreeView.State.NoState)
        self.viewport().update()
        event.accept()
        paths = unpacked(ASSETS_MIME, event.mimeData())
        if not paths:
            self._commands.move(unpacked(ENTITIES_MIME, event.mimeData()), parent, before)
        elif parent and not is_between and len(paths) == 1:
            self._commands.give(parent, paths[0])
        else:
            self._commands.drop(paths, parent)


class TreePanel(QWidget):
    def __init__(self, session: EditSession, commands: Commands, catalogue: Catalogue) -> None:
        super().__init__()
        self._session = session
        self._open: set[str | None] = set()
        self._is_syncing = False
        self.rows = TreeModel(session, commands, catalogue)
        catalogue.changed.connect(self.update)
        self.view = TreeView(self.rows, commands)
        self.filter = search_box("Filter entities")
        self.adder = tool("add", "Add an entity")
        column(row(self.filter, self.adder), self.view, on=self, margin=6, spacing=6)
        self.filter.textChanged.connect(self.refresh)
        self.view.expanded.connect(lambda index: self._open.add(self.rows.id_of(index)))
        self.view.collapsed.connect(lambda index: self._open.discard(self.rows.id_of(index)))
        self.view.selectionModel().selectionChanged.connect(self._chosen)
        self.view.clicked.connect(self._chosen)
        self.view.activated.connect(self._show_selection)
        session.changed.connect(self.refresh)
        session.selection_changed.connect(self._show_selection)
        session.opened.connect(self._opened)

    def rename(self) -> None:
        if (index := self.rows.index_of(self._session.current)).isValid():
            self.view.edit(index)

    def refresh(self) -> None:
        wanted, bar = self.filter.text().strip().casefold(), self.view.verticalScrollBar()
        scrolled, self._is_syncing = bar.value(), True
        if self.rows.sync(wanted):
            remembered = set(self._open)
            if wanted:
                self.view.expandAll()
            for id in () if wanted else remembered:
                self.view.expand(self.rows.index_of(id))
            self._open = remembered
            if scrolled:
                self.view.doItemsLayout()
                bar.setValue(scrolled)
            self._show_selection()
        self._is_syncing = False
        self.view.viewport().update()

    def _opened(self) -> None:
        self.filter.clear()
        if len(self.rows.ids) <= _OPEN_ALL_UP_TO:
            for id, entity in self._session.outline.written.items():
                if entity.children:  # what is inside a prefab stays as it was left
                    self.view.expand(self.rows.index_of(id))

    def _chosen(self) -> None:
        if not self._is_syncing and not self.view.is_pressed:
            indexes, current = self.view.selectedIndexes(), self.view.currentIndex()
            indexes.sort(key=lambda index: index == current)
            self._session.select(id for index in indexes if (id := self.rows.id_of(index)))

    def _show_selection(self) -> None:
        wanted, flags = set(self._session.selection), QItemSelectionModel.SelectionFlag
        if wanted == set(map(self.rows.id_of, self.view.selectedIndexes())):
            return
        was_syncing, self._is_syncing = self._is_syncing, True
        runs: list[list[QModelIndex]] = []
        for index in (self.rows.index_of(id) for id in self.rows.ids if id in wanted):
            if runs and index == runs[-1][1].siblingAtRow(runs[-1][1].row() + 1):
                runs[-1][1] = index
            else:
                runs.append([index, index])
        selection, current = QItemSelection(), self.rows.index_of(self._session.current)
        for first, last in runs:
            selection.select(first, last)
        self.view.selectionModel().select(selection, flags.ClearAndSelect)
        if current.isValid():
            self.view.selectionModel().setCurrentIndex(current, flags.NoUpdate)
            self.view.scrollTo(current)
        self._is_syncing = was_syncing
