"""Puts the avatar's motion on a humanoid or an arm, and commands a real one."""

from ball_robots.retargeter import RobotMotion, retarget
from ball_robots.robot_file import load_robot

__all__ = ["RobotMotion", "load_robot", "retarget"]
