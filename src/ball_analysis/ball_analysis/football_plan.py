"""The contacts of a football for a whole take.

The time before a touch has several readings: one flight, a flight that bounces on the floor, or a wait in a hand.
Each is flown in full, and the one is kept that stays lowest and out of the body.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ball_analysis.clearance import SOFT_METRES, Airspace, depths
from ball_analysis.grips import in_palm
from ball_analysis.meetings import Meeting, meetings_of, shot_velocity
from ball_analysis.shots import is_ground_shot
from ball_analysis.surfaces import nearest_joint
from ball_analysis.touches import LEVEL, Touch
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
BOUNCE_COST = 1.0  # A juggler would rather not let the ball drop.
ASIDE_COST = 0.3  # For each metre by which the bounce is off the straight way.
HAND_COST = 2.0  # It is high, since the hand makes no catch or toss of its own.
OPENING_SHARE = 0.4  # Of those two costs, before the play has begun.
WEIGHING_RATE = 60.0  # Hz at which a reading is checked.

LONGEST_FLIGHT_SECONDS = 3.5  # With more time between two touches, only a hand can keep the ball.
ASIDE_METRES = (0.35, 0.7)  # A bounce is also tried this far ahead, and to either side.
TOSS_SECONDS = 0.7  # The flight into the hand that waits, and out of it.
SHORTEST_WAIT_SECONDS = 0.2
HELD_AHEAD = 2.0  # That hand has the ball this far toward the front, against 1 for the way that the palm faces.
SERVE_METRES = 0.9  # A served ball falls at least this far onto the first touch,
REBOUND_METRES = 0.25  # and one that has bounced falls this far.
SERVE_DRIFTS = (0.0, 0.5, 1.0)  # m/s at which a served ball comes in toward the body.

# The last touch.
SHOT_KEPT_SPEED = 0.85  # A low shot skids, so it is given the spin with which a bounce keeps this share of its speed.
LAST_AWAY_SPEED = 0.6  # m/s at which it sends the ball away from the body.
LAST_FORWARD_BIAS = 0.05  # Metres. It makes "away" mean forward for a ball straight over the pelvis.
LAST_UP_GAIN = 2.5  # The ball rises this much faster than the limb,
LAST_UP_SPEEDS = (3.5, 5.0)  # within these m/s.
LAST_FLIGHT_SECONDS = 3.0  # It is kept off the body for this long,
LAST_LEEWAY = np.array([1.5, 1.5])  # by changing its speed along the floor by up to these m/s.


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
    meetings = meetings_of(ball, take, played_touches(take, touches))
    first = meetings[0]
    if is_ground_shot(take, first.touch):
        contacts = [Contact(Kind.BOUNCE, 0.0, FLOOR, first.arrival.centre, normal=UP)]  # It lies still.
    else:
        contacts = _likeliest(ball, take, list(_openings(ball, take, first)), 0.0, first)
    for meeting, following in zip(meetings, meetings[1:]):
        readings = list(_links(ball, take, contacts[-1], meeting, following))
        contacts += _likeliest(ball, take, readings, meeting.touch.last / take.fps, following)
    return contacts + _ending(ball, take, contacts[-1], meetings[-1])


def _likeliest(ball: Ball, take: Take, readings: list[_Reading], start: float, goal: Meeting) -> list[Contact]:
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


def _openings(ball: Ball, take: Take, first: Meeting) -> Iterator[_Reading]:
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
                yield _Reading(bouncing, OPENING_SHARE * BOUNCE_COST + ASIDE_COST * speed)

    tossed = first.touch.first - round(TOSS_SECONDS * take.fps)
    if tossed >= SHORTEST_WAIT_SECONDS * take.fps:
        for hand in _hands_for(first.touch):
            catch = planner.catch(None, 0.0, _in_waiting_hand(ball, take, hand, 0))
            yield _Reading([catch, _toss(ball, take, catch, tossed, first)], OPENING_SHARE * HAND_COST)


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


def _links(ball: Ball, take: Take, last: Contact, meeting: Meeting, following: Meeting) -> Iterator[_Reading]:
    """The ways from a touch to the next. `last` is the contact that brought the ball to the first of them."""
    start = meeting.departure.centre
    goal = following.arrival.centre
    time = meeting.touch.last / take.fps
    seconds = following.touch.first / take.fps - time
    if seconds <= LONGEST_FLIGHT_SECONDS:
        yield _Reading(_play(ball, take, last, meeting, flight.launch_velocity(start, goal, seconds)), 0.0)

    fall_seconds = _seconds_to_bounce(ball, start, goal, seconds)
    if fall_seconds and seconds <= LONGEST_FLIGHT_SECONDS:
        away = _away(take, (meeting.touch.last + following.touch.first) // 2, (start + goal) / 2)
        directions = (away, rot.cross(UP, away), -rot.cross(UP, away))
        for aside in (np.zeros(3), *(metres * way for metres in ASIDE_METRES for way in directions)):
            landing = flight.floor_point(ball, start, goal, fall_seconds, seconds) + aside
            velocity = flight.launch_velocity(start, landing, fall_seconds)
            *held, sent = _play(ball, take, last, meeting, velocity)
            rebound = (goal - landing) / (seconds - fall_seconds)
            sent = replace(sent, spin=flight.spin_for_bounce(ball, velocity, rebound))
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


def _seconds_to_bounce(ball: Ball, start: Array, goal: Array, seconds: float) -> float | None:
    """When a ball that is sent up must land, so as to come down on `goal` after `seconds`. None if it cannot."""
    drop = start[2] - ball.radius
    if drop <= 0:
        return None
    falls = np.linspace(min(flight.hang_time(drop) / 2, seconds), seconds, 400)
    rebound_speeds = ball.restitution * (drop / falls + GRAVITY * falls / 2)
    climbs = seconds - falls
    overshoots = ball.radius + rebound_speeds * climbs - GRAVITY * climbs**2 / 2 - goal[2]
    first_over = int((overshoots > 0).argmax())
    if first_over == 0:
        return None
    around = slice(first_over - 1, first_over + 1)
    return float(np.interp(0, overshoots[around], falls[around]))


def _hands_for(touch: Touch) -> tuple[str, str]:
    """Both hands, with the one on the touch's side first."""
    return ("l_hand", "r_hand") if touch.joint.startswith("l") else ("r_hand", "l_hand")


