"""The avatar's arms on a robot that stays where it is: a torso, a wheeled base, or a humanoid on a stand."""

from typing import Any
from xml.etree import ElementTree as xml

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDES, both
from ball_motion.take import Take
from ball_motion.urdf import Urdf
from ball_robots.anatomy import Anatomy
from ball_robots.braking import approach
from ball_robots.hull_guards import HullGuards
from ball_robots.jams import Jams
from ball_robots.kinematic_model import rotation_errors
from ball_robots.robot_file import Overrides
from ball_robots.sites import BodySites
from ball_robots.solver import Solver
from ball_robots.tree import Tree

SPANS = (("elbow", "forearm", 20.0), ("shoulder", "elbow", 1.5), ("shoulder", "hand", 3.0))
"""Each span between two sites has the cost of an error as long as itself. The forearm's direction comes first."""
ROTATION_WEIGHTS = {"l_hand": 0.5, "r_hand": 0.5, "chest": 3.0, "head": 0.5}
"""The cost of a radian."""
POSTURE_WEIGHT = 0.01
DAMPING = 0.08
BRAKING = 0.5
"""How hard a span or a rotation can brake, in rad/s^2 for each rad/s^2 of the joints' median acceleration."""
REST_BEND, LEAST_BEND = 1.0, 0.12
"""Radians at the elbow. A straight one cannot tell which way to bend."""
READY_UPPER_ARM, READY_FOREARM = np.array([0.4, 0.3, -0.85]), np.array([1.0, 0.0, 0.0])
"""Forward, outward and up. The robot rests as nearly like this as it can."""
POST_CLEARANCE = 0.25
"""Under the hanging hands of a torso on a post, as a share of an arm's length."""
READY_STARTS = 8
SETTLING_STEPS = 40
UNGUARDED_STEPS = 30
"""Of those, in the search for the ready pose, so that an arm which starts behind the trunk gets through."""
_ARM_OF_TASK = np.array([0, 0, 0, 1, 1, 1, 0, 1, -1, -1])
_HANDS = [2, 5]  # Among the spans.


