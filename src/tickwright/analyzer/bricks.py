"""Checking that the entities, properties and components which bricks rely on are there."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tickwright import gui, physics
from tickwright.analyzer.animations import Animations
from tickwright.analyzer.provided import Provided
from tickwright.analyzer.report import Place, Report
from tickwright.fields.kinds import show
from tickwright.folder.plugins import offered_by
from tickwright.logic import actuators, controllers, sensors
from tickwright.logic.actuators.moving import WAYPOINT
from tickwright.logic.brick import Brick
from tickwright.logic.expression import names_in_expression, names_in_template
from tickwright.logic.rule import Rule
from tickwright.logic.wiring import BUILT_IN, OF_COMPONENTS, OTHER
from tickwright.world.declaration import traits_of

_WIDGETS = {name: cls for name, cls in offered_by(gui).items() if issubclass(cls, gui.Widget)}
COLLIDERS = {name for name, cls in offered_by(physics).items() if issubclass(cls, physics.Collider)}
_STAND_INS = {
    "Collider": COLLIDERS,
    "CharacterController": {"Walker"},
    "Widget": set(_WIDGETS),
    "Text": {name for name, cls in _WIDGETS.items() if hasattr(cls, "text")},
}
"""The components that also give a brick what it needs."""


@dataclass
class Contents:
    """What an entity has, or what any of several has."""

    components: set[str] = field(default_factory=set)
    properties: set[str] = field(default_factory=set)
    sheets: set[str] = field(default_factory=set)
    is_whole: bool = True
    """False if it may have components that are not listed."""

    def take(self, other: Contents) -> Contents:
        self.components |= other.components
        self.properties |= other.properties
        self.sheets |= other.sheets
        self.is_whole &= other.is_whole
        return self


@dataclass
class BrickOwner:
    """An entity as a file or the code describes it."""

    name: str
    parts: Contents
    rules: Sequence[Rule]
    place_of: Callable[[int, Brick, str], Place]
    """Takes a rule's number, one of its bricks and a field's name."""
    scene: Path | None = None
    """None for an entity of a prefab or of the code, which may turn up in any scene."""
    is_instance: bool = False
    kept: Sequence[tuple[str, object, Place]] = ()
    """The kept properties that it declares, with their first values."""
    walker: Place | None = None


class BrickCheck:
    """Checks every brick, after listing all entities, since a brick may rely on one in another file."""

    def __init__(
        self, holders: Sequence[BrickOwner], report: Report, provided: Provided, animations: Animations
    ) -> None:
        self._report = report
        self._provided = provided
        self._animations = animations
        self._holders = holders
        self._named: defaultdict[Path | None, defaultdict[str, Contents]] = defaultdict(
            lambda: defaultdict(Contents)
        )
        self._anywhere: defaultdict[str, Contents] = defaultdict(Contents)
        self._given: defaultdict[str, set[str]] = defaultdict(set)
        """The properties that bricks set, by their target."""
        self._properties: set[str] = set()
        self.kept: dict[str, object] = {}

    def run(self) -> None:
        written = {rule for holder in self._holders if not holder.is_instance for rule in holder.rules}
        instances: defaultdict[Rule, Contents] = defaultdict(Contents)
        for holder in self._holders:
            self._gather(holder)
            for rule in holder.rules if holder.is_instance else ():
                instances[rule].take(holder.parts)
        for holder in self._holders:
            own = Contents(properties=set(self._given.get(holder.name, ()) if holder.name else ()))
            own.take(holder.parts)
            if holder.walker and not self.has_component("Collider", [own]):
                message = "A Walker needs a collider to stand on. Add BoxCollider to its entity."
                self._report.add(holder.walker, "TW508", message)
            for number, rule in enumerate(holder.rules):
                if holder.is_instance and rule in written:
                    continue  # it is judged in its prefab, with all that the prefab's instances add
                is_shared = holder.scene is None and rule in instances
                parts = Contents().take(own).take(instances[rule]) if is_shared else own
                for brick in (*rule.sensors, rule.controller, *rule.actuators):
                    in_use = _BrickInUse(self, holder, parts, rule, number, brick)
                    for key, mistake in in_use.mistakes():
                        message = f"{type(brick).__name__} {mistake}"
                        self._report.add(holder.place_of(number, brick, key), "TW508", message, mistake)

    def _gather(self, holder: BrickOwner) -> None:
        for name, value, place in holder.kept:
            if (first := self.kept.setdefault(name, value)) != value:
                message = (
                    f"The kept property {name!r} starts as {show(value)} here, and as {show(first)} "
                    "elsewhere. Give it the same first value everywhere."
                )
                self._report.add(place, "TW508", message, name)
        for rule in holder.rules:
            for brick in rule.actuators:
                if isinstance(brick, actuators.SetProperty | actuators.ComputeProperty):
                    (self._given[brick.target] if brick.target else holder.parts.properties).add(
                        brick.property
                    )
                    self._properties.add(brick.property)
                elif isinstance(brick, actuators.Seek) and brick.patrol:
                    holder.parts.properties.add(WAYPOINT)
        self._properties |= holder.parts.properties
        self._named[holder.scene][holder.name].take(holder.parts)
        self._anywhere[holder.name].take(holder.parts)

    def named(self, name: str, scene: Path | None) -> list[Contents]:
        """Return what the entities of a name have, in one scene or in any."""
        pools = (self._named[scene], self._named[None]) if scene else (self._anywhere,)
        found = [pool[name] for pool in pools if name in pool]
        if name in self._provided.names:
            found.append(Contents(is_whole=False))
        return [*found, Contents(properties=self._given[name])] if found else []

    def no_entity(self, name: str, scene: Path | None) -> str:
        where = "this scene" if self.named(name, None) else "the game"
        known = self._named[scene] if scene else self._anywhere
        hint = self._report.suggest(name, known)
        return f"names the entity {name!r}, but {where} has none of that name.{hint}"

    def has_property(self, name: str, among: Sequence[Contents] | None) -> bool:
        """Tell whether one of some entities may have a property, or with None, whether any entity may."""
        if name in self._provided.properties or name in self._given[OTHER]:
            return True
        if among is None:
            return name in self._properties or name in self._provided.first_properties
        from_code = name in self._provided.first_properties
        return any(name in each.properties or (from_code and not each.is_whole) for each in among)

    def is_kept(self, name: str) -> bool:
        return name in self.kept or name in self._provided.kept

    def no_property(self, name: str, whose: str, among: Sequence[Contents] | None) -> str:
        hint = ""
        for known in [self._properties] if among is None else [each.properties for each in among]:
            hint = hint or self._report.suggest(name, known)
        if name in self.kept:
            hint = " The kept one is the game's. Test it with a Property sensor."
        hint = hint or self._report.suggest(name, self.kept)
        hint = hint or " Give it a first value in the Bricks' properties, or in `kept` to outlive the scene."
        return f"reads the property {name!r}, which {whose}.{hint}"

    def has_component(self, name: str, among: Sequence[Contents]) -> bool:
        fitting = {name, *_STAND_INS.get(name, ())}
        paths = {f"tw.{module}{each}" for module in ("", "logic.", "gui.") for each in fitting}
        is_added = bool({*paths, name.replace(":", ".")} & self._provided.components)
        return is_added or any(fitting & each.components or not each.is_whole for each in among)

    def plays(self, animation: str, among: Sequence[Contents] | None, place: Place) -> None:
        is_sure = among is not None and all(each.is_whole for each in among)
        sheets = {sheet for each in among or () for sheet in each.sheets} if is_sure else ()
        self._animations.want(animation, sheets, place)


@dataclass
class _BrickInUse:
    """One brick on one entity."""

    game: BrickCheck
    holder: BrickOwner
    own: Contents
    rule: Rule
    number: int
    brick: Brick

    def mistakes(self) -> Iterator[tuple[str, str]]:
        """Yield the field that each mistake is in, and the mistake."""
        brick = self.brick
        match brick:
            case sensors.Collision() | sensors.Near() | sensors.Ray() | sensors.Grounded():
                yield from self._entity("name", brick.name, None)
                if brick.property:
                    yield from self._property("property", OTHER, brick.property, may_be_kept=False)
            case sensors.Property():
                owner, _, name = brick.property.rpartition(".")
                yield from self._reads("property", [(owner, name)])
            case controllers.Expression() | actuators.ComputeProperty() | actuators.WidgetValue():
                yield from self._reads("expression", names_in_expression(brick.expression))
            case actuators.Text():
                yield from self._reads("text", names_in_template(brick.text))
            case actuators.Seek() if brick.toward != "@pointer":
                yield from self._entity("toward", brick.toward, self.holder.scene)
            case actuators.Teleport():
                yield from self._entity("to", brick.to, self.holder.scene)
            case actuators.Message():
                yield from self._entity("to", brick.to, None)
        target = brick.target if hasattr(brick, "target") and isinstance(brick.target, str) else ""
        yield from self._entity("target", target, self.holder.scene)
        among = self._among(target)
        if among == []:
            return
        needed = "" if isinstance(brick, actuators.Sound) and brick.path else traits_of(type(brick)).needs
        if isinstance(brick, actuators.Velocity) and among and self.game.has_component("Walker", among):
            needed = ""
        if needed and among and not self.game.has_component(needed, among):
            whose = f"{target!r}" if target else "its entity"
            needed = "a collider" if needed == "Collider" else needed
            yield "type", f"needs a component that {whose} does not have. Add {needed} to it."
        elif isinstance(brick, actuators.AddToProperty | actuators.ToggleProperty):
            yield from self._property("property", target, brick.property)
        elif isinstance(brick, actuators.Animation):
            self.game.plays(brick.animation, among, self.holder.place_of(self.number, brick, "animation"))

    def _among(self, target: str) -> list[Contents] | None:
        """Return the entities that a target may mean, or None for any."""
        if target == OTHER:
            return None
        return self.game.named(target, self.holder.scene) if target else [self.own]

    def _entity(self, key: str, name: str, scene: Path | None) -> Iterator[tuple[str, str]]:
        if name and name != OTHER and not self.game.named(name, scene):
            yield key, self.game.no_entity(name, scene)

    def _reads(self, key: str, names: Sequence[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        labels = [sensor.label for sensor in self.rule.sensors]
        for owner, name in names:
            target = OTHER if owner == "other" else owner
            yield from self._entity(key, target, self.holder.scene)
            among = self._among(target)
            givers = OF_COMPONENTS.get(name, ())
            if any(among is None or self.game.has_component(each, among) for each in givers):
                continue
            if name not in BUILT_IN and (owner or name not in labels):
                yield from self._property(key, target, name)

    def _property(
        self, key: str, target: str, name: str, may_be_kept: bool = True
    ) -> Iterator[tuple[str, str]]:
        among = self._among(target)
        if may_be_kept and self.game.is_kept(name):
            return
        if among != [] and not self.game.has_property(name, among):
            whose = "no entity has" if among is None else f"{repr(target) if target else 'its entity'} lacks"
            yield key, self.game.no_property(name, whose, among)
