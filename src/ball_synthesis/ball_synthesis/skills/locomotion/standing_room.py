"""Where to stand by a ball that lies close to a prop, as one in a goal does. Places are x + iy, in metres."""

from dataclasses import replace

import numpy as np

from ball_character import Entry, WorldState
from ball_motion import rotations as rot
from ball_motion.take import from_floor
from ball_physics.prop_gaps import gaps_to

SIDES = 24
"""A ball is tried from this many."""
WANTED_ROOM = 0.55
"""Metres from the pelvis to a prop."""
FOLLOW_THROUGH = 0.35
"""Metres beyond the ball that a foot or a hand goes."""
MEASURED_HEIGHT = 0.1
LINE_SAMPLES = 12
THINNEST_GAP = 0.05
"""Metres. A line from the ball to the body that comes nearer to a prop goes through it."""
TOLERATED = 0.1
"""Metres that may be lacking. A body arrives only near its entry, and must not then be sent to another."""
METRES_A_RADIAN = 0.02
"""How much room a shorter way round the ball is worth."""


def with_room(entry: Entry, ball: complex, world: WorldState) -> Entry:
    """Return the entry, turned about the ball if a prop is in the way of the body or of its reach."""
    if not world.props or entry.place is None or entry.heading is None:
        return entry
    turns = np.linspace(-np.pi, np.pi, SIDES, endpoint=False)
    offsets = (entry.place - ball) * np.exp(1j * turns)
    lines = ball + np.outer(offsets, np.linspace(0, 1, LINE_SAMPLES))
    beyond = ball - FOLLOW_THROUGH * np.exp(1j * np.angle(offsets))
    places = np.column_stack([lines, beyond])
    points = from_floor(places.ravel()) + rot.UP * MEASURED_HEIGHT
    gaps = gaps_to(world.props.values(), points, WANTED_ROOM).reshape(places.shape)
    on_the_way, at_body, at_reach = gaps[:, :-1], gaps[:, -2], gaps[:, -1]
    is_cut_off = on_the_way.min(axis=1) < on_the_way[:, 0].clip(max=THINNEST_GAP)
    lacks = (WANTED_ROOM - at_body) + (WANTED_ROOM - at_reach) / 2 + np.where(is_cut_off, 1.0, 0.0)
    best = int((lacks + METRES_A_RADIAN * abs(turns)).argmin())
    if lacks[SIDES // 2] <= lacks[best] + TOLERATED:
        return entry
    return replace(entry, place=ball + complex(offsets[best]), heading=entry.heading + float(turns[best]))
