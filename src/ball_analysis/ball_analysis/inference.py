"""A ball for a whole take, from its first frame to its last. The body is left exactly as it is."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ball_analysis.analysis import BALLS, Analysis
from ball_analysis.basketball_plan import plan_basketball
from ball_analysis.clearance import cleared_hold
from ball_analysis.football_plan import plan_football
from ball_analysis.grips import between_hands
from ball_analysis.hands.inference import juggled
from ball_analysis.shots import is_shot
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.performance import BallTrack, Performance
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_physics.balls import Ball, Contact, Kind
from ball_physics.plan import follow

END_SECONDS = 0.03
"""A change to a held ball grows from nothing over this long after its catch, and fades before its release."""
JOINING_SECONDS = 0.15
"""A ball that is gathered for a shot takes this long from one hand to both, and back."""
GLITCH_SPEED = 4.0
"""m/s. A held ball whose velocity changes by more in one frame follows a fault in the captured hand."""
STEADYING_SECONDS = 0.03
"""Its path is then smoothed by this much."""


def infer(analysis: Analysis, *, fps: float | None = None) -> Performance:
    """The take with a ball, at its own frame rate or at `fps`."""
    ball = BALLS[analysis.sport]
    shown = analysis.take.resampled(fps) if fps else analysis.take
    plans = plans_of(analysis, thorough=True)
    if analysis.sport == "hands":
        return Performance(shown, tuple(follow(ball, contacts, shown.times, shown).track for contacts in plans))
    ends_in_shot = analysis.sport == "dribble" and is_shot(analysis.touches[-1])
    return Performance(shown, (_track(ball, plans[0], shown, ends_in_shot=ends_in_shot),))


def plans_of(analysis: Analysis, *, thorough: bool = False) -> list[list[Contact]]:
    """Each ball's contacts. A `thorough` dribble misses the arms as well as the legs, and is too slow to plan live."""
    ball = BALLS[analysis.sport]
    touches = list(analysis.touches)
    if analysis.sport == "hands":
        return juggled(ball, analysis.take, touches)
    if analysis.sport == "dribble":
        return [plan_basketball(ball, analysis.take, touches, thorough=thorough)]
    return [plan_football(ball, analysis.take, touches)]


def _track(ball: Ball, contacts: Sequence[Contact], take: Take, *, ends_in_shot: bool) -> BallTrack:
    """The ball that follows a plan. Its flights are exactly as planned, and its holds are fitted to the body."""
    track = follow(ball, contacts, take.times, take).track
    centres = track.centres.copy()
    labels = track.contacts.copy()
    ends = [*(contact.time for contact in contacts[1:]), np.inf]
    for contact, end in zip(contacts, ends):
        frames = np.flatnonzero((take.times >= contact.time) & (take.times < end))
        if contact.kind == Kind.CATCH and len(frames):
            is_gather = ends_in_shot and end == contacts[-1].time
            centres[frames] = _held(ball, take, frames, centres[frames], contact, end, is_gather=is_gather)
        if contact.kind == Kind.STRIKE:  # Its nearest row may be one in which the ball still lies on the floor.
            labels[abs(take.times - contact.time + 1e-9).argmin()] = contact.joint
    return replace(track, centres=centres, contacts=labels)


def _held(
    ball: Ball, take: Take, frames: Array, centres: Array, catch: Contact, end: float, *, is_gather: bool
) -> Array:
    """Better centres (frames, 3) for a ball that is held from a catch until the second `end`."""
    poses = take[frames]
    times = take.times[frames]
    since_catch = times - catch.time if catch.time > 0 else np.inf
    from_flight = np.minimum(since_catch, end - times)[:, None]
    if is_gather:
        shared, share = between_hands(ball.radius, poses)
        share = curves.smooth(share, STEADYING_SECONDS * take.fps)[:, None]
        centres = centres + share * curves.ease(from_flight / JOINING_SECONDS) * (shared - centres)

    freedom = curves.ease(from_flight / END_SECONDS)
    if rot.norm(np.diff(centres, 2, axis=0)).max(initial=0) * take.fps > GLITCH_SPEED:
        centres = centres + freedom * (curves.smooth(centres, STEADYING_SECONDS * take.fps) - centres)
    return cleared_hold(ball.radius, poses, centres, catch.joint, freedom)
