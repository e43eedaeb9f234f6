"""Football juggling: where a foot, knee or head would meet the ball, and where the body stands between."""

from collections.abc import Sequence

import numpy as np

from ball_analysis.touches import Touch, height_curve
from ball_motion import curves, feet
from ball_motion import rotations as rot
from ball_motion.skeleton import INDEX, SIDE_SIGN, SIDE_WORD
from ball_motion.take import Take

STRIKE_SPEED = 1.0
"""m/s. A still foot cannot return a ball, so the strike comes where the rise has slowed to this."""
LEAST_LIFT = {"ankle": 0.13, "knee": 0.12, "head": 0.06}
FASTEST_TRAVEL = 1.1
SHORTEST_GAP_SECONDS = 0.3
STALL_SECONDS = 0.5


def find_kicks(take: Take, joints: Sequence[str]) -> list[Touch]:
    """One touch for each rise of a bone that stands out from noise, walking and the rest of the body's bobbing."""
    travel = rot.norm(curves.rate_of(curves.smooth(take.root[:, :2], 0.15 * take.fps), take.fps))
    found = [(rank, touch) for joint in joints for rank, touch in _rises(take, joint, joints)]
    kept: list[Touch] = []
    for _, touch in sorted(found, key=lambda pair: -pair[0]):
        gap = take.fps * (2 if touch.joint == "head" else 1) * SHORTEST_GAP_SECONDS
        alone = all(touch.first > other.last + gap or other.first > touch.last + gap for other in kept)
        if alone and not _is_stride(take, touch, float(travel[touch.first])):
            kept.append(touch)
    return sorted(kept, key=lambda touch: touch.first)


def _is_stride(take: Take, touch: Touch, travel: float) -> bool:
    """A body on the move lifts its heels behind it and bobs its head; a jump lifts both feet."""
    pose = take[[touch.first]]
    ahead = rot.unrotate(pose.rotations[0, 0], pose.position(touch.joint)[0] - pose.root[0])[0]
    is_forward_kick = touch.joint.endswith("ankle") and ahead > 0.4 * take.skeleton.scale
    if touch.joint == "head":
        return travel > 0.35 * FASTEST_TRAVEL
    airborne = feet.sole_heights(pose, pose.positions()).min() > 0.12
    return bool(airborne or travel > FASTEST_TRAVEL * (2 if is_forward_kick else 1 if ahead > 0 else 0.35))


def _rises(take: Take, joint: str, chosen: Sequence[str]) -> list[tuple[float, Touch]]:
    part = joint.split("_")[-1]
    height, velocity = height_curve(take, joint)
    least = LEAST_LIFT[part] * take.skeleton.scale
    turns = curves.swings(height, least)
    rises = []
    for place, (low, top) in enumerate(zip(turns, turns[1:])):
        fastest = velocity[low : top + 1].max()
        if height[top] < height[low] or fastest < 0.4 or not _plays(take[[top]], joint, chosen):
            continue
        if part == "ankle" and height[top] < 0.22 * take.skeleton.scale:
            continue
        hit = low + int(np.flatnonzero(velocity[low : top + 1] >= min(STRIKE_SPEED, 0.7 * fastest))[-1])
        end = turns[place + 2] if place + 2 < len(turns) else len(take) - 1
        raised = height[low : end + 1] > (height[low] + height[top]) / 2
        rests = curves.runs(
            curves.without_short_runs(raised & (abs(velocity[low : end + 1]) < 0.2), STALL_SECONDS * take.fps)
        )
        if rests and part == "ankle":
            first, last = low + rests[0][0], low + rests[-1][1]
            touch = Touch(joint, first, hit if hit > last else last, f"{SIDE_WORD[joint[0]]}_stall")
        else:
            touch = Touch(joint, hit, hit, name_kick(take, joint, hit))
        rises.append((float(height[top] - height[low]) - (part == "head"), touch))
    return rises


def _plays(top: Take, joint: str, chosen: Sequence[str]) -> bool:
    """Knee and foot rise together. The knee plays if it is raised and the shin hangs under it."""
    if joint == "head":
        return True
    knee, ankle = f"{joint[0]}_knee", f"{joint[0]}_ankle"
    thigh, shin = (rot.rotate(top.rotations[0, INDEX[bone]], rot.UP)[2] for bone in (f"{joint[0]}_hip", knee))
    if knee in chosen and ankle in chosen:
        reach = rot.norm((top.position(ankle) - top.root)[0, :2]) - rot.norm((top.position(knee) - top.root)[0, :2])
        return bool(thigh < 0.35 and shin > 0.85 and reach < 0.06) == (joint == knee)
    return bool(joint == ankle or thigh < 0.7)


def name_kick(take: Take, joint: str, frame: int) -> str:
    """By the side of the foot that faces up."""
    if joint == "head":
        return "head"
    side, pose = joint[0], take[[frame]]
    if joint.endswith("knee"):
        return f"{SIDE_WORD[side]}_knee"
    toward_toe, leftward, upward = rot.unrotate(pose.rotations[0, INDEX[joint]], rot.UP)
    inward = -SIDE_SIGN[side] * leftward
    behind = rot.unrotate(pose.rotations[0, 0], pose.position(joint)[0] - pose.position(f"{side}_knee")[0])[0] < 0
    faces = {"instep": max(upward, toward_toe), "inside": inward, "outside": -inward}
    faces["heel" if behind else "instep"] = max(-toward_toe, -upward, faces["instep"] * (not behind))
    return f"{SIDE_WORD[side]}_{max(faces, key=faces.__getitem__)}"


def find_stands(take: Take, touches: Sequence[Touch]) -> list[tuple[int, int]]:
    """The frames before each touch, and after the last, where one clip can hand over to another.

    That is where both feet are down, or failing that where they are lowest.
    """
    both_down = feet.planted(take).min(axis=1)
    lift = feet.sole_heights(take, take.positions()).sum(axis=1)
    last_frame, stands = len(take) - 1, []
    for before, after in zip([None, *touches], [*touches, None]):
        start, end = before.last if before else 0, after.first if after else last_frame
        margin = min(round(0.2 * take.fps), (end - start) // 3)
        start, end = start + margin * bool(before), end - margin * bool(after)
        down = curves.runs(both_down[start : end + 1])
        if not down:
            down = [(int(lift[start : end + 1].argmin()),) * 2]
        first, last = max(down, key=lambda run: run[1] - run[0]) if before and after else down[-1 if after else 0]
        widen = round(max(0.25 * take.fps - (last - first), 0) / 2)
        stands.append((max(start + first - widen, start), min(start + last + widen, end)))
    return stands
