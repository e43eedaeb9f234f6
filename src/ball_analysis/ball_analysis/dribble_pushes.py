"""Which falls of a hand push a basketball to the floor.

Lengths that are multiplied by the skeleton's scale are metres on the standard body.
"""

from dataclasses import dataclass

import numpy as np

from ball_analysis.touches import HeightCurve, height_curve
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.body import palm_normal
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, opposite
from ball_motion.take import Take, on_floor

SHORTEST_HOLD_SECONDS = 0.12
"""A hand bears on the ball for at least this long before it lets go."""

# What tells a push from a hand's other falls.
LEAST_DROP = 0.07  # Metres.
LEAST_SPEED = 0.75  # m/s.
LEAST_OWN_SHARE = 0.4  # Of the hand's speed, that comes from the arm and not from the trunk's fall.
GLITCH_SECONDS = 0.07  # A fall that is fast for less time is a fault of the capture.
ARM_SWING_SHARE = 0.6  # An arm swings if the other one makes this share of the opposite movement.
RELEASE_UNDER_SHOULDER = 0.05  # Metres. A hand that is fastest any higher is coming down from overhead.
TOP_OVER_SHOULDER = 0.25  # Metres. So is one that starts any higher.
PALM_UNSURE = 0.5  # Added to how far the palm faces down, since mimed and captured palms are often wrong.

# What chooses among pushes. A score is speed times the root of the drop, more if the palm faces down.
LEAST_SCORE = 0.2
RIVAL_SECONDS = 1.5  # Pushes within this time of each other are compared.
LEAST_SHARE_SAME_HAND = 0.2  # Of the strongest rival's score.
LEAST_SHARE_OTHER_HAND = 0.33  # It is higher, since a free hand tends to echo the one that dribbles.
SHORTEST_CYCLE_SECONDS = 0.3  # No ball comes back sooner.
WEAK_SHARE = 0.6  # A push with less than this share of its rival's score must keep further from it,
WEAK_CYCLE_FACTOR = 1.5  # by this many of the shortest cycles.

Heights = dict[str, HeightCurve]
"""The curves of `l_hand` and `r_hand`."""


@dataclass(frozen=True)
class Push:
    """A hand's fall from the frame `top`. It is at its greatest `speed`, in m/s, at the frame `fastest`."""

    joint: str
    top: int
    fastest: int
    speed: float
    score: float


def find_pushes(take: Take, hand: str, heights: Heights) -> list[Push]:
    """Each fall of a hand that could send a ball to the floor."""
    other_hand = opposite(hand)
    height, velocity = heights[hand]
    shoulder_height, shoulder_velocity = height_curve(take, f"{hand[0]}_shoulder")
    other_rise = heights[other_hand].velocity - shoulder_velocity
    facing_down = palm_down(take, hand)
    ahead = ahead_of_pelvis(take, hand)
    other_ahead = ahead_of_pelvis(take, other_hand)

    extremes = curves.swings(height, LEAST_DROP * take.skeleton.scale)
    pushes = []
    for top, bottom in zip(extremes, extremes[1:]):
        stroke = slice(top, bottom + 1)
        drop = height[top] - height[bottom]
        fastest = top + int(velocity[stroke].argmin())
        speed = -velocity[fastest]
        own_speed = shoulder_velocity[fastest] - velocity[fastest]
        if drop <= 0 or speed <= LEAST_SPEED or own_speed <= LEAST_OWN_SHARE * speed:
            continue

        fast_frames = np.count_nonzero(velocity[stroke] < -speed / 2)
        if fast_frames < GLITCH_SECONDS * take.fps and top > 0:
            continue

        # A runner's hand falls as it swings back, while the other swings forward and up.
        pushing = slice(max(fastest - round(SHORTEST_HOLD_SECONDS * take.fps), top), fastest + 1)
        back_swing = ahead[top] - ahead[bottom]
        other_swing = other_ahead[bottom] - other_ahead[top]
        other_goes_up = other_rise[pushing].mean() > ARM_SWING_SHARE * own_speed
        other_goes_forward = back_swing > drop and other_swing > ARM_SWING_SHARE * back_swing
        if other_goes_up or other_goes_forward:
            continue

        releases_high = height[fastest] > shoulder_height[fastest] - RELEASE_UNDER_SHOULDER
        starts_high = height[top] > shoulder_height[top] + TOP_OVER_SHOULDER
        if releases_high or starts_high:
            continue

        score = speed * np.sqrt(drop) * (PALM_UNSURE + facing_down[pushing].max())
        pushes.append(Push(hand, top, fastest, float(speed), float(score)))
    return pushes


def palm_down(take: Take, hand: str) -> Array:
    """How far a palm faces down (frames,), as a cosine."""
    return -rot.rotate(take.rotations[:, INDEX[hand]], palm_normal(hand[0]))[:, 2]


def ahead_of_pelvis(take: Take, joint: str) -> Array:
    """The metres (frames,) by which a joint is ahead of the pelvis, along the floor."""
    yaw = rot.heading(take.rotations[:, 0])
    return (on_floor(take.position(joint) - take.root) * np.exp(-1j * yaw)).real


def strongest_pushes(pushes: list[Push], fps: float) -> list[Push]:
    """There is one ball, so of pushes close in time only the strongest counts, and a weak one never does."""
    kept: list[Push] = []
    for push in sorted(pushes, key=lambda push: -push.score):
        rivals = [other for other in kept if abs(other.fastest - push.fastest) < RIVAL_SECONDS * fps]
        if any(_crowds(push, rival, fps) for rival in rivals):
            continue
        best_score = max((rival.score for rival in rivals), default=0.0)
        is_one_hand = all(rival.joint == push.joint for rival in rivals)
        least_share = LEAST_SHARE_SAME_HAND if is_one_hand else LEAST_SHARE_OTHER_HAND
        if push.score > max(least_share * best_score, LEAST_SCORE):
            kept.append(push)
    return sorted(kept, key=lambda push: push.fastest)


def _crowds(push: Push, stronger: Push, fps: float) -> bool:
    """Whether a push is too close to a stronger one for a ball to bounce between them."""
    least_frames = SHORTEST_CYCLE_SECONDS * fps
    if push.score <= WEAK_SHARE * stronger.score:
        least_frames *= WEAK_CYCLE_FACTOR
    return abs(stronger.fastest - push.fastest) < least_frames
