"""A save is a stranger's file."""

import contextlib
import copy
import json
import random
import sys

import pytest
from support.everything import write_everything

import tickwright as tw
from tickwright.game.states.state import _as_text
from tickwright.testing import Driver


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = write_everything(tmp_path_factory.mktemp("states") / "game")
    with tw.Game.load(folder) as game:
        Driver(game).run(17)
        return folder, game.capture().to_data()


@pytest.fixture
def game(saved):
    with tw.Game.load(saved[0]) as game:
        Driver(game).run(2)
        yield game


@pytest.fixture
def data(saved):
    return copy.deepcopy(saved[1])


def signed(data):
    """Anyone can make the checksum fit."""
    with contextlib.suppress(TypeError, ValueError):
        data["checksum"] = _as_text(data["classes"], data["objects"])[1]
    return tw.GameState.from_data(data)


def node(data, name):
    return next(each for each in data["objects"] if each["class"] == name)


def refused(game, data, cause):
    before, hero = game.state_hash(), game.scene.find("hero")
    with pytest.raises(tw.StateError, match=cause):
        game.restore(signed(data))
    assert game.state_hash() == before and game.scene.find("hero") is hero
    Driver(game).run(1)


def test_data_is_strict_json_with_a_version_and_names_no_module_of_the_engine(game, data):
    text = json.dumps(data, allow_nan=False)
    assert data["tickwrightState"] == 1 and "tickwright." not in text and str(game.folder) not in text
    game.storage.save("run", data)
    game.restore(tw.GameState.from_data(game.storage.load("run")))
    assert game.time.step_count == 17


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: None, "not a saved state"),
        (lambda data: [data], "not a saved state"),
        (lambda data: data | {"tickwrightState": 2}, "format 2, from a newer version"),
        (lambda data: data | {"tickwrightState": True}, "damaged"),
        (lambda data: data | {"objects": data["objects"][:-1]}, "checksum"),
        (lambda data: data | {"objects": [{"items": 3}]}, "damaged"),
        (lambda data: {"tickwrightState": 1}, "has no 'classes'"),
    ],
)
def test_damage_and_newer_formats_are_refused_with_the_cause(data, change, cause):
    with pytest.raises(tw.StateError, match=cause):
        tw.GameState.from_data(change(data))


@pytest.mark.parametrize(
    "value",
    [
        ["function", "os:getcwd"],
        ["function", "main:np.save"],
        ["function", "main:tw.run"],
        ["function", "builtins:print"],
        ["class", "this:Zen"],
        ["class", "pathlib:Path"],
        ["class", "Game"],
        ["class", "tickwright.game.game:Game"],
        ["method", ["game", "Storage"], "delete"],
        ["method", ["path", "x"], "unlink"],
        ["method", ["class", "main:Hero"], "__subclasses__"],
        ["method", "text", "format"],
    ],
    ids=str,
)
def test_a_save_names_only_the_games_own_and_the_engines_state_classes(game, data, value):
    node(data, "main:Hero")["fields"]["bag"] = value
    refused(game, data, "own|may name|has no|as a value")
    assert "this" not in sys.modules


@pytest.mark.parametrize("path", ["../outside.png", "ABSOLUTE"])
def test_a_save_names_no_file_outside_the_game(game, data, path):
    outside = game.folder.parent / "outside.png"
    outside.write_bytes((game.folder / "tiles.png").read_bytes())
    data["objects"].append({"class": "Image", "file": path.replace("ABSOLUTE", str(outside))})
    refused(game, data, "outside the game's folder")


def test_sizes_beyond_the_limits_are_refused_before_they_are_made(game, data):
    node(data, "array")["shape"] = [20_000, 20_000]
    refused(game, data, "limit of 512 MB")


def test_a_few_tuples_cannot_stand_for_endless_work(game, data):
    first = len(data["objects"])
    data["objects"] += [{"class": "tuple", "items": [["@", first + n + 1]] * 9} for n in range(40)]
    data["objects"].append({"class": "tuple", "items": []})
    refused(game, data, "limit")


def test_a_subscription_whose_owner_holds_nothing_is_refused(game, data):
    subscription = next(each for each in data["objects"] if each["class"] == "Subscription")
    subscription["state"]["owner"] = ["tuple"]
    refused(game, data, "owner")


def places_in(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from places_in(item)


def fuzz(game, saved, seed, rounds):
    """A changed save is refused and the game is as it was, or else it is restored and the game runs."""
    chance, good, text, outcomes = random.Random(seed), game.capture(), json.dumps(saved[1]), set()
    odd = [None, True, -1, 0, 2**40, 1e300, 0.5, "", "x", [], {}, ["float", "nan"], ["tuple"]]
    for _ in range(rounds):
        data = json.loads(text)
        holder, key = chance.choice(list(places_in(chance.choice(data["objects"]))))
        if chance.random() < 0.1:
            del holder[key]
        else:
            holder[key] = chance.choice([*odd, *[["@", chance.randrange(len(data["objects"]))]] * 5])
        before = game.state_hash()
        try:
            game.restore(signed(data))
        except tw.StateError:
            assert game.state_hash() == before
            outcomes.add("refused")
        else:
            game.tick(1 / 30)
            game.restore(good)
            outcomes.add("restored")
    assert outcomes == {"refused", "restored"}


def test_changed_saves_never_break_the_game(game, saved):
    fuzz(game, saved, 0, 30)


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(1, 5))
def test_many_changed_saves(game, saved, seed):
    fuzz(game, saved, seed, 1000)
