import numpy as np
from builtin_interfaces.msg import Time
from rclpy.serialization import deserialize_message
from tf2_msgs.msg import TFMessage

from ball_ros.convert import to_array
from ball_ros.serialized_frames import SerializedFrames


def test_serialized_frames_read_back_as_they_were_given_however_the_names_pad_them():
    links = [("p" * (length // 3), "é" + "c" * length) for length in range(25)]
    frames = SerializedFrames(links)
    for seed in range(2):
        numbers = np.random.default_rng(seed).normal(size=(len(links), 7))
        stamp = Time(sec=1_800_000_000 + seed, nanosec=999_999_999 - seed)
        read = deserialize_message(frames.encode(stamp, numbers), TFMessage).transforms
        assert [(frame.header.frame_id, frame.child_frame_id) for frame in read] == links
        assert all(frame.header.stamp == stamp for frame in read)
        found = [[*to_array(frame.transform.translation), *to_array(frame.transform.rotation)] for frame in read]
        assert np.array_equal(found, numbers)
