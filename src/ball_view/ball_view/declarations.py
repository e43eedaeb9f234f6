"""The nodes that show a scene, for the entry point groups `ball.nodes` and `ball.sensors`."""

from ball_character import Argument, LaunchContext, NodeDeclaration
from ball_motion.errors import BallError

PORT = Argument("port", 8080, "The first port that the web viewer tries", within=(1024, 65535))

_PUBLISHER_CLASS = "ball_view.nodes.avatar_publisher:AvatarPublisher"


def _is_web(launch: LaunchContext) -> bool:
    return launch.values["viewer"] == "web"


def _offer_paths(launch: LaunchContext) -> None:
    launch.values.setdefault("draws_paths", "path" in launch.inputs)


def _offer_hands(launch: LaunchContext) -> None:
    if not _is_web(launch):
        raise BallError("sensor:=mouse works in the web viewer; add viewer:=web")
    launch.values["mouse_hands"] = True


AVATAR_PUBLISHER = NodeDeclaration(_PUBLISHER_CLASS, per_player=True)
RIVAL_PUBLISHER = NodeDeclaration(_PUBLISHER_CLASS, name="rival/avatar_publisher", niceness=5)
ROBOT_PUBLISHER = NodeDeclaration("ball_view.nodes.robot_publisher:RobotPublisher", niceness=10, takes=("robot",))
MARKERS = NodeDeclaration("ball_view.nodes.markers:Markers", group="viewer", niceness=12, takes=("handles",))
WEB_VIEWER = NodeDeclaration(
    "ball_view.nodes.web_viewer:WebViewer",
    group="viewer",
    niceness=12,
    arguments=(PORT,),
    takes=("mouse_hands", "draws_paths"),
    check=_offer_paths,
    joins=_is_web,
)
MOUSE_HANDS = NodeDeclaration("", check=_offer_hands, feeds=("tracked_hands",))
"""The web viewer's handles for the two hands."""
