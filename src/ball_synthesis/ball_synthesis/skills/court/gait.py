"""The legs of a player: a low run along a course, a stop, and a turn on the spot. These add keys to a sheet.

Each foot is put where the body will be balanced over it in the middle of its stance, so no foot slides.
"""

from cmath import rect
from math import radians, sqrt

import numpy as np

from ball_character.state import FPS
from ball_motion import curves
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDE_SIGN, SIDES
from ball_motion.take import from_floor, on_floor
from ball_synthesis.skills.court.course import BRAKING, FASTEST_TURN, Course
from ball_synthesis.skills.court.poses import OTHER
from ball_synthesis.skills.court.sheet import HEEL_DOWN_SECONDS, HEEL_LEAD_SECONDS, Sheet
from ball_synthesis.skills.locomotion.stepping import wrapped

STEP_SECONDS = 0.32
"""From one foot's landing to the other's."""
LONG_STEP_SECONDS = 0.35
TAKE_OFF_LEAD_SECONDS = 0.52
"""The step into a take-off lasts for the first, and lands where the body would be after the second."""
STANCE_METRES = 0.58
"""The body passes this far over a standing foot, so above about 1.8 m/s there is a flight between the steps."""
FURTHEST_FOOT = 0.36
"""Metres along the floor from the pelvis, at which a standing foot lifts whatever the rhythm."""
LONGEST_STANCE = 1.2 * STEP_SECONDS
SHORTEST_STANCE = 0.18
SHORTEST_SWING = 0.2
SHORTEST_STAND = 0.25
RUNNING_SPEED = 2.8
"""m/s. Pairs below are for a step on the spot, and for one at this speed."""
HALF_WIDTHS = (0.165, 0.085)
TOE_AHEAD = (0.11, 0.08)
TOE_OUT_RADIANS = (radians(11), radians(4))
LIFTS = (0.04, 0.2)
BOBS = (0.006, 0.024)
"""Metres that the pelvis goes up and down."""
HEEL_OFF_DEGREES = (10, 46)
SWING_DEGREES = (14, 78)
LANDING_DEGREES = (6, 9)
"""A player lands on the ball of the foot."""
LEG_LEAN = 0.7
"""The share of the lean that the line from a foot to the pelvis takes."""
LEAN_CROUCH = 0.14
"""Metres that the pelvis sinks for each radian of lean, so that the legs still reach."""
PASSING_ROOM = 0.16
PASSING_METRES = 0.45
WIDEST_BOW = 0.22
"""The feet keep the first apart sideways, while one is less than about the second ahead of the other."""
LEAN_BLUR_SECONDS = 0.1
KEY_FRAMES = 4
NEAR_METRES = 0.05
NEAR_RADIANS = radians(16)
"""A foot that is this near to its place in a stand stays where it is."""


