"""What lies behind everything in a picture: a tiled floor that fades into the sky."""

import numpy as np

from ball_motion.rotations import Array
from ball_view.camera import FOCAL_LENGTH, Camera, Size

SKY = np.array([0.93, 0.95, 0.98])
TILES = np.array([[0.83, 0.85, 0.85], [0.785, 0.81, 0.815]])
TILE_SIDE = 0.5
"""Metres."""
HAZE_SLOPES = 0.055, 0.24
"""The floor is all haze where it is seen at the first slope or less, and clear from the second."""
SHADES = 17
"""How many steps lead from one tile's colour to the other's, at an edge."""


def backdrop(camera: Camera, size: Size) -> Array:
    """Return its pixels, (height, width, 3) bytes.

    The camera is not rolled, so each row of pixels sees a straight line on the floor, at one depth.
    """
    width, height = size
    focal = FOCAL_LENGTH * height
    right, down, ahead = camera.basis
    rays = ahead + ((np.arange(height) + 0.5 - height / 2) / focal)[:, None] * down
    slopes = np.maximum(-rays[:, 2:], HAZE_SLOPES[0])
    depths = abs(camera.eye[2]) / slopes
    row_middles = (camera.eye + depths * rays) / TILE_SIDE
    steps_across = depths * right / focal / TILE_SIDE
    steps_down = depths * (down + rays * down[2] / slopes) / focal / TILE_SIDE
    footprints = abs(steps_across) + abs(steps_down) + 1e-6

    columns = np.arange(width, dtype=np.float32) + (0.5 - width / 2)
    chequer = np.ones((height, width), np.float32)
    for axis in (0, 1):
        middle, step, footprint = (
            each[:, [axis]].astype(np.float32) for each in (row_middles % 2, steps_across, footprints)
        )
        chequer *= _stripes(middle + step * columns, footprint)

    clear = np.clip((1 / HAZE_SLOPES[0] - 1 / slopes) / (1 / HAZE_SLOPES[0] - 1 / HAZE_SLOPES[1]), 0, 1) ** 2
    tiles = np.linspace(TILES[0], TILES[1], SHADES)
    palettes = (255 * (SKY + (tiles - SKY) * clear[..., None])).round().astype(np.uint8)
    shades = ((chequer + 1) * ((SHADES - 1) / 2) + 0.5).astype(np.int32)
    return palettes.reshape(-1, 3).take(shades + SHADES * np.arange(height, dtype=np.int32)[:, None], axis=0)


def _stripes(places: Array, footprints: Array) -> Array:
    """1 and -1 by turns, each for one unit, averaged over a pixel's footprint so that far tiles do not flicker."""
    phases = (places + 0.5) / 2
    to_edge = 0.5 - 2 * abs(phases - np.floor(phases) - 0.5)
    return np.clip(to_edge * (2 / footprints), -1, 1)
