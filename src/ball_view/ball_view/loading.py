"""Making a body takes a while, so a live node does that beside its work, and draws capsules meanwhile.

What only that work needs is imported there too, so that no node starts later for it.
"""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from ball_motion.appearance import Appearance
from ball_motion.errors import BallError
from ball_motion.skeleton import JOINTS, Skeleton
from ball_motion.skin import Skin

Value = TypeVar("Value")

_ONE_AT_A_TIME = threading.Lock()
"""Players share the body's data, which the first of them reads and caches."""


def skin_for(skeleton: Skeleton, appearance: Appearance) -> Skin | None:
    """Return a player's skin, or None for the figure of capsules, which each viewer has a cheaper way to draw."""
    from ball_view.figures import figure_for

    skin = figure_for(skeleton, appearance.number, build=appearance.build, character=appearance.character)
    return skin if appearance.character or skin.names != JOINTS else None


class Loading(Generic[Value]):
    """What `make` gives for a skeleton, made in a thread. `warn` is told why, if that raises BallError."""

    def __init__(self, make: Callable[[Skeleton], Value | None], warn: Callable[[str], None]) -> None:
        self._make = make
        self._warn = warn
        self._last_asked: Skeleton | None = None
        self._thread: threading.Thread | None = None
        self._made: tuple[Skeleton | None, Value | None] = None, None

    def value(self, skeleton: Skeleton) -> Value | None:
        """Return it if it is ready. The work begins at the second call in a row with one skeleton.

        So poses whose bones change length in every frame start none.
        """
        is_busy = self._thread is not None and self._thread.is_alive()
        made_for, value = self._made
        if skeleton is made_for:
            return value
        if skeleton is self._last_asked and not is_busy:
            self._thread = threading.Thread(target=self._load, args=[skeleton], daemon=True)
            self._thread.start()
        self._last_asked = skeleton
        return None

    def _load(self, skeleton: Skeleton) -> None:
        value = None
        try:
            with _ONE_AT_A_TIME:
                value = self._make(skeleton)
        except BallError as error:
            self._warn(f"the body is drawn as capsules: {error}")
        finally:
            self._made = skeleton, value  # A failure is not tried again.
