import base64
import json
import struct

import numpy as np
import pytest

from ball_bringup.outputs import write
from ball_motion import BallError, read_take
from ball_motion import rotations as rot
from ball_motion.formats.acclaim import read_amc
from ball_motion.formats.gltf_reader import read_gltf
from ball_motion.reading import read_source
from ball_synthesis import load_library, perform


@pytest.fixture(scope="module")
def performance():
    return perform(load_library("dribble"), 1.5)


@pytest.mark.parametrize("suffix", ["csv", "bvh", "glb"])
def test_what_we_write_reads_back_with_its_ball(performance, tmp_path, suffix):
    write(performance, tmp_path / f"a.{suffix}")
    back = read_source(tmp_path / f"a.{suffix}").performance
    assert (back.take.fps, len(back.take), back.balls[0].kind) == (60, 90, "basketball")
    for joint in ("l_hand", "r_toe", "head"):
        ours, theirs = (rot.norm(p.take.position(joint) - p.balls[0].centres) for p in (performance, back))
        assert abs(ours - theirs).max() < 0.01
    spins = [
        rot.norm(rot.to_rotvec(rot.multiply(p.balls[0].rotations[1:], rot.inverse(p.balls[0].rotations[:-1]))))
        for p in (performance, back)
    ]
    np.testing.assert_allclose(*spins, atol=1e-4)


def test_a_table_saved_by_a_spreadsheet_reads_the_same(performance, tmp_path):
    write(performance, tmp_path / "a.csv")
    text = (tmp_path / "a.csv").read_text()
    (tmp_path / "b.csv").write_text(
        "My take;;\n;;\n" + text.replace(",", ";").replace(".", ",").upper() + ";;\n", "utf-16"
    )
    np.testing.assert_array_equal(read_take(tmp_path / "b.csv").positions(), read_take(tmp_path / "a.csv").positions())
    lines = text.splitlines()
    for broken, cause in (
        ([*lines[:9], *lines[12:]], "line 10: t does not rise evenly"),
        ([*lines[:9], lines[9][:200], *lines[10:]], "line 10, "),
        ([lines[0], "#VALUE!" + lines[1][8:], *lines[2:]], "line 2, t"),
        ([lines[0].replace("l_knee_qw", "x"), *lines[1:]], "l_knee_qw"),
    ):
        (tmp_path / "b.csv").write_text("\n".join(broken))
        with pytest.raises(BallError, match=cause):
            read_take(tmp_path / "b.csv")


def one_bone_gltf(interpolation, turns, uri=None):
    data = struct.pack("<2f", 0, 1) + np.array(turns, "<f4").tobytes()
    return {
        "nodes": [
            {"scale": [0.01] * 3, "children": [1]},
            {"translation": [0, 100, 0], "children": [2]},
            {"translation": [100, 0, 0]},
        ],
        "buffers": [{"uri": uri or "data:application/octet-stream;base64," + base64.b64encode(data).decode()}],
        "bufferViews": [{"buffer": 0}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
            {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": len(turns), "type": "VEC4"},
        ],
        "animations": [
            {
                "samplers": [{"input": 0, "output": 1, "interpolation": interpolation}],
                "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}],
            }
        ],
    }


@pytest.mark.parametrize(("interpolation", "degrees"), [("LINEAR", 45), ("STEP", 0), ("CUBICSPLINE", 45)])
def test_gltf_keys_are_sampled_and_scaled(tmp_path, interpolation, degrees):
    turns = [rot.IDENTITY, rot.about(rot.UP, np.pi / 2)]
    turns = [part for turn in turns for part in (0 * turn, turn, 0 * turn)] if interpolation == "CUBICSPLINE" else turns
    (tmp_path / "a.gltf").write_text(json.dumps(one_bone_gltf(interpolation, turns)))
    tip = read_gltf(tmp_path / "a.gltf").world()[0][:, 2]
    np.testing.assert_allclose(
        tip[[15, 30]], [[np.cos(np.radians(degrees)), 1 + np.sin(np.radians(degrees)), 0], [0, 2, 0]], atol=1e-6
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.blend", "BLENDER", "glTF"),
        ("a.glb", "glTF\x02\0\0\0\x7f\x7f\0\0\x10\0\0\0", "cut short"),
        ("a.gltf", json.dumps(one_bone_gltf("LINEAR", [rot.IDENTITY], "../other.bin")), "outside"),
        ("a.gltf", '{"nodes": [{"children": [1]}, {"children": [1]}]}', "limit"),
        ("a.gltf", '{"nodes": []}', "no animation"),
        ("a.json", '{"Frames": [[0.1, 2]]}', "frame 0"),
        ("a.json", "[" * 100_000, "nested"),
        ("a.amc", "1\nroot 0 0 0", r"a\.asf"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_files_get_their_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(BallError, match=cause):
        read_take(tmp_path / name)


def test_acclaim_turns_about_each_bones_own_axes(tmp_path):
    bone = "begin\nname arm\ndirection 1 0 0\nlength 2\naxis 0 0 90 XYZ\ndof rx\nend\n"
    (tmp_path / "7.asf").write_text(
        f":root\norder TX TY TZ\naxis XYZ\n:bonedata\n{bone}:hierarchy\nbegin\nroot arm\nend\n"
    )
    (tmp_path / "7_01.amc").write_text(":DEGREES\n1\nroot 0 1 0\narm 90\n")
    np.testing.assert_allclose(read_amc(tmp_path / "7_01.amc").world()[0][0, -1], [0, 1, -2], atol=1e-12)
    (tmp_path / "7_01.amc").write_text(":DEGREES\n1\nroot 0 1 0\narm 90\n2\nroot 0 1 0\n")
    with pytest.raises(BallError, match="line 6: frame 2 does not have arm"):
        read_amc(tmp_path / "7_01.amc")
