"""The skill `passing`."""

from ball_synthesis.skills.hands.skill import Hands


class HandPassing(Hands):
    """Each juggler keeps a pattern of its own."""
