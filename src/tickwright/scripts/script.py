"""A component with behaviour."""

from __future__ import annotations

import copy
import dis
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, cast

from tickwright.graphics import Frame
from tickwright.physics.contacts import Contact
from tickwright.routines.owner import Owner
from tickwright.scripts.participant import GIVEN_NAMES, Participant, refuse_async
from tickwright.state.declaration import DeclaredState, State
from tickwright.state.holds import Count
from tickwright.state.kept import Kept
from tickwright.world.component import ObjectComponent, entity_of
from tickwright.world.entity import Entity, checked_skipped_ticks, world_of

if TYPE_CHECKING:
    from tickwright.scripts.record import ScriptRecord

PHASE_METHODS = ("fixed_update", "update", "late_update", "draw")
CONTACT_METHODS = ("on_collision_enter", "on_collision_exit", "on_trigger_enter", "on_trigger_exit")
METHODS = (
    "on_create",
    "on_enable",
    "on_start",
    *PHASE_METHODS,
    "on_disable",
    "on_destroy",
    *CONTACT_METHODS,
    "on_restore",
)


def _assigned_methods(cls: type) -> frozenset[str]:
    """Read from a class's code which of `METHODS` it assigns. Watching for that would slow every write."""
    bodies = [vars(base).values() for base in cls.__mro__ if not base.__module__.startswith("tickwright.")]
    codes = [value.__code__ for body in bodies for value in body if inspect.isfunction(value)]
    for code in codes:  # grows by the functions inside
        codes += filter(inspect.iscode, code.co_consts)
    return frozenset(
        step.argval
        for code in codes
        if any(name in METHODS for name in code.co_names)
        for step in dis.get_instructions(code)
        if step.opname == "STORE_ATTR" and step.argval in METHODS
    )


class _Switch:
    """A setting of a script that the runner must hear about, whether a class or an instance gives it."""

    def __init__(self, name: str, default: Any, check: Callable[[Any], Any], is_given: bool = True) -> None:
        self.name = name
        self.key = f"_own_{name}"
        self.default = check(default)
        self.check = check
        self.is_given = is_given

    def __get__(self, script: Script | None, owner: type) -> Any:
        if script is None:
            return self.default
        entity = entity_of(script)
        if self.is_given or entity is None or not entity.is_alive:
            return getattr(script, self.key, self.default)
        return getattr(script, self.key, getattr(entity, self.name))

    def __set__(self, script: Script, value: Any) -> None:
        setattr(script, self.key, self.check(value))
        if record := script._script_record:
            record.runner.changed(record)


