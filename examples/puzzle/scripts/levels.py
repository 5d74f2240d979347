"""The gardens. A par is the fewest moves that solve one."""

from rules import Level

LEVELS = (
    Level(
        "First light",
        9,
        """
        ########
        #......#
        #.@p..x#
        #..p.x.#
        #......#
        ########
        """,
    ),
    Level(
        "Round the bush",
        21,
        """
        #########
        #...#..x#
        #.p.....#
        #@..##..#
        #.p....x#
        #...#####
        #####____
        """,
    ),
    Level(
        "The narrow bed",
        21,
        """
        _######__
        _#....###
        ##.pp...#
        #.@.#.p.#
        #..xxx..#
        #########
        """,
    ),
    Level(
        "Out of the sun",
        14,
        """
        __#####__
        ###...###
        #...P...#
        #@p.P.x.#
        #...P..##
        ####..##_
        ___####__
        """,
    ),
    Level(
        "The potting shed",
        26,
        """
        _#####___
        _#...####
        ##p#.x..#
        #..p.x#.#
        #.@p.x..#
        ###..####
        __####___
        """,
    ),
)
