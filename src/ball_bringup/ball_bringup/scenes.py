"""A scene and its arguments, as the processes to start. Both launchers follow this one plan."""

import os
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ball_bringup import network
from ball_bringup.arguments import (
    LAUNCHER_ARGUMENTS,
    NAMESPACE,
    SENSOR,
    USE_SIM_TIME,
    VIEWER,
    as_text,
    parse,
    parse_for_players,
)
from ball_bringup.cli import warn
from ball_bringup.players import Players
from ball_bringup.scene_graph import CONFIG, SceneGraph, every_argument_name
from ball_character import Argument, LaunchContext, NodeDeclaration, registry
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import read_yaml
from ball_motion.take import Take
from ball_ros.process import BAD_INPUT
from ball_synthesis.declarations import SHOW

__all__ = ["CONFIG", "Launch", "NodePlan", "plan_launch", "print_warnings", "scene_names"]

GROUPS = ("sensor", "synthesis", "viewer")


@dataclass(frozen=True)
class NodePlan:
    """One process. `executable` is the name of its entry point, and of its ament executable if it has one.

    `further_player` is empty unless the node is a further player's own.
    """

    executable: str
    declaration: NodeDeclaration
    parameters: dict[str, Any]
    further_player: str = ""

    @property
    def name(self) -> str:
        return self.declaration.name

    @property
    def selectors(self) -> set[str]:
        """The words of `nodes:=` that choose it. `recognizer` is every player's, and `two/recognizer` only one's."""
        return {self.name, self.name.removeprefix(f"{self.further_player}/"), self.declaration.group}

    def ends_scene(self, status: int) -> bool:
        """Bad input does, and so does the node that owns the time when it finishes. Any other end is a fault."""
        return status == BAD_INPUT or (status == 0 and self.declaration.owns_time)

    def namespace(self, scene_namespace: str) -> str:
        """A name such as `rival/animator` puts it below the scene's."""
        return f"{scene_namespace}/{self.name}".rpartition("/")[0]


@dataclass(frozen=True)
class Launch:
    """`rviz_config` is set where RViz is to be started."""

    nodes: list[NodePlan]
    namespace: str
    params_file: str | None
    use_sim_time: bool
    remappings: dict[str, str]
    environment: dict[str, str]
    rviz_config: Path | None

    def remappings_of(self, node: NodePlan | None) -> dict[str, str]:
        """`remap:=` names topics as the scene does, so a further player's node takes the names in full."""
        if not (node and node.further_player):
            return self.remappings

        def in_full(topic: str) -> str:
            return topic if topic.startswith("/") else f"{self.namespace}/{topic}"

        return {in_full(topic): in_full(other) for topic, other in self.remappings.items()}


def print_warnings(takes: Iterable[Take]) -> None:
    for take in takes:
        for warning in take.warnings:
            warn(f"{take.name}: {warning}")


def scene_names() -> list[str]:
    return registry.names("scene")


def plan_launch(name_or_file: str, given: Mapping[str, str]) -> Launch:
    """Checks all the input, so that bad input is one message and no process. An empty argument is one not given."""
    graph = SceneGraph(name_or_file, given.get(SHOW.name, ""))
    launch = graph.context({name: text for name, text in given.items() if text})
    has_skill_arguments = _needs_skill_arguments(graph, launch)
    per_player_values = _parse_arguments(graph, launch, graph.arguments(of_skills=has_skill_arguments))
    values = launch.values
    values["viewer"] = _resolve_viewer(values["viewer"])
    if "params_file" in values:
        _check_params_file(Path(values["params_file"]))

    nodes = _plan_nodes(graph, launch, Players(graph, launch, per_player_values), has_skill_arguments)
    shows_rviz = values["viewer"] == "rviz"
    if "nodes" in values:
        words = [word.strip() for word in values["nodes"].split(",")]
        nodes = _chosen(words, nodes)
        shows_rviz = shows_rviz and "viewer" in words

    for warning in dict.fromkeys([*launch.warnings, *_unused_arguments(launch, nodes)]):
        warn(warning)
    return Launch(
        nodes,
        namespace=values["namespace"],
        params_file=values.get("params_file"),
        use_sim_time=values["use_sim_time"],
        remappings=values.get("remap", {}),
        environment=_environment(values.get("network")),
        rviz_config=CONFIG / "rviz" / "ball.rviz" if shows_rviz else None,
    )


def _needs_skill_arguments(graph: SceneGraph, launch: LaunchContext) -> bool:
    """Whether the skills' arguments have to be looked at, which is slow."""
    # A sensor's argument may be a skill's too, so only those of the launcher and the time's owner spare us the look.
    quick = set(LAUNCHER_ARGUMENTS)
    quick |= {argument.name for node in graph.nodes.values() if node.owns_time for argument in node.arguments}
    return not quick.issuperset([*launch.given, *graph.parameters])


