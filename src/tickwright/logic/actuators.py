"""Actuators: what a rule does."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, Literal

from tickwright import graphics, gui
from tickwright.audio.level import MAX_PITCH, MIN_PITCH, to_fade, to_pitch, to_volume
from tickwright.audio.source import SoundSource
from tickwright.core.errors import suggest
from tickwright.core.rect import RectLike
from tickwright.core.slot_names import slot_name
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields.checks import to_fraction, to_length, to_number, to_whole
from tickwright.graphics.cameras import Cameras
from tickwright.graphics.typesetter import Typesetter
from tickwright.gui.signals import value_field, widget_on
from tickwright.logic import mail
from tickwright.logic.brick import Actuator
from tickwright.logic.expression import calculate, checked_value, compile_expression, compile_template
from tickwright.logic.wiring import OTHER, Wiring
from tickwright.navigation.agent import Agent, has_reached, lead
from tickwright.physics.bodies.rigid_body import RigidBody
from tickwright.physics.characters.controller import CharacterController
from tickwright.world.entity import Entity, placement_of, row_of, world_of

if TYPE_CHECKING:
    from tickwright.logic.bricks import Bricks

__all__ = [
    "Actuator",
    "AddToProperty",
    "Animation",
    "ComputeProperty",
    "Cursor",
    "Destroy",
    "Load",
    "Message",
    "Motion",
    "Music",
    "Quit",
    "Rumble",
    "Save",
    "Scene",
    "Seek",
    "SetProperty",
    "Shake",
    "Sound",
    "Spawn",
    "State",
    "Teleport",
    "Text",
    "ToggleProperty",
    "Velocity",
    "Visibility",
    "Widget",
    "WidgetValue",
]

MAX_SPAWN_COUNT = 1000
WAYPOINT = "waypoint"


@dataclass(frozen=True)
class _Targeted(Actuator):
    """Acts on its own entity, on the rule's "@other", or on every entity with the name in `target`."""

    target: str = field(default="", kw_only=True)

    def act(self, wiring: Wiring) -> None:
        for entity in wiring.targets(self.target) if self.target else (wiring.entity,):
            if entity.is_alive:
                self._act_on(entity, wiring)

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        raise NotImplementedError


def _bricks(entity: Entity, wiring: Wiring) -> Bricks:
    bricks = wiring.bricks if entity is wiring.entity else wiring.runner.bricks_of(entity)
    if bricks is None:
        raise LookupError(f"{entity} has no Bricks, and so no properties and no state")
    return bricks


def _holding(entity: Entity, wiring: Wiring, name: str) -> dict[str, Any]:
    properties = _bricks(entity, wiring)._properties
    if name not in properties:
        hint = suggest(name, properties) or " Give it a first value in the Bricks' properties."
        raise LookupError(f"{entity} has no property {name!r}.{hint}")
    return properties


def _move(entity: Entity, step: Vec2) -> None:
    if entity.has(CharacterController):
        entity.get(CharacterController).move(*step)
    else:
        entity.move(*step)


@dataclass(frozen=True)
class Motion(_Targeted):
    """Moves by `move` pixels and turns by `turn` degrees on every tick in which its rule is on.

    With `local` the move turns with the entity. It stays inside the rectangle `within`, and a character
    is stopped by walls.
    """

    move: VecLike = (0.0, 0.0)
    turn: float = 0.0
    local: bool = False
    within: RectLike | None = None

    continuous = True

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        scale = world_of(entity).times.scale_of(entity)
        if self.turn:
            entity.rotation += self.turn * scale
        step = (Vec2(*self.move).rotated(entity.rotation) if self.local else Vec2(*self.move)) * scale
        if self.within is not None:
            left, top, width, height = self.within
            x, y = entity.position + step
            step = Vec2(min(max(x, left), left + width), min(max(y, top), top + height)) - entity.position
        _move(entity, step)


