"""A film, through the real model and the scene `mirror`."""

import numpy as np
import pytest
from ball_msgs.msg import TrackedBody

from ball_motion.sensed_takes import sensed
from ball_motion.skeleton import both
from ball_ros.body_messages import decode_body
from ball_synthesis.takes import load_source
from filming import film, pose_model
from live import stamp_of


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
    seen = np.mean([decode_body(message).positions[both("wrist")] for message in messages if message.names], axis=0)
    true = np.mean([body.positions[both("wrist")] for _, body in sensed(take)], axis=0)
    assert seen[:, 1:] == pytest.approx(true[:, 1:], abs=0.12)
    assert seen[:, 0] == pytest.approx(true[:, 0], abs=0.25)  # The model only guesses at depth.
    assert graph.output.count("sends usage metrics to Google") == 1
    graph.ends_cleanly()
