"""Why a take does not look like its sport, and what is wrong with the ball that it was given.

Almost any lively motion has a rising foot or a falling hand, so contacts are found in it. Each is checked here against
what a player with a ball does. Lengths that are multiplied by the skeleton's scale are metres on the standard body.
"""

from collections import Counter

import numpy as np

from ball_analysis.analysis import Analysis
from ball_analysis.clearance import depths
from ball_analysis.cushions import TRUNK_JOINTS
from ball_analysis.dribble_pushes import ahead_of_pelvis, palm_down
from ball_analysis.football_plan import played_touches
from ball_analysis.shots import (
    arm_straightness,
    find_basket_shots,
    find_ground_shots,
    foot_path,
    is_ground_shot,
    is_shot,
)
from ball_analysis.touches import BONES, Touch, height_curve
from ball_motion import curves, feet
from ball_motion import rotations as rot
from ball_motion.performance import Performance
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, both, opposite
from ball_motion.take import Take

DEEPEST_METRES = 0.02
"""A ball that is any deeper in the body is seen to be."""
ODD_SHARE = 0.5
"""A take is doubted if at least this share of its touches are odd."""
AROUND_SECONDS = 0.35
"""A touch is judged by the motion this long before and after it."""
JUMP_METRES = 0.15
"""With both soles this high, the body jumps."""
HIGHEST_FOOT = 0.85
"""Metres. No ball is kept up or dribbled with a foot above the hips."""
GUARD_METRES = 0.42
"""A hand that stays this near the head is a fighter's guard."""
UPSIDE_DOWN = -0.5
"""The cosine of the chest's angle from the vertical, under which it is upside down."""

# Football.
KEEP_UP_SPEEDS = (0.8, 5.0)  # m/s. The top speed of the foot that plays, or that hangs from the knee that does.
LOWEST_GAZE = -0.1  # The sine of the head's pitch. A player who looks any lower does not see a ball overhead.
LOOKING_DOWN = -0.25  # The same sine, under which the eyes are on a ball at the feet.
ARMS_UP = -0.1  # Metres over the shoulder. A hand that is higher, with the eyes off the ball, is a dancer's.
WIDEST_TURN = np.radians(120)  # Of the pelvis, around one touch.

# Dribbles.
WEAKEST_PUSH = 1.15  # m/s.
BENT_ARM = 0.83  # Of its full length. A push straightens the arm more than this.
TOGETHER_SHARE = 0.72  # The hands move together if the free one rises and falls by this share of the other.
SWING_CORRELATION = -0.5  # Arms swing if one goes forward as the other goes back, with a correlation under this,
SWING_SHARE = 0.6  # and the free one by this share of the other's way,
SWING_PALM_DOWN = 0.75  # and the palm faces down by less than this cosine.
FEW_PUSHES = 3  # A kick swings the arms up to this many times.
LONGEST_HOLD_SECONDS = 1.5  # Between two bounces.

_SPORT_NAMES = {"juggle": "football", "dribble": "basketball"}


def motion_doubts(analysis: Analysis) -> list[str]:
    """Warnings about contacts that were found in a take, and not given by a person."""
    if analysis.sport not in _SPORT_NAMES:
        return []
    take = analysis.take
    judge = _odd_kick if analysis.sport == "juggle" else _odd_push
    touches = [touch for touch in analysis.touches if touch.move]
    oddities = Counter(filter(None, (judge(take, touch) for touch in touches)))
    if rot.rotate(take.rotations[:, INDEX["chest"]], rot.UP)[:, 2].min() < UPSIDE_DOWN:
        reason = "the body turns upside down"
    elif analysis.sport == "dribble" and len(find_ground_shots(take, BONES["feet"])) * FEW_PUSHES >= len(touches):
        reason = "a foot shoots as at a football"
    elif oddities and sum(oddities.values()) >= ODD_SHARE * len(touches):
        reason = oddities.most_common(1)[0][0]
    else:
        return _unplayed_shots(analysis)
    sport = _SPORT_NAMES[analysis.sport]
    return [f"it does not look like {sport}: {reason}; check the sport and the bones, or use another take"]


def ball_doubts(analysis: Analysis, performance: Performance) -> list[str]:
    """Warnings about the ball that `infer` made of an analysis."""
    if analysis.sport not in _SPORT_NAMES:
        return []
    doubts = []
    played = played_touches(analysis.take, analysis.touches)
    if len(played) < len(analysis.touches):
        doubts.append(
            f"the ball is gone after the shot at {played[-1].last / analysis.take.fps:.2f} s, so no later contact is "
            "played; to play another, keep only that one in a file for --contacts"
        )
    take = performance.take
    ball = performance.balls[0]
    inside = depths(ball.radius, take, ball.centres)
    if inside.max() > DEEPEST_METRES:
        doubts.append(
            f"the ball goes {100 * inside.max():.0f} cm into the body at {take.times[inside.argmax()]:.2f} s, so the "
            f"motion does not look like {_SPORT_NAMES[analysis.sport]} there; write the contacts with "
            "`ball analyze -o`, correct them, and give them with --contacts"
        )
    return doubts


