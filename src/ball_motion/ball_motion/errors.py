"""The error that bad input raises, everywhere."""

from collections.abc import Iterable


class BallError(Exception):
    """Bad input. The text is one line: the file, the place, the cause and what to do."""


class UnknownNameError(BallError):
    """A name that is not among the known ones, which the message lists."""

    def __init__(self, what: str, name: object, known: Iterable[str], *, where: object = None) -> None:
        self.name = name
        self.known = tuple(known)
        message = f"unknown {what} {name!r}; use one of: {', '.join(self.known)}"
        super().__init__(message if where is None else f"{where}: {message}")
