"""What a scene's file says of its ROS graph: its nodes, sensors, inputs and bindings, and so its arguments."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ball_bringup.arguments import LAUNCHER_ARGUMENTS, SENSOR, parse
from ball_character import Argument, LaunchContext, NodeDeclaration, Skill, load_scene, load_show, registry
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import read_yaml
from ball_synthesis.declarations import SHOW

CONFIG = Path(__file__).parent / "config"
FILE_SENSOR = "file"
"""The key, under a scene's `sensors`, of the one that plays a recording."""
NO_SENSOR = "none"
_YAML_SUFFIXES = (".yaml", ".yml")
_USUAL_GROUPS = {"node": "synthesis", "sensor": "sensor"}


def declaration(kind: str, name: str, *, where: object = None) -> NodeDeclaration:
    """An installed `node` or `sensor`, with its name and group filled in. `where` is the file that asks for it."""
    found = registry.load(kind, name, where=where)
    if not isinstance(found, NodeDeclaration):
        raise BallError(f"the {kind} {name} is no ball_character.NodeDeclaration; point its entry point at one")
    return replace(found, name=found.name or name, group=found.group or _USUAL_GROUPS[kind])


def installed(kind: str) -> dict[str, NodeDeclaration]:
    """Every node or sensor that loads. A broken package matters only to a scene that asks for it."""
    found = {}
    for name in registry.names(kind):
        try:
            found[name] = declaration(kind, name)
        except BallError:
            continue
    return found


def every_argument_name() -> set[str]:
    """Return the arguments' names of all installed scenes, nodes and sensors. This loads every skill, so it is slow."""
    names = set(LAUNCHER_ARGUMENTS)
    for kind in _USUAL_GROUPS:
        names |= {argument.name for node in installed(kind).values() for argument in node.arguments}
    for scene in registry.names("scene"):
        try:
            names |= SceneGraph(scene).arguments().keys()
        except BallError:
            continue
    return names


class SceneGraph:
    """What the file leaves out is taken from config/usual_graph.yaml. A `show` brings its own players and props."""

    def __init__(self, name_or_file: str, show: str = "") -> None:
        self.scene = load_scene(name_or_file)
        is_file = Path(name_or_file).suffix.lower() in _YAML_SUFFIXES
        self.reference = str(self.scene.path) if is_file else name_or_file
        self._keys = read_yaml(CONFIG / "usual_graph.yaml") | dict(self.scene.launch)
        self.nodes = {name: declaration("node", name, where=self.scene.path) for name in self._names("nodes")}
        self.parameters = self._mapping("parameters")
        self.has_show = self._stage(show or str(self.parameters.get(SHOW.name) or ""))
        self.inputs = self._names("inputs")
        if "inputs" not in self.scene.launch:
            self.inputs = list(dict.fromkeys([*self.inputs, *self._inputs_of_skills()]))

    def _stage(self, show: str) -> bool:
        if not show or not any(SHOW in node.arguments for node in self.nodes.values()):
            return False
        self.scene = load_show(Path(parse(SHOW, show))).staged(self.scene)
        return True

    def context(self, given: Mapping[str, str]) -> LaunchContext:
        return LaunchContext(self.scene, self.reference, self.inputs, given, values={})

    @cached_property
    def optional_nodes(self) -> dict[str, NodeDeclaration]:
        """The nodes that join any scene when an argument asks for them."""
        return {name: node for name, node in installed("node").items() if node.joins and name not in self.nodes}

    @cached_property
    def devices(self) -> dict[str, str]:
        """The sensor that each word after `sensor:=` stands for: the scene's own, then any other that fits it."""
        own = self._own_sensors
        devices = {word: name for word, name in own.items() if word != FILE_SENSOR}
        for name, sensor in self._fitting_sensors.items():
            if not sensor.plays and name not in own.values():
                devices.setdefault(name, name)
        return devices

    @cached_property
    def file_players(self) -> list[str]:
        """The sensors that play files, in the order in which they are asked. The scene's own takes what is left."""
        own = [name for word, name in self._own_sensors.items() if word == FILE_SENSOR]
        others = [name for name, sensor in self._fitting_sensors.items() if sensor.plays and name not in own]
        if own:  # One that reads any file would otherwise come before the scene's choice.
            others = [name for name in others if self._fitting_sensors[name].plays is not Path.exists]
        return others + own

    def bindings_file(self) -> Path:
        """`bindings:` names a shipped scene's, or a file whose path starts at the scene's folder."""
        name = str(self._keys["bindings"])
        if Path(name).suffix.lower() in _YAML_SUFFIXES:
            path = self.scene.path.parent / Path(name).expanduser()
            if not path.is_file():
                raise BallError(f"{self.scene.path}: its bindings, {path}, do not exist; put that file beside it")
            return path
        shipped = {path.stem: path for path in sorted((CONFIG / "bindings").glob("*.yaml"))}
        if name not in shipped:
            raise UnknownNameError("bindings", name, [*shipped, "a YAML file beside it"], where=self.scene.path)
        return shipped[name]

    def arguments(self, *, of_skills: bool = True) -> dict[str, Argument]:
        """The scene's own. Without those `of_skills`, no skill has to be loaded."""
        found = dict(LAUNCHER_ARGUMENTS)
        if self._own_sensors:
            choices = ", ".join([*self.devices, NO_SENSOR])
            description = f"{SENSOR.description}: {choices}, or the path of a bag or a recording"
            if len(self.scene.players) > 1:
                description += ". Give one for each player, parted by commas; a player with none plays along"
            usual = NO_SENSOR if self.has_show else next(iter(self.devices), NO_SENSOR)  # A demo would spoil a show.
            default = str(self.parameters.get(SENSOR.name, usual))
            found[SENSOR.name] = replace(SENSOR, default=default, description=description)
        else:
            del found[SENSOR.name]
        for node in self.declarations():
            for argument in node.arguments:
                found.setdefault(argument.name, argument)
            if of_skills and node.scene_arguments:
                for argument in node.scene_arguments(self.context({})):
                    found.setdefault(argument.name, argument)
        return found

    def declarations(self) -> Iterator[NodeDeclaration]:
        """Every node and sensor that may run in the scene."""
        yield from self.nodes.values()
        for name in (*self.devices.values(), *self.file_players):
            yield declaration("sensor", name, where=self.scene.path)
        yield from self.optional_nodes.values()

    @cached_property
    def _own_sensors(self) -> dict[str, str]:
        return {word.lower(): str(name) for word, name in self._mapping("sensors").items()}

    @cached_property
    def _fitting_sensors(self) -> dict[str, NodeDeclaration]:
        sensors = installed("sensor") if self._own_sensors else {}
        return {name: each for name, each in sensors.items() if not each.feeds or set(each.feeds) & set(self.inputs)}

    def _inputs_of_skills(self) -> Iterator[str]:
        for player in self.scene.players:
            for name in player.skills:
                skill: type[Skill] = registry.load("skill", name, where=self.scene.path)
                yield from skill.inputs

    def _names(self, key: str) -> list[str]:
        names = self._keys[key] or []
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise BallError(f"{self.scene.path}: {key} must be a list of names, as `{key}: [one, another]`")
        return list(names)

    def _mapping(self, key: str) -> dict[str, Any]:
        mapping = self._keys[key] or {}
        if not isinstance(mapping, dict):
            raise BallError(f"{self.scene.path}: {key} must be written as `name: value` lines")
        return {str(name): value for name, value in mapping.items()}
