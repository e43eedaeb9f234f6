"""Keeps a ball up with a paddle, by joint trajectories.

Each trajectory goes on from the one before, passes through the strike, and ends at rest. It is sent only if it keeps
all the limits. So an arm that hears no more, for whatever reason, comes to rest within them.
"""

from dataclasses import replace

import numpy as np

from ball_motion.errors import BallError
from ball_motion.rotations import UP, Array
from ball_physics.balls import Ball
from ball_robots.keepup.balls import CONTACT_SECONDS
from ball_robots.keepup.control.arm_kinematics import ArmKinematics
from ball_robots.keepup.control.arm_limits import ArmLimits
from ball_robots.keepup.control.controller import USUAL_HEIGHT, Controller
from ball_robots.keepup.control.impact import Impact, Strike
from ball_robots.keepup.control.rally import Court
from ball_robots.keepup.cubic import Cubic
from ball_robots.keepup.paddle import PADDLE
from ball_robots.keepup.player import Player
from ball_robots.keepup.signals import RobotState, Trajectory
from ball_robots.way_check import WayCheck

PERIOD = 0.02
LEAD = 0.04
"""Seconds after a measurement at which a new trajectory parts from the old. It must have arrived by then."""
COMMITMENT = LEAD + 0.05
REACH = 0.25
SIDE_STEP = 0.1
"""Metres by which `left` and `right` move the home, along y. It goes at most `SIDE_STEPS` of them either way."""
SIDE_STEPS = 2
LAGGING = 0.2
"""Radians. An arm that is further from its trajectory is not following it, so the next one starts where it is."""
ARRIVED = 0.002
"""Radians."""
STRIKE_ROUNDS, WAITING_ROUNDS = 3, 12


class ArmController(Controller):
    period = PERIOD
    limb = PADDLE

    def __init__(self, player: Player, ball: Ball, height: float = USUAL_HEIGHT) -> None:
        super().__init__(height)
        self._kinematics = ArmKinematics(player, ball)
        self._model = self._kinematics.model
        self._limits = ArmLimits(self._model, player.overrides.acceleration)
        self._model.place(self._kinematics.ready)
        recoil = ball.mass * self._model.give(self._kinematics.striker, ball.radius)
        self.court = Court(self._kinematics.home, REACH, COMMITMENT, Impact(ball.restitution, recoil))
        self._player = player
        self._ways = WayCheck(player.urdf, self._whole_pose(self._kinematics.ready), free=player.driven)
        self._side_steps = 0
        self._waiting_angles = self._kinematics.ready
        self._strike_angles = self._kinematics.ready
        self._trajectory: Trajectory | None = None
        self._followed: Strike | None = None
        self._has_arrived = False

    def step(self, state: RobotState) -> Trajectory | None:
        measured = state.angles[self._model.order]
        trajectory = self._trajectory
        if trajectory is None or abs(trajectory.at(state.time)[0] - measured).max() > LAGGING:
            self.rally.give_up()
            self._has_arrived = False
            trajectory = Trajectory(np.array([state.time]), measured[None], np.zeros((1, len(measured))))
        self._trajectory = trajectory
        if self.wants_play and self._has_arrived:
            self.rally.update(state.time, self.court)

        start_time = state.time + LEAD
        strike = self.rally.strike
        if strike:
            return self._send(self._through(strike, trajectory, start_time))
        if self._followed:
            return self._send(self._stopping(trajectory, start_time))
        if not self.is_enabled:
            self._has_arrived = False
            return self._send(self._stopping(trajectory, start_time))
        return self._send(self._travelling(trajectory, start_time))

    def step_blind(self, time: float) -> Trajectory | None:
        self.rally.give_up()
        self._has_arrived = False
        return self._send(self._stopping(self._trajectory, time + LEAD)) if self._trajectory else None

    def _is_ready(self) -> bool:
        return self._has_arrived

    def _go_to_side(self, side: str) -> None:
        steps = self._side_steps + (1 if side == "left" else -1)
        kinematics = self._kinematics
        home = kinematics.home + np.array([0, steps * SIDE_STEP, 0])
        angles = kinematics.solve(home, UP, start=kinematics.ready, rounds=WAITING_ROUNDS)
        if abs(steps) > SIDE_STEPS or not kinematics.is_level_at(home):
            raise BallError(f"the paddle can go no further to the {side}")
        self._side_steps = steps
        self._waiting_angles = angles
        self.court = replace(self.court, home=home)

    def _send(self, trajectory: Trajectory | None) -> Trajectory | None:
        if trajectory is None:
            return None
        self._trajectory = trajectory
        order = self._model.player_order
        return Trajectory(trajectory.times, trajectory.angles[:, order], trajectory.speeds[:, order])

    def _through(self, strike: Strike, last: Trajectory, start_time: float) -> Trajectory | None:
        if strike is self._followed or strike.time - start_time < PERIOD:
            return None
        self._followed = strike
        kinematics = self._kinematics
        angles = kinematics.solve(strike.centre, strike.normal, start=self._strike_angles, rounds=STRIKE_ROUNDS)
        self._strike_angles = angles
        end = (angles, kinematics.speeds(strike.speed * strike.normal))
        jacobian = kinematics.jacobian()
        swing = self._limits.swing(last.at(start_time)[:2], end, strike.time - start_time, jacobian)
        if swing is None:
            return None
        self.rally.settle_for(float(strike.normal @ jacobian[:3] @ swing.end[1]), self.court)
        self._followed = self.rally.strike
        still = np.zeros_like(angles)
        follow_through = Cubic(*swing.end, still, still, CONTACT_SECONDS)
        stop = self._limits.stop(*follow_through.end)
        return _joined(start_time, [swing, follow_through, stop]) if stop else None

    def _stopping(self, last: Trajectory, start_time: float) -> Trajectory | None:
        self._followed = None
        if last.times[-1] <= start_time:
            return None
        stop = self._limits.stop(*last.at(start_time)[:2])
        if stop and start_time + stop.seconds < last.times[-1] - PERIOD:
            return _joined(start_time, [stop])
        return None

    def _travelling(self, last: Trajectory, start_time: float) -> Trajectory | None:
        """Go gently to where the ball is awaited, once the last trajectory has run out."""
        if last.times[-1] > start_time:
            return None
        self._strike_angles = self._waiting_angles
        self._has_arrived = bool(abs(self._waiting_angles - last.angles[-1]).max() < ARRIVED)
        if self._has_arrived:
            return None
        start = last.angles[-1]
        if obstacle := self._ways.obstacle_between(self._whole_pose(start), self._whole_pose(self._waiting_angles)):
            self.disable()
            self.fault = f"on the way to the ready pose, {obstacle}; move the arm nearer to it, and call robot/enable"
            return None
        return _joined(start_time, [self._limits.travel(start, self._waiting_angles)])

    def _whole_pose(self, angles: Array) -> Array:
        """Return the angles of all the URDF's moving joints, from those of the model's."""
        pose = self._player.rest.copy()
        pose[self._player.driven] = angles[self._model.player_order]
        return self._player.urdf.with_mimics(pose)


def _joined(start_time: float, cubics: list[Cubic]) -> Trajectory:
    """The last of the cubics ends at rest."""
    times = start_time + np.cumsum([0, *(cubic.seconds for cubic in cubics)])
    angles = [cubic.position for cubic in cubics] + [cubics[-1].end[0]]
    speeds = [cubic.velocity for cubic in cubics] + [np.zeros_like(angles[0])]
    return Trajectory(times, np.array(angles), np.array(speeds))
