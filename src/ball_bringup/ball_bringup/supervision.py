"""What both launchers do for a running scene: keep its namespace to it, and start again the nodes that die."""

import errno
import hashlib
import socket
import sys
import time
from collections import Counter
from collections.abc import Callable, Mapping

from ball_bringup.scenes import Launch, NodePlan
from ball_motion.errors import BallError

MOST_RESTARTS = 5
STEADY_SECONDS = 60.0
"""A node that has run for this long was well, so its earlier deaths are forgotten."""


class Supervisor:
    """It holds the namespace for as long as it lives. `environment` is the one that the nodes get."""

    def __init__(
        self, launch: Launch, environment: Mapping[str, str], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._clock = clock
        self._began = {node.name: clock() for node in launch.nodes}
        self._deaths: Counter[str] = Counter()
        if any(node.declaration.owns_time for node in launch.nodes):
            self._claim = _claim(launch.namespace, environment.get("ROS_DOMAIN_ID") or "0")

    def restarts(self, node: NodePlan, status: int) -> bool:
        """Whether a node that has just ended is to be started again. If not, the scene ends."""
        if node.ends_scene(status):
            return False
        if self._clock() > self._began[node.name] + STEADY_SECONDS:
            self._deaths[node.name] = 0
        self._began[node.name] = self._clock()
        self._deaths[node.name] += 1
        if self._deaths[node.name] > MOST_RESTARTS:
            say(f"{node.name} keeps dying, so the scene ends; its last words are above, and `ball doctor` may say why")
            return False
        say(f"{node.name} ended with status {status}, and is started again")
        return True


def say(text: str) -> None:
    print(f"ball: {text}", file=sys.stderr, flush=True)


def _claim(namespace: str, domain: str) -> socket.socket | None:
    """Claim a namespace by one of Linux's abstract socket names.

    Such a name is freed however its holder ends, and nobody listens on it.

    A twin on another machine is noticed by the animators instead.
    """
    if sys.platform != "linux":
        return None
    key = hashlib.sha256(f"{domain} {namespace}".encode()).hexdigest()
    claim = socket.socket(socket.AF_UNIX)
    try:
        claim.bind(f"\0ball/{key}")
    except OSError as error:
        claim.close()
        if error.errno != errno.EADDRINUSE:
            raise
        raise BallError(
            f"a scene is running under {namespace} already; stop it, or give this one its own, as namespace:=second"
        ) from None
    return claim
