"""Chains clips into endless play, with a ball."""

from ball_synthesis.play import load_library, perform
from ball_synthesis.skills.hands.play import juggle_pattern

__all__ = ["juggle_pattern", "load_library", "perform"]
