"""The avatar's body in PyBullet. Nothing holds its root but its joints' torques, the floor, and given forces."""

import tempfile
from math import exp
from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, LINEAGE, Skeleton, both, to_local, to_world
from ball_motion.take import Take
from ball_physics import anatomy
from ball_physics.anatomy import FEET, HINGES, PART_JOINTS, PARTS, RANGES, SHARES, TORQUES
from ball_physics.bullet import World

STEP = 1 / 240
"""Seconds."""
BLOW_SECONDS = 0.05
BLOW_WIDTH, BLOW_WIDENING = 0.16, 0.002
"""The standard deviation with which a blow spreads over the body: metres, and further metres for each N s."""
SLACK = np.radians(4)
"""How far past its range a hinge may be shown."""
FOOT_FRICTION = 1.0
BODY_FRICTION = 0.6
FASTEST_START = 15
"""The most rad/s with which a hinge is placed. More than that is a glitch in the motion."""
STANDING_HEIGHT = 0.02
"""Metres. A body whose soles are lower than this is placed exactly on the floor."""
FADE_SECONDS = 0.25
"""The time in which the placed pose gives way to what the hinges can show."""
KEPT_BEND = 0.5
"""The share of its bend that the head or a wrist, which has no hinge, keeps for good."""
CLEAR_HEIGHT = 100.0
"""Metres, at which the body touches nothing."""
LEAST_TORQUE = 0.02
"""N m. It lets a motor hold still when its spring and damper cancel."""

# A joint's hinges are its Euler angles in this order. Each hinge is one entry of a (joints, 3) table of those.
_EULER_ORDER = "yxz"
_HINGE_JOINTS = np.array([INDEX[part] for part, _ in HINGES])
_HINGE_COLUMNS = np.array([_EULER_ORDER.index(axis) for _, axis in HINGES])
_HINGE_AXES = np.array(["xyz".index(axis) for _, axis in HINGES])
# The simulated foot is one box, and a collarbone's bend would put the whole arm beside the simulated one.
_KEEPS_BEND = [INDEX["head"], *both("wrist"), *both("hand")]
# The fields of PyBullet's link state.
_CENTRE = 0
_FRAME_POSITION = 4
_FRAME_ROTATION = 5
_VELOCITY = 6


def hinge_angles(rotations: Array) -> Array:
    """Return the radians of HINGES, from the avatar's world rotations (joints, 4). They may be out of range."""
    rigid = rotations.copy()
    rigid[both("clavicle")] = rotations[INDEX["chest"]]  # The shoulders' hinges take up the collarbones' bend.
    return rot.to_euler(_EULER_ORDER, to_local(rigid))[_HINGE_JOINTS, _HINGE_COLUMNS]


def _local_rotations(angles: Array, root_rotation: Array) -> Array:
    """Return every joint's rotation in its parent's frame. Those that have no hinge are straight."""
    table = np.zeros((len(JOINTS), 3))
    table[_HINGE_JOINTS, _HINGE_COLUMNS] = angles
    local = rot.from_euler(_EULER_ORDER, table)
    local[0] = root_rotation
    return local


def within_ranges(pose: Take) -> Take:
    """Return a one-frame take with any hinge that is more than SLACK past its range brought back to that."""
    table = rot.to_euler(_EULER_ORDER, to_local(pose.rotations[0]))
    angles = table[_HINGE_JOINTS, _HINGE_COLUMNS]
    legal = angles.clip(RANGES[0] - SLACK, RANGES[1] + SLACK)
    if (legal == angles).all():
        return pose
    table[_HINGE_JOINTS, _HINGE_COLUMNS] = legal
    return pose.with_motion(pose.root, to_world(rot.from_euler(_EULER_ORDER, table))[None])


class _Blow(NamedTuple):
    """`forces` (parts, 3) are in newtons, and act until `end_time`."""

    end_time: float
    forces: Array


