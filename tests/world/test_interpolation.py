import pytest
from support.frames import run, script

import tickwright as tw


class Walker(tw.Script):
    def fixed_update(self):
        self.entity.move(120 * self.time.delta_time, 0)


def drawn(entity):
    """Where it is drawn, by the single path and the vectorised one, which must agree."""
    in_bulk = entity._world.drawn(entity._world.rows_with()).positions[
        list(entity.scene.query()).index(entity)
    ]
    assert tuple(in_bulk) == pytest.approx(entity.drawn_position)
    return entity.drawn_position.x


def test_drawn_between_the_last_two_steps(game):
    entity = game.scene.spawn(Walker())
    game.tick(2.25 / 60)
    assert (entity.interpolate, entity.x, drawn(entity)) == (True, 4, pytest.approx(2.5))
    entity.interpolate = False
    assert drawn(entity) == 4
    game.tick(1 / 60)
    assert drawn(entity) == 6


def test_off_by_default_without_a_fixed_update(game):
    game.scene.spawn(Walker())
    plain = game.scene.spawn()
    game.scene.spawn(script(fixed_update=lambda self: plain.move(2, 0)))
    game.tick(1.5 / 60)
    assert (plain.interpolate, drawn(plain)) == (False, 2)
    plain.interpolate = True
    game.tick(1 / 60)
    assert drawn(plain) == pytest.approx(3)


def test_a_slow_display_draws_even_motion(game):
    entity, places = game.scene.spawn(Walker()), []
    for _ in range(1100):
        game.tick(1001 / 60000)
        places.append(entity.drawn_position.x)
    assert [b - a for a, b in zip(places, places[1:], strict=False)] == pytest.approx([2.002] * 1099)  # noqa: RUF007


def test_a_teleport_in_a_step_does_not_streak(game):
    entity = game.scene.spawn(
        script(fixed_update=lambda self: self.time.step_count == 2 and self.entity.teleport(1000, 0)),
        position=(10, 0),
    )
    child = game.scene.spawn(position=(1, 0), parent=entity)
    game.tick(2.3 / 60)
    assert (drawn(entity), drawn(child)) == (1000, 1001)


def test_a_move_outside_a_step_does_not_streak(game):
    entity = game.scene.spawn(Walker())
    game.tick(2.3 / 60)
    entity.x = 500
    assert drawn(entity) == 500


def test_spawning_and_placing_does_not_streak(game):
    made = []

    def spawn(self):
        made.append(self.scene.spawn(Walker()))
        made[-1].x = 300

    game.scene.spawn(script(fixed_update=spawn))
    placed = game.scene.spawn(script(on_start=lambda s: s.entity.move(200, 0), fixed_update=lambda s: None))
    game.tick(1.3 / 60)
    assert (drawn(made[0]), drawn(placed)) == (300, 200)


def test_rotation_takes_the_short_way(game):
    entity = game.scene.spawn(script(fixed_update=lambda self: setattr(self.entity, "rotation", 10)))
    entity.rotation = 350
    game.tick(1.5 / 60)
    assert game.scene._world.drawn(slice(0, 1)).rotations[0] == pytest.approx(0)


def test_the_drawn_rotation_lies_between_two_steps_and_includes_the_parents(game):
    class Turner(tw.Script):
        def fixed_update(self):
            self.entity.rotation += 10

    child = game.scene.spawn(parent=game.scene.spawn(Turner()))
    child.rotation = 90
    game.tick(2.5 / 60)
    assert child.drawn_rotation == pytest.approx(105)


def test_a_suspended_scene_holds_still(game):
    entity = game.scene.spawn(Walker())
    game.tick(1.5 / 60)
    game.scene.suspend()
    run(game, 3, fps=144)
    assert drawn(entity) == pytest.approx(1)


def test_a_batch_can_be_interpolated(game):
    batch = game.scene.spawn_many([(0, 0), (10, 0)])
    batch.set_interpolate(True)
    game.every_steps(1, lambda: batch.positions.__iadd__((4, 0)))
    game.tick(1.5 / 60)
    assert [drawn(entity) for entity in batch] == pytest.approx([2, 12])


def test_a_plain_entity_between_smooth_ones_is_drawn_where_it_is(game):
    first, middle, last = (game.scene.spawn(Walker()) for _ in range(3))
    game.tick(1.5 / 60)
    middle.interpolate = False
    game.tick(1 / 60)
    assert [drawn(entity) for entity in (first, middle, last)] == pytest.approx([3, 4, 3])
    middle.interpolate = True
    assert drawn(middle) == 4
    game.tick(1 / 60)
    assert drawn(middle) == pytest.approx(5)


def test_an_entity_that_turns_smooth_within_a_step_does_not_streak(game):
    entity = game.scene.spawn()

    def launch():
        entity.move(50, 0)
        entity.interpolate = True

    game.every_steps(1, launch)
    game.tick(1.5 / 60)
    assert drawn(entity) == 50
    game.tick(1 / 60)
    assert drawn(entity) == pytest.approx(75)
