"""How a ball must leave the foot, to reach a player or a goal, or to stay under control.

Each strike comes from `flight.solve_strike`, so its spin is what the foot's path across the ball gives it. A kick is
then flown in full, with its bounces and any air, and its aim is corrected by what that shows.
"""

from cmath import phase, rect
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import asin, ceil, cos, radians, sin, sqrt, tan

import numpy as np

from ball_character.state import FPS, TICK
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.performance import FLOOR
from ball_motion.props import GOAL_WIDTH, StageProp
from ball_motion.rotations import Array
from ball_motion.take import from_floor, on_floor
from ball_physics import air, flight
from ball_physics.balls import FOOTBALL, Contact, Kind
from ball_physics.plan import let_fly
from ball_synthesis.skills.kicking.forecast import Forecast

SHOT_SPEED = 14.3
"""m/s at power 1. No pass is faster."""
POWER_EXPONENT = 0.2
"""A shot's speed goes as this power of its request's power, so that the hardest is 18 m/s."""
SHOT_HEIGHT = 1.2
STEEPEST_SHOT = radians(22)
"""A shot is aimed at that height in metres. If it would have to rise more steeply than this, it bounces in."""
POST_ROOM = 1.3
"""Metres inside a post at which it is aimed."""
WILDEST_YAW = radians(20)
WILDEST_PITCH = radians(9)
"""Standard deviations of a shot's direction at accuracy 0."""
PITCH_RANGE = (radians(2), radians(30))
"""A shoe cannot get further under a lying ball."""
DRIVE_SHARE = 0.7
DRIVE_PITCH = radians(4)
"""A shot with no goal has that share of the speed, and rises by this much."""
CURL = radians(22)
"""Where there is air, the foot swings across a shot by this much."""

SKIP_SPEED = 0.7
"""m/s upward. A ground pass skips along, 2 cm high."""
ARRIVAL_SPEED = 2.6
ARRIVAL_SPEED_A_METRE = 0.12
LONGEST_GROUND_PASS = 16.0
LONGEST_LOB = 30.0
"""Metres. A long lob falls short, and bounces on."""
LOB_PITCH = radians(29)
VOLLEY_PITCH = radians(33)
RECEIVING_HEIGHT = 0.4
"""A lob comes down on the receiver's foot at these metres."""
MOST_RETIMING = 0.35
"""The share of its time by which a pass may be hurried or slowed, to arrive on a beat."""
LET_GO_TICKS = 3
"""A kicked ball is clear of the foot by then."""
CORRECTIONS = 4
SPEED_GAIN = 1.2
SHORTFALL_GAIN = 0.8
"""m/s more that a pass needs, for each m/s by which it arrives too slowly and each metre that it falls short."""
SIGHT_FRAMES = 300


@dataclass(frozen=True, eq=False)
class Swing:
    """A `ball`, in its state as it is met, and the `velocity` that a stroke would give the foot of this `joint`."""

    ball: Contact
    joint: str
    velocity: Array

    @property
    def place(self) -> complex:
        return complex(on_floor(self.ball.centre))

    def strike(self, velocity: Array) -> Contact:
        ball = self.ball
        solved = flight.solve_strike(FOOTBALL, ball.velocity, velocity, ball.spin, self.velocity)
        strike = replace(ball, kind=Kind.STRIKE, joint=self.joint, velocity=velocity, spin=solved.spin)
        return replace(strike, normal=solved.normal, limb_velocity=solved.limb_velocity)

    def kick(self, velocity: Array) -> list[Contact]:
        """The strike, and the serve that leaves the ball loose."""
        strike = self.strike(velocity)
        in_the_air = flight.landing_time(FOOTBALL, strike) - strike.time
        return [strike, let_fly(strike, strike.time + min(LET_GO_TICKS * TICK, in_the_air / 2) - 1e-9)]

    def nudge(self, velocity: complex) -> list[Contact]:
        """A soft touch along the floor. The shoe presses the ball to it, so that it rolls on without skidding."""
        level = from_floor(velocity)
        spin = rot.cross(rot.UP, level) / FOOTBALL.radius
        if self.ball.centre[2] > FOOTBALL.radius + 1e-6:
            return [replace(self.strike(level), spin=spin)]
        strike = self.strike(level + rot.UP * GRAVITY * TICK / 2)
        landed = let_fly(strike, strike.time + TICK - 1e-9)
        return [strike, replace(landed, kind=Kind.BOUNCE, joint=FLOOR, velocity=level, spin=spin, normal=rot.UP)]


def shot_speed(power: float) -> float:
    return SHOT_SPEED * power**POWER_EXPONENT


def pass_speed(metres: float) -> float:
    """About the m/s at which a pass or a lob sets out."""
    return min(3.5 + 0.72 * metres, SHOT_SPEED)


def spot_in(goal: StageProp, origin: complex, side: float) -> complex:
    """Where on the goal line to aim: by the post on a `side` (1 or -1), or from a narrow angle, nearer the middle."""
    ahead, left, _ = goal.own(from_floor(origin))
    openness = max(ahead, 0) / max(np.hypot(ahead, left), 1e-6)
    return complex(on_floor(goal.point(0, side * (GOAL_WIDTH / 2 - POST_ROOM) * openness**2, 0)))