class ArticulatedBody:
    """A simulated body, in a world of its own. `time` is the seconds since it was placed.

    `angles` and `speeds` are those of HINGES, and `inertias` is what each hinge carries, in kg m^2. `masses` are
    those of PARTS.
    """

    def __init__(self, skeleton: Skeleton, kilograms: float = anatomy.USUAL_KG) -> None:
        self.skeleton = skeleton
        self.kilograms = kilograms
        self.masses = SHARES * kilograms
        self.inertias = self._hinge_inertias()
        self.angles = np.zeros(len(HINGES))
        self.speeds = np.zeros(len(HINGES))
        self.time = 0.0
        self._strength = TORQUES * kilograms / anatomy.USUAL_KG
        self._blows: list[_Blow] = []
        self._world = World(STEP)
        self._world.setPhysicsEngineParameter(numSolverIterations=40, enableFileCaching=0, frictionERP=0.2)
        self._world.setPhysicsEngineParameter(deterministicOverlappingPairs=1)
        self._load()

    def _hinge_inertias(self) -> Array:
        rest = self.skeleton.rest_positions
        levers = rest[PART_JOINTS] + anatomy.centres(self.skeleton) - rest[_HINGE_JOINTS, None]
        carries = LINEAGE[PART_JOINTS][:, _HINGE_JOINTS].T
        own_spread = 0.006  # The square of a part's radius of gyration, in m^2.
        return (carries * (rot.dot(levers, levers) + own_spread)) @ self.masses

    def _load(self) -> None:
        world = self._world
        with tempfile.NamedTemporaryFile("w", suffix=".urdf") as file:
            file.write(anatomy.urdf(self.skeleton, self.kilograms))
            file.flush()
            flags = world.URDF_USE_INERTIA_FROM_FILE | world.URDF_USE_IMPLICIT_CYLINDER
            self._id = world.loadURDF(file.name, flags=flags)
        names = [world.getJointInfo(self._id, joint)[1].decode() for joint in range(len(HINGES))]
        self._hinges = [names.index(f"{part}_{axis}") for part, axis in HINGES]
        # In PyBullet a link has the index of the joint above it, and the base has -1.
        last_hinges = {part: hinge for (part, _), hinge in zip(HINGES, self._hinges)}
        self._links = [last_hinges.get(part, -1) for part in PARTS]
        for part, link in enumerate(self._links):
            friction = FOOT_FRICTION if part in FEET else BODY_FRICTION
            world.changeDynamics(self._id, link, lateralFriction=friction, linearDamping=0, angularDamping=0)

    def place(self, pose: Take, before: Take, seconds: float) -> None:
        """Put the body in a pose, out of the floor, moving as it did from the pose so many seconds `before`."""
        self.time = 0.0
        self._blows = []
        self._forget_contacts()
        self.angles = hinge_angles(pose.rotations[0]).clip(*RANGES)
        angles_before = hinge_angles(before.rotations[0]).clip(*RANGES)
        self.speeds = ((self.angles - angles_before) / seconds).clip(-FASTEST_START, FASTEST_START)

        root_rotation = pose.rotations[0, 0]
        local = _local_rotations(self.angles, root_rotation)
        # What hinges cannot show, such as a wrist's bend, is carried along, so that the pose does not jump.
        self._unshown = rot.multiply(rot.inverse(local), to_local(pose.rotations[0]))
        lowest = self.corners(pose.with_motion(pose.root, to_world(local)[None]))[..., 2].min()
        self._lift = -lowest if lowest < STANDING_HEIGHT else 0.0

        world = self._world
        velocity = (pose.root[0] - before.root[0]) / seconds
        spin = rot.to_rotvec(rot.multiply(root_rotation, rot.inverse(before.rotations[0, 0]))) / seconds
        world.resetBasePositionAndOrientation(self._id, pose.root[0] + rot.UP * self._lift, root_rotation)
        world.resetBaseVelocity(self._id, velocity, spin)
        for hinge, angle, speed in zip(self._hinges, self.angles, self.speeds):
            world.resetJointState(self._id, hinge, angle, speed)

    def _forget_contacts(self) -> None:
        """Bullet starts each step from the contacts of the last, so an earlier run would change this one."""
        self._world.resetBasePositionAndOrientation(self._id, CLEAR_HEIGHT * rot.UP, rot.IDENTITY)
        self._world.performCollisionDetection()

    def strike(self, joint: str, impulse: Array) -> None:
        """Start a blow of so many N s. The parts share it by nearness and mass, and a harder one spreads wider."""
        centres, _ = self.parts()
        # The trunk's joints are at the lower ends of their parts, and a blow lands on the middle.
        point = centres[PARTS.index(joint)] if joint in ("chest", "spine") else self.pose().position(joint)[0]
        width = BLOW_WIDTH + BLOW_WIDENING * rot.norm(impulse)
        weights = self.masses * np.exp(-0.5 * (rot.norm(centres - point) / width) ** 2)
        forces = np.outer(weights / weights.sum(), impulse / BLOW_SECONDS)
        self._blows.append(_Blow(self.time + BLOW_SECONDS - STEP / 2, forces))

    def pull(self, part: int, point: Array, force: Array) -> None:
        """Apply a force to a part for the next step. The point and the force are in the world."""
        self._world.applyExternalForce(self._id, self._links[part], force, point, self._world.WORLD_FRAME)

    def step(self, wanted: Array, stiffness: Array, damping: Array) -> None:
        """Advance by STEP, with a spring toward the `wanted` angle and a damper at each hinge, within its strength.

        Each is a motor that seeks the speed at which the two cancel, with no more than their torque. That is the same
        force, but it cannot overshoot, so it is stable at any gain.
        """
        world = self._world
        speeds = stiffness / damping * (wanted - self.angles)
        torques = np.minimum(damping * abs(speeds - self.speeds) + LEAST_TORQUE, self._strength)
        world.setJointMotorControlArray(
            self._id, self._hinges, world.VELOCITY_CONTROL, targetVelocities=speeds.tolist(), forces=torques.tolist()
        )
        self._apply_blows()
        world.stepSimulation()
        self.time += STEP
        states = world.getJointStates(self._id, self._hinges)
        self.angles, self.speeds = np.array([state[:2] for state in states]).T

    def _apply_blows(self) -> None:
        self._blows = [blow for blow in self._blows if self.time < blow.end_time]
        if not self._blows:
            return
        centres, _ = self.parts()
        forces = np.sum([blow.forces for blow in self._blows], axis=0)
        for part, (centre, force) in enumerate(zip(centres, forces)):
            self.pull(part, centre, force)

    def parts(self) -> tuple[Array, Array]:
        """Return each part's centre of mass and its velocity, in the world: (parts, 3) each."""
        world = self._world
        root_centre, _ = world.getBasePositionAndOrientation(self._id)
        root_velocity, _ = world.getBaseVelocity(self._id)
        states = world.getLinkStates(self._id, self._links[1:], computeLinkVelocity=1, computeForwardKinematics=1)
        rows = np.array([(root_centre, root_velocity), *((state[_CENTRE], state[_VELOCITY]) for state in states)])
        return rows[:, 0], rows[:, 1]

    def hinge_lines(self) -> tuple[Array, Array]:
        """Return each hinge's position and axis, in the world: (hinges, 3) each."""
        states = self._world.getLinkStates(self._id, self._hinges, computeForwardKinematics=1)
        positions = np.array([state[_FRAME_POSITION] for state in states])
        frames = rot.to_matrix(np.array([state[_FRAME_ROTATION] for state in states]))
        return positions, frames[np.arange(len(frames)), :, _HINGE_AXES]

    def pose(self) -> Take:
        """Return the body as a one-frame take. It starts exactly as it was placed, and fades into the simulation."""
        return self._pose_at(self.angles)

    def shown_pose(self) -> Take:
        """Return that pose with no hinge more than SLACK past its range.

        The hinges' own angles are held. Those read from a pose can flip, when an arm is out to the side.
        """
        return self._pose_at(self.angles.clip(RANGES[0] - SLACK, RANGES[1] + SLACK))

    def _pose_at(self, angles: Array) -> Take:
        root, root_rotation = self._world.getBasePositionAndOrientation(self._id)
        fade = exp(-((self.time / FADE_SECONDS) ** 2))
        kept = np.full(len(JOINTS), fade)
        kept[_KEEPS_BEND] = max(fade, KEPT_BEND)
        unshown = rot.blend(rot.IDENTITY, self._unshown, kept)
        rotations = to_world(rot.multiply(_local_rotations(angles, root_rotation), unshown))
        return Take(self.skeleton, np.array([root]) - rot.UP * self._lift * fade, rotations[None], 1 / STEP)

    def corners(self, pose: Take) -> Array:
        """Return the corners of both soles in a one-frame take, in the world: (2, 4, 3)."""
        ankles = PART_JOINTS[FEET]
        foot_to_world = rot.to_matrix(pose.rotations[0, ankles])
        return pose.positions()[0, ankles, None] + anatomy.sole(self.skeleton) @ foot_to_world.swapaxes(1, 2)
