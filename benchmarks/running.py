"""The live graph's speed, and how it bears faults.

`running.py rates | against CHECKOUT | avatars | one_core | flood | restarts | stops TIMES | soak SECONDS`

The last three take a scene and its arguments at the end, such as `soak 1800 keepup robot:=panda`.
"""

import os
import random
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

import numpy as np
import yaml
from ball_msgs.msg import AvatarPose, BallStates, Push
from exercises import exercise
from geometry_msgs.msg import Vector3
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import JointState
from tf2_msgs.msg import TFMessage

from ball_bringup.network import dds_profile
from ball_bringup.scenes import CONFIG
from ball_ros import qos
from live import Graph, free_port, stamp_of

COMPARED_SECONDS = 12
FLOOD_RATE = 2000
BARE_TIMER = """
import sys, time, numpy
step, ticks = 1 / float(sys.argv[1]), [time.monotonic()]
for number in range(1, round(10 / step)):
    time.sleep(max(ticks[0] + number * step - time.monotonic(), 0))
    ticks.append(time.monotonic())
print("floor", 1e3 * numpy.percentile(numpy.array(ticks) - ticks[0] - numpy.arange(len(ticks)) * step, 99))
"""


def cpu_seconds(graph: Graph) -> float:
    fields = [Path(f"/proc/{number}/stat").read_text().rpartition(")")[2].split() for number in graph.processes()]
    return sum(int(own[11]) + int(own[12]) for own in fields) / os.sysconf("SC_CLK_TCK")


def pose_stamps(graph: Graph, topics: list[str], seconds: float) -> list[np.ndarray]:
    """They wait in DDS meanwhile, so that this process adds no load."""
    raw, deep = [[] for _ in topics], qos.QoSProfile(depth=5000)
    taps = [graph.node.create_subscription(AvatarPose, t, own.append, deep, raw=True) for t, own in zip(topics, raw)]
    graph.until(lambda: all(raw))
    time.sleep(seconds)
    end = time.time_ns()
    graph.until(lambda: all(stamp_of(deserialize_message(own[-1], AvatarPose)) > end for own in raw))
    for tap in taps:
        graph.node.destroy_subscription(tap)
    stamps = [np.array([stamp_of(deserialize_message(data, AvatarPose)) - end for data in own]) / 1e9 for own in raw]
    return [own[(own > -seconds) & (own < 0)] for own in stamps]


def rates(graph: Graph) -> None:
    for rate in (60, 120, 240):
        graph.launch("juggle", f"rate:={rate}")
        pose_stamps(graph, ["pose"], 3)
        used, began = cpu_seconds(graph), time.monotonic()
        (stamps,) = pose_stamps(graph, ["pose"], 10)
        share = (cpu_seconds(graph) - used) / (time.monotonic() - began)
        memory = sum(map(graph.megabytes, graph.processes()))
        graph.ends_cleanly()
        # A tick is late against the grid of the timer, which keeps its phase when it misses one.
        phase = np.angle(np.exp(2j * np.pi * rate * stamps).mean()) / (2 * np.pi * rate)
        late = 1e3 * ((stamps - phase + 0.001) % (1 / rate) - 0.001)
        print(
            f"{rate} Hz: {len(stamps) / 10:.1f} poses/s, 99 % under {np.percentile(late, 99):.1f} ms late, "
            f"{share:.0%} of a core, {memory:.0f} MB",
            flush=True,
        )
    graph.start(sys.executable, "-c", BARE_TIMER, 120).wait()
    print(f"a bare Python timer at 120 Hz: 99 % under {float(graph.output.split()[-1]):.1f} ms late")


def against(graph: Graph, checkout: str, *rates: str) -> None:
    """The CPU of `juggle` beside that of another checkout's. Both run at once, so that they meet the same machine."""
    other = Graph(int(graph.environment["ROS_DOMAIN_ID"]) + 1, Path(tempfile.mkdtemp(dir=graph.folder)))
    other.environment["PYTHONPATH"] = os.pathsep.join(
        str(setup.parent) for setup in Path(checkout).glob("src/*/setup.py")
    )
    both = graph, other

    def compare(title: str) -> None:
        before = np.array([cpu_seconds(each) for each in both])
        time.sleep(COMPARED_SECONDS)
        ours, theirs = (np.array([cpu_seconds(each) for each in both]) - before) / COMPARED_SECONDS
        poses = " against ".join(f"{len(pose_stamps(each, ['pose'], 1)[0])}" for each in both)
        shares = f"{ours:.0%} of a core against {theirs:.0%}"
        print(f"{title}: {shares}, a ratio of {ours / theirs:.2f}; {poses} poses/s", flush=True)

    try:
        for rate in rates or ("60", "120"):
            for each in both:
                each.launch("juggle", f"rate:={rate}")
            for each in both:
                pose_stamps(each, ["pose"], 2)
            compare(f"{rate} Hz")
            with listening(graph), listening(other):
                compare(f"{rate} Hz, with a subscriber to joint_states, ball_states and TF")
            for each in both:
                each.ends_cleanly()
    finally:
        other.close()


@contextmanager
def listening(graph: Graph) -> Iterator[None]:
    """A node does not make what nobody subscribes to."""
    topics = {"joint_states": JointState, "ball_states": BallStates, "/tf": TFMessage}
    heard = {topic: [] for topic in topics}
    taps = [
        graph.node.create_subscription(kind, topic, heard[topic].append, qos.NEWEST, raw=True)
        for topic, kind in topics.items()
    ]
    graph.until(lambda: all(heard.values()))
    yield
    for tap in taps:
        graph.node.destroy_subscription(tap)


