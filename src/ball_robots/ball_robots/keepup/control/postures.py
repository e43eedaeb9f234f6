"""The pose in which a robot is set down before it plays."""

import numpy as np

from ball_physics.balls import Ball
from ball_robots.keepup.control.arm_kinematics import ArmKinematics
from ball_robots.keepup.control.biped import Biped
from ball_robots.keepup.player import Player
from ball_robots.keepup.signals import Base, RobotState


def first_state(player: Player, ball: Ball) -> RobotState:
    """A humanoid stands at the origin and faces x. An arm holds its paddle level, at its home."""
    still = np.zeros(len(player.joints))
    if player.anatomy:
        biped = Biped(player, player.anatomy, ball)
        position, rotation, angles = np.split(biped.standing, [3, 7])
        return RobotState(0.0, angles[biped.model.player_order], still, Base(position, rotation))
    arm = ArmKinematics(player, ball)
    return RobotState(0.0, arm.ready[arm.model.player_order], still, Base())
