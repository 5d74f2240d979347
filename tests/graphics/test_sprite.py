import gc
import tracemalloc
import weakref

import numpy as np
import pytest
from support.art import BLUE, GREEN, RED, columns, run, sheet_data, shown_color, write_image, write_sheet

import tickwright as tw
from tickwright.frame import looks

VALUES = {
    "size": (10.1, 20.2),
    "color": (1, 2, 3, 200),
    "opacity": 0.3,
    "flip_x": True,
    "flip_y": True,
    "pivot": (0.1, 1.0),
    "layer": -3,
    "y_sort": True,
    "blend": "add",
    "region": (1, 0, 2, 2),
    "lit": False,
    "screen": True,
}


def read(sprite):
    return {name: getattr(sprite, name) for name in VALUES}


@pytest.mark.parametrize("way", ["arguments", "before", "after", "batch", "moved"])
def test_every_attribute_reads_back_and_reaches_the_frame(game, way):
    path = write_image("a.png")
    sprite = tw.Sprite(path, **({} if way in ("before", "after") else VALUES))
    if way == "after":
        game.scene.spawn(sprite)
        run(game, 1)
    if way in ("before", "after"):
        for name, value in VALUES.items():
            setattr(sprite, name, value)
    assert read(sprite) == VALUES
    if way == "batch":
        sprite = game.scene.spawn_many([(0, 0)], sprite)[0].get(tw.Sprite)
    elif way != "after":
        game.scene.spawn(sprite)
    if way == "moved":
        sprite.entity.remove(sprite)
        game.scene.spawn().add(sprite)
    assert read(sprite) == VALUES and sprite.image == path
    (look,) = columns(game).looks
    assert (look["tint"].tolist(), look["source"].tolist(), look["layer"]) == (
        [1, 2, 3, 60],
        [1, 0, 2, 2],
        -3,
    )
    assert [*look["size"], *look["pivot"]] == pytest.approx([10.1, 20.2, 0.1, 1])
    flags = looks.FLIP_X | looks.FLIP_Y | looks.Y_SORT | looks.ADDITIVE | looks.UNLIT | looks.SCREEN
    assert look["flags"] == flags


def test_size_follows_the_image_unless_it_was_given(game):
    sprite = game.scene.spawn(tw.Sprite(write_image("a.png"))).get(tw.Sprite)
    assert sprite.size == (4, 2)
    sprite.image = write_image("b.png", (6, 6), BLUE)
    assert (sprite.size, shown_color(game)) == ((6, 6), BLUE)
    sprite.size = (1, 1)
    sprite.image = "a.png"
    assert sprite.size == (1, 1)
    sprite.size = None
    assert sprite.size == (4, 2)


def test_a_missing_image_leaves_nothing_changed(game):
    with pytest.raises(tw.AssetError, match=r"gone\.png"):
        game.scene.spawn(tw.Sprite("gone.png"))
    with pytest.raises(tw.AssetError, match=r"gone\.png"):
        game.scene.spawn_many([(0, 0)], tw.Sprite("gone.png"))
    assert len(game.scene.query()) == 0
    sprite = game.scene.spawn(tw.Sprite(write_image("a.png"))).get(tw.Sprite)
    with pytest.raises(tw.AssetError):
        sprite.image = "gone.png"
    assert (sprite.image, shown_color(game)) == ("a.png", RED)


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"size": 5}, "Sprite.size must be two numbers"),
        ({"size": (1, float("nan"))}, "Sprite.size must be a number from"),
        ({"color": "redd"}, "Did you mean 'red'"),
        ({"layer": 1.5}, "whole number"),
        ({"layer": 2**40}, "to 1,000,000,000"),
        ({"blend": "additive"}, "'alpha' or 'add'"),
        ({"opacity": float("nan")}, "Sprite.opacity"),
        ({"image": (16, 16)}, "a path or a tw.Image"),
    ],
)
def test_mistakes_are_refused_where_they_are_made(wrong, message):
    with pytest.raises((TypeError, ValueError), match=message):
        tw.Sprite(**wrong)


def test_lists_do_for_tuples(game):
    assert tw.Sprite(size=[1, 2], color=[1, 2, 3], pivot=np.zeros(2)).color == (1, 2, 3, 255)


def test_frames_and_slices_of_a_sheet_by_path(game):
    write_sheet()
    for suffix in ("", "#1", "#hero 2.aseprite"):
        game.scene.spawn(tw.Sprite("art/hero.json" + suffix))
    assert [shown_color(game, index) for index in range(3)] == [RED, GREEN, BLUE]
    for part in ("9", "nobody"):
        with pytest.raises(tw.AssetError, match=r"art/hero\.json has"):
            game.scene.spawn(tw.Sprite(f"art/hero.json#{part}"))


@pytest.mark.parametrize(("flip", "left"), [(False, 2), (True, -8)])
def test_a_trimmed_frame_is_drawn_where_the_whole_one_would_be(game, flip, left):
    data = sheet_data()
    data["frames"][0] |= {"spriteSourceSize": {"x": 5, "y": 0}, "sourceSize": {"w": 8, "h": 8}}
    game.scene.spawn(tw.Sprite(write_sheet(data), size=(16, 16), flip_x=flip))
    (look,) = columns(game).looks
    assert [*look["size"], *(-look["pivot"] * look["size"])] == pytest.approx([6, 8, left, -8])


