"""A real graph in other processes, and a node in this one that talks to it."""

import contextlib
import os
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import Imu

from ball_ros import qos
from ball_ros.convert import filled, nanoseconds, to_stamp

PATIENCE = float(os.environ.get("BALL_TEST_PATIENCE", 90))


def stamp_of(message):
    return nanoseconds(message.header.stamp)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def perform_stroke(publisher, stroke, clock=None):
    """Publish it in real time, between rests, stamped from a `clock` in seconds or from now."""
    began, step = time.time(), stroke.times[1]
    for place, values in enumerate(np.pad(stroke.accelerations, ((round(0.9 / step),) * 2, (0, 0)), "edge")):
        time.sleep(max(began + place * step - time.time(), 0))
        imu = Imu()
        imu.header.stamp = to_stamp(0, (clock or began) + place * step)
        filled(imu.linear_acceleration, values)
        publisher.publish(imu)


def call(graph, kind, name, **fields):
    client = graph.node.create_client(kind, name)
    graph.until(client.service_is_ready)
    graph.wait(0.3)
    future = client.call_async(kind.Request(**fields))
    graph.until(future.done)
    return future.result()


class Graph:
    def __init__(self, domain, folder):
        self.environment = {**os.environ, "ROS_DOMAIN_ID": str(domain), "BALL_TEST_RUN": str(folder)}
        self.folder, self.started, self.process = folder, [], None
        self.context = rclpy.Context()
        rclpy.init(context=self.context, domain_id=domain, signal_handler_options=SignalHandlerOptions.NO)
        self.node = rclpy.create_node("test", namespace="avatar", context=self.context)
        self.executor = SingleThreadedExecutor(context=self.context)
        self.executor.add_node(self.node)

    def start(self, *command, **options):
        with (self.folder / "output.txt").open("a") as output:
            words = [str(word) for word in command]
            self.process = subprocess.Popen(
                words, env=self.environment, stdout=output, stderr=output, cwd=self.folder, **options
            )
        self.started.append(self.process)
        return self.process

    def launch(self, scene, *arguments, **options):
        return self.start(sys.executable, "-m", "ball_bringup", "launch", scene, "viewer:=none", *arguments, **options)

    @property
    def output(self):
        return (self.folder / "output.txt").read_text()

    def printed(self, pattern):
        return self.until(lambda: re.search(pattern, self.output))

    def record(self, kind, topic, profile=qos.STREAM):
        messages = []
        self.node.create_subscription(kind, topic, messages.append, profile)
        return messages

    def publisher(self, kind, topic, profile=qos.STREAM):
        """Once a listener has matched it, and has had time to match it back."""
        publisher = self.node.create_publisher(kind, topic, profile)
        self.until(publisher.get_subscription_count)
        self.wait(0.5)
        return publisher

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, f"waited in vain; the graph said:\n{self.output}"
            self.executor.spin_once(0.02)
        return result

    def wait(self, seconds):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def processes(self):
        """The id and command line of every process that this graph began."""
        found = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if f"BALL_TEST_RUN={self.folder}\0".encode() in (folder / "environ").read_bytes():
                    found[int(folder.name)] = (folder / "cmdline").read_text().replace("\0", " ")
        return found

    def megabytes(self, process):
        return int(Path(f"/proc/{process}/status").read_text().split("VmRSS:")[1].split()[0]) / 1024

    def stall(self, seconds):
        """Stop every process for a while, as a laptop's sleep does."""
        stopped = list(self.processes())
        for process in stopped:
            os.kill(process, signal.SIGSTOP)
        self.wait(seconds)
        for process in stopped:
            os.kill(process, signal.SIGCONT)

    def kill_all(self):
        def none_is_left():
            """Kill those that are, since the launcher may have started a node again before it died."""
            left = self.processes()
            for process in sorted(left, reverse=True):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(process, signal.SIGKILL)
            return self.process.poll() is not None and not left

        self.until(none_is_left)

    def ends_cleanly(self, stop=signal.SIGINT):
        if stop:
            self.process.send_signal(stop)
        self.until(lambda: self.process.poll() is not None)
        assert self.process.returncode == 0, self.output
        assert "Traceback" not in self.output
        assert not self.processes()

    def close(self):
        for process in self.started:
            process.terminate()
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()
        self.executor.shutdown()
        self.node.destroy_node()
        self.context.shutdown()
