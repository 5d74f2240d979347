"""Pixel art that the puzzle and the village share."""

from random import Random

from PIL import Image

from tools.demo_assets.canvas import Picture, blank, outlined

INK = "#2b2233"
LEAVES = ("#23553f", "#2f7247", "#47914f", "#72b35a")


def speckled(base: str, specks: tuple[str, ...], count: int, seed: int, length: int = 1) -> Picture:
    picture, draw = blank(16, 16)
    draw.rectangle((0, 0, 15, 15), base)
    random = Random(seed)
    for _ in range(count):
        x, y = random.randrange(16 - length), random.randrange(16)
        draw.line((x, y, x + length - 1, y), random.choice(specks))
    return picture


def standing(figure: Picture, width: int, height: int, lift: int = 0) -> Picture:
    """Outline a figure, and stand it on its shadow at the bottom of a larger picture."""
    picture, draw = blank(width, height)
    left = (width - figure.width) // 2
    draw.ellipse((left, height - 5, width - left - 1, height - 1), "#1a2a2a48")
    placed, _ = blank(width, height)
    placed.paste(figure, (left, height - figure.height - 2 - lift))
    return Image.alpha_composite(picture, outlined(placed, INK))


def foliage(width: int, height: int, seed: int) -> Picture:
    """A round mass of leaves, lit from the top left."""
    picture, draw = blank(width, height)
    draw.ellipse((1, 1, width - 2, height - 1), LEAVES[0])
    random = Random(seed)
    clumps = [(random.uniform(-1, 1), random.uniform(-1, 1)) for _ in range(width * height // 9)]
    for u, v in sorted(clumps, key=lambda clump: -clump[1]):
        if u * u + v * v < 1:
            x, y = (
                round((width - 1) / 2 + u * (width / 2 - 3)),
                round((height - 1) / 2 + v * (height / 2 - 3)),
            )
            tone = min(max(round(1.6 - v * 1.2 - u * 0.5 + random.uniform(-0.4, 0.4)), 1), 3)
            draw.ellipse((x - 2, y - 1, x + 2, y + 3), LEAVES[tone - 1])
            draw.ellipse((x - 2, y - 2, x + 2, y + 1), LEAVES[tone])
    return picture
