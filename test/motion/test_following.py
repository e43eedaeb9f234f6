"""The avatar follows a person who is played to it as if live."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from ball_motion import feet, limits
from ball_motion import rotations as rot
from ball_motion.following import Follower
from ball_motion.reading import read_take
from ball_motion.sensed_takes import sensed
from ball_motion.skeleton import INDEX, Skeleton, both
from ball_motion.tracked_body import POINTS, TrackedBody
from ball_synthesis.blending import jolts
from ball_synthesis.mime.person import demo_take
from following import FPS, SETTLED, figures, followed, limb_degrees

NOISE = 0.02


@cache
def mime(sport):
    return demo_take(sport).resampled(FPS)[FPS // 2 : 5 * FPS]


def assert_followed(avatar, person):
    found = figures(avatar, person)
    assert found["slide_cm_s"] <= 5, found
    assert found["down_share"] >= 0.25, found
    assert found["jolt_m_s2"] <= 300, found
    assert found["limb_deg"] <= 8, found
    assert found["floor_cm"] < 1, found
    assert found["travel_miss_m"] <= 0.2 + 0.15 * found["travel_m"], found
    return found


def test_a_noisy_dribble_is_followed_with_less_lag_than_a_sample_and_a_half():
    person = mime("dribble")
    assert assert_followed(followed(sensed(person, noise=NOISE)), person)["lag_ms"] < 50


def test_kicks_lift_the_feet_and_leave_the_body_on_its_spot():
    person = mime("juggle")
    avatar = followed(sensed(person, noise=NOISE))
    assert_followed(avatar, person)
    highest = [feet.sole_heights(take, take.positions()).max(axis=0) for take in (avatar, person)]
    assert highest[0] == pytest.approx(highest[1], abs=0.1)


@pytest.mark.parametrize("name", ["16_21", "06_04"])
def test_a_real_walk_travels_by_its_footfalls(data, name):
    person = read_take(data / f"cmu/{name}.bvh").resampled(FPS)
    assert assert_followed(followed(sensed(person, noise=NOISE)), person)["travel_m"] > 2


def test_a_still_person_barely_trembles_and_keeps_both_feet_in_place():
    person = mime("dribble")[[0] * 4 * FPS]
    positions = followed(sensed(person, noise=NOISE)).positions()[2 * FPS :]  # It first steps into the stance.
    assert np.diff(positions[::2], axis=0).std() < 0.2 * NOISE * 2**0.5
    assert np.ptp(positions[:, both("toe"), :2], axis=0).max() < 0.005


@pytest.mark.parametrize("kind", ["camera", "suit"])
def test_a_child_moves_the_avatar_as_an_adult_does(kind):
    adult = mime("juggle")[: 2 * FPS]
    child = replace(adult, skeleton=Skeleton(adult.skeleton.offsets * 0.65), root=adult.root * 0.65)
    theirs, ours = (followed(sensed(person, kind=kind)).positions() for person in (adult, child))
    assert rot.norm(theirs - ours).mean() < 0.025


def test_a_suit_is_followed_closely_from_anywhere_in_a_room_whose_floor_is_off():
    person = mime("juggle")
    elsewhere = person.with_motion(person.root + np.array([3, -2, 0.1]), person.rotations)
    misses = followed(sensed(elsewhere, kind="suit")).positions()[2 * FPS :]
    misses -= person.positions()[2 * FPS :][: len(misses)] - person.root[0] * [1, 1, 0]
    assert rot.norm(misses).mean() < 0.025


def test_legs_out_of_view_stand_while_the_arms_go_on():
    person = mime("juggle")
    avatar = followed(sensed(person, noise=NOISE, legless=[(1.2, 9)]))
    standing = avatar[-FPS:]
    assert abs(feet.sole_heights(standing, standing.positions())).max() < 0.04
    assert standing.root[:, 2].min() > 0.88
    assert np.median(limb_degrees(avatar, person)[-FPS:, :4]) < 8
    assert jolts(avatar).max() <= 300


@pytest.mark.parametrize("is_silent", [False, True])
def test_a_lost_person_eases_to_rest_and_is_found_again(is_silent):
    person = mime("dribble")
    samples = sensed(person, noise=NOISE, lost=[(1.2, 3)])
    avatar = followed([sample for sample in samples if sample[1].is_seen or not is_silent])
    rest = Follower(avatar.skeleton).step(0, None).pose
    assert limb_degrees(avatar[3 * FPS - 2 :], rest)[:, :4].max() < 5
    assert np.median(limb_degrees(avatar, person)[-FPS // 2 :]) < 8
    assert jolts(avatar).max() <= 300


@pytest.mark.parametrize(("kind", "spell"), [("camera", (1.5, 9)), ("camera", (0, 1.5)), ("suit", (1.5, 2))])
def test_swapped_sides_change_nothing(kind, spell):
    person = mime("dribble")[: 5 * FPS // 2]
    plain, swapped = (followed(sensed(person, noise=NOISE, kind=kind, swapped=spells)) for spells in ([], [spell]))
    assert limb_degrees(plain, swapped).max() < 1


def test_uneven_late_and_repeated_stamps_are_followed():
    person = mime("dribble")
    random = np.random.default_rng(0)
    samples = [sample for sample in sensed(person, rate=90, noise=NOISE) if random.random() < 0.4]
    samples[40:40] = [samples[39]] * 3 + [samples[30]]
    assert_followed(followed(samples), person)


def test_nonsense_leaves_the_avatar_whole_and_in_range_and_is_forgotten():
    person = mime("dribble")[: 7 * FPS // 2]
    samples = sensed(person, noise=NOISE)
    random = np.random.default_rng(0)
    for index in range(30):
        points = random.normal(size=(len(POINTS), 3)) * random.choice([0, 0.5, 0.5, 1e30, np.nan, np.inf])
        samples[index] = samples[index][0], TrackedBody(points, np.ones(len(POINTS)))
    avatar = followed(samples)
    assert rot.norm(avatar.rotations) == pytest.approx(1)
    hinges = [*both("knee"), *both("elbow"), INDEX["spine"], INDEX["neck"]]
    assert np.degrees(limits.excess(avatar.rotations)[:, hinges].max()) < 15
    assert np.median(limb_degrees(avatar, person)[-SETTLED:]) < 8
