import queue
import threading

import numpy as np
import pytest

from tickwright.frame.compare import looks_the_same
from tickwright.frame.packet import Box, Packet, Polygon, ScenePacket
from tickwright.frame.triple_buffer import TripleBuffer
from tickwright.frame.viewport import Viewport
from tickwright.ui.render_thread import RenderThread


def packet(number, x=None, corner=0):
    points = np.array([[0, 0], [5, corner], [0, 5]], np.float32)
    items = [Box(number if x is None else x, 0, 1, 1), Polygon(points)]
    return Packet(Viewport.of(None, 4, 4), [ScenePacket(items=items)], number)


class Renderer:
    description = "fake"

    def __init__(self):
        self.began = queue.Queue()
        self.go = threading.Semaphore(0)
        self.threads = set()
        self.closed = False

    def render(self, packet):
        self.threads.add(threading.current_thread())
        self.began.put(packet.number)
        self.go.acquire()
        if packet.number < 0:
            raise ValueError("lost")
        return np.full((4, 4, 4), packet.number, np.uint8)

    def close(self):
        self.closed = True


@pytest.fixture
def running():
    frames, renderer, news = TripleBuffer(), Renderer(), queue.Queue()
    thread = RenderThread(frames, lambda: renderer, lambda: news.put(None))
    thread.start()
    news.get(timeout=30)
    yield frames, renderer, thread, news
    renderer.go.release(100)
    thread.stop()
    assert renderer.closed


def test_a_slow_renderer_holds_nobody_up_and_then_draws_the_newest(running):
    frames, renderer, thread, news = running
    thread.set_visible(True)
    frames.publish(packet(1))
    assert renderer.began.get(timeout=30) == 1
    for number in range(2, 10):
        frames.publish(packet(number))
    renderer.go.release(2)
    assert renderer.began.get(timeout=30) == 9
    news.get(timeout=30), news.get(timeout=30)
    assert thread.take()[0, 0, 0] == 9
    assert thread.take() is None
    assert threading.current_thread() not in renderer.threads


def test_a_hidden_window_draws_nothing_and_the_newest_frame_when_it_returns(running):
    frames, renderer, thread, _ = running
    for number in range(1, 50):
        frames.publish(packet(number))
    thread.set_visible(True)
    assert renderer.began.get(timeout=30) == 49


def test_an_error_costs_one_frame(running):
    frames, renderer, thread, news = running
    thread.set_visible(True)
    renderer.go.release(2)
    frames.publish(packet(-1))
    news.get(timeout=30)
    assert str(thread.take_error()) == "lost"
    frames.publish(packet(2))
    news.get(timeout=30)
    assert thread.take()[0, 0, 0] == 2


def test_frames_that_differ_only_by_number_look_the_same():
    assert looks_the_same(packet(2, x=0), packet(1, x=0))
    assert not looks_the_same(packet(2, x=1), packet(1, x=0))
    assert not looks_the_same(packet(2, x=0, corner=1), packet(1, x=0))
    assert not looks_the_same(packet(1), None)
