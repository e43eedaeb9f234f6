import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.spatial.transform import Rotation

from ball_motion import ik
from ball_motion import rotations as rot
from ball_motion.alignment import align, distances
from ball_motion.skeleton import INDEX, JOINTS, MIRROR, PARENTS, Skeleton, to_local, to_world
from ball_motion.take import Take

seeds = st.integers(0, 10_000)


def random_take(seed):
    random = np.random.default_rng(seed)
    local = rot.from_rotvec(random.normal(0, 0.6, (5, len(JOINTS), 3)))
    return Take(Skeleton.standard(), random.normal(size=(5, 3)), to_world(local), 60.0)


@given(seeds)
def test_each_joint_is_at_its_offset_from_its_parent(seed):
    take = random_take(seed)
    positions = take.positions()
    for joint in range(1, len(JOINTS)):
        bone = Rotation.from_quat(take.rotations[:, PARENTS[joint]]).apply(take.skeleton.offsets[joint])
        np.testing.assert_allclose(positions[:, joint] - positions[:, PARENTS[joint]], bone, atol=1e-12)
    np.testing.assert_allclose(to_world(to_local(take.rotations)), take.rotations, atol=1e-12)
    np.testing.assert_allclose(take.mirrored().positions(), positions[:, MIRROR] * [1, -1, 1], atol=1e-12)


@given(seeds, st.sampled_from([("l_hip", "l_ankle"), ("r_shoulder", "r_wrist")]))
def test_a_limb_reaches_what_it_can_and_keeps_its_end_turned(seed, limb):
    take, (base, end) = random_take(seed), limb
    before = take.copy()
    ik.reach(take, end, take.position(end))
    np.testing.assert_allclose(take.positions(), before.positions(), atol=1e-5)
    direction = rot.unit(np.random.default_rng(seed).normal(size=(5, 3)))
    ik.reach(take, end, take.position(base) + 0.45 * direction)
    np.testing.assert_allclose(take.position(end), take.position(base) + 0.45 * direction, atol=1e-6)
    np.testing.assert_array_equal(take.rotations[:, INDEX[end]], before.rotations[:, INDEX[end]])
    ik.reach(take, end, take.position(base) + 9 * direction)
    np.testing.assert_allclose(rot.unit(take.position(end) - take.position(base)), direction, atol=1e-6)


@given(seeds)
def test_alignment_is_as_good_as_a_numeric_search(seed):
    random = np.random.default_rng(seed)
    fixed, moving = random.normal(size=(2, 12, 3))
    weights = random.uniform(0.1, 2, 12)

    def error(place):
        moved = Rotation.from_euler("z", place[0]).apply(moving) + np.append(place[1:], 0)
        return np.average(((fixed - moved) ** 2).sum(axis=1), weights=weights)

    turn, shift = align(fixed, moving, weights)
    best = min(minimize(error, [start, 0, 0]).fun for start in (-2, 0, 2))
    assert error([turn, shift.real, shift.imag]) == pytest.approx(best, abs=1e-6)
    assert distances(fixed[None], moving[None], weights)[0, 0] == pytest.approx(np.sqrt(best), abs=1e-6)
