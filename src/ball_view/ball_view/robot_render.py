"""A robot's motion as pictures, with its balls."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.performance import BallTrack
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf
from ball_robots import RobotMotion
from ball_view.camera import Camera, Size
from ball_view.models import BallModel, RigidModel
from ball_view.robot_pose import RobotPose
from ball_view.studio import Studio

DETAIL = 0.7
"""Pixels within which a mesh's vertices are made one. A robot has far more triangles than a picture can show."""
BRIGHTEST = 0.8
"""The most of red, green or blue. A white robot would lose its shading, and be lost against the sky."""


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


def render_robot(scene: RobotScene, frames: Array, cameras: Sequence[Camera], size: Size) -> Iterator[Image.Image]:
    """Yield a picture of each of the frames, through its camera."""
    detail = DETAIL * cameras[0].span / size[1]
    parts = []
    for visual, shape in scene.shapes.items():
        vertices, faces = _simplified(np.asarray(shape.vertices), np.asarray(shape.faces), detail)
        red, green, blue = np.clip(visual.colour, 0, BRIGHTEST)
        parts.append((visual.link, RigidModel(vertices, faces, (red, green, blue))))
    balls = [BallModel(ball, scene.motion.times, number) for number, ball in enumerate(scene.balls)]
    meshes = [*(model.mesh for _, model in parts), *(mesh for ball in balls for mesh in ball.meshes)]
    studio = Studio(meshes, cameras[0].azimuth)
    for frame, camera in zip(frames, cameras):
        links_to_world = scene.pose(frame).links_to_world()
        for link, model in parts:
            model.place(studio, links_to_world[link][:3, 3], links_to_world[link][:3, :3])
        for ball in balls:
            ball.place(studio, frame)
        yield studio.picture(camera, size)


def _simplified(vertices: Array, faces: Array, detail: float) -> tuple[Array, Array]:
    """Vertex clustering (Rossignac and Borrel 1993): those that share a cube of `detail` metres are made one."""
    cells = np.floor(vertices / detail).astype(np.int64)
    cells -= cells.min(axis=0)
    _, cluster_of, sizes = np.unique(
        np.ravel_multi_index(cells.T, cells.max(axis=0) + 1), return_inverse=True, return_counts=True
    )
    centres = np.column_stack([np.bincount(cluster_of, axis) for axis in vertices.T]) / sizes[:, None]
    first, second, third = cluster_of[faces].T
    return centres, cluster_of[faces[(first != second) & (second != third) & (third != first)]]


def _in_every_frame(ball: BallTrack, count: int) -> BallTrack:
    """A track that ends early goes on as NaN. A ball whose rotation is not known is drawn unturned."""
    known = ball[:count]
    centres = np.full((count, 3), np.nan)
    centres[: len(known.centres)] = known.centres
    rotations = np.tile(rot.IDENTITY, (count, 1))
    turned = np.flatnonzero(np.isfinite(known.rotations).all(axis=1))
    rotations[turned] = known.rotations[turned]
    return replace(ball, centres=centres, rotations=rotations)
