import socket

import pytest
from support.x11 import wait_until

from tickwright.frame.packet import Packet
from tickwright.frame.viewport import Viewport
from tickwright.link import socket_channel
from tickwright.link.socket_channel import SocketChannel


def frame(number, fade=0.0):
    return Packet(Viewport.of(None, 8, 8), number=number, fade=fade)


@pytest.fixture
def ends():
    game, window = map(SocketChannel, socket.socketpair())
    game.open(lambda message: None)
    window.open(lambda message: None)
    game.send_frame(frame(1))
    assert window.frames.wait().number == 1
    yield game, window
    game.close()
    window.close()


def test_a_still_frame_is_held_back_and_a_changed_one_is_not(ends, monkeypatch):
    game, window = ends
    monkeypatch.setattr(socket_channel, "STILL_SECONDS", 1e6)
    game.send_frame(frame(2))
    wait_until(lambda: game._held_back is not None)
    game.send_frame(frame(3, fade=0.5))
    assert window.frames.wait().number == 3 and game._frames_sent == 2


def test_the_last_still_frame_arrives_in_the_end(ends):
    game, window = ends
    game.send_frame(frame(2))
    assert window.frames.wait().number == 2
