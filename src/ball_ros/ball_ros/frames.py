"""Points from one frame to another, by TF. PyPI has no tf2_ros. All times are nanoseconds."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from geometry_msgs.msg import Transform
from tf2_msgs.msg import TFMessage

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_ros import qos
from ball_ros.convert import nanoseconds, to_array, to_rotation
from ball_ros.node import BallNode

HISTORY = 300
"""Transforms that are kept of a moving frame. At 1 kHz they still reach back to a late camera's stamp."""


class _Sample(NamedTuple):
    stamp: int
    parent: str
    child_to_parent: Transform


class Frames:
    """It listens to `/tf` and `/tf_static`. A frame moves evenly between two transforms, and stays after the last."""

    def __init__(self, node: BallNode) -> None:
        self._histories: dict[str, deque[_Sample]] = {}
        node.listen(TFMessage, "/tf", partial(self._take, is_static=False))
        node.listen(TFMessage, "/tf_static", partial(self._take, is_static=True), qos.STATIC)

    def express(self, point: Array, stamp: int, *, source: str, target: str) -> Array | None:
        """Return a point of the frame `source` in the frame `target`, or None if TF does not join the two."""
        from_source = list(self._ancestry(source))
        from_target = list(self._ancestry(target))
        shared = next((frame for frame in from_source if frame in from_target), None)
        if shared is None:
            return None
        for frame in from_source[: from_source.index(shared)]:
            position, rotation = self._pose_in_parent(frame, stamp)
            point = position + rot.rotate(rotation, point)
        for frame in reversed(from_target[: from_target.index(shared)]):
            position, rotation = self._pose_in_parent(frame, stamp)
            point = rot.unrotate(rotation, point - position)
        return point

    def _take(self, message: TFMessage, *, is_static: bool) -> None:
        for frame in message.transforms:
            sample = _Sample(nanoseconds(frame.header.stamp), frame.header.frame_id.lstrip("/"), frame.transform)
            history = self._histories.setdefault(frame.child_frame_id.lstrip("/"), deque(maxlen=HISTORY))
            goes_on = history and history[-1].parent == sample.parent and history[-1].stamp < sample.stamp
            if is_static or not goes_on:
                history.clear()
            history.append(sample)

    def _ancestry(self, frame: str) -> Iterator[str]:
        """Yield the frame and those above it. The count is bounded, since a faulty tree may have a loop."""
        frame = frame.lstrip("/")
        for _ in range(len(self._histories) + 1):
            yield frame
            if frame not in self._histories:
                return
            frame = self._histories[frame][-1].parent

    def _pose_in_parent(self, frame: str, stamp: int) -> tuple[Array, Array]:
        history = self._histories[frame]
        index = bisect_left(history, stamp, key=lambda sample: sample.stamp)
        if index in (0, len(history)):
            return _pose_of(history[max(index - 1, 0)])
        before = history[index - 1]
        after = history[index]
        share = (stamp - before.stamp) / (after.stamp - before.stamp)
        first_position, first_rotation = _pose_of(before)
        last_position, last_rotation = _pose_of(after)
        position = first_position + share * (last_position - first_position)
        return position, rot.blend(first_rotation, last_rotation, share)


def _pose_of(sample: _Sample) -> tuple[Array, Array]:
    return to_array(sample.child_to_parent.translation), to_rotation(sample.child_to_parent.rotation)
