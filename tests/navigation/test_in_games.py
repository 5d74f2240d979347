"""Crowds are replayed, checked, reloaded, drawn and used from files like everything else."""

import json
from itertools import pairwise

import numpy as np
import pytest
from support.checking import expect_marked
from support.game_folders import write_folder
from support.navigation import drawn, run
from support.recordings import command, file_of, make_game, recording  # noqa: F401

import tickwright as tw
from tickwright.logic import Bricks, Rule, actuators, sensors
from tickwright.reload.reloader import Reloader
from tickwright.testing import Driver

HORDE = """
class Hero(tw.Script):
    def fixed_update(self):
        crowd, step = self.scene.crowd, self.time.step_count
        self.entity.position = tw.Vec2.from_angle(step * 9, 150) + (320, 320)
        if step % 7 == 0:
            crowd.grid.fill((step % 40, 20, 1, 3), blocked=step % 2 == 0)
            crowd.blast(self.entity, 90, 900)

def build(scene):
    random = np.random.default_rng(5)
    scene.crowd.grid = tw.NavGrid(random.random((40, 40)) < 0.25)
    scene.crowd.cells_per_step = 100
    scene.crowd.target = hero = scene.spawn(Hero())
    agents = scene.spawn_many(random.uniform(0, 640, (200, 2)), tw.Agent(speed=140, rotate=True))
    scene.crowd.send(agents[:5], hero)
    scene.crowd.send(agents[5:30], (20, 600))
    agents.column(tw.Agent, "flee")[-20:] = True
"""


def test_a_horde_is_the_same_at_any_frame_rate_and_with_the_debug_view(tmp_path):
    folder, hashes = make_game(tmp_path, HORDE), []
    for rate, frames in ((30, 15), (60, 30), (144, 72), (60, 31)):
        with tw.Game.load(folder) as game:
            game.scene.crowd.debug = rate == 30
            run(game, frames, rate)
            hashes.append(game.state_hash())
    assert hashes[0] == hashes[1] == hashes[2] != hashes[3]


@pytest.mark.parametrize("steps", [3, 22])
def test_a_restore_in_the_middle_of_searches_gives_the_future_that_followed_the_capture(tmp_path, steps):
    with tw.Game.load(make_game(tmp_path, HORDE)) as game:
        run(game, steps)
        state, futures = game.capture(), []
        for again in (state, tw.GameState.from_data(json.loads(json.dumps(state.to_data()))), state):
            run(game, 12)
            futures.append(game.state_hash())
            game.restore(again)
    assert len(set(futures)) == 1


def test_a_horde_replays_exactly(tmp_path, command):  # noqa: F811
    folder = make_game(tmp_path, HORDE)
    with recording(folder) as driver:
        driver.run(40, fps=47)
    status, said = command("replay", folder, file_of(folder), "--headless")
    assert status == 0 and "all match the recording" in said


@pytest.mark.parametrize(
    "change",
    [
        lambda scene: scene.get(tw.Agent).push((1, 0)),
        lambda scene: setattr(scene.get(tw.Agent), "target", (1, 0)),
        lambda scene: setattr(scene.crowd, "target", (1, 0)),
        lambda scene: scene.crowd.grid.fill((0, 0, 1, 1), cost=2),
    ],
)
def test_what_steers_agents_is_state(game, change):
    game.scene.spawn(tw.Agent())
    game.scene.crowd.grid = tw.NavGrid([[False]])
    before = game.state_hash()
    change(game.scene)
    assert game.state_hash() != before


def test_a_hot_reload_keeps_the_columns_of_a_subclass(tmp_path):
    code = """
    class Rat(tw.Agent):
        speed: float = 60

    def build(scene):
        scene.spawn(Rat(radius=3, target=(900, 0)))
    """
    folder = make_game(tmp_path, code)
    with tw.Game.load(folder) as game:
        reloader, file = Reloader(game), folder / "scripts/main.py"
        run(game, 2)
        file.write_text(file.read_text().replace("60", "120"))
        reloader.apply([file])
        run(game, 1)
        agent = game.scene.get(tw.Agent)
        assert (agent.radius, agent.target, agent.velocity) == (3, (900, 0), pytest.approx((120, 0)))


def seeker(scene, brick, *parts, position=(8, 8)):
    rule = Rule([sensors.Always()], actuators=[brick], states=["start"])
    return scene.spawn(Bricks([rule]), *parts, position=position)


