import os
from dataclasses import replace

import numpy as np
import pytest

from ball_motion import BallError, read_take
from ball_motion import rotations as rot
from ball_motion.files import read_text, read_yaml
from ball_motion.formats.bvh import write_bvh
from ball_motion.formats.numbers import format_rows
from ball_motion.urdf import Urdf
from rigs import kick_rig


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("text", ["é", "head: é\n", "x,y\n0.5,1.25\n", "t;ax (m/s²)\n", "# 20 °C\nhead: Tête\n"])
def test_short_text_reads_in_any_usual_encoding(tmp_path, text, encoding):
    (tmp_path / "a").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(tmp_path / "a") == text


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"a: \x80 \x96 \x92", "a: € \N{EN DASH} \N{RIGHT SINGLE QUOTATION MARK}"),
        ("\ufeffhead: 頭".encode("utf-16-be"), "head: 頭"),
        ("head: 頭 \N{EN DASH} Głowa €".encode("utf-16-le"), "head: 頭 \N{EN DASH} Głowa €"),
        ("# Голова\nx,y\n".encode("utf-16-le"), "# Голова\nx,y\n"),
        ("head: 頭".encode("utf-16-be"), "head: 頭"),
        ("# 20 °C\nx,y\n".encode() + b"\0" * 101, "# 20 °C\nx,y\n"),
        (b"1,20\x005,3", "1,20\x005,3"),
        (b"ROOT \x8d\x90\n{", "ROOT \x8d\x90\n{"),
        (b"1,2\n\x1a\0\0\0", "1,2\n"),
        (b"1,2\0\0\0\0,3", "1,2\0\0\0\0,3"),
    ],
)
def test_odd_bytes_leave_the_rest_readable(tmp_path, data, text):
    (tmp_path / "a").write_bytes(data)
    assert read_text(tmp_path / "a") == text


@pytest.mark.parametrize("value", ["2020-13-45", "!!int x", "!!bool x", "!!timestamp x", "0x_"])
def test_a_yaml_value_that_cannot_be_is_refused_by_its_line(tmp_path, value):
    (tmp_path / "a.yaml").write_text(f"up: z\nskip: {value}\n")
    with pytest.raises(BallError, match=r"a\.yaml: line 2: .*cannot be read"):
        read_yaml(tmp_path / "a.yaml")


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e300])
def test_no_ordinary_number_is_written_for_one_that_is_not(value):
    with pytest.raises(BallError, match="not finite"):
        list(format_rows(np.array([[1.0, value]]), ","))


def with_zero_rows(folder, frames):
    write_bvh(replace(kick_rig(), fps=60.0), folder / "take.bvh")
    head, rows = (folder / "take.bvh").read_text().split("Frame Time:")
    timing, *rows = rows.splitlines()
    rows = [" ".join("0" * len(row.split())) if frame in frames else row for frame, row in enumerate(rows)]
    (folder / "take.bvh").write_text("\n".join([f"{head}Frame Time:{timing}", *rows]))
    return folder / "take.bvh"


@pytest.mark.parametrize(
    ("frames", "said"),
    [(range(20, 30), "at frame 20-29"), ([12, 30, 31], "at frame 12, 30-31"), (range(51, 55), "at frame 51-54")],
)
def test_a_drop_out_is_bridged_with_a_warning(tmp_path, frames, said):
    whole = read_take(with_zero_rows(tmp_path, []))
    take = read_take(with_zero_rows(tmp_path, frames))
    errors = rot.norm(take.positions() - whole.positions())
    assert not whole.warnings
    assert [warning.endswith(said) for warning in take.warnings] == [True]
    assert np.delete(errors, frames, axis=0).max() < 0.01
    assert errors[:, 0].max() < 0.1
    assert take.positions()[..., 2].min() > -0.02


def test_a_drop_out_at_the_start_is_left_out(tmp_path):
    take = read_take(with_zero_rows(tmp_path, range(15)))
    assert len(take) == len(kick_rig()) - 15
    assert take.root[:, 2].min() > 0.7
    assert "the first 15 frame(s)" in take.warnings[0]


def test_a_skip_that_leaves_no_motion_is_refused(tmp_path):
    take, most = with_zero_rows(tmp_path, []), len(kick_rig()) - 2
    for skip, cause in ((most + 1, f"skip {most} or fewer"), (9999, "has only 55 frames"), ("yes", "whole number")):
        (tmp_path / "map.yaml").write_text(f"skip: {skip}")
        with pytest.raises(BallError, match=rf"map\.yaml: .*{cause}"):
            read_take(take, rig_map=tmp_path / "map.yaml")
    (tmp_path / "map.yaml").write_text(f"skip: {most}")
    assert len(read_take(take, rig_map=tmp_path / "map.yaml")) == 2


def joint(name, parent, child, inside=""):
    return f'<joint name="{name}" type="revolute"><parent link="{parent}"/><child link="{child}"/>{inside}</joint>'


@pytest.mark.parametrize(
    ("links", "joints", "cause"),
    [
        ("abc", [joint("j", *"ab"), joint("k", *"bc"), joint("l", *"cb")], "the link b is the child of two"),
        ("ab", [joint("j", *"ab"), joint("k", *"ba")], "make a loop"),
        ("abc", [joint("j", *"bc"), joint("k", *"cb")], "joint j is not joined to the root a"),
        ("abc", [joint("j", *"ab"), joint("j", *"bc")], "two joints are named j"),
        ("abb", [joint("j", *"ab")], "two links are named b"),
        ("abc", [joint("j", *"ab")], "connects the links a and c"),
        ("ab", [joint("j", *"ab", '<origin xyz="0 NaN 0"/>')], "origin of j has xyz"),
        ("ab", [joint("j", *"ab", '<limit lower="-inf" upper="1"/>')], "limit of j has lower"),
        ("ab", [joint("j", *"ab", '<limit upper="1" velocity="1"/><axis xyz="0 0 0"/>')], "axis of the joint j"),
    ],
)
def test_a_urdf_that_is_no_tree_of_finite_numbers_is_refused_by_its_place(links, joints, cause):
    parts = [f'<link name="{link}"/>' for link in links] + joints
    with pytest.raises(BallError, match=rf"a\.urdf: .*{cause}"):
        Urdf(f"<robot>{''.join(parts)}</robot>", "a.urdf")


def test_a_mesh_is_found_in_a_folder_whose_name_is_not_utf_8(tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9 %20")
    folder.mkdir()
    (folder / "a.stl").touch()
    visual = '<visual><geometry><mesh filename="a.stl"/></geometry></visual>'
    (folder / "a.urdf").write_text(f'<robot><link name="a">{visual}</link></robot>')
    assert Urdf.read(folder / "a.urdf").visuals[0].file == str(folder / "a.stl")