def _unplayed_shots(analysis: Analysis) -> list[str]:
    if analysis.sport != "dribble":
        return []
    take = analysis.take
    released = {touch.last for touch in analysis.touches}
    unplayed = [shot for shot in find_basket_shots(take, analysis.joints) if shot.last not in released]
    if not unplayed:
        return []
    return [
        f"there seems to be a shot at {unplayed[0].last / take.fps:.2f} s, but only the one that ends the play is "
        "released; cut the take into parts of one shot each"
    ]


def _around(take: Take, touch: Touch) -> Take:
    reach = max(round(AROUND_SECONDS * take.fps), 1)
    return take[max(touch.last - reach, 0) : touch.last + reach + 1]


def _kicks_high(motion: Take) -> bool:
    return bool(motion.positions()[:, feet.ANKLES, 2].max() > HIGHEST_FOOT * motion.skeleton.scale)


def _jumps(motion: Take) -> bool:
    return bool(feet.sole_heights(motion, motion.positions()).min(axis=1).max() > JUMP_METRES)


def _guards(motion: Take, hand: str) -> bool:
    from_head = rot.norm(motion.position(hand) - motion.position("head"))
    return bool(np.median(from_head) < GUARD_METRES * motion.skeleton.scale)


def _hands_over_shoulders(motion: Take) -> Array:
    """Metres (frames, 2), left then right."""
    heights = motion.positions()[..., 2]
    return heights[:, both("hand")] - heights[:, both("shoulder")]


def _odd_kick(take: Take, touch: Touch) -> str:
    """Why a touch is no keep-up or shot, or nothing if it may be one."""
    motion = _around(take, touch)
    pose = take[[touch.last]]
    gaze = rot.rotate(pose.rotations[0, INDEX["head"]], rot.FORWARD)[2]
    if np.ptp(np.unwrap(rot.heading(motion.rotations[:, 0]))) > WIDEST_TURN:
        return "the body spins as in a dance"
    if touch.joint not in TRUNK_JOINTS and gaze > LOOKING_DOWN and _hands_over_shoulders(motion).max() > ARMS_UP:
        return "the head and arms are held up as in a dance, and the eyes are not on a ball"
    if is_ground_shot(take, touch):
        return ""

    if _jumps(motion):
        return "the body jumps where it should touch the ball"
    if _kicks_high(motion):
        return "the foot kicks above the hips"
    if _guards(motion, "l_hand") and _guards(motion, "r_hand"):
        return "the hands guard the head, as in a fight"
    if touch.joint == "chest":
        return ""
    if touch.joint == "head":
        if gaze < LOWEST_GAZE:
            return "the head bobs, and does not look up at a ball"
        return "the hands are up where the head should play" if _hands_over_shoulders(pose).min() > 0 else ""

    ankle = touch.joint.replace("knee", "ankle")
    top_speed = rot.norm(curves.rate_of(foot_path(motion, ankle), take.fps)).max()
    if top_speed > KEEP_UP_SPEEDS[1]:
        return "the leg swings too hard to keep a ball up"
    if top_speed < KEEP_UP_SPEEDS[0] and touch.first == touch.last:
        return "the leg rises too slowly to send a ball up"
    return ""


def _odd_push(take: Take, hold: Touch) -> str:
    """Why the end of a hold is no dribble, or nothing if it may be one."""
    motion = _around(take, hold)
    if _kicks_high(motion):
        return "a foot kicks above the hips"
    if is_shot(hold):
        return ""
    if _jumps(motion):
        return "the body jumps where it should push the ball"
    if hold.first > 0 and hold.last - hold.first > LONGEST_HOLD_SECONDS * take.fps:
        return "the ball would be held for seconds between its bounces"

    hand = hold.joint
    free_hand = opposite(hand)
    if _guards(motion, free_hand):
        return "the free hand guards the head, as in a fight"
    if arm_straightness(motion, hand[0]).max() < BENT_ARM:
        return "the arm stays bent, and does not push down"
    if -height_curve(motion, hand).velocity.min() < WEAKEST_PUSH:
        return "the hand falls too slowly to bounce a ball"
    shoulder_height = motion.position(f"{hand[0]}_shoulder")[:, 2]
    height, free_height = (motion.position(joint)[:, 2] - shoulder_height for joint in (hand, free_hand))
    if _slope(free_height, height) > TOGETHER_SHARE:
        return "both hands fall together"
    ahead, free_ahead = (ahead_of_pelvis(motion, joint) for joint in (hand, free_hand))
    is_opposed = _slope(free_ahead, ahead) * ahead.std() < SWING_CORRELATION * free_ahead.std()
    is_as_wide = np.ptp(free_ahead) > SWING_SHARE * np.ptp(ahead)
    if is_opposed and is_as_wide and palm_down(motion, hand).max() < SWING_PALM_DOWN:
        return "the arms swing as in a walk or a run"
    return ""


def _slope(values: Array, against: Array) -> float:
    """By how much one curve changes for a change of 1 in another, by least squares."""
    centred = against - against.mean()
    return float(centred @ values / max(centred @ centred, 1e-12))
