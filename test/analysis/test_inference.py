import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from ball_analysis import analyze, infer
from ball_bringup.outputs import write
from ball_motion import Performance, read_take
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.formats.bvh import read_bvh
from ball_motion.reading import read_source
from ball_motion.take import join
from ball_synthesis import load_library, perform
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


def test_the_ball_matches_the_captured_one(ball, data, tmp_path):
    results = []
    for take in sorted((data / "skillmimic").glob("*.bvh")):
        assert ball("infer", take, "--sport", "dribble", "-o", tmp_path / "a.csv")[0] == 0
        assert_flies(infer(analyze(read_take(take), "dribble")))
        measure = [
            sys.executable,
            data.parent / "tools/yardstick.py",
            "truth",
            tmp_path / "a.csv",
            take.with_suffix(".ball.csv"),
        ]
        results.append(json.loads(subprocess.check_output(measure)))
    assert sum(result["matched"] for result in results) >= 23
    assert sum(result["invented"] for result in results) <= 2
    assert np.median([result["median_error_cm"] for result in results]) <= 10
    assert np.median([result["flight_error_cm"] for result in results]) <= 15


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
