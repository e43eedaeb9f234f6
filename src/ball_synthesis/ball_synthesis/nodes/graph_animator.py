"""The animator of `walk` and `spar`: `path`, `goal_pose`, `cmd_vel`, a stick and requests in; `route` out."""

from contextlib import suppress
from pathlib import Path as File

import numpy as np
from ball_msgs.msg import AnimatorState, ClipSelection, MoveQueue
from geometry_msgs.msg import PoseStamped, Twist, TwistStamped
from nav_msgs.msg import Path
from sensor_msgs.msg import Joy

from ball_analysis.analysis import NoContactsError
from ball_motion.errors import BallError
from ball_motion.formats.path import read_path
from ball_motion.rotations import IDENTITY, Array
from ball_motion.take import Take, from_floor, on_floor
from ball_physics.balls import BASKETBALL
from ball_ros import qos
from ball_ros.convert import finite, to_array, to_header, to_pose, to_stamp
from ball_ros.errors import BadMessageError
from ball_ros.path_messages import decode_path
from ball_synthesis.nodes.animator import Animator
from ball_synthesis.nodes.clip_parameters import take_parameters
from ball_synthesis.nodes.requests import listen_for_requests
from ball_synthesis.request_queue import RequestQueue
from ball_synthesis.skills.locomotion.loading import load_graph
from ball_synthesis.skills.locomotion.play import dribbled
from ball_synthesis.skills.locomotion.walker import STRIKING_DISTANCE, Walker

STEERING_SECONDS = 0.6
"""With no word on `cmd_vel` for this long, the avatar stops."""
STICK_SPEEDS = (3.0, 2.0)
ROUTE_POINTS = 200


