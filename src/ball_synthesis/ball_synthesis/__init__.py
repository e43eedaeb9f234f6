"""Chains clips into endless play, with a ball."""

from ball_synthesis.play import load_library, perform

__all__ = ["load_library", "perform"]
