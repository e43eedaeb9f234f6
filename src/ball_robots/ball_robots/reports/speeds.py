"""The speed at which a take becomes feasible, found by trying its hardest stretches ever more slowly.

Torque from motion falls with the square of the speed, but a robot that lags its targets moves otherwise once it can
keep up. No formula foretells that. Only some seconds are tried, so the cost does not grow with the take.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import numpy as np

from ball_motion.take import Take
from ball_robots.reports.demands import Demand
from ball_robots.trace import paced

SPEEDS = (3.0, 2.0, 1.4, 1.0, 0.7, 0.5, 0.35, 0.25, 0.17, 0.12, 0.08, 0.05)
"""Those that may be advised. Each about halves the accelerations of the one before."""
MOST_TRIALS = 5
"""The fifth is six times as long as the stretches, and all five are sixteen times as long."""
STRETCH_SECONDS = 0.8
"""Of the take at its given speed. That is about one stroke or stride."""
STRETCHES = 3
RUN_UP_SECONDS = 0.25
"""Of the robot's time before each stretch. They are not judged, since the robot starts from rest."""
MARGIN = 0.5
"""The part of its allowed share that a demand may use in a trial, since the rest of the take is not tried."""
LEAST_GAIN = 0.25
"""The share of a demand's excess that a slower trial must remove. Less shows that speed is not its cause."""

TOP_SPEED = "top speed"

Measure = Callable[[Take], Mapping[str, Demand]]
"""Follows a take. Gives its demands, and under TOP_SPEED how near the fastest joint is to its own."""


@dataclass(frozen=True)
class SpeedAdvice:
    """`speed` is the fastest that `mends` those demands, or None if none is mended.

    The others were poor down to `slowest_tried`. Some of them were `still_gaining` there.
    """

    speed: float | None = None
    mends: tuple[str, ...] = ()
    slowest_tried: float | None = None
    still_gaining: tuple[str, ...] = ()


def advise_speed(take: Take, speed: float, poor: Mapping[str, Demand], measure: Measure) -> SpeedAdvice:
    """`take` is played at `speed` already, with these `poor` demands."""
    if not poor:
        return SpeedAdvice()
    stretches = _hardest_stretches(take, poor.values())
    tried = np.concatenate([np.arange(stretch.start, stretch.stop) for stretch in stretches])
    first = {name: Demand(demand.values[tried], demand.bound) for name, demand in poor.items()}

    best = None
    mends: tuple[str, ...] = ()
    slowest = None
    gaining: tuple[str, ...] = ()
    last = first
    for slowest in [slower for slower in SPEEDS if slower < speed][:MOST_TRIALS]:
        trial = _try(take, stretches, slowest / speed, measure)
        mended = tuple(name for name in poor if _is_mended(poor[name], first[name], trial[name]))
        if len(mended) > len(mends):
            best = slowest
            mends = mended
        left = [name for name in poor if name not in mended]
        gaining = tuple(name for name in left if trial[TOP_SPEED].is_poor or _is_lessened(last[name], trial[name]))
        if not gaining:
            break
        last = trial
    return SpeedAdvice(speed=best, mends=mends, slowest_tried=slowest, still_gaining=gaining)


def _hardest_stretches(take: Take, demands: Collection[Demand]) -> list[slice]:
    """Each demand chooses in turn, so that a mild one is tried too."""
    length = max(round(STRETCH_SECONDS * take.fps), 2)
    count = max(STRETCHES, len(demands))
    if len(take) <= (count + 1) * length:
        return [slice(0, len(take))]
    sums = [np.convolve(demand.excess, np.ones(length), "valid") for demand in demands]
    stretches = []
    for turn in range(count):
        start = int(sums[turn % len(sums)].argmax())
        stretches.append(slice(start, start + length))
        for excess in sums:
            excess[max(start - length + 1, 0) : start + length] = -1  # These would overlap it.
    return stretches


def _try(take: Take, stretches: list[slice], slowing: float, measure: Measure) -> dict[str, Demand]:
    parts = []
    for stretch in stretches:
        run_up = min(round(RUN_UP_SECONDS * slowing * take.fps), stretch.start)
        demands = measure(paced(take[stretch.start - run_up : stretch.stop], slowing))
        parts.append({name: demand.values[round(run_up / slowing) :] for name, demand in demands.items()})
    return {name: Demand(np.concatenate([part[name] for part in parts]), demands[name].bound) for name in demands}


def _is_mended(whole: Demand, before: Demand, after: Demand) -> bool:
    """The whole take is expected to gain as much as its hardest stretches do, which gain least."""
    return whole.share_over * after.share_over <= MARGIN * whole.bound.share * before.share_over


def _is_lessened(before: Demand, after: Demand) -> bool:
    return bool(after.excess.mean() < (1 - LEAST_GAIN) * before.excess.mean())
