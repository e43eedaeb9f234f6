"""Cues and a beat in the clip skills."""

from functools import cache

import numpy as np
import pytest

from ball_character import Character, Request, World, run
from ball_synthesis import load_library
from ball_synthesis.skills.basketball.skill import Basketball
from ball_synthesis.skills.football.skill import Football
from ball_synthesis.skills.locomotion.footwork import Footwork
from lifelike import assert_lifelike

FRAME = 1 / 60
library_of = cache(load_library)


def play(kind, requests, seconds, *, lying=None, beat=0.0):
    skill = kind(library=library_of(kind.sport))
    player = Character("player", [skill], travel=Footwork({}, skill.skeleton), waits=lying is not None)
    world = World([player], [(skill.ball, lying)], seed=3, beat=beat)
    return run(world, requests, seconds)["player"], world.outcomes


def contacts_of(kind, performance):
    """The seconds of the touches, or of a dribble's bounces, as the table shows them; and what each is with."""
    labels = performance.balls[0].contacts
    counts = labels == "floor" if kind is Basketball else ~np.isin(labels, ["", "floor"])
    rows = np.flatnonzero(counts[1:] & ~counts[:-1]) + 1
    return rows * FRAME, labels[rows]


@pytest.mark.parametrize(
    ("kind", "before", "move", "joint"),
    [
        (Football, "left_heel", "head", "head"),
        (Football, "right_stall", "chest", "chest"),
        (Football, "knee", "left_stall", "l_ankle"),
        (Basketball, "right_dribble", "left_between_legs", "floor"),
    ],
)
def test_a_cue_is_met_at_any_second_from_the_soonest_on(kind, before, move, joint):
    def landing(cue, seconds):
        performance, outcomes = play(kind, [Request(before), Request(move, at=cue)], seconds)
        times, labels = contacts_of(kind, performance)
        nearest = abs(times - outcomes[1].landed).argmin()
        assert labels[nearest] == joint
        assert times[nearest] == pytest.approx(outcomes[1].landed, abs=0.51 * FRAME)
        assert_lifelike(performance)
        return outcomes[1].landed

    soonest = landing(0.01, 5)
    for cue in soonest + np.array([0, 0.137, 1.71]):
        assert landing(cue, cue + 1.5) == pytest.approx(cue, abs=FRAME)


@pytest.mark.parametrize("kind", [Football, Basketball])
def test_a_fetch_and_a_drop_keep_their_cues(kind):
    _, outcomes = play(kind, [Request("fetch", at=4.0), Request("drop", at=7.3)], 8.5, lying=1 + 0j)
    assert [outcome.landed for outcome in outcomes] == pytest.approx([4.0, 7.3], abs=FRAME)


@pytest.mark.parametrize("tempo", [84, 120])
@pytest.mark.parametrize(("kind", "moves"), [(Football, ["heel", "head"]), (Basketball, ["behind_back", "crossover"])])
def test_every_contact_is_on_a_beat_and_plain_play_skips_few(kind, moves, tempo):
    beat = 60 / tempo
    performance, outcomes = play(kind, [Request(move, time=2) for move in moves], 10, beat=beat)
    times, _ = contacts_of(kind, performance)
    beats = np.round(times / beat)
    assert len(outcomes) == len(moves)
    assert abs(times - beats * beat).max() <= FRAME + 1e-9
    assert np.median(np.diff(beats)) == 1
    assert_lifelike(performance)
