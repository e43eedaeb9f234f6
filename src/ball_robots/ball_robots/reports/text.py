"""A report's figures as lines to read."""

from collections.abc import Callable, Iterator, Sequence

from ball_robots.reports.figures import Section

NAMED_JOINTS = 3
"""How many of the worst joints a line names. The data has them all."""
_LABEL_WIDTH = 12
_DEMAND_NAMES = {
    "hands": "the hands' error",
    "feet": "the feet's error",
    "forearms": "the forearms' error",
    "torque": "the torque",
    "balance": "the balance",
}


def report_text(report: Section) -> str:
    lines = [f"{label + ':':{_LABEL_WIDTH}}{text}" for label, text in _lines(report)]
    return "\n".join([*report["robot"]["summary"], "", *lines])


def percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.01 else f"{share:.0%}"


def centimetres(metres: float) -> str:
    return f"{round(100 * metres, 1) + 0.0:.1f} cm"  # Adding zero drops the sign of a negative zero.


def joint_shares(joints: dict[str, float]) -> str:
    named = [f"{name} {percent(share)}" for name, share in list(joints.items())[:NAMED_JOINTS]]
    others = [f"{len(joints) - NAMED_JOINTS} more"] if len(joints) > NAMED_JOINTS else []
    return ", ".join(named + others)


def _lines(report: Section) -> Iterator[tuple[str, str]]:
    yield "motion", f"{report['seconds']:.1f} s, {report['frames']} frames at {report['fps']:g} a second"
    if report["hands"]:
        yield "tool" if report["robot"]["kind"] == "arm" else "hands", _errors(report["hands"], centimetres)
    if report["feet"]:
        yield "feet", _errors(report["feet"], centimetres)
    if report["forearm_degrees"]:
        yield "forearms", _errors(report["forearm_degrees"], lambda degrees: f"{degrees:.0f} degrees")
    yield "range", _at_limit("an end of its range", report["limits"]["range"])
    yield "top speed", _at_limit("its top speed", report["limits"]["speed"])
    if report["torque"]:
        yield "torque", _torque(report["torque"])
        if links := report["torque"]["placeholder_inertias"]:
            yield "inertias", f"those of {', '.join(links)} look like placeholders, so true torques are likely lower"
    if report["clearance"]:
        yield "floor", _gap(report["clearance"]["floor"], "no link can reach it")
        yield "self", _gap(report["clearance"]["self"], "no two links can meet")
        yield from (("shapes", note) for note in report["clearance"]["notes"])
    if report["balance"]:
        yield "balance", _balance(report["balance"])
    for section, cause in report["not_measured"].items():
        yield section, f"not measured, since {cause}"
    if report["speed"]:
        yield "speed", _speed(report["speed"], is_judged_by_torque=bool(report["torque"]))


def _errors(errors: Section, with_unit: Callable[[float], str]) -> str:
    mean, p95, worst = (with_unit(errors[key]) for key in ("mean", "p95", "worst"))
    return f"off by {mean} on average, 95% within {p95}, worst {worst} at {errors['worst_at']:.2f} s"


def _at_limit(limit: str, shares: Section) -> str:
    if not shares["joints"]:
        return f"no joint reaches {limit}"
    return f"a joint is at {limit} for {percent(shares['share'])} of the time ({joint_shares(shares['joints'])})"


def _torque(torque: Section) -> str:
    worst = list(torque["joints"].items())[:NAMED_JOINTS]
    peaks = ", ".join(f"{name} {joint['peak'] / joint['effort']:.0%}" for name, joint in worst)
    over = f"over the effort for {percent(torque['share_over'])} of the time"
    unrated = f"; no effort is stated for {', '.join(torque['without_effort'])}" if torque["without_effort"] else ""
    return f"{over if torque['share_over'] else 'within every effort'} (peaks: {peaks}){unrated}"


def _gap(gap: Section | None, otherwise: str) -> str:
    if not gap:
        return otherwise
    return f"least clearance {centimetres(gap['least'])} at {gap['least_at']:.2f} s ({' and '.join(gap['links'])})"


def _balance(balance: Section) -> str:
    outside = f"{balance['seconds_outside']:.2f} s ({percent(balance['share_outside'])})"
    airborne = f"; no foot is planted for {balance['seconds_airborne']:.2f} s" if balance["seconds_airborne"] else ""
    return f"the zero-moment point is outside the feet for {outside}{airborne}"


def _speed(speed: Section, *, is_judged_by_torque: bool) -> str:
    caveat = "" if is_judged_by_torque else ", torque aside"
    if speed["feasible"] == speed["given"]:
        return f"feasible as it is, at --speed {speed['given']:g}{caveat}"
    if speed["feasible"]:
        return f"feasible at --speed {speed['feasible']:g}{caveat}"
    slowing = f"slowing to {speed['slowest_tried']:g}" if speed["still_gaining"] else "slowing"
    stubborn = f"{slowing} does not mend {_listed(speed['does_not_mend'])}"
    if speed["advised"]:
        return f"--speed {speed['advised']:g} mends {_listed(speed['mends'])}, but {stubborn}"
    return f"none is found feasible: {stubborn}"


def _listed(demands: Sequence[str]) -> str:
    *others, last = (_DEMAND_NAMES[name] for name in demands)
    return f"{', '.join(others)} and {last}" if others else last
