"""The markers on `props`, as the things that the avatar holds."""

from collections.abc import Sequence

import numpy as np
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from ball_character import Prop
from ball_motion import rotations as rot
from ball_motion.skeleton import INDEX
from ball_ros.convert import filled, finite, to_array, to_pose
from ball_ros.errors import BadMessageError

MARKER_TYPES = {"box": Marker.CUBE, "cylinder": Marker.CYLINDER, "sphere": Marker.SPHERE}
_SHAPES = {marker_type: shape for shape, marker_type in MARKER_TYPES.items()}


def encode_props(props: Sequence[Prop], frame_prefix: str) -> list[Marker]:
    """Each is locked to its joint's TF frame."""
    markers = []
    for number, prop in enumerate(props):
        marker = Marker(ns=prop.name, id=number, type=MARKER_TYPES[prop.shape], frame_locked=True)
        marker.header.frame_id = frame_prefix + prop.joint
        marker.pose = to_pose(np.array(prop.position), np.array(prop.rotation))
        red, green, blue = map(float, prop.colour)
        marker.color = ColorRGBA(r=red, g=green, b=blue, a=1.0)
        filled(marker.scale, prop.size)
        markers.append(marker)
    return markers


def decode_props(message: MarkerArray) -> list[Prop]:
    """Each message holds all the props, so markers that delete are passed over."""
    return [_decode_prop(marker) for marker in message.markers if marker.action == Marker.ADD]


def _decode_prop(marker: Marker) -> Prop:
    joint = marker.header.frame_id.rpartition("/")[2]
    if joint not in INDEX:
        raise BadMessageError("a prop's frame is not one of the avatar's joints")
    if marker.type not in _SHAPES:
        raise BadMessageError("a prop is not a cube, a cylinder or a sphere")
    rotation = to_array(marker.pose.orientation)
    colour = finite(np.array([marker.color.r, marker.color.g, marker.color.b]))
    return Prop(
        name=marker.ns,
        joint=joint,
        shape=_SHAPES[marker.type],
        size=tuple(to_array(marker.scale)),
        position=tuple(to_array(marker.pose.position)),
        rotation=tuple(rot.unit(rotation) if rotation.any() else rot.IDENTITY),  # RViz reads all zeros so too.
        colour=tuple(colour.clip(0, 1)),
    )
