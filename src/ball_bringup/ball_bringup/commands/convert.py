"""`ball convert`: write a take or a bag in another format."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ball_bringup.bags.inputs import is_bag
from ball_bringup.commands.in_place import check_nothing_lost, is_in_place
from ball_bringup.commands.options import add_output, add_rate, add_take, source_of, warn_unused, write_output
from ball_bringup.outputs import check_bag_input, check_output, reserved
from ball_motion.performance import Performance


def add_arguments(parser: ArgumentParser) -> None:
    add_take(parser)
    add_rate(parser)
    add_output(parser)


def run(options: Namespace) -> None:
    check_output(options.output, ball_only=options.ball_only)
    with reserved(options.output, in_place=options.output if is_in_place(options) else None):
        performance = _from_bag(options) if is_bag(Path(options.take)) else _from_take(options)
    write_output(performance, options)


def _from_bag(options: Namespace) -> Performance:
    from ball_bringup.bags.contents import performance_of
    from ball_bringup.bags.reading import Bag

    check_bag_input(Path(options.take))
    warn_unused(options, ["map", "source_fps"], "on a bag, whose poses are the avatar's and carry their times")
    return performance_of(Bag(options.take), options.fps)


def _from_take(options: Namespace) -> Performance:
    source = source_of(options)
    if is_in_place(options):
        check_nothing_lost(source, options, adds_ball=False)
    return source.performance.resampled(options.fps) if options.fps else source.performance
