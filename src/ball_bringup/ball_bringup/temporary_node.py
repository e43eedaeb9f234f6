"""A node that lets a command talk to a running graph, and lasts only as long as that visit."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ball_bringup import network
from ball_bringup.launcher import require_ros
from ball_bringup.scenes import CONFIG


class Visit:
    def __init__(self, node: Any, executor: Any) -> None:
        self.node = node
        self._executor = executor

    def collect(self, kind: Any, topic: str, profile: Any) -> list[Any]:
        messages: list[Any] = []
        self.node.create_subscription(kind, topic, messages.append, profile)
        return messages

    def wait(self, condition: Callable[[], object], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not condition() and time.monotonic() < deadline:
            self._executor.spin_once(0.05)
        return bool(condition())


@contextmanager
def visiting(name: str, namespace: str) -> Iterator[Visit]:
    require_ros()
    os.environ.update(network.local_unless_set(os.environ))
    os.environ.update(network.dds_profile(CONFIG))
    import rclpy
    from rclpy.executors import SingleThreadedExecutor
    from rclpy.signals import SignalHandlerOptions

    context = rclpy.Context()
    rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node(name, namespace=namespace, context=context)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    try:
        yield Visit(node, executor)
    finally:
        executor.shutdown()
        node.destroy_node()
        context.shutdown()
