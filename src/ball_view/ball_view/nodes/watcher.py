"""What both viewers listen to."""

import time
from collections import deque
from functools import partial

import numpy as np
from ball_msgs.msg import AvatarPose, BallStates, ContactPlan, Muscles, Playback, Score, Stage
from diagnostic_msgs.msg import DiagnosticArray

from ball_motion.props import CONE, StageProp
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_physics.nodes.plan_messages import decode_plan
from ball_physics.plan import Plan, coming_arc
from ball_ros import qos
from ball_ros.convert import PoseCodec, nanoseconds, to_array
from ball_ros.errors import BadMessageError
from ball_ros.node import BallNode
from ball_ros.stage_messages import decode_stage
from ball_synthesis.nodes.appearances import declare_appearances
from ball_view.looks import Colour
from ball_view.nodes.director import Director
from ball_view.nodes.keepup_watcher import KeepUpWatcher
from ball_view.nodes.player_watcher import PlayerWatcher
from ball_view.nodes.robot_watcher import RobotWatcher

TRAIL_NANOSECONDS = 400_000_000
KEEPUP_TRAIL_NANOSECONDS = 80_000_000
"""A ball that is kept up goes straight up and down, so a longer trail would hide the strike's normal."""
MOST_TRAIL_POINTS = 400
"""A trail's worth at the highest rate, 1000 poses a second."""
MOST_PLAYERS = 64
"""Subscriptions are never given up, so this bounds what stages with ever new names can cost."""
TROUBLE_SECONDS = 3.0
"""Nodes report once a second, so one that has been silent for this long is gone."""
MOST_REPORTERS = 100
LONGEST_TROUBLE = 300
"""Characters. With MOST_REPORTERS, it bounds what a flood on /diagnostics can cost."""


