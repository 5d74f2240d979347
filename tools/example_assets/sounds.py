"""Effects, and a loop of eight bars for each game."""

from pathlib import Path

from tools.demo_assets.music import Loop
from tools.demo_assets.synth import Samples, bell, flute, glide, harp, noise, save_ogg, save_wav, together


def chime(notes: tuple[int, ...], apart: float, length: float) -> Samples:
    return together(*((index * apart, bell(note, length)) for index, note in enumerate(notes)))


def shooter_music() -> Samples:
    loop = Loop(32, 138)
    loop.accompany("Am Am F G Am C Dm Em", 4, (0, 2, 1, 3, 0, 2, 3, 1))
    loop.melody(
        """a5:1.5 e5:1.5 a5 | b5 c6 b5 e5 | f5:1.5 a5:1.5 c6 | d6:2 b5:2
        e6:1.5 c6:1.5 a5 | g5 c6 e6 g5 | f5:1.5 a5:1.5 d6 | b5:2 g5 e5""",
        lambda note, _: bell(note, 0.9),
        0.2,
    )
    for beat in range(32):
        loop.add(beat, glide(130, 42, 0.16, 16), 0.5)
        loop.add(beat + 0.5, noise(0.07, 7000, 50, beat % 4), 0.12, 0.3)
    return loop.mixed()


def puzzle_music() -> Samples:
    loop = Loop(32, 76)
    loop.accompany("C Em F C Am F G G", 4, (0, 1, 3, 1))
    loop.melody(
        "e5:3 g5 | b5:2 g5:2 | a5:3 c6 | g5:4 | e5:2 c5 e5 | f5:2 a5:2 | d5:3 g5 | r:4",
        lambda note, _: bell(note),
        0.16,
    )
    return loop.mixed()


def village_music() -> Samples:
    loop = Loop(48, 112)
    loop.accompany("C F C G C F G C Am Em F C Dm C G G", 3, (0, 2, 1, 3, 1, 2))
    loop.melody(
        """g4 c5 e5 | f5:2 a5 | g5:1.5 e5:.5 c5 | d5:3 | e5 g5 e5 | a5:1.5 g5:.5 f5 | d5 g5 b4 | c5:3
        e5:2 a5 | g5:2 e5 | f5 a5 f5 | e5:3 | d5 f5 a5 | g5:1.5 e5:.5 c5 | b4 d5 f5 | d5:2 r""",
        flute,
        0.12,
    )
    return loop.mixed()


def delve_music() -> Samples:
    loop = Loop(32, 84)
    loop.accompany("Dm Dm Am Am F Dm Em Am", 4, (0, 1, 0, 3, 0, 1, 2, 1))
    loop.melody(
        "d5:3 f5 | e5:1.5 d5:.5 a4:2 | c5:3 e5 | a4:3 r | a5:2 f5 c5 | d5:2 f5:2 | e5 b4 g4 b4 | a4:3 r",
        flute,
        0.09,
    )
    for beat in range(0, 32, 2):
        loop.add(beat, glide(90, 40, 0.3, 10), 0.35)
    return loop.mixed()


def make(examples: Path) -> None:
    effects = {
        "shooter/shot": (glide(1300, 600, 0.06, 40), 0.05),
        "shooter/pluck": (together((0, harp(72, 0.35)), (0, 0.5 * noise(0.15, 1500, 25))), 0.35),
        "shooter/hurt": (together((0, glide(380, 50, 0.45, 6)), (0, noise(0.4, 800, 9))), 0.5),
        "shooter/clear": (together((0, 2 * noise(0.9, 300, 4)), (0.05, chime((69, 76, 81), 0.08, 0.7))), 0.5),
        "shooter/won": (chime((69, 73, 76, 81, 85), 0.11, 0.9), 0.5),
        "puzzle/step": (noise(0.05, 900, 60), 0.1),
        "puzzle/push": (together((0, noise(0.13, 350, 14)), (0, 0.6 * glide(150, 110, 0.12, 16))), 0.25),
        "puzzle/undo": (glide(520, 330, 0.08, 22), 0.16),
        "puzzle/bloom": (chime((72, 79), 0.06, 0.4), 0.3),
        "puzzle/solved": (chime((72, 76, 79, 84), 0.1, 0.8), 0.4),
        "village/voice": (glide(330, 300, 0.045, 30), 0.08),
        "village/pick": (chime((79, 84), 0.06, 0.3), 0.3),
        "village/goal": (chime((67, 72, 76), 0.09, 0.6), 0.3),
        "village/bell": (together((0, bell(60, 1.8)), (0, 0.6 * bell(48, 1.8)), (0, 0.3 * bell(75, 1))), 0.6),
        "delve/swing": (noise(0.14, 2600, 18), 0.2),
        "delve/dash": (noise(0.2, 800, 12), 0.22),
        "delve/hit": (together((0, glide(260, 70, 0.12, 18)), (0, noise(0.09, 1400, 35))), 0.4),
        "delve/hurt": (together((0, glide(420, 60, 0.35, 7)), (0, noise(0.25, 600, 12))), 0.5),
        "delve/loot": (chime((83, 88), 0.05, 0.22), 0.22),
        "delve/prize": (chime((69, 72, 76, 81), 0.09, 0.6), 0.35),
        "delve/tick": (glide(620, 560, 0.04, 40), 0.1),
        "delve/press": (harp(74, 0.2), 0.22),
    }
    for name, (samples, peak) in effects.items():
        game, sound = name.split("/")
        (examples / game / "sounds").mkdir(exist_ok=True)
        save_wav(samples, peak, examples / game / f"sounds/{sound}.wav")
    loops = {"shooter": shooter_music, "puzzle": puzzle_music, "village": village_music, "delve": delve_music}
    for game, music in loops.items():
        save_ogg(music(), 0.35, examples / game / "sounds/music.ogg")
