"""One set of tests for the link in one process and over a socket. The test's thread plays the UI."""

import gc
import socket
import threading
import weakref

import numpy as np
import pytest
from support import crossing_types
from support.crossing_types import NoCoins, Score, Won, add, fail, get_scene, note, raise_error

import tickwright as tw
from tickwright.crossing.ui import set_fullscreen
from tickwright.frame.resources import Texture
from tickwright.host.frame_runner import FrameRunner
from tickwright.host.window_link import WindowLink
from tickwright.input.events import KeyChanged
from tickwright.link import channel as channels
from tickwright.link.channel import LocalChannel, Mailbox, Message
from tickwright.link.port import CommandError, Port
from tickwright.link.socket_channel import SocketChannel
from tickwright.pacing.pacer import Unpaced

TIMEOUT = 20


class Rig:
    """Both ends of a link. `sync` waits until all that either end has sent has arrived."""

    def __init__(self, game, remote):
        self.game, self.remote = game, remote
        ends = map(SocketChannel, socket.socketpair()) if remote else LocalChannel.pair()
        self.game_end, self.window_end = ends
        self.bell = threading.Event()
        self.loop = FrameRunner(game, Unpaced(game.settings), self)
        self.link = WindowLink(self.loop, self.game_end)
        self.port = Port(self.window_end, game.settings, None)
        self.told_to_end = threading.Event()
        self._arrived = threading.Semaphore(0)
        for end in (self.link, self.port):
            end._receive = self._spy(end._receive)
        self.link.open(self.told_to_end.set)

    def _spy(self, receive):
        return lambda message: self._arrived.release() if message.name == "+sync" else receive(message)

    def now(self):
        return 0.0

    def wake(self):
        self.bell.set()

    def start(self):
        self.port.start(self.bell.set)
        return self

    def sync(self):
        for end in (self.port, self.link):
            end.send("sync", newest_only=True)
            assert self._arrived.acquire(timeout=TIMEOUT)

    def pump(self):
        self.sync()
        self.port.pump()

    def frame(self, count=1):
        self.sync()
        self.loop.run_calls()
        for _ in range(count):
            self.loop.tick(1 / 60)
        self.pump()

    def pump_until_ended(self):
        while not self.port.ended:
            assert self.bell.wait(TIMEOUT)
            self.bell.clear()
            self.port.pump()


@pytest.fixture(params=[False, True], ids=["in-process", "socket"])
def unstarted(request, game):
    crossing_types.calls.clear()
    rig = Rig(game, request.param)
    yield rig
    rig.link.close()
    rig.port.close()


@pytest.fixture
def rig(unstarted):
    return unstarted.start()


def arguments():
    return [args for args, _ in crossing_types.calls]


def test_posts_run_in_order_on_the_ui_thread(rig):
    poster = threading.Thread(target=lambda: [rig.game.ui.post(note, n, Won(n)) for n in range(50)])
    poster.start()
    poster.join()
    rig.sync()
    assert crossing_types.calls == []
    rig.pump()
    assert crossing_types.calls == [((n, Won(n)), threading.current_thread().name) for n in range(50)]


def test_an_error_on_the_ui_thread_is_logged_and_counted(rig, caplog):
    rig.game.ui.post(fail)
    rig.game.ui.post(note, "next")
    rig.pump()
    rig.sync()
    assert arguments() == [("next",)]
    assert caplog.text.count("fail failed at") == 1
    assert rig.link.window_failed


def test_only_data_crosses_to_another_process(rig):
    game = rig.game
    attempts = {
        "own process.*module-level function.*lambda": lambda: game.ui.post(lambda: None),
        "module-level function": lambda: tw.ViewState(game.ui, 0).subscribe([].append),
        "must be data, but in argument 2, the Scene is not data": lambda: game.ui.post(note, 1, game.scene),
        "add can be given only data": lambda: rig.port.post(add, object(), 1),
        "an event must be data": lambda: rig.port.enqueue(object()),
    }
    for words, attempt in attempts.items():
        if rig.remote:
            with pytest.raises(TypeError, match=words):
                attempt()
        else:
            attempt()


