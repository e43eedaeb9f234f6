"""Every player and prop, in every output."""

import json
import struct
from dataclasses import replace

import numpy as np
import pytest
import trimesh
from PIL import Image

from bag_making import START, read_by_rosbags, record, string, string_topic
from ball_bringup.bags.contents import events, performance_of
from ball_bringup.bags.inputs import inputs_in
from ball_bringup.bags.planning import plan_replay
from ball_bringup.bags.reading import Bag
from ball_bringup.bags.writing import Topic
from ball_bringup.outputs import write
from ball_motion import props
from ball_motion.formats.gltf_document import GltfDocument
from ball_motion.performance import Performance
from ball_motion.reading import read_source
from ball_motion.retarget.export import Placement
from ball_view import looks
from ball_view.picture_files import PLAY_SIZE, VIDEO
from ball_view.play_camera import PlayCamera
from ball_view.render import render
from ball_view.web import team_view
from team import BAT, CAUGHT, GRIP, OVER_THE_LINE, PROPS, SHOT, team_performances

IN_BOBS_HAND = slice(round(60 * CAUGHT) + 1, round(60 * SHOT) - 8)


@pytest.fixture
def play():
    return team_performances()["ann"]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_same(read, written):
    assert (read.player, list(read.others)) == (written.player, list(written.others))
    for who, take in written.takes.items():
        assert read.takes[who].positions() == pytest.approx(take.positions(), abs=1e-3)
    assert read.balls[0].kind == "football"
    assert read.balls[0].centres == pytest.approx(written.balls[0].centres, abs=1e-4)
    assert read.balls[0].contacts.tolist() == written.balls[0].contacts.tolist()
    assert [(prop.name, prop.kind) for prop in read.props] == [(prop.name, prop.kind) for prop in written.props]
    for ours, theirs in zip(read.props, written.props):
        assert ours.point(1, 2, 3) == pytest.approx(theirs.point(1, 2, 3), abs=1e-5)
    ((held, wanted),) = zip(read.held, written.held, strict=True)
    assert (held.who, held.prop.name, held.is_held.tolist()) == (wanted.who, "bat", wanted.is_held.tolist())
    assert (*held.prop.size, *held.prop.position, *held.prop.colour) == pytest.approx(
        (*BAT.size, *BAT.position, *BAT.colour)
    )
    ((goal, scored),) = zip(read.goals, written.goals, strict=True)
    assert (goal.scorer, goal.prop) == (scored.scorer, scored.prop)
    assert goal.time == pytest.approx(scored.time, abs=1 / 60)


def test_a_run_gives_each_player_the_others_and_a_ball_that_goes_with_its_carrier(play):
    bobs = team_performances()["Bob"]
    assert (list(play.others), list(bobs.others), play.props) == (["Bob", "cy"], ["ann", "cy"], PROPS)
    assert play.balls[0].centres[IN_BOBS_HAND] == pytest.approx(bobs.take.point("l_hand", GRIP)[IN_BOBS_HAND])
    assert list(dict.fromkeys(play.balls[0].contacts[5:]))[:4] == ["r_hand", "", "Bob/l_hand", "far_goal"]
    assert list(dict.fromkeys(bobs.balls[0].contacts[5:]))[:4] == ["ann/r_hand", "", "l_hand", "far_goal"]
    (goal,) = play.goals
    assert (goal.scorer, goal.prop) == ("Bob", "far_goal")
    assert goal.time == pytest.approx(OVER_THE_LINE, abs=0.03)


def test_a_cut_and_a_new_rate_keep_everything_in_step(play):
    part = play[60:].resampled(30)
    assert (
        {len(take) for take in part.takes.values()} == {len(part.balls[0].centres), len(part.held[0].is_held)} == {90}
    )
    assert part.goals[0].time == pytest.approx(play.goals[0].time - 1)
    assert not play[:60].goals


@pytest.mark.parametrize("name", ["play.csv", "play.mcap"])
def test_a_table_and_a_bag_give_everything_back(ball, play, name):
    write(play, name)
    assert ball("convert", name, "-o", "again.csv") == (0, "", "")
    assert_same(read_source("again.csv").performance, play)
    assert ball("convert", name, "--player", "cy", "-o", "cy.csv") == (0, "", "")
    assert_same(read_source("cy.csv").performance, team_performances()["cy"])


def test_only_joints_and_balls_have_columns_that_end_as_theirs_do(play, tmp_path):
    write(play, "play.csv")
    header = (tmp_path / "play.csv").read_text().partition("\n")[0].split(",")
    points = [column.removesuffix("_x") for column in header if column.endswith("_x")]
    assert len(points) == 3 * play.take.rotations.shape[1] + 1
    assert {"pelvis", "Bob/pelvis", "cy/l_ankle", "ball0"} < set(points)
    assert [column for column in header if column.endswith("_contact")] == ["ball0_contact"]


