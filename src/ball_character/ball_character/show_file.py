"""Reading a show's YAML file. Every value is read as the text that was typed, so the siteswap 0440 stays a name."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ball_character import layout
from ball_character.arguments import Argument
from ball_character.character import POWER_RANGE
from ball_character.names import plain
from ball_character.show import DRIBBLE, LONGEST_SECONDS, PACES, LaidBall, Mark, Show, Step
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import check_format, read_yaml_nodes
from ball_motion.props import StageProp
from ball_physics.balls import FOOTBALL

if TYPE_CHECKING:
    from yaml import Node

FORMAT = 1
SHOW_KEYS = ("format", "description", "players", "balls", "props", "steps")
STEP_KEYS = ("who", "do", "to", "path", "times", "seconds", "at", "power")
MOST_STEPS = 1000
MOST_POINTS = 1000
MOST_BALLS = 32
NUMBERS = (
    Argument("times", 1, "How often the moves are played", within=(1, 1000)),
    Argument("seconds", 0.0, "For how long they are played over and over", within=(0.1, LONGEST_SECONDS)),
    Argument("at", 0.0, "The second at which the contact lands", within=(0, LONGEST_SECONDS)),
    Argument("power", 1.0, "1 is as captured", within=POWER_RANGE),
)
EXAMPLE_STEP = "`- {do: fetch}`"


def load_show(file: str | Path) -> Show:
    """BallError gives the line and the cause of what is wrong. Names of moves are checked by `direct_show`."""
    path = Path(file).expanduser()
    node = read_yaml_nodes(path)
    if node is None:
        raise BallError(f"{path}: line 1: the show has no steps; add `steps:`, and under it lines like {EXAMPLE_STEP}")
    top = _Value(node, path)
    if version := top.entries("a show").get("format"):  # A newer format may have other keys.
        check_format({"format": version.text("format")}, FORMAT, version.where)
    parts = top.entries("a show", SHOW_KEYS)
    if "steps" not in parts or not parts["steps"].items("steps", MOST_STEPS):
        where = parts.get("steps", top).where
        raise BallError(f"{where}: the show has no steps; under `steps:`, add lines like {EXAMPLE_STEP}")
    players = _players(parts["players"]) if "players" in parts else {}
    return Show(
        path,
        _steps(parts["steps"]),
        players,
        tuple(map(_ball, parts["balls"].items("balls", MOST_BALLS))) if "balls" in parts else None,
        _props(parts["props"], list(players)) if "props" in parts else None,
    )


@dataclass(frozen=True)
class _Value:
    """A part of the file, which knows its line."""

    node: "Node"
    path: Path

    @property
    def where(self) -> str:
        return f"{self.path}: line {self.node.start_mark.line + 1}"

    @property
    def is_list(self) -> bool:
        return self.node.tag.endswith(":seq")

    @property
    def is_empty(self) -> bool:
        return self.node.tag.endswith(":null")

    def text(self, what: str) -> str:
        if self.is_empty or not isinstance(self.node.value, str) or not self.node.value.strip():
            raise BallError(f"{self.where}: {what} is not usable; give one name or number after `{what}: `")
        return self.node.value.strip()

    def items(self, what: str, most: int) -> list["_Value"]:
        if self.is_empty:
            return []
        if not self.is_list:
            raise BallError(f"{self.where}: {what} must be a list; start each with `- `, or put them in [ ]")
        layout.check_count(len(self.node.value), most, what, self.where)
        return [_Value(node, self.path) for node in self.node.value]

    def entries(self, what: str, keys: Sequence[str] | None = None) -> dict[str, "_Value"]:
        if self.is_empty:
            return {}
        if not self.node.tag.endswith(":map"):
            raise BallError(f"{self.where}: {what} must be written as `name: value`, with a space after each colon")
        found = {}
        for key_node, node in self.node.value:
            key = _Value(key_node, self.path)
            name = str(key_node.value)[:50]
            if keys is not None and name not in keys:
                raise UnknownNameError(f"key of {what}", name, keys, where=key.where)
            if name in found:
                raise BallError(f"{key.where}: {name} is given twice in {what}; take one out")
            found[name] = _Value(node, self.path)
        return found

    def plain(self) -> str | list[Any]:
        """A text, or a list of texts. What lies deeper is left as it is, and so is no number."""
        return [node.value for node in self.node.value] if self.is_list else self.node.value

    def place(self, what: str) -> complex:
        return layout.place_from(self.plain(), f"{self.where}: {what}")


def _players(value: _Value) -> dict[str, Mark]:
    listed = value.entries("players")
    layout.check_count(len(listed), layout.MOST_PLAYERS, "players", value.where)
    marks: dict[str, Mark] = {}
    for name, player in listed.items():
        layout.check_name(name, "player", marks, player.where)
        own = player.entries(f"the player {name}", ("at", "facing"))
        place = own["at"].place(f"{name}'s at") if "at" in own else None
        facing = own.get("facing")
        heading = layout.heading_from(facing.plain(), f"{facing.where}: {name}'s facing") if facing else None
        marks[name] = Mark(place, heading, player.where)
    return marks


def _ball(value: _Value) -> LaidBall:
    own = value.entries("a ball", ("kind", "at"))
    kind = own["kind"].text("kind").lower() if "kind" in own else FOOTBALL.kind
    return LaidBall(kind, own["at"].place("a ball's at") if "at" in own else None, value.where)


def _props(value: _Value, players: list[str]) -> tuple[StageProp, ...]:
    listed = value.entries("props")
    layout.check_count(len(listed), layout.MOST_PROPS, "props", value.where)
    props: list[StageProp] = []
    for name, prop in listed.items():
        layout.check_name(name, "prop", [*players, *(other.name for other in props)], prop.where)
        own = prop.entries(f"the prop {name}", layout.PROP_KEYS)
        props.append(layout.prop_from(name, {key: part.plain() for key, part in own.items()}, prop.where))
    return tuple(props)


def _steps(value: _Value) -> tuple[Step, ...]:
    steps = tuple(map(_step, value.items("steps", MOST_STEPS)))
    last_cue = -1.0
    for step in steps:
        if step.at is not None and step.at <= last_cue:
            raise BallError(
                f"{step.where}: at {step.at:g} is not after the {last_cue:g} s of an earlier step; "
                "steps run in order, so give a later second or move the step up"
            )
        last_cue = last_cue if step.at is None else step.at
    return steps


def _step(value: _Value) -> Step:
    own = value.entries(
        f"a step, such as {EXAMPLE_STEP}," if isinstance(value.node.value, str) else "a step", STEP_KEYS
    )
    if "do" not in own or not own["do"].node.value:
        raise BallError(f"{value.where}: the step has no move; add one, as in {EXAMPLE_STEP}")
    if "times" in own and "seconds" in own:
        raise BallError(f"{value.where}: the step has both times and seconds; take one out")
    listed = own["do"].items("moves", MOST_STEPS) if own["do"].is_list else [own["do"]]
    moves = tuple(move.text("do") for move in listed)

    fields: dict[str, Any] = {
        number.name: _number(own[number.name], number) for number in NUMBERS if number.name in own
    }
    if "who" in own:
        fields["who"] = own["who"].text("who")
    if "to" in own and own["to"].is_list and "path" not in own:
        fields["path"] = (own["to"].place("to"),)
    elif "to" in own:
        fields["to"] = own["to"].text("to")
    if "path" in own:
        fields["path"] = _path(own["path"])
    if "path" in fields and (len(moves) > 1 or plain(moves[0]) not in (*PACES, DRIBBLE)):
        raise BallError(
            f"{value.where}: only walk, run and dribble go to places; give one of them a step of its own, "
            "and aim a pass or a shot by a name, as `to: goal`"
        )
    return Step(moves, value.where, **fields)


def _number(value: _Value, number: Argument) -> Any:
    try:
        return number.parse(str(value.plain()))
    except ValueError as wanted:
        raise BallError(f"{value.where}: the step's {number.name} is not usable; give {wanted}") from None


def _path(value: _Value) -> tuple[complex, ...]:
    points = value.items("places of the path", MOST_POINTS) if value.is_list else []
    if not points or not all(point.is_list for point in points):
        raise BallError(f"{value.where}: the path is not usable; give a list of places in metres, as [[8, 2], [10, 0]]")
    return tuple(point.place(f"place {index + 1} of the path") for index, point in enumerate(points))
