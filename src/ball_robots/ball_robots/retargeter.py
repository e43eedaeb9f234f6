"""Poses of the avatar in, and legal poses of a robot out."""

import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ball_motion.errors import BallError
from ball_motion.files import written_whole
from ball_motion.formats.numbers import format_rows
from ball_motion.formats.spreadsheet import as_text
from ball_motion.formats.table import POSE_COLUMNS
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_motion.urdf import Urdf
from ball_robots.anatomy import Tree, find_anatomy, find_tool
from ball_robots.robot_file import Overrides

FURTHEST = 1e4
_GIVE_RANGES = 'give each a <limit> with lower and upper, or type="continuous"'
_FOR_ONE_ARM = ("follows", "scale", "workspace")


class Retargeter:
    """`warnings` say what in the robot's files has no effect, or keeps a joint from following."""

    def __init__(self, urdf: Urdf, overrides: Overrides) -> None:
        from ball_robots.humanoid import Humanoid
        from ball_robots.single_arm import SingleArm

        if urdf.moving and all(joint.limits[0] == joint.limits[1] for joint in urdf.moving):
            raise BallError(f"{urdf.name}: none of its joints has a range, so it cannot move; {_GIVE_RANGES}")
        self.urdf, tree = urdf, Tree(urdf)
        anatomy = find_anatomy(tree, overrides.links)
        self.body = (
            Humanoid(tree, anatomy, overrides)
            if anatomy
            else SingleArm(tree, find_tool(tree, overrides.links), overrides)
        )
        self._last: Take | None = None
        self.warnings = [*self._locked_joints(), *_unmet(overrides, urdf, has_legs=anatomy is not None)]

    def _locked_joints(self) -> Iterator[str]:
        solved = [self.urdf.moving[index] for index in self.body.solver.free]
        if locked := [joint.name for joint in solved if joint.limits[0] == joint.limits[1]]:
            yield f"joints with no range stay still: {', '.join(locked)}; {_GIVE_RANGES}"

    def reset(self) -> None:
        self.body.reset()
        self._last = None

    def follow(self, pose: Take, seconds: float) -> tuple[Array, Array]:
        """The base's place and quaternion (7,), and the moving joints' angles. A pose with a NaN is skipped."""
        first, usable = self._last is None, abs(pose.root).max() < FURTHEST and np.isfinite(pose.rotations).all()
        self._last = pose if usable else self._last
        if self._last is not None:
            self.body.aim(self._last, seconds)
            self.body.settle() if first else self.body.follow(seconds)
        return self.body.solver.base.copy(), self.body.solver.all_angles

    def whole(self, take: Take) -> Array:
        """A row a frame: the time, the base and the angles."""
        self.reset()
        rows = [np.concatenate(self.follow(take[frame : frame + 1], 1 / take.fps)) for frame in range(len(take))]
        return np.column_stack([take.times, rows])

    def write(self, take: Take, path: Path) -> None:
        rows = self.whole(take)
        rows[:, 8:] = rows[:, 8:].clip(
            np.ceil(self.urdf.limits[0] * 1e6) / 1e6, np.floor(self.urdf.limits[1] * 1e6) / 1e6
        )
        with written_whole(path) as scratch, scratch.open("w", encoding="utf-8") as file:
            header = ["t", *(f"base_{column}" for column in POSE_COLUMNS), *map(as_text, self.urdf.names)]
            csv.writer(file, lineterminator="\n").writerow(header)
            file.writelines(f"{line}\n" for line in format_rows(rows, ","))


def _unmet(overrides: Overrides, urdf: Urdf, *, has_legs: bool) -> Iterator[str]:
    for joint in urdf.moving:
        low, high = joint.limits
        if not low <= overrides.rest.get(joint.name, low) <= high:
            yield f"the rest angle of {joint.name} is outside its range, {low:g} to {high:g}, so the nearest is used"
    if has_legs:
        unused = [key for key in _FOR_ONE_ARM if getattr(overrides, key) != getattr(Overrides(), key)]
    else:
        unused = [limb for limb in overrides.links if limb != "tool"]
    for key in unused:
        yield f"`{key}` has no effect on {'a humanoid' if has_legs else 'a single arm'}"
