"""The examples' shows and the manual's, played by the real skills."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ball_bringup import cli
from ball_character import Request, Status, direct_show, load_scene, load_show, run
from ball_synthesis.performing import perform_show
from lifelike import assert_lifelike

ROOT = Path(__file__).parents[2]


def performed(file):
    show = load_show(file)
    world = show.staged(load_scene("play")).world()
    performance = perform_show(world, direct_show(show, world), None, 60)
    assert not performance.take.warnings
    assert {outcome.status for outcome in world.outcomes} == {Status.PLAYED}
    for name in world.characters:
        assert_lifelike(performance.seen_by(name))
    return performance, world


def test_ten_seconds_of_keep_ups_end_in_a_goal():
    performance, world = performed(ROOT / "examples" / "keepups_and_shot.yaml")
    assert {"l_knee", "r_knee", "head"} <= set(performance.balls[0].contacts)
    fetch, *touches, shot = world.outcomes
    assert touches[-1].time - fetch.time == pytest.approx(10, abs=1)
    (goal,) = performance.goals
    assert shot.landed < goal.time < performance.take.times[-1] < goal.time + 2


def test_a_dribble_round_cones_ends_in_a_basket():
    performance, _ = performed(ROOT / "examples" / "cones_and_layup.yaml")
    assert [goal.prop for goal in performance.goals] == ["hoop"]
    places = performance.take.root[:, :2] @ [1, 1j]
    beside = [places[abs(places.real - cone.place.real).argmin()].imag for cone in performance.props[:3]]
    assert (np.array(beside) * [1, -1, 1] > 0.3).all()


def test_the_manuals_show_keeps_its_cue_and_scores(tmp_path):
    file = tmp_path / "show.yaml"
    file.write_text(re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "shows.md").read_text(), re.S)[0])
    performance, world = performed(file)
    assert "head" in performance.balls[0].contacts[599:602]
    assert [outcome.request.name for outcome in world.outcomes[-4:]] == ["pass", "trap", "dribble", "shoot"]
    assert [goal.scorer for goal in performance.goals] == ["striker"]


def test_the_command_plays_the_rally_and_says_what_has_no_time(tmp_path, capsys):
    words = ["synth", "rally", "--show", str(ROOT / "examples" / "rally.yaml"), "--seconds", "3"]
    assert cli.run([*words, "-o", str(tmp_path / "rally.csv")]) == 0
    assert "rally.yaml: line 10: 3 s leave no time" in capsys.readouterr().err
    assert "ben/pelvis_x" in (tmp_path / "rally.csv").read_text()


def test_a_skill_that_ignores_the_beat_is_warned_of(monkeypatch):
    world = load_scene("juggle").world({"tempo": 61.0})
    assert not run(world, [Request("knee")], 4)["player"].take.warnings
    (football,) = world.characters["player"].skills
    for method in ("begin", "step"):
        monkeypatch.setattr(football, method, without_beat(getattr(football, method)))
    assert "cannot keep a tempo of 61" in run(world, [], 4)["player"].take.warnings[0]


def without_beat(method):
    return lambda *arguments: method(*arguments[:-1], replace(arguments[-1], beat=0.0))