@pytest.mark.parametrize("name", ["=1+1", 'far, "old" goal', "#1", "-5", "Tor für ä"])
def test_a_props_name_stays_text(play, tmp_path, name):
    track = play.balls[0]
    contacts = np.where(track.contacts == "far_goal", name, track.contacts)
    renamed = replace(play, balls=(replace(track, contacts=contacts),), props=(replace(PROPS[0], name=name),))
    write(renamed[190:], "play.csv")
    read = read_source("play.csv").performance
    assert read.props[0].name == name
    assert name in read.balls[0].contacts
    assert ",=" not in (tmp_path / "play.csv").read_text()


@pytest.mark.parametrize(
    ("good", "bad", "said"),
    [
        ("Bob/l_hand,", "Rob/l_hand,", "Rob/l_hand"),
        (",hoop,hoop,", ",hoop,tree,", "tree"),
        ("3.000000 4.000000", "3.000000", "prop1_at"),
        ("0.080000 0.080000", "0.080000 -1", "held0"),
        ("cy/l_knee_y", "cy/l_knees_y", "cy/l_knee_y"),
    ],
)
def test_a_fault_in_a_teams_table_is_named(refusal, play, tmp_path, good, bad, said):
    write(play[80:84], "play.csv")
    table = tmp_path / "play.csv"
    table.write_text(table.read_text().replace(good, bad))
    assert said in refusal("convert", table, "-o", "out.csv")


def test_what_holds_one_body_says_what_it_leaves_out(ball, refusal, play):
    write(play, "play.csv")
    status, _, warning = ball("convert", "play.csv", "--player", "Bob", "-o", "Bob.bvh")
    assert status == 0
    assert "leaves out ann, cy, far_goal, hoop, cone1, bat" in warning
    source = read_source("Bob.bvh")
    from_bob = np.linalg.norm(source.performance.balls[0].centres - source.take.position("l_hand"), axis=1)
    assert from_bob[IN_BOBS_HAND].max() < 0.16
    assert "only ann is used, and not Bob, cy" in read_source("play.csv").take.warnings[-1]
    assert "ann, Bob, cy" in refusal("convert", "play.csv", "--player", "dee", "-o", "dee.bvh")


def test_a_glb_has_a_skin_for_each_player_and_a_mesh_for_each_prop(play, tmp_path):
    path = tmp_path / "play.glb"
    write(play, path)
    data = path.read_bytes()
    tree = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
    names = [node["name"] for node in tree["nodes"]]
    assert [names[skin["joints"][0]] for skin in tree["skins"]] == ["pelvis", "Bob/pelvis", "cy/pelvis"]

    def animated(name, what):
        (animation,) = tree["animations"]
        target = {"node": names.index(name), "path": what}
        (channel,) = (channel for channel in animation["channels"] if channel["target"] == target)
        return GltfDocument(path).values(animation["samplers"][channel["sampler"]]["output"])

    to_world = Placement.y_up(1.0).to_world
    assert to_world(animated("Bob/pelvis", "translation")) == pytest.approx(play.others["Bob"].root, abs=1e-5)
    assert animated("cy/bat", "scale")[:, 0].tolist() == play.held[0].is_held.tolist()

    scene = trimesh.load(path)

    def corners(name):
        meshes = [mesh for mesh in scene.dump() if mesh.metadata["name"].startswith(name)]
        return to_world(np.concatenate([mesh.vertices for mesh in meshes]))

    goal = corners("far_goal")
    assert goal.min(axis=0)[:2] == pytest.approx([22, -props.GOAL_WIDTH / 2], abs=0.15)
    assert goal.max(axis=0) == pytest.approx([24, props.GOAL_WIDTH / 2, props.GOAL_HEIGHT], abs=0.15)
    # At rest the arms are out to the sides, and the bat goes on from the right one.
    assert np.ptp(corners("cy/bat"), axis=0) == pytest.approx([0.08, 0.7, 0.08], abs=0.01)
    assert corners("cy/bat")[:, 1].max() < -0.6

    write(Performance(play.take, play.balls), "alone.glb")
    read = read_source(path).take
    assert read.positions() == pytest.approx(read_source("alone.glb").take.positions(), abs=1e-6)
    assert any("not Bob, cy" in warning for warning in read.warnings)


def test_a_written_bag_is_an_ordinary_one(refusal, play, tmp_path):
    write(play, "play.mcap")
    assert [file.name for file in tmp_path.glob("[!X]*") if file.name != "ROS_HOME"] == ["play.mcap"]
    assert "never overwritten" in refusal("convert", "builtin:juggle", "-o", "play.mcap")
    bag = Bag("play.mcap")
    assert bag.is_latched("/avatar/stage")
    assert [told[1:] for told in events(bag)] == [("score", "Bob", "in far_goal")]
    nodes = plan_replay({"bag": "play.mcap", "namespace": "/avatar"}, "rviz")
    assert nodes == ["avatar_publisher", "markers", "Bob/avatar_publisher", "cy/avatar_publisher"]
    assert read_by_rosbags(tmp_path / "play.mcap")["/avatar/Bob/pose"] == len(play.take)


