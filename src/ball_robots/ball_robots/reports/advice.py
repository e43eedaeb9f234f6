"""A warning for each thing that a report finds poor, with its cause and what to do."""

from collections.abc import Iterator

import numpy as np

from ball_robots.reports.demands import BOUNDS
from ball_robots.reports.figures import Section
from ball_robots.reports.speeds import SPEEDS
from ball_robots.reports.text import centimetres, percent

_FOR_TRAINING = "use it only as a reference for a controller that balances"


def report_warnings(report: Section) -> Iterator[str]:
    for name, share in report["poor"].items():
        if name in BOUNDS:
            yield f"{_fault(report, name)} for {percent(share)} of the time; {_remedy(report, name)}"
        else:
            yield _collision(report, name)


def _fault(report: Section, name: str) -> str:
    if name == "torque":
        joint, figures = max(report["torque"]["joints"].items(), key=lambda item: item[1]["share_over"])
        doubt = "by inertias that look like placeholders, " if report["torque"]["placeholder_inertias"] else ""
        return (
            f"{doubt}a joint, most often {joint} (up to {figures['peak'] / figures['effort']:.0%}), is over its effort"
        )
    if name == "balance":
        return "the zero-moment point is outside the feet"
    if name == "forearms":
        return f"a forearm points over {np.degrees(BOUNDS[name].limit):.0f} degrees away from the avatar's"
    limb = "a foot" if name == "feet" else "the tool" if report["robot"]["kind"] == "arm" else "a hand"
    return f"{limb} is over {100 * BOUNDS[name].limit:g} cm from its target"


def _remedy(report: Section, name: str) -> str:
    speed = report["speed"]
    if not speed:
        return "try a lower --speed"
    if name in speed["mends"]:
        return f"the take is too fast for this robot, so give --speed {speed['advised']:g}"
    if name in speed["poor_at_rest"]:
        return _remedy_at_rest(report, name)

    slowing = f"slowing to {speed['slowest_tried']:g} does not mend it" if speed["slowest_tried"] else "no speed helps"
    if name == "balance":
        return f"{slowing}, so {_FOR_TRAINING}"
    if name in speed["still_gaining"] and speed["slowest_tried"] > min(SPEEDS):
        return f"{slowing}, though it still helps there: give that --speed, and its report will try slower ones"
    if name == "torque":
        return f"{slowing}, so check the URDF's masses and efforts, or lower `acceleration` in the robot's YAML file"
    if report["robot"]["kind"] == "arm":
        return f"{slowing}, so bring it within reach by `scale`, `workspace` or `rest` in the robot's YAML file"
    return f"{slowing}, so the poses are beyond this robot: check the limbs and ranges reported, or use another take"


def _remedy_at_rest(report: Section, name: str) -> str:
    if name == "balance":
        share = percent(report["balance"]["mass_share_outside"])
        return f"no speed helps, since the centre of mass is outside them for {share}, so {_FOR_TRAINING}"
    joint, figures = max(
        report["torque"]["joints"].items(), key=lambda item: item[1]["gravity_peak"] / item[1]["effort"]
    )
    load = f"{figures['gravity_peak'] / figures['effort']:.0%}"
    return f"no speed helps, since gravity alone asks {load} of {joint}: use easier poses, or check the URDF's masses"


def _collision(report: Section, name: str) -> str:
    gap = report["clearance"][name]
    depth = f"by {centimetres(-gap['least'])} at {gap['least_at']:.2f} s"
    if report["robot"]["kind"] == "arm":
        remedy = "change `workspace` or `rest` in the robot's YAML file"
    else:
        remedy = "look at a .gif of it, and cut that part of the take"
    if name == "floor":
        return f"{gap['links'][0]} goes under the floor or mount, {depth}; {remedy} before a real robot follows it"
    return f"the hulls of {' and '.join(gap['links'])} overlap, {depth}; {remedy} before a real robot follows it"
