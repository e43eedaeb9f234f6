"""One stroke of a football in a take: the foot that plays, its contact, and the footing round it."""

from cmath import phase
from dataclasses import dataclass

import numpy as np

from ball_analysis.kicks import find_kicks
from ball_analysis.shots import HIGHEST_KICKING_FOOT, find_ground_shots, foot_path
from ball_analysis.touches import joints_of
from ball_motion import curves, feet
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.take import Take, on_floor

KICK = "kick"
VOLLEY = "volley"
TRAP = "trap"
LIFT = "lift"

SLOWEST_KICK = 2.4
"""m/s by which a kicking foot is faster than in a stride."""
FAST_SHARE = 0.85
"""A volley or a trap meets the ball as far ahead as it can while it has this share of its top speed."""
HIGHEST_VOLLEY = 0.8
"""Metres, of the middle of the foot on the standard body."""
VOLLEY_AHEAD = 0.35
"""Metres ahead of the pelvis. A foot that is any nearer has its knee in the way of a falling ball."""
TRAP_AHEAD = 0.15
SLOWEST_TRAP = 0.3
"""A trapping foot is those metres ahead of the pelvis, and gives way at these m/s or more."""
FASTEST_TRAPPER = 1.0
"""m/s of the pelvis. Over a faster body, any foot that lands moves backward."""
LONGEST_SWING_SECONDS = 1.2
"""The foot is off the floor for no longer, either before its contact or after."""
SHORTEST_SWING_SECONDS = 0.1

_SIGNS = {
    KICK: "no foot swings low and fast past one that stands",
    VOLLEY: "no raised foot swings fast ahead of the body while the other stands",
    TRAP: "no foot reaches ahead and gives way while the other stands",
    LIFT: "no foot rises as if to play a ball",
}
_ANKLES = joints_of(["feet"])


@dataclass(frozen=True, eq=False)
class Stroke:
    """The `foot` (0 left, 1 right) leaves the floor at the frame `lifted`, plays at `contact` and is down at `landed`.

    The other foot has stood since the frame `planted`. `direction` is the heading, in radians, in which it plays.
    """

    take: Take
    kind: str
    foot: int
    planted: int
    lifted: int
    contact: int
    landed: int
    direction: float


def find_stroke(take: Take, kind: str) -> Stroke:
    """The clearest KICK at a lying ball, VOLLEY, cushioning TRAP, or LIFT into the air. BallError if there is none."""
    if len(take) > 2 * SHORTEST_SWING_SECONDS * take.fps:
        is_down = feet.planted(take)
        for foot, contact in _contacts(take, kind, is_down):
            if stroke := _with_footing(take, kind, foot, contact, is_down):
                return stroke
    advice = "give a take that shows one, from before the foot lifts until it is down again"
    raise BallError(f"{take.name}: no {kind} found: {_SIGNS[kind]}; {advice}")


def _contacts(take: Take, kind: str, is_down: Array) -> list[tuple[int, int]]:
    """Feet and frames at which a ball may be played, the likeliest first."""
    if kind == LIFT:
        return [(_ANKLES.index(touch.joint), touch.first) for touch in find_kicks(take, _ANKLES)]
    shots = find_ground_shots(take, _ANKLES) if kind == KICK else []
    peaks = []
    for foot in (0, 1):
        speeds = _playing_speeds(take, kind, foot) * ~is_down[:, foot] * is_down[:, 1 - foot]
        for first, last in curves.runs(speeds > (SLOWEST_TRAP if kind == TRAP else SLOWEST_KICK)):
            swing = speeds[first : last + 1]
            fast = first + np.flatnonzero(swing >= FAST_SHARE * swing.max())
            peaks.append((swing.max(), foot, int({TRAP: fast[0], VOLLEY: fast[-1]}.get(kind, first + swing.argmax()))))
    fastest_first = [(foot, frame) for _, foot, frame in sorted(peaks, reverse=True)]
    return [(_ANKLES.index(shot.joint), shot.last) for shot in shots] + fastest_first


def _playing_speeds(take: Take, kind: str, foot: int) -> Array:
    """The m/s (frames,) of a foot against the pelvis in the way that suits a stroke, and 0 where its place does not."""
    size = take.skeleton.scale
    path = foot_path(take, _ANKLES[foot])
    forward = np.exp(1j * rot.heading(take.rotations[:, 0]))
    ahead = (on_floor(path - take.root) / forward).real
    speeds = (on_floor(curves.rate_of(path - take.root, take.fps)) / forward).real
    travel = abs(curves.rate_of(on_floor(take.root), take.fps))
    is_low = path[:, 2] < HIGHEST_KICKING_FOOT * size
    if kind == TRAP:
        return -speeds * (ahead > TRAP_AHEAD * size) * (travel < FASTEST_TRAPPER)
    speeds = speeds - travel  # A stride swings the foot past the pelvis at about the body's own speed.
    if kind == VOLLEY:
        return speeds * ~is_low * (path[:, 2] < HIGHEST_VOLLEY * size) * (ahead > VOLLEY_AHEAD * size)
    return speeds * is_low


def _with_footing(take: Take, kind: str, foot: int, contact: int, is_down: Array) -> Stroke | None:
    """None unless the other foot stands, and this one comes from the floor and returns to it."""
    swing = next((run for run in curves.runs(~is_down[:, foot]) if run[0] <= contact <= run[1]), None)
    stance = next((run for run in curves.runs(is_down[:, 1 - foot]) if run[0] <= contact <= run[1]), None)
    if swing is None or stance is None:
        return None
    lifted = swing[0] - 1
    landed = swing[1] + 1
    halves = np.array([contact - lifted, landed - contact]) / take.fps
    if lifted < 0 or landed == len(take) or halves.min() < SHORTEST_SWING_SECONDS:
        return None
    if halves.max() > LONGEST_SWING_SECONDS:
        return None
    if kind in (TRAP, LIFT):
        direction = float(rot.heading(take.rotations[lifted, 0]))
    else:
        direction = phase(on_floor(curves.rate_of(foot_path(take, _ANKLES[foot]), take.fps)[contact]))
    return Stroke(take, kind, foot, stance[0], lifted, contact, landed, direction)
