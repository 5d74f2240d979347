"""A scene's tree of widgets, as a saved state holds it. Layout and painting are worked out again."""

from __future__ import annotations

from typing import NamedTuple

from tickwright.gui.theme import Theme
from tickwright.gui.tree import Tree
from tickwright.gui.widget import Widget
from tickwright.state.kept import kept_as
from tickwright.world.entity import live_row


@kept_as("widgets")
class TreeRecord(NamedTuple):
    widgets: tuple[Widget, ...]
    """Those that are directly on the screen."""
    theme: Theme | None
    on_entities: tuple[Widget, ...]
    themes_on_entities: tuple[Theme, ...]
    named_by_entities: tuple[tuple[Widget, str], ...]
    dialogs: tuple[Widget, ...]
    modals: tuple[Widget, ...]
    menus: tuple[tuple[Widget, Widget | None], ...]
    focused: Widget | None
    heir: Widget | None
    is_focus_released: bool
    actions: tuple[tuple[str, str], ...]


def describe(tree: Tree) -> TreeRecord:
    attached, focus = tree.attached, tree.focus
    return TreeRecord(
        tree.screen.children,
        tree.screen.theme,
        tuple(attached.widgets.values()),
        tuple(attached.themes.values()),
        tuple(attached._names.items()),
        tuple(tree.outcomes),
        tuple(focus.modals),
        tuple(focus.menus.items()),
        focus.widget,
        focus._heir,
        focus._is_released,
        tuple(tree.actions.items()),
    )


def set_aside(tree: Tree) -> None:
    """Take every widget off the screen and out of its parent, without telling it."""
    for widget in list(tree.screen._walk()):
        widget._tree, widget._parent, widget._children = None, None, ()


def put_back(tree: Tree, record: TreeRecord) -> None:
    """Fill a new tree with widgets that have their children again."""
    attached, focus = tree.attached, tree.focus
    tree.screen.theme = record.theme
    for theme in record.themes_on_entities:
        attached.add_theme(theme.entity, theme)
    for widget in record.widgets:
        tree.screen._adopt(widget)
    for widget in record.on_entities:
        live_row(widget.entity)
        attached.widgets[widget.entity], widget._moved = widget, widget.entity.position
    listed = (*record.on_entities, *record.dialogs, *record.modals, record.focused)
    if any(each is not None and each._tree is not tree for each in listed):
        raise ValueError("a scene lists a widget that is not in it")
    attached._names, tree.actions = dict(record.named_by_entities), dict(record.actions)
    tree.outcomes = {widget: [] for widget in record.dialogs}
    focus.modals = dict.fromkeys(each for each in (*record.modals, *focus.modals) if each.modal)
    focus.menus = {menu: last for menu, last in record.menus if menu._tree is tree}
    focus.widget, focus._is_released = record.focused, record.is_focus_released
    focus._heir = record.heir if record.heir is not None and record.heir._tree is tree else None
    if record.focused is not None:
        record.focused._focus_changed(True)
