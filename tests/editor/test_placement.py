"""The editor puts entities where the game does, under stretched and mirrored parents too."""
# ruff: noqa: F811

import json

import pytest
from PySide6.QtCore import QPointF
from support.editor_game import open_editor  # noqa: F401
from support.game_folders import write_folder

import tickwright as tw
from tickwright.core.vec2 import Vec2
from tickwright.editor.viewport.gizmo import Drag
from tickwright.editor.viewport.shapes import transform_of


@pytest.mark.parametrize(
    ("scale", "turn", "parts"),
    [
        ((3, 1), 90, []),
        ((3, 1), 30, []),
        ((-2, 1), 140, []),
        ((1, 4), -70, [{"type": "rigid_body"}]),
        ((1, 4), -70, [{"type": "RigidBody", "Kind": "Static"}]),
    ],
)
def test_outlines_pictures_handles_and_new_parents_agree_with_the_game(
    open_editor, tmp_path, scale, turn, parts
):
    tip = {"id": "tip", "name": "tip", "position": [30, 0]}
    arm = {"id": "arm", "rotation": 20, "scale": [1, 2], "components": parts, "children": [tip]}
    instance = {"id": "arm", "prefab": "prefabs/arm.json", "rotation": turn - 20}
    scene = {"entities": [{"id": "top", "position": [50, 50], "scale": scale, "children": [instance]}]}
    files = {"scenes/main.json": scene, "prefabs/arm.json": {"entities": [arm]}}
    files["config/game.json"] = {"startScene": "scenes/main.json"}
    window = open_editor(write_folder(tmp_path, {name: json.dumps(data) for name, data in files.items()}))
    session, preview = window.session, window.viewport.scene_view.preview
    with tw.Game.load(tmp_path) as game:
        place = pytest.approx(tuple(game.scene.find("tip").world_position), abs=0.01)
        corner = pytest.approx(tuple(game.scene.find("tip").parent._placement().to_world((4, 9))))
    preview.sync()
    assert session.outline.pose("arm/tip").position == place
    assert preview._made["arm/tip"][2].world_position == place
    assert transform_of(session.outline.pose("arm")).map(QPointF(4, 9)).toTuple() == corner

    window.commands.move(["arm"], None)
    assert session.outline.pose("arm/tip").position == place
    session.undo()

    before = session.outline.pose("arm")
    drag = Drag(session.outline, ("arm",), "rotate", "both", before.position + Vec2(64, 0))
    change = drag.changes(before.position + Vec2(64, 64), 0)["arm"]
    session.edit("Turn", lambda outline: outline.document.with_changes("arm", **change))
    assert session.outline.pose("arm").rotation == pytest.approx(before.rotation + 45, abs=0.51)