class GraphAnimator(Animator):
    def __init__(self) -> None:
        super().__init__()
        self._spars = self.parameter("spar", False, "Face a rival, instead of walking")
        self._dribbles = self.parameter("dribble", False, "Dribble a basketball on the way")
        motion, rig_map, source_fps = take_parameters(self)
        kind = "spar" if self._spars else "dribble" if self._dribbles else "walk"
        self._graph = load_graph(kind, [motion] if motion else [], rig_map=rig_map, source_fps=source_fps or None)
        self._area = self.parameter("area", 4.0, "Metres from the origin that it roams within", within=(1.5, 100.0))
        file = self.parameter("path", "", "A CSV of x and y to walk first")
        self._first_path = read_path(File(file)) @ [1, 1j] if file else None
        self._queues = self.create_publisher(MoveQueue, "queue", qos.LATCHED)
        self._clips = self.create_publisher(ClipSelection, "clip", qos.STREAM)
        self._routes = self.create_publisher(Path, "route", qos.LATCHED)
        self.begin()
        listen_for_requests(
            self, self.walker.resolve, lambda request, effective: self._requests.add(request, effective)
        )
        if not self._spars:
            self.listen(Path, "path", self._take_path, qos.NEWEST, large=True)
            self.listen(PoseStamped, "goal_pose", self._take_goal, qos.NEWEST)
            self.listen(Joy, "joy", self._take_stick)
            self._listen_for_steering()

    def _listen_for_steering(self) -> None:
        """A node can take a topic as one type only."""
        if self.parameter("twist_stamped", False, "Take cmd_vel as TwistStamped, instead of Twist"):
            advice = "for Twist, leave out twist_stamped:=true"
            self.listen(TwistStamped, "cmd_vel", lambda stamped: self._take_twist(stamped.twist), advice=advice)
        else:
            self.listen(Twist, "cmd_vel", self._take_twist, advice="for TwistStamped, launch with twist_stamped:=true")

    def begin(self) -> None:
        self.walker = Walker(self._graph, area=self._area, rival=STRIKING_DISTANCE if self._spars else None)
        self._requests, self._number, self._planned = RequestQueue(), -1, 0
        self._steering, self._steered, self._steers_until, self._stick = (0.0, 0.0), -1.0, -1.0, False
        self._chosen = 0.0
        self._told: object = None
        self._shown_path = self.walker.path
        if self._first_path is not None:
            self.walker.follow(self._first_path)

    def home(self) -> None:
        """It goes on from wherever it ends up."""

    def after_response(self, pose: Take) -> None:
        self.walker.resume(pose, self.time)
        self._told = None

    def pose_at(self, time: float) -> Take:
        for request in self._requests.due(self.origin + round(time * 1e9)):
            self._requests.remove(request)
            try:
                self.walker.request(request)
            except BallError as error:
                self.warn_once(f"dropped a request: {error}")
        self.walker.advance(time)
        return self.walker.poses(np.array([time]))

    def prepare(self, time: float, pose: Take) -> None:
        walker = self.walker
        if self._shown_path is not walker.path:
            self._shown_path = walker.path
            self._show_route(walker.path if len(walker.path) > 1 else np.append(on_floor(pose.root), walker.path))
        if self._steers_until >= 0 and time > self._steered + 0.1:
            self._steering, self._steered = self._steering if time < self._steers_until else (0.0, 0.0), time
            self._steers_until = self._steers_until if any(self._steering) else -1.0
            walker.steer(*self._steering)
        if self._dribbles and self._planned != walker.version:
            self._planned = walker.version
            with suppress(NoContactsError):
                self.publish_plan([(BASKETBALL, [c for c in dribbled(*walker.motion) if c.time > time - 2])])
        if walker.action and self._chosen != walker.busy_until:
            self._chosen, header = walker.busy_until, to_header(self.origin, time)
            names = {
                "move": walker.action.name,
                "request": walker.action_name,
                "clip": File(walker.action.take.name).stem,
            }
            self._clips.publish(
                ClipSelection(
                    header=header, number=self._number + 1, start=header.stamp, power=walker.action_power, **names
                )
            )
        waiting = [request.name for request in walker.waiting]
        if self._told != (told := (walker.move, walker.action and walker.busy_until, waiting)):
            self._number += not self._told or self._told[:2] != told[:2]  # type: ignore[index]
            self._told, until = told, to_stamp(self.origin, max(walker.busy_until, time))
            clip = File(walker.action.take.name).stem if walker.action else ""
            state = {"number": self._number, "move": walker.move, "clip": clip, "until": until, "moves": walker.moves}
            self.publish_state(source=AnimatorState.CLIPS, next_move="".join(waiting[:1]), **state)
            self._queues.publish(MoveQueue(header=to_header(self.origin, time), moves=waiting[1:]))

    def _take_path(self, data: bytes) -> None:
        places = decode_path(data)
        if len(places) < 2:
            raise BadMessageError("a path needs two or more points; send a single one on goal_pose")
        self.walker.ask_for_path(places)

    def _take_goal(self, goal: PoseStamped) -> None:
        self.walker.ask_for_path(on_floor(to_array(goal.pose.position)[None]))

    def _take_twist(self, twist: Twist) -> None:
        self._steer(twist.linear.x, twist.angular.z, STEERING_SECONDS)

    def _show_route(self, places: Array) -> None:
        kept = places[np.linspace(0, len(places) - 1, min(len(places), ROUTE_POINTS)).round().astype(int)]
        header = to_header(self.origin, self.time)
        poses = [PoseStamped(header=header, pose=to_pose(point, IDENTITY)) for point in from_floor(kept)]
        self._routes.publish(Path(header=header, poses=poses))

    def _steer(self, speed: float, turn_rate: float, seconds: float) -> None:
        finite(np.array([speed, turn_rate]))
        self._steering, self._steers_until = (speed, turn_rate), self.time + seconds

    def _take_stick(self, joy: Joy) -> None:
        """A Wii Remote's three axes are its accelerometer, and no stick."""
        if len(joy.axes) >= 2 and len(joy.axes) != 3:
            was, self._stick = self._stick, max(abs(joy.axes[0]), abs(joy.axes[1])) > 0.1
            if self._stick or was:
                speed, turn_rate = np.array([joy.axes[1], joy.axes[0]]) * STICK_SPEEDS * self._stick
                self._steer(speed, turn_rate, 2.0)
