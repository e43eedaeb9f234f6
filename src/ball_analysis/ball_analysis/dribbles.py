"""Basketball dribbling: when a hand holds the ball between its pushes, and which move each hold is."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ball_analysis.dribble_pushes import (
    GLITCH_SECONDS,
    SHORTEST_CYCLE_SECONDS,
    SHORTEST_HOLD_SECONDS,
    WEAK_CYCLE_FACTOR,
    Heights,
    Push,
    find_pushes,
    strongest_pushes,
)
from ball_analysis.shots import find_basket_shots, gather_frame, is_lay_up
from ball_analysis.touches import Touch, height_curve
from ball_motion import rotations as rot
from ball_motion.body import PALM_RADIUS, palm_normal
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDE_WORD
from ball_motion.take import Take, on_floor
from ball_physics import flight
from ball_physics.balls import BASKETBALL

UNDER_PALM = 2 * BASKETBALL.radius + PALM_RADIUS
"""The height in metres of a hand that lies on a ball on the floor."""
FINGER_GAIN = 1.35
"""A ball leaves this much faster than the palm falls, because the fingers follow through."""
LEAST_FALL = 0.02
"""Metres that a ball is taken to fall even from a hand that is too low to have one under it."""

# What places a catch.
FLIGHT_SECONDS = (0.15, 0.9)  # The shortest and longest from a push to its catch.
CLOSING_SPEEDS = (0.35, 1.0)  # m/s. A ball comes up into the hand at a speed between these.
TOO_SLOW_COST = 4.0  # For each m/s under them: such a ball would hardly reach the hand.
TOO_FAST_COST = 0.3  # For each m/s over them: such a ball only slaps the hand.
FIRST_CATCH_SECONDS = 0.45  # The first catch is sought this long before the top of the first push,
FIRST_CATCH_SPEED = 0.5  # in a rise of more than these m/s.
LAST_RISE_DELAY = 0.1  # Seconds after the last push, from which a hand's rise is sought,
LAST_RISE_SECONDS = 0.8  # and for how long.
PUSHER_HEAD_START = 0.15  # Metres more that the other hand must rise, to be given the last catch.

# A shot among pushes.
SHOT_DELAY_SECONDS = 0.4  # After the last push, to gather the ball.
FOLLOW_THROUGH_SECONDS = 1.0  # After a shot, in which the arms come down.
FAINTEST_SPEED = 0.05  # m/s, kept up by a push that fills the time before the ball is gathered.
GATHERED_FLIGHT_SECONDS = 0.65  # A ball that took longer to bounce into both hands would have been dropped, not pushed.
FEWEST_PUSHES_AFTER = 3  # With so many pushes after that, the ball cannot have been shot away.

STRADDLE_METRES = 0.08
"""A ball goes between the legs if it has a foot at least this far off on either side."""
BOUNCE_WINDOW_FRAMES = 8
"""Frames on either side of a release that are enough to smooth the hand's height there."""


def palm_grip(joint: str) -> Array:
    """The centre of a basketball that lies against the palm, in the hand's frame."""
    return palm_normal(joint[0]) * (BASKETBALL.radius + PALM_RADIUS)


def find_holds(take: Take, hands: Sequence[str]) -> list[Touch]:
    """A hold ends at each push's fastest fall. It begins where the ball that bounced can meet the hand."""
    heights = {hand: height_curve(take, hand) for hand in ("l_hand", "r_hand")}
    candidates = [push for hand in hands for push in find_pushes(take, hand, heights)]
    shot = _final_shot(take, hands, candidates)
    pushes = strongest_pushes(candidates, take.fps)
    if shot:
        pushes = _pushes_before(take, shot, candidates, {hand: heights[hand] for hand in hands})
    if not pushes:
        return [replace(shot, first=0)] if shot else []

    holds = [Touch(pushes[0].joint, _first_catch(take, pushes[0], heights), pushes[0].fastest)]
    for push, following in zip(pushes, pushes[1:]):
        holds.append(_hold_after(take, push, following.joint, following.fastest, heights))

    last_push = pushes[-1]
    if shot:
        holds.append(_hold_for_shot(take, last_push, shot, heights))
        *dribbles, gathering = name_holds(take, holds, ends_held=True)
        return [*dribbles, replace(gathering, move=shot.move)]

    hand = _last_catcher(take, last_push, hands, heights)
    last_frame = len(take) - 1
    caught = _catch_frame(take, last_push, hand, last_frame, heights)
    if caught is None or caught == last_frame:  # The take ends with the ball in the air.
        return name_holds(take, holds, ends_held=False)
    return name_holds(take, [*holds, Touch(hand, caught, last_frame)], ends_held=True)


