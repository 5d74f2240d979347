"""Who lives in Delve, and what they carry. Figures face right."""

import numpy as np
from PIL import Image

from tools.demo_assets.canvas import Picture, Tags, blank, from_text, outlined, shaded

INK = "#14101f"
COLORS = {
    "k": INK, "W": "#ffffff", "H": "#c6d0e6", "h": "#8391b4", "d": "#4d5680", "s": "#ffd2a6", "S": "#dc9a78",
    "R": "#ff6257", "r": "#c22f4a", "m": "#7a1f42", "T": "#3fb8c4", "t": "#2a7894", "b": "#6e4236",
    "B": "#a8693f", "Y": "#fff2a8", "G": "#ffc94d", "g": "#d98a2b", "P": "#a684e0", "p": "#6d4fa8",
    "q": "#443173", "E": "#e8fff8", "e": "#a5e8dc", "f": "#62b3bb", "N": "#efe6cf", "n": "#b5a790",
}  # fmt: skip

HERO = """
    ..rRRR........  .rRrhHHHh.....  .r.hHWWHHh..W.  ...hHHHHHHh.W.  ...hhSSSSh..W.  ...hSsksks..W.
    ...hSsssss..H.  ..rRRRRRRr..H.  .mrtTTTTTt.gGg  .mrsTTTTTttss.  .mmbbbGbbb..b.  ..mttTTttt....
"""
LEGS = ("...dd..dd... ...bb..bb...", "..dd....dd.. ..bb.....bb.", "....dddd.... .....bb.....")
KEEPER = """
    ....eEEe......  ...eEEEEe.....  ..eEEEEEEe....  ..eEqqqqqe....  ..eEqYqYqe....  ..eEqqqqqe....
    ..feEqqqEe.bb.  .feeEEEEEeeb.b  .feeEEEEEeegGg  .feeeEEEef.GYG  .ffeeEEEef.GYG  .ffeeeEeef.ggg
    ..ffeeeeef....  ..ffefeeff....  .ff.ff.ff.....  .f...f..f.....
"""
BATS = (
    """p.............p  pp...P...P...pp  pPp..PPPPP..pPp  .pPppPRPRPppPp.
       ..pqqpPPPpqqp..  .....qWpWq.....  ......qqq......  ...............""",
    """...............  .....P...P.....  .....PPPPP.....  ..pppPRPRPppp..
       .pPPqpPPPpqPPp.  pPpq.qWpWq.qpPp  pp....qqq....pp  p.............p""",
)
WARDEN = """
    ..N..............N....  .Nn..............nN...  .Nn....G..G..G...nN...  .NNn...GgGGGgG..nNN...
    ..NNnnhggggggghnNN....  ...nnhNNNNNNNNNnn.....  .....hNNNNNNNNNn...HW.  .....hNkkkNkkkNn...HW.
    .....hNkRkNkRkNn...HW.  .....dnNNNkNNNNn...HW.  ..hHHhdnNNNNNNnhHh.HW.  .hHWHHhdNkNkNkhHWHhHW.
    .hHHHhdddnnnnddhHHhHW.  .mdhhdhHHhhhHHhdhd.HW.  .mrddddhHHRHHhddd.gGGg  .mrhhdddhhrhhdddhhnNb.
    .mrnNddddhhhddd.hhnNb.  .mrnnbbbbGGbbbb.....g.  .mrrmdhhdrrdhhd.......  .mrrmdhhdrrdhhd.......
    .m.rmddd.rm.ddd.......
"""
WARDEN_LEGS = (
    ".....dhh....dhh....... .....dhhh...dhhh......",
    "....dhhh....dhh....... ............dhhh......",
    ".....dhh.....dhhh..... .....dhhh.............",
)
HEART = ".RR.RR. RWRRRRr RRRRRRr .RRRRr. ..RRr.. ...r..."
ITEMS = {
    "heart": HEART,
    "no-heart": HEART.translate(str.maketrans("RWr", "qqq")),
    "key": ".GGG....... GY.GGGGGGGG G..Ggggggg. .ggg...g.g.",
    "urn": """..BBBBBB..  ..bkkkkb..  ...BBbb...  .BBSBBBbb.  BBSBBBBBbb  BTTtTTtTtt
              BBBBBBBBbb  bBBBBBBbbb  .bBBBBbbb.  ..bbbbbb..""",
    "brazier": """hdgGYYGgdd  hHHhhhhddd  .hhhhhddd.  ..dddddd..  ....hd....  ....hd....
                  ...hhdd...  ..hhhddd..""",
    "chest": """.BBGBBBBBBGBB.  BSSYSSSSSSYSSB  BBBGBBBBBBGBBB  bbbgbbbbbbgbbb  GGGGGGYYGGGGGG
                bbbgbbGkbbgbbb  BBBGBBGGBBGBBB  BBBGBBBBBBGBBB  bbbgbbbbbbgbbb""",
}
COINS = (".GGG. GYYGg GYGGg GYGGg GGGgg .ggg.", "..G.. .GYg. .GYg. .GYg. .GGg. ..g..", "..Y.. " * 6)


