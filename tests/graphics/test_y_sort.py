"""What an entity with `y_sort` carries sorts with it."""

import itertools

import pytest

import tickwright as tw
from tickwright.testing import Driver

HAT, TREE = (255, 0, 0, 255), (0, 255, 0, 255)


@pytest.fixture(params=["cpu", "gpu"])
def driver(request):
    with tw.Game(tw.Settings(window_width=64, window_height=64, renderer=request.param)) as game:
        yield Driver(game)


def shown(driver):
    driver.run(1)
    picture = driver.screenshot()
    return HAT if (picture == HAT).all(axis=2).any() else tuple(picture[32, 32])


def tree(scene, y):
    return scene.spawn(tw.Sprite(size=(400, 400), color=TREE, y_sort=True), position=(32, y))


HATS = [lambda: tw.Sprite(size=(8, 8), color=HAT), lambda: tw.Text("H", size=40, color=HAT)]


def test_a_hat_is_behind_a_tree_just_when_its_wearer_is(driver):
    scene = driver.game.scene
    for make, depth, offset, is_tree_first in itertools.product(HATS, (1, 3), (-20, 20), (True, False)):
        trunk = tree(scene, 0) if is_tree_first else None
        wearer = holder = scene.spawn(tw.Sprite(size=(2, 2), y_sort=True), position=(32, 32))
        trunk = trunk or tree(scene, 0)
        for _ in range(depth - 1):
            holder = scene.spawn(parent=holder)
        scene.spawn(make(), parent=holder, position=(0, offset))
        level = HAT if is_tree_first or isinstance(make(), tw.Text) else TREE  # text is over sprites
        for trunk.y, front in [(33, TREE), (31, HAT), (32, level)]:
            assert shown(driver) == front, (make(), depth, offset, is_tree_first, trunk.y)
        wearer.destroy()
        trunk.destroy()


def test_it_follows_changes_of_the_wearer_and_of_the_hat(driver):
    scene = driver.game.scene
    tree(scene, 40)
    wearer = scene.spawn(tw.Sprite(y_sort=True), position=(32, 32))
    hat = scene.spawn(HATS[0](), parent=wearer, position=(0, 20))
    assert shown(driver) == TREE
    wearer.get(tw.Sprite).visible = False
    assert shown(driver) == TREE
    hat.get(tw.Sprite).y_sort = True  # by its own y
    assert shown(driver) == HAT
    hat.get(tw.Sprite).y_sort, hat.get(tw.Sprite).layer = False, 1
    assert shown(driver) == HAT
    hat.get(tw.Sprite).layer = 0
    assert shown(driver) == TREE and not hat.get(tw.Sprite).y_sort
    hat.reparent(None)
    assert shown(driver) == HAT
    hat.reparent(wearer)
    assert shown(driver) == TREE
    wearer.remove(tw.Sprite)
    assert shown(driver) == HAT
