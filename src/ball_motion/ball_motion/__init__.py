"""Skeleton, rotations, kinematics, takes and their file formats.

Of the modules `curves`, `ik` and `rotations`, the public names are those in each one's own `__all__`.
"""

from ball_motion import curves, ik, rotations
from ball_motion.errors import BallError
from ball_motion.performance import BallTrack, Performance
from ball_motion.reading import read_take
from ball_motion.skeleton import INDEX, JOINTS, Skeleton
from ball_motion.take import Take

__all__ = [
    "INDEX",
    "JOINTS",
    "BallError",
    "BallTrack",
    "Performance",
    "Skeleton",
    "Take",
    "curves",
    "ik",
    "read_take",
    "rotations",
]
