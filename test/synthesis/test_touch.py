from dataclasses import replace
from functools import cache
from itertools import groupby

import numpy as np
import pytest

from ball_character import Push, Request, load_scene, run
from ball_motion import curves, feet, limits, read_take
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.files import user_file
from ball_motion.fingers import Finger
from ball_motion.mass import centre_of_mass
from ball_motion.take import join
from ball_sensors import scripted_fingers
from ball_synthesis.blending import jolts
from ball_synthesis.skills.locomotion.loading import at_our_rate
from ball_synthesis.skills.touch.directing import by_fingers
from ball_synthesis.skills.touch.models import SKELETON, USUAL_ACTIONS, TouchModels, load_models
from ball_synthesis.skills.touch.performer import Performer
from lifelike import assert_lifelike
from rough_strokes import is_completed, played
from soundness import assert_sound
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


def touched(world, fingers_at, seconds):
    """Gives the performance, and the moves in their order."""
    fingers, moves = by_fingers(world, fingers_at), []

    def director(world):
        moves.append(world.activities["player"].move)
        return fingers(world)

    performance = run(world, seconds=seconds, director=director)["player"]
    return performance, [move for move, _ in groupby(moves) if move]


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
    play = Performer(models())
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
    play = Performer(TouchModels(models().style, []))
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
    assert {action.name for action in models().actions} == set(USUAL_ACTIONS)
    right, false = action_choices(models(), 140)
    assert right >= 0.95
    assert false <= 0.02


def swiped(joint, *legs):
    """Samples of a finger that goes (metres forward, metres up, seconds) for each leg, and lifts."""
    points = [Performer(models()).rest.position(joint)[0]]
    for forward, up, seconds in legs:
        points += list(points[-1] + np.outer(np.linspace(0, 1, round(60 * seconds) + 1)[1:], [forward, 0, up]))
    samples = [(frame / 60, [Finger.through(0, joint, CAMERA, point)]) for frame, point in enumerate(points)]
    return [*samples, (len(points) / 60, [])]


@pytest.mark.parametrize(
    ("action", "joint", "legs"),
    [
        pytest.param("jump", "pelvis", [(0, -0.25, 0.2), (0, 0.45, 0.2)], id="straight down and up"),
        pytest.param("jump", "pelvis", [(0, -0.1, 0.1), (0.1, 0.4, 0.2)], id="an early turn"),
        pytest.param("jump", "pelvis", [(0, -0.25, 1), (0, 0, 0.5), (0, 0.4, 0.2)], id="a slow crouch"),
        pytest.param("football_kick", "r_ankle", [(-0.12, 0.06, 0.1), (0.6, 0, 0.2)], id="a small backswing"),
        pytest.param("football_kick", "r_ankle", [(-0.25, 0.25, 0.2), (0.7, -0.15, 0.2)], id="a steep backswing"),
        pytest.param("flip", "head", [(0, -0.2, 0.2), (-0.2, 0.45, 0.2)], id="down, then up and back"),
        pytest.param("right_punch", "r_hand", [(0.35, 0.55, 0.25)], id="a punch upward"),
        pytest.param("left_punch", "l_hand", [(0.55, 0, 0.05)], id="a level flick"),
    ],
)
def test_a_stroke_that_is_made_from_words_completes_its_action(action, joint, legs):
    assert is_completed(action, *played(models(), swiped(joint, *legs), fps=20))


def test_a_punch_goes_where_it_is_aimed():
    takes = [played(models(), swiped("r_hand", (0.5, up, 0.2)), fps=30)[1] for up in (0, 0.6)]
    low, high = (hand[hand[:, 0].argmax(), 2] for hand in (take.position("r_hand") for take in takes))
    assert high > low + 0.15


def test_a_quick_pose_with_two_fingers_is_no_stroke_when_one_lifts_first():
    left, right = (swiped(joint, (0.5, 0.3, 0.2))[:-1] for joint in ("l_hand", "r_hand"))
    both = [(time, [one, replace(other, id=1)]) for (time, [one]), (_, [other]) in zip(left, right)]
    time, fingers = both[-1]
    moves, _ = played(models(), [*both, (time + 0.02, fingers[1:]), (time + 0.2, [])], fps=20)
    assert moves == ["pose"]


def test_a_stall_of_the_animator_does_not_lift_a_finger():
    play = Performer(models())
    play.touch(*swiped("pelvis")[0])
    play.pose(1.0)
    assert play.fingers


def test_a_finger_that_stays_at_the_end_of_its_stroke_does_not_leave_the_body_in_the_air():
    samples = swiped("pelvis", (0, -0.3, 0.2), (0.3, 0.55, 0.2), (0, 0, 3))[:-1]
    assert is_completed("jump", *played(models(), samples, fps=20, seconds=3))


@pytest.mark.parametrize(("share", "ends_in"), [(0.5, ["pose"]), (1.0, ["return", "pose"])])
def test_lifting_early_rewinds_and_lifting_late_finishes(share, ends_in):
    action = next(action for action in models().actions if action.name == "football_kick")
    last_frame = action.peak + 4 if share == 1 else share * action.peak

    def fingers_at(time):
        frame = round(60 * time)
        return [Finger.through(1, action.joint, CAMERA, action.path[frame])] if frame <= last_frame else []

    performance, moves = touched(load_scene("touch").world(), fingers_at, 4)
    assert moves == ["pose", "football_kick", *ends_in]
    assert (np.ptp(performance.balls[0].centres[:, 0]) > 1) == (share == 1)
    assert rot.norm(np.diff(performance.take.positions(), axis=0)).max() < 0.25


