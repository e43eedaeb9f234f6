import json
import subprocess
import sys
from collections import Counter
from functools import cache

import numpy as np
import pytest

from ball_character import Request, load_scene, run
from ball_motion import feet, ik, read_take
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.skeleton import JOINTS
from ball_physics import flight
from ball_physics.balls import Kind
from ball_synthesis import load_library, perform
from ball_synthesis.arms import keep_hands_out
from ball_synthesis.blending import jolts
from ball_synthesis.skills.basketball.dribbling import Dribbling
from ball_synthesis.skills.clips.sequencer import Sequencer, kind_of
from ball_synthesis.skills.clips.timeline import AREA
from ball_synthesis.skills.football.juggling import Juggling
from lengths import length
from lifelike import assert_lifelike
from soundness import assert_sound

CASES = [("juggle", ""), ("dribble", ""), ("juggle", "144_05"), ("dribble", "06_10"), ("dribble", "06_12")]
library_of = cache(lambda sport, *paths: load_library(sport, paths))


@pytest.fixture(params=CASES, ids=lambda case: "-".join(filter(None, case)))
def library(request):
    sport, take = request.param
    return library_of(sport, str(request.getfixturevalue("data") / f"cmu/{take}.bvh")) if take else library_of(sport)


def played(library, count, *, moves=(), power=1.0):
    sequencer, timeline = Sequencer(library, 1), (Juggling if library.sport == "juggle" else Dribbling)(library, seed=1)
    queue, choices = [Request(move, power) for move in moves], []
    for number in range(count):
        choices.append(sequencer.choose(number, choices[-1].clip if choices else None, queue))
        if choices[-1].request:
            queue.pop(0)
        timeline.append(choices[-1].clip, choices[-1].power)
    return timeline, choices


def test_the_ball_meets_the_limb_and_passes_through_nothing(library):
    performance = perform(library, 60, seed=2, moves=library.moves)
    take, (ball,) = performance.take, performance.balls
    body = body_of(take.skeleton)
    gaps = body.gaps(body.axes(take), ball.centres)[0] - ball.radius
    for joint in set(ball.contacts) - {"", "floor"}:
        parts = ("hip", "knee") if joint.endswith("knee") else ("hand", "ankle", "toe")
        limb = [JOINTS[j][0] == joint[0] and JOINTS[j][2:] in parts for j in body.joints]
        assert abs(gaps[ball.contacts == joint][:, limb].min(axis=1)).max() < 0.01
    assert gaps.min() > -0.01
    assert ball.centres[:, 2].min() > ball.radius - 1e-6


def test_every_contact_obeys_physics(library):
    timeline, _ = played(library, 60)
    radius, contacts = library.ball.radius, timeline.contacts[:-1]
    for last, contact in zip(contacts, contacts[1:]):
        if contact.kind == Kind.RELEASE:
            near = timeline.sample(contact.time + np.array([-1e-4, 0, 1e-4]), 60)[1].track.centres
            assert rot.norm(np.diff(near, 2, axis=0)) / 1e-4 < 0.05
            assert rot.norm(contact.velocity - contact.limb_velocity) < 0.3
            continue
        before = flight.arrival(last, contact.time)[0]
        np.testing.assert_allclose(
            flight.fly(last.centre, last.velocity, contact.time - last.time), contact.centre, atol=1e-5
        )
        if contact.kind == Kind.BOUNCE:
            gained = contact.velocity**2 - before**2 + 2 / 3 * radius**2 * (contact.spin**2 - last.spin**2)
            assert gained.sum() < 0
        if contact.kind == Kind.STRIKE:
            closing, parting = ((v - contact.limb_velocity) @ contact.normal for v in (before, contact.velocity))
            assert 0.55 < parting / -closing < 0.85
            assert rot.unit(contact.velocity - before) @ contact.normal > 0.99


@pytest.mark.long_run
def test_idle_play_is_sound_by_the_yardstick(library, ball, data, tmp_path):
    seconds = length(sample=30, full=120)
    source = library.clips[0].take.name
    assert ball("synth", library.sport, "--motion", source, "--seconds", seconds, "-o", tmp_path / "t.csv")[0] == 0
    figures = {}
    for measure in ("body", "ball"):
        figures |= json.loads(
            subprocess.check_output([sys.executable, data.parent / "tools/yardstick.py", measure, tmp_path / "t.csv"])
        )
    real = not source.startswith("builtin:")
    most = {
        "slide_cm_s": 5 if real else 1,
        "toe_height_cm": 6,
        "sink_cm": 0.5,
        "stretch_cm": 0.1,
        "jolt_m_s2": min(300, 1.2 * jolts(read_take(source).resampled(60)).max()) if real else 300,
        "gravity_error_m_s2": 0.2,
        "top_speed_m_s": 15,
        "contact_gap_cm": 30,
        "bounce_height_cm": 100 * library.ball.radius + 8,
    }
    least = {"down_share": 0.35, "flying_share": 0.25, "lowest_cm": 100 * library.ball.radius - 1}
    assert {name: figures[name] for name in most if figures[name] > most[name]} == {}
    assert {name: figures[name] for name in least if figures[name] < least[name]} == {}


