"""A camera, and the floor, shadows, capsules and meshes that it sees, with no display or GPU.

A capsule looks like a swept disc from anywhere, so each is drawn from its distance to a line on the
screen, which gives the depth and the normal at every pixel too.
"""

from copy import copy
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from ball_motion import rotations as rot
from ball_motion.performance import BallTrack
from ball_motion.rotations import Array
from ball_view.looks import TRAIL_COLOUR, ball_colours
from ball_view.prop_surfaces import Surface
from ball_view.triangles import nearest_triangles

SUN = rot.unit(np.array([0.45, 0.25, 0.86]))
SKY = np.array([0.93, 0.95, 0.98])
TILES = np.array([[0.80, 0.83, 0.80], [0.76, 0.79, 0.76]])
OVERSAMPLE = 2
FOCAL_LENGTH = 2.6
"""In picture heights. It is a mild telephoto, which keeps the body's proportions."""
NEAREST_DEPTH = 0.2
TRAIL_RADIUS = 0.006
SHADOW_STEP = 4
"""A shadow is soft, so it is drawn with one pixel for this many each way."""
SHADOW_COLOUR = (40, 50, 60)
SHADOW_OPACITY = 95
"""Out of 255."""
# Shares of a surface's colour: from all round, from the sun, and from the camera.
AMBIENT_LIGHT = 0.42
SUN_LIGHT = 0.42
CAMERA_LIGHT = 0.3


@dataclass(frozen=True)
class Camera:
    """Looks at `target` from `azimuth` (radians from +x), so that `span` metres fill the picture's height."""

    target: Array
    span: float
    azimuth: float = -0.7
    elevation: float = 0.2

    @property
    def basis(self) -> Array:
        """Its axes in the world, as rows: right, down and ahead."""
        back = rot.rotate(rot.from_euler("zy", np.array([self.azimuth, -self.elevation])), rot.FORWARD)
        right = rot.unit(rot.cross(rot.UP, back))
        return np.stack([right, rot.cross(right, back), -back])


