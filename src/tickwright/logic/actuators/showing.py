"""Actuators for what the player sees."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from tickwright import graphics, gui
from tickwright.core.vec2 import VecLike
from tickwright.graphics.typesetter import Typesetter
from tickwright.gui.signals import value_field, widget_on
from tickwright.logic.actuators.targeted import Targeted
from tickwright.logic.brick import Actuator
from tickwright.logic.expression import compile_expression, compile_template
from tickwright.logic.wiring import Wiring
from tickwright.world.entity import Entity, world_of


@dataclass(frozen=True)
class Animation(Targeted, needs="Animator"):
    """Plays one of an Animator's animations. With no name it stops the Animator.

    `loop` says whether it repeats, which is otherwise left to the sheet.
    """

    animation: str = ""
    loop: bool | None = None

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        animator = entity.get(graphics.Animator)
        if self.animation:
            animator.play(self.animation, loop=self.loop)
        else:
            animator.stop()


@dataclass(frozen=True)
class Visibility(Targeted):
    """Shows, hides or toggles an entity's sprite, text, lights and widget, and those of `children`."""

    action: Literal["show", "hide", "toggle"] = "show"
    children: bool = True

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        for part in entity.components:
            if isinstance(part, graphics.Sprite | graphics.Text | graphics.Light | gui.Widget):
                part.visible = not part.visible if self.action == "toggle" else self.action == "show"
        # A widget hides those in it, which keep their own `visible` for when it shows again.
        for child in entity.children if self.children and not entity.has(gui.Widget) else ():
            self._act_on(child, wiring)


@dataclass(frozen=True)
class Text(Targeted, needs="Text"):
    """Keeps a Text or a widget showing `text` while the rule is on. Braces hold values: "Score {score}".

    The text is translated, like one that is given to `game.translate`.
    """

    text: str

    continuous = True

    def check(self) -> None:
        compile_template(self.text)

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        is_widget = entity.has(gui.Widget) and not entity.has(graphics.Text)
        label: Any = entity.get(gui.Widget) if is_widget else entity.get(graphics.Text)
        translator, markup = world_of(entity).resource(Typesetter).translator, getattr(label, "markup", False)
        text = translator.look_up(self.text, lambda each: compile_template(each, markup))(wiring.value)
        if label.text != text:
            label.text = text


@dataclass(frozen=True)
class Widget(Targeted, needs="Widget"):
    """Enables, disables or focuses a widget."""

    action: Literal["enable", "disable", "focus"] = "focus"

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        if self.action == "focus":
            widget_on(entity).focus()
        else:
            widget_on(entity).enabled = self.action == "enable"


@dataclass(frozen=True)
class WidgetValue(Targeted, needs="Widget"):
    """Keeps a bar or a control at the value of an expression while its rule is on."""

    expression: str

    continuous = True

    def check(self) -> None:
        compile_expression(self.expression)

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        widget = widget_on(entity)
        setattr(widget, value_field(widget), compile_expression(self.expression)(wiring.value))


@dataclass(frozen=True)
class Cursor(Actuator, assets={"image": "image"}):
    """Shows or hides the mouse's cursor, and gives it a picture. With no image it is the system's arrow."""

    image: str = ""
    hotspot: VecLike = (0.0, 0.0)
    visible: bool = True

    def act(self, wiring: Wiring) -> None:
        cursor = wiring.scene.game.cursor
        cursor.image, cursor.hotspot, cursor.visible = self.image or None, self.hotspot, self.visible
