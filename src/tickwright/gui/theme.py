"""How widgets look and sound."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from tickwright.assets.image import Image
from tickwright.core.color import Color, ColorLike
from tickwright.core.sealed import Sealed
from tickwright.fields.checks import to_amount, to_color, to_positive, to_truth, to_whole
from tickwright.graphics.values import FontsLike, to_font, to_image, to_weight
from tickwright.gui.fields import Field, Length, field, to_path, to_size
from tickwright.world.component import ObjectComponent

if TYPE_CHECKING:
    from tickwright.gui.tree import Tree
    from tickwright.world.entity import Entity

IMAGES = ("panel_image", "control_image", "focused_image", "pressed_image", "field_image")
SOUNDS = ("focus_sound", "press_sound", "change_sound", "back_sound")


def _to_borders(value: Any, name: str) -> tuple[int, ...]:
    sides = tuple(value) if isinstance(value, Sequence) else (value,) * 4
    if len(sides) != 4:
        raise ValueError(f"{name} is one number or (left, top, right, bottom), not {value!r:.60}")
    return tuple(to_whole(side, name, 0) for side in sides)


class Theme(
    ObjectComponent,
    Sealed,
    icon="M12 3a9 9 0 1 0 0 18c2 0 2-2 1-3s0-3 2-3h3c2 0 3-1 3-3a9 9 0 0 0-9-9zM8 11h.1M12 7h.1M16 10h.1",
    group="Widgets",
    assets={"font": "font", **dict.fromkeys(IMAGES, "image"), **dict.fromkeys(SOUNDS, "sound")},
):
    """The fonts, colours, nine-slice pictures and sounds of widgets.

    Give it to `scene.gui.theme`, to a widget's `theme`, or to a widget's entity. What it does not set comes
    from the theme around it. A change shows in the next frame.
    """

    _is_one_per_entity = True

    font: FontsLike = field(None, to_font)
    """A font, or a list of fallbacks."""
    font_size: Length | None = field(None, to_size)
    """Unset, it suits the view: 8 units if that is 180 high, and 20 if 720. Other sizes follow from it."""
    weight: float = field(400, to_weight)
    text_color: ColorLike = field(Color.parse("#eef1f8"), to_color)
    text_outline: float = field(0.0, to_amount)
    """The width of a dark edge around the text of labels, which keeps a HUD legible."""
    accent_color: ColorLike = field(Color.parse("#ffc857"), to_color)
    """The colour of the focus, of bars and of what is switched on."""
    control_color: ColorLike = field(Color.parse("#2a3047"), to_color)
    panel_color: ColorLike = field(Color.parse("#171a29"), to_color)
    shade_color: ColorLike = field(Color.parse("#05060c99"), to_color)
    """What covers the screen behind a modal widget."""
    radius: Length = field("0.4em", to_size)
    gap: Length = field("0.4em", to_size)
    right_to_left: bool = field(False, to_truth)
    """Mirrors rows, grids and the captions of controls."""
    panel_image: str | Image | None = field(None, to_image)
    control_image: str | Image | None = field(None, to_image)
    focused_image: str | Image | None = field(None, to_image)
    pressed_image: str | Image | None = field(None, to_image)
    field_image: str | Image | None = field(None, to_image)
    image_border: int | tuple[int, int, int, int] | None = field(None, _to_borders)
    """The pixels at the edges of these pictures that are not stretched. Unset, a third of each picture."""
    image_scale: float = field(1.0, to_positive)
    """Units for each pixel of their borders."""
    focus_sound: str | None = field(None, to_path)
    press_sound: str | None = field(None, to_path)
    change_sound: str | None = field(None, to_path)
    back_sound: str | None = field(None, to_path)

    def __init__(self, **fields: Any) -> None:
        self._trees: WeakSet[Tree] = WeakSet()
        super().__init__(**fields)

    def _assign(self, field: Field, value: object) -> None:
        field.store(self, value)

    def _changed(self, field: Field) -> None:
        for tree in self._trees:
            tree.load_theme(self)
            tree.restyle()

    def _given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name in self._declared_fields}

    def _on_attached(self, entity: Entity) -> None:
        entity.scene.gui._tree.attached.add_theme(entity, self)

    def _on_detached(self, entity: Entity) -> None:
        entity.scene.gui._tree.attached.remove_theme(entity)
