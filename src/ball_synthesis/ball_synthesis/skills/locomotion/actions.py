"""Finding punches, kicks, jumps and flips in a take. Lengths are in metres, and times in seconds."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from ball_motion import curves, feet
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDE_WORD, SIDES
from ball_motion.take import Take, on_floor
from ball_synthesis.stunts import flight_of, is_on_hands, whole_turn

AIRBORNE_HEIGHT = 0.05
SHORTEST_FLIGHT = 0.22
RUNNING_SPEED = 1.9
"""A faster flight that stays upright is a running stride."""
SPIN_RADIANS = 2.5
SPIN_MARGIN_FRAMES = 20
"""A spin begins and ends on the floor."""

LIFTED_HEIGHT = 0.06
KICK_HEIGHT = 0.5
KICK_REACH = 0.55
FASTEST_KICKER = 1.6
LONGEST_KICK = 2.0
LONGEST_WIND_UP = 0.75

PUNCH_REACH = 0.86
PUNCH_SPEED = 1.8
"""In arm's lengths, and arm's lengths a second."""
BENT_SHARE = 0.8
"""A punch starts from an arm that is at most this share as long."""
PUNCH_PEAK_SECONDS = 0.15
LONGEST_PUNCH_HOLD = 0.6

LANDING_FRAMES = 8
"""A blow lands where it reaches furthest, within this many frames of its action's peak."""


class Margins(NamedTuple):
    """The seconds of a take that belong to an action, before and after its flight, lift or reach."""

    before: float
    after: float


FLIP = Margins(0.65, 0.6)
FLYING_KICK = Margins(0.6, 0.5)
JUMP = Margins(0.55, 0.5)
KICK = Margins(0.3, 0.15)
PUNCH = Margins(0.3, 0.3)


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


def contact_of(action: Action, take: Take) -> int:
    """The frame of an action's stunt in which its blow lands, or else its feet do. Power moves it, by lingering."""
    peak = action.peak + len(take) - len(action.take)
    if action.joint == "pelvis":
        flight = flight_of(take)
        return flight[1] if flight else peak
    near = np.arange(peak - LANDING_FRAMES, peak + LANDING_FRAMES + 1).clip(1, len(take) - 2)
    reaches = abs(on_floor(take.position(action.joint) - take.root))
    return int(near[reaches[near].argmax()])


class _Sighting(NamedTuple):
    """An action's frames in the whole take, which may lie beyond its ends."""

    kind: str
    side: str
    joint: str
    first: float
    peak: int
    last: float


def find_actions(take: Take) -> list[tuple[Action, range]]:
    """Each with its frames in the take. A kick or punch within an earlier action is a part of that."""
    positions = take.positions()
    soles = feet.sole_heights(take, positions)
    speeds = rot.norm(curves.rate_of(curves.smooth(take.root, 0.3 * take.fps), take.fps)[:, :2])
    sightings = chain(
        _flights(take, positions, soles, speeds), _kicks(take, positions, soles, speeds), _punches(take, positions)
    )
    found: list[tuple[Action, range]] = []
    for seen in sightings:
        frames = range(max(round(seen.first), 0), min(round(seen.last), len(take) - 1) + 1)
        is_whole = frames.start + 3 < seen.peak < frames.stop - 4
        if is_whole and not any(seen.peak in earlier for _, earlier in found):
            own = take[frames.start : frames.stop]
            found.append((Action(seen.kind, seen.side, own, seen.joint, seen.peak - frames.start), frames))
    return found


def _flights(take: Take, positions: Array, soles: Array, speeds: Array) -> Iterator[_Sighting]:
    for first, last in curves.runs(soles.min(axis=1) > AIRBORNE_HEIGHT):
        air = slice(first, last + 1)
        is_inverted = (positions[air, INDEX["head"], 2] < take.root[air, 2]).any()
        if last - first < SHORTEST_FLIGHT * take.fps or (speeds[air].mean() > RUNNING_SPEED and not is_inverted):
            continue
        yaw = whole_turn(take[max(first - SPIN_MARGIN_FRAMES, 0) : last + SPIN_MARGIN_FRAMES])[2]
        spins = abs(yaw) > SPIN_RADIANS
        joint = "pelvis"
        heights = take.root[air, 2]
        if is_inverted:
            kind = "cartwheel" if is_on_hands(take[air]) else "flip"
            margins = FLIP
        elif np.ptp(soles[air], axis=1).max() > KICK_HEIGHT:
            kind = "spin_kick" if spins else "jump_kick"
            margins = FLYING_KICK
            foot = int(soles[air].max(axis=0).argmax())
            joint = f"{SIDES[foot]}_ankle"
            heights = soles[air, foot]
        else:
            kind = "twist" if spins else "jump"
            margins = JUMP
        peak = first + int(heights.argmax())
        yield _Sighting(kind, "", joint, first - margins.before * take.fps, peak, last + margins.after * take.fps)


def _kicks(take: Take, positions: Array, soles: Array, speeds: Array) -> Iterator[_Sighting]:
    fps = take.fps
    scale = take.skeleton.scale
    for foot, side in enumerate(SIDES):
        joint = f"{side}_ankle"
        reaches = rot.norm((positions[:, INDEX[joint]] - take.root)[:, :2])
        for first, last in curves.runs(soles[:, foot] > LIFTED_HEIGHT):
            lifted = slice(first, last + 1)
            peak = first + int(soles[lifted, foot].argmax())
            is_large = soles[peak, foot] > KICK_HEIGHT * scale and reaches[lifted].max() > KICK_REACH * scale
            if is_large and speeds[peak] < FASTEST_KICKER and last - first < LONGEST_KICK * fps:
                start = max(first - KICK.before * fps, peak - LONGEST_WIND_UP * fps)
                yield _Sighting("kick", side, joint, start, peak, last + KICK.after * fps)


def _punches(take: Take, positions: Array) -> Iterator[_Sighting]:
    fps = take.fps
    arm_length = take.skeleton.length("l_elbow") + take.skeleton.length("l_wrist")
    for side in SIDES:
        arms = positions[:, INDEX[f"{side}_wrist"]] - positions[:, INDEX[f"{side}_shoulder"]]
        reaches = curves.smooth(rot.norm(arms[:, :2]), 1.0) / arm_length
        for first, last in curves.runs(reaches > PUNCH_REACH):
            latest_peak = min(last, first + round(PUNCH_PEAK_SECONDS * fps))
            peak = first + int(reaches[first : latest_peak + 1].argmax())
            lead = slice(max(peak - round(PUNCH.before * fps), 0), peak + 1)
            was_bent = rot.norm(arms[lead]).min() < BENT_SHARE * rot.norm(arms[peak])
            if was_bent and np.diff(reaches[lead]).max(initial=0) * fps > PUNCH_SPEED:
                end = min(last, peak + LONGEST_PUNCH_HOLD * fps) + PUNCH.after * fps
                yield _Sighting("punch", side, f"{side}_hand", peak - PUNCH.before * fps, peak, end)