class TwoArms:
    """Points each upper arm and forearm as the avatar's, taken against its heading, so that it may walk and turn.

    The robot stands upright on the floor and faces x. A waist and a neck follow too, unless it is `arms_only`.
    `index` has each site's row in the solver's arrays.
    """

    def __init__(self, tree: Tree, anatomy: Anatomy, overrides: Overrides, *, arms_only: bool = False) -> None:
        urdf = tree.urdf
        self._body = BodySites(tree, anatomy, with_legs=False)
        self.sites = self._body.by_name
        self.index = {name: index for index, name in enumerate(self.sites)}
        self._spans = np.array(
            [[self.index[f"{side}_{part}"] for part in span[:2]] for side in SIDES for span in SPANS]
        ).T
        self._rotated = np.array([self.index[name] for name in ROTATION_WEIGHTS])
        self._segments = [[self._body.distance(f"{side}_{a}", f"{side}_{b}") for a, b, _ in SPANS] for side in SIDES]
        self._span_lengths = np.array([[half, upper, upper + 2 * half] for half, upper, _ in self._segments]).ravel()
        self._weights = np.array([weight for *_, weight in SPANS] * 2 + list(ROTATION_WEIGHTS.values()))
        self.scale = 1.0

        root_to_world = _standing(tree, anatomy)
        self._base = np.append(root_to_world[:3, 3], rot.from_matrix(root_to_world[:3, :3]))
        self._mounted = _mounted(urdf, root_to_world)
        self._anatomy = anatomy
        self._acceleration = overrides.acceleration
        lifts = [joint for joint in urdf.chain(anatomy.chest) if joint.kind == "prismatic"]
        following = {joint for arm in anatomy.arms for joint in arm.joints}
        if not arms_only:
            following |= {*urdf.chain(anatomy.chest), *urdf.chain(anatomy.head)} - set(lifts)
        self._held = [joint.name for joint in urdf.moving if joint not in following]

        rest = tree.zero.copy()
        for joint in lifts:
            rest[urdf.moving.index(joint)] = np.mean(joint.limits)
        free = [index for index, joint in enumerate(urdf.moving) if joint in following]
        self._guards = HullGuards(self._mounted, overrides.rest_angles(urdf, rest), free=free)
        for arm in anatomy.arms:
            rest[urdf.moving.index(arm.middle)] = arm.straight + REST_BEND * arm.bend
        self.solver = self._make_solver(overrides.rest_angles(urdf, rest))
        self.solver = self._make_solver(overrides.rest_angles(urdf, self._ready_angles()))
        limbs = [np.flatnonzero(joints) for joints in self._arm_joints()]
        self._jams = Jams(self.solver, limbs, misses=self._misses, improve=self._improve)
        self.reset()

    def reset(self) -> None:
        """Forget the motion so far."""
        self._last_targets: Array | None = None
        self._jams.reset()

    def aim(self, pose: Take, seconds: float) -> None:
        """Set the targets from a one-frame take."""
        world_to_body = rot.to_matrix(rot.about(rot.UP, -rot.heading(pose.rotations[0, 0])))
        joints = pose.positions()[0] @ world_to_body.T
        shoulders, elbows, wrists = (joints[both(part)] for part in ("shoulder", "elbow", "wrist"))
        self._aim_spans(rot.unit(elbows - shoulders), rot.unit(wrists - elbows))
        rotations = rot.to_matrix(pose.rotations[0, [INDEX[name] for name in ROTATION_WEIGHTS]])
        self._rotation_targets = world_to_body @ rotations
        self.scale = self._body.arm_length / sum(map(pose.skeleton.length, ("l_elbow", "l_wrist", "l_hand")))

    def settle(self) -> None:
        """Take up the targets at once, whatever the limits of speed."""
        self.solver.reset(self._base)
        for _ in range(SETTLING_STEPS):
            self._improve(self.solver)
        self._jams.settle()
        self.reset()

    def follow(self, seconds: float) -> None:
        """Take one step toward the targets."""
        solver = self.solver
        errors = self._errors(solver)
        target_steps = np.zeros_like(errors)
        if self._last_targets is not None:
            spans = self._span_targets - self._last_targets
            target_steps[: len(spans)] = spans / self._span_lengths[:, None]
        self._last_targets = self._span_targets
        wanted = approach(errors, target_steps, seconds, BRAKING * np.median(solver.acceleration))

        steering = self._jams.steering(seconds, self._misses(solver))
        weights = self._weights
        if self._jams.escape is not None:
            weights = np.where(self._jams.escape == _ARM_OF_TASK, 0.0, weights)
        guards, least = self._guards.constraints(solver, seconds)
        solver.step(seconds, **self._tasks(solver, wanted, weights), guards=guards, least=least, steering=steering)

    def locate(self, joint: str) -> tuple[Array, float] | None:
        """Return where the robot has one of the avatar's joints, and the scale there, or None if it lacks it."""
        return (self.solver.positions[self.index[joint]].copy(), self.scale) if joint in self.index else None

    def hand_errors(self) -> Array:
        """Return the metres from each hand to its target."""
        return rot.norm(self._span_errors(self.solver)[_HANDS])

    def _make_solver(self, rest: Array) -> Solver:
        sites = [*self.sites.values(), *self._guards.sites]
        solver = Solver(self._mounted, sites, rest, floats=False, acceleration=self._acceleration, held=self._held)
        for arm in self._anatomy.arms:
            elbow = solver.free == self._mounted.names.index(arm.middle.name)
            solver.limits[0 if arm.bend > 0 else 1, elbow] = np.clip(
                arm.straight + LEAST_BEND * arm.bend, *arm.middle.limits
            )
        solver.reset(self._base)
        return solver

    def _aim_spans(self, upper_arms: Array, forearms: Array) -> None:
        """The directions of the upper arms and forearms are unit vectors (2, 3).

        The targets have the robot's own lengths, so that it can meet them all.
        """
        targets = []
        for (half, upper, _), upper_arm, forearm in zip(self._segments, upper_arms, forearms):
            targets += [half * forearm, upper * upper_arm, upper * upper_arm + 2 * half * forearm]
        self._span_targets = np.array(targets)

    def _span_errors(self, solver: Solver) -> Array:
        starts, ends = solver.positions[self._spans]
        return self._span_targets - (ends - starts)

    def _misses(self, solver: Solver) -> Array:
        """Return the metres by which each arm misses: those of the span that is furthest off."""
        return rot.norm(self._span_errors(solver)).reshape(2, -1).max(axis=1)

    def _errors(self, solver: Solver) -> Array:
        """Return (tasks, 3): each span's error over its length, and then the rotations that are still needed."""
        turns_needed = rotation_errors(self._rotation_targets, solver.rotations[self._rotated])
        return np.concatenate([self._span_errors(solver) / self._span_lengths[:, None], turns_needed])

    def _tasks(self, solver: Solver, wanted: Array, weights: Array) -> dict[str, Any]:
        linear, angular = solver.jacobians()
        starts, ends = self._spans
        of_spans = (linear[ends] - linear[starts]) / self._span_lengths[:, None, None]
        rows = np.concatenate([of_spans, angular[self._rotated]]) * weights[:, None, None]
        return {
            "rows": rows.reshape(-1, len(solver.free)),
            "wanted": (wanted * weights[:, None]).ravel(),
            "posture": POSTURE_WEIGHT,
            "damping": DAMPING,
        }

    def _improve(self, solver: Solver, *, guarded: bool = True) -> None:
        """Take one step with no limits of speed."""
        no_guards = np.zeros((0, len(solver.free))), np.zeros(0)
        guards, least = self._guards.constraints(solver, 1.0) if guarded else no_guards
        tasks = self._tasks(solver, self._errors(solver), self._weights)
        solver.step(1.0, **tasks, guards=guards, least=least, limited=False)

    def _arm_joints(self) -> list[Array]:
        """Return, for each arm, which of the solver's joints are its own."""
        names = np.array(self._mounted.names)[self.solver.free]
        return [np.isin(names, [joint.name for joint in arm.joints]) for arm in self._anatomy.arms]

    def _ready_angles(self) -> Array:
        """Return all the angles for a person's ready pose. Each arm takes the best of several tries."""
        solver = self.solver
        mirror = np.array([[1, 1, 1], [1, -1, 1]])
        self._aim_spans(rot.unit(READY_UPPER_ARM) * mirror, READY_FOREARM * mirror)
        hand = rot.to_matrix(rot.about(rot.LEFT, -np.pi / 2))
        self._rotation_targets = np.array([hand, hand, np.eye(3), np.eye(3)])
        arms = self._arm_joints()
        middles = solver.limits.mean(axis=0)
        halves = np.maximum(np.ptp(solver.limits, axis=0) / 2, 1e-6)

        random = np.random.default_rng(0)
        first = solver.angles.copy()
        best = first.copy()
        least_costs = [np.inf, np.inf]
        for attempt in range(READY_STARTS):
            scattered = middles + np.minimum(halves, np.pi) * random.uniform(-0.7, 0.7, len(first))
            solver.place(np.where(np.any(arms, axis=0), scattered, first) if attempt else first)
            for step in range(SETTLING_STEPS):
                self._improve(solver, guarded=step >= UNGUARDED_STEPS)
            misses = (rot.norm(self._span_errors(solver)) / self._span_lengths).reshape(2, -1).sum(axis=1)
            for side, arm in enumerate(arms):
                cost = misses[side] + float((((solver.angles - middles) / halves)[arm] ** 4).mean())
                if cost < least_costs[side] - 0.01:
                    least_costs[side] = cost
                    best[arm] = solver.angles[arm]
        solver.place(best)
        return solver.all_angles


