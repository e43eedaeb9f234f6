"""All that RViz shows, on `markers`.

Body, props and balls are locked to their TF frames, so they move at the pose's rate however seldom this publishes.
"""

import textwrap
from collections.abc import Iterator
from functools import lru_cache

from geometry_msgs.msg import Point
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, Skeleton
from ball_motion.take import Take
from ball_motion.urdf import Urdf
from ball_ros import qos
from ball_ros.convert import filled, to_pose
from ball_ros.node import WORLD
from ball_ros.transforms import z_axis_along
from ball_view import looks
from ball_view.looks import Colour
from ball_view.nodes.move_menu import MoveMenu
from ball_view.nodes.prop_messages import MARKER_TYPES
from ball_view.nodes.touch_handles import TouchHandles
from ball_view.nodes.watcher import Watcher

LINE_WIDTH = 0.01
LETTER_HEIGHT = 0.11
SPACE_WIDTH = 0.05
"""Metres. RViz 2 reads a text's scale.x as this, and takes 0 for the space of letters that are a metre high."""
LABEL_HEIGHT = 2.15
"""Metres above the floor, which clears the avatar's head."""
LABEL_COLUMNS = 60
"""An alert is wrapped to this many characters, which fit RViz's first view."""
SPOT_DEPTH = 0.55
"""A spot is a sphere of half the ball's size. With its centre this many radii out, only a small cap of it shows."""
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
        if not is_watched or not (pose := self.pose()):
            return
        markers = [
            *_body_markers(pose.skeleton, self._frame_prefix, "body"),
            *self._ball_markers(),
            *self._prop_markers(),
            *self._muscle_markers(pose.skeleton),
            _line("path", 0, self.path, looks.PATH_COLOUR),
            *(_line(name, 0, points, colour) for name, (points, colour) in self.forces().items()),
            *self._companion_markers(),
        ]
        self._publisher.publish(MarkerArray(markers=[*markers, *self._deletions(markers), self._label(pose)]))

    def _ball_markers(self) -> Iterator[Marker]:
        for number, state in enumerate(self.balls.balls):
            yield from _spotted_ball(number, state.ball.kind, state.ball.radius, self._frame_prefix)
            yield _line("trail", number, self.trail(number), looks.TRAIL_COLOUR)
            yield _line("arc", number, self.arc(number), looks.ARC_COLOUR)

    def _prop_markers(self) -> Iterator[Marker]:
        for number, prop in enumerate(self.props):
            frame = self._frame_prefix + prop.joint
            marker = _marker("props", number, MARKER_TYPES[prop.shape], frame, prop.size, prop.colour)
            filled(marker.pose.position, prop.position)
            filled(marker.pose.orientation, prop.rotation)
            yield marker

    def _muscle_markers(self, skeleton: Skeleton) -> Iterator[Marker]:
        patches = zip(self.muscles.activations, looks.muscle_patches(skeleton))
        for number, (activation, (joint, ends, radius)) in enumerate(patches):
            # RViz has no capsule, so this is an ellipsoid a little larger than one.
            size = 2.2 * radius, 2.2 * radius, float(rot.norm(ends[1] - ends[0])) + 3 * radius
            colour = looks.muscle_colour(activation)
            marker = _marker("muscles", number, Marker.SPHERE, self._frame_prefix + joint, size, colour)
            filled(marker.pose.position, ends.mean(axis=0))
            yield marker

    def _companion_markers(self) -> Iterator[Marker]:
        """The rival, and the robot with its balls."""
        if self.rival:
            yield from _body_markers(self.rival.skeleton, f"{self._frame_prefix}rival/", "rival")
        if self.robot.urdf:
            yield from _robot_markers(self.robot.urdf, self._frame_prefix)
        for number, (pose, state) in enumerate(zip(self.robot.balls.poses, self.balls.balls)):
            colour = looks.main_colour(state.ball.kind, number)
            marker = _marker("robot_ball", number, Marker.SPHERE, WORLD, _cube(2 * state.ball.radius), colour)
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

    def _label(self, pose: Take) -> Marker:
        facts = {"gesture": self.gesture.label, "now": self.state.move, "next": self.state.next_move}
        if self.tally.throws:
            facts["catches"] = str(self.tally.catches)
        lines = [f"{title}: {text or '-'}" for title, text in facts.items()]
        lines += [textwrap.fill(alert, LABEL_COLUMNS) for alert in self.alerts()]
        label = _marker("moves", 0, Marker.TEXT_VIEW_FACING, WORLD, (SPACE_WIDTH, 0, LETTER_HEIGHT), WHITE)
        label.text = "\n".join(lines)
        x, y, _ = pose.root[0]
        filled(label.pose.position, (x, y, LABEL_HEIGHT))
        return label


