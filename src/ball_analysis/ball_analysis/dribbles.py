"""Basketball dribbling: when a hand holds the ball, and when it pushes it to the floor."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ball_analysis.touches import Touch, height_curve
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.body import PALM_RADIUS, palm_normal
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDE_WORD, opposite
from ball_motion.take import Take, on_floor
from ball_physics import flight
from ball_physics.balls import BASKETBALL

LEAST_DROP = 0.07
LEAST_SPEED = 0.75
SHORTEST_CYCLE_SECONDS = 0.3
SHOT_EXTENSION = 0.06
"""A shot leaves the hand this many metres under the top of its reach."""
UNDER_PALM = 2 * BASKETBALL.radius + PALM_RADIUS
FINGER_GAIN = 1.35
"""A ball leaves this much faster than the palm falls, because the fingers follow through."""


@dataclass(frozen=True)
class _Push:
    joint: str
    top: int
    fastest: int
    speed: float
    score: float


def palm_grip(joint: str) -> Array:
    """The centre of a basketball that lies against the palm, in the hand's frame."""
    return palm_normal(joint[0]) * (BASKETBALL.radius + PALM_RADIUS)


def find_holds(take: Take, hands: Sequence[str]) -> list[Touch]:
    """A hold ends at each push's fastest fall. It begins where the ball that bounced can meet the hand."""
    heights = {hand: height_curve(take, hand) for hand in ("l_hand", "r_hand")}
    pushes = _working([push for hand in hands for push in _pushes(take, hand, heights)], take.fps)
    shot = _shot(take, hands, heights, after=pushes[-1].fastest if pushes else -len(take))
    if not pushes:
        return [shot] if shot else []
    holds = [Touch(pushes[0].joint, _first_catch(take, pushes[0], heights), pushes[0].fastest)]
    for push, following in zip(pushes, [*pushes[1:], None]):
        hand = following.joint if following else shot.joint if shot else _last_catcher(take, push, hands, heights)
        end = following.fastest if following else shot.last if shot else len(take) - 1
        goes_on = bool(following or shot)
        caught = _catch_frame(take, push, hand, end - round(0.12 * take.fps) * goes_on, heights, must_catch=goes_on)
        if caught is not None:
            holds.append(Touch(hand, caught, end))
    named = name_holds(take, holds, ends_held=len(holds) > len(pushes))
    return [*named[:-1], replace(named[-1], move=shot.move)] if shot else named


def name_holds(take: Take, holds: Sequence[Touch], *, ends_held: bool) -> list[Touch]:
    last = "" if ends_held else f"{SIDE_WORD[holds[-1].joint[0]]}_dribble"
    return [
        *(replace(a, move=name_dribble(take, a, b)) for a, b in zip(holds, holds[1:])),
        replace(holds[-1], move=last),
    ]


def _shot(take: Take, hands: Sequence[str], heights: dict[str, tuple[Array, Array]], *, after: int) -> Touch | None:
    """The first time after a frame that a hand goes high over the head, as a hold from the take's start."""
    head, start = take.position("head")[:, 2], max(after + round(0.4 * take.fps), 0)
    over = {hand: heights[hand][0] - head for hand in hands}
    raised = curves.runs(np.max(list(over.values()), axis=0)[start:] > 0.2 * take.skeleton.scale)
    if not raised or take.position("head")[start + raised[0][0], 2] < take.root[start + raised[0][0], 2]:
        return None
    span = slice(start + raised[0][0], start + raised[0][1] + 1)
    hand = max(hands, key=lambda hand: heights[hand][0][span].max())
    height = heights[hand][0][span]
    frame = span.start + int(np.flatnonzero(height > height.max() - SHOT_EXTENSION)[0])
    is_high = max(lift[span].max() for lift in over.values()) > 0.27 * take.skeleton.scale
    return Touch(hand, 0, frame, f"{SIDE_WORD[hand[0]]}_shot") if is_high else None


def _pushes(take: Take, hand: str, heights: dict[str, tuple[Array, Array]]) -> list[_Push]:
    height, velocity = heights[hand]
    palm_down = -rot.rotate(take.rotations[:, INDEX[hand]], palm_normal(hand[0]))[:, 2]
    shoulder, trunk_fall = height_curve(take, f"{hand[0]}_shoulder")
    other_fall = heights[opposite(hand)][1] - trunk_fall
    facing = np.exp(-1j * rot.heading(take.rotations[:, 0]))
    ahead = {side: (on_floor(take.position(side) - take.root) * facing).real for side in heights}
    turns = curves.swings(height, LEAST_DROP * take.skeleton.scale)
    pushes = []
    for top, bottom in zip(turns, turns[1:]):
        stroke = slice(top, bottom + 1)
        drop, fastest = height[top] - height[bottom], top + int(velocity[stroke].argmin())
        speed, own = -velocity[fastest], trunk_fall[fastest] - velocity[fastest]
        near = slice(max(fastest - round(0.12 * take.fps), top), fastest + 1)
        is_glitch = (velocity[stroke] < -speed / 2).sum() < 0.07 * take.fps and top > 0
        # A runner's hand falls as it swings back, while the other swings forward and up.
        swing, other_swing = (ahead[side][bottom] - ahead[side][top] for side in (hand, opposite(hand)))
        is_arm_swing = other_fall[near].mean() > 0.6 * own or (-swing > drop and other_swing > -0.6 * swing)
        from_overhead = height[fastest] > shoulder[fastest] - 0.05 or height[top] > shoulder[top] + 0.25
        if drop > 0 and speed > LEAST_SPEED and own > 0.4 * speed and not (is_glitch or is_arm_swing or from_overhead):
            score = speed * np.sqrt(drop) * (0.5 + palm_down[near].max())
            pushes.append(_Push(hand, top, fastest, float(speed), float(score)))
    return pushes


