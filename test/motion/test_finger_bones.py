"""Finger bones are found and posed on any rig, and a take's own finger motion is kept."""

import numpy as np
import pytest

from ball_motion import rotations as rot
from ball_motion.formats.bvh import write_bvh
from ball_motion.hand_shapes import ANGLES, SHAPES, from_angles
from ball_motion.performance import Performance
from ball_motion.reading import read_source
from ball_motion.retarget.fingers import seat_fingers, seat_rig, with_fingers
from ball_synthesis import standing_take

WORDS = ("Thumb", "Index", "Middle", "Ring", "Pinky")
KNUCKLES = np.array([(0.025, 0, -0.025), (0.03, 0, -0.09), (0.01, 0, -0.09), (-0.01, 0, -0.09), (-0.03, 0, -0.09)])
BONE = 0.03
NAMES = {
    "mixamo": lambda digit, joint: f"mixamorig:LeftHand{WORDS[digit]}{joint + 1}",
    "vrm": lambda digit, joint: f"left{WORDS[digit]}{('Proximal', 'Intermediate', 'Distal')[joint]}",
    "vroid": lambda digit, joint: f"J_Bip_L_{WORDS[digit].replace('Pinky', 'Little')}{joint + 1}",
    "unreal": lambda digit, joint: f"{WORDS[digit].lower()}_0{joint + 1}_l",
    "rigify": lambda digit, joint: f"DEF-{'f_' if digit else ''}{WORDS[digit].lower()}.0{joint + 1}.L",
    "daz": lambda digit, joint: f"l{WORDS[digit].replace('Middle', 'Mid')}{joint + 1}",
    "3ds_max": lambda digit, joint: f"Bip01 L Finger{digit}{joint or ''}",
    "makehuman": lambda digit, joint: f"finger{digit + 1}-{joint + 1}.L",
    "nameless": lambda digit, joint: f"Bone.{joint}{4 - digit}",
}
METACARPALS = {
    "unreal": lambda digit: f"{WORDS[digit].lower()}_metacarpal_l",
    "rigify": lambda digit: f"DEF-palm.0{digit}.L",
    "makehuman": lambda digit: f"metacarpal{digit}.L",
    "nameless": lambda digit: f"Bone.9{digit}",
}


def left_hand(style, curl, seed):
    """Return a rig in a random place, with random bone axes, and each digit's three bones. The wrist is bone 0."""
    random = np.random.default_rng(seed)
    names, parents, positions, rotations = (
        ["hand", "weapon_l"],
        [-1, 0],
        [np.zeros(3), -0.07 * rot.UP],
        [rot.IDENTITY] * 2,
    )
    digits = np.zeros((5, 3), dtype=int)

    def add(name, parent, position, rotation):
        for column, value in zip((names, parents, positions, rotations), (name, parent, position, rotation)):
            column.append(value)
        return len(names) - 1

    for digit in random.permutation(5):
        parent = 0
        if digit and style in METACARPALS:
            parent = add(METACARPALS[style](digit), 0, 0.3 * KNUCKLES[digit], rot.IDENTITY)
        axes = rot.unit(random.normal(size=4))
        position = KNUCKLES[digit]
        for joint in range(3):
            bend = rot.about(-rot.FORWARD, curl * (joint + 1)) if digit else rot.about(rot.LEFT, -0.9)
            parent = digits[digit, joint] = add(NAMES[style](digit, joint), parent, position, rot.multiply(bend, axes))
            position = position + rot.rotate(bend, -BONE * rot.UP)
    place = rot.unit(random.normal(size=4))
    return (
        names,
        parents,
        100 * rot.rotate(place, np.array(positions)),
        rot.multiply(place, np.array(rotations)),
    ), digits


def posed(rig, digits, shape):
    """Return each finger joint in the wrist's frame, in metres: (5, 3, 3)."""
    _, _, positions, rotations = rig
    positions, rotations = positions[None].copy(), rotations[None].copy()
    seat_fingers(*rig, wrists=[0]).pose(positions, rotations, SHAPES[shape][None])
    return rot.unrotate(rotations[0, 0], positions[0, digits]) / 100


@pytest.mark.parametrize("style", NAMES)
@pytest.mark.parametrize("curl", [0.0, 0.5])
def test_any_names_and_rest_pose_give_the_same_hand(style, curl):
    rig, digits = left_hand(style, curl, seed=len(style))
    assert sorted(seat_fingers(*rig, wrists=[0]).bones) == sorted(digits.flat)
    flat = posed(rig, digits, "flat")
    assert flat[1:, 2] == pytest.approx(KNUCKLES[1:] - 2 * BONE * rot.UP, abs=1e-6)
    fist = posed(rig, digits, "fist")
    assert (fist[1:, 2, 1] < -0.02).all()  # Towards the palm,
    assert (fist[1:, 2, 2] > KNUCKLES[1:, 2] + 0.02).all()  # and back towards the wrist.
    assert fist == pytest.approx(posed(*left_hand("mixamo", 0.0, seed=99), "fist"), abs=1e-6)


