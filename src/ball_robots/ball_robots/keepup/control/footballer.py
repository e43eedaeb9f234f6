"""Keeps a ball up with a humanoid's instep, on one foot. Its balance always comes before the ball.

The floor is the plane z = 0, and the robot keeps the heading that it had at its first measurement.
"""

from dataclasses import replace
from math import atan2, sqrt

import numpy as np
import pinocchio as pin
from scipy.spatial import ConvexHull

from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import UP, Array
from ball_physics.balls import Ball
from ball_robots.anatomy import Anatomy
from ball_robots.keepup.control import whole_body
from ball_robots.keepup.control.balance import Balance, Stance
from ball_robots.keepup.control.biped import OUTWARD, SIDES, Biped
from ball_robots.keepup.control.body_tasks import BodyTasks
from ball_robots.keepup.control.controller import USUAL_HEIGHT, Controller, Footing
from ball_robots.keepup.control.footwork import Footwork, Phase
from ball_robots.keepup.control.impact import Impact
from ball_robots.keepup.control.rally import Court
from ball_robots.keepup.control.swing import RAISE_SECONDS, Swing
from ball_robots.keepup.player import Player
from ball_robots.keepup.signals import MotorCommand, RobotState

PERIOD = 0.005
COMMITMENT = 0.035
HOME = np.array([0.8, 0.21, 0.56])
"""Where the instep strikes: ahead of, beside and above the planted sole, in leg lengths.

The leg is well forward, so that the shin slopes away from the ball.
"""
REACH = 0.25
"""In leg lengths."""
WIND_UP = 0.03
"""Metres under the strike at which the foot waits for a serve."""
BRACED_STIFFNESS, BRACED_DAMPING = 4.0, 0.09
"""As `STIFFNESS` and `DAMPING`, for the ankle that strikes."""
BRACING_SECONDS = 0.005
"""In a blow, that damping acts like an inertia of itself times this, which is half of the blow's length."""
TRUST = 0.25
"""The share of the way to the measured motion that the motors' targets go in a period. A blow moves them little."""
LINGERING_SECONDS = 0.5
"""For which the foot stays up after the ball has gone, so that it does not come down on it."""
LONGEST_LEG = 0.975
"""Of its straight length. The hips sink so that no leg has to be longer."""
STIFFNESS, DAMPING = 2.0, 0.03
"""For each N m of a joint's effort, in N m/rad and N m s/rad. The torques do the work, and these fill in between."""
BLIND_STIFFNESS, BLIND_DAMPING = 10.0, 0.1
"""The same while there is no measurement, when only the motors' own loops keep the robot to the plan."""
JUMP = 0.4
"""Metres or radians. A robot that is so far from where it was expected has been set down anew."""
FALLEN_SHARE = 0.5
"""Of the hips' usual height. Lower, the robot has fallen, and its motors only damp."""
_CORNERS = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])


