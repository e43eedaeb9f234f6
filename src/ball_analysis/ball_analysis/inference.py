"""A ball for a whole take, from its first frame to its last. The body is left exactly as it is."""

from dataclasses import replace

import numpy as np

from ball_analysis.analysis import BALLS, Analysis
from ball_analysis.dribbles import FINGER_GAIN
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

LONGEST_FLIGHT_SECONDS = 2.4
"""A football with longer to wait than this (7 m up) is caught, and tossed back in."""
UNDER_FINGERS = np.array([0.05, 0.0, -0.085])
"""A real ball lies between thumb and fingers, not over the middle of the palm. In the hand's frame."""
HANGING = -0.4 * UP
RIDING_ASIDE = 0.1
TOSS_SECONDS = 0.8
SHOT_SPEEDS = (2.5, 4.5)
"""Forward and up, in m/s, of a shot at a basket that the take does not show."""


def infer(analysis: Analysis, *, fps: float | None = None) -> Performance:
    """The take with a ball, at its own frame rate or at `fps`."""
    take, ball, plans = analysis.take, BALLS[analysis.sport], plans_of(analysis)
    shown = take.resampled(fps) if fps else take
    return Performance(shown, tuple(follow(ball, contacts, shown.times, shown).track for contacts in plans))


def plans_of(analysis: Analysis) -> list[list[Contact]]:
    """Each ball's contacts."""
    take, ball = analysis.take, BALLS[analysis.sport]
    if analysis.sport == "hands":
        return juggled(ball, take, analysis.touches)
    return [(_dribble if analysis.sport == "dribble" else _juggle)(ball, take, list(analysis.touches))]


def _palm(ball: Ball, take: Take, hand: str, frame: int, toward: Array | None = None) -> Limb:
    """The ball in a hand, or rolled part of the way round it toward a direction."""
    grip = palm_normal(hand[0]) * ball.radius
    if toward is not None:
        grip = rot.unit(rot.unit(grip) + rot.unrotate(take.rotations[frame, INDEX[hand]], toward)) * rot.norm(grip)
    limb = Limb(take, frame, hand, grip + UNDER_FINGERS)
    sunk = ball.radius + 0.02 - limb.centre[2]
    return Limb(take, frame, hand, limb.grip + rot.unrotate(limb.rotation, UP * sunk)) if sunk > 0 else limb


def _at_fingertips(take: Take, frame: int, limb: Limb, velocity: Array) -> Limb:
    """Where a ball leaves a slower limb: far enough out that gaining its speed keeps it off the limb."""
    lacking = velocity - limb.velocity
    out = rot.unit(lacking) * min(0.26 * LET_GO_SECONDS * rot.norm(lacking), 0.03)
    return Limb(take, frame, limb.joint, limb.grip + rot.unrotate(limb.rotation, out))


def _travel(take: Take, frame: int) -> Array:
    return curves.rate_of(curves.smooth(take.root, 0.12 * take.fps), take.fps)[frame] * [1, 1, 0]


def _dribble(ball: Ball, take: Take, holds: list[Touch]) -> list[Contact]:
    contacts = _lead_in(ball, take, holds[0])
    for hold, following in zip(holds, [*holds[1:], None]):
        time, palm = hold.last / take.fps, _palm(ball, take, hold.joint, hold.last, HANGING)
        if following is None:
            if hold.move:
                contacts.append(_last_release(ball, take, hold, contacts[-1], palm))
            break
        caught = _late_catch(ball, take, hold.last, palm, following)
        seconds, catcher = (caught - hold.last) / take.fps, _palm(ball, take, following.joint, caught, HANGING)
        palm = _at_fingertips(take, hold.last, palm, planner.bounce_pass(ball, palm.centre, catcher.centre, seconds)[0])
        flying = take[hold.last : caught + 1]
        aside = clear_way(ball, flying, palm.centre[None], np.zeros((2, 1)), catcher.centre, hands_move=False)[0][3]
        contacts += planner.dribble(ball, contacts[-1], time, palm, seconds, catcher, aside)
    return contacts


def _late_catch(ball: Ball, take: Take, released: int, palm: Limb, hold: Touch) -> int:
    """A hand first rides up over the ball without bearing on it. The ball flies on for as long as that explains it."""
    frames = range(hold.first, min(hold.last - round(0.12 * take.fps), hold.first + round(0.4 * take.fps)) + 1)
    in_hand = np.array([_palm(ball, take, hold.joint, frame, HANGING).centre for frame in frames])
    caught, usual = hold.first, None
    for count, frame in enumerate(frames, start=1):
        seconds, end = (frame - released) / take.fps, in_hand[count - 1]
        velocity, _, fall = planner.bounce_pass(ball, palm.centre, end, seconds)
        floor, usual = flight.fly(palm.centre, velocity, fall), usual or velocity[2]
        since = (np.array(frames[:count]) - released) / take.fps - fall
        apart = (
            flight.fly(floor, flight.launch_velocity(floor, end, seconds - fall), np.maximum(since, 0))
            - in_hand[:count]
        )
        if apart[:, 2].max() < 0.03 and rot.norm(apart[:, :2]).max() < RIDING_ASIDE and velocity[2] < 0.65 * usual:
            caught = frame
    return caught


