"""The scene `touch`, offline."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ball_motion.fingers import Finger
from ball_motion.performance import BallTrack, Performance
from ball_motion.take import join
from ball_physics.balls import FOOTBALL
from ball_physics.follower import Follower
from ball_synthesis.skills.touch.models import TouchModels
from ball_synthesis.skills.touch.play import TouchPlay


def touched(
    models: TouchModels, fingers_at: Callable[[float], list[Finger]], seconds: float, fps: float
) -> Performance:
    """`fingers_at` gives those that are down at a second."""
    play, follower, poses, balls = TouchPlay(models), Follower(), [], []
    for time in np.arange(max(round(seconds * fps), 2)) / fps:
        play.touch(time, fingers_at(time))
        poses.append(play.pose(time))
        follower.take_plan([(FOOTBALL, play.ball)])
        balls += follower.at(time, poses[-1])
        play.ball_place = balls[-1].centre
    centres, rotations, _, _, contacts = map(np.array, zip(*balls))
    track = BallTrack(FOOTBALL.kind, FOOTBALL.radius, centres, rotations, contacts.astype(object))
    return Performance(replace(join(poses), fps=fps), (track,))
