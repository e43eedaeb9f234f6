"""The error that bad input raises, everywhere."""

from collections.abc import Iterable


class BallError(Exception):
    """Bad input. The text is one line: the file, the place, the cause and what to do."""


class UnknownNameError(BallError):
    """A name that is not among the known ones, which the message lists."""

    def __init__(self, what: str, name: object, known: Iterable[str], *, where: object = None) -> None:
        self.name, self.known = name, tuple(known)
        super().__init__(
            f"{where}: " * (where is not None) + f"unknown {what} {name!r}; use one of: {', '.join(self.known)}"
        )
