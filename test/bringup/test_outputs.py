"""No command loses a file, or passes over an option in silence."""

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest

from ball_bringup.outputs import write
from ball_motion import Performance
from ball_motion.formats.bvh import write_bvh
from ball_motion.reading import read_source
from ball_synthesis.mime.football import juggling_take
from rigs import kick_rig, rewritten

BAG = Path(__file__).parents[1] / "fixtures" / "bag_format_1"
RANGE = '<limit lower="-2" upper="2" velocity="3"/>'


def arm(limits=(RANGE,) * 4):
    joints = "".join(
        f'<link name="l{n + 1}"/><joint name="j{n}" type="revolute"><parent link="l{n}"/><child link="l{n + 1}"/>'
        f'<origin xyz="0 0 0.2"/><axis xyz="{"0 1 0" if n else "0 0 1"}"/>{limit}</joint>'
        for n, limit in enumerate(limits)
    )
    return f'<robot name="arm"><link name="l0"/>{joints}</robot>'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working folder, with an input of each kind."""
    work = tmp_path / "work"
    (work / "takes").mkdir(parents=True)
    monkeypatch.chdir(work)
    write_bvh(rewritten(kick_rig(), rename=True), Path("takes/own.bvh"))
    write(Performance(juggling_take()[20:130]), "table.csv")
    Path("link.bvh").symlink_to("takes/own.bvh")
    os.link("takes/own.bvh", "twin.bvh")
    Path("path.csv").write_text("x,y\n0,0\n2,0\n")
    Path("map.yaml").write_text("up: y\n")
    Path("contacts.yaml").write_text("contacts: [{time: 0.5, joint: r_ankle}]  # Seen on the video.\n")
    Path("robot.yaml").write_text("urdf: arm.csv\n")
    Path("arm.csv").write_text(arm())
    Path("1.amc").write_text("1\n")
    Path("skeleton.csv").write_text(":root\n")
    Path("1.asf").symlink_to("skeleton.csv")
    rows = [
        f"{name},{repeat},{t},{5 * np.sin(turns * 6.28 * t)},0,9.8"
        for name, turns in (("a", 1), ("b", 2))
        for repeat in (1, 2)
        for t in np.arange(40) / 40
    ]
    Path("set.csv").write_text("\n".join(["gesture,repeat,t,ax,ay,az", *rows]))
    Path("set.png").symlink_to("set.csv")
    Path("run").mkdir()
    for file in BAG.iterdir():
        Path("run", file.name).write_bytes(file.read_bytes())
    return work


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def needs_robots(words):
    if "--robot" in words:
        pytest.importorskip("pinocchio")


@pytest.mark.parametrize(
    "words",
    [
        "gestures train set.csv -o set.csv",
        "gestures evaluate set.csv --plot set.png",
        "infer takes/own.bvh --sport juggle --ball-only -o takes/own.bvh",
        "convert takes/own.bvh -o takes/../takes/own.bvh",
        "convert link.bvh -o takes/own.bvh",
        "convert takes/own.bvh -o twin.bvh",
        "convert table.csv --fps 10 -o table.csv",
        "convert 1.amc -o skeleton.csv",
        "analyze table.csv --sport juggle --map map.yaml --contacts contacts.yaml -o contacts.yaml",
        "analyze takes/own.bvh --sport juggle --map map.yaml -o map.yaml",
        "synth juggle --rig takes/own.bvh -o takes/own.bvh",
        "synth juggle --motion takes -o takes/own.bvh",
        "synth touch --motion takes/*.bvh -o takes/own.bvh",
        "synth walk --path path.csv -o path.csv",
        "synth spar --path path.csv -o path.csv",
        "retarget table.csv --robot robot.yaml -o table.csv",
        "retarget table.csv --robot robot.yaml -o arm.csv",
        "hands summary run -o run/metadata.yaml",
    ],
)
def test_an_input_is_never_written_over(ball, words):
    needs_robots(words)
    if words.startswith("hands"):
        pytest.importorskip("rclpy")
    before = contents()
    status, _, errors = ball(*words.split())
    assert status == 2
    assert "would be lost" in errors.splitlines()[-1]
    assert contents() == before


def test_a_file_is_written_in_place_where_that_loses_nothing(ball, refusal):
    for take in ("takes/own.bvh", "table.csv"):
        before = read_source(take)
        assert ball("infer", take, "--sport", "juggle", "-o", take)[0] == 0
        after = read_source(take)
        assert len(after.performance.balls) == 1
        np.testing.assert_allclose(after.take.positions(), before.take.positions(), atol=1e-4)
    assert ball("convert", "table.csv", "--source-fps", 50, "-o", "table.csv")[0] == 0
    assert read_source("table.csv").take.fps == 50
    assert "its ball would be lost" in refusal("infer", "table.csv", "--sport", "juggle", "-o", "table.csv")
    Path("table.csv").write_text("My take\n" + Path("table.csv").read_text())
    assert "notes" in refusal("convert", "table.csv", "-o", "table.csv")
    analyze = "analyze", "table.csv", "--sport", "juggle", "-o", "found.yaml"
    assert ball(*analyze)[0] == ball(*analyze, "--contacts", "found.yaml")[0] == 0


@pytest.mark.parametrize(
    "words",
    [
        "synth juggle --motion none.bvh -o {}.csv",
        "convert none.bvh -o {}.glb",
        "infer none.bvh --sport juggle -o {}.mp4",
        "analyze none.bvh --sport juggle -o {}.yaml",
        "analyze none.bvh --sport juggle --plot {}.png",
        "graph none.bvh --plot {}.png",
        "retarget none.bvh --robot g1 -o {}.csv",
        "gestures train none.csv -o {}.json",
        "gestures evaluate none.csv --plot {}.png",
    ],
)
def test_an_output_is_checked_before_any_input_is_read(refusal, words):
    assert "cannot be written" in refusal(*words.format("nowhere/out").split())
    assert "cannot be written" in refusal(*words.format("long" * 99).split())
    Path(words.format("out").split()[-1]).mkdir()
    assert "it is a folder" in refusal(*words.format("out").split())


def test_what_is_no_file_is_not_replaced(refusal):
    os.mkfifo("pipe")
    assert "it is a folder" in refusal("gestures", "train", "set.csv", "-o", ".")
    assert "a pipe" in refusal("gestures", "train", "set.csv", "-o", "pipe")


@pytest.mark.parametrize("suffix", ["csv", "bvh", "glb", "png", "gif", "mp4"])
def test_a_write_that_runs_out_of_room_keeps_the_old_file(suffix):
    def leave_little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    Path(f"out.{suffix}").write_text("mine")
    before = contents()
    command = [sys.executable, "-B", "-m", "ball_bringup", "convert", "table.csv", "--fps", "3", "-o", f"out.{suffix}"]
    ended = subprocess.run(command, preexec_fn=leave_little_room, capture_output=True, text=True)
    assert (ended.returncode, ended.stderr.count("\n")) == (2, 1)
    assert f"out.{suffix}: cannot be written" in ended.stderr
    assert contents() == before


def test_a_name_that_is_not_utf_8_goes_through_every_output(ball):
    name = os.fsdecode(b"caf\xe9")
    Path("table.csv").rename(f"{name}.csv")
    status, output, _ = ball("analyze", f"{name}.csv", "--sport", "juggle", "-o", f"{name}.yaml", "--plot", "a.svg")
    assert (status, output[:3]) == (0, "caf")
    takes = "--motion", f"{name}.csv", "takes/own.bvh", "--contacts", f"{name}.yaml"
    assert ball("synth", "juggle", *takes, "--seconds", 0.2, "-o", f"{name}.gif")[0] == 0
    assert ball("gestures", "train", "set.csv", "-o", f"{name}.json")[0] == 0
    assert ball("gestures", "evaluate", "set.csv", "--model", f"{name}.json", "--plot", "b.png")[0] == 0


SYNTH_OPTIONS = {
    "pattern": "441",
    "spacing": "0.6",
    "bones": "head",
    "contacts": "contacts.yaml",
    "seconds": "0.9",
    "path": "path.csv",
    "impulse": "0,40,0",
    "at": "head",
    "mass": "80",
    "run": "",
    "turns": "2",
    "power": "1.5",
    "moves": "kick",
    "seed": "1",
    "height": "1.2",
}


CLIP_OPTIONS = "seconds moves power seed bones contacts mass"
TAKEN_BY = {
    "juggle": f"{CLIP_OPTIONS} height",
    "dribble": f"{CLIP_OPTIONS} path",
    "play": f"{CLIP_OPTIONS} height pattern spacing",
    "hands": "seconds moves pattern spacing height mass",
    "walk": "seconds moves power run path mass",
    "spar": "seconds moves power mass",
    "stunt": "power turns",
    "push": "seconds impulse at mass",
    "puppet": "seconds moves mass",
    "touch": "seconds moves power mass",
}


@pytest.mark.parametrize("scene", TAKEN_BY)
def test_synth_warns_of_each_option_that_a_scene_does_not_take(ball, scene):
    taken = TAKEN_BY[scene].split()
    others = {name: value for name, value in SYNTH_OPTIONS.items() if name not in taken}
    command = f"synth {scene}" if scene == "stunt" else f"synth {scene} --seconds 0.6"
    assert ball(*command.split(), "-o", "plain.csv")[::2] == (0, "")
    words = " ".join(f"--{name} {value}" for name, value in others.items())
    status, _, errors = ball(*f"{command} {words} -o other.csv".split())
    assert status == 0
    assert errors.splitlines() == [f"ball: warning: --{name} has no effect on {scene}" for name in others]
    assert Path("plain.csv").read_bytes() == Path("other.csv").read_bytes()


@pytest.mark.parametrize(
    ("command", "option"),
    [
        ("synth walk --seconds 2", "--run"),
        ("synth walk --seconds 2 --moves jump", "--power 2"),
        ("synth juggle --seconds 3 --moves left,right", "--power 2"),
        ("synth puppet --seconds 0.2", "--rig small.bvh"),
        ("synth push --seconds 1", "--mass 80"),
        ("synth hands --seconds 1", "--height 1"),
        ("synth juggle --seconds 3", "--height 1.5"),
    ],
)
def test_an_option_takes_effect_with_no_warning(ball, command, option):
    write_bvh(rewritten(kick_rig(), scale=0.9), Path("small.bvh"))
    assert ball(*command.split(), "-o", "plain.csv")[0] == 0
    assert ball(*f"{command} {option} -o other.csv".split())[::2] == (0, "")
    plain, other = (read_source(name).take.positions() for name in ("plain.csv", "other.csv"))
    assert abs(plain - other).max() > 0.02


def test_a_film_has_the_rate_that_was_asked_for(ball):
    assert ball("synth", "juggle", "--seconds", 0.5, "--fps", 10, "-o", "a.mp4")[0] == 0
    assert imageio_ffmpeg.count_frames_and_secs("a.mp4")[0] == 5


@pytest.mark.parametrize(
    ("words", "warning"),
    [
        (
            "synth juggle --seconds 4 --height 0.3 --moves right_heel,right_heel,right_heel,right_heel -o a.csv",
            "0.3 m comes out as about 0.39 m",
        ),
        ("synth hands --seconds 1 --height 3 -o a.csv", "3 m comes out as about 1.2"),
        ("synth juggle --seconds 1 --moves left,left,left,heel -o a.csv", "heel; give more seconds"),
        ("synth juggle --seconds 1 --mass 80 -o a.csv", "--mass has no effect without --push"),
        ("synth juggle --seconds 1 --power 2 -o a.csv", "--power has no effect without --moves"),
        ("synth touch --seconds 1 --power 2 -o a.csv", "--power has no effect without --moves"),
        ("synth juggle --seconds 1 --seed 1 --seed 2 -o a.csv", "--seed is given more than once"),
        ("synth juggle --seconds 1 --source-fps 30 -o a.csv", "--source-fps has no effect"),
        ("synth juggle --seconds 0.1 --fps 60 -o a.gif", "50 frames a second at most"),
        ("synth push --seconds 0.3 -o a.csv", "the push comes after 0.5 s"),
        ("synth dribble --path path.csv --run -o a.csv", "--run has no effect"),
        ("synth dribble --path path.csv --moves crossover -o a.csv", "--moves has no effect"),
        ("synth walk --path path.csv --seconds 10 -o a.csv", "--seconds has no effect"),
        ("convert table.csv --map map.yaml -o a.csv", "--map has no effect"),
        ("convert run --source-fps 30 -o a.csv", "--source-fps has no effect on a bag"),
        ("analyze table.csv --sport juggle --contacts contacts.yaml --bones head", "--bones has no effect"),
        ("gestures train set.csv --snr 4 -o a.json", "--snr has no effect"),
        ("gestures evaluate set.csv --model builtin --draws 2", "--draws has no effect"),
    ],
)
def test_what_cannot_take_effect_is_warned_of(ball, words, warning):
    status, _, errors = ball(*words.split())
    assert status == 0
    assert errors.startswith("ball: warning: ")
    assert warning in errors


def test_power_changes_a_move_of_touch_with_no_warning(ball):
    for power in ("1", "2"):
        command = f"synth touch --moves right_punch --power {power} --seconds 5 -o {power}.csv"
        assert ball(*command.split())[::2] == (0, "")
    assert Path("1.csv").read_bytes() != Path("2.csv").read_bytes()


def test_nonsense_is_refused_even_where_it_would_have_no_effect(refusal):
    assert "crossover" in refusal("synth", "dribble", "--path", "path.csv", "--moves", "nonsense", "-o", "a.csv")
    assert "no such file" in refusal("convert", "table.csv", "--map", "none.yaml", "-o", "a.csv")


def test_a_robot_that_cannot_follow_says_why(ball, refusal):
    pytest.importorskip("pinocchio")
    command = "retarget", "table.csv", "--robot", "robot.yaml", "-o", "a.csv"
    Path("arm.csv").write_text(arm([""] * 4))
    assert "none of its joints has a range" in refusal(*command)
    Path("arm.csv").write_text(arm([RANGE, RANGE, "", RANGE]))
    Path("robot.yaml").write_text("urdf: arm.csv\nrest: {j1: 90}\nlinks: {head: l1}")
    status, _, errors = ball(*command)
    assert status == 0
    assert all(cause in errors for cause in ("stay still: j2;", "j1 is outside its range", "`head` has no effect"))
    for line in ("rest: {j1: .nan}", "workspace: [[0, 0, 0], [1, 1, .inf]]"):
        Path("robot.yaml").write_text(f"urdf: arm.csv\n{line}")
        assert "is not finite" in refusal(*command)
