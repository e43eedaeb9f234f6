from argparse import ArgumentParser, Namespace
from pathlib import Path

from ball_bringup.cli import warn
from ball_bringup.commands.options import add_rate, add_take, source_of
from ball_bringup.outputs import reserved
from ball_motion.errors import BallError
from ball_robots.retargeter import Retargeter
from ball_robots.robot_file import load_robot


def add_arguments(parser: ArgumentParser) -> None:
    add_take(parser)
    add_rate(parser)
    parser.add_argument("--robot", required=True, help="g1, talos, panda, ur5, a URDF, or a YAML file that names one")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="CSV")


def run(options: Namespace) -> None:
    if options.output.suffix.lower() != ".csv":
        raise BallError(f"{options.output}: cannot write this kind of file; end its name in .csv")
    with reserved(options.output):
        retargeter = Retargeter(*load_robot(options.robot))
        take = source_of(options).take
    for warning in retargeter.warnings:
        warn(f"{options.robot}: {warning}")
    retargeter.write(take.resampled(options.fps) if options.fps else take, options.output)
