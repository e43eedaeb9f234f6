"""A scene's YAML file, and the world that it describes."""

from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ball_character import registry
from ball_character.arguments import Argument
from ball_character.character import Character
from ball_character.layout import (
    MOST_PLAYERS,
    MOST_PROPS,
    PROP_KEYS,
    check_count,
    check_name,
    heading_from,
    place_from,
    prop_from,
)
from ball_character.skill import Response, Skill, Travel
from ball_character.world import World
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import check_format, read_yaml
from ball_motion.props import StageProp
from ball_motion.skeleton import Skeleton
from ball_physics.balls import BASKETBALL, FOOTBALL, JUGGLING_BALL, Ball

FORMAT = 1
WORLD_KEYS = ("format", "description", "players", "balls", "props")
LAUNCH_KEYS = ("nodes", "sensors", "inputs", "bindings", "parameters")
"""What a scene says of its graph. The launchers read these."""
PLAYER_KEYS = ("at", "facing", "skeleton", "skills", "travel", "response")
USUAL_BALLS = (FOOTBALL, BASKETBALL, JUGGLING_BALL)
USUAL_TRAVEL = "footwork"
USUAL_RESPONSE = "recovery"

SEED = Argument("seed", 0, "Seeds every choice", within=(0, 2**63 - 1))
IDLE = Argument(
    "idle", "play", "What the avatar does when nothing is asked: play on, or wait", choices=("play", "wait")
)
BALL = Argument("ball", "", "The kind of ball that lies there, such as football or basketball. Empty for the scene's")
BALL_AT = Argument("ball_at", "", "Where that ball lies, as X,Y in metres. Empty for the scene's own place")
TEMPO = Argument("tempo", 0.0, "Beats a minute that the touches of a ball fall on; 0 for no beat", within=(0, 400))
DRAG = Argument("drag", False, "Let a loose ball feel the air: its drag, and the swerve of a spin")


@dataclass(frozen=True)
class Player:
    """`skills` maps each skill's name to the options that the scene fixes for it. `heading` is in radians.

    Unless it `is_standard`, the body has the proportions of its first skill's takes.
    """

    name: str
    place: complex
    heading: float
    skills: Mapping[str, Mapping[str, Any]]
    travel: str
    response: str
    is_standard: bool = False


@dataclass(frozen=True)
class Scene:
    """Each of `balls` is a kind, and its place as x + iy or None. `launch` holds the file's LAUNCH_KEYS as they are."""

    path: Path
    description: str
    players: tuple[Player, ...]
    balls: tuple[tuple[str, complex | None], ...]
    launch: Mapping[str, Any]
    props: tuple[StageProp, ...] = ()

    @property
    def name(self) -> str:
        return self.path.stem

    def arguments(self) -> dict[str, Argument]:
        """Those of its world and of its skills, but for what the file fixes."""
        found = {argument.name: argument for argument in ((SEED, IDLE) if self.players else ())}
        if self.balls and self.balls[0][1] is not None:
            found |= {BALL.name: BALL, BALL_AT.name: BALL_AT}
        if self._has_ball_play():
            found |= {TEMPO.name: TEMPO, DRAG.name: DRAG}
        for player in self.players:
            for name in filter(None, (*player.skills, player.travel, player.response)):
                for argument in self._skill_class(name).arguments:
                    if argument.name not in player.skills.get(name, {}):
                        found.setdefault(argument.name, argument)
        return found

    def world(self, options: Mapping[str, Any] | None = None) -> World:
        """`options` holds the `arguments` that were given, and perhaps a `skeleton`. Skills see its changes.

        It may also hold `skeletons`, by player, which win over that one.
        Every player but the first `plays_along`, until whoever directs it says otherwise.
        """
        options = {} if options is None else options
        characters = [self._character(player, options) for player in self.players]
        for character in characters[1:]:
            character.plays_along = True
        kinds = {ball.kind: ball for ball in USUAL_BALLS}
        kinds |= {skill.ball.kind: skill.ball for each in characters for skill in each.skills if skill.ball}
        balls: list[tuple[Ball, complex | None]] = []
        for kind, place in self.balls:
            if not balls and place is not None:
                kind = options.get(BALL.name) or kind
                if options.get(BALL_AT.name):
                    place = place_from(options[BALL_AT.name].split(","), BALL_AT.name)
            if kind not in kinds:
                raise UnknownNameError("ball", kind, kinds, where=self.path)
            balls.append((kinds[kind], place))
        if characters and not balls:
            balls = [(ball, None) for ball in _balls_to_wait_by(characters[0])]
        tempo = options.get(TEMPO.name)
        return World(
            characters,
            balls,
            self.props,
            seed=options.get(SEED.name, SEED.default),
            beat=60 / tempo if tempo else 0.0,
            drag=options.get(DRAG.name, DRAG.default),
        )

    def ball_kinds(self) -> list[str]:
        """The usual ones, the scene's, and those that its skills declare."""
        balls = [*USUAL_BALLS, *(kind.ball for kind in self._skill_classes() if kind.ball)]
        return list(dict.fromkeys([*(ball.kind for ball in balls), *(kind for kind, _ in self.balls)]))

    def _has_ball_play(self) -> bool:
        return any(self.balls or kind.ball or kind.adds_balls for kind in self._skill_classes())

    def _skill_classes(self) -> list[type[Skill]]:
        return [self._skill_class(name) for player in self.players for name in player.skills]

    def _skill_class(self, name: str) -> type[Skill]:
        return registry.load("skill", name, where=self.path)

    def _character(self, player: Player, options: Mapping[str, Any]) -> Character:
        given = options.get("skeletons", {}).get(player.name) or options.get("skeleton")
        skeleton = given or (Skeleton.standard() if player.is_standard else None)
        made: dict[str, Skill] = {}
        for name in filter(None, (*player.skills, player.travel, player.response)):
            kind = self._skill_class(name)
            fixed = self._checked_options(name, kind, player.skills.get(name, {}))
            made[name] = kind(ChainMap(fixed, options), skeleton)  # type: ignore[arg-type]
            skeleton = skeleton or made[name].skeleton
        travel = made[player.travel]
        response = made.get(player.response)
        if not isinstance(travel, Travel) or not isinstance(response, Response | None):
            raise BallError(f"{self.path}: {player.name}'s travel must be a Travel skill, and its response a Response")
        return Character(
            player.name,
            [made[name] for name in player.skills],
            travel=travel,
            response=response,
            place=player.place,
            heading=player.heading,
            waits=options.get(IDLE.name) == "wait",
        )

    def _checked_options(self, name: str, kind: type[Skill], fixed: Mapping[str, Any]) -> dict[str, Any]:
        arguments = {argument.name: argument for argument in kind.arguments}
        checked = {}
        for key, value in fixed.items():
            if key not in arguments:
                raise UnknownNameError(f"option of {name}", key, arguments or ["(it has none)"], where=self.path)
            try:
                checked[key] = arguments[key].parse("" if value is None else str(value))
            except ValueError as wanted:
                raise BallError(f"{self.path}: {name}'s {key} is not usable; give {wanted}") from None
        return checked