@dataclass(frozen=True)
class Seek(Actuator):
    """Moves `speed` pixels toward the nearest entity named `toward`, on every tick in which its rule is on.

    `toward` may be "@other" or "@pointer". A negative speed flees, and `face` turns the entity that way.
    With `patrol` it visits each entity of the name in turn, and counts them in the property "waypoint".
    An entity with an Agent goes around walls, at the Agent's speed.
    """

    toward: str
    speed: float = 1.0
    face: bool = False
    patrol: bool = False

    continuous = True

    def check(self) -> None:
        if self.patrol and (self.speed < 0 or self.toward in ("", OTHER, "@pointer")):
            raise ValueError("patrol needs the name that its waypoints share, and a speed from 0 up")

    def act(self, wiring: Wiring) -> None:
        entity, goal = wiring.entity, self._goal(wiring)
        if goal is not None and entity.has(Agent):
            lead(entity.get(Agent), goal, flee=self.speed < 0)
            if self.face:
                entity.get(Agent).rotate = True
        elif goal is not None:
            self._step_toward(entity, goal.world_position if isinstance(goal, Entity) else goal)

    def _goal(self, wiring: Wiring) -> Entity | Vec2 | None:
        entity, here = wiring.entity, wiring.entity.world_position
        if self.toward == "@pointer":
            return world_of(entity).resource(Cameras).to_world(wiring.runner.input.pointer_screen)
        others = [other for other in wiring.targets(self.toward) if other is not entity]
        if not (self.patrol and others):
            goal = min(others, key=lambda other: here.distance_to(other.world_position), default=None)
            return goal if goal is None or goal.scene is entity.scene else goal.world_position
        properties = wiring.bricks.properties
        at = to_whole(properties.get(WAYPOINT, 0), f"the property {WAYPOINT!r}") % len(others)
        if has_reached(entity, others[at].world_position):
            at = (at + 1) % len(others)
        properties[WAYPOINT] = at
        return others[at]

    def _step_toward(self, entity: Entity, goal: Vec2) -> None:
        here, speed = entity.world_position, self.speed * world_of(entity).times.scale_of(entity)
        way = goal - here
        if way.length:
            step, parent = way.normalized() * min(speed, way.length), entity.parent
            if parent is not None:  # its position and its rotation are relative to that
                way = placement_of(parent).to_local(here + way) - entity.position
            if parent is None or entity.has(CharacterController):
                _move(entity, step)
            else:
                entity.world_position = here + step
            if self.face:
                entity.rotation = way.angle


@dataclass(frozen=True)
class Velocity(_Targeted, needs="RigidBody"):
    """Sets a RigidBody's velocity in pixels a second, or with `add` adds to it. An axis left out is kept."""

    x: float | None = None
    y: float | None = None
    add: bool = False
    local: bool = False

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        body, turn = entity.get(RigidBody), entity.rotation * self.local
        x, y = body.velocity.rotated(-turn)
        x = x if self.x is None else self.x + x * self.add
        y = y if self.y is None else self.y + y * self.add
        body.velocity = Vec2(x, y).rotated(turn)


@dataclass(frozen=True)
class Teleport(_Targeted):
    """Puts an entity at a position, without a streak. An axis left out is kept."""

    x: float | None = None
    y: float | None = None

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        entity.teleport(entity.x if self.x is None else self.x, entity.y if self.y is None else self.y)


@dataclass(frozen=True)
class SetProperty(_Targeted, needs="Bricks"):
    """Gives a property a value, making it if there is none."""

    property: str
    value: bool | int | float | str = True

    def check(self) -> None:
        checked_value(self.value)

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        _bricks(entity, wiring).properties[self.property] = self.value


@dataclass(frozen=True)
class AddToProperty(_Targeted):
    """Adds to a property."""

    property: str
    amount: int | float = 1

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        properties = _holding(entity, wiring, self.property)
        properties[self.property] = calculate("+", properties[self.property], self.amount)


@dataclass(frozen=True)
class ToggleProperty(_Targeted):
    """Turns a property from true to false, or from false to true."""

    property: str

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        properties = _holding(entity, wiring, self.property)
        properties[self.property] = not properties[self.property]


@dataclass(frozen=True)
class ComputeProperty(_Targeted, needs="Bricks"):
    """Gives a property the value of an expression, such as "max(best, score)"."""

    property: str
    expression: str

    def check(self) -> None:
        compile_expression(self.expression)

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        value = checked_value(compile_expression(self.expression)(wiring.value))
        _bricks(entity, wiring).properties[self.property] = value


@dataclass(frozen=True)
class State(_Targeted, needs="Bricks"):
    """Changes the state, and so which rules are live from the next tick on."""

    state: str

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        _bricks(entity, wiring).state = self.state


@dataclass(frozen=True)
class Message(Actuator):
    """Sends a message to the entities named `to` ("": all) in every scene that is not suspended."""

    subject: str
    to: str = ""

    def act(self, wiring: Wiring) -> None:
        wiring.scene.game.events.publish(mail.Message(self.subject, self.to, wiring.entity))


