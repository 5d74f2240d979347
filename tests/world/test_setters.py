"""Setting a name that an engine object does not read is an error, on every public class."""

import dataclasses
import enum
import inspect

import pytest

import tickwright as tw
from tickwright import logic
from tickwright.core.sealed import Sealed, refusal

OPEN = (tw.Component, tw.Script, tw.System, tw.Invocation, tw.FrameProfile)
"""Three that are there to be subclassed, a standard `Future`, and a slotted report of times."""

PUBLIC = [getattr(module, name) for module in (tw, logic) for name in module.__all__]
CLASSES = [
    cls
    for cls in PUBLIC
    if inspect.isclass(cls) and cls not in OPEN and not issubclass(cls, BaseException | enum.Enum)
]


def is_frozen(cls):
    return issubclass(cls, tuple) or (dataclasses.is_dataclass(cls) and cls.__dataclass_params__.frozen)


def has_only_private_slots(cls):
    members = inspect.getmembers_static(
        cls, lambda m: inspect.ismemberdescriptor(m) or getattr(m, "fset", None)
    )
    return not cls.__dictoffset__ and all(name.startswith("_") for name, _ in members)


@pytest.mark.parametrize("cls", CLASSES, ids=lambda cls: cls.__name__)
def test_no_public_class_takes_an_unknown_name_or_a_new_method(cls):
    assert issubclass(cls, Sealed) or is_frozen(cls) or has_only_private_slots(cls)
    if issubclass(cls, Sealed):
        methods = [name for name, _ in inspect.getmembers(cls, inspect.isfunction) if name[0] != "_"]
        for name in ("no_such_name", *methods):
            with pytest.raises(AttributeError) as raised:
                setattr(object.__new__(cls), name, 1)
            assert str(raised.value) == refusal(cls, name)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("game.paused = True", "Did you mean 'is_paused'"),
        ("game.timescale = 2", "Did you mean 'time_scale'"),
        ("game.scenes = None", "Game.scenes is read-only"),
        ("game.time.delta_time = 1", "GameTime.delta_time is read-only"),
        ("game.scene.spawn = None", "Scene.spawn is a method"),
        ("game.scene.physics.gravty = (0, 0)", "Did you mean 'gravity'"),
        ("game.scene.physics.scene = None", "read-only"),
        ("game.scene.camera.x = 1", "Did you mean 'position'"),
        ("game.scene.query().position = 1", "Did you mean 'positions'"),
        ("entity.pos = (1, 1)", "Did you mean 'position'"),
        ("entity.angle = 1", "Did you mean 'rotation'"),
        ("entity.move = (1, 1)", "Entity.move is a method"),
        ("entity.drawn_position = (1, 1)", "read-only"),
        ("entity.health = 3", "Keep your own values in a script"),
        ("entity.get(tw.Sprite).colour = 'red'", "Did you mean 'color'"),
        ("entity.get(tw.Sprite).alpha = 0.5", "Did you mean 'opacity'"),
        ("entity.get(tw.Sprite).x = 1", "Did you mean 'entity.x'"),
        ("entity.get(tw.Sprite).entity = None", "read-only"),
        ("entity.get(tw.RigidBody).linear_velocity = (1, 0)", "Did you mean 'velocity'"),
        ("entity.get(tw.RigidBody).linear_damping = 1", "Did you mean 'damping'"),
        ("entity.get(tw.BoxCollider).is_trigger = True", "Did you mean 'trigger'"),
        ("tw.Text().font_size = 3", "Did you mean 'size'"),
        ("tw.Light().colour = 'red'", "Did you mean 'color'"),
    ],
)
def test_the_error_names_the_right_attribute(game, code, message):
    entity = game.scene.spawn(tw.Sprite(), tw.RigidBody(), tw.BoxCollider(4, 4))
    with pytest.raises(AttributeError, match=message):
        exec(code, {"game": game, "entity": entity, "tw": tw})


def test_a_games_own_classes_stay_open(game):
    class Tinted(tw.Sprite):
        glow: float = 0.0

    class Crate(tw.RigidBody):
        pass

    class Health(tw.Component):
        points: int = 3

    class Hero(tw.Script):
        pass

    for part in game.scene.spawn(Tinted(), Crate(), Health(), Hero()).components:
        part.note = "mine"
        assert part.note == "mine"
    sprite = game.scene.get(Tinted)
    sprite.glow, sprite.color = 2, "red"
    assert game.scene.query(Tinted).column(Tinted, "glow").tolist() == [2] and sprite.color == (
        255,
        0,
        0,
        255,
    )
