"""Ends a command at SIGINT or SIGTERM. Import nothing heavy here: a stop can come at any moment."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

REMINDER = signal.SIGALRM
"""It keeps coming after a stop, until the command has ended."""
REMINDER_SECONDS = 0.05


@contextmanager
def exit_on_stop(status_for: Callable[[int], int]) -> Iterator[None]:
    """A stop raises SystemExit, which lets outputs clean up. `status_for` gives the exit status for a signal's number.

    Some libraries, such as trimesh, catch every exception and go on, half imported if need be. So the exception waits
    for an import to end, and is raised again until it gets out. A second stop does not wait.
    """

    def stop(number: int, frame: FrameType | None) -> None:
        def remind(_: int, frame: FrameType | None) -> None:
            is_cleaning_up = sys.exc_info()[1] is not None
            if not is_cleaning_up and not _is_importing(frame):
                sys.exit(status_for(number))

        signal.signal(REMINDER, remind)
        _, earlier_period = signal.setitimer(signal.ITIMER_REAL, REMINDER_SECONDS, REMINDER_SECONDS)
        if earlier_period or not _is_importing(frame):
            sys.exit(status_for(number))

    try:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, {number})
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _is_importing(frame: FrameType | None) -> bool:
    return any(caller.f_globals.get("__name__") == "importlib._bootstrap" for caller, _ in walk_stack(frame))
