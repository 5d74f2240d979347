"""Subsystems, and what a component declares."""

import pytest

import tickwright as tw
from tickwright.extend import Subsystem
from tickwright.world.catalogue import describe


class Diary(Subsystem):
    def __init__(self, scene):
        super().__init__(scene)
        self.lines = []

    def on_logic(self):
        self.lines.append("logic")

    def on_physics(self):
        self.lines.append("physics")

    def on_sound(self):
        self.lines.append("sound")

    def on_animate(self):
        self.lines.append("animate")

    def on_draw(self, frame):
        self.lines.append(type(frame).__name__)

    def on_close(self):
        self.lines.append("close")


class Writer(tw.Script):
    def fixed_update(self):
        self.scene.subsystem(Diary).lines.append("fixed_update")

    def late_update(self):
        self.scene.subsystem(Diary).lines.append("late_update")

    def on_destroy(self):
        self.scene.subsystem(Diary).lines.append("on_destroy")


def test_hooks_run_in_their_places_in_the_frame():
    with tw.Game() as game:
        lines = game.scene.subsystem(Diary).lines
        game.scene.spawn(Writer())
        game.tick(1 / 60)
        assert lines == ["logic", "fixed_update", "physics", "sound", "late_update", "animate", "Frame"]
        lines.clear()
        game.scene.suspend()
        game.tick(1 / 60)
    assert lines == ["Frame", "on_destroy", "close"]


def test_each_scene_has_one_made_on_first_use():
    with tw.Game() as game:
        first, other = game.scene, game.scenes.add("other")
        assert first.subsystem(Diary) is first.subsystem(Diary) is not other.subsystem(Diary)
        assert other.subsystem(Diary).scene is other
        assert first.subsystem(tw.Physics) is first.physics
        with pytest.raises(TypeError, match=r"subclass of tickwright\.extend\.Subsystem"):
            first.subsystem(Writer)
    with pytest.raises(tw.DestroyedError):
        first.subsystem(type("Late", (Subsystem,), {}))


def test_order_comes_before_age():
    ran = []
    with tw.Game() as game:
        for name, order in (("b", 0), ("d", 5), ("a", -5), ("c", 0)):
            members = {"order": order, "on_logic": lambda self: ran.append(type(self).__name__)}
            game.scene.subsystem(type(name, (Subsystem,), members))
        game.tick(1 / 60)
    assert ran == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    "hook", ["logic", "physics", "sound", "animate", "draw", "suspend", "resume", "close"]
)
def test_an_error_in_a_hook_is_logged_and_the_others_run(hook, caplog):
    with tw.Game() as game:
        game.scene.subsystem(type("Broken", (Subsystem,), {f"on_{hook}": lambda *_: 1 / 0}))
        lines = game.scene.subsystem(Diary).lines
        game.scene.suspend()
        game.scene.resume()
        game.tick(1 / 60)
    assert lines == ["logic", "physics", "sound", "animate", "Frame", "close"]
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize("only_shows", [False, True])
def test_an_unwatched_replay_leaves_out_only_drawing_that_changes_nothing(only_shows):
    with tw.Game() as game:
        lines = game.scene.subsystem(type("Drawn", (Diary,), {"only_shows": only_shows})).lines
        game._runtime.presenter.is_seen = False
        game.tick(1 / 60)
        assert ("Frame" in lines) != only_shows


@pytest.mark.parametrize("base", [tw.Component, tw.Script])
@pytest.mark.parametrize(
    "arrive",
    [
        lambda scene, part: scene.spawn(part),
        lambda scene, part: scene.spawn().add(part),
        lambda scene, part: scene.spawn_many([(0, 0), (1, 1)], part),
    ],
)
def test_a_component_brings_its_subsystem(base, arrive):
    class Noted(base, subsystem=Diary):
        pass

    class Child(Noted):
        pass

    with tw.Game() as game:
        arrive(game.scene, Child())
        game.tick(1 / 60)
        assert game.scene.subsystem(Diary).lines.count("logic") == 1


def test_a_subclass_inherits_a_declaration_and_adds_to_it():
    class Base(tw.Component, icon="flag", group="Boats", assets={"picture": "image"}):
        picture: str | None = None

    class Child(Base, assets={"cries": "sound"}):
        cries: tuple[str, ...] = ()

    info = describe(Child)
    assert (info.icon, info.group, info.is_single) == ("flag", "Boats", True)
    assert (info.fields[0].type.asset, info.fields[1].type.item.asset) == ("image", "sound")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"assets": {"pictur": "image"}}, "no field 'pictur'.*Did you mean 'picture'"),
        ({"assets": {"picture": "png"}}, "kinds of asset are image"),
        ({"assets": ["picture"]}, "each field's kind"),
        ({"icon": 'M0 0"/><image href="x'}, "icon is a name"),
        ({"subsystem": tw.System}, "subclass of Subsystem"),
    ],
)
def test_a_mistaken_declaration_is_refused_at_once(keywords, message):
    with pytest.raises(TypeError, match=message):

        class Wrong(tw.Component, **keywords):
            picture: str = ""


class Register(Subsystem):
    def on_open(self):
        self.lines = []

    def on_added(self, component):
        self.lines.append(("added", component.entity.id, component.number, len(component.entity.components)))

    def on_removed(self, component):
        self.lines.append(("removed", component.entity.id, component.number))


class Guest(tw.Component, subsystem=Register):
    number: int = 0


class Visitor(tw.Script, subsystem=Register):
    number: int = 0


@pytest.mark.parametrize("kind", [Guest, Visitor])
def test_a_subsystem_hears_once_of_each_component_that_comes_and_goes(kind):
    with tw.Game() as game:
        scene = game.scene
        first, second = scene.spawn(kind(number=1), tw.Sprite(size=(1, 1))), scene.spawn()
        lines = scene.subsystem(Register).lines
        moved = second.add(kind(number=2))
        second.remove(moved)
        first.destroy(), first.destroy(), second.destroy()
        assert lines == [("added", 1, 1, 2), ("added", 2, 2, 1), ("removed", 2, 2), ("removed", 1, 1)]
        lines.clear()
        scene.spawn_many([(0, 0), (1, 1)], kind(number=3), Writer()).destroy([1])
        scene.spawn(moved)
    assert lines[:4] == [("added", 3, 3, 2), ("added", 4, 3, 2), ("removed", 4, 3), ("added", 5, 2, 1)]
    assert lines[4:] == [("removed", 3, 3), ("removed", 5, 2)]


def test_it_hears_of_a_whole_batch_and_nothing_of_a_spawn_that_fails():
    with tw.Game() as game:
        lines = game.scene.subsystem(Register).lines
        with pytest.raises(tw.AssetError):
            game.scene.spawn(Guest(), tw.Sprite("missing.png"))
        game.scene.spawn_many([(0, 0), (1, 1)], Guest()).destroy()
        assert [line[:2] for line in lines] == [("added", 2), ("added", 3), ("removed", 2), ("removed", 3)]


def test_these_hooks_may_fail_or_destroy_the_entity(caplog):
    class Bouncer(Subsystem):
        def on_added(self, component):
            component.entity.destroy()

        def on_removed(self, component):
            component.entity.destroy()
            raise ValueError("no goodbye")

    class Rowdy(tw.Component, subsystem=Bouncer):
        pass

    with tw.Game() as game:
        assert not game.scene.spawn(Rowdy(), Guest()).is_alive
        assert game.scene.subsystem(Register).lines == []
    assert len(caplog.messages) == 1 and "Bouncer.on_removed failed" in caplog.text
