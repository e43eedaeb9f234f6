import json
import runpy
from pathlib import Path
from unittest.mock import ANY

import numpy as np
import pytest

from ball_analysis import analyze, infer
from ball_analysis.doubts import ball_doubts, motion_doubts
from ball_bringup.outputs import write
from ball_motion import Performance, curves, read_take
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.formats.bvh import read_bvh
from ball_motion.reading import read_source
from ball_motion.take import join
from ball_synthesis import load_library, perform
from ball_synthesis.mime import figure
from ball_synthesis.mime.basketball import dribbling_take
from ball_synthesis.mime.football import juggling_take
from rigs import single_touch


def assert_flies(performance):
    (ball,), fps = performance.balls, performance.take.fps
    free = np.convolve(ball.contacts != "", np.ones(5), "same")[1:-1] == 0
    np.testing.assert_allclose(np.diff(ball.centres, 2, axis=0)[free] * fps**2 + [0, 0, 9.81], 0, atol=1e-6)
    assert free.any()
    assert rot.norm(np.diff(ball.centres, axis=0)).max() * fps < 15
    assert ball.centres[:, 2].min() > ball.radius - 1e-6
    for joint in set(ball.contacts) - {"", "floor"}:
        assert rot.norm(ball.centres - performance.take.position(joint))[ball.contacts == joint].max() < 0.3


def trusted(take, sport, fps=None):
    """The take with its ball, which must fly, stay out of the body and raise no doubt."""
    analysis = analyze(take, sport)
    performance = infer(analysis, fps=fps)
    assert_flies(performance)
    (ball,), body = performance.balls, body_of(take.skeleton)
    assert body.gaps(body.axes(performance.take), ball.centres)[0].min() > ball.radius - 0.02
    assert motion_doubts(analysis) == ball_doubts(analysis, performance) == []
    return performance


@pytest.mark.parametrize(("sport", "make"), [("dribble", dribbling_take), ("juggle", juggling_take)])
@pytest.mark.parametrize("cut", [0, 14, 36, 44])
def test_a_take_cut_anywhere_has_a_ball_throughout(sport, make, cut):
    take = make()[cut : 300 + cut]
    performance = infer(analyze(take, sport))
    assert performance.take is take
    assert_flies(performance)


def test_a_take_that_opens_mid_bounce_has_that_bounce():
    contacts = infer(analyze(dribbling_take()[38:200], "dribble")).balls[0].contacts
    assert next(contact for contact in contacts if contact) == "floor"


def test_a_football_waits_in_the_hand_through_a_long_pause():
    take = juggling_take()
    performance = infer(analyze(join([take[[0] * 240], take[:73], take[[72] * 400], take[72:200]]), "juggle"))
    assert_flies(performance)
    assert performance.balls[0].contacts[500].endswith("hand")


def test_the_ball_matches_the_captured_one(data, tmp_path):
    yardstick = runpy.run_path(data.parent / "tools/yardstick.py")
    results = {}
    for take in sorted((data / "skillmimic").glob("*.bvh")):
        performance = trusted(read_take(take), "dribble")
        write(performance, tmp_path / "a.csv")
        tables = map(yardstick["Table"], [tmp_path / "a.csv", take.with_suffix(".ball.csv")])
        results[take.stem] = yardstick["truth"](*tables)
    assert sum(result["matched"] for result in results.values()) == 27
    assert sum(result["invented"] for result in results.values()) == 0
    assert np.median([result["median_error_cm"] for result in results.values()]) <= 9.2
    assert np.median([result["flight_error_cm"] for result in results.values()]) <= 11.4
    assert max(results[shot]["flight_error_cm"] for shot in ("shot", "layup")) <= 20


@pytest.mark.parametrize(("name", "second"), [("10_01", 4.92), ("10_03", 1.07), ("11_01", 3.32)])
def test_a_football_lies_until_it_is_shot_as_fast_as_the_foot_sends_it(data, name, second):
    captured = read_take(data / f"cmu/{name}.bvh")
    for take, side in ((captured, "r"), (captured.mirrored().resampled(30), "l")):
        (track,) = trusted(take, "juggle", fps=60).balls
        (struck,) = np.flatnonzero(np.isin(track.contacts, [f"{side}_ankle", f"{side}_toe"]))
        assert struck / 60 == pytest.approx(second, abs=0.04)
        assert set(track.contacts[:struck]) == {"floor"}
        assert np.ptp(track.centres[:struck], axis=0).max() == 0
        assert 10 < rot.norm(track.centres[struck + 2] - track.centres[struck + 1]) * 60 < 15
        assert not analyze(take, "juggle").clips


