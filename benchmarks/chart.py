"""Draws the manual's chart from a run: `python -m benchmarks.chart RESULTS.json docs/images/speed.png`."""

import json
import math
import sys
from pathlib import Path

from font_roboto import font_files
from PIL import Image, ImageDraw, ImageFont

from benchmarks.harness import Row

PEERS = ("pygame-ce", "Arcade", "asyncio", "pymunk")
_SCALE, _WIDTH, _ROW, _TOP, _LEVEL, _PER_DECADE = 2, 900, 44, 76, 470, 150
_INK, _DIM, _PAPER, _AHEAD, _BEHIND = "#1c2130", "#687086", "#ffffff", "#2f9e6b", "#d9822b"


def advantage(row: Row) -> float:
    """Return how many times as fast as the peer we were."""
    return row.figure if row.unit == "a second" else 1 / row.figure


def draw(rows: list[Row]) -> Image.Image:
    height = _TOP + _ROW * len(rows) + 12
    image = Image.new("RGB", (_WIDTH * _SCALE, height * _SCALE), _PAPER)
    pen = ImageDraw.Draw(image)

    def text(x: float, y: float, words: str, size: int, color: str, anchor: str = "lm") -> None:
        font = ImageFont.truetype(font_files["Roboto"], size * _SCALE)
        pen.text((x * _SCALE, y * _SCALE), words, color, font, anchor)

    def box(left: float, top: float, right: float, bottom: float, color: str) -> None:
        pen.rectangle([edge * _SCALE for edge in (min(left, right), top, max(left, right), bottom)], color)

    text(16, 24, "Times as fast as the peer, on the same work in the same run", 18, _INK)
    for decade in range(3):
        x = _LEVEL + decade * _PER_DECADE
        box(x, _TOP - 6, x + 0.5, height - 10, _DIM if not decade else "#dfe2ea")
        text(x, _TOP - 18, f"{10**decade}x" if decade else "level", 12, _DIM, "mm")
    for index, row in enumerate(sorted(rows, key=advantage, reverse=True)):
        y, times = _TOP + (index + 0.5) * _ROW, advantage(row)
        end = _LEVEL + math.log10(times) * _PER_DECADE
        box(_LEVEL, y - 11, end, y + 11, _AHEAD if times >= 1 else _BEHIND)
        text(16, y - 8, row.name, 14, _INK)
        text(16, y + 10, f"beside {row.peer_name}", 12, _DIM)
        text(max(end, _LEVEL) + 8, y, f"{times:.0f}x" if times >= 10 else f"{times:.2g}x", 14, _INK)
    return image.resize((_WIDTH, height), Image.Resampling.LANCZOS)


if __name__ == "__main__":
    results = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    found = [Row(**row) for topic, rows in results.items() if topic != "timekeeping" for row in rows]
    draw([row for row in found if any(peer in row.peer_name for peer in PEERS)]).save(sys.argv[2])