@dataclass(frozen=True)
class Spawn(_Targeted, assets={"prefab": "prefab"}):
    """Spawns a prefab at an entity, plus `offset` and a random amount of up to `spread` either way.

    With `local` the offset and the new entity turn with that entity. `lifetime` is in ticks; 0 is for ever.
    """

    prefab: str
    offset: VecLike = (0.0, 0.0)
    spread: VecLike = (0.0, 0.0)
    count: int = 1
    lifetime: int = 0
    local: bool = False

    def check(self) -> None:
        if not 1 <= self.count <= MAX_SPAWN_COUNT or self.lifetime < 0:
            raise ValueError(f"count is from 1 to {MAX_SPAWN_COUNT}, and lifetime is 0 or more")

    def _will_spawn(self, wiring: Wiring) -> tuple[str, int]:
        named = self.target and self.target != OTHER
        places = len(world_of(wiring.entity).names.get(self.target, ())) if named else 1
        return self.prefab, self.count * places * len(wiring.firings)

    def act(self, wiring: Wiring) -> None:
        wiring.runner.spawn_limits.check(self.prefab)
        super().act(wiring)

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        runner = wiring.runner
        origin, rotation, _ = world_of(entity).poses.of_row(row_of(entity), interpolated=False)
        for _index in range(self.count):
            runner.spawn_limits.check(self.prefab)
            offset = Vec2(*[runner.random.uniform(-most, most) for most in self.spread]) + self.offset
            made = runner.scene.spawn_prefab(
                self.prefab, position=origin + offset.rotated(rotation * self.local)
            )
            runner.spawn_limits.count(self.prefab, made)
            if self.local:
                made.rotation += rotation
                if made.has(RigidBody):
                    made.get(RigidBody).velocity = made.get(RigidBody).velocity.rotated(rotation)
            if self.lifetime:
                runner.destroy_later(made, self.lifetime)


@dataclass(frozen=True)
class Destroy(_Targeted):
    """Destroys an entity and its children, once all of this tick's actuators have acted."""

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        wiring.runner.destroy_later(entity)


@dataclass(frozen=True)
class Scene(Actuator, assets={"path": "scene"}):
    """Restarts, replaces, removes, suspends or resumes the scene called `name` ("": its own), or adds one.

    "replace" and "add" load the file at `path`. An added scene is called `name`, or else after its file.
    """

    action: Literal["restart", "replace", "add", "remove", "suspend", "resume"] = "restart"
    path: str = ""
    name: str = ""
    fade: float = 0.0

    def check(self) -> None:
        to_fade(self.fade, "fade")
        if bool(self.path) != (self.action in ("replace", "add")):
            raise ValueError('"replace" and "add" need a path, and the other actions take none')

    def act(self, wiring: Wiring) -> None:
        own = wiring.scene
        scenes = own.game.scenes
        if self.action == "add":
            name = self.name or PurePosixPath(self.path).stem
            if all(world.scene.name != name for world in world_of(own).open_worlds):
                scenes.add(name, self.path)
            return
        scene = scenes.find(self.name) if self.name else own
        if scene is None:
            raise LookupError(
                f"there is no scene {self.name!r}.{suggest(self.name, [s.name for s in scenes])}"
            )
        if self.action == "remove":
            scenes.remove(scene)
        elif self.action == "suspend":
            scene.suspend()
        elif self.action == "resume":
            scene.resume()
        else:
            build = self.path or world_of(scene).build
            if build is None:
                raise ValueError(f"the scene {scene.name!r} has no file or function to restart from")
            scenes.replace(scene, build, fade=self.fade)


@dataclass(frozen=True)
class Sound(Actuator, assets={"path": "sound"}, needs="SoundSource"):
    """Plays a sound file, with its pitch off by a random amount of up to `vary`.

    With no path it plays the entity's SoundSource, or with `stop` stops that.
    """

    path: str = ""
    volume: float = 1.0
    pitch: float = 1.0
    vary: float = 0.0
    stop: bool = False

    def check(self) -> None:
        to_volume(self.volume)
        to_pitch(self.pitch)
        to_number(self.vary, "vary", 0, min(self.pitch - MIN_PITCH, MAX_PITCH - self.pitch))
        if self.path and self.stop:
            raise ValueError("stop is for the entity's SoundSource, so it takes no path")

    def act(self, wiring: Wiring) -> None:
        runner = wiring.runner
        if self.path:
            pitch = self.pitch + (runner.random.uniform(-self.vary, self.vary) if self.vary else 0)
            runner.scene.game.audio.play(self.path, self.volume, pitch, scene=runner.scene)
        elif self.stop:
            wiring.entity.get(SoundSource).stop()
        else:
            wiring.entity.get(SoundSource).play()


