"""One of the avatar's hands on a fixed arm."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.body import palm_normal
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_motion.urdf import Urdf
from ball_robots.arm_rest import ArmShape, find_rest, usual_workspace
from ball_robots.braking import approach
from ball_robots.hull_guards import HullGuards
from ball_robots.kinematic_model import rotation_errors
from ball_robots.limbs import without_lift_or_jaw
from ball_robots.robot_file import Overrides
from ball_robots.solver import Site, Solver
from ball_robots.tree import Tree

USUAL_REACH = np.array([0.35, 0.0, -0.33])
"""Metres from the avatar's shoulder to where its hand plays. The tool is there when the arm is at rest."""
USUAL_SCALE = 0.75
"""Metres of the tool for each metre of the hand, and for each metre of the arm's reach."""
FURTHEST_REACH = 0.9
"""The share of its reach that the arm uses."""
WALL_MARGIN = 0.02
"""Metres that the target keeps from the box's walls."""
STOPPING_MARGIN = 0.005
"""Metres before a wall at which the tool must be able to stop."""
NEARLY_STRAIGHT, REST_BEND = 0.1, 0.7
"""Radians. A hinge that would rest under the first is bent to the second, since a straight arm is stuck."""
UPRIGHT_BIAS = 2
"""The weight of straight up against the palm's normal. The tool tilts less than the palm, as if it held a cup."""
POSITION_WEIGHT, ROTATION_WEIGHT = 10, 0.7
"""The cost of an error of a metre, and of a radian."""
POSTURE_WEIGHT = 0.002
DAMPING = 0.1
BRAKING = 0.15
"""How hard the tool can brake, in m/s^2 for each rad/s^2 of the slowest joint's acceleration."""
SETTLING_STEPS = 40
STEERED_WEIGHTS = np.array([30.0, 30.0, 10.0])
"""The cost of a metre along each axis in a toss. An arm at its limits gives up height before it gives up its aim."""
_FLOOR_AND_CEILING = [2, 5]  # Among the six walls of the box.


