"""Bringing the athlete's surface onto the capsules, where balls are played.

The motion is made for the capsules. So a ball is laid against them at each place below, and the surface nearby is
moved smoothly until it touches that ball.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.athlete.anatomy import Anatomy
from ball_motion.athlete.bones import share_of
from ball_motion.athlete.kit import Pieces
from ball_motion.body import part_of
from ball_motion.performance import BALL_RADII
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDES, Skeleton

ROUNDS = 3
LEAST_SHARE = 0.3
"""Only flesh that follows a spot's joint by this much can touch its ball: the chin is not the chest."""
RADIUS = BALL_RADII["football"]


class Spot(NamedTuple):
    """A football comes to `aim` from `direction`, both in a joint's frame. It moves flesh within `reach` metres.

    The body is fuller than its capsules, so the ball is left pressing in by `give` metres, which changes it less.
    """

    joint: str
    aim: tuple[float, float, float]
    direction: tuple[float, float, float]
    reach: float
    give: float = 0.003


SPOTS = (
    Spot("head", (0.015, 0, 0.104), (0.78, 0, 0.62), reach=0.07),
    Spot("head", (0.015, 0, 0.104), (0.2, 0, 1), reach=0.07),
    Spot("head", (0.025, 0, 0.035), (0.8, 0, -0.6), reach=0.06, give=0.006),  # A chested ball is at the chin.
    Spot("chest", (0, 0, 0.13), (0.9, 0, 0.42), reach=0.09),
    *(Spot(f"{side}_hip", (0, 0, z), (1, 0, 0), reach=0.09) for side in SIDES for z in (-0.35, -0.41)),
)


def onto_capsules(pieces: Pieces, anatomy: Anatomy) -> Pieces:
    centres, directions = np.array([_laid_ball(spot, anatomy) for spot in SPOTS]).swapaxes(0, 1)
    touches = centres - RADIUS * directions
    vertices = np.concatenate([sheet.vertices for _, sheet in pieces])
    gives = np.array([spot.give for spot in SPOTS])
    reaches = np.array([spot.reach for spot in SPOTS])
    pulls = np.exp(-_squared_distances(vertices, touches) / reaches**2)
    pulls /= np.maximum(pulls.sum(axis=1, keepdims=True), 1)
    weights = np.concatenate([sheet.weights for _, sheet in pieces])
    is_own = np.column_stack([share_of(weights, spot.joint) > LEAST_SHARE for spot in SPOTS])
    for _ in range(ROUNDS):
        nearest = _squared_distances(vertices, centres).min(axis=0, where=is_own, initial=np.inf)
        gaps = np.sqrt(nearest) - RADIUS + gives
        vertices = vertices + pulls @ (gaps[:, None] * directions)
    own = np.split(vertices, np.cumsum([len(sheet.vertices) for _, sheet in pieces]))
    return [(material, replace(sheet, vertices=moved)) for (material, sheet), moved in zip(pieces, own)]


def _squared_distances(points: Array, others: Array) -> Array:
    return rot.dot(points, points)[:, None] - 2 * points @ others.T + rot.dot(others, others)


def _laid_ball(spot: Spot, anatomy: Anatomy) -> tuple[Array, Array]:
    """Return the centre of the ball where it meets the joint's capsules, and the direction that it came from."""
    joint = INDEX[spot.joint]
    capsules = part_of(Skeleton.standard(), (joint,))
    direction = rot.unit(np.array(spot.direction, float))
    path = np.array(spot.aim) + np.outer(np.arange(0, 0.3, 0.0005), direction)
    gaps, _ = capsules.gaps(capsules.ends, path)
    centre = path[np.argmax(gaps.min(axis=1) > RADIUS)]
    rotation = anatomy.rotations[joint]
    return anatomy.positions[joint] + rot.rotate(rotation, centre), rot.rotate(rotation, direction)
