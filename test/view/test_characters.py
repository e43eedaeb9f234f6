"""A user's skinned character comes back from `synth --rig`, `infer` and `convert` with all that it had, and plays."""

import io
import json
import shutil
import subprocess
import sys
from contextlib import redirect_stderr
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from PIL import Image

from ball_bringup.cli import run
from ball_motion import read_take
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.characters import read_character
from ball_motion.formats.gltf_document import GltfDocument
from ball_motion.formats.gltf_reader import rest_rig
from ball_motion.reading import open_document, read_rig
from ball_motion.rig import END_SITE
from ball_motion.skeleton import INDEX
from ball_synthesis import load_library, perform
from characters import write_character
from gltf_making import Scene
from played_glb import PlayedGlb
from rigs import kick_rig

VALIDATOR = Path(sys.prefix) / "node_modules" / "gltf-validator"
VALIDATE = """
const [, validator, path] = process.argv;
require(validator).validateBytes(new Uint8Array(require("fs").readFileSync(path)))
    .then(report => console.log(JSON.stringify(report.issues.messages)));
"""
ERROR = 0
"""The validator's highest severity."""
JUGGLE = ("juggle", "--moves", "left_instep,right_knee", "--seconds", "2.5")
AWKWARD = {"axes": "any", "centimetres": True, "twist_bones": True}
CHARACTERS = {
    "T.glb": {"rest": "T"},
    "A.glb": {"rest": "A", "is_animated": True, **AWKWARD},
    "down.glb": {"rest": "down", "slouched": True},
    "T.vrm": {"rest": "T", "vrm": 0, "axes": "world"},
    "A.vrm": {"rest": "A", "vrm": 1, "nameless": True},
    "down.vrm": {"rest": "down", "vrm": 1, "is_animated": True},
    "T.fbx": {"rest": "T", "is_animated": True},
    "A.fbx": {"rest": "A", "axes": "world", "loose_feet": True},
    "down.fbx": {"rest": "down", **AWKWARD},
}


class Result(NamedTuple):
    source: GltfDocument
    played: PlayedGlb
    path: Path


def quietly(*words):
    """Run a command that must neither fail nor warn."""
    with redirect_stderr(io.StringIO()) as errors:
        status = run([str(word) for word in words])
    assert (status, errors.getvalue()) == (0, "")


def character_at(path, *, is_animated=False, **design):
    if is_animated:
        design["animations"] = {"Walk": read_take("pybullet:walk").resampled(30)}
    return write_character(path, **design)


def synthesized(character, *words):
    output = character.with_name("out.glb")
    quietly("synth", *words, "--rig", character, "-o", output)
    return Result(open_document(character), PlayedGlb(output), output)


