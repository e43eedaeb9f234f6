import csv
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image

from ball_bringup.outputs import write
from ball_bringup.scenes import scene_names
from ball_motion import JOINTS, Performance
from ball_synthesis.mime.football import juggling_take


@pytest.fixture
def still_take(tmp_path):
    write(Performance(juggling_take()[[0] * 60]), tmp_path / "still.bvh")
    return tmp_path / "still.bvh"


def test_the_table_has_every_joint_and_the_ball_and_repeats_exactly(ball, tmp_path):
    for name in "ab":
        ball("synth", "dribble", "--seconds", 2, "--fps", 120, "--seed", 3, "-o", tmp_path / f"{name}.csv")
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    pose = ["x", "y", "z", "qx", "qy", "qz", "qw"]
    assert list(rows[0]) == [
        "t",
        *(f"{joint}_{part}" for joint in (*JOINTS, "ball0") for part in pose),
        "ball0_contact",
    ]
    assert (len(rows), rows[1]["t"]) == (240, "0.008333")
    assert {row["ball0_contact"] for row in rows} - {"l_hand", "r_hand"} == {"", "floor"}


def test_pictures_show_a_moving_avatar(ball, tmp_path):
    for suffix in ("png", "gif", "mp4"):
        assert ball("synth", "juggle", "--seconds", 0.6, "-o", tmp_path / f"a.{suffix}")[0] == 0
    red, _, blue = np.array(Image.open(tmp_path / "a.png"), dtype=int).T
    assert 0.01 < (blue > red + 60).mean() < 0.2
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 15
    assert imageio_ffmpeg.count_frames_and_secs(tmp_path / "a.mp4")[0] == 18
    left = {path.name for path in tmp_path.iterdir()} - {"XDG_CACHE_HOME"}
    assert left == {"a.gif", "a.mp4", "a.png"}


@pytest.mark.parametrize(
    ("kept", "cause"),
    [(None, "no such file"), (0, "empty"), (900, "line"), (-700, "cut short"), (10**9, "no contacts")],
)
def test_a_bad_take_is_one_line_from_every_command(refusal, still_take, tmp_path, kept, cause):
    take = tmp_path / "take.bvh"
    if kept is not None:
        take.write_text(still_take.read_text()[:kept])
    (tmp_path / "out.csv").write_text("mine")
    for words in (
        ["analyze", take, "--sport", "juggle"],
        ["synth", "dribble", "--motion", take, "-o", tmp_path / "out.csv"],
        ["launch", "juggle", f"motion:={take}"],
    ):
        message = refusal(*words)
        assert str(take) in message
        assert cause in message
    assert (tmp_path / "out.csv").read_text() == "mine"


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("synth juggle --moves cartwheel -o a.csv", "left_heel"),
        ("synth juggle --bones hands -o a.csv", "knees"),
        ("synth juggle --seconds nan -o a.csv", "a number from"),
        ("synth juggle --colour red -o a.csv", "--seconds"),
        ("synth tennis -o a.csv", "dribble"),
        ("synth juggle -o a.docx", ".csv"),
        ("synth juggle -o nowhere/a.csv", "cannot be written"),
        ("launch juggle colour:=red", "seed"),
        ("launch juggle seed=1", "name:=value"),
        ("launch juggle rate:=0", "from 1 to 1000"),
        ("launch juggle viewer:=tv", "rviz"),
        ("launch juggle namespace:=1-2", "letters"),
        ("dance", "launch"),
    ],
)
def test_an_unknown_name_is_answered_with_the_known_ones(refusal, words, offered, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert offered in refusal(*words.split())
    assert not list(tmp_path.iterdir())


def test_every_scene_has_a_launch_file():
    files = (Path(__file__).parents[2] / "launch").glob("*.launch.py")
    assert sorted(file.name.removesuffix(".launch.py") for file in files) == sorted([*scene_names(), "scene"])
