"""All that RViz shows, on `markers`.

Body, props and balls are locked to their TF frames, so they move at the pose's rate however seldom this publishes.
"""

import textwrap
import time
from collections.abc import Iterator, Sequence

from visualization_msgs.msg import Marker, MarkerArray

from ball_character.appearance import RIVAL_NUMBER
from ball_motion import rotations as rot
from ball_motion.props import StageProp
from ball_motion.rotations import Array
from ball_motion.take import Take
from ball_ros import qos
from ball_ros.convert import filled
from ball_ros.node import WORLD
from ball_view import looks
from ball_view.declarations import MESHES
from ball_view.keepup_text import keepup_facts
from ball_view.mirror_text import mirror_advice, mirror_counts
from ball_view.nodes.body_markers import BodyMarkers
from ball_view.nodes.keepup_watcher import ESTIMATE_RADIUS
from ball_view.nodes.marker_shapes import (
    cube,
    line_marker,
    make_marker,
    robot_markers,
    spotted_ball,
    stage_markers,
)
from ball_view.nodes.move_menu import MoveMenu
from ball_view.nodes.player_watcher import PlayerWatcher
from ball_view.nodes.prop_messages import encode_props
from ball_view.nodes.routes import followed_route
from ball_view.nodes.touch_handles import TouchHandles
from ball_view.nodes.watcher import Watcher

LETTER_HEIGHT = 0.11
SPACE_WIDTH = 0.05
"""Metres. RViz 2 reads a text's scale.x as this, and takes 0 for the space of letters that are a metre high."""
LABEL_HEIGHT = 2.15
"""Metres above the floor, which clears the avatar's head."""
ROBOT_LABEL_POSITION = (-0.6, -1.0, 1.2)
"""Metres in the world: beside a robot that plays alone, clear of its ball, and in RViz's first view."""
LABEL_COLUMNS = 60
"""An alert is wrapped to this many characters, which fit RViz's first view."""
NAME_HEIGHT = 1.0
"""Metres above a further player's pelvis."""
STAGE_SECONDS = 1.0
"""A net has thousands of corners and never moves, so only an array this often holds the props that stand."""
DELETING_SECONDS = 1.0
"""Every array deletes a marker for this long after it has gone. From then on, only one array in this time does."""
WHITE = (1.0, 1.0, 1.0)


