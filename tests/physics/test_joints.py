import pytest
from pytest import approx
from support.physics import Each, block, crate, floor, run

import tickwright as tw


def test_a_pendulum_swings_about_its_hinge_and_still_hits_walls(game):
    block(game.scene, -30, 20, 10, 100)
    places = []
    crate(game.scene, (50, 0), tw.HingeJoint(anchor=(-50, 0)), Each(lambda e: places.append(e.position)))
    run(game, 90)
    assert [place.length for place in places] == approx([50] * 90, abs=2.5)
    assert -15 < min(place.x for place in places) < 0


def test_a_hinge_has_limits_and_a_motor(game):
    flap = crate(game.scene, (50, 0), tw.HingeJoint(anchor=(-50, 0), limits=(-10, 30)))
    wheel = crate(game.scene, (200, 0), tw.HingeJoint(motor_speed=90))
    run(game, 120)
    assert (flap.rotation, wheel.rotation) == (approx(30, abs=1), approx(180, abs=2))
    wheel.get(tw.HingeJoint).motor_speed = -45
    run(game, 2)
    assert wheel.get(tw.RigidBody).angular_velocity == approx(-45)


@pytest.mark.parametrize(("rope", "after_a_moment"), [(True, 20), (False, 60)])
def test_a_rope_is_slack_where_a_rod_is_not(game, rope, after_a_moment):
    body = crate(game.scene, (0, 20 if rope else 60), tw.DistanceJoint("hook", length=60, rope=rope))
    hook = game.scene.spawn(name="hook")
    run(game, 2)
    assert body.y == approx(after_a_moment, abs=1)
    hook.y = -30
    run(game, 120)
    assert body.y == approx(30, abs=0.5)


def test_a_spring_settles_where_it_carries_the_weight_and_never_explodes(game):
    soft = crate(game.scene, (0, 50), tw.SpringJoint(stiffness=98, damping=10))
    stiff = crate(game.scene, (100, 50), tw.SpringJoint(other_anchor=(100, 0), stiffness=1e9))
    run(game, 240)
    assert (soft.y, stiff.y) == approx((60, 50), abs=1.5)


def test_a_weld_and_a_slider_hold_their_angle(game):
    post = crate(game.scene, (0, 0), kind="kinematic", velocity=(60, 0))
    arm = crate(game.scene, (10, 0), tw.WeldJoint(post))
    lift = crate(game.scene, (300, 0), tw.SliderJoint(angle=45, limits=(0, 50)))
    run(game, 120)
    assert (*arm.position, arm.rotation) == approx((130, 0, 0), abs=0.5)
    assert (*lift.position, lift.rotation) == approx((335.36, 35.36, 0), abs=0.5)


def test_bodies_that_cannot_turn_can_be_welded(game):
    body = crate(game.scene, (0, 0), tw.WeldJoint(), fixed_rotation=True)
    run(game, 30)
    assert body.position == approx((0, 0), abs=0.01)


def test_a_joint_ends_when_strained_removed_or_orphaned(game):
    floor(game.scene)
    hook = game.scene.spawn(position=(150, 0))
    joints = [
        tw.HingeJoint(break_force=1100),
        tw.HingeJoint(break_force=900),
        tw.HingeJoint(),
        tw.HingeJoint(hook),
    ]
    bodies = [crate(game.scene, (50 * index, 0), joint) for index, joint in enumerate(joints)]
    run(game, 5)
    bodies[2].remove(tw.Joint)
    hook.destroy()
    run(game, 60)
    assert [body.has(tw.Joint) for body in bodies] == [True, False, False, False]
    assert [body.y for body in bodies] == approx([0, 92, 92, 92], abs=0.2)


def test_a_joint_waits_until_one_end_is_dynamic(game):
    body = crate(game.scene, (0, 40), tw.DistanceJoint(), kind="kinematic")
    run(game, 2)
    body.get(tw.RigidBody).kind = "dynamic"
    run(game, 30)
    assert body.y == approx(40, abs=0.1)


def test_a_joint_with_a_wrong_other_is_explained(game):
    hook = game.scene.spawn(name="hook")
    with pytest.raises(ValueError, match="another entity"):
        hook.add(tw.WeldJoint(hook))
    crate(game.scene, (0, 0), tw.WeldJoint("hok"))
    with pytest.raises(ValueError, match="Did you mean 'hook'"):
        run(game, 1)
