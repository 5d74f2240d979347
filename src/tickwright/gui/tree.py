"""The widgets of one scene: what is out of date among them, and what they need from the game."""

from __future__ import annotations

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from tickwright.assets.image import Image
from tickwright.core.faults import GAME_ERRORS, Faults, definition_of
from tickwright.core.vec2 import Vec2
from tickwright.crossing.access import Access
from tickwright.frame.packet import ClipGroup
from tickwright.frame.viewport import Viewport
from tickwright.graphics.typesetter import Typesetter
from tickwright.gui.attached import Attached
from tickwright.gui.containers import Screen
from tickwright.gui.control import Control
from tickwright.gui.fields import Field
from tickwright.gui.focus import Focus
from tickwright.gui.layout import MOST_SIZES
from tickwright.gui.painter import Painter
from tickwright.gui.placing import rect_of, size_of
from tickwright.gui.scroll import Scroll
from tickwright.gui.state import WidgetState
from tickwright.gui.style import Style, font_size_for
from tickwright.gui.theme import IMAGES, SOUNDS, Theme
from tickwright.gui.widget import Widget

if TYPE_CHECKING:
    from tickwright.gui.router import Router

Signal: TypeAlias = Literal["click", "change", "submit", "back"]
_DRAG_SOUND_SECONDS = 0.08
_SOUNDS = {"click": "press_sound", "change": "change_sound", "submit": "press_sound", "back": "back_sound"}


@dataclass(frozen=True)
class Services:
    """What widgets need from their scene."""

    access: Access
    faults: Faults
    typesetter: Typesetter
    viewport: Callable[[], Viewport]
    image: Callable[[str | Image], Image]
    load_sound: Callable[[str], object]
    play_sound: Callable[[str], object]
    start_routine: Callable[[Awaitable[Any]], object]


