"""Football juggling: where a foot, knee, head or chest would meet the ball, and where the body stands between.

Lengths that are multiplied by the skeleton's scale are metres on the standard body.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ball_analysis.cushions import STALL_SECONDS, STALL_SPEED, TRUNK_JOINTS, find_flicked_stalls, find_trunk_touches
from ball_analysis.shots import SWING_SECONDS, find_ground_shots
from ball_analysis.surfaces import flight_depth
from ball_analysis.touches import Touch, height_curve, strike_frame, travel_velocity
from ball_motion import curves, feet
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDE_SIGN, SIDE_WORD
from ball_motion.take import Take
from ball_physics.balls import FOOTBALL

LEAST_LIFT = {"ankle": 0.13, "knee": 0.12, "head": 0.06}
"""Metres that each part must rise, to stand out from noise and from the body's bobbing."""
SLOWEST_RISE = 0.4
"""m/s. A slower rise is a change of posture."""
LOWEST_KICK = 0.22
"""Metres. A foot that stays under this height only steps."""
SHORTEST_GAP_SECONDS = 0.3
"""Touches that are closer in time are one movement, seen at two joints."""
HEAD_GAP_SECONDS = 0.6
"""The head bobs with every kick, so a header must be further from any other touch."""
HEAD_HANDICAP = 1.0
"""Metres taken off a head's lift, so that any foot or knee at the same time wins over it."""

FASTEST_TRAVEL = 1.1
"""m/s over the floor. When the body is faster, a limb that rises ahead of it belongs to a stride."""
FASTEST_TRAVEL_KICKING = 2 * FASTEST_TRAVEL
"""The same for a foot that is FORWARD_KICK_METRES ahead of the pelvis, which few strides reach."""
FASTEST_TRAVEL_BOBBING = 0.35 * FASTEST_TRAVEL
"""The same for the head and for a limb behind the pelvis, which rise even in a slow walk."""
FORWARD_KICK_METRES = 0.4
AIRBORNE_METRES = 0.12
"""With both soles above this height, the body is jumping."""

# These are cosines of a bone's angle from the vertical: 1 when it hangs, and 0 when it is level.
RAISED_THIGH = 0.35
HALF_RAISED_THIGH = 0.7
HANGING_SHIN = 0.85
FOOT_PAST_KNEE_METRES = 0.06
"""A foot that reaches this much further out than its knee is the part that plays."""
BLOCKED_METRES = 0.02
"""The knee plays all the same if a ball on its way to the foot would be this much deeper in the body."""

STAND_MARGIN_SECONDS = 0.2
"""A stand keeps this far from a touch, so that blending does not spoil the touch."""
TRUNK_MARGIN_SECONDS = 0.38
"""The feet stay down for a header or a chest touch, so it keeps this far from those, to leave them their wind-up."""
SHORTEST_STAND_SECONDS = 0.25
"""A shorter stand is widened to this, to give a blend room."""


class _Rise(NamedTuple):
    """A possible touch. Of two that clash, the one of higher `rank` is kept. `plays` is false if its pose is wrong."""

    rank: float
    touch: Touch
    plays: bool


def find_kicks(take: Take, joints: Sequence[str], *, any_head_rise: bool = True) -> list[Touch]:
    """The take's shots at a lying ball, or its keep-ups: whichever explains more of it.

    A shot's backswing and follow-through raise the foot too, so those rises count for the shot.
    Without `any_head_rise`, the head plays only where it looks up at a ball.
    """
    keep_ups = _keep_ups(take, joints, any_head_rise=any_head_rise)
    shots = find_ground_shots(take, joints)
    swing_frames = SWING_SECONDS * take.fps
    unexplained = [touch for touch in keep_ups if all(abs(touch.last - shot.last) > swing_frames for shot in shots)]
    return shots if shots and len(unexplained) <= len(shots) else keep_ups


