"""Where in its box a single arm can toss a ball.

A ball leaves a cup only if the cup brakes faster than gravity. An arm can do that near the height of its shoulder,
where the shoulder and the elbow both move the tool straight down. Higher up, one of them mostly swings it sideways.
"""

from copy import copy, deepcopy

import numpy as np

from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_robots.single_arm import WALL_MARGIN, SingleArm

STROKE_LENGTH = 0.1
"""Metres over which the tool speeds up under the place of release. It brakes over about as many above that place."""
LEAST_BRAKING = 1.2 * GRAVITY
"""m/s^2. An arm that has less could not open a gap under the ball that anyone would see."""
DISTANCES_TRIED, HEIGHTS_TRIED = 3, 8
"""The grid of the search. Each place costs some milliseconds as the arm is loaded."""
SIDE_MARGIN = 0.1
"""Metres from the box's front and back. Nearer than this, their guards would slow the tool."""
REACHED = 0.01
"""Metres. A tool that settles further from a place cannot be there."""


def find_toss_place(arm: SingleArm) -> Array | None:
    """Return the place of release (3,) above which the tool brakes best, or None if the arm cannot toss."""
    low, high = arm.workspace
    room = np.array([SIDE_MARGIN, 0, STROKE_LENGTH + WALL_MARGIN])
    if (high - low < 2 * room).any():
        return None
    distances = np.linspace(low[0] + room[0], high[0] - room[0], DISTANCES_TRIED)
    heights = np.linspace(low[2] + room[2], high[2] - room[2], HEIGHTS_TRIED)
    middle = (low[1] + high[1]) / 2
    places = [np.array([distance, middle, height]) for distance in distances for height in heights]

    trial = copy(arm)
    trial.solver = deepcopy(arm.solver)
    trial.reset()
    brakings = [_braking_at(trial, place + rot.UP * STROKE_LENGTH / 2) for place in places]
    best = int(np.argmax(brakings))
    return places[best] if brakings[best] >= LEAST_BRAKING else None


def _braking_at(arm: SingleArm, position: Array) -> float:
    """Put the tool there, and return the most m/s^2 that the joints can give it straight up or down."""
    from scipy.optimize import linprog  # It is slow to import, and a humanoid never needs it.

    arm.target = position
    arm.settle()
    if rot.norm(arm.tool_position - position) > REACHED:
        return 0.0
    (linear, *_), _ = arm.solver.jacobians()
    bounds = np.outer(arm.solver.acceleration, [-1, 1])
    result = linprog(linear[2], A_eq=linear[:2], b_eq=np.zeros(2), bounds=bounds)
    return -float(result.fun) if result.success else 0.0
