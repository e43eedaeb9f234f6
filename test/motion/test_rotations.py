from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from ball_motion import rotations as rot

RANDOM = np.random.default_rng(0)
A, B = rot.unit(RANDOM.normal(size=(2, 50, 4)))
VECTORS = RANDOM.normal(size=(50, 3))


def assert_same_rotation(a, b):
    np.testing.assert_allclose(abs(rot.dot(a, b)), 1, atol=1e-10)


def test_agrees_with_scipy():
    a, b = Rotation.from_quat(A), Rotation.from_quat(B)
    assert_same_rotation(rot.multiply(A, B), (a * b).as_quat())
    assert_same_rotation(rot.from_matrix(a.as_matrix()), A)
    assert_same_rotation(rot.from_rotvec(a.as_rotvec()), A)
    np.testing.assert_allclose(rot.to_rotvec(A), a.as_rotvec(), atol=1e-10)
    np.testing.assert_allclose(rot.rotate(A, VECTORS), a.apply(VECTORS), atol=1e-10)
    np.testing.assert_allclose(rot.rotate(A, VECTORS[0]), a.apply(VECTORS[0]), atol=1e-10)
    np.testing.assert_allclose(rot.unrotate(A, VECTORS), a.inv().apply(VECTORS), atol=1e-10)


@pytest.mark.parametrize("order", ["".join(order) for order in permutations("xyz")])
def test_euler_angles_give_the_rotation_back_even_in_gimbal_lock(order):
    assert_same_rotation(rot.from_euler(order, VECTORS), Rotation.from_euler(order.upper(), VECTORS).as_quat())
    locked = rot.from_euler(order, VECTORS * [1, 0, 1] + [0, np.pi / 2, 0])
    for q in (A, locked):
        assert_same_rotation(rot.from_euler(order, rot.to_euler(order, q)), q)


def test_smooth_euler_angles_follow_a_whole_somersault():
    angles = np.linspace(0, 7, 200)[:, None] * [0, 1, 0] + 0.2
    np.testing.assert_allclose(rot.to_smooth_euler("zxy", rot.from_euler("zxy", angles)), angles, atol=1e-8)


@pytest.mark.parametrize("targets", [VECTORS[::-1], -VECTORS, VECTORS])
def test_between_turns_one_direction_into_another(targets):
    np.testing.assert_allclose(
        rot.rotate(rot.between(VECTORS, targets), rot.unit(VECTORS)), rot.unit(targets), atol=1e-7
    )
