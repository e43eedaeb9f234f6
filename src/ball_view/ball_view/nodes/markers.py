"""All that RViz shows, on `markers`.

Body, props and balls are locked to their TF frames, so they move at the pose's rate however seldom this publishes.
"""

import textwrap
from collections.abc import Iterator

from visualization_msgs.msg import Marker, MarkerArray

from ball_motion import rotations as rot
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take
from ball_ros import qos
from ball_ros.convert import filled
from ball_ros.node import WORLD
from ball_view import looks
from ball_view.keepup_text import keepup_facts
from ball_view.nodes.keepup_watcher import ESTIMATE_RADIUS
from ball_view.nodes.marker_shapes import body_markers, cube, line_marker, make_marker, robot_markers, spotted_ball
from ball_view.nodes.move_menu import MoveMenu
from ball_view.nodes.prop_messages import MARKER_TYPES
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
WHITE = (1.0, 1.0, 1.0)


class Markers(Watcher):
    def __init__(self) -> None:
        super().__init__("markers")
        rate = self.parameter("marker_rate", 15.0, "Marker arrays a second", within=(1.0, 120.0))
        has_handles = self.parameter("handles", False, "Let RViz drag body parts")
        self._publisher = self.create_publisher(MarkerArray, "markers", qos.LATCHED)
        self._menu = MoveMenu(self, self.director)
        self._handles = TouchHandles(self) if has_handles else None
        self._frame_prefix = f"{self.get_namespace()}/".lstrip("/")
        self._ever_drawn: set[tuple[str, int]] = set()
        self.wall_timer(1 / rate, self._publish)

    def _publish(self) -> None:
        if self._handles:
            self._handles.show(self.pose())
        self._menu.offer(self.state.moves)
        is_watched = self._publisher.get_subscription_count() > 0
        if is_watched or self._handles:
            self.watch()
        if not is_watched:
            return
        pose = self.pose()
        if not pose and not self.keepup.state:
            return
        markers = [
            *(self._avatar_markers(pose) if pose else self._estimate_markers()),
            *self._ball_markers(),
            *(line_marker(name, 0, *line) for name, line in (self.forces() | self.keepup_lines()).items()),
            *self._companion_markers(),
        ]
        self._publisher.publish(MarkerArray(markers=[*markers, *self._deletions(markers), self._label(pose)]))

    def _avatar_markers(self, pose: Take) -> Iterator[Marker]:
        yield from body_markers(pose.skeleton, self._frame_prefix, "body")
        yield from self._prop_markers()
        yield from self._muscle_markers(pose.skeleton)
        yield line_marker("path", 0, self.path, looks.PATH_COLOUR)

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

    def _prop_markers(self) -> Iterator[Marker]:
        for number, prop in enumerate(self.props):
            frame = self._frame_prefix + prop.joint
            marker = make_marker("props", number, MARKER_TYPES[prop.shape], frame, prop.size, prop.colour)
            filled(marker.pose.position, prop.position)
            filled(marker.pose.orientation, prop.rotation)
            yield marker

    def _muscle_markers(self, skeleton: Skeleton) -> Iterator[Marker]:
        patches = zip(self.muscles.activations, looks.muscle_patches(skeleton))
        for number, (activation, (joint, ends, radius)) in enumerate(patches):
            # RViz has no capsule, so this is an ellipsoid a little larger than one.
            size = 2.2 * radius, 2.2 * radius, float(rot.norm(ends[1] - ends[0])) + 3 * radius
            colour = looks.muscle_colour(activation)
            marker = make_marker("muscles", number, Marker.SPHERE, self._frame_prefix + joint, size, colour)
            filled(marker.pose.position, ends.mean(axis=0))
            yield marker

    def _companion_markers(self) -> Iterator[Marker]:
        """The rival, and the robot with its balls."""
        if self.rival:
            yield from body_markers(self.rival.skeleton, f"{self._frame_prefix}rival/", "rival")
        if self.robot.urdf:
            yield from robot_markers(self.robot.urdf, self._frame_prefix)
        for number, (pose, state) in enumerate(zip(self.robot.balls.poses, self.balls.balls)):
            colour = looks.main_colour(state.ball.kind, number)
            marker = make_marker("robot_ball", number, Marker.SPHERE, WORLD, cube(2 * state.ball.radius), colour)
            marker.pose = pose
            yield marker

    def _deletions(self, markers: list[Marker]) -> list[Marker]:
        """RViz keeps a marker until it is deleted, and may skip an array, so each array deletes all that is gone."""
        drawn = {(marker.ns, marker.id) for marker in markers}
        self._ever_drawn |= drawn
        deletions = [Marker(ns=group, id=number, action=Marker.DELETE) for group, number in self._ever_drawn - drawn]
        for deletion in deletions:
            deletion.header.frame_id = WORLD
        return deletions

    def _label(self, pose: Take | None) -> Marker:
        facts = keepup_facts(self.keepup.state) if self.keepup.state else self._avatar_facts()
        lines = [f"{title}: {text or '-'}" for title, text in facts.items()]
        lines += [textwrap.fill(alert, LABEL_COLUMNS) for alert in self.alerts()]
        label = make_marker("moves", 0, Marker.TEXT_VIEW_FACING, WORLD, (SPACE_WIDTH, 0, LETTER_HEIGHT), WHITE)
        label.text = "\n".join(lines)
        filled(label.pose.position, (*pose.root[0, :2], LABEL_HEIGHT) if pose else ROBOT_LABEL_POSITION)
        return label

    def _avatar_facts(self) -> dict[str, str]:
        facts = {"gesture": self.gesture.label, "now": self.state.move, "next": self.state.next_move}
        if self.tally.throws:
            facts["catches"] = str(self.tally.catches)
        return facts
