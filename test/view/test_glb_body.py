"""A GLB holds the figure that the viewer draws, and reads back as the same take."""

import numpy as np
import pytest

from ball_motion import rotations as rot
from ball_motion.formats.gltf_document import GltfDocument
from ball_motion.formats.gltf_reader import read_gltf
from ball_motion.hand_acting import fingers_of
from ball_motion.performance import Performance
from ball_motion.reading import read_source
from ball_motion.retarget.export import Placement
from ball_motion.skeleton import JOINTS, both
from ball_synthesis import standing_take
from ball_synthesis.takes import GENERATED
from ball_view.figures import figure_for
from ball_view.glb import write_glb
from finger_gaps import finger_gaps


@pytest.fixture(scope="module")
def boxing():
    return Performance(GENERATED["builtin:guard"]().resampled(20)[-60:])


def test_the_mesh_bends_as_the_figure_does(boxing, tmp_path):
    path = tmp_path / "boxing.glb"
    write_glb(boxing, path)
    document = GltfDocument(path)
    rig = read_gltf(path)
    (skin,) = document.tree["skins"]
    bones = [rig.nodes.index(node) for node in skin["joints"]]
    assert tuple(rig.names[bone] for bone in bones[: len(JOINTS)]) == JOINTS

    frame = slice(30, 31)
    (positions,), (rotations,) = rig.world(frame)
    bone_to_world = np.concatenate([rot.to_matrix(rotations[bones]), positions[bones, :, None]], axis=2)
    mesh_to_world = bone_to_world @ document.values(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
    figure = figure_for(boxing.take.skeleton)
    (figure_positions,), (figure_rotations,) = figure.pose(boxing.take[frame], fingers_of(boxing)[frame])
    for primitive, part in zip(document.tree["meshes"][0]["primitives"], figure.parts, strict=True):
        stored = {name: document.values(accessor) for name, accessor in primitive["attributes"].items()}
        blended = np.einsum("nk,nkij->nij", stored["WEIGHTS_0"], mesh_to_world[stored["JOINTS_0"].astype(int)])
        vertices = np.einsum("nij,nj->ni", blended[..., :3], stored["POSITION"]) + blended[..., 3]
        expected, _ = figure.deformed(part, figure_positions, figure_rotations)
        assert abs(Placement.y_up(1.0).to_world(vertices) - expected).max() < 1e-4


def test_it_reads_back_as_the_same_take(boxing, tmp_path):
    write_glb(boxing, tmp_path / "boxing.glb")
    source = read_source(tmp_path / "boxing.glb")
    placement, take = source.mapped.placement, boxing.take
    positions = Placement.y_up(1.0).to_world(placement.to_rig(source.take.positions()))
    assert abs(positions - take.positions()).max() < 0.005
    in_pelvis = [rot.multiply(rot.inverse(each.rotations[:, :1]), each.rotations) for each in (take, source.take)]
    assert abs(rot.dot(*in_pelvis))[:, both("wrist")].min() > 0.9999


def test_a_bone_that_never_moves_has_one_key_at_most(tmp_path):
    still = standing_take()[[0] * 10]
    write_glb(Performance(still), tmp_path / "still.glb")
    tree = GltfDocument(tmp_path / "still.glb").tree
    (animation,) = tree["animations"]
    keys = {
        (tree["nodes"][channel["target"]["node"]]["name"], channel["target"]["path"]): tree["accessors"][
            sampler["output"]
        ]["count"]
        for channel, sampler in zip(animation["channels"], animation["samplers"])
    }
    assert keys.pop(("pelvis", "translation")) == len(still)
    assert set(keys.values()) == {1}
    assert {path for _, path in keys} == {"rotation"}
    assert len(read_source(tmp_path / "still.glb").take) == len(still)


@pytest.mark.parametrize(("scene", "furthest"), [("dribble", 0.005), ("hands", 0.008)])
def test_drawn_fingers_lie_on_a_held_ball_and_stay_out_of_it(ball, tmp_path, scene, furthest):
    ball("synth", scene, "--seconds", "2", "-o", tmp_path / "take.csv")
    gaps = finger_gaps(read_source(tmp_path / "take.csv").performance)
    assert gaps.min() > -0.004
    assert np.median(gaps) < furthest
