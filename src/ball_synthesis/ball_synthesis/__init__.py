"""Our skills, and the generated takes that they start from. A skill is reached by name, through a scene."""

from ball_synthesis.mime.standing import standing_take
from ball_synthesis.performing import perform
from ball_synthesis.skills.clips.loading import load_library
from ball_synthesis.skills.hands.patterns import juggle_pattern
from ball_synthesis.skills.stooping import Stoop

__all__ = ["Stoop", "juggle_pattern", "load_library", "perform", "standing_take"]
