"""A hand that holds a ball while the body walks is kept in front, palm up, and does not swing past the thigh."""

import numpy as np

from ball_character.state import WorldState
from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, PARENTS, SIDE_SIGN, SIDES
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
    share = curves.ease(np.array([seconds / RAISING_SECONDS]))
    for side in sides:
        _ease_joint(pose, f"{side}_elbow", rot.about(rot.LEFT, -ELBOW_BEND), share)
        _ease_joint(pose, f"{side}_wrist", rot.about(rot.UP, SIDE_SIGN[side] * PALM_TWIST), share)
    return pose


def _ease_joint(pose: Take, joint: str, local: Array, share: Array) -> None:
    """Toward a rotation in its parent's frame. Nothing is added, since travel may go on from a pose that was shown."""
    present = pose.rotations[:, INDEX[joint]]
    wanted = rot.multiply(pose.rotations[:, PARENTS[INDEX[joint]]], local)
    ik.turn_joint(pose, joint, rot.multiply(rot.blend(present, wanted, share), rot.inverse(present)))
