"""The sound effects. Those with a pitch are in the music's scale."""

from tools.demo_assets.synth import Samples, bell, glide, harp, noise, together


def effects() -> dict[str, tuple[Samples, float]]:
    """Return each effect and its loudness."""

    def chime(notes: tuple[int, ...], apart: float, length: float) -> Samples:
        return together(*((index * apart, bell(note, length)) for index, note in enumerate(notes)))

    bubbles = [(0.08 + n * 0.07, 0.3 * glide(300 + n * 90, 700 + n * 140, 0.06, 20)) for n in range(4)]
    return {
        "step": (noise(0.06, 700, 55), 0.1),
        "jump": (together((0, glide(260, 560, 0.14, 14)), (0, 0.25 * noise(0.08, 1800, 40))), 0.26),
        "land": (together((0, glide(140, 60, 0.1, 30)), (0, 0.7 * noise(0.1, 500, 35))), 0.3),
        "spark": (chime((81, 88), 0.055, 0.35), 0.26),
        "lantern": (
            together((0, 1.5 * noise(0.45, 600, 7)), (0.04, chime((69, 76, 81, 84), 0.075, 0.8))),
            0.45,
        ),
        "bounce": (together((0, glide(110, 520, 0.28, 8)), (0.03, 0.4 * glide(220, 780, 0.22, 10))), 0.38),
        "pop": (together((0, glide(620, 150, 0.12, 16)), (0.05, 0.5 * harp(76, 0.25))), 0.4),
        "hurt": (together((0, glide(440, 90, 0.36, 6)), (0, 0.6 * noise(0.2, 1200, 18))), 0.38),
        "splash": (together((0, noise(0.5, 1500, 8)), *bubbles), 0.4),
        "goal": (chime((60, 64, 67, 72, 76, 79, 84), 0.09, 1.2), 0.5),
    }
