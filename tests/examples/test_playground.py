import random
from pathlib import Path

import pytest

import tickwright as tw
from tickwright.testing import Driver

FOLDER = Path(__file__).parents[2] / "examples" / "playground"


@pytest.fixture
def driver():
    with tw.Game.load(FOLDER, seed=3) as game:
        driver = Driver(game)
        driver.resize(960, 540)
        driver.run(1)
        yield driver


def show(driver, number):
    driver.tap(f"D{number}")
    driver.run(2)
    return driver.game.scene


def drag(driver, start, end, frames):
    for frame in range(1, frames + 1):
        driver.move_pointer(*tw.Vec2(*start).lerp(end, frame / frames))
        driver.run(1)


def grab(driver, entity):
    driver.move_pointer(*entity.position)
    driver.press("Grab")
    driver.run(1)


def test_tabs_and_keys_change_the_scene_and_reset_it(driver):
    from main import TABS, Menu

    for index, name in enumerate(("plank", "link", "head", "wheel", "flipper", "box")):
        driver.click(*TABS[index].center)
        driver.run(2)
        assert driver.game.scene.get(Menu).shown == index and driver.game.scene.find(name)
    driver.tap("Next")
    driver.run(30)
    assert driver.game.scene.find("safe").y > 200
    driver.tap("Reset")
    driver.run(2)
    assert driver.game.scene.find("safe").y < 160


def test_a_heavy_ball_is_lifted_stops_at_the_floor_and_is_thrown(driver):
    ball = show(driver, 6).find("ball")
    start = ball.position
    grab(driver, ball)
    drag(driver, start, (start.x, 900), 20)
    assert ball.position.distance_to(start) < 1
    drag(driver, start, (100, 200), 20)
    driver.run(30)
    assert ball.position.distance_to((100, 200)) < 3
    drag(driver, (100, 200), (300, 200), 15)
    driver.release("Grab")
    driver.run(2)
    assert ball.get(tw.RigidBody).velocity.x > 600
    assert driver.game.scene.find("grip") is None


def test_a_blast_scatters_only_what_is_near(driver):
    scene = show(driver, 6)
    far, near = scene.find("ball"), scene.physics.query_point((790, 286))[0]
    far_start, near_start = far.position, near.position
    driver.click(790, 340, tw.MouseButton.RIGHT)
    driver.run(15)
    assert near.position.distance_to(near_start) > 40
    assert far.position.distance_to(far_start) < 1


@pytest.mark.soak
@pytest.mark.parametrize("number", [1, 2, 3, 6])
def test_no_thrashing_tears_a_hinge_or_throws_a_thing_out_of_the_room(driver, number):
    scene, chance = show(driver, number), random.Random(number)
    bodies = [each for each in scene.query(tw.RigidBody) if each.has(tw.Collider)]
    hinges = [
        (
            each,
            joint,
            (joint.anchor.rotated(each.rotation) + each.position - other.position).rotated(-other.rotation),
        )
        for each in bodies
        for joint in each.components
        if isinstance(joint, tw.HingeJoint) and (other := joint.other)
    ]
    widest = 0
    for _ in range(12):
        grab(driver, held := chance.choice(bodies))
        driver.move_pointer(chance.uniform(-100, 1060), chance.uniform(50, 640))
        for frame in range(40):
            if frame == 25:
                driver.release("Grab")
                driver.click(*held.position + (9, 9), tw.MouseButton.RIGHT)
            driver.run(1)
            for each, joint, there in hinges:
                here = joint.anchor.rotated(each.rotation) + each.position
                widest = max(
                    widest, here.distance_to(there.rotated(joint.other.rotation) + joint.other.position)
                )
    assert widest < 8
    assert all(tw.Rect(-2, -600, 964, 1090).contains(each.position) for each in bodies)


def test_each_player_drives_one_car_and_is_followed_by_one_camera(driver):
    from toys.race import FINISH, Race

    race = show(driver, 4).get(Race)
    red, green = (each.entity for each in race.cars)
    driver.press("Right")
    driver.run(5)
    assert green.x == pytest.approx(260, abs=1)
    race.seconds = 0
    driver.run_until(lambda: green.x > 1300, max_frames=360)
    assert red.x == pytest.approx(260, abs=5)
    sees = [[each.visible_rect.contains(car.position) for car in (red, green)] for each in race.scene.cameras]
    assert sees == [[True, False], [False, True], [True, True]]
    driver.release("Right")
    driver.press("Left")
    driver.run_until(lambda: green.get(tw.RigidBody).velocity.x < -100, max_frames=200)
    driver.move_pointer(*race.cameras[1].world_to_screen(green.position))
    driver.press("Grab")
    driver.run(1)
    assert race.scene.find("grip").position.distance_to(green.position) < 30
    red.teleport(FINISH + 50, 0)
    driver.run(1)
    assert [race.news(player) for player in (0, 1)] == ["You win!", ""]


def test_the_pinball_is_launched_and_a_flipper_sends_it_back_up(driver):
    from toys.pinball import LANE, MIDDLE

    ball = show(driver, 5).find("ball")
    driver.run(10)
    driver.tap("Launch")
    driver.run_until(lambda: ball.x < LANE, max_frames=90)
    ball.teleport(MIDDLE - 45, 440)
    ball.get(tw.RigidBody).velocity = (0, 0)
    driver.run_until(lambda: ball.y > 452)
    driver.press("Left")
    driver.run(6)
    assert ball.get(tw.RigidBody).velocity.y < -400
