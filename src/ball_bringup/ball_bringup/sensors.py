"""`sensor:=`, as the sensor to start for each player."""

from pathlib import Path

from ball_bringup.arguments import SENSOR
from ball_bringup.scene_graph import NO_SENSOR, SceneGraph, declaration
from ball_character import LaunchContext, NodeDeclaration, registry
from ball_character.by_player import split_by_player
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.take_names import COLLECTIONS, exists, split_animation

Sensor = tuple[str, NodeDeclaration]
"""The name of its entry point, and what that refers to."""


def choose_sensors(graph: SceneGraph, players: list[LaunchContext]) -> list[Sensor | None]:
    """Return a sensor for each player's context, in order.

    Each context's `sensor` becomes its own word, or an absolute path.
    """
    asked = players[0].values.get(SENSOR.name, NO_SENSOR)
    words = [asked] if asked in graph.devices else split_by_player(asked)
    if len(words) > len(players):
        if not all(_is_device(word, graph) or _path_of(word) for word in words):
            raise _unknown(asked, graph)
        raise BallError(
            f"sensor:={asked} names {len(words)} sensors, and {graph.scene.name} has room for {len(players)}; "
            "give at most one for each player"
        )
    sensors = [_choose(word or NO_SENSOR, graph, player) for word, player in zip(words, players)]
    _check_sharing(words, sensors)
    return sensors + [None] * (len(players) - len(sensors))


def _is_device(word: str, graph: SceneGraph) -> bool:
    return word in graph.devices or word.lower() in (*graph.devices, NO_SENSOR)


def _choose(asked: str, graph: SceneGraph, player: LaunchContext) -> Sensor | None:
    word = asked if asked in graph.devices else asked.lower()
    if word == NO_SENSOR:
        return None
    if word in graph.devices:
        player.values[SENSOR.name] = word
        name = graph.devices[word]
        return name, declaration("sensor", name, where=graph.scene.path)
    if path := _path_of(asked):
        for name in graph.file_players:
            sensor = declaration("sensor", name, where=graph.scene.path)
            can_play = sensor.plays(path) if sensor.plays else exists(asked)
            if can_play:
                player.values[SENSOR.name] = str(path)
                return name, sensor
    if asked in registry.names("sensor"):
        declaration("sensor", asked)  # If it is missing because it does not load, this says why.
    raise _unknown(asked, graph)


def _path_of(asked: str) -> Path | None:
    """Return the path of a file that exists, or of a take such as `hero.fbx#Run` or `cmu:06_10`."""
    file, _ = split_animation(asked)
    if exists(file):
        return Path(asked).expanduser().absolute()
    return Path(asked) if asked.startswith(COLLECTIONS) else None


def _unknown(asked: str, graph: SceneGraph) -> BallError:
    return UnknownNameError("sensor", asked, [*graph.devices, NO_SENSOR, "the path of a bag or recording that exists"])


def _check_sharing(words: list[str], sensors: list[Sensor | None]) -> None:
    """There is one terminal, and a sensor with no process of its own is part of a node that the scene has once."""
    chosen = [(number, word, sensor[1]) for number, (word, sensor) in enumerate(zip(words, sensors)) if sensor]
    for number, word, sensor in chosen:
        if number and not sensor.target:
            raise BallError(f"the sensor {word} can drive only the first player; put it first in sensor:=")
    readers = [word for _, word, sensor in chosen if sensor.reads_terminal]
    if len(readers) > 1:
        raise BallError(
            f"two players cannot share the terminal's keys; give one of them another sensor than {readers[1]}"
        )