def test_a_frozen_ui_is_told_once_with_the_newest(rig):
    state, watched = tw.ViewState(rig.game.ui, Score(0)), []
    state.subscribe(note)
    rig.pump()
    rig.port.watch(Score, watched.append)
    for points in range(1, 121):
        state.publish(Score(points))
        rig.loop.tick(1 / 60)
    rig.pump()
    rig.pump()
    assert arguments() == [(Score(120),)]
    assert watched == [Score(0), Score(120)]
    assert rig.game.time.step_count == 120


def test_a_cancelled_handler_or_watcher_hears_nothing_more(rig):
    state, watched = tw.ViewState(rig.game.ui, Score(0)), []
    subscription = state.subscribe(note)
    cancel = rig.port.watch(Score, watched.append)
    state.publish(Score(1))
    subscription.cancel()
    cancel()
    rig.pump()
    assert arguments() == watched == []
    assert rig.port.value(Score) == Score(1)
    assert rig.port.value(Won) is None


def test_the_newest_snapshot_of_a_type_comes_from_any_view_state(unstarted):
    one, _ = tw.ViewState(unstarted.game.ui, Score(1)), tw.ViewState(unstarted.game.ui, Score(2))
    rig = unstarted.start()
    rig.pump()
    assert rig.port.value(Score) == Score(2)
    one.publish(Score(3))
    rig.pump()
    assert rig.port.value(Score) == Score(3)


def test_input_and_events_reach_the_next_frame(rig):
    events = []
    rig.game.events.subscribe(Won, events.append)
    rig.port.send_input(KeyChanged(tw.Key.A, True))
    rig.port.enqueue(Won(2))
    rig.frame()
    assert rig.game.input.was_pressed(tw.Key.A)
    assert events == [Won(2)]


def test_an_invoke_gives_the_result_from_the_game_thread(rig):
    future = rig.port.invoke(add, 2, 3)
    rig.pump()
    assert not future.done()
    rig.frame()
    assert future.result(0) == (5, True)


def test_an_invoke_gives_the_error_and_a_post_logs_it(rig, caplog):
    coins, key, fussy = (rig.port.invoke(raise_error, kind) for kind in ("coins", "key", "fussy"))
    scene = rig.port.invoke(get_scene)
    rig.frame()
    assert (type(coins.exception(0)), coins.exception(0).args) == (NoCoins, ("none left", 3))
    assert repr(key.exception(0)) == "KeyError('door')"
    assert "1 and 2" in str(fussy.exception(0))
    if rig.remote:
        assert isinstance(fussy.exception(0), CommandError)
        assert "get_scene must return data" in str(scene.exception(0))
    assert caplog.records == []
    rig.port.post(raise_error, "coins")
    rig.frame()
    assert ["raise_error failed" in record.getMessage() for record in caplog.records] == [True]


def test_a_function_that_is_not_a_command_is_refused(rig):
    with pytest.raises(TypeError, match=r"@tw\.command"):
        rig.port.post(note)


def test_the_end_of_the_game_delivers_what_waits_and_fails_invokes(rig):
    ended = []
    rig.port.on_ended.append(lambda: ended.append(arguments()))
    pending = rig.port.invoke(add, 1, 2)
    rig.game.ui.post(note, "goodbye")
    rig.link.close()
    rig.pump_until_ended()
    assert ended == [[("goodbye",)]]
    for future in (pending, rig.port.invoke(add, 1, 2)):
        assert isinstance(future.exception(0), tw.GameClosedError)
    assert rig.port.frames.wait(TIMEOUT) is None
    assert rig.port.frames.closed


@pytest.mark.parametrize("how", ["quit", "close"])
def test_a_window_that_quits_or_dies_ends_the_game(rig, how):
    getattr(rig.port, how)()
    assert rig.told_to_end.wait(TIMEOUT)
    rig.game.ui.post(note, "nobody is there")
    rig.loop.tick(1 / 60)


