"""`joint_states`, and a humanoid's `robot/odometry`, as one measurement in each of the controller's periods."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from nav_msgs.msg import Odometry
from sensor_msgs.msg import JointState
from std_msgs.msg import Header

from ball_motion.rotations import Array
from ball_robots.keepup.player import Player
from ball_robots.keepup.signals import Base
from ball_robots.nodes.joint_messages import JointOrder, decode_odometry
from ball_ros import qos
from ball_ros.clocks import SAME_CLOCK
from ball_ros.convert import nanoseconds
from ball_ros.errors import BadMessageError
from ball_ros.node import BallNode

ARM_STALE, HUMANOID_STALE = 100_000_000, 30_000_000
"""Nanoseconds after which a measurement is too old to act on. A humanoid on one foot soon tips."""
EARLY_SHARE = 0.25
"""Of a period, by which a measurement may be early. A driver's stamps jitter."""
MOST_UNPAIRED = 2
"""Joint states that may wait for the odometry that has their stamp."""
KEPT_BASES = 8


class Measurement(NamedTuple):
    """`stamp` is in nanoseconds, and the arrays are in the order of the driven joints."""

    stamp: int
    angles: Array
    speeds: Array
    base: Base


class MeasuredStates:
    """It hands each measurement to `take`, unless that is older than `stale_after`. All times are nanoseconds."""

    def __init__(self, node: BallNode, player: Player, period: int, take: Callable[[Measurement], None]) -> None:
        self._node = node
        self._period = period
        self._take = take
        self._is_humanoid = player.anatomy is not None
        self.stale_after = HUMANOID_STALE if self._is_humanoid else ARM_STALE
        self._order = JointOrder(player.names, allows_others=True)
        self._fixed_base = Base()
        self._due = 0
        self._unpaired: deque[Measurement] = deque()
        self._bases: deque[tuple[int, Base]] = deque(maxlen=KEPT_BASES)
        self._shares_stamps = True
        node.listen(JointState, "joint_states", self._take_joints, qos.RECENT)
        if self._is_humanoid:
            node.listen(Odometry, "robot/odometry", self._take_odometry, qos.RECENT)

    def _fresh_stamp(self, header: Header) -> int | None:
        """A zero stamp means now."""
        now = self._node.now()
        if not now:  # Simulated time has not been heard yet.
            return None
        stamp = nanoseconds(header.stamp) or now
        if abs(now - stamp) > SAME_CLOCK:
            raise BadMessageError("its stamp is far from this node's clock; synchronise the two, or check use_sim_time")
        return stamp if now - stamp <= self.stale_after else None

    def _take_joints(self, message: JointState) -> None:
        stamp = self._fresh_stamp(message.header)
        if stamp is None or EARLY_SHARE * self._period < self._due - stamp < SAME_CLOCK:
            return
        angles = self._order.pick(message.name, message.position, "position")
        # An arm's trajectories go on from one another, so its driver need not measure speeds.
        speeds = np.zeros_like(angles)
        if self._is_humanoid:
            speeds = self._order.pick(message.name, message.velocity, "velocity")
        is_in_step = abs(stamp - self._due) < self._period / 2
        self._due = (self._due if is_in_step else stamp) + self._period

        measurement = Measurement(stamp, angles, speeds, self._fixed_base)
        if self._is_humanoid:
            self._unpaired.append(measurement)
            self._pair()
        else:
            self._take(measurement)

    def _take_odometry(self, message: Odometry) -> None:
        stamp = self._fresh_stamp(message.header)
        if stamp is not None:
            self._bases.append((stamp, decode_odometry(message)))
            self._pair()

    def _pair(self) -> None:
        """Join each joint state to the nearest odometry. Where the two share their stamps, wait for the twin."""
        while self._unpaired:
            joints = self._unpaired[0]
            is_twin_to_come = self._shares_stamps and not (self._bases and self._bases[-1][0] >= joints.stamp)
            if is_twin_to_come and len(self._unpaired) <= MOST_UNPAIRED:
                return
            self._unpaired.popleft()
            if not self._bases:
                continue
            stamp, base = min(self._bases, key=lambda stamped: abs(stamped[0] - joints.stamp))
            self._shares_stamps = stamp == joints.stamp
            if abs(stamp - joints.stamp) <= self.stale_after:
                self._take(joints._replace(base=base))
