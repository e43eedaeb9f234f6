import re

import numpy as np
import pybvh
import pytest

from ball_motion import BallError, files
from ball_motion.formats.bvh import read_bvh, write_bvh
from rigs import kick_rig, rewritten

ODD = (
    "\ufeffHIERARCHY\r\nROOT Dummy {\r\tOFFSET 0 0 0\n CHANNELS 0\n\n"
    "JOINT rig:Hip Bone\t{ OFFSET 5 5 5\nchannels 6 Zrotation Xrotation Yrotation Xposition Yposition Zposition\n"
    "JOINT Spine End\n{\nOFFSET 1 0 0\nCHANNELS 1 Zrotation\nEnd Site {\nOFFSET 2 0 0 } }\n}}\n"
    "MOTION\n\nFrames:\t2\nFrame Time: .0416667\n0 0 0 1 2 3 0\n\n90\t0 0 1 2 3 90\n\n"
)


@pytest.fixture
def text(tmp_path):
    write_bvh(kick_rig(), tmp_path / "clean.bvh")
    return (tmp_path / "clean.bvh").read_text()


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "a.bvh").write_bytes(text.encode(encoding))
    return read_bvh(tmp_path / "a.bvh")


def test_an_odd_dialect(tmp_path):
    rig = read(tmp_path, ODD)
    assert (rig.names, rig.fps) == (("Dummy", "rig:Hip Bone", "Spine End", "End Site"), 24)
    expected = [[[1, 2, 3], [2, 2, 3], [4, 2, 3]], [[1, 2, 3], [1, 3, 3], [-1, 3, 3]]]
    np.testing.assert_allclose(rig.world()[0][:, 1:], expected, atol=1e-12)


@pytest.mark.parametrize(
    ("resave", "encoding"),
    [
        (lambda text: text.replace("\n", "\r\n"), "utf-16"),
        (lambda text: text.replace(".", ","), "utf-8"),
        (lambda text: text.replace(" ", "\t").replace("\n", "\t\t\n"), "utf-8-sig"),
        (lambda text: re.sub(r"\s*\n\s*{", " {", text).lower(), "cp1252"),
    ],
)
def test_a_resaved_file_reads_the_same(tmp_path, text, resave, encoding):
    np.testing.assert_array_equal(read(tmp_path, resave(text), encoding).world()[0], read(tmp_path, text).world()[0])


def test_bad_rows_are_named_by_line_and_joint(tmp_path, text):
    *head, last = text.splitlines()
    for row, message in (
        ("", "ends after 54 of its 55 frames"),
        (last.rpartition(" ")[0], f"line {len(head) + 1}: the row has 71 values where 72"),
        ("nan " + last.partition(" ")[2], f"line {len(head) + 1}, pelvis Xposition"),
    ):
        with pytest.raises(BallError, match=message):
            read(tmp_path, "\n".join([*head, row]))


def test_limits(tmp_path, text, monkeypatch):
    with pytest.raises(BallError, match="nested 200 deep"):
        read(tmp_path, "HIERARCHY\nROOT a\n{\n" + "JOINT b\n{\n" * 100_000)
    with pytest.raises(BallError, match="limit of 2,000,000 frames"):
        read(tmp_path, text.replace("Frames: 55", "Frames: 3000000"))
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    with pytest.raises(BallError, match="over the limit"):
        read(tmp_path, text)


@pytest.mark.parametrize("order", ["zxy", "xyz", "yzx"])
def test_an_independent_reader_reads_what_we_write(tmp_path, order):
    write_bvh(rewritten(kick_rig(), order=order), tmp_path / "a.bvh")
    theirs = pybvh.read_bvh_file(str(tmp_path / "a.bvh"))
    ours = dict(zip(kick_rig().names, kick_rig().world()[0].swapaxes(0, 1)))
    assert theirs.frame_time == pytest.approx(1 / 60)
    for name, positions in zip(theirs.joint_names, theirs.joint_positions().swapaxes(0, 1), strict=True):
        np.testing.assert_allclose(positions, ours[name], atol=1e-4)
