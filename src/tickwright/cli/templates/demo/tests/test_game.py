"""`game` is this game, freshly loaded, and `driver` plays it with no window. Tickwright provides both."""

from autoplay import autoplay
from referee import Referee

import tickwright as tw
from tickwright.testing import Driver


def test_the_route_in_the_map_leads_to_a_lantern(game: tw.Game, driver: Driver) -> None:
    moves, referee = autoplay(driver), game.scene.get(Referee)
    driver.run(1)

    for _ in range(120):
        next(moves)
        driver.run(1)

    assert referee.lanterns == 1
    assert referee.sparks > 0
    assert referee.falls == 0
