"""`sensor:=`, as the sensor to start."""

from pathlib import Path

from ball_bringup.scene_graph import NO_SENSOR, SceneGraph, declaration
from ball_character import LaunchContext, NodeDeclaration, registry
from ball_motion.errors import UnknownNameError


def choose_sensor(graph: SceneGraph, launch: LaunchContext) -> dict[str, NodeDeclaration]:
    """The one that is asked for, by its name, or none. A recording's path is made absolute."""
    asked = launch.values.get("sensor", NO_SENSOR)
    word = asked if asked in graph.devices else asked.lower()
    if word == NO_SENSOR:
        return {}
    if word in graph.devices:
        launch.values["sensor"] = word
        name = graph.devices[word]
        return {name: declaration("sensor", name, where=graph.scene.path)}
    path = Path(asked).expanduser().absolute()
    for name in graph.file_players if path.exists() else ():
        sensor = declaration("sensor", name, where=graph.scene.path)
        if sensor.plays is None or sensor.plays(path):
            launch.values["sensor"] = str(path)
            return {name: sensor}
    if asked in registry.names("sensor"):
        declaration("sensor", asked)  # If it is missing because it does not load, this says why.
    raise UnknownNameError("sensor", asked, [*graph.devices, NO_SENSOR, "the path of a bag or recording that exists"])
