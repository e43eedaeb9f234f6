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

from ball_bringup.scenes import Launch, NodePlan
from ball_motion.errors import BallError
from ball_ros.process import BAD_INPUT, STOP_SIGNALS

GRACE_SECONDS = 8.0
MOST_DEATHS_A_MINUTE = 5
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
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
        "RCUTILS_CONSOLE_OUTPUT_FORMAT": "[{name}] {message}",
        **os.environ,
        **launch.environment,
    }
    signal.pthread_sigmask(signal.SIG_BLOCK, {*STOP_SIGNALS, signal.SIGCHLD})
    children: dict[str, subprocess.Popen[bytes]] = {}
    commands, nodes, deaths = _commands(launch), {node.name: node for node in launch.nodes}, dict[str, list[float]]()

    def start(name: str) -> None:
        children[name] = _start(commands[name], environment, nodes.get(name))

    def restarted(name: str, status: int) -> bool:
        deaths[name] = [*(death for death in deaths.get(name, ()) if death > time.monotonic() - 60), time.monotonic()]
        if name not in nodes or nodes[name].ends_scene(status) or len(deaths[name]) > MOST_DEATHS_A_MINUTE:
            return False
        print(f"ball: {name} ended with status {status}, and is started again", file=sys.stderr)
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
            print(f"ball: {name} ended with status {status}", file=sys.stderr)
    return 0 if not failed else BAD_INPUT if BAD_INPUT in failed.values() else 1


def _commands(launch: Launch) -> dict[str, list[str]]:
    def ros_arguments(parameters: dict[str, Any], namespace: str = launch.namespace) -> list[str]:
        words = ["--ros-args", "--disable-external-lib-logs", "-r", f"__ns:={namespace}"]
        words += [word for topic, other in launch.remappings.items() for word in ("-r", f"{topic}:={other}")]
        words += ["--params-file", launch.params_file] if launch.params_file else []
        for name, value in ({"use_sim_time": launch.use_sim_time} | parameters).items():
            words += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]  # Quoted, so that text stays text.
        return words

    commands = {
        n.name: [
            sys.executable,
            "-P",
            "-m",
            "ball_ros",
            n.target,
            *ros_arguments(n.parameters, n.namespace(launch.namespace)),
        ]
        for n in launch.nodes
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
        if node and "terminal" in node.parameters:
            os.setsid()
        else:
            os.setpgid(0, 0)
        os.nice(node.niceness if node else 0)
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