def _lead_in(ball: Ball, take: Take, hold: Touch) -> list[Contact]:
    """A take that opens on a low hand rising to its first catch began mid-bounce. Otherwise the hand has the ball."""
    time, palm = hold.first / take.fps, _palm(ball, take, hold.joint, hold.first, HANGING)
    arriving = _travel(take, hold.first) + UP * (max(palm.velocity[2], 0) + 0.6)
    leaving = np.sqrt(arriving[2] ** 2 + 2 * GRAVITY * (palm.centre[2] - ball.radius))
    rising = (leaving - arriving[2]) / GRAVITY
    if hold.first == 0 or time > rising + 0.16:
        return [planner.catch(None, 0.0, _palm(ball, take, hold.joint, 0))]
    floor, rolling = flight.fly(palm.centre, arriving, -rising), flight.spin_for_bounce(ball, arriving, arriving)
    falling, early = arriving * [1, 1, 0] - UP * leaving / ball.restitution, 1.0
    start = Contact(
        Kind.SERVE,
        time - rising - early,
        "",
        flight.fly(floor, falling, -early),
        velocity=falling + UP * GRAVITY * early,
        spin=rolling,
    )
    bounce = flight.bounce(ball, start, time - rising)
    return [start, bounce, planner.catch(bounce, time, palm)]


def _last_release(ball: Ball, take: Take, hold: Touch, caught: Contact, palm: Limb) -> Contact:
    """A push that the take does not see caught, or a shot."""
    travel = _travel(take, hold.last)
    if hold.move.endswith("shot"):
        palm = _palm(ball, take, hold.joint, hold.last)
        ahead = rot.rotate(rot.about(UP, rot.heading(take.rotations[hold.last, INDEX["chest"]])), rot.FORWARD)
        velocity = travel / 2 + ahead * SHOT_SPEEDS[0] / (1 + rot.norm(travel)) + UP * SHOT_SPEEDS[1]
    else:
        velocity = (travel + palm.velocity * [1, 1, 0]) / 2 + UP * FINGER_GAIN * palm.velocity[2]
    palm = _at_fingertips(take, hold.last, palm, velocity)
    return planner.release(
        caught, hold.last / take.fps, palm, velocity, flight.spin_for_bounce(ball, velocity, 0.8 * velocity)
    )


def _juggle(ball: Ball, take: Take, kicks: list[Touch]) -> list[Contact]:
    meetings = _meetings(ball, take, kicks)
    first, limb, _ = meetings[0]
    contacts = [planner.serve(limb.centre, first.first / take.fps, flight.hang_time(0.9) / 2)]
    for (touch, met, left), following in zip(meetings, [*meetings[1:], None]):
        time = touch.last / take.fps
        if following:
            velocity = flight.launch_velocity(left.centre, following[1].centre, following[0].first / take.fps - time)
        else:  # The last touch sends the ball up and clear of the body.
            away = rot.unit(
                (left.centre - take.root[touch.last]) * [1, 1, 0]
                + 0.05 * rot.rotate(take.rotations[touch.last, 0], rot.FORWARD)
            )
            velocity = left.velocity * [1, 1, 0] + 0.6 * away + UP * min(max(2.5 * left.velocity[2], 3.5), 6)
        if touch.first == touch.last and not touch.joint.endswith("hand"):
            strike = planner.strike(ball, contacts[-1], time, left, velocity)
            contacts.append(replace(strike, joint=top_surface(take[[touch.last]], touch.joint, ball.radius).nearest))
            continue
        contacts.append(planner.catch(contacts[-1], touch.first / take.fps, met))
        if following or touch.last < len(take) - 1:
            contacts.append(planner.release(contacts[-1], time, left, velocity, np.zeros(3)))
    return contacts


def _meetings(ball: Ball, take: Take, kicks: list[Touch]) -> list[tuple[Touch, Limb, Limb]]:
    """Each touch with the ball where it arrives and where it leaves. A hand keeps the ball through any long wait."""
    meetings: list[tuple[Touch, Limb, Limb]] = []
    toss = round(TOSS_SECONDS * take.fps)
    for kick in kicks:
        since = meetings[-1][0].last if meetings else 0
        if kick.first - since > LONGEST_FLIGHT_SECONDS * take.fps:
            hold = Touch(
                "l_hand" if kick.joint[0] == "l" else "r_hand", since + toss * bool(meetings), kick.first - toss
            )
            ahead = rot.rotate(take.rotations[[hold.first, hold.last], 0], rot.FORWARD)
            meetings.append(
                (
                    hold,
                    _palm(ball, take, hold.joint, hold.first, 2 * ahead[0]),
                    _palm(ball, take, hold.joint, hold.last, 2 * ahead[1]),
                )
            )
        grip = top_surface(take[[kick.first]], kick.joint, ball.radius).grip
        meetings.append((kick, Limb(take, kick.first, kick.joint, grip), Limb(take, kick.last, kick.joint, grip)))
    return meetings
