from argparse import ArgumentParser, Namespace
from pathlib import Path

from ball_bringup.bags.contents import report
from ball_bringup.bags.reading import Bag
from ball_bringup.bags.repair import needs_repair, repair
from ball_motion.errors import BallError


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    for name, summary in (("info", "topics, rates, gaps, gestures and moves"), ("repair", "make a cut bag whole")):
        actions.add_parser(name, help=summary).add_argument("bag", type=Path)


def run(options: Namespace) -> None:
    if options.action == "info":
        print(report(Bag(options.bag)))
    elif options.bag.exists() and needs_repair(options.bag):
        print(f"{options.bag}: repaired, with {repair(options.bag)} messages")
    elif Bag(options.bag).path.is_dir() and not (Bag(options.bag).path / "metadata.yaml").exists():
        raise BallError(f"{options.bag}: only MCAP bags are repaired here; for SQLite use `ros2 bag reindex`")
    else:
        print(f"{options.bag}: it is whole already")
