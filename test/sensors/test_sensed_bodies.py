"""Takes as a camera or a suit sees them, their messages, and the demo's person."""

from array import array
from itertools import islice

import numpy as np
import pytest
from ball_msgs.msg import TrackedBody as Message

from ball_motion import rotations as rot
from ball_motion.reading import read_take
from ball_motion.sensed_takes import CAMERA_POINTS, LEG_POINTS, facing_camera, sensed
from ball_motion.skeleton import INDEX, both
from ball_motion.tracked_body import POINT_INDEX
from ball_ros.body_messages import decode_body, encode_body
from ball_ros.errors import BadMessageError
from ball_synthesis.mime.person import demo_take, endless_mime


@pytest.fixture(scope="module")
def take():
    return read_take("pybullet:walk")


def positions_of(samples):
    return np.array([body.positions for _, body in samples])


def test_a_camera_sees_its_own_points_about_the_hips_with_the_noise_asked_for(take):
    clean = positions_of(sensed(take))
    assert np.flatnonzero(np.isfinite(clean[0, :, 0])).tolist() == CAMERA_POINTS
    assert abs(clean[:, both("hip")].mean(axis=1)).max() < 1e-9
    assert np.nanstd(positions_of(sensed(take, noise=0.02)) - clean) == pytest.approx(0.02, rel=0.1)


def test_spells_hide_the_legs_or_the_person_or_swap_the_sides(take):
    clean = sensed(take, rate=10)
    troubled = sensed(take, rate=10, legless=[(0, 0.05)], lost=[(0.05, 0.15)], swapped=[(0.15, 0.25)])
    legless, lost, swapped, after = (body for _, body in troubled[:4])
    assert legless.is_seen
    assert not legless.confidences[LEG_POINTS].any()
    assert not lost.is_seen
    assert swapped.positions[INDEX["l_knee"]] == pytest.approx(clean[2][1].positions[INDEX["r_knee"]])
    assert np.array_equal(after.positions, clean[3][1].positions, equal_nan=True)


def test_a_take_is_turned_to_face_the_camera(take):
    faced = facing_camera(take.placed(2.5, 3 + 1j))
    assert abs(rot.heading(faced.rotations[:, 0]).mean()) < 0.01
    assert faced.root[0, :2] == pytest.approx([0, 0])


@pytest.mark.parametrize("kind", ["camera", "suit"])
def test_a_body_survives_its_message(take, kind):
    for _, body in sensed(take, rate=5, kind=kind, legless=[(0, 0.1)], lost=[(0.1, 0.3)]):
        back = decode_body(encode_body(body, 0))
        assert np.array_equal(back.positions, body.positions, equal_nan=True)
        assert np.array_equal(back.confidences, body.confidences)
        assert back.is_placed == body.is_placed
        if body.rotations is None:
            assert back.rotations is None
        else:
            assert np.allclose(back.rotations, body.rotations, equal_nan=True)


def message_of(names, **numbers):
    return Message(names=names, **{field: array("d", values) for field, values in numbers.items()})


def test_a_point_that_is_not_finite_counts_as_not_given():
    body = decode_body(message_of(["nose", "l_wrist"], positions=[0, 0, 1, np.nan, 0, 0]))
    assert np.flatnonzero(body.confidences).tolist() == [POINT_INDEX["nose"]]


@pytest.mark.parametrize(
    ("names", "numbers", "cause"),
    [
        (["snout"], {"positions": [0, 0, 1]}, "'snout'; the points are pelvis"),
        (["nose", "nose"], {"positions": [0] * 6}, "twice"),
        (["nose"], {"positions": [0, 0]}, "three positions"),
        (["nose"], {"positions": [0, 0, 1], "confidences": [1, 1]}, "one confidence"),
        (["head"], {"positions": [0, 0, 1], "orientations": [1]}, "four orientations"),
        (["head"], {"positions": [0, 0, 1], "orientations": [1e300, 0, 0, 1]}, "unit length"),
        (["pelvis", "head"], {"positions": [0, 0, 0, 0, 0, 60]}, "in metres"),
    ],
)
def test_a_bad_message_is_refused_with_its_cause(names, numbers, cause):
    with pytest.raises(BadMessageError, match=cause):
        decode_body(message_of(names, **numbers))


@pytest.mark.parametrize("sport", ["none", "dribble", "juggle"])
def test_the_demos_person_moves_smoothly_and_keeps_out_of_the_floor(sport):
    take = demo_take(sport, seed=3)
    positions = take.positions()
    assert rot.norm(np.diff(positions, 2, axis=0)).max() * take.fps**2 < 150
    assert positions[:, both("toe"), 2].min() > 0.02
    assert positions[:, both("toe"), 2].min(axis=1).max() < 0.03
    assert np.ptp(positions[..., 2], axis=0).max() > 0.2


def test_the_demo_goes_on_from_one_mime_to_the_next_at_a_cameras_rate():
    count = len(sensed(demo_take("none"))) + 30
    samples = list(islice(endless_mime("none", 0), count))
    assert np.diff([seconds for seconds, _ in samples]) == pytest.approx(1 / 30)
    assert np.nanmax(abs(np.diff(positions_of(samples[-40:]), axis=0))) < 0.08


@pytest.mark.parametrize(
    ("name", "cause"),
    [("notes.doc", "cannot read this kind of file"), ("walk.bvh#Run", "holds one take"), ("pybullet:wolk", "walk")],
)
def test_a_take_that_cannot_be_played_is_refused_before_the_scene_starts(refusal, tmp_path, monkeypatch, name, cause):
    monkeypatch.chdir(tmp_path)
    for file in ("notes.doc", "walk.bvh"):
        (tmp_path / file).write_text("words")
    assert cause in refusal("launch", "mirror", "viewer:=none", f"sensor:={name}")