@pytest.mark.parametrize("is_agent", [False, True])
def test_seek_patrols_the_entities_of_a_name_in_turn(game, is_agent):
    game.scene.crowd.grid = grid = tw.NavGrid(drawn("..#.. ..#.. ....."))
    for place in ((72, 8), (40, 20), (8, 8)):
        game.scene.spawn(name="post", position=place)
    guard = seeker(
        game.scene, actuators.Seek("post", 6, patrol=True), *[tw.Agent(speed=300, radius=3)] * is_agent
    )
    visits, was_in_wall = [], False
    for _ in range(70):
        run(game, 1)
        visits.append(guard.get(Bricks).properties["waypoint"])
        was_in_wall |= grid.is_blocked(guard)
    assert [a for a, b in pairwise(visits) if a != b][:4] == [0, 1, 2, 0]
    assert was_in_wall != is_agent


def test_seek_leads_an_agent_only_while_its_rule_is_on(game):
    game.scene.spawn(name="wolf", position=(-50, 8))
    sheep = seeker(game.scene, actuators.Seek("wolf", -1), tw.Agent())
    run(game, 10)
    sheep.get(Bricks).state = "calm"
    run(game, 10)
    assert sheep.position == pytest.approx((18, 8))
    assert (sheep.get(tw.Agent).target, sheep.get(tw.Agent).flee) == (None, False)


def test_motion_and_seek_follow_local_time(game):
    game.scene.spawn(name="goal", position=(900, 8))
    movers = [seeker(game.scene, brick) for brick in (actuators.Seek("goal", 4), actuators.Motion((4, 0), 8))]
    game.scene.time_scale = 0.25
    run(game, 10)
    assert [each.x for each in movers] == [18, 18] and movers[1].rotation == 20


def test_a_scene_file_gives_an_agent_its_target(tmp_path):
    entities = [
        {"name": "rat", "components": [{"type": "Agent", "speed": 120, "target": {"entity": "c"}}]},
        {"name": "bat", "position": [0, 50], "components": [{"type": "Agent", "target": [90, 50]}]},
        {"id": "c", "position": [100, 0]},
    ]
    files = {"scenes/main.json": json.dumps({"entities": entities})}
    write_folder(tmp_path, files | {"config/game.json": '{"startScene": "scenes/main.json"}'})
    with tw.Game.load(tmp_path) as game:
        run(game, 10)
        assert [game.scene.find(name).x for name in ("rat", "bat")] == pytest.approx([20, 10])


def test_check_knows_patrols_and_their_property(tmp_path):
    scene = """{"entities": [{"name": "post"},
    {"components": [{"type": "Agent"}, {"type": "Bricks", "rules": [
      {"sensors": ["Always"], "actuators": [{"type": "Seek", "toward": "post", "patrol": true}]},
      {"sensors": [{"type": "Property", "property": "waypoint", "value": 2}], "actuators": [
        {"type": "Seek", "toward": "pots", "patrol": true}]}  //! TW508
    ]}]}]}"""
    expect_marked(
        tmp_path, {"scenes/main.json": scene, "config/game.json": '{"startScene": "scenes/main.json"}'}
    )
    with pytest.raises(ValueError, match="patrol needs the name"):
        actuators.Seek("@pointer", patrol=True)


def test_the_debug_view_shows_walls_fields_paths_and_agents():
    with tw.Game(tw.Settings(window_width=160, window_height=96, renderer="cpu")) as game:
        crowd, driver = game.scene.crowd, Driver(game)
        crowd.grid, crowd.target = tw.NavGrid(drawn("..#.. ..#.. ....."), 32), (144, 16)
        game.scene.spawn(tw.Agent(speed=0, radius=10), position=(16.5, 48.5))
        crowd.grid.path((16, 80), (144, 80))
        driver.run(1)
        plain = driver.screenshot()
        crowd.debug = True
        driver.run(1)
        picture = driver.screenshot()[..., :3].astype(int)
    assert len(np.unique(plain.reshape(-1, 4), axis=0)) == 1
    assert picture[30, 80].argmax() == 0 and picture[48, 143:145, 2].max() > 80
    assert picture[80, 64].tolist() == [0xF2, 0xE1, 0x5C] and picture[48, 7, 0] > 100
