"""A ball of a kind that only its own skill knows."""

import numpy as np
import pytest
from PIL import Image

from ball_bringup.outputs import write
from ball_motion import rotations as rot
from ball_motion.formats.table import has_remarks, read_table
from ball_motion.performance import BallTrack, Performance
from ball_motion.reading import read_source
from ball_motion.skeleton import JOINTS, Skeleton
from ball_motion.take import Take
from ball_view import meshes

FRAMES = 4


@pytest.fixture(scope="module")
def performance():
    skeleton = Skeleton.standard()
    root = np.tile(skeleton.rest_positions[0], (FRAMES, 1))
    take = Take(skeleton, root, np.tile(rot.IDENTITY, (FRAMES, len(JOINTS), 1)), 60.0)
    centres = np.tile([0.4, -0.3, 1.2], (FRAMES, 1))
    contacts = np.array(["r_hand", "", "", ""], dtype=object)
    return Performance(take, (BallTrack("table_tennis", 0.02, centres, np.tile(rot.IDENTITY, (FRAMES, 1)), contacts),))


def test_a_table_gives_back_its_kind_and_radius(performance, tmp_path):
    write(performance, tmp_path / "take.csv")
    (ball,) = read_table(tmp_path / "take.csv").balls
    assert (ball.kind, ball.radius) == ("table_tennis", 0.02)
    assert np.allclose(ball.centres, performance.balls[0].centres)
    assert not has_remarks(tmp_path / "take.csv")


@pytest.mark.parametrize("suffix", [".bvh", ".glb"])
def test_a_rig_keeps_its_size(performance, tmp_path, suffix):
    write(performance, tmp_path / f"take{suffix}")
    (ball,) = read_source(tmp_path / f"take{suffix}").performance.balls
    assert ball.radius == pytest.approx(0.02, abs=0.001)


@pytest.mark.parametrize("suffix", [".png", ".gif"])
def test_a_picture_shows_it(performance, tmp_path, suffix):
    def yellow_pixels(shown):
        write(shown, tmp_path / f"take{suffix}")
        red, green, blue = np.array(Image.open(tmp_path / f"take{suffix}").convert("RGB"), dtype=int).T
        return ((red > blue + 110) & (green > blue + 90)).sum()

    assert yellow_pixels(performance) > yellow_pixels(Performance(performance.take, ())) + 5


@pytest.mark.parametrize(("shape", "volume"), [("box", 1.0), ("cylinder", np.pi / 4), ("sphere", np.pi / 6)])
def test_a_props_mesh_is_closed_faces_outward_and_is_one_across(shape, volume):
    vertices, faces = meshes.solid(shape)
    assert np.allclose(np.ptp(vertices, axis=0), 1)
    assert np.linalg.det(vertices[faces]).sum() / 6 == pytest.approx(volume, rel=0.03)
