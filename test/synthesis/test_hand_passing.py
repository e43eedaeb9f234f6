from cmath import rect
from dataclasses import replace
from itertools import combinations, takewhile
from typing import NamedTuple

import numpy as np
import pytest

from ball_character import Input, Push, Request, load_scene, run
from ball_motion import rotations as rot
from ball_motion.performance import FLOOR
from ball_motion.skeleton import INDEX
from ball_physics.balls import Contact, Kind
from ball_sensors.juggler import juggling_hands
from lifelike import assert_lifelike
from soundness import assert_sound


class Throw(NamedTuple):
    """`letter` is s for a self, P for a pass, and x for a ball that is not caught."""

    release: Contact
    catch: Contact
    letter: str


def pair(*, partner=None, **options):
    """`partner` changes the fields of the second player."""
    scene = load_scene("passing")
    first, second = scene.players
    return replace(scene, players=(first, replace(second, **partner or {}))).world(options)


def throws_of(world, name):
    """Those that have come down, in order."""
    throws = []
    for ball in world.balls:
        touches = [contact for contact in (*ball.history, *ball.contacts) if contact.joint]
        for release, catch in zip(touches, touches[1:]):
            if release.kind == Kind.RELEASE and release.who == name and catch.time < world.time:
                letter = "x" if catch.kind != Kind.CATCH else "s" if catch.who == name else "P"
                throws.append(Throw(release, catch, letter))
    return sorted(throws, key=lambda throw: throw.release.time)


def letters(world, name):
    return "".join(throw.letter for throw in throws_of(world, name))


def times_of(throws):
    return np.array([throw.release.time for throw in throws])


def outcomes(world):
    """But for those of the jugglers' calls to each other."""
    return [outcome for outcome in world.outcomes if outcome.request.data is None]


def tracked(seconds, *, pace=1.0, moved=lambda time, palm: palm):
    frames = takewhile(lambda frame: frame[0] * pace < seconds, juggling_hands(3))
    return [
        Input("tracked_hands", [replace(hand, palm=moved(time, hand.palm)) for hand in hands], time=time * pace)
        for time, hands in frames
    ]


@pytest.fixture(scope="module")
def routine():
    world = pair()
    moves = [Request("Four count"), Request("2-count"), Request("waltz"), Request("stop")]
    return world, run(world, moves, seconds=17.5)


def test_the_counts_follow_each_other_from_the_hands_to_the_hands(routine):
    world, performances = routine
    for name in performances:
        assert letters(world, name).startswith("ss" + "Psss" * 3 + "Ps" * 5 + "Pss" * 3)
        assert "x" not in letters(world, name)
    assert [outcome.status.value for outcome in outcomes(world)] == ["played"] * 4
    assert not world.warnings
    hands = ["l_hand", "partner/l_hand", *["partner/r_hand"] * 2, *["r_hand"] * 2]
    for frame in (0, -1):
        assert sorted(ball.contacts[frame] for ball in performances["player"].balls) == hands


def test_both_bodies_are_lifelike_and_no_balls_meet(routine):
    _, performances = routine
    for performance in performances.values():
        assert assert_lifelike(performance)["gaze_spread_deg"] >= 2
        assert_sound(replace(performance, balls=()), slide=1)
    balls = performances["player"].balls
    assert min(rot.norm(a.centres - b.centres).min() for a, b in combinations(balls, 2)) > 2 * balls[0].radius
    for ball in balls:
        is_flying = np.convolve(ball.contacts == "", np.ones(5), "same")[1:-1] > 4
        assert np.allclose(np.diff(ball.centres, 2, axis=0)[is_flying] * 60**2, [0, 0, -9.81], atol=0.01)
        assert rot.norm(np.diff(ball.centres, axis=0)).max() < 0.08


def test_the_hand_has_the_balls_velocity_and_the_head_turns_to_a_pass(routine):
    world, performances = routine
    take = performances["player"].take
    for release, _, _ in throws_of(world, "player"):
        cups = take.at(release.time * 60 + np.array([-0.5, 0.5])).point(release.joint, release.grip)
        assert rot.norm((cups[1] - cups[0]) * 60 - release.velocity) < 0.2 * rot.norm(release.velocity)
    looks = rot.rotate(take.rotations[:, INDEX["head"]], rot.FORWARD)
    passes = [throw.catch for throw in throws_of(world, "partner") if throw.letter == "P"]
    leftward = {"l_hand": [], "r_hand": []}
    for catch in passes:
        leftward[catch.joint].append(looks[round((catch.time - 0.25) * 60), 1])
    assert np.mean(leftward["l_hand"]) > np.mean(leftward["r_hand"]) + 0.03


