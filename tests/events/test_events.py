import threading

from support.frames import errors, run


class Hit:
    pass


class BigHit(Hit):
    pass


def test_publish_delivers_at_once_in_order_to_bases_too(game, caplog):
    log = []
    game.events.subscribe(Hit, lambda event: log.append("base"))
    game.events.subscribe(BigHit, lambda event: 1 / 0)
    game.events.subscribe(BigHit, lambda event: (log.append("own"), last.cancel()))
    last = game.events.subscribe(Hit, lambda event: log.append("cancelled"))
    game.events.publish(BigHit())
    assert log == ["base", "own"] and len(errors(caplog)) == 1


def test_enqueued_events_wait_for_the_next_events_step(game):
    log = []
    game.events.subscribe(
        int, lambda n: (log.append((game.time.frame_count, n)), game.events.enqueue(str(n)))
    )
    game.events.subscribe(str, lambda text: log.append((game.time.frame_count, text)))
    thread = threading.Thread(target=game.events.enqueue, args=(1,))
    thread.start()
    thread.join()
    game.post(game.events.enqueue, 2)
    run(game, 2)
    assert log == [(1, 1), (1, 2), (2, "1"), (2, "2")]
