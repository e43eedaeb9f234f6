"""Finding punches, kicks, jumps and flips in a take."""

from dataclasses import dataclass

import numpy as np

from ball_motion import curves, feet
from ball_motion import rotations as rot
from ball_motion.skeleton import INDEX, SIDE_WORD, SIDES
from ball_motion.take import Take
from ball_synthesis.stunts import whole_turn

KICK_HEIGHT = 0.5
PUNCH_SPEED = 1.8
PUNCH_REACH = 0.86


@dataclass(frozen=True, eq=False)
class Action:
    """`take` runs from just before it shows to where it has settled. `joint` leads it, and is furthest at `peak`."""

    kind: str
    side: str
    take: Take
    joint: str
    peak: int

    @property
    def name(self) -> str:
        return f"{SIDE_WORD[self.side]}_{self.kind}" if self.side else self.kind


def find_actions(take: Take) -> list[tuple[Action, range]]:
    """Each with its frames in the take."""
    positions, fps, found = take.positions(), take.fps, list[tuple[Action, range]]()
    soles, scale = feet.sole_heights(take, positions), take.skeleton.scale
    speed = rot.norm(curves.rate_of(curves.smooth(take.root, 0.3 * fps), fps)[:, :2])
    inverted = positions[:, INDEX["head"], 2] < take.root[:, 2]

    def add(kind: str, side: str, joint: str, first: float, peak: int, last: float) -> None:
        frames = range(max(round(first), 0), min(round(last), len(take) - 1) + 1)
        if not any(peak in own for _, own in found) and frames.start + 3 < peak < frames.stop - 4:
            found.append((Action(kind, side, take[frames.start : frames.stop], joint, peak - frames.start), frames))

    for first, last in curves.runs(soles.min(axis=1) > 0.05):
        air = slice(first, last + 1)
        if last - first < 0.22 * fps or (speed[air].mean() > 1.9 and not inverted[air].any()):
            continue
        peak, kicking = first + int(take.root[air, 2].argmax()), int(soles[air].max(axis=0).argmax())
        turn = whole_turn(take[max(first - 20, 0) : last + 20])
        if inverted[air].any():
            add(
                "cartwheel" if positions[air, :, 2].min(axis=1).max() < 0.15 else "flip",
                "",
                "pelvis",
                first - 0.65 * fps,
                peak,
                last + 0.6 * fps,
            )
        elif np.ptp(soles[air], axis=1).max() > KICK_HEIGHT:
            side, peak = SIDES[kicking], first + int(soles[air, kicking].argmax())
            add(
                "spin_kick" if abs(turn[2]) > 2.5 else "jump_kick",
                "",
                f"{side}_ankle",
                first - 0.6 * fps,
                peak,
                last + 0.5 * fps,
            )
        else:
            add("twist" if abs(turn[2]) > 2.5 else "jump", "", "pelvis", first - 0.55 * fps, peak, last + 0.5 * fps)
    for foot, side in enumerate(SIDES):
        for first, last in curves.runs(soles[:, foot] > 0.06):
            peak = first + int(soles[first : last + 1, foot].argmax())
            ahead = rot.norm(
                (positions[first : last + 1, INDEX[f"{side}_ankle"]] - take.root[first : last + 1])[:, :2]
            ).max()
            if (
                soles[peak, foot] > KICK_HEIGHT * scale
                and ahead > 0.55 * scale
                and speed[peak] < 1.6
                and last - first < 2 * fps
            ):
                add("kick", side, f"{side}_ankle", max(first - 0.12 * fps, peak - 0.6 * fps), peak, last + 0.25 * fps)
    for side in SIDES:
        arm = positions[:, INDEX[f"{side}_wrist"]] - positions[:, INDEX[f"{side}_shoulder"]]
        reach = curves.smooth(rot.norm(arm[:, :2]), 1.0) / (
            take.skeleton.length("l_elbow") + take.skeleton.length("l_wrist")
        )
        for first, last in curves.runs(reach > PUNCH_REACH):
            peak = first + int(reach[first : min(last, first + round(0.15 * fps)) + 1].argmax())
            lead = slice(max(peak - round(0.3 * fps), 0), peak + 1)
            bent = rot.norm(arm[lead]).min() < 0.8 * rot.norm(arm[peak])
            if bent and np.diff(reach[lead]).max(initial=0) * fps > PUNCH_SPEED:
                add("punch", side, f"{side}_hand", peak - 0.3 * fps, peak, min(last, peak + 0.6 * fps) + 0.3 * fps)
    return found
