import shutil
from random import Random

import numpy as np
import pytest
import uharfbuzz as hb
from support.delve import FOLDER, FPS, Player, own
from support.recordings import recording, replaying
from support.x11 import desktop, x11  # noqa: F401

import tickwright as tw
from tickwright import GamepadButton as Pad
from tickwright import Key
from tickwright.testing import Driver

DEVICES = {
    "keyboard": (Key.DOWN, Key.LEFT, Key.RIGHT, Key.ENTER, Key.ESCAPE, Key.ESCAPE, Key.I),
    "pad": (Pad.DPAD_DOWN, Pad.DPAD_LEFT, Pad.DPAD_RIGHT, Pad.A, Pad.B, Pad.START, Pad.RIGHT_SHOULDER),
}


@pytest.fixture
def player():
    with tw.Game.load(FOLDER, seed=1) as game:
        yield Player(Driver(game))


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FOLDER, tmp_path / "delve")


@pytest.mark.parametrize("device", DEVICES)
def test_every_menu_by_keys_and_buttons(player, device):
    down, left, right, press, back, pause, spare = DEVICES[device]
    game = player.game
    player.tap(down, down, press, left, down, left, down, right)
    assert game.audio.bus("music").volume < 0.7 and game.audio.bus("effects").volume < 1
    assert game.locale == "ja" and player.widget("back").text == "戻る"

    player.tap(down, press)
    assert game.scene.camera.effects == []
    player.tap(down, press, right, press, spare)
    assert game.input.prompt("Attack") == game.input.label(spare)
    player.tap(back, back)
    assert player.focus == "options"
    player.tap(down, down, down, press)
    player.wait_for("hero")
    assert player.widget("hero").text == "レン"
    player.tap(spare)
    assert player.hero.get(own("hero:Hero")).swing_wait

    player.tap(pause)
    assert game.is_paused and player.focus == "resume"
    player.tap(pause)
    assert not game.is_paused and not player.widget("pause")
    player.tap(pause, down, press)
    assert player.focus == "music"
    player.tap(back, down, press, press)
    assert player.focus == "give up"
    player.tap(press, right, press)
    player.wait_for("begin")
    assert not game.is_paused and not player.widget("continue")


def test_every_menu_by_mouse(player):
    game = player.game
    player.click("options", "music", "language", "controls", "up")
    player.tap(Key.I)
    assert game.audio.bus("music").volume != 0.7 and game.locale == "ja"
    assert game.input.prompt("Move") == "I/A/S/D"
    player.click("reset", "done", "back", "begin")
    assert game.input.prompt("Move") == "W/A/S/D"
    player.wait_for("hero")
    player.tap("Pause")
    player.click("options", "back", "resume")
    assert not game.is_paused


def test_the_options_are_there_in_the_next_play(folder, tmp_path):
    with recording(folder, saves=tmp_path / "saves") as driver:
        player = Player(driver)
        player.click("options", "effects", "bloom", "language", "controls", "Dash")
        player.tap(Key.K)
        volume = driver.game.audio.bus("effects").volume
        driver.settle()
    with recording(folder, saves=tmp_path / "saves") as driver:
        assert Player(driver).widget("quit").text == "終了"
        assert driver.game.audio.bus("effects").volume == volume < 1
        assert driver.game.input.prompt("Dash") == "K" and driver.game.scene.camera.effects == []


def test_a_wrongly_edited_option_is_named_and_the_others_hold(folder, tmp_path, caplog):
    (tmp_path / "saves").mkdir()
    for name, value in {"music": '"loud"', "bindings": "[1]", "language": "5", "effects": "0.5"}.items():
        (tmp_path / f"saves/{name}.json").write_text(value)
    with recording(folder, saves=tmp_path / "saves") as driver:
        assert Player(driver).widget("quit").text == "Quit"
        assert [driver.game.audio.bus(bus).volume for bus in ("music", "effects")] == [0.7, 0.5]
    assert [message.split("'")[1] for message in caplog.messages] == ["language", "bindings", "music"]


@pytest.mark.parametrize("locale", ["en", "ja"])
def test_a_name_is_never_markup(player, locale, caplog):
    name = "[size=99]{n}[/b]"
    player.game.locale = locale
    player.begin(name)
    player.meet_the_keeper()
    assert player.widget("hero").text == name and not player.widget("hero").markup
    assert tw.escape_markup(name) in player.hear()
    assert player.widget("line").rect.height < 30 and not caplog.records


