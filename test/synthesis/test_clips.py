import json
import subprocess
import sys
from functools import cache

import numpy as np
import pytest

from ball_character import Request
from ball_motion import feet, read_take
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.skeleton import JOINTS
from ball_physics import flight
from ball_physics.balls import Kind
from ball_synthesis import load_library, perform
from ball_synthesis.blending import jolts
from ball_synthesis.skills.basketball.dribbling import Dribbling
from ball_synthesis.skills.clips.sequencer import Sequencer
from ball_synthesis.skills.clips.timeline import AREA
from ball_synthesis.skills.football.juggling import Juggling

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
        limb = [JOINTS[j][0] == joint[0] and JOINTS[j][2:] in ("hand", "ankle", "toe") for j in body.joints]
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


def test_two_minutes_are_sound_by_the_yardstick(library, ball, data, tmp_path):
    source = library.clips[0].take.name
    assert ball("synth", library.sport, "--motion", source, "--seconds", 120, "-o", tmp_path / "t.csv")[0] == 0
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
    performance = perform(library_of("juggle"), 20, moves=["instep"] * 30)
    gaze = rot.rotate(performance.take.rotations[:, JOINTS.index("head")], rot.FORWARD)
    assert np.corrcoef(gaze[:, 2], performance.balls[0].centres[:, 2])[0, 1] > 0.8