def _standing(tree: Tree, anatomy: Anatomy) -> Array:
    """Return the root's transform (4, 4) that has the robot upright, facing x, with its base or its feet on z = 0.

    A torso whose hands hang lower than that in the zero pose must be on a post, and is lifted until they are clear.
    """
    up = anatomy.facing[:, 2]
    links = tree.links_fixed_to(tree.urdf.root)
    links += [link for leg in anatomy.legs for link in tree.links_from(leg.end)]
    lowest = (np.vstack([tree.outline(links), *map(tree.position, links)]) @ up).min()
    fingertips = min(tree.far_end(arm.end) @ up for arm in anatomy.arms)
    if fingertips < lowest:
        lowest = fingertips - POST_CLEARANCE * anatomy.arms[0].length
    root_to_world = np.eye(4)
    root_to_world[:3, :3] = anatomy.facing.T
    root_to_world[2, 3] = -lowest
    return root_to_world


def _mounted(urdf: Urdf, root_to_world: Array) -> Urdf:
    """Return the robot fixed in the world, so that a solver's positions are in the world."""
    world = f"the world of {urdf.root}"
    robot = xml.fromstring(urdf.text)
    xml.SubElement(robot, "link", name=world)
    joint = xml.SubElement(robot, "joint", name=f"the mount of {urdf.root}", type="fixed")
    xml.SubElement(joint, "parent", link=world)
    xml.SubElement(joint, "child", link=urdf.root)
    roll_pitch_yaw = rot.to_euler("zyx", rot.from_matrix(root_to_world[:3, :3]))[::-1]
    xml.SubElement(
        joint, "origin", xyz="{} {} {}".format(*root_to_world[:3, 3]), rpy="{} {} {}".format(*roll_pitch_yaw)
    )
    return Urdf(xml.tostring(robot, encoding="unicode"), urdf.name)
