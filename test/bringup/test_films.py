import sys
from dataclasses import replace
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image

from ball_bringup import cli
from ball_bringup.commands.film_options import Progress
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.hand_shapes import SHAPES
from ball_motion.performance import BallTrack, Performance
from ball_synthesis.takes import load_source
from ball_view.camera import Camera
from ball_view.picture_files import POSE_SIZE, sheet_for
from ball_view.pictures import write_gif, write_strip, write_video
from ball_view.render import render
from ball_view.shot import VIEWS, Shot
from characters import write_character

SMALL = 96, 96


@pytest.fixture(scope="module")
def juggling():
    return load_source("builtin:juggle").performance[:12]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def size_of(path):
    if path.endswith(".mp4"):
        frames = imageio_ffmpeg.read_frames(path)
        size = next(frames)["size"]
        frames.close()
        return size
    return Image.open(path).size


@pytest.mark.parametrize(
    ("name", "text", "size"),
    [("a.mp4", "101x75", (101, 75)), ("a.gif", "64X90", (64, 90)), ("a.png", "480p", (854, 480))],
)
def test_the_file_has_the_size_that_is_asked(name, text, size, capsys):
    assert cli.run(["synth", "juggle", "--seconds", "0.1", "--size", text, "--camera", "Orbit", "-o", name]) == 0
    assert size_of(name) == size
    assert [path.name for path in Path().iterdir()] == [name]
    assert ("odd width" in capsys.readouterr().err) == (name == "a.mp4")


def test_a_robot_is_filmed_at_a_size_too():
    words = ["simulate", "--robot", "ur5", "--seconds", "0.1", "--size", "80x120", "--camera", "orbit", "-o", "a.gif"]
    assert cli.run(words) == 0
    assert size_of("a.gif") == (80, 120)


@pytest.mark.parametrize("command", ["synth", "infer", "convert", "retarget", "simulate"])
@pytest.mark.parametrize("size", ["1921x1080", "1200x1200", "4k", "63x100", "-5x100"])
def test_a_size_past_the_limits_is_refused_before_any_work(command, size, capsys):
    with pytest.raises(SystemExit):
        cli.run([command, "--size", size])
    assert "within 1920x1080" in capsys.readouterr().err


def test_a_shot_that_cannot_be_is_refused_in_python_too():
    with pytest.raises(BallError, match="1920x1080"):
        Shot(size=(4000, 100))
    with pytest.raises(BallError, match="orbit"):
        Shot(camera="orbitt")


def test_the_options_are_warned_of_where_nothing_is_drawn(capsys):
    assert cli.run(["synth", "juggle", "--seconds", "0.1", "--size", "720p", "--camera", "top", "-o", "a.csv"]) == 0
    warnings = capsys.readouterr().err
    assert "--size has no effect" in warnings
    assert "--camera has no effect" in warnings


@pytest.mark.parametrize("count", [1, 7, 23, 24])
@pytest.mark.parametrize("size", [(64, 64), (1920, 64), (1080, 1920)])
def test_a_strips_pictures_all_fit_in_its_size(count, size):
    sheet = sheet_for(count, POSE_SIZE, size)
    assert 0 < sheet.cell[0] * sheet.columns <= size[0]
    assert 0 < sheet.cell[1] * np.ceil(count / sheet.columns) <= size[1]


@pytest.mark.parametrize(("camera", "side"), [("front", 1), ("back", -1), ("top", -1)])
def test_a_named_view_is_from_the_players_own_side(juggling, camera, side):
    """A large ball is put to the left of a player who faces along y. From the front, that is the picture's right."""
    take = juggling.take[:1]
    take = take.placed(np.pi / 2 - rot.heading(take.rotations[0, 0]), 0)
    marker = BallTrack("tennis", 0.2, take.root - [0.7, 0, 0], rot.IDENTITY[None], np.array([""]))
    write_strip(Performance(take, (marker,)), Path("a.png"), shot=Shot(size=SMALL, camera=camera))
    red, green, blue = np.moveaxis(np.array(Image.open("a.png"), int), -1, 0)
    _, columns = np.nonzero((green > blue + 80) & (green > red))
    assert side * (columns.mean() - SMALL[0] / 2) > 15


def test_an_orbit_loops_and_a_following_camera_turns_with_the_player_but_not_with_a_spin():
    orbit = VIEWS["orbit"].azimuths(np.zeros(300), 60)
    assert 2 * orbit[-1] - orbit[-2] - orbit[0] == pytest.approx(2 * np.pi)
    times = np.arange(600) / 60
    corner = VIEWS["follow"].azimuths(np.interp(times, [4, 5], [0, np.pi / 2]), 60)
    assert corner[-1] - corner[0] == pytest.approx(np.pi / 2)
    spin = VIEWS["follow"].azimuths(np.interp(times, [4, 4.6], [0, 2 * np.pi]), 60)
    assert np.ptp(spin) < 0.3


def test_a_picture_has_the_players_character_and_the_takes_fingers(juggling, tmp_path):
    camera = Camera(juggling.take.root[0], 2.0)
    own = replace(juggling, characters={"": write_character(tmp_path / "hero.glb")})
    usual, hero = (np.array(render(each, 0, camera, SMALL), int) for each in (juggling, own))
    assert (abs(usual - hero).max(axis=-1) > 50).sum() > 300

    camera = Camera(juggling.take.position("r_hand")[0], 0.3)
    hands = (replace(own[:1], fingers={"": SHAPES[shape][None]}) for shape in ("flat", "fist"))
    flat, fist = (np.array(render(each, 0, camera, SMALL), int) for each in hands)
    assert (abs(flat - fist).max(axis=-1) > 40).sum() > 100


@pytest.mark.parametrize(("write", "name"), [(write_gif, "a.gif"), (write_video, "a.mp4"), (write_strip, "a.png")])
def test_a_film_that_is_stopped_leaves_the_old_file_and_nothing_else(juggling, write, name):
    def stop(done, count):
        if done == 3:
            raise KeyboardInterrupt

    Path(name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write(juggling, Path(name), shot=Shot(size=SMALL, progress=stop))
    assert {path.name: path.read_text() for path in Path().iterdir()} == {name: "old"}


def progress_of(seconds, capsys):
    progress = Progress(Path("a.mp4"), clock=iter(np.linspace(0, seconds, 1001)).__next__)
    for done in range(1001):
        progress(done, 1000)
    return capsys.readouterr().err


def test_a_log_gets_a_few_lines_of_a_long_film_and_none_of_a_short_one(capsys):
    assert not progress_of(5, capsys)
    lines = progress_of(600, capsys).splitlines()
    assert len(lines) == 5
    assert lines[-1] == "ball: a.mp4: drawing frame 800 of 1000, 120 s left"


def test_a_terminal_gets_one_line_that_is_wiped_at_the_end(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    *shown, last, _ = progress_of(5, capsys).split("\r")
    assert 15 < len(shown) <= 20
    assert all("of 1000" in line and "\n" not in line for line in shown)
    assert last.isspace()
