"""A film, through the real model and the scene `mirror`."""

import numpy as np
import pytest
from ball_msgs.msg import TrackedBody

from ball_motion import rotations as rot
from ball_motion.sensed_takes import sensed
from ball_motion.skeleton import both
from ball_ros.body_messages import decode_body
from ball_synthesis.takes import load_source
from filming import LIMBS, film, pose_model
from live import stamp_of


def mean_limbs(bodies):
    points = np.mean([body.positions for body in bodies], axis=0)
    return rot.unit(np.array([points[both(end)] - points[both(start)] for start, end in LIMBS.values()]))


@pytest.mark.realtime
def test_a_video_is_followed_again_and_again(graph, tmp_path):
    model = pose_model()
    take = load_source("builtin:dribble").take.resampled(30)[:24]
    film(take, tmp_path / "film.mp4", size=(320, 320))
    messages = graph.record(TrackedBody, "tracked_body")
    graph.launch("mirror", "sensor:=webcam", f"camera:={tmp_path / 'film.mp4'}", f"pose_model:={model}", "loop:=true")
    graph.until(lambda: messages)
    graph.until(lambda: stamp_of(messages[-1]) - stamp_of(messages[0]) > 3e9 * take.times[-1])

    assert (np.diff([stamp_of(message) for message in messages]) > 0).all()
    seen = mean_limbs([decode_body(message) for message in messages if message.names])
    true = mean_limbs([body for _, body in sensed(take)])
    assert np.degrees(np.median(np.arccos(rot.dot(seen, true)))) < 20
    assert graph.output.count("sends usage metrics to Google") == 1
    graph.ends_cleanly()
