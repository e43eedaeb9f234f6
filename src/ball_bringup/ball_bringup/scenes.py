"""A scene and its arguments, as the processes to start. Both launchers follow this one plan."""

import os
import shutil
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ball_bringup import network
from ball_bringup.arguments import LAUNCHER_ARGUMENTS, NAMESPACE, SENSOR, USE_SIM_TIME, VIEWER, as_text, parse
from ball_bringup.scene_graph import CONFIG, SceneGraph, declaration, every_argument_name
from ball_bringup.sensors import choose_sensor
from ball_character import LaunchContext, NodeDeclaration, registry
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import read_yaml
from ball_motion.take import Take
from ball_ros.process import BAD_INPUT

__all__ = ["CONFIG", "Launch", "NodePlan", "plan_launch", "print_warnings", "scene_names"]

GROUPS = ("sensor", "synthesis", "viewer")


@dataclass(frozen=True)
class NodePlan:
    """One process. `executable` is the name of its entry point, and of its ament executable if it has one."""

    executable: str
    declaration: NodeDeclaration
    parameters: dict[str, Any]

    @property
    def name(self) -> str:
        return self.declaration.name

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


def print_warnings(takes: Iterable[Take]) -> None:
    for take in takes:
        for warning in take.warnings:
            print(f"ball: warning: {take.name}: {warning}", file=sys.stderr)


def scene_names() -> list[str]:
    return registry.names("scene")


def plan_launch(name_or_file: str, given: Mapping[str, str]) -> Launch:
    """Checks all the input, so that bad input is one message and no process. An empty argument is one not given."""
    graph = SceneGraph(name_or_file)
    launch = graph.context({name: text for name, text in given.items() if text})
    has_skill_arguments = _parse_arguments(graph, launch)
    values = launch.values
    values["viewer"] = _resolve_viewer(values["viewer"])
    if "params_file" in values:
        _check_params_file(Path(values["params_file"]))

    nodes = _plan_nodes(graph, launch, has_skill_arguments)
    shows_rviz = values["viewer"] == "rviz"
    if "nodes" in values:
        words = [word.strip() for word in values["nodes"].split(",")]
        nodes = _chosen(words, nodes)
        shows_rviz = shows_rviz and "viewer" in words

    for warning in dict.fromkeys([*launch.warnings, *_unused_arguments(launch, nodes)]):
        print(f"ball: warning: {warning}", file=sys.stderr)
    return Launch(
        nodes,
        namespace=values["namespace"],
        params_file=values.get("params_file"),
        use_sim_time=values["use_sim_time"],
        remappings=values.get("remap", {}),
        environment=_environment(values.get("network")),
        rviz_config=CONFIG / "rviz" / "ball.rviz" if shows_rviz else None,
    )


def _parse_arguments(graph: SceneGraph, launch: LaunchContext) -> bool:
    """Fills the launch's `values`. Gives whether the skills' arguments had to be looked at, which is slow."""
    # A sensor's argument may be a skill's too, so only those of the launcher and the time's owner spare us the look.
    quick = set(LAUNCHER_ARGUMENTS)
    quick |= {argument.name for node in graph.nodes.values() if node.owns_time for argument in node.arguments}
    taken = {name for node in graph.declarations() for name in node.takes}
    has_skill_arguments = not quick.issuperset([*launch.given, *graph.parameters])
    arguments = graph.arguments(of_skills=has_skill_arguments)

    launch.values["bindings"] = str(graph.bindings_file())
    for name in (SENSOR.name, VIEWER.name, NAMESPACE.name, USE_SIM_TIME.name):
        if name in arguments:
            launch.values[name] = parse(arguments[name], as_text(arguments[name].default))
    for name, value in graph.parameters.items():
        if name not in arguments and name not in taken:
            raise UnknownNameError("parameter", name, sorted({*arguments, *taken}), where=graph.scene.path)
        try:
            launch.values[name] = parse(arguments[name], str(value)) if name in arguments else value
        except BallError as error:
            raise BallError(f"{graph.scene.path}: under parameters, {error}") from None
    known = every_argument_name() if launch.given.keys() - arguments.keys() else set()
    for name, text in launch.given.items():
        if name in arguments:
            launch.values[name] = parse(arguments[name], text)
        elif name not in known:
            raise UnknownNameError("argument", name, arguments)
    return has_skill_arguments


def _plan_nodes(graph: SceneGraph, launch: LaunchContext, has_skill_arguments: bool) -> list[NodePlan]:
    """Every node of the scene, checked, wherever it is to run."""
    declared = {name: node for name, node in graph.nodes.items() if not (node.stays_out and node.stays_out(launch))}
    declared |= choose_sensor(graph, launch)
    launch.nodes.extend(declared)
    joining = {name: node for name, node in graph.optional_nodes.items() if node.joins and node.joins(launch)}
    declared |= joining
    launch.nodes.extend(joining)

    from_checks = {}
    for name in launch.nodes:  # A check may append nodes, and the loop then comes to those too.
        if name not in declared:
            declared[name] = declaration("node", name)
        check = declared[name].check
        from_checks[name] = dict(check(launch) or {}) if check else {}

    plans = []
    for name, node in declared.items():
        arguments = list(node.arguments)
        if node.scene_arguments and has_skill_arguments:
            arguments += node.scene_arguments(launch)
        wanted = [*(argument.name for argument in arguments), *node.takes]
        parameters = {key: launch.values[key] for key in wanted if key in launch.values}
        if node.target:
            plans.append(NodePlan(name, node, launch.common | parameters | from_checks[name]))
    return plans


def _chosen(words: list[str], nodes: list[NodePlan]) -> list[NodePlan]:
    """Those of a scene's nodes that are named, or whose group is."""
    known = sorted({*GROUPS, *(node.name for node in nodes), *(node.declaration.group for node in nodes)})
    for word in words:
        if word not in known:
            raise UnknownNameError("node or group", word, known)
    chosen = [node for node in nodes if node.name in words or node.declaration.group in words]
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
    return [
        f"{name}:={text} has no effect on {launch.scene.name} as it is launched here"
        for name, text in launch.given.items()
        if name not in used and (name, text) != (SENSOR.name, SENSOR.default)
    ]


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
