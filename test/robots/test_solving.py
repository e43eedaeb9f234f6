"""A humanoid's IK: its accuracy, its base, its stance under noise, its forearms, the floor, and jams."""

from functools import cache

import numpy as np
import pytest

from ball_motion import curves, read_take
from ball_motion import rotations as rot
from ball_motion.skeleton import INDEX, JOINTS, Skeleton, below
from ball_motion.take import Take
from ball_robots import load_robot
from ball_robots.retargeter import Retargeter
from ball_robots.steadying import FootSpeeds, Steadier
from ball_synthesis import load_library, perform
from robot_figures import figures, forearm_degrees, lowest_mesh_height

pytest.importorskip("pinocchio", reason="the extra `robot` is not installed")


@cache
def robot(name):
    return Retargeter(*load_robot(name))


@cache
def scene(name):
    return perform(load_library(name), 4, seed=1).take


def standing(seconds, fps):
    """The avatar with its arms a little bent, and out from its sides."""
    skeleton = Skeleton.standard()
    frames = round(seconds * fps)
    root = np.tile(skeleton.rest_positions[0], (frames, 1))
    take = Take(skeleton, root, np.tile(rot.IDENTITY, (frames, len(JOINTS), 1)), fps)
    turn(take, "l_shoulder", rot.AXES[0], np.full(frames, 0.3))
    turn(take, "r_shoulder", rot.AXES[0], np.full(frames, -0.3))
    for elbow in ("l_elbow", "r_elbow"):
        turn(take, elbow, rot.LEFT, np.full(frames, -0.5))
    return take


def turn(take, joint, axis, angles):
    """Turn a joint and all that it carries about an axis of the world, in place."""
    part = below(joint)
    take.rotations[:, part] = rot.multiply(rot.about(axis, angles)[:, None], take.rotations[:, part])


def noisy_twist():
    """The avatar twists its trunk at 120 Hz, with half a degree of noise in each joint and a millimetre in its root."""
    take = standing(2, 120)
    turn(take, "spine", rot.UP, 0.6 * np.sin(3 * take.times))
    random = np.random.default_rng(0)
    for joint in JOINTS:
        for axis in rot.AXES:
            turn(take, joint, axis, random.normal(0, np.radians(0.5), len(take)))
    take.root[:] += random.normal(0, 0.001, take.root.shape)
    return take


def assert_within_limits(measured):
    assert measured["over_limit"] <= 1e-9
    assert measured["speed_share"] <= 1
    assert measured["acceleration_share"] <= 1.001


@pytest.mark.parametrize(
    ("name", "joint", "circles", "fps"),
    [("g1", "l_shoulder", 1, 20), ("g1", "r_shoulder", -1, 60), ("talos", "l_shoulder", 1, 30)],
)
def test_an_arm_comes_back_to_its_first_angles_after_a_circle(name, joint, circles, fps):
    take = standing(6, fps)
    turn(take, joint, rot.LEFT, circles * 2 * np.pi * curves.ease(take.times / 2))
    measured = figures(robot(name), take)
    angles = measured["rows"][:, 7:]
    assert np.ptp(angles, axis=0).max() > 2
    np.testing.assert_allclose(angles[-1], angles[0], atol=0.05)
    assert_within_limits(measured)
    assert measured["slide_cm_s"] < 0.1


def test_an_arm_comes_back_after_a_circle_when_only_the_arms_follow():
    take = standing(5, 30)
    turn(take, "l_shoulder", rot.LEFT, 2 * np.pi * curves.ease(take.times / 2))
    angles = Retargeter(*load_robot("g1"), arms_only=True).whole(take)[:, 8:]
    assert np.ptp(angles, axis=0).max() > 2
    np.testing.assert_allclose(angles[-1], angles[0], atol=0.05)


def test_a_leg_comes_back_to_its_first_angles_after_it_is_twisted_right_round():
    take = standing(5, 30)
    take.root[:, 2] += 0.3
    turn(take, "l_hip", rot.UP, 2 * np.pi * curves.ease(take.times / 2))
    measured = figures(robot("g1"), take)
    angles = measured["rows"][:, 7:]
    assert np.ptp(angles, axis=0).max() > 2
    np.testing.assert_allclose(angles[-1], angles[0], atol=0.05)
    assert_within_limits(measured)


def test_an_arm_whose_target_is_out_of_reach_comes_to_rest():
    take = standing(3, 60)
    turn(take, "l_shoulder", rot.AXES[0], np.full(len(take), -1.5))  # It lies across the trunk, and inside it.
    talos = robot("talos")
    angles = talos.whole(take)[:, 8:]
    assert talos.body.hand_errors()[0] > 0.05
    assert np.ptp(angles[-30:], axis=0).max() < 0.02