def _working(pushes: list[_Push], fps: float) -> list[_Push]:
    """There is one ball, so of pushes close in time only the strongest counts, and a weak one never does."""
    kept: list[_Push] = []
    for push in sorted(pushes, key=lambda push: -push.score):
        near = [other for other in kept if abs(other.fastest - push.fastest) < 1.5 * fps]
        strongest = max((other.score for other in near), default=0.0)
        bar = 0.2 if all(other.joint == push.joint for other in near) else 0.33
        crowded = any(
            abs(other.fastest - push.fastest)
            < SHORTEST_CYCLE_SECONDS * fps * (1 if push.score > 0.6 * other.score else 1.5)
            for other in near
        )
        if not crowded and push.score > max(bar * strongest, 0.2):
            kept.append(push)
    return sorted(kept, key=lambda push: push.fastest)


def _first_catch(take: Take, push: _Push, heights: dict[str, tuple[Array, Array]]) -> int:
    """The hand's fastest rise before its first push, or the take's start if it makes none."""
    start = max(push.top - round(0.45 * take.fps), 0)
    rise = heights[push.joint][1][start : push.top + 1]
    return start + int(rise.argmax()) if rise.max() > 0.5 else 0


def _last_catcher(take: Take, push: _Push, hands: Sequence[str], heights: dict[str, tuple[Array, Array]]) -> str:
    """With no later push to tell, the ball goes to the hand that rises with it; the pusher by default."""

    def rise(hand: str) -> float:
        after = heights[hand][0][min(push.fastest + round(0.1 * take.fps), len(take) - 1) :][: round(0.8 * take.fps)]
        return float((after - np.minimum.accumulate(after)).max()) + 0.15 * (hand == push.joint)

    return max(hands, key=rise)


def _catch_frame(
    take: Take, push: _Push, hand: str, latest: int, heights: dict[str, tuple[Array, Array]], *, must_catch: bool
) -> int | None:
    """The frame at which a ball pushed about as fast as the hand falls comes up into a hand."""
    drop = max(heights[push.joint][0][push.fastest] - UNDER_PALM, 0.02)
    height, velocity = heights[hand]
    earliest = push.fastest + round(0.15 * take.fps)
    best, lowest_cost = (min(earliest, latest) if must_catch else None), np.inf
    for frame in range(earliest, min(latest, push.fastest + round(0.9 * take.fps)) + 1):
        seconds = (frame - push.fastest) / take.fps
        fall = flight.time_to_floor(drop, height[frame] - UNDER_PALM, seconds, BASKETBALL.restitution)
        thrown = drop / fall - GRAVITY * fall / 2
        closing = BASKETBALL.restitution * (thrown + GRAVITY * fall) - GRAVITY * (seconds - fall) - velocity[frame]
        cost = abs(thrown - FINGER_GAIN * push.speed) + 4 * max(0.35 - closing, 0) + 0.3 * max(closing - 1, 0)
        if cost < lowest_cost:
            best, lowest_cost = frame, cost
    # A ball that the take ends on may still be in the air.
    return best if must_catch or best != latest else None


def bounce_time(take: Take, hold: Touch, following: Touch | None) -> float:
    """The second at which the ball from a hold meets the floor."""
    height, velocity = height_curve(take[max(hold.last - 8, 0) : hold.last + 9], hold.joint)
    drop, speed = max(height[min(hold.last, 8)] - UNDER_PALM, 0.02), -FINGER_GAIN * velocity[min(hold.last, 8)]
    if following is None:
        return hold.last / take.fps + float(np.sqrt(speed**2 + 2 * GRAVITY * drop) - speed) / GRAVITY
    rise = take[[following.first]].position(following.joint)[0, 2] - UNDER_PALM
    return hold.last / take.fps + flight.time_to_floor(
        drop, rise, (following.first - hold.last) / take.fps, BASKETBALL.restitution
    )


def name_dribble(take: Take, hold: Touch, following: Touch) -> str:
    """By the hands, and by where the ball passes the feet."""
    word = SIDE_WORD[hold.joint[0]]
    if following.joint == hold.joint:
        return f"{word}_dribble"
    start, end = (
        on_floor(take[[frame]].point(j, palm_grip(j)))[0]
        for frame, j in ((hold.last, hold.joint), (following.first, following.joint))
    )
    pose = take[[(2 * hold.last + following.first) // 3]]
    left, right = (on_floor(pose.position(f"{side}_ankle") + pose.position(f"{side}_toe"))[0] / 2 for side in "lr")
    # Seen along the ball's path, feet on both sides of it are passed between.
    sides = [((foot - start) / (end - start + 1e-9)).imag * abs(end - start) for foot in (left, right)]
    if min(sides) < -0.08 and max(sides) > 0.08:
        return f"{word}_between_legs"
    ahead = ((start + end - left - right) * np.exp(-1j * rot.heading(pose.rotations[0, 0]))).real
    return f"{word}_crossover" if ahead > 0 else f"{word}_behind_back"
