"""Make the assets of four examples: `python -m tools.example_assets [art|sound]`.

Every run writes the same files. The music needs `pip install soundfile`, which the engine does not.
"""

import argparse
from pathlib import Path

from tools.example_assets import delve_map, puzzle, shooter, sounds, village_map

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=("art", "sound"), help="make only this; art includes maps")
    part = parser.parse_args().part
    if part != "sound":
        shooter.make(EXAMPLES / "shooter")
        puzzle.make(EXAMPLES / "puzzle")
        village_map.make(EXAMPLES / "village")
        delve_map.make(EXAMPLES / "delve")
    if part != "art":
        sounds.make(EXAMPLES)
