"""The generated takes of the court: a running dribble, a jump shot, a lay-up, passes and a catch.

Each starts at the origin, faces +x and is right-handed. They are mimed, with no ball, and are analysed as a user's take
is. The numbers are an animator's keys, set by eye beside captured play, in the terms of `poses`.
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from ball_motion.take import Take


def _made_by(module: str, function: str) -> Take:
    """Its module is imported only now, since every scene lists these takes and few play them."""
    take: Take = getattr(import_module(f"{__name__}.{module}"), function)()
    return take


COURT_TAKES: dict[str, Callable[[], Take]] = {
    "builtin:running_dribble": partial(_made_by, "keying", "dribble_take"),
    "builtin:jump_shot": partial(_made_by, "shots", "jump_shot_take"),
    "builtin:layup": partial(_made_by, "shots", "lay_up_take"),
    "builtin:chest_pass": partial(_made_by, "passes", "pass_take"),
    "builtin:bounce_pass": partial(_made_by, "passes", "bounce_pass_take"),
    "builtin:catch": partial(_made_by, "passes", "catch_take"),
}
