import gc
import shutil
import weakref
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.views import box_of, square

import tickwright as tw
from tickwright.assets.image import texture_of
from tickwright.assets.wgsl import ShaderMistake, Wgsl
from tickwright.frame.wire import FrameDecoder, FrameEncoder
from tickwright.game.runtime import runtime_of
from tickwright.graphics.sprite_effects import SpriteEffects
from tickwright.world.entity import world_of

EXAMPLES = Path(__file__).parents[2] / "examples" / "shaders"
SWAP = "return color.bgra;"


def near(*channels):
    return pytest.approx(channels, abs=2)


def test_a_shader_gets_straight_colours_before_light_and_flash(game, show, shader):
    invert = tw.Material(shader("return vec4f(1.0 - color.rgb, color.a);"))
    game.scene.ambient_light = "#808080"
    faint = tw.Image.from_array(np.full((8, 8, 4), (255, 0, 55, 128)))
    game.scene.spawn(tw.Sprite(faint, material=invert, lit=False), position=(10, 10))
    square(game.scene, (255, 0, 55), (30, 10), material=invert)
    square(game.scene, (255, 0, 55), (50, 10), material=invert, flash=0.5, flash_color="red")
    square(game.scene, (200, 200, 200), (70, 10), lit=False)
    square(game.scene, (255, 0, 127), (70, 10), material=invert, blend="multiply")
    square(game.scene, (90, 0, 0), (90, 10), screen=True)
    square(game.scene, (255, 0, 55), (90, 10), material=invert, blend="add", screen=True)
    row = show(game)[10, 10:100:20]
    expected = [(0, 128, 100), (0, 128, 100), (128, 64, 50), (0, 200, 100), (90, 255, 200)]
    assert np.abs(row - expected).max() <= 2


def test_uniforms_are_plain_names_even_those_that_wgsl_reserves(game, show, shader):
    body = "return vec4f(target.r * step + offset.y, step(0.5, b) * three.z, select(0.0, four.w, on), 1.0);"
    values = {
        "step": 0.5,
        "offset": (9, 0.2),
        "b": 1,
        "three": [0, 0, 0.4],
        "four": (0, 0, 0, 0.6),
        "on": True,
    }
    material = tw.Material(shader(body), target="#cc0000", **values)
    square(game.scene, "white", (10, 10), material=material)
    assert show(game)[10, 10] == near(153, 102, 153)
    game.scene.tween(material, "target", to="black", duration=0.2)
    game.scene.tween(material, "offset", to=(0, 0), duration=0.2)
    material.on = False
    assert show(game, seconds=0.1)[10, 10] == near(77, 102, 0)


def test_declared_uniforms_have_defaults_and_types(game, show, shader, caplog):
    above = "var<uniform> ink: Color = Color(1, 0.2, 0, 1); @group(0) @binding(0) var<uniform> n: i32;"
    material = tw.Material(shader("return vec4f(ink.rg, f32(n % 4) / 5.0, 1.0);", above))
    square(game.scene, "white", (10, 10), material=material)
    assert (material.ink, material.n) == (tw.Color(255, 51, 0), 0)
    assert show(game)[10, 10] == near(255, 51, 0)
    material.ink, material.n = (0, 128, 0), 7
    assert show(game)[10, 10] == near(0, 128, 153)
    material.n, material.inc = "red", 1
    assert show(game)[10, 10] == near(0, 128, 0) == show(game)[10, 10]
    assert len(caplog.records) == 2 and "Did you mean 'ink'?" in caplog.text and "type i32" in caplog.text


