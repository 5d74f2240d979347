"""The menus, their shortcuts and the toolbar."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, QPointF, Qt
from PySide6.QtWidgets import QMenu, QMenuBar, QToolBar

from tickwright.core.vec2 import Vec2
from tickwright.editor.help.about import About
from tickwright.editor.help.keys import KeyList
from tickwright.editor.help.manual import Manual
from tickwright.editor.layout.view_menu import ViewMenu
from tickwright.editor.look import theme
from tickwright.editor.look.chooser import Entry, add_chooser
from tickwright.editor.look.icons import icon, symbol_of
from tickwright.editor.look.widgets import action, filled_by, plain_caption, tool, with_menu
from tickwright.editor.model.cast import CAST
from tickwright.editor.model.starters import PRESETS
from tickwright.editor.panels.locking import Locking
from tickwright.scene_files.types import engine_types

if TYPE_CHECKING:
    from tickwright.editor.window import EditorWindow


class Menus(QObject):
    """Shortcuts that change the selection work only in the tree and the viewport, so a game gets its keys."""

    def __init__(self, window: EditorWindow, menu_bar: QMenuBar, bar: QToolBar) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        documents, commands, session = window.documents, window.commands, window.session
        view = window.viewport.scene_view
        self.bar = menu_bar
        self.file, self.edit, self.entity = file, edit, entity = [
            menu_bar.addMenu(name) for name in ("&File", "&Edit", "E&ntity")
        ]
        self.view, self.play, self.help = (menu_bar.addMenu(name) for name in ("&View", "&Play", "&Help"))
        action(file, "New scene", documents.new_scene, "Ctrl+N", "new")
        action(file, "New prefab...", documents.new_prefab, "", "prefab")
        filled_by(file.addMenu(icon("folder"), "Open"), self._offer_files)
        quick = tool("folder", "Open a scene or a prefab (Ctrl+O)")
        quick.setIcon(icon("folder"))
        with_menu(quick, self._offer_files)
        action(window, "Open", quick.showMenu, "Ctrl+O")
        file.addSeparator()
        save = action(file, "Save", documents.save, "Ctrl+S", "save")
        action(file, "Save as...", documents.save_as, "Ctrl+Shift+S")
        action(file, "Save all", documents.save_all, "Ctrl+Alt+S")
        action(file, "Reload from disk", documents.reload, "", "refresh")
        action(file, "Set as start scene", documents.make_start_scene, "", "flag")
        file.addSeparator()
        action(file, "Import files...", window.assets.ask_for_files, "Ctrl+I", "add")
        action(file, "Close tab", documents.close, "Ctrl+W", "close")
        action(file, "Quit", window.close, "Ctrl+Q")
        self.undo = action(edit, "Undo", session.undo, "Ctrl+Z", "undo")
        self.redo = action(edit, "Redo", session.redo, "Ctrl+Shift+Z; Ctrl+Y", "redo")
        edit.addSeparator()
        self._of_selection = [
            action(edit, "Cut", commands.cut, "Ctrl+X"),
            action(edit, "Copy", commands.copy, "Ctrl+C"),
            action(edit, "Duplicate", commands.duplicate, "Ctrl+D", "copy"),
            action(edit, "Rename", window.tree.rename, "F2"),
            action(edit, "Delete", commands.delete, "Del; Backspace", "delete"),
        ]
        self._paste = action(edit, "Paste", commands.paste, "Ctrl+V")
        edit.insertAction(self._of_selection[2], self._paste)
        everything = action(edit, "Select all", lambda: session.select(session.outline.written), "Ctrl+A")
        for each in (*self._of_selection, self._paste, everything):
            each.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            view.addAction(each)
            window.tree.view.addAction(each)
        window.tree.addAction(window.viewport.framing)
        filled_by(entity.addMenu(icon("add"), "Add"), self._offer_entities)
        action(window, "Add an entity", self._add_entity, "Ctrl+Shift+A")
        self._of_prefabs = [
            action(entity, "Make prefab...", documents.make_prefab, "", "prefab"),
            action(entity, "Unpack prefab", commands.unpack),
            action(entity, "Apply to the prefab", commands.apply),
            action(entity, "Revert to the prefab", commands.revert),
        ]
        entity.addAction(window.viewport.framing)
        self.locking = Locking(window.tree.view, view, entity)
        ViewMenu(window, self.view)
        action(self.help, "Manual", lambda: Manual(window).show(), "F1", "file")
        action(self.help, "Keys", lambda: KeyList(window).show(), "Shift+F1", "search")
        action(self.help, "About Tickwright", lambda: About(window).show(), "", "info")
        bar.addWidget(quick)
        bar.addAction(save)
        bar.addActions([self.undo, self.redo])
        with_menu(window.tree.adder, self._offer_entities)
        window.tree.view.customContextMenuRequested.connect(self._in_tree)
        view.menu_wanted.connect(self._in_scene_view)
        session.changed.connect(self._refresh)
        session.selection_changed.connect(self._refresh)

    def add(self, title: str) -> QMenu:
        """Return a new menu, which stands before View."""
        menu = QMenu(title, self.bar)
        self.bar.insertMenu(self.view.menuAction(), menu)
        return menu

    def _refresh(self) -> None:
        session = self._session
        for each, word, steps in (
            (self.undo, "Undo", session.history.done),
            (self.redo, "Redo", session.history.undone),
        ):
            each.setEnabled(bool(steps))
            each.setText(plain_caption(f"{word}: {steps[-1].label}") if steps else word)
        for each in (*self._of_selection, self._of_prefabs[0]):
            each.setEnabled(bool(session.selection))
        written = session.outline.written.get(session.current or "")
        self._of_prefabs[1].setEnabled(bool(written and written.prefab))
        owner = session.outline.written.get((session.current or "").partition("/")[0])
        for each in self._of_prefabs[2:]:
            each.setEnabled(bool(owner and owner.prefab and (owner.components or owner.overrides)))

    def _offer_files(self, menu: QMenu) -> None:
        paths, open = self._window.project.library.paths, self._window.documents.open
        entries = [
            Entry(path, partial(open, path), icon(kind, color))
            for kind, color in (("scene", theme.TEXT), ("prefab", theme.PREFAB))
            for path in paths(kind)
        ]
        add_chooser(menu, entries or [Entry("No scenes have been saved yet", None)])

    def _add_entity(self) -> None:
        """The tree's button may be folded away, so the list opens over the viewport."""
        menu, middle = filled_by(self._menu(), self._offer_entities), self._window.workspace.areas["center"]
        menu.popup(middle.mapToGlobal(QPoint(middle.width() // 2 - 110, 60)))

    def _offer_entities(self, menu: QMenu, parent: str | None = None, at: Vec2 | None = None) -> None:
        for name, parts in PRESETS.items():
            symbol = symbol_of(engine_types()[parts[-1][0]].icon) if parts else ("entity", theme.MUTED)
            action(menu, name, partial(self._window.commands.add, name, parent, at), "", *symbol)
        with_rules = menu.addMenu("With rules")
        for name, role in CAST.items():
            call = partial(self._window.commands.add, name, parent, at)
            action(with_rules, name, call, "", role.icon, theme.BRICKS)

    def _menu(self) -> QMenu:
        menu = QMenu(self._window)
        menu.aboutToHide.connect(menu.deleteLater)
        return menu

    def _pop_up(self, place: QPoint, title: str, parent: str | None, at: Vec2 | None) -> None:
        menu = self._menu()
        filled_by(menu.addMenu(icon("add"), title), partial(self._offer_entities, parent=parent, at=at))
        menu.addSeparator()
        menu.addActions([*self._of_selection[:2], self._paste, *self._of_selection[2:]])
        menu.addSeparator()
        menu.addActions(self.locking.actions)
        menu.addSeparator()
        menu.addActions(self._of_prefabs)
        menu.popup(place)

    def _in_tree(self, at: QPoint) -> None:
        tree = self._window.tree
        id = tree.rows.id_of(tree.view.indexAt(at))
        self._pop_up(tree.view.viewport().mapToGlobal(at), "Add child" if id else "Add", id, None)

    def _in_scene_view(self, at: QPointF) -> None:
        view = self._window.viewport.scene_view
        self._pop_up(
            view.mapToGlobal(at.toPoint()),
            "Add here",
            None,
            view.on_grid(view.to_world(at)),
        )
