"""Meshes on a floor, under a sun, and the picture that a camera takes of them.

Embree finds what each ray meets. This file chooses the rays, and lights what they meet.
Vectors of many rays are (3, n), which numpy works through faster than (n, 3).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageFilter

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_view.backdrop import backdrop
from ball_view.camera import NEAREST_DEPTH, Camera, Size
from ball_view.embree import Hits, RayScene
from ball_view.looks import GAMMA, Colour

SAMPLES = np.array([[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]], np.float32)
"""Where a pixel's rays pass through it. A rotated grid smooths edges that are nearly level or upright best."""
BLOCK = 4
"""Pixels each way. Rays are cast only through the blocks that a triangle may touch."""
BATCH = 4096
"""Pixels that are drawn at once, so that their rays stay in the processor's cache."""
MOST_LAYERS = 8
"""How many surfaces a ray goes through, where they are glass or cut out by a texture."""
LAYER_GAP = 1e-4
"""Metres that a ray skips, so as not to meet the same surface again."""

SUN_ASIDE = 0.85
SUN_ELEVATION = 0.9
"""Radians. The sun is to the camera's right and high, as a portrait's key light is."""
SUN_WIDTH = 0.06
"""Radians. Each of a pixel's rays is lit from its own place on the sun, which softens the shadows on a body."""
# Shares of a surface's colour in linear light: from below and from above, from the sun, and from the camera.
FLOOR_LIGHT = 0.12
SKY_LIGHT = 0.3
SUN_LIGHT = 0.62
CAMERA_LIGHT = 0.24
SHEEN = 0.1
"""The white that the sun's highlight adds."""
SHEEN_SHARPNESS = 24
SHADOW_LIFT = 0.006
"""Metres off a surface at which its ray to the sun starts. Its flat triangles would otherwise shade each other."""

SHADOW_COLOUR = (40, 50, 66)
SHADOW_OPACITY = 0.36
CONTACT_HEIGHT = 0.05
CONTACT_OPACITY = 0.22
"""The floor is darker still where something is within so many metres above it, so that a foot is seen to stand."""
SHADOW_ROWS = 270
"""The floor's shadows are soft, so they are found in a picture that is at most this high, and enlarged."""
SHADOW_BLUR = 0.005
"""In picture heights."""


@dataclass(frozen=True, eq=False)
class Mesh:
    """`faces` (m, 3) of `count` vertices, which `Studio.place` puts somewhere.

    A `paint` replaces the colour and opacity. It is given the `coordinates` (count, k), interpolated to the points
    that are seen as (n, k), and returns their red, green, blue and opacity (n, 4), from 0 to 1.
    """

    count: int
    faces: Array
    colour: Colour
    opacity: float = 1.0
    casts_shadow: bool = True
    coordinates: Array | None = None
    paint: Callable[[Array], Array] | None = None


