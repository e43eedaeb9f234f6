"""The avatar's body in PyBullet. Nothing holds its root but its joints' torques, the floor, and given forces."""

import tempfile
from math import exp

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, LINEAGE, Skeleton, to_local, to_world
from ball_motion.take import Take
from ball_physics import anatomy
from ball_physics.anatomy import FEET, HINGES, PART_JOINTS, PARTS, RANGES, SHARES, TORQUES
from ball_physics.bullet import World

STEP = 1 / 240
BLOW_SECONDS = 0.05
SLACK = np.radians(4)
_ROWS = np.array([INDEX[part] for part, _ in HINGES])
_COLUMNS = np.array(["yxz".index(axis) for _, axis in HINGES])


def hinge_angles(rotations: Array) -> Array:
    """Radians of HINGES, from the avatar's world rotations (joints, 4). They may be out of range."""
    return rot.to_euler("yxz", to_local(rotations))[_ROWS, _COLUMNS]


def _hinged(angles: Array) -> Array:
    """Every joint's local rotation, with those that have no hinge straight."""
    table = np.zeros((len(LINEAGE), 3))
    table[_ROWS, _COLUMNS] = angles
    return rot.from_euler("yxz", table)


def within_ranges(pose: Take) -> Take:
    """A one-frame take, with any hinge that is more than SLACK past its range brought back to that."""
    table = rot.to_euler("yxz", to_local(pose.rotations[0]))
    angles = table[_ROWS, _COLUMNS]
    table[_ROWS, _COLUMNS] = legal = angles.clip(RANGES[0] - SLACK, RANGES[1] + SLACK)
    return (
        pose if (legal == angles).all() else pose.with_motion(pose.root, to_world(rot.from_euler("yxz", table))[None])
    )


