"""The nodes that make the motion, for the entry point group `ball.nodes`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ball_character import Argument, LaunchContext, NodeDeclaration, direct_show, load_show
from ball_character.appearance import BUILD, CHARACTER, RIVAL_NUMBER, Appearances
from ball_motion.errors import BallError
from ball_synthesis import scene_files
from ball_synthesis.bindings import read_bindings

RATE = Argument("rate", 60.0, "Poses a second", within=(1, 1000))
DURATION = Argument("duration", 0.0, "Seconds until the scene ends; 0 for never", within=(0, 1e9))
BINDINGS = Argument(
    "bindings", "", "A YAML file that binds gestures and buttons to moves. Empty for the scene's", is_file=True
)
SHOW = Argument("show", "", "A YAML file of players, props and steps to play", is_file=True)
TWIST_STAMPED = Argument("twist_stamped", False, "Take cmd_vel as TwistStamped, instead of Twist")
CIRCLING = Argument("circling", 0.0, "Metres by which a thrown ball circles its true path", within=(0, 0.5))

_ANIMATOR_CLASS = "ball_synthesis.nodes.animator:Animator"
_NODES_WITH_NAMESPACES = ("robot", "rival")


def _arguments_of_scene(launch: LaunchContext) -> Iterator[Argument]:
    yield from launch.scene.arguments().values()
    if "cmd_vel" in launch.inputs:
        yield TWIST_STAMPED


def _check_bindings(launch: LaunchContext) -> None:
    is_users_file = launch.reference != launch.scene.name
    if is_users_file or launch.given.get("bindings"):
        read_bindings(Path(launch.values["bindings"]))


def _check_animator(launch: LaunchContext) -> dict[str, Any]:
    if launch.given.get("bag"):
        raise BallError("bag:= is for the scene replay; to drive this scene from a bag, give it as sensor:=")
    if not launch.scene.players:
        raise BallError(f"{launch.scene.path}: it has no players; add `players: {{player: {{skills: [football]}}}}`")
    is_users_file = launch.reference != launch.scene.name
    _check_bindings(launch)
    _check_namespaces(launch)
    _check_appearances(launch)
    if is_users_file or launch.values.keys() & {SHOW.name, CHARACTER.name} or _has_text_to_check(launch):
        _check_world(launch)
    if "motion" not in launch.values and not is_users_file:
        launch.ignored.update(("map", "source_fps"))  # They say how a file is read, and the built-in takes need none.
    parameters = {"scene": launch.reference, "selector": "selector" in launch.nodes}
    if len(launch.scene.players) > 1:
        parameters["plays_along"] = ",".join(_playing_along(launch))
    return parameters


def _check_namespaces(launch: LaunchContext) -> None:
    for player in launch.scene.players[1:]:
        if player.name in _NODES_WITH_NAMESPACES and player.name in launch.nodes:
            raise BallError(f"the player {player.name} would share its topics with the node {player.name}; rename it")


def _check_appearances(launch: LaunchContext) -> None:
    bodies = len(launch.scene.players)
    if "rival" in launch.nodes:
        bodies = max(bodies, RIVAL_NUMBER + 1)
    launch.warnings.extend(Appearances.given(launch.values).check(bodies))


def _playing_along(launch: LaunchContext) -> list[str]:
    """Those with no sensor. As offline, the first is left to a show, or to whoever it waits for."""
    has_director = SHOW.name in launch.values or launch.values.get("idle") == "wait"
    return [name for name in launch.sensorless if not (has_director and name == launch.scene.players[0].name)]


def _has_text_to_check(launch: LaunchContext) -> bool:
    """Whether an argument names files, bones or the like. A number or a choice is checked as it is parsed."""
    texts = {name for name in launch.given if isinstance(launch.values.get(name), str)}
    texts -= {"sensor", "viewer", "namespace", "network", "bindings"}  # Listing the scene's arguments loads its skills.
    if not texts:
        return False
    return any(name in texts and not argument.choices for name, argument in launch.scene.arguments().items())


def _check_world(launch: LaunchContext) -> None:
    """Building it reads every file. That also fills the caches, with the progress in view."""
    options = {name: launch.values[name] for name in launch.scene.arguments() if name in launch.values}
    options["skeletons"] = Appearances.given(launch.values).skeletons(player.name for player in launch.scene.players)
    world = launch.scene.world(options)
    playing_along = _playing_along(launch)
    for character in world.characters.values():
        character.plays_along = character.name in playing_along
        for skill in (*character.skills, character.travel, character.response):
            if skill is not None:
                launch.warnings.extend(skill.warnings)
    if SHOW.name in launch.values:
        launch.warnings.extend(direct_show(load_show(Path(launch.values[SHOW.name])), world).warnings)


ANIMATOR = NodeDeclaration(
    _ANIMATOR_CLASS,
    arguments=(RATE, DURATION, BINDINGS, SHOW, CHARACTER, BUILD),
    scene_arguments=_arguments_of_scene,
    takes=("waits_for",),
    check=_check_animator,
    owns_time=True,
)
RIVAL = NodeDeclaration(
    _ANIMATOR_CLASS,
    name="rival/animator",
    niceness=3,
    takes=("rate", "mass", "reactions", CHARACTER.name),
    check=lambda launch: {"scene": str(scene_files.RIVAL), "player_number": RIVAL_NUMBER},
)
SELECTOR = NodeDeclaration(
    "ball_synthesis.nodes.selector:Selector", niceness=5, arguments=(BINDINGS,), check=_check_bindings, per_player=True
)
# Its class is in ball_physics, which lies below ball_character and so cannot declare it.
BALL = NodeDeclaration("ball_physics.nodes.ball:BallFlight", niceness=3, arguments=(CIRCLING,))
