from functools import cache

import numpy as np
import pytest

from ball_character import Request, load_scene, run
from ball_motion import read_take
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.performance import Performance
from ball_motion.skeleton import INDEX, below
from ball_motion.take import on_floor
from ball_synthesis.anticipation import blow_of
from ball_synthesis.mime.standing import guard_take, standing_take
from ball_synthesis.scene_files import RIVAL
from ball_synthesis.skills.locomotion.actions import find_actions
from ball_synthesis.skills.locomotion.spacing import STRIKING_DISTANCE, gentlest_shift
from ball_synthesis.stunts import flight_of, stunt
from lifelike import assert_lifelike
from soundness import assert_sound

ARMS = np.concatenate([below("l_shoulder"), below("r_shoulder")])
LOWER_LIMBS = np.concatenate([below(joint) for joint in ("l_elbow", "r_elbow", "l_knee", "r_knee")])


@cache
def ring(motion=""):
    return load_scene("spar").world({"motion": motion})


@cache
def rival():
    return run(load_scene(RIVAL).world(), seconds=0.1)["player"].take[:1]


def depths_in_rival(take):
    """The metres by which the forearms and shins, and all the rest, get into his body. His arms do not count."""
    own, his = body_of(take.skeleton), body_of(rival().skeleton)
    points = own.axes(take).reshape(len(take), -1, 3)
    radii, joints = own.radii.repeat(2), own.joints.repeat(2)
    frames, ends = np.nonzero(points[..., 0] > STRIKING_DISTANCE - 0.7)
    axes = np.broadcast_to(his.axes(rival()), (len(ends), len(his.radii), 2, 3))
    depths = radii[ends] - his.gaps(axes, points[frames, ends])[0][:, ~np.isin(his.joints, ARMS)].min(axis=1)
    is_limb = np.isin(joints[ends], LOWER_LIMBS)
    return depths[is_limb].max(initial=-1), depths[~is_limb].max(initial=-1)


def top_speed(take, joint):
    return rot.norm(np.diff(take.position(joint), axis=0)).max() * take.fps


def crouch_of(take):
    """The pelvis's lowest height before the flight, and the frames from its being 5 cm down to the flight."""
    heights = take.root[: flight_of(take)[0], 2]
    return heights.min(), len(heights) - (heights < heights[0] - 0.05).argmax()


def assert_faces_rival(take, frames, degrees):
    lines = STRIKING_DISTANCE - on_floor(take.root[frames])
    gazes = np.exp(1j * rot.heading(take.rotations[frames, INDEX["head"]]))
    assert abs(np.angle(gazes / lines, deg=True)).max() < degrees


def test_the_rival_stands_at_striking_distance_and_looks_at_the_fighter():
    assert on_floor(rival().root[0]) == pytest.approx(STRIKING_DISTANCE, abs=0.03)
    assert rot.rotate(rival().rotations[0, INDEX["head"]], rot.FORWARD)[0] < -0.95


@pytest.mark.parametrize("power", [0.4, 3])
@pytest.mark.parametrize("move", ["left_punch", "right_punch", "left_kick", "right_kick", "double_flip", "twist"])
def test_an_action_is_lifelike_keeps_out_of_the_rival_and_ends_facing_him(move, power):
    performance = run(ring(), [Request(move, power, time=0.2)], 1.8 if "punch" in move else 3.8)["player"]
    assert_sound(performance)
    assert_lifelike(performance)
    limb_depth, body_depth = depths_in_rival(performance.take)
    assert body_depth < -0.05
    assert (-0.05 < limb_depth < 0.06) if "punch" in move or "kick" in move else (limb_depth < 0)
    assert abs(on_floor(performance.take.root[-1])) < 0.12
    assert_faces_rival(performance.take, [-1], degrees=15)


@pytest.mark.parametrize("takes", [[], ["135_04.bvh", "14_02.bvh"]])
def test_actions_in_a_row_each_end_facing_the_rival(request, takes):
    world = ring(",".join(f"{request.getfixturevalue('data')}/cmu/{take}" for take in takes))
    moves = ["right_kick", "left_punch", "left_kick", "right_punch"] + ([] if takes else ["spin_kick", "jump", "kick"])
    performance = run(world, [Request(move, 1.5) for move in moves], 1.9 * len(moves))["player"]
    assert_sound(performance)
    assert_lifelike(performance)
    assert depths_in_rival(performance.take)[1] < 0
    assert len(world.outcomes) == len(moves)
    assert_faces_rival(performance.take, [round(60 * outcome.time) for outcome in world.outcomes], degrees=50)


def test_a_punch_is_as_fast_as_a_boxers_and_faster_with_power():
    takes = [run(ring(), [Request("right_punch", power)], 0.7)["player"].take for power in (0.4, 1, 2)]
    soft, usual, hard = (top_speed(take, "r_hand") for take in takes)
    assert soft + 0.5 < usual < hard - 0.5
    assert 9 < usual < hard < 12


@pytest.mark.parametrize("name", ["builtin:guard", "pybullet:kick"])
def test_a_harder_blow_winds_up_for_longer_and_lower(name):
    action, _ = find_actions(guard_take() if name == "builtin:guard" else read_take(name).resampled(60))[-1]
    usual, hard = (stunt(action.take, power=power) for power in (1, 3))
    assert blow_of(hard).joint == action.joint
    assert blow_of(hard).onset > blow_of(usual).onset + 2
    assert hard.root[blow_of(hard).onset, 2] < usual.root[blow_of(usual).onset, 2] - 0.02


@pytest.mark.parametrize(("name", "fps"), [("pybullet:backflip", None), ("mass_backflip.bvh", 60)])
def test_a_crouch_grows_with_power_and_turns_and_stays_lifelike(request, name, fps):
    source = read_take(name if ":" in name else request.getfixturevalue("data") / "acrobatics" / name, source_fps=fps)
    stunts = [stunt(source), stunt(source, power=2), stunt(source, turns=2), stunt(source, power=3, turns=3)]
    for take in stunts:
        assert_sound(Performance(take), down=0.3)
        assert_lifelike(Performance(take))
    (single, single_frames), (harder, _), (double, double_frames), _ = map(crouch_of, stunts)
    assert double + 0.05 < harder < single - 0.05
    assert double_frames >= single_frames + 5


def test_a_shift_starts_from_rest_stays_within_its_limit_and_cannot_push_in_the_air():
    frames = np.arange(120)
    feet_down = np.where((frames > 30) & (frames < 60), 0, 2)
    most = np.where(frames == 45, -0.2, 10)
    shifts = gentlest_shift(feet_down, np.zeros(120), np.zeros(120), np.where(frames > 100, 0.02, 1e3), most)
    assert abs(shifts[[0, -1]]).max() < 0.01
    assert shifts[45] == pytest.approx(-0.2, abs=0.005)
    assert abs(np.diff(shifts, 2)[32:58]).max() * 60**2 < 0.5


def test_the_stand_breathes_rests_on_each_leg_and_loops():
    take = standing_take()
    assert_lifelike(Performance(take))
    assert take.root[:, 1].min() < -0.03 < 0.03 < take.root[:, 1].max()
    assert np.ptp(take.position("l_toe"), axis=0).max() < 0.003
    np.testing.assert_allclose(take.positions()[-1], take.positions()[0], atol=0.002)
