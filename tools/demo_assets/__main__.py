"""Make the demo's art, maps, sound and music: `python -m tools.demo_assets [art|sound] [--into FOLDER]`.

Every run writes the same files, and leaves the scenes and prefabs alone.
The music needs `pip install soundfile`, which the engine does not.
"""

import argparse
from pathlib import Path

from tools.demo_assets import details, figures, levels, music, plants, props, sky
from tools.demo_assets.canvas import halo, save, save_sheet
from tools.demo_assets.effects import effects
from tools.demo_assets.synth import save_ogg, save_wav
from tools.demo_assets.terrain import Terrain
from tools.demo_assets.tiled import MapWriter, Tilesets

GAME = Path(__file__).resolve().parents[2] / "src/tickwright/demo/game"


def make_art(folder: Path) -> None:
    for sheet in (figures.hero, figures.gloom, props.lantern, props.mushroom, details.spark):
        save_sheet(sheet(), folder / f"art/{sheet.__name__}.json")
    for prop in (props.beacon, props.cottage, props.crate, props.gate, props.sign):
        save(prop(), folder / f"art/props/{prop.__name__}.png")
    save(props.raft(), folder / "art/props/lift.png")
    save(halo(96, "#ffffff", 1), folder / "art/glow.png")
    save(details.firefly(), folder / "art/firefly.png")
    save(details.spark()["spin"][0][0], folder / "art/icons/spark.png")
    save(props.lamp(), folder / "art/icons/lantern.png")
    save(props.title(), folder / "art/title.png")
    save(props.cursor(), folder / "art/cursor.png")
    save(props.icon(), folder / "icon.png")

    terrain = Terrain()
    layouts = [levels.wood(), levels.hill()]
    cells = [(terrain.cut(each.ground, each), terrain.cut(each.walls, each, behind=True)) for each in layouts]
    tilesets = Tilesets(folder)
    tilesets.add_sheet("details", details.tiles())
    tilesets.add_collection(
        "scenery",
        {
            "boulder": props.boulder(),
            "column": props.column(),
            "fence": props.fence(),
            "bush": plants.bush(1),
            "oak": plants.oak(1, 116),
            "tall oak": plants.oak(4, 146),
            "pine": plants.pine(1, 104),
            "small pine": plants.pine(2, 70),
        },
    )
    tilesets.add_sheet("ground", terrain.tiles)
    for level, (ground, walls) in zip(layouts, cells, strict=True):
        bands = {
            "sky": sky.sky(level.hour),
            "mountains": sky.mountains(level.hour),
            "far": sky.forest(level.hour, near=False),
            "near": sky.forest(level.hour, near=True),
        }
        MapWriter(level, tilesets).write(bands, ground, walls)


def make_sound(folder: Path) -> None:
    (folder / "sounds").mkdir(parents=True, exist_ok=True)
    for name, (samples, peak) in effects().items():
        save_wav(samples, peak, folder / f"sounds/{name}.wav")
    save_ogg(music.wood(), 0.5, folder / "sounds/wood.ogg")
    save_ogg(music.hill(), 0.5, folder / "sounds/hill.ogg")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=("art", "sound"), help="make only this; art includes maps")
    parser.add_argument("--into", type=Path, default=GAME, metavar="FOLDER")
    options = parser.parse_args()
    if options.part != "sound":
        make_art(options.into)
    if options.part != "art":
        make_sound(options.into)
