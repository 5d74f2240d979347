"""A state outlives a patch of the game, and a hot reload."""

import contextlib
import json
import shutil
from pathlib import Path

import pytest
from support.game_folders import write_folder

import tickwright as tw
from tickwright.folder.game_folder import GameFolder
from tickwright.reload.reloader import Reloader
from tickwright.testing import Driver

MAIN = """
import tickwright as tw

class Heat(tw.Component):
    degrees: float = 20.0

class Hero(tw.Script):
    health: int = 10
    old_flag: bool = False

    def on_start(self):
        self.health, self.old_flag, self.bag = 7, True, ["key"]
        self.every(0.1, lambda: self.bag.append("old"))

def build(scene):
    scene.spawn(Hero(), Heat(degrees=30), name="hero")
"""
PATCHED = """
import tickwright as tw

class Heat(tw.Component):
    kelvins: float = 0.0
    is_wet: bool = True

    @classmethod
    def migrate_state(cls, fields, version):
        fields["kelvins"] = fields.pop("degrees") + 273

class Hero(tw.Script):
    life: int = 1
    mana: int = 5
    spells: list[str] = []

    @classmethod
    def migrate_state(cls, fields, version):
        fields["life"] = fields.pop("health")

    def on_start(self):
        self.life, self.bag = 99, []
        self.friends = {self.life}
        self.every(0.1, lambda: self.bag.append("new"))

def build(scene):
    scene.spawn(Hero(), Heat(), name="hero")
"""


def load(folder, main):
    write_folder(folder, {"scripts/main.py": main})
    with contextlib.closing(GameFolder(folder)) as opened:
        opened.modules.forget()
    return tw.Game.load(folder)


def data_of(folder, main):
    with load(folder, main) as game:
        Driver(game).run(2)
        return game.capture().to_data()


def check_patched(game):
    hero, heat = game.scene.find("hero").components
    assert (hero.life, hero.mana, hero.spells, hero.friends) == (7, 5, [], {7})
    assert not hasattr(hero, "old_flag") and not hasattr(hero, "health")
    assert (heat.kelvins, heat.is_wet) == (303, True)
    Driver(game).run(6)
    assert hero.bag[0] == "key" and len(hero.bag) == 2


def test_a_new_field_takes_its_default_and_a_hook_migrates_the_rest(tmp_path):
    data = data_of(tmp_path, MAIN)
    with load(tmp_path, PATCHED) as game:
        game.restore(tw.GameState.from_data(data))
        check_patched(game)
        game.restore(tw.GameState.from_data(game.capture().to_data()))  # which is not migrated again
        assert game.scene.find("hero").get(tw.Script).life == 7


def test_a_hot_reload_may_come_between_capture_and_restore(tmp_path, keep):
    with load(tmp_path, MAIN) as game:
        reloader = Reloader(game)
        Driver(game).run(2)
        state = keep(game)
        write_folder(tmp_path, {"scripts/main.py": PATCHED})
        assert reloader.apply([tmp_path / "scripts/main.py"]).problems == ()
        for _ in range(2):
            game.restore(state)
            check_patched(game)


@pytest.mark.parametrize(
    ("earlier", "now", "cause"),
    [
        (PATCHED, MAIN, "newer version of the game"),
        (MAIN, MAIN.replace("Hero", "Knight"), "no class 'main:Hero'"),
        (MAIN, PATCHED.replace('pop("health")', 'pop("helth")'), "Hero.migrate_state failed: KeyError"),
    ],
    ids=["newer", "renamed", "failing"],
)
def test_a_state_that_does_not_fit_the_code_is_refused(tmp_path, earlier, now, cause):
    data = data_of(tmp_path, earlier)
    with load(tmp_path, now) as game:
        before = game.state_hash()
        with pytest.raises(tw.StateError, match=cause):
            game.restore(tw.GameState.from_data(data))
        assert game.state_hash() == before


def test_a_renamed_class_keeps_its_saves_through_its_old_name(tmp_path):
    main = MAIN.replace('lambda: self.bag.append("old")', "self.bag.clear")
    data = data_of(tmp_path, main)
    with load(tmp_path, main.replace("Hero", "Knight") + "\nHero = Knight\n") as game:
        game.restore(tw.GameState.from_data(data))
        hero = game.scene.find("hero").get(tw.Script)
        assert (type(hero).__name__, hero.health) == ("Knight", 7)


def test_a_state_of_the_release_loads_after_fields_are_added_renamed_and_removed(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "released/1.1.0/state.zip", tmp_path)
    main = (tmp_path / "scripts/main.py").read_text("utf-8").replace("health", "life")
    main = main.replace("        self.old_flag = True\n", "").replace(
        "    old_flag: bool = False\n",
        "    mana: int = 5\n\n    @classmethod\n    def migrate_state(cls, fields, version):\n"
        "        fields['life'] = fields.pop('health')\n",
    )
    with load(tmp_path, main) as game:
        game.restore(tw.GameState.from_data(json.loads((tmp_path / "state.json").read_text("utf-8"))))
        hero = game.scene.find("hero").get(tw.Script)
        assert (hero.life, hero.mana, hero.luck, hasattr(hero, "old_flag")) == (4, 5, 3, False)
        assert game.time.step_count == 40 and hero.entity.x == pytest.approx(26)
        (driver := Driver(game)).run(6)
        assert hero.life == 3
        driver.click_on("rest")
        driver.run(1)
        assert hero.life == 10