def name_holds(take: Take, holds: Sequence[Touch], *, ends_held: bool) -> list[Touch]:
    """The holds with their moves. The last has none if the take ends with the ball in the hand."""
    named = [replace(hold, move=name_dribble(take, hold, following)) for hold, following in zip(holds, holds[1:])]
    last_move = "" if ends_held else f"{SIDE_WORD[holds[-1].joint[0]]}_dribble"
    return [*named, replace(holds[-1], move=last_move)]


def _final_shot(take: Take, hands: Sequence[str], candidates: list[Push]) -> Touch | None:
    """The first shot after which the dribbling does not go on."""
    for shot in find_basket_shots(take, hands):
        arms_down = shot.last + FOLLOW_THROUGH_SECONDS * take.fps
        later = strongest_pushes([push for push in candidates if push.fastest > arms_down], take.fps)
        if len(later) < FEWEST_PUSHES_AFTER:
            return shot
    return None


def _pushes_before(take: Take, shot: Touch, candidates: list[Push], heights: Heights) -> list[Push]:
    """The pushes that lead up to a shot.

    No ball hangs under one hand until the other joins it. If there is time for one more bounce before both hands
    have the ball, even a faint fall of a hand is therefore a push.
    """
    latest = shot.last - SHOT_DELAY_SECONDS * take.fps
    pushes = strongest_pushes([push for push in candidates if push.fastest < latest], take.fps)
    if not pushes:
        return []
    first = pushes[-1].fastest + round(WEAK_CYCLE_FACTOR * SHORTEST_CYCLE_SECONDS * take.fps)
    last = gather_frame(take, shot) - round(SHORTEST_CYCLE_SECONDS * take.fps)
    reach = round(GLITCH_SECONDS * take.fps)
    faint = []
    for hand, (_, velocity) in heights.items():
        for frame in range(max(first, reach), last + 1):
            steady_speed = -float(velocity[frame - reach : frame + reach + 1].max())  # A glitch does not last so long.
            if steady_speed > FAINTEST_SPEED:
                faint.append(Push(hand, frame, frame, -float(velocity[frame]), score=steady_speed))
    return [*pushes, max(faint, key=lambda push: push.score)] if faint else pushes


def _first_catch(take: Take, push: Push, heights: Heights) -> int:
    """The frame of the hand's fastest rise before its first push, or the take's start if it makes none."""
    start = max(push.top - round(FIRST_CATCH_SECONDS * take.fps), 0)
    velocity = heights[push.joint].velocity[start : push.top + 1]
    if velocity.max() > FIRST_CATCH_SPEED:
        return start + int(velocity.argmax())
    return 0


def _last_catcher(take: Take, push: Push, hands: Sequence[str], heights: Heights) -> str:
    """With no later push to tell, the ball goes to the hand that rises with it; the pusher by default."""
    start = min(push.fastest + round(LAST_RISE_DELAY * take.fps), len(take) - 1)
    end = start + round(LAST_RISE_SECONDS * take.fps)

    def rise(hand: str) -> float:
        height = heights[hand].height[start:end]
        metres = float((height - np.minimum.accumulate(height)).max())
        return metres + PUSHER_HEAD_START if hand == push.joint else metres

    return max(hands, key=rise)


def _hold_after(take: Take, push: Push, hand: str, release: int, heights: Heights) -> Touch:
    """The hold of a hand that must have caught a push's ball, since it lets go of it at the frame `release`."""
    latest = release - round(SHORTEST_HOLD_SECONDS * take.fps)
    caught = _catch_frame(take, push, hand, latest, heights)
    return Touch(hand, latest if caught is None else caught, release)


