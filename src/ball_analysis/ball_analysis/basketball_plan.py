"""The contacts of a basketball for a whole take: how it arrives, each dribble, and the last push or shot."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ball_analysis.clearance import Airspace
from ball_analysis.dribble_pushes import SHORTEST_HOLD_SECONDS
from ball_analysis.dribbles import FINGER_GAIN
from ball_analysis.grips import at_fingertips, between_hands, in_palm, limb_at, shifted
from ball_analysis.shots import is_lay_up, is_shot
from ball_analysis.touches import LEVEL, Touch, travel_velocity
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import UP, Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_physics import flight, planner
from ball_physics.balls import Ball, Contact, Kind
from ball_physics.passing import clear_way
from ball_physics.planner import Limb

HANGING = -0.4 * UP
"""A dribbled ball lies this far toward the underside of the hand, against 1 for the way that the palm faces."""

# A hand that rides up over the ball before it bears on it.
LONGEST_RIDE_SECONDS = 0.4
RIDING_ABOVE = 0.03  # Metres that the ball may be higher than its spot in the hand,
RIDING_ASIDE = 0.1  # and metres that it may be beside it.
WEAKEST_PUSH_SHARE = 0.65  # A later catch needs a softer push, which must keep this share of its speed.

# The start and the end of a dribble.
FIRST_CLOSING_SPEED = 0.6  # m/s at which the ball comes up into the first catch.
OPENING_FALL_SECONDS = 0.16  # A take may open this long before the first bounce. Any earlier, the hand has the ball.
SERVE_LEAD_SECONDS = 1.0  # The opening flight starts this long before its bounce, and so before the take.
KEPT_SPEED_SHARE = 0.8  # The last ball spins so as to keep this share of its level speed through a bounce.
LAST_FLIGHT_SECONDS = 3.0  # It is kept off the body for this long.

# A shot at a basket that the take does not show. The figures are those of captured balls.
SHOT_PEAK_METRES = 2.9
LEAST_SHOT_RISE = 0.35  # Metres from the release to the peak, however high the hand is.
SHOT_FORWARD_SPEED = 3.3  # m/s, of a shot with both hands.
LAY_UP_CARRY = 0.3  # A lay-up is let go under the basket, and keeps only this share of the body's travel.
SHOT_BACKSPIN = 12.0  # rad/s.

# How far a flight may be changed to miss the body, along each axis.
GRIP_LEEWAY = [0.09] * 3  # Metres, for the ball at a release or a catch.
BOUNCE_LEEWAY = [0.35] * 2  # Metres along the floor.
SPEED_LEEWAY = [1.2] * 2  # m/s along the floor, where only one end of the flight is in the take.


class _Flight(NamedTuple):
    """The ball's way between two seconds. `plan` makes its contacts from some changes, each within its `leeway`."""

    start: float
    end: float
    plan: Callable[[Array], list[Contact]]
    leeway: list[float]


def plan_basketball(ball: Ball, take: Take, holds: Sequence[Touch], *, thorough: bool) -> list[Contact]:
    """Bounces are always moved off the legs. A `thorough` plan also misses the rest of the body, and takes longer."""

    def contacts_of(way: _Flight) -> list[Contact]:
        if thorough:
            return way.plan(Airspace(ball, take, way.start, way.end).least_changes(way.plan, np.array(way.leeway)))
        return way.plan(np.zeros(len(way.leeway)))

    travel = travel_velocity(take)
    first = holds[0]
    opening = _opening_bounce(ball, take, first, travel[first.first])
    contacts = contacts_of(opening) if opening else [planner.catch(None, 0.0, in_palm(ball, take, first.joint, 0))]
    for hold, following in zip(holds, holds[1:]):
        contacts += contacts_of(_dribble(ball, take, contacts[-1], hold, following))
    last = holds[-1]
    if last.move:
        contacts += contacts_of(_last_flight(ball, take, contacts[-1], last, travel[last.last]))
    return contacts


def _dribble(ball: Ball, take: Take, catch: Contact, hold: Touch, following: Touch) -> _Flight:
    """Return the ball's flight from the end of a hold that began with `catch`, by one bounce, into the next."""
    released = hold.last
    pusher = in_palm(ball, take, hold.joint, released, HANGING)
    caught, catcher = _catch(ball, take, released, pusher, following)
    seconds = (caught - released) / take.fps
    velocity, _, _ = planner.bounce_pass(ball, pusher.centre, catcher.centre, seconds)
    pusher = at_fingertips(take, released, pusher, velocity)

    flying = take[released : caught + 1]
    shifts, _ = clear_way(ball, flying, pusher.centre[None], np.zeros((2, 1)), catcher.centre, hands_move=False)
    off_legs = shifts[3]

    def plan(changes: Array) -> list[Contact]:
        start = shifted(take, released, pusher, changes[:3])
        end = shifted(take, caught, catcher, changes[3:6])
        aside = off_legs + np.append(changes[6:], 0)
        return planner.dribble(ball, catch, released / take.fps, start, seconds, end, aside)

    return _Flight(released / take.fps, caught / take.fps, plan, GRIP_LEEWAY + GRIP_LEEWAY + BOUNCE_LEEWAY)


def _catch(ball: Ball, take: Take, released: int, pusher: Limb, hold: Touch) -> tuple[int, Limb]:
    """The frame at which a hold takes a pushed ball, and the ball there: in one hand, or in both for a shot."""
    shared, share = between_hands(ball.radius, take[[hold.first]])
    if is_shot(hold) and share[0] > 0.5:
        return hold.first, limb_at(take, hold.first, hold.joint, shared[0])
    caught = _late_catch(ball, take, released, pusher, hold)
    return caught, in_palm(ball, take, hold.joint, caught, HANGING)


