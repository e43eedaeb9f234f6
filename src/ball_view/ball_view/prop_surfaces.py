"""What is drawn for a prop, as triangles and colours. Films, GLB files and both viewers all show these."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ball_motion import rotations as rot
from ball_motion.held import Prop
from ball_motion.props import BOX, CAPSULE, NET, Solid, StageProp, solids_of
from ball_motion.rotations import Array
from ball_motion.take import from_floor
from ball_view import meshes
from ball_view.looks import Colour

STRAND_RADIUS = 0.008
"""Metres. A net's cords are drawn thicker than they are, so that they show from across the pitch."""
STRAND_SIDES = 4
POST_SIDES = 12


@dataclass(frozen=True, eq=False)
class Surface:
    """Triangles of one colour: `vertices` (n, 3) in metres, and `faces` (m, 3) that run anticlockwise from outside."""

    vertices: Array
    faces: Array
    colour: Colour
    opacity: float = 1.0

    def placed(self, position: Array, rotation: Array) -> "Surface":
        return replace(self, vertices=position + rot.rotate(rotation, self.vertices))


@cache
def surfaces_of(kind: str) -> tuple[Surface, ...]:
    """Return those of a goal, a hoop or a cone in its own frame, with any that is seen through last."""
    parts: dict[tuple[float, Colour], list[meshes.Mesh]] = defaultdict(list)
    for solid in solids_of(kind):
        opacity = 1.0 if solid.material == NET else solid.opacity  # A net is seen through between its strands.
        parts[opacity, solid.colour] += _meshes(solid)
    return tuple(
        Surface(*_joined(parts[opacity, colour]), colour, opacity) for opacity, colour in sorted(parts, reverse=True)
    )


def pose_of(prop: StageProp) -> tuple[Array, Array]:
    """Return the position and rotation of its own frame in the world."""
    return from_floor(prop.place), rot.from_rotvec(rot.UP * prop.heading)


def standing_surfaces(prop: StageProp) -> list[Surface]:
    """Return its surfaces in the world."""
    return [surface.placed(*pose_of(prop)) for surface in surfaces_of(prop.kind)]


def held_surface(prop: Prop) -> Surface:
    """Return that of a thing in the hand, in its own frame."""
    vertices, faces = meshes.solid(prop.shape)
    return Surface(*_joined([(vertices * prop.size, faces)]), prop.colour)


def _meshes(solid: Solid) -> Iterator[meshes.Mesh]:
    if solid.material == NET:
        lines = solid.strands() if solid.shape == BOX else [solid.ends]
        yield from (_strand(start, end) for start, end in lines)
    elif solid.shape == CAPSULE:
        start, end = solid.ends
        vertices, _, faces = meshes.capsule(start, end, solid.radius, POST_SIDES)
        yield vertices, faces
    else:
        vertices, faces = meshes.solid(BOX) if solid.shape == BOX else meshes.cone()
        yield solid.position + rot.rotate(solid.rotation, vertices * solid.size), faces


def _strand(start: Array, end: Array) -> meshes.Mesh:
    vertices, faces = meshes.tube(STRAND_SIDES)
    size = [STRAND_RADIUS, STRAND_RADIUS, rot.norm(end - start)]
    return start + rot.rotate(rot.between(rot.UP, end - start), vertices * size), faces


def _joined(parts: list[meshes.Mesh]) -> meshes.Mesh:
    """One mesh, without the triangles of no area that a lathe leaves on its axis."""
    starts = np.cumsum([0, *(len(vertices) for vertices, _ in parts)])
    vertices = np.concatenate([vertices for vertices, _ in parts])
    faces = np.concatenate([faces + start for (_, faces), start in zip(parts, starts)])
    first, second, third = np.moveaxis(vertices[faces], 1, 0)
    return vertices, faces[rot.norm(rot.cross(second - first, third - first)) > 1e-12]
