import numpy as np
import pytest
from support.fonts import ROBOTO
from support.pictures import SCENES, ball, packet, sprites, tiles

from tickwright.frame.looks import copy_looks
from tickwright.frame.packet import ChunkDraw, Stamp, Text, TextStyle
from tickwright.frame.resources import FontData, Texture
from tickwright.frame.wire import FrameDecoder, FrameEncoder, WireError
from tickwright.renderers import create_renderer


@pytest.fixture
def send():
    encoder, decoder = FrameEncoder(), FrameDecoder()

    def send(frame):
        messages = [b"".join(parts) for parts in encoder.encode(frame)]
        *others, received = map(decoder.decode, messages)
        assert all(other is None for other in others)
        return received, [len(message) for message in messages]

    send.held = decoder.resources
    return send


@pytest.mark.parametrize("name", SCENES)
def test_a_packet_draws_the_same_after_crossing(send, name):
    frame = SCENES[name]()
    with create_renderer("cpu") as renderer:
        assert np.array_equal(renderer.render(send(frame)[0]), renderer.render(frame))


def test_resources_cross_once_and_are_released_when_they_die(send):
    font = FontData(ROBOTO)
    frame = packet(ChunkDraw(tiles(2, 2, ball())), Text("a", np.float32(1), 2, TextStyle((font,))))
    assert (len(send(frame)[1]), len(send(frame)[1]), len(send(packet())[1])) == (4, 1, 1)
    assert len(send.held) == 3
    del frame
    send(packet())
    assert list(send.held) == [font.id]


def test_columns_are_not_copied_and_constant_ones_are_not_sent_again(send):
    batch = sprites(np.ones((1000, 2)), 4, layer=np.arange(1000))
    batch.looks = copy_looks(batch.looks)
    (parts,) = FrameEncoder().encode(packet(batch))
    assert np.shares_memory(np.frombuffer(parts[1], np.uint8), batch.positions)
    assert send(packet(batch))[1][0] > 48_000
    for before in ([sprites([(0, 0)], 1)], [], [sprites(np.zeros((0, 2)), 1)]):
        received, (size,) = send(packet(*before, batch))
        assert size < 9000
        assert np.array_equal(received.scenes[0].items[-1].looks, batch.looks)


def test_damaged_messages_are_refused():
    texture, frame = (b"".join(parts) for parts in FrameEncoder().encode(packet(Stamp(ball(), 0, 0, 1, 1))))
    with pytest.raises(WireError, match="never arrived"):
        FrameDecoder().decode(frame)
    for length in (0, 3, 9, len(texture) - 1):
        with pytest.raises(WireError):
            FrameDecoder().decode(texture[:length])


def test_textures_are_checked_and_cannot_be_written():
    with pytest.raises(ValueError, match="read-only"):
        ball().pixels[0] = 0
    with pytest.raises(ValueError, match="1 to 8192"):
        Texture(np.zeros((1, 8193, 4)))
