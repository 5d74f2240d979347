import gc
import os
import threading
import weakref
from pathlib import Path

import pytest
from support.art import BLUE, GREEN, RED, run, shown_color, write_image, write_sheet
from support.fonts import ROBOTO

import tickwright as tw
from tickwright.assets import image as image_module
from tickwright.assets.store import SceneAssets


def arrive(game):
    assert game._runtime.jobs.wait_idle(10)
    game.tick(1 / 60)


def is_freed(reference):
    gc.collect()
    return reference() is None


def test_a_file_is_decoded_once_however_its_path_is_written(game, tmp_path, monkeypatch):
    write_image("art/a.png")
    monkeypatch.chdir(tmp_path / "art")
    first = game.assets.load("art/a.png")
    for path in ("art\\a.png", "./art/../art/a.png", Path("art/a.png"), tmp_path / "art" / "a.png"):
        assert game.assets.load(path) is first
    assert game.assets.load("art/a.png", tw.Image) is first


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("art/hreo.png", "art/hreo.png: there is no such file. Did you mean 'art/hero.png'"),
        ("Art/Hero.PNG", "Its letter case is 'art/hero.png'"),
        ("hero.png", "Did you mean 'art/hero.png'"),
        ("atr/hero.png", "Did you mean 'art/hero.png'"),
        ("art/hero", "Did you mean 'art/hero.png'"),
        ("zzz/qqq.png", "Paths start from"),
        ("art", "art: is a folder"),
        ("art/notes.txt", "art/notes.txt: is not a kind of file .* .png"),
        ("art/x.aseprite", "x.aseprite: is empty"),
        ("", "not the name of a file"),
        ("a\0.png", "not the name of a file"),
        ("x" * 300 + ".png", "cannot be read|no such file"),
    ],
)
def test_a_wrong_path_gets_a_hint(game, path, message):
    write_image("art/hero.png")
    Path("art/notes.txt").touch()
    Path("art/x.aseprite").touch()
    if path == "Art/Hero.PNG" and Path(path).exists():
        pytest.skip("this file system ignores letter case")
    with pytest.raises(tw.AssetError, match=message):
        game.assets.load(path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_rather_than_waited_on(game):
    os.mkfifo("a.png")
    with pytest.raises(tw.AssetError, match="a pipe"):
        game.assets.load("a.png")


def test_a_failure_is_not_remembered(game):
    with pytest.raises(tw.AssetError):
        game.assets.load("a.png")
    assert game.assets.load(write_image("a.png")).size == (4, 2)


def test_load_async_decodes_on_the_pool_and_resumes_in_continuations(game, monkeypatch):
    write_image("a.png")
    decode, threads, order = image_module.decode_image, [], []
    monkeypatch.setattr(
        image_module, "decode_image", lambda *file: threads.append(threading.get_ident()) or decode(*file)
    )

    async def load():
        order.append((await game.assets.load_async("a.png"), game.is_game_thread))

    game.events.subscribe(str, order.append)
    for _cached in (False, True):
        order.clear()
        game.events.enqueue("Events step")
        game.start_routine(load())
        assert game._runtime.jobs.wait_idle(10) and order == []
        run(game, 1)
        assert order == [(game.assets.load("a.png"), True), "Events step"]
    assert len(threads) == 1 and threads[0] != threading.get_ident()


def test_load_async_raises_in_the_routine_that_awaits_it(game):
    async def load():
        try:
            await game.assets.load_async("gone.png")
        except tw.AssetError as error:
            return str(error)

    routine = game.start_routine(load())
    arrive(game)
    assert routine.result().startswith("gone.png: there is no such file")
    assert game.assets.progress == 1 and game._runtime.faults.count == 0


def test_progress_rises_only_when_a_frame_takes_the_results(game):
    assert game.assets.progress == 1
    game.assets.load_async(write_image("a.png"))
    unwanted = game.assets.load_async(write_image("b.png"))
    assert game._runtime.jobs.wait_idle(10)
    assert game.assets.progress == 0
    unwanted.cancel()
    assert game.assets.progress == 0.5
    run(game, 1)
    assert game.assets.progress == 1
    game.assets.load_async("b.png")
    assert game.assets.progress == 0


def test_an_asset_is_freed_with_the_last_scene_that_uses_it(game):
    write_sheet()
    first, second = (game.scenes.add(n, lambda s: s.spawn(tw.Animator("art/hero.json"))) for n in "ab")
    texture = weakref.ref(first._world.resource(SceneAssets).use("art/hero.png", tw.Image)._texture)
    run(game, 1)
    game.scenes.remove(first)
    run(game, 1)
    assert not is_freed(texture)
    game.scenes.remove(second)
    run(game, 1)
    assert is_freed(texture)


def test_what_two_levels_share_is_not_read_again(game):
    def build(scene):
        scene.spawn(tw.Sprite("a.png"))

    write_image("a.png")
    build(game.scene)
    os.remove("a.png")
    game.scenes.replace(game.scene, build)
    assert shown_color(game) == RED


def test_a_preload_outlasts_other_scenes_and_ends_with_the_one_that_uses_it(game):
    image = game.assets.load_async(write_image("a.png"))
    arrive(game)
    image = weakref.ref(image.result())
    for _ in range(2):
        game.scenes.replace(game.scene, lambda scene: None)
        run(game, 1)
        assert not is_freed(image)
    game.scenes.replace(game.scene, lambda scene: scene.spawn(tw.Sprite("a.png")))
    run(game, 1)
    assert not is_freed(image)
    game.scenes.replace(game.scene, lambda scene: None)
    run(game, 1)
    assert is_freed(image)


def test_a_preload_can_be_given_up(game):
    image = game.assets.load_async(write_image("a.png"))
    arrive(game)
    image = weakref.ref(image.result())
    game.assets.unload("a.png")
    run(game, 1)
    assert is_freed(image)


def test_reload_reaches_live_sprites(game):
    image = game.assets.load(write_image("a.png"))
    by_path = game.scene.spawn(tw.Sprite("a.png", color="#808080")).get(tw.Sprite)
    game.scene.spawn(tw.Sprite(image.region((1, 1, 1, 1))))
    batch = game.scene.spawn_many([(0, 0)], tw.Sprite("a.png", size=(9, 9)))
    assert shown_color(game) == RED
    old = weakref.ref(image._texture)
    write_image("a.png", (6, 6), GREEN)
    assert game.assets.reload("a.png") and not game.assets.reload("other.png")
    game.scene.spawn(tw.Sprite("a.png", color="#808080"))
    assert [shown_color(game, index) for index in range(4)] == [GREEN] * 4
    assert (by_path.size, by_path.color.hex, batch[0].get(tw.Sprite).size) == ((6, 6), "#808080", (9, 9))
    assert is_freed(old)


def test_a_reload_that_fails_or_loses_a_region_keeps_the_old_picture(game):
    game.scene.spawn(tw.Sprite(write_image("a.png"), region=(2, 0, 2, 2)))
    Path("a.png").write_bytes(b"half saved")
    with pytest.raises(tw.AssetError, match="damaged"):
        game.assets.reload("a.png")
    assert shown_color(game) == RED
    game.assets.reload(write_image("a.png", (1, 1), BLUE))
    assert shown_color(game) == RED
    game.assets.reload(write_image("a.png", (4, 2), BLUE))
    assert shown_color(game) == BLUE


def test_a_font_loads_and_a_damaged_one_is_named(game):
    Path("good.ttf").write_bytes(ROBOTO)
    Path("bad.ttf").write_bytes(ROBOTO[:200])
    assert isinstance(game.assets.load("good.ttf"), tw.Font)
    with pytest.raises(tw.AssetError, match=r"bad\.ttf: .*font"):
        game.assets.load("bad.ttf")
