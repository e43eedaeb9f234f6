"""Mimed keep-ups, played to the scene `mirror` as live, with 2 cm of noise at 30 Hz."""

from functools import cache

import numpy as np
import pytest

from ball_motion.following import Follower
from ball_motion.performance import FLOOR
from ball_motion.reading import read_take
from ball_motion.sensed_takes import sensed
from ball_motion.skeleton import INDEX
from ball_physics import flight
from ball_synthesis.skills.mirror.keepup_rhythm import KeepupRhythm
from ball_synthesis.skills.mirror.keepup_strokes import Part, Stroke, StrokeWatch
from keepup_mimes import is_sound_ball, longest_run, mime_of, touches_of, uneven_mime
from lifelike import depth_in_body
from miming import mimed
from soundness import slide_of


@cache
def mixed():
    return mimed(uneven_mime(200, count=23, beat=0.8), "juggle", seed=200)


def played_touches(played):
    return [(second, joint) for second, joint in touches_of(played.performance) if joint != FLOOR]


def test_uneven_keepups_by_foot_knee_and_head_last_twenty_touches():
    performance = mixed().performance
    assert longest_run(performance) >= 20
    assert mixed().tally["best"] - longest_run(performance) in (0, 1)  # The world runs a tick beyond the last frame.
    assert {joint.split("_")[-1] for _, joint in played_touches(mixed())} == {"toe", "knee", "head"}
    assert is_sound_ball(performance)
    assert depth_in_body(performance.take, performance.balls[0]) < 0.02
    assert slide_of(performance.take)[0] <= 5


def test_every_plan_keeps_the_flight_that_the_ball_is_on():
    flights = 0
    for _, plan in mixed().plans:
        for leaving, next_touch in zip(plan, plan[1:]):
            if leaving.joint in INDEX:
                flown = flight.fly(leaving.centre, leaving.velocity, next_touch.time - leaving.time)
                assert flown == pytest.approx(next_touch.centre, abs=1e-6)
                flights += 1
    assert flights >= 20


def test_the_ball_drops_when_the_person_stops_and_comes_back_when_they_start():
    seconds = np.array([0.6, 1.3, 2.0, 2.7, 6.2, 6.9, 7.6, 8.3, 9.0])
    played = mimed(mime_of((["r_instep", "l_instep"] * 5)[:9], seconds), "juggle")
    touches = touches_of(played.performance)
    assert any(joint == FLOOR and 3.0 < second < 4.6 for second, joint in touches)
    assert played.tally["drops"] == 1
    assert played.tally["run"] >= 2
    assert played.tally["throws"] <= len(seconds) - 2  # Each spell's first two strokes only call the ball.
    assert is_sound_ball(played.performance)


def test_headers_in_a_row_stay_on_the_head_and_end_when_the_person_stops():
    seconds = 0.8 + 0.9 * np.arange(8)
    played = mimed(mime_of(["head"] * 8, seconds), "juggle", extra_seconds=2)
    heads = [second for second, joint in played_touches(played) if joint == "head"]
    for second in seconds[-2:]:
        assert min(abs(heads - second)) < 0.2
    assert played.tally["drops"] == 1


def test_assist_decides_whether_a_late_stroke_keeps_the_ball_up():
    person = mime_of(["r_instep", "l_instep"] * 3, np.array([0.5, 1.2, 1.9, 2.6, 3.6, 4.3]))
    forgiven = mimed(person, "juggle").tally
    strict = mimed(person, "juggle", options={"assist": 0.2}).tally
    assert forgiven["best"] >= 4
    assert 1 <= strict["best"] <= 2


@pytest.mark.parametrize("name", ["16_15", "16_35", "16_05"], ids=["walk", "run", "jump"])
def test_getting_about_is_not_taken_for_keepups(data, name):
    take = read_take(data / "cmu" / f"{name}.bvh")
    follower, watch, rhythm = Follower(take.skeleton), StrokeWatch(take.skeleton), KeepupRhythm()
    for second, body in sensed(take, noise=0.02):
        if stroke := watch.step(second, follower.step(second, body).pose):
            rhythm.add(stroke)
        assert not rhythm.is_juggling


def test_a_foot_that_is_kept_off_the_floor_strikes_each_time_it_rises():
    seconds = 0.6 + 0.7 * np.arange(5)
    take = mime_of(["r_instep"] * 5, seconds, hover=0.12)
    follower, watch = Follower(take.skeleton), StrokeWatch(take.skeleton)
    strokes = [watch.step(second, follower.step(second, body).pose) for second, body in sensed(take, noise=0.02)]
    assert [stroke.top for stroke in strokes if stroke] == pytest.approx(seconds, abs=0.12)


def test_a_pattern_is_foreseen_once_it_has_come_round():
    pattern = [(Part.FOOT, "r"), (Part.KNEE, "l"), (Part.HEAD, "")]
    rhythm = KeepupRhythm()
    foreseen = []
    for number, (part, side) in enumerate(pattern * 3):
        rhythm.add(Stroke(part, side, 0.8 * number, 0j, is_settled=True))
        foreseen.append(rhythm.foreseen() and rhythm.foreseen().part)
    assert foreseen == [None] * 5 + [Part.FOOT, Part.KNEE, Part.HEAD, Part.FOOT]
    assert rhythm.beat == pytest.approx(0.8)