def test_uv_and_picture_cover_the_sprites_own_part_of_a_sheet(open_game, show, shader):
    game = open_game(texture_filter="nearest")
    sheet = np.full((30, 30, 4), (255, 0, 255, 255))
    sheet[10:14, 10:20], sheet[10:14, 15:20] = (0, 0, 60, 255), (0, 0, 200, 255)
    part = tw.Image.from_array(sheet).region((10, 10, 10, 4))
    material = tw.Material(shader("return vec4f(uv, picture(uv + vec2f(5.0 / picture_size.x, 0)).b, 1);"))
    for y, flip in ((0, False), (40, True)):
        sprite = tw.Sprite(part, size=(100, 20), pivot=(0, 0), material=material, flip_x=flip)
        game.scene.spawn(sprite, position=(0, y))
    picture = show(game)
    assert picture[0, 0] == near(1, 6, 200) == picture[40, 99]
    assert picture[19, 99] == near(254, 249, 0)


def test_extra_pictures_time_and_a_cameras_image(game, show, shader, tmp_path):
    Image.fromarray(np.array([[[10, 0, 0, 0], [200, 0, 0, 0]]], np.uint8)).save(tmp_path / "ramp.png")
    camera = game.scene.add_camera(size=(8, 8))
    camera.background, camera.layers = "#005000", [9]
    body = "return vec4f(sample_nearest(ramp, uv + 1.0).r, sample(seen, uv).g, time, 1);"
    square(
        game.scene, "white", (10, 10), material=tw.Material(shader(body), ramp="ramp.png", seen=camera.image)
    )
    assert show(game, seconds=0.2)[10, 7] == near(10, 80, 51)
    Image.new("RGB", (1, 1), (90, 0, 0)).save(tmp_path / "ramp.png")
    game.assets.reload("ramp.png")
    assert show(game, seconds=0.2)[10, 13] == near(90, 80, 102)


def test_sprites_with_one_shader_are_one_draw_call(game, show, shader, gpu):
    path = shader("return vec4f(level, color.gba);")
    shared = tw.Material(path, level=1)
    images = [None, *(tw.Image.from_array(np.full((3, 3, 4), alpha)) for alpha in (255, 100))]
    for n in range(90):
        material = shared if n % 2 else tw.Material(path, level=n / 100)
        sprite = tw.Sprite(images[n % 3], size=(2, 2), material=material, flash=n % 5 == 1, flash_color="red")
        game.scene.spawn(sprite, position=(n + 1, 3 * (n % 20) + 1))
    assert show(game)[30, 30, 0] == pytest.approx(77, abs=1)
    assert gpu.drawer.draw_calls == 1


def test_materials_that_no_sprite_has_are_let_go(game, show, shader):
    path = shader("return vec4f(level, 0, 0, 1);")
    square(game.scene, "white", (30, 10), material=tw.Material(path, level=0.2))
    sprite = square(game.scene, "white", (10, 10)).get(tw.Sprite)
    for n in range(201):
        sprite.material = tw.Material(path, level=n / 250)
        game.tick(0)
    assert show(game)[10, 10:31:20, 0].tolist() == near(204, 51)
    assert len(world_of(game.scene).subsystem(SpriteEffects)._number_of) < 70
    sprite.material = None
    assert show(game)[10, 10] == near(255, 255, 255)


def test_what_is_not_a_number_spoils_nothing_else(game, show, shader):
    material = tw.Material(
        shader("return vec4f(zero / zero, 1.0 / zero, 0.4, alpha / alpha);"), zero=0, alpha=1
    )
    gone = material.copy()
    gone.alpha = 0
    square(game.scene, (9, 9, 200), (60, 40), side=200)
    square(game.scene, "white", (10, 10), material=material)
    square(game.scene, "white", (30, 10), material=gone)
    game.scene.camera.effects = [tw.effects.Blur(1)]
    picture = show(game)
    assert picture[10, 10] == near(0, 255, 102) and picture[10, 30] == near(9, 9, 200) == picture[40, 60]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return colour;", "'colour' is not defined"),
        ("return color", "';' is missing"),
        ("return color + uv;", "vec4<f32> and vec2<f32>"),
        ("return uv;", "must return a value of the type"),
        ("return mix(color, color.rgb, 1.0);", "argument #2"),
        ("return shine(color);", "shine"),
        ("return (color;", "never closed"),
        ("var c = color; c.rgb = c.bgr; return c;", "one component at a time"),
    ],
)
def test_a_mistake_is_told_once_at_its_line_and_the_game_goes_on(game, show, shader, caplog, body, words):
    path = shader(body, "/* a /* nested */ comment */")
    square(game.scene, "red", (10, 10), material=tw.Material(path))
    game.scene.camera.effects = [tw.Material(path)]
    assert show(game)[10, 10] == near(255, 0, 0) == show(game)[10, 10]
    (said,) = [record.getMessage() for record in caplog.records]
    assert said.startswith(f"{path}:3: ") and words in said


