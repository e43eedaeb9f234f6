"""`ball simulate`: let a robot keep a ball up in physics, offline."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from ball_bringup.cli import warn
from ball_bringup.commands.film_options import PICTURES, add_film_options, shot_of
from ball_bringup.commands.options import within
from ball_bringup.outputs import reserved
from ball_motion.errors import BallError
from ball_robots.keepup.balls import BALLS, choose_ball
from ball_robots.keepup.control.controller import HEIGHTS, MOVES, USUAL_HEIGHT
from ball_robots.keepup.player import load_player
from ball_robots.keepup.simulation.conditions import RANGES, Conditions
from ball_view.robot_pictures import write_robot_pictures

if TYPE_CHECKING:
    from ball_robots.keepup.recording import Recording

SUFFIXES = (".csv", *PICTURES)
LONGEST_RUN = 3600.0
"""Seconds. A humanoid's hour takes half a gigabyte of memory."""


def add_arguments(parser: ArgumentParser) -> None:
    usual = Conditions()
    parser.add_argument("--robot", required=True, help="panda, ur5, g1, a URDF, or a YAML file that names one")
    parser.add_argument("--seconds", type=within(float, 0.1, LONGEST_RUN), default=10.0, help="simulated. Default: 10")
    parser.add_argument("--seed", type=within(int, 0, 2**31 - 1), default=usual.seed, help="settles all chance")
    parser.add_argument(
        "--ball", default="", help=f"{', '.join(BALLS)}. Default: tennis for an arm, and size3 for a humanoid"
    )
    parser.add_argument(
        "--height",
        type=within(float, *HEIGHTS),
        default=USUAL_HEIGHT,
        help=f"metres from the strike to the top of the flight. Default: {USUAL_HEIGHT:g}",
    )
    for name, meaning in {
        "noise": "the camera's standard deviation, in metres",
        "delay": "the camera's delay, in seconds",
        "mismatch": "the share by which the restitution and each link's mass may differ from the controller's",
    }.items():
        default = getattr(usual, name)
        parser.add_argument(
            f"--{name}", type=within(float, *RANGES[name]), default=default, help=f"{meaning}. Default: {default:g}"
        )
    parser.add_argument(
        "--ask",
        type=_cue,
        nargs="+",
        default=[],
        metavar="MOVE@SECONDS",
        help=f"such as higher@5. The moves are {', '.join(MOVES)}",
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, help=f"its ending picks the format: {', '.join(SUFFIXES)}"
    )
    add_film_options(parser)


def run(options: Namespace) -> None:
    suffix = options.output.suffix.lower()
    if suffix not in SUFFIXES:
        raise BallError(
            f"{options.output}: cannot write this kind of file; end its name in one of {', '.join(SUFFIXES)}"
        )
    shot = shot_of(options)
    with reserved(options.output):
        player = load_player(options.robot)
    # These need the extra `robot`, whose absence `load_player` has explained by now.
    from ball_robots.keepup.loop import Loop
    from ball_robots.keepup.recording import Cue, record, write_table

    conditions = Conditions(noise=options.noise, delay=options.delay, mismatch=options.mismatch, seed=options.seed)
    loop = Loop(player, choose_ball(options.ball, player), conditions, options.height)
    recording = record(loop, options.seconds, [Cue(*cue) for cue in options.ask])
    for warning in recording.motion.warnings:
        warn(warning)
    if suffix == ".csv":
        write_table(recording, options.output)
    else:
        write_robot_pictures(
            player.urdf, recording.motion, options.output, ball=recording.ball, touches=recording.touches, shot=shot
        )
    _report(recording)


def _cue(text: str) -> tuple[float, str]:
    move, _, seconds = text.lower().partition("@")
    try:
        if move in MOVES and 0 <= float(seconds) < inf:
            return float(seconds), move
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not usable; give one of {', '.join(MOVES)}, then @ and the seconds")


def _report(recording: "Recording") -> None:
    score = recording.score
    print(f"touches: {sum(score.rallies)} (longest run {score.best})")
    print(f"drops: {score.drops}")
    print(f"falls: {score.falls}")
    for limit, peak in recording.peaks.items():
        print(f"peak {limit}: {peak.share:.0%} of the limit ({peak.joint})")
    if score.falls:
        warn("the robot fell; see `When it drops the ball` in docs/keepup.md")
    elif not score.rallies:
        warn("the run ended before the first serve; give more --seconds")
    elif score.drops > 1 and score.best < 10:
        warn("the robot does not keep the ball up; see `When it drops the ball` in docs/keepup.md")
