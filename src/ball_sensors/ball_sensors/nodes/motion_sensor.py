"""The base of the nodes that publish `imu/data_raw` and `joy`, as REP-145 has them."""

from collections.abc import Sequence

from sensor_msgs.msg import Imu, Joy

from ball_ros import qos
from ball_ros.convert import filled, to_stamp
from ball_ros.node import BallNode
from ball_sensors.samples import Sample

NOT_MEASURED = -1
"""As the first entry of a covariance, it says that the message does not hold that quantity."""


class MotionSensor(BallNode):
    """A remote subclasses this, and calls `send` and `send_buttons`. Stamps are nanoseconds on the node's clock."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._imu = Imu()
        self._joy = Joy()
        self._imu.header.frame_id = self._joy.header.frame_id = self.frame("imu_link")
        self._imu.orientation_covariance[0] = NOT_MEASURED
        self.imu_publisher = self.create_publisher(Imu, "imu/data_raw", qos.FAST_STREAM)
        self._joy_publisher = self.create_publisher(Joy, "joy", qos.STREAM)

    def send(self, sample: Sample, stamp: int) -> None:
        imu = self._imu
        imu.header.stamp = to_stamp(stamp)
        imu.angular_velocity_covariance[0] = NOT_MEASURED if sample.rate is None else 0
        filled(imu.linear_acceleration, sample.acceleration)
        filled(imu.angular_velocity, (0, 0, 0) if sample.rate is None else sample.rate)
        self.imu_publisher.publish(imu)

    def send_buttons(self, buttons: Sequence[int], stamp: int) -> None:
        """Publish a 0 or 1 for each of `BUTTONS`, if any has changed."""
        if list(buttons) != list(self._joy.buttons):
            self._joy.header.stamp = to_stamp(stamp)
            self._joy.buttons = list(buttons)
            self._joy_publisher.publish(self._joy)