@pytest.mark.parametrize(("name", "second"), [("06_14", 2.29), ("06_15", 2.77)])
def test_a_basketball_is_crossed_over_gathered_and_shot(data, name, second):
    take = read_take(data / f"cmu/{name}.bvh").resampled(60)
    assert [touch.move for touch in analyze(take, "dribble").touches] == [
        "right_crossover",
        "left_crossover",
        "right_shot",
    ]
    (track,) = trusted(take, "dribble").balls
    released = np.flatnonzero(track.contacts == "r_hand")[-1]
    assert released / 60 == pytest.approx(second, abs=0.04)
    assert 2.7 < track.centres[:, 2].max() < 3.1
    for hand in ("l_hand", "r_hand"):
        assert rot.norm(track.centres - take.position(hand))[released - 40 : released - 10].max() < 0.22


def test_only_the_first_shot_is_played(data):
    take = read_take(data / "cmu/10_03.bvh")
    analysis = analyze(join([take, take.placed(0, complex(*take.root[-1, :2]))]), "juggle")
    assert [touch.move for touch in analysis.touches] == ["right_shot"] * 2
    assert "gone after the shot at 1.07 s" in ball_doubts(analysis, infer(analysis))[0]


@pytest.mark.parametrize(
    ("ahead", "height", "joint"), [(0.05, 0.5, "r_knee"), (0.15, 0.4, "r_knee"), (0.55, 0.4, "r_ankle")]
)
def test_the_knee_plays_if_the_thigh_covers_the_foot(ahead, height, joint):
    take = single_touch("still")
    lift = curves.bump(take.times[:, None], 0.4, 0.75, 1.1)
    toe = np.array([0.1, -0.11, 0]) + lift * [ahead, 0, height]
    figure.place_leg(take, "r", toe, np.tile(rot.IDENTITY, (len(take), 1)), np.array([1, 0, 0.5]))
    assert [touch.joint for touch in analyze(take, "juggle").touches] == [joint]
    trusted(take, "juggle")


@pytest.mark.parametrize("waiting_frames", [1, 30, 60, 90, 120, 200])
def test_the_ball_stays_low_however_late_a_stall_comes(waiting_frames):
    stall = single_touch("stall")
    (track,) = trusted(join([stall[[0] * waiting_frames], stall]), "juggle").balls
    assert track.centres[:, 2].max() < 2.3


def test_the_ball_bounces_through_a_short_pause():
    knee = single_touch("knee")
    (track,) = trusted(join([knee, knee[[0] * 40], knee]), "juggle").balls
    first, second = np.flatnonzero(track.contacts == "r_knee")
    assert "floor" in track.contacts[first:second]
    assert track.centres[:, 2].max() < 3  # A single flight would peak at 6.7 m.


def test_a_ball_in_the_body_is_warned_of(ball, tmp_path):
    write(Performance(single_touch("knee")), tmp_path / "knee.csv")
    (tmp_path / "c.yaml").write_text("format: 1\ncontacts: [{time: 0.7, joint: l_ankle}, {time: 0.9, joint: head}]")
    words = "infer", tmp_path / "knee.csv", "--sport", "juggle", "-o", tmp_path / "a.csv"
    assert ball(*words) == (0, ANY, "")
    status, _, errors = ball(*words, "--contacts", tmp_path / "c.yaml")
    assert status == 0
    assert "cm into the body" in errors


def test_both_commands_warn_of_a_jog(ball, data, tmp_path):
    words = data / "cmu/16_35.bvh", "--sport", "dribble"
    assert "does not look like basketball" in ball("infer", *words, "-o", tmp_path / "a.csv")[2]
    _, output, errors = ball("analyze", *words, "--json")
    assert json.loads(output)["warnings"][-1] in errors


@pytest.mark.parametrize(("name", "hand"), [("06_04", "l"), ("06_08", "r"), ("06_09", "r")])
def test_the_working_hand_is_told_from_the_free_one(data, name, hand):
    assert {touch.joint for touch in analyze(read_take(data / f"cmu/{name}.bvh"), "dribble").touches} == {
        f"{hand}_hand"
    }