def ground_pass(swing: Swing, target: complex, power: float, beat: float, *, drag: bool) -> list[Contact]:
    """It gets there at a speed that is easy to trap, and on a beat if there is one. More power makes it firmer."""
    metres = abs(target - swing.place)
    wanted = (ARRIVAL_SPEED + ARRIVAL_SPEED_A_METRE * metres) * sqrt(power)
    speed = pass_speed(metres)
    yaw = phase(target - swing.place)
    for _ in range(CORRECTIONS):
        contacts = swing.kick(from_floor(rect(speed, yaw)) + rot.UP * SKIP_SPEED)
        centre, velocity, seconds = _passing(contacts, metres, drag)
        short = max(metres - abs(complex(on_floor(centre)) - swing.place), 0)
        too_slow = wanted - abs(complex(on_floor(velocity)))
        speed = min(speed + SPEED_GAIN * too_slow + SHORTFALL_GAIN * short, SHOT_SPEED)
        yaw += phase((target - swing.place) / (on_floor(centre) - swing.place))
    on_beat = max(round(seconds / beat), 1) * beat if beat else 0.0
    for _ in range(CORRECTIONS if abs(on_beat / seconds - 1) < MOST_RETIMING else 0):
        speed = min(speed * (seconds / on_beat) ** 0.6, SHOT_SPEED)
        contacts = swing.kick(from_floor(rect(speed, yaw)) + rot.UP * SKIP_SPEED)
        _, _, seconds = _passing(contacts, metres, drag)
    return contacts


def lob(swing: Swing, target: complex, beat: float, *, drag: bool) -> list[Contact]:
    """It comes down at the height of a raised foot, on a beat if there is one."""
    start = swing.ball.centre
    end = from_floor(target) + rot.UP * RECEIVING_HEIGHT
    pitch = LOB_PITCH if start[2] < 2 * FOOTBALL.radius else VOLLEY_PITCH
    fall = abs(target - swing.place) * tan(pitch) + start[2] - end[2]
    seconds = sqrt(2 * max(fall, 0.5) / GRAVITY)
    if beat and (on_beat := round(seconds / beat) * beat) > 0.7 * seconds and on_beat < 1.15 * seconds:
        seconds = on_beat
    seconds = ceil(seconds * FPS - 1e-6) / FPS
    velocity = flight.launch_velocity(start, end, seconds)
    for _ in range(2 if drag else 0):
        velocity = air.launch_velocity(FOOTBALL, start, end, seconds, swing.strike(velocity).spin, drag=True)
    speed = float(rot.norm(velocity))
    if speed <= SHOT_SPEED:
        return swing.kick(velocity)
    return _aimed(swing, target, SHOT_SPEED, pitch, lambda _: 0.0, drag)


def shot(swing: Swing, target: complex, power: float, errors: Array, *, drag: bool) -> list[Contact]:
    """`errors` (2,) are in yaw and pitch, as shares of the wildest."""
    speed = shot_speed(power)
    metres = abs(target - swing.place)
    height = min(SHOT_HEIGHT, swing.ball.centre[2] + metres / 6)
    rise = (height - swing.ball.centre[2]) / metres
    pitch = min(rise + asin(min(GRAVITY * metres / speed**2, 1)) / 2, STEEPEST_SHOT)
    true = _aimed(swing, target, speed, pitch, lambda reached: (height - reached) / metres, drag)[0].velocity
    yaw = phase(on_floor(true)) + WILDEST_YAW * errors[0]
    pitch = float(np.clip(asin(true[2] / speed) + WILDEST_PITCH * errors[1], *PITCH_RANGE))
    return swing.kick(_velocity(speed, yaw, pitch))


def drive(swing: Swing, target: complex, power: float) -> list[Contact]:
    """A low shot, which soon rolls. A high one would bounce on for a hundred metres, with no net to stop it."""
    return swing.kick(_velocity(DRIVE_SHARE * shot_speed(power), phase(target - swing.place), DRIVE_PITCH))


def _aimed(
    swing: Swing, target: complex, speed: float, pitch: float, raising: Callable[[float], float], drag: bool
) -> list[Contact]:
    """A kick that passes over a place. `raising` gives the radians to add to its pitch, for the height that it has."""
    line = target - swing.place
    yaw = phase(line)
    steepest = max(pitch, STEEPEST_SHOT)
    for _ in range(CORRECTIONS):
        contacts = swing.kick(_velocity(speed, yaw, pitch))
        centre, _, _ = _passing(contacts, abs(line), drag)
        yaw += phase(line / (on_floor(centre) - swing.place))
        pitch = float(np.clip(pitch + raising(centre[2]), PITCH_RANGE[0], steepest))
    return contacts


def _velocity(speed: float, yaw: float, pitch: float) -> Array:
    return from_floor(rect(speed * cos(pitch), yaw)) + rot.UP * speed * sin(pitch)


def _passing(contacts: list[Contact], metres: float, drag: bool) -> tuple[Array, Array, float]:
    """The centre, velocity and seconds of a kicked ball once it has gone so far, or as far as it goes."""
    forecast = Forecast(air.to_rest(FOOTBALL, contacts, drag=drag))
    motion = forecast.motion(round(contacts[0].time * FPS), SIGHT_FRAMES)
    gone = abs(on_floor(motion.track.centres - contacts[0].centre))
    states = np.column_stack([motion.track.centres, motion.velocities, np.arange(SIGHT_FRAMES) / FPS])
    state = curves.linear(gone, states, np.array([max(metres, 0.01)]))[0]
    return state[:3], state[3:6], float(state[6])
