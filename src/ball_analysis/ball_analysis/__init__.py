"""Contacts and clips, found in motion captured without a ball, and gestures, found in a sensor's signal."""

from ball_analysis.analysis import Analysis, analyze
from ball_analysis.gestures.model import GestureModel, Recognition, load_gestures, train_gestures
from ball_analysis.gestures.stroke import Stroke
from ball_analysis.inference import infer
from ball_analysis.touches import Touch

__all__ = [
    "Analysis",
    "GestureModel",
    "Recognition",
    "Stroke",
    "Touch",
    "analyze",
    "infer",
    "load_gestures",
    "train_gestures",
]
