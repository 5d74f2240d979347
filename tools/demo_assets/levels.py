"""The maps of the two levels. The hero jumps three cells up and four across.

What stands on them is in the game's scene files.
"""

from tools.demo_assets.layout import Layout
from tools.demo_assets.sky import BEFORE_DAWN, MIDNIGHT


def wood() -> Layout:
    level = Layout("wood", 136, 22, MIDNIGHT)

    # The cottage, the first lantern and a stream.
    level.land(0, 11, 18)
    level.slope(12, 13, 18, 17)
    level.land(14, 19, 17)
    level.land(20, 22, 16)
    level.water(23, 25, 19)
    level.put("oak", 0.5)
    level.put("pine", 21.5)
    level.put("fence", 10.4)
    level.put("bush", 7.8, 18.6)
    level.go("run", 18.6)
    level.go("jump", 21)
    level.go("run", 22.6)
    level.go("jump", 26.8, 17)

    # A gloom, planks and a hill.
    level.land(26, 37, 17)
    level.slope(38, 41, 17, 15)
    level.land(42, 47, 15)
    level.slope(48, 50, 15, 18)
    level.land(51, 53, 18)
    level.plank(29, 31, 14)
    level.plank(33, 35, 12)
    level.put("tall oak", 32.5)
    level.put("pine", 43)
    level.put("small pine", 46.8)
    level.put("boulder", 27, 44.9)
    level.put("bush", 36.4)
    level.go("run", 27.8)
    level.go("jump", 30.5, 14)
    level.go("run", 31.4, 14)
    level.go("jump", 34, 12)
    level.go("run", 35.6, 12)
    level.go("jump", 40.3, 16)
    level.go("run", 53.3)

    # The lake and the crate.
    level.water(54, 63, 19)
    level.land(64, 77, 18)
    level.put("oak", 73)
    level.put("bush", 68.6)
    level.go("board", 55.8, 18)
    level.go("ride", 62.2, 18)
    level.go("jump", 65)
    level.go("run", 76.3)
    level.go("jump", 77.4, 16.75)
    level.go("jump", 79.5, 14)

    # Through the cave, or over it.
    level.land(78, 84, 14)
    level.slope(85, 87, 14, 17)
    level.land(88, 110, 17)
    level.block(91, 104, 8, 10)
    level.block(94, 100, 11, 11)
    level.wall(92, 103, 10, 17)
    level.plank(86, 89, 11)
    level.thorns(92, 93)
    level.thorns(101, 102)
    level.put("pine", 82)
    level.put("fence", 80)
    level.put("small pine", 94, 102, row=8)
    level.put("boulder", 99.3, 106)
    level.go("run", 91.1)
    level.go("jump", 95)
    level.go("run", 100.1)
    level.go("jump", 104)

    # The mushroom and the gate.
    level.land(111, 117, 11)
    level.slope(118, 121, 11, 13)
    level.land(122, 135, 13)
    level.put("tall oak", 115)
    level.put("pine", 134.5)
    level.put("column", 128)
    level.put("bush", 123.5, 133.5)
    level.go("run", 106.5)
    level.go("jump", 109)
    level.go("run", 131)
    return level


def hill() -> Layout:
    level = Layout("hill", 126, 30, BEFORE_DAWN)

    # Stepping stones.
    level.land(0, 9, 26)
    level.water(10, 11, 27)
    level.land(12, 13, 25, stone=True)
    level.water(14, 15, 27)
    level.land(16, 17, 24, stone=True)
    level.water(18, 20, 27)
    level.put("tall oak", 2)
    level.put("column", 8)
    level.put("bush", 6.5)
    level.go("run", 9.4)
    level.go("jump", 13)
    level.go("jump", 17)
    level.go("run", 17.7)
    level.go("jump", 21.8, 24)

    # The ruined hall and its lift.
    level.land(21, 34, 24, stone=True)
    level.land(35, 37, 25, stone=True)
    level.land(38, 47, 17, stone=True)
    for first, last, top in ((23, 23, 21), (24, 25, 19), (26, 31, 18), (32, 33, 19), (34, 38, 17)):
        level.wall(first, last, top, 25, stone=True)
    for window in ((28, 20), (28, 21), (32, 20), (32, 21)):
        del level.walls[window]
    level.block(26, 30, 18, 18, stone=True)
    level.put("column", 42.5, 47.2)
    level.thorns(44, 45)
    level.go("run", 34.3)
    level.go("board", 36.5, 24)
    level.go("ride", 36.5, 17)
    level.go("jump", 39.5)
    level.go("run", 42.9)
    level.go("jump", 47)

    # The gorge.
    level.water(48, 63, 27)
    level.plank(50, 52, 17)
    level.land(64, 72, 17)
    level.slope(73, 76, 17, 15)
    level.land(77, 88, 15)
    level.put("oak", 70)
    level.go("run", 47.6)
    level.go("jump", 51.3, 17)
    level.go("run", 52.5, 17)
    level.go("board", 55.5, 17)
    level.go("ride", 61.5, 17)
    level.go("jump", 65)

    # The rampart, the thorn pit and the beacon.
    level.land(89, 94, 11, stone=True)
    level.land(95, 102, 14, stone=True)
    level.land(103, 106, 11, stone=True)
    level.slope(107, 108, 11, 9)
    level.land(109, 125, 9)
    level.wall(85, 89, 12, 15, stone=True)
    level.wall(87, 89, 11, 11, stone=True)
    level.wall(94, 103, 12, 14, stone=True)
    level.thorns(95, 97)
    level.thorns(100, 102)
    level.put("small pine", 78, 111, 124)
    level.put("column", 105, 114)
    level.put("bush", 121.5, 112.5)
    level.put("boulder", 116.2)
    level.go("run", 87.3)
    level.go("jump", 88.4, 13.75)
    level.go("jump", 90.5)
    level.go("run", 94.7)
    level.go("jump", 99)
    level.go("run", 119)
    return level
