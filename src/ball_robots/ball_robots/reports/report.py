"""The whole report of a take on a robot, as the data that `ball retarget --json` prints."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from ball_motion.errors import BallError
from ball_motion.skeleton import SIDES
from ball_motion.take import Take
from ball_robots.humanoid import Humanoid
from ball_robots.reports import figures
from ball_robots.reports.demands import SATURATION, Demand, demands_of, forearm_errors, top_speed_shares
from ball_robots.reports.dynamics import Dynamics, Loads
from ball_robots.reports.figures import Section
from ball_robots.reports.masses import placeholder_inertias
from ball_robots.reports.speeds import TOP_SPEED, advise_speed
from ball_robots.retargeter import Retargeter
from ball_robots.trace import Trace, follow_take

FORMAT = 1


def make_report(retargeter: Retargeter, trace: Trace, speed: float = 1.0) -> Section:
    """Measure a trace of a take that was played at `speed`. The retargeter is used again, to try other speeds.

    A section is None where it does not apply, or where it cannot be made. `not_measured` then says why.
    """
    times = trace.motion.times
    not_measured: dict[str, str] = {}
    report: Section = {
        "format": FORMAT,
        "robot": {"kind": retargeter.kind, "summary": list(retargeter.summary)},
        "frames": len(times),
        "fps": float(trace.take.fps),
        "seconds": float(times[-1]),
        "hands": figures.error_figures(trace.hand_errors, times),
        "feet": figures.error_figures(trace.foot_errors, times),
        "forearm_degrees": figures.error_figures(np.degrees(forearm_errors(trace)), times),
        "limits": figures.limit_figures(retargeter, trace),
        "torque": None,
        "balance": None,
        "clearance": None,
        "speed": None,
        "poor": {},
        "not_measured": not_measured,
    }

    dynamics = None
    moving = None
    still = None
    with _excused(not_measured, "torque", *(["balance"] if trace.has_feet else [])):
        dynamics = dynamics_of(retargeter)
        moving, still = dynamics.loads(trace)
    if moving and still:
        with _excused(not_measured, "torque"):
            report["torque"] = figures.torque_figures(retargeter, trace, moving, still)
            report["torque"]["placeholder_inertias"] = placeholder_inertias(retargeter.urdf)
        if trace.has_feet:
            report["balance"] = figures.balance_figures(trace, moving, still)
    with _excused(not_measured, "clearance"):
        report["clearance"] = figures.clearance_figures(retargeter, trace)

    poor = {name: demand for name, demand in demands_of(retargeter, trace, moving).items() if demand.is_poor}
    report["poor"] = {name: demand.share_over for name, demand in poor.items()}
    for name in ("floor", "self"):
        gap = (report["clearance"] or {}).get(name)
        if gap and gap["share_overlapping"]:
            report["poor"][name] = gap["share_overlapping"]
    with _excused(not_measured, "speed"):
        report["speed"] = _speed_figures(retargeter, trace, speed, poor, dynamics if moving else None, still)
    return report


def dynamics_of(retargeter: Retargeter) -> Dynamics:
    body = retargeter.body
    feet = [body.sites[f"{side}_toe"].link for side in SIDES] if isinstance(body, Humanoid) else []
    return Dynamics(retargeter.urdf, feet)


def _speed_figures(
    retargeter: Retargeter,
    trace: Trace,
    speed: float,
    poor: Mapping[str, Demand],
    dynamics: Dynamics | None,
    still: Loads | None,
) -> Section:
    def measure(take: Take) -> dict[str, Demand]:
        trial = follow_take(retargeter, take)
        demands = demands_of(retargeter, trial, dynamics.loads(trial)[0] if dynamics else None)
        return {**demands, TOP_SPEED: Demand(top_speed_shares(retargeter, trial).max(axis=1), SATURATION)}

    at_rest = demands_of(retargeter, trace, still)
    poor_at_rest = [name for name in ("torque", "balance") if name in poor and at_rest[name].is_poor]
    hopeful = {name: demand for name, demand in poor.items() if name not in poor_at_rest}
    advice = advise_speed(trace.take, speed, hopeful, measure)
    not_mended = [name for name in poor if name not in advice.mends]
    return {
        "given": speed,
        "feasible": None if not_mended else advice.speed or speed,
        "advised": advice.speed,
        "mends": list(advice.mends),
        "does_not_mend": not_mended,
        "poor_at_rest": poor_at_rest,
        "slowest_tried": advice.slowest_tried,
        "still_gaining": list(advice.still_gaining),
    }


@contextmanager
def _excused(not_measured: dict[str, str], *sections: str) -> Iterator[None]:
    """Notes why sections cannot be made, so that the others still are."""
    try:
        yield
    except Exception as error:  # An odd URDF can make any of the libraries raise anything.
        cause = str(error) if isinstance(error, BallError) else f"{type(error).__name__}: {error}"
        not_measured.update(dict.fromkeys(sections, " ".join(cause.split())))
