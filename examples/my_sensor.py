"""A sensor node of your own: run it beside `ball launch juggle sensor:=none`. This one flicks to the right."""

import math

import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from sensor_msgs.msg import Imu


class MySensor(Node):
    def __init__(self) -> None:
        super().__init__("my_sensor", namespace="avatar")
        self.publisher = self.create_publisher(Imu, "imu/data_raw", 100)
        self.create_timer(0.02, self.read)

    def read(self) -> None:
        now, imu = self.get_clock().now(), Imu()
        imu.header.stamp, imu.header.frame_id = now.to_msg(), "imu_link"
        imu.orientation_covariance[0] = imu.angular_velocity_covariance[0] = -1.0  # It has neither.
        # Read your device here: m/s^2 with gravity, x forward, y left, z up.
        phase = min(now.nanoseconds / 1e9 % 3 / 0.6, 1)
        imu.linear_acceleration.y, imu.linear_acceleration.z = -8 * math.sin(2 * math.pi * phase), 9.81
        self.publisher.publish(imu)


if __name__ == "__main__":
    rclpy.init()
    try:
        rclpy.spin(MySensor())
    except (KeyboardInterrupt, ExternalShutdownException):
        print("stopped")
