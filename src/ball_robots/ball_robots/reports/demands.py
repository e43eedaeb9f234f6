"""What a take demands of a robot in each frame, against what is still good. Slowing the take may lessen these."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES
from ball_robots.reports.dynamics import Loads
from ball_robots.retargeter import Retargeter
from ball_robots.trace import Trace


class Bound(NamedTuple):
    """A result is poor if a value is over the `limit` for more than a `share` of the time."""

    limit: float
    share: float


BOUNDS = {
    "hands": Bound(limit=0.05, share=0.1),  # Metres. A palm that is further off misses a small ball.
    "feet": Bound(limit=0.05, share=0.1),  # Metres, likewise.
    "forearms": Bound(limit=np.radians(20), share=0.5),  # A brief swing is harmless, but a lasting one is another pose.
    "torque": Bound(limit=1.0, share=0.01),  # In efforts. The share lets a lone spike pass.
    "balance": Bound(limit=0.01, share=0.05),  # Metres outside the soles, whose edges are known about that well.
}
SATURATION = Bound(limit=0.99, share=0.2)
"""In top speeds. That is no fault in itself, but a robot that is so often at top speed gains from a slower take."""


@dataclass(frozen=True, eq=False)
class Demand:
    """The `values` (frames,) of one of the BOUNDS."""

    values: Array
    bound: Bound

    @property
    def is_over(self) -> Array:
        return self.values > self.bound.limit

    @property
    def share_over(self) -> float:
        return float(self.is_over.mean())

    @property
    def excess(self) -> Array:
        """By how many times the limit each frame is over it."""
        return np.maximum(self.values / self.bound.limit - 1, 0)

    @property
    def is_poor(self) -> bool:
        return self.share_over > self.bound.share


def demands_of(retargeter: Retargeter, trace: Trace, loads: Loads | None) -> dict[str, Demand]:
    """Return those that apply to this robot. Each is that of the worst hand, foot or joint in each frame."""
    columns = {"hands": trace.hand_errors, "feet": trace.foot_errors, "forearms": forearm_errors(trace)}
    if loads:
        columns["torque"] = effort_shares(retargeter, loads)
    if loads and trace.has_feet:
        columns["balance"] = loads.outside[:, None]
    return {name: Demand(values.max(axis=1), BOUNDS[name]) for name, values in columns.items() if values.size}


def forearm_errors(trace: Trace) -> Array:
    """Return the radians (frames, elbows) between the robot's forearms and the avatar's."""
    if not trace.forearms.size:
        return np.zeros((len(trace.take), 0))
    take = trace.take
    wanted = np.stack([take.position(f"{side}_wrist") - take.position(f"{side}_elbow") for side in SIDES], axis=1)
    if not trace.has_feet:  # The robot stands still, however the avatar turns.
        world_to_body = rot.about(rot.UP, -rot.heading(take.rotations[:, 0]))
        wanted = rot.rotate(world_to_body[:, None], wanted)
    return np.arccos(np.clip(rot.dot(rot.unit(wanted), rot.unit(trace.forearms)), -1, 1))


def top_speed_shares(retargeter: Retargeter, trace: Trace) -> Array:
    """Return the speeds (frames, joints) of the joints that are moved, as shares of their top speeds."""
    free = retargeter.body.solver.free
    return trace.joint_speeds[:, free] / [retargeter.urdf.moving[index].speed for index in free]


def rated_joints(retargeter: Retargeter) -> list[int]:
    """Return the indices, among the URDF's moving joints, of those that are moved and state an effort."""
    return [index for index in retargeter.body.solver.free.tolist() if retargeter.urdf.moving[index].effort]


def effort_shares(retargeter: Retargeter, loads: Loads) -> Array:
    """Return the torques (frames, rated joints) as shares of the efforts."""
    rated = rated_joints(retargeter)
    return abs(loads.torques[:, rated]) / [retargeter.urdf.moving[index].effort for index in rated]
