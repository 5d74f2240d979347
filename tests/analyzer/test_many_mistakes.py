"""The work of a check grows in step with the number of mistakes."""

import cProfile
import json
import pstats

import pytest
from support.game_folders import write_folder

from tickwright.analyzer import check_folder, report

MAP = '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">%s</map>'


def scene(entities):
    return {"scenes/a.json": json.dumps({"entities": entities}, indent=1)}


def each(make):
    return lambda numbers: scene([{"name": f"thing{n}", **make(n)} for n in numbers])


def bricks(*actuators):
    return {"components": [{"type": "Bricks", "rules": [{"actuators": [one]} for one in actuators]}]}


def code(line):
    head = "import tickwright as tw\ndef more(scene: tw.Scene):\n"
    return lambda numbers: {"scripts/more.py": head + "".join(f"    {line.format(n)}\n" for n in numbers)}


def with_art(make):
    return lambda numbers: make(numbers) | {f"art/{n}-kept.png": "" for n in numbers}


GAMES = {
    "unknown fields": each(lambda n: {"components": [{"type": "Sprite", f"odd{n}": 1}]}),
    "bad values": each(lambda n: {"id": f"e{n}", "components": [{"type": "Sprite", "layer": "top"}]}),
    "repeated ids": lambda numbers: scene([{"id": f"e{n}"} for n in numbers for _ in range(2)]),
    "keys of one entity": lambda numbers: scene([{f"odd{n}": 1 for n in numbers}]),
    "missing images": with_art(each(lambda n: {"components": [{"type": "Sprite", "image": f"art/{n}.png"}]})),
    "missing prefabs": with_art(each(lambda n: {"prefab": f"art/{n}.json"})),
    "renamed entities": each(lambda n: bricks({"type": "Destroy", "target": f"thang{n}"})),
    "rules of one entity": lambda numbers: scene([bricks(*({"type": f"Odd{n}"} for n in numbers))]),
    "properties": lambda ns: scene([bricks(*({"type": "AddToProperty", "property": f"p{n}"} for n in ns))]),
    "map classes": lambda numbers: {
        "scripts/more.py": "import tickwright as tw\nclass Spikes(tw.Script): ...",
        "a.tmx": MAP % ("<objectgroup>" + '<object type="Spiks"/>' * len(numbers) + "</objectgroup>"),
    },
    "map images": with_art(
        lambda ns: {
            "a.tmx": MAP % "".join(f'<imagelayer><image source="art/{n}.png"/></imagelayer>' for n in ns)
        }
    ),
    "paths in code": with_art(code("tw.Sprite('art/{}.png')")),
    "actions in code": code("scene.game.input.is_down('Act{}')"),
    "attributes in code": code("scene.game.odd{} = 1"),
}


@pytest.mark.parametrize("kind", GAMES)
def test_four_times_the_mistakes_take_four_times_the_calls(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(report, "MAX_HINTS", 2)

    def calls(count):
        files = {"scripts/main.py": "def build(scene): ...", **GAMES[kind](range(100, 100 + count))}
        profile = cProfile.Profile()
        assert len(profile.runcall(check_folder, write_folder(tmp_path / str(count), files))) == count
        return pstats.Stats(profile).total_calls

    calls(1)  # fills the caches
    assert calls(120) < 4.4 * calls(30)
