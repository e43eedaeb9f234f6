"""Small bags for tests, and a count of what plain rosbags reads in one."""

from collections import Counter

import numpy as np
from rosbags.convert.converter import default_message
from rosbags.highlevel import AnyReader
from rosbags.rosbag1 import Writer
from rosbags.typesys import Stores, get_typestore

from ball_bringup.bags.repair import repair
from ball_bringup.bags.writing import BagWriter, Topic, profile

START = 1_700_000_000 * 10**9
STEP = 10**8
STRING = "std_msgs/msg/String"
JAZZY = get_typestore(Stores.ROS2_JAZZY)
NOETIC = get_typestore(Stores.ROS1_NOETIC)


def string(text):
    return bytes(JAZZY.serialize_cdr(JAZZY.types[STRING](text), STRING))


def string_topic(name="/avatar/command", *, publishers=1, latched=False):
    profiles = [profile(reliable=True, latched=latched, depth=10) for _ in range(publishers)]
    return Topic(name, STRING, "string data", "", profiles)


def record(folder, messages, **custom):
    """One of our own bags, of (topic, nanosecond, bytes). Each message has a chunk of its own."""
    folder.mkdir()
    writer = BagWriter(folder, {"ball_version": "0.1.0", "namespace": "/avatar", **custom})
    for message in messages:
        writer.write(*message)
        writer.flush()
    writer.close()
    repair(folder)
    return folder


def numbered(count, topic=None):
    return [(topic or string_topic(), START + number * STEP, string(str(number))) for number in range(count)]


def read_by_rosbags(path):
    """Each topic's number of messages."""
    with AnyReader([path]) as reader:
        return Counter(connection.topic for connection, _, _ in reader.messages())


def write_ros1_bag(path, count=50):
    """An IMU whose x counts up, under a relative name; a latched marker; and a type that ROS 2 does not have."""

    def blank(kind):
        return default_message(NOETIC, kind)

    imu, marker, log = "sensor_msgs/msg/Imu", "visualization_msgs/msg/Marker", "rosgraph_msgs/msg/Log"
    with Writer(path) as writer:
        for topic, kind, fields, latching in (("/marker", marker, {"text": "goal"}, 1), ("/log", log, {"line": 7}, 0)):
            message = blank(kind)
            vars(message).update(fields)
            connection = writer.add_connection(topic, kind, typestore=NOETIC, latching=latching)
            writer.write(connection, START, NOETIC.serialize_ros1(message, kind))
        publishers = [writer.add_connection("imu", imu, typestore=NOETIC, callerid=name) for name in ("/a", "/b")]
        for number in range(count):
            sample = blank(imu)
            sample.header.seq = number
            sample.header.stamp.sec, sample.header.stamp.nanosec = divmod(START + number * STEP, 10**9)
            sample.linear_acceleration.x = float(number)
            sample.orientation_covariance = np.full(9, -1.0)
            writer.write(publishers[number % 2], START + number * STEP, NOETIC.serialize_ros1(sample, imu))
    return path