def _hold_for_shot(take: Take, push: Push, shot: Touch, heights: Heights) -> Touch:
    """The hold that ends in a shot. Before a set shot, the ball bounces straight into both hands if it can."""
    hold = _hold_after(take, push, shot.joint, shot.last, heights)
    gathered = gather_frame(take, shot)
    if hold.first < gathered <= push.fastest + GATHERED_FLIGHT_SECONDS * take.fps and not is_lay_up(take[[shot.last]]):
        return replace(hold, first=gathered)
    return hold


def _catch_frame(take: Take, push: Push, hand: str, latest: int, heights: Heights) -> int | None:
    """The frame at which a ball, pushed about as fast as the hand falls, comes up into a hand.

    It is None if no ball can be back by the frame `latest`.
    """
    drop = max(heights[push.joint].height[push.fastest] - UNDER_PALM, LEAST_FALL)
    height, velocity = heights[hand]

    def cost(frame: int) -> float:
        seconds = (frame - push.fastest) / take.fps
        fall_seconds = flight.time_to_floor(drop, height[frame] - UNDER_PALM, seconds, BASKETBALL.restitution)
        release_speed = drop / fall_seconds - GRAVITY * fall_seconds / 2
        rebound_speed = BASKETBALL.restitution * (release_speed + GRAVITY * fall_seconds)
        closing_speed = rebound_speed - GRAVITY * (seconds - fall_seconds) - velocity[frame]
        return (
            abs(release_speed - FINGER_GAIN * push.speed)
            + TOO_SLOW_COST * max(CLOSING_SPEEDS[0] - closing_speed, 0)
            + TOO_FAST_COST * max(closing_speed - CLOSING_SPEEDS[1], 0)
        )

    first = push.fastest + round(FLIGHT_SECONDS[0] * take.fps)
    last = min(push.fastest + round(FLIGHT_SECONDS[1] * take.fps), latest)
    return min(range(first, last + 1), key=cost, default=None)


def bounce_time(take: Take, hold: Touch, following: Touch | None) -> float:
    """The second at which the ball from a hold meets the floor."""
    start = max(hold.last - BOUNCE_WINDOW_FRAMES, 0)
    height, velocity = height_curve(take[start : hold.last + BOUNCE_WINDOW_FRAMES + 1], hold.joint)
    drop = max(height[hold.last - start] - UNDER_PALM, LEAST_FALL)
    released = hold.last / take.fps
    if following is None:
        speed = -FINGER_GAIN * velocity[hold.last - start]
        return released + float(np.sqrt(speed**2 + 2 * GRAVITY * drop) - speed) / GRAVITY
    rise = take[[following.first]].position(following.joint)[0, 2] - UNDER_PALM
    seconds = (following.first - hold.last) / take.fps
    return released + flight.time_to_floor(drop, rise, seconds, BASKETBALL.restitution)


def name_dribble(take: Take, hold: Touch, following: Touch) -> str:
    """The move from one hold to the next. It is named by the hands, and by where the ball passes the feet."""
    word = SIDE_WORD[hold.joint[0]]
    if following.joint == hold.joint:
        return f"{word}_dribble"

    # Points on the floor are x + iy. The ball bounces about a third of the way through its flight.
    start = _under_ball(take[[hold.last]], hold.joint)
    end = _under_ball(take[[following.first]], following.joint)
    pose = take[[(2 * hold.last + following.first) // 3]]
    left_foot = _under_foot(pose, "l")
    right_foot = _under_foot(pose, "r")

    way = end - start
    left_of_way = [((foot - start) / (way + 1e-9)).imag * abs(way) for foot in (left_foot, right_foot)]
    if min(left_of_way) < -STRADDLE_METRES and max(left_of_way) > STRADDLE_METRES:
        return f"{word}_between_legs"
    yaw = rot.heading(pose.rotations[0, 0])
    feet_to_ball = (start + end - left_foot - right_foot) / 2
    is_in_front = (feet_to_ball * np.exp(-1j * yaw)).real > 0
    return f"{word}_crossover" if is_in_front else f"{word}_behind_back"


def _under_ball(pose: Take, hand: str) -> complex:
    return on_floor(pose.point(hand, palm_grip(hand)))[0]


def _under_foot(pose: Take, side: str) -> complex:
    return on_floor(pose.position(f"{side}_ankle") + pose.position(f"{side}_toe"))[0] / 2
