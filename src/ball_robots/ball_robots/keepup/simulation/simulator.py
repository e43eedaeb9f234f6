"""A robot and a ball in MuJoCo. From the serve on, only gravity, contact and a person's push act on ball or base."""

from dataclasses import dataclass

import mujoco
import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.performance import FLOOR
from ball_motion.rotations import Array
from ball_physics.balls import Ball
from ball_robots.keepup.control.postures import first_state
from ball_robots.keepup.paddle import PADDLE
from ball_robots.keepup.player import Player
from ball_robots.keepup.signals import Base, MotorCommand, RobotState, Sighting, Trajectory
from ball_robots.keepup.simulation import camera
from ball_robots.keepup.simulation.bounce import STEP
from ball_robots.keepup.simulation.building import build, set_pose, to_wxyz, to_xyzw
from ball_robots.keepup.simulation.conditions import Conditions
from ball_robots.keepup.simulation.motors import ImpedanceServo, Motors, TrajectoryServo
from ball_robots.keepup.simulation.referee import ARM_HOLD, HUMANOID_HOLD, Phase, Referee, Score

TICK = 0.005
"""Seconds by which `Simulator.step` goes on."""
BALL = "ball"
SERVER = "server"
"""What touches a ball that is held before its serve."""
PUSH_SECONDS = 0.05
HARDEST_PUSH = 100.0
"""N s on the robot. The ball takes at most what gives it `FASTEST_NUDGE`, in m/s."""
FASTEST_NUDGE = 10.0
FALLEN_SHARE = 0.5
"""A humanoid whose root is below this share of its first height has fallen."""
LYING_SECONDS = 1.5
"""After this it is stood up again."""
ANGLE_NOISE, SPEED_NOISE = 1e-4, 0.01
"""Standard deviations of what a joint measures, in rad and rad/s."""
BASE_NOISE = np.array([[3e-4], [5e-4], [3e-3], [5e-3]])
"""The same of the base's position, rotation, velocity and spin, in SI units."""
_AWAY = np.array([0.0, 0.0, 100.0])
_BALL_QPOS = slice(-7, None)
_BALL_QVEL = slice(-6, None)


@dataclass(frozen=True, eq=False)
class TrueBall:
    """In the world. `contact` is the link that it met in the last tick, `floor`, `server`, or empty."""

    position: Array
    rotation: Array
    velocity: Array
    spin: Array
    contact: str


@dataclass
class _Push:
    body: int
    force: Array
    steps_left: int


