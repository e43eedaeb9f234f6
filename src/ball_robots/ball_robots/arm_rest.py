"""Where a single arm rests, and the box that its tool plays in, if its YAML file does not say.

Both are ahead of the arm, above its mount and within its reach. Positions are in metres, in the root link's frame.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.urdf import Joint
from ball_robots.clearance import Clearance
from ball_robots.solver import Site, Solver
from ball_robots.tree import Tree

HOME_OUTS = (0.62, 0.78)
"""The tool rests this far out from the first joint, as a share of the reach. The second is for a bulky arm."""
HOME_UP, LOWEST_HOME = 0.1, 0.45
"""The same above the shoulder, and at least above the mount."""
HALF_BOX = np.array([0.2, 0.38, 0.3])
"""Out, across and up, as shares of the reach."""
HEADINGS = np.radians([0, -90, 90, 180])
"""The ways that an arm may face, in the order in which they are tried."""
REACH_SAMPLES = 200
STARTS = 24
STEPS = 40
REACHED = 0.02
"""As a share of the reach."""
LOWEST_JOINT = 0.06
"""The same, above the mount."""
POINTING_WEIGHT = 0.15
"""The cost of a radian by which the tool does not point outward, where a whole reach costs 1."""
DEXTERITY_WEIGHT, HEIGHT_WEIGHT = 2.0, 5.0
"""In choosing among poses, where a joint at its limit costs 1. Both are for each reach."""
POSTURE_WEIGHT, DAMPING = 1e-4, 2e-3
_FIRST_JOINT, _SHOULDER, _ELBOW = 2, 3, 4  # Among the sites.


@dataclass(frozen=True, eq=False)
class ArmShape:
    """An arm's `joints` carry its `tool` up to `reach` metres from its second joint. `held` ones, such as lifts, stay.

    `sites` are the tool, the far end of all that it carries, and then each joint.
    """

    tool: str
    joints: list[Joint]
    held: list[str]
    reach: float
    sites: list[Site]

    @classmethod
    def measure(cls, tree: Tree, tool: str, joints: list[Joint]) -> "ArmShape":
        tip_to_tool = np.eye(4)
        tip_to_tool[:, 3] = np.linalg.solve(tree.poses[tool], np.append(tree.far_end(joints[-1].child), 1))
        sites = [Site(tool, np.eye(4)), Site(tool, tip_to_tool), *(Site(joint.child, np.eye(4)) for joint in joints)]
        drivers = {joint.mimic[0] if joint.mimic else joint.name for joint in joints}
        held = [name for name in tree.urdf.names if name not in drivers]

        solver = Solver(tree.urdf, sites, tree.zero, floats=False, acceleration=0.0, held=held)
        reach = 0.0
        low, high = solver.limits
        for angles in np.random.default_rng(0).uniform(low, high, size=(REACH_SAMPLES, len(low))):
            solver.place(angles)
            reach = max(reach, float(rot.norm(solver.positions[0] - solver.positions[_SHOULDER])))
        if reach == 0:
            raise BallError(f"{tree.urdf.name}: the arm to {tool} has no length; name another `tool` in a YAML file")
        return cls(tool, joints, held, reach, sites)


def usual_workspace(home: Array, heading: float, reach: float) -> Array:
    """Return the corners (2, 3) of a box round the tool's resting place. It stays off the mount if that does."""
    half = abs(rot.rotate(rot.about(rot.UP, heading), HALF_BOX)) * reach
    box = home + np.outer([-1, 1], half)
    if home[2] > 0:
        box[0, 2] = max(box[0, 2], min(2 * LOWEST_JOINT * reach, home[2] / 2))
    return box


def find_rest(tree: Tree, shape: ArmShape) -> tuple[Array, float]:
    """Return the angles of all the moving joints, and the heading in radians that the arm faces."""
    urdf = tree.urdf
    middles = tree.zero.copy()
    for joint in urdf.chain(shape.tool):
        middles[urdf.moving.index(joint)] = np.mean(joint.limits)
    solver = Solver(urdf, shape.sites, middles, floats=False, acceleration=0.0, held=shape.held)
    clearance = Clearance(urdf, free=solver.free)
    random = np.random.default_rng(0)
    spans = np.minimum(np.ptp(solver.limits, axis=0) / 2, np.pi)
    axle = solver.positions[_FIRST_JOINT].copy()
    height = max(solver.positions[_SHOULDER, 2] + HOME_UP * shape.reach, LOWEST_HOME * shape.reach)

    for heading, out in product(HEADINGS, HOME_OUTS):
        outward = np.array([np.cos(heading), np.sin(heading), 0])
        home = np.append((axle + outward * out * shape.reach)[:2], height)
        found = []
        for _ in range(STARTS):
            solver.place(middles[solver.free] + spans * random.uniform(-0.8, 0.8, len(spans)))
            _reach_for(solver, shape, home, outward)
            is_there = rot.norm(solver.positions[0] - home) < REACHED * shape.reach
            if is_there and solver.positions[_ELBOW:, 2].min(initial=np.inf) > LOWEST_JOINT * shape.reach:
                found.append((_awkwardness(solver, shape, outward), solver.all_angles))
        for _, angles in sorted(found, key=lambda each: each[0]):
            if clearance.between_links(angles, within=0.0).metres > 0:
                return angles, float(heading)
    raise BallError(
        f"{urdf.name}: its arm finds no pose above its mount; if it is meant to hang, give its `rest` angles and its "
        "`workspace` in a YAML file, as docs/robots.md shows"
    )


def _pointing(solver: Solver) -> tuple[Array, Array]:
    """Return the direction from the wrist to the end of the tool, and its Jacobian."""
    linear, _ = solver.jacobians()
    wrist = len(solver.positions) - 2
    way = solver.positions[1] - solver.positions[wrist]
    length = max(float(rot.norm(way)), 1e-3)
    return way / length, (linear[1] - linear[wrist]) / length


def _reach_for(solver: Solver, shape: ArmShape, home: Array, outward: Array) -> None:
    no_guards = np.zeros((0, len(solver.free)))
    for step in range(STEPS):
        linear, _ = solver.jacobians()
        direction, turning = _pointing(solver)
        weight = POINTING_WEIGHT if step < 0.8 * STEPS else 0.0  # In the end only the position counts.
        solver.step(
            1.0,
            rows=np.vstack([linear[0] / shape.reach, weight * turning]),
            wanted=np.append((home - solver.positions[0]) / shape.reach, weight * (outward - direction)),
            guards=no_guards,
            least=np.zeros(0),
            posture=POSTURE_WEIGHT,
            damping=DAMPING,
            limited=False,
        )


def _awkwardness(solver: Solver, shape: ArmShape, outward: Array) -> float:
    """A good pose is far from the joints' limits and from a singularity, points outward, and has its elbow up."""
    linear, _ = solver.jacobians()
    halves = np.maximum(np.ptp(solver.limits, axis=0) / 2, 1e-6)
    near_limits = float((((solver.angles - solver.limits.mean(axis=0)) / halves) ** 4).sum())
    weakest = np.linalg.svd(linear[0], compute_uv=False)[-1] / shape.reach
    direction, _ = _pointing(solver)
    mean_height = (solver.positions[_FIRST_JOINT:, 2].mean() - solver.positions[0, 2]) / shape.reach
    outwardness = float(direction @ outward)
    return near_limits - DEXTERITY_WEIGHT * float(weakest) - outwardness - HEIGHT_WEIGHT * float(mean_height)