def _in_waiting_hand(ball: Ball, take: Take, hand: str, frame: int) -> Limb:
    ahead = rot.rotate(take.rotations[frame, 0], rot.FORWARD)
    return in_palm(ball, take, hand, frame, HELD_AHEAD * ahead)


def _toss(ball: Ball, take: Take, catch: Contact, frame: int, goal: Meeting) -> Contact:
    """The release, at a frame, of the ball that a hand has kept for a touch."""
    palm = _in_waiting_hand(ball, take, catch.joint, frame)
    velocity = flight.launch_velocity(palm.centre, goal.arrival.centre, max(goal.touch.first - frame, 1) / take.fps)
    return planner.release(catch, frame / take.fps, palm, velocity, np.zeros(3))


def _play(ball: Ball, take: Take, last: Contact, meeting: Meeting, velocity: Array) -> list[Contact]:
    """The strike, or the stall and its release, that sends the ball from `last` on at a velocity."""
    touch, arrival, departure = meeting
    time = touch.last / take.fps
    if touch.first < touch.last:
        catch = planner.catch(last, touch.first / take.fps, arrival)
        return [catch, planner.release(catch, time, departure, velocity, np.zeros(3))]
    strike = planner.strike(ball, last, time, departure, velocity)
    return [replace(strike, joint=nearest_joint(take[[touch.last]], touch.joint, departure.centre))]


def _away(take: Take, frame: int, point: Array) -> Array:
    """The level direction from the body to a point."""
    ahead = rot.rotate(take.rotations[frame, 0], rot.FORWARD)
    return rot.unit((point - take.root[frame] + LAST_FORWARD_BIAS * ahead) * LEVEL)


def _ending(ball: Ball, take: Take, last: Contact, meeting: Meeting) -> list[Contact]:
    """The last touch shoots the ball, keeps it to the end, or sends it up and clear of the body."""
    touch, arrival, departure = meeting
    time = touch.last / take.fps
    if is_ground_shot(take, touch):
        velocity = shot_velocity(take, touch)
        joint = nearest_joint(take[[touch.last]], touch.joint, departure.centre)
        rotation = flight.arrival(last, time)[1]
        spin = flight.spin_for_bounce(ball, velocity, SHOT_KEPT_SPEED * velocity)
        return [Contact(Kind.STRIKE, time, joint, departure.centre, rotation, velocity, spin, rot.unit(velocity))]
    if touch.first < touch.last == len(take) - 1:
        return [planner.catch(last, touch.first / take.fps, arrival)]

    up_speed = np.clip(LAST_UP_GAIN * departure.velocity[2], *LAST_UP_SPEEDS)
    away = LAST_AWAY_SPEED * _away(take, touch.last, departure.centre)
    velocity = departure.velocity * LEVEL + away + UP * up_speed

    def plan(change: Array) -> list[Contact]:
        return _play(ball, take, last, meeting, velocity + np.append(change, 0))

    airspace = Airspace(ball, take, time, min(time + LAST_FLIGHT_SECONDS, take.times[-1]))
    return plan(airspace.least_changes(plan, LAST_LEEWAY))
