"""Keeping a fighter out of his rival: the room that each pose has, and the gentlest shift that stays within it.

All is in the rival's line: he stands on the x axis, and faces the origin. Lengths are in metres.
"""

from functools import cache

import numpy as np
from scipy.linalg import solveh_banded

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.mass import centre_of_mass
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, PARENTS, below
from ball_motion.take import Take, on_floor
from ball_synthesis.mime.standing import guard_take
from ball_synthesis.skills.locomotion.track import FPS

STRIKING_DISTANCE = 1.2
"""Between the pelvises. The guards are clear of each other, and a lunge carries a fist to the chin."""
CLEARANCE = 0.05
"""Between the bodies, since the rival weaves about the pose that he is taken to have."""
SPHERE_SPACING = 0.12
THINNEST_PART = 0.015
"""The radius under which a capsule is a detail, such as an eye."""
NO_LIMIT = 10.0
FURTHEST_AHEAD = 1.0
FURTHEST_ASIDE = 0.5
"""A part that is further from the rival's pelvis is not tried against him, which saves most of the work."""

# The fighter is a sphere at each joint and in the middle of each long bone. These are their radii.
_JOINT_RADII = {"pelvis": 0.14, "spine": 0.13, "chest": 0.14, "head": 0.13, "hip": 0.08, "hand": 0.09, "toe": 0.07}
_LIMB_RADIUS = 0.055
_LONG_BONES = [index for index, joint in enumerate(JOINTS) if joint[2:] in ("elbow", "wrist", "knee", "ankle")]
_SPHERE_JOINTS = np.array([*range(len(JOINTS)), *_LONG_BONES])
_RADII = np.array([_JOINT_RADII.get(JOINTS[joint].rpartition("_")[2], _LIMB_RADIUS) for joint in _SPHERE_JOINTS])
STRIKING_RADIUS = 0.04
"""Of the limb that strikes. The rest of its thickness is how far a blow sinks in."""

# A shift costs as much at each of these as at the others. They are by how many feet stand: none, one or both.
EASY_ACCELERATIONS = (0.2, 3.0, 3.0)
"""m/s^2. Nothing can push a body that flies."""
EASY_SPEEDS = (3.0, 0.7, 0.2)
"""m/s. Over two planted feet, a shift only strains the legs."""
GRIP = 3.5
"""m/s^2 along the floor. Captured boxers seldom pass it."""
GRIP_BLUR_FRAMES = 4
FIRM = 0.002
"""The miss that costs as much, where a shift must be met."""
MOST_ROUNDS = 12


def room_ahead(take: Take, striker: str | None) -> Array:
    """How far each frame could move along x before the body meets the rival.

    The limb of the fist or foot `striker` goes through his guard, and a little way into him.
    """
    positions = take.positions()
    middles = (positions[:, _LONG_BONES] + positions[:, PARENTS[_LONG_BONES]]) / 2
    centres = np.concatenate([positions, middles], axis=1) - rot.FORWARD * STRIKING_DISTANCE
    is_striking = np.zeros(len(_RADII), dtype=bool)
    if striker:
        is_striking = np.isin(_SPHERE_JOINTS, below(striker[:2] + ("elbow" if striker.endswith("hand") else "knee")))

    rival_centres, rival_radii, is_guard = _rival()
    body_room = _room(centres[:, ~is_striking], _RADII[~is_striking, None] + rival_radii + CLEARANCE, rival_centres)
    limb_room = _room(centres[:, is_striking], STRIKING_RADIUS + rival_radii[~is_guard], rival_centres[~is_guard])
    return np.minimum(body_room, limb_room)


def relief(take: Take) -> Array:
    """The m/s^2, as x + iy in each frame, that would cancel what the centre of mass has beyond the feet's grip."""
    centres = curves.smooth(on_floor(centre_of_mass(take.positions())), GRIP_BLUR_FRAMES)
    accelerations = np.pad(np.diff(centres, 2), 1) * FPS**2
    return -accelerations * (1 - GRIP / np.maximum(abs(accelerations), GRIP))