def test_a_characters_name_before_each_bones_is_no_fingers_name():
    (names, *rest), digits = left_hand("daz", 0.0, seed=1)
    renamed = [f"Midori_Legend_{name}" for name in names]
    assert posed((renamed, *rest), digits, "fist") == pytest.approx(posed((names, *rest), digits, "fist"))


def test_the_right_hand_is_the_mirror_image_of_the_left():
    (names, parents, positions, rotations), digits = left_hand("mixamo", 0.3, seed=1)
    mirrored = positions * [1, -1, 1], rotations * [-1, 1, -1, 1]
    seated = seat_fingers(names, parents, *mirrored, wrists=[1, 0])
    right_positions, right_rotations = (each[None].copy() for each in mirrored)
    seated.pose(right_positions, right_rotations, SHAPES["grip"][None])
    right = rot.unrotate(right_rotations[0, 0], right_positions[0, digits]) / 100
    assert right * [1, -1, 1] == pytest.approx(posed((names, parents, positions, rotations), digits, "grip"))


def closing(frames):
    shares = np.linspace(0, 1, frames)[:, None, None, None]
    return from_angles(shares * np.array([ANGLES["fist"], ANGLES["open"]]))


def test_a_performance_keeps_its_fingers_characters_and_builds():
    take = standing_take()[:31]
    fingers = closing(len(take))
    whole = Performance(
        take, others={"bo": take}, fingers={"": fingers}, characters={"bo": "a.glb"}, builds={"": "man"}
    )
    assert whole[10:20].fingers[""] == pytest.approx(fingers[10:20])
    assert whole.resampled(2 * take.fps).fingers[""] == pytest.approx(closing(61), abs=1e-4)
    seen = whole.seen_by("bo")
    assert (list(seen.fingers), seen.characters, seen.builds) == (["player"], {"": "a.glb"}, {"player": "man"})


def wrists(mapped):
    return [mapped.joints["l_wrist"], mapped.joints["r_wrist"]]


@pytest.mark.parametrize(
    ("name", "bones"),
    [
        ("rokoko_dance.bvh", 30),
        ("makehuman_blender_walk.bvh", 30),
        ("cmu_iclone_006_04.bvh", 30),
        ("cmu_daz_05_20.bvh", 20),
        ("cmu_3dsmax_131_01.bvh", 4),
        ("16_17.amc", 4),
        ("fair_wave.bvh", 0),
    ],
)
def test_captured_rigs_have_finger_bones_and_no_finger_motion(data, name, bones):
    source = read_source(data / "rigs" / name)
    assert len(seat_rig(source.mapped.rig, wrists(source.mapped)).bones) == bones
    assert not source.performance.fingers


def test_own_finger_motion_is_read_and_kept(data, ball, tmp_path):
    mapped = read_source(data / "rigs" / "rokoko_dance.bvh").mapped
    fingers = closing(len(mapped.rig))
    write_bvh(with_fingers(mapped.rig, wrists(mapped), fingers), tmp_path / "own.bvh")
    own = read_source(tmp_path / "own.bvh")
    fingers = fingers[own.mapped.first_frame :]
    assert abs(rot.dot(own.performance.fingers[""], fingers)).min() > 0.9999

    ball("convert", tmp_path / "own.bvh", "-o", tmp_path / "own.glb")
    assert abs(rot.dot(read_source(tmp_path / "own.glb").performance.fingers[""], fingers)).min() > 0.999

    for suffix in ("bvh", "glb"):
        ball("infer", tmp_path / "own.bvh", "--sport", "dribble", "-o", tmp_path / f"ball.{suffix}")
        kept = read_source(tmp_path / f"ball.{suffix}").performance.fingers[""]
        assert abs(rot.dot(kept, fingers)).min() > 0.999


def test_a_users_rig_gets_fists(data, ball, tmp_path):
    ball("synth", "spar", "--seconds", "0.5", "--rig", data / "rigs" / "rokoko_dance.bvh", "-o", tmp_path / "out.bvh")
    rig = read_source(tmp_path / "out.bvh").mapped.rig
    positions, _ = rig.world()
    rest, _ = rig.rest_world()
    for side in ("Left", "Right"):
        wrist, joint = rig.names.index(f"{side}Hand"), rig.names.index(f"{side}HandMiddle3")
        assert (rot.norm(positions[:, joint] - positions[:, wrist]) < 0.55 * rot.norm(rest[joint] - rest[wrist])).all()
