"""Lines, bodies, balls and robots as RViz markers."""

from collections.abc import Sequence
from functools import lru_cache

from geometry_msgs.msg import Point
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker

from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.props import StageProp
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, Skeleton
from ball_motion.urdf import Urdf
from ball_ros.convert import filled, to_pose
from ball_ros.node import WORLD
from ball_ros.transforms import z_axis_along
from ball_view import looks
from ball_view.looks import Colour
from ball_view.nodes.prop_messages import MARKER_TYPES
from ball_view.prop_surfaces import pose_of, surfaces_of

LINE_WIDTH = 0.01
SPOT_DEPTH = 0.55
"""A spot is a sphere of half the ball's size. With its centre this many radii out, only a small cap of it shows."""


def cube(side: float) -> tuple[float, float, float]:
    return side, side, side


def make_marker(
    group: str, number: int, kind: int, frame: str, size: tuple[float, float, float], colour: Colour
) -> Marker:
    marker = Marker(ns=group, id=number, type=kind, frame_locked=frame != WORLD)
    marker.header.frame_id = frame
    red, green, blue = map(float, colour)
    marker.color = ColorRGBA(r=red, g=green, b=blue, a=1.0)
    filled(marker.scale, size)
    return marker


def line_marker(group: str, number: int, points: Array, colour: Colour) -> Marker:
    line = make_marker(group, number, Marker.LINE_STRIP, WORLD, (LINE_WIDTH, 0, 0), colour)
    line.points = [Point(x=x, y=y, z=z) for x, y, z in points.tolist()]
    line.action = Marker.ADD if len(points) > 1 else Marker.DELETE
    return line


@lru_cache(maxsize=64)
def capsule_markers(skeleton: Skeleton, prefix: str, who: str, kit: int) -> list[Marker]:
    """Each of the body's capsules is a cylinder and two spheres."""
    colours = looks.kit(kit)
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
            marker = make_marker(who, len(markers), kind, prefix + JOINTS[joint], size, colours[material])
            filled(marker.pose.position, centre)
            filled(marker.pose.orientation, z_axis_along(end - start))
            markers.append(marker)
    return markers


def mesh_marker(group: str, number: int, frame: str, address: str, colour: Colour | None = None) -> Marker:
    """Without a `colour` it has the mesh's own materials."""
    marker = make_marker(group, number, Marker.MESH_RESOURCE, frame, cube(1), colour or (0, 0, 0))
    marker.mesh_resource = address
    if colour is None:
        marker.mesh_use_embedded_materials = True
        marker.color.a = 0.0  # RViz tints the materials with any colour that is not all zeros.
    return marker


def stage_markers(props: Sequence[StageProp]) -> list[Marker]:
    """Each prop's are in the group `stage/NAME`."""
    markers = []
    for prop in props:
        for number, surface in enumerate(surfaces_of(prop.kind)):
            marker = make_marker(f"stage/{prop.name}", number, Marker.TRIANGLE_LIST, WORLD, cube(1), surface.colour)
            marker.color.a = surface.opacity
            marker.pose = to_pose(*pose_of(prop))
            marker.points = [Point(x=x, y=y, z=z) for x, y, z in surface.vertices[surface.faces.ravel()].tolist()]
            markers.append(marker)
    return markers


@lru_cache(maxsize=16)
def spotted_ball(number: int, kind: str, radius: float, prefix: str) -> list[Marker]:
    """The spots show its spin. A football has all twelve, and any other ball four."""
    frame = f"{prefix}ball{number}"
    markers = [make_marker("ball", number, Marker.SPHERE, frame, cube(2 * radius), looks.main_colour(kind, number))]
    directions = looks.PATCH_CENTRES if kind == "football" else looks.PATCH_CENTRES[::3]
    first_id = len(looks.PATCH_CENTRES) * number
    for index, direction in enumerate(directions):
        spot = make_marker(
            "ball_spots", first_id + index, Marker.SPHERE, frame, cube(radius), looks.pattern_colour(kind)
        )
        filled(spot.pose.position, direction * SPOT_DEPTH * radius)
        markers.append(spot)
    return markers


@lru_cache(maxsize=1)
def robot_markers(urdf: Urdf, prefix: str) -> list[Marker]:
    markers = []
    for number, visual in enumerate(urdf.visuals):
        kind = MARKER_TYPES.get(visual.shape, Marker.MESH_RESOURCE)
        marker = make_marker("robot", number, kind, f"{prefix}robot/{visual.link}", tuple(visual.size), visual.colour)
        marker.pose = to_pose(visual.origin[:3, 3], rot.from_matrix(visual.origin[:3, :3]))
        if visual.file:
            marker.mesh_resource = f"file://{visual.file}"
        markers.append(marker)
    return markers
