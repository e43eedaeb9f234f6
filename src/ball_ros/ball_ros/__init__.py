"""What every node shares: start and stop, QoS, parameters and message conversion.

A node of your own can stand on `BallNode`, and be started by `run`. They load rclpy, so each is imported when first
used.
"""

import importlib
from typing import Any

_MODULES = {"BadMessageError": "errors", "BallNode": "node", "PoseCodec": "convert", "run": "process"}
__all__ = ["BadMessageError", "BallNode", "PoseCodec", "run"]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
