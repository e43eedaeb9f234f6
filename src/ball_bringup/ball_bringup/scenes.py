"""A scene and its arguments, as the processes to start. Both launchers read this one description."""

import os
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from ball_bringup import network
from ball_bringup.arguments import ARGUMENTS, parse_arguments
from ball_bringup.bags.planning import plan_recording, plan_replay
from ball_bringup.sensors import sensor_node
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import read_yaml
from ball_motion.take import Take
from ball_ros.process import BAD_INPUT

CONFIG = Path(__file__).parent / "config"
TAKE_ARGUMENTS = ("motion", "bones", "contacts", "map", "source_fps")
GROUPS = ("sensor", "synthesis", "viewer")
LAUNCHER_ARGUMENTS = ("viewer", "network", "nodes", "namespace", "remap", "use_sim_time", "params_file")
"""Those that take effect though no node has them as parameters."""


@dataclass(frozen=True)
class NodePlan:
    """`target` is `module:Class`."""

    executable: str
    name: str
    target: str
    parameters: dict[str, Any]
    niceness: int

    @property
    def owns_time(self) -> bool:
        return self.name in ("animator", "player")

    def ends_scene(self, status: int) -> bool:
        """Bad input does, and so does the node that owns the time when it finishes. Any other end is a fault."""
        return status == BAD_INPUT or (status == 0 and self.owns_time)

    def namespace(self, scenes: str) -> str:
        """A name such as `rival/animator` puts it below the scene's."""
        return f"{scenes}/{self.name}".rpartition("/")[0]

    @property
    def package(self) -> str:
        return self.target.partition(".")[0]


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
    return sorted(path.stem for path in (CONFIG / "scenes").glob("*.yaml"))


def load_scene(name: str) -> dict[str, Any]:
    if name not in scene_names():
        raise UnknownNameError("scene", name, scene_names())
    return yaml.safe_load((CONFIG / "scenes" / f"{name}.yaml").read_text())


def plan_launch(scene_name: str, given: dict[str, str]) -> Launch:
    """Checks all the input, so that bad input is one message and no process."""
    scene, arguments = load_scene(scene_name), parse_arguments(given)
    values = scene["parameters"] | {"bindings": str(CONFIG / "bindings" / f"{scene_name}.yaml")} | arguments
    viewer, values["inputs"] = _viewer(values["viewer"]), ",".join(scene.get("inputs", ()))
    if "player" in scene["nodes"]:
        names = scene["nodes"] + plan_replay(values, viewer)
    elif "bag" in values:
        raise BallError("bag:= is for the scene replay; to drive this scene from a bag, give it as sensor:=")
    else:
        names = scene["nodes"] + list(filter(None, [sensor_node(scene["sensors"], values)]))
    names += _plan_robot(values)
    names = plan_recording(values, scene_name, given) + names + ["web_viewer"] * (viewer == "web")
    if {"recorder", "bag_sensor"} & set(names):  # The scene must begin alike each time.
        values["waits_for"] = ",".join({"selector", "bag_sensor"} & set(names))
    _check_files(arguments)
    if "graph_animator" in names and values.keys() & {*TAKE_ARGUMENTS, "path"}:
        _check_graph(values)
    if "motion" in values and {"touch_animator", "puppet_animator"} & set(names):
        from ball_motion.reading import find_takes
        from ball_synthesis.takes import load_source

        options = {"rig_map": values.get("map"), "source_fps": values.get("source_fps")}
        print_warnings(load_source(name, **options).take for name in find_takes([values["motion"]]))
    if "pattern" in values:
        from ball_synthesis.skills.hands.play import resolve

        resolve(values["pattern"])
    values["mouse_hands"] = values["sensor"] == "mouse" and "hand_animator" in names
    if values["mouse_hands"] and viewer != "web":
        raise BallError("sensor:=mouse works in the web viewer; add viewer:=web")
    if values.keys() & TAKE_ARGUMENTS and "sport" in values:
        from ball_synthesis.play import library_from_text

        print_warnings(library_from_text(values["sport"], *(values.get(name) for name in TAKE_ARGUMENTS)).takes)
    catalogue = yaml.safe_load((CONFIG / "nodes.yaml").read_text())
    if "nodes" in values:
        names, viewer = _chosen(values["nodes"], names, catalogue), viewer * ("viewer" in values["nodes"])
    nodes = []
    for name in names:
        parameters = {key: values[key] for key in catalogue[name].get("takes", ()) if key in values}
        parameters |= {"recorded": True} if "record" in values and name != "recorder" else {}
        nodes.append(
            NodePlan(
                name,
                catalogue[name].get("name", name),
                catalogue[name]["class"],
                parameters,
                catalogue[name].get("nice", 0),
            )
        )
    _warn_of_unused(given, scene_name, scene, nodes)
    return Launch(
        nodes,
        values["namespace"],
        values.get("params_file"),
        values["use_sim_time"],
        values.get("remap", {}),
        _environment(values.get("network")),
        CONFIG / "rviz" / "ball.rviz" if viewer == "rviz" else None,
    )


