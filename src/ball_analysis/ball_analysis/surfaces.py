"""Where on a foot, knee or head a falling ball can land."""

from dataclasses import dataclass

import numpy as np

from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take


@dataclass(frozen=True, eq=False)
class Surface:
    """In a joint's frame: the centre `grip` of a ball that touches the body, and the `normal` there.

    `distance` is from that centre to the axis of the capsule that it touches, and `nearest` the
    joint nearest to it.
    """

    grip: Array
    normal: Array
    distance: float
    nearest: str


def is_heel(pose: Take, joint: str) -> bool:
    return bool(joint.endswith("ankle") and rot.rotate(pose.rotations[0, INDEX[joint]], rot.FORWARD)[2] < -0.75)


def levelling(pose: Take, joint: str) -> Array:
    """The turn that lays a foot level, as far as an ankle allows, so that the ball meets its middle."""
    if not joint.endswith("ankle") or is_heel(pose, joint):
        return rot.IDENTITY
    ahead = rot.rotate(pose.rotations[0, INDEX[joint]], rot.FORWARD)
    return rot.about(rot.unit(rot.cross(rot.UP, ahead)), np.clip(np.arcsin(ahead[2]) - 0.1, -0.5, 0.6))


def top_surface(pose: Take, joint: str, radius: float) -> Surface:
    """The place on a joint's part of the body, in a one-frame take, that faces straight up and has room above."""
    body, positions = body_of(pose.skeleton), pose.positions()
    axes = body.axes(pose)[0]
    neighbour = joint.replace("ankle", "toe").replace("knee", "hip")
    own = np.flatnonzero(np.isin(body.joints, [INDEX[joint], INDEX[neighbour]]))
    spots = axes[own, :1] + np.linspace(0, 1, 11)[:, None] * (axes[own, 1:] - axes[own, :1])
    distances = np.repeat(body.radii[own] + radius, 11)
    centres = spots.reshape(-1, 3) + rot.UP * distances[:, None]
    column = centres[:, None] + rot.UP * np.array([0, 0.08, 0.16])[:, None]
    overlap = radius - body.gaps(axes, column)[0].min(axis=(1, 2))
    liked = pose.position(neighbour if joint.endswith("ankle") and not is_heel(pose, joint) else joint)[0]
    best = (100 * np.maximum(overlap, 0.001) + rot.norm((centres - liked)[:, :2])).argmin()
    centre = centres[best]
    for _ in range(12):  # With no clear spot, the ball rests against what is in the way.
        gaps, nearest = body.gaps(axes, centre)
        if gaps.min() > radius - 0.002:
            break
        centre = centre + rot.unit(centre - nearest[gaps.argmin()]) * (radius - gaps.min())
    turn = pose.rotations[0, INDEX[joint]]
    nearest_joint = min(joint, neighbour, key=lambda name: rot.norm(centre - positions[0, INDEX[name]]))
    grip = rot.unrotate(turn, centre - positions[0, INDEX[joint]])
    return Surface(grip, rot.unrotate(turn, rot.UP), float(distances[best]), nearest_joint)
