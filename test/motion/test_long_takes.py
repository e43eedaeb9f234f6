"""A long take is worked through in blocks, which must leave no trace."""

import numpy as np
import pytest

from ball_motion import BallError, Performance, files, read_take, rig
from ball_motion.blocks import BLOCK_FRAMES
from ball_motion.formats.bvh import read_bvh, write_bvh
from ball_motion.formats.table import write_table
from ball_motion.retarget.export import performance_rig
from ball_motion.take import join
from ball_synthesis.mime.football import juggling_take
from ball_synthesis.skills.locomotion import transitions
from ball_synthesis.skills.locomotion.loading import load_graph


@pytest.fixture(scope="module")
def take():
    routine = juggling_take()
    return join([routine, routine[::-1], routine])[: BLOCK_FRAMES + 300]


@pytest.fixture
def bvh(take, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK_CHARACTERS", 10_000)
    write_bvh(performance_rig(Performance(take)), tmp_path / "long.bvh")
    return tmp_path / "long.bvh"


def test_a_table_comes_back_whole(take, tmp_path):
    write_table(Performance(take), tmp_path / "long.csv")
    expected = take.skeleton.positions(take.root, take.rotations)
    np.testing.assert_allclose(read_take(tmp_path / "long.csv").positions(), expected, atol=1e-4)


def test_single_precision_changes_no_joint_by_ten_micrometres(bvh, monkeypatch):
    double = read_take(bvh)
    monkeypatch.setattr(rig, "DOUBLE_JOINT_FRAMES", 0)
    assert read_bvh(bvh).rotations.dtype == np.float32
    np.testing.assert_allclose(read_take(bvh).positions(), double.positions(), atol=1e-5)


@pytest.mark.parametrize("frame", [BLOCK_FRAMES - 1, BLOCK_FRAMES + 1, BLOCK_FRAMES + 2])
def test_a_glitch_at_the_end_of_a_block_is_repaired(take, tmp_path, frame):
    spiked = take.copy()
    spiked.root[frame, 0] += 0.5
    write_bvh(performance_rig(Performance(spiked)), tmp_path / "spiked.bvh")
    assert read_take(tmp_path / "spiked.bvh").warnings == (f"repaired 1 single-frame glitch(es), at frame {frame}",)


def test_a_late_fault_gets_its_own_line(take, bvh, tmp_path):
    write_table(Performance(take), tmp_path / "long.csv")
    for path in (bvh, tmp_path / "long.csv"):
        lines = path.read_text().splitlines()
        lines[-7] = "x" + lines[-7]
        path.write_text("\n".join(lines))
        with pytest.raises(BallError, match=f"line {len(lines) - 6},"):
            read_take(path)


def test_the_limit_counts_joints_and_frames_together(take, bvh):
    with pytest.raises(BallError, match="100 joints has a limit of 800,000 frames"):
        rig.check_size("a.bvh", joints=100, frames=800_001)
    bvh.write_text(bvh.read_text().replace(f"Frames: {len(take)}", "Frames: 2000001"))
    with pytest.raises(BallError, match="limit of 2,000,000 frames"):
        read_take(bvh)


def test_a_graph_that_compares_only_a_sample_keeps_every_gait(data, monkeypatch):
    monkeypatch.setattr(transitions, "MOST_COMPARED", 2400)
    monkeypatch.setattr(transitions, "NODES_A_BLOCK", 30)
    graph = load_graph("walk", [data / "cmu/16_[23]*"])
    assert len(graph.rows) > 3 * transitions.MOST_COMPARED
    assert {"rest", "walk", "run"} <= set(graph.parts)
    assert graph.parts["walk"].sum() > 0.5 * graph.is_in("walk", graph.nodes).sum()
    assert np.isfinite(graph.routes["rest"][graph.parts["walk"]]).all()
