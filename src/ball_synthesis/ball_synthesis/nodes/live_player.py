"""A character of a live scene: where its topics are, and whether anybody directs it."""

from dataclasses import replace
from typing import TypeVar
from weakref import WeakSet

from ball_character import Input, Push, Request, World
from ball_motion.errors import BallError
from ball_ros.node import BallNode

MOST_PENDING = 2000
"""Events that may wait for their stamps, as they do during a pause."""
QUIET_SECONDS = 15.0
"""A player that plays along gives way for this long after each request or sample, as the demo sensor does."""

Sent = TypeVar("Sent", Request, Push, Input)


class LivePlayer:
    """`prefix` opens the names of its topics and frames. It is empty for the first player, and `NAME/` for others."""

    def __init__(self, node: BallNode, world: World, name: str, prefix: str) -> None:
        self.world = world
        self.name = name
        self.prefix = prefix
        self.character = world.characters[name]
        self.has_company = len(world.characters) > 1
        self._node = node
        self._asked: WeakSet[Request] = WeakSet()
        self._has_no_sensor = self.character.plays_along
        self.start_again()

    def start_again(self) -> None:
        self._directed_until = float("-inf")

    def topic(self, name: str) -> str:
        """An absolute name, which a skill may list among its inputs, is the same for every player."""
        return name if name.startswith("/") else self.prefix + name

    def send(self, event: Sent) -> Sent:
        """Send an event to the world as this player's. Gives the copy that the world has."""
        if self.world.pending >= MOST_PENDING:
            raise BallError(f"{MOST_PENDING} messages wait for the scene already")
        own = replace(event, who=self.name)
        self.world.send([own])
        if isinstance(own, Request):
            self._asked.add(own)
        if not isinstance(own, Push):
            self._directed_until = own.time + QUIET_SECONDS
        return own

    def owns(self, request: Request) -> bool:
        """One that names nobody is the first player's."""
        return request.who == self.name if request.who else not self.prefix

    def is_of_show(self, request: Request) -> bool:
        """Whether it came neither from a topic nor from another player."""
        return self.world.director is not None and not request.is_urgent and request not in self._asked

    def give_way_or_play_along(self) -> None:
        """A player that was launched with no sensor may still get one, or a director, from outside."""
        if self._has_no_sensor:
            is_directed = self.world.time < self._directed_until
            self.character.plays_along = not (is_directed or self._node.others_publish(self.topic("imu/data_raw")))
