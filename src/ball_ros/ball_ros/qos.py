"""Quality of service, by the job that a topic does."""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

STREAM = QoSProfile(depth=100)
"""For publishing. Reliable, so that any subscriber matches; it keeps only the last, so none can hold it up."""

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""For state that a late subscriber needs."""

INPUT = QoSProfile(depth=200, reliability=ReliabilityPolicy.BEST_EFFORT)
"""For subscribing to inputs. It matches reliable and best-effort publishers alike."""

NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
"""For a listener that only draws, and would rather skip a message than lag."""