def _balls_to_wait_by(character: Character) -> list[Ball]:
    """A skill that would open the scene with a ball of its own finds it on the floor, if the character waits."""
    if not character.waits:
        return []
    return [skill.ball for skill in character.skills[:1] if skill.ball and not skill.adds_balls]


def load_scene(name_or_file: str | Path) -> Scene:
    """One that is registered under `ball.scenes`, or a YAML file."""
    path = Path(name_or_file).expanduser()
    if path.suffix.lower() not in (".yaml", ".yml"):
        path = Path(registry.load("scene", str(name_or_file)))
    tree = _mapping(read_yaml(path), (*WORLD_KEYS, *LAUNCH_KEYS), path, "the scene")
    check_format(tree, FORMAT, path)
    players = _mapping(tree.get("players"), None, path, "players")
    names = [str(name) for name in players]
    check_count(len(names), MOST_PLAYERS, "players", path)
    if len(names) > 1:  # A lone player's name shows in no topic and no column.
        for index, name in enumerate(names):
            check_name(name, "player", names[:index], path)
    balls = tree.get("balls") or []
    if not isinstance(balls, list):
        raise BallError(f"{path}: balls must be a list, as [{{kind: football, at: [2, 0]}}]")
    return Scene(
        path.absolute(),
        str(tree.get("description", "")),
        tuple(_player(str(name), own, path) for name, own in players.items()),
        tuple(_ball(own, path) for own in balls),
        {key: tree[key] for key in LAUNCH_KEYS if key in tree},
        _props(tree.get("props"), names, path),
    )


def _player(name: str, tree: Any, path: Path) -> Player:
    own = _mapping(tree, PLAYER_KEYS, path, f"the player {name}")
    skills = own.get("skills")
    if isinstance(skills, list | str):
        skills = dict.fromkeys(map(str, [skills] if isinstance(skills, str) else skills))
    skills = _mapping(skills, None, path, f"{name}'s skills")
    skeleton = str(own.get("skeleton", "takes")).lower()
    if skeleton not in ("standard", "takes"):
        raise UnknownNameError("skeleton", skeleton, ("standard", "takes"), where=path)
    return Player(
        name,
        place_from(own.get("at", (0, 0)), f"{path}: {name}'s at"),
        heading_from(own.get("facing", 0), f"{path}: {name}'s facing"),
        {str(skill): _mapping(options, None, path, f"the options of {skill}") for skill, options in skills.items()},
        str(own.get("travel", USUAL_TRAVEL)),
        str(own.get("response", USUAL_RESPONSE) or ""),
        is_standard=skeleton == "standard",
    )


def _ball(tree: Any, path: Path) -> tuple[str, complex | None]:
    own = _mapping(tree, ("kind", "at"), path, "a ball")
    place = place_from(own["at"], f"{path}: a ball's at") if "at" in own else None
    return str(own.get("kind", FOOTBALL.kind)), place


def _mapping(tree: Any, keys: tuple[str, ...] | None, path: Path, what: str) -> dict[Any, Any]:
    if tree is None:
        return {}
    if not isinstance(tree, dict):
        raise BallError(f"{path}: {what} must be written as `name: value` lines")
    for key in tree:
        if keys is not None and key not in keys:
            raise UnknownNameError(f"key of {what}", key, keys, where=path)
    return tree


def _props(tree: Any, players: Iterable[str], path: Path) -> tuple[StageProp, ...]:
    listed = _mapping(tree, None, path, "props")
    check_count(len(listed), MOST_PROPS, "props", path)
    names = list(players)
    props = []
    for name, own in listed.items():
        check_name(str(name), "prop", names, path)
        names.append(str(name))
        props.append(prop_from(str(name), _mapping(own, PROP_KEYS, path, f"the prop {name}"), path))
    return tuple(props)
