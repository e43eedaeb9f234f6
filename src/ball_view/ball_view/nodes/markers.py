"""All that RViz shows, on `markers`.

Body and balls are locked to their TF frames, so they move at the pose's rate however seldom this publishes.
"""

from functools import lru_cache

import numpy as np
from geometry_msgs.msg import Point
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, Skeleton
from ball_motion.urdf import Urdf
from ball_ros import qos
from ball_ros.convert import filled, to_pose
from ball_ros.node import WORLD
from ball_ros.transforms import z_axis_along
from ball_view import looks
from ball_view.nodes.move_menu import MoveMenu
from ball_view.nodes.touch_handles import TouchHandles
from ball_view.nodes.watcher import Watcher

Colour = tuple[float, float, float]
LETTER_HEIGHT = 0.11
SPACE_WIDTH = 0.05
"""Metres. RViz 2 reads a text's scale.x as this, and takes 0 for the space of letters that are a metre high."""


def _marker(group: str, number: int, kind: int, frame: str, size: tuple[float, float, float], colour: Colour) -> Marker:
    marker = Marker(ns=group, id=number, type=kind, frame_locked=frame != WORLD)
    marker.header.frame_id = frame
    marker.color = ColorRGBA(r=colour[0], g=colour[1], b=colour[2], a=1.0)
    filled(marker.scale, size)
    return marker


@lru_cache(maxsize=2)
def _body_markers(skeleton: Skeleton, prefix: str, who: str = "body") -> list[Marker]:
    colours = looks.colours_of(who)
    body, markers = body_of(skeleton), list[Marker]()
    for joint, (start, end), radius, material in zip(body.joints, body.ends, body.radii, body.materials):
        shapes = [(Marker.CYLINDER, (start + end) / 2, rot.norm(end - start))]
        for kind, centre, length in shapes + [(Marker.SPHERE, tip, 2 * radius) for tip in (start, end)]:
            marker = _marker(
                who, len(markers), kind, prefix + JOINTS[joint], (2 * radius, 2 * radius, length), colours[material]
            )
            filled(marker.pose.position, centre)
            filled(marker.pose.orientation, z_axis_along(end - start))
            markers.append(marker)
    return markers


@lru_cache(maxsize=16)
def _ball_markers(number: int, kind: str, radius: float, prefix: str) -> list[Marker]:
    frame, colour = f"{prefix}ball{number}", looks.main_colour(kind, number)
    markers = [_marker("ball", number, Marker.SPHERE, frame, (2 * radius,) * 3, colour)]
    for place, direction in enumerate(looks.CORNERS[:: 1 if kind == "football" else 3]):
        spot = _marker("ball_spots", 12 * number + place, Marker.SPHERE, frame, (radius,) * 3, looks.PATTERN_COLOUR)
        filled(spot.pose.position, direction * 0.55 * radius)
        markers.append(spot)
    return markers


@lru_cache(maxsize=1)
def _robot_markers(urdf: Urdf, prefix: str) -> list[Marker]:
    kinds = {"mesh": Marker.MESH_RESOURCE, "box": Marker.CUBE, "cylinder": Marker.CYLINDER}
    markers = list[Marker]()
    for visual in urdf.visuals:
        kind, frame = kinds.get(visual.shape, Marker.SPHERE), f"{prefix}robot/{visual.link}"
        markers.append(marker := _marker("robot", len(markers), kind, frame, tuple(visual.size), visual.colour))
        marker.pose = to_pose(visual.origin[:3, 3], rot.from_matrix(visual.origin[:3, :3]))
        marker.mesh_resource = f"file://{visual.file}" * bool(visual.file)
    return markers


def _line(group: str, number: int, points: Array, colour: Colour) -> Marker:
    line = _marker(group, number, Marker.LINE_STRIP, WORLD, (0.01, 0, 0), colour)
    line.points = [Point(x=x, y=y, z=z) for x, y, z in points.tolist()]
    line.action = Marker.ADD if len(points) > 1 else Marker.DELETE
    return line


class Markers(Watcher):
    def __init__(self) -> None:
        super().__init__("markers")
        rate = self.parameter("marker_rate", 15.0, "Marker arrays a second", within=(1.0, 120.0))
        self._markers = self.create_publisher(MarkerArray, "markers", qos.LATCHED)
        self._menu = MoveMenu(self, self.request)
        self._handles = TouchHandles(self) if self.parameter("handles", False, "Let RViz drag body parts") else None
        self.wall_timer(1 / rate, self._publish)

    def _publish(self) -> None:
        if self._handles:
            self._handles.show(self.pose())
        self._menu.offer(self.state.moves)
        watched = self._markers.get_subscription_count()
        if watched or self._handles:
            self.watch()
        if not watched or not (pose := self.pose()):
            return
        prefix = self.frame("-")[:-1]
        markers = list(_body_markers(pose.skeleton, prefix))
        for number, state in enumerate(self.balls.balls):
            markers += _ball_markers(number, state.ball.kind, state.ball.radius, prefix)
            markers.append(_line("trail", number, self.trail(number), looks.TRAIL_COLOUR))
            markers.append(_line("arc", number, self.arc(number), looks.ARC_COLOUR))
        for number, (activation, (joint, ends, radius)) in enumerate(
            zip(self.muscles.activations, looks.muscle_patches(pose.skeleton))
        ):
            size = 2.2 * radius, 2.2 * radius, float(rot.norm(ends[1] - ends[0])) + 3 * radius
            markers.append(
                _marker("muscles", number, Marker.SPHERE, prefix + joint, size, looks.muscle_colour(activation))
            )
            filled(markers[-1].pose.position, ends.mean(axis=0))
        markers.append(_line("path", 0, self.path, looks.PATH_COLOUR))
        markers += [_line(name, 0, *line) for name, line in self.forces().items()]
        markers += _body_markers(self.rival.skeleton, prefix + "rival/", "rival") if self.rival else []
        markers += _robot_markers(self.robot.urdf, prefix) if self.robot.urdf else []
        for number, (place, state) in enumerate(zip(self.robot.balls.poses, self.balls.balls)):
            size, colour = (2 * state.ball.radius,) * 3, looks.main_colour(state.ball.kind, number)
            markers.append(_marker("robot_ball", number, Marker.SPHERE, WORLD, size, colour))
            markers[-1].pose = place
        label = _marker("moves", 0, Marker.TEXT_VIEW_FACING, WORLD, (SPACE_WIDTH, 0, LETTER_HEIGHT), (1.0, 1.0, 1.0))
        lines = {"gesture": self.gesture.label, "now": self.state.move, "next": self.state.next_move}
        lines |= {"catches": str(self.tally.catches)} if self.tally.throws else {}
        label.text = "\n".join(f"{title}: {name or '-'}" for title, name in lines.items())
        label.text = "\n".join([label.text, *self.troubles()])
        filled(label.pose.position, np.array([*pose.root[0, :2], 2.15]))
        self._markers.publish(MarkerArray(markers=[*markers, label]))
