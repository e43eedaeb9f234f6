"""Devices and recordings, as standard topics.

These names are what a sensor gives, and need no ROS. The nodes that publish them are in `ball_sensors.nodes`.
"""

from ball_motion.hands import Hand
from ball_sensors.samples import BUTTONS, Sample

__all__ = ["BUTTONS", "Hand", "Sample"]
