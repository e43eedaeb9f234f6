"""A ball for a whole take, from its first frame to its last. The body is left exactly as it is."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ball_analysis.analysis import BALLS, Analysis
from ball_analysis.dribbles import FINGER_GAIN, SHORTEST_HOLD_SECONDS
from ball_analysis.hands.inference import juggled
from ball_analysis.surfaces import top_surface
from ball_analysis.touches import Touch
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.body import palm_normal
from ball_motion.mass import GRAVITY
from ball_motion.performance import Performance
from ball_motion.rotations import UP, Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_physics import flight, planner
from ball_physics.balls import Ball, Contact, Kind
from ball_physics.passing import clear_way
from ball_physics.plan import LET_GO_SECONDS, follow
from ball_physics.planner import Limb

LEVEL = np.array([1, 1, 0])
"""A vector times this is its part along the floor."""

# A ball in a hand.
UNDER_FINGERS = np.array([0.05, 0.0, -0.085])
"""Metres in the hand's frame. A real ball lies between thumb and fingers, not over the middle of the palm."""
HANGING = -0.4 * UP
"""A dribbled ball lies this far toward the underside of the hand, against 1 for the way that the palm faces."""
FLOOR_CLEARANCE = 0.02
"""Metres that a held ball stays above the floor."""
LET_GO_LAG = 0.26
"""While a ball gains the speed that its limb lacks, it falls behind by about this share of that speed's travel."""
FINGERTIPS_METRES = 0.03
"""The furthest that a ball is moved out to make up for that."""

# A hand that rides up over the ball before it bears on it.
LONGEST_RIDE_SECONDS = 0.4
RIDING_ABOVE = 0.03  # Metres that the ball may be higher than its spot in the hand,
RIDING_ASIDE = 0.1  # and metres that it may be beside it.
WEAKEST_PUSH_SHARE = 0.65  # A later catch needs a softer push, which must keep this share of its speed.

# The start and the end of a dribble.
TRAVEL_BLUR_SECONDS = 0.12  # The pelvis is smoothed by this much, so that its sway does not count as travel.
FIRST_CLOSING_SPEED = 0.6  # m/s at which the ball comes up into the first catch.
OPENING_FALL_SECONDS = 0.16  # A take may open this long before the first bounce. Any earlier, the hand has the ball.
SERVE_LEAD_SECONDS = 1.0  # The opening flight starts this long before its bounce, and so before the take.
SHOT_FORWARD_SPEED = 2.5  # m/s, of a standing shot at a basket that the take does not show.
SHOT_UP_SPEED = 4.5  # m/s.
KEPT_SPEED_SHARE = 0.8  # The last ball spins so as to keep this share of its level speed through a bounce.

# Football.
LONGEST_FLIGHT_SECONDS = 2.4
"""A football with longer to wait than this (7 m up) is caught, and tossed back in."""
TOSS_SECONDS = 0.8  # The flight into the hand that waits, and out of it.
HELD_AHEAD = 2.0  # That hand has the ball this far toward the front, against 1 for the way that the palm faces.
SERVE_METRES = 0.9  # The ball falls at least this far onto the first touch.
LAST_AWAY_SPEED = 0.6  # m/s at which the last touch sends the ball away from the body.
LAST_FORWARD_BIAS = 0.05  # Metres. It makes "away" mean forward for a ball straight over the pelvis.
LAST_UP_GAIN = 2.5  # The last ball rises this much faster than the limb,
LAST_UP_SPEEDS = (3.5, 6.0)  # within these m/s.


class _Meeting(NamedTuple):
    """A touch, with the ball on the limb where it arrives and where it leaves."""

    touch: Touch
    arrival: Limb
    departure: Limb


def infer(analysis: Analysis, *, fps: float | None = None) -> Performance:
    """The take with a ball, at its own frame rate or at `fps`."""
    ball = BALLS[analysis.sport]
    shown = analysis.take.resampled(fps) if fps else analysis.take
    tracks = [follow(ball, contacts, shown.times, shown).track for contacts in plans_of(analysis)]
    return Performance(shown, tuple(tracks))


def plans_of(analysis: Analysis) -> list[list[Contact]]:
    """Each ball's contacts."""
    ball = BALLS[analysis.sport]
    touches = list(analysis.touches)
    if analysis.sport == "hands":
        return juggled(ball, analysis.take, touches)
    if analysis.sport == "dribble":
        return [_dribble(ball, analysis.take, touches)]
    return [_juggle(ball, analysis.take, touches)]


