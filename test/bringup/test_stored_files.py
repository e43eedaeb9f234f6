"""Files that users have stored open whole. Never edit a fixture: a new format gets a new one.

The release wrote the table, the BVH file and the bindings. Bags, contacts, gestures, hand clips and shows have
fixtures too, which are tested beside their readers.
"""

import csv
import math
from pathlib import Path

import numpy as np
import pytest

from ball_character.scene import load_scene
from ball_motion import INDEX, JOINTS
from ball_motion.reading import read_source
from ball_motion.retarget.map_file import RigMap, read_rig_map
from ball_robots import load_robot
from ball_synthesis.bindings import read_bindings

FIXTURES = Path(__file__).parents[1] / "fixtures"
TABLE = FIXTURES / "table_format_1.csv"
BVH = FIXTURES / "take_with_ball.bvh"
"""The same twelve frames of a generated dribble as the table has."""


def stored_rows():
    return list(csv.DictReader(TABLE.read_text().splitlines()))


def stored(name, parts=("x", "y", "z")):
    return np.array([[float(row[f"{name}_{part}"]) for part in parts] for row in stored_rows()])


def test_a_table_keeps_every_joint_its_ball_and_its_contacts():
    performance = read_source(TABLE).performance
    (ball,) = performance.balls
    assert performance.take.fps == pytest.approx(15)
    for joint in JOINTS:
        assert performance.take.positions()[:, INDEX[joint]] == pytest.approx(stored(joint), abs=1e-4), joint
    assert ball.kind == "basketball"
    assert ball.centres == pytest.approx(stored("ball0"))
    assert list(ball.contacts) == [row["ball0_contact"] for row in stored_rows()]


def test_a_table_written_again_has_every_value_that_it_had(ball, tmp_path):
    assert ball("convert", TABLE, "-o", tmp_path / "again.csv") == (0, "", "")
    again = list(csv.DictReader((tmp_path / "again.csv").read_text().splitlines()))
    for before, after in zip(stored_rows(), again, strict=True):
        assert after["ball0_contact"] == before.pop("ball0_contact")
        for column, value in before.items():
            assert float(after[column]) == pytest.approx(float(value), abs=1e-4), column


def test_a_bvh_file_keeps_its_ball_by_the_hand():
    performance = read_source(BVH).performance
    (ball,) = performance.balls
    hand = performance.take.positions()[:, INDEX["l_hand"]]
    distances = np.linalg.norm(stored("ball0") - stored("l_hand"), axis=1)
    assert np.linalg.norm(ball.centres - hand, axis=1) == pytest.approx(distances, abs=0.01)


def test_a_map_of_format_1_is_read_and_applied():
    path = FIXTURES / "map_format_1.yaml"
    assert read_rig_map(path) == RigMap(joints={"l_wrist": "l_wrist"}, up="+y", unit=0.01, skip=2, path=path)
    assert len(read_source(BVH, rig_map=path).take.positions()) == 10


def test_bindings_of_format_1_are_read():
    assert read_bindings(FIXTURES / "bindings_format_1.yaml") == {
        "gestures": {"shake": ["crossover", "left_heel"]},
        "buttons": {"0": ["instep"]},
        "pushes": {"z_up": ["back"]},
    }


def test_a_robot_of_format_1_keeps_every_key():
    urdf, overrides = load_robot(FIXTURES / "robot_format_1.yaml")
    assert "panda_joint7" in urdf.names
    assert overrides.links == {"tool": "panda_grasptarget"}
    assert overrides.rest == {"panda_joint4": -2.3}
    assert (overrides.acceleration, overrides.follows, overrides.scale) == (15, "left", 0.6)
    assert overrides.workspace == [[0.35, -0.35, 0.35], [0.8, 0.35, 1.05]]


def test_a_scene_of_format_1_keeps_its_player_ball_and_prop():
    scene = load_scene(FIXTURES / "scene_format_1.yaml")
    (player,) = scene.players
    (goal,) = scene.props
    assert (player.place, player.heading) == (1 - 1j, pytest.approx(math.pi / 2))
    assert player.skills == {"football": {"height": 0.8}, "locomotion": {}}
    assert scene.balls == (("football", 1 + 2j),)
    assert (goal.kind, goal.place, goal.heading) == ("goal", 1 + 12j, pytest.approx(-math.pi / 2))