def one_core(graph: Graph) -> None:
    """`play` with a second player and ball, with every node held to one core."""
    scene = yaml.safe_load((CONFIG / "scenes" / "play.yaml").read_text())
    scene["players"]["two"] = scene["players"]["player"] | {"at": [0, 5]}
    scene["balls"].append({"kind": "football", "at": [2, 5]})
    path = graph.folder / "play_for_two.yaml"
    path.write_text(yaml.safe_dump(scene, sort_keys=False))
    core = max(os.sched_getaffinity(0))
    graph.launch(path, "sensor:=demo,demo", preexec_fn=lambda: os.sched_setaffinity(0, {core}))
    topics = ["pose", "two/pose"]
    pose_stamps(graph, topics, 5)
    with listening(graph):
        print("two players on one core:", pace(graph, topics, 25))


def flood(graph: Graph) -> None:
    """Light pushes make the avatar flinch as it plays, and hard ones keep it falling."""
    graph.launch("juggle", "sensor:=none")
    pushes = graph.publisher(Push, "push")
    pose_stamps(graph, ["pose"], 3)
    print("no pushes:", pace(graph, ["pose"], 5), flush=True)

    def send(impulse: float, end: float) -> None:
        for due in np.arange(time.monotonic(), end, 1 / FLOOD_RATE):
            time.sleep(max(due - time.monotonic(), 0))
            pushes.publish(Push(joint="chest", impulse=Vector3(x=random.gauss(0, impulse), y=random.gauss(0, impulse))))

    for impulse in (1, 10, 100):
        sender = Thread(target=send, args=(impulse, time.monotonic() + 7))
        sender.start()
        time.sleep(1)
        print(f"{FLOOD_RATE} pushes a second of about {impulse} N s:", pace(graph, ["pose"], 5), flush=True)
        sender.join()
    graph.ends_cleanly()


def pace(graph: Graph, topics: list[str], seconds: float) -> str:
    used = cpu_seconds(graph)
    began = time.monotonic()
    stamps = pose_stamps(graph, topics, seconds)
    share = (cpu_seconds(graph) - used) / (time.monotonic() - began)
    rates = " and ".join(f"{len(own) / seconds:.1f}" for own in stamps)
    longest = max(np.diff([-seconds, *own, 0]).max() for own in stamps)
    return f"{rates} poses/s, at most {1e3 * longest:.0f} ms apart, {share:.0%} of a core"


def avatars(graph: Graph) -> None:
    for name in "abcd":
        graph.launch("juggle", f"namespace:={name}")
    pose_stamps(graph, topics := [f"/{name}/pose" for name in "abcd"], 6)
    print("four avatars:", *(f"{len(stamps) / 8:.1f}" for stamps in pose_stamps(graph, topics, 8)), "poses/s")


def restarts(graph: Graph, scene: str = "juggle", *arguments: str) -> None:
    """Kill each node in turn. The scene must play again after each."""
    launcher = graph.launch(scene, "viewer:=web", f"port:={free_port()}", *arguments)
    user = exercise(graph, scene)
    user.wait_for_play()

    def on_graph() -> set[bytes]:
        return {bytes(one.endpoint_gid) for one in graph.node.get_publishers_info_by_topic("/diagnostics")}

    victims = graph.processes().keys() - {launcher.pid}
    graph.until(lambda: len(on_graph()) == len(victims))
    for victim in sorted(victims):
        name = graph.processes()[victim].split()[1]
        known = on_graph()
        began = time.monotonic()
        os.kill(victim, signal.SIGKILL)
        graph.until(lambda known=known: on_graph() - known)
        back = time.monotonic() - began
        user.wait_for_play()
        playing = time.monotonic() - began
        print(f"{name} is back on the graph in {back:.1f} s, and play is seen after {playing:.1f} s", flush=True)
    graph.ends_cleanly()


def stops(graph: Graph, times: str, *launch: str) -> None:
    """Stop a scene at any moment of its start. With none named, it is one of several each time."""
    for number in range(int(times)):
        graph.launch(*(launch or [random.choice(["juggle", "hands", "spar", "touch"])]))
        time.sleep(random.uniform(0.15, 4.0))
        graph.ends_cleanly((signal.SIGINT, signal.SIGTERM)[number % 2])
    print(f"{times} stops left no traceback and no process")


def soak(graph: Graph, seconds: str, scene: str = "juggle", *arguments: str) -> None:
    graph.launch(scene, *arguments)
    user = exercise(graph, scene)
    sizes = []
    end = time.monotonic() + float(seconds)
    while time.monotonic() < end:
        user.disturb()
        time.sleep(2.5)
        graph.wait(0.1)
        user.check()
        sizes.append(sum(map(graph.megabytes, graph.processes())))
    print("MB at each sixth:", *(f"{part[-1]:.0f}" for part in np.array_split(sizes, 6) if len(part)))
    print(user.summary())
    print("restarts:", graph.output.count("started again"), flush=True)
    user.wait_for_play()
    graph.ends_cleanly()


if __name__ == "__main__":
    os.environ.update(dds_profile(CONFIG))  # This process finds the nodes as soon as they find each other.
    with tempfile.TemporaryDirectory() as folder:
        words = sys.argv[1:]
        del sys.argv[1:]  # rclpy would read a scene's arguments as remappings.
        graph = Graph(int(os.environ.get("ROS_DOMAIN_ID", random.randrange(10, 20))), Path(folder))
        try:
            parts = (rates, against, avatars, one_core, flood, restarts, stops, soak)
            {part.__name__: part for part in parts}[words[0]](graph, *words[1:])
        finally:
            graph.close()
