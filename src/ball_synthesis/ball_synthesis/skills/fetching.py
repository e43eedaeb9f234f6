"""What every fetch of a lying ball shares: where to stand, and going on from the body's own stance."""

from cmath import phase, rect

import numpy as np

from ball_analysis.clips import Clip
from ball_analysis.touches import Touch
from ball_character import BodyState, Entry, Placement
from ball_character.balls import BallState
from ball_motion import feet
from ball_motion.foot_lock import plant_feet
from ball_motion.rotations import Array
from ball_motion.take import Take, on_floor
from ball_motion.transition import inertialized
from ball_physics.plan import follow

BALL_OFFSET = 0.53 - 0.12j
"""Where the ball lies at the start of a fetch, from the pelvis of the standard avatar: ahead of the right foot."""
HALF_LIFE = 0.11
SETTLING_FRAMES = 40
"""A body that takes a ball over from another skill comes to rest in this many, unless a clip blends in first."""


def entry_for(ball: BallState, body: BodyState) -> Entry:
    """On the straight way from the body to where the ball comes to rest."""
    offset = BALL_OFFSET * body.pose.skeleton.scale
    heading = phase(ball.resting_place - body.place) - phase(offset)
    return Entry(ball.resting_place - offset * rect(1, heading), heading, not_before=ball.resting_time)


def ball_at(ball: BallState, body: BodyState, time: float) -> tuple[Array, Array]:
    """The centre and rotation of a loose ball at a later second."""
    track = follow(ball.ball, ball.contacts, np.array([time]), body.pose).track
    return track.centres[0], track.rotations[0]


def stance_of(body: BodyState, centre: Array, left_toe: complex) -> Placement:
    """The frame in which the left foot stands at `left_toe` already, and the ball lies in its usual direction."""
    toe = complex(on_floor(body.pose.positions()[0, feet.TOES[0]]))
    usual = BALL_OFFSET * body.pose.skeleton.scale - left_toe
    heading = phase((complex(on_floor(centre)) - toe) / usual)
    return Placement(toe - left_toe * rect(1, heading), heading)


def settling(body: BodyState, touch: Touch, exit_start: int) -> Clip:
    """The opening clip of a body that has its ball already, from a `touch` that is counted from now."""
    take = body.pose[[0] * SETTLING_FRAMES]
    planted = np.ones((len(take), 2))
    return Clip(
        "generated/take_over", "fetch", from_the_body(take, planted, body), planted, (touch,), 0, exit_start, 0.0
    )


def from_the_body(take: Take, planted: Array, body: BodyState) -> Take:
    """A take, bent to go on from the body's last poses, with its feet locked."""
    joined = inertialized(take, body.recent, HALF_LIFE)
    plant_feet(joined, planted, continues=True)
    return joined
