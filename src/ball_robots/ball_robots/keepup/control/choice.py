"""The controller that suits a robot."""

from ball_physics.balls import Ball
from ball_robots.keepup.control.arm import ArmController
from ball_robots.keepup.control.controller import USUAL_HEIGHT, Controller
from ball_robots.keepup.player import Player


def make_controller(player: Player, ball: Ball, height: float = USUAL_HEIGHT) -> Controller:
    """`height` is in metres, from the strike to the top of the flight."""
    if player.anatomy:
        from ball_robots.keepup.control.footballer import Footballer

        return Footballer(player, player.anatomy, ball, height)
    return ArmController(player, ball, height)