@pytest.mark.parametrize("name", ["g1", "talos"])
def test_the_soles_stay_planted_and_the_base_steady_under_noise(name):
    measured = figures(robot(name), noisy_twist())
    assert measured["down_share"] > 0.9
    assert measured["slide_cm_s"] < 2
    assert np.ptp(measured["rows"][:, :3], axis=0).max() < 0.03
    assert robot(name).body.planted == (True, True)
    assert robot(name).body.foot_errors().max() < 0.001


def test_a_clean_take_is_not_smoothed():
    take = standing(1, 60)
    turn(take, "l_hip", rot.LEFT, np.sin(6 * take.times))
    steadier = Steadier()
    for frame in range(len(take)):
        pose = take[frame : frame + 1]
        np.testing.assert_allclose(steadier.steady(pose, 1 / 60).positions(), pose.positions(), atol=1e-6)


@pytest.mark.parametrize("fps", [20, 60, 120])
def test_a_foots_speed_is_the_same_at_any_rate(fps):
    joints = Skeleton.standard().rest_positions.copy()
    speeds = FootSpeeds()
    for _ in range(20):
        joints[[INDEX["l_ankle"], INDEX["l_toe"], INDEX["r_ankle"]], 0] += 1.5 / fps
        measured = speeds.measure(joints, 1 / fps)
    np.testing.assert_allclose(measured, [1.5, 0])


@pytest.mark.parametrize("name", ["g1", "talos"])
@pytest.mark.parametrize("source", ["juggle", "dribble", "14_02"])
def test_the_base_is_smooth_and_the_forearms_follow(name, source, request):
    if source[0].isdigit():
        take = read_take(request.getfixturevalue("data") / "cmu" / f"{source}.bvh")[:500]
    else:
        take = scene(source)
    measured = figures(robot(name), take)
    assert measured["base_acceleration"] <= 2 * measured["pelvis_acceleration"]
    assert np.percentile(forearm_degrees(robot(name), take, measured["rows"]), 95) < 20
    assert measured["sink_mm"] < 0.5
    assert_within_limits(measured)


@pytest.mark.parametrize(("name", "fastest"), [("g1", 8.0), ("talos", 4.0)])
def test_targets_that_can_be_reached_are_met_within_a_millimetre(name, fastest):
    robot(name).whole(standing(0.1, 60))
    body = robot(name).body
    solver = body.solver
    solver.shift(0.5 * rot.UP)
    solver.place(solver.angles)
    model = solver.twin()
    first = solver.angles
    swings = (solver.limits.mean(axis=0) - first).clip(-0.3, 0.3)
    rates = np.random.default_rng(0).uniform(2, fastest, len(first))
    body.ik.targets = body.ik.reached(model)
    body.ik.reset()
    for time in np.arange(120) / 60:
        model.shift(np.sin(time * np.array([1, 2, 3])) * 0.2 / 60)
        model.place(first + swings * (1 - np.cos(rates * time)) / 2)
        body.ik.targets = body.ik.reached(model)
        body.ik.follow(1 / 60)
        assert rot.norm(solver.positions - model.positions).max() < 0.001


def test_the_jacobians_match_finite_differences():
    robot("g1").whole(scene("dribble")[:5])
    solver = robot("g1").body.solver
    linear, _ = solver.jacobians()
    nudge = np.random.default_rng(0).normal(0, 1e-7, len(solver.angles))
    before, after = solver.twin(), solver.twin()
    after.place(solver.angles + nudge)
    moved = linear[..., 6:] @ (after.angles - before.angles)
    np.testing.assert_allclose(after.positions - before.positions, moved, atol=1e-11)


@pytest.mark.parametrize("pitch", [np.pi / 2, -np.pi / 2])
def test_no_mesh_goes_under_the_floor_when_the_avatar_lies_half_in_it(pitch):
    take = standing(2, 30)
    for elbow in ("l_elbow", "r_elbow"):
        turn(take, elbow, rot.LEFT, np.full(len(take), 0.5))  # With straight arms it does not rest on its hands.
    share = curves.ease(take.times / 1.5)
    turn(take, "pelvis", rot.LEFT, pitch * share)
    take.root[:, 2] *= 1 - share
    rows = robot("g1").whole(take)[:, 1:]
    assert rows[-1, 2] < 0.25
    assert lowest_mesh_height(robot("g1").urdf, rows[-1]) > -0.001
