"""Cut Delve's fonts out of M PLUS 1: `python -m tools.example_assets.delve_fonts FOLDER_OF_MPLUS`."""

import argparse
import string
from pathlib import Path

import uharfbuzz as hb

GAME = Path(__file__).resolve().parents[2] / "examples/delve"


def jis_rows(*rows: int) -> str:
    """Return rows of JIS X 0208: 1 is punctuation, 3 wide Latin, 4 and 5 kana, 16 to 47 common kanji."""
    codes = (bytes((0xA0 + row, 0xA0 + cell)) for row in rows for cell in range(1, 95))
    return "".join(code.decode("euc_jp", "replace")[0] for code in codes)


def cut(source: Path, characters: str, target: Path) -> None:
    wanted = hb.SubsetInput()
    wanted.unicode_set.update(set(map(ord, characters)))
    wanted.flags = hb.SubsetFlags.NO_HINTING
    target.write_bytes(hb.subset(hb.Face(hb.Blob.from_file_path(source)), wanted).blob.data)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="such as /usr/share/fonts/opentype/mplus")
    folder = parser.parse_args().folder
    latin = string.printable + "".join(map(chr, range(0xA0, 0x100)))
    texts = latin + "日本語" + (GAME / "locale/ja.po").read_text("utf-8")
    # A name may be typed in any common kanji. Only the game's own texts are bold.
    names = jis_rows(1, 3, 4, 5, *range(16, 48))
    cut(folder / "Mplus1-Medium.otf", texts + names, GAME / "fonts/mplus-medium.otf")
    cut(folder / "Mplus1-ExtraBold.otf", texts, GAME / "fonts/mplus-bold.otf")
