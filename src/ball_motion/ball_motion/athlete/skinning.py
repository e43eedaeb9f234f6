"""The athlete on a skeleton."""

import shlex
import sys
from functools import lru_cache
from zlib import error as ZlibError

import numpy as np

from ball_motion import rotations as rot
from ball_motion.athlete.baking import baked, parts_of
from ball_motion.athlete.bones import BONE_PARENTS, BONES, CARRIERS, FIRST_FINGER, with_helpers
from ball_motion.athlete.makehuman import REQUIREMENT, data_folder
from ball_motion.athlete.proportions import bone_transforms, resting, transformed
from ball_motion.athlete.shoes import shoe_pieces
from ball_motion.errors import BallError
from ball_motion.retarget.fingers import seat_fingers
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton, both
from ball_motion.skin import Skin
from ball_motion.take import Take

_INSTALL = f"{shlex.quote(sys.executable)} -m pip install --no-deps"
_BONES_OF_A_DIGIT = 3
_PARENTS = np.array(BONE_PARENTS)


class NoAthleteError(BallError):
    """The athlete's data is not installed, or cannot be read."""


@lru_cache(maxsize=32)
def athlete(skeleton: Skeleton, build: str) -> Skin:
    """Return one of the BUILDS in a skeleton's proportions, all white. Its rest is an A-pose."""
    folder = data_folder()
    if folder is None:
        raise NoAthleteError(f"the athlete's data is not installed; run `{_INSTALL} {REQUIREMENT}`")
    try:
        made = baked(folder, build)
    except (OSError, EOFError, ValueError, LookupError, ZlibError) as error:
        advice = f"run `{_INSTALL} --force-reinstall {REQUIREMENT}`"
        raise NoAthleteError(f"the athlete's data in {folder} cannot be read ({error}); {advice}") from None

    joints = resting(skeleton, made.rotations)
    transforms = bone_transforms(skeleton, made.rotations)
    parts = (*(transformed(part, transforms) for part in made.parts), *parts_of(shoe_pieces(skeleton, joints)))
    rest = np.einsum("bij,bj->bi", transforms[..., :3], made.positions) + transforms[..., 3]
    rest[:FIRST_FINGER] = joints[CARRIERS[:FIRST_FINGER]]
    seated = seat_fingers(BONES, BONE_PARENTS, rest, made.rotations, both("wrist"))
    digits = np.reshape(seated.bones, (-1, _BONES_OF_A_DIGIT))
    offsets = np.array([seated.followers[bone][0] for bone in seated.bones]).reshape(*digits.shape, 3)

    def pose(take: Take, fingers: Array | None = None) -> tuple[Array, Array]:
        positions, rotations = with_helpers(take.positions(), take.rotations)
        bends = seated.local(fingers).reshape(-1, *digits.shape, 4)
        # All ten digits at once, from the knuckles out. A bone at a time would double a live pose's cost.
        for step, bones in enumerate(digits.T):
            parents = _PARENTS[bones]
            positions[:, bones] = positions[:, parents] + rot.rotate(rotations[:, parents], offsets[:, step])
            rotations[:, bones] = rot.multiply(rotations[:, parents], bends[:, :, step])
        return positions, rotations

    return Skin(BONES, BONE_PARENTS, rest, made.rotations, parts, pose)
