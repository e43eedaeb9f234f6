"""Triangle meshes of simple shapes, as vertices (n, 3) and faces (m, 3)."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array

Mesh = tuple[Array, Array]

SOLID_SIDES = 32
"""How many faces go round a prop."""


def lathe(radii: Array, heights: Array, sides: int) -> Mesh:
    """A profile, from bottom to top, spun about z."""
    rings = np.exp(2j * np.pi * np.arange(sides) / sides) * radii[:, None]
    vertices = np.stack([rings.real, rings.imag, np.broadcast_to(heights[:, None], rings.shape)], axis=-1)
    indices = np.arange(len(radii) * sides).reshape(-1, sides)
    beside = np.roll(indices, -1, axis=1)
    # Each quadrilateral between two rings is two triangles.
    corners = [indices[:-1], beside[:-1], beside[1:], indices[:-1], beside[1:], indices[1:]]
    return vertices.reshape(-1, 3), np.stack(corners, axis=-1).reshape(-1, 3)


def sphere(sides: int) -> Mesh:
    """Return a sphere of radius 1."""
    latitudes = np.linspace(-np.pi / 2, np.pi / 2, sides // 2 + 1)
    return lathe(np.cos(latitudes), np.sin(latitudes), sides)


def tube(sides: int) -> Mesh:
    """Return a tube of radius 1, from z = 0 to 1, with open ends."""
    return lathe(np.ones(2), np.arange(2.0), sides)


def solid(shape: str) -> Mesh:
    """A closed `box`, `cylinder` along z or `sphere`, about the origin and 1 across along each axis."""
    if shape == "sphere":
        vertices, faces = sphere(SOLID_SIDES)
        return vertices / 2, faces
    radii = np.array([0.0, 0.5, 0.5, 0.0])
    heights = np.array([-0.5, -0.5, 0.5, 0.5])
    if shape == "cylinder":
        return lathe(radii, heights, SOLID_SIDES)
    # A cylinder of four sides is a box, whose corners lie on the axes until it is turned by 45 degrees.
    vertices, faces = lathe(radii, heights, 4)
    x, y, z = vertices.T
    return np.column_stack([x - y, x + y, z]), faces


def cone() -> Mesh:
    """It points up z, and is about the origin and 1 across along each axis."""
    return lathe(np.array([0.0, 0.5, 0.0]), np.array([-0.5, -0.5, 0.5]), SOLID_SIDES)


def capsule(start: Array, end: Array, radius: float, sides: int = 16) -> tuple[Array, Array, Array]:
    """Vertices, their normals, and faces."""
    quarter = np.linspace(0, np.pi / 2, sides // 4 + 1)
    latitudes = np.concatenate([quarter - np.pi / 2, quarter])
    normals, faces = lathe(np.cos(latitudes), np.sin(latitudes), sides)
    normals = rot.rotate(rot.between(rot.UP, end - start), normals)
    centres = np.repeat([start, end], len(normals) // 2, axis=0)
    return centres + radius * normals, normals, faces
