import pytest
from hypothesis import given
from hypothesis import strategies as st

import tickwright as tw


class Health(tw.Component):
    points: int = 3
    speed: float = 1.5
    aim: tw.Vec2 = tw.Vec2(1, 0)
    tags: list[str] = []  # noqa: RUF012


def test_transform(game):
    entity = game.scene.spawn(name="hero", position=(1, 2))
    entity.move(2, 3)
    entity.x += 1
    entity.rotation, entity.scale = 90, 2
    assert (entity.position, entity.y, entity.rotation, entity.scale) == ((4, 5), 5, 90, (2, 2))
    assert isinstance(entity.position, tw.Vec2)
    with pytest.raises(AttributeError):
        entity.position.x = 3


def test_components_come_and_go(game):
    entity = game.scene.spawn(name="hero")
    with pytest.raises(LookupError, match="'hero' has no Health"):
        entity.get(Health)
    health = entity.add(Health(points=5, aim=(0, 2)))
    health.points -= 1
    assert entity.has(Health) and entity.get(Health) is health and health.entity is entity
    entity.remove(Health)
    assert not entity.has(Health) and len(game.scene.query(Health)) == 0
    game.scene.spawn(health)
    assert (health.points, health.speed, health.aim) == (4, 1.5, (0, 2))


def test_mutable_defaults_are_not_shared(game):
    one, two = game.scene.spawn_many([(0, 0), (1, 1)], Health())
    one.get(Health).tags.append("x")
    assert two.get(Health).tags == Health().tags == []


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda scene: scene.spawn(Health), TypeError, r"Health\(\)"),
        (lambda scene: scene.spawn("hero"), TypeError, "not a component"),
        (lambda scene: scene.spawn(Health(), Health()), ValueError, "only one Health"),
        (lambda scene: scene.spawn(Health(pints=1)), TypeError, "Did you mean 'points'"),
        (lambda scene: scene.spawn(Health(points=1.5)), TypeError, "Health.points"),
        (lambda scene: scene.spawn(position=5), TypeError, "two numbers"),
        (lambda scene: scene.spawn(Health(), name="a", parent=3), TypeError, "parent"),
        (lambda scene: scene.spawn_many([1, 2, 3]), ValueError, r"\(n, 2\)"),
    ],
)
def test_a_bad_spawn_says_why_and_leaves_nothing(game, make, error, words):
    with pytest.raises(error, match=words):
        make(game.scene)
    assert len(game.scene.query()) == 0 and game.scene.find("a") is None


def test_a_component_belongs_to_one_entity(game):
    health = Health()
    first = game.scene.spawn(health, name="first")
    with pytest.raises(ValueError, match="'first'"):
        game.scene.spawn(health)
    assert health.entity is first and len(game.scene.query()) == 1


def test_find_gives_the_oldest(game):
    first, second = game.scene.spawn(name="x"), game.scene.spawn(name="coin")
    first.name = "coin"
    assert game.scene.find("coin") is first and game.scene.find("x") is None
    first.destroy()
    assert game.scene.find("coin") is second


def test_a_destroyed_entity_never_reaches_its_successor(game):
    old = game.scene.spawn(health := Health(), name="goblin")
    old.destroy()
    old.destroy()
    others = [game.scene.spawn(Health(), position=(7, 7)) for _ in range(1000)]
    uses = [lambda: old.x, lambda: old.move(1, 1), lambda: old.get(Health), lambda: health.points]
    for use in [*uses, lambda: old.teleport(1, 1), lambda: old.add(Health()), lambda: old.drawn_position]:
        with pytest.raises(tw.DestroyedError, match="goblin"):
            use()
    assert not old.is_alive and all(other.position == (7, 7) for other in others)


def test_children_follow_and_die_with_their_parent(game):
    parent = game.scene.spawn(position=(100, 0))
    child = game.scene.spawn(position=(10, 0), parent=parent)
    grandchild = game.scene.spawn(position=(0, 1), parent=child)
    parent.rotation, parent.scale = 90, 2
    assert child.position == (10, 0) and parent.children == (child,)
    assert grandchild.world_position == pytest.approx((98, 20))
    assert game.scene._world.drawn(slice(0, 3)).positions[2] == pytest.approx((98, 20))
    with pytest.raises(ValueError, match="own ancestor"):
        parent.parent = grandchild
    parent.destroy()
    assert not child.is_alive and not grandchild.is_alive


@given(
    st.lists(st.tuples(st.sampled_from("one many child kill cull".split()), st.integers(0, 300)), max_size=40)
)
def test_any_churn_keeps_order_values_and_parents(actions):
    with tw.Game() as game:
        scene, model, made = game.scene, {}, 0  # x -> the parent's x

        def forget(doomed):
            for x in list(model):
                if x in doomed or model[x] in doomed:
                    doomed.add(x)
                    del model[x]

        for action, n in actions:
            everything = scene.query(Health)
            picked = everything[n % len(everything)] if len(everything) else None
            if action == "many":
                scene.spawn_many([(made + i, 0) for i in range(n)], Health())
                model.update(dict.fromkeys(range(made, made + n)))
                made += n
            elif action == "cull":
                forget({x for x in model if x % 3 == n % 3})
                everything.destroy(everything.positions[:, 0] % 3 == n % 3)
            elif action == "kill" and picked:
                forget({picked.x})
                picked.destroy()
            else:
                parent = picked if action == "child" else None
                scene.spawn(Health(), position=(made, 0), parent=parent)
                model[made] = parent and parent.x
                made += 1
        assert scene.query(Health).positions[:, 0].tolist() == list(model)
        for entity in scene.query(Health):
            x, total = entity.x, 0
            while x is not None:
                x, total = model[x], total + x
            assert entity.world_position.x == total
