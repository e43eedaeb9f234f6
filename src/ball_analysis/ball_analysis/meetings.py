"""Where a football meets the foot, knee or head that plays it, in a body that stays as it was captured."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ball_analysis.clearance import SOFT_METRES, Airspace, depths
from ball_analysis.grips import limb_at, shifted
from ball_analysis.shots import foot_path, is_ground_shot, is_shot
from ball_analysis.surfaces import top_surface
from ball_analysis.touches import LEVEL, Touch
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.rotations import UP, Array
from ball_motion.take import Take
from ball_physics import flight
from ball_physics.balls import Ball, Contact, Kind
from ball_physics.planner import Limb

# A keep-up that would go through the body.
LONGEST_DIRECT_SECONDS = 1.3  # A longer flight goes over the head, or has time to bounce.
ROLL_LEEWAY = 1.3  # The tangent of the angle by which the ball may meet a limb off its top, along x and along y.
LIMB_METRES = 0.04  # The radius of the limb round which it is moved.

# A shot at a lying ball.
SHOT_GAIN = 1.2  # A leg is far heavier than a ball, which therefore leaves this much faster than the foot comes.
FOLLOW_THROUGH_SECONDS = 0.08  # The ball goes the way that the foot does in this time,
LOFT_RANGE = (np.radians(4), np.radians(25))  # within these angles over the floor.
PLACE_ANGLES = np.radians([0, -15, 15, -30, 30, -45, 45])  # The ball is tried so far round the foot from its way,
PLACE_METRES = np.arange(0.1, 0.4, 0.005)  # and this far from the foot's middle.
ANGLE_COST = 0.01  # Metres of depth in the body that are as bad as a radian of that angle.
RUN_UP_SECONDS = 3.0  # The body must miss the lying ball for this long before, and the flying ball as long after.


class Meeting(NamedTuple):
    """A touch, with the ball on the limb where it arrives and where it leaves."""

    touch: Touch
    arrival: Limb
    departure: Limb


def meetings_of(ball: Ball, take: Take, touches: Sequence[Touch]) -> list[Meeting]:
    """The ball meets each limb on its top, unless a flight between two tops would cross the body."""
    meetings = [_meeting(ball, take, touch) for touch in touches]
    for index in range(1, len(meetings)):
        if _is_direct(take, meetings[index - 1], meetings[index]):
            follows_flight = index > 1 and _is_direct(take, meetings[index - 2], meetings[index - 1])
            chain = slice(index - 2 if follows_flight else index - 1, index + 1)
            meetings[chain] = _with_clear_flights(ball, take, meetings[chain])
    return meetings


def _is_direct(take: Take, meeting: Meeting, following: Meeting) -> bool:
    """Whether two strikes are so close in time that the ball can only fly from one to the other."""
    are_strikes = all(touch.first == touch.last and not is_shot(touch) for touch in (meeting.touch, following.touch))
    return are_strikes and following.touch.first - meeting.touch.last < LONGEST_DIRECT_SECONDS * take.fps


def _with_clear_flights(ball: Ball, take: Take, chain: list[Meeting]) -> list[Meeting]:
    """Some strikes in a row, with the ball rolled round the last two limbs so that no flight crosses the body."""
    times = [meeting.touch.first / take.fps for meeting in chain]
    tops = np.array([meeting.arrival.centre for meeting in chain])

    def shifts_of(tilts: Array) -> Array:
        shifts = np.zeros((len(chain), 3))
        shifts[-2:, :2] = tilts.reshape(2, 2)
        return (ball.radius + LIMB_METRES) * (rot.unit(UP + shifts) - UP)

    def plan(tilts: Array) -> list[Contact]:
        centres = tops + shifts_of(tilts)
        return [
            Contact(Kind.STRIKE, time, "", start, velocity=flight.launch_velocity(start, end, next_time - time))
            for time, next_time, start, end in zip(times, times[1:], centres, centres[1:])
        ]

    tilts = Airspace(ball, take, times[0], times[-1]).least_changes(plan, np.full(4, ROLL_LEEWAY))
    limbs = [shifted(take, touch.first, limb, shift) for (touch, limb, _), shift in zip(chain, shifts_of(tilts))]
    return [Meeting(meeting.touch, limb, limb) for meeting, limb in zip(chain, limbs)]


def _meeting(ball: Ball, take: Take, touch: Touch) -> Meeting:
    if is_ground_shot(take, touch):
        foot = _foot_at_lying_ball(ball, take, touch)
        return Meeting(touch, foot, foot)
    grip = top_surface(take[[touch.first]], touch.joint, ball.radius).grip
    return Meeting(touch, Limb(take, touch.first, touch.joint, grip), Limb(take, touch.last, touch.joint, grip))


def shot_velocity(take: Take, shot: Touch) -> Array:
    """A lying ball leaves the way that the foot follows through, a little faster than the foot came."""
    path = foot_path(take, shot.joint)
    foot_speed = rot.norm(curves.rate_of(path, take.fps)[shot.last])
    later = min(shot.last + max(round(FOLLOW_THROUGH_SECONDS * take.fps), 1), len(take) - 1)
    way = path[later] - path[max(shot.last - 1, 0)]
    loft = np.clip(np.arctan2(way[2], rot.norm(way[:2])), *LOFT_RANGE)
    return SHOT_GAIN * foot_speed * (np.cos(loft) * rot.unit(way * LEVEL) + np.sin(loft) * UP)


def _foot_at_lying_ball(ball: Ball, take: Take, shot: Touch) -> Limb:
    """The ball lies on the floor where the foot just touches it, and where neither leg has been or will be."""
    frame = shot.last
    velocity = shot_velocity(take, shot)
    under_foot = foot_path(take, shot.joint)[frame] * LEVEL + UP * ball.radius
    reach = round(RUN_UP_SECONDS * take.fps)
    around = np.arange(max(frame - reach, 0), min(frame + reach, len(take)))
    since = np.maximum(around - frame, 0) / take.fps
    poses = take[around]
    striking = take[[frame] * len(PLACE_METRES)]

    def place_at(angle: float) -> Array:
        direction = rot.rotate(rot.about(UP, angle), rot.unit(velocity * LEVEL))
        places = under_foot + PLACE_METRES[:, None] * direction
        return places[(depths(ball.radius, striking, places) < SOFT_METRES / 2).argmax()]

    def cost(angle: float) -> float:
        centres = flight.fly(place_at(angle), velocity, since)
        return float(max(depths(ball.radius, poses, centres).max(), SOFT_METRES) + ANGLE_COST * abs(angle))

    return limb_at(take, frame, shot.joint, place_at(min(PLACE_ANGLES, key=cost)))
