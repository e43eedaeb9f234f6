"""Starts a scene's processes without ROS's launch system, starts again any that die, and ends them all together."""

import importlib.util
import json
import os
import signal
import time
from multiprocessing.process import BaseProcess

from ball_bringup import network
from ball_bringup.children import import_shared_modules, start_node, start_program
from ball_bringup.scenes import Launch, NodePlan
from ball_bringup.stopping import REMINDER
from ball_bringup.supervision import Supervisor, say
from ball_motion.errors import BallError
from ball_ros.process import BAD_INPUT, STOP_SIGNALS

GRACE_SECONDS = 8.0
"""How long the nodes may take to end, and a recorder to close its bag, before they are killed."""
AWAITED_SIGNALS = {*STOP_SIGNALS, REMINDER, signal.SIGCHLD}


def require_ros() -> None:
    if not all(importlib.util.find_spec(name) for name in ("rclpy", "ball_msgs")):
        raise BallError(
            "a live scene needs ROS 2: source your installation, or use Linux on x86-64, which has ROS wheels"
        )


def run_launch(launch: Launch) -> int:
    """Run the nodes until the scene ends or we are told to stop, and return the exit status."""
    require_ros()
    environment = {
        **network.local_unless_set(os.environ),
        "RCUTILS_CONSOLE_OUTPUT_FORMAT": "[{name}] {message}",
        **os.environ,
        **launch.environment,
    }
    supervisor = Supervisor(launch, environment)
    say(network.audience(environment))
    signal.pthread_sigmask(signal.SIG_BLOCK, AWAITED_SIGNALS)
    import_shared_modules()
    children: dict[str, BaseProcess] = {}
    nodes = {node.name: node for node in launch.nodes}

    def start(node: NodePlan) -> None:
        path = f"{node.namespace(launch.namespace)}/{node.name}"
        children[node.name] = start_node(node, path, _ros_arguments(launch, node), environment)

    def restarted(name: str, status: int) -> bool:
        if name not in nodes or not supervisor.restarts(nodes[name], status):
            return False
        start(nodes[name])
        return True

    try:
        for node in launch.nodes:
            start(node)
        if launch.rviz_config:
            command = ["rviz2", "-d", str(launch.rviz_config), *_ros_arguments(launch, None)]
            children["rviz"] = start_program(command, environment)
        while signal.sigwait(AWAITED_SIGNALS) == signal.SIGCHLD:
            ended = {name: child.exitcode for name, child in children.items() if child.exitcode is not None}
            if not all(restarted(*one) for one in ended.items()):
                break
    finally:
        _stop(list(children.values()))
    failed = {name: child.exitcode for name, child in children.items() if child.exitcode and name in nodes}
    for name, status in failed.items():
        if status != BAD_INPUT:
            say(f"{name} ended with status {status}")
    if BAD_INPUT in failed.values():
        return BAD_INPUT
    return 1 if failed else 0


def _ros_arguments(launch: Launch, node: NodePlan | None) -> list[str]:
    """Return the ROS arguments of one of the scene's nodes, or of RViz."""
    namespace = node.namespace(launch.namespace) if node else launch.namespace
    words = ["--ros-args", "--disable-external-lib-logs", "-r", f"__ns:={namespace}"]
    for topic, other in launch.remappings_of(node).items():
        words += ["-r", f"{topic}:={other}"]
    if launch.params_file:
        words += ["--params-file", launch.params_file]
    parameters = {"use_sim_time": launch.use_sim_time, **(node.parameters if node else {})}
    for name, value in parameters.items():
        words += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]  # Quoted, so that text stays text.
    return words


def _stop(children: list[BaseProcess]) -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for child in children:
        child.join(max(deadline - time.monotonic(), 0))
        child.kill()
        child.join()
