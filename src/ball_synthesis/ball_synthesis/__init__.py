"""Our skills, and the generated takes that they start from. A skill is reached by name, through a scene."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Stoop", "juggle_pattern", "load_library", "perform", "standing_take"]

# The launchers import this package for its scenes and declarations, and should not wait for the skills to load.
if TYPE_CHECKING:
    from ball_synthesis.mime.standing import standing_take
    from ball_synthesis.performing import perform
    from ball_synthesis.skills.clips.loading import load_library
    from ball_synthesis.skills.hands.patterns import juggle_pattern
    from ball_synthesis.skills.stooping import Stoop
else:
    _MODULES = {
        "standing_take": "ball_synthesis.mime.standing",
        "perform": "ball_synthesis.performing",
        "load_library": "ball_synthesis.skills.clips.loading",
        "juggle_pattern": "ball_synthesis.skills.hands.patterns",
        "Stoop": "ball_synthesis.skills.stooping",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)