def _chosen(words: list[str], names: list[str], catalogue: dict[str, Any]) -> list[str]:
    """Those of a scene's nodes that are named, or whose group is."""
    known = {name: {catalogue[name].get("name", name), catalogue[name].get("group", "synthesis")} for name in names}
    for word in set(words) - set(everything := sorted(set().union(GROUPS, *known.values()))):
        raise UnknownNameError("node or group", word, everything)
    if not (chosen := [name for name in names if known[name] & set(words)]):
        raise BallError(f"nodes:={','.join(words)} leaves nothing of this scene to run; name other nodes")
    return chosen


def _check_graph(values: dict[str, Any]) -> None:
    """This also fills the cache, with the progress in view."""
    from ball_motion.formats.path import read_path
    from ball_synthesis.skills.locomotion.loading import load_graph
    from ball_synthesis.skills.locomotion.route import check_path

    if "path" in values:
        check_path(read_path(Path(values["path"])) @ [1, 1j], values["path"])
    kind = "spar" if values.get("spar") else "dribble" if values.get("dribble") else "walk"
    motion = [values["motion"]] if "motion" in values else []
    load_graph(kind, motion, rig_map=values.get("map"), source_fps=values.get("source_fps"))


def _plan_robot(values: dict[str, Any]) -> list[str]:
    if "robot" not in values:
        return []
    from ball_robots.retargeter import Retargeter
    from ball_robots.robot_file import load_robot, robot_file

    Retargeter(*load_robot(values["robot"]))
    values["robot"] = str(robot_file(values["robot"]).absolute())
    return ["robot"]


def _environment(choice: str | None) -> dict[str, str]:
    """The variables that our nodes get, besides the user's."""
    chosen = network.variables_for(choice, os.environ) if choice else {}
    return chosen | network.dds_profile(CONFIG)


def _warn_of_unused(given: dict[str, str], scene_name: str, scene: dict[str, Any], nodes: list[NodePlan]) -> None:
    used = {*LAUNCHER_ARGUMENTS, *(name for node in nodes for name in node.parameters)} - {*scene.get("ignores", ())}
    if scene["sensors"]:
        used.add("sensor")
    if network.middleware(os.environ) == network.ZENOH:
        used.remove("network")
    if "sport" in scene["parameters"] and not given.get("motion"):
        used -= {"map", "source_fps"}  # A generated take is not read from a file.
    for name, text in given.items():
        if name not in used and text not in ("", ARGUMENTS[name].default):
            print(
                f"ball: warning: {name}:={text} has no effect on {scene_name} as it is launched here", file=sys.stderr
            )


def _check_files(arguments: dict[str, Any]) -> None:
    if "params_file" in arguments:
        _check_params_file(Path(arguments["params_file"]))
    if "gestures" in arguments:
        from ball_analysis.gestures.model import load_gestures

        load_gestures(arguments["gestures"])
    if "reactions" in arguments:
        from ball_motion.reading import find_takes, read_take
        from ball_synthesis.skills.recovery.reactions import Reactions

        Reactions([read_take(name).resampled(60) for name in find_takes([arguments["reactions"]])])
    if "bindings" in arguments:
        from ball_synthesis.bindings import read_bindings

        read_bindings(Path(arguments["bindings"]))


def _viewer(choice: str) -> str:
    has_rviz = bool(shutil.which("rviz2") and (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")))
    if choice == "rviz" and not has_rviz:
        raise BallError("viewer:=rviz needs rviz2 and a display; source your ROS installation, or use viewer:=web")
    return ("rviz" if has_rviz else "web") if choice == "auto" else choice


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
