"""The nodes that show a scene, for the entry point groups `ball.nodes` and `ball.sensors`."""

from typing import Any

from ball_character import Argument, LaunchContext, NodeDeclaration
from ball_character.appearance import APPEARANCE_NAMES, RIVAL_NUMBER, Appearances
from ball_motion.errors import BallError
from ball_view.tips import REPLAY_TIP, tip_for

PORT = Argument("port", 8080, "The first port that the web viewer tries", within=(1024, 65535))
MESHES = Argument(
    "meshes", True, "Give RViz the body as mesh files on this machine. false gives capsules, which any machine can draw"
)
REPLAYED_PLAYERS = "replayed_players"
"""The key, in a launch's values, of the namespaces of a bag's players, in their order."""

_PUBLISHER_CLASS = "ball_view.nodes.avatar_publisher:AvatarPublisher"


def _is_web(launch: LaunchContext) -> bool:
    return launch.values["viewer"] == "web"


def _appearance(launch: LaunchContext, number: int) -> dict[str, Any]:
    """The parameters of a node that draws one player. Those that it has by default are left out."""
    own = Appearances.given(launch.values).of(number)
    parameters = {"player_number": number, "build": own.build, "character": str(own.character or "")}
    return {name: value for name, value in parameters.items() if value}


def _players_appearance(launch: LaunchContext) -> dict[str, Any]:
    players = launch.values.get(REPLAYED_PLAYERS) or [player.name for player in launch.scene.players]
    return _appearance(launch, players.index(launch.player) if launch.prefix else 0)


def _describe_scene(launch: LaunchContext) -> dict[str, str]:
    launch.values.setdefault("draws_paths", "path" in launch.inputs)
    scene = launch.scene
    is_replay = "bag" in launch.values
    tip = (
        REPLAY_TIP
        if is_replay
        else tip_for(launch.inputs, launch.values.get("sensor", ""), has_players=bool(scene.players))
    )
    return {"title": scene.name, "description": scene.description, "tip": tip}


def _offer_hands(launch: LaunchContext) -> None:
    if not _is_web(launch):
        raise BallError("sensor:=mouse works in the web viewer; add viewer:=web")
    launch.values["mouse_hands"] = True


AVATAR_PUBLISHER = NodeDeclaration(_PUBLISHER_CLASS, arguments=(MESHES,), check=_players_appearance, per_player=True)
RIVAL_PUBLISHER = NodeDeclaration(
    _PUBLISHER_CLASS,
    name="rival/avatar_publisher",
    niceness=5,
    takes=(MESHES.name,),
    check=lambda launch: _appearance(launch, RIVAL_NUMBER),
)
ROBOT_PUBLISHER = NodeDeclaration("ball_view.nodes.robot_publisher:RobotPublisher", niceness=10, takes=("robot",))
MARKERS = NodeDeclaration(
    "ball_view.nodes.markers:Markers", group="viewer", niceness=12, takes=("handles", MESHES.name, *APPEARANCE_NAMES)
)
WEB_VIEWER = NodeDeclaration(
    "ball_view.nodes.web_viewer:WebViewer",
    group="viewer",
    niceness=12,
    arguments=(PORT,),
    takes=("mouse_hands", "draws_paths", *APPEARANCE_NAMES),
    check=_describe_scene,
    joins=_is_web,
)
MOUSE_HANDS = NodeDeclaration("", check=_offer_hands, feeds=("tracked_hands",))
"""The web viewer's handles for the two hands."""
