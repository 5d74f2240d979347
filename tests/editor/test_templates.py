"""Every template, the demo among them, opens with its level showing, and plays what is changed there."""

import numpy as np
import pytest
from support.editor_game import open_editor  # noqa: F401
from support.painting import Hand

import tickwright as tw
from tickwright.cli.new import NAMES, template_files, write_new_files
from tickwright.testing import Driver

ADDED = {"minimal": "player", "platformer": "coin", "bricks": "coin", "demo": "lantern"}


def middle_of_the_view(view, size):
    """Return what the editor draws around the point that it looks at, a pixel for a unit."""
    return view.preview.render(*size, 1, view.center, 1, True)[..., :3].astype(int)


@pytest.mark.parametrize("name", NAMES)
def test_it_opens_as_it_plays_and_plays_as_it_is_edited(open_editor, qtbot, tmp_path, name):  # noqa: F811
    write_new_files(tmp_path, template_files(name, "Game"))
    window = open_editor(tmp_path)
    view, settings = window.viewport.scene_view, window.session.settings
    size = settings.view.width, settings.view.height
    assert window.session.path == settings.start_scene and not window.session.is_dirty
    assert 0.5 < max(size[0] * view.zoom / view.width(), size[1] * view.zoom / view.height()) <= 1
    shown = middle_of_the_view(view, size)
    qtbot.waitUntil(lambda: window.project.catalogue.is_ready, timeout=60_000)
    with qtbot.waitSignal(window.problems.counted, timeout=60_000):
        window.problems._plan(window.session.outline)
    assert window.problems.issues == []  # tests/cli/test_new.py has `check` look at the other files

    hand = Hand(window)
    hand.drag((12, 7), (13, 7))
    window.commands.drop([f"prefabs/{ADDED[name]}.json"], None, tw.Vec2(300, 40))
    assert window.documents.save() and not hand.said

    with tw.Game.load(tmp_path) as game:
        driver = Driver(game)
        driver.resize(*size)
        driver.run(2)
        played = driver.screenshot()[..., :3]
        is_level = (played != settings.clear_color[:3]).any(axis=2)
        assert is_level.mean() > 0.2
        assert (np.abs(shown - played).max(axis=2) < 24)[is_level].mean() > 0.85

        assert game.scene.physics.raycast((216, 100), (216, 200)).point == pytest.approx((216, 112))
        added = max(game.scene.query(tw.Sprite), key=lambda entity: entity.id)
        assert (added.name, added.position) == (ADDED[name], (300, 40))
