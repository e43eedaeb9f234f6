"""Our sensors, for the entry point group `ball.sensors`. A check imports its reader only when it runs."""

import os
from pathlib import Path

from ball_character import Argument, LaunchContext, NodeDeclaration
from ball_motion.errors import BallError

ADDRESS = Argument("address", "", "Where the phone's page is served, and what its QR code says. Empty for the LAN's")
PAGE_PORT = Argument("page_port", 8443, "The first port that the phone's page tries", within=(1024, 65535))
LOOP = Argument("loop", False, "Play a bag or a recording again and again")
LEAP_URL = Argument("leap_url", "ws://127.0.0.1:6437/v6.json", "The WebSocket of the Leap Motion service")
CAMERA_SOURCE = Argument("camera", "0", "A webcam's number, or a video file")
HAND_MODEL = Argument(
    "hand_model", "", "MediaPipe's hand_landmarker.task. Empty for the one in ball's data folder", is_file=True
)

_IMU = ("imu/data_raw",)
_HANDS = ("tracked_hands",)
_TOUCHES = ("touches",)


def _check_imu_recording(launch: LaunchContext) -> None:
    from ball_sensors.phone_files import read_recording

    read_recording(Path(launch.values["sensor"]))


def _check_hand_recording(launch: LaunchContext) -> None:
    from ball_sensors.leap import read_hands

    read_hands(Path(launch.values["sensor"]))


def _find_terminal(launch: LaunchContext) -> dict[str, str]:
    """The node gets the terminal's own name, since it runs in a session that has no terminal."""
    for stream in (0, 1, 2):
        if os.isatty(stream):
            return {"terminal": os.ttyname(stream)}
    raise BallError("sensor:=keyboard needs a terminal; run it in one, or use the viewer's buttons")


DEMO = NodeDeclaration("ball_sensors.nodes.player:Demo", niceness=8, takes=("seed", "twist_stamped"), feeds=_IMU)
IMU_RECORDING = NodeDeclaration(
    "ball_sensors.nodes.player:Recording",
    niceness=5,
    arguments=(LOOP,),
    takes=("sensor",),
    check=_check_imu_recording,
    feeds=_IMU,
    plays=Path.exists,
)
WIIMOTE = NodeDeclaration("ball_sensors.nodes.wiimote:Wiimote", feeds=_IMU)
PHONE = NodeDeclaration("ball_sensors.nodes.phone:Phone", arguments=(ADDRESS, PAGE_PORT), feeds=_IMU)
KEYBOARD = NodeDeclaration("ball_sensors.nodes.keyboard:Keyboard", check=_find_terminal, reads_terminal=True)

DEMO_HANDS = NodeDeclaration("ball_sensors.nodes.hand_player:DemoHands", niceness=3, takes=("seed",), feeds=_HANDS)
HAND_RECORDING = NodeDeclaration(
    "ball_sensors.nodes.hand_player:HandRecording",
    arguments=(LOOP,),
    takes=("sensor",),
    check=_check_hand_recording,
    feeds=_HANDS,
    plays=Path.exists,
)
LEAP = NodeDeclaration("ball_sensors.nodes.leap:Leap", arguments=(LEAP_URL,), feeds=_HANDS)
CAMERA = NodeDeclaration("ball_sensors.nodes.camera:Camera", arguments=(CAMERA_SOURCE, HAND_MODEL), feeds=_HANDS)
POSE_HANDS = NodeDeclaration("ball_sensors.nodes.pose_hands:PoseHands", feeds=_HANDS)

DEMO_TOUCHES = NodeDeclaration("ball_sensors.nodes.touch_sensors:DemoTouches", niceness=5, feeds=_TOUCHES)
PAD = NodeDeclaration(
    "ball_sensors.nodes.touch_sensors:Pad", arguments=(ADDRESS, PAGE_PORT), takes=("sensor",), feeds=_TOUCHES
)