def drawn(rows: str) -> Picture:
    return from_text(rows, COLORS)


def inked(figure: Picture) -> Picture:
    picture, _ = blank(figure.width + 2, figure.height + 2)
    picture.paste(figure, (1, 1))
    return outlined(picture, INK)


def standing(figure: Picture, size: tuple[int, int], lift: int = 0) -> Picture:
    """Outline a figure, and stand it on its shadow at the bottom of a larger picture."""
    (width, height), figure = size, inked(figure)
    picture, draw = blank(width, height)
    left = (width - figure.width) // 2
    draw.ellipse((left + 1, height - 5, width - left - 2, height - 1), "#08061070")
    picture.alpha_composite(figure, (left, height - figure.height - 1 - lift))
    return picture


def walker(body: str, legs: tuple[str, ...], size: tuple[int, int], pace: int) -> Tags:
    def pose(step: int, lift: int = 0) -> Picture:
        return standing(drawn(f"{body} {legs[step]}"), size, lift)

    crouched = standing(drawn(f"{body} {legs[0].split()[1]}"), size)
    return {"stand": ([pose(0), crouched], 450), "move": ([pose(1, 1), pose(0), pose(2, 1), pose(0)], pace)}


def slime(width: int, height: int, lift: int = 0) -> Picture:
    y, x = np.mgrid[:height, :width]
    u, v = (x + 0.5) / width * 2 - 1, (y + 0.5) / height * 1.35 - 1
    tones = 3.7 - 2.3 * np.hypot(u + 0.3, v + 0.55)
    body = shaded(tones, ("#2c7a55", "#46b05c", "#7ddc6a", "#d6ffa8"), u**2 + v**2 < 1)
    for eye in (width // 2, width // 2 + 3):
        body.paste(INK, (eye, height // 2, eye + 1, height // 2 + 2))
    return standing(body, (18, 20), lift)


def slash(progress: float) -> Picture:
    """A crescent that thins as the blade goes round."""
    y, x = np.mgrid[:56, :56] - 27.5
    along = (np.arctan2(y, x) + 1.3) / 2.6
    thickness = 11 * (1 - progress) * np.sin(np.pi * np.clip(along, 0, 1) ** (1.3 + progress * 2))
    depth = 27 - np.hypot(x, y)
    return shaded(depth / 2.5, ("#ffffff", "#d8f4ff", "#8fd0f0c0"), (depth > 0) & (depth < thickness - 0.3))


def sheets() -> dict[str, Tags]:
    wings = [standing(drawn(rows), (18, 22), 8 + lift) for lift, rows in enumerate(BATS)]
    coins = [standing(drawn(rows), (8, 10)) for rows in COINS]
    return {
        "hero": walker(HERO, LEGS, (16, 20), 110),
        "warden": walker(WARDEN, WARDEN_LEGS, (26, 28), 170),
        "keeper": {"stand": ([standing(drawn(KEEPER), (18, 24), lift) for lift in (2, 3, 4, 3)], 280)},
        "bat": {"stand": (wings, 260), "move": (wings, 100)},
        "slime": {
            "stand": ([slime(12, 9), slime(14, 8)], 320),
            "move": ([slime(10, 11, 2), slime(11, 10, 5), slime(11, 10, 3), slime(14, 7)], 110),
        },
        "coin": {"spin": ([*coins, coins[1].transpose(Image.Transpose.FLIP_LEFT_RIGHT)], 130)},
        "slash": {"swing": ([*(slash(share) for share in (0, 0.3, 0.65)), blank(56, 56)[0]], 50)},
    }


def items() -> dict[str, Picture]:
    pictures = {name: inked(drawn(rows)) for name, rows in ITEMS.items()}
    for name in ("urn", "brazier", "chest"):
        pictures[name] = standing(drawn(ITEMS[name]), (16, 16))
    pictures["bolt"] = drawn("....gGYY. rgGGYYWWY ....gGYY.")
    return pictures | {"purse": inked(drawn(COINS[0])), "portrait": inked(drawn(KEEPER))}