class Studio:
    """Each mesh is hidden until it is placed. The sun is set for a camera at `azimuth`, and stays there."""

    def __init__(self, meshes: Sequence[Mesh], azimuth: float) -> None:
        self._meshes = list(meshes)
        self._numbers = {mesh: number for number, mesh in enumerate(meshes)}
        self._first_vertices = np.cumsum([0, *(mesh.count for mesh in meshes)])
        self._first_faces = np.cumsum([0, *(len(mesh.faces) for mesh in meshes)])
        faces = [mesh.faces + first for mesh, first in zip(meshes, self._first_vertices)]
        self._corners = np.ascontiguousarray(np.concatenate(faces).T, np.intp)
        self._scene = RayScene(self._first_vertices[-1], faces)
        self._normals = np.zeros((3, self._first_vertices[-1]), np.float32)
        self._colours = np.array([[*mesh.colour, mesh.opacity] for mesh in meshes], np.float32).T.copy()
        self._is_shown = np.zeros(len(meshes), bool)
        sun_axes = Camera(np.zeros(3), 1.0, azimuth + SUN_ASIDE, SUN_ELEVATION).basis.astype(np.float32)
        self._sun = -sun_axes[2]
        self._sun_samples = (self._sun + SUN_WIDTH * (SAMPLES - 0.5) @ sun_axes[:2]).T
        for mesh in meshes:
            self.hide(mesh)

    def place(self, mesh: Mesh, vertices: Array, normals: Array) -> None:
        """Move a mesh. Its `vertices` and `normals` are (count, 3), in the world."""
        number = self._numbers[mesh]
        own = slice(*self._first_vertices[number : number + 2])
        self._scene.vertices[own] = vertices
        self._normals[:, own] = normals.T
        self._scene.update(number, is_seen=True, casts_shadow=mesh.casts_shadow)
        self._is_shown[number] = True

    def hide(self, mesh: Mesh) -> None:
        self._scene.update(self._numbers[mesh], is_seen=False, casts_shadow=False)
        self._is_shown[self._numbers[mesh]] = False

    def picture(self, camera: Camera, size: Size) -> Image.Image:
        self._scene.commit()
        corners = self._corners
        if not self._is_shown.all():
            corners = corners.compress(np.repeat(self._is_shown, np.diff(self._first_faces)), axis=1)
        floor = Image.fromarray(backdrop(camera, size))
        self._shade_floor(floor, camera, corners)
        pixels = np.array(floor)
        all_rows, all_columns = _touched_pixels(self._scene.vertices, corners, camera, size)
        for start in range(0, len(all_rows), BATCH):
            rows = all_rows[start : start + BATCH]
            columns = all_columns[start : start + BATCH]
            x = (columns.astype(np.float32)[:, None] + SAMPLES[:, 0]).ravel()
            y = (rows.astype(np.float32)[:, None] + SAMPLES[:, 1]).ravel()
            seen = self._trace(camera, camera.rays(x, y, size))
            mean = seen.reshape(4, -1, len(SAMPLES)) @ np.full(len(SAMPLES), 1 / len(SAMPLES), np.float32)
            pixels[rows, columns] = (255 * mean[:3] + (1 - mean[3]) * pixels[rows, columns].T + 0.5).T
        return Image.fromarray(pixels)

    def _shade_floor(self, floor: Image.Image, camera: Camera, corners: Array) -> None:
        step = -(-floor.height // SHADOW_ROWS)
        small = -(-floor.width // step), -(-floor.height // step)
        vertices = self._scene.vertices
        shadows = vertices - vertices[:, 2:] * (self._sun / self._sun[2])
        rows, columns = _touched_pixels(shadows, corners, camera, floor.size, step)
        rays = camera.rays((columns + 0.5) * step, (rows + 0.5) * step, floor.size)
        points = camera.eye[:, None] + rays * _floor_distances(camera, rays)
        mask = np.zeros(small[::-1], np.uint8)
        is_shaded = self._scene.is_blocked(points, self._sun[:, None])
        is_covered = self._scene.is_blocked(points, rot.UP[:, None], CONTACT_HEIGHT)
        mask[rows, columns] = 255 * (SHADOW_OPACITY * is_shaded + CONTACT_OPACITY * is_covered)
        soft = Image.fromarray(mask).filter(ImageFilter.GaussianBlur(SHADOW_BLUR * len(mask)))
        if box := soft.getbbox():
            left, top, right, bottom = (step * edge for edge in box)
            enlarged = soft.resize((right - left, bottom - top), Image.Resampling.BICUBIC, box)
            floor.paste(SHADOW_COLOUR, (left, top, right, bottom), enlarged)

    def _trace(self, camera: Camera, directions: Array) -> Array:
        """What the rays see in front of the floor: red, green and blue times opacity, and opacity, as (4, n)."""
        eye = camera.eye.astype(np.float32)[:, None]
        seen = np.zeros((4, directions.shape[1]), np.float32)
        rays = np.arange(directions.shape[1])
        near = np.array([NEAREST_DEPTH])
        for layer in range(MOST_LAYERS):
            hits = self._scene.nearest(eye, directions, near, _floor_distances(camera, directions))
            rays = rays[hits.rays]
            directions = directions.take(hits.rays, axis=1)
            colours = self._lit(hits, eye + directions * hits.distances, rays % len(SAMPLES), camera)
            colours[:3] *= colours[3]
            if layer:
                colours = seen[:, rays] + (1 - seen[3, rays]) * colours
            for channel, values in zip(seen, colours):
                channel[rays] = values
            goes_on = np.flatnonzero(colours[3] < 0.99)
            if not len(goes_on):
                break
            rays = rays[goes_on]
            directions = directions[:, goes_on]
            near = hits.distances[goes_on] + LAYER_GAP
        return seen

    def _lit(self, hits: Hits, points: Array, samples: Array, camera: Camera) -> Array:
        """The red, green, blue and opacity (4, n) of the points that were hit, each by one of the SAMPLES."""
        corners = self._corners.take(self._first_faces[hits.meshes] + hits.faces, axis=1)
        weights = np.stack([1 - hits.u - hits.v, hits.u, hits.v])
        normals = np.einsum("icn,cn->in", self._normals.take(corners, axis=1), weights)
        normals /= np.sqrt(np.einsum("in,in->n", normals, normals)) + 1e-12
        to_camera = -camera.basis[2].astype(np.float32)
        facing = to_camera @ normals
        normals *= np.where(facing < -0.3, np.float32(-1), np.float32(1))  # The inside of a sleeve, or of a hair card.

        sunlight = np.maximum(self._sun @ normals, 0)
        sunny = np.flatnonzero(sunlight)
        lifted = (points + SHADOW_LIFT * normals).take(sunny, axis=1)
        is_shaded = self._scene.is_blocked(lifted, self._sun_samples.take(samples[sunny], axis=1))
        sunlight[sunny[is_shaded]] = 0
        ambient = FLOOR_LIGHT + (SKY_LIGHT - FLOOR_LIGHT) * (normals[2] + 1) / 2
        light = ambient + SUN_LIGHT * sunlight + CAMERA_LIGHT * abs(facing)
        halfway = rot.unit(self._sun + to_camera).astype(np.float32)
        highlight = SHEEN * sunlight * np.maximum(halfway @ normals, 0.1) ** SHEEN_SHARPNESS

        colours = self._painted(hits, corners, weights)
        colours[:3] = np.minimum(colours[:3] * light ** (1 / GAMMA) + highlight, 1)
        return colours

    def _painted(self, hits: Hits, corners: Array, weights: Array) -> Array:
        colours = self._colours.take(hits.meshes, axis=1)
        for number in np.flatnonzero(np.bincount(hits.meshes)):
            mesh = self._meshes[number]
            if mesh.paint and mesh.coordinates is not None:
                own = np.flatnonzero(hits.meshes == number)
                at_corners = mesh.coordinates.take(corners[:, own] - self._first_vertices[number], axis=0)
                colours[:, own] = mesh.paint(np.einsum("cnk,cn->nk", at_corners, weights[:, own])).T
        return colours


def _floor_distances(camera: Camera, directions: Array) -> Array:
    """How many of its lengths each ray goes to the floor. One that rises goes far enough to miss everything."""
    return abs(float(camera.eye[2])) / np.maximum(-directions[2], 1e-6)


def _touched_pixels(vertices: Array, corners: Array, camera: Camera, size: Size, step: int = 1) -> tuple[Array, Array]:
    """The rows and columns of every block that a triangle's box touches, in pixels that are `step` times as large."""
    x, y, depths = camera.project(vertices, size)
    width, height = (-(-side // step) for side in size)
    blocks_wide = -(-width // BLOCK)
    blocks_high = -(-height // BLOCK)
    is_ahead = depths > NEAREST_DEPTH
    if not is_ahead.all():
        corners = corners.compress(is_ahead[corners].any(axis=0), axis=1)

    def extent(pixels: Array, count: int) -> tuple[Array, Array]:
        blocks = np.floor(np.clip(np.nan_to_num(pixels) / (BLOCK * step), -1, count)).astype(np.int16).take(corners)
        return blocks.min(axis=0).clip(0).astype(np.intp), (blocks.max(axis=0) + 1).clip(0, count).astype(np.intp)

    left, right = extent(x, blocks_wide)
    top, bottom = extent(y, blocks_high)
    # Each box adds 1 and -1 at its corners, so that the running sums count the boxes over each block.
    shape = blocks_high + 1, blocks_wide + 1

    def marks(rows: Array, columns: Array) -> Array:
        return np.bincount(rows * shape[1] + columns, minlength=shape[0] * shape[1]).reshape(shape)

    changes = marks(top, left) - marks(top, right) - marks(bottom, left) + marks(bottom, right)
    block_rows, block_columns = np.nonzero(changes.cumsum(axis=0).cumsum(axis=1))
    down, across = np.divmod(np.arange(BLOCK**2), BLOCK)
    rows = (BLOCK * block_rows[:, None] + down).ravel()
    columns = (BLOCK * block_columns[:, None] + across).ravel()
    is_inside = (rows < height) & (columns < width)
    return rows[is_inside], columns[is_inside]
