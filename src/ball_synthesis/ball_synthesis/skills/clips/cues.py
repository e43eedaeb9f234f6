"""When each clip's contact is to land: on a cue, by stretching and filling what comes before, and on a beat.

Times are seconds of the scene. Arrays run over a library's clips, and infinity marks a clip that cannot come next.
"""

from dataclasses import dataclass

import numpy as np

from ball_motion.rotations import Array
from ball_synthesis.skills.clips.library import FPS
from ball_synthesis.skills.clips.timeline import Timeline

TOLERANCE = 0.75 / FPS
"""Contacts fall on ticks and cues need not, so two seconds that are this close count as one."""
PLAIN_CLIPS = 2
"""A cue that is this many clips away, or fewer, is led up to by plain ones, after which any move can be played."""
STEADY_CLIPS = 3
"""Nearer to a cue than this, the time is shared out evenly. Before, play keeps its uneven rhythm."""


@dataclass(frozen=True, eq=False)
class Schedule:
    """The next contact comes after the one at `last`, and for each clip between `earliest` and `latest`.

    Within that it comes `gap` seconds on, if the power is 1 or the rhythm `is_steady`, and on any `beat`.
    `meets_cue` says that it is the one which a cue was for.
    """

    last: float
    earliest: Array
    latest: Array
    gap: float
    beat: float
    is_steady: bool = False
    meets_cue: bool = False

    @property
    def allowed(self) -> Array:
        return np.isfinite(self.earliest)

    def landing(self, index: int, power: float) -> float:
        wanted = self.last + self.gap * (1.0 if self.is_steady else np.sqrt(power))
        latest = self.latest[index]
        if self.beat:
            wanted = round(wanted / self.beat) * self.beat
            latest = np.floor((latest + TOLERANCE) / self.beat) * self.beat
        return float(max(min(wanted, latest), self.earliest[index]))


def on_the_beat(timeline: Timeline, *, is_idle: bool) -> Schedule:
    """Each clip lands on the beat that is nearest to its own pace. Idle play leaves out those that need a later one."""
    earliest = earliest_landings(timeline)
    if is_idle:
        usual = timeline.landed + timeline.usual_gap + timeline.beat / 2
        latest = max(usual, earliest[~timeline.library.is_spare].min() + TOLERANCE)
        earliest = np.where(earliest <= latest, earliest, np.inf)
    never = np.full(len(earliest), np.inf)
    return Schedule(timeline.landed, earliest, never, timeline.usual_gap, timeline.beat, is_steady=is_idle)


def earliest_landings(timeline: Timeline) -> Array:
    """For each clip that might come next, on any beat."""
    return _up_to_beat(timeline.soonest(), timeline.beat)


def toward_cue(timeline: Timeline, cue: float, wanted: Array, plain: Array, *, fewest: int = 1) -> Schedule:
    """The next step toward one of the `wanted` clips landing on a cue, which takes at least the `fewest` clips.

    A cue that comes too soon is put off to the soonest second that can be met. From there on it is treated like any
    other, so asking for that second gives the very same play.
    """
    beat = timeline.beat
    earliest = earliest_landings(timeline)
    gaps = _up_to_beat(timeline.least_gaps(), beat)
    can_fill = ~timeline.library.is_spare
    seconds_to_go = _least_to_go(gaps, wanted, can_fill, fewest - 1)
    clips_to_go = _least_to_go(np.where(np.isfinite(gaps), 1.0, np.inf), wanted, can_fill, fewest - 1)
    at_once = np.where(wanted & (fewest <= 1), earliest, np.inf)
    by_a_fill = np.where(can_fill, earliest + seconds_to_go, np.inf)
    cue = max(cue, min(at_once.min(), by_a_fill.min()))
    fills = by_a_fill <= cue + TOLERANCE

    # A move that needs a long flight keeps it, and the rest of the time is shared out.
    usual = timeline.usual_gap
    shared = cue - timeline.landed - max(gaps[:, wanted].min() - usual, 0)
    count = round(shared / usual)
    fits = at_once <= cue + TOLERANCE
    if fits.any() and (count <= 1 or not fills.any()):
        on_cue = np.where(fits, cue, np.inf)
        return Schedule(timeline.landed, on_cue, on_cue, usual, 0.0, meets_cue=True)

    count = max(count, int(clips_to_go[fills].min()) + 1)
    fills &= clips_to_go < count
    if count <= max(PLAIN_CLIPS, fewest) and (fills & plain).any():
        fills &= plain
    return Schedule(
        timeline.landed,
        np.where(fills, earliest, np.inf),
        cue - seconds_to_go,
        shared / count,
        beat,
        is_steady=bool(beat) or count <= STEADY_CLIPS,
    )


def _up_to_beat(seconds: Array, beat: float) -> Array:
    return np.ceil((seconds - TOLERANCE) / beat) * beat if beat else seconds


def _least_to_go(gaps: Array, wanted: Array, can_fill: Array, fewest: int) -> Array:
    """The least sum of `gaps` (clips, clips) from each clip to a wanted one, over one or more, and the `fewest`."""
    by_fills = np.where(can_fill, gaps, np.inf)
    to_go = gaps[:, wanted].min(axis=1)
    while not np.array_equal(better := np.minimum(to_go, (by_fills + to_go).min(axis=1)), to_go):
        to_go = better
    for _ in range(fewest - 1):
        to_go = (by_fills + to_go).min(axis=1)
    return to_go
