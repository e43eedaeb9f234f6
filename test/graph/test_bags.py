import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import yaml
from ball_msgs.msg import AvatarPose, Gesture, Playback, PlaybackControl
from geometry_msgs.msg import Twist
from mcap.reader import SeekingReader
from rclpy.serialization import serialize_message
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import String
from visualization_msgs.msg import Marker

from bag_making import START, STEP, read_by_rosbags, record, write_ros1_bag
from ball_bringup.bags.contents import events
from ball_bringup.bags.reading import Bag
from ball_bringup.bags.writing import Topic
from ball_motion.formats.table import read_table
from ball_ros import qos
from live import Graph, free_port, stamp_of
from pages import undrawn_page

STRANGER = """
import sys, pathlib, rosbags.highlevel
with rosbags.highlevel.AnyReader([pathlib.Path(sys.argv[1])]) as reader:
    count = sum(bool(reader.deserialize(raw, c.msgtype)) for c, _, raw in reader.messages() if "mark" not in c.topic)
assert count > 100 and not [name for name in sys.modules if name.startswith(("ball", "rclpy"))]
"""

STAMPED_WHEN_TAKEN = """
import time
from ball_bringup.nodes import recorder
take_all = recorder.take_all
recorder.take_all = lambda one: [(data, info | {"received_timestamp": time.time_ns()}) for data, info in take_all(one)]
"""
"""What Cyclone DDS does. The ROS wheels have only Fast DDS."""

