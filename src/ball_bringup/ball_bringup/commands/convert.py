from argparse import ArgumentParser, Namespace

from ball_bringup.commands.options import add_output
from ball_bringup.outputs import writer_for
from ball_motion.performance import Performance
from ball_synthesis.play import load_take


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("take")
    add_output(parser)


def run(options: Namespace) -> None:
    writer_for(options.output)(Performance(load_take(options.take)), options.output)
