"""The avatar's whole body on a humanoid."""

import numpy as np

from ball_motion import feet
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDES, TOE_HEIGHT, both
from ball_motion.take import Take
from ball_robots.anatomy import Anatomy
from ball_robots.collisions import Clearances, Collisions
from ball_robots.footprints import Footprint
from ball_robots.robot_file import Overrides
from ball_robots.sites import BodySites
from ball_robots.solver import Solver, approach, rotation_errors
from ball_robots.tree import Tree

# The cost of an error of a metre, or of a radian. A planted foot comes first, and the pelvis gives way to it.
POSITION_WEIGHTS = {"pelvis": 4.0, "toe": 22.0, "knee": 1.5, "hand": 9.0, "elbow": 2.0}
ROTATION_WEIGHTS = {"pelvis": 2.5, "chest": 2.5, "head": 0.5, "toe": 1.2, "hand": 0.5}
PLANTED_POSITION_WEIGHT = 150.0
PLANTED_ROTATION_WEIGHT = 15.0
POSTURE_WEIGHT = 0.01
DAMPING = 0.08
ANCHORS = {"hand": "shoulder", "elbow": "shoulder", "knee": "hip"}
"""These parts aim at a position from their limb's base, and not at one in the world."""
POSITION_BRAKING, ROTATION_BRAKING = 0.06, 0.5
"""How hard a site can brake, in m/s^2 and in rad/s^2, for each rad/s^2 of the joints' mean acceleration."""
REST_BEND = 0.5
"""Radians by which knees and elbows are bent at rest."""
LEAST_BEND = 0.12
"""Radians. A straight knee or elbow cannot tell which way to bend, and snaps."""
CROUCH = 0.975
"""The share of its scaled height at which the pelvis is carried, so that legs that never straighten reach the floor."""
LARGEST_CORRECTION = 0.01
"""Metres. A planted foot that misses by more than this is lagging, and moving the base would not mend that."""
SETTLING_STEPS = 60


def _part(site: str) -> str:
    """Return a site's name without its side."""
    return site.rpartition("_")[2]


def _anchor(site: str) -> str:
    """Return the site that another is measured from. The pelvis stands in for those that have none."""
    part = _part(site)
    return site.replace(part, ANCHORS[part]) if part in ANCHORS else "pelvis"


