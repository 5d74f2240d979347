"""Widgets and themes that are components. The tree of widgets follows the tree of their entities."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from tickwright.gui.theme import Theme
from tickwright.gui.widget import Widget
from tickwright.translation.translator import Translator
from tickwright.world.component import entity_of

if TYPE_CHECKING:
    from tickwright.gui.tree import Tree
    from tickwright.world.entity import Entity


def translate_texts(widget: Widget, translator: Translator) -> None:
    """Have the texts that a file gave a widget show in the game's language."""
    for name in widget.translated_fields:
        given = getattr(widget, name)
        if not isinstance(given, str):  # the options of a choice, whose values stay as they are
            named = given.items() if isinstance(given, Mapping) else ((str(each), each) for each in given)
            setattr(widget, name, {translator.translate(text): value for text, value in named})
        elif given:
            setattr(widget, name, translator.translate(given))


class Attached:
    """A widget goes inside that of its entity's parent, or else on the screen, offset by its position."""

    def __init__(self, tree: Tree) -> None:
        self.widgets: dict[Entity, Widget] = {}
        self.themes: dict[Entity, Theme] = {}
        self._tree = tree
        self._names: dict[Widget, str] = {}
        """The names that widgets have from their entities."""

    def add(self, entity: Entity, widget: Widget) -> None:
        if entity in self.widgets:
            raise ValueError(f"{entity} has the widget {self.widgets[entity]}; put another on a child entity")
        if not widget.name:
            widget.name = self._names[widget] = entity.name
        self._holder(entity)._adopt(widget, self._index(entity))
        self.widgets[entity] = widget
        self._follow_entity(entity, widget)
        for child in filter(self.widgets.__contains__, entity.children):
            self._follow_entity(child, self.widgets[child])

    def remove(self, entity: Entity, widget: Widget) -> None:
        del self.widgets[entity]
        self._names.pop(widget, None)
        for child in widget.children:
            if entity_of(child) is not None:
                self._tree.screen._adopt(child)
        widget._leave_parent()

    def add_theme(self, entity: Entity, theme: Theme) -> None:
        self._tree.load_theme(theme)
        self.themes[entity] = theme
        self._restyle(entity)

    def remove_theme(self, entity: Entity) -> None:
        del self.themes[entity]
        self._restyle(entity)

    def themes_of(self, widget: Widget) -> list[Theme]:
        """Return the themes on its entity, and on those above that have no widget, outermost first."""
        themes, entity = [], entity_of(widget)
        while entity is not None and self.widgets.get(entity, widget) is widget:
            if entity in self.themes:
                themes.append(self.themes[entity])
            entity = entity.parent
        return themes[::-1]

    def follow(self) -> None:
        """Catch up with entities that were moved, renamed or given another parent."""
        for entity, widget in self.widgets.items():
            self._follow_entity(entity, widget)

    def _restyle(self, entity: Entity) -> None:
        if entity in self.widgets or entity.children:
            self._tree.restyle(self.widgets.get(entity))

    def _holder(self, entity: Entity) -> Widget:
        return (entity.parent and self.widgets.get(entity.parent)) or self._tree.screen

    def _index(self, entity: Entity) -> int | None:
        """Return where its widget goes among its siblings, if that is not last."""
        if entity.parent is None or entity.parent not in self.widgets:
            return None
        holder, siblings = self.widgets[entity.parent], entity.parent.children
        later = (self.widgets.get(each) for each in siblings[siblings.index(entity) + 1 :])
        return next((holder._children.index(each) for each in later if each and each._parent is holder), None)

    def _follow_entity(self, entity: Entity, widget: Widget) -> None:
        if (holder := self._holder(entity)) is not widget._parent:
            if widget in holder._lineage():  # the entities have swapped places, and the other moves first
                self._tree.screen._adopt(holder)
            holder._adopt(widget, self._index(entity))
        if (position := entity.position) != widget._moved:
            widget._moved = position
            self._tree.repaint(widget)
        if self._names.get(widget) == widget.name != entity.name:
            widget.name = self._names[widget] = entity.name
