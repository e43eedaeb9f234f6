"""Generated fingers follow what the body and the balls do."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from ball_motion import rotations as rot
from ball_motion.hand_acting import LiveFingers, fingers_of
from ball_motion.hand_shapes import FINGER_JOINTS, SHAPES
from ball_motion.held import HeldProp, Prop
from ball_motion.performance import Performance
from ball_motion.reading import read_source, read_take
from ball_motion.skeleton import SIDES
from ball_synthesis import load_library, perform, standing_take
from ball_synthesis.takes import GENERATED

KNUCKLE, MIDDLE_JOINT = FINGER_JOINTS.index("middle_1"), FINGER_JOINTS.index("middle_2")


def degrees(rotations):
    return np.degrees(rot.norm(rot.to_rotvec(rotations)))


def fists(performance):
    return degrees(fingers_of(performance)[:, :, MIDDLE_JOINT]) > 85


def largest_step(fingers):
    return degrees(rot.multiply(fingers[1:], rot.inverse(fingers[:-1]))).max()


@cache
def dribbling():
    return perform(load_library("dribble"), 3, moves=["crossover"], seed=1)


@pytest.fixture
def juggling(ball, tmp_path):
    ball("synth", "hands", "--seconds", "3", "-o", tmp_path / "hands.csv")
    return read_source(tmp_path / "hands.csv").performance


def test_idle_hands_are_relaxed():
    fingers = fingers_of(Performance(standing_take()))
    assert abs(fingers - SHAPES["relaxed"]).max() < 1e-6


def test_a_boxer_keeps_fists_through_the_guard_and_the_punches():
    assert fists(Performance(GENERATED["builtin:guard"]())).all()


@pytest.mark.parametrize(
    ("name", "least", "most"), [("17_10", 0.9, 1), ("16_55", 0, 0), ("06_14", 0, 0), ("10_01", 0, 0)]
)
def test_a_captured_boxer_makes_fists_and_a_runner_or_ball_player_does_not(data, name, least, most):
    assert least <= fists(Performance(read_take(data / "cmu" / f"{name}.bvh"))).mean() <= most


def test_a_punch_from_no_guard_closes_the_hand():
    take = read_take("pybullet:punch").resampled(60)
    reach = rot.norm(take.position("r_wrist") - take.position("r_shoulder"))
    closed = fists(Performance(take))[:, 1]
    assert not closed[0]
    assert closed[reach.argmax() + 5]


def test_hands_lie_flat_in_a_cartwheel():
    take = read_take("pybullet:cartwheel").resampled(60)
    fingers = fingers_of(Performance(take))
    for hand, side in enumerate(SIDES):
        lowest = take.position(f"{side}_hand")[:, 2].argmin()
        assert degrees(fingers[lowest, hand, MIDDLE_JOINT]) < 10
    assert largest_step(fingers) < 20


def test_a_hand_closes_on_what_it_holds():
    take = standing_take()[:90]
    bat = HeldProp(Prop("bat", "r_hand", "cylinder", (0.03, 0.03, 0.6)), np.arange(len(take)) >= 30)
    fingers = fingers_of(Performance(take, held=(bat,)))
    assert abs(fingers[:30] - SHAPES["relaxed"]).max() < 1e-6
    assert abs(fingers[-1] - [SHAPES["relaxed"][0], SHAPES["handle"][1]]).max() < 1e-3
    assert largest_step(fingers) < 25


def test_a_juggler_opens_to_catch_grips_and_opens_to_throw(juggling):
    fingers = fingers_of(juggling)
    curl = degrees(fingers[:, 1, KNUCKLE : KNUCKLE + 3]).sum(axis=1)
    is_held = np.any([track.contacts == "r_hand" for track in juggling.balls], axis=0)
    changes = np.flatnonzero(np.diff(is_held))
    holds = [(catch, throw) for catch, throw in zip(changes, changes[1:]) if is_held[throw]]
    assert len(holds) >= 2
    for catch, throw in holds:
        assert curl[catch] < 45
        assert curl[catch:throw].max() > 100
        assert curl[throw + 1] < 65
    assert largest_step(fingers) < 20


def test_live_fingers_are_those_of_the_performance():
    performance = dribbling()
    take, (track,) = performance.take, performance.balls
    velocities = np.gradient(track.centres, axis=0) * take.fps
    live = LiveFingers()
    stepped = [
        live.step(time, take[frame : frame + 1], [(track.centres[frame], velocities[frame], track.radius)])
        for frame, time in enumerate(take.times)
    ]
    offline = fingers_of(performance)
    assert degrees(rot.multiply(np.concatenate(stepped), rot.inverse(offline))).max() < 1
    assert degrees(rot.multiply(offline, rot.inverse(SHAPES["relaxed"]))).max() > 15
    assert largest_step(offline) < 15


def test_still_live_fingers_are_the_same_array_and_time_may_go_back():
    standing, guarding = standing_take(), GENERATED["builtin:guard"]()
    live = LiveFingers()
    assert live.step(5.0, standing[:1]) is live.step(5.02, standing[1:2])
    assert live.step(1.0, guarding[:1])[0] == pytest.approx(SHAPES["fist"])


def test_a_missing_ball_leaves_the_hands_relaxed():
    performance = dribbling()
    gone = replace(performance.balls[0], centres=np.full_like(performance.balls[0].centres, np.nan))
    assert abs(fingers_of(replace(performance, balls=(gone,))) - SHAPES["relaxed"]).max() < 1e-6