@pytest.mark.parametrize("sport", ["juggle", "dribble"])
def test_planted_feet_stay_put(sport):
    take = perform(library_of(sport), 40).take
    positions = take.positions()
    down = feet.sole_heights(take, positions) < 0.001
    speeds = rot.norm(np.diff(positions[:, feet.TOES, :2], axis=0)) * take.fps
    assert down.mean() > 0.5
    assert speeds[down[1:] & down[:-1]].mean() < 0.005


@pytest.mark.parametrize("take", ["06_02", "06_06", "06_08"])
def test_a_take_that_walks_away_stays_in_the_area(data, take):
    track = perform(load_library("dribble", [str(data / f"cmu/{take}.bvh")]), 90).take.root[:, :2]
    assert rot.norm(np.diff(track, axis=0)).sum() > 40
    assert rot.norm(track).max() < AREA


def test_moves_come_in_order_with_links_that_keep_the_ball_in_hand(library):
    wanted = [*library.moves, *library.moves[::-1], library.moves[0]]
    _, choices = played(library, 4 * len(wanted), moves=wanted)
    assert [choice.clip.move for choice in choices if choice.request] == wanted
    if library.sport == "dribble":
        assert any(choice.link for choice in choices)
        assert all(a.clip.group[1] == b.clip.group[0] for a, b in zip(choices, choices[1:]))


def test_the_seed_alone_decides():
    first, again, other = (perform(load_library("juggle"), 8, seed=seed).take.rotations for seed in (5, 5, 6))
    np.testing.assert_array_equal(first, again)
    assert abs(first - other).max() > 0.1


def test_no_two_repeats_are_alike_and_more_power_goes_higher():
    def launch_speeds(power):
        timeline, _ = played(library_of("juggle"), 12, moves=["right_instep"] * 12, power=power)
        strikes = timeline.contacts[1:-1]
        return np.array([c.velocity[2] for c in strikes]), timeline.poses(np.array([c.time for c in strikes]))

    (ordinary, poses), (hard, _) = launch_speeds(1.0), launch_speeds(2.0)
    assert hard.min() > 1.2 * ordinary.max()
    joints = poses.positions() - poses.root[:, None]
    assert (rot.norm(joints[:, None] - joints).max(axis=2) + np.eye(len(joints))).min() > 0.01


def test_the_head_follows_the_ball():
    performance = perform(library_of("juggle"), 20, moves=["instep"] * 30, height=0.9)
    gaze = rot.rotate(performance.take.rotations[:, JOINTS.index("head")], rot.FORWARD)
    assert np.corrcoef(gaze[:, 2], performance.balls[0].centres[:, 2])[0, 1] > 0.8


def touch_intervals(ball):
    """Seconds from each time that the body meets the ball to the next."""
    on_body = ~np.isin(ball.contacts, ["", "floor"])
    return np.diff(np.flatnonzero(on_body[1:] & ~on_body[:-1])) / 60


def degrees_off_the_ball(performance):
    take = performance.take
    gaze = rot.rotate(take.rotations[:, JOINTS.index("head")], rot.FORWARD)
    return np.degrees(np.arccos(rot.dot(gaze, rot.unit(performance.balls[0].centres - take.position("head")))))


def hand_clearance(take):
    """Metres from the middle of either hand to the trunk and the legs, at the least."""
    body = body_of(take.skeleton)
    solid = [JOINTS[joint].rpartition("_")[2] in ("pelvis", "spine", "chest", "hip", "knee") for joint in body.joints]
    return min(body.gaps(body.axes(take), take.position(hand))[0][:, solid].min() for hand in ("l_hand", "r_hand"))


def test_low_keep_ups_are_quick_uneven_and_watched():
    performance = perform(library_of("juggle"), 30, height=0.35, seed=3)
    intervals = touch_intervals(performance.balls[0])
    assert 1 / intervals.mean() >= 1.7
    assert intervals.std() > 0.08 * intervals.mean()
    assert not performance.take.warnings
    assert assert_lifelike(performance)["gaze_spread_deg"] >= 2
    assert np.median(degrees_off_the_ball(performance)) < 30


def test_the_dribbler_steps_turns_and_keeps_his_hands_at_ease():
    performance = perform(library_of("dribble"), 30, seed=3)
    figures = assert_lifelike(performance)
    assert figures["ankle_speed_m_s"] >= 0.12
    assert figures["chest_turning_deg_s"] >= 60
    assert figures["wrist_bend_deg"] <= 78
    assert figures["gaze_spread_deg"] >= 2
    assert hand_clearance(performance.take) > 0.02


