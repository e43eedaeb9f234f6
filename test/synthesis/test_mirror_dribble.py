"""A mimed dribble, seen by a noisy camera, gets its ball."""

from functools import cache

import numpy as np
import pytest

from ball_motion import read_take
from ball_motion.following import Follower
from ball_motion.sensed_takes import sensed
from ball_motion.skeleton import Skeleton
from ball_physics.balls import BASKETBALL, Kind
from ball_physics.flight import bounce, fly
from ball_synthesis.blending import jolts
from ball_synthesis.mime.person import demo_take
from ball_synthesis.skills.mirror.dribble_strokes import Person, Rhythm
from dribble_mimes import pumping
from dribble_scores import answers, bounces_of, is_sound, pushes_of, was_started
from lifelike import figures
from miming import mimed

BEATS = "rrrlll...lll"


@cache
def changing_hands():
    """The person changes hands, stops, and starts again."""
    take, pushes = pumping(BEATS)
    return mimed(take, "dribble", seed=1), pushes


def hands_that_answer(mime, pushes):
    return "".join(found[1][0] if found else "-" for found in answers(pushes, bounces_of(mime)))


def looks_like_a_dribble(take):
    """Whether any pushes make a rhythm, which needs no world."""
    follower, person, rhythm = Follower(Skeleton.standard()), Person(), Rhythm()
    for seconds, body in sensed(take, noise=0.02):
        person.watch(seconds, follower.step(seconds, body).pose)
        for hand in person.hands.values():
            fall = hand.fall
            if fall and (fall.is_clear or fall.is_lone) and not rhythm.ends_with(fall):
                rhythm.note(seconds, hand.side, fall)
        if rhythm.is_dribble:
            return True
    return False


def test_the_hand_that_pushes_bounces_the_ball_and_one_push_brings_it_back():
    mime, pushes = changing_hands()
    # Nothing foretells the change, so its first push may still be answered by the right hand.
    assert hands_that_answer(mime, pushes) in ("rlll-ll", "rrll-ll")
    assert mime.tally["throws"] == len(bounces_of(mime))
    assert mime.tally["drops"] == 1


def test_the_ball_is_sound_and_the_arm_meets_it_smoothly():
    performance = changing_hands()[0].performance
    assert is_sound(performance)
    assert np.mean(performance.balls[0].contacts == "") >= 0.25
    assert jolts(performance.take).max() <= 300
    found = figures(performance)
    assert found["ball_in_body_cm"] <= 1
    assert found["wrist_bend_deg"] <= 85


def test_a_ball_is_caught_on_the_flight_with_which_it_left():
    plans = [plan for _, plan in changing_hands()[0].plans]
    contacts = sorted({(c.time, c.kind): c for plan in plans for c in plan}.values(), key=lambda c: c.time)
    caught = 0
    for release, on_floor, catch in zip(contacts, contacts[1:], contacts[2:]):
        if (release.kind, on_floor.kind, catch.kind) == (Kind.RELEASE, Kind.BOUNCE, Kind.CATCH):
            free = bounce(BASKETBALL, release, on_floor.time)
            assert catch.centre == pytest.approx(fly(free.centre, free.velocity, catch.time - free.time), abs=1e-6)
            caught += 1
    assert caught >= 4


def test_crossovers_in_a_row_go_from_hand_to_hand():
    take, pushes = pumping("rlrlrlr", rest=0)
    assert hands_that_answer(mimed(take, "dribble"), pushes)[-3:] == "rlr"


def test_assist_forgives_a_person_who_strays():
    take, pushes = pumping("rrrrr", first=1.0, rest=0)
    take.root[:, 1] += 0.3 * np.sin(2 * np.pi * take.times / 1.6)
    helped, unhelped = (mimed(take, "dribble", kind="suit", options={"assist": assist}) for assist in (1.0, 0.0))
    assert helped.tally["drops"] == 0
    assert hands_that_answer(helped, pushes) == "rrr"
    assert "-" in hands_that_answer(unhelped, pushes)


def test_the_ball_drops_when_the_person_is_lost():
    take, _ = pumping("rrrrr")
    mime = mimed(take, "dribble", lost=[(4.0, 99)])
    assert mime.tally["drops"] == 1
    assert "r_hand" not in mime.performance.balls[0].contacts[round(60 * 4.5) :]


@pytest.mark.parametrize("style", [{"depth": 0.14, "period": 0.5}, {"top": 1.35}, {"period": 1.1}], ids=str)
def test_small_high_and_slow_pushes_are_a_dribble(style):
    assert looks_like_a_dribble(pumping("llll", **style)[0])


def test_a_wave_and_a_warm_up_are_no_dribble():
    assert not looks_like_a_dribble(demo_take("none"))


@pytest.mark.parametrize("name", ["06_06"])
def test_a_captured_dribble_on_the_move_gets_its_ball(data, name):
    take = read_take(data / "cmu" / f"{name}.bvh")
    mime = mimed(take, "dribble", extra_seconds=0.4)
    assert all(answers(pushes_of(take), bounces_of(mime)))
    assert was_started(mime)
    assert is_sound(mime.performance)


@pytest.mark.parametrize("name", ["16_21", "16_08"])
def test_a_walk_and_a_run_start_no_ball(data, name):
    assert not was_started(mimed(read_take(data / "cmu" / f"{name}.bvh"), "dribble"))
