"""The scene in a browser, for people without RViz."""

import io
import os
import threading
import time
import webbrowser
from contextlib import redirect_stdout

import numpy as np
import viser

from ball_character.appearance import RIVAL_NUMBER
from ball_motion.errors import BallError
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_ros.convert import to_array
from ball_view import keepup_lines, looks
from ball_view.keepup_text import keepup_facts
from ball_view.mirror_text import mirror_advice, mirror_counts
from ball_view.nodes.demo_panel import DemoPanel
from ball_view.nodes.gesture_panel import GesturePanel
from ball_view.nodes.hand_panel import HandPanel
from ball_view.nodes.keepup_watcher import ESTIMATE_RADIUS
from ball_view.nodes.nudge_panel import NudgePanel
from ball_view.nodes.path_panel import PathPanel
from ball_view.nodes.playback_panel import PlaybackPanel
from ball_view.nodes.player_watcher import PlayerWatcher
from ball_view.nodes.push_panel import PushPanel
from ball_view.nodes.watcher import Watcher
from ball_view.robot_pose import RobotPose
from ball_view.web import team_view
from ball_view.web.bodies import Moment
from ball_view.web.cameras import NEAR_VIEW, SIDE_VIEW, WIDE_VIEW, view_of
from ball_view.web.keepup_panel import KeepUpPanel
from ball_view.web.mirror_panel import MirrorPanel
from ball_view.web.move_panel import MovePanel
from ball_view.web.page import Page
from ball_view.web.stage import RIVAL, Stage
from ball_view.web.team_panel import TeamPanel

