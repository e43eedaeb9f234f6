"""The contacts of a football for a whole take.

The time before a touch has several readings: one flight, a flight that bounces on the floor, or a wait in a hand.
Each is flown in full, and the one is kept that stays lowest and out of the body.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ball_analysis.clearance import SOFT_METRES, Airspace, depths
from ball_analysis.grips import in_palm, limb_at
from ball_analysis.shots import foot_path, is_ground_shot
from ball_analysis.surfaces import top_surface
from ball_analysis.touches import LEVEL, Touch
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.performance import FLOOR
from ball_motion.rotations import UP, Array
from ball_motion.take import Take
from ball_physics import flight, planner
from ball_physics.balls import Ball, Contact, Kind
from ball_physics.plan import follow
from ball_physics.planner import Limb

# What a reading costs, in metres of needless height.
USUAL_PEAK_METRES = 1.7  # A ball that goes no higher costs nothing,
USUAL_RISE_METRES = 1.0  # nor does one that rises no more than this over the higher of its ends.
DEPTH_COST = 30.0  # For each metre inside the body.
HELD_DEPTH_SHARE = 0.2  # A held ball can still be rolled out of the body, so its depth counts for less.
BOUNCE_COST = 0.5
ASIDE_COST = 0.3  # For each metre by which the bounce is off the straight way.
HAND_COST = 1.5  # It is high, since the hand makes no catch or toss of its own.
WEIGHING_RATE = 60.0  # Hz at which a reading is checked.

SHORTEST_BOUNCE_SECONDS = 1.0  # With less time, a ball would have to be driven at the floor.
LONGEST_FLIGHT_SECONDS = 3.5  # With more, only a hand can keep it.
ASIDE_METRES = (0.35, 0.7)  # A bounce is also tried this far ahead, and to either side.
TOSS_SECONDS = 0.7  # The flight into the hand that waits, and out of it.
SHORTEST_WAIT_SECONDS = 0.2
HELD_AHEAD = 2.0  # That hand has the ball this far toward the front, against 1 for the way that the palm faces.
SERVE_METRES = 0.9  # A served ball falls at least this far onto the first touch,
REBOUND_METRES = 0.25  # and one that has bounced falls this far.
SERVE_DRIFTS = (0.0, 0.5, 1.0)  # m/s at which a served ball comes in toward the body.

# The last touch.
LAST_AWAY_SPEED = 0.6  # m/s at which it sends the ball away from the body.
LAST_FORWARD_BIAS = 0.05  # Metres. It makes "away" mean forward for a ball straight over the pelvis.
LAST_UP_GAIN = 2.5  # The ball rises this much faster than the limb,
LAST_UP_SPEEDS = (3.5, 5.0)  # within these m/s.
LAST_FLIGHT_SECONDS = 3.0  # It is kept off the body for this long,
LAST_LEEWAY = np.array([1.5, 1.5])  # by changing its speed along the floor by up to these m/s.

# A shot at a lying ball.
SHOT_GAIN = 1.2  # A leg is far heavier than a ball, which therefore leaves this much faster than the foot comes.
FOLLOW_THROUGH_SECONDS = 0.08  # The ball goes the way that the foot does in this time,
LOFT_RANGE = (np.radians(4), np.radians(25))  # within these angles over the floor.
PLACE_ANGLES = np.radians([0, -15, 15, -30, 30, -45, 45])  # The ball is tried so far round the foot from its way,
PLACE_METRES = np.arange(0.1, 0.4, 0.005)  # and this far from the foot's middle.
ANGLE_COST = 0.01  # Metres of depth in the body that are as bad as a radian of that angle.
RUN_UP_SECONDS = 3.0  # The body must miss the lying ball for this long before, and the flying ball as long after.


class _Meeting(NamedTuple):
    """A touch, with the ball on the limb where it arrives and where it leaves."""

    touch: Touch
    arrival: Limb
    departure: Limb


class _Reading(NamedTuple):
    """The contacts that bring the ball to a touch, and what is held against them before they are flown."""

    contacts: list[Contact]
    handicap: float


def played_touches(take: Take, touches: Sequence[Touch]) -> Sequence[Touch]:
    """The touches up to the first shot, after which the ball is gone."""
    for index, touch in enumerate(touches):
        if is_ground_shot(take, touch):
            return touches[: index + 1]
    return touches


def plan_football(ball: Ball, take: Take, touches: Sequence[Touch]) -> list[Contact]:
    meetings = [_meeting(ball, take, touch) for touch in played_touches(take, touches)]
    first = meetings[0]
    if is_ground_shot(take, first.touch):
        contacts = [Contact(Kind.BOUNCE, 0.0, FLOOR, first.arrival.centre, normal=UP)]  # It lies still.
    else:
        contacts = _likeliest(ball, take, list(_openings(ball, take, first)), 0.0, first)
    for meeting, following in zip(meetings, meetings[1:]):
        readings = list(_links(ball, take, contacts[-1], meeting, following))
        contacts += _likeliest(ball, take, readings, meeting.touch.last / take.fps, following)
    return contacts + _ending(ball, take, contacts[-1], meetings[-1])


def _meeting(ball: Ball, take: Take, touch: Touch) -> _Meeting:
    if is_ground_shot(take, touch):
        foot = _foot_at_lying_ball(ball, take, touch)
        return _Meeting(touch, foot, foot)
    grip = top_surface(take[[touch.first]], touch.joint, ball.radius).grip
    return _Meeting(touch, Limb(take, touch.first, touch.joint, grip), Limb(take, touch.last, touch.joint, grip))


def _likeliest(ball: Ball, take: Take, readings: list[_Reading], start: float, goal: _Meeting) -> list[Contact]:
    """The contacts of the best reading of the time from the second `start` to a touch."""
    if len(readings) == 1:
        return readings[0].contacts
    end = goal.touch.first / take.fps
    times = np.linspace(start, end, round((end - start) * WEIGHING_RATE) + 2)
    poses = take.at(times * take.fps)

    def cost(reading: _Reading) -> float:
        track = follow(ball, reading.contacts, times, poses).track
        is_held = np.isin(track.contacts, ["l_hand", "r_hand"])
        inside = np.maximum(depths(ball.radius, poses, track.centres) - SOFT_METRES, 0)
        depth = (inside * np.where(is_held, HELD_DEPTH_SHARE, 1)).max()
        heights = track.centres[:, 2]
        higher_end = max(heights[0] if start else 0, heights[-1])
        needless_height = max(heights.max() - max(USUAL_PEAK_METRES, higher_end + USUAL_RISE_METRES), 0)
        return float(reading.handicap + needless_height + DEPTH_COST * depth)

    return min(readings, key=cost).contacts


def _openings(ball: Ball, take: Take, first: _Meeting) -> Iterator[_Reading]:
    """The ways in which the ball can come to the first touch."""
    time = first.touch.first / take.fps
    goal = first.arrival.centre
    if time <= LONGEST_FLIGHT_SECONDS:
        inward = -_away(take, first.touch.first, goal)
        for speed in SERVE_DRIFTS:
            serve = planner.serve(goal, time, flight.hang_time(SERVE_METRES) / 2)
            drift = speed * inward
            serve = replace(serve, centre=serve.centre - drift * time, velocity=serve.velocity + drift)
            yield _Reading([serve], ASIDE_COST * speed)
            if bouncing := _bouncing_serve(ball, goal, time, drift):
                yield _Reading(bouncing, BOUNCE_COST + ASIDE_COST * speed)

    tossed = first.touch.first - round(TOSS_SECONDS * take.fps)
    if tossed >= SHORTEST_WAIT_SECONDS * take.fps:
        for hand in _hands_for(first.touch):
            catch = planner.catch(None, 0.0, _in_waiting_hand(ball, take, hand, 0))
            yield _Reading([catch, _toss(ball, take, catch, tossed, first)], HAND_COST)


def _bouncing_serve(ball: Ball, goal: Array, time: float, drift: Array) -> list[Contact]:
    """A ball that comes bouncing in at a level velocity, and down on `goal` at `time`.

    It is flown backward from there, each bounce higher than the next. It is empty if there is no time for a bounce.
    """
    rise_seconds = flight.hang_time(max(goal[2] - ball.radius, 0) + REBOUND_METRES) / 2
    bounce_times = [time - rise_seconds - flight.hang_time(REBOUND_METRES) / 2]
    if bounce_times[0] <= 0:
        return []
    fall_seconds = rise_seconds / ball.restitution
    while bounce_times[0] > 2 * fall_seconds:
        bounce_times.insert(0, bounce_times[0] - 2 * fall_seconds)
        fall_seconds /= ball.restitution

    first_bounce = bounce_times[0]
    landing = (goal - drift * (time - first_bounce)) * LEVEL + UP * ball.radius
    falling = drift - UP * GRAVITY * fall_seconds
    start = flight.fly(landing, falling, -first_bounce)
    spin = flight.spin_for_bounce(ball, drift, drift)
    contacts = [Contact(Kind.SERVE, 0.0, "", start, velocity=falling + UP * GRAVITY * first_bounce, spin=spin)]
    for bounce_time in bounce_times:
        contacts.append(flight.bounce(ball, contacts[-1], bounce_time))
    return contacts


def _links(ball: Ball, take: Take, last: Contact, meeting: _Meeting, following: _Meeting) -> Iterator[_Reading]:
    """The ways from a touch to the next. `last` is the contact that brought the ball to the first of them."""
    start = meeting.departure.centre
    goal = following.arrival.centre
    time = meeting.touch.last / take.fps
    seconds = following.touch.first / take.fps - time
    if seconds <= LONGEST_FLIGHT_SECONDS:
        yield _Reading(_play(ball, take, last, meeting, flight.launch_velocity(start, goal, seconds)), 0.0)

    if SHORTEST_BOUNCE_SECONDS <= seconds <= LONGEST_FLIGHT_SECONDS:
        away = _away(take, (meeting.touch.last + following.touch.first) // 2, (start + goal) / 2)
        directions = (away, rot.cross(UP, away), -rot.cross(UP, away))
        for aside in (np.zeros(3), *(metres * way for metres in ASIDE_METRES for way in directions)):
            velocity, spin, fall_seconds = planner.bounce_pass(ball, start, goal, seconds, aside)
            *held, sent = _play(ball, take, last, meeting, velocity)
            sent = replace(sent, spin=spin)
            bounce = flight.bounce(ball, sent, time + fall_seconds)
            yield _Reading([*held, sent, bounce], BOUNCE_COST + ASIDE_COST * float(rot.norm(aside)))

    toss_frames = round(TOSS_SECONDS * take.fps)
    caught = meeting.touch.last + max(toss_frames, 1)
    tossed = following.touch.first - max(toss_frames, 1)
    if tossed - caught >= SHORTEST_WAIT_SECONDS * take.fps:
        for hand in _hands_for(following.touch):
            palm = _in_waiting_hand(ball, take, hand, caught)
            velocity = flight.launch_velocity(start, palm.centre, caught / take.fps - time)
            contacts = _play(ball, take, last, meeting, velocity)
            catch = planner.catch(contacts[-1], caught / take.fps, palm)
            yield _Reading([*contacts, catch, _toss(ball, take, catch, tossed, following)], HAND_COST)


def _hands_for(touch: Touch) -> tuple[str, str]:
    """Both hands, with the one on the touch's side first."""
    return ("l_hand", "r_hand") if touch.joint.startswith("l") else ("r_hand", "l_hand")