def _keep_ups(take: Take, joints: Sequence[str], *, any_head_rise: bool) -> list[Touch]:
    """One touch for each rise of a bone that stands out from noise, walking and the rest of the body's bobbing.

    Those that their pose makes sure of come first.
    """
    travel_speeds = rot.norm(travel_velocity(take))
    rising = [joint for joint in joints if joint not in TRUNK_JOINTS or (joint == "head" and any_head_rise)]
    rises = [rise for joint in rising for rise in _rises(take, joint, joints)]
    kept: list[Touch] = []
    for touch in (*find_flicked_stalls(take, joints), *find_trunk_touches(take, joints)):
        if _is_apart(touch, kept, SHORTEST_GAP_SECONDS * take.fps):
            kept.append(touch)
    for _, touch, _ in sorted((rise for rise in rises if rise.plays), key=lambda rise: -rise.rank):
        gap = take.fps * (HEAD_GAP_SECONDS if touch.joint == "head" else SHORTEST_GAP_SECONDS)
        if _is_apart(touch, kept, gap) and not _is_stride(take, touch, float(travel_speeds[touch.first])):
            kept.append(_knee_if_in_the_way(take, touch, rises))
    return sorted(kept, key=lambda touch: touch.first)


def _is_apart(touch: Touch, others: Sequence[Touch], frames: float) -> bool:
    return all(touch.first > other.last + frames or other.first > touch.last + frames for other in others)


def _knee_if_in_the_way(take: Take, touch: Touch, rises: Sequence[_Rise]) -> Touch:
    """The touch, or that of the knee above its foot if the ball could reach the foot only through the thigh."""
    if not touch.joint.endswith("ankle") or touch.first < touch.last:
        return touch
    side = touch.joint[0]
    if rot.rotate(take.rotations[touch.first, INDEX[f"{side}_hip"]], rot.UP)[2] > HALF_RAISED_THIGH:
        return touch
    for _, rival, _ in rises:
        if rival.joint == f"{side}_knee" and abs(rival.first - touch.first) < SHORTEST_GAP_SECONDS * take.fps:
            excess = flight_depth(take, touch.joint, touch.first, FOOTBALL.radius) - BLOCKED_METRES
            if excess > 0 and excess > flight_depth(take, rival.joint, rival.first, FOOTBALL.radius):
                return rival
    return touch


def _is_stride(take: Take, touch: Touch, travel_speed: float) -> bool:
    """A body on the move lifts its heels behind it and bobs its head; a jump lifts both feet."""
    if touch.joint == "head":
        return travel_speed > FASTEST_TRAVEL_BOBBING
    pose = take[[touch.first]]
    if feet.sole_heights(pose, pose.positions()).min() > AIRBORNE_METRES:
        return True
    ahead = _ahead_of(pose, touch.joint, pose.root[0])
    if touch.joint.endswith("ankle") and ahead > FORWARD_KICK_METRES * take.skeleton.scale:
        return travel_speed > FASTEST_TRAVEL_KICKING
    if ahead > 0:
        return travel_speed > FASTEST_TRAVEL
    return travel_speed > FASTEST_TRAVEL_BOBBING


def _ahead_of(pose: Take, joint: str, point: Array) -> float:
    """The metres by which a joint is ahead of a point, along the pelvis's forward axis."""
    return float(rot.unrotate(pose.rotations[0, 0], pose.position(joint)[0] - point)[0])


def _rises(take: Take, joint: str, chosen: Sequence[str]) -> list[_Rise]:
    """Each time that a joint goes up as if to play a ball. `chosen` are all the joints that may play."""
    part = joint.split("_")[-1]
    height, velocity = height_curve(take, joint)
    extremes = curves.swings(height, LEAST_LIFT[part] * take.skeleton.scale)
    ends = [*extremes[2:], len(take) - 1]
    rises = []
    for low, top, end in zip(extremes, extremes[1:], ends):
        lift = float(height[top] - height[low])
        speeds = velocity[low : top + 1]
        if lift < 0 or speeds.max() < SLOWEST_RISE:
            continue
        if part == "ankle" and height[top] < LOWEST_KICK * take.skeleton.scale:
            continue

        strike = strike_frame(velocity, low, top)
        is_raised = height[low : end + 1] > (height[low] + height[top]) / 2
        is_still = abs(velocity[low : end + 1]) < STALL_SPEED
        stalls = curves.runs(curves.without_short_runs(is_raised & is_still, STALL_SECONDS * take.fps))
        if stalls and part == "ankle":
            first = low + stalls[0][0]
            last = max(strike, low + stalls[-1][1])
            touch = Touch(joint, first, last, f"{SIDE_WORD[joint[0]]}_stall")
        else:
            touch = Touch(joint, strike, strike, name_kick(take, joint, strike))
        rank = lift - HEAD_HANDICAP if part == "head" else lift
        rises.append(_Rise(rank, touch, _plays(take[[top]], joint, chosen)))
    return rises