@pytest.mark.parametrize(
    ("expression", "mixed"),
    [
        ("a && b < 1 || c", "'&&' and '||'"),
        ("h ^ h >> 13u", "'^' and '>>'"),
        ("u32(a) * 9u ^ b[0]", "'*' and '^'"),
        ("max(1, a & 3 | 4)", "'&' and '|'"),
        ("a << 1 + 1", "'<<' and '+'"),
        ("a < 1 == b", "'<' and '=='"),
        ("a & 1 == 0", "'&' and '=='"),
        ("(a && b) || !c || a + 1 < b >> 2 || a << 1 >= -b * 2", ""),
        ("a ^ -b ^ (c * 2) ^ *p ^ u32(1e-3); a += b & 1; a >>= b + 1; if a < b { a = a | 1; }", ""),
        ("array<vec2<u32>, 2>(a << 1, b + 1)[a & 1] & bitcast<u32>(b) & f(&a, texture_w < (b >> 1))", ""),
    ],
)
def test_operators_that_browsers_do_not_mix_are_a_mistake_everywhere(expression, mixed):
    source = f"fn effect(color: vec4f, uv: vec2f) -> vec4f {{\n let x = {expression};\n}}"
    if not mixed:
        assert Wgsl(source).defined == {"effect"}
        return
    with pytest.raises(ShaderMistake) as caught:
        Wgsl(source)
    assert caught.value.line == 2 and caught.value.cause.startswith(f"{mixed} need parentheses")


def test_a_shaders_own_names_do_not_replace_those_that_the_engine_uses(game, show, shader, caplog):
    above = "const floor = 0.2; fn mix(a: vec3f, b: vec3f, c: f32) -> vec3f { return b; }"
    material = tw.Material(shader("return vec4f(mix(color.rgb, vec3f(0, 1, floor), 0), 1);", above))
    square(game.scene, "red", (10, 10), material=material)
    assert show(game)[10, 10] == near(0, 255, 51) and not caplog.records


def test_a_reload_takes_a_good_shader_and_keeps_it_over_a_bad_one(game, show, shader, caplog):
    path = shader("return (;")
    square(game.scene, "red", (10, 10), material=tw.Material(path, level=0.4))
    assert show(game)[10, 10] == near(255, 0, 0)
    game.assets.reload(shader("return vec4f(0, level, 0, 1);"))
    assert show(game)[10, 10] == near(0, 102, 0)
    with pytest.raises(tw.AssetError, match=r"wgsl:3: a ';' is missing"):
        game.assets.reload(shader("return color"))
    game.assets.reload(shader("return uv;"))
    assert show(game)[10, 10] == near(0, 102, 0)
    assert "The last good version stays" in caplog.text
    game.assets.reload(shader("return vec4f(0, 0, level, 1);"))
    assert show(game)[10, 10] == near(0, 0, 102)


