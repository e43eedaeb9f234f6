"""Triangle meshes of round things, as vertices (n, 3) and faces (m, 3)."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import Array

Mesh = tuple[Array, Array]


def lathe(radii: Array, heights: Array, sides: int) -> Mesh:
    """A profile, from bottom to top, spun about z."""
    around = np.exp(2j * np.pi * np.arange(sides) / sides) * radii[:, None]
    vertices = np.stack([around.real, around.imag, np.broadcast_to(heights[:, None], around.shape)], axis=-1)
    here = np.arange(len(radii) * sides).reshape(-1, sides)
    beside = np.roll(here, -1, axis=1)
    corners = [here[:-1], beside[:-1], beside[1:], here[:-1], beside[1:], here[1:]]
    return vertices.reshape(-1, 3), np.stack(corners, axis=-1).reshape(-1, 3)


def sphere(sides: int) -> Mesh:
    """Of radius 1."""
    latitudes = np.linspace(-np.pi / 2, np.pi / 2, sides // 2 + 1)
    return lathe(np.cos(latitudes), np.sin(latitudes), sides)


def tube(sides: int) -> Mesh:
    """Of radius 1, from z = 0 to 1, with open ends."""
    return lathe(np.ones(2), np.arange(2.0), sides)


def capsule(start: Array, end: Array, radius: float, sides: int = 16) -> tuple[Array, Array, Array]:
    """Vertices, their normals, and faces."""
    quarter = np.linspace(0, np.pi / 2, sides // 4 + 1)
    latitudes = np.concatenate([quarter - np.pi / 2, quarter])
    normals, faces = lathe(np.cos(latitudes), np.sin(latitudes), sides)
    normals = rot.rotate(rot.between(rot.UP, end - start), normals)
    return np.repeat([start, end], len(normals) // 2, axis=0) + radius * normals, normals, faces
