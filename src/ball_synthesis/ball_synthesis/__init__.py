"""Chains clips into endless play, with a ball."""

from ball_synthesis.hands.play import juggle_pattern
from ball_synthesis.play import load_library, perform

__all__ = ["juggle_pattern", "load_library", "perform"]