class SingleArm:
    """Makes an arm's tool follow the avatar's `hand`, inside the box `workspace` (2, 3).

    The hand's position is taken against the avatar's shoulder and heading, so that the avatar may walk and turn.
    While `steered_velocity` is set, in m/s, the tool takes that instead, as nearly as its limits and its box allow,
    and keeps its cup level.
    """

    def __init__(self, tree: Tree, tool: str, overrides: Overrides) -> None:
        urdf = tree.urdf
        self._side = overrides.follows[0]
        self.hand = f"{self._side}_hand"
        self.tool = tool
        shape = ArmShape.measure(tree, tool, without_lift_or_jaw(tree, urdf.chain(tool)))
        heading = 0.0
        if any(joint.name in overrides.rest for joint in shape.joints):
            guessed = _bent_rest(urdf, tool)
        else:
            guessed, heading = find_rest(tree, shape)
        rest = overrides.rest_angles(urdf, guessed)
        tool_site = Site(tool, np.eye(4))
        is_under_mount = urdf.link_poses(rest)[tool][2, 3] < 0 or any(z < 0 for *_, z in overrides.workspace)
        self.hangs = bool(is_under_mount)  # Only its YAML file can make it so.
        free = [urdf.moving.index(joint) for joint in shape.joints]
        self._guards = HullGuards(urdf, rest, free=free, hangs=self.hangs)
        sites = [tool_site, *self._guards.sites]
        self.solver = Solver(urdf, sites, rest, floats=False, acceleration=overrides.acceleration, held=shape.held)
        self._facing = rot.about(rot.UP, heading)
        self._rest_position = self.solver.positions[0].copy()
        self._rest_rotation = self.solver.rotations[0].copy()

        self._shoulder = urdf.link_poses(rest)[shape.joints[:2][-1].child][:3, 3]
        # A straight arm could come back with its elbow the other way. A stated box is trusted to be within reach.
        self._furthest = np.inf if overrides.workspace else FURTHEST_REACH * shape.reach
        self.scale = overrides.scale or USUAL_SCALE * shape.reach
        if overrides.workspace:
            self.workspace = np.sort(overrides.workspace, axis=0)
        else:
            self.workspace = usual_workspace(self._rest_position, heading, shape.reach)
        self.reset()

    def reset(self) -> None:
        """Forget the motion so far."""
        self.target = self._rest_position
        self._last_target = self._rest_position
        self._rotation_target = self._rest_rotation
        self.steered_velocity: Array | None = None

    def aim(self, pose: Take, seconds: float) -> None:
        """Set the targets from a one-frame take."""
        world_to_body = rot.about(rot.UP, -rot.heading(pose.rotations[0, 0]))
        arm = pose.position(self.hand) - pose.position(f"{self._side}_shoulder")
        reach = rot.rotate(world_to_body, arm[0])
        target = self._rest_position + rot.rotate(self._facing, reach - USUAL_REACH) * self.scale
        from_shoulder = target - self._shoulder
        if rot.norm(from_shoulder) > self._furthest:
            target = self._shoulder + rot.unit(from_shoulder) * self._furthest
        low, high = self.workspace
        self.target = target.clip(low + WALL_MARGIN, high - WALL_MARGIN)

        hand_to_body = rot.multiply(world_to_body, pose.rotations[0, INDEX[self.hand]])
        normal = rot.rotate(self._facing, rot.rotate(hand_to_body, palm_normal(self._side)))
        tilt = rot.between(rot.UP, UPRIGHT_BIAS * rot.UP + normal)
        self._rotation_target = rot.to_matrix(tilt) @ self._rest_rotation

    def settle(self) -> None:
        """Take up the targets at once, whatever the limits of speed."""
        self.solver.reset(self.solver.base)
        for _ in range(SETTLING_STEPS):
            self.follow(1.0, limited=False)

    def follow(self, seconds: float, *, limited: bool = True) -> None:
        """Take one step toward the targets."""
        solver = self.solver
        linear, angular = (jacobians[0] for jacobians in solver.jacobians())
        braking = BRAKING * solver.acceleration.min()

        target_step = self.target - self._last_target
        self._last_target = self.target
        wall_braking = np.full(6, braking)
        if self.steered_velocity is None:
            (move,) = approach(self.target - solver.positions[:1], target_step[None], seconds, braking)
            weights = np.full(3, POSITION_WEIGHT)
            rotation_target = self._rotation_target
        else:
            move = self.steered_velocity * seconds
            weights = STEERED_WEIGHTS
            rotation_target = self._rest_rotation
            wall_braking[_FLOOR_AND_CEILING] = GRAVITY  # An arm is steered only where it can brake harder than this.
        turn_needed = rotation_errors(rotation_target[None], solver.rotations[:1])
        (turn,) = approach(turn_needed, np.zeros_like(turn_needed), seconds, braking)

        hull_rows, hull_least = self._guards.constraints(solver, seconds)
        solver.step(
            seconds,
            rows=np.vstack([weights[:, None] * linear, ROTATION_WEIGHT * angular]),
            wanted=np.concatenate([weights * move, ROTATION_WEIGHT * turn]),
            guards=np.vstack([linear, -linear, hull_rows]),
            least=np.append(-self._room_to_move(seconds, wall_braking), hull_least),
            posture=POSTURE_WEIGHT,
            damping=DAMPING,
            limited=limited,
        )

    def _room_to_move(self, seconds: float, braking: Array) -> Array:
        """Return the metres (6,) that the tool may move toward each wall in one step, and still stop before it."""
        position = self.solver.positions[0]
        low, high = self.workspace
        room = np.concatenate([position - low, high - position])
        safe_speeds = np.sqrt(2 * braking * np.maximum(room - STOPPING_MARGIN, 0))
        return np.minimum(seconds * safe_speeds, room / 2)

    @property
    def tool_position(self) -> Array:
        """Metres, in the frame of the arm's base."""
        return self.solver.positions[0]

    def hand_errors(self) -> Array:
        """Return the metres (1,) from the tool to its target."""
        return rot.norm(self.solver.positions[:1] - self.target)

    def locate(self, joint: str) -> tuple[Array, float] | None:
        """Return the tool's position and the scale for the hand that it follows, and None for any other joint."""
        return (self.solver.positions[0], self.scale) if joint == self.hand else None


def _bent_rest(urdf: Urdf, tool: str) -> Array:
    """Return the middle of each joint's range, with the arm's hinges bent. On most arms every second joint is one."""
    rest = urdf.limits.mean(axis=0)
    for joint in urdf.chain(tool)[1::2]:
        index = urdf.moving.index(joint)
        if abs(rest[index]) < NEARLY_STRAIGHT:
            rest[index] = REST_BEND
    return rest
