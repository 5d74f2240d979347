"""Whether sound keeps up beside a game that leaves no time over, on miniaudio's real-time null device."""

import time
from collections.abc import Callable

import tickwright as tw
from benchmarks.harness import ROOT, Row
from tickwright.audio.engine import MAX_EFFECTS
from tickwright.audio.mixer import BLOCK_FRAMES, RATE, Mixer
from tickwright.devices.audio import open_output
from tickwright.host.tuning import short_switch_interval

SOUNDS = ROOT / "tests" / "audio" / "sounds"
FRAME = 1 / 60


def noisy_game() -> tw.Game:
    """Streamed music, and every effect voice at a pitch of its own."""
    game = tw.Game()
    game.audio.play_music(SOUNDS / "long.ogg", volume=0.5)
    for number in range(MAX_EFFECTS):
        game.audio.play(SOUNDS / "short.ogg", 0.03, 1 + number / 40, loop=True)
    return game


def one_long_call(seconds: float) -> Callable[[], object]:
    """Return a call of about this length, during which no other thread gets the GIL."""
    start = time.thread_time()
    sum(range(2_000_000))
    count = int(2_000_000 * seconds / (time.thread_time() - start))
    return lambda: sum(range(count))


def underruns(seconds: float, first: Callable[[], object]) -> int:
    """Count the device's gaps while each frame calls `first` and then spins to its end."""
    with short_switch_interval(), noisy_game() as game:
        output = open_output(game.audio._engine.cues, backends=["null"])
        try:
            give_up = time.perf_counter() + 30
            while not output.seconds_heard:
                assert time.perf_counter() < give_up, "no sound reached the device"
                time.sleep(0.01)
            heard, began = output.seconds_heard, time.perf_counter()
            while (now := time.perf_counter()) < began + seconds:
                game.tick(FRAME)
                first()
                while time.perf_counter() < now + FRAME:
                    pass
            assert len(game.audio.effects) == MAX_EFFECTS
        finally:
            output.close()
    # A device that fell silent, or whose process died, would count no gap at all.
    assert output.underruns or output.seconds_heard - heard > 0.95 * seconds, "the sound stopped"
    return output.underruns


def block_milliseconds(blocks: int) -> float:
    with noisy_game() as game:
        mixer = Mixer(game.audio._engine.cues)
        start = time.perf_counter()
        assert all(mixer.mix().any() for _ in range(blocks))
        return (time.perf_counter() - start) / blocks * 1000


def run(quick: bool) -> list[Row]:
    seconds = 2 if quick else 20
    note = f"{MAX_EFFECTS} effects and streamed music for {seconds} s, on the null device"
    burdens = {
        "Python for the whole frame": int,
        "The same, 10 ms of it in one C call": one_long_call(0.01),
        "The same, with a C call of 500 ms": one_long_call(0.5),
    }
    rows = [
        Row(name, underruns(seconds, burden), "underruns", at_most=0, note=note)
        for name, burden in burdens.items()
    ]
    return [
        *rows,
        Row(f"Mixing {BLOCK_FRAMES / RATE * 1000:g} ms of it", block_milliseconds(50 * seconds), "ms"),
    ]