def test_asking_the_partner_brings_both_from_afar():
    world = pair(partner={"place": rect(4.2, 2.0), "heading": 1.0}, idle="wait")
    performances = run(world, [Request("2count", who="partner")], seconds=11.5)
    assert letters(world, "player").startswith("ssPsPs")
    assert letters(world, "partner").startswith("ssPsPs")
    first, second = (performance.take.root[-1] for performance in performances.values())
    assert rot.norm(first - second) == pytest.approx(2.4, abs=0.1)
    assert len(world.balls) == 6
    assert_lifelike(performances["player"])


@pytest.mark.parametrize(("place", "cause"), [(14.0, "too far"), (0.6j, "too near")])
def test_a_distance_that_cannot_be_met_is_refused(place, cause):
    world = pair(partner={"place": place})
    run(world, [Request("4_count")], seconds=0.2)
    (outcome,) = outcomes(world)
    assert outcome.status.value == "refused"
    assert cause in outcome.reason
    assert "0.8 to 10 m" in outcome.reason


def test_a_siteswap_is_no_passing_pattern(refusal):
    assert "2_count" in refusal("synth", "passing", "--pattern", "441", "-o", "a.csv")


def test_cues_are_met_from_rest_and_in_the_pattern():
    world = pair()
    run(world, [Request("4_count", at=2.6), Request("2_count", at=8.0)], seconds=10.6)
    passes = times_of(throw for throw in throws_of(world, "partner") if throw.letter == "P")
    assert [outcome.landed for outcome in outcomes(world)] == pytest.approx([2.6, 8.0])
    assert passes[0] == pytest.approx(2.6)
    assert np.isclose(passes, 8.0).any()
    assert np.diff(passes[passes > 7.99]).max() < 0.9


@pytest.mark.parametrize(("scene", "pattern"), [("passing", "2_count"), ("hands", "531")])
@pytest.mark.parametrize(("tempo", "throws_a_beat"), [(150, 1), (70, 2)])
def test_a_tempo_sets_the_beat_or_is_divided_with_a_warning(scene, pattern, tempo, throws_a_beat):
    world = load_scene(scene).world({"pattern": pattern, "tempo": tempo})
    run(world, seconds=4.5)
    throws = [throw for throw in throws_of(world, "player") if 0 < throw.release.time < 3.3]
    beats = times_of(throws) * tempo / 60 * throws_a_beat
    assert len(beats) >= 3
    assert np.allclose(beats, round(beats[0]) + np.arange(len(beats)))
    assert any(f"goes at {2 * tempo}" in warning for warning in world.warnings) == (throws_a_beat == 2)


def test_after_a_push_the_balls_are_picked_up_and_passed_again():
    world = pair()
    request = Request("2_count", time=5)

    def until_played(world):
        return None if outcomes(world) else ()

    push = Push("chest", np.array([45.0, 20, 0]), time=2.9, who="partner")
    performances = run(world, [push, request], seconds=60, director=until_played)
    balls = performances["player"].balls
    assert len(balls) == 6
    assert sum(FLOOR in ball.contacts for ball in balls) >= 3
    assert not any(FLOOR in ball.contacts[-120:] for ball in balls)
    assert [outcome.status.value for outcome in outcomes(world)] == ["played"]
    for name, performance in performances.items():
        assert "P" in letters(world, name)[-4:]
        assert_lifelike(performance, pushed=True)


def test_the_partner_keeps_a_persons_beat_and_throws_to_where_the_hand_is():
    world = pair()
    shift = np.array([0.05, 0.2, 0.1])
    run(world, tracked(12, pace=1.25, moved=lambda time, palm: palm + shift * min(time / 3, 1)), seconds=12)
    person, partner = throws_of(world, "player"), throws_of(world, "partner")
    for name in world.characters:
        assert "Psss" * 3 in letters(world, name)
        assert "x" not in letters(world, name)
    lags = times_of(partner[-8:-1])[:, None] - times_of(person)
    assert abs(lags).min(axis=1).max() < 0.1
    assert np.diff(times_of(partner[-8:])).mean() > 0.47
    last_pass = [throw for throw in partner if throw.letter == "P"][-1]
    assert last_pass.catch.centre[1] > 0.4


def test_a_throw_toward_the_partner_is_a_pass_off_the_beat_too_and_comes_back():
    def flung(time, palm):
        return palm + rot.FORWARD * palm[2] * (2.85 < time < 3.3)

    world = pair()
    run(world, tracked(7.5, moved=flung), seconds=10.5)
    assert any(throw.letter == "P" and throw.release.joint == "l_hand" for throw in throws_of(world, "player"))
    assert "x" not in letters(world, "player") + letters(world, "partner")
    assert 2 <= sum(ball.holder == "partner" for ball in world.balls) <= 3


def test_a_stall_between_a_persons_samples_does_not_stop_the_pair():
    world = pair()
    moves = []
    for sample in tracked(6):
        world.send([sample])
        if not 3.0 < sample.time < 3.2:
            moves.append((sample.time, world.step(sample.time).activities["partner"].move))
    assert {move for time, move in moves if time > 2} == {"4_count"}
    assert all(ball.contacts[-1].joint != FLOOR for ball in world.balls)
