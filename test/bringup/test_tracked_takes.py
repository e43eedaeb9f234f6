"""`ball convert` of a video or of a bag of `tracked_body`."""

import runpy
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from rosbags.typesys import get_types_from_msg

from bag_making import START, record
from ball_bringup import cli
from ball_bringup.bags.definitions import definition, typestore
from ball_bringup.bags.writing import Topic, profile
from ball_motion import read_take
from ball_motion.errors import BallError
from ball_motion.sensed_takes import sensed
from ball_motion.tracked_body import TrackedBody
from ball_motion.tracked_takes import tracked_take
from ball_ros.body_messages import encode_body
from ball_synthesis.takes import load_source
from dribble_scores import pushes_of
from filming import film, limb_errors, pose_model

KIND = "ball_msgs/msg/TrackedBody"
TYPES = typestore(get_types_from_msg(definition(KIND), KIND))


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def dribble():
    return load_source("builtin:dribble").take.resampled(30)[:61]


def as_sent(message):
    """The bytes that a recorder gets. Those of rclpy's `serialize_message` have spare ones after an empty list."""
    fields = {name: np.array(getattr(message, name)) for name in ("positions", "confidences", "orientations")}
    plain = SimpleNamespace(header=message.header, names=message.names, placed=message.placed, **fields)
    return bytes(TYPES.serialize_cdr(plain, KIND))


@pytest.mark.parametrize(("kind", "is_stamped"), [("camera", True), ("suit", False)])
def test_a_bag_of_a_tracked_body_becomes_a_take(dribble, capsys, kind, is_stamped):
    topic = Topic("/tracked_body", KIND, definition(KIND), "", [profile(reliable=False, latched=False, depth=1)])
    messages = []
    for number, (seconds, body) in enumerate(sensed(dribble, kind=kind)):
        arrival = START + round(1e9 * seconds)
        message = encode_body(body, arrival if is_stamped else 0)
        if number == 20:
            message.names[0] = "tail"
        messages.append((topic, arrival, as_sent(message)))
    record(Path("bag"), messages)

    assert cli.run(["convert", "bag", "--fps", "30", "-o", "take.csv"]) == 0
    (warning,) = capsys.readouterr().err.splitlines()
    assert "1 messages on /tracked_body are left out" in warning
    take = read_take("take.csv")
    assert len(take) == len(dribble)
    errors = limb_errors(take, dribble)
    assert np.median(errors) < 10
    assert np.median(errors[0]) < 10  # It does not begin at rest.


def test_time_without_the_person_is_cut_from_the_ends_and_shortened_between(dribble):
    samples = [(seconds + 2 + 60 * (seconds > 1), body) for seconds, body in sensed(dribble)]
    take = tracked_take([(0, TrackedBody.nobody()), *samples, (70, TrackedBody.nobody())], "a.mov")
    assert take.times[-1] == pytest.approx(7, abs=0.05)
    assert take.warnings == (
        "a person is in view only from 2.0 s to 64.0 s; the rest is left out",
        "nobody is in view for 60.0 s from 3.0 s; the avatar rests meanwhile, for 5 s at most",
    )


def test_a_doubtful_recording_gets_a_warning_and_an_empty_one_is_refused(dribble):
    (warning,) = tracked_take(sensed(dribble[:10], legless=[(0, 1)]), "a.mov").warnings
    assert "legs are mostly out of view" in warning
    sideways = [
        (seconds, replace(body, positions=body.positions[:, [0, 2, 1]] * [1, 1, -1]))
        for seconds, body in sensed(dribble[:10])
    ]
    assert "on their side" in tracked_take(sideways, "a.mov").warnings[0]
    with pytest.raises(BallError, match=r"a\.mov: nobody is seen"):
        tracked_take(sensed(dribble, lost=[(0.1, 9)]), "a.mov")


def test_a_dribble_that_a_camera_saw_in_jerks_keeps_its_pushes(dribble):
    samples = sensed(dribble)
    jerky = [(seconds, samples[number // 5 * 5][1]) for number, (seconds, _) in enumerate(samples)]
    assert len(pushes_of(tracked_take(jerky, "a.mov"))) == len(pushes_of(dribble)) == 3


def refusal(capsys, *words):
    assert cli.run(list(words)) != 0
    (line,) = capsys.readouterr().err.splitlines()
    return line


def test_what_is_missing_is_named_with_what_to_do(capsys, monkeypatch):
    convert = "convert", "IMG_1.MOV", "-o", "take.bvh"
    assert "IMG_1.MOV: no such file" in refusal(capsys, *convert)
    Path("IMG_1.MOV").touch()
    assert "pose_landmarker_full.task to it, or give --pose-model" in refusal(capsys, *convert)
    assert "pose_landmarker_full.task to it, or give pose_model:=" in refusal(
        capsys, "launch", "mirror", "sensor:=webcam"
    )
    assert "`ball convert VIDEO" in refusal(capsys, "infer", "IMG_1.MOV", "--sport", "dribble", "-o", "a.csv")
    Path("model.task").touch()
    monkeypatch.setitem(sys.modules, "cv2", None)
    assert "install ball's extra `camera`" in refusal(capsys, *convert, "--pose-model", "model.task")
    assert not Path("take.bvh").exists()


def test_the_extra_is_installed_for_a_video_that_is_read_and_not_for_one_that_is_written():
    extras_for = runpy.run_path(str(Path(__file__).parents[2] / "ball"))["extras_for"]
    Path("a.MP4").touch()
    assert extras_for(["convert", "a.MP4", "-o", "a.bvh"]) == ["camera"]
    assert extras_for(["launch", "mirror", "sensor:=webcam"]) == ["camera"]
    assert extras_for(["convert", "a.bvh", "-o", "a.MP4"]) == ["run"]


def test_a_film_goes_through_the_real_model(dribble):
    model = pose_model()
    film(dribble[:30], Path("film.mp4"), size=(320, 320))
    assert cli.run(["convert", "film.mp4", "--pose-model", model, "--fps", "30", "-o", "take.csv"]) == 0
    assert np.median(limb_errors(read_take("take.csv"), dribble)) < 15
