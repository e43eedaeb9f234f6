"""The parts of the keep-up nodes that need no graph."""

import numpy as np
import pytest
from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import JointState
from tf2_msgs.msg import TFMessage

from ball_robots.keepup.player import load_player
from ball_robots.nodes.measured_states import MeasuredStates
from ball_ros.convert import filled, to_header
from ball_ros.errors import BadMessageError
from ball_ros.frames import Frames

EPOCH = 10**12
MILLISECOND = 10**6


class Wires:
    """In a node's place: it hands each message straight to the topic's listener."""

    def __init__(self):
        self.listeners = {}
        self.time = EPOCH

    def listen(self, kind, topic, callback, profile=None):
        self.listeners[topic] = callback

    def now(self):
        return self.time


class Driver(Wires):
    def __init__(self, robot, period_ms):
        super().__init__()
        self.player = load_player(robot)
        self.taken = []
        MeasuredStates(self, self.player, period_ms * MILLISECOND, self.taken.append)

    def send_joints(self, ms):
        zeros = [0.0] * len(self.player.names)
        state = JointState(header=self._header(ms), name=self.player.names, position=zeros, velocity=zeros)
        self.listeners["joint_states"](state)

    def send_odometry(self, ms):
        """Its x tells which one it is."""
        odometry = Odometry(header=self._header(ms))
        odometry.pose.pose.position.x = float(ms)
        self.listeners["robot/odometry"](odometry)

    def pairs(self):
        return [((each.stamp - EPOCH) // MILLISECOND, each.base.position[0]) for each in self.taken]

    def _header(self, ms):
        self.time = max(self.time, EPOCH + ms * MILLISECOND)
        return to_header(EPOCH + ms * MILLISECOND)


@pytest.mark.parametrize("driver_ms", [1, 2, 8, 20])
def test_a_driver_of_any_rate_gives_one_step_in_each_period(driver_ms):
    driver = Driver("ur5", period_ms=20)
    for ms in range(0, 2000, driver_ms):
        driver.send_joints(ms)
    assert len(driver.taken) == pytest.approx(100, abs=1)


def test_a_stale_state_is_passed_over_and_one_from_another_clock_is_refused():
    driver = Driver("ur5", period_ms=20)
    driver.time += 1000 * MILLISECOND
    driver.send_joints(850)
    with pytest.raises(BadMessageError, match="far from this node's clock"):
        driver.send_joints(0)
    assert not driver.taken


def test_joints_wait_for_the_odometry_with_their_stamp():
    driver = Driver("g1", period_ms=5)
    driver.send_odometry(0)
    for ms in (0, 5, 10):
        driver.send_joints(ms)
    for ms in (5, 10):
        driver.send_odometry(ms)
    assert driver.pairs() == [(0, 0), (5, 5), (10, 10)]


def test_odometry_with_stamps_of_its_own_holds_nothing_up_until_it_is_stale():
    driver = Driver("g1", period_ms=5)
    driver.send_joints(0)
    driver.send_odometry(2)
    driver.send_joints(5)
    assert driver.pairs() == [(0, 2), (5, 2)]
    driver.send_joints(40)
    assert len(driver.taken) == 2


def test_a_moving_frame_is_read_at_the_points_stamp():
    wires = Wires()
    frames = Frames(wires)
    for stamp, x, yaw in ((EPOCH, 0.0, 0.0), (EPOCH + 10, 2.0, np.pi / 2)):
        frame = TransformStamped(header=to_header(stamp), child_frame_id="head")
        frame.transform.translation.x = x
        filled(frame.transform.rotation, [0, 0, np.sin(yaw / 2), np.cos(yaw / 2)])
        wires.listeners["/tf"](TFMessage(transforms=[frame]))
    ahead = np.array([np.sqrt(2), 0, 0])
    assert frames.express(ahead, EPOCH + 5, source="head", target="world") == pytest.approx([2, 1, 0])
    assert frames.express(np.array([2.0, 1, 0]), EPOCH + 5, source="world", target="head") == pytest.approx(ahead)
    assert frames.express(ahead, EPOCH, source="tail", target="world") is None
