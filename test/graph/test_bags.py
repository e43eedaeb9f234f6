import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import yaml
from ball_msgs.msg import AvatarPose, Gesture, Playback, PlaybackControl
from mcap.reader import SeekingReader
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Imu
from std_msgs.msg import String

from ball_bringup.bags.contents import events
from ball_bringup.bags.reading import Bag
from ball_motion.formats.table import read_table
from ball_ros import qos
from live import PATIENCE, Graph, free_port, stamp_of

STRANGER = """
import sys, pathlib, rosbags.highlevel
with rosbags.highlevel.AnyReader([pathlib.Path(sys.argv[1])]) as reader:
    count = sum(bool(reader.deserialize(raw, c.msgtype)) for c, _, raw in reader.messages() if "mark" not in c.topic)
assert count > 100 and not [name for name in sys.modules if name.startswith(("ball", "rclpy"))]
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A recorded run, with the type hashes that the graph itself gave."""
    graph = Graph(101, tmp_path_factory.mktemp("recorded"))
    try:
        graph.launch("juggle", "record:=run", "duration:=14", "seed:=5")
        graph.until(lambda: all(graph.node.get_publishers_info_by_topic(f"/avatar/{t}") for t in ("pose", "markers")))
        hashes = {
            t: graph.node.get_publishers_info_by_topic(t)[0].topic_type_hash
            for t in ("/avatar/pose", "/avatar/markers")
        }
        graph.ends_cleanly(stop=None)
    finally:
        graph.close()
    return graph.folder / "run", {topic: f"RIHS01_{bytes(own.value).hex()}" for topic, own in hashes.items()}


def story(path):
    return [(kind, name) for _, kind, name, _ in events(Bag(path)) if kind != "chosen"]


def test_a_bag_is_whole_from_the_first_message_and_opens_elsewhere(run, ball):
    path, hashes = run
    subprocess.run([sys.executable, "-c", STRANGER, path], check=True)
    with (path / "run_0.mcap").open("rb") as file:
        indexed = [message.data for _, _, message in SeekingReader(file).iter_messages(["/avatar/pose"])]
    bag = Bag(path)
    assert indexed == [data for _, _, data in bag.raw(["/avatar/pose"])]
    stamps = {t: [stamp_of(m) for _, _, m in bag.messages(f"/avatar/{t}")] for t in ("pose", "animator_state")}
    assert stamps["pose"][0] == stamps["animator_state"][0]
    assert stamps["pose"][-1] - stamps["pose"][0] >= 14e9
    assert stamps["pose"] == sorted(set(stamps["pose"]))
    tree = yaml.safe_load((path / "metadata.yaml").read_text())["rosbag2_bagfile_information"]
    topics = {entry["topic_metadata"]["name"]: entry["topic_metadata"] for entry in tree["topics_with_message_count"]}
    assert {topic: topics[topic]["type_description_hash"] for topic in hashes} == hashes
    assert topics["/avatar/robot_description"]["offered_qos_profiles"][0]["durability"] == "transient_local"
    assert (tree["custom_data"]["seed"], tree["custom_data"]["scene"]) == ("5", "juggle")
    assert all(word in ball("bag", "info", path)[1] for word in ("/avatar/imu/data_raw", "gesture ", "seed: 5"))


def test_a_bag_becomes_a_table(run, ball, tmp_path):
    assert ball("convert", run[0], "-o", tmp_path / "a.csv")[0] == 0
    performance = read_table(tmp_path / "a.csv")
    assert (performance.take.fps, round(performance.take.times[-1])) == (60, 14)
    assert sum(map(bool, performance.balls[0].contacts)) > 8


def test_feeding_the_sensor_topics_back_tells_the_same_story(run, graph):
    graph.launch("juggle", f"sensor:={run[0]}", "record:=again", "duration:=14", "seed:=5")
    graph.ends_cleanly(stop=None)
    for kind, least in (("gesture", 2), ("move", 8)):
        first, again = (
            [name for what, name in story(path) if what == kind] for path in (run[0], graph.folder / "again")
        )
        assert len(first) >= least
        assert again[: len(first) - 1] == first[:-1]  # The last may fall on either side of the end.


def test_replay_gives_the_same_bytes(run, graph):
    played, clock = [], graph.record(Clock, "/clock", qos.NEWEST)
    graph.node.create_subscription(AvatarPose, "pose", played.append, qos.FAST_STREAM, raw=True)
    graph.launch("replay", f"bag:={run[0]}", "speed:=4")
    graph.ends_cleanly(stop=None)
    recorded = [data for _, _, data in Bag(run[0]).raw(["/avatar/pose"])]
    graph.until(lambda: len(played) >= len(recorded))
    assert played == recorded
    assert clock