def test_the_keeper_types_counts_coins_and_sharpens_the_sword(player):
    player.begin("Ada")
    player.meet_the_keeper()
    place = player.hero.position
    assert player.widget("line").is_revealing
    player.tap("Talk")
    assert not player.widget("line").is_revealing and "Ada" in player.widget("line").text

    def choose(answer):
        player.hear()
        player.click(f"answer {answer}")
        return player.hear()

    player.run.coins = 1
    assert "1 coin in" in choose(0)
    assert "9 more coins" in choose(1)
    player.run.coins = 9
    assert "9 coins in" in choose(0)
    assert "1 more coin[" in choose(1)
    player.run.coins = 12
    choose(0)
    assert "twice as deep" in choose(1) and (player.run.coins, player.run.damage) == (2, 2)
    choose(0)
    assert "sheath" in choose(1) and player.run.coins == 2
    choose(0)
    assert "the Warden" in choose(0)
    choose(0)
    player.tap(Key.D, Key.D)
    assert player.focus == "answer 2"
    player.tap("Talk")
    assert not player.widget("line") and not player.game.is_paused and player.hero.position == place


def test_the_hero_falls_and_begins_afresh(player):
    player.begin("Ada")
    player.run.health = 2
    player.hero.teleport(*player.all("props:Chest")[0].position + (32, 32))
    player.driver.run_until(lambda: player.run.health == 0, fps=FPS)
    player.tap("Pause")
    player.wait_for("fate")
    assert player.widget("fate").text == "Here lies Ada." and not player.widget("pause")
    assert not player.game.slots.all()
    player.tap(Key.ENTER)
    player.driver.run(15, fps=FPS)
    assert player.run == own("run:Run")("Ada") and not player.game.is_paused and not player.widget("fate")


@pytest.mark.usefixtures("player")
@pytest.mark.parametrize("size", [(2, 2), (3, 2), (3, 3)])
def test_floors_follow_their_seed_and_all_of_each_can_be_reached(size):
    make, plans = own("dungeon:Dungeon"), set()
    for seed in range(10):
        dungeon = make(Random(seed), *size)
        tiles = dungeon.tiles()
        assert (tiles == make(Random(seed), *size).tiles()).all() and len(dungeon.rooms) == np.prod(size)
        ground = np.argwhere(~dungeon.rock)[:, ::-1] * 16 + 8
        assert np.isfinite(
            tw.NavGrid(dungeon.rock).flow_field(dungeon.rooms[0].center).distance(ground)
        ).all()
        plans.add(dungeon.rock.tobytes())
    assert len(plans) == 10


def test_a_blow_flashes_stops_time_and_knocks_back_and_bolts_stop_at_walls(player):
    player.begin("Ada")
    scene, here = player.game.scene, player.hero.position
    slime = player.all("combat:Monster")[-2]
    slime.teleport(*here + (20, 0))
    player.tap("Attack")
    place = slime.position
    assert scene.time_scale == 0 and slime.get(tw.Sprite).flash > 0.8
    player.driver.run(1)
    assert slime.position == place
    player.driver.run(20)
    assert scene.time_scale == 1 and slime.get(tw.Sprite).flash == 0 and slime.x > place.x + 10
    assert slime.get(tw.Sprite).flip_x

    player.step((0, 1), Key.F)
    bolts = scene.query(own("bolts:Bolt"))
    assert len(bolts) == 15 and player.run.embers == 16
    for _ in range(8):
        player.step((0, 0))
        assert not scene.crowd.grid.is_blocked(bolts).any()
    assert not bolts


def win(player, play):
    player.click("options", "language", "bloom", "back", "name")
    player.begin("さくら")
    player.meet_the_keeper()
    player.tap(*["Talk"] * 3, Key.ESCAPE)
    play()
    assert player.widget("fate").text == "さくらは下へ続く道を見つけた。"
    assert player.widget("depth").text == "地下3階" and player.run.kills > 50
    assert player.widget("coins").text == str(player.run.coins) != "0"
    player.click("title")
    player.wait_for("begin")
    assert player.widget("name").text == "さくら" and not player.widget("continue")


