"""Clearances of a small robot, whose distances can be worked out by hand."""

import numpy as np
import pytest

from ball_motion import rotations as rot
from ball_motion.urdf import Urdf
from ball_robots.clearance import Clearance
from ball_robots.hulls import ROD_RADIUS

pytest.importorskip("pinocchio", reason="the extra `robot` is not installed")

CUBE = '<geometry><box size="0.2 0.2 0.2"/></geometry>'
BROKEN = '<geometry><mesh filename="file:///nowhere/part.stl"/></geometry>'


def gantry(head=f"<collision>{CUBE}</collision>", base=f"<collision>{CUBE}</collision>"):
    """A head that slides along x, y and z, and starts 1 m above its base."""
    links = f'<link name="base">{base}</link><link name="x"/><link name="y"/><link name="head">{head}</link>'
    joints = "".join(
        f'<joint name="{child}" type="prismatic"><parent link="{parent}"/><child link="{child}"/>'
        f'<origin xyz="0 0 {height}"/><axis xyz="{axis}"/><limit lower="-2" upper="2"/></joint>'
        for parent, child, axis, height in [
            ("base", "x", "1 0 0", 1),
            ("x", "y", "0 1 0", 0),
            ("y", "head", "0 0 1", 0),
        ]
    )
    return Urdf(f'<robot name="gantry">{links}{joints}</robot>', "gantry")


@pytest.mark.parametrize(("angles", "metres"), [([0, 0, 0], 0.8), ([0.5, 0.6, -1], 0.5), ([0, 0, -0.85], -0.05)])
@pytest.mark.parametrize("head", [f"<collision>{CUBE}</collision>", f"<visual>{CUBE}</visual>"])
def test_the_gap_between_two_links(head, angles, metres):
    gap = Clearance(gantry(head)).between_links(np.array(angles, dtype=float))
    assert gap.metres == pytest.approx(metres, abs=1e-5)
    assert gap.links == ("base", "head")


def test_a_fixed_base_does_not_count_against_the_floor_and_a_moving_one_does():
    clearance = Clearance(gantry())
    assert clearance.above_floor(np.zeros(3), floor=0.2) == (pytest.approx(0.7), ("head",))
    assert clearance.above_floor(np.zeros(3), np.array([0, 0, 0.5, *rot.IDENTITY])) == (pytest.approx(0.4), ("base",))


def test_links_that_overlap_at_rest_are_left_out():
    assert Clearance(gantry(), rest=np.array([0, 0, -1.0])).between_links(np.zeros(3)).links == ()


def test_a_missing_collision_mesh_is_a_warning_and_the_visual_takes_its_place():
    clearance = Clearance(gantry(f"<collision>{BROKEN}</collision><visual>{CUBE}</visual>"))
    assert "collision mesh of head" in clearance.warnings[0]
    assert clearance.between_links(np.zeros(3)).metres == pytest.approx(0.8, abs=1e-5)


def test_a_part_with_no_shape_is_a_rod():
    robot = gantry(f'<collision><origin xyz="1 0 0"/>{CUBE}</collision>', base="")
    gap = Clearance(robot).between_links(np.array([-0.5, 0, -0.5]))
    assert gap.metres == pytest.approx(0.4 - ROD_RADIUS, abs=1e-5)
