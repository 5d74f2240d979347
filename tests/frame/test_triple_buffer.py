import sys
import threading
import weakref

import numpy as np

from tickwright.frame.triple_buffer import TripleBuffer


def test_the_newest_frame_wins_and_is_taken_once():
    frames = TripleBuffer()
    assert frames.take() is None
    for number in (1, 2, 3):
        frames.publish(number)
    assert (frames.take(), frames.take(), frames.latest) == (3, None, 3)
    assert (frames.published, frames.taken) == (3, 1)


def test_a_stopped_consumer_keeps_only_its_own_frame_and_the_ready_one_alive():
    frames, made, drawn = TripleBuffer(), [], None
    for number in range(100):
        frames.publish(np.full(4, number))
        made.append(weakref.ref(frames.latest))
        drawn = frames.take() if number == 10 else drawn
    assert [ref()[0] for ref in made if ref() is not None] == [10, 99]


def test_a_wait_ends_by_timeout_wake_or_close():
    frames = TripleBuffer()
    assert frames.wait(0) is None
    frames.wake()
    assert frames.wait() is None
    waiter = threading.Thread(target=frames.wait, daemon=True)
    waiter.start()
    frames.close()
    waiter.join(30)
    assert not waiter.is_alive()
    frames.publish("last")
    assert (frames.wait(), frames.wait()) == ("last", None)


def test_no_wake_up_is_lost():
    there, back = TripleBuffer(), TripleBuffer()

    def echo():
        while (frame := there.wait()) is not None:
            back.publish(frame)

    thread = threading.Thread(target=echo, daemon=True)
    thread.start()
    for number in range(1000):
        there.publish(number)
        assert back.wait(30) == number
    there.close()
    thread.join()


def test_no_frame_is_torn_or_out_of_order_under_stress():
    frames, seen, count = TripleBuffer(), [], 20_000

    def consume():
        while (frame := frames.wait()) is not None:
            seen.append(set(frame))

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        consumer = threading.Thread(target=consume, daemon=True)
        consumer.start()
        for number in range(count):
            frames.publish([number for _ in range(50)])
        frames.close()
        consumer.join()
    finally:
        sys.setswitchinterval(interval)
    assert all(len(values) == 1 for values in seen)
    numbers = [values.pop() for values in seen]
    assert numbers == sorted(set(numbers))
    assert numbers[-1] == count - 1
