"""Where a page's camera stands to show all the players, and the goal or hoop that they play toward."""

from cmath import phase
from collections.abc import Collection, Sequence

import numpy as np

from ball_motion.props import GOAL, StageProp
from ball_motion.rotations import Array
from ball_motion.take import on_floor
from ball_view.framing import FILLED_SHARE, nearest_eye
from ball_view.play_camera import ASIDE, BALL_FOR, oblique_camera, room_for_player, room_for_prop
from ball_view.web.lens import FIELD_OF_VIEW

GOAL_ASIDE = 0.3
"""Radians between the view and the line to a goal. From further aside, the players would have to be smaller."""
FURTHEST_TARGET = 30.0
"""Metres from the players. A goal or hoop that is further would make specks of them."""


def target_of(pelvises: Array, props: Sequence[StageProp], ball_kinds: Collection[str]) -> StageProp | None:
    """Return the goal or hoop that is nearest to the players, whose `pelvises` are (players, 3).

    One for the kinds of ball that there are comes first.
    """
    middle = complex(on_floor(pelvises).mean())
    near = [prop for prop in props if prop.kind in BALL_FOR and abs(prop.place - middle) < FURTHEST_TARGET]
    targets = [prop for prop in near if BALL_FOR[prop.kind] in ball_kinds] or near
    return min(targets, key=lambda prop: abs(prop.place - middle), default=None)


def subjects(pelvises: Array, target: StageProp | None) -> Array:
    """Return the points (n, 3) that must be in view."""
    return np.concatenate([*map(room_for_player, pelvises), *([room_for_prop(target)] if target else [])])


def first_direction(pelvises: Array, target: StageProp | None) -> Array:
    """Return the unit vector along which a camera looks until its user turns it."""
    if target:
        line = phase(target.place - on_floor(pelvises).mean())
    else:
        line = phase(complex(on_floor(pelvises[-1] - pelvises[0])))
    return oblique_camera(line, GOAL_ASIDE if target and target.kind == GOAL else ASIDE).basis[2]


def view_of_all(points: Array, direction: Array, aspect: float) -> Array:
    """Return the nearest camera's position and aim (2, 3) that has the `points` in view.

    `aspect` is the view's width over its height.
    """
    slope = FILLED_SHARE * np.tan(FIELD_OF_VIEW / 2)
    position, depth = nearest_eye(points, direction, slope * aspect, slope)
    return np.array([position, position + direction * depth])
