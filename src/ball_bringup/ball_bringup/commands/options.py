"""Options that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ball_analysis.analysis import SPORT_BONES, Analysis, analyze
from ball_analysis.contact_file import read_contacts
from ball_bringup.arguments import ARGUMENTS, number
from ball_bringup.outputs import SUFFIXES
from ball_bringup.scenes import print_warnings
from ball_motion.errors import BallError
from ball_motion.reading import Source
from ball_motion.take import Take
from ball_synthesis.play import load_source


def checked(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    """A launch argument's parser, for argparse."""

    def convert(text: str) -> Any:
        try:
            return parse(text)
        except ValueError as wanted:
            raise ArgumentTypeError(f"{text!r} is not usable; give {wanted}") from None

    return convert


def within(kind: type, low: float, high: float) -> Callable[[str], Any]:
    return checked(number(kind, low, high))


def add_reading(parser: ArgumentParser) -> None:
    parser.add_argument("--map", metavar="YAML", help=ARGUMENTS["map"].description)
    parser.add_argument(
        "--source-fps", type=checked(ARGUMENTS["source_fps"].parse), help=ARGUMENTS["source_fps"].description
    )


def add_take(parser: ArgumentParser) -> None:
    parser.add_argument("take", help="a motion file, or a name such as builtin:juggle or pybullet:walk")
    add_reading(parser)


def source_of(options: Namespace) -> Source:
    source = load_source(options.take, rig_map=options.map, source_fps=options.source_fps)
    print_warnings([source.take])
    return source


def add_bones(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--bones", nargs="+", default=[], help="interaction bones: feet, knees, head, hands, left_foot, ..."
    )


def add_analysis(parser: ArgumentParser) -> None:
    add_take(parser)
    parser.add_argument("--sport", required=True, choices=SPORT_BONES)
    add_bones(parser)
    parser.add_argument("--contacts", type=Path, metavar="YAML", help="use these contacts instead of finding them")


def analysis_of(take: Take, options: Namespace) -> Analysis:
    if options.contacts:
        return read_contacts(options.contacts, take, options.sport)
    return analyze(take, options.sport, bones=options.bones)


def add_rate(parser: ArgumentParser) -> None:
    parser.add_argument("--fps", type=within(float, 1, 1000), help="the output's frame rate. Default: the take's own")


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, required=True, help=f"its ending picks the format: {', '.join(SUFFIXES)}"
    )
    parser.add_argument("--ball-only", action="store_true", help="leave the body out")


def check_plot(path: Path | None) -> None:
    if path and path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise BallError(f"{path}: cannot draw this kind of file; end its name in .png, .svg or .pdf")
