"""How well the mirror's ball answers the pushes of a mimed dribble."""

import numpy as np

from ball_analysis import analyze
from ball_analysis.shots import is_shot
from ball_physics.balls import Kind

UNANSWERED_PUSHES = 2
"""The first pushes only call the ball."""
SAME_PUSH_SECONDS = 0.2
"""A ball answers a push if it leaves a hand within this time of it,"""
FALL_SECONDS = 0.45
"""and is on the floor within this time after that."""


def pushes_of(take):
    """The second and the hand of each push that `analyze` finds, with the whole clean take before it."""
    touches = analyze(take, "dribble").touches
    return [(touch.last / take.fps, touch.joint) for touch in touches if touch.move and not is_shot(touch)]


def bounces_of(mime):
    """The second and the hand of each release that is followed by a bounce. A ball that is let drop is not released."""
    releases = {(c.time, c.joint) for _, plan in mime.plans for c in plan if c.kind == Kind.RELEASE}
    on_floor = mime.performance.take.times[mime.performance.balls[0].contacts == "floor"]
    return sorted(
        (time, hand) for time, hand in releases if np.any((on_floor > time) & (on_floor < time + FALL_SECONDS))
    )


def answers(pushes, bounces):
    """For each push after the first two, the bounce that answers it, or None. No bounce answers two."""
    left = list(bounces)
    found = []
    for seconds, _ in pushes[UNANSWERED_PUSHES:]:
        bounce = next((bounce for bounce in left if abs(bounce[0] - seconds) <= SAME_PUSH_SECONDS), None)
        found.append(bounce)
        if bounce:
            left.remove(bounce)
    return found


def was_started(mime):
    """Whether the ball was ever called. A foot may have knocked it, which is no start."""
    hops = (c for _, plan in mime.plans for c in zip(plan, plan[1:]) if _gains_height(*c))
    return mime.tally["throws"] > 0 or any(hops)


def _gains_height(last, contact):
    """Whether a ball that was on the floor leaves it faster than it did before."""
    return last.kind == contact.kind == Kind.BOUNCE and contact.velocity[2] > last.velocity[2] + 0.5


def is_sound(performance):
    """The figures of a sound ball, but for its share of time in flight, since it lies still until it is called."""
    ball = performance.balls[0]
    take = performance.take
    free = np.convolve(ball.contacts == "", np.ones(5), "same")[1:-1] > 4
    falling = np.diff(ball.centres, 2, axis=0)[free] * take.fps**2
    gaps = [
        np.linalg.norm(ball.centres - take.position(hand), axis=1)[ball.contacts == hand].max(initial=0)
        for hand in ("l_hand", "r_hand")
    ]
    return (
        np.linalg.norm(falling - [0, 0, -9.81], axis=1).max(initial=0) <= 0.2
        and np.linalg.norm(np.diff(ball.centres, axis=0), axis=1).max() * take.fps <= 15
        and ball.centres[:, 2].min() >= ball.radius - 0.01
        and ball.centres[ball.contacts == "floor", 2].max() <= ball.radius + 0.08
        and max(gaps) <= 0.3
    )