SENDER = """
import time, rclpy
from std_msgs.msg import String
rclpy.init()
publisher = rclpy.create_node("sender").create_publisher(String, "/avatar/command", 100)
while True:
    publisher.publish(String(data=str(time.monotonic_ns())))
    time.sleep(0.01)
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
    assert not re.search("began before the recorder|has not subscribed", (path.parent / "output.txt").read_text())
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


@pytest.mark.realtime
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
    with undrawn_page(browser, 800, 500) as page:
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


@pytest.mark.realtime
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


def test_a_full_disk_stops_the_recording_and_not_the_scene(graph):
    poses = graph.record(AvatarPose, "pose", qos.NEWEST)
    graph.launch("juggle", "record:=run")
    graph.until(lambda: poses)
    graph.until(lambda: len(list(Bag(graph.folder / "run").raw(["/avatar/pose"]))) > 30)
    recorder = next(number for number, line in graph.processes().items() if "Recorder" in line)
    resource.prlimit(recorder, resource.RLIMIT_FSIZE, ((graph.folder / "run" / "run_0.mcap").stat().st_size + 999,) * 2)
    graph.printed("recording has stopped")
    poses.clear()
    graph.until(lambda: len(poses) > 30)
    graph.ends_cleanly(signal.SIGTERM)
    assert Bag(graph.folder / "run").topics["/avatar/pose"].msgcount > 30


def test_a_bag_that_cannot_feed_the_scene_says_what_it_has(data, refusal):
    assert "/turtle1/cmd_vel (geometry_msgs/msg/Twist)" in refusal(
        "launch", "juggle", f"sensor:={data}/bags/v4_sqlite_turtlesim"
    )
    assert "/imu/mag" in refusal("launch", "juggle", f"sensor:={data}/bags/v5_sqlite_imu_real", "topics:=/x")


@pytest.mark.parametrize("name", ["v2_sqlite_imu", "v5_sqlite_imu_tf", "v9_jazzy_mcap_imu_joints"])
def test_a_foreign_bag_feeds_the_scene_on_our_clock(graph, data, name):
    samples = graph.record(Imu, "imu/data_raw")
    graph.launch("juggle", f"sensor:={data}/bags/{name}")
    graph.until(lambda: len(samples) > 20)
    assert abs(stamp_of(samples[-1]) / 1e9 - time.time()) < 5
    graph.ends_cleanly()


def start_node(graph, target, *arguments, prelude=""):
    """One node alone, after some lines of Python."""
    script = f"{prelude}\nfrom ball_ros.process import run\nrun({target!r})"
    masked = f"import signal; signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM])\n{script}"
    return graph.start(sys.executable, "-c", masked, "--ros-args", "-r", "__ns:=/avatar", *arguments)


def start_recorder(graph, prelude=""):
    target = "ball_bringup.nodes.recorder:Recorder"
    return start_node(graph, target, "-p", "record:=run", "-p", "run:=test", prelude=prelude)


def recorded(graph, topic):
    """The texts on a topic that have reached the disk."""
    if not list((graph.folder / "run").glob("*.mcap")):
        return []
    return [message.data for _, _, message in Bag(graph.folder / "run").messages(topic)]


def test_three_files_with_changing_publishers_and_a_restarted_recorder_read_whole(graph):
    folder, topic, sent = graph.folder / "run", "/avatar/command", []
    short_files = "from ball_bringup.bags import writing; writing.FILE_NANOSECONDS = 10**9"

    def send(*publishers):
        """Once the recorder hears each of them. What is sent until then may or may not be recorded."""
        for publisher in publishers:
            greeting = f"hello {time.monotonic_ns()}"
            timer = graph.node.create_timer(0.3, partial(publisher.publish, String(data=greeting)))
            graph.until(lambda greeting=greeting: greeting in recorded(graph, topic))
            graph.node.destroy_timer(timer)
        for publisher in publishers * 10:
            sent.append(f"number {len(sent)}")
            publisher.publish(String(data=sent[-1]))
            graph.wait(0.02)
        graph.until(lambda: sent[-1] in recorded(graph, topic))
        graph.wait(1)

    recorder = start_recorder(graph, short_files)
    first = graph.publisher(String, topic)
    send(first)
    second = graph.publisher(String, topic, qos.FAST_INPUT)
    send(first, second)
    recorder.kill()
    recorder.wait()
    graph.node.destroy_publisher(first)
    start_recorder(graph, short_files)
    graph.printed("goes on in a new file")
    third = graph.publisher(String, topic, qos.LATCHED)
    send(second, third)
    graph.node.destroy_publisher(second)
    send(third)
    graph.ends_cleanly()

    assert len(list(folder.glob("*.mcap"))) >= 3
    assert sorted(text for text in recorded(graph, topic) if text.startswith("number")) == sorted(sent)
    warnings = []
    bag = Bag(folder, warnings.append)
    assert (warnings, bag.cut) == ([], False)
    assert read_by_rosbags(folder) == {name: about.msgcount for name, about in bag.topics.items()}
    tree = yaml.safe_load((folder / "metadata.yaml").read_text())["rosbag2_bagfile_information"]
    assert len(tree["topics_with_message_count"]) == len(bag.topics)


@pytest.mark.parametrize("prelude", ["", STAMPED_WHEN_TAKEN], ids=["stamped on arrival", "stamped when taken"])
@pytest.mark.realtime
def test_times_are_on_the_recorders_clock_and_keep_their_spacing(graph, prelude):
    if not shutil.which("cc"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("a skewed clock needs a C compiler")
    source, clock = Path(__file__).parents[1] / "skewed_clock.c", graph.folder / "clock.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-DCLOCK_AHEAD=7", source, "-o", clock], check=True)
    sender = graph.start("env", f"LD_PRELOAD={clock}", sys.executable, "-c", SENDER)
    start_recorder(graph, prelude)
    graph.until(lambda: not graph.wait(1) and len(recorded(graph, "/avatar/command")) > 300)
    sender.kill()
    sender.wait()
    graph.ends_cleanly()
    rows = [(stamp, int(message.data)) for _, stamp, message in Bag(graph.folder / "run").messages("/avatar/command")]
    stamps, monotonic = np.array(rows).T
    delays = (stamps - monotonic - (time.time_ns() - time.monotonic_ns())) / 1e9
    assert abs(np.median(delays)) < 0.05
    assert np.percentile(abs(np.diff(delays)), 75) < 0.003  # Messages that shared a time would be off by 0.01.


def test_a_recorder_that_comes_after_the_opening_says_so(graph):
    poses = graph.node.create_publisher(AvatarPose, "pose", qos.STREAM)
    for _ in range(40):
        poses.publish(AvatarPose())
    start_recorder(graph)
    graph.until(poses.get_subscription_count)
    graph.wait(1)
    graph.node.create_timer(0.05, lambda: poses.publish(AvatarPose()))
    assert int(graph.printed(r"lacks its first (\d+) poses")[1]) >= 40
    graph.ends_cleanly()


def test_a_node_that_gives_up_waiting_for_the_recorder_says_so(graph):
    impatient = "import ball_ros.node; ball_ros.node.LONGEST_WAIT = 0.5"
    start_node(graph, "ball_view.nodes.avatar_publisher:AvatarPublisher", "-p", "recorded:=true", prelude=impatient)
    graph.printed("the recorder has not subscribed to .*/avatar/joint_states")
    graph.ends_cleanly()


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ([], ["/avatar/cmd_vel", "/avatar/remapped/joint_states"]),
        (["original_topics:=true"], ["/cmd_vel", "/joint_states"]),
    ],
)
def test_a_replay_reaches_a_robots_topics_only_when_asked(graph, arguments, names):
    kinds = {
        "/cmd_vel": (Twist, "geometry_msgs/msg/Twist"),
        "/joint_states": (JointState, "sensor_msgs/msg/JointState"),
    }
    messages = [
        (Topic(name, kind, "", "", []), START + number * STEP, serialize_message(message_type()))
        for number in range(10)
        for name, (message_type, kind) in kinds.items()
    ]
    record(
        graph.folder / "run", messages, arguments="remap:=cmd_vel:=/cmd_vel,robot/measured_joint_states:=/joint_states"
    )
    heard = [graph.record(message_type, name) for name, (message_type, _) in zip(names, kinds.values())]
    graph.launch("replay", "bag:=run", "loop:=true", *arguments)
    graph.until(lambda: all(heard))
    assert [name for name in kinds if graph.node.count_publishers(name)] == [name for name in kinds if name in names]
    graph.publisher(PlaybackControl, "playback_control").publish(PlaybackControl(value=float("nan")))
    graph.printed("its value must be a finite number")
    graph.ends_cleanly()


def test_a_ros1_bag_replays_where_its_types_exist(graph):
    samples, markers = graph.record(Imu, "/imu"), graph.record(Marker, "/marker", qos.LATCHED)
    graph.launch("replay", f"bag:={write_ros1_bag(graph.folder / 'old.bag')}", "speed:=4")
    graph.ends_cleanly(stop=None)
    graph.until(lambda: len(samples) == 50 and markers)
    assert [sample.linear_acceleration.x for sample in samples] == list(range(50))
    assert markers[0].text == "goal"
    assert "/log is left out" in graph.output


def test_a_ros1_bag_feeds_the_scene(graph):
    samples = graph.record(Imu, "imu/data_raw")
    graph.launch("juggle", f"sensor:={write_ros1_bag(graph.folder / 'old.bag')}")
    graph.until(lambda: len(samples) > 20)
    assert set(np.diff([sample.linear_acceleration.x for sample in samples])) == {1}
    assert abs(stamp_of(samples[-1]) / 1e9 - time.time()) < 5
    graph.ends_cleanly()
