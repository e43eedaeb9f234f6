"""A hand that holds a ball while the body walks is kept in front, palm up, and does not swing past the thigh."""

import numpy as np

from ball_character.state import TICK, WorldState
from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, PARENTS, SIDE_SIGN, SIDES, to_local
from ball_motion.take import Take

RAISING_SECONDS = 0.45
ELBOW_BEND = np.radians(75)
PALM_TWIST = np.radians(75)


def with_balls_carried(pose: Take, world: WorldState, seconds: float) -> Take:
    """A pose of travel that began so many seconds ago. The given one is not edited."""
    carriers = {state.carrier for state in world.balls if state.holder == world.me}
    sides = [side for side in SIDES if f"{side}_hand" in carriers]
    if not sides:
        return pose
    pose = pose.copy()
    # From the last pose that was shown, and not from travel's, which may start again from a half-raised arm.
    shown = to_local(world.bodies[world.me].pose.rotations)
    share = _share_of_way_left(seconds)
    for side in sides:
        for joint, carrying in (
            (f"{side}_elbow", rot.about(rot.LEFT, -ELBOW_BEND)),
            (f"{side}_wrist", rot.about(rot.UP, SIDE_SIGN[side] * PALM_TWIST)),
        ):
            _set_joint(pose, joint, rot.blend(shown[:, INDEX[joint]], carrying, share))
    return pose


def _share_of_way_left(seconds: float) -> float:
    """How much of what is left of the raising this tick makes."""
    left_before, left_now = 1 - curves.ease(np.array([seconds - TICK, seconds]) / RAISING_SECONDS)
    return 1 - left_now / left_before if left_now > 0 else 1.0


def _set_joint(pose: Take, joint: str, local: Array) -> None:
    """To a rotation in its parent's frame."""
    present = pose.rotations[:, INDEX[joint]]
    wanted = rot.multiply(pose.rotations[:, PARENTS[INDEX[joint]]], local)
    ik.turn_joint(pose, joint, rot.multiply(wanted, rot.inverse(present)))
