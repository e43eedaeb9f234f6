from itertools import islice, product

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from ball_sensors import wiimote
from ball_sensors.gyroscope_signs import GyroscopeSigns
from ball_sensors.performer import performances

STEP = 0.01


def handled(turns, seed=0):
    """Yield the true acceleration and rate of a device that makes each turn (degrees about its own axes) and rests."""
    random, attitude = np.random.default_rng(seed), Rotation.identity()
    for turn in turns:
        for share in [*np.sin(np.arange(60) * np.pi / 60) ** 2 / 30, *np.zeros(40)]:
            attitude = attitude * Rotation.from_rotvec(np.radians(turn) * share)
            shaking = random.normal(0, 0.08, 3) + 40 * share * random.normal(0, 1, 3)
            yield attitude.inv().apply([0, 0, 9.81]) + shaking, np.radians(turn) * share / STEP


def feed(remote, time, acceleration, rate):
    """As the kernel reports them, from a remote with Dolphin's usual gain and with zeros that are off."""
    forward, left, up = acceleration * 104 / 9.81
    roll, pitch, yaw = np.degrees(rate) * 145
    for part, counts in (
        (wiimote.ACCELEROMETER, np.array([left, -forward, up]) + 5),
        (wiimote.GYROSCOPE, np.array([yaw, -roll, pitch]) + 900),
    ):
        for axis, value in enumerate(counts):
            remote.event(part, wiimote.EV_ABS, wiimote.ABS_RX + axis, round(value))
        remote.event(part, wiimote.EV_SYN, 0, 0)
    return remote.sample(time)


@pytest.mark.parametrize("signs", list(product((1, -1), repeat=3)))
def test_a_remote_with_any_axes_reversed_ends_right_handed(signs):
    """The turns are those that the docs ask for."""
    turns = [(0, 0, 0), (0, -50, 0), (0, 50, 0), (90, 0, 0), (0, 0, 50), (0, 0, -50), (-90, 0, 0)]
    remote = wiimote.Remote()
    for number, (acceleration, rate) in enumerate(handled(turns)):
        feed(remote, number * STEP, acceleration, rate * signs)
    assert remote.reversed_axes == [name for name, sign in zip(("roll", "pitch", "yaw"), signs) if sign < 0]
    assert (feed(remote, (number + 1) * STEP, acceleration, np.array(signs)).rate > 0.7).all()


def test_gestures_do_not_reverse_a_gyroscope_that_is_right():
    checker, began = GyroscopeSigns(), 0.0
    for _, stroke in islice(performances(0), 10):
        for time, acceleration, rate in zip(began + stroke.times, stroke.accelerations, stroke.rates):
            checker.observe(time, acceleration, rate)
            assert (checker.signs == 1).all()
        began = time + STEP
