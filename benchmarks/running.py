"""The live graph. `running.py rates | against CHECKOUT | avatars | restarts | stops TIMES | soak SECONDS`."""

import os
import random
import signal
import sys
import tempfile
import time
from pathlib import Path

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

import numpy as np
from ball_msgs.msg import AnimatorState, AvatarPose, BallStates, Move, Push
from geometry_msgs.msg import Vector3
from rclpy.serialization import deserialize_message

from ball_bringup.network import dds_profile
from ball_bringup.scenes import CONFIG
from ball_ros import qos
from live import Graph, stamp_of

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


def against(graph: Graph, checkout: str) -> None:
    """The CPU of `juggle` beside that of another checkout's. Both run at once, so that they meet the same machine."""
    other = Graph(int(graph.environment["ROS_DOMAIN_ID"]) + 1, Path(tempfile.mkdtemp(dir=graph.folder)))
    other.environment["PYTHONPATH"] = os.pathsep.join(
        str(setup.parent) for setup in Path(checkout).glob("src/*/setup.py")
    )
    try:
        for rate in (60, 120):
            for each in (graph, other):
                each.launch("juggle", f"rate:={rate}")
            for each in (graph, other):
                pose_stamps(each, ["pose"], 3)
            before = np.array([cpu_seconds(graph), cpu_seconds(other)])
            time.sleep(20)
            ours, theirs = (np.array([cpu_seconds(graph), cpu_seconds(other)]) - before) / 20
            for each in (graph, other):
                each.ends_cleanly()
            print(f"{rate} Hz: {ours:.0%} of a core against {theirs:.0%}, a ratio of {ours / theirs:.2f}", flush=True)
    finally:
        other.close()


def avatars(graph: Graph) -> None:
    for name in "abcd":
        graph.launch("juggle", f"namespace:={name}")
    pose_stamps(graph, topics := [f"/{name}/pose" for name in "abcd"], 6)
    print("four avatars:", *(f"{len(stamps) / 8:.1f}" for stamps in pose_stamps(graph, topics, 8)), "poses/s")


def restarts(graph: Graph) -> None:
    launcher = graph.launch("juggle", "viewer:=web")
    pose_stamps(graph, ["pose"], 3)

    def on_graph() -> set[bytes]:
        return {bytes(one.endpoint_gid) for one in graph.node.get_publishers_info_by_topic("/diagnostics")}

    victims = graph.processes().keys() - {launcher.pid}
    graph.until(lambda: len(on_graph()) == len(victims))
    for victim in victims:
        name, known, began = graph.processes()[victim].split()[1], on_graph(), time.monotonic()
        os.kill(victim, signal.SIGKILL)
        graph.until(lambda known=known: on_graph() - known)
        print(f"{name} is back on the graph in {time.monotonic() - began:.1f} s", flush=True)
        graph.wait(1)


def stops(graph: Graph, times: str) -> None:
    for number in range(int(times)):
        graph.launch(random.choice(["juggle", "hands", "spar", "touch"]))
        time.sleep(random.uniform(0.15, 2.5))
        graph.ends_cleanly((signal.SIGINT, signal.SIGTERM)[number % 2])
    print(f"{times} stops left no traceback and no process")


def soak(graph: Graph, seconds: str) -> None:
    poses, balls = graph.record(AvatarPose, "pose", qos.NEWEST), graph.record(BallStates, "ball_states", qos.NEWEST)
    graph.launch("juggle")
    moves, pushes, sizes = graph.publisher(Move, "move"), graph.publisher(Push, "push"), []
    states, furthest = graph.record(AnimatorState, "animator_state", qos.LATCHED), {"playing": 0.0, "pushed": 0.0}
    began = time.monotonic()
    while time.monotonic() < began + float(seconds):
        moves.publish(Move(name=random.choice(["heel", "instep", "inside", "outside"]), power=random.uniform(0.5, 2)))
        if random.random() < 0.2:
            x, y = np.random.default_rng().normal(0, random.choice([6, 50, 150]), 2)
            pushes.publish(Push(joint=random.choice(["chest", "head", "l_hip", "r_hand"]), impulse=Vector3(x=x, y=y)))
        time.sleep(2.5)
        graph.wait(0.3)
        places = [*np.ravel([pose.positions for pose in poses]), *(s.balls[0].pose.position.z for s in balls)]
        assert np.isfinite(places).all()
        stage = "pushed" if states and states[-1].source == AnimatorState.RESPONSE else "playing"
        furthest[stage] = max([furthest[stage], *(np.hypot(*pose.positions[:2]) for pose in poses[-1:])])
        sizes.append(sum(map(graph.megabytes, graph.processes())))
        poses.clear()
        balls.clear()
    print(
        "MB at each sixth:",
        *(f"{part[-1]:.0f}" for part in np.array_split(sizes, 6)),
        *(f"; {stage}: at most {metres:.1f} m out" for stage, metres in furthest.items()),
    )
    graph.ends_cleanly()
    print("restarts:", graph.output.count("started again"))


if __name__ == "__main__":
    os.environ.update(dds_profile(CONFIG))  # This process finds the nodes as soon as they find each other.
    with tempfile.TemporaryDirectory() as folder:
        graph = Graph(random.randrange(10, 20), Path(folder))
        try:
            {f.__name__: f for f in (rates, against, avatars, restarts, stops, soak)}[sys.argv[1]](graph, *sys.argv[2:])
        finally:
            graph.close()
