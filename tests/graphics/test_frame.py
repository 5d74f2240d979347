from pathlib import Path

import numpy as np
import pytest
from support.art import published, run, write_image
from support.fonts import ROBOTO

import tickwright as tw
from tickwright.frame.wire import FrameDecoder, FrameEncoder

CALLS = {
    "sprite": (None, (0, 0)),
    "sprites": (None, [(0, 0)]),
    "rect": ((0, 0, 1, 1),),
    "circle": ((0, 0), 1),
    "line": ((0, 0), (1, 1)),
    "polyline": ([(0, 0), (1, 1)],),
    "polygon": ([(0, 0), (1, 1), (0, 1)],),
    "text": ("hi", (0, 0)),
}


def paint(game, function):
    game.scene.spawn(type("Painter", (tw.Script,), {"draw": lambda self, frame: function(frame)})())


@pytest.mark.parametrize("name", CALLS)
def test_drawing_works_only_in_pre_render(game, name):
    frames, errors = [], []

    def draw(frame):
        frames.append(frame)
        getattr(frame, name)(*CALLS[name], layer=4, screen=True, blend="add")

    class Early(tw.System):
        def update(self):
            try:
                draw(frames[0]) if frames else None
            except RuntimeError as error:
                errors.append(str(error))

    paint(game, draw)
    game.scene.add_system(Early())
    run(game, 1)
    assert len(published(game).items) == 1
    assert len(errors) == 1 and "only in PreRender" in errors[0]
    with pytest.raises(RuntimeError, match="only in PreRender"):
        draw(frames[0])


def test_all_that_can_be_drawn_crosses_to_another_process(game):
    def draw(frame):
        for name, arguments in CALLS.items():
            getattr(frame, name)(*arguments)
        frame.sprites("a.png", np.ones((2, 2)), rotations=5, scales=[1, 2], colors=(1, 2, 3, 4))
        frame.circle(np.ones(2, np.float32), np.int64(3), np.array([1, 2, 3]), layer=np.int8(2))

    write_image("a.png")
    paint(game, draw)
    game.scene.ambient_light = "gray"
    parts = tw.Sprite("a.png"), tw.Text("a"), tw.Light(), tw.ShadowCaster(), tw.ParticleEmitter(burst=2)
    game.scene.spawn(*parts)
    sent, decoder = published(game), FrameDecoder()
    messages = FrameEncoder().encode(game._runtime.presenter.frames.latest)
    received = [decoder.decode(b"".join(message)) for message in messages][-1].scenes[0]
    assert [type(item) for item in received.items] == [type(item) for item in sent.items]
    assert len(received.items) == 13 and received.lights == sent.lights != []


def test_arrays_are_copied_when_drawn(game):
    points = np.zeros((3, 2), np.float32)
    paint(game, lambda frame: (frame.sprites(None, points), frame.polygon(points)))
    sprites, polygon = published(game).items
    points += 1
    assert not sprites.positions.any() and not polygon.points.any()


def test_text_is_measured_at_any_time(game):
    frame = game._runtime.presenter.frame
    one = frame.measure_text("Hello there", size=20)
    assert frame.measure_text("Hello there", size=40) == pytest.approx(one * 2)
    wrapped = frame.measure_text("Hello there", size=20, wrap=one.x - 1)
    assert wrapped.x < one.x and wrapped.y == pytest.approx(2 * one.y)
    Path("f.ttf").write_bytes(ROBOTO)
    assert frame.measure_text("Hello there", font="f.ttf", size=20) == one
    assert tw.Text("Hello there", size=20).measure() == one


def test_a_text_component_is_rebuilt_only_when_it_changes(game):
    still, moving = (game.scene.spawn(tw.Text(text)) for text in "ab")
    before = published(game).items
    moving.move(3, 4)
    game.scene.spawn(tw.Text("c")).destroy()
    after = published(game).items
    assert after[0] is before[0] and (after[1].x, before[1].x) == (3, 0)
    still.get(tw.Text).text, still.get(tw.Text).opacity = 42, 0.5
    moving.get(tw.Text).visible = False
    assert [(item.text, item.color.a) for item in published(game).items] == [("42", 128)]


def test_a_missing_font_is_refused_at_once(game):
    with pytest.raises(tw.AssetError, match=r"gone\.ttf"):
        game.scene.spawn(tw.Text("a", font="gone.ttf"))
    text = game.scene.spawn(tw.Text("a")).get(tw.Text)
    with pytest.raises(tw.AssetError, match=r"gone\.ttf"):
        text.font = "gone.ttf"
    assert text.font is None and len(published(game).items) == 1