class Simulator:
    """A controller may have `measure` and `sightings`. The true state is for those who watch."""

    def __init__(self, player: Player, ball: Ball, conditions: Conditions) -> None:
        build_random, camera_random, serve_random, self._sensor_random = (
            np.random.default_rng(seed) for seed in np.random.SeedSequence(conditions.seed).spawn(4)
        )
        self.player = player
        self.ball = ball
        self._start = first_state(player, ball)
        self.model = build(player, ball, self._start, conditions.mismatch, build_random)
        self.data = mujoco.MjData(self.model)
        self._angle_places = np.array([self.model.joint(name).qposadr[0] for name in player.names])
        self._dofs = np.array([self.model.joint(name).dofadr[0] for name in player.names])
        self._camera = camera.Camera(conditions, camera_random)
        self._referee = Referee(HUMANOID_HOLD if player.anatomy else ARM_HOLD, serve_random)
        self._ball_geom = self.model.geom("ball").id
        self._limbs = _striking_links(player)
        self._steps = 0
        self._contact = ""
        self.peak_speeds = np.zeros(len(player.joints))
        self.peak_torques = np.zeros(len(player.joints))
        self._stand_up()

    @property
    def time(self) -> float:
        """Seconds since it was made. A reset does not turn this back."""
        return self._steps * STEP

    @property
    def score(self) -> Score:
        return self._referee.score

    @property
    def torques(self) -> Array:
        return self._motors.torques

    def reset(self) -> None:
        """Put the robot as it began, take the ball away, and count from nothing."""
        self._referee.score = Score()
        self._stand_up()

    def command(self, command: Trajectory | MotorCommand) -> None:
        """An arm takes a trajectory, with times on this clock, and a humanoid a motor command."""
        if isinstance(self._servo, TrajectoryServo) and isinstance(command, Trajectory):
            self._servo.take(self.time, command)
        elif isinstance(self._servo, ImpedanceServo) and isinstance(command, MotorCommand):
            self._servo.take(command)
        else:
            raise BallError("an arm takes trajectories, and a humanoid motor commands; send the other kind")

    def want_ball_at(self, point: Array) -> None:
        """Ask for a serve from this point. Repeat it until the ball is dropped."""
        self._referee.wish(self.time, point)

    def push(self, part: str, impulse: Array) -> None:
        """Give `ball`, or the centre of mass of a link, an impulse (3,) in N s over the next 50 ms."""
        links = [self.player.urdf.root, *self.player.urdf.above]
        if part != BALL and part not in links:
            raise UnknownNameError("part", part, [BALL, *links])
        hardest = FASTEST_NUDGE * self.ball.mass if part == BALL else HARDEST_PUSH
        if not rot.norm(impulse) <= hardest:
            raise BallError(f"a push on {part} is too hard, or not a number; give at most {hardest:g} N s")
        body = self.model.nbody - 1 if part == BALL else self.model.body(part).id
        self._pushes.append(_Push(body, impulse / PUSH_SECONDS, round(PUSH_SECONDS / STEP)))

    def step(self) -> None:
        """Go on by one `TICK`."""
        self._watch_for_fall()
        was_held = self._referee.phase == Phase.HELD
        self._referee.watch(self.time)
        if was_held and self._referee.phase == Phase.IN_PLAY:
            self._put_ball(self._referee.hand, self._referee.release_velocity)

        self._contact = ""
        for _ in range(round(TICK / STEP)):
            self._step_physics()
        if self._referee.phase == Phase.HELD:
            self._put_ball(self._referee.hand, np.zeros(3))
            self._contact = SERVER
        elif self._referee.phase == Phase.AWAY:
            self._put_ball(_AWAY, np.zeros(3))
        if self._steps % round(camera.PERIOD / STEP) == 0 and self._referee.phase != Phase.AWAY:
            self._camera.expose(self.time, self.data.qpos[_BALL_QPOS][:3].copy())

    def sightings(self) -> list[Sighting]:
        """Return what the camera has delivered since the last call."""
        return self._camera.arrived(self.time)

    def measure(self) -> RobotState:
        """Return the robot's state as its own sensors give it."""
        state = self.true_state()
        angle_noise, speed_noise = self._sensor_random.normal(size=(2, len(state.angles)))
        base = state.base
        if self.player.anatomy:
            shift, turn, velocity, spin = BASE_NOISE * self._sensor_random.normal(size=(4, 3))
            rotation = to_wxyz(base.rotation)
            mujoco.mju_quatIntegrate(rotation, turn, 1.0)
            base = Base(base.position + shift, to_xyzw(rotation), base.velocity + velocity, base.spin + spin)
        angles = state.angles + ANGLE_NOISE * angle_noise
        speeds = state.speeds + SPEED_NOISE * speed_noise
        return RobotState(state.time, angles, speeds, base)

    def true_state(self) -> RobotState:
        qpos = self.data.qpos
        qvel = self.data.qvel
        base = Base()
        if self.player.anatomy:
            velocity = qvel[:3] @ _matrix(qpos[3:7])
            base = Base(qpos[:3].copy(), to_xyzw(qpos[3:7]), velocity, qvel[3:6].copy())
        return RobotState(self.time, qpos[self._angle_places], qvel[self._dofs], base)

    def true_ball(self) -> TrueBall | None:
        """Return None between a drop and the next serve, while the ball is away."""
        if self._referee.phase == Phase.AWAY:
            return None
        pose = self.data.qpos[_BALL_QPOS]
        twist = self.data.qvel[_BALL_QVEL]
        spin = _matrix(pose[3:]) @ twist[3:]
        return TrueBall(pose[:3].copy(), to_xyzw(pose[3:]), twist[:3].copy(), spin, self._contact)

    def _stand_up(self) -> None:
        self._referee.take_ball()
        self._put_ball(_AWAY, np.zeros(3))
        set_pose(self.model, self.data, self.player, self._start)
        self.data.xfrc_applied[:] = 0
        self._pushes: list[_Push] = []
        self._fall_time = np.inf
        self._motors = Motors(self.player)
        self._servo: ImpedanceServo | TrajectoryServo
        if self.player.anatomy:
            self._servo = ImpedanceServo(self.player, self._start.angles)
        else:
            self._servo = TrajectoryServo(self.model, self.data, self._dofs, self._start.angles)
            self._motors.torques = self.data.qfrc_bias[self._dofs]

    def _watch_for_fall(self) -> None:
        is_down = self.player.anatomy and self.data.qpos[2] < FALLEN_SHARE * self._start.base.position[2]
        if is_down and self._fall_time > self.time:
            self._fall_time = self.time
            self.score.falls += 1
        if self.time > self._fall_time + LYING_SECONDS:
            self._stand_up()

    def _put_ball(self, position: Array, velocity: Array) -> None:
        self.data.qpos[_BALL_QPOS] = [*position, 1, 0, 0, 0]
        self.data.qvel[_BALL_QVEL] = [*velocity, 0, 0, 0]

    def _step_physics(self) -> None:
        data = self.data
        speeds = data.qvel[self._dofs]
        wanted = self._servo.torques(self.time, data.qpos[self._angle_places], speeds)
        torques = self._motors.drive(wanted, speeds)
        data.qfrc_applied[self._dofs] = torques
        np.maximum(self.peak_speeds, abs(speeds), out=self.peak_speeds)
        np.maximum(self.peak_torques, abs(torques), out=self.peak_torques)
        if self._pushes:
            self._apply_pushes()
        mujoco.mj_step(self.model, data)
        self._steps += 1
        if data.qfrc_constraint[-4]:  # Something bears on the ball, upward or downward.
            self._report_contacts()

    def _apply_pushes(self) -> None:
        self.data.xfrc_applied[:] = 0
        self._pushes = [push for push in self._pushes if push.steps_left]
        for push in self._pushes:
            self.data.xfrc_applied[push.body, :3] += push.force
            push.steps_left -= 1

    def _report_contacts(self) -> None:
        pairs = self.data.contact.geom
        with_ball = pairs[(pairs == self._ball_geom).any(axis=1)]
        for geom in with_ball[with_ball != self._ball_geom]:
            is_floor = self.model.geom(geom).name == "floor"
            self._contact = FLOOR if is_floor else self.model.body(self.model.geom_bodyid[geom]).name
            self._referee.see_contact(self.time, is_floor=is_floor, is_limb=self._contact in self._limbs)


def _matrix(wxyz: Array) -> Array:
    matrix = np.empty(9)
    mujoco.mju_quat2Mat(matrix, wxyz)
    return matrix.reshape(3, 3)


def _striking_links(player: Player) -> set[str]:
    if not player.anatomy:
        return {PADDLE}
    legs = [player.urdf.chain(leg.end) for leg in player.anatomy.legs]
    return {link for link in player.urdf.above if player.urdf.chain(link) in legs}
