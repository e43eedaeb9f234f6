from functools import cache

import numpy as np
import pytest

from ball_motion import feet, limits, read_take
from ball_motion import rotations as rot
from ball_motion.files import user_file
from ball_motion.fingers import Finger
from ball_motion.mass import centre_of_mass
from ball_physics.balls import Kind
from ball_sensors import scripted_fingers
from ball_synthesis.skills.locomotion.loading import at_our_rate
from ball_synthesis.skills.touch.models import SKELETON, load_models
from ball_synthesis.skills.touch.play import TouchPlay
from touching import CAMERA, action_choices, style_errors

models = cache(load_models)


def drag(play, goals, start=0.0, seconds=2.0, hold=1.0):
    """Slowly, from where each part is to its goal. Gives every pose."""
    places, poses = {joint: play.pose(start).position(joint)[0] for joint in goals}, []
    for time in np.arange(1, round((seconds + hold) * 60)) / 60:
        share = min(time / seconds, 1)
        play.touch(
            start + time,
            [Finger.through(n, j, CAMERA, places[j] + (goals[j] - places[j]) * share) for n, j in enumerate(goals)],
        )
        poses.append(play.pose(start + time))
    return poses


def assert_legal(pose):
    assert limits.excess(pose.rotations).max() < 0.15
    assert pose.positions()[..., 2].min() > 0


@pytest.mark.parametrize(
    "goals",
    [
        {"l_hand": (0.3, 0.3, 1.6), "r_hand": (0.5, -0.3, 1.1)},
        {"r_hand": (0.45, -0.2, 0.45)},
        {"r_ankle": (0.4, -0.15, 0.45)},
        {"pelvis": (-0.1, 0, 0.65), "head": (0.15, 0, 1.2), "l_hand": (0.4, 0.3, 1), "r_hand": (0.4, -0.3, 0.8)},
    ],
    ids=lambda goals: "+".join(goals),
)
def test_parts_reach_their_rays_over_planted_feet_and_ease_back(goals):
    play = TouchPlay(models())
    poses = drag(play, {joint: np.array(goal) for joint, goal in goals.items()})
    pose, joints = poses[-1], np.array([pose.positions()[0] for pose in poses])
    for joint, goal in goals.items():
        assert (
            rot.norm((pose.position(joint)[0] - goal) @ Finger.through(0, joint, CAMERA, np.array(goal)).across) < 0.01
        )
    assert_legal(pose)
    planted = feet.TOES[: 2 - ("r_ankle" in goals)]
    assert rot.norm(joints[:, planted] - play.rest.positions()[0, planted]).max() < 0.01
    assert rot.norm((centre_of_mass(joints[-1]) - joints[-1, planted].mean(axis=0))[:2]) < 0.17
    assert rot.norm(np.diff(joints, axis=0)).max() < 0.05
    after = [play.pose(time) for time in np.arange(180, 330) / 60]  # The connection is lost.
    np.testing.assert_allclose(after[-1].positions(), play.rest.positions(), atol=0.01)


@pytest.mark.parametrize("goal", [(4, 0, 3), (0, 0, -2)])
@pytest.mark.parametrize("joint", ["l_hand", "pelvis", "r_ankle"])
def test_out_of_reach_leaves_a_legal_pose(joint, goal):
    play = TouchPlay(models())
    play.models = type(play.models)(play.models.style, [])
    poses = drag(play, {joint: np.array(goal)}, seconds=1)
    assert_legal(poses[-1])
    assert rot.norm(poses[-1].position("l_toe") - play.rest.position("l_toe")) < 0.03
    assert rot.norm(poses[-1].positions() - poses[-2].positions()).max() < 0.02


def test_the_style_model_beats_plain_ik_on_poses_that_it_never_saw(data):
    taught, tried = (
        [at_our_rate(read_take(data / "cmu" / f"{name}.bvh"), SKELETON) for name in names]
        for names in (
            ["02_05", "14_02", "135_04", "135_09", "144_05", "06_10", "16_17", "16_01", "49_18"],
            ["17_10", "135_07", "144_06", "06_12", "16_15", "02_04"],
        )
    )
    styled, plain = style_errors(taught, tried, 120)
    assert styled <= 0.7 * plain


def test_strokes_choose_their_action_and_slow_drags_do_not():
    assert {action.name for action in models().actions} >= {"right_punch", "jump", "spin_kick", "flip", "football_kick"}
    right, false = action_choices(models(), 200)
    assert right >= 0.95
    assert false <= 0.02


@pytest.mark.parametrize(("share", "ends_in"), [(0.5, ["pose"]), (1.0, ["return", "pose"])])
def test_lifting_early_rewinds_and_lifting_late_finishes(share, ends_in):
    play, moves, joints = TouchPlay(models()), [], []
    action = next(action for action in models().actions if action.name == "football_kick")
    for frame in range(240):
        down = frame <= share * action.peak + 4 * (share == 1)
        play.touch(frame / 60, [Finger.through(1, action.joint, CAMERA, action.path[frame])] if down else [])
        joints.append(play.pose(frame / 60).positions()[0])
        moves.append((play.move, play.ball[-1].kind))
    names = [move for (move, _), (before, _) in zip(moves[1:], moves) if move != before]
    assert names == ["football_kick", *ends_in]
    assert any(kind == Kind.SERVE for _, kind in moves) == (share == 1)
    assert rot.norm(np.diff(joints, axis=0)).max() < 0.25


def test_the_demo_poses_and_acts():
    play, moves = TouchPlay(models()), set()
    for time in np.arange(0, scripted_fingers.SECONDS, 1 / 60):
        play.touch(time, scripted_fingers.fingers_at(time))
        play.pose(time)
        moves.add(play.move)
    assert moves == {"pose", "return", "right_punch", "football_kick", "jump"}


def test_a_users_take_adds_an_action_and_is_cached():
    first, again = (load_models(["pybullet:punch"]) for _ in range(2))
    assert len(first.actions) == len(again.actions) == len(models().actions) + 1
    assert len(list(user_file("cache", "touch").iterdir())) <= 2
    np.testing.assert_array_equal(first.style.states, again.style.states)
