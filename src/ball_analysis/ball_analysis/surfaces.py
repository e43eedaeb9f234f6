"""Where on a foot, a knee, the head or the chest a falling ball can land."""

from dataclasses import dataclass

import numpy as np

from ball_analysis.clearance import depths
from ball_motion import rotations as rot
from ball_motion.body import Body, body_of
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_physics import flight

HEEL_SINE = -0.75
"""A foot whose pitch has a lower sine points so far down that its heel is on top."""
LEVEL_PITCH = 0.1
"""Radians. A level foot has its toes up by this much, since the instep slopes down to them."""
ANKLE_RANGE = (-0.5, 0.6)
"""Radians by which levelling may raise and lower the toes."""
CHEST_ELEVATION = np.radians(64)
"""The face is over the top of a chest, so a ball meets it from the front, this far above the level."""
SPOTS = 11
"""So many spots are tried along each capsule."""
HEADROOM = np.array([0, 0.08, 0.16])
"""Metres above a spot at which the ball must be clear of the body too, so that it can fall there."""
OVERLAP_COST = 100.0
"""A metre of overlap with the body counts for this many metres from the preferred spot."""
HARMLESS_OVERLAP = 0.001
"""Metres. Spots with less overlap are all equally clear."""
RESTING_OVERLAP = 0.002
"""Metres. A ball is pushed out of the body until it is in by less, or MOST_PUSHES times."""
MOST_PUSHES = 12
KEEP_UP_SPEED = 3.0
"""m/s at which a ball leaves a low keep-up. It rises by about half a metre."""
FLIGHT_TIMES = np.linspace(-0.25, 0.25, 21)
"""Seconds from a touch at which that flight is checked."""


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
    """Whether a joint, in a one-frame take, is a foot with its heel on top."""
    if not joint.endswith("ankle"):
        return False
    toward_toe = rot.rotate(pose.rotations[0, INDEX[joint]], rot.FORWARD)
    return bool(toward_toe[2] < HEEL_SINE)


def levelling(pose: Take, joint: str) -> Array:
    """The rotation that lays a foot level, as far as an ankle allows, so that the ball meets its middle."""
    if not joint.endswith("ankle") or is_heel(pose, joint):
        return rot.IDENTITY
    toward_toe = rot.rotate(pose.rotations[0, INDEX[joint]], rot.FORWARD)
    axis = rot.unit(rot.cross(rot.UP, toward_toe))
    excess_pitch = np.arcsin(toward_toe[2]) - LEVEL_PITCH
    return rot.about(axis, np.clip(excess_pitch, *ANKLE_RANGE))


def top_surface(pose: Take, joint: str, radius: float) -> Surface:
    """The spot on a joint's part of the body, in a one-frame take, that faces straight up and has room above."""
    if joint == "chest":
        return _chest_surface(pose, radius)
    body = body_of(pose.skeleton)
    axes = body.axes(pose)[0]
    positions = pose.positions()[0]
    neighbour = _other_end(joint)

    # Try a ball on top of evenly spaced spots along the part's capsules.
    capsules = np.flatnonzero(np.isin(body.joints, [INDEX[joint], INDEX[neighbour]]))
    starts = axes[capsules, :1]
    ends = axes[capsules, 1:]
    spots = starts + np.linspace(0, 1, SPOTS)[:, None] * (ends - starts)
    distances = np.repeat(body.radii[capsules] + radius, SPOTS)
    centres = spots.reshape(-1, 3) + rot.UP * distances[:, None]

    # Take the clear one that is nearest the joint. An instep plays nearer the toe.
    gaps, _ = body.gaps(axes, centres[:, None] + rot.UP * HEADROOM[:, None])
    overlaps = np.maximum(radius - gaps.min(axis=(1, 2)), HARMLESS_OVERLAP)
    plays_at_toe = joint.endswith("ankle") and not is_heel(pose, joint)
    preferred = pose.position(neighbour if plays_at_toe else joint)[0]
    best = (OVERLAP_COST * overlaps + rot.norm((centres - preferred)[:, :2])).argmin()
    centre = _pushed_clear(body, axes, centres[best], radius)

    rotation = pose.rotations[0, INDEX[joint]]
    return Surface(
        grip=rot.unrotate(rotation, centre - positions[INDEX[joint]]),
        normal=rot.unrotate(rotation, rot.UP),
        distance=float(distances[best]),
        nearest=nearest_joint(pose, joint, centre),
    )


def _chest_surface(pose: Take, radius: float) -> Surface:
    """The top of the breastbone, between the two halves of the chest."""
    body = body_of(pose.skeleton)
    axes = body.axes(pose)[0]
    rotation = pose.rotations[0, INDEX["chest"]]
    normal = rot.rotate(rot.from_euler("zy", np.array([rot.heading(rotation), -CHEST_ELEVATION])), rot.FORWARD)
    of_chest = np.flatnonzero(body.joints == INDEX["chest"])
    halves = of_chest[body.radii[of_chest] == body.radii[of_chest].max()]
    top = axes[halves, 1].mean(axis=0)
    distance = np.sqrt((body.radii[halves[0]] + radius) ** 2 - rot.norm(axes[halves[0], 1] - top) ** 2)
    centre = _pushed_clear(body, axes, top + distance * normal, radius)
    grip = rot.unrotate(rotation, centre - pose.position("chest")[0])
    return Surface(grip, rot.unrotate(rotation, normal), float(distance), "chest")


def _other_end(joint: str) -> str:
    """The joint at the other end of the foot or the thigh. The head has none but itself."""
    return joint.replace("ankle", "toe").replace("knee", "hip")


def nearest_joint(pose: Take, joint: str, centre: Array) -> str:
    """Return whichever end of the playing part is nearer a ball, in a one-frame take."""
    return min(joint, _other_end(joint), key=lambda name: rot.norm(centre - pose.position(name)[0]))


def flight_depth(take: Take, joint: str, frame: int, radius: float) -> float:
    """The metres by which a ball that falls straight onto a joint at a frame, and rises again, is inside the body."""
    pose = take[[frame]]
    centre = pose.point(joint, top_surface(pose, joint, radius).grip)
    frames = np.clip(frame + FLIGHT_TIMES * take.fps, 0, len(take) - 1)
    seconds = abs(frames - frame) / take.fps
    return float(depths(radius, take.at(frames), flight.fly(centre, rot.UP * KEEP_UP_SPEED, seconds)).max())


def _pushed_clear(body: Body, axes: Array, centre: Array, radius: float) -> Array:
    """The centre of a ball that has no clear spot, moved to rest against what is in its way."""
    for _ in range(MOST_PUSHES):
        gaps, nearest = body.gaps(axes, centre)
        if gaps.min() > radius - RESTING_OVERLAP:
            break
        away = rot.unit(centre - nearest[gaps.argmin()])
        centre = centre + away * (radius - gaps.min())
    return centre
