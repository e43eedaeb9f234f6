import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.performance import BallTrack
from ball_motion.urdf import Urdf
from ball_robots import RobotMotion
from ball_robots.keepup.player import load_player
from ball_view.picture_files import POSE_SIZE, STRIP_COLUMNS, STRIP_GAP
from ball_view.robot_pictures import write_robot_pictures

RED_POST = Urdf(
    """<robot name="post"><link name="post"><visual><origin xyz="0 0 0.5"/><geometry><box size="0.2 0.2 1"/></geometry>
    <material name="red"><color rgba="0.8 0 0 1"/></material></visual></link></robot>""",
    "post",
)


def standing(urdf, angles, count):
    rotations = np.tile(rot.IDENTITY, (count, 1))
    times = np.arange(count) / 100
    return RobotMotion(times, np.zeros((count, 3)), rotations, tuple(urdf.names), np.tile(angles, (count, 1)), ())


def tennis_ball(centres):
    count = len(centres)
    return BallTrack("tennis", 0.033, np.array(centres), np.tile(rot.IDENTITY, (count, 1)), np.full(count, ""))


def cells(path, count):
    """Each as its red, green and blue, of (height, width)."""
    sheet = np.array(Image.open(path), dtype=int)
    width, height = POSE_SIZE
    for index in range(count):
        row, column = divmod(index, STRIP_COLUMNS)
        top = row * (height + STRIP_GAP)
        left = column * (width + STRIP_GAP)
        yield np.moveaxis(sheet[top : top + height, left : left + width], -1, 0)


def is_red(cell):
    return cell[0] > cell[1] + 60


def is_ball(cell):
    return (cell[1] > cell[2] + 80) & (cell[1] > cell[0])


def is_whole(mask):
    return mask.any() and mask.sum() == mask[1:-1, 1:-1].sum()


def test_a_strip_shows_the_paddle_and_the_whole_flight_and_no_ball_where_there_is_none(tmp_path):
    player = load_player("ur5")
    paddle = player.urdf.link_poses(player.rest)["paddle"][:3, 3]
    ball = tennis_ball([paddle + 0.04 * rot.UP, paddle + 1.2 * rot.UP, np.full(3, np.nan)])
    motion = standing(player.urdf, player.rest, 4)
    write_robot_pictures(player.urdf, motion, tmp_path / "a.png", ball=ball, touches=[0, 0, 0, 12])
    low, high, lost, ended = cells(tmp_path / "a.png", 4)
    assert is_whole(is_red(lost))
    assert is_whole(is_ball(low))
    assert is_whole(is_ball(high))
    assert not is_ball(lost).any()
    assert not is_ball(ended).any()
    count_corner = np.s_[:, :30, 100:]
    assert (lost[count_corner] == low[count_corner]).all()
    assert (lost[count_corner] != ended[count_corner]).any()


def test_a_close_up_enlarges_the_ball_and_the_camera_lets_a_lost_one_go(tmp_path):
    def ball_pixels(last_centre, **options):
        ball = tennis_ball([[0.4, 0, 0.5], last_centre])
        write_robot_pictures(RED_POST, standing(RED_POST, [], 2), tmp_path / "a.png", ball=ball, **options)
        return is_ball(next(cells(tmp_path / "a.png", 1))).sum()

    usual = ball_pixels([0.4, 0, 0.5])
    assert ball_pixels([0.4, 0, 0.5], close_up=True) > 3 * usual
    assert ball_pixels([9, 0, 0.033]) == usual


def test_the_camera_follows_a_robot_that_travels(tmp_path):
    motion = standing(RED_POST, [], 800)
    motion.base_positions[:, 1] = motion.times
    write_robot_pictures(RED_POST, motion, tmp_path / "a.png")
    for cell in cells(tmp_path / "a.png", 24):
        assert is_whole(is_red(cell))
        assert is_red(cell).any(axis=1).mean() > 0.5


@pytest.mark.parametrize(("name", "count"), [("a.mp4", 7), ("a.gif", 6)])
def test_a_film_lasts_as_long_as_the_times_that_are_chosen(tmp_path, name, count):
    write_robot_pictures(RED_POST, standing(RED_POST, [], 100), tmp_path / name, between=(0.5, 0.71))
    assert imageio_ffmpeg.count_frames_and_secs(tmp_path / name)[0] == count


@pytest.mark.parametrize(
    ("urdf", "name", "between", "words"),
    [
        (RED_POST, "a.avi", None, ".mp4"),
        (RED_POST, "a.mp4", (5, 6), "from 0 to 0.09"),
        (RED_POST, "missing/a.png", None, "cannot be written"),
        (Urdf('<robot name="bare"><link name="bare"/></robot>', "bare"), "a.gif", None, "<visual>"),
    ],
)
def test_what_cannot_be_drawn_is_refused_and_leaves_no_file(tmp_path, urdf, name, between, words):
    with pytest.raises(BallError, match=words):
        write_robot_pictures(urdf, standing(urdf, [], 10), tmp_path / name, between=between)
    assert not list(tmp_path.iterdir())
