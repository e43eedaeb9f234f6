"""What a studio is given to draw: skinned bodies, rigid things, and balls with their trails."""

from functools import partial

import numpy as np
from scipy import sparse

from ball_motion import rotations as rot
from ball_motion.performance import BallTrack
from ball_motion.rotations import Array
from ball_motion.skin import Part, Skin
from ball_view import meshes
from ball_view.looks import Colour, ball_colours, main_colour
from ball_view.studio import Mesh, Studio

CREASE_COSINE = 0.85
"""A face that is turned over 32 degrees from the mean of those round a vertex meets them in a sharp edge."""
BALL_SIDES = 48
TRAIL_SECONDS = 0.08
TRAIL_WIDTH = 0.8
TRAIL_OPACITY = 0.16
"""A trail has this share of the ball's width, and fades from this opacity, as the blur of a fast ball does."""
TRAIL_RINGS = 12
TRAIL_SIDES = 10
FASTEST_BALL = 45.0
"""m/s. A ball that moves faster between two frames was put there, and leaves no trail."""


class SkinnedModel:
    def __init__(self, skin: Skin) -> None:
        self._skin = skin
        self._parts = [part for part in skin.parts if len(part.faces)]
        self.meshes = [_mesh_of(part) for part in self._parts]
        weights = np.concatenate([part.weights for part in self._parts]).astype(np.float32)
        bones = np.concatenate([part.bones for part in self._parts])
        row_starts = np.arange(len(bones) + 1) * bones.shape[1]
        self._weights = sparse.csr_matrix((weights.ravel(), bones.ravel(), row_starts), (len(bones), len(skin.names)))
        self._vertices = np.concatenate([part.vertices for part in self._parts]).T.astype(np.float32, order="C")
        self._normals = np.concatenate([part.normals for part in self._parts]).T.astype(np.float32, order="C")

    def place(self, studio: Studio, positions: Array, rotations: Array) -> None:
        """Pose the skin for one frame of the bones.

        It is `Skin.deformed` for all parts at once, which is several times as fast.
        """
        skin = self._skin
        turns = rot.to_matrix(rot.multiply(rotations, rot.inverse(skin.rest_rotations)))
        shifts = positions - np.einsum("bij,bj->bi", turns, skin.rest_positions)
        transforms = np.concatenate([turns, shifts[..., None]], axis=2).astype(np.float32)
        blended = np.ascontiguousarray((self._weights @ transforms.reshape(-1, 12)).T).reshape(3, 4, -1)
        vertices = np.einsum("ijn,jn->in", blended[:, :3], self._vertices) + blended[:, 3]
        normals = np.einsum("ijn,jn->in", blended[:, :3], self._normals)
        start = 0
        for mesh in self.meshes:
            own = slice(start, start + mesh.count)
            studio.place(mesh, vertices[:, own].T, normals[:, own].T)
            start = own.stop


def _mesh_of(part: Part) -> Mesh:
    paint = None if part.texture is None else partial(_textured, np.ascontiguousarray(part.texture), part.colour)
    return Mesh(len(part.vertices), part.faces, part.colour, coordinates=part.uv, paint=paint)


def _textured(texture: Array, tint: Colour, uv: Array) -> Array:
    """The colours (n, 4) of a texture that repeats, between its four nearest texels."""
    height, width, _ = texture.shape
    texels = texture.reshape(-1, 4)
    places = uv.T * [[width], [height]] - 0.5
    before = np.floor(places)
    left, top = before.astype(np.intp)
    across, down = (places - before).astype(np.float32)
    colours = np.zeros((4, len(uv)), np.float32)
    columns = (left % width, 1 - across), ((left + 1) % width, across)
    for row, row_weight in ((top % height, 1 - down), ((top + 1) % height, down)):
        for column, column_weight in columns:
            colours += texels.take(row * width + column, axis=0).T * (row_weight * column_weight)
    return (colours * np.array([*tint, 1], np.float32)[:, None] / 255).T


