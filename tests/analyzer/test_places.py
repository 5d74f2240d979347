"""A finding points at its value even where names repeat, or read like the words of a message."""

import pytest
from support.game_folders import write_folder

from tickwright.analyzer import check_folder

PREFAB = """{"entities": [{"id": "top", "components": [{"type": "Sprite"}, {"type": "Light"},
{"type": "Bricks", "rules": [{"name": "Walk", "sensors": [{"type": "Delay", "ticks": 5}]}]}],
"children": [{"id": "hat", "components": ["Sprite"]}]}]}"""


@pytest.mark.parametrize(
    "entities",
    [
        '{"name": "a"}, {"name": "a", @"rotation": "x"}',
        """{"name": "it's 'size' is", "components": [{"type": "Text", "text": "size", @"size": "x"}]}""",
        '{"components": [{"type": "Light", "radius": 1}, {"type": "light", @"Radius": "x"}]}',
        '{"id": "a"}, {"name": "b", @"id": "a"}',
        '{"prefab": "p.json", "components": [{"type": "Light", @"radius": "x"}]}',
        '{"prefab": "p.json", "overrides": {"target": "hat", "components": {"type": "Sprite", @"size": 1}}}',
        '{"prefab": "p.json", "overrides": [{"target": "hat"}, {@"target": "cap"}]}',
        """{"prefab": "p.json", "components": [{"type": "Bricks", "rule_changes": [
        {"change": "Walk", "sensors": [{"change": "Delay", "set": {@"ticks": "x"}}]}]}]}""",
    ],
)
def test_in_a_scene(tmp_path, entities):
    expect_at_the_mark(tmp_path, "scenes/a.json", f'{{"entities": [{entities}]}}')


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("config/game.json", '{"windowWidth": 9, "view": {"height": 9, @"Width": 0}}'),
        ("config/game.json", '{"overlays": [@"kind"]}'),
        ("config/input.json", '{"actions": {"key": "A", "binding 1": ["A", {"type": "key", @"key": "Aa"}]}}'),
        ("config/input.json", '{"actions": {"A": [{"negative": "A", "positive": "B", @"pad": "A"}]}}'),
    ],
)
def test_in_the_configuration(tmp_path, file, text):
    expect_at_the_mark(tmp_path, file, text)


def expect_at_the_mark(folder, file, text):
    write_folder(
        folder, {"scripts/main.py": "def build(scene): ...", "p.json": PREFAB, file: text.replace("@", "")}
    )
    lines = text.partition("@")[0].split("\n")
    places = [(found.path, found.line, found.column) for found in check_folder(folder)]
    assert places == [(folder / file, len(lines), len(lines[-1]) + 1)]
