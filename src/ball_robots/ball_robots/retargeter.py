"""Poses of the avatar in, and legal poses of a robot out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_motion.urdf import Urdf
from ball_robots.anatomy import find_anatomy, find_tool
from ball_robots.humanoid import Humanoid
from ball_robots.robot_file import Overrides, RobotDescription
from ball_robots.single_arm import SingleArm
from ball_robots.summary import summarize
from ball_robots.tree import Tree
from ball_robots.two_arms import TwoArms

FURTHEST = 1e4
"""Metres from the origin beyond which a pose is taken for damage."""
_GIVE_RANGES = 'give each a <limit> with lower and upper, or type="continuous"'
_KINDS = {"humanoid": "a humanoid", "two arms": "two arms", "arm": "a single arm"}
_SINGLE_ARM_KEYS = ("follows", "scale", "workspace")
# A row of `Retargeter.whole` has the time, and then these.
_BASE_POSITION = slice(1, 4)
_BASE_ROTATION = slice(4, 8)
_ANGLES = slice(8, None)


@dataclass(frozen=True, eq=False)
class RobotMotion:
    """A robot's motion, at `times` (frames,) in seconds.

    `base_positions` (frames, 3) and `base_rotations` (frames, 4) are those of its root link, in the world. `angles`
    (frames, joints) are in the order of `joint_names`, in radians, or in metres for a joint that slides. `warnings`
    say what in the robot's files has no effect, or keeps a joint from following.
    """

    times: Array
    base_positions: Array
    base_rotations: Array
    joint_names: tuple[str, ...]
    angles: Array
    warnings: tuple[str, ...]


def retarget(take: Take, robot: RobotDescription) -> RobotMotion:
    """Put a take on a robot from `load_robot`, frame for frame, within its limits of range, speed and acceleration."""
    retargeter = Retargeter(robot.urdf, robot.overrides)
    rows = retargeter.whole(take)
    return RobotMotion(
        times=take.times,
        base_positions=rows[:, _BASE_POSITION],
        base_rotations=rows[:, _BASE_ROTATION],
        joint_names=tuple(robot.urdf.names),
        angles=rows[:, _ANGLES],
        warnings=tuple(retargeter.warnings),
    )


class Retargeter:
    """Follows the avatar pose by pose, with the whole body of a humanoid, with two arms, or with a single arm.

    `warnings` say what in the robot's files has no effect, or keeps a joint from following. `summary` says what
    the robot was taken for, and `kind` is `humanoid`, `two arms` or `arm`. `floor` is the height of the floor or the
    mount. With `arms_only`, a humanoid moves nothing but its arms.
    """

    def __init__(self, urdf: Urdf, overrides: Overrides, *, arms_only: bool = False) -> None:
        if urdf.moving and all(joint.limits[0] == joint.limits[1] for joint in urdf.moving):
            raise BallError(f"{urdf.name}: none of its joints has a range, so it cannot move; {_GIVE_RANGES}")
        self.urdf = urdf
        tree = Tree(urdf)
        anatomy = find_anatomy(tree, overrides.links)
        self.body: Humanoid | TwoArms | SingleArm
        self.floor = 0.0
        if anatomy is None:
            self.kind = "arm"
            self.body = SingleArm(tree, find_tool(tree, overrides.links), overrides)
            self.floor = -np.inf if self.body.hangs else 0.0
        elif anatomy.legs and not arms_only:
            self.kind = "humanoid"
            self.body = Humanoid(tree, anatomy, overrides)
        elif anatomy.arms:
            self.kind = "two arms"
            self.body = TwoArms(tree, anatomy, overrides, arms_only=arms_only)
        else:
            raise BallError(f"{urdf.name}: it has no arms, so they cannot be driven alone; let its legs follow")
        self.summary = summarize(urdf, anatomy, self.body)
        self._last_pose: Take | None = None
        self.warnings = [*urdf.warnings, *self._locked_joints(), *_unmet_overrides(overrides, urdf, kind=self.kind)]

    def _locked_joints(self) -> Iterator[str]:
        solved = [self.urdf.moving[index] for index in self.body.solver.free]
        locked = [joint.name for joint in solved if joint.limits[0] == joint.limits[1]]
        if locked:
            yield f"joints with no range stay still: {', '.join(locked)}; {_GIVE_RANGES}"

    def reset(self) -> None:
        """Forget the motion so far, so that the next pose is taken up at once."""
        self.body.reset()
        self._last_pose = None

    def follow(self, pose: Take, seconds: float) -> tuple[Array, Array]:
        """Step toward a one-frame take. Return the base's position and quaternion (7,), and the moving joints' angles.

        A damaged pose, such as one with a NaN, is replaced by the last good one.
        """
        is_first = self._last_pose is None
        if abs(pose.root).max() < FURTHEST and np.isfinite(pose.rotations).all():
            self._last_pose = pose
        if self._last_pose is not None:
            self.body.aim(self._last_pose, seconds)
            if is_first:
                self.body.settle()
            else:
                self.body.follow(seconds)
        return self.body.solver.base.copy(), self.body.solver.all_angles

    def whole(self, take: Take) -> Array:
        """Follow a whole take. Return a row for each frame, with the time, the base and the angles."""
        self.reset()
        rows = [np.concatenate(self.follow(take[frame : frame + 1], 1 / take.fps)) for frame in range(len(take))]
        return np.column_stack([take.times, rows])


def _unmet_overrides(overrides: Overrides, urdf: Urdf, *, kind: str) -> Iterator[str]:
    for joint in urdf.moving:
        low, high = joint.limits
        if not low <= overrides.rest.get(joint.name, low) <= high:
            yield f"the rest angle of {joint.name} is outside its range, {low:g} to {high:g}, so the nearest is used"
    if kind != "arm":
        unused = [key for key in _SINGLE_ARM_KEYS if getattr(overrides, key) != getattr(Overrides(), key)]
    else:
        unused = [limb for limb in overrides.links if limb != "tool"]
    for key in unused:
        yield f"`{key}` has no effect on {_KINDS[kind]}"
