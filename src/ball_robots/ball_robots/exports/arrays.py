"""A robot's motion as NumPy arrays, with velocities, foot contacts and balls."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ball_motion import curves
from ball_motion.files import written_whole
from ball_motion.performance import BallTrack
from ball_motion.rotations import Array
from ball_robots.trace import Trace, angular_velocities

FORMAT = 1


def write_arrays(trace: Trace, balls: Sequence[BallTrack], speed: float, path: Path) -> None:
    """Write an .npz of only numbers and text. docs/retargeting.md lists its arrays."""
    motion = trace.motion
    fps = trace.take.fps
    frames = len(motion.times)
    ball_positions = _by_frame([ball.centres for ball in balls], frames, 3)
    ball_contacts = np.array([ball.contacts.tolist() for ball in balls], dtype=str).reshape(len(balls), frames)
    with written_whole(path) as scratch, scratch.open("wb") as file:
        np.savez(
            file,
            format=FORMAT,
            fps=float(fps),
            speed=speed,
            times=motion.times,
            joint_names=np.array(motion.joint_names, dtype=str),
            joint_positions=motion.angles,
            joint_velocities=curves.rate_of(motion.angles, fps),
            base_positions=motion.base_positions,
            base_rotations_xyzw=motion.base_rotations,
            base_velocities=curves.rate_of(motion.base_positions, fps),
            base_angular_velocities=angular_velocities(motion.base_rotations, fps),
            foot_contacts=trace.planted,
            ball_radii=np.array([ball.radius for ball in balls], dtype=float),
            ball_positions=ball_positions,
            ball_rotations_xyzw=_by_frame([ball.rotations for ball in balls], frames, 4),
            ball_velocities=curves.rate_of(ball_positions, fps),
            ball_contacts=ball_contacts.T,
        )


def _by_frame(tracks: Sequence[Array], frames: int, width: int) -> Array:
    """Return (frames, balls, width), also where there is no ball."""
    return np.reshape(tracks, (len(tracks), frames, width)).swapaxes(0, 1)
