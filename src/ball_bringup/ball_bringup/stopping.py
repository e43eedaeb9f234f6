"""Ends a command at SIGINT or SIGTERM. Import nothing heavy here: a stop can come at any moment."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

REMINDER = signal.SIGALRM
"""It keeps coming after a stop, until the command has ended."""
REMINDER_SECONDS = 0.1


@contextmanager
def exit_on_stop(status_for: Callable[[int], int]) -> Iterator[None]:
    """A stop raises SystemExit, which lets outputs clean up. `status_for` gives the exit status for a signal's number.

    Some libraries, such as trimesh, catch every exception and go on. So it is raised again until it gets out.
    """

    def stop(number: int, _: object) -> None:
        def remind(*_: object) -> None:
            is_cleaning_up = sys.exc_info()[1] is not None
            if not is_cleaning_up:
                sys.exit(status_for(number))

        signal.signal(REMINDER, remind)
        signal.setitimer(signal.ITIMER_REAL, REMINDER_SECONDS, REMINDER_SECONDS)
        sys.exit(status_for(number))

    try:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, {number})
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
