"""Keeping a command from writing over what it reads.

Readers find many inputs by themselves: a folder's takes, an AMC's skeleton, a robot's URDF. So a command names its
outputs first, and each file is checked against them when it is found or opened.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from ball_motion.errors import BallError

_outputs: ContextVar[tuple[Path, ...]] = ContextVar("outputs", default=())


def same_file(first: str | Path, second: str | Path) -> bool:
    """Whether two names lead to one file, also through links. It need not exist yet."""
    try:
        return Path(first).samefile(second)
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)


@contextmanager
def never_reading(outputs: Iterable[Path]) -> Iterator[None]:
    """Within the block, `check_input` refuses those of these files that exist."""
    token = _outputs.set(tuple(filter(Path.exists, outputs)))
    try:
        yield
    finally:
        _outputs.reset(token)


def check_input(path: str | Path) -> None:
    for output in _outputs.get():
        if same_file(path, output):
            known_as = "an input" if Path(path) == output else f"the input {path}"
            raise BallError(f"{output}: it is also {known_as}, which would be lost; write to another file")