class Footballer(Controller):
    period = PERIOD

    def __init__(self, player: Player, anatomy: Anatomy, ball: Ball, height: float = USUAL_HEIGHT) -> None:
        super().__init__(height)
        self._biped = biped = Biped(player, anatomy, ball)
        self._model = biped.model
        self._ball = ball
        self._balance = Balance(biped)
        self._cones = [whole_body.wrench_cone(foot.half_size) for foot in biped.feet]
        self._model.place(biped.standing)
        self._impacts = [Impact(ball.restitution, recoil=np.zeros(3)) for _ in SIDES]
        self._side = SIDES.index("right")
        self.limb = SIDES[self._side]
        self.court = Court(np.zeros(3), REACH * biped.leg_length, COMMITMENT, self._impacts[self._side])
        self._time = 0.0
        self._is_started = False
        self._begin()

    def step(self, state: RobotState) -> MotorCommand:
        q, v = self._model.coordinates(state)
        if not self._is_started or self._has_jumped(q):
            self._model.place(q, v)
            self._begin()
            self._is_started = True
        self._look_ahead(state.time, q, v)
        if self.wants_play and not self._footwork.is_recovering:
            self.rally.update(self._time, self.court)
        return self._command(STIFFNESS, DAMPING)

    def step_blind(self, time: float) -> MotorCommand | None:
        if not self._is_started:
            return None
        self.rally.give_up()
        self._ball_time = -np.inf
        self._look_ahead(self._time, self._model.q, self._model.v)
        return self._command(BLIND_STIFFNESS, BLIND_DAMPING)

    def _has_jumped(self, q: Array) -> bool:
        change = abs(q - self._model.q)
        return bool(max(change[:3].max(), change[7:].max()) > JUMP)

    def _begin(self) -> None:
        """Start on both feet, from the state in which the model is placed."""
        self.rally.let_go()
        forward = sum(self._model.pose(sole)[1] for sole in self._biped.soles)
        self._heading = _heading_of(np.asarray(forward))
        self._tasks = BodyTasks(self._biped, self._heading)
        self._footwork = Footwork(self._biped, self._balance, self._stance())
        self._accelerations = np.zeros(self._model.size)
        self._torques = np.zeros(len(self._model.names))
        self._angles = self._model.angles.copy()
        self._speeds = np.zeros(len(self._model.names))
        self._swing: Swing | None = None
        self._ball_time = -np.inf
        self._place_court(self._stance())

    def _look_ahead(self, time: float, q: Array, v: Array) -> None:
        """Place the model as the robot will be when this command takes effect, after a period of the last one."""
        gained = self._accelerations * PERIOD
        self._model.place(self._model.moved(q, (v + gained / 2) * PERIOD), v + gained)
        self._time = time + PERIOD

    def _is_ready(self) -> bool:
        is_changing_feet = self._footwork.phase == Phase.RAISED and self._footwork.free != self._side
        return self._is_started and not self._footwork.is_recovering and not is_changing_feet

    def _is_recovering(self) -> bool:
        return self._footwork.is_recovering

    def _go_to_side(self, side: str) -> None:
        if side != self.limb:
            self.rally.let_go()
            self.limb = side
            self._side = SIDES.index(side)
            self._place_court(self._stance())

    def _footing(self) -> Footing:
        corners = []
        for side in self._footwork.planted:
            position, rotation = self._model.pose(self._biped.soles[side])
            corners.append(position + (_CORNERS * self._biped.feet[side].half_size) @ _heading_of(rotation)[:, :2].T)
        points = np.vstack(corners) * [1, 1, 0]
        return Footing(self._model.centre_of_mass()[0], points[ConvexHull(points[:, :2]).vertices])

    def _stance(self) -> Stance:
        centre, velocity, _ = self._model.centre_of_mass()
        height = max(centre[2], FALLEN_SHARE * self._biped.hip_height)
        frequency = sqrt(GRAVITY / height)
        about_x, about_y, _ = self._model.angular_momentum_per_mass()
        capture = centre + (velocity + np.array([about_y, -about_x, 0]) / height) / frequency
        soles = np.array([self._model.pose(sole)[0] for sole in self._biped.soles]) @ self._heading
        return Stance((capture @ self._heading)[:2], frequency, soles[:, :2], soles[:, 2])

    def _in_world(self, place: Array) -> Array:
        return self._heading[:, :2] @ place

    def _place_court(self, stance: Stance) -> None:
        instep = self._heading @ (HOME * [1, OUTWARD[self._side], 1]) * self._biped.leg_length
        home = self._in_world(stance.soles[1 - self._side]) + instep + UP * self._ball.radius
        self.court = replace(self.court, home=home, impact=self._impacts[self._side])

    def _command(self, stiffness: float, damping: float) -> MotorCommand:
        model = self._model
        if model.pose(self._biped.pelvis)[0][2] < FALLEN_SHARE * self._biped.hip_height:
            return self._limp()
        stance = self._stance()
        self._move_feet(stance)
        solution = self._solve(stance)
        if solution:
            self._accelerations, self._torques = solution

        # The motors hold a command for a period, so their springs aim at the middle of it.
        stiffnesses = np.full(len(model.names), stiffness)
        dampings = np.full(len(model.names), damping)
        trust = np.ones(len(model.names))
        if self._footwork.phase == Phase.RAISED:
            ankle = self._biped.ankles[self._footwork.free]
            stiffnesses[ankle] = BRACED_STIFFNESS
            dampings[ankle] = BRACED_DAMPING
            trust[ankle] = TRUST
        gained = self._accelerations[model.joints] * (PERIOD / 2)
        speeds = self._speeds + trust * (model.v[model.joints] - self._speeds) + gained
        angles = self._angles + trust * (model.angles - self._angles) + speeds * (PERIOD / 2)
        self._speeds = speeds + gained
        self._angles = angles + speeds * (PERIOD / 2)
        arrays = (angles, speeds, stiffnesses * model.efforts, dampings * model.efforts, self._torques)
        return MotorCommand(*(array[model.player_order] for array in arrays))

    def _limp(self) -> MotorCommand:
        model = self._model
        self.rally.give_up()
        self._footwork.is_recovering = True
        self._accelerations = np.zeros(model.size)
        zeros = np.zeros(len(model.names))
        return MotorCommand(
            model.angles[model.player_order], zeros, zeros, DAMPING * model.efforts[model.player_order], zeros
        )

    def _move_feet(self, stance: Stance) -> None:
        footwork = self._footwork
        rally = self.rally
        if rally.strike or rally.offered is not None:
            self._ball_time = self._time
        wants_foot_up = self._time - self._ball_time < LINGERING_SECONDS
        is_other_foot_up = footwork.phase == Phase.RAISED and footwork.free != self._side
        raised = footwork.free if is_other_foot_up else self._side
        footwork.update(self._time, PERIOD, stance, raised if wants_foot_up else None)
        is_in_place = footwork.phase == Phase.RAISED and self._time - footwork.step_start > RAISE_SECONDS
        if footwork.is_recovering or (rally.strike and not is_in_place):
            rally.give_up()
            self._ball_time = -np.inf
        if footwork.phase == Phase.STANDING:
            self._place_court(stance)
        if is_in_place and rally.offered is not None and footwork.free == self._side:
            self.court.impact.recoil = self._recoil()
        self._steer_free_foot(stance)

    def _recoil(self) -> Array:
        ankle = self._biped.ankles[self._side]
        bracing = np.zeros(len(self._model.names))
        bracing[ankle] = BRACING_SECONDS * BRACED_DAMPING * self._model.efforts[ankle]
        return self._ball.mass * self._model.give(self._biped.strikers[self._side], self._ball.radius, bracing)

    def _steer_free_foot(self, stance: Stance) -> None:
        footwork = self._footwork
        if len(footwork.planted) == 2:
            self._swing = None
            return
        frame = (self._biped.strikers if footwork.phase == Phase.RAISED else self._biped.soles)[footwork.free]
        if self._swing and self._swing.frame == frame:
            self._swing.advance(PERIOD)
        else:
            self._swing = Swing(self._model, frame, self._heading)
            self._waiting_place = self.court.home - UP * WIND_UP

        if footwork.phase == Phase.STEPPING:
            aim = self._in_world(footwork.aim(stance))
            self._swing.step(self._time, PERIOD, aim, (footwork.step_start, footwork.step_end))
        elif self.rally.strike:
            self._swing.strike(self._time, PERIOD, self.rally.strike)
        else:
            if self.rally.offered is not None and footwork.free == self._side:
                self._waiting_place[:2] = self.rally.offered[:2]
            self._swing.wait(self._time - footwork.step_start, PERIOD, self._waiting_place)

    def _solve(self, stance: Stance) -> tuple[Array, Array] | None:
        planted = self._footwork.planted
        tasks = [*self._tasks.trunk(self._hip_height(stance)), self._tasks.posture()]
        if self._swing:
            tasks.append(self._tasks.swinging(self._swing))
        supports = []
        for side in planted:
            position, rotation = self._model.pose(self._biped.soles[side])
            heading = _heading_of(rotation)
            task = self._tasks.planted(side, heading)
            tasks.append(task)
            supports.append(whole_body.Support(position, heading, task.jacobian, self._cones[side]))
        pressure = self._balance.pressure(stance, planted, self._footwork.goal)
        return whole_body.solve(self._model, tasks, supports, self._in_world(pressure))

    def _hip_height(self, stance: Stance) -> float:
        """Return the usual height, or less where a foot is too far out to be reached from there."""
        footwork = self._footwork
        places = stance.soles.copy()
        if footwork.phase == Phase.STEPPING:
            places[footwork.free] = footwork.foothold
        elif footwork.phase == Phase.RAISED:
            return self._biped.hip_height
        pelvis = (self._model.pose(self._biped.pelvis)[0] @ self._heading)[:2]
        hips = pelvis + np.outer(OUTWARD, [0, self._biped.stance_width / 2])
        furthest = min(rot.norm(places - hips).max(), self._biped.leg_length / 2)
        return min(self._biped.hip_height, sqrt((LONGEST_LEG * self._biped.leg_length) ** 2 - furthest**2))


def _heading_of(rotation: Array) -> Array:
    """Return the rotation (3, 3) about the vertical that faces as this one's x does."""
    return pin.exp3(UP * atan2(rotation[1, 0], rotation[0, 0]))