def _palm(ball: Ball, take: Take, hand: str, frame: int, toward: Array | None = None) -> Limb:
    """The ball in a hand, or rolled part of the way round it toward a direction in the world."""
    grip = palm_normal(hand[0]) * ball.radius
    if toward is not None:
        toward_in_hand = rot.unrotate(take.rotations[frame, INDEX[hand]], toward)
        grip = rot.unit(rot.unit(grip) + toward_in_hand) * rot.norm(grip)
    limb = Limb(take, frame, hand, grip + UNDER_FINGERS)
    sunk = ball.radius + FLOOR_CLEARANCE - limb.centre[2]
    if sunk > 0:
        return _shifted(take, frame, limb, UP * sunk)
    return limb


def _shifted(take: Take, frame: int, limb: Limb, shift: Array) -> Limb:
    """The limb with its ball moved by a vector in the world."""
    return Limb(take, frame, limb.joint, limb.grip + rot.unrotate(limb.rotation, shift))


def _at_fingertips(take: Take, frame: int, limb: Limb, velocity: Array) -> Limb:
    """Where a ball leaves a slower limb: far enough out that gaining its speed keeps it off the limb."""
    lacking = velocity - limb.velocity
    metres = min(LET_GO_LAG * LET_GO_SECONDS * rot.norm(lacking), FINGERTIPS_METRES)
    return _shifted(take, frame, limb, rot.unit(lacking) * metres)


def _travel(take: Take, frame: int) -> Array:
    """The body's velocity along the floor, in m/s."""
    route = curves.smooth(take.root, TRAVEL_BLUR_SECONDS * take.fps)
    return curves.rate_of(route, take.fps)[frame] * LEVEL


def _dribble(ball: Ball, take: Take, holds: list[Touch]) -> list[Contact]:
    contacts = _lead_in(ball, take, holds[0])
    for hold, following in zip(holds, holds[1:]):
        pusher = _palm(ball, take, hold.joint, hold.last, HANGING)
        caught = _late_catch(ball, take, hold.last, pusher, following)
        catcher = _palm(ball, take, following.joint, caught, HANGING)
        seconds = (caught - hold.last) / take.fps
        velocity, _, _ = planner.bounce_pass(ball, pusher.centre, catcher.centre, seconds)
        pusher = _at_fingertips(take, hold.last, pusher, velocity)

        # The hands stay as captured, so only the bounce can move to keep the ball off the legs.
        flying = take[hold.last : caught + 1]
        shifts, _ = clear_way(ball, flying, pusher.centre[None], np.zeros((2, 1)), catcher.centre, hands_move=False)
        bounce_shift = shifts[3]
        contacts += planner.dribble(ball, contacts[-1], hold.last / take.fps, pusher, seconds, catcher, bounce_shift)
    if holds[-1].move:
        contacts.append(_last_release(ball, take, holds[-1], contacts[-1]))
    return contacts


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
    in_hand = np.array([_palm(ball, take, hold.joint, frame, HANGING).centre for frame in frames])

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


def _lead_in(ball: Ball, take: Take, hold: Touch) -> list[Contact]:
    """A take that opens on a low hand rising to its first catch began mid-bounce. Otherwise the hand has the ball."""
    time = hold.first / take.fps
    palm = _palm(ball, take, hold.joint, hold.first, HANGING)
    arriving = _travel(take, hold.first) + UP * (max(palm.velocity[2], 0) + FIRST_CLOSING_SPEED)
    rebound_speed = np.sqrt(arriving[2] ** 2 + 2 * GRAVITY * (palm.centre[2] - ball.radius))
    rise_seconds = (rebound_speed - arriving[2]) / GRAVITY
    if hold.first == 0 or time > rise_seconds + OPENING_FALL_SECONDS:
        return [planner.catch(None, 0.0, _palm(ball, take, hold.joint, 0))]

    # Fly the ball backward from the catch, through the bounce.
    on_floor = flight.fly(palm.centre, arriving, -rise_seconds)
    falling = arriving * LEVEL - UP * rebound_speed / ball.restitution
    serve = Contact(
        Kind.SERVE,
        time - rise_seconds - SERVE_LEAD_SECONDS,
        "",
        flight.fly(on_floor, falling, -SERVE_LEAD_SECONDS),
        velocity=falling + UP * GRAVITY * SERVE_LEAD_SECONDS,
        spin=flight.spin_for_bounce(ball, arriving, arriving),
    )
    bounce = flight.bounce(ball, serve, time - rise_seconds)
    return [serve, bounce, planner.catch(bounce, time, palm)]