def test_a_bag_refuses_a_player_whose_name_is_no_namespace(refusal, play):
    write(Performance(play.take[:2], others={"my friend": play.take[:2]}), "play.csv")
    assert "'my friend' cannot have a namespace" in refusal("convert", "play.csv", "-o", "play.mcap")


def copied(bag, is_kept):
    topics = {name: Topic(name, topic.msgtype, topic.definition, "", []) for name, topic in bag.topics.items()}
    return [(topics[name], time, data) for name, time, data in bag.raw(topics) if is_kept(name, time - bag.start)]


def test_a_bag_that_lacks_some_poses_gives_the_rest(play, tmp_path):
    def is_kept(topic, nanosecond):
        return topic != "/avatar/Bob/pose" and not (topic == "/avatar/cy/pose" and nanosecond < 1e9)

    write(play[:100], "play.mcap")
    warnings = []
    folder = record(tmp_path / "run", copied(Bag("play.mcap"), is_kept), namespace="")
    read = performance_of(Bag(folder, warnings.append))
    assert (list(read.others), len(read.others["cy"])) == (["cy"], 100)
    assert ["Bob is left out" in warnings[0], "cy's poses are missing" in warnings[1]] == [True, True]
    write(read, "run.csv")
    assert set(read_source("run.csv").performance.balls[0].contacts[5:]) == {"r_hand", ""}


def test_each_player_is_fed_its_own_recorded_inputs(play, tmp_path):
    write(play[:2], "play.mcap")
    messages = copied(Bag("play.mcap"), lambda topic, _: topic.endswith("stage"))
    messages += [(string_topic(f"/avatar/{topic}"), START, string("pass")) for topic in ("Bob/command", "command")]
    bag = Bag(record(tmp_path / "run", messages))
    assert inputs_in(bag, ["command"], "", player="Bob") == {"/avatar/Bob/command": "command"}
    assert inputs_in(bag, ["command"], "") == {"/avatar/command": "command"}
    assert inputs_in(bag, ["command"], "", player="stranger") == {"/avatar/command": "command"}


def pixels_like(picture, colour):
    """How many have this hue, however they are lit."""
    pixels = np.array(picture, dtype=float).reshape(-1, 3) + 1
    likeness = pixels @ colour / np.linalg.norm(pixels, axis=1) / np.linalg.norm(colour)
    return int((likeness > 0.997).sum())


def test_a_picture_tells_the_players_apart_and_has_what_they_hold(play):
    held, put_away = (render(play, frame, *PlayCamera(play, PLAY_SIZE).stills([frame]), PLAY_SIZE) for frame in (80, 5))
    for number in range(3):
        assert pixels_like(held, looks.kit(number)["shirt"]) > 60
    assert pixels_like(held, props.ORANGE) > 30
    assert pixels_like(held, BAT.colour) > 30
    assert pixels_like(put_away, BAT.colour) == 0


def test_a_film_keeps_the_ball_in_view_and_the_players_large(play):
    frames = list(range(0, len(play.take), 8))
    for frame, camera in zip(frames, PlayCamera(play, VIDEO.size).moving(frames)):

        def shares(*points, camera=camera):
            return np.column_stack(camera.project(np.array(points), VIDEO.size)[:2]) / VIDEO.size

        assert abs(shares(play.balls[0].centres[frame]) - 0.5).max() < 0.5
        if frame <= 60 * SHOT:
            head, foot = shares(*(play.others["Bob"].position(joint)[frame] for joint in ("head", "l_toe")))
            assert foot[1] - head[1] > 0.2
        if abs(frame / 60 - OVER_THE_LINE) < 0.1:
            assert abs(shares(*(PROPS[0].point(0, side, 2.44) for side in (-3.66, 3.66))) - 0.5).max() < 0.5


def test_a_strip_of_a_team_is_as_wide_as_any(play):
    write(play[190:196], "play.png")
    assert Image.open("play.png").size == (1920, 2 * (PLAY_SIZE[1] + 2))


@pytest.mark.parametrize("aspect", [0.5, 1.3, 2.0])
def test_the_pages_camera_has_all_in_view_and_is_no_further_off_than_it_must_be(aspect):
    pelvises = np.array([[0, 0, 0.9], [9, 4, 0.9]])
    target = team_view.target_of(pelvises, PROPS, ["football"])
    assert target.name == "far_goal"
    points = team_view.subjects(pelvises, target)
    direction = team_view.first_direction(pelvises, target)
    position, _ = team_view.view_of_all(points, direction, aspect)
    right = np.cross(direction, [0, 0, 1]) / np.hypot(*direction[:2])
    offsets = points - position
    half_heights = offsets @ direction * np.tan(team_view.FIELD_OF_VIEW / 2)
    across = offsets @ right / half_heights / aspect
    up = offsets @ np.cross(right, direction) / half_heights
    assert max(abs(across).max(), abs(up).max()) == pytest.approx(team_view.FILLED_SHARE)
