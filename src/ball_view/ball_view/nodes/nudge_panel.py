"""The viewer's part for nudges: click a simulated robot or its ball to push it away. It appears with the simulator."""

import math
from typing import Any

import numpy as np
import viser
from ball_msgs.msg import BallState, Push

from ball_motion import rotations as rot
from ball_ros import qos
from ball_ros.convert import filled, to_array, to_header
from ball_ros.node import BallNode
from ball_view.web.robot_figure import RobotFigure

BALL = "ball"
"""What a push names the ball."""
# Metres a second that a click adds to the ball. The usual one moves the next strike by about a paddle's radius.
USUAL_BALL_SPEED = 0.15
FASTEST_BALL_SPEED = 1.0
BALL_SPEED_STEP = 0.05
# Newton seconds. A humanoid on one foot should stand up to 10.
USUAL_IMPULSE = 4
STRONGEST_IMPULSE = 15
CLICK_ROOM = 0.05
"""Metres round the ball within which a click counts, since a ball in flight is hard to hit."""


class NudgePanel:
    def __init__(self, node: BallNode, server: viser.ViserServer, robot: RobotFigure) -> None:
        self._node = node
        self._scene = server.scene
        self._robot = robot
        self._pushes = node.create_publisher(Push, "push", qos.STREAM)
        self._ball_mass = 0.0
        self._target: viser.IcosphereHandle | None = None
        self._folder = server.gui.add_folder("Nudge: click the ball or the robot", order=0.8, visible=False)
        with self._folder:
            self._speed = server.gui.add_slider(
                "ball, m/s",
                min=BALL_SPEED_STEP,
                max=FASTEST_BALL_SPEED,
                step=BALL_SPEED_STEP,
                initial_value=USUAL_BALL_SPEED,
            )
            self._impulse = server.gui.add_slider(
                "robot, N s", min=1, max=STRONGEST_IMPULSE, step=1, initial_value=USUAL_IMPULSE
            )

    def show(self, state: BallState) -> None:
        """Call it with the true ball. A replay has one too, but nothing there takes a push."""
        self._folder.visible = self._pushes.get_subscription_count() > 0
        if not self._folder.visible:
            return
        radius = state.ball.radius + CLICK_ROOM
        if not self._target:
            self._target = self._scene.add_icosphere(
                "/ball_target", radius, subdivisions=2, opacity=0.0, cast_shadow=False, receive_shadow=False
            )
            self._target.on_click(self._click_ball)
            self._robot.on_click(self._click_robot)
        self._target.radius = radius
        self._target.position = to_array(state.pose.position)
        self._ball_mass = state.ball.mass

    def _click_ball(self, event: viser.SceneNodePointerEvent[Any]) -> None:
        if 0 < self._ball_mass < math.inf:
            self._send(BALL, self._speed.value * self._ball_mass, event)
        else:
            self._node.warn_once("the ball was not nudged: ball_states gives it no mass")

    def _click_robot(self, link: str, event: viser.SceneNodePointerEvent[Any]) -> None:
        self._send(link, self._impulse.value, event)

    def _send(self, part: str, impulse: float, click: viser.SceneNodePointerEvent[Any]) -> None:
        push = Push(header=to_header(self._node.now()), joint=part)
        filled(push.impulse, impulse * rot.unit(np.array(click.ray_direction)))
        self._pushes.publish(push)