def test_the_first_floor_is_fought_through_and_the_last_stairs_win(player):
    def play():
        player.descend()
        for count in (251, 441):
            assert len(player.all("combat:Monster")) == count and not player.run.has_key
            player.run.has_key = True
            player.hero.teleport(*player.all("props:Stairs")[0].position)
            player.descend()

    win(player, play)


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(1, 4))
def test_whole_dungeons_are_won_by_keys_and_replay_exactly(folder, seed):
    with recording(folder, seed=seed) as driver:
        player = Player(driver)
        win(player, player.win)
        state = driver.game.state_hash()
    with replaying(folder) as replay:
        assert replay.verify() is None and replay.game.state_hash() == state


@pytest.mark.parametrize("font", ["mplus-medium.otf", "mplus-bold.otf"])
def test_the_fonts_have_every_character_of_the_translation(font):
    face = hb.Face(hb.Blob.from_file_path(FOLDER / "fonts" / font))
    used = set((FOLDER / "locale/ja.po").read_text("utf-8")) - {"\n"}
    assert {character for character in used if ord(character) not in face.unicodes} == set()


def test_a_run_that_was_quit_goes_on_with_the_options_of_today(folder, tmp_path):
    def things():
        return player.game.scene.query().positions.tolist(), repr(player.run)

    with recording(folder, saves=tmp_path / "saves") as driver:
        player = Player(driver)
        player.begin("Ada")
        player.until(lambda: player.run.kills > 5, player.advance)
        player.tap("Pause")
        before = things()
        player.click("quit")
        driver.settle()
        driver.run(2)
        assert driver.game.is_quitting
    with recording(folder, seed=9, saves=tmp_path / "saves") as driver:
        player = Player(driver)
        assert player.focus == "continue" and player.widget("saved").text.startswith("Ada  20")
        player.click("options", "language", "bloom", "back", "continue")
        assert things() == before and player.widget("resume").text == "再開"
        assert player.game.scene.camera.effects == []
        player.click("resume")
        kills = player.run.kills
        player.until(lambda: player.run.kills > kills, player.advance)
        assert not player.widget("pause")


def test_a_damaged_save_is_refused_at_the_title(folder, tmp_path, caplog):
    with recording(folder, saves=tmp_path / "saves") as driver:
        Player(driver).begin("Ada")
        driver.tap("Pause")
        driver.run(2)
        driver.settle()
    state = next(file for file in (tmp_path / "saves").iterdir() if "hero" in file.read_text("utf-8"))
    state.write_bytes(state.read_bytes()[:5000])
    with recording(folder, saves=tmp_path / "saves") as driver:
        player = Player(driver)
        player.click("continue")
        assert "Cannot load the slot 'run'" in caplog.text and player.focus != "continue"
        player.tap(Key.ENTER)
        assert player.focus == "continue"


@pytest.mark.window
def test_a_run_in_a_real_window_is_killed_goes_on_and_replays(desktop, tmp_path):  # noqa: F811
    def play(*options):
        home = {"XDG_DATA_HOME": str(tmp_path)}
        program = desktop.tickwright("run", FOLDER, "--mute", "--renderer", "cpu", *options, env=home)
        window = desktop.window("Delve", program)
        window.wait_for_color((0x1D, 0x18, 0x30))
        return program, window

    def hearts(picture):
        """Return how bright they are: the pause menu dims them."""
        red, green, _ = picture[54:78, :170].astype(int).transpose(2, 0, 1)
        return red[red > 2 * green + 20].max(initial=0)

    program, window = play()
    window.type("Ada")
    window.tap("Return")
    program.wait_until(
        lambda: any("Ada" in file.read_text("utf-8") for file in tmp_path.rglob("slot-list.json"))
    )
    program.kill()

    file = tmp_path / "play.twrec"
    program, window = play("--record", file)
    assert not hearts(window.screenshot())
    window.tap("Return")
    assert window.wait_for(hearts, "hearts") < 200
    window.tap("Return")
    window.wait_for(lambda picture: hearts(picture) == 255, "the run to go on")
    window.close()
    assert program.wait() == 0, program.output
    with replaying(FOLDER, file) as replay:
        assert replay.verify() is None and replay.game.get_service(own("run:Run")).name == "Ada"
