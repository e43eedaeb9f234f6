"""The `ball` command. Import nothing heavy here: a stop can come at any moment."""

import argparse
import errno
import importlib
import io
import os
import re
import signal
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

from ball_bringup.stopping import exit_on_stop

COMMANDS = {
    "launch": "run a scene live, on a ROS 2 graph",
    "analyze": "find the contacts and clips in a take",
    "infer": "add a ball to a take, keeping its timing",
    "synth": "make a scene offline",
    "gestures": "train, classify, evaluate, teach or forget gestures",
    "hands": "record your own juggling clips, or sum up the exercise",
    "retarget": "put a take on a robot, and report how well it follows",
    "simulate": "let a robot keep a ball up in physics, as a CSV or a film",
    "graph": "build a motion graph, say what it holds, and plot it",
    "bag": "say what a bag holds, or repair a cut one",
    "doctor": "say what is installed, what is plugged in, and what to do next",
    "convert": "write a take, a bag or a video of a person in another format",
}


class _Store(argparse.Action):
    """Also notes an option's flag in the namespace's `given`, so that a command can tell it from a default."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, values: Any, flag: str | None = None
    ) -> None:
        value = self.const if self.nargs == 0 else values
        if flag:
            given = vars(namespace).setdefault("given", {})
            before = getattr(namespace, self.dest)
            if self.dest in given and self.nargs == "+":
                value = [*before, *value]
            elif self.dest in given and str(before) != str(value):
                warn(f"{flag} is given more than once; only the last counts")
            given[self.dest] = flag
        setattr(namespace, self.dest, value)


class _Parser(argparse.ArgumentParser):
    """Usage errors are one line, like any other bad input."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # So that `--impulse -50,0,0` is a value.
        self.register("action", None, _Store)
        self.register("action", "store_true", partial(_Store, nargs=0, const=True, default=False))

    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized"):
            message += f"; use: {', '.join(option for option in self._option_string_actions if option[1] == '-')}"
        self.exit(2, f"{self.prog}: {message}; see `{self.prog} --help`\n")


def warn(text: str) -> None:
    print(f"ball: warning: {text}", file=sys.stderr)


def run(words: Sequence[str]) -> int:
    """Run a command line, without the leading `ball`. Gives the exit status."""
    listing = "\n".join(f"  {name:9} {summary}" for name, summary in COMMANDS.items())
    top = _Parser(prog="ball", epilog=f"commands:\n{listing}", formatter_class=argparse.RawDescriptionHelpFormatter)
    top.add_argument("command", choices=COMMANDS)
    name = top.parse_args(words[:1] or ["--help"]).command

    from ball_motion.errors import BallError

    command = importlib.import_module(f"ball_bringup.commands.{name}")
    parser = _Parser(
        prog=f"ball {name}",
        description=COMMANDS[name],
        formatter_class=argparse.RawDescriptionHelpFormatter,
        conflict_handler="resolve",  # A command may have a --help of its own.
    )
    command.add_arguments(parser)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A file's name need not be UTF-8.
    try:
        return command.run(parser.parse_args(words[1:], argparse.Namespace(given={}))) or 0
    except BallError as error:
        print(f"ball: {error}", file=sys.stderr)
        return 2


def main() -> None:
    words = sys.argv[1:]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Our matrices are small, and idle threads spin.

    def status_for(stop_signal: int) -> int:
        return 0 if words[:1] == ["launch"] else 128 + stop_signal  # A scene is meant to run until it is stopped.

    try:
        with exit_on_stop(status_for):
            status = run(words)
            sys.stdout.flush()
    except BrokenPipeError:
        os._exit(128 + signal.SIGPIPE)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        what = error.filename or "the standard output or a temporary file"
        print(f"ball: {what} cannot be written ({error.strerror}); make room on its disk", file=sys.stderr, flush=True)
        os._exit(2)  # An ordinary exit would try to write the rest again.
    sys.exit(status)
