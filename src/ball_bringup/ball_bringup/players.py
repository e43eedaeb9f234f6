"""The nodes of a scene, with a sensor and a set of the nodes that are `per_player` for each player."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ball_bringup.scene_graph import SceneGraph, declaration
from ball_bringup.sensors import choose_sensors
from ball_character import LaunchContext, NodeDeclaration


@dataclass(frozen=True)
class Member:
    """A node of the graph, with the `context` that its check and its parameters come from.

    `executable` is the name of its entry point. `further_player` is empty unless it is a further player's own.
    """

    executable: str
    declaration: NodeDeclaration
    context: LaunchContext
    further_player: str = ""


class Players:
    """`per_player_values` holds the arguments that were given several values, which are in the players' order."""

    def __init__(self, graph: SceneGraph, launch: LaunchContext, per_player_values: Mapping[str, list[Any]]) -> None:
        self._graph = graph
        self._launch = launch
        names = [player.name for player in graph.scene.players]
        self._first = replace(launch, player=names[0]) if len(names) > 1 else launch
        self._further = {}
        for number, name in enumerate(names[1:], start=1):
            values = {key: value for key, value in launch.values.items() if key not in per_player_values}
            values |= {key: given[number] for key, given in per_player_values.items() if number < len(given)}
            self._further[name] = replace(launch, values=values, player=name, prefix=f"{name}/")

    def members(self, nodes: Mapping[str, NodeDeclaration]) -> dict[str, Member]:
        """Return these nodes by name, and the further players' copies of them as `PLAYER/NAME`."""
        members = {name: Member(name, node, self._first) for name, node in nodes.items()}
        for context in self._further.values():
            own = {name: node for name, node in nodes.items() if node.per_player}
            members |= {context.prefix + name: _member(name, node, context) for name, node in own.items()}
        return members

    def sensors(self) -> dict[str, Member]:
        """It also notes in the launch which players have none."""
        contexts = [self._first, *self._further.values()]
        members: dict[str, Member] = {}
        for context, sensor in zip(contexts, choose_sensors(self._graph, contexts)):
            if sensor:
                name, node = sensor
                earlier = sum(member.executable == name for member in members.values())
                members[context.prefix + name] = _member(name, node, replace(context, sensor_number=earlier))
            elif context.player:
                self._launch.sensorless.append(context.player)
        return members

    def appended(self, path: str) -> Member:
        """A node that a check has asked for, as `NAME` or as `PLAYER/NAME`. A replay's players are its bag's."""
        player, slash, name = path.rpartition("/")
        if not slash:
            return Member(name, declaration("node", name), self._first)
        context = self._further.get(player) or replace(self._launch, player=player, prefix=f"{player}/")
        return _member(name, declaration("node", name), context)


def _member(name: str, node: NodeDeclaration, context: LaunchContext) -> Member:
    further_player = context.player if context.prefix else ""
    return Member(name, replace(node, name=context.prefix + node.name), context, further_player)
