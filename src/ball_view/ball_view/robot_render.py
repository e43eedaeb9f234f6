"""One frame of a robot's motion as a picture, with its balls."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.performance import BallTrack
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf
from ball_robots import RobotMotion
from ball_view.canvas import TRAIL_RADIUS, Camera, Canvas
from ball_view.robot_mesh import RobotMesh
from ball_view.robot_pose import RobotPose

BODY_DETAIL = 1.2
SHADOW_DETAIL = 5.0
"""Pixels within which a mesh's vertices are made one. A shadow is blurred, and needs less."""
TRAIL_SECONDS = 0.1
"""The ball goes straight up and down, so a longer trail, or one that did not taper, would look like a stick."""
FASTEST_BALL = 30.0
"""m/s. A ball that moves faster between two frames was put there, and leaves no trail."""


class RobotScene:
    """A robot's motion, and its balls, each of which is NaN in the frames that lack it."""

    def __init__(self, urdf: Urdf, motion: RobotMotion, balls: Sequence[BallTrack]) -> None:
        shapes = {visual: shape for visual in urdf.visuals if len((shape := visual.mesh()).faces)}
        if not shapes:
            raise BallError(f"{urdf.name}: it has no shape to draw; give its links a <visual>")
        self.urdf = urdf
        self.motion = motion
        self.balls = [_in_every_frame(ball, len(motion.times)) for ball in balls]
        self.shapes = shapes

    def pose(self, frame: int) -> RobotPose:
        motion = self.motion
        return RobotPose(self.urdf, motion.base_positions[frame], motion.base_rotations[frame], motion.angles[frame])

    def corners(self, frame: int) -> Array:
        return self.pose(frame).corners({visual: shape.bounds for visual, shape in self.shapes.items()})


class RobotRenderer:
    """Draws pictures of `size` pixels, for cameras that have about `span` metres in the picture's height."""

    def __init__(self, scene: RobotScene, size: tuple[int, int], span: float) -> None:
        self._scene = scene
        self._size = size
        pixel = span / size[1]
        self._body = RobotMesh(scene.shapes, BODY_DETAIL * pixel)
        self._shadow = RobotMesh(scene.shapes, SHADOW_DETAIL * pixel)
        self._floor: tuple[Camera, Canvas] | None = None

    def render(self, frame: int, camera: Camera) -> Image.Image:
        links = self._scene.pose(frame).links_to_world()
        balls = [ball for ball in self._scene.balls if np.isfinite(ball.centres[frame]).all()]
        canvas = self._bare_floor(camera)

        vertices, _ = self._shadow.posed(links)
        spheres = np.array([ball.centres[[frame, frame]] for ball in balls]).reshape(-1, 2, 3)
        canvas.shade_floor(spheres, np.array([ball.radius for ball in balls]), triangles=vertices[self._shadow.faces.T])

        vertices, normals = self._body.posed(links)
        canvas.draw_mesh(vertices, self._body.faces, normals, self._body.colours)
        for ball in balls:
            canvas.draw_ball(ball, frame)
            self._draw_trail(canvas, ball, frame)
        return canvas.picture()

    def _bare_floor(self, camera: Camera) -> Canvas:
        if not self._floor or self._floor[0] is not camera:
            self._floor = camera, Canvas(camera, self._size)
        return self._floor[1].copy()

    def _draw_trail(self, canvas: Canvas, ball: BallTrack, frame: int) -> None:
        times = self._scene.motion.times
        for past in range(np.searchsorted(times, times[frame] - TRAIL_SECONDS), frame):
            ends = ball.centres[past : past + 2]
            if rot.norm(ends[1] - ends[0]) < FASTEST_BALL * (times[past + 1] - times[past]):  # A NaN fails this too.
                age = times[frame] - times[past + 1]
                canvas.draw_trail(ends, TRAIL_RADIUS * (1 - age / TRAIL_SECONDS))


def _in_every_frame(ball: BallTrack, count: int) -> BallTrack:
    """A track that ends early goes on as NaN. A ball whose rotation is not known is drawn unturned."""
    known = ball[:count]
    centres = np.full((count, 3), np.nan)
    centres[: len(known.centres)] = known.centres
    rotations = np.tile(rot.IDENTITY, (count, 1))
    turned = np.flatnonzero(np.isfinite(known.rotations).all(axis=1))
    rotations[turned] = known.rotations[turned]
    return replace(ball, centres=centres, rotations=rotations)