def _in_waiting_hand(ball: Ball, take: Take, hand: str, frame: int) -> Limb:
    ahead = rot.rotate(take.rotations[frame, 0], rot.FORWARD)
    return in_palm(ball, take, hand, frame, HELD_AHEAD * ahead)


def _toss(ball: Ball, take: Take, catch: Contact, frame: int, goal: _Meeting) -> Contact:
    """The release, at a frame, of the ball that a hand has kept for a touch."""
    palm = _in_waiting_hand(ball, take, catch.joint, frame)
    velocity = flight.launch_velocity(palm.centre, goal.arrival.centre, max(goal.touch.first - frame, 1) / take.fps)
    return planner.release(catch, frame / take.fps, palm, velocity, np.zeros(3))


def _play(ball: Ball, take: Take, last: Contact, meeting: _Meeting, velocity: Array) -> list[Contact]:
    """The strike, or the stall and its release, that sends the ball from `last` on at a velocity."""
    touch, arrival, departure = meeting
    time = touch.last / take.fps
    if touch.first < touch.last:
        catch = planner.catch(last, touch.first / take.fps, arrival)
        return [catch, planner.release(catch, time, departure, velocity, np.zeros(3))]
    strike = planner.strike(ball, last, time, departure, velocity)
    return [replace(strike, joint=_nearest_joint(take[[touch.last]], touch.joint, departure.centre))]


