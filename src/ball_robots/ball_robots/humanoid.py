"""The avatar's whole body on a humanoid."""

import numpy as np

from ball_motion import feet
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDES, TOE_HEIGHT, Skeleton, both
from ball_motion.take import Take
from ball_robots.anatomy import Anatomy
from ball_robots.collisions import Clearances, Collisions
from ball_robots.floor_guards import FloorGuards, upper_limb_sites
from ball_robots.footprints import Footprint
from ball_robots.limbs import Limb
from ball_robots.robot_file import Overrides
from ball_robots.sites import BodySites
from ball_robots.solver import Solver
from ball_robots.steadying import FootSpeeds, Steadier
from ball_robots.tree import Tree
from ball_robots.whole_body import Targets, WholeBody, offset_table, part_of

REST_BEND = 0.5
"""Radians by which knees and elbows are bent at rest."""
LEAST_BEND = 0.12
"""Radians. A straight knee or elbow cannot tell which way to bend, and snaps."""
CROUCH = 0.975
"""The share of its scaled height at which the pelvis is carried, so that legs that never straighten reach the floor."""
SETTLING_STEPS = 60
BASE_ACCELERATION_RATIO = 1.8
"""The base may accelerate this many times as hard as the avatar's pelvis lately has."""
PEAK_MEMORY = 10.0
"""The time constant, in seconds, with which the pelvis's hardest acceleration is forgotten."""
LEAST_BASE_ACCELERATION = 1.0
"""M/s^2 that the base may always use, so that it still settles under an avatar that stands still."""
# A robot's forearm points where the avatar's wrist is.
_AVATAR_INDEX = {name.replace("wrist", "forearm"): index for name, index in INDEX.items()}


