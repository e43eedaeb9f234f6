"""`ball retarget`: put a take on a robot, write its motion, and report how well it follows."""

import json
import math
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ball_bringup.bags.inputs import is_bag
from ball_bringup.cli import warn
from ball_bringup.commands.film_options import PICTURES, add_film_options, shot_of
from ball_bringup.commands.options import add_rate, add_take, source_of, warn_unused, within
from ball_bringup.outputs import check_bag_input, reserved
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.performance import BallTrack, Performance
from ball_motion.reading import only_first_warning
from ball_robots.exports.arrays import write_arrays
from ball_robots.exports.layouts import BEYONDMIMIC_FPS, LAYOUT_SUFFIXES, layout_warnings, write_layout
from ball_robots.exports.table import write_table
from ball_robots.reports.advice import report_warnings
from ball_robots.reports.report import make_report
from ball_robots.reports.speeds import SPEEDS
from ball_robots.reports.text import report_text
from ball_robots.retargeter import Retargeter
from ball_robots.robot_file import load_robot
from ball_robots.trace import Trace, follow_take, paced
from ball_robots.traced_balls import place_balls, touching_joints
from ball_view.picture_files import GIF
from ball_view.robot_pictures import write_robot_pictures
from ball_view.shot import Shot

SUFFIXES = (".csv", ".npz", *PICTURES)
FASTEST_SPEED = 4.0


def add_arguments(parser: ArgumentParser) -> None:
    add_take(parser)
    add_rate(parser)
    parser.add_argument(
        "--robot", required=True, help="g1, talos, panda, ur5, ur10, a URDF, or a YAML file that names one"
    )
    parser.add_argument(
        "--speed",
        type=within(float, min(SPEEDS), FASTEST_SPEED),
        default=1.0,
        help="0.5 plays the take at half its speed. Default: 1",
    )
    parser.add_argument(
        "--layout",
        type=str.lower,
        choices=LAYOUT_SUFFIXES,
        help=f"write what these train on: a .csv at {BEYONDMIMIC_FPS:g} frames a second, or a .pkl",
    )
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, help=f"its ending picks the format: {', '.join(SUFFIXES)}"
    )
    add_film_options(parser)


def run(options: Namespace) -> None:
    _check_output(options.output, options.layout)
    shot = shot_of(options)
    with reserved(options.output):
        retargeter = Retargeter(*load_robot(options.robot))
        performance = _from_bag(options) if is_bag(Path(options.take)) else source_of(options).performance
    warnings = [f"{options.robot}: {warning}" for warning in retargeter.warnings]
    fps = options.fps or (BEYONDMIMIC_FPS if options.layout == "beyondmimic" else None)
    take = paced(performance.take, options.speed, fps)
    if options.layout:
        warnings += layout_warnings(options.layout, retargeter.urdf, take.fps)
    for warning in warnings:
        warn(warning)

    has_balls = options.output.suffix.lower() in (".npz", *PICTURES)
    trace = follow_take(retargeter, take, locate=touching_joints(performance) if has_balls else ())
    balls = place_balls(performance, options.speed, retargeter, trace) if has_balls else []
    _write(options, retargeter, trace, balls, shot)

    report = make_report(retargeter, trace, options.speed)
    faults = list(report_warnings(report))
    report["warnings"] = warnings + faults
    print(_as_json(report) if options.json else report_text(report), flush=True)
    for fault in faults:
        warn(fault)


def _check_output(path: Path, layout: str | None) -> None:
    suffix = path.suffix.lower()
    if layout and suffix != LAYOUT_SUFFIXES[layout]:
        raise BallError(f"{path}: --layout {layout} is another kind of file; end its name in {LAYOUT_SUFFIXES[layout]}")
    if not layout and suffix not in SUFFIXES:
        raise BallError(
            f"{path}: cannot write this kind of file; end its name in one of {', '.join(SUFFIXES)}, "
            "or in .pkl with --layout gmr"
        )


def _from_bag(options: Namespace) -> Performance:
    from ball_bringup.bags.contents import performance_of
    from ball_bringup.bags.reading import Bag

    check_bag_input(Path(options.take))
    warn_unused(options, ["map", "source_fps"], "on a bag, whose poses are the avatar's and carry their times")
    performance = performance_of(Bag(options.take))
    if performance.others:
        warn(f"{options.take}: {only_first_warning(performance)}")
    return performance


def _write(options: Namespace, retargeter: Retargeter, trace: Trace, balls: Sequence[BallTrack], shot: Shot) -> None:
    suffix = options.output.suffix.lower()
    if options.layout:
        write_layout(options.layout, retargeter.urdf, trace.motion, trace.take.fps, options.output)
    elif suffix == ".csv":
        write_table(retargeter.urdf, trace.motion, options.output)
    elif suffix == ".npz":
        write_arrays(trace, balls, options.speed, options.output)
    else:
        _draw(options, retargeter, trace, balls, shot)


def _draw(options: Namespace, retargeter: Retargeter, trace: Trace, balls: Sequence[BallTrack], shot: Shot) -> None:
    if options.fps and options.fps > GIF.fastest_fps and options.output.suffix.lower() == ".gif":
        warn(f"a GIF plays at {GIF.fastest_fps:g} frames a second at most; write an .mp4 for --fps {options.fps:g}")
    lift = _height_above_floor(retargeter) * rot.UP
    motion = replace(trace.motion, base_positions=trace.motion.base_positions + lift)
    lifted = [replace(ball, centres=ball.centres + lift) for ball in balls]
    write_robot_pictures(retargeter.urdf, motion, options.output, ball=lifted, fps=options.fps, shot=shot)


def _height_above_floor(retargeter: Retargeter) -> float:
    """Return the height of the motion's origin.

    An arm that hangs has no floor, and is drawn its own length above one.
    """
    if math.isfinite(retargeter.floor):
        return -retargeter.floor
    return sum(float(rot.norm(joint.origin[:3, 3])) for joint in retargeter.urdf.joints)


def _as_json(report: dict[str, object]) -> str:
    """Numbers have six decimals, and one that is not finite is null."""
    plain = json.loads(
        json.dumps(report), parse_float=lambda text: round(float(text), 6), parse_constant=lambda _: None
    )
    return json.dumps(plain, indent=1)