class ArticulatedBody:
    """`angles` and `speeds` are of HINGES. `inertias` is what each hinge carries, in kg m^2."""

    def __init__(self, skeleton: Skeleton, kilograms: float = anatomy.USUAL_KG) -> None:
        self.skeleton, self.kilograms, self.masses = skeleton, kilograms, SHARES * kilograms
        self._world = world = World(STEP)
        world.setPhysicsEngineParameter(numSolverIterations=40, enableFileCaching=0, frictionERP=0.2)
        with tempfile.NamedTemporaryFile("w", suffix=".urdf") as file:
            file.write(anatomy.urdf(skeleton, kilograms))
            file.flush()
            self._id = world.loadURDF(
                file.name, flags=world.URDF_USE_INERTIA_FROM_FILE | world.URDF_USE_IMPLICIT_CYLINDER
            )
        names = [world.getJointInfo(self._id, joint)[1].decode() for joint in range(len(HINGES))]
        self._hinges = [names.index(f"{part}_{axis}") for part, axis in HINGES]
        self._links = [-1, *dict(zip((part for part, _ in HINGES), self._hinges)).values()]
        for part, link in enumerate(self._links):
            world.changeDynamics(
                self._id, link, lateralFriction=1.0 if part in FEET else 0.6, linearDamping=0, angularDamping=0
            )
        rest = skeleton.rest_positions
        apart = rest[PART_JOINTS] + anatomy.centres(skeleton) - rest[_ROWS, None]
        self.inertias = (LINEAGE[PART_JOINTS][:, _ROWS].T * (rot.dot(apart, apart) + 0.006)) @ self.masses
        self._strength = TORQUES * kilograms / anatomy.USUAL_KG
        self.angles, self.speeds = np.zeros((2, len(HINGES)))
        self._blows: list[tuple[float, Array]] = []

    def place(self, pose: Take, before: Take, seconds: float) -> None:
        """In a pose, moving as it did from the pose so many seconds `before`, and not in the floor."""
        world, self.time, self._blows = self._world, 0.0, []
        self.angles = hinge_angles(pose.rotations[0]).clip(*RANGES)
        self.speeds = ((self.angles - hinge_angles(before.rotations[0]).clip(*RANGES)) / seconds).clip(-15, 15)
        hinged = _hinged(self.angles)
        hinged[0] = pose.rotations[0, 0]
        # What hinges cannot show, such as a wrist's bend, is carried along, so that the pose does not jump.
        self._unshown = rot.multiply(rot.inverse(hinged), to_local(pose.rotations[0]))
        lowest = self.corners(pose.with_motion(pose.root, to_world(hinged)[None]))[..., 2].min()
        self._lift = -lowest if lowest < 0.02 else 0.0
        world.resetBasePositionAndOrientation(self._id, pose.root[0] + rot.UP * self._lift, hinged[0])
        spin = rot.to_rotvec(rot.multiply(hinged[0], rot.inverse(before.rotations[0, 0]))) / seconds
        world.resetBaseVelocity(self._id, (pose.root[0] - before.root[0]) / seconds, spin)
        for joint, angle, speed in zip(self._hinges, self.angles, self.speeds):
            world.resetJointState(self._id, joint, angle, speed)

    def strike(self, joint: str, impulse: Array) -> None:
        """Shared among the parts by their nearness and mass. A harder blow spreads wider."""
        places, point = self.parts()[0], self.pose().position(joint)[0]
        point = places[PARTS.index(joint)] if joint in ("chest", "spine") else point
        weights = self.masses * np.exp(-0.5 * (rot.norm(places - point) / (0.16 + 0.002 * rot.norm(impulse))) ** 2)
        self._blows.append(
            (self.time + BLOW_SECONDS - STEP / 2, np.outer(weights / weights.sum(), impulse / BLOW_SECONDS))
        )

    def pull(self, part: int, point: Array, force: Array) -> None:
        """For the next step, in the world."""
        self._world.applyExternalForce(self._id, self._links[part], force, point, self._world.WORLD_FRAME)

    def step(self, wanted: Array, stiffness: Array, damping: Array) -> None:
        """Under a spring and damper at each hinge, within its strength.

        Each is a motor that seeks the speed at which the two cancel, with no more than their torque. That is the same
        force, but it cannot overshoot, so it is stable at any gain.
        """
        world, seeks = self._world, stiffness / damping * (wanted - self.angles)
        torques = np.minimum(damping * abs(seeks - self.speeds) + 0.02, self._strength)
        world.setJointMotorControlArray(
            self._id, self._hinges, world.VELOCITY_CONTROL, targetVelocities=seeks.tolist(), forces=torques.tolist()
        )
        self._blows = [blow for blow in self._blows if self.time < blow[0]]
        for _, forces in self._blows:
            for part, (place, force) in enumerate(zip(self.parts()[0], forces)):
                self.pull(part, place, force)
        world.stepSimulation()
        self.time += STEP
        self.angles, self.speeds = np.array([state[:2] for state in world.getJointStates(self._id, self._hinges)]).T

    def parts(self) -> tuple[Array, Array]:
        """Each one's centre of mass and its velocity, (parts, 3) twice."""
        world = self._world
        base = world.getBasePositionAndOrientation(self._id)[0], world.getBaseVelocity(self._id)[0]
        states = world.getLinkStates(self._id, self._links[1:], computeLinkVelocity=1, computeForwardKinematics=1)
        rows = np.array([base, *((state[0], state[6]) for state in states)])
        return rows[:, 0], rows[:, 1]

    def hinge_lines(self) -> tuple[Array, Array]:
        """Each hinge's place and axis in the world, (hinges, 3) twice."""
        states = self._world.getLinkStates(self._id, self._hinges, computeForwardKinematics=1)
        turns = rot.to_matrix(np.array([state[5] for state in states]))
        return np.array([state[4] for state in states]), turns[np.arange(len(turns)), :, np.array([1, 0, 2])[_COLUMNS]]

    def pose(self) -> Take:
        root, turn = self._world.getBasePositionAndOrientation(self._id)
        local, fading = _hinged(self.angles), exp(-((self.time / 0.25) ** 2))
        local[0] = turn
        kept = np.full(len(local), max(fading, 0.0))
        kept[~np.isin(np.arange(len(local)), PART_JOINTS)] = max(fading, 0.5)
        kept[[INDEX["l_toe"], INDEX["r_toe"]]] = fading
        rotations = to_world(rot.multiply(local, rot.blend(rot.IDENTITY, self._unshown, kept)))
        return Take(self.skeleton, np.array([root]) - rot.UP * self._lift * fading, rotations[None], 1 / STEP)

    def corners(self, pose: Take) -> Array:
        """Of both soles in a one-frame take: (2, 4, 3)."""
        ankles = PART_JOINTS[FEET]
        return pose.positions()[0, ankles, None] + anatomy.sole(self.skeleton) @ rot.to_matrix(
            pose.rotations[0, ankles]
        ).swapaxes(1, 2)
