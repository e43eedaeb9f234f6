"""What `convert` and a replay make of one of our own bags."""

from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
from rosbags.typesys import get_types_from_msg

from bag_making import START, numbered, record, string_topic
from ball_bringup.bags.contents import performance_of
from ball_bringup.bags.definitions import typestore
from ball_bringup.bags.planning import plan_replay
from ball_bringup.bags.reading import Bag
from ball_bringup.bags.replay_topics import replay_names
from ball_bringup.bags.writing import Topic

STORED = Path(__file__).parents[1] / "fixtures" / "bag_format_1"
FPS = 50
RADIUS = 0.11


def scene_bag(folder, counts, pose_topic="/avatar/pose", **custom):
    """A pose for each count, with so many balls. Ball n is at x = n, and rises from 1 m at 1 m/s."""
    stored, parts = Bag(STORED), {}
    for own, name in (("pose", pose_topic), ("ball_states", "/avatar/ball_states")):
        about = stored.topics[f"/avatar/{own}"]
        store = typestore(get_types_from_msg(about.definition, about.msgtype))
        parts[own] = Topic(name, about.msgtype, about.definition, "", []), store

    def message(own, time, change=None):
        topic, store = parts[own]
        content = store.deserialize_cdr(next(stored.raw([f"/avatar/{own}"]))[2], topic.kind)
        content.header.stamp.sec, content.header.stamp.nanosec = divmod(time, 10**9)
        if change:
            change(content)
        return topic, time, bytes(store.serialize_cdr(content, topic.kind))

    def balls(count, height):
        def change(states):
            states.balls = [deepcopy(states.balls[0]) for _ in range(count)]
            for number, state in enumerate(states.balls):
                vars(state.pose.position).update(x=float(number), y=0.0, z=height)
                vars(state.twist.linear).update(x=0.0, y=0.0, z=1.0)
                state.contact = ""

        return change

    messages = []
    for frame, count in enumerate(counts):
        time = START + frame * 10**9 // FPS
        messages.append(message("pose", time))
        if count:
            messages.append(message("ball_states", time, balls(count, 1 + frame / FPS)))
    return record(folder, messages, **custom)


def test_every_ball_that_a_run_had_is_kept_and_so_is_every_pose(tmp_path, capsys):
    counts = np.repeat([0, 1, 3, 2, 3, 0], 25)
    performance = performance_of(Bag(scene_bag(tmp_path / "run", counts)))
    frames = len(performance.take)
    assert frames >= len(counts) - 1
    assert len(performance.balls) == 3
    for number, ball in enumerate(performance.balls):
        in_play = counts[:frames] > number
        heights = np.where(in_play, 1 + performance.take.times, RADIUS)
        assert ball.centres == pytest.approx(np.column_stack([np.full(frames, number), np.zeros(frames), heights]))
        assert list(ball.contacts) == ["" if playing else "floor" for playing in in_play]
    assert "ball2 for 2.0 s" in capsys.readouterr().err


def test_a_few_lost_ball_states_are_bridged_in_silence(tmp_path, capsys):
    counts = [0] * 2 + [1] * 20 + [0] * 3 + [1] * 20 + [0]
    performance = performance_of(Bag(scene_bag(tmp_path / "run", counts)))
    assert performance.balls[0].centres[:, 2] == pytest.approx(1 + 2 / FPS + performance.take.times)
    assert capsys.readouterr().err == ""


def test_a_remapped_pose_is_found_by_convert_and_by_the_viewers(tmp_path):
    folder = scene_bag(tmp_path / "run", [1] * 10, pose_topic="/body", arguments="remap:=pose:=/body")
    assert len(performance_of(Bag(folder)).balls) == 1
    assert plan_replay({"bag": folder, "namespace": "/avatar"}, "none") == ["avatar_publisher", "markers"]


def test_a_bag_of_format_1_still_opens(tmp_path, ball):
    assert "scene: juggle" in ball("bag", "info", STORED)[1]
    assert ball("convert", STORED, "-o", tmp_path / "a.bvh")[0] == 0


def test_a_replay_keeps_a_robots_topics_under_its_own_namespace(tmp_path):
    remap = "cmd_vel:=/cmd_vel,robot/measured_joint_states:=/joint_states,robot/joint_trajectory:=/arm/command"
    names = ["/avatar/joint_states", "/tf", "/cmd_vel", "/joint_states", "/arm/command", "/extra"]
    messages = [numbered(1, string_topic(name))[0] for name in names]
    bag = Bag(record(tmp_path / "run", messages, arguments=f"seed:=1 remap:={remap}"))
    usual = {"/avatar/joint_states": "joint_states", "/tf": "/tf"}
    moved = {"/cmd_vel": "cmd_vel", "/joint_states": "remapped/joint_states", "/extra": "remapped/extra"}
    assert replay_names(bag) == usual | moved
    assert replay_names(bag, original_topics=True) == usual | {name: name for name in moved}


def test_asking_for_original_topics_where_there_are_none_is_a_warning(capsys):
    plan_replay({"bag": STORED, "namespace": "/avatar", "original_topics": True}, "none")
    assert "original_topics:= has no effect" in capsys.readouterr().err
