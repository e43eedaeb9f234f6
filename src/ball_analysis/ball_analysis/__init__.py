"""Contacts and clips, found in motion captured without a ball."""

from ball_analysis.analysis import Analysis, analyze
from ball_analysis.inference import infer
from ball_analysis.touches import Touch

__all__ = ["Analysis", "Touch", "analyze", "infer"]
