"""Which body is drawn for a player: the user's character, the athlete, or a figure of capsules."""

from dataclasses import replace
from functools import lru_cache
from os import PathLike

import numpy as np

from ball_motion import rotations as rot
from ball_motion.athlete import builds
from ball_motion.athlete.skinning import NoAthleteError, athlete
from ball_motion.body import body_of
from ball_motion.errors import UnknownNameError
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, PARENTS, Skeleton
from ball_motion.skin import Part, Skin
from ball_motion.take import Take
from ball_view import looks, meshes
from ball_view.figure_parts import muscle_parts, rigid_parts

__all__ = ["BUILDS", "capsule_figure", "figure_for", "muscle_parts", "rigid_parts"]

BUILDS = tuple(builds.BUILDS)
"""Players have these in turn, unless they are given one."""


def figure_for(
    skeleton: Skeleton, number: int = 0, *, build: str = "", character: str | PathLike[str] | None = None
) -> Skin:
    """Return the body of the player in this place among the players.

    That is the `character` in a file, if one is given. Otherwise it is the athlete in the player's colours, whose
    `build` is `man` or `woman`. Without the athlete's data it is the figure of capsules.
    """
    if character:
        from ball_motion.characters import read_character

        return read_character(character).skin
    return _own_figure(skeleton, number, build)


@lru_cache(maxsize=64)
def _own_figure(skeleton: Skeleton, number: int, build: str) -> Skin:
    if build and build not in BUILDS:
        raise UnknownNameError("build", build, BUILDS)
    try:
        skin = athlete(skeleton, build or BUILDS[number % len(BUILDS)])
        colours = looks.athlete_colours(number)
    except NoAthleteError:  # `ball doctor` says why.
        skin = capsule_figure(skeleton)
        colours = looks.kit(number)
    return replace(skin, parts=tuple(replace(part, colour=colours[part.material]) for part in skin.parts))


def capsule_figure(skeleton: Skeleton) -> Skin:
    """Return the capsules that a ball touches, in the first player's colours. Its bones are JOINTS."""
    materials = dict.fromkeys(body_of(skeleton).materials)
    parts = tuple(_capsules(skeleton, material) for material in materials)
    parents = (-1, *PARENTS[1:].tolist())
    return Skin(JOINTS, parents, skeleton.rest_positions, np.tile(rot.IDENTITY, (len(JOINTS), 1)), parts, _joints)


def _joints(take: Take, fingers: Array | None = None) -> tuple[Array, Array]:
    return take.positions(), take.rotations


def _capsules(skeleton: Skeleton, material: str) -> Part:
    body = body_of(skeleton)
    own = np.flatnonzero(np.array(body.materials) == material)
    ends = skeleton.rest_positions[body.joints[own], None] + body.ends[own]
    shapes = [meshes.capsule(start, end, radius) for (start, end), radius in zip(ends, body.radii[own])]
    vertices, normals, faces = map(np.array, zip(*shapes))
    each = vertices.shape[1]
    first = np.tile([1, 0, 0, 0], (len(own) * each, 1))  # Every vertex follows one joint.
    return Part(
        material,
        vertices.reshape(-1, 3),
        normals.reshape(-1, 3),
        faces=(faces + each * np.arange(len(own))[:, None, None]).reshape(-1, 3),
        bones=first * body.joints[own].repeat(each)[:, None],
        weights=first.astype(float),
        colour=looks.kit(0)[material],
    )
