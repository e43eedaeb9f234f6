"""The generated header, chest touch, stall and knee."""

from functools import cache

import numpy as np
import pytest

from ball_analysis import analyze
from ball_analysis.analysis import NoContactsError
from ball_analysis.clearance import depths
from ball_analysis.doubts import motion_doubts
from ball_analysis.inference import infer
from ball_bringup.outputs import write
from ball_character import Request
from ball_motion import Performance, read_take
from ball_motion import rotations as rot
from ball_motion.skeleton import INDEX
from ball_physics import flight
from ball_physics.balls import Kind
from ball_synthesis import load_library, perform
from ball_synthesis.mime.football import juggling_take
from ball_synthesis.mime.keepup_tricks import tricks_take
from ball_synthesis.skills.clips.sequencer import Sequencer
from ball_synthesis.skills.football.juggling import Juggling
from lifelike import assert_lifelike
from soundness import assert_sound

TRICKS = ["head", "chest", "right_stall", "right_knee"]
library_of = cache(load_library)


def pitch_of(take, joint):
    """Degrees above the level that a joint faces."""
    return np.degrees(np.arcsin(rot.rotate(take.rotations[:, INDEX[joint]], rot.FORWARD)[:, 2]))


def test_they_are_found_with_the_default_bones_in_a_noisy_take_at_another_rate():
    take = tricks_take().resampled(120).placed(2.0, 1 + 3j)
    noise = rot.from_rotvec(np.random.default_rng(0).normal(0, 0.004, (*take.rotations.shape[:2], 3)))
    analysis = analyze(take.with_motion(take.root, rot.multiply(noise, take.rotations)), "juggle")
    assert [clip.move for clip in analysis.clips] == TRICKS
    assert motion_doubts(analysis) == []


def test_a_ball_is_inferred_for_them():
    (ball,) = infer(analyze(tricks_take(), "juggle")).balls
    assert {"head", "chest", "r_ankle", "r_knee"} <= set(ball.contacts)
    assert depths(ball.radius, tricks_take(), ball.centres).max() < 0.02


@pytest.mark.parametrize("name", ["cmu/49_18", "cmu/06_14", "rigs/rokoko_dance", "acrobatics/amp_backflip"])
def test_a_balance_a_shot_a_dance_and_a_flip_hold_no_chest_touch_or_stall(data, name):
    moves = {touch.move for touch in analyze(read_take(data / f"{name}.bvh"), "juggle").touches}
    assert not moves & {"chest", "left_stall", "right_stall"}


def test_the_bobbing_of_kicks_is_no_chest_touch():
    with pytest.raises(NoContactsError):
        analyze(juggling_take(), "juggle", bones=["chest"])


@pytest.mark.parametrize("seed", range(2))
def test_any_order_is_lifelike_and_keeps_the_ball_out_of_the_body(seed):
    library = library_of("juggle")
    moves = np.random.default_rng(seed).permutation([*library.spare_moves * 2, *library.moves]).tolist()
    performance = perform(library, 30, moves=moves, seed=seed)
    (ball,) = performance.balls
    inside = depths(ball.radius, performance.take, ball.centres)
    assert not performance.take.warnings
    assert {"head", "chest", "l_knee", "r_knee"} <= set(ball.contacts)
    assert inside.max() < 0.01
    assert inside[ball.contacts != ""].min() > -0.01
    assert_sound(performance, slide=1)
    assert_lifelike(performance)


def test_the_knees_load_for_a_header_and_the_back_arches_for_a_chest_touch():
    performance = perform(library_of("juggle"), 4, moves=["instep", "head", "instep", "chest"])
    take, labels = performance.take, performance.balls[0].contacts.tolist()
    header = labels.index("head")
    assert take.root[header, 2] - take.root[header - 20 : header, 2].min() > 0.06
    assert pitch_of(take, "head")[header - 12 : header + 6].min() > 25
    assert pitch_of(take, "chest")[labels.index("chest")] > 30


def test_each_limb_explains_the_balls_speed():
    library = library_of("juggle")
    timeline = Juggling(library, seed=0)
    for move in ("left_instep", "head", "head", "left_knee", "chest", "left_instep", "right_stall", "left_instep"):
        timeline.append(next(clip for clip in library.clips if clip.move == move))
    contacts = timeline.contacts[:-1]
    assert [contact.kind for contact in contacts[-2:]] == [Kind.CATCH, Kind.RELEASE]
    for last, contact in zip(contacts, contacts[1:]):
        before = flight.arrival(last, contact.time)[0]
        if contact.kind == Kind.STRIKE:
            closing, parting = ((v - contact.limb_velocity) @ contact.normal for v in (before, contact.velocity))
            assert 0.55 < parting / -closing < 0.85
        elif contact.kind == Kind.CATCH:
            assert contact.limb_velocity[2] < 0.5 * before[2]
        else:
            assert rot.norm(contact.velocity - contact.limb_velocity) < 0.3


def test_they_give_way_to_a_users_take_and_stay_out_of_idle_play(tmp_path):
    write(Performance(juggling_take()[:75]), tmp_path / "instep.bvh")
    write(Performance(tricks_take()[:115]), tmp_path / "header.bvh")
    library = load_library("juggle", [tmp_path])
    sequencer, instep = Sequencer(library, 0), library.clips[library.index["instep/0"]]

    def chosen(*requests, number=0):
        return sequencer.choose(number, instep, requests).clip

    assert library.spare_moves == ["chest", "left_knee", "left_stall", "right_knee", "right_stall"]
    assert chosen(Request("head")).name.startswith("header/")
    assert chosen(Request("left_knee")).move == "left_knee"
    assert chosen(Request("left_knee", alternatives=("left_instep",))).move == "left_instep"
    assert {chosen(number=number).move for number in range(60)} == set(library.moves)
    assert load_library("juggle", bones=["feet"]).spare_moves == ["left_stall", "right_stall"]
