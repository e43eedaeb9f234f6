"""A figure posed by the curves that an animator would key: hips, trunk, feet and arms."""

import numpy as np

from ball_motion import feet, ik
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, SIDE_SIGN, TOE_HEIGHT, Skeleton, below
from ball_motion.take import Take

FPS = 60.0
STANDARD = Skeleton.standard()


def turned(degrees: Array) -> Array:
    """A rotation from roll (to the right), pitch (forward) and yaw (to the left), in degrees."""
    return rot.from_euler("zyx", np.radians(degrees[..., ::-1]))


def wander(times: Array, dimensions: int, random: np.random.Generator) -> Array:
    """Slow noise of about unit size, (frames, dimensions)."""
    pace = random.uniform(0.8, 3.2, (3, dimensions))
    phase = random.uniform(0, 2 * np.pi, (3, dimensions))
    return np.sin(times[:, None, None] * pace + phase).sum(axis=1) / 1.5


def trunk(name: str, pelvis: Array, hips: Array, chest: Array, head: Array) -> Take:
    """A take with the trunk posed and the limbs hanging. Angles are in the world, as for `turned`."""
    rotations = np.empty((len(pelvis), len(JOINTS), 4))
    rotations[:] = turned(hips)[:, None]
    for joint, angles in (
        ("spine", (hips + chest) / 2),
        ("chest", chest),
        ("neck", (chest + head) / 2),
        ("head", head),
    ):
        rotations[:, below(joint)] = turned(angles)[:, None]
    return Take(STANDARD, pelvis, rotations, FPS, name, ("generated",))


def place_leg(take: Take, side: str, toe: Array, foot: Array, knee_toward: Array) -> None:
    """Put the ball of a foot at `toe` (height 0 is on the floor), turned by `foot`, with the knee pointing one way."""
    take.rotations[:, below(f"{side}_ankle")] = foot[:, None]
    ankle = toe + rot.UP * TOE_HEIGHT - rot.rotate(foot, take.skeleton.offsets[INDEX[f"{side}_toe"]])
    ik.reach(take, f"{side}_ankle", ankle, hinge=rot.cross(knee_toward, ankle - take.position(f"{side}_hip")))
    feet.bend_toes(take)


def swing_arm(take: Take, side: str, degrees: Array) -> None:
    """Pose an arm against the chest by (frames, 4): forward, outward, inward twist and elbow bend."""
    forward, outward, twist, bend = np.radians(degrees).T
    sign = SIDE_SIGN[side]
    chest = take.rotations[:, INDEX["chest"]]
    take.rotations[:, INDEX[f"{side}_clavicle"]] = rot.multiply(
        chest, rot.from_euler("xz", sign * np.stack([outward, -forward], 1) * 0.14)
    )
    upper = rot.multiply(chest, rot.from_euler("yxz", np.stack([-forward, sign * outward, -sign * twist], axis=1)))
    forearm = rot.multiply(upper, rot.about(rot.LEFT, -bend))
    # The hand trails the arm's swing, and hangs a little from the wrist.
    trail = np.clip(np.gradient(outward) * FPS * 0.08, -0.3, 0.3) + 0.15
    hand = rot.multiply(forearm, rot.from_euler("zx", -sign * np.stack([np.full_like(trail, 0.45), trail], axis=1)))
    take.rotations[:, INDEX[f"{side}_shoulder"]] = upper
    take.rotations[:, INDEX[f"{side}_elbow"]] = forearm
    take.rotations[:, below(f"{side}_wrist")] = hand[:, None]
