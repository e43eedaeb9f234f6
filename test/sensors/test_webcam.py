"""From landmarks to a body, and from video files to pictures. What needs the extra `camera` skips without it."""

import subprocess
from dataclasses import replace

import imageio_ffmpeg
import numpy as np
import pytest

from ball_motion import read_take
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.sensed_takes import CAMERA_POINTS, LEG_POINTS, facing_camera, sensed
from ball_motion.tracked_body import POINT_INDEX
from ball_sensors.footage import Footage
from ball_sensors.levelling import Level
from ball_sensors.pose_landmarks import FOCAL_LENGTH, NUMBERS, Landmarks, body_from

HEELS = [POINT_INDEX["l_heel"], POINT_INDEX["r_heel"]]
EXACT_POINTS = [point for point in CAMERA_POINTS if point not in HEELS]


@pytest.fixture(scope="module")
def walk():
    return [body for _, body in sensed(facing_camera(read_take("pybullet:walk")))]


def landmarks_of(body, hips=(0, 0, 3), size=(640, 480)):
    """What a faultless model would say of a body whose hips are so far right, down and ahead of the camera."""
    points = np.zeros((33, 3))
    for name, number in NUMBERS.items():
        forward, left, up = body.positions[POINT_INDEX[name]]
        points[number] = left, -up, -forward
    in_camera = points + hips
    picture = 0.5 + FOCAL_LENGTH * max(size) * in_camera[:, :2] / in_camera[:, 2:] / size
    in_crop = rot.rotate(rot.between(np.array(hips, float), rot.AXES[2]), points)
    return Landmarks(picture, in_crop, np.ones(33), size)


def test_the_landmarks_have_mediapipes_numbers():
    assert [NUMBERS[name] for name in ("l_shoulder", "r_wrist", "l_hip", "r_tip")] == [11, 16, 23, 32]
    assert sorted(POINT_INDEX[name] for name in NUMBERS) == CAMERA_POINTS


@pytest.mark.parametrize(
    ("hips", "size"), [((0, 0, 3), (640, 480)), ((1.2, 0.2, 3.5), (1280, 960)), ((0, 0, 2.5), (720, 1280))]
)
def test_a_body_is_the_same_wherever_it_stands_in_the_picture(walk, hips, size):
    body = body_from(landmarks_of(walk[5], hips, size))
    assert body.positions[EXACT_POINTS] == pytest.approx(walk[5].positions[EXACT_POINTS], abs=0.005)
    assert list(np.flatnonzero(body.confidences)) == CAMERA_POINTS


def test_the_picture_corrects_the_models_metres(walk):
    landmarks = landmarks_of(walk[5])
    landmarks.world[NUMBERS["l_wrist"], 1] += 0.1
    wrist = POINT_INDEX["l_wrist"]
    assert body_from(landmarks).positions[wrist] == pytest.approx(walk[5].positions[wrist], abs=0.005)


def test_legs_below_the_picture_or_behind_a_desk_are_not_trusted_but_an_arm_behind_the_body_is(walk):
    close = body_from(landmarks_of(walk[5], hips=(0, 0.45, 1.5)))
    assert not close.confidences[LEG_POINTS].any()
    assert np.isnan(close.positions[LEG_POINTS]).all()

    landmarks = landmarks_of(walk[5])
    landmarks.visibility[[NUMBERS[name] for name in ("l_knee", "r_knee", "l_wrist")]] = 0.1
    confidences = body_from(landmarks).confidences
    assert [confidences[POINT_INDEX[name]] for name in ("l_knee", "r_knee", "l_wrist")] == [0.1, 0.1, 0.5]


def test_landmarks_that_are_no_body_are_nobody():
    assert not body_from(Landmarks(np.full((33, 2), 0.5), np.zeros((33, 3)), np.zeros(33), (640, 480))).is_seen


def tilted(body, rotvec):
    return replace(body, positions=rot.rotate(rot.from_rotvec(np.radians(rotvec)), body.positions))


@pytest.mark.parametrize("tilt", [(0, 25, 0), (0, -15, 0), (10, 10, 0)])
def test_a_tilted_camera_is_levelled_by_the_person_who_stands_before_it(walk, tilt):
    level = Level()
    for frame, body in enumerate(walk * 3):
        upright = level.upright(frame / 30, tilted(body, tilt))
    assert rot.norm(upright.positions - body.positions)[CAMERA_POINTS].max() < 0.07
    assert rot.norm(tilted(body, tilt).positions - body.positions)[CAMERA_POINTS].max() > 0.2


def test_a_person_who_lies_down_is_not_stood_up(walk):
    level = Level()
    for frame, body in enumerate(walk * 3):
        lying = level.upright(frame / 30, tilted(body, (90, 0, 0)))
    assert abs(lying.positions[POINT_INDEX["nose"], 2]) < 0.2


def ffmpeg(*arguments):
    subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-loglevel", "error", *map(str, arguments)], check=True)


def make_video(path, *options, rate=30):
    """A second of 96 by 64 pixels, black but for a red corner at the top left."""
    pytest.importorskip("cv2")
    ffmpeg("-f", "lavfi", "-i", f"color=black:s=96x64:r={rate}:d=1,drawbox=0:0:16:16:red:fill", *options, path)
    return str(path)


def test_a_phones_video_is_turned_as_it_was_held(tmp_path):
    stored = make_video(tmp_path / "stored.mov", "-vf", "transpose=clock")
    ffmpeg("-display_rotation", 90, "-i", stored, "-c", "copy", tmp_path / "IMG 1.MOV")
    _, picture = next(iter(Footage(str(tmp_path / "IMG 1.MOV"), name="")))
    assert picture.shape == (64, 96, 3)
    assert picture[4, 4] == pytest.approx([255, 0, 0], abs=10)


def test_pictures_come_at_their_own_uneven_times(tmp_path):
    path = make_video(tmp_path / "dim.mp4", "-vf", "select='lt(n,10)+not(mod(n,3))'", "-fps_mode", "vfr")
    frames = [*range(10), *range(12, 30, 3)]
    assert [30 * seconds for seconds, _ in Footage(path, name="")] == pytest.approx(frames, abs=0.01)


def test_a_fast_video_and_its_slow_motion_both_give_forty_pictures_a_true_second(tmp_path):
    fast = Footage(make_video(tmp_path / "fast.mp4", rate=120), name="")
    slow = Footage(make_video(tmp_path / "slow.mp4"), name="", true_fps=120)
    assert [seconds for seconds, _ in fast] == pytest.approx(np.arange(40) / 40, abs=1e-3)
    assert [seconds for seconds, _ in slow] == pytest.approx(np.arange(10) / 40, abs=1e-3)


def test_a_missing_webcam_and_a_broken_file_say_what_to_do(tmp_path):
    pytest.importorskip("cv2")
    with pytest.raises(BallError, match=r"camera:=63: no webcam .* plug one in"):
        Footage("63", name="camera:=63")
    (tmp_path / "a.mp4").write_text("not a film")
    with pytest.raises(BallError, match=r"a\.mp4: no picture .* save it as"):
        Footage(str(tmp_path / "a.mp4"), name="a.mp4")
