"""The launch arguments of the scene `keepup`, as the parameters of its nodes."""

from typing import Any

from ball_character import Argument
from ball_physics.balls import Ball
from ball_robots.declarations import BALL, PLAYER
from ball_robots.keepup.balls import choose_ball
from ball_robots.keepup.player import Player, load_player
from ball_ros.node import BallNode


def declare(node: BallNode, argument: Argument) -> Any:
    default: Any = argument.default
    return node.parameter(argument.name, default, argument.description, within=argument.within)


def declare_player(node: BallNode) -> tuple[Player, Ball]:
    player = load_player(declare(node, PLAYER))
    return player, choose_ball(declare(node, BALL), player)
