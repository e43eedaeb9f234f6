"""Starts a scene's processes without ROS's launch system, starts again any that die, and ends them all together."""

import ctypes
import importlib.util
import json
import os
import signal
import subprocess
import sys
import time
from typing import Any

from ball_bringup import network
from ball_bringup.scenes import Launch, NodePlan
from ball_bringup.supervision import Supervisor, say
from ball_motion.errors import BallError
from ball_ros.process import BAD_INPUT, STOP_SIGNALS

GRACE_SECONDS = 8.0
"""How long the nodes may take to end, and a recorder to close its bag, before they are killed."""
SAFE_PATH = ["-P"] if sys.version_info >= (3, 11) else []
"""Python's flag that keeps the files of the working folder from being imported in place of libraries."""
_PR_SET_PDEATHSIG = 1


def require_ros() -> None:
    if not all(importlib.util.find_spec(name) for name in ("rclpy", "ball_msgs")):
        raise BallError(
            "a live scene needs ROS 2: source your installation, or use Linux on x86-64, which has ROS wheels"
        )


def run_launch(launch: Launch) -> int:
    """Until the scene ends or we are told to stop. Gives the exit status."""
    require_ros()
    environment = {
        **network.local_unless_set(os.environ),
        "RCUTILS_CONSOLE_OUTPUT_FORMAT": "[{name}] {message}",
        **os.environ,
        **launch.environment,
    }
    supervisor = Supervisor(launch, environment)
    say(network.audience(environment))
    signal.pthread_sigmask(signal.SIG_BLOCK, {*STOP_SIGNALS, signal.SIGCHLD})
    children: dict[str, subprocess.Popen[bytes]] = {}
    commands = _commands(launch)
    nodes = {node.name: node for node in launch.nodes}

    def start(name: str) -> None:
        children[name] = _start(commands[name], environment, nodes.get(name))

    def restarted(name: str, status: int) -> bool:
        if name not in nodes or not supervisor.restarts(nodes[name], status):
            return False
        start(name)
        return True

    try:
        for name in commands:
            start(name)
        while signal.sigwait({*STOP_SIGNALS, signal.SIGCHLD}) == signal.SIGCHLD:
            ended = {name: child.returncode for name, child in children.items() if child.poll() is not None}
            if not all(restarted(*one) for one in ended.items()):
                break
    finally:
        _stop(list(children.values()))
    failed = {name: child.returncode for name, child in children.items() if child.returncode and name in nodes}
    for name, status in failed.items():
        if status != BAD_INPUT:
            say(f"{name} ended with status {status}")
    if BAD_INPUT in failed.values():
        return BAD_INPUT
    return 1 if failed else 0


def python_arguments(node: NodePlan) -> list[str]:
    """What Python needs to run a node by its class, with no executable."""
    return [*SAFE_PATH, "-m", "ball_ros", node.declaration.target]


def _commands(launch: Launch) -> dict[str, list[str]]:
    def ros_arguments(parameters: dict[str, Any], node: NodePlan | None = None) -> list[str]:
        namespace = node.namespace(launch.namespace) if node else launch.namespace
        words = ["--ros-args", "--disable-external-lib-logs", "-r", f"__ns:={namespace}"]
        words += [word for topic, other in launch.remappings_of(node).items() for word in ("-r", f"{topic}:={other}")]
        words += ["--params-file", launch.params_file] if launch.params_file else []
        for name, value in ({"use_sim_time": launch.use_sim_time} | parameters).items():
            words += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]  # Quoted, so that text stays text.
        return words

    commands = {
        node.name: [
            sys.executable,
            *python_arguments(node),
            *ros_arguments(node.parameters, node),
        ]
        for node in launch.nodes
    }
    if launch.rviz_config:
        commands["rviz"] = ["rviz2", "-d", str(launch.rviz_config), *ros_arguments({})]
    return commands


def _start(command: list[str], environment: dict[str, str], node: NodePlan | None) -> subprocess.Popen[bytes]:
    """In a process group of its own, so that only we signal it. Our nodes start with the stop signals held back."""
    prctl = getattr(ctypes.CDLL(None), "prctl", None)

    def prepare() -> None:
        signal.pthread_sigmask(signal.SIG_SETMASK, STOP_SIGNALS if node else ())
        # Desktop Linux weighs niceness only within a session. But a group in the background may not read the terminal.
        if node and node.declaration.reads_terminal:
            os.setsid()
        else:
            os.setpgid(0, 0)
        os.nice(node.declaration.niceness if node else 0)
        if prctl:
            prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)

    return subprocess.Popen(command, env=environment, preexec_fn=prepare, stdin=subprocess.DEVNULL)


def _stop(children: list[subprocess.Popen[bytes]]) -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for child in children:
        try:
            child.wait(max(deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()