def test_the_window_follows_title_fullscreen_and_pacing(rig):
    states = []
    rig.port.on_state.append(states.append)
    rig.frame(2)
    rig.game.ui.title, rig.game.ui.fullscreen = "Level 2", True
    rig.game.pacing.vsync, rig.game.pacing.max_frames_per_second = False, 30
    rig.frame(2)
    assert states == [("Tickwright", False, True, 0), ("Level 2", True, False, 30)]
    rig.port.post(set_fullscreen, False)
    rig.frame()
    assert not rig.game.ui.fullscreen


def test_profiles_travel_only_while_they_are_wanted(rig, monkeypatch):
    monkeypatch.setattr("tickwright.host.window_link.PROFILE_PERIOD", 0)
    profiles = []
    rig.port.on_profiles.append(profiles.extend)
    rig.frame(2)
    assert profiles == []
    rig.port.want_profiles(True)
    rig.frame()
    rig.loop.tick(1 / 60, render=False)
    rig.port.want_profiles(False)
    rig.frame(2)
    assert [(each.frame, each.rendered) for each in profiles] == [(1, True), (2, True), (3, True), (4, False)]
    assert "Update" in profiles[0].markers


def test_named_messages_go_both_ways(rig):
    heard = []
    rig.link.on("seek", lambda frame: rig.link.send("at", {"frame": frame}, newest_only=True))
    rig.port.on("at", heard.append)
    rig.port.send("seek", 3)
    rig.port.send("seek", 4)
    rig.port.send("unknown", 5)
    rig.frame()
    assert heard == [{"frame": 4}]


def test_a_window_that_reads_nothing_costs_no_memory_and_then_gets_the_newest(unstarted):
    rig, packets = unstarted, []
    game = rig.game
    game.scene.spawn_many(np.zeros((30_000, 2)), tw.Sprite(size=(4, 4)))
    state = tw.ViewState(game.ui, Score(0))
    game._runtime.presenter.on_publish.append(lambda: packets.append(game._runtime.presenter.frames.latest))
    alive = []
    for points in range(1, 61):
        state.publish(Score(points))
        rig.loop.tick(1 / 60)
        alive.append(weakref.ref(largest_array(packets.pop())))
    assert sum(ref() is not None for ref in alive) <= 3
    assert len(rig.game_end._mail if rig.remote else rig.window_end._early) <= 3  # the newest of each kind
    rig.start().pump()
    assert rig.port.value(Score) == Score(60)
    assert largest_array(rig.port.frames.wait(TIMEOUT)).shape == (30_000, 2)


def parts(value):
    if isinstance(value, list | tuple):
        for item in value:
            yield from parts(item)
    elif hasattr(value, "__struct_fields__"):
        yield from parts([getattr(value, name) for name in value.__struct_fields__])
    else:
        yield value


def largest_array(packet):
    arrays = [part for part in parts(packet) if isinstance(part, np.ndarray) and part.shape[1:] == (2,)]
    return max(arrays, key=len)


def test_a_texture_arrives_with_its_frame_and_is_released_with_its_scene(rig, tmp_path):
    from PIL import Image

    Image.new("RGBA", (37, 5), "red").save(tmp_path / "red.png")
    scene = rig.game.scenes.add("level", lambda scene: scene.spawn(tw.Sprite(str(tmp_path / "red.png"))))
    rig.loop.tick(1 / 60)
    textures = [part for part in parts(rig.port.frames.wait(TIMEOUT)) if isinstance(part, Texture)]
    (texture,) = (
        weakref.ref(each) for each in textures if (each.pixels[..., :3] == (255, 0, 0)).all(-1).any()
    )
    rig.game.scenes.remove(scene)
    del scene, textures
    for _ in range(4):
        gc.collect()
        rig.loop.tick(1 / 60)
        assert rig.port.frames.wait(TIMEOUT) is not None
    assert texture() is None


def test_a_mailbox_is_bounded_and_says_so_once(monkeypatch, caplog):
    monkeypatch.setattr(channels, "MAX_WAITING", 3)
    box = Mailbox()
    for number in range(100):
        box.put(Message("post", number))
        box.put(Message("score", number, "score"))
    assert [message.payload for message in box.take()] == [0, 1, 2, 99]
    assert len(caplog.records) == 1
    assert box.put(Message("post", 100))