@dataclass(frozen=True)
class Music(Actuator, assets={"path": "sound"}):
    """Cross-fades to other music. With no path it fades the music out."""

    path: str = ""
    fade: float = 0.0
    volume: float = 1.0

    def check(self) -> None:
        to_fade(self.fade, "fade")
        to_volume(self.volume)

    def act(self, wiring: Wiring) -> None:
        audio = wiring.scene.game.audio
        if self.path:
            audio.play_music(self.path, self.fade, volume=self.volume)
        else:
            audio.stop_music(self.fade)


@dataclass(frozen=True)
class Animation(_Targeted, needs="Animator"):
    """Plays one of an Animator's animations. With no name it stops the Animator."""

    animation: str = ""

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        animator = entity.get(graphics.Animator)
        if self.animation:
            animator.play(self.animation)
        else:
            animator.stop()


@dataclass(frozen=True)
class Visibility(_Targeted):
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
class Text(_Targeted, needs="Text"):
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
class Widget(_Targeted, needs="Widget"):
    """Enables, disables or focuses a widget."""

    action: Literal["enable", "disable", "focus"] = "focus"

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        if self.action == "focus":
            widget_on(entity).focus()
        else:
            widget_on(entity).enabled = self.action == "enable"


@dataclass(frozen=True)
class WidgetValue(_Targeted, needs="Widget"):
    """Keeps a bar or a control at the value of an expression while its rule is on."""

    expression: str

    continuous = True

    def check(self) -> None:
        compile_expression(self.expression)

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        widget = widget_on(entity)
        setattr(widget, value_field(widget), compile_expression(self.expression)(wiring.value))


@dataclass(frozen=True)
class Shake(Actuator):
    """Shakes the scene's cameras, but no minimap, by `strength` pixels for `duration` seconds."""

    strength: float = 6.0
    duration: float = 0.3

    def act(self, wiring: Wiring) -> None:
        world_of(wiring.scene).resource(Cameras).shake(self.strength, self.duration)


@dataclass(frozen=True)
class Rumble(Actuator):
    """Shakes the gamepad that is in use, with a `strength` from 0 to 1, for `duration` seconds."""

    strength: float = 1.0
    duration: float = 0.2

    def check(self) -> None:
        to_fraction(self.strength, "strength")
        to_length(self.duration, "duration")

    def act(self, wiring: Wiring) -> None:
        wiring.scene.game.input.rumble(self.strength, self.duration)


@dataclass(frozen=True)
class Cursor(Actuator, assets={"image": "image"}):
    """Shows or hides the mouse's cursor, and gives it a picture. With no image it is the system's arrow."""

    image: str = ""
    hotspot: VecLike = (0.0, 0.0)
    visible: bool = True

    def act(self, wiring: Wiring) -> None:
        cursor = wiring.scene.game.cursor
        cursor.image, cursor.hotspot, cursor.visible = self.image or None, self.hotspot, self.visible


@dataclass(frozen=True)
class Save(Actuator):
    """Saves the whole game in a slot when this frame ends."""

    slot: str = "quick"
    label: str = ""

    def check(self) -> None:
        slot_name(self.slot)

    def act(self, wiring: Wiring) -> None:
        wiring.scene.game.slots.save(self.slot, self.label)


@dataclass(frozen=True)
class Load(Actuator):
    """Goes back to the game in a slot when this frame ends. An empty slot does nothing."""

    slot: str = "quick"

    def check(self) -> None:
        slot_name(self.slot)

    def act(self, wiring: Wiring) -> None:
        runner = wiring.runner
        if (
            runner.tick != runner.restored_at + 1
        ):  # the key that loaded is still down, and looks newly pressed
            wiring.scene.game.slots.load(self.slot)


@dataclass(frozen=True)
class Quit(Actuator):
    """Ends the game after this frame. In the editor it ends play mode."""

    def act(self, wiring: Wiring) -> None:
        wiring.scene.game.quit()
