"""glTF's scales, its named animations, and the humanoids of VRM and VRM Animation."""

import numpy as np
import pytest

from ball_motion import BallError, read_take
from ball_motion import rotations as rot
from ball_motion.formats.gltf_reader import read_gltf
from ball_motion.reading import read_source
from ball_motion.skeleton import INDEX
from gltf_making import Scene
from rigs import kick_rig

VRM_BONES = {"hips": "pelvis", "spine": "spine", "chest": "chest", "neck": "neck", "head": "head"} | {
    word + bone: f"{word[0]}_{part}"
    for word in ("left", "right")
    for bone, part in zip(
        ("UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot"),
        ("shoulder", "elbow", "wrist", "hip", "knee", "ankle"),
    )
}


@pytest.fixture
def scene():
    return Scene(kick_rig())


@pytest.fixture
def plain(tmp_path):
    return read_take(Scene(kick_rig()).write(tmp_path / "plain.gltf"))


def apart(first, second):
    return rot.norm(first.positions() - second.positions()).max()


def turned(first, second):
    """The most degrees between the rotations of two takes."""
    return np.degrees(rot.norm(rot.to_rotvec(rot.multiply(first.rotations, rot.inverse(second.rotations)))).max())


def scale_at_random(scene, rng):
    """Give half the nodes a scale that is uneven and may mirror, and animate some of those."""
    for index in rng.choice(len(scene.nodes), len(scene.nodes) // 2, replace=False):
        scale = rng.uniform(0.7, 1.4, 3) * rng.choice([-1, 1], 3)
        scene.nodes[index]["scale"] = scale.tolist()
        if rng.random() < 0.3:
            scene.tracks[int(index), "scale"] = scale * np.linspace(1, rng.uniform(0.5, 1.5, 3), scene.frames)


@pytest.mark.parametrize("seed", range(4))
def test_joints_lie_where_the_specification_puts_them_under_any_scales(scene, tmp_path, seed):
    rng = np.random.default_rng(seed)
    scale_at_random(scene, rng)
    matrix = np.eye(4)
    matrix[:3] = np.c_[rot.to_matrix(rot.unit(rng.normal(size=4))) * [1.2, (-1) ** seed, 0.8], rng.normal(size=3)]
    scene.nodes[0] = {"name": "Armature", "children": [1], "matrix": matrix.T.ravel().tolist()}
    scene.tracks.pop((0, "scale"), None)
    rig = read_gltf(scene.write(tmp_path / "a.gltf"))
    assert abs(rig.world()[0] - scene.positions()[:, rig.nodes]).max() < 1e-4


@pytest.mark.parametrize(("scale", "up"), [((-1, 1, 1), "+y"), ((1, 1, -1), "+y"), ((-1, -1, -1), "-y")])
@pytest.mark.parametrize("as_matrix", [False, True])
def test_a_mirrored_body_kicks_with_the_other_foot(scene, plain, tmp_path, scale, up, as_matrix):
    scene.nodes[0] |= {"matrix": np.diag([*scale, 1.0]).ravel().tolist()} if as_matrix else {"scale": scale}
    take = read_take(scene.write(tmp_path / "a.gltf"))
    assert f"up is {up}" in take.notes[1]
    assert apart(take, plain.mirrored()) < 0.001 < 0.2 < apart(take, plain)
    assert turned(take, plain.mirrored()) < 0.5


def reflect_below(scene, top):
    """Write a branch in left-handed axes, under a scale that puts it right again."""
    scene.nodes[top]["scale"] = [-1, 1, 1]
    branch = list(scene.nodes[top]["children"])
    for index in branch:
        branch += scene.nodes[index].get("children", [])
        scene.nodes[index]["translation"][0] *= -1
        for path, signs in (("translation", [-1, 1, 1]), ("rotation", [1, -1, -1, 1])):
            if (index, path) in scene.tracks:
                scene.tracks[index, path] = scene.tracks[index, path] * signs


@pytest.mark.parametrize("top", ["Armature", "r_clavicle", "l_hip"])
def test_a_mirror_that_makes_a_twin_limb_or_mends_the_axes_swaps_no_sides(scene, plain, tmp_path, top):
    reflect_below(scene, scene.index(top))
    take = read_take(scene.write(tmp_path / "a.gltf"))
    assert apart(take, plain) < 0.001
    assert turned(take, plain) < 0.5


def test_a_scale_that_only_the_animation_sets_counts(scene, plain, tmp_path):
    scene.tracks[0, "scale"] = np.full((scene.frames, 3), 1.1)
    take = read_take(scene.write(tmp_path / "a.gltf"))
    assert take.skeleton.leg_length == pytest.approx(1.1 * plain.skeleton.leg_length)


def test_an_animation_is_picked_by_name(scene, tmp_path):
    path = scene.write(tmp_path / "a.gltf", animations={"Armature|Kick": 20, "Idle": 40, "": 10})
    longest = read_take(path)
    assert len(longest) == 40
    assert "Armature|Kick, 3" in longest.warnings[0]
    for name, frames in (("Armature|Kick", 20), ("kick", 20), ("Idle", 40), ("3", 10)):
        picked = read_take(f"{path}#{name}")
        assert (len(picked), picked.warnings) == (frames, ())
    with pytest.raises(BallError, match=r"unknown animation 'Run'.*Kick, Idle, 3"):
        read_take(f"{path}#Run")


@pytest.mark.parametrize(("extension", "frames"), [("VRMC_vrm_animation", 20), ("VRMC_vrm", 40), ("VRM", 40)])
def test_a_vrms_humanoid_counts_for_more_than_its_names(scene, tmp_path, extension, frames):
    nodes = {bone: scene.index(joint) for bone, joint in VRM_BONES.items()}
    for node in scene.nodes:
        node["name"] = node["name"].translate(str.maketrans("lr", "rl")) if node["name"][1] == "_" else node["name"]
    scene.node("l_wlist")["name"], scene.node("r_wlist")["name"] = "LeftHand", "RightHand"
    bones = {bone: {"node": node} for bone, node in nodes.items()}
    if extension == "VRM":
        bones = [{"bone": bone, "node": node} for bone, node in nodes.items()]
    extensions = {extension: {"humanoid": {"humanBones": bones}}}
    path = tmp_path / ("a.vrma" if frames == 20 else "a.vrm")
    mapped = read_source(scene.write(path, animations={"first": 20, "longest": 40}, extensions=extensions)).mapped
    assert len(mapped.take) == frames
    assert {bone: mapped.rig.nodes[mapped.joints[joint]] for bone, joint in VRM_BONES.items()} == nodes


@pytest.mark.parametrize("turn", [(0, 0, 0), (0, np.pi, 0), (np.pi / 2, 0, 0)])
def test_a_rest_pose_alone_gives_up_facing_unit_and_floor(tmp_path, turn):
    scene = Scene(kick_rig(), unit=1)
    scene.nodes[0]["rotation"] = rot.from_rotvec(np.array(turn, dtype=float)).tolist()
    take = read_take(scene.write(tmp_path / "a.gltf", animations={}))
    (pose,) = take.positions()
    assert "no animation" in take.warnings[0]
    assert pose[INDEX["l_toe"]] == pytest.approx([0.135, 0.09, 0.025], abs=0.005)
    assert pose[INDEX["l_wrist"]] == pytest.approx([0, 0.74, 1.41], abs=0.02)


def test_a_mesh_is_not_taken_for_the_bone_of_its_name(scene, plain, tmp_path):
    scene.nodes[0]["children"] += [len(scene.nodes), len(scene.nodes) + 1]
    scene.nodes += [{"name": "head"}, {"name": "Foot_L"}]
    path = scene.write(tmp_path / "a.gltf")
    (tmp_path / "map.yaml").write_text("head: head")
    assert apart(read_take(path), plain) < 1e-6
    assert apart(read_take(path, rig_map=tmp_path / "map.yaml"), plain) < 1e-6


def test_a_take_that_never_stands_stays_on_the_floor(scene, tmp_path):
    face_down = rot.about(rot.FORWARD, np.pi / 2)
    scene.tracks[1, "rotation"] = rot.multiply(face_down, scene.tracks[1, "rotation"])
    take = read_take(scene.write(tmp_path / "a.gltf"))
    assert abs(take.position("head") - take.root)[:, 2].max() < 0.25
