"""The scene in a browser, for people without RViz."""

import io
import os
import threading
import webbrowser
from contextlib import redirect_stdout

import viser

from ball_motion.errors import BallError
from ball_motion.take import Take
from ball_ros.convert import to_array
from ball_view import looks
from ball_view.nodes.director import CONTROLS
from ball_view.nodes.gesture_panel import GesturePanel
from ball_view.nodes.hand_panel import HandPanel
from ball_view.nodes.path_panel import PathPanel
from ball_view.nodes.playback_panel import PlaybackPanel
from ball_view.nodes.push_panel import PushPanel
from ball_view.nodes.watcher import Watcher
from ball_view.web.move_panel import MovePanel
from ball_view.web.stage import Stage

FORCE_SEGMENTS = 16
"""Enough for the outline of the support area. A string is straight, and needs one."""


class WebViewer(Watcher):
    def __init__(self) -> None:
        super().__init__("web_viewer", draws_links=True)
        host = self.parameter(
            "host", "127.0.0.1", "The address to listen on. Anyone who can reach it can ask for moves"
        )
        port = self.parameter("port", 8080, "The first port to try", within=(1024, 65535))
        rate = self.parameter("view_rate", 60.0, "Pictures a second", within=(1.0, 120.0))
        opens_browser = self.parameter("open_browser", True, "Open the page, where there is a display")
        has_mouse_hands = self.parameter("mouse_hands", False, "Handles for the hands")
        draws_paths = self.parameter("draws_paths", False, "Clicks draw a path")

        with redirect_stdout(io.StringIO()):  # viser prints a banner however quiet it is told to be.
            self._server = viser.ViserServer(host=host, port=port, label="ball", verbose=False)
        self._server.gui.configure_theme(show_share_button=False, show_logo=False, control_width="medium")
        self._stage = Stage(self._server)
        self._moves = MovePanel(self._server, self.director.perform, CONTROLS, self.director.control)
        self._gestures = GesturePanel(self, self._server)
        self._hands = HandPanel(self, self._server, mouse=has_mouse_hands)
        self._paths = PathPanel(self, self._server) if draws_paths else None
        self._pushes = PushPanel(self, self._server, self._stage)
        self._playback = PlaybackPanel(self, self._server)
        self.watch()
        self.wall_timer(1 / rate, self._update)

        address = f"http://{host}:{self._server.get_port()}"
        self.get_logger().info(f"open {address}")
        if opens_browser and (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    def _update(self) -> None:
        self.director.send_waiting()
        if not self._server.get_clients():
            return
        self._moves.show_alerts(self.alerts())
        self._moves.show_queue(self.state.move, self.state.next_move, self.queue.moves)
        self._moves.offer(self.state.moves, enabled=self.director.has_animator)
        if pose := self.pose():
            with self._server.atomic():
                self._draw(pose)

    def _draw(self, pose: Take) -> None:
        self._stage.show_body(pose)
        self._stage.show_props(self.props, pose)
        self._draw_balls()
        if self.rival:
            self._stage.show_body(self.rival, "rival")
        for name, (points, colour) in self.forces().items():
            self._stage.show_line(name, points, colour, segments=1 if name.startswith("string") else FORCE_SEGMENTS)
        self._draw_robot()
        self._stage.cameras.follow(pose.root[0])
        if self._paths:
            self._paths.show(self._stage)
        self._hands.show(self._stage, pose)

    def _draw_balls(self) -> None:
        for number, state in enumerate(self.balls.balls):
            centre = to_array(state.pose.position)
            rotation = to_array(state.pose.orientation)
            self._stage.show_ball(number, state.ball.kind, state.ball.radius, centre, rotation)
            self._stage.show_line(f"trail{number}", self.trail(number), looks.TRAIL_COLOUR)
            self._stage.show_line(f"arc{number}", self.arc(number), looks.ARC_COLOUR)
        for number in self._stage.remove_balls_from(len(self.balls.balls)):
            self._stage.hide_line(f"trail{number}")
            self._stage.hide_line(f"arc{number}")

    def _draw_robot(self) -> None:
        try:
            if self.robot.urdf:
                self._stage.show_robot(self.robot.urdf, self.robot.link_poses())
            for number, (pose, state) in enumerate(zip(self.robot.balls.poses, self.balls.balls)):
                centre = to_array(pose.position)
                rotation = to_array(pose.orientation)
                self._stage.show_ball(number, state.ball.kind, state.ball.radius, centre, rotation, owner="robot_")
        except (BallError, ValueError) as error:
            self.warn_once(f"the robot is not drawn whole: {error}")
