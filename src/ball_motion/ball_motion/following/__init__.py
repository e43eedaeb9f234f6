"""The avatar follows a tracked body as it moves, with no calibration pose and no future frame."""

from ball_motion.following.follower import Followed, Follower

__all__ = ["Followed", "Follower"]