class Watcher(BallNode):
    """Keeps the newest message of each topic that a viewer shows.

    `players` are those of the newest `stage`, and `chosen` is the one that a person directs.
    """

    def __init__(self, name: str, *, draws_links: bool = False) -> None:
        super().__init__(name)
        self.appearances = declare_appearances(self)
        self.director = Director(self)
        self.robot = RobotWatcher(self, links=draws_links)
        self.keepup = KeepUpWatcher(self, on_first_state=self.director.direct_robot)
        self.first = PlayerWatcher(self, "")
        self.players = [self.first]
        self.chosen = self.first
        self.stage_props: list[StageProp] = []
        self.balls = BallStates()
        self.muscles = Muscles()
        self.rival: Take | None = None
        self.rival_time = 0.0
        self.is_replay = False
        self._ever_seen = {"": self.first}
        self._scored: dict[str, int] = {}
        self._rival_codec = PoseCodec()
        self._ball_history: deque[BallStates] = deque(maxlen=MOST_TRAIL_POINTS)
        self._plan: Plan = []
        self._plan_origin = 0
        self._is_watching = False
        self._troubles: dict[str, tuple[float, str]] = {}

        self.listen(Stage, "stage", self._take_stage, qos.LATCHED)
        self.listen(Score, "score", self._take_score, qos.LATCHED)
        self.listen(Playback, "playback", lambda _: setattr(self, "is_replay", True), qos.LATCHED)
        self.listen(Muscles, "muscles", partial(setattr, self, "muscles"), qos.NEWEST)
        self.listen(DiagnosticArray, "/diagnostics", self._take_diagnostics)
        self.listen(ContactPlan, "contacts", self._take_plan, qos.LATCHED)
        self.listen(AvatarPose, "rival/pose", self._take_rival, qos.NEWEST)

    def watch(self) -> None:
        """Subscribe to the fastest streams once somebody looks. That is for good: unsubscribing can crash rclpy."""
        if not self._is_watching:
            self._is_watching = True
            for player in self.players:
                player.watch()
            self.listen(BallStates, "ball_states", self._take_balls, qos.NEWEST)

    def alerts(self) -> list[str]:
        """What this scene's nodes have just warned of on /diagnostics, and what has just been refused."""
        oldest = time.monotonic() - TROUBLE_SECONDS
        troubles = [text for heard, text in self._troubles.values() if text and heard > oldest]
        return troubles + self.director.refusals()

    def choose(self, name: str) -> None:
        """A name that is no player's chooses the first."""
        self.chosen = next((player for player in self.players if player.name == name), self.first)

    def score(self) -> dict[str, int]:
        """By player. It is empty where there is no goal or hoop."""
        if all(prop.kind == CONE for prop in self.stage_props):
            return {}
        return {player.name: self._scored.get(player.name, 0) for player in self.players}

    def keepup_lines(self) -> dict[str, tuple[Array, Colour]]:
        """Further lines to draw, where a robot keeps a ball up."""
        return self.keepup.lines(self.balls.balls[0].ball.radius if self.balls.balls else None)

    def estimated_ball(self) -> Array | None:
        """Its centre, where there is no true ball to show, as on hardware."""
        return None if self.balls.balls else self.keepup.estimate()

    def poses(self) -> dict[PlayerWatcher, Take]:
        """Of each player who has sent one, in step with `balls` where that can be."""
        return {player: pose for player in self.players if (pose := player.pose(self.balls.header.stamp))}

    def trail(self, ball: int) -> Array:
        """Where a ball has just been: (points, 3)."""
        points = [states.balls[ball].pose.position for states in self._ball_history if ball < len(states.balls)]
        return np.array([(point.x, point.y, point.z) for point in points]).reshape(-1, 3)

    def arc(self, ball: int) -> Array:
        """Where a ball will fly next: (points, 3)."""
        now = (nanoseconds(self.balls.header.stamp) - self._plan_origin) / 1e9
        contacts = self._plan[ball][1] if ball < len(self._plan) else []
        return coming_arc(contacts, now)

    def _take_stage(self, message: Stage) -> None:
        prefixes, props = decode_stage(message)
        if next(iter(prefixes.values()), None) != "" or len(set(prefixes.values())) < len(prefixes):
            raise BadMessageError("the first player's namespace must be empty, and each other's its own")
        if len({*self._ever_seen, *prefixes.values()}) > MOST_PLAYERS:
            raise BadMessageError(f"a viewer shows at most {MOST_PLAYERS} players")
        self.players = [self._player(number, *named) for number, named in enumerate(prefixes.items())]
        self.choose(self.chosen.name)
        if props != self.stage_props:
            self.stage_props = props

    def _player(self, number: int, name: str, prefix: str) -> PlayerWatcher:
        if prefix not in self._ever_seen:
            self._ever_seen[prefix] = PlayerWatcher(self, prefix)
            self.director.add_player(prefix)
        player = self._ever_seen[prefix]
        player.name = name
        player.number = number
        if self._is_watching:
            player.watch()
        return player

    def _take_score(self, message: Score) -> None:
        self._scored = dict(zip(message.players, message.scored))

    def _take_diagnostics(self, message: DiagnosticArray) -> None:
        prefixes = {self.frame(player.prefix): player.prefix for player in self.players}
        for status in message.status:
            has_room = status.name in self._troubles or len(self._troubles) < MOST_REPORTERS
            if status.hardware_id in prefixes and has_room and not self._is_recorded(status.name):
                node_name = prefixes[status.hardware_id] + status.name.rpartition("/")[2]
                text = status.message if node_name == "animator" else f"{node_name}: {status.message}"
                text = "" if status.level == status.OK else text
                self._troubles[status.name] = time.monotonic(), text[:LONGEST_TROUBLE]

    def _is_recorded(self, node_name: str) -> bool:
        """Whether a node's report comes from a bag, and so says nothing of how things are now."""
        if not self.is_replay:
            return False
        running = self.get_node_names_and_namespaces()
        return node_name not in (f"{namespace.rstrip('/')}/{name}" for name, namespace in running)

    def _take_balls(self, balls: BallStates) -> None:
        for state in balls.balls:
            to_array(state.pose.position)  # It refuses a number that is not finite.
            to_array(state.pose.orientation)
            to_array(state.twist.linear)
            if not 0 <= state.ball.radius < np.inf:
                raise BadMessageError("a ball's radius is negative or not finite")
        self.balls = balls
        self._ball_history.append(balls)
        now = nanoseconds(balls.header.stamp)
        longest = KEEPUP_TRAIL_NANOSECONDS if self.keepup.state else TRAIL_NANOSECONDS
        while not 0 <= now - nanoseconds(self._ball_history[0].header.stamp) <= longest:
            self._ball_history.popleft()

    def _take_plan(self, message: ContactPlan) -> None:
        self._plan = decode_plan(message)
        self._plan_origin = nanoseconds(message.header.stamp)

    def _take_rival(self, message: AvatarPose) -> None:
        self.rival = self._rival_codec.decode(message)
        self.rival_time = nanoseconds(message.header.stamp) / 1e9
