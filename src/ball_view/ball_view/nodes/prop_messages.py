"""The markers on `props`, as the things that the avatar holds."""

import numpy as np
from visualization_msgs.msg import Marker, MarkerArray

from ball_character import Prop
from ball_motion import rotations as rot
from ball_motion.skeleton import INDEX
from ball_ros.convert import finite, to_array
from ball_ros.errors import BadMessageError

MARKER_TYPES = {"box": Marker.CUBE, "cylinder": Marker.CYLINDER, "sphere": Marker.SPHERE}
_SHAPES = {marker_type: shape for shape, marker_type in MARKER_TYPES.items()}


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
