"""Options that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ball_bringup.arguments import number
from ball_bringup.outputs import WRITERS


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


def add_bones(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--bones", nargs="+", default=[], help="interaction bones: feet, knees, head, hands, left_foot, ..."
    )


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, required=True, help=f"its ending picks the format: {', '.join(WRITERS)}"
    )