def test_bad_materials_are_refused_where_they_are_made(game):
    with pytest.raises(tw.AssetError, match=r"nowhere\.wgsl: there is no such file"):
        game.scene.spawn(tw.Sprite(material=tw.Material("nowhere.wgsl")))
    assert not len(game.scene.query(tw.Sprite))
    for value in (None, np.nan, [1] * 5, "blurple", ("a", "b")):
        with pytest.raises((TypeError, ValueError)):
            tw.Material("any.wgsl", amount=value)
    with pytest.raises(AttributeError, match="Did you mean 'amount'"):
        game.scene.tween(tw.Material("any.wgsl", amount=0), "amuont", to=1, duration=1)


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_a_shader_may_be_saved_as_people_do(game, show, shader, encoding, end):
    file = Path(shader(SWAP, "// Grüße"))
    file.write_bytes(file.read_text().replace("\n", end).replace("  ", "\xa0\u3000").encode(encoding))
    square(game.scene, "red", (10, 10), material=tw.Material(file))
    assert show(game)[10, 10] == near(0, 0, 255)


def test_materials_and_effects_cross_to_the_window(game, show, shader, gpu):
    material = tw.Material(shader("return color.bgra * sample(mask, uv);"), mask=tw.Image.from_array([[200]]))
    square(game.scene, "red", (10, 10), material=material, flash=0.2, flash_color="green")
    game.scene.camera.effects = [tw.effects.Vignette(), material, tw.effects.Bloom(threshold=0)]
    encoder, decoder = FrameEncoder(), FrameDecoder()
    for _ in range(2):
        direct = show(game)
        *_, packet = (
            decoder.decode(b"".join(each)) for each in encoder.encode(runtime_of(game).presenter.packet)
        )
        assert direct.any() and (gpu.render(packet)[..., :3] == direct).all()


def test_the_examples_outline_dissolve_and_swap(open_game, show, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "shaders")
    game = open_game(texture_filter="nearest")
    red = tw.Image.from_array(np.full((20, 20, 3), (255, 0, 0)))
    palette = tw.Image.from_array(
        [[(1, 2, 3), (255, 0, 0)], [(0, 0, 0), (0, 9, 0)], [(0, 0, 0), (0, 0, 255)]]
    )
    dissolve = tw.Material("shaders/dissolve.wgsl")
    materials = (
        tw.Material("shaders/outline.wgsl", width=2, line_color="yellow"),
        tw.Material("shaders/palette_swap.wgsl", palette=palette, row=2),
        dissolve,
    )
    for n, material in enumerate(materials):
        game.scene.spawn(tw.Sprite(red, material=material), position=(20 + 40 * n, 20))
    picture = show(game)
    assert box_of(picture, "yellow") == (8, 8, 24, 24) and box_of(picture[:, :40], "red") == (10, 10, 20, 20)
    assert box_of(picture, "blue") == (50, 10, 20, 20)
    assert (picture[10:30, 90:110] == (255, 0, 0)).all()
    left = []
    for dissolve.amount in (0.3, 0.6, 1):
        left.append(show(game)[:, 80:].any(axis=-1).sum())
    assert 400 > left[0] > left[1] > left[2] == 0


def test_a_saved_state_brings_back_flashes_materials_and_effects(game, show, shader):
    material = tw.Material(shader("return vec4f(level, color.gba);"), level=0.4)
    sprite = square(game.scene, "black", (60, 40), material=material, flash=0.2).get(tw.Sprite)
    grade = tw.effects.ColorGrade(hue=120)
    game.scene.camera.effects = [grade, material]
    before, state = show(game), game.capture()
    for saved in (state, tw.GameState.from_data(state.to_data())):
        sprite.material.level, sprite.flash, sprite.material = 1, 0.9, None
        game.scene.camera.effects.pop(0).hue = 0
        assert (show(game) != before).any()
        game.restore(saved)
        assert (show(game) == before).all() and sprite.material is game.scene.camera.effects[1]


