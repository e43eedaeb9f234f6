"""Skeleton, rotations, kinematics, takes and their file formats."""

from ball_motion.errors import BallError
from ball_motion.performance import BallTrack, Performance
from ball_motion.reading import read_take
from ball_motion.skeleton import JOINTS, Skeleton
from ball_motion.take import Take

__all__ = ["JOINTS", "BallError", "BallTrack", "Performance", "Skeleton", "Take", "read_take"]