FORCE_SEGMENTS = 16
"""Enough for the outline of the support area. A string is straight, and needs one."""
ROBOT_PERIOD = 0.025
"""Seconds between two pictures, at least, where there is no avatar. At the usual rate that skips every other one,
and leaves the time to the robot's simulator and controller."""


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
        title = self.parameter("title", "", "The scene's name, for the browser's tab")
        description = self.parameter("description", "", "What the scene is, in a line")
        tip = self.parameter("tip", "", "What to try, in a line")

        with redirect_stdout(io.StringIO()):  # viser prints a banner however quiet it is told to be.
            self._server = viser.ViserServer(host=host, port=port, label="ball", verbose=False)
        self._server.gui.configure_theme(show_share_button=False, show_logo=False, control_width="medium")
        self._stage = Stage(self._server, self.warn_once)
        self._page = Page(self._server, scene=title, description=description, tip=tip)
        self._demo = DemoPanel(self, self._server)
        self._team = TeamPanel(self._server)
        self._moves = MovePanel(self._server, self._perform, self._control)
        self._gestures = GesturePanel(self, self._server)
        self._hands = HandPanel(self, self._server, mouse=has_mouse_hands)
        self._paths = PathPanel(self, self._server) if draws_paths else None
        self._pushes = PushPanel(self, self._server, self._stage)
        if self._paths:
            self._pushes.on_click = self._paths.skip_click
        self._keepup = KeepUpPanel(self._server)
        self._mirror = MirrorPanel(self._server)
        self._nudges = NudgePanel(self, self._server, self._stage.robot)
        self._robot_view: Array | None = None
        self._robot_due = 0.0
        self._playback = PlaybackPanel(self, self._server)
        self._served_prefixes: set[str] = set()
        self._serve_players()
        self.watch()
        self.wall_timer(1 / rate, self._update)

        address = f"http://{host}:{self._server.get_port()}"
        self.get_logger().info(f"open {address}")
        if opens_browser and (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    def _perform(self, move: str) -> None:
        self.choose(self._team.chosen)
        self._demo.stop_halting()
        self.director.perform(move, self.chosen.prefix)

    def _control(self, name: str) -> None:
        if self._paths and name in ("clear", "reset"):
            self._paths.clear()
        self._demo.give_way()
        self.director.control(name)

    def _serve_players(self) -> None:
        """A player's topics are opened as it appears, so that they have been matched by the first click."""
        for prefix in {player.prefix for player in self.players} - self._served_prefixes:
            self._served_prefixes.add(prefix)
            self._gestures.add_player(prefix)
            self._demo.add_player(prefix)
            self._pushes.add_player(prefix)
            if self._paths:
                self._paths.add_player(prefix)

    def _update(self) -> None:
        self._serve_players()
        self.director.send_waiting()
        has_pages = bool(self._server.get_clients())
        self._demo.is_drawing = has_pages and self._paths is not None and self._paths.is_drawing
        if not has_pages:
            return
        poses = self.poses()
        if not poses:
            if time.monotonic() < self._robot_due:
                return
            self._robot_due = time.monotonic() + ROBOT_PERIOD
        self._team.show([player.name for player in self.players], self.score())
        self.choose(self._team.chosen)
        player = self.chosen
        self._page.show_alerts(self.alerts())
        self._moves.offer_controls(self.director.controls)
        advice = mirror_advice(player.state, player.tally)
        self._mirror.show(mirror_counts(player.state, player.tally), advice)
        only_mirrors = bool(advice) and len(player.state.moves) == 1
        self._moves.offer(player.state.moves, enabled=self.director.has_animator and not only_mirrors)
        if self.keepup.state:
            self._moves.hide_queue()
            self._keepup.show(keepup_facts(self.keepup.state), has_balance=bool(player.balance.stage))
        elif only_mirrors:
            self._moves.hide_queue()
        else:
            self._moves.show_queue(player.state.move, player.state.next_move, player.queue.moves)
        with self._server.atomic():
            self._draw(poses, self.robot.pose())

    def _draw(self, poses: dict[PlayerWatcher, Take], robot: RobotPose | None) -> None:
        self._stage.show_standing(self.stage_props)
        if poses:
            self._draw_players(poses)
        if robot:
            self._draw_robot(robot)
        if self.keepup.state:
            self._draw_keepup()
        self._draw_balls()
        for player in self.players:
            for name, (points, colour) in player.forces().items():
                segments = 1 if name.startswith("string") else FORCE_SEGMENTS
                self._stage.show_line(player.prefix + name, points, colour, segments=segments)
        self._aim(list(poses.values()), robot)
        self._stage.cameras.keep_in_view(lambda: self._subjects(list(poses.values()), robot))

    def _aim(self, poses: list[Take], robot: RobotPose | None) -> None:
        cameras = self._stage.cameras
        if poses:
            pelvises = np.array([pose.root[0] for pose in poses])
            kinds = [state.ball.kind for state in self.balls.balls]
            target = team_view.target_of(pelvises, self.stage_props, kinds) if self.stage_props else None
            if target or len(poses) > 1:
                direction = team_view.first_direction(pelvises, target)
                cameras.frame(team_view.subjects(pelvises, target), direction, follows=self._team.camera_follows)
                return
            cameras.use(SIDE_VIEW if self.rival else WIDE_VIEW if robot else NEAR_VIEW)
            cameras.follow(pelvises[0])
        elif robot:
            if self._robot_view is None:
                self._robot_view = view_of(robot, self._stage.robot.bounds)
            cameras.use(self._robot_view)
            cameras.follow(robot.position)

    def _subjects(self, poses: list[Take], robot: RobotPose | None) -> Array:
        """The points (n, 3) that every page should see: the bodies, and the balls with their coming flights."""
        points = [np.empty((0, 3)), *(pose.positions()[0] for pose in poses)]
        if self.rival:
            points.append(self.rival.positions()[0])
        if robot:
            points.append(robot.position)
        for number, state in enumerate(self.balls.balls):
            points += [to_array(state.pose.position), self.arc(number)]
        return np.vstack(points)

    def _draw_players(self, poses: dict[PlayerWatcher, Take]) -> None:
        is_team = len(self.players) > 1
        self._stage.keep_bodies([RIVAL, *(player.prefix for player in self.players)], with_names=is_team)
        balls = [
            (to_array(state.pose.position), to_array(state.twist.linear), state.ball.radius)
            for state in self.balls.balls
        ]
        for player, pose in poses.items():
            moment = Moment(player.pose_time, pose, balls, player.props)
            self._stage.show_body(moment, player.prefix, self.appearances.of(player.number))
            self._stage.show_props(player.props, pose, player.prefix)
            if is_team:
                self._stage.show_name(player.name, pose, player.prefix)
        if self.rival:
            self._stage.show_body(Moment(self.rival_time, self.rival), RIVAL, self.appearances.of(RIVAL_NUMBER))
        if self._paths and self.chosen in poses:
            self._paths.show(self._stage, poses[self.chosen])
        if self.first in poses:
            self._hands.show(self._stage, poses[self.first])
        if not self.is_replay:
            self._pushes.show()

    def _draw_keepup(self) -> None:
        for name, (points, colour) in self.keepup_lines().items():
            self._stage.show_line(name, points, colour, segments=keepup_lines.MOST_SEGMENTS)
        self._stage.show_estimate(self.estimated_ball(), ESTIMATE_RADIUS, looks.ESTIMATE_COLOUR)
        if self.balls.balls:
            self._nudges.show(self.balls.balls[0])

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

    def _draw_robot(self, robot: RobotPose) -> None:
        try:
            self._stage.robot.show(robot)
            for number, (pose, state) in enumerate(zip(self.robot.balls.poses, self.balls.balls)):
                centre = to_array(pose.position)
                rotation = to_array(pose.orientation)
                self._stage.show_ball(number, state.ball.kind, state.ball.radius, centre, rotation, owner="robot_")
        except (BallError, ValueError) as error:
            self.warn_once(f"the robot is not drawn whole: {error}")
