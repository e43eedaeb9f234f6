"""This package's nodes, for the entry point group `ball.nodes`."""

from ball_analysis import load_gestures
from ball_character import Argument, LaunchContext, NodeDeclaration

GESTURES = Argument(
    "gestures",
    "",
    "A model from `ball gestures train`. Empty for the twenty that are shipped",
    is_file=True,
    per_player=True,
)


def _check_model(launch: LaunchContext) -> None:
    if GESTURES.name in launch.values:
        load_gestures(launch.values[GESTURES.name])


RECOGNIZER = NodeDeclaration(
    "ball_analysis.nodes.recognizer:Recognizer", niceness=5, arguments=(GESTURES,), check=_check_model, per_player=True
)
MUSCLES = NodeDeclaration("ball_analysis.nodes.muscles:MuscleEstimator", niceness=8, per_player=True)