def _cube(side: float) -> tuple[float, float, float]:
    return side, side, side


def _marker(group: str, number: int, kind: int, frame: str, size: tuple[float, float, float], colour: Colour) -> Marker:
    marker = Marker(ns=group, id=number, type=kind, frame_locked=frame != WORLD)
    marker.header.frame_id = frame
    red, green, blue = map(float, colour)
    marker.color = ColorRGBA(r=red, g=green, b=blue, a=1.0)
    filled(marker.scale, size)
    return marker


def _line(group: str, number: int, points: Array, colour: Colour) -> Marker:
    line = _marker(group, number, Marker.LINE_STRIP, WORLD, (LINE_WIDTH, 0, 0), colour)
    line.points = [Point(x=x, y=y, z=z) for x, y, z in points.tolist()]
    line.action = Marker.ADD if len(points) > 1 else Marker.DELETE
    return line


@lru_cache(maxsize=2)
def _body_markers(skeleton: Skeleton, prefix: str, who: str) -> list[Marker]:
    """Each of the body's capsules is a cylinder and two spheres."""
    colours = looks.colours_of(who)
    body = body_of(skeleton)
    markers: list[Marker] = []
    for joint, (start, end), radius, material in zip(body.joints, body.ends, body.radii, body.materials):
        diameter = 2 * radius
        for kind, centre, length in (
            (Marker.CYLINDER, (start + end) / 2, float(rot.norm(end - start))),
            (Marker.SPHERE, start, diameter),
            (Marker.SPHERE, end, diameter),
        ):
            size = diameter, diameter, length
            marker = _marker(who, len(markers), kind, prefix + JOINTS[joint], size, colours[material])
            filled(marker.pose.position, centre)
            filled(marker.pose.orientation, z_axis_along(end - start))
            markers.append(marker)
    return markers


@lru_cache(maxsize=16)
def _spotted_ball(number: int, kind: str, radius: float, prefix: str) -> list[Marker]:
    """The spots show its spin. A football has all twelve, and any other ball four."""
    frame = f"{prefix}ball{number}"
    markers = [_marker("ball", number, Marker.SPHERE, frame, _cube(2 * radius), looks.main_colour(kind, number))]
    directions = looks.PATCH_CENTRES if kind == "football" else looks.PATCH_CENTRES[::3]
    first_id = len(looks.PATCH_CENTRES) * number
    for index, direction in enumerate(directions):
        spot = _marker("ball_spots", first_id + index, Marker.SPHERE, frame, _cube(radius), looks.PATTERN_COLOUR)
        filled(spot.pose.position, direction * SPOT_DEPTH * radius)
        markers.append(spot)
    return markers


@lru_cache(maxsize=1)
def _robot_markers(urdf: Urdf, prefix: str) -> list[Marker]:
    markers = []
    for number, visual in enumerate(urdf.visuals):
        kind = MARKER_TYPES.get(visual.shape, Marker.MESH_RESOURCE)
        marker = _marker("robot", number, kind, f"{prefix}robot/{visual.link}", tuple(visual.size), visual.colour)
        marker.pose = to_pose(visual.origin[:3, 3], rot.from_matrix(visual.origin[:3, :3]))
        if visual.file:
            marker.mesh_resource = f"file://{visual.file}"
        markers.append(marker)
    return markers