class Tree:
    """A change only leaves a note here. Layout and painting catch up when they are next needed."""

    def __init__(self, router: Router, services: Services) -> None:
        self.router = router
        self.access, self.typesetter = services.access, services.typesetter
        self.image = services.image
        self.focus = Focus(self)
        self.attached = Attached(self)
        self.hovered: Widget | None = None
        self.held: Widget | None = None
        """The widget on which the mouse button went down."""
        self.pushed: Widget | None = None
        """The widget that a key or a gamepad's button is holding down."""
        self.following: dict[Widget, None] = {}
        """The widgets with a field that follows a function."""
        self.animated: dict[Widget, None] = {}
        self.outcomes: dict[Widget, list[object]] = {}
        """The dialogs that are open, each with the list that takes its result."""
        self.listeners: list[Callable[[Widget, Signal], object]] = []
        self.awaiting_back: set[Widget] = set()
        """The widgets for which a listener takes the place of `on_back`."""
        self.actions: dict[str, str] = {}
        """The game's actions that work its widgets too, under "move", "press" and "back"."""
        self.state = WidgetState()
        self.groups: list[ClipGroup] | None = None
        """The picture, until something changes. One with moving text is not kept."""
        self.viewport = services.viewport()
        self.revision = self.typesetter.revision
        """Changes with a hot reload or the language."""
        self._services = services
        self._resized: dict[Widget, None] = {}
        self._dragged_at = -_DRAG_SOUND_SECONDS
        self.screen = Screen()
        self.screen._tree = self
        self.screen._box.place(0, 0, *self.viewport.size)

    def admit(self, widget: Widget) -> None:
        """Load what a widget and those in it name, so that a missing file raises before anything changes."""
        self.access.verify("Adding a widget")
        for each in widget._walk():
            each._load(self)
            if each.theme is not None:
                self.load_theme(each.theme)

    def join(self, widget: Widget) -> None:
        for each in widget._walk():
            each._tree = self
            self._reset(each)
            self.state.enter(each)
            each._load(self)
            if each._sources:
                self.following[each] = None
            if each.modal:
                self.focus.modals[each] = None
        self._note_presence(widget)

    def leave(self, widget: Widget) -> None:
        self.access.verify("Removing a widget")
        self.focus.forget(widget)
        self._note_presence(widget)
        for each in widget._walk():
            self.router.forget(each)
            self.state.leave(each)
            for notes in (self.following, self.animated, self.outcomes, self._resized, self.focus.modals):
                notes.pop(each, None)
            self.focus.menus.pop(each, None)
            each._tree = None

    def close(self, modal: Widget, result: object) -> None:
        if modal in self.outcomes:
            self.outcomes[modal].append(result)
            modal.remove()
        else:
            modal._field("visible").store(modal, False)

    def note_change(self, widget: Widget, field: Field) -> None:
        widget._load(self)
        if field.effect == "style":
            if widget.theme is not None:
                self.load_theme(widget.theme)
            self.restyle(widget)
        elif field.effect == "presence":
            self._note_presence(widget)
        elif field.effect != "paint":
            self._resized[widget] = None
            if field.effect == "placement":
                self._tell_parent(widget)
        self.repaint(widget)
        if field.name == "modal" and widget.modal:
            self.focus.modals[widget] = None
        elif field.name == "modal":
            del self.focus.modals[widget]
        elif field.name == "name":
            self.state.leave(widget)
            self.state.enter(widget)
        else:
            self.state.note(widget, field.name)

    def repaint(self, widget: Widget) -> None:
        """Note a change that shows, and after which another widget may be under the pointer."""
        self.groups, self.router.is_busy = None, True
        for each in widget._lineage():
            each._box.drawn_for = None

    def restyle(self, widget: Widget | None = None) -> None:
        """Work everything out again for a widget and those in it, or for all."""
        widget = widget or self.screen
        for each in widget._walk():
            self._reset(each)
        self._note_presence(widget)

    def animate(self, widget: Widget) -> None:
        """Have a widget's `_advance` called in each frame, until it has had enough."""
        self.animated[widget] = None
        self.router.is_busy = True

    def advance(self, seconds: float) -> None:
        for widget in tuple(self.animated):
            if widget._tree is not self or not widget._advance(seconds):
                self.animated.pop(widget, None)

    def hears_back(self, widget: Widget) -> bool:
        return widget.on_back is not None or widget in self.awaiting_back

    def presses(self, widget: Widget) -> bool:
        return widget is self.pushed or (widget is self.held and widget is self.hovered)

    def load_theme(self, theme: Theme) -> None:
        self.typesetter.style(font=theme.font)
        for name in IMAGES:
            if (image := getattr(theme, name)) is not None:
                self.image(image)
        for name in SOUNDS:
            if (sound := getattr(theme, name)) is not None:
                self._services.load_sound(sound)
        theme._trees.add(self)

    def style_for(self, widget: Widget) -> Style:
        if widget._parent is not None:
            style = widget._parent._style
        else:
            em = font_size_for(Vec2(*self.viewport.home) * 2)
            margins = 2 * round(0.6 * em)
            within = Vec2(max(self.viewport.width - margins, 0), max(self.viewport.height - margins, 0))
            style = Style({}, em, within, self.image)
        for theme in (*self.attached.themes_of(widget), widget.theme):
            style = style if theme is None else style.under(theme)
        return style

    def lay_out(self) -> None:
        """Measure again what has changed. Its parent follows only if its size has."""
        if (
            viewport := self._services.viewport()
        ) is not self.viewport or self.revision != self.typesetter.revision:
            self.viewport, self.revision = viewport, self.typesetter.revision
            self.screen._box.place(0, 0, *viewport.size)
            self.restyle()
        while self._resized:
            changed, self._resized = self._resized, {}
            for widget in changed:
                box = widget._box
                before, box.sizes, box.arranged_for = box.sizes, {}, None
                if isinstance(widget, Scroll):  # whether it takes the focus depends on whether it overflows
                    self.focus.is_stale = True
                is_known = 0 < len(before) < MOST_SIZES
                if not (is_known and all(size_of(widget, limit) == size for limit, size in before.items())):
                    self._tell_parent(widget)

    def paint(self) -> list[ClipGroup]:
        self.focus.settled()
        if self.groups is None:
            screen = rect_of(self.screen)
            dialogs = (menu for menu in reversed(self.focus.menus) if menu.modal and menu.parent is None)
            painter = Painter(screen, self.viewport.scale, next(dialogs, None))
            painter.widget(self.screen, screen)
            if painter.moving:
                return painter.groups()
            self.groups = painter.groups()
        return self.groups

    def follow_functions(self) -> None:
        """Ask the functions that fields follow. Of a hidden widget, only that of `visible` is asked."""
        for widget in tuple(self.following):
            if widget._tree is self and (widget._parent is None or widget._parent._is_shown()):
                for field, source in tuple(widget._sources.items()):
                    if field.name == "visible" or widget.visible:
                        self._follow(widget, field, source)

    def _follow(self, widget: Widget, field: Field, source: Callable[[], object]) -> None:
        """A function that fails is reported once, until it works again."""
        try:
            field.store(widget, source())
        except GAME_ERRORS as error:
            if field not in widget._failing:
                widget._failing |= {field}
                self._report(error, widget, field.name, source)
        else:
            if widget._failing:
                widget._failing -= {field}

    def signal(self, widget: Widget, signal: Signal, *values: object) -> None:
        """Tell the game what the player did, with the sound for it."""
        self.router.has_signalled = True
        self.play(widget, _SOUNDS[signal])
        for listener in self.listeners:
            listener(widget, signal)
        if (callback := getattr(widget, f"on_{signal}")) is not None:
            self.guarded(widget, f"on_{signal}", callback, *values)

    def guarded(self, widget: Widget, name: str, function: Callable[..., object], *values: object) -> None:
        """Call game code, and report what it raises. A coroutine becomes a routine of the scene."""
        try:
            if inspect.iscoroutine(result := function(*values)):
                self._services.start_routine(result)
        except GAME_ERRORS as error:
            self._report(error, widget, name, function)

    def play(self, widget: Widget, name: str) -> None:
        if widget is self.held:  # a slider that is dragged changes in every frame
            if self.router.now - self._dragged_at < _DRAG_SOUND_SECONDS:
                return
            self._dragged_at = self.router.now
        if (sound := getattr(widget._style.theme, name)) is not None:
            self.guarded(widget, name, self._services.play_sound, sound)

    def _report(self, error: BaseException, widget: Widget, name: str, function: object) -> None:
        where = f"{widget}" if name.startswith("_") else f"{name} of {widget}"
        self._services.faults.report(error, where, definition_of(function) or widget._sites.get(name, ""))

    def _reset(self, widget: Widget) -> None:
        box = widget._box
        box.style, box.sizes, box.arranged_for, box.drawn_for = None, {}, None, None
        box.flow = None

    def _tell_parent(self, widget: Widget) -> None:
        """Note that a widget takes other room in its parent than it did."""
        if (parent := widget._parent) is not None:
            self._resized[parent] = None
            if parent._box.flow is not None:
                parent._box.flow.changed[widget] = None

    def _note_presence(self, widget: Widget) -> None:
        self._resized[widget._parent or widget] = None
        self._tell_parent(widget)
        self.focus.is_stale = True
        self.repaint(widget)
        for outer in widget._lineage():
            if isinstance(outer, Scroll) and any(isinstance(each, Control) for each in widget._walk()):
                outer._has_controls = None