def test_a_shader_may_use_the_rest_of_wgsl_and_names_that_the_engine_has_too(game, show, shader, caplog):
    above = """struct Draw { position: vec2<f32>, time: f32 }
        const LEVELS = array<f32, 2>(0.0, 0x1p-1);
        var<private> pages: i32 = 1;
        @group(0) @binding(7) var mask: texture_2d<f32>;
        fn sample(edges: Draw) -> f32 {
            switch pages { case 1, 2: { return edges.time; } default { return 0.0; } }
        }
        fn fragment(at: ptr<function, f32>) { loop { continuing { *at += 1e-1; break if *at > 0.35; } } }"""
    body = """var sum = fwidth(uv.x) * 0.0; if uv.x >= 0.0 { fragment(&sum); }
        let blue = LEVELS[pages] * textureLoad(mask, vec2(0), 0).b;
        return vec4<f32>(sum, sample(Draw(position, time)) * r, blue, color.a);"""
    values = {"position": (1, 2), "time": 0.4, "r": 2, "mask": tw.Image.from_array([[255]])}
    large = tw.Image.from_array(np.full((1100, 3, 3), 9))  # too large to share a page
    game.scene.spawn(tw.Sprite(large, material=tw.Material(shader(body, above), **values)), position=(10, 10))
    assert show(game)[10, 10] == near(102, 204, 128) and not caplog.records
    assert not Wgsl(Path(shader(body, above)).read_text()).undefined(values)


def test_a_cameras_image_or_a_part_of_it_is_an_extra_picture_for_earlier_cameras_too(game, show, shader):
    scene, path = game.scene, shader("return sample_nearest(seen, uv);")
    early, late = scene.add_camera(size=(20, 20)), scene.add_camera(size=(20, 20))
    early.position, late.position, late.background = (2000, 0), (1000, 0), "blue"
    dot = scene.spawn(tw.Sprite(size=(10, 10), color="red"), position=(1005, -5)).get(tw.Sprite)
    part = tw.Material(path, seen=late.image.region((10, 0, 10, 10)))
    scene.spawn(tw.Sprite(material=part), position=(2000, 0))
    scene.spawn(tw.Sprite(early.image), position=(10, 10))
    assert (show(game)[:20, :20] == (255, 0, 0)).all()
    dot.color, early.position, early.effects = "#00ff00", (3000, 0), [tw.Material(path, seen=late.image)]
    assert show(game)[5, 5:20:10].tolist() == [[0, 0, 255], [0, 255, 0]]
    early.effects = [part]
    assert (show(game)[:20, :20] == (0, 255, 0)).all()
    late.enabled = False
    assert not show(game).any()


def test_a_game_that_went_on_without_a_shader_can_be_restored(game, show, shader, caplog):
    material = tw.Material(shader("return sample(mask, uv);"), mask=tw.Image.from_array([[255]]))
    square(game.scene, "red", (10, 10), material=material)
    material.mask = "nowhere.png"
    game.scene.camera.effects.append(tw.Material(shader(SWAP, name="swap").replace("swap", "swop")))
    before, state = show(game), game.capture()
    assert "wgsl'? The game goes on without" in caplog.text
    for saved in (state, tw.GameState.from_data(state.to_data())):
        game.restore(saved)
        assert (show(game) == before).all()


@pytest.mark.parametrize("others", [0, 2])
def test_a_made_extra_picture_goes_with_the_last_sprite_that_has_it(game, show, shader, others):
    path, image = shader("return sample(mask, uv);"), tw.Image.from_array([[255]])
    entity = square(game.scene, "red", (10, 10), material=tw.Material(path, mask=image))
    for _ in range(others):
        square(game.scene, "red", (50, 10), material=tw.Material(path, mask=tw.Image.from_array([[90]])))
    assert show(game)[10, 10] == near(255, 255, 255)
    entity.destroy()
    texture = weakref.ref(texture_of(image))
    del entity, image
    for _ in range(4):  # so that no packet has it any more
        assert show(game)[10, 50, 0] == (90 if others else 0)
    gc.collect()
    assert texture() is None