class RigidModel:
    """Triangles of one colour, in their own frame. They are shaded smoothly, except across sharp edges."""

    def __init__(self, vertices: Array, faces: Array, colour: Colour, opacity: float = 1.0) -> None:
        self._vertices, self._normals, faces = _creased(vertices, faces)
        self.mesh = Mesh(len(self._vertices), faces, colour, opacity, casts_shadow=opacity == 1)

    def place(self, studio: Studio, position: Array, matrix: Array) -> None:
        """`matrix` (3, 3) is its rotation in the world."""
        turn = matrix.T.astype(np.float32)
        studio.place(self.mesh, self._vertices @ turn + position.astype(np.float32), self._normals @ turn)


def _creased(vertices: Array, faces: Array) -> tuple[Array, Array, Array]:
    """Vertices, normals and faces, in which each corner at a sharp edge has a vertex of its own."""
    first, second, third = vertices[faces.T]
    areas = rot.cross(second - first, third - first)
    sums = np.column_stack([np.bincount(faces.ravel(), np.repeat(axis, 3), len(vertices)) for axis in areas.T])
    face_normals, normals = (each / (rot.norm(each)[:, None] + 1e-30) for each in (areas, sums))
    is_sharp = np.einsum("fci,fi->fc", normals[faces], face_normals) < CREASE_COSINE
    split = faces.astype(np.intp)
    split[is_sharp] = len(vertices) + np.arange(is_sharp.sum())
    all_vertices = np.concatenate([vertices, vertices[faces[is_sharp]]])
    all_normals = np.concatenate([normals, face_normals[np.nonzero(is_sharp)[0]]])
    return all_vertices.astype(np.float32), all_normals.astype(np.float32), split


class BallModel:
    """A ball whose frames are at `times`, and its trail. It is left out where its centre is NaN."""

    def __init__(self, ball: BallTrack, times: Array, number: int = 0) -> None:
        self._ball = ball
        self._times = times
        self._number = number
        self._directions, faces = meshes.sphere(BALL_SIDES)
        self._sphere = Mesh(len(self._directions), faces, (1, 1, 1), coordinates=self._directions, paint=self._paint)
        ring, faces = meshes.lathe(np.ones(TRAIL_RINGS), np.zeros(TRAIL_RINGS), TRAIL_SIDES)
        self._ring = ring[:TRAIL_SIDES]
        opacities = np.repeat(np.linspace(0, TRAIL_OPACITY, TRAIL_RINGS), TRAIL_SIDES)
        colour = main_colour(ball.kind, number)
        tints = np.column_stack([np.tile(colour, (len(ring), 1)), opacities])
        self._trail = Mesh(len(ring), faces, colour, casts_shadow=False, coordinates=tints, paint=np.asarray)
        self.meshes = [self._sphere, self._trail]

    def _paint(self, directions: Array) -> Array:
        colours = ball_colours(self._ball.kind, rot.unit(directions), self._number)
        return np.column_stack([colours, np.ones(len(colours))])

    def place(self, studio: Studio, frame: int) -> None:
        ball = self._ball
        studio.hide(self._trail)
        if not np.isfinite(ball.centres[frame]).all():
            studio.hide(self._sphere)
            return
        normals = self._directions @ rot.to_matrix(ball.rotations[frame]).T
        studio.place(self._sphere, ball.centres[frame] + ball.radius * normals, normals)
        first = self._trail_start(frame)
        if first < frame:
            self._place_trail(studio, slice(first, frame + 1))

    def _trail_start(self, frame: int) -> int:
        times = self._times
        centres = self._ball.centres
        first = frame
        while first and times[frame] - times[first - 1] <= TRAIL_SECONDS + 1e-6:
            speed = rot.norm(centres[first] - centres[first - 1]) / (times[first] - times[first - 1])
            if not speed < FASTEST_BALL:  # A NaN ends it too.
                break
            first -= 1
        return first

    def _place_trail(self, studio: Studio, frames: slice) -> None:
        times = self._times[frames]
        ring_times = np.linspace(times[0], times[-1], TRAIL_RINGS)
        path = np.column_stack([np.interp(ring_times, times, axis) for axis in self._ball.centres[frames].T])
        along = np.gradient(path, axis=0) + 1e-9 * rot.UP
        normals = rot.rotate(rot.between(rot.UP, along)[:, None], self._ring)
        radius = TRAIL_WIDTH * self._ball.radius
        studio.place(self._trail, (path[:, None] + radius * normals).reshape(-1, 3), normals.reshape(-1, 3))
