"""A node's process, from start to stop. Import nothing heavy here: a stop can come at any moment."""

import importlib
import json
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable

from ball_ros.deadline import succeed_within

STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
BAD_INPUT = 2
CLOSING_SECONDS = 2
"""Fast DDS 2.14 can spin for ever in `set_listener` if a participant closes just as it hears another one leave."""
LAUNCHER = "BALL_LAUNCHER"
"""The variable with the process id of `ros2 launch`, which leaves its nodes running if it is killed."""


def run(target: str, **parameters: str) -> None:
    """Run the node class `module:Class` until it finishes or is told to stop. Both end with status 0.

    `parameters` hold unless the command line sets them.
    """
    # Every thread inherits this mask, so one thread takes the signals and nothing is interrupted mid-way.
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    stop: list[Callable[[], None]] = [lambda: os._exit(0)]

    def wait_for_stop() -> None:
        signal.sigwait(STOP_SIGNALS)
        stop[-1]()

    def wait_for_end_of(launcher: int) -> None:
        while os.getppid() == launcher:
            time.sleep(0.5)
        stop[-1]()

    threading.Thread(target=wait_for_stop, daemon=True).start()
    if LAUNCHER in os.environ:
        threading.Thread(target=wait_for_end_of, args=[int(os.environ[LAUNCHER])], daemon=True).start()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Our matrices are small, and idle threads spin.

    import rclpy
    from rclpy.signals import SignalHandlerOptions

    from ball_motion.errors import BallError

    module, _, name = target.partition(":")
    node_class = getattr(importlib.import_module(module), name)
    own = [
        word for key, value in parameters.items() for word in ("-p", f"{key}:={json.dumps(value, ensure_ascii=False)}")
    ]
    arguments = [sys.argv[0], "--ros-args", *own, "--", *sys.argv[1:]] if own else sys.argv
    rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    status, node = 0, node_class.__new__(node_class)  # In two steps, so that a node which fails to start has a name.
    try:
        node.__init__()
        stop.append(node.finish)
        node.spin()
        # A device's or a page's thread may still publish, and fail, in the moment until the process ends.
        threading.excepthook = lambda _: None
        logging.disable()
        with node.handle:  # The DDS participant closes at the end of this block, after the node's own last work.
            node.destroy_node()
            sys.stdout.flush()
            succeed_within(CLOSING_SECONDS)
    except BallError as error:
        print(f"{node.get_name()}: {error}", file=sys.stderr)
        status = BAD_INPUT
    rclpy.try_shutdown()
    sys.stdout.flush()
    os._exit(status)  # Tearing the interpreter down under DDS's threads can crash it.
