"""Make the templates' art, tilesets and sounds: `python -m tools.template_assets [--into FOLDER]`.

Every run writes the same files. Maps, scenes and prefabs are made in the editor, and are left alone.
"""

import argparse
from pathlib import Path

from tools.demo_assets.canvas import save, save_sheet
from tools.demo_assets.synth import bell, glide, harp, noise, save_wav, together
from tools.template_assets import backdrop, figures, tiles

TEMPLATES = Path(__file__).resolve().parents[2] / "src/tickwright/cli/templates"


def make_meadow(folder: Path) -> None:
    for sheet in (figures.hero, figures.slime, figures.coin, figures.flag):
        save_sheet(sheet(), folder / f"art/{sheet.__name__}.json")
    for picture in (figures.door, figures.spikes):
        save(picture(), folder / f"art/{picture.__name__}.png")
    for band in (backdrop.sky, backdrop.clouds, backdrop.hills, backdrop.trees):
        save(band(), folder / f"art/backdrop/{band.__name__}.png")
    tiles.save_tileset(folder, "tiles", "Ground", tiles.earth, tiles.meadow_extras())


def make_sounds(folder: Path) -> None:
    sounds = {
        "jump": (glide(300, 700, 0.13, 12), 0.25),
        "coin": (together((0, bell(83, 0.08)), (0.06, bell(88, 0.22))), 0.3),
        "stomp": (glide(520, 130, 0.12, 14), 0.4),
        "hurt": (together((0, glide(400, 80, 0.25, 7)), (0, 0.5 * noise(0.15, 1400, 20))), 0.35),
        "door": (together(*((n * 0.06, harp(note, 0.25)) for n, note in enumerate((60, 67, 72)))), 0.35),
        "win": (together(*((n * 0.09, bell(note, 0.45)) for n, note in enumerate((72, 76, 79, 84)))), 0.45),
    }
    (folder / "sounds").mkdir(parents=True, exist_ok=True)
    for name, (samples, peak) in sounds.items():
        save_wav(samples, peak, folder / f"sounds/{name}.wav")


def make_glade(folder: Path) -> None:
    save(figures.player(), folder / "art/player.png")
    tiles.save_tileset(folder, "hedges", "Hedge", tiles.hedge, tiles.glade_extras())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, default=TEMPLATES, metavar="FOLDER")
    templates = parser.parse_args().into
    make_meadow(templates / "meadow")
    make_sounds(templates / "meadow")
    make_glade(templates / "minimal")
