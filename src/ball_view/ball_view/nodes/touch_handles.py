"""Interactive markers under `handles/`, with which RViz drags hands, feet, head and pelvis."""

import numpy as np
from ball_msgs.msg import Touches
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import (
    InteractiveMarker,
    InteractiveMarkerControl,
    InteractiveMarkerFeedback,
    InteractiveMarkerPose,
    InteractiveMarkerUpdate,
    Marker,
)
from visualization_msgs.srv import GetInteractiveMarkers

from ball_motion.fingers import HANDLES, Finger
from ball_motion.take import Take
from ball_ros import qos
from ball_ros.convert import filled, to_array
from ball_ros.node import WORLD, BallNode
from ball_ros.touch_messages import encode_touches

LOST_NANOSECONDS = 5 * 10**9
"""RViz repeats itself while a marker is held. After this much silence it is gone."""
SHOWN_HANDLES = HANDLES[:6]
"""The head, the pelvis, the hands and the feet."""
FIRST_FINGER_ID = 100
"""Ours count from here, so that they differ from a touch pad's."""
# Metres across, so that each shows round its body part.
TRUNK_HANDLE = 0.3
LIMB_HANDLE = 0.16


class TouchHandles:
    def __init__(self, node: BallNode) -> None:
        self._node = node
        self._markers = [_handle(joint) for joint in SHOWN_HANDLES]
        self._held: list[Finger] = []
        self._heard = 0
        self._update = InteractiveMarkerUpdate(
            server_id=node.get_fully_qualified_name(), type=InteractiveMarkerUpdate.UPDATE
        )
        self._update.poses = [
            InteractiveMarkerPose(header=marker.header, pose=marker.pose, name=marker.name) for marker in self._markers
        ]
        self._updates = node.create_publisher(InteractiveMarkerUpdate, "handles/update", qos.STREAM)
        self._touches = node.create_publisher(Touches, "touches", qos.STREAM)
        node.create_service(GetInteractiveMarkers, "handles/get_interactive_markers", self._list)
        node.listen(InteractiveMarkerFeedback, "handles/feedback", self._drag)

    def show(self, pose: Take | None) -> None:
        if self._held and self._node.now() - self._heard < LOST_NANOSECONDS:
            self._touches.publish(encode_touches(self._held, self._node.now()))
        if pose:
            for marker in self._markers:
                filled(marker.pose.position, pose.position(marker.name)[0])
            self._update.seq_num += 1
            self._updates.publish(self._update)

    def _list(
        self, _: GetInteractiveMarkers.Request, response: GetInteractiveMarkers.Response
    ) -> GetInteractiveMarkers.Response:
        response.sequence_number = self._update.seq_num
        response.markers = self._markers
        return response

    def _drag(self, feedback: InteractiveMarkerFeedback) -> None:
        self._heard = self._node.now()
        joint = feedback.marker_name
        if joint in HANDLES and feedback.event_type in (feedback.POSE_UPDATE, feedback.MOUSE_UP):
            finger = Finger(
                FIRST_FINGER_ID + HANDLES.index(joint), joint, to_array(feedback.pose.position), np.zeros(3)
            )
            self._held = [finger] if feedback.event_type == feedback.POSE_UPDATE else []
            self._touches.publish(encode_touches(self._held, self._heard))


def _handle(joint: str) -> InteractiveMarker:
    ball = Marker(type=Marker.SPHERE, color=ColorRGBA(r=0.15, g=0.85, b=0.6, a=0.4))
    diameter = TRUNK_HANDLE if joint in ("head", "pelvis") else LIMB_HANDLE
    filled(ball.scale, (diameter, diameter, diameter))
    control = InteractiveMarkerControl(
        interaction_mode=InteractiveMarkerControl.MOVE_3D, always_visible=True, markers=[ball]
    )
    marker = InteractiveMarker(name=joint, scale=0.2, controls=[control])
    marker.header.frame_id = WORLD
    return marker
