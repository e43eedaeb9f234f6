"""Getting up from wherever a fall ended, by PyBullet's two takes. At 60 fps."""

from functools import cache

import numpy as np

from ball_motion import curves, limits
from ball_motion import rotations as rot
from ball_motion.alignment import align
from ball_motion.body import part_of
from ball_motion.reading import read_take
from ball_motion.retarget.mapping import on_skeleton
from ball_motion.skeleton import INDEX, below, to_world
from ball_motion.take import Take, join
from ball_physics.articulated import SLACK
from ball_synthesis.hand_rests import rest_hands

STILL_FRAMES = 25
GATHER_FRAMES = 50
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
    rest_hands(resting)  # The takes have no wrists.
    rise = rise.blended(resting, curves.ease(np.arange(len(rise)) / 10))
    return rise.with_motion(rise.root, limits.within(rise.rotations, SLACK))
