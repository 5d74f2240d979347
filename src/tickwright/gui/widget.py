"""What all widgets share: their fields, their place in a tree, and the steps of layout."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, TypeAlias, TypeVar

from tickwright.core.faults import call_site, site_for
from tickwright.core.rect import Rect
from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields.checks import to_amount, to_truth, to_vector
from tickwright.graphics.values import to_opacity
from tickwright.gui.fields import (
    Anchor,
    Field,
    Length,
    field,
    keep_inherited_fields,
    one_of,
    to_callback,
    to_name,
    to_size,
)
from tickwright.gui.layout import Box, Size
from tickwright.gui.placing import pin, rect_of
from tickwright.gui.theme import Theme
from tickwright.state.declaration import DeclaredState, State
from tickwright.state.kept import Kept, Saved, Stage, restores
from tickwright.world.component import ObjectComponent, entity_of

if TYPE_CHECKING:
    from tickwright.gui.painter import Painter
    from tickwright.gui.style import Style
    from tickwright.gui.tree import Tree
    from tickwright.world.entity import Entity

Command: TypeAlias = Literal[
    "up", "down", "left", "right", "next", "previous", "page_up", "page_down", "press", "back"
]
W = TypeVar("W", bound="Widget")

MAX_DEPTH = 50
_NOWHERE = Rect(0, 0, 0, 0)


def _to_theme(value: object, name: str) -> Theme:
    if not isinstance(value, Theme):
        raise TypeError(f"{name} is a gui.Theme, not {value!r:.60}")
    return value


class Widget(ObjectComponent, Sealed, abstract=True, group="Widgets", icon="M4 6h16v12H4zM8 12h8"):
    """The base of all widgets. Each of its fields is also a keyword argument.

    A field may be given a function in the place of a value, which is then asked in each frame.
    """

    declared_state: ClassVar[DeclaredState] = (
        State("visible", clock="frames"),
        State("enabled", clock="frames"),
        Kept("children", "children", tuple[ObjectComponent, ...]),
        Kept("follows", "_followed", tuple[tuple[str, Callable[..., object]], ...]),
    )
    translated_fields: ClassVar[tuple[str, ...]] = ()
    """The fields that are translated when a scene file gives them."""
    _is_one_per_entity = True
    _is_solid: ClassVar[bool] = False
    """The pointer does not reach what is behind it."""
    _is_rigid: ClassVar[bool] = False
    """A row that is short of room does not make it narrower."""

    name: str = field("", to_name, "presence")
    """For `find` and `driver.click_on`. On an entity it is the entity's name, unless it is set."""
    visible: bool = field(True, to_truth, "presence")
    """A hidden widget takes no room."""
    enabled: bool = field(True, to_truth, "presence")
    """A disabled widget, and all in it, is dimmed and takes neither the focus nor clicks."""
    anchor: Anchor | None = field(None, one_of(Anchor), "presence")
    """Pins it to a place in its parent, outside the parent's layout. On the screen, unset is "center"."""
    offset: VecLike = field(Vec2(), to_vector, "paint")
    """Moves it from its place, without moving its neighbours."""
    width: Length | None = field(None, to_size, "placement")
    height: Length | None = field(None, to_size, "placement")
    grow: float = field(0.0, to_amount, "placement")
    """Its share of the room that is left in a row, a column or a grid."""
    opacity: float = field(1.0, to_opacity, "paint")
    modal: bool = field(False, to_truth, "presence")
    """While it shows, it keeps the focus and the pointer."""
    autofocus: bool | None = field(None, to_truth, "presence")
    """Whether it takes the focus when it appears on the screen. Unset: if it is not anchored to an edge."""
    theme: Theme | None = field(None, _to_theme, "style")
    on_back: Callable[[], object] | None = field(None, to_callback, "paint")
    """Called for Escape and B."""

    _tree: Tree | None = None
    _parent: Widget | None = None
    _children: Sequence[Widget] = ()
    _moved = Vec2()
    """The position of its entity."""
    _failing: frozenset[Field] = frozenset()
    """The fields whose functions raised when they were last asked."""

    def __init__(self, *children: Widget, **options: Any) -> None:
        self._box = Box()
        self._sources: dict[Field, Callable[[], object]] = {}
        """The functions that its fields follow."""
        self._sites: dict[str, str] = {}
        """Where the game gave a function that has no line of its own."""
        super().__init__(**options)
        for child in children:
            self.add(child)

    def __init_subclass__(cls, *, init: bool = True, **keywords: Any) -> None:
        """`init=False` is for type checkers, which otherwise take the fields as the only arguments."""
        keep_inherited_fields(cls)
        super().__init_subclass__(**keywords)

    def __repr__(self) -> str:
        words = self.name or vars(self).get("text", "")[:40]
        return f"<{type(self).__name__} {words!r}>" if words else f"<{type(self).__name__}>"

    @property
    def parent(self) -> Widget | None:
        """The widget that holds it, or None."""
        parent = self._parent
        return None if self._tree is not None and parent is self._tree.screen else parent

    @property
    def children(self) -> tuple[Widget, ...]:
        """The widgets in it, in order."""
        return tuple(self._children)

    @property
    def rect(self) -> Rect:
        """Where it is on the screen, in the view's units. One that does not show has no size."""
        if self._tree is None or not self._is_shown():
            return _NOWHERE
        self._tree.lay_out()
        return rect_of(self)

    @property
    def has_focus(self) -> bool:
        """Whether keys and gamepads work it."""
        return self._tree is not None and self._tree.focus.settled() is self

    def add(self, child: W, index: int | None = None) -> W:
        """Put a widget in this one, last or at an index, and return it. It leaves the place that it had."""
        if not isinstance(child, Widget):
            hint = " Unpack a list with *." if isinstance(child, list | tuple | Iterator) else ""
            raise TypeError(f"{type(self).__name__} holds widgets, not {child!r:.60}.{hint}")
        if entity_of(child) is not None:
            raise ValueError(f"{child} is on an entity, so it goes where that goes: set the entity's parent")
        self._adopt(child, index)
        return child

    def remove(self) -> None:
        """Take it off the screen, with all that is in it. It can be added again."""
        if self._attached_to is not None and self._tree is not None:
            self._attached_to.destroy()
        else:
            self._leave_parent()

    def clear(self) -> None:
        """Remove all that is in it."""
        if self._tree is not None:
            self._tree.focus.forget(self, stays=True)
        for child in reversed(self.children):
            child.remove()

    def find(self, name: str) -> Widget | None:
        """Return a widget of this name inside it, or None. One that shows comes before one that is hidden."""
        named = [widget for widget in self._walk() if widget.name == name and widget is not self and name]
        return next(filter(Widget._is_shown, named), named[0] if named else None)

    def focus(self) -> None:
        """Give it the focus, or the first control in it. Nothing happens if none can have it."""
        if self._tree is None:
            raise RuntimeError(f"{self} cannot have the focus before it is added to scene.gui")
        self._tree.focus.request(self)

    # The tree.

    def _adopt(self, child: Widget, index: int | None = None) -> None:
        lineage = list(self._lineage())
        if child in lineage:
            raise ValueError(f"{child} cannot go inside itself")
        if len(lineage) + child._depth() > MAX_DEPTH:
            raise ValueError(f"widgets are nested at most {MAX_DEPTH} deep")
        if self._tree is not None:
            self._tree.admit(child)
        child._leave_parent()
        if not isinstance(self._children, list):
            self._children = []
        self._children.insert(len(self._children) if index is None else index, child)
        child._parent = self
        if self._tree is not None:
            self._tree.join(child)

    def _leave_parent(self) -> None:
        if (parent := self._parent) is not None:
            if self._tree is not None:
                self._tree.leave(self)
            assert isinstance(parent._children, list)
            del parent._children[-1 if parent._children[-1] is self else parent._children.index(self)]
            self._parent = None

    def _depth(self) -> int:
        return 1 + max(map(Widget._depth, self._children), default=0)

    def _lineage(self) -> Iterator[Widget]:
        """Yield it, its parent, and so on."""
        widget: Widget | None = self
        while widget is not None:
            yield widget
            widget = widget._parent

    def _walk(self) -> Iterator[Widget]:
        yield self
        for child in self._children:
            yield from child._walk()

    def _is_shown(self) -> bool:
        return self.visible and (self._parent is None or self._parent._is_shown())

    def _is_usable(self) -> bool:
        return self._tree is not None and all(each.visible and each.enabled for each in self._lineage())

    @property
    def _home(self) -> Tree:
        assert self._tree is not None
        return self._tree

    def _on_attached(self, entity: Entity) -> None:
        entity.scene.gui._tree.attached.add(entity, self)

    def _on_detached(self, entity: Entity) -> None:
        entity.scene.gui._tree.attached.remove(entity, self)

    def _twin_for_batch(self) -> Self:
        raise TypeError("spawn_many cannot copy a widget; spawn each one by itself")

    # Saved states.

    @property
    def _followed(self) -> tuple[tuple[str, object], ...]:
        return tuple((each.name, source) for each, source in self._sources.items() if each.name[0] != "_")

    def _renew(self, saved: Saved) -> None:
        self._box, self._sites = Box(), {}
        self._sources = {self._field(name): source for name, source in saved["_followed"]}
        if not all(isinstance(each, Field) and each.can_follow for each in self._sources):
            raise ValueError(f"a {type(self).__name__} has a function in the place of a value")
        for name, value in saved.items() if saved.restoring.is_loaded else ():
            if isinstance(own := inspect.getattr_static(type(self), name, None), Field):
                saved[name] = own.check(value, f"{type(self).__name__}.{name}")

    @restores(Stage.PICTURES)
    def _take_children(self, saved: Saved) -> None:
        for child in saved["children"]:
            self._adopt(child)

    # Fields.

    def _assign(self, field: Field, value: object) -> None:
        if self._tree is not None:
            self._tree.access.verify("Changing a widget")
        if field.can_follow and callable(value):
            self._sources[field], self._sites[field.name] = value, call_site()
            if field.name == "visible":
                field.store(self, False)  # until the function is first asked
                self._sources = {field: value} | self._sources  # the others may rely on it
            if self._tree is not None:
                self._tree.following[self] = None
            return
        field.store(self, value)
        self._sources.pop(field, None)
        if callable(value):
            self._sites[field.name] = site_for(value)

    def _field(self, name: str) -> Field:
        found: Field = inspect.getattr_static(type(self), name)
        return found

    def _changed(self, field: Field) -> None:
        if self._tree is not None:
            self._tree.note_change(self, field)

    def _load(self, tree: Tree) -> None:
        """Read the files that it names. If that raises, the change that asked for it is undone."""

    # What each kind of widget tells `placing.py`.

    @property
    def _style(self) -> Style:
        box = self._box
        if box.style is None:
            box.style = self._home.style_for(self)
        return box.style

    def _shrinks(self, size: Size) -> bool:
        """Tell whether it may be lower than its `height` where that does not fit."""
        return size.least_height < size.height

    def _measure(self, limit: float) -> Size:
        """Return the size of its content."""
        return Size(0, 0, 0)

    def _arrange(self, width: float, height: float) -> None:
        """Give its children their places."""
        for child in self._children:
            if child.visible:
                pin(child, Rect(0, 0, width, height))

    def _place(self, child: Widget) -> None:
        """Give a child its place, if `_arrange` has left that until it is needed."""

    def _origin(self, rect: Rect) -> tuple[float, float]:
        """Return the point from which its children's places count."""
        return rect.x, rect.y

    def _near(self, area: Rect) -> Sequence[Widget]:
        """Return at least the children that lie in an area, given from that point, back to front."""
        return self._children

    def _clip(self, rect: Rect) -> Rect | None:
        """Return the rectangle outside which its children do not show, if there is one."""
        return None

    def _paint(self, painter: Painter, rect: Rect) -> None:
        """Draw it, without its children."""

    # Input. Points are on the screen.

    def _takes_focus(self) -> bool:
        return False

    def _obey(self, command: Command) -> bool:
        """Carry out a command while it has the focus, and tell whether it did."""
        return False

    def _pointer_down(self, point: Vec2, clicks: int) -> None: ...

    def _pointer_moved(self, point: Vec2) -> None:
        """Follow the pointer while the button that went down on it is held."""

    def _pointer_up(self, point: Vec2) -> None:
        """Act on a click: the button went down and up on it."""

    def _focus_changed(self, has_focus: bool) -> None: ...

    def _advance(self, seconds: float) -> bool:
        """Move on in unscaled time, after `Tree.animate`. Tell whether it needs the next frame too."""
        return False
