"""A colour whose channels run from 0 to 1 is an error wherever one is taken, and never silently black."""

import colorsys
import json

import numpy as np
import pytest
from support.art import run

import tickwright as tw


def drawing(call):
    def take(game, color):
        caught = []

        class Painter(tw.Script):
            def draw(self, frame):
                try:
                    call(frame, color)
                except ValueError as error:
                    caught.append(error)

        painter = game.scene.spawn(Painter())
        run(game, 1)
        painter.destroy()
        if caught:
            raise caught[0]

    return take


def column(game, color):
    game.scene.spawn_many([(0, 0)], tw.Sprite()).column(tw.Sprite, "color")[:, : len(color)] = color


TAKERS = {
    "parse": lambda game, color: tw.Color.parse(color),
    "lerp": lambda game, color: tw.Color(0, 0, 0).lerp(color, 0.5),
    "Sprite": lambda game, color: tw.Sprite(color=color),
    "sprite.color": lambda game, color: setattr(tw.Sprite(), "color", color),
    "Text": lambda game, color: tw.Text(color=color),
    "Light": lambda game, color: tw.Light(color=color),
    "particles": lambda game, color: tw.ParticleEmitter(color=color),
    "particle stops": lambda game, color: tw.ParticleEmitter(color=["red", color]),
    "ambient": lambda game, color: setattr(game.scene, "ambient_light", color),
    "tween": lambda game, color: game.tween(tw.Sprite(), "color", to=color, duration=1),
    "column": column,
    "rect": drawing(lambda frame, color: frame.rect((0, 0, 1, 1), color)),
    "sprites": drawing(lambda frame, color: frame.sprites(None, [(0, 0)], colors=[(*color, 255)[:4]])),
}


@pytest.mark.parametrize("taker", TAKERS)
@pytest.mark.parametrize(
    ("color", "meant"),
    [
        ((1.0, 1.0, 1.0), "255, 255, 255"),
        ((1, 0.5, 0), "255, 128, 0"),
        ((0.2, 0.4, 0.6, 1.0), "51, 102, 153, 255"),
    ],
)
def test_it_is_refused_with_the_right_form(game, taker, color, meant):
    TAKERS[taker](game, (1, 1, 1))  # equal to the floats, so a cache could answer for them
    with pytest.raises(ValueError, match=rf"0 to 255.*\({meant}"):
        TAKERS[taker](game, color)


def test_settings_and_files_refuse_it(game, tmp_path):
    with pytest.raises(ValueError, match=r"clear_color .* 0 to 255"):
        tw.Settings(clear_color=(1.0, 1.0, 1.0))
    entity = {"id": "a", "components": [{"type": "Sprite", "color": [1.0, 0.5, 0]}]}
    (tmp_path / "a.json").write_text(json.dumps({"version": 1, "entities": [entity]}))
    with pytest.raises(tw.ConfigError, match=r"a\.json.*0 to 255"):
        game.scene.spawn_prefab("a.json")


def test_a_colour_from_colorsys_is_refused():
    for hue in np.linspace(0, 1, 23):
        with pytest.raises(ValueError, match="0 to 255"):
            tw.Color.parse(colorsys.hsv_to_rgb(hue, 0.7, 1.0))


def test_computed_floats_fade_all_the_way_to_black():
    fades = [np.linspace(0, 1, steps + 1) ** power for steps in (7, 60, 100, 144, 1000) for power in (1, 2)]
    for share in np.concatenate([*fades, 0.9 ** np.arange(200)]).tolist():
        for color in [(255 * share, 128 * share, 0.0), (255 * share,) * 3]:
            assert tw.Color.parse(color).r == round(255 * share)
    for alpha in np.arange(0, 4, 0.5):
        assert (
            tw.Color.parse((0, 0, 0, alpha)).a == tw.Color.parse((255.0, 9.0, 0.0, alpha)).a == round(alpha)
        )