def test_the_viewer_scrubs_and_steps_a_replay(run, graph, browser):
    states, poses = graph.record(Playback, "playback", qos.LATCHED), graph.record(AvatarPose, "pose")
    graph.launch("replay", f"bag:={run[0]}", "start:=6", "paused:=true", "viewer:=web", f"port:={free_port()}")
    graph.until(lambda: poses)
    descriptions, late = graph.record(String, "robot_description", qos.LATCHED), graph.record(AvatarPose, "pose")
    graph.until(lambda: descriptions and late)
    with browser.new_page(viewport={"width": 800, "height": 500}) as page:
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(graph.printed(r"http://127\.0\.0\.1:\d+")[0])
        page.get_by_text("Replay: paused").wait_for()
        graph.wait(1)
        count = len(poses)
        page.get_by_role("button", name="step", exact=True).click()
        graph.until(lambda: len(poses) > count and not graph.wait(0.3))
        assert len(poses) == count + 1
        page.get_by_role("slider").first.press("Home")
        graph.until(lambda: states[-1].position < 5)
    control = graph.publisher(PlaybackControl, "playback_control")
    control.publish(PlaybackControl(action=PlaybackControl.SEEK, value=float("nan")))
    control.publish(PlaybackControl(action=PlaybackControl.SEEK, value=10.0))
    control.publish(PlaybackControl(action=PlaybackControl.PLAY))
    graph.until(lambda: states[-1].position > 10.2)
    graph.ends_cleanly()


def test_a_looping_clock_resets_the_live_nodes(run, graph):
    gestures = graph.record(Gesture, "/again/gesture")
    graph.launch(
        "juggle", "sensor:=none", "use_sim_time:=true", "namespace:=again", "remap:=imu/data_raw:=/avatar/imu/data_raw"
    )
    poses = graph.record(AvatarPose, "/again/pose", qos.NEWEST)
    graph.launch("replay", f"bag:={run[0]}", "speed:=3", "loop:=true")
    graph.until(lambda: len(gestures) > len({stamp_of(gesture) for gesture in gestures}))
    graph.until(lambda: any(stamp_of(b) < stamp_of(a) for a, b in zip(poses, poses[1:])))
    assert "Traceback" not in graph.output


def test_a_kill_costs_under_half_a_second(graph, ball, refusal):
    poses, path = graph.record(AvatarPose, "pose"), graph.folder / "run"
    graph.launch("juggle", "record:=run")
    graph.until(lambda: len(poses) > 100)
    assert "still being recorded" in refusal("bag", "repair", path)
    killed = time.time_ns()
    graph.kill_all()
    assert "cut short" in ball("bag", "info", path)[1]
    assert ball("bag", "repair", path)[0] == 0
    subprocess.run([sys.executable, "-c", STRANGER, path], check=True)
    assert killed - Bag(path).end < 0.5e9
    assert "never overwritten" in refusal("launch", "juggle", f"record:={path}")


def test_a_bag_cut_anywhere_opens(run, tmp_path, ball):
    whole, counts = (run[0] / "run_0.mcap").read_bytes(), []
    for size in (0, 5, 300, len(whole) // 3, len(whole) // 2, len(whole) - 3):
        (folder := tmp_path / str(size)).mkdir()
        (folder / "run_0.mcap").write_bytes(whole[:size])
        assert ball("bag", "repair", folder)[0] == 0
        assert (folder / "run_0.mcap.cut").stat().st_size == size
        counts.append(sum(topic.msgcount for topic in Bag(folder).topics.values()))
    assert 0 < counts[3] < counts[4] < counts[5] == sum(topic.msgcount for topic in Bag(run[0]).topics.values())


def test_a_full_disk_stops_the_recording_and_not_the_scene(graph):
    poses = graph.record(AvatarPose, "pose", qos.NEWEST)
    graph.launch("juggle", "record:=run")
    graph.until(lambda: len(poses) > 60)
    recorder = next(number for number, line in graph.processes().items() if "Recorder" in line)
    resource.prlimit(recorder, resource.RLIMIT_FSIZE, ((graph.folder / "run" / "run_0.mcap").stat().st_size + 999,) * 2)
    graph.printed("recording has stopped")
    poses.clear()
    graph.until(lambda: len(poses) > 30)
    graph.ends_cleanly(signal.SIGTERM)
    assert Bag(graph.folder / "run").topics["/avatar/pose"].msgcount > 30


def test_every_foreign_version_opens_and_says_what_it_has(data, ball, refusal):
    for path in (data / "bags").iterdir():
        count = yaml.safe_load((path / "metadata.yaml").read_text())["rosbag2_bagfile_information"]["message_count"]
        assert f"{count} messages" in ball("bag", "info", path)[1]
    assert "/turtle1/cmd_vel (geometry_msgs/msg/Twist)" in refusal(
        "launch", "juggle", f"sensor:={data}/bags/v4_sqlite_turtlesim"
    )
    assert "/imu/mag" in refusal("launch", "juggle", f"sensor:={data}/bags/v5_sqlite_imu_real", "topics:=/x")
    assert "/battery" in refusal("convert", data / "bags" / "v2_sqlite_imu", "-o", "a.csv")


@pytest.mark.parametrize("name", ["v2_sqlite_imu", "v5_sqlite_imu_tf", "v9_jazzy_mcap_imu_joints"])
def test_a_foreign_bag_feeds_the_scene_on_our_clock(graph, data, name):
    samples = graph.record(Imu, "imu/data_raw")
    graph.launch("juggle", f"sensor:={data}/bags/{name}")
    graph.until(lambda: len(samples) > 20)
    assert abs(stamp_of(samples[-1]) / 1e9 - time.time()) < 5
    graph.ends_cleanly()


def test_a_bag_of_format_1_still_opens(tmp_path, ball):
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "bag_format_1", tmp_path / "bag")
    assert "scene: juggle" in ball("bag", "info", tmp_path / "bag")[1]
    assert ball("convert", tmp_path / "bag", "-o", tmp_path / "a.bvh")[0] == 0
