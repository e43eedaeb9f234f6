from itertools import islice

import numpy as np
import pytest

from ball_analysis.imu_units import AccelerationUnit
from ball_sensors.performer import RATE, performances


def gestures():
    """Times and accelerations in m/s^2, at the performer's rate."""
    accelerations = np.concatenate([stroke.accelerations for _, stroke in islice(performances(1), 6)])
    return 1000 + np.arange(len(accelerations)) / RATE, accelerations


@pytest.mark.parametrize("per_unit", [1.0, 9.81])
def test_either_unit_comes_out_the_same_from_the_first_sample(per_unit):
    unit, (times, accelerations) = AccelerationUnit(), gestures()
    read = [unit.in_si(time, acceleration / per_unit) for time, acceleration in zip(times, accelerations)]
    np.testing.assert_allclose(read, accelerations)
    assert unit.is_g == (per_unit > 1)


@pytest.mark.parametrize("size", [0.05, 1.0, 4.0])
def test_circling_with_no_gravity_is_not_taken_for_g(size):
    unit = AccelerationUnit()
    for time in np.arange(0, 5, 0.02):
        unit.in_si(time, size * np.array([0, np.sin(5 * time), np.cos(5 * time)]))
        assert not unit.is_g


@pytest.mark.parametrize(("gap", "settles_in"), [(0.01, 200), (5, 0)])
def test_another_sensor_may_take_over(gap, settles_in):
    unit, time = AccelerationUnit(), 0.0
    for reading in (1.0, 9.81, 1.0):
        read = [unit.in_si(time + number / 100, (0, 0, reading))[2] for number in range(300)]
        np.testing.assert_allclose(read[settles_in:], 9.81)
        time += 2.99 + gap