def _nearest_joint(pose: Take, joint: str, centre: Array) -> str:
    """Of the two ends of the foot or thigh that plays, the one nearer the ball."""
    neighbour = joint.replace("ankle", "toe").replace("knee", "hip")
    return min(joint, neighbour, key=lambda name: rot.norm(centre - pose.position(name)[0]))


def _away(take: Take, frame: int, point: Array) -> Array:
    """The level direction from the body to a point."""
    ahead = rot.rotate(take.rotations[frame, 0], rot.FORWARD)
    return rot.unit((point - take.root[frame] + LAST_FORWARD_BIAS * ahead) * LEVEL)


def _ending(ball: Ball, take: Take, last: Contact, meeting: _Meeting) -> list[Contact]:
    """The last touch shoots the ball, keeps it to the end, or sends it up and clear of the body."""
    touch, arrival, departure = meeting
    time = touch.last / take.fps
    if is_ground_shot(take, touch):
        velocity = _shot_velocity(take, touch)
        joint = _nearest_joint(take[[touch.last]], touch.joint, departure.centre)
        rotation = flight.arrival(last, time)[1]
        normal = rot.unit(velocity)
        return [Contact(Kind.STRIKE, time, joint, departure.centre, rotation, velocity, normal=normal)]
    if touch.first < touch.last == len(take) - 1:
        return [planner.catch(last, touch.first / take.fps, arrival)]

    up_speed = np.clip(LAST_UP_GAIN * departure.velocity[2], *LAST_UP_SPEEDS)
    away = LAST_AWAY_SPEED * _away(take, touch.last, departure.centre)
    velocity = departure.velocity * LEVEL + away + UP * up_speed
    airspace = Airspace(ball, take, time, min(time + LAST_FLIGHT_SECONDS, take.times[-1]))
    return airspace.cleared(
        lambda change: _play(ball, take, last, meeting, velocity + np.append(change, 0)), LAST_LEEWAY
    )


def _shot_velocity(take: Take, shot: Touch) -> Array:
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
    velocity = _shot_velocity(take, shot)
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