class Markers(Watcher):
    def __init__(self) -> None:
        super().__init__("markers")
        rate = self.parameter("marker_rate", 15.0, "Marker arrays a second", within=(1.0, 120.0))
        has_handles = self.parameter("handles", False, "Let RViz drag body parts")
        self._has_meshes = self.parameter(MESHES.name, True, MESHES.description)
        self._bodies: dict[tuple[str, int], BodyMarkers] = {}
        self._publisher = self.create_publisher(MarkerArray, "markers", qos.LATCHED)
        self._menu = MoveMenu(self, self.director)
        self._handles = TouchHandles(self) if has_handles else None
        self._frame_prefix = f"{self.get_namespace()}/".lstrip("/")
        self._last_drawn: dict[tuple[str, int], float] = {}
        self._all_deletions_due = 0.0
        self._stage_props: list[StageProp] = []
        self._stage_markers: list[Marker] = []
        self._stage_due = 0.0
        self.wall_timer(1 / rate, self._publish)

    def _publish(self) -> None:
        if self._handles:
            self._handles.show(self.first.pose(self.balls.header.stamp))
        self._menu.offer(self.players)
        is_watched = self._publisher.get_subscription_count() > 0
        if is_watched or self._handles:
            self.watch()
        if not is_watched:
            return
        poses = self.poses()
        if not poses and not self.keepup.state:
            return
        markers = [] if poses else list(self._estimate_markers())
        for player, pose in poses.items():
            markers += self._player_markers(player, pose)
        for player in self.players:
            markers += [line_marker(player.prefix + name, 0, *line) for name, line in player.forces().items()]
        markers += self._ball_markers()
        markers += [line_marker(name, 0, *line) for name, line in self.keepup_lines().items()]
        markers += self._companion_markers()
        markers += self._stage_markers_due()
        markers += self._deletions([*markers, *self._stage_markers])
        self._publisher.publish(MarkerArray(markers=[*markers, self._label(poses.get(self.first))]))

    def _player_markers(self, player: PlayerWatcher, pose: Take) -> Iterator[Marker]:
        body = self._body(f"{player.prefix}body", player.prefix, player.number)
        yield from body.body(pose.skeleton)
        yield from self._prop_markers(player)
        yield line_marker(f"{player.prefix}path", 0, followed_route(player), looks.PATH_COLOUR)
        if player is self.first:
            yield from body.muscles(pose.skeleton, self.muscles.activations)
        else:
            text = f"{player.name}: {player.state.move or '-'}"
            yield _text_marker(f"{player.prefix}moves", text, pose.root[0] + NAME_HEIGHT * rot.UP)

    def _body(self, group: str, prefix: str, number: int) -> BodyMarkers:
        if (group, number) not in self._bodies:
            self._bodies[group, number] = BodyMarkers(
                group,
                self._frame_prefix + prefix,
                self.appearances.of(number),
                has_meshes=self._has_meshes,
                warn=self.warn_once,
            )
        return self._bodies[group, number]

    def _stage_markers_due(self) -> list[Marker]:
        if self.stage_props is not self._stage_props:
            self._stage_props = self.stage_props
            self._stage_markers = stage_markers(self.stage_props)
        elif time.monotonic() < self._stage_due:
            return []
        self._stage_due = time.monotonic() + STAGE_SECONDS
        return self._stage_markers

    def _estimate_markers(self) -> Iterator[Marker]:
        if (centre := self.estimated_ball()) is not None:
            size = cube(2 * ESTIMATE_RADIUS)
            marker = make_marker("ball_estimate", 0, Marker.SPHERE, WORLD, size, looks.ESTIMATE_COLOUR)
            filled(marker.pose.position, centre)
            yield marker

    def _ball_markers(self) -> Iterator[Marker]:
        for number, state in enumerate(self.balls.balls):
            yield from spotted_ball(number, state.ball.kind, state.ball.radius, self._frame_prefix)
            yield line_marker("trail", number, self.trail(number), looks.TRAIL_COLOUR)
            yield line_marker("arc", number, self.arc(number), looks.ARC_COLOUR)

    def _prop_markers(self, player: PlayerWatcher) -> Iterator[Marker]:
        for marker in encode_props(player.props, self._frame_prefix + player.prefix):
            marker.ns = f"{player.prefix}props"
            yield marker

    def _companion_markers(self) -> Iterator[Marker]:
        """The rival, and the robot with its balls."""
        if self.rival:
            yield from self._body("rival", "rival/", RIVAL_NUMBER).body(self.rival.skeleton)
        if self.robot.urdf:
            yield from robot_markers(self.robot.urdf, self._frame_prefix)
        for number, (pose, state) in enumerate(zip(self.robot.balls.poses, self.balls.balls)):
            colour = looks.main_colour(state.ball.kind, number)
            marker = make_marker("robot_ball", number, Marker.SPHERE, WORLD, cube(2 * state.ball.radius), colour)
            marker.pose = pose
            yield marker

    def _deletions(self, markers: list[Marker]) -> list[Marker]:
        """RViz keeps a marker until it is deleted, and may skip an array, so deletions are repeated for good."""
        now = time.monotonic()
        drawn = {(marker.ns, marker.id): now for marker in markers}
        self._last_drawn |= drawn
        gone = self._last_drawn.keys() - drawn.keys()
        if now < self._all_deletions_due:
            gone = {key for key in gone if now < self._last_drawn[key] + DELETING_SECONDS}
        else:
            self._all_deletions_due = now + DELETING_SECONDS
        deletions = [Marker(ns=group, id=number, action=Marker.DELETE) for group, number in gone]
        for deletion in deletions:
            deletion.header.frame_id = WORLD
        return deletions

    def _label(self, pose: Take | None) -> Marker:
        facts = keepup_facts(self.keepup.state) if self.keepup.state else self._avatar_facts()
        lines = [f"{title}: {text or '-'}" for title, text in facts.items()]
        lines += [textwrap.fill(alert, LABEL_COLUMNS) for alert in self.alerts()]
        return _text_marker(
            "moves", "\n".join(lines), (*pose.root[0, :2], LABEL_HEIGHT) if pose else ROBOT_LABEL_POSITION
        )

    def _avatar_facts(self) -> dict[str, str]:
        first = self.first
        facts = {"player": first.name} if len(self.players) > 1 else {}
        facts |= {"gesture": first.gesture.label, "now": first.state.move, "next": first.state.next_move}
        if advice := mirror_advice(first.state, first.tally):
            facts = {**mirror_counts(first.state, first.tally), "next": textwrap.fill(advice, LABEL_COLUMNS)}
        elif first.tally.throws:
            facts["catches"] = str(first.tally.catches)
        if score := self.score():
            facts["score"] = ", ".join(f"{name} {count}" for name, count in score.items())
        return facts


def _text_marker(group: str, text: str, position: Sequence[float] | Array) -> Marker:
    marker = make_marker(group, 0, Marker.TEXT_VIEW_FACING, WORLD, (SPACE_WIDTH, 0, LETTER_HEIGHT), WHITE)
    marker.text = text
    filled(marker.pose.position, position)
    return marker
