"""Prefabs that multiply are stopped after little work, and large honest spawns are not."""

import json

import pytest
from support.game_folders import write_folder

import tickwright as tw
from tickwright.logic import Bricks, spawn_limits


def spawner(*prefabs, children=0, pulse=True, **fields):
    spawns = [{"type": "Spawn", "prefab": prefab, **fields} for prefab in prefabs]
    rule = {"sensors": {"type": "Always", "pulse": pulse}, "actuators": spawns}
    entity = {
        "name": "cell",
        "components": [{"type": "Bricks", "rules": [rule]}],
        "children": [{}] * children,
    }
    return json.dumps({"entities": [entity]})


def play(folder, files, ticks):
    """Return how many entities there are after some ticks of a.json."""
    write_folder(folder, {"config/game.json": '{"startScene": "a.json"}', **files})
    with tw.Game.load(folder) as game:
        for _ in range(ticks):
            game.tick(1 / 60)
        return len(game.scene.query()), len(game.scene.query(Bricks))


@pytest.mark.parametrize(
    ("fields", "ticks", "entities"),
    [
        ({"count": 1000}, 4, 1001),
        ({"count": 300}, 4, 301),
        ({"count": 40}, 4, 41 * 41),
        ({"count": 1}, 13, 2048),
        ({"count": 10, "target": "cell"}, 4, 11 + 11 * 11 * 10),
    ],
)
def test_a_prefab_that_spawns_itself_is_refused_once_and_early(tmp_path, caplog, fields, ticks, entities):
    assert play(tmp_path, {"a.json": spawner("a.json", **fields)}, ticks)[0] == entities
    [message] = caplog.messages
    assert "of a.json in one tick" in message and "the limit" in message


def test_prefabs_that_spawn_each_other_are_refused(tmp_path, caplog):
    files = {"a.json": spawner("b.json", count=50), "b.json": spawner("a.json", count=50)}
    assert play(tmp_path, files, 6)[0] == 1 + 2 * 50 + 50 * 50
    assert "it has a Spawn brick itself" in caplog.text


def test_the_size_of_a_prefab_counts(tmp_path, caplog):
    large = json.dumps({"entities": [{"children": [{}] * 200}]})
    assert play(tmp_path, {"a.json": spawner("b.json", count=1000), "b.json": large}, 3)[0] == 1 + 201
    assert len(caplog.messages) == 1


def test_a_level_may_spawn_many_things_that_shoot(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(spawn_limits, "MAX_MULTIPLYING", 20)
    files = {
        "a.json": spawner("turret.json", count=50),
        "turret.json": spawner("shot.json", count=2, pulse=False),
        "shot.json": '{"entities": [{}]}',
    }
    assert play(tmp_path, files, 3) == (1 + 150 + 200, 1 + 150)
    assert not caplog.messages