def run(sheet: Sheet, course: Course, height: float, *, last_foot: str = "") -> None:
    """Go on along a course with the pelvis at a `height`: into a stand, or on to the landing of a `last_foot`."""
    start = sheet.course.end
    times = start + np.arange(len(course.places)) / FPS
    values = np.column_stack([course.places.real, course.places.imag, course.yaws])
    slopes = curves.rate_of(values, FPS)
    pushes = curves.smooth(np.pad(curves.rate_of(slopes[:, :2], FPS), ((1, 1), (0, 0))), LEAN_BLUR_SECONDS * FPS)[1:-1]
    leans = np.arctan(pushes / GRAVITY) + np.outer(1 - curves.ease((times - start) / 0.3), sheet.lean.value)
    lean_slopes = curves.rate_of(leans, FPS)
    for frame in range(KEY_FRAMES, len(times) - KEY_FRAMES // 2, KEY_FRAMES):
        sheet.course.key(times[frame], values[frame], slopes[frame])
        sheet.lean.key(times[frame], leans[frame], lean_slopes[frame])
    sheet.course.key(times[-1], values[-1], slopes[-1] * bool(last_foot))
    sheet.lean.key(times[-1] + 0.1, 0 * leans[-1])
    _step_along(sheet, start, height, last_foot)
    if last_foot:  # The other foot is already on its way to the take-off.
        side = OTHER[last_foot]
        toe = sheet.ahead(0.06j * SIDE_SIGN[side]) + sheet.velocity * TAKE_OFF_LEAD_SECONDS
        lift = max(times[-1] - HEEL_LEAD_SECONDS, sheet.landed(side) + SHORTEST_STANCE)
        step(sheet, side, lift=lift, land=times[-1] + LONG_STEP_SECONDS, toe=toe, yaw=sheet.yaw, speed=2.2)


def stand(sheet: Sheet, height: float, *, yaw: float | None = None, place: complex | None = None) -> float:
    """Brake, or step to a `place` nearby, and stand at a yaw. Gives the second at which the pelvis is there."""
    start = sheet.course.end
    turn = 0.0 if yaw is None else wrapped(yaw - sheet.yaw)
    seconds = seconds_to_stand(sheet.velocity, turn, 0j if place is None else place - sheet.place)
    end = sheet.place + sheet.velocity * seconds / 2 if place is None else place
    push = 6 * (end - sheet.place) / seconds**2 - 4 * sheet.velocity / seconds
    lean = (push - sheet.velocity / seconds) / (4 if place is not None else 2) / GRAVITY
    sheet.lean.key(start + seconds / 2, [lean.real, lean.imag])
    sheet.lean.key(start + seconds + 0.1, [0, 0])
    sheet.course.key(start + seconds, [end.real, end.imag, sheet.yaw + turn])
    _step_along(sheet, start, height, "")
    return start + seconds


def seconds_to_stand(velocity: complex, turn: float, shift: complex = 0j) -> float:
    turning = SHORTEST_STAND + abs(turn) / FASTEST_TURN
    return max(turning, abs(velocity) / BRAKING + sqrt(6 * abs(shift) / (1.5 * BRAKING)))


def feet_down(sheet: Sheet) -> float:
    """The second from which both feet stand."""
    return max(sheet.landed(side) for side in SIDES)


def step(sheet: Sheet, side: str, *, lift: float, land: float, toe: complex, yaw: float, speed: float = 0.0) -> None:
    """Swing a foot between two seconds, in the manner of a run at a speed."""
    swing = land - lift
    sheet.prints[side].hold(lift)
    _swing_round(sheet, side, land, np.array([toe.real, toe.imag, yaw]))

    highest = _at_speed(LIFTS, speed) * sheet.size
    sheet.lifts[side].hold(lift - 0.02)
    sheet.lifts[side].key(lift + 0.36 * swing, highest)
    sheet.lifts[side].key(lift + 0.76 * swing, 0.025 + 0.25 * highest, -1.7 * highest / swing)
    sheet.lifts[side].key(land + 0.01, 0)

    heel_off = _at_speed(HEEL_OFF_DEGREES, speed)
    sheet.heels[side].hold(lift - HEEL_LEAD_SECONDS)
    sheet.heels[side].key(lift, heel_off, heel_off / HEEL_LEAD_SECONDS)
    sheet.heels[side].key(lift + 0.28 * swing, _at_speed(SWING_DEGREES, speed))
    sheet.heels[side].key(land - 0.04, _at_speed(LANDING_DEGREES, speed), -60)
    sheet.heels[side].key(land + HEEL_DOWN_SECONDS, 0)
    sheet.steps[side].append((lift, land))


def _swing_round(sheet: Sheet, side: str, land: float, landing: Array) -> None:
    """Key a foot's way to its next print. It bows outward where it would pass through the other foot."""
    curve = sheet.prints[side]
    swing = land - curve.end
    shares = np.linspace(0.25, 0.75, 9)
    times = curve.end + swing * shares
    way = curve.value + np.outer(curves.ease(shares), landing - curve.value)
    outward = 1j * SIDE_SIGN[side] * np.exp(1j * sheet.course.at(times)[:, 2])
    apart = on_floor(way - sheet.prints[OTHER[side]].at(times)) / outward
    lacking = (PASSING_ROOM - apart.real) * curves.ease(2 - 2 * abs(apart.imag) / PASSING_METRES)
    worst = int(lacking.argmax())
    if lacking[worst] > 0:
        speed = 6 * shares[worst] * (1 - shares[worst]) / swing
        bow = from_floor(outward[worst] * min(lacking[worst], WIDEST_BOW))
        curve.key(times[worst], way[worst] + bow, (landing - curve.value) * speed)
    curve.key(land, landing)


def footprint(sheet: Sheet, side: str, time: float) -> tuple[complex, float]:
    """The place and yaw of a foot that is under the body at a second."""
    (x, y, yaw), slope = sheet.course.state(time)
    speed = abs(complex(*slope[:2]))
    own = complex(_at_speed(TOE_AHEAD, speed), SIDE_SIGN[side] * _at_speed(HALF_WIDTHS, speed))
    lean = complex(*sheet.lean.state(time)[0])
    toe = complex(x, y) + sheet.size * (own * rect(1, yaw) - LEG_LEAN * 0.8 * lean)
    return toe, float(yaw + SIDE_SIGN[side] * _at_speed(TOE_OUT_RADIANS, speed))


def _step_along(sheet: Sheet, start: float, height: float, last_foot: str) -> None:
    """Alternate steps under the course, from a second to its end."""
    end = sheet.course.end
    side, first = _first_landing(sheet, start)
    if last_foot:
        counts = np.arange(1 if side != last_foot else 2, (end - first) / STEP_SECONDS + 4, 2)
        count = int(counts[abs((end - first + STEP_SECONDS) / (counts + 1) - STEP_SECONDS).argmin()])
        period = (end - first + STEP_SECONDS) / (count + 1)
        first = end - count * period
    else:
        period = STEP_SECONDS
        count = max(round((end - 0.05 - first) / period + 0.5), 1)

    low = height * sheet.size
    for land in first + period * np.arange(count + 1):
        speed = _speed_at(sheet, land)
        stance = _stance_seconds(sheet, speed)
        is_last = not last_foot and land > first + (count - 1.5) * period
        toe, yaw = footprint(sheet, side, end + 1 if is_last else min(land + stance / 2, end))
        if last_foot:
            toe += sheet.velocity * max(land + stance / 2 - end, 0)
        x, y, old_yaw = sheet.prints[side].value
        if abs(toe - complex(x, y)) > NEAR_METRES or abs(yaw - old_yaw) > NEAR_RADIANS:
            lift = land - 2 * period + _stance_seconds(sheet, _speed_at(sheet, land - 1.5 * period))
            lift = min(lift, _left_behind(sheet, side, start, lift))
            lift = min(max(lift, _soonest_lift(sheet, side, start)), land - SHORTEST_SWING)
            swing_speed = _speed_at(sheet, (lift + land) / 2)
            step(sheet, side, lift=lift, land=land, toe=toe, yaw=yaw, speed=swing_speed)
            bob = _at_speed(BOBS, speed)
            if not is_last and land < end:
                _bob(sheet, land - 0.2 * period, low + bob)
                _bob(sheet, land + 0.3 * period, low - bob)
        side = OTHER[side]
    if not last_foot:
        sheet.height.key(max(end, sheet.height.end + 0.25), low)


def _bob(sheet: Sheet, time: float, height: float) -> None:
    """A key of the pelvis's height, unless it comes too soon to be reached gently."""
    height -= LEAN_CROUCH * abs(complex(*sheet.lean.state(time)[0]))
    if time - sheet.height.end > 0.08 + 1.2 * abs(height - sheet.height.value[0]):
        sheet.height.key(time, height)


def _first_landing(sheet: Sheet, start: float) -> tuple[str, float]:
    """The foot that has stood longer, or of two that stand, the one on the side that the body turns or moves to."""
    side = min(SIDES, key=sheet.landed)
    if feet_down(sheet) < start + 0.04 and _speed_at(sheet, start) < 0.4:
        (x, y, yaw), (soon_x, soon_y, soon_yaw) = sheet.course.at(np.array([start, start + 0.5]))
        leftward = soon_yaw - yaw + 3 * (complex(soon_x - x, soon_y - y) * rect(1, -yaw)).imag
        side = "l" if leftward > 0 else "r"
        return side, _soonest_lift(sheet, side, start) + SHORTEST_SWING
    return side, max(feet_down(sheet) + STEP_SECONDS, _soonest_lift(sheet, side, start) + SHORTEST_SWING)


def _left_behind(sheet: Sheet, side: str, start: float, lift: float) -> float:
    """When a foot must lift at the latest. One that was put down for an earlier course may be far from the new one."""
    times = np.linspace(min(max(start, sheet.landed(side) + SHORTEST_STANCE), lift), lift, 8)
    is_far = abs(on_floor(sheet.course.at(times) - sheet.prints[side].value)) > FURTHEST_FOOT * sheet.size
    return float(times[is_far.argmax()]) if is_far[-1] else lift


def _soonest_lift(sheet: Sheet, side: str, start: float) -> float:
    return max(start + HEEL_LEAD_SECONDS, sheet.landed(side) + SHORTEST_STANCE, sheet.prints[side].end)


def _stance_seconds(sheet: Sheet, speed: float) -> float:
    return float(np.clip(STANCE_METRES * sheet.size / (speed + 1e-9), SHORTEST_STANCE, LONGEST_STANCE))


def _speed_at(sheet: Sheet, time: float) -> float:
    return abs(complex(*sheet.course.state(min(time, sheet.course.end + 1e-6))[1][:2]))


def _at_speed(pair: tuple[float, float], speed: float) -> float:
    return pair[0] + (pair[1] - pair[0]) * min(speed / RUNNING_SPEED, 1.15)