def _last_release(ball: Ball, take: Take, hold: Touch, catch: Contact) -> Contact:
    """A push that the take does not see caught, or a shot."""
    travel = _travel(take, hold.last)
    if hold.move.endswith("shot"):
        palm = _palm(ball, take, hold.joint, hold.last)
        yaw = rot.heading(take.rotations[hold.last, INDEX["chest"]])
        ahead = rot.rotate(rot.about(UP, yaw), rot.FORWARD)
        # A shot on the run is a lay-up, which the body carries most of the way.
        velocity = travel / 2 + ahead * SHOT_FORWARD_SPEED / (1 + rot.norm(travel)) + UP * SHOT_UP_SPEED
    else:
        palm = _palm(ball, take, hold.joint, hold.last, HANGING)
        velocity = (travel + palm.velocity * LEVEL) / 2 + UP * FINGER_GAIN * palm.velocity[2]
    palm = _at_fingertips(take, hold.last, palm, velocity)
    spin = flight.spin_for_bounce(ball, velocity, KEPT_SPEED_SHARE * velocity)
    return planner.release(catch, hold.last / take.fps, palm, velocity, spin)


def _juggle(ball: Ball, take: Take, kicks: list[Touch]) -> list[Contact]:
    meetings = _meetings(ball, take, kicks)
    opening = meetings[0]
    fall_seconds = flight.hang_time(SERVE_METRES) / 2
    contacts = [planner.serve(opening.arrival.centre, opening.touch.first / take.fps, fall_seconds)]
    for (touch, arrival, departure), following in zip(meetings, [*meetings[1:], None]):
        time = touch.last / take.fps
        if following:
            seconds = following.touch.first / take.fps - time
            velocity = flight.launch_velocity(departure.centre, following.arrival.centre, seconds)
        else:
            velocity = _parting_velocity(take, touch.last, departure)

        if touch.first == touch.last and not touch.joint.endswith("hand"):
            strike = planner.strike(ball, contacts[-1], time, departure, velocity)
            surface = top_surface(take[[touch.last]], touch.joint, ball.radius)
            contacts.append(replace(strike, joint=surface.nearest))
        else:
            contacts.append(planner.catch(contacts[-1], touch.first / take.fps, arrival))
            if following or touch.last < len(take) - 1:
                contacts.append(planner.release(contacts[-1], time, departure, velocity, np.zeros(3)))
    return contacts


def _parting_velocity(take: Take, frame: int, limb: Limb) -> Array:
    """The last touch sends the ball up and clear of the body."""
    ahead = rot.rotate(take.rotations[frame, 0], rot.FORWARD)
    away = rot.unit((limb.centre - take.root[frame]) * LEVEL + LAST_FORWARD_BIAS * ahead)
    up_speed = np.clip(LAST_UP_GAIN * limb.velocity[2], *LAST_UP_SPEEDS)
    return limb.velocity * LEVEL + LAST_AWAY_SPEED * away + UP * up_speed


def _meetings(ball: Ball, take: Take, kicks: list[Touch]) -> list[_Meeting]:
    """One for each kick. Between them, a hand keeps the ball through any long wait."""
    toss_frames = round(TOSS_SECONDS * take.fps)
    meetings: list[_Meeting] = []
    for kick in kicks:
        previous = meetings[-1].touch.last if meetings else 0
        if kick.first - previous > LONGEST_FLIGHT_SECONDS * take.fps:
            hand = "l_hand" if kick.joint.startswith("l") else "r_hand"
            caught = previous + toss_frames if meetings else 0
            meetings.append(_wait_in_hand(ball, take, Touch(hand, caught, kick.first - toss_frames)))
        grip = top_surface(take[[kick.first]], kick.joint, ball.radius).grip
        arrival = Limb(take, kick.first, kick.joint, grip)
        departure = Limb(take, kick.last, kick.joint, grip)
        meetings.append(_Meeting(kick, arrival, departure))
    return meetings


def _wait_in_hand(ball: Ball, take: Take, hold: Touch) -> _Meeting:
    def in_hand(frame: int) -> Limb:
        ahead = rot.rotate(take.rotations[frame, 0], rot.FORWARD)
        return _palm(ball, take, hold.joint, frame, HELD_AHEAD * ahead)

    return _Meeting(hold, in_hand(hold.first), in_hand(hold.last))