def _late_catch(ball: Ball, take: Take, released: int, pusher: Limb, hold: Touch) -> int:
    """The frame at which a hold really takes the ball that was pushed at the frame `released`.

    A hand first rides up over the ball without bearing on it. The ball flies on for as long as that explains it.
    """
    latest = min(
        hold.last - round(SHORTEST_HOLD_SECONDS * take.fps),
        hold.first + round(LONGEST_RIDE_SECONDS * take.fps),
    )
    frames = range(hold.first, latest + 1)
    times = (np.array(frames) - released) / take.fps
    in_hand = np.array([in_palm(ball, take, hold.joint, frame, HANGING).centre for frame in frames])

    caught = hold.first
    first_push_speed = 0.0
    for index, frame in enumerate(frames):
        seconds = (frame - released) / take.fps
        velocity, _, fall_seconds = planner.bounce_pass(ball, pusher.centre, in_hand[index], seconds)
        push_speed = -velocity[2]
        if index == 0:
            first_push_speed = push_speed
        bounce = flight.fly(pusher.centre, velocity, fall_seconds)
        rebound = flight.launch_velocity(bounce, in_hand[index], seconds - fall_seconds)
        since_bounce = np.maximum(times[: index + 1] - fall_seconds, 0)
        offsets = flight.fly(bounce, rebound, since_bounce) - in_hand[: index + 1]
        stays_under_hand = offsets[:, 2].max() < RIDING_ABOVE and rot.norm(offsets[:, :2]).max() < RIDING_ASIDE
        if stays_under_hand and push_speed > WEAKEST_PUSH_SHARE * first_push_speed:
            caught = frame
    return caught


def _opening_bounce(ball: Ball, take: Take, hold: Touch, travel: Array) -> _Flight | None:
    """A take that opens on a low hand rising to its first catch began mid-bounce. Otherwise the hand has the ball."""
    time = hold.first / take.fps
    palm = in_palm(ball, take, hold.joint, hold.first, HANGING)
    rising_speed = max(palm.velocity[2], 0) + FIRST_CLOSING_SPEED

    def rebound_speed(catcher: Limb) -> float:
        return float(np.sqrt(rising_speed**2 + 2 * GRAVITY * max(catcher.centre[2] - ball.radius, 0)))

    def plan(changes: Array) -> list[Contact]:
        """Fly the ball backward from the catch, through the bounce."""
        catcher = shifted(take, hold.first, palm, changes[:3])
        arriving = travel + np.append(changes[3:], rising_speed)
        rise_seconds = (rebound_speed(catcher) - rising_speed) / GRAVITY
        on_floor = flight.fly(catcher.centre, arriving, -rise_seconds)
        falling = arriving * LEVEL - UP * rebound_speed(catcher) / ball.restitution
        serve = Contact(
            Kind.SERVE,
            time - rise_seconds - SERVE_LEAD_SECONDS,
            "",
            flight.fly(on_floor, falling, -SERVE_LEAD_SECONDS),
            velocity=falling + UP * GRAVITY * SERVE_LEAD_SECONDS,
            spin=flight.spin_for_bounce(ball, arriving, arriving),
        )
        bounce = flight.bounce(ball, serve, time - rise_seconds)
        return [serve, bounce, planner.catch(bounce, time, catcher)]

    if hold.first == 0 or time > (rebound_speed(palm) - rising_speed) / GRAVITY + OPENING_FALL_SECONDS:
        return None
    return _Flight(0.0, time, plan, GRIP_LEEWAY + SPEED_LEEWAY)


def _last_flight(ball: Ball, take: Take, catch: Contact, hold: Touch, travel: Array) -> _Flight:
    """A push that the take does not see caught, or a shot."""
    time = hold.last / take.fps
    if is_shot(hold):
        palm = in_palm(ball, take, hold.joint, hold.last)
        velocity = _shot_velocity(take, hold.last, palm, travel)
        spin = SHOT_BACKSPIN * rot.cross(velocity, UP) / SHOT_FORWARD_SPEED
    else:
        palm = in_palm(ball, take, hold.joint, hold.last, HANGING)
        velocity = (travel + palm.velocity * LEVEL) / 2 + UP * FINGER_GAIN * palm.velocity[2]
        spin = flight.spin_for_bounce(ball, velocity, KEPT_SPEED_SHARE * velocity)
    palm = at_fingertips(take, hold.last, palm, velocity)

    def plan(changes: Array) -> list[Contact]:
        hand = shifted(take, hold.last, palm, changes[:3])
        return [planner.release(catch, time, hand, velocity + np.append(changes[3:], 0), spin)]

    return _Flight(time, min(time + LAST_FLIGHT_SECONDS, take.times[-1]), plan, GRIP_LEEWAY + SPEED_LEEWAY)


def _shot_velocity(take: Take, frame: int, palm: Limb, travel: Array) -> Array:
    """A ball that leaves a hand at a frame peaks at about a basket's height, the way that chest and head face."""
    rise = max(SHOT_PEAK_METRES - palm.centre[2], LEAST_SHOT_RISE)
    upward = UP * np.sqrt(2 * GRAVITY * rise)
    if is_lay_up(take[[frame]]):
        return upward + LAY_UP_CARRY * travel
    yaws = rot.heading(take.rotations[frame, [INDEX["chest"], INDEX["head"]]])
    ahead = rot.unit(rot.rotate(rot.about(UP, yaws), rot.FORWARD).sum(axis=0))
    return upward + SHOT_FORWARD_SPEED * ahead