def gentlest_shift(
    feet_down: Array, pushes: Array, wanted: Array, tolerances: Array, most: Array | None = None
) -> Array:
    """A shift in each frame that starts from rest, comes near to `wanted`, and is never over `most`.

    It has the least sum of squares of its acceleration less `pushes`, its speed, and its misses over their
    `tolerances`. The first two are weighed by `feet_down`, which is from 0 to 2.
    """
    lead_in = 2  # Frames that are held at no shift, which fixes the first speed.
    feet_down = np.pad(feet_down, (lead_in, 0), "edge")
    wanted = np.pad(wanted, (lead_in, 0))
    miss_weights = np.pad(tolerances, (lead_in, 0), constant_values=FIRM / 100) ** -2.0
    most = np.full(len(wanted), np.inf) if most is None else np.pad(most, (lead_in, 0), constant_values=np.inf)
    speed_weights = (FPS / np.interp(feet_down[1:], (0, 1, 2), EASY_SPEEDS)) ** 2
    acceleration_weights = (FPS**2 / np.interp(feet_down[1:-1], (0, 1, 2), EASY_ACCELERATIONS)) ** 2
    effort = _normal_bands((-1, 1), speed_weights) + _normal_bands((1, -2, 1), acceleration_weights)
    pulls = miss_weights * wanted + np.convolve(acceleration_weights * pushes / FPS**2, (1, -2, 1))

    # Each round pins the frames that the last one left over their limit.
    is_pinned = np.zeros(len(wanted), dtype=bool)
    for _ in range(MOST_ROUNDS):
        pin_weights = is_pinned / FIRM**2
        bands = effort.copy()
        bands[0] += miss_weights + pin_weights
        shifts = solveh_banded(bands, pulls + pin_weights * np.where(is_pinned, most, 0), lower=True)
        if np.array_equal(shifts > most, is_pinned):
            break
        is_pinned = shifts > most
    return shifts[lead_in:]


def _normal_bands(stencil: tuple[int, ...], weights: Array) -> Array:
    """The diagonal of D' W D and the two below it, where each row of D is the stencil, one frame further on."""
    bands = np.zeros((3, len(weights) + len(stencil) - 1))
    for column, first in enumerate(stencil):
        for band, second in enumerate(stencil[column:]):
            bands[band, column : column + len(weights)] += first * second * weights
    return bands


def _room(centres: Array, reaches: Array, rival_centres: Array) -> Array:
    """For spheres (frames, own, 3) that touch the rival's at distances `reaches` (own, his)."""
    rooms = np.full(centres.shape[:2], NO_LIMIT)
    is_near = (centres[..., 0] > -FURTHEST_AHEAD) & (abs(centres[..., 1]) < FURTHEST_ASIDE)
    x, y, z = centres[is_near].T[..., None]
    rival_x, rival_y, rival_z = rival_centres.T
    reaches = np.broadcast_to(reaches, (*is_near.shape, len(rival_centres)))[is_near]
    overlaps = reaches**2 - (rival_y - y) ** 2 - (rival_z - z) ** 2
    rooms[is_near] = np.where(overlaps > 0, rival_x - x - np.sqrt(abs(overlaps)), NO_LIMIT).min(axis=1)
    return rooms.min(axis=1, initial=NO_LIMIT)


@cache
def _rival() -> tuple[Array, Array, Array]:
    """Spheres that fill the guard of one who stands at the origin and faces -x, and which of them are his arms."""
    pose = guard_take()[:1]
    pose = pose.placed(np.pi, complex(on_floor(pose.root[0])))
    body = body_of(pose.skeleton)
    arms = np.concatenate([below("l_shoulder"), below("r_shoulder")])
    spheres = []
    for joint, (start, end), radius in zip(body.joints, body.axes(pose)[0], body.radii):
        count = round(float(rot.norm(end - start)) / SPHERE_SPACING) + 1
        if radius > THINNEST_PART:
            spheres += [(centre, radius, joint in arms) for centre in np.linspace(start, end, count)]
    centres, radii, is_guard = map(np.array, zip(*spheres))
    return centres, radii, is_guard