@pytest.fixture(scope="module", params=CHARACTERS)
def juggler(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("juggler") / request.param
    return synthesized(character_at(path, **CHARACTERS[request.param]), *JUGGLE)


@pytest.fixture(scope="module")
def dribbler(tmp_path_factory):
    path = tmp_path_factory.mktemp("dribbler") / "hero.glb"
    return synthesized(character_at(path, rest="A", **AWKWARD), "dribble", "--seconds", "3")


def hierarchy(tree):
    """Return each node's name, with those of its children."""
    nodes = tree["nodes"]
    return {node["name"]: [nodes[child]["name"] for child in node.get("children", ())] for node in nodes}


def parents(rig):
    pairs = zip(rig.names, rig.parents)
    return {name: rig.names[parent] for name, parent in pairs if parent >= 0 and name != END_SITE}


def assert_kept(source, output):
    """The source's meshes, skins, materials, textures, nodes and animations are all in the output."""
    for kind in ("meshes", "skins", "materials", "textures"):
        assert output.tree[kind][: len(source.tree[kind])] == source.tree[kind]
    for accessor in range(len(source.tree["accessors"])):
        np.testing.assert_array_equal(output.values(accessor), source.values(accessor))
    assert Image.open(io.BytesIO(output.image(0))).convert("RGB").getpixel((0, 0)) == (30, 120, 110)
    assert hierarchy(source.tree).items() <= hierarchy(output.tree).items()
    assert {"Body", "Shoes", "Cap"} <= hierarchy(output.tree).keys()


def assert_valid(path):
    if not (shutil.which("node") and VALIDATOR.is_dir()):
        pytest.skip("Khronos's gltf-validator is not installed; .ci/run installs it")
    report = subprocess.run(["node", "-e", VALIDATE, VALIDATOR, path], capture_output=True, check=True)
    assert [message for message in json.loads(report.stdout) if message["severity"] == ERROR] == []


def touches(played):
    """Return the frames at which the falling ball is sent up again, above the floor."""
    heights = np.array([played.matrix(frame, "ball0")[1, 3] for frame in range(len(played.times))])
    is_lowest = (heights[1:-1] < heights[:-2]) & (heights[1:-1] <= heights[2:])
    return np.flatnonzero(is_lowest & (heights[1:-1] > 0.15)) + 1


def assert_ball_meets_surface(played):
    """A touch lies between two frames, so the nearest of three counts."""
    frames = touches(played)
    assert len(frames) >= 2
    for frame in frames:
        assert abs(min(played.ball_gap(near) for near in (frame - 1, frame, frame + 1))) < 0.025


def bone(played, frame, name):
    return played.matrix(frame, f"hero:{name}")


def finger_bend(played, frame, hand):
    """Return the degrees between the middle finger's first bone and its last."""
    joints = np.array([bone(played, frame, f"{hand}Middle{number}")[:3, 3] for number in (1, 2, 3, 4)])
    first, _, last = np.diff(joints, axis=0)
    return np.degrees(np.arccos(np.clip(first @ last / np.linalg.norm(first) / np.linalg.norm(last), -1, 1)))


def test_it_comes_back_with_all_that_it_had(juggler):
    assert_kept(juggler.source, juggler.played.document)
    ours, *theirs = juggler.played.tree["animations"]
    assert ours["name"] == "performance"
    assert theirs == juggler.source.tree.get("animations", [])
    assert juggler.played.tree.get("extensions") == juggler.source.tree.get("extensions")


def test_the_ball_meets_its_surface(juggler):
    assert_ball_meets_surface(juggler.played)


def test_it_stands_upright_on_the_floor(juggler):
    for frame in range(0, len(juggler.played.times), 15):
        heights = juggler.played.vertices(frame)[:, 1]
        assert abs(heights.min()) < 0.01
        assert 1.55 < heights.max() < 1.8


def test_it_passes_the_validator(juggler):
    assert_valid(juggler.path)


def test_a_dribbling_hand_meets_the_ball_and_its_fingers_move(dribbler):
    played = dribbler.played
    frames = range(0, len(played.times), 3)
    assert -0.015 < min(played.ball_gap(frame) for frame in frames) < 0.005
    bends = [[finger_bend(played, frame, hand) for hand in ("LeftHand", "RightHand")] for frame in frames]
    assert np.ptp(bends, axis=0).max() > 15


def test_a_forearm_and_its_twist_bone_share_the_hands_twist(dribbler):
    """Linear skinning wrings a limb thin where one bone is twisted far against the next."""
    played = dribbler.played
    rig = rest_rig(dribbler.source)
    positions, rotations = rig.rest_world()
    chain = [rig.names.index(f"hero:Right{name}") for name in ("Arm", "ForeArm", "ForeArmTwist", "Hand")]
    axis = rot.unit(positions[chain[3]] - positions[chain[1]])
    output = read_rig(dribbler.path)
    posed = output.world()[1][:, [output.names.index(rig.names[index]) for index in chain]]
    turns = rot.multiply(posed, rot.inverse(rotations[chain]))
    steps = rot.multiply(rot.inverse(turns[:, :-1]), turns[:, 1:])
    twists = np.degrees(2 * np.arctan(steps[..., :3] @ axis / steps[..., 3]))
    assert len(twists) == len(played.times)
    assert abs(twists).max() < 0.7 * abs(twists.sum(axis=1)).max()


def test_a_sword_is_drawn_and_is_no_part_of_the_hand(tmp_path):
    armed = read_character(character_at(tmp_path / "armed.glb", sword=True))
    unarmed = read_character(character_at(tmp_path / "unarmed.glb"))
    assert len(armed.skin.parts) == len(unarmed.skin.parts) + 1
    np.testing.assert_allclose(armed.skeleton.offsets, unarmed.skeleton.offsets, atol=0.001)


def test_a_large_hand_does_not_lengthen_the_forearm_that_the_ball_feels(tmp_path):
    skeleton = read_character(character_at(tmp_path / "gloved.glb", palms=2)).skeleton
    body = body_of(skeleton)
    reach = -body.ends[body.joints == INDEX["r_elbow"], :, 2].min()
    assert reach < skeleton.length("r_wrist") + 0.01


def test_an_output_as_the_rig_again_has_its_ball_and_animation_replaced(dribbler, tmp_path):
    again = synthesized(Path(shutil.copy(dribbler.path, tmp_path / "again.glb")), "juggle", "--seconds", "0.5")
    assert again.played.names == dribbler.played.names
    assert again.played.times[-1] == pytest.approx(0.5, abs=0.02)
    assert len(again.played.tree["animations"]) == 1
    assert_valid(again.path)


@pytest.mark.parametrize("ending", ["glb", "fbx"])
def test_infer_keeps_a_skinned_takes_mesh_and_keys(tmp_path, ending):
    take = perform(load_library("juggle"), 3, moves=["left_instep", "right_instep", "left_instep"]).take
    path = character_at(tmp_path / f"take.{ending}", rest="A", animations={"Keep-ups": take})
    quietly("infer", path, "--sport", "juggle", "-o", tmp_path / "out.glb")
    source = open_document(path)
    played = PlayedGlb(tmp_path / "out.glb")
    assert_kept(source, played.document)
    (theirs,), (ours,) = source.tree["animations"], played.tree["animations"]
    assert ours["channels"][:-2] == theirs["channels"]
    assert_ball_meets_surface(played)
    assert_valid(tmp_path / "out.glb")


def test_a_vrm_can_be_written_only_from_a_vrm(tmp_path, refusal):
    words = ("synth", "juggle", "--seconds", "0.2", "-o", tmp_path / "out.vrm", "--rig")
    assert "came as a .vrm" in refusal(*words, character_at(tmp_path / "hero.glb"))
    quietly(*words, character_at(tmp_path / "hero.vrm"))
    assert "VRMC_vrm" in GltfDocument(tmp_path / "out.vrm").tree["extensions"]


def test_a_giant_keeps_its_size_and_the_ball_is_scaled_to_it(tmp_path, ball):
    giant = character_at(tmp_path / "giant.glb", size=4)
    _, _, errors = ball("synth", "juggle", "--seconds", "0.2", "--rig", giant, "-o", tmp_path / "out.glb")
    assert "the balls are scaled to it" in errors
    played = PlayedGlb(tmp_path / "out.glb")
    assert played.vertices(0)[:, 1].max() == pytest.approx(4 * 1.7, rel=0.05)
    radius = np.linalg.norm((played.matrix(0, "ball0_top") - played.matrix(0, "ball0"))[:3, 3])
    assert radius == pytest.approx(4 * 0.11, rel=0.05)


def test_a_rig_with_no_mesh_keeps_its_bones_and_is_warned_of(tmp_path, ball):
    rig = Scene(kick_rig()).write(tmp_path / "bones.gltf")
    _, _, errors = ball("synth", "juggle", "--seconds", "0.2", "--rig", rig, "-o", tmp_path / "out.glb")
    assert "it has no mesh" in errors
    assert parents(kick_rig()).items() <= parents(read_rig(tmp_path / "out.glb")).items()
    assert_valid(tmp_path / "out.glb")