def _parse_arguments(
    graph: SceneGraph, launch: LaunchContext, arguments: Mapping[str, Argument]
) -> dict[str, list[Any]]:
    """Fills the launch's `values`, with the first player's. Gives those arguments that have a value for each player."""
    per_player_values: dict[str, list[Any]] = {}

    def take(name: str, text: str) -> None:
        parsed = parse_for_players(arguments[name], text, len(graph.scene.players))
        launch.values[name] = parsed[0]
        per_player_values[name] = parsed

    taken = {name for node in graph.declarations() for name in node.takes}
    launch.values["bindings"] = str(graph.bindings_file())
    for name in (SENSOR.name, VIEWER.name, NAMESPACE.name, USE_SIM_TIME.name):
        if name in arguments:
            launch.values[name] = parse(arguments[name], as_text(arguments[name].default))
    for name, value in graph.parameters.items():
        if name not in arguments and name not in taken:
            raise UnknownNameError("parameter", name, sorted({*arguments, *taken}), where=graph.scene.path)
        try:
            if name in arguments:
                take(name, str(value))
            else:
                launch.values[name] = value
        except BallError as error:
            raise BallError(f"{graph.scene.path}: under parameters, {error}") from None
    known = every_argument_name() if launch.given.keys() - arguments.keys() else set()
    for name, text in launch.given.items():
        if name in arguments:
            take(name, text)
        elif name not in known:
            raise UnknownNameError("argument", name, arguments)
    return {name: parsed for name, parsed in per_player_values.items() if len(parsed) > 1}


def _plan_nodes(
    graph: SceneGraph, launch: LaunchContext, players: Players, has_skill_arguments: bool
) -> list[NodePlan]:
    """Every node of the scene, checked, wherever it is to run."""
    listed = {name: node for name, node in graph.nodes.items() if not (node.stays_out and node.stays_out(launch))}
    members = players.members(listed) | players.sensors()
    launch.nodes.extend(members)
    optional = {name: node for name, node in graph.optional_nodes.items() if node.joins and node.joins(launch)}
    joining = players.members(optional)
    members |= joining
    launch.nodes.extend(joining)
    if awaited := [member.declaration.name for member in members.values() if member.declaration.is_awaited]:
        launch.values["waits_for"] = ",".join(awaited)

    from_checks = {}
    for name in launch.nodes:  # A check may append nodes, and the loop then comes to those too.
        if name not in members:
            members[name] = players.appended(name)
        check = members[name].declaration.check
        from_checks[name] = dict(check(members[name].context) or {}) if check else {}

    plans = []
    for name, member in members.items():
        node = member.declaration
        values = member.context.values
        arguments = list(node.arguments)
        if node.scene_arguments and has_skill_arguments:
            arguments += node.scene_arguments(member.context)
        wanted = [*(argument.name for argument in arguments), *node.takes]
        parameters = launch.common | {key: values[key] for key in wanted if key in values} | from_checks[name]
        if node.target:
            plans.append(NodePlan(member.executable, node, parameters, member.further_player))
    return plans


def _chosen(words: list[str], nodes: list[NodePlan]) -> list[NodePlan]:
    """Return the nodes that `nodes:=` names, by themselves or by their group."""
    known = sorted(set(GROUPS).union(*(node.selectors for node in nodes)))
    for word in words:
        if word not in known:
            raise UnknownNameError("node or group", word, known)
    chosen = [node for node in nodes if node.selectors.intersection(words)]
    if not chosen:
        raise BallError(f"nodes:={','.join(words)} leaves nothing of this scene to run; name other nodes")
    return chosen


def _unused_arguments(launch: LaunchContext, nodes: list[NodePlan]) -> list[str]:
    """A warning for each argument that was given, and that nothing here takes."""
    used = set(LAUNCHER_ARGUMENTS)
    used |= {name for node in nodes for name in node.parameters}
    used &= launch.values.keys()
    used -= launch.ignored
    if network.middleware(os.environ) == network.ZENOH:
        used.discard("network")
    warnings = []
    for name, text in launch.given.items():
        if name in used or (name, text) == (SENSOR.name, SENSOR.default):
            continue
        if name == "record" and any(node.parameters.get("recorded") for node in nodes):
            warnings.append(
                f"record:={text} writes no bag here, since nodes:= leaves out the recorder. These nodes first wait for "
                "one that is launched elsewhere; add recorder to nodes:= to record here"
            )
        else:
            warnings.append(f"{name}:={text} has no effect on {launch.scene.name} as it is launched here")
    return warnings


def _environment(choice: str | None) -> dict[str, str]:
    """The variables that our nodes get, besides the user's."""
    chosen = network.variables_for(choice, os.environ) if choice else {}
    return chosen | network.dds_profile(CONFIG)


def _resolve_viewer(choice: str) -> str:
    has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    has_rviz = bool(has_display and shutil.which("rviz2"))
    if choice == "rviz" and not has_rviz:
        raise BallError("viewer:=rviz needs rviz2 and a display; source your ROS installation, or use viewer:=web")
    if choice == "auto":
        return "rviz" if has_rviz else "web"
    return choice


def _check_params_file(path: Path) -> None:
    def holds_parameters(tree: object) -> bool:
        if not isinstance(tree, dict) or not tree:
            return False
        return isinstance(tree.get("ros__parameters"), dict) or all(map(holds_parameters, tree.values()))

    tree = read_yaml(path)
    if not holds_parameters(tree) or "ros__parameters" in tree:
        raise BallError(
            f"{path}: not a ROS parameter file; write `/**:`, `ros__parameters:` under it, and the values under that"
        )
