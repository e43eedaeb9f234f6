from argparse import ArgumentParser, Namespace

from ball_bringup.commands.options import add_output, add_rate, add_take, source_of
from ball_bringup.outputs import check_output, write


def add_arguments(parser: ArgumentParser) -> None:
    add_take(parser)
    add_rate(parser)
    add_output(parser)


def run(options: Namespace) -> None:
    check_output(options.output, ball_only=options.ball_only)
    performance = source_of(options).performance
    write(
        performance.resampled(options.fps) if options.fps else performance, options.output, ball_only=options.ball_only
    )
