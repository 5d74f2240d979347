"""`game` is this game, freshly loaded, and `driver` plays it with no window. Tickwright provides both."""

import pytest
from player import Player

import tickwright as tw
from tickwright.testing import Driver


def test_the_player_moves_at_its_speed(game: tw.Game, driver: Driver) -> None:
    player = game.scene.get(Player)
    start = player.entity.x

    driver.press(tw.Key.RIGHT)
    driver.run(30)  # half a second

    assert player.entity.x - start == pytest.approx(player.speed / 2)


def test_the_hedge_stops_the_player(game: tw.Game, driver: Driver) -> None:
    player = game.scene.get(Player).entity

    driver.press(tw.Key.LEFT)
    driver.run(240)

    hedge = game.scene.maps[0].tile_size[0]
    assert player.x == pytest.approx(hedge + player.get(tw.CircleCollider).radius, abs=0.1)
