"""The error that a message's sender is to blame for."""

from ball_motion.errors import BallError


class BadMessageError(BallError, ValueError):
    """A message holds what cannot be. The text says why, in words that follow "dropped a message on TOPIC:"."""
