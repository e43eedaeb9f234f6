"""Pictures of a performance, with no display or GPU.

A capsule looks like a swept disc from anywhere, so each is drawn from its distance to a line on the
screen, which gives the depth and the normal at every pixel too.
"""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from ball_motion import rotations as rot
from ball_motion.body import COLOURS, body_of
from ball_motion.performance import Performance
from ball_motion.rotations import Array
from ball_view.looks import TRAIL_COLOUR, ball_colours

SUN = rot.unit(np.array([0.45, 0.25, 0.86]))
SKY = np.array([0.93, 0.95, 0.98])
TILES = np.array([[0.80, 0.83, 0.80], [0.76, 0.79, 0.76]])
OVERSAMPLE = 2
FOCAL_LENGTH = 2.6
"""In picture heights. It is a mild telephoto, which keeps the body's proportions."""
NEAREST_DEPTH = 0.2
TRAIL_SECONDS = 0.2
TRAIL_RADIUS = 0.006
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


class _Canvas:
    def __init__(self, camera: Camera, size: tuple[int, int]) -> None:
        self.width = size[0] * OVERSAMPLE
        self.height = size[1] * OVERSAMPLE
        back = rot.rotate(rot.from_euler("zy", np.array([camera.azimuth, -camera.elevation])), rot.FORWARD)
        right = rot.unit(rot.cross(rot.UP, back))
        self.basis = np.stack([right, rot.cross(right, back), -back])  # Right, down and ahead.
        self.eye = camera.target + back * FOCAL_LENGTH * camera.span
        self.focal = FOCAL_LENGTH * self.height
        self.depth = np.full((self.height, self.width), np.inf, dtype=np.float32)
        self.colour = self._floor()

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

    def shade_floor(self, axes: Array, radii: Array) -> None:
        mask = Image.new("L", (self.width // 4, self.height // 4))
        draw = ImageDraw.Draw(mask)
        angles = np.linspace(-np.pi / 2, np.pi / 2, 7)
        for (a, b), radius in zip(axes - axes[..., 2:] * SUN / SUN[2], radii):
            along = np.arctan2(*(b - a)[1::-1]) + np.concatenate([angles, angles + np.pi])
            outline = np.repeat([b, a], 7, axis=0) + radius * np.column_stack([np.cos(along), np.sin(along), 0 * along])
            draw.polygon((self.project(outline)[:, :2] / 4).ravel().tolist(), fill=95)
        soft = mask.filter(ImageFilter.GaussianBlur(self.height / 900)).resize(
            (self.width, self.height), Image.Resampling.BILINEAR
        )
        picture = Image.fromarray(self.colour)
        picture.paste((40, 50, 60), mask=soft)
        self.colour = np.array(picture)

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


def render(performance: Performance, frame: int, camera: Camera, size: tuple[int, int]) -> Image.Image:
    """One frame, `size` (width, height) pixels, with the last fifth of a second of each ball's path."""
    pose = performance.take[frame : frame + 1]
    body = body_of(pose.skeleton)
    axes = body.axes(pose)[0]
    spheres = [ball.centres[[frame, frame]] for ball in performance.balls]
    canvas = _Canvas(camera, size)
    canvas.shade_floor(np.array([*axes, *spheres]), np.array([*body.radii, *(b.radius for b in performance.balls)]))
    for ends, radius, material in zip(axes, body.radii, body.materials):
        canvas.paint(*canvas.cover(ends, radius), np.array(COLOURS[material]))
    for number, (ends, ball) in enumerate(zip(spheres, performance.balls)):
        pixels, normals = canvas.cover(ends, ball.radius)
        canvas.paint(pixels, normals, ball_colours(ball.kind, normals @ rot.to_matrix(ball.rotations[frame]), number))
        for past in range(max(frame - round(TRAIL_SECONDS * pose.fps), 0), frame):
            canvas.paint(*canvas.cover(ball.centres[past : past + 2], TRAIL_RADIUS), np.array(TRAIL_COLOUR))
    return Image.fromarray(canvas.colour).reduce(OVERSAMPLE)
