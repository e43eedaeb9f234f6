"""Our scenes, for the entry point group `ball.scenes`."""

from pathlib import Path

FOLDER = Path(__file__).parent / "scenes"

DRIBBLE = FOLDER / "dribble.yaml"
HANDS = FOLDER / "hands.yaml"
JUGGLE = FOLDER / "juggle.yaml"
MIRROR = FOLDER / "mirror.yaml"
PASSING = FOLDER / "passing.yaml"
PLAY = FOLDER / "play.yaml"
PUPPET = FOLDER / "puppet.yaml"
RALLY = FOLDER / "rally.yaml"
REPLAY = FOLDER / "replay.yaml"
RIVAL = FOLDER / "rival.yaml"
SPAR = FOLDER / "spar.yaml"
TOUCH = FOLDER / "touch.yaml"
WALK = FOLDER / "walk.yaml"