def test_only_visible_sprites_are_published_in_the_order_of_spawning(game):
    entities = [game.scene.spawn(tw.Sprite(visible=x != 1), position=(x, 0)) for x in range(5)]
    game.scene.spawn(position=(9, 9))
    entities[3].destroy()
    assert columns(game).positions[:, 0].tolist() == [0, 2, 4]
    entities[1].get(tw.Sprite).visible = True
    assert columns(game).positions[:, 0].tolist() == [0, 1, 2, 4]


def test_a_published_frame_never_changes_and_unchanged_looks_are_shared(game):
    entity = game.scene.spawn(tw.Sprite(color="red"), position=(1, 2))
    first = columns(game)
    entity.move(5, 5)
    assert columns(game).looks is first.looks
    entity.get(tw.Sprite).color = "blue"
    assert tuple(columns(game).looks["tint"][0]) == BLUE
    assert (tuple(first.looks["tint"][0]), first.positions.tolist()) == (RED, [[1, 2]])


@pytest.mark.parametrize("with_hole", [False, True])
def test_batch_columns(game, with_hole):
    batch = game.scene.spawn_many(np.zeros((3 + with_hole, 2)), tw.Sprite(size=(2, 2), flip_y=True))
    if with_hole:
        batch.destroy([1])
    run(game, 1)
    batch.column(tw.Sprite, "color")[:, 0] = [10, 20, 30]
    batch.column(tw.Sprite, "size")[2] *= 3
    batch.column(tw.Sprite, "layer")[:] = [7, 8, 9]
    batch.column(tw.Sprite, "flip_x")[2] = True
    batch.column(tw.Sprite, "visible")[1] = False
    assert batch.column(tw.Sprite, "flip_y").all()
    opacities = batch.column(tw.Sprite, "opacity")
    run(game, 1)
    opacities[:] = [np.nan, 1, 0.5]
    shown = columns(game).looks
    assert shown["tint"].tolist() == [[10, 255, 255, 0], [30, 255, 255, 128]]
    assert (shown["size"].tolist(), shown["layer"].tolist()) == ([[2, 2], [6, 6]], [7, 9])
    assert shown["flags"].tolist() == [looks.FLIP_Y, looks.FLIP_X | looks.FLIP_Y]
    last = batch[2].get(tw.Sprite)
    assert (last.size, last.flip_x, last.opacity, batch[1].get(tw.Sprite).visible) == (
        (6, 6),
        True,
        0.5,
        False,
    )
    for _ in range(2):
        assert game.scene.spawn(tw.Sprite(flip_x=True)).get(tw.Sprite).flip_x
        assert game.scene.spawn(tw.Sprite()).get(tw.Sprite).visible
    with pytest.raises(KeyError, match="Did you mean 'color'"):
        batch.column(tw.Sprite, "colour")


def test_looks_follow_their_entities_when_rows_are_renumbered(game):
    kept = []
    for layer in range(700):
        entity = game.scene.spawn(tw.Sprite(layer=layer, opacity=0.5 if layer == 100 else 1))
        kept.append(entity) if layer % 100 == 0 else entity.destroy()
    assert columns(game).looks["layer"].tolist() == list(range(0, 700, 100))
    assert [entity.get(tw.Sprite).opacity for entity in kept] == [1, 0.5, 1, 1, 1, 1, 1]


def test_a_destroyed_sprite_raises(game):
    entity = game.scene.spawn(tw.Sprite(), name="hero")
    sprite = entity.get(tw.Sprite)
    entity.destroy()
    with pytest.raises(tw.DestroyedError, match="hero"):
        sprite.color = "red"


@pytest.mark.parametrize(("name", "to"), [("opacity", 0.1), ("size", (0.3, 7.7)), ("color", (1, 2, 3, 4))])
def test_tweens_end_exactly(game, name, to):
    sprite = game.scene.spawn(tw.Sprite()).get(tw.Sprite)
    game.tween(sprite, name, to=to, duration=0.2, easing=tw.easing.back_out)
    run(game, 12)
    assert getattr(sprite, name) == to


def test_images_that_no_sprite_shows_are_let_go(game):
    sprite, textures = game.scene.spawn(tw.Sprite()).get(tw.Sprite), []
    for shade in range(40):
        sprite.image = image = tw.Image.from_array([[shade]])
        textures.append(weakref.ref(image._texture))
        assert shown_color(game)[0] == shade
    assert sum(texture() is not None for texture in textures) <= 2


def test_a_sprite_in_a_batch_takes_under_400_bytes(game):
    run(game, 1)
    tracemalloc.start()
    game.scene.spawn_many(np.zeros((20_000, 2)), tw.Sprite(size=(4, 4), opacity=0.5))
    run(game, 3)
    used = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert 100 < used / 20_000 < 400


def test_steady_frames_leave_no_cycles(game):
    class Painter(tw.Script):
        def draw(self, frame):
            self.entity.move(1, 0)
            frame.text("hi", (0, 0))
            frame.sprite("art/hero.png", (0, 0))
            self.entity.get(tw.Animator).play("idle" if self.time.frame_count % 30 < 5 else "walk")

    parts = tw.Animator(write_sheet()), tw.Text("a"), tw.Light(), tw.ParticleEmitter(rate=100)
    game.scene.camera.follow(game.scene.spawn(Painter(), *parts, tw.ShadowCaster()), smoothing=0.1)
    game.scene.ambient_light = "#202020"
    run(game, 30)
    while gc.collect():  # what a finalizer lets go of takes another round
        pass
    gc.disable()
    try:
        run(game, 200)
        assert gc.collect() == 0
    finally:
        gc.enable()
