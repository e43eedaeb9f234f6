"""ROS nodes. They only convert and forward. A sensor of your own subclasses one of the two that are exported."""

from ball_sensors.nodes.hand_sensor import HandSensor
from ball_sensors.nodes.motion_sensor import MotionSensor

__all__ = ["HandSensor", "MotionSensor"]
