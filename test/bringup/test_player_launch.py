"""What the launchers plan for a scene of several players, and for a show."""

import pytest

from ball_bringup.scenes import plan_launch

RECORDING = "t,ax,ay,az\n" + "".join(f"{row / 50},0,0,9.81\n" for row in range(50))
THREE = """
format: 1
players:
  ann: {skills: [hands]}
  bob: {at: [3, 0], skills: [hands]}
  cy: {at: [0, 3], skills: [hands]}
nodes: [animator, ball, avatar_publisher, muscles]
sensors: {demo: demo_hands, mouse: mouse_hands}
"""
SHOW = """
format: 1
players: {first: {at: [0, 0]}, second: {at: [4, 0], facing: 180}}
steps:
  - {do: jump}
"""


def planned(scene, **given):
    return {node.name: node.parameters for node in plan_launch(str(scene), {"viewer": "none"} | given).nodes}


@pytest.fixture
def three(tmp_path):
    (tmp_path / "three.yaml").write_text(THREE)
    return tmp_path / "three.yaml"


def test_each_player_gets_its_own_phone_and_nodes():
    nodes = planned("rally", sensor="phone,phone", page_port="9000")
    own = {"phone", "recognizer", "selector", "avatar_publisher"}
    assert nodes.keys() == {"animator", "ball", "markers", *own, *(f"two/{name}" for name in own)}
    assert nodes["phone"] == {"player": "one", "page_port": 9000}
    assert nodes["two/phone"] == {"player": "two", "page_port": 9001}
    assert nodes["two/selector"] == nodes["selector"]


@pytest.mark.parametrize(
    ("given", "playing_along"),
    [
        ({}, "two"),
        ({"sensor": "phone"}, "two"),
        ({"sensor": "phone, WIIMOTE"}, ""),
        ({"sensor": ",phone"}, "one"),
        ({"sensor": "none"}, "one,two"),
        ({"sensor": "none", "idle": "wait"}, "two"),
    ],
)
def test_a_player_with_no_sensor_plays_along(given, playing_along):
    assert planned("rally", **given)["animator"]["plays_along"] == playing_along


def test_a_comma_in_a_files_name_parts_no_sensors(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("phone,phone", "a,b.csv", "c.csv"):
        (tmp_path / name).write_text(RECORDING)

    def files(scene, sensor):
        return {name: own["sensor"] for name, own in planned(scene, sensor=sensor).items() if "sensor" in own}

    assert files("juggle", "a,b.csv") == {"imu_recording": str(tmp_path / "a,b.csv")}
    assert files("rally", "phone,phone") == {"imu_recording": str(tmp_path / "phone,phone")}
    assert files("rally", "c.csv,a,b.csv") == {
        "imu_recording": str(tmp_path / "c.csv"),
        "two/imu_recording": str(tmp_path / "a,b.csv"),
    }


def test_players_with_the_same_kind_of_sensor_get_one_each(three):
    assert planned("rally", sensor="wiimote,wiimote")["two/wiimote"] == {"remote": 1}
    assert planned("rally", sensor="demo,demo", seed="7")["two/demo"] == {"seed": 8}
    assert planned(three, sensor="camera,none,camera")["cy/camera"] == {"camera": "1"}
    nodes = planned(three, sensor="camera,camera,leap", camera="4,2")
    assert (nodes["camera"], nodes["bob/camera"]) == ({"camera": "4"}, {"camera": "2"})
    assert {"cy/leap", "bob/muscles", "cy/muscles"} <= nodes.keys()
    assert planned("hands", sensor="camera", camera="a,b.mp4")["camera"] == {"camera": "a,b.mp4"}


def test_nodes_are_chosen_for_every_player_or_for_one():
    assert planned("rally", sensor="phone,phone", nodes="two/phone").keys() == {"two/phone"}
    assert planned("rally", sensor="phone,phone", nodes="sensor").keys() == {"phone", "two/phone"}
    assert planned("rally", nodes="recognizer").keys() == {"recognizer", "two/recognizer"}


def test_a_remapped_topic_is_one_players():
    launch = plan_launch("rally", {"remap": "imu/data_raw:=/left,two/imu/data_raw:=/right", "nodes": "two/recognizer"})
    (node,) = launch.nodes
    assert node.namespace(launch.namespace) == "/avatar/two"
    assert launch.remappings_of(node) == {"/avatar/imu/data_raw": "/left", "/avatar/two/imu/data_raw": "/right"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["rally", "sensor:=phone,phone,phone"], "names 3 sensors, and rally has room for 2"),
        (["juggle", "sensor:=phone,phone"], "has room for 1"),
        (["juggle", "sensor:=missing,file.csv"], "unknown sensor 'missing,file.csv'"),
        (["rally", "sensor:=phone,fone"], "unknown sensor 'fone'"),
        (["rally", "sensor:=keyboard,keyboard"], "cannot share the terminal"),
        (["rally", "sensor:=phone,phone", "page_port:=65535"], "no port for the page of two"),
        (["{three}", "sensor:=demo,mouse"], "only the first player"),
        (["{three}", "sensor:=camera", "camera:=0,1,2,3"], "one for each of 3 players"),
        (["play", "show:=missing.yaml"], "a file that exists"),
    ],
)
def test_bad_input_is_one_line(refusal, three, words, cause):
    assert cause in refusal("launch", *(word.format(three=three) for word in words))


def test_a_show_brings_its_players_and_keeps_the_demo_away(tmp_path):
    (tmp_path / "show.yaml").write_text(SHOW)
    nodes = planned("walk", show=str(tmp_path / "show.yaml"))
    assert "second/avatar_publisher" in nodes
    assert "demo" not in nodes
    assert nodes["animator"]["show"] == str(tmp_path / "show.yaml")
    assert nodes["animator"]["plays_along"] == "second"


def test_a_bad_show_is_refused_with_its_line_before_any_node_starts(refusal, tmp_path):
    (tmp_path / "show.yaml").write_text(SHOW + "  - {do: cartwheel}\n")
    line = refusal("launch", "walk", f"show:={tmp_path / 'show.yaml'}")
    assert "show.yaml: line 6" in line
    assert "cartwheel" in line


def test_tempo_drag_and_accuracy_reach_the_animator():
    animator = planned("rally", tempo="90", drag="true", accuracy="0.5")["animator"]
    assert (animator["tempo"], animator["drag"], animator["accuracy"]) == (90, True, 0.5)
