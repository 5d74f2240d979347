"""The people and things of Mossbrook."""

from PIL import Image

from tools.demo_assets.canvas import Picture, Tags, blank, from_text, mix, outlined
from tools.example_assets.pixels import INK, foliage, standing

WOOD, DARK_WOOD, PALE_WOOD = "#96674a", "#6b4433", "#c2925f"
COLORS = {
    "f": "#f5c9a0", "k": INK, "c": "#f29a8e", "w": "#fff6e0", "W": "#d8cdc4", "b": DARK_WOOD, "B": WOOD,
    "r": "#d9483f", "y": "#ffd166", "n": "#3a3a58", "N": "#56567c",
}  # fmt: skip
HEADS = {
    "down": "..hhhhhh.. .hHHhhhhh. hhHhhhhhhh hhffhhffhh hfkffffkfh hfkffffkfh .cffffffc.",
    "up": "..hhhhhh.. .hHHhhhhh. hhHhhhhhhh hhhhhhhhhh hhhhhhhhhh hhhhhhhhhh .hhhhhhhh.",
    "side": "..hhhhhh.. .hHHhhhhh. hhHhhhhhhh hhhhhffffh hhhffffkf. hhhffffkff .hhffcfff.",
}
BODY = "..ssssss.. .tttttstt. ftttttsttf .TTTTTTTT."
LEGS = ("..bb..bb..", "..bb......", "..bb..bb..", "......bb..")
CROW = "..nnn..... .nwknn.... yynnnn.... ..nnNNnn.. ..nnnNNNnn ...nnnnnn. ....y.y..."


def person(rows: str, hair: str, coat: str, scarf: str, lift: int = 0) -> Picture:
    own = {"h": hair, "H": mix(hair, "#ffffff", 0.3), "t": coat, "T": mix(coat, INK, 0.3), "s": scarf}
    return standing(from_text(rows, COLORS | own), 16, 20, lift)


def hero() -> Tags:
    tags = {}
    for way, head in HEADS.items():
        steps = [
            person(f"{head} {BODY} {legs}", "#b4592f", "#3f7fc4", "#ffd166", n % 2)
            for n, legs in enumerate(LEGS)
        ]
        tags |= {f"stand {way}": (steps[:1], 100), f"walk {way}": (steps[1:] + steps[:1], 120)}
    return tags


def tree(seed: int) -> Picture:
    picture, draw = blank(34, 42)
    draw.rectangle((14, 26, 19, 41), DARK_WOOD)
    draw.rectangle((14, 26, 16, 40), WOOD)
    picture.alpha_composite(foliage(34, 32, seed))
    return standing(picture, 36, 46, 1)


def house(roof: str) -> Picture:
    picture, draw = blank(62, 58)
    draw.rectangle((4, 30, 57, 57), "#f2e0b8")
    draw.rectangle((4, 30, 57, 35), "#cdb48f")
    draw.rectangle((4, 54, 57, 57), "#9a8f8c")
    for x in (4, 56):
        draw.rectangle((x, 30, x + 1, 53), DARK_WOOD)
    draw.polygon([(6, 6), (55, 6), (61, 32), (0, 32)], roof)
    for row, y in enumerate(range(10, 33, 4)):
        inset = round(6 - (y - 6) * 6 / 26)
        draw.line((inset, y, 61 - inset, y), mix(roof, INK, 0.3))
        for x in range(inset + 3 + row % 2 * 3, 59 - inset, 6):
            draw.line((x, y - 2, x, y), mix(roof, INK, 0.3))
            draw.line((x + 1, y - 3, x + 3, y - 3), mix(roof, "#ffffff", 0.2))
    draw.rectangle((44, 0, 50, 11), "#9a8f8c")
    draw.rectangle((43, 0, 51, 2), "#c4b9b0")
    draw.rounded_rectangle((25, 39, 36, 57), 4, WOOD, DARK_WOOD, corners=(True, True, False, False))
    draw.point((33, 49), COLORS["y"])
    for x in (10, 42):
        draw.rectangle((x, 39, x + 9, 47), "#ffe9a0", DARK_WOOD)
        draw.line((x + 4, 39, x + 4, 47), DARK_WOOD)
        draw.rectangle((x - 1, 48, x + 10, 49), "#47914f")
        draw.point([(x + step, 48) for step in (0, 3, 6, 9)], "#ff8fb3")
    return standing(picture, 64, 62)


