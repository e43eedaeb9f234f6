from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ball_bringup.outputs import write
from ball_motion import BallError, Performance, feet, read_take
from ball_motion import rotations as rot
from ball_motion.formats.bvh import read_bvh, write_bvh
from ball_motion.formats.deepmimic import pybullet_clips
from ball_motion.reading import read_source
from ball_motion.skeleton import INDEX
from rigs import kick_rig, rewritten, single_touch

exporters = st.fixed_dictionaries(
    {
        "order": st.sampled_from(list(map("".join, permutations("xyz")))),
        "metres": st.sampled_from([0.01, 0.0254, 1.0]),
        "z_up": st.booleans(),
        "degrees": st.sampled_from([0, 90, 180]),
        "rename": st.booleans(),
    }
)
BONES = [("hip", "knee"), ("knee", "ankle"), ("ankle", "toe"), ("shoulder", "elbow"), ("elbow", "wrist")]


def through_file(rig, folder, **options):
    write_bvh(rig, folder / "take.bvh")
    return read_take(folder / "take.bvh", **options)


def assert_exporter_does_not_matter(rig, unit, exporter, folder):
    plain, options = through_file(rig, folder), dict(exporter)
    other = through_file(rewritten(rig, scale=unit / options.pop("metres"), **options), folder)
    assert rot.norm(other.positions() - plain.positions()).max() < 0.01


@given(exporters)
def test_any_exporter_gives_the_same_motion(tmp_path_factory, exporter):
    assert_exporter_does_not_matter(kick_rig(), 0.01, exporter, tmp_path_factory.mktemp("take"))


@given(
    exporters,
    st.sampled_from(["cmu/06_09", "cmu/16_35", "skillmimic/run_a", "rigs/pymo_walk", "rigs/100style_angry_fw"]),
)
def test_any_exporter_gives_the_same_real_motion(data, tmp_path_factory, exporter, name):
    mapped = read_source(data / f"{name}.bvh").mapped
    assert_exporter_does_not_matter(mapped.rig, mapped.placement.unit, exporter, tmp_path_factory.mktemp("take"))


def assert_is_a_person_who_follows_the_rig(source):
    take, mapped = source.take, source.mapped
    positions, theirs = take.positions(), mapped.placement.to_world(mapped.rig.world()[0][mapped.first_frame :])
    errors = []
    for a, b in ((f"{side}_{a}", f"{side}_{b}") for side in "lr" for a, b in BONES if f"{side}_{b}" in mapped.joints):
        ours, rigs = (
            positions[:, INDEX[b]] - positions[:, INDEX[a]],
            theirs[:, mapped.joints[b]] - theirs[:, mapped.joints[a]],
        )
        errors.append(np.degrees(np.arccos(np.minimum(rot.dot(rot.unit(ours), rot.unit(rigs)), 1))).mean())
    assert max(errors) < 5, take.name
    assert 1.2 < take.skeleton.rest_positions[INDEX["head"], 2] < 1.9, take.name
    assert abs(np.percentile(feet.sole_heights(take, positions).min(axis=1), 10)) < 0.08, take.name
    # With left on the left and no twist, knees bend forward.
    thighs = take.rotations[:, INDEX["l_hip"]]
    assert rot.dot(rot.rotate(thighs, rot.LEFT), rot.rotate(take.rotations[:, 0], rot.LEFT)).mean() > 0.5, take.name


def test_every_recording_reads_with_no_option(data):
    files = [*data.glob("*/*.bvh"), *data.glob("*/*.amc")]
    assert len(files) > 100
    for file in files:
        assert_is_a_person_who_follows_the_rig(read_source(file))


def test_pybullets_clips_read_by_name():
    assert {"walk", "backflip", "spinkick"} <= pybullet_clips().keys()
    for name in ("walk", "pybullet:backflip", "humanoid3d_spinkick"):
        assert_is_a_person_who_follows_the_rig(read_source(name))
    assert read_take("walk").root[-1, 0] > 1


def test_every_real_rig_maps_the_same_by_shape_alone(data, tmp_path):
    for file in (data / "rigs").glob("*.bvh"):
        named = read_source(file).mapped
        write_bvh(replace(named.rig, names=rewritten(named.rig, rename=True).names), tmp_path / "a.bvh")
        nameless = read_source(tmp_path / "a.bvh").mapped
        assert rot.norm(nameless.take.positions() - named.take.positions()).max() < 0.01, file


def test_amc_agrees_with_the_same_take_as_bvh(data):
    amc, bvh = read_take(data / "rigs/16_17.amc"), read_take(data / "cmu/16_17.bvh")
    assert np.median(rot.norm(amc.position("r_ankle") - bvh.position("r_ankle"))) < 0.02


def test_a_calibration_frame_is_dropped_and_a_glitch_repaired(tmp_path):
    rig = replace(kick_rig(), rotations=kick_rig().rotations.copy(), fps=120.0)
    clean = through_file(rig, tmp_path)
    rig.rotations[0] = rot.IDENTITY
    rig.rotations[30, INDEX["l_shoulder"]] = rot.about(rot.UP, 1.0)
    take = through_file(rig, tmp_path)
    assert len(take) == len(clean) - 1
    assert take.warnings == ("repaired 1 single-frame glitch(es), at frame 30",)
    ours, theirs = (rot.norm(t.position("l_hand") - t.position("r_hand")) for t in (take, clean[1:]))
    assert abs(ours - theirs).max() < 0.01


@pytest.mark.parametrize("claimed", [30.0, 120.0])
def test_a_jump_shows_a_wrong_frame_rate(tmp_path, claimed):
    write(Performance(replace(single_touch("jump"), fps=claimed)), tmp_path / "jump.bvh")
    assert "try --source-fps 60" in read_take(tmp_path / "jump.bvh").warnings[-1]
    assert not any("gravity" in warning for warning in read_take(tmp_path / "jump.bvh", source_fps=60).warnings)


def test_a_map_overrides_the_guesses(tmp_path):
    (tmp_path / "map.yaml").write_text("unit: 0.011\nup: Y\nskip: 3\njoints:\n  head: neck\n")
    plain, mapped = (through_file(kick_rig(), tmp_path, rig_map=file) for file in (None, tmp_path / "map.yaml"))
    assert mapped.skeleton.leg_length == pytest.approx(1.1 * plain.skeleton.leg_length)
    assert len(mapped) == len(plain) - 3
    assert any("head=neck" in note for note in mapped.notes)
    for text, offered in (
        ("joints: {skull: head}", "l_wrist"),
        ("head: skull", "r_toe"),
        ("up: w", "z"),
        ("a: [", "line"),
    ):
        (tmp_path / "map.yaml").write_text(text)
        with pytest.raises(BallError, match=offered):
            through_file(kick_rig(), tmp_path, rig_map=tmp_path / "map.yaml")


def test_a_skeleton_that_is_no_humanoid_is_refused_by_name(tmp_path):
    joints = "".join(f"JOINT tail{i}\n{{\nOFFSET 0 1 0\nCHANNELS 1 Xrotation\n" for i in range(8))
    text = f"HIERARCHY\nROOT snake\n{{\nOFFSET 0 0 0\nCHANNELS 0\n{joints}" + "}\n" * 9
    (tmp_path / "a.bvh").write_text(text + "MOTION\nFrames: 1\nFrame Time: 0.1\n" + "0 " * 8)
    assert len(read_bvh(tmp_path / "a.bvh").names) == 9
    with pytest.raises(BallError, match=r"'snake'.*humanoid"):
        read_take(tmp_path / "a.bvh")
