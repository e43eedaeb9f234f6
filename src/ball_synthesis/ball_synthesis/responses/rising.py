"""Getting up from wherever a fall ended, by PyBullet's two takes. At 60 fps."""

from functools import cache

import numpy as np

from ball_motion import curves, ik, limits
from ball_motion import rotations as rot
from ball_motion.alignment import align
from ball_motion.body import part_of
from ball_motion.reading import read_take
from ball_motion.retarget.mapping import on_skeleton
from ball_motion.skeleton import INDEX, SIDES, below, to_world
from ball_motion.take import Take, join
from ball_physics.articulated import SLACK

STILL_FRAMES = 25
GATHER_FRAMES = 50
HAND_LENGTH = 0.17
_BEARING = tuple(set(INDEX.values()) - {*below("l_clavicle"), *below("r_clavicle")})


@cache
def _get_up(face_up: bool) -> Take:
    return read_take(f"pybullet:getup_face{'up' if face_up else 'down'}").resampled(60)


def rise_from(pose: Take) -> Take:
    """From a one-frame take that lies still, until it stands."""
    face_up = bool(rot.rotate(pose.rotations[0, INDEX["chest"]], rot.FORWARD)[2] > 0)
    rise = on_skeleton(_get_up(face_up), pose.skeleton)
    rise = rise.placed(*align(pose.positions()[0, :5], rise.positions()[0, :5], np.ones(5)))
    rise = join([rise[[0] * STILL_FRAMES], rise])
    share = curves.ease(np.arange(len(rise)) / GATHER_FRAMES)
    gathered = pose[[0] * len(rise)].blended(rise, share)
    # Joint by joint, since the short way round in the world can take an arm through a twist that it cannot make.
    lying, rising = limits.joint_vectors(pose.rotations), limits.joint_vectors(rise.rotations)
    local = rot.from_rotvec(lying + (rising - lying) * share[:, None, None])
    local[:, 0] = gathered.rotations[:, 0]
    rise = rise.with_motion(gathered.root, to_world(local))
    resting, body = rise.copy(), part_of(pose.skeleton, _BEARING)
    resting.root[:, 2] -= curves.smooth((body.axes(rise)[..., 2].min(axis=2) - body.radii).min(axis=1), 3)
    for side in SIDES:
        _rest_hand(resting, side)
    rise = rise.blended(resting, curves.ease(np.arange(len(rise)) / 10))
    return rise.with_motion(rise.root, limits.within(rise.rotations, SLACK))


def _rest_hand(take: Take, side: str) -> None:
    """Lay a hand on the floor where it would go through it: the takes have no wrists."""
    joint = f"{side}_wrist"
    wrist = take.position(joint)
    wrist[:, 2] = 0.03 + np.logaddexp(0, 60 * (wrist[:, 2] - 0.03)) / 60
    ik.reach(take, joint, wrist)
    fingers = -rot.rotate(take.rotations[:, INDEX[joint]], rot.UP)
    lowest = (0.02 - take.position(joint)[:, 2]) / HAND_LENGTH
    sunk = curves.smooth(np.maximum(lowest - fingers[:, 2], 0), 2)
    ahead = rot.unit((take.position("head") - take.root + 0.5 * fingers) * [1, 1, 0])
    ik.turn_joint(take, joint, rot.between(fingers, fingers + (rot.UP + 1.5 * ahead) * sunk[:, None]))