class Humanoid:
    """Sets targets for a humanoid's sites from the avatar's pose, and has `ik` solve for them.

    Legs are scaled about the origin by `scale`, so that steps stay steps. Each arm is scaled about its own shoulder
    by `arm_scale`. `index` has each site's row in the solver's arrays.
    """

    def __init__(self, tree: Tree, anatomy: Anatomy, overrides: Overrides) -> None:
        self._facing = anatomy.facing
        self._body = BodySites(tree, anatomy)
        self.sites = self._body.by_name | upper_limb_sites(tree, anatomy)
        self.collisions = Collisions(self._body, list(self.sites))
        self.floor = FloorGuards(tree, self.sites, self._body.hip_height)
        self.index = {name: index for index, name in enumerate(self.sites)}
        self.solver = self._make_solver(tree, anatomy, overrides)
        limbs = [_free_joints(self.solver, tree, limb) for limb in anatomy.legs + anatomy.arms]
        self.ik = WholeBody(self.solver, self.index, limbs, self.collisions, self.floor)
        self._index_tasks()
        self.reset()

    def _make_solver(self, tree: Tree, anatomy: Anatomy, overrides: Overrides) -> Solver:
        urdf = tree.urdf
        limbs = anatomy.legs + anatomy.arms
        rest = tree.zero.copy()
        for limb in limbs:
            rest[urdf.moving.index(limb.middle)] = limb.straight + REST_BEND * limb.bend
        rest = overrides.rest_angles(urdf, rest)
        solver = Solver(urdf, list(self.sites.values()), rest, floats=True, acceleration=overrides.acceleration)
        for limb in limbs:
            lower, upper = solver.limits
            straight_end = lower if limb.bend > 0 else upper
            nearly_straight = np.clip(limb.straight + LEAST_BEND * limb.bend, *limb.middle.limits)
            straight_end[solver.free == urdf.moving.index(limb.middle)] = nearly_straight
        return solver

    def _index_tasks(self) -> None:
        positioned = self.ik.positioned
        rotated = self.ik.rotated
        self._avatar_offsets = offset_table(positioned, _AVATAR_INDEX)
        self._hand_positions = [task for task, name in enumerate(positioned) if part_of(name) == "hand"]
        self._toe_positions = [positioned.index(f"{side}_toe") for side in SIDES]
        # A robot's foot has no toes that bend, so it turns as the avatar's ankle does.
        self._rotation_joints = np.array([INDEX[name.replace("toe", "ankle")] for name in rotated])
        self._toe_rotations = [rotated.index(f"{side}_toe") for side in SIDES]

    def reset(self) -> None:
        """Forget the motion so far."""
        self.scale = 1.0
        self.arm_scale = 1.0
        self._skeleton: Skeleton | None = None
        self._footprints = [Footprint(sole) for sole in self._body.soles]
        self._steadier = Steadier()
        self._foot_speeds = FootSpeeds()
        self._last_root: Array | None = None
        self._last_velocity: Array | None = None
        self._peak_acceleration = 0.0

    def _fit(self, skeleton: Skeleton) -> None:
        """Find the scale of each position task for an avatar's proportions."""
        self._skeleton = skeleton
        self.scale = self._body.hip_height / (skeleton.leg_length + skeleton.ankle_height)
        self.arm_scale = self._body.arm_length / sum(map(skeleton.length, ("l_elbow", "l_wrist", "l_hand")))
        scales = {"hand": self.arm_scale, "elbow": self.arm_scale}
        if self._body.arm_length:
            scales["forearm"] = self._body.distance("l_elbow", "l_forearm") / max(skeleton.length("l_wrist"), 1e-6)
        self._task_scales = np.array([[scales.get(part_of(name), self.scale)] for name in self.ik.positioned])

    def aim(self, pose: Take, seconds: float) -> None:
        """Set the targets from a one-frame take, which comes so many seconds after the last."""
        if pose.skeleton is not self._skeleton:
            self._fit(pose.skeleton)
        base_acceleration = self._allowed_acceleration(pose.root[0], seconds)
        pose = self._steadier.steady(pose, seconds)

        avatar_positions = pose.positions()
        sole_heights = feet.sole_heights(pose, avatar_positions)[0]
        joints = avatar_positions[0]
        joints[INDEX["pelvis"]] = joints[both("hip")].mean(axis=0) * [1, 1, CROUCH]
        positions = self._avatar_offsets @ joints * self._task_scales
        rotations = rot.to_matrix(pose.rotations[0, self._rotation_joints])

        speeds = self._foot_speeds.measure(joints, seconds)
        for side, footprint in enumerate(self._footprints):
            position_task = self._toe_positions[side]
            rotation_task = self._toe_rotations[side]
            rotation = rotations[rotation_task]
            # The avatar's toe joint is inside its foot, and the robot's site is on the sole.
            position = positions[position_task] - rotation[:, 2] * TOE_HEIGHT * self.scale
            position, rotation = footprint.target(seconds, position, rotation, sole_heights[side], speeds[side])
            positions[position_task] = position
            rotations[rotation_task] = rotation
        self.ik.targets = Targets(positions, rotations, self.planted, base_acceleration)

    def _allowed_acceleration(self, root: Array, seconds: float) -> float:
        """Return the m/s^2 that the base may use in the step that takes the avatar's pelvis to `root`."""
        velocity = None if self._last_root is None else (root - self._last_root) / seconds
        last_velocity = self._last_velocity
        self._last_root = root.copy()
        self._last_velocity = velocity
        if velocity is None or last_velocity is None:
            return np.inf  # A take may start on the move.
        acceleration = float(rot.norm(velocity - last_velocity)) / seconds
        self._peak_acceleration = max(acceleration, self._peak_acceleration * np.exp(-seconds / PEAK_MEMORY))
        return max(BASE_ACCELERATION_RATIO * self._peak_acceleration, LEAST_BASE_ACCELERATION)

    def settle(self) -> None:
        """Take up the targets at once, whatever the limits of speed."""
        solver = self.solver
        targets = self.ik.targets
        base_rotation = rot.from_matrix(targets.rotations[self.ik.rotated.index("pelvis")] @ self._facing.T)
        solver.reset(np.concatenate([np.zeros(3), base_rotation]))
        solver.shift(targets.positions[self.ik.positioned.index("pelvis")] - solver.positions[self.index["pelvis"]])
        self.ik.settle(SETTLING_STEPS)

    def follow(self, seconds: float) -> None:
        """Take one step toward the targets."""
        self.ik.follow(seconds)
        for footprint, miss in zip(self._footprints, self.ik.position_errors()[self._toe_positions]):
            footprint.slip(miss)

    def locate(self, joint: str) -> tuple[Array, float] | None:
        """Return where the robot has one of the avatar's joints, and the scale there, or None if it lacks it."""
        if joint not in self.index:
            return None
        site = self.index[joint]
        position = self.solver.positions[site].copy()
        if part_of(joint) == "toe":
            position += self.solver.rotations[site, :, 2] * TOE_HEIGHT * self.scale
        return position, self.arm_scale if part_of(joint) == "hand" else self.scale

    def hand_errors(self) -> Array:
        """Return the metres from each hand to its scaled target."""
        return rot.norm(self.ik.position_errors())[self._hand_positions]

    def foot_errors(self) -> Array:
        """Return the metres from the ball of each foot to its target."""
        return rot.norm(self.ik.position_errors())[self._toe_positions]

    @property
    def planted(self) -> tuple[bool, bool]:
        """Whether the left and the right foot are pinned to the floor."""
        left, right = self._footprints
        return bool(left.planted), bool(right.planted)

    def clearances(self) -> Clearances:
        """Return how far each guarded site is from the capsule that it must keep out of."""
        return self.collisions.clearances(self.solver.positions)


def _free_joints(solver: Solver, tree: Tree, limb: Limb) -> Array:
    """Return the indices of a limb's joints among the solver's."""
    return np.flatnonzero(np.isin(solver.free, [tree.urdf.moving.index(joint) for joint in limb.joints]))