@pytest.mark.parametrize(("metres", "frames", "ends_in"), [(0.17, 8, "pose"), (0.6, 20, "return")])
def test_a_short_stroke_rewinds_a_punch_and_a_long_one_finishes_it(metres, frames, ends_in):
    play = Performer(models())
    start = play.rest.position("r_hand")[0]
    moves = []
    for frame in range(90):
        point = start + rot.FORWARD * metres * min(frame / frames, 1)
        play.touch(frame / 60, [Finger.through(0, "r_hand", CAMERA, point)] if frame < 2 * frames + 4 else [])
        play.pose(frame / 60)
        moves.append(play.move)
    assert [move for move, _ in groupby(moves)][:3] == ["pose", "right_punch", ends_in]


def test_the_demo_poses_and_acts_wherever_the_avatar_stands():
    world = load_scene("touch").world()
    player = world.characters["player"]
    player.home, player.home_heading = 3 - 2j, 2.0
    performance, moves = touched(world, scripted_fingers.fingers_at, scripted_fingers.SECONDS)
    assert_sound(replace(performance, balls=[]))
    assert_lifelike(performance)
    assert set(moves) == {"pose", "return", "right_punch", "football_kick", "jump"}
    assert performance.take.root[-1, :2] == pytest.approx([3, -2], abs=0.02)
    centres = performance.balls[0].centres
    assert rot.norm(centres - centres[0]).max() > 2
    assert centres[-1] == pytest.approx(centres[0])
    (finger,) = scripted_fingers.fingers_at(4.5, 3 - 2j, 2.0)
    assert rot.norm((performance.take.position("r_hand")[0] - finger.origin) @ finger.across) < 0.05


def test_left_alone_it_shifts_its_weight():
    play = Performer(models())
    take = join([play.pose(time) for time in np.arange(0, 12, 0.1)])
    assert np.ptp(take.root[:, 1]) > 0.06
    assert np.ptp(take.position("r_toe"), axis=0).max() < 0.005


def test_a_head_that_is_pulled_up_does_not_shake_the_body():
    play = Performer(TouchModels(models().style, []))
    goal = play.rest.position("head")[0] + [0.15, -0.1, 0.15]
    assert jolts(join(drag(play, {"head": goal}, seconds=1, hold=0.3))).max() < 100


@pytest.mark.parametrize(("move", "power"), [("flip", 3), ("right_kick", 0.4), ("spin_kick", 1)])
def test_an_action_is_lifelike_and_knocks_away_a_ball_in_its_way(move, power):
    performance = run(load_scene("touch").world(), [Request(move, power, time=0.1)], 3.5)["player"]
    assert_sound(replace(performance, balls=[]))
    assert_lifelike(performance)
    assert (np.ptp(performance.balls[0].centres, axis=0).max() > 0.1) == (move != "flip")


@pytest.mark.parametrize("power", [0.4, 1, 3])
def test_a_kicked_ball_leaves_as_the_shoe_meets_it(power):
    performance = run(load_scene("touch").world(), [Request("football_kick", power, time=0.1)], 1.2)["player"]
    (ball,) = performance.balls
    body = body_of(performance.take.skeleton)
    gaps = body.gaps(body.axes(performance.take), ball.centres)[0] - ball.radius
    assert -0.01 < gaps.min() < 0.04
    assert np.ptp(ball.centres[:, 0]) > 1


def test_power_raises_a_jump():
    world = load_scene("touch").world()
    low, high = (run(world, [Request("jump", power)], 1.2)["player"].take.root[:, 2].max() for power in (1, 3))
    assert high > low + 0.1


def test_requests_wait_their_turn_and_a_kick_waits_for_its_ball():
    world = load_scene("touch").world()
    names = ["football_kick", "football_kick", "left_punch"]
    centres = run(world, [Request(name, time=0.1 * n) for n, name in enumerate(names)], 10)["player"].balls[0].centres
    assert [(outcome.request.name, outcome.status.value) for outcome in world.outcomes] == [
        (n, "played") for n in names
    ]
    assert len(curves.runs(centres[:, 0] > 1)) == 2


def test_after_a_push_it_goes_back_to_its_ball_and_kicks_it():
    world = load_scene("touch").world()
    events = [Push("chest", np.array([-90.0, 40, 0]), time=0.5), Request("football_kick", time=1)]
    performance = run(world, events, 12)["player"]
    assert [outcome.status.value for outcome in world.outcomes] == ["played"]
    centres = performance.balls[0].centres
    kick = np.flatnonzero(rot.norm(np.diff(centres, axis=0)) > 0.05)[0]
    assert rot.norm(performance.take.position("r_toe")[kick] - centres[kick]) < 0.3
    assert rot.norm(performance.take.root[:kick, :2]).max() > 0.4


def test_a_users_take_adds_an_action_and_is_cached():
    first, again = (load_models(["pybullet:punch"]) for _ in range(2))
    assert len(first.actions) == len(again.actions) == len(models().actions) + 1
    assert len(list(user_file("cache", "touch").iterdir())) <= 2
    np.testing.assert_array_equal(first.style.states, again.style.states)
