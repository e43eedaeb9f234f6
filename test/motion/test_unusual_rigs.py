"""Depth cameras' rigs, cartoons, maps, and arcs that are no jumps."""

from dataclasses import replace

import numpy as np
import pytest

from ball_motion import BallError, curves, read_take
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.mass import frame_rate_warning
from ball_motion.retarget.map_file import RigMap, read_rig_map
from ball_motion.retarget.mapping import map_rig
from ball_motion.skeleton import INDEX, JOINTS, SIDES, opposite
from ball_motion.take import Take
from rigs import kick_rig, rewritten, single_touch

LIMB_JOINTS = [f"{side}_{part}" for side in SIDES for part in ("hip", "knee", "ankle", "shoulder", "elbow", "wrist")]


def mapped(rig, joints=None):
    return map_rig(rig, "rig", RigMap(joints=joints or {}))


def limbs_of(rig, joints=None):
    found = mapped(rig, joints).joints
    return {joint: kick_rig().names[found[joint]] for joint in LIMB_JOINTS}


RIGHT_LIMBS = dict(zip(LIMB_JOINTS, LIMB_JOINTS))


def stretched(rig, **factors):
    offsets = rig.offsets.copy()
    for part, factor in factors.items():
        offsets[[rig.names.index(f"{side}_{part}") for side in SIDES]] *= factor
    return replace(rig, offsets=offsets)


@pytest.mark.parametrize("rename", [False, True])
@pytest.mark.parametrize("spread", [0.03, 0.1, 0.18])
def test_bones_may_vary_in_length(spread, rename):
    rig = rewritten(kick_rig(), rename=rename)
    rng = np.random.default_rng(0)
    lengths = rng.normal(1, spread, (len(JOINTS), len(rig), 1))
    noisy = replace(rig, translations={j: rig.offsets[j] * lengths[j] for j in range(len(JOINTS))} | rig.translations)
    assert limbs_of(noisy) == RIGHT_LIMBS
    ours, clean = mapped(noisy).take, mapped(rig).take
    assert np.median(rot.norm(ours.positions() - clean[-len(ours) :].positions())) < spread / 4


def test_a_rig_of_moving_points_turns_its_trunk_and_feet():
    rig = replace(kick_rig(), rotations=kick_rig().rotations.copy())
    rig.rotations[:, 0] = rot.multiply(rot.about(rot.LEFT, np.linspace(0, 3, len(rig))), rig.rotations[:, 0])
    positions, _ = rig.world()
    bones = {joint: positions[:, joint] - positions[:, rig.parents[joint]] for joint in range(1, len(JOINTS))}
    points = replace(rig, rotations=rig.rotations * 0 + rot.IDENTITY, translations=rig.translations | bones)
    ours, theirs = mapped(points).take, mapped(rig).take
    assert rot.norm(ours.positions() - theirs.positions()).max() < 0.06
    errors = rot.norm(rot.to_rotvec(rot.multiply(ours.rotations, rot.inverse(theirs.rotations))))
    assert np.degrees(errors[:, [INDEX[joint] for joint in ("pelvis", "chest", "head", "l_ankle")]]).mean() < 10


@pytest.mark.parametrize("factors", [{"knee": 0.5, "ankle": 0.5}, {"ankle": 0.35}, {"elbow": 0.4, "wrist": 0.4}])
def test_a_cartoon_is_read_by_its_names_or_by_a_map(factors):
    rig = stretched(kick_rig(), **factors)
    nameless = rewritten(rig, rename=True)
    assert limbs_of(rig) == RIGHT_LIMBS
    assert limbs_of(nameless, {joint: nameless.names[INDEX[joint]] for joint in LIMB_JOINTS}) == RIGHT_LIMBS
    assert 1.2 < mapped(rig).take.skeleton.rest_positions[INDEX["head"], 2] < 1.9


@pytest.mark.parametrize("rename", [False, True])
@pytest.mark.parametrize("joint", ["l_hip", "r_knee", "l_ankle", "r_shoulder", "l_elbow", "r_wrist", "l_hand"])
def test_one_joint_of_a_map_decides_its_limb_and_the_twin(joint, rename):
    rig = rewritten(kick_rig(), rename=rename)
    assert limbs_of(rig, {joint: rig.names[INDEX[joint]]}) == RIGHT_LIMBS
    crossed = limbs_of(rig, {joint: rig.names[INDEX[opposite(joint)]]})
    limb = ("hip", "knee", "ankle") if joint[2:] in ("hip", "knee", "ankle") else ("shoulder", "elbow", "wrist")
    assert all(crossed[name] == opposite(name) for name in LIMB_JOINTS if name[2:] in limb)


