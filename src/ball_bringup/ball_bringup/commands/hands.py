"""`ball hands`: record a user's throws as clips, and sum up the work of the elbows."""

import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ball_analysis.hands import muscles
from ball_analysis.hands.cycles import cycles_in
from ball_analysis.hands.recordings import hand_table
from ball_bringup.arguments import parse_namespace
from ball_bringup.bags.reading import Bag, stamp_of
from ball_bringup.commands.options import check_plot, checked, warn_unused, within
from ball_bringup.outputs import check_bag_input, reserved
from ball_bringup.temporary_node import visiting
from ball_motion.errors import BallError
from ball_motion.files import check_writable, user_file, write_user_file, written_whole
from ball_ros.message_types import message_class

FIRST_MESSAGE_SECONDS = 10
"""A running scene is found, and heard from, within this time."""


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    record = actions.add_parser("record", help="add your own throws to the clips, from a running scene")
    summary = actions.add_parser("summary", help="repetitions, range and work, from a bag or a running scene")
    summary.add_argument("bag", nargs="?", type=Path)
    summary.add_argument("--plot", type=Path, metavar="PNG")
    record.add_argument("-o", "--output", type=Path, metavar="CSV", help="write here, instead of to the clips")
    summary.add_argument("-o", "--output", type=Path, metavar="CSV", help="write here, instead of printing")
    for action in (record, summary):
        action.add_argument(
            "--seconds", type=within(float, 1, 3600), default=10.0, help="of a running scene. Default: 10"
        )
        action.add_argument("--namespace", type=checked(parse_namespace), default="/avatar")


def run(options: Namespace) -> None:
    if options.action == "record":
        _record(options)
    else:
        _summarise(options)


def _overhear(kind: str, topic: str, options: Namespace) -> list[Any]:
    """The messages that a running scene publishes on a topic, over --seconds."""
    with visiting("listener", options.namespace) as visit:
        from ball_ros import qos

        messages = visit.collect(message_class(f"ball_msgs/msg/{kind}"), topic, qos.INPUT)
        if not visit.wait(lambda: messages, FIRST_MESSAGE_SECONDS):
            raise BallError(f"nothing comes on {options.namespace}/{topic}; start the scene with `ball launch hands`")
        visit.wait(lambda: False, options.seconds)
    return messages


def _seconds_of(messages: list[Any]) -> list[float]:
    """The time of each message, from the first one's stamp."""
    return [(stamp_of(message) - stamp_of(messages[0])) / 1e9 for message in messages]


def _record(options: Namespace) -> None:
    path = options.output or user_file("data", "hand_clips") / time.strftime("%Y-%m-%d_%H-%M-%S.csv")
    with suppress(OSError):  # The check says what is wrong.
        path.parent.mkdir(parents=True, exist_ok=True)
    check_writable(path)
    messages = _overhear("TrackedHands", "tracked_hands", options)
    from ball_ros.hand_messages import decode_hands

    frames = list(zip(_seconds_of(messages), map(decode_hands, messages)))
    cycles = cycles_in(frames, "")
    if not cycles:
        raise BallError("no throw was seen; move a hand up and down, by 5 cm or more, a few times")
    write_user_file(path, hand_table(frames).encode())
    if options.output:
        print(f"{path}: {len(cycles)} clips")
    else:
        print(f"{path}: {len(cycles)} clips, which play from the next launch on")


def _recorded_muscles(options: Namespace) -> list[Any]:
    check_bag_input(options.bag)
    bag = Bag(options.bag)
    warn_unused(options, ["seconds"], "on a bag, which is summed up whole")
    topic = f"{options.namespace}/muscles"
    if "namespace" not in options.given or topic not in bag.topics:
        warn_unused(options, ["namespace"], f"on this bag, which has no {topic}")
        topic = f"{bag.namespace}/muscles"
    messages = [message for _, _, message in bag.messages(topic)]
    if len(messages) < 2:
        raise bag.lacks("muscles, which the scene hands records")
    return messages


def _summarise(options: Namespace) -> None:
    check_plot(options.plot)
    with reserved(options.output, options.plot):
        messages = _recorded_muscles(options) if options.bag else _overhear("Muscles", "muscles", options)
    bends = np.array([message.elbow_bends for message in messages])
    torques = np.array([message.elbow_torques for message in messages])
    figures = muscles.summary(bends, torques)
    rows = ["figure,left,right,left_over_right"]
    for name, (left, right) in figures.items():
        ratio = f"{left / right:.3f}" if right else ""
        rows.append(f"{name},{left:.6g},{right:.6g},{ratio}")
    text = "\n".join(rows)
    if options.output:
        with written_whole(options.output) as scratch:
            scratch.write_text(text + "\n")
    else:
        print(text)
    if options.plot:
        from ball_view.exercise_plot import plot_exercise

        plot_exercise(np.array(_seconds_of(messages)), bends, torques, figures, options.plot)