def test_a_folder_of_single_touches_chains(tmp_path):
    for kind in ("knee", "head", "stall"):
        write(Performance(single_touch(kind)), tmp_path / f"{kind}.bvh")
    write(Performance(juggling_take()[:75]), tmp_path / "instep.glb")
    (tmp_path / "notes.txt").write_text("not a take")
    library = load_library("juggle", [tmp_path])
    assert library.moves == [
        "head",
        *(f"{side}_{kind}" for side in ("left", "right") for kind in ("instep", "knee", "stall")),
    ]
    performance = perform(library, 40, moves=library.moves)
    assert_flies(performance)
    (ball,), body = performance.balls, body_of(performance.take.skeleton)
    gaps = body.gaps(body.axes(performance.take), ball.centres)[0].min(axis=1) - ball.radius
    assert {"head", "l_knee", "r_knee"} <= set(ball.contacts)
    assert abs(gaps[ball.contacts != ""]).max() < 0.01
    assert gaps.min() > -0.015


def test_infer_gives_the_source_back_with_only_a_ball_more(ball, data, tmp_path):
    for name in ("cmu/06_10.bvh", "rigs/cmu_iclone_006_04.bvh"):
        ball("infer", data / name, "--sport", "dribble", "-o", tmp_path / "a.bvh")
        before, after = read_bvh(data / name), read_bvh(tmp_path / "a.bvh")
        assert (after.names, after.channels[:-2], after.fps) == (
            (*before.names, "ball0", "End Site"),
            before.channels,
            before.fps,
        )
        np.testing.assert_allclose(np.hstack(after.channel_values[:-2]), np.hstack(before.channel_values), atol=1e-6)
        expected = infer(analyze(read_take(data / name), "dribble")).balls[0].centres
        np.testing.assert_allclose(read_source(tmp_path / "a.bvh").performance.balls[0].centres, expected, atol=1e-4)
        ball("infer", data / name, "--sport", "dribble", "--ball-only", "-o", tmp_path / "b.bvh")
        np.testing.assert_allclose(read_bvh(tmp_path / "b.bvh").world()[0], after.world()[0][:, -2:], atol=1e-3)


def test_synth_plays_on_every_rig_with_the_ball_at_its_hand(ball, data, tmp_path):
    for file in [*(data / "rigs").glob("*.bvh"), data / "rigs/16_17.amc"]:
        assert ball("synth", "dribble", "--seconds", 2, "--rig", file, "-o", tmp_path / "a.bvh")[0] == 0
        own, played = read_source(file).mapped, read_bvh(tmp_path / "a.bvh")
        assert sorted(played.names) == sorted([*own.rig.names, "ball0", "End Site"])
        expected = perform(load_library("dribble", skeleton=own.take.skeleton), 2)
        positions = dict(zip(played.names, played.world()[0].swapaxes(0, 1) * own.placement.unit))
        for joint in ("l_wrist", "r_wrist", "r_ankle"):
            apart = rot.norm(positions[own.rig.names[own.joints[joint]]] - positions["ball0"])
            assert abs(apart - rot.norm(expected.take.position(joint) - expected.balls[0].centres)).max() < 0.04, file


@pytest.mark.parametrize("sport", ["juggle", "dribble"])
def test_contacts_written_and_read_back_change_nothing(ball, tmp_path, sport):
    words = ["analyze", f"builtin:{sport}", "--sport", sport, "--json"]
    found = json.loads(ball(*words, "-o", tmp_path / "c.yaml")[1])
    read = json.loads(ball(*words, "--contacts", tmp_path / "c.yaml")[1])
    assert (read["contacts"], read["clips"]) == (found["contacts"], found["clips"])


def test_corrected_contacts_of_format_1_name_the_moves(refusal, tmp_path):
    fixture = Path(__file__).parents[1] / "fixtures/contacts_format_1.yaml"
    assert load_library("juggle", contacts=[fixture]).moves == [
        "left_flick",
        "left_instep",
        "right_flick",
        "right_instep",
    ]
    for old, new, cause in (
        ("0.67", "0,67", "point"),
        ("0.67", "99", "length"),
        ("r_ankle", "nose", "l_knee"),
        ("right_flick", "<b>", "name"),
    ):
        (tmp_path / "c.yaml").write_text(fixture.read_text().replace(old, new))
        assert cause in refusal(
            "infer", "builtin:juggle", "--sport", "juggle", "--contacts", tmp_path / "c.yaml", "-o", tmp_path / "a.csv"
        )
