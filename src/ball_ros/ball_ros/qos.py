"""Quality of service, by the job that a topic does."""

from rclpy.duration import Duration
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

STREAM = QoSProfile(depth=100)
"""For publishing. Reliable, so that any subscriber matches; it keeps only the last, so none can hold it up."""

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""For state that a late subscriber needs."""

STATIC = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""For /tf_static, where every message counts."""

LAST_WORDS = Duration(seconds=1)
"""How long a node that ends waits for its messages to arrive."""

INPUT = QoSProfile(depth=200, reliability=ReliabilityPolicy.BEST_EFFORT)
"""For subscribing to inputs. It matches reliable and best-effort publishers alike."""

NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
"""For a listener that only draws, and would rather skip a message than lag."""

WHOLE = QoSProfile(depth=1)
"""For the newest of messages that are so large that some of their packets must be sent again."""

RECENT = QoSProfile(depth=5, reliability=ReliabilityPolicy.BEST_EFFORT)
"""As NEWEST, for a signal that comes a few samples at a time."""

FAST_STREAM = QoSProfile(depth=1000)
FAST_INPUT = QoSProfile(depth=1000, reliability=ReliabilityPolicy.BEST_EFFORT)
"""A second of a 1 kHz sensor."""
