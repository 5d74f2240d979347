"""Small files whose prefabs multiply are refused before they are copied."""

import json

import pytest

import tickwright as tw
from tickwright.scene_files.model import EntityData
from tickwright.scene_files.prefabs import expand_prefabs
from tickwright.scene_files.reader import scene_from_data

RULE = {"sensors": [{"type": "Always"}], "actuators": [{"type": "Motion", "move": [1, 0]}]}
HEAVY_LEAVES = {
    "rules": {"components": [{"type": "Bricks", "rules": [RULE] * 50}]},
    "empty rules": {"components": [{"type": "Bricks", "rules": [{}] * 50}]},
    "bricks by name": {"components": [{"type": "Bricks", "rules": [{"sensors": ["Always"] * 64}]}]},
    "components": {"components": ["BoxCollider"] * 50},
    "properties": {"components": [{"type": "Bricks", "properties": {f"p{n}": n for n in range(2000)}}]},
    "text": {"components": [{"type": "Text", "text": "x" * 20_000}]},
    "an id": {"children": [{"id": "x" * 20_000}]},
}


def nest(leaf, width, levels):
    """Return prefabs by path, of which "0.json" makes `width ** levels` leaves."""
    files = {f"{n}.json": {"children": [{"prefab": f"{n + 1}.json"}] * width} for n in range(levels)}
    return {path: {"entities": [root]} for path, root in (files | {f"{levels}.json": leaf}).items()}


def expand(files, *entities, report=None):
    reads = []

    def read(path):
        reads.append(path)
        return scene_from_data(files[path], path)

    return expand_prefabs(scene_from_data({"entities": list(entities)}), read, report=report), reads


@pytest.fixture
def nothing_is_copied(monkeypatch):
    monkeypatch.setattr(EntityData, "renamed", lambda *_: pytest.fail("a prefab was copied"))


@pytest.mark.parametrize("leaf", HEAVY_LEAVES)
@pytest.mark.parametrize(("width", "levels"), [(2, 15), (8, 5), (180, 2)])
def test_heavy_prefabs_that_multiply_are_refused(leaf, width, levels, nothing_is_copied):
    with pytest.raises(tw.ConfigError, match=r"\d\.json: with it .* than the limit of 1(00|,000),000"):
        expand(nest(HEAVY_LEAVES[leaf], width, levels), {"prefab": "0.json"})


@pytest.mark.parametrize("way", ["scene", "prefab"])
def test_a_game_refuses_65536_entities_of_50_rules(tmp_path, monkeypatch, way):
    monkeypatch.chdir(tmp_path)
    for path, data in nest(HEAVY_LEAVES["rules"], 16, 4).items():
        (tmp_path / path).write_text(json.dumps(data))
    with (
        tw.Game() as game,
        pytest.raises(tw.ConfigError, match="rules and bricks than the limit"),
    ):
        game.scenes.add("big", "0.json") if way == "scene" else game.scene.spawn_prefab("0.json")


def test_many_instances_of_a_refused_prefab_are_each_reported_without_reading_it_again(nothing_is_copied):
    reports = []
    files = nest(HEAVY_LEAVES["rules"], 16, 4)
    _, reads = expand(files, *[{"prefab": "0.json"}] * 100, report=lambda *problem: reports.append(problem))
    assert len(reports) == 100
    assert reads == list(files)


def test_deep_prefabs_inside_deep_prefabs_are_refused():
    files = {}
    for number in range(15):
        root = {"prefab": f"{number + 1}.json"} if number < 14 else {}
        for _ in range(49):
            root = {"children": [root]}
        files[f"{number}.json"] = {"entities": [root]}
    with pytest.raises(tw.ConfigError, match="nested deeper than the limit of 50"):
        expand(files, {"prefab": "0.json"})


def test_a_large_honest_scene_is_within_the_limits():
    scene, _ = expand(nest(HEAVY_LEAVES["rules"], 70, 2), {"prefab": "0.json"})
    assert sum(1 for _ in scene.walk()) == 1 + 70 + 70 * 70
