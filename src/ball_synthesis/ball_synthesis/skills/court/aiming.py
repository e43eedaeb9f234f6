"""How a ball must leave the hand, to drop through a hoop or to reach a player."""

from cmath import phase, rect
from dataclasses import dataclass, replace
from math import ceil, radians, sqrt, tan

import numpy as np

from ball_motion import props
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.props import StageProp
from ball_motion.rotations import Array
from ball_motion.take import from_floor, on_floor
from ball_physics import air, flight, planner
from ball_physics.balls import BASKETBALL, Contact, Kind

SHOT_BACKSPIN = 14.0
PASS_BACKSPIN = 9.0
"""rad/s."""
LEAST_ENTRY = radians(47)
"""A ball that comes down this steeply has 3 cm to spare on both sides of the rim."""
ARC_RISES = np.arange(0.3, 2.2, 0.04)
"""Metres over the rim at which a shot may peak. The lowest that is clear is taken."""
ARC_SAMPLES = np.linspace(0, 0.95, 48)
"""The shares of its time at which an arc is checked."""
CLEARANCE = 0.03
"""Metres that a true shot keeps from the rim and the board."""
SHOT_RANGE = (0.9, 8.0)
CHOSEN_RANGE = (1.6, 6.0)
"""Metres from the hoop. A player who is outside the first range, or behind the board, dribbles into the second."""
WIDEST_BEARING = radians(75)
"""From straight in front of the hoop, for such a chosen place."""
USUAL_RELEASE = np.array([0.42, -0.12, 2.3])
"""Where a jump shot leaves, from the place of the shooter, who faces +x."""
SPREAD = (0.3, 0.06)
"""At no accuracy, a shot's error has a standard deviation of the first in metres, and the second for each metre."""

PASS_SECONDS = (0.14, 0.088)
BOUNCE_PASS_SECONDS = (0.34, 0.09)
"""A pass at power 1 flies for the first, and the second for each metre."""
PASS_POWERS = (0.6, 1.4)
FASTEST_PASS = 11.0
"""m/s along the floor."""
LONGEST_FOR_BEAT = 0.55
"""Seconds that a pass may be slowed, so that it is caught on a beat."""
DRAG_CORRECTIONS = 3


@dataclass(frozen=True, eq=False)
class Launch:
    """The ball's `velocity` in m/s and `spin` in rad/s, in the world."""

    velocity: Array
    spin: Array

    @property
    def speed(self) -> float:
        return float(rot.norm(self.velocity))

    @property
    def angle(self) -> float:
        """Radians above the level."""
        return float(np.arcsin(self.velocity[2] / self.speed))


def at_basket(start: Array, hoop: StageProp, miss: complex, *, drag: bool) -> Launch:
    """By the lowest clear arc, at a point that is `miss` (x + iy) from the middle of the rim."""
    seconds = _clear_arc(start, hoop) or _arc_seconds(start, hoop.target, np.median(ARC_RISES))
    return _through_air(start, hoop.target + from_floor(miss), float(seconds), SHOT_BACKSPIN, drag=drag)


def error_of(chance: np.random.Generator, accuracy: float, metres: float) -> complex:
    """How far a shot from so many metres is off, as x + iy."""
    return complex(*chance.normal(size=2)) * (1 - accuracy) * (SPREAD[0] + SPREAD[1] * metres)


def better_place(place: complex, hoop: StageProp) -> complex | None:
    """Where to dribble to first, if there is no jump shot from a place."""
    away = place - hoop.place
    ahead, left, _ = hoop.own(from_floor(place))
    is_behind_board = ahead < -props.BOARD_BEHIND_RIM and abs(left) < props.BOARD_SIZE[1] / 2
    if SHOT_RANGE[0] <= abs(away) <= SHOT_RANGE[1] and not is_behind_board:
        release = from_floor(place + complex(*USUAL_RELEASE[:2]) * -away / abs(away)) + rot.UP * USUAL_RELEASE[2]
        if _clear_arc(release, hoop, margin=2 * CLEARANCE):
            return None
    bearing = np.clip(phase(away * rect(1, -hoop.heading)), -WIDEST_BEARING, WIDEST_BEARING)
    return hoop.place + rect(float(np.clip(abs(away), *CHOSEN_RANGE)), hoop.heading + bearing)