def belfry() -> Picture:
    picture, draw = blank(28, 36)
    for x in (3, 22):
        draw.rectangle((x, 8, x + 2, 32), WOOD)
    draw.rectangle((1, 31, 26, 35), "#9a8f8c")
    draw.line((1, 31, 26, 31), "#c4b9b0")
    draw.polygon([(6, 0), (21, 0), (27, 8), (0, 8)], "#b4492f")
    draw.line((0, 8, 27, 8), DARK_WOOD)
    draw.line((3, 4, 24, 4), "#8c3a2c")
    draw.rectangle((13, 9, 14, 12), DARK_WOOD)
    draw.polygon([(12, 12), (15, 12), (17, 15), (17, 20), (19, 23), (8, 23), (10, 20), (10, 15)], "#f0b040")
    draw.line((12, 14, 12, 20), "#fff3b0")
    draw.line((8, 23, 19, 23), "#b87828")
    return standing(picture, 32, 40)


def bubble() -> Picture:
    rows = "........... ..wwwwwww.. .wwwwwwwww. .wwkwkwkww. .wwwwwwwww. ..wwwwwww.. ....ww..... ..........."
    return outlined(from_text(rows, COLORS), INK)


def panel() -> Picture:
    """Return the frame of the dialogue box, whose middle is stretched."""
    rows = "..bbb.. .bpppb. bpppppb bpppppb bpppppb .bpppb. ..bbb.."
    return from_text(rows, {"b": "#6b4433", "p": "#fbefd0"})


def things() -> dict[str, tuple[Picture, tuple[int, int] | None]]:
    """Return each picture, and the size of its solid foot. A name with a capital is a script's class."""

    def drawn(rows: str, height: int = 16) -> Picture:
        return standing(from_text(rows, COLORS), 16, height)

    hat = "..wwwwww.. .wwwwwwww. .wwwwwwww. ..WWWWWW.. " + HEADS["down"].split(" ", 2)[2]
    stump = ".wWWWWWWWWw. BBWWWWWWWWBb BBBbBBBbBBbb BBBbBBBbBBbb BBBBBbBBBBbb BB.BBbBBB.bb"
    lantern = "..bb.. .bbbb. .ywyy. .yyyy. .bbbb. " + "..Bb.. " * 11
    return {
        "Elder": (
            person(f"....hh.... {HEADS['down']} {BODY} .TTTTTTTT.", "#dcdce8", "#8a5aa8", "#fff6e0"),
            (10, 6),
        ),
        "Baker": (person(f"{hat} {BODY} {LEGS[0]}", DARK_WOOD, "#fff6e0", "#d9483f"), (10, 6)),
        "Crow": (outlined(from_text(CROW, COLORS).crop((-3, -3, 13, 9)), INK), None),
        "Bell": (belfry(), (26, 8)),
        "Sign": (
            drawn("BBBBBBBBBBB. BwwBwwwBwBBB BBBBBBBBBBBB BwwwBwwBBBB. bbbbbbbbbb.. " + ".....b...... " * 4),
            (6, 4),
        ),
        "Mushroom": (drawn("..rrrr.. .rwrrrr. rrrrrwrr rwrrrrrr ...ww... ...wW..."), None),
        "Lantern": (drawn(lantern, 20), (4, 4)),
        "stump": (drawn(stump), (12, 6)),
        "bush": (standing(foliage(16, 13, 3), 18, 16), (14, 6)),
        "oak": (tree(1), (10, 7)),
        "elm": (tree(2).transpose(Image.Transpose.FLIP_LEFT_RIGHT), (10, 7)),
        "bakery": (house("#c4573a"), (54, 30)),
        "cottage": (house("#52789c"), (54, 30)),
    }
