"""`ball bag`: say what a bag holds, or repair a cut one."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ball_bringup.bags.contents import report
from ball_bringup.bags.reading import Bag
from ball_bringup.bags.repair import needs_repair, repair

ACTIONS = {
    "info": "topics, rates, gaps, gestures and moves",
    "repair": "check every message, and make a cut or damaged bag whole",
}


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    for name, summary in ACTIONS.items():
        action = actions.add_parser(name, help=summary)
        action.add_argument("bag", type=Path, help="a bag's folder, or a .mcap, .db3 or .bag file")


def run(options: Namespace) -> None:
    if options.action == "info":
        print(report(Bag(options.bag)))
    elif needs_repair(options.bag):
        count = repair(options.bag)
        print(f"{options.bag}: repaired, with {count} messages")
    else:
        print(f"{options.bag}: it is whole already")
