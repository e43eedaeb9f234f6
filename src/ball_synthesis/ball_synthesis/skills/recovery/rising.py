"""Getting up from wherever a fall ended, by PyBullet's two takes. At 60 fps."""

from functools import cache

import numpy as np

from ball_motion import curves, feet, limits
from ball_motion import rotations as rot
from ball_motion.alignment import align
from ball_motion.body import part_of
from ball_motion.foot_lock import plant_feet
from ball_motion.reading import read_take
from ball_motion.retarget.mapping import on_skeleton
from ball_motion.skeleton import INDEX, below, to_world
from ball_motion.take import Take
from ball_physics.articulated import SLACK
from ball_synthesis.blending import calmed
from ball_synthesis.hand_rests import rest_hands

ENTRY_SECONDS = {True: (1.7, 2.3), False: (0.6, 1.3)}
"""The stretch of each take, face up and face down, in which it may be entered. Before that it only winds up."""
EASE_IN_FRAMES = 50
"""The take gets up to speed in this time."""
GATHER_FRAMES = 42
"""Meanwhile a fallen body draws its limbs in to the take's pose."""
GROUNDING_FRAMES = 10
ROUGHEST_RISE = 120.0
"""m/s^2. A hand that is laid flat on the floor can flip over faster."""
TRUNK_JOINTS = 5
_BEARING = tuple(set(INDEX.values()) - {*below("l_clavicle"), *below("r_clavicle")})
"""The joints whose parts may rest on the floor. The arms are fitted to it afterwards."""


def rise_from(pose: Take) -> Take:
    """From a one-frame take that lies still, until it stands."""
    is_face_up = bool(rot.rotate(pose.rotations[0, INDEX["chest"]], rot.FORWARD)[2] > 0)
    rise = on_skeleton(_get_up(is_face_up), pose.skeleton)
    rise = _eased_in(rise[_nearest_frame(rise, pose, ENTRY_SECONDS[is_face_up]) :])
    trunks = [take.positions()[0, :TRUNK_JOINTS] for take in (pose, rise[:1])]
    rise = rise.placed(*align(trunks[0], trunks[1], np.ones(TRUNK_JOINTS)))
    rise = _grounded(_gathered(pose, rise))
    _lock_feet(rise)
    rise = calmed(rise, ROUGHEST_RISE)
    return rise.with_motion(rise.root, limits.within(rise.rotations, SLACK))


@cache
def _get_up(is_face_up: bool) -> Take:
    return read_take("pybullet:getup_faceup" if is_face_up else "pybullet:getup_facedown").resampled(60)


def _nearest_frame(rise: Take, pose: Take, seconds: tuple[float, float]) -> int:
    """The frame between two seconds whose joints are most nearly as high as the pose's."""
    frames = np.arange(*np.round(np.multiply(seconds, rise.fps)), dtype=int)
    gaps = rise[frames].positions()[..., 2] - pose.positions()[..., 2]
    return int(frames[(gaps**2).sum(axis=1).argmin()])


def _eased_in(rise: Take) -> Take:
    speeds = curves.ease(np.arange(len(rise) + EASE_IN_FRAMES // 2) / EASE_IN_FRAMES)
    return rise.at(np.cumsum(speeds))


def _gathered(pose: Take, rise: Take) -> Take:
    """Joint by joint, since the short way round in the world can take an arm through a twist that it cannot make."""
    share = curves.ease(np.arange(len(rise)) / GATHER_FRAMES)
    lying = limits.joint_vectors(pose.rotations)
    rising = limits.joint_vectors(rise.rotations)
    local = rot.from_rotvec(lying + (rising - lying) * share[:, None, None])
    in_the_world = pose[[0] * len(rise)].blended(rise, share)
    local[:, 0] = in_the_world.rotations[:, 0]
    return rise.with_motion(in_the_world.root, to_world(local))


def _grounded(rise: Take) -> Take:
    """With its lowest part on the floor, and its hands flat on that, since the takes have no wrists."""
    body = part_of(rise.skeleton, _BEARING)
    lowest = (body.axes(rise)[..., 2].min(axis=2) - body.radii).min(axis=1)
    resting = rise.copy()
    resting.root[:, 2] -= curves.smooth(lowest, 3)
    rest_hands(resting)
    return rise.blended(resting, curves.ease(np.arange(len(rise)) / GROUNDING_FRAMES))


def _lock_feet(rise: Take) -> None:
    """Edit a take in place. The feet are free while they are drawn in."""
    planted = curves.ease(1.5 * curves.smooth(feet.planted(rise).astype(float), 2))
    planted[: GATHER_FRAMES // 2] = 0
    plant_feet(rise, planted, continues=True)
