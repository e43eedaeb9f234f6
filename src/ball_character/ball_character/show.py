"""A show: who plays which moves, in which order, and on which seconds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ball_character.layout import check_name
from ball_character.scene import Player, Scene
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.props import StageProp

LONGEST_SECONDS = 3600.0
LEAST_GAP = 0.5
"""Metres between two players at the start."""
PACES = {"walk": 0.5, "run": 1.0}
"""The gaits that take a path, each with the power of the dribble that it becomes for a player who has the ball."""
DRIBBLE = "dribble"


@dataclass(frozen=True)
class Step:
    """The `moves` are played in turn: so many `times` over, or again and again for so many `seconds`.

    `who` is empty for the first player. `to` names a player or a prop, and `path` holds places as x + iy.
    `at` is the second at which the first move's contact is to land. `where` is the file and the line.
    """

    moves: tuple[str, ...]
    where: str
    who: str = ""
    to: str = ""
    path: tuple[complex, ...] = ()
    times: int = 1
    seconds: float | None = None
    at: float | None = None
    power: float = 1.0


@dataclass(frozen=True)
class Mark:
    """Where a show's player starts: a `place` as x + iy, and a `heading` in radians. None leaves it to the scene."""

    place: complex | None
    heading: float | None
    where: str


@dataclass(frozen=True)
class LaidBall:
    """With no `place` (x + iy), it is left to the opening skill."""

    kind: str
    place: complex | None
    where: str


@dataclass(frozen=True)
class Show:
    """Without `players`, or where `balls` or `props` is None, the scene keeps its own."""

    path: Path
    steps: tuple[Step, ...]
    players: Mapping[str, Mark] = field(default_factory=dict)
    balls: tuple[LaidBall, ...] | None = None
    props: tuple[StageProp, ...] | None = None

    def staged(self, scene: Scene) -> Scene:
        """The scene with the show's players, balls and props.

        A player has the skills of the scene's player of that name, or else those of its first.
        """
        if not scene.players:
            raise BallError(f"{self.path}: the scene {scene.name} has no player to play a show; use the scene play")
        players = tuple(_cast(name, mark, scene) for name, mark in self.players.items()) or scene.players
        props = scene.props if self.props is None else self.props
        for prop in props:
            check_name(prop.name, "prop", [player.name for player in players], self.path)
        self._check_room(players)
        kinds = scene.ball_kinds()
        for ball in self.balls or ():
            if ball.kind not in kinds:
                raise UnknownNameError("ball", ball.kind[:50], kinds, where=ball.where)
        balls = scene.balls if self.balls is None else tuple((ball.kind, ball.place) for ball in self.balls)
        return replace(scene, players=players, balls=balls, props=props)

    def _check_room(self, players: tuple[Player, ...]) -> None:
        for index, player in enumerate(players if self.players else ()):
            for other in players[:index]:
                if abs(player.place - other.place) < LEAST_GAP:
                    raise BallError(
                        f"{self.players[player.name].where}: {player.name} stands where {other.name} does; "
                        f"give it an `at` that is {LEAST_GAP:g} m or more away"
                    )


def _cast(name: str, mark: Mark, scene: Scene) -> Player:
    like = next((player for player in scene.players if player.name == name), scene.players[0])
    place = like.place if mark.place is None else mark.place
    heading = like.heading if mark.heading is None else mark.heading
    return replace(like, name=name, place=place, heading=heading)
