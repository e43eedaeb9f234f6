"""The launcher's child processes.

A node is forked from the launcher, which has by then imported what all nodes need. A new Python for each would
spend most of a second on the same imports. DDS starts only in the child, since its threads would not survive a fork.
"""

import ctypes
import gc
import importlib
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from multiprocessing.process import BaseProcess

from setproctitle import setproctitle

from ball_bringup.scenes import NodePlan
from ball_ros import process

SHARED_MODULES = ("ball_ros.node", "ball_msgs.action", "ball_msgs.srv", "ball_character", "sensor_msgs.msg")
_PR_SET_PDEATHSIG = 1


def import_shared_modules() -> None:
    for name in SHARED_MODULES:
        importlib.import_module(name)
    gc.freeze()  # A child's collector would otherwise walk through all of it, and so copy it.


def start_node(node: NodePlan, path: str, ros_arguments: list[str], environment: dict[str, str]) -> BaseProcess:
    """`ps` shows it by its class and its `path` on the graph. It starts with the stop signals held back."""

    def run() -> None:
        # Desktop Linux weighs niceness only within a session. But a group in the background may not read the terminal.
        if node.declaration.reads_terminal:
            os.setsid()
        else:
            os.setpgid(0, 0)
        os.nice(node.declaration.niceness)
        signal.pthread_sigmask(signal.SIG_SETMASK, process.STOP_SIGNALS)
        sys.argv = [node.name, *ros_arguments]
        process.run(node.declaration.target)

    class_name = node.declaration.target.partition(":")[2]
    return _fork(run, f"ball_ros {class_name} {path}", environment)


def start_program(command: list[str], environment: dict[str, str]) -> BaseProcess:
    def run() -> None:
        os.setpgid(0, 0)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        os.execvp(command[0], command)

    return _fork(run, command[0], environment)


def _fork(run: Callable[[], None], title: str, environment: dict[str, str]) -> BaseProcess:
    """The child reads no input, and is told to stop if the launcher dies."""

    def begin() -> None:
        os.environ["SPT_NOENV"] = "1"  # Or the title would be written over what /proc shows of the environment.
        setproctitle(title)
        os.environ.update(environment)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
        run()

    child = multiprocessing.get_context("fork").Process(target=begin, name=title)
    child.start()
    return child