class Canvas:
    """A picture in the making, OVERSAMPLE times as large as `size`. It begins as the bare floor."""

    def __init__(self, camera: Camera, size: tuple[int, int]) -> None:
        self.width = size[0] * OVERSAMPLE
        self.height = size[1] * OVERSAMPLE
        self.basis = camera.basis
        self.eye = camera.target - self.basis[2] * FOCAL_LENGTH * camera.span
        self.focal = FOCAL_LENGTH * self.height
        self.depth = np.full((self.height, self.width), np.inf, dtype=np.float32)
        self.colour = self._floor()

    def copy(self) -> "Canvas":
        """A still camera's floor need be drawn only once."""
        other = copy(self)
        other.depth = self.depth.copy()
        other.colour = self.colour.copy()
        return other

    def picture(self) -> Image.Image:
        return Image.fromarray(self.colour).reduce(OVERSAMPLE)

    def project(self, points: Array) -> Array:
        """Pixel x, pixel y and depth in metres."""
        local = (points - self.eye) @ self.basis.T
        local[..., 2] = np.maximum(local[..., 2], NEAREST_DEPTH)
        local[..., :2] = local[..., :2] * self.focal / local[..., 2:] + [self.width / 2, self.height / 2]
        return local

    def _floor(self) -> Array:
        across = ((np.arange(self.width) - self.width / 2) / self.focal).astype(np.float32)
        rays = self.basis[2] + ((np.arange(self.height) - self.height / 2) / self.focal)[:, None] * self.basis[1]
        far = self.eye[2] / np.maximum(-rays[:, 2:], 1e-4)
        x, y = (
            np.floor(
                2 * (self.eye[i] + far * rays[:, i, None]).astype(np.float32)
                + (2 * far * self.basis[0, i]).astype(np.float32) * across
            )
            for i in (0, 1)
        )
        haze = np.clip(far / (self.eye[2] * 14) - 0.25, 0, 1)[..., None]
        palette = (255 * (TILES * (1 - haze) + SKY * haze)).astype(np.uint8)
        return palette[np.arange(self.height)[:, None], (x + y).astype(np.int32) & 1]

    def shade_floor(self, axes: Array, radii: Array, *, triangles: Array | None = None) -> None:
        """Draw the shadows of capsules, and of `triangles` (n, 3, 3). It comes before anything else is drawn."""
        size = self.width // SHADOW_STEP, self.height // SHADOW_STEP
        shaded = np.zeros(size[::-1], dtype=np.uint8)
        if triangles is not None:
            corners = self.project(_on_floor(triangles)) / [SHADOW_STEP, SHADOW_STEP, 1]
            rows, columns, _, _ = nearest_triangles(corners.T, size)
            shaded[rows, columns] = SHADOW_OPACITY
        mask = Image.fromarray(shaded).copy()
        draw = ImageDraw.Draw(mask)
        angles = np.linspace(-np.pi / 2, np.pi / 2, 7)
        for (a, b), radius in zip(_on_floor(axes), radii):
            along = np.arctan2(*(b - a)[1::-1]) + np.concatenate([angles, angles + np.pi])
            outline = np.repeat([b, a], 7, axis=0) + radius * np.column_stack([np.cos(along), np.sin(along), 0 * along])
            draw.polygon((self.project(outline)[:, :2] / SHADOW_STEP).ravel().tolist(), fill=SHADOW_OPACITY)
        self._darken(mask.filter(ImageFilter.GaussianBlur(self.height / 900)))

    def _darken(self, mask: Image.Image) -> None:
        """Only within the box that the shadows reach, which is a small part of the picture."""
        if not (box := mask.getbbox()):
            return
        left, top, right, bottom = (SHADOW_STEP * edge for edge in box)
        patch = Image.fromarray(self.colour[top:bottom, left:right])
        patch.paste(SHADOW_COLOUR, mask=mask.resize(patch.size, Image.Resampling.BILINEAR, box))
        self.colour[top:bottom, left:right] = np.asarray(patch)

    def cover(self, ends: Array, radius: float) -> tuple[tuple[Array, Array], Array]:
        """The pixels where a capsule is the nearest thing so far, and its world normals there."""
        a, b = self.project(ends)
        size = radius * self.focal * 2 / (a[2] + b[2])
        low = np.maximum(np.minimum(a, b)[:2] - size, 0).astype(int)
        high = np.maximum(np.minimum(np.maximum(a, b)[:2] + size + 2, [self.width, self.height]).astype(int), low)
        y, x = np.ogrid[low[1] : high[1], low[0] : high[0]]
        x = x - a[0]
        y = y - a[1]
        along = (b - a) * [1, 1, size / radius]  # The axis in pixels, its depth too.
        # For each pixel: the share of the way along the axis, and its squared distance aside of it.
        flat = max(along[0] ** 2 + along[1] ** 2, 1e-6)
        share = (x * along[0] + y * along[1]) / flat
        aside = (x * along[1] - y * along[0]) ** 2 / flat
        # On a slanted axis, the sphere that reaches nearest the eye is not the one nearest the pixel.
        share -= along[2] * np.sqrt(np.maximum(size**2 - aside, 0) / (flat * (flat + along[2] ** 2)))
        share = np.clip(share, 0, 1)
        dx = (x - share * along[0]) / size
        dy = (y - share * along[1]) / size
        rise = 1 - dx * dx - dy * dy
        depth = a[2] + share * (b[2] - a[2]) - radius * np.sqrt(np.maximum(rise, 0))
        rows, columns = np.nonzero((rise > 0) & (depth < self.depth[low[1] : high[1], low[0] : high[0]]))
        pixels = rows + low[1], columns + low[0]
        self.depth[pixels] = depth[rows, columns]
        normals_in_camera = np.column_stack([dx[rows, columns], dy[rows, columns], -np.sqrt(rise[rows, columns])])
        return pixels, normals_in_camera @ self.basis

    def paint(self, pixels: tuple[Array, Array], normals: Array, colours: Array) -> None:
        toward_sun = np.maximum(normals @ SUN, 0)
        toward_camera = np.maximum(-normals @ self.basis[2], 0)
        light = AMBIENT_LIGHT + SUN_LIGHT * toward_sun + CAMERA_LIGHT * toward_camera
        self.colour[pixels] = np.minimum(255 * colours * light[:, None], 255)

    def draw_mesh(self, vertices: Array, faces: Array, normals: Array, colours: Array) -> None:
        """Each of the `faces` (3, n) has a normal and a colour. It comes before the capsules, which it may hide."""
        projected = np.ascontiguousarray(self.project(vertices).T, dtype=np.float32)
        corners = projected.take(faces, axis=1)
        rows, columns, seen, depths = nearest_triangles(corners, (self.width, self.height))
        self.depth[rows, columns] = depths
        self.paint((rows, columns), normals.take(seen, axis=0), colours.take(seen, axis=0))

    def draw_surface(self, surface: Surface) -> None:
        """It may come after what it hides. One that is seen through must come after what lies behind it."""
        corners = self.project(surface.vertices)[surface.faces]
        is_ahead = corners[..., 2].min(axis=1) > NEAREST_DEPTH
        rows, columns, seen, depths = nearest_triangles(corners[is_ahead].T, (self.width, self.height))
        is_nearest = depths < self.depth[rows, columns]
        pixels = rows[is_nearest], columns[is_nearest]
        behind = self.colour[pixels]
        self.depth[pixels] = depths[is_nearest]
        self.paint(pixels, surface.face_normals[is_ahead][seen[is_nearest]], np.array(surface.colour))
        self.colour[pixels] = surface.opacity * self.colour[pixels] + (1 - surface.opacity) * behind

    def draw_ball(self, ball: BallTrack, frame: int, number: int = 0) -> None:
        pixels, normals = self.cover(ball.centres[[frame, frame]], ball.radius)
        self.paint(pixels, normals, ball_colours(ball.kind, normals @ rot.to_matrix(ball.rotations[frame]), number))

    def draw_trail(self, ends: Array, radius: float = TRAIL_RADIUS) -> None:
        """One piece of it, between two points."""
        self.paint(*self.cover(ends, radius), np.array(TRAIL_COLOUR))


def _on_floor(points: Array) -> Array:
    """Where their shadows fall."""
    return points - points[..., 2:] * SUN / SUN[2]