def pass_seconds(metres: float, power: float, beat: float, *, bounces: bool) -> float:
    """How long a pass flies between two pairs of hands that are so far apart."""
    fixed, per_metre = BOUNCE_PASS_SECONDS if bounces else PASS_SECONDS
    seconds = max((fixed + per_metre * metres) / float(np.clip(power, *PASS_POWERS)), metres / FASTEST_PASS + fixed / 2)
    if beat and (on_beat := beat * ceil(0.85 * seconds / beat)) < seconds + LONGEST_FOR_BEAT:
        return on_beat
    return seconds


def at_hands(start: Array, end: Array, seconds: float, *, bounces: bool, drag: bool) -> Launch:
    if not bounces:
        return _through_air(start, end, seconds, PASS_BACKSPIN, drag=drag)
    aim = end.copy()
    for _ in range(DRAG_CORRECTIONS if drag else 0):  # Aim beyond the hands by what the air takes.
        velocity, spin, _ = planner.bounce_pass(BASKETBALL, start, aim, seconds)
        plan = air.to_rest(BASKETBALL, [Contact(Kind.SERVE, 0.0, "", start, velocity=velocity, spin=spin)], drag=True)
        last = [contact for contact in plan if contact.time < seconds][-1]
        aim += end - flight.fly(last.centre, last.velocity, seconds - last.time)
    return Launch(*planner.bounce_pass(BASKETBALL, start, aim, seconds)[:2])


def _through_air(start: Array, end: Array, seconds: float, backspin: float, *, drag: bool) -> Launch:
    spin = backspin * rot.unit(rot.cross(end - start, rot.UP))
    return Launch(air.launch_velocity(BASKETBALL, start, end, seconds, spin, drag=drag), spin)


def _arc_seconds(start: Array, end: Array, rises: Array | float) -> Array:
    """The flight times of arcs that peak so many metres over the higher of two points."""
    peaks = max(start[2], end[2]) + np.asarray(rises)
    return (np.sqrt(peaks - start[2]) + np.sqrt(peaks - end[2])) * sqrt(2 / GRAVITY)


def _clear_arc(start: Array, hoop: StageProp, margin: float = CLEARANCE) -> float | None:
    """The flight time of the lowest arc that comes down steeply enough, and touches neither rim nor board."""
    own = np.array(hoop.own(start))
    rim = replace(hoop, place=0j, heading=0.0).target
    seconds = _arc_seconds(own, rim, ARC_RISES)
    velocities = (rim - own) / seconds[:, None] + np.outer(GRAVITY * seconds / 2, rot.UP)
    is_steep = GRAVITY * seconds - velocities[:, 2] > tan(LEAST_ENTRY) * abs(on_floor(velocities))
    times = np.outer(seconds, ARC_SAMPLES)
    centres = flight.fly(own, velocities[:, None], times)

    from_rim = np.hypot(abs(on_floor(centres)) - props.RIM_RADIUS - props.RIM_WIRE_RADIUS, centres[..., 2] - rim[2])
    half_board = np.array(props.BOARD_SIZE) / 2
    board = np.array([-props.BOARD_BEHIND_RIM - half_board[0], 0, props.BOARD_BOTTOM + half_board[2]])
    from_board = rot.norm(np.maximum(abs(centres - board) - half_board, 0))
    # Inside the rim there is never more room than CLEARANCE, whatever the margin.
    is_falling_in = times > (velocities[:, 2] / GRAVITY)[:, None]
    rim_gaps = from_rim - props.RIM_WIRE_RADIUS + (margin - CLEARANCE) * is_falling_in
    is_clear = np.minimum(rim_gaps, from_board).min(axis=1) > BASKETBALL.radius + margin
    found = np.flatnonzero(is_steep & is_clear)
    return float(seconds[found[0]]) if len(found) else None
