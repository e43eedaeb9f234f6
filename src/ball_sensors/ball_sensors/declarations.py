"""Our sensors, for the entry point group `ball.sensors`. A check imports its reader only when it runs."""

import os
from pathlib import Path
from typing import Any

from ball_character import Argument, LaunchContext, NodeDeclaration
from ball_motion.errors import BallError

ADDRESS = Argument("address", "", "Where the phone's page is served, and what its QR code says. Empty for the LAN's")
PAGE_PORT = Argument("page_port", 8443, "The first port that the phone's page tries", within=(1024, 65535))
LOOP = Argument("loop", False, "Play a bag or a recording again and again")
LEAP_URL = Argument(
    "leap_url", "ws://127.0.0.1:6437/v6.json", "The WebSocket of the Leap Motion service", per_player=True
)
CAMERA_SOURCE = Argument("camera", "0", "A webcam's number, or a video file", per_player=True)
HAND_MODEL = Argument(
    "hand_model", "", "MediaPipe's hand_landmarker.task. Empty for the one in ball's data folder", is_file=True
)
POSE_MODEL = Argument(
    "pose_model", "", "MediaPipe's pose_landmarker_full.task. Empty for the one in ball's data folder", is_file=True
)
VMC_ADDRESS = Argument(
    "vmc_address", "127.0.0.1", "This machine's address at which VMC is received. 0.0.0.0 opens it to the network"
)
VMC_PORT = Argument("vmc_port", 39539, "The UDP port at which VMC is received", within=(1024, 65535))

_LAST_PORT = 65535
_IMU = ("imu/data_raw",)
_HANDS = ("tracked_hands",)
_TOUCHES = ("touches",)


def _check_imu_recording(launch: LaunchContext) -> None:
    from ball_sensors.phone_files import read_recording

    read_recording(Path(launch.values["sensor"]), launch.warnings.append)


def _check_hand_recording(launch: LaunchContext) -> None:
    from ball_sensors.leap import read_hands

    read_hands(Path(launch.values["sensor"]))


def _check_vmc(launch: LaunchContext) -> dict[str, int]:
    """Each further player's suit sends to the next port."""
    from ball_sensors.vmc import open_port

    port = launch.values.get(VMC_PORT.name, VMC_PORT.default) + launch.sensor_number
    if port > _LAST_PORT:
        raise BallError(f"vmc_port:= leaves no port for the suit of {launch.player}; give a lower one")
    open_port(launch.values.get(VMC_ADDRESS.name, VMC_ADDRESS.default), port).close()
    return {VMC_PORT.name: port}


def _own_page(launch: LaunchContext) -> dict[str, Any]:
    """Each player's page has its own port, and says whose it is."""
    if not launch.player:
        return {}
    port = launch.values.get(PAGE_PORT.name, PAGE_PORT.default) + launch.sensor_number
    if port > _LAST_PORT:
        raise BallError(f"page_port:= leaves no port for the page of {launch.player}; give a lower one")
    return {"player": launch.player, PAGE_PORT.name: port}


def own_seed(launch: LaunchContext) -> dict[str, int]:
    """Two generated performers would otherwise move as one."""
    seed = (launch.values.get("seed", 0) + launch.sensor_number) % 2**63
    return {"seed": seed} if launch.sensor_number else {}


def _own_remote(launch: LaunchContext) -> dict[str, int]:
    return {"remote": launch.sensor_number} if launch.sensor_number else {}


def _own_camera(launch: LaunchContext) -> dict[str, str]:
    is_given = CAMERA_SOURCE.name in launch.values
    return {CAMERA_SOURCE.name: str(launch.sensor_number)} if launch.sensor_number and not is_given else {}


def _check_webcam(launch: LaunchContext) -> dict[str, str]:
    from ball_sensors.pose_camera import find_model

    find_model(launch.values.get(POSE_MODEL.name, ""))
    return _own_camera(launch)


def _check_leap(launch: LaunchContext) -> None:
    if launch.sensor_number and LEAP_URL.name not in launch.values:
        launch.warnings.append("two players follow the same Leap Motion; give each its own as leap_url:=URL,URL")


def _find_terminal(launch: LaunchContext) -> dict[str, str]:
    """The node gets the terminal's own name, since it runs in a session that has no terminal."""
    for stream in (0, 1, 2):
        if os.isatty(stream):
            return {"terminal": os.ttyname(stream)}
    raise BallError("sensor:=keyboard needs a terminal; run it in one, or use the viewer's buttons")


DEMO = NodeDeclaration(
    "ball_sensors.nodes.player:Demo", niceness=8, takes=("seed", "twist_stamped"), check=own_seed, feeds=_IMU
)
IMU_RECORDING = NodeDeclaration(
    "ball_sensors.nodes.player:Recording",
    niceness=5,
    arguments=(LOOP,),
    takes=("sensor",),
    check=_check_imu_recording,
    feeds=_IMU,
    plays=Path.exists,
)
WIIMOTE = NodeDeclaration("ball_sensors.nodes.wiimote:Wiimote", check=_own_remote, feeds=_IMU)
PHONE = NodeDeclaration("ball_sensors.nodes.phone:Phone", arguments=(ADDRESS, PAGE_PORT), check=_own_page, feeds=_IMU)
KEYBOARD = NodeDeclaration("ball_sensors.nodes.keyboard:Keyboard", check=_find_terminal, reads_terminal=True)

DEMO_HANDS = NodeDeclaration(
    "ball_sensors.nodes.hand_player:DemoHands", niceness=3, takes=("seed",), check=own_seed, feeds=_HANDS
)
HAND_RECORDING = NodeDeclaration(
    "ball_sensors.nodes.hand_player:HandRecording",
    arguments=(LOOP,),
    takes=("sensor",),
    check=_check_hand_recording,
    feeds=_HANDS,
    plays=Path.exists,
)
LEAP = NodeDeclaration("ball_sensors.nodes.leap:Leap", arguments=(LEAP_URL,), check=_check_leap, feeds=_HANDS)
CAMERA = NodeDeclaration(
    "ball_sensors.nodes.camera:Camera", arguments=(CAMERA_SOURCE, HAND_MODEL), check=_own_camera, feeds=_HANDS
)
POSE_HANDS = NodeDeclaration("ball_sensors.nodes.pose_hands:PoseHands", feeds=_HANDS)

WEBCAM = NodeDeclaration(
    "ball_sensors.nodes.webcam:Webcam",
    arguments=(CAMERA_SOURCE, POSE_MODEL, LOOP),
    check=_check_webcam,
    feeds=("tracked_body",),
)
VMC = NodeDeclaration(
    "ball_sensors.nodes.vmc:Vmc", arguments=(VMC_ADDRESS, VMC_PORT), check=_check_vmc, feeds=("tracked_body",)
)

DEMO_TOUCHES = NodeDeclaration("ball_sensors.nodes.touch_sensors:DemoTouches", niceness=5, feeds=_TOUCHES)
PAD = NodeDeclaration(
    "ball_sensors.nodes.touch_sensors:Pad",
    arguments=(ADDRESS, PAGE_PORT),
    takes=("sensor",),
    check=_own_page,
    feeds=_TOUCHES,
)