def test_a_map_is_obeyed_where_every_joint_hangs_from_the_root():
    rig = kick_rig()
    positions, rotations = (values[:, : len(JOINTS)] for values in rig.world())
    flat = replace(
        rig,
        names=("camera", *JOINTS),
        parents=(-1, *[0] * len(JOINTS)),
        offsets=np.vstack([np.zeros(3), rig.rest_world()[0][: len(JOINTS)]]),
        rotations=np.concatenate([rotations[:, :1] * 0 + rot.IDENTITY, rotations], axis=1),
        translations={joint + 1: positions[:, joint] for joint in range(len(JOINTS))},
    )
    with pytest.raises(BallError, match=r"add l_hip, .*r_wrist to the map"):
        mapped(flat, {"head": "head"})
    take = mapped(flat, {joint: joint for joint in JOINTS}).take
    assert rot.norm(take.positions() - mapped(rig).take.positions()).max() < 0.01


def test_a_map_that_gives_a_bone_no_length_is_refused():
    with pytest.raises(BallError, match=r"l_hip \('l_knee'\) and l_knee \('l_knee'\) are in one place"):
        mapped(kick_rig(), RIGHT_LIMBS | {"l_hip": "l_knee"})


def test_a_maps_names_stay_as_they_were_typed(tmp_path):
    path = tmp_path / "map.yaml"
    path.write_text("head: 010\njoints:\n  neck: 1.10\n  chest: on\n")
    assert read_rig_map(path).joints == {"head": "010", "neck": "1.10", "chest": "on"}
    for text, cause in (
        ("head:\n", "line 1: head needs"),
        ("head: a\njoints: {head: b}", "line 2: head is given twice"),
    ):
        path.write_text(text)
        with pytest.raises(BallError, match=cause):
            read_rig_map(path)


def repeated(take, times):
    """A cycle of a walk, several times on end."""
    travel = (take.root[-1] - take.root[0]) * [1, 1, 0]
    root = np.concatenate([take.root[:-1] + turn * travel for turn in range(times)])
    return take.with_motion(root, np.tile(take.rotations[:-1], (times, 1, 1)))


@pytest.mark.parametrize("motion", ["standing", "walking"])
@pytest.mark.parametrize(("seconds", "height"), [(1.5, 0.12), (3, 0.1), (3, 0.6), (6, 1.5)])
def test_a_drift_or_a_hill_gets_no_advice_on_the_frame_rate(motion, seconds, height):
    take = repeated(read_take("pybullet:walk"), 8)
    if motion == "standing":
        take = take[np.zeros(len(take), dtype=int)]
    drift = curves.bump(take.times, 1, 1 + seconds / 2, 1 + seconds) * height
    assert frame_rate_warning(take.with_motion(take.root + drift[:, None] * rot.UP, take.rotations)) is None


@pytest.mark.parametrize("claimed", [15, 30, 120, 240])
def test_a_real_jump_still_shows_a_wrong_frame_rate(claimed):
    assert "try --source-fps 60" in frame_rate_warning(replace(read_take("pybullet:jump"), fps=claimed))


def test_a_jump_of_a_body_of_unknown_size_gets_advice_only_if_it_is_far_out():
    jump = single_touch("jump")
    assert frame_rate_warning(replace(jump, fps=1.5 * jump.fps))
    assert not frame_rate_warning(replace(jump, fps=1.5 * jump.fps), is_true_size=False)
    assert frame_rate_warning(replace(jump, fps=2 * jump.fps), is_true_size=False)


@pytest.mark.parametrize(("waist", "legs"), [(1, 1), (2.5, 1), (4, 1), (2, 0.5)])
@pytest.mark.parametrize("bend", [0, 0.5])
def test_the_trunk_is_one_body_at_any_length_of_waist(waist, legs, bend):
    rig = stretched(kick_rig(), knee=legs, ankle=legs)
    rig.offsets[INDEX["spine"]] *= waist
    skeleton = mapped(rig).take.skeleton
    rotations = np.tile(rot.IDENTITY, (1, len(JOINTS), 1))
    rotations[0, INDEX["spine"]] = rot.about(rot.LEFT, bend)
    body = body_of(skeleton)
    (axes,) = body.axes(Take(body.skeleton, np.zeros((1, 3)), rotations, 30))
    hips, belly = (np.flatnonzero(body.joints == INDEX[joint]) for joint in ("pelvis", "spine"))
    points = np.linspace(axes[belly, 0], axes[belly, 1], 20)
    overlaps = body.radii[belly, None] - body.gaps(axes, points)[0][..., hips]
    assert overlaps.max() > 0.03 * skeleton.scale