class Humanoid:
    """Sets targets for a humanoid's sites from the avatar's pose, and solves for them.

    Legs are scaled about the origin by `scale`, so that steps stay steps. Each arm is scaled about its own shoulder
    by `arm_scale`. `index` has each site's row in the solver's arrays.
    """

    def __init__(self, tree: Tree, anatomy: Anatomy, overrides: Overrides) -> None:
        self._facing = anatomy.facing
        self._body = BodySites(tree, anatomy)
        self._collisions = Collisions(self._body)
        self.sites = self._body.by_name
        self.index = {name: index for index, name in enumerate(self.sites)}
        self.solver = self._make_solver(tree, anatomy, overrides)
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
            straight_end[solver.free == urdf.moving.index(limb.middle)] = limb.straight + LEAST_BEND * limb.bend
        return solver

    def _index_tasks(self) -> None:
        """Lay out the tasks as arrays. The solver's rows are the position tasks, and then the rotation tasks."""
        positioned = [name for name in self.sites if _part(name) in POSITION_WEIGHTS]
        self._position_sites = np.array([self.index[name] for name in positioned])
        self._position_joints = np.array([INDEX[name] for name in positioned])
        self._anchor_sites = np.array([self.index[_anchor(name)] for name in positioned])
        self._anchor_joints = np.array([INDEX[_anchor(name)] for name in positioned])
        self._anchor_shares = np.array([[1.0 if _part(name) in ANCHORS else 0.0] for name in positioned])
        self._is_arm = np.array([[_part(name) in ("hand", "elbow")] for name in positioned])
        self._hand_positions = [task for task, name in enumerate(positioned) if _part(name) == "hand"]
        self._toe_positions = np.array([positioned.index(f"{side}_toe") for side in SIDES])
        self._pelvis_position = positioned.index("pelvis")

        rotated = [name for name in self.sites if _part(name) in ROTATION_WEIGHTS]
        self._rotation_sites = np.array([self.index[name] for name in rotated])
        # A robot's foot has no toes that bend, so it turns as the avatar's ankle does.
        self._rotation_joints = np.array([INDEX[name.replace("toe", "ankle")] for name in rotated])
        self._toe_rotations = np.array([rotated.index(f"{side}_toe") for side in SIDES])
        self._pelvis_rotation = rotated.index("pelvis")

        position_weights = [POSITION_WEIGHTS[_part(name)] for name in positioned]
        rotation_weights = [ROTATION_WEIGHTS[_part(name)] for name in rotated]
        self._weights = np.array(position_weights + rotation_weights)
        braking = np.repeat([POSITION_BRAKING, ROTATION_BRAKING], [len(positioned), len(rotated)])
        self._braking = braking * self.solver.acceleration.mean()

    def reset(self) -> None:
        """Forget the motion so far."""
        self.scale = 1.0
        self.arm_scale = 1.0
        self._footprints = [Footprint(sole) for sole in self._body.soles]
        self._position_targets = np.zeros((len(self._position_sites), 3))
        self._rotation_targets = np.zeros((len(self._rotation_sites), 3, 3))
        self._last_position_targets: Array | None = None
        self._last_feet: Array | None = None

    def aim(self, pose: Take, seconds: float) -> None:
        """Set the targets from a one-frame take, which comes so many seconds after the last."""
        skeleton = pose.skeleton
        self.scale = self._body.hip_height / (skeleton.leg_length + skeleton.ankle_height)
        self.arm_scale = self._body.arm_length / sum(map(skeleton.length, ("l_elbow", "l_wrist", "l_hand")))

        positions = pose.positions()
        sole_heights = feet.sole_heights(pose, positions)[0]
        joints = positions[0]
        joints[INDEX["pelvis"]] = joints[both("hip")].mean(axis=0) * [1, 1, CROUCH]
        unscaled = joints[self._position_joints] - self._anchor_shares * joints[self._anchor_joints]
        self._position_targets = unscaled * np.where(self._is_arm, self.arm_scale, self.scale)
        self._rotation_targets = rot.to_matrix(pose.rotations[0])[self._rotation_joints]
        self._pin_feet(seconds, sole_heights, self._foot_speeds(joints, seconds))

    def _foot_speeds(self, joints: Array, seconds: float) -> Array:
        """Return each foot's speed (2,): that of the slower of its ankle and toe, so that a pivot counts as still."""
        last_feet = self._last_feet
        self._last_feet = joints[feet.ANKLES + feet.TOES]
        if last_feet is None:
            return np.zeros(2)
        return rot.norm(self._last_feet - last_feet).reshape(2, 2).min(axis=0) / seconds

    def _pin_feet(self, seconds: float, heights: Array, speeds: Array) -> None:
        for side, footprint in enumerate(self._footprints):
            position_task = self._toe_positions[side]
            rotation_task = self._toe_rotations[side]
            rotation = self._rotation_targets[rotation_task]
            # The avatar's toe joint is inside its foot, and the robot's site is on the sole.
            position = self._position_targets[position_task] - rotation[:, 2] * TOE_HEIGHT * self.scale
            position, rotation = footprint.target(seconds, position, rotation, heights[side], speeds[side])
            self._position_targets[position_task] = position
            self._rotation_targets[rotation_task] = rotation

    def settle(self) -> None:
        """Take up the targets at once, whatever the limits of speed."""
        solver = self.solver
        base_rotation = rot.from_matrix(self._rotation_targets[self._pelvis_rotation] @ self._facing.T)
        solver.reset(np.concatenate([np.zeros(3), base_rotation]))
        solver.shift(self._position_targets[self._pelvis_position] - solver.positions[self.index["pelvis"]])
        for _ in range(SETTLING_STEPS):
            self.follow(1.0, limited=False)

    def follow(self, seconds: float, *, limited: bool = True) -> None:
        """Take one step toward the targets."""
        solver = self.solver
        linear, angular = solver.jacobians()
        position_rows = linear[self._position_sites] - self._anchor_shares[..., None] * linear[self._anchor_sites]
        rows = np.concatenate([position_rows, angular[self._rotation_sites]])
        turns_needed = rotation_errors(self._rotation_targets, solver.rotations[self._rotation_sites])
        errors = np.concatenate([self._position_errors(), turns_needed])

        position_count = len(position_rows)
        target_steps = np.zeros_like(errors)
        if self._last_position_targets is not None:
            target_steps[:position_count] = self._position_targets - self._last_position_targets
        self._last_position_targets = self._position_targets
        wanted = approach(errors, target_steps, seconds, self._braking)

        # A planted foot closes its whole error at once.
        planted = [side for side, footprint in enumerate(self._footprints) if footprint.planted]
        weights = self._weights.copy()
        for side in planted:
            position_row = self._toe_positions[side]
            rotation_row = position_count + self._toe_rotations[side]
            wanted[position_row] = errors[position_row]
            wanted[rotation_row] = errors[rotation_row]
            weights[position_row] = PLANTED_POSITION_WEIGHT
            weights[rotation_row] = PLANTED_ROTATION_WEIGHT

        guards, least = self._collisions.constraints(solver.positions, linear)
        solver.step(
            seconds,
            rows=(rows * weights[:, None, None]).reshape(-1, rows.shape[2]),
            wanted=(wanted * weights[:, None]).ravel(),
            guards=guards,
            least=least,
            posture=POSTURE_WEIGHT,
            damping=DAMPING,
            limited=limited,
        )
        self._correct_base(planted)

    def _position_errors(self) -> Array:
        positions = self.solver.positions
        anchors = self._anchor_shares * positions[self._anchor_sites]
        return self._position_targets - positions[self._position_sites] + anchors

    def _correct_base(self, planted: list[int]) -> None:
        """A step is linear and a robot is not. The base takes up what is left, so that no foot slides or sinks."""
        positions = self.solver.positions
        tasks = self._toe_positions[planted]
        misses = self._position_targets[tasks] - positions[self._position_sites[tasks]]
        shift = misses.mean(axis=0) if planted and abs(misses).max() < LARGEST_CORRECTION else np.zeros(3)
        shift[2] = max(shift[2], -self._collisions.sole_height(positions))
        self.solver.shift(shift)

    def locate(self, joint: str) -> tuple[Array, float] | None:
        """Return where the robot has one of the avatar's joints, and the scale there, or None if it lacks it."""
        if joint not in self.index:
            return None
        site = self.index[joint]
        position = self.solver.positions[site].copy()
        if _part(joint) == "toe":
            position += self.solver.rotations[site, :, 2] * TOE_HEIGHT * self.scale
        return position, self.arm_scale if _part(joint) == "hand" else self.scale

    def hand_errors(self) -> Array:
        """Return the metres from each hand to its scaled target."""
        return rot.norm(self._position_errors())[self._hand_positions]

    def foot_errors(self) -> Array:
        """Return the metres from the ball of each foot to its target."""
        return rot.norm(self._position_errors())[self._toe_positions]

    @property
    def planted(self) -> tuple[bool, bool]:
        """Whether the left and the right foot are pinned to the floor."""
        left, right = self._footprints
        return bool(left.planted), bool(right.planted)

    def clearances(self) -> Clearances:
        """Return how far each guarded site is from the capsule that it must keep out of."""
        return self._collisions.clearances(self.solver.positions)