def test_a_hand_is_moved_out_of_a_thigh():
    take = library_of("dribble").clips[0].take.copy()
    thigh = (take.position("l_hip") + take.position("l_knee")) / 2 + 0.04 * rot.LEFT
    ik.move_limb(take, "l_hand", thigh - take.position("l_hand"))
    assert hand_clearance(take[12:]) < 0
    keep_hands_out(take)
    assert hand_clearance(take[12:]) > 0.01


@pytest.mark.parametrize("scene", ["juggle", "dribble"])
def test_a_move_starts_within_a_second_of_its_request(scene):
    world, random = load_scene(scene).world(), np.random.default_rng(0)
    times = 1 + 2.3 * np.arange(21) + random.uniform(0, 0.7, 21)
    names = random.choice(library_of(scene).moves, len(times)).tolist()
    frame = world.step(times[-1] + 3, [Request(name, time=time) for name, time in zip(names, times)])
    answers = [choice for _, topic, choice in frame.reports if topic == "clip" and choice.request]
    assert [choice.move for choice in answers] == names
    waits = [choice.start for choice in answers] - times
    assert np.median(waits) <= 0.9
    assert waits.max() < 1.6


def test_a_request_during_a_hold_changes_that_very_push():
    world = load_scene("dribble").world()
    second = [choice for _, topic, choice in world.step(2).reports if topic == "clip"][1]
    name = next(m for m in library_of("dribble").moves if m[0] == second.move[0] and m != second.move)
    performance = run(world, [Request(name, time=second.start - 0.08)], 3)["player"]
    (answer,) = (choice for _, topic, choice in world.step(3.1).reports if topic == "clip" and choice.request)
    assert second.start < answer.start < second.start + 0.12
    assert jolts(performance.take).max() < 200
    assert rot.norm(np.diff(performance.balls[0].centres, axis=0)).max() < 0.15


def test_the_other_foot_takes_over_a_ball_that_is_in_the_air_already():
    world = load_scene("juggle").world()
    idle = [choice for _, topic, choice in world.step(4).reports if topic == "clip"]
    planned = next(choice for choice in idle[1:] if choice.move.endswith("instep"))
    side = "left" if planned.move.startswith("right") else "right"
    performance = run(world, [Request(f"{side}_instep", time=planned.start - 0.2)], planned.start + 1)["player"]
    (ball,) = performance.balls
    assert next(filter(None, ball.contacts[round(60 * planned.start) :]))[0] == side[0]
    assert_sound(performance, slide=1)
    body = body_of(performance.take.skeleton)
    gaps = body.gaps(body.axes(performance.take), ball.centres)[0].min(axis=1) - ball.radius
    assert abs(gaps[ball.contacts != ""]).max() < 0.01


@pytest.mark.parametrize("scene", ["juggle", "dribble"])
def test_the_chin_lifts_as_soon_as_a_request_is_heard(scene):
    world = load_scene(scene).world()
    idle, asked = (run(world, events, 1.2)["player"].take for events in ([], [Request("left", time=1.0)]))
    pitches = [
        np.arcsin(rot.rotate(take.rotations[:, JOINTS.index("head")], rot.FORWARD)[:, 2]) for take in (idle, asked)
    ]
    lift = np.degrees(pitches[1] - pitches[0])
    assert not lift[:60].any()
    assert lift[68] > 12


def idle_clips(library):
    sequencer, clips = Sequencer(library, 0), [None]
    for number in range(400):
        clips.append(sequencer.choose(number, clips[-1], []).clip)
    return clips[1:]


def test_idle_play_keeps_its_variety_and_its_pace_among_ill_matched_takes(data):
    library = library_of("dribble", str(data / "skillmimic"))
    counts = Counter(kind_of(clip.move) for clip in idle_clips(library))
    assert 0.1 < counts["between_legs"] / counts.total() < 0.4
    assert counts["dribble"] / counts.total() > 0.4
    (ball,) = perform(library, 10, moves=["between_legs"] * 20).balls
    assert np.median(touch_intervals(ball)) > 0.55  # The captured players take 0.65 to 0.7 s.


def test_a_juggler_who_has_only_knees_uses_both_in_turn():
    clips = idle_clips(load_library("juggle", bones=["knees", "head"]))
    assert np.mean([a.group != b.group for a, b in zip(clips, clips[1:])]) > 0.5


def test_a_clip_that_would_put_the_ball_in_the_body_is_passed_over(data, monkeypatch):
    library = library_of("dribble", str(data / "cmu/06_13.bvh"))
    flaws, followed_by = [], Dribbling.followed_by

    def noted(timeline, *choice):
        longer = followed_by(timeline, *choice)
        flaws.append(longer.flaw)
        return longer

    monkeypatch.setattr(Dribbling, "followed_by", noted)
    performance = perform(library, 30)
    body, (ball,) = body_of(library.skeleton), performance.balls
    assert max(flaws) > 1
    assert body.gaps(body.axes(performance.take), ball.centres)[0].min() > ball.radius - 0.01