def _plays(pose: Take, joint: str, chosen: Sequence[str]) -> bool:
    """Whether a joint at the top of its rise is the one that plays the ball.

    Knee and foot rise together. The knee plays if it is raised and the shin hangs under it.
    """
    if joint == "head":
        return True
    hip, knee, ankle = (f"{joint[0]}_{part}" for part in ("hip", "knee", "ankle"))
    thigh_cosine = rot.rotate(pose.rotations[0, INDEX[hip]], rot.UP)[2]
    if knee not in chosen or ankle not in chosen:
        return bool(joint == ankle or thigh_cosine < HALF_RAISED_THIGH)

    shin_cosine = rot.rotate(pose.rotations[0, INDEX[knee]], rot.UP)[2]
    foot_reach = rot.norm((pose.position(ankle) - pose.root)[0, :2])
    knee_reach = rot.norm((pose.position(knee) - pose.root)[0, :2])
    shin_hangs = shin_cosine > HANGING_SHIN and foot_reach - knee_reach < FOOT_PAST_KNEE_METRES
    player = knee if thigh_cosine < RAISED_THIGH and shin_hangs else ankle
    return joint == player


def name_kick(take: Take, joint: str, frame: int) -> str:
    """The move that a joint plays at a frame. A foot's move is named by the side of it that faces up."""
    if joint in TRUNK_JOINTS:
        return joint
    side = joint[0]
    if joint.endswith("knee"):
        return f"{SIDE_WORD[side]}_knee"

    pose = take[[frame]]
    toward_toe, leftward, upward = rot.unrotate(pose.rotations[0, INDEX[joint]], rot.UP)
    inward = -SIDE_SIGN[side] * leftward
    facing_up = {"instep": max(upward, toward_toe), "inside": inward, "outside": -inward}
    heel_or_sole = max(-toward_toe, -upward)
    if _ahead_of(pose, joint, pose.position(f"{side}_knee")[0]) < 0:
        facing_up["heel"] = max(heel_or_sole, 0.0)
    else:  # Only a foot behind its knee can play with the heel.
        facing_up["instep"] = max(heel_or_sole, facing_up["instep"])
    surface = max(facing_up, key=lambda name: facing_up[name])
    return f"{SIDE_WORD[side]}_{surface}"


def find_stands(take: Take, touches: Sequence[Touch]) -> list[tuple[int, int]]:
    """The frames before each touch, and after the last, where one clip can hand over to another.

    That is where both feet are down, or failing that where they are lowest.
    """
    both_down = feet.planted(take).min(axis=1)
    lift = feet.sole_heights(take, take.positions()).sum(axis=1)
    stands = []
    for before, after in zip([None, *touches], [*touches, None]):
        start, end = _frames_between(take, before, after)
        runs = curves.runs(both_down[start : end + 1])
        if not runs:
            first = last = int(lift[start : end + 1].argmin())
        elif before and after:
            first, last = max(runs, key=lambda run: run[1] - run[0])
        elif after:
            first, last = runs[-1]
        else:
            first, last = runs[0]
        lacking = max(SHORTEST_STAND_SECONDS * take.fps - (last - first), 0)
        widening = round(lacking / 2)
        stands.append((max(start + first - widening, start), min(start + last + widening, end)))
    return stands


def _frames_between(take: Take, before: Touch | None, after: Touch | None) -> tuple[int, int]:
    """The first and last frame between two touches, clear of both. None stands for an end of the take."""
    start = before.last if before else 0
    end = after.first if after else len(take) - 1

    def margin(touch: Touch | None) -> int:
        if touch is None:
            return 0
        seconds = TRUNK_MARGIN_SECONDS if touch.joint in TRUNK_JOINTS else STAND_MARGIN_SECONDS
        return min(round(seconds * take.fps), (end - start) // 3)

    return start + margin(before), end - margin(after)
