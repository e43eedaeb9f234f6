from argparse import ArgumentParser, Namespace
from pathlib import Path

from ball_bringup.bags.inputs import is_bag
from ball_bringup.commands.options import add_output, add_rate, add_take, source_of
from ball_bringup.outputs import check_output, write


def add_arguments(parser: ArgumentParser) -> None:
    add_take(parser)
    add_rate(parser)
    add_output(parser)


def run(options: Namespace) -> None:
    check_output(options.output, ball_only=options.ball_only)
    if is_bag(Path(options.take)):
        from ball_bringup.bags.contents import performance_of
        from ball_bringup.bags.reading import Bag

        performance = performance_of(Bag(options.take), options.fps)
    else:
        performance = source_of(options).performance
        performance = performance.resampled(options.fps) if options.fps else performance
    write(performance, options.output, ball_only=options.ball_only)
