"""The base of the nodes that publish `imu/data_raw` and `joy`, as REP-145 has them."""

from collections.abc import Sequence

from sensor_msgs.msg import Imu, Joy

from ball_ros import qos
from ball_ros.convert import filled, to_stamp
from ball_ros.node import BallNode
from ball_sensors.samples import Sample


class MotionSensor(BallNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._imu, self._joy = Imu(), Joy()
        self._imu.header.frame_id = self._joy.header.frame_id = self.frame("imu_link")
        self._imu.orientation_covariance[0] = -1
        self.imu_publisher = self.create_publisher(Imu, "imu/data_raw", qos.FAST_STREAM)
        self._joy_publisher = self.create_publisher(Joy, "joy", qos.STREAM)

    def send(self, sample: Sample, stamp: int) -> None:
        imu = self._imu
        imu.header.stamp, imu.angular_velocity_covariance[0] = to_stamp(stamp), -(sample.rate is None)
        filled(imu.linear_acceleration, sample.acceleration)
        filled(imu.angular_velocity, (0, 0, 0) if sample.rate is None else sample.rate)
        self.imu_publisher.publish(imu)

    def send_buttons(self, buttons: Sequence[int], stamp: int) -> None:
        """Only when they change."""
        if list(buttons) != list(self._joy.buttons):
            self._joy.header.stamp, self._joy.buttons = to_stamp(stamp), list(buttons)
            self._joy_publisher.publish(self._joy)