class Script(ObjectComponent, Participant):
    """Behaviour on an entity. Override the methods that you need; the others cost nothing.

    Annotated fields are keyword arguments, and show in the editor and in scene files. A subclass may
    instead have its own `__init__`, which need not call this one. `entity`, `scene`, `game`, `time` and
    `input` are there from the moment that it is spawned or added, so use them from `on_create` on.

    An error in a method is logged and the frame goes on. Three running in one method disable the script.
    """

    declared_state: ClassVar[DeclaredState] = (
        Kept("enabled", "_own_enabled", bool, clock="steps"),
        Kept("skipped_ticks", "_own_skipped_ticks", Count, clock="steps"),
        Kept("tasks", "_script_owner", Owner, clock="steps"),
        Kept("entity", holds=Entity),
        Kept("number", "_script_number", Count),
        State("_script_record", clock=None),
    )

    _sets_entity = True
    _overridden: ClassVar[frozenset[str]] = frozenset()
    _assigned: ClassVar[frozenset[str]] = frozenset()
    """The methods that its own code replaces on an instance, as in `self.update = self.walk`."""
    _phase_methods: ClassVar[tuple[str, ...]] = ()
    _hears_contacts: ClassVar[bool] = False

    if TYPE_CHECKING:
        enabled: bool = True
        """While False, no update, draw or contact method is called. Routines and subscriptions go on."""
        skipped_ticks: int = 0
        """Run `fixed_update` only every N+1 steps, with a `delta_time` that long. Default: the entity's."""
    else:
        enabled = _Switch("enabled", True, bool)
        skipped_ticks = _Switch("skipped_ticks", 0, checked_skipped_ticks, is_given=False)
    _script_record = cast("ScriptRecord | None", None)  # annotated, it would show as a keyword argument

    def __init_subclass__(cls, **options: Any) -> None:
        for name in ("enabled", "skipped_ticks"):
            value = getattr(vars(cls).get(name), "default", vars(cls).get(name))
            if isinstance(value, int | float):
                setattr(cls, name, _Switch(name, value, vars(Script)[name].check))
            elif inspect.ismemberdescriptor(value):  # a slot would hide changes from the runner
                setattr(cls, name, vars(Script)[name])
        super().__init_subclass__(**options)
        refuse_async(cls, METHODS)
        for name in GIVEN_NAMES:
            if name in cls._declared_fields or (name != "random" and name in vars(cls)):
                raise TypeError(f"{cls.__name__} cannot have its own {name!r}: the engine sets that name")
        cls._learn_methods()

    def __init__(self, **values: Any) -> None:
        if values or self._mutable_defaults:
            for name in ("enabled", "skipped_ticks"):
                if name in values:
                    setattr(self, name, values.pop(name))
            super().__init__(**values)

    def on_create(self) -> None:
        """Called once, at the start of the first fixed step, Update or LateUpdate after the spawn."""

    def on_enable(self) -> None:
        """Called after `on_create`, and whenever `enabled` turns True."""

    def on_start(self) -> None:
        """Called once, in its first fixed step or Update while enabled, before either method."""

    def fixed_update(self) -> None:
        """Called in each fixed step, before physics. Game rules and forces belong here."""

    def update(self) -> None:
        """Called once a frame, paused or not."""

    def late_update(self) -> None:
        """Called once a frame, after every `update`."""

    def draw(self, frame: Frame) -> None:
        """Called in PreRender, the only time at which a frame can be drawn into."""

    def on_disable(self) -> None:
        """Called whenever `enabled` turns False, and before `on_destroy` if it is enabled."""

    def on_destroy(self) -> None:
        """Called once if `on_create` was, while the entity can still be used."""

    def on_collision_enter(self, contact: Contact) -> None:
        """Called when its entity begins to touch something solid."""

    def on_collision_exit(self, contact: Contact) -> None:
        """Called when its entity stops touching something solid."""

    def on_trigger_enter(self, other: Entity) -> None:
        """Called when its entity and another begin to overlap, and either is a trigger."""

    def on_trigger_exit(self, other: Entity) -> None:
        """Called when such an overlap ends."""

    @classmethod
    def _make_ready(cls) -> None:
        super()._make_ready()
        refuse_async(cls, METHODS)
        cls._learn_methods()

    @classmethod
    def _learn_methods(cls) -> None:
        cls._assigned = _assigned_methods(cls)
        cls._overridden = cls._assigned.union(
            name for name in METHODS if getattr(cls, name) is not getattr(Script, name)
        )
        cls._phase_methods = tuple(name for name in PHASE_METHODS if name in cls._overridden)
        cls._interpolates = "fixed_update" in cls._overridden
        cls._hears_contacts = not cls._overridden.isdisjoint(CONTACT_METHODS)

    def _on_attached(self, entity: Entity) -> None:
        for field in self._mutable_defaults:
            if getattr(self, field.name) is field.default:
                setattr(self, field.name, copy.deepcopy(field.default))
        world = world_of(entity)
        self.entity = entity  # type: ignore[misc]
        self._join_scene(world.scene, entity)
        self._script_record = record = world.scripts.add(self)
        self._script_number = record.number

    def _before_detach(self, entity: Entity) -> None:
        if record := self._script_record:
            record.runner.end(record)

    def _task_owner(self) -> Owner:
        if not hasattr(self, "entity"):
            raise RuntimeError(f"this {type(self).__name__} is not on an entity yet; do this in on_start")
        record = self._script_record
        owner = record.owner if record else None
        owner = owner or self._new_owner(f"{type(self).__name__} on {self.entity}", self.entity)
        if record:
            self._script_owner = record.owner = owner
        else:
            owner.close()
        return owner

    def _random_name(self) -> str:
        return f"script {self._script_number}"
