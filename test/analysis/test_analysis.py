import json

import numpy as np
import pytest

from ball_analysis import analyze
from ball_analysis.analysis import NoContactsError
from ball_analysis.doubts import motion_doubts
from ball_motion import read_take
from ball_motion import rotations as rot
from ball_motion.skeleton import opposite
from ball_synthesis.mime.basketball import dribbling_take
from ball_synthesis.mime.football import juggling_take

SPORTS = [("juggle", juggling_take), ("dribble", dribbling_take)]


def test_generated_kicks_are_named_from_their_geometry():
    analysis = analyze(juggling_take(), "juggle")
    kinds = ("instep", "inside", "outside", "heel")
    assert [clip.move for clip in analysis.clips] == [
        f"{side}_{kind}" for kind in kinds for side in ("right", "left")
    ] * 2 + ["right_knee", "left_knee"]
    assert [clip.group for clip in analysis.clips] == ["R", "L"] * 9


def test_generated_dribbles_fall_in_all_four_groups():
    groups = {clip.move: clip.group for clip in analyze(dribbling_take(), "dribble").clips}
    crossings = ("crossover", "behind_back", "between_legs")
    expected = {f"{side}_{kind}": group for side, group in (("left", "LR"), ("right", "RL")) for kind in crossings}
    assert groups == expected | {"left_dribble": "LL", "right_dribble": "RR"}


@pytest.mark.parametrize(("sport", "make"), SPORTS)
def test_noise_mirroring_and_facing_change_nothing(sport, make):
    take, random = make(), np.random.default_rng(0)
    noise = rot.from_rotvec(random.normal(0, 0.004, (*take.rotations.shape[:2], 3)))
    other = take.with_motion(take.root, rot.multiply(noise, take.rotations)).mirrored().placed(2.0, 3 + 1j)
    clean, noisy = analyze(take, sport), analyze(other, sport)
    assert [opposite(touch.joint) for touch in noisy.touches] == [touch.joint for touch in clean.touches]
    assert [clip.mirrored().move for clip in noisy.clips] == [clip.move for clip in clean.clips]
    assert max(abs(a.last - b.last) for a, b in zip(clean.touches, noisy.touches)) <= 3


def test_only_the_chosen_bones_are_searched():
    assert {touch.joint for touch in analyze(juggling_take(), "juggle", bones=["left_foot"]).touches} == {"l_ankle"}
    assert {touch.joint for touch in analyze(juggling_take(), "juggle", bones=["knees"]).touches} == {
        "l_knee",
        "r_knee",
    }


def test_real_kicks_and_bounces_are_found(ball, data, tmp_path):
    kicks = json.loads(ball("analyze", data / "cmu/144_05.bvh", "--sport", "juggle", "--json")[1])
    assert [contact["joint"] for contact in kicks["contacts"]] == ["r_ankle"] * 12
    _, text, _ = ball("analyze", data / "cmu/06_10.bvh", "--sport", "dribble", "--plot", tmp_path / "plot.png")
    assert "11 contacts, 11 bounces" in text
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("sport", ["juggle", "dribble"])
@pytest.mark.parametrize("walk", ["06_01", "16_15", "16_21", "09_12"])
def test_a_walk_has_no_contacts(data, sport, walk):
    with pytest.raises(NoContactsError):
        analyze(read_take(data / f"cmu/{walk}.bvh"), sport)


@pytest.mark.parametrize(
    ("name", "sport", "reason"),
    [
        ("cmu/16_35", "dribble", "arm stays bent"),
        ("cmu/102_01", "dribble", "arms swing"),
        ("cmu/17_10", "dribble", "guards"),
        ("cmu/17_10", "juggle", "guard"),
        ("cmu/10_03", "dribble", "shoots as at a football"),
        ("cmu/49_06", "dribble", "upside down"),
        ("cmu/135_04", "juggle", "above the hips"),
        ("cmu/16_03", "juggle", "jumps"),
        ("rigs/rokoko_dance", "dribble", "not look like basketball"),
        ("rigs/rokoko_dance", "juggle", "not look like football"),
    ],
)
def test_a_take_of_something_else_is_doubted(data, name, sport, reason):
    (doubt,) = motion_doubts(analyze(read_take(data / f"{name}.bvh"), sport))
    assert reason in doubt


@pytest.mark.parametrize(("sport", "make"), SPORTS)
def test_a_generated_take_is_not_doubted(sport, make):
    assert motion_doubts(analyze(make(), sport)) == []
