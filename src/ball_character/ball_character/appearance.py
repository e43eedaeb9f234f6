"""The arguments `character` and `build`, which say what body each player of a live scene has."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ball_character.arguments import Argument
from ball_character.by_player import split_by_player
from ball_motion.appearance import Appearance
from ball_motion.errors import BallError
from ball_motion.skeleton import Skeleton
from ball_motion.take_names import exists

if TYPE_CHECKING:
    from ball_motion.characters import Character

BUILDS = ("man", "woman")
RIVAL_NUMBER = 1
"""The rival of `spar` is no player of that scene, but takes the second value of each argument."""


class _Files(Argument):
    def parse(self, text: str) -> str:
        """Give the paths in full, so that a node or a replay finds them from any folder."""
        names = split_by_player(text)
        for name in filter(None, names):
            if not (exists(name) and Path(name).expanduser().is_file()):
                raise ValueError("the path of a file that exists" + (f" in place of {name}" if len(names) > 1 else ""))
        return ",".join(name and str(Path(name).expanduser().absolute()) for name in names)


class _Builds(Argument):
    def parse(self, text: str) -> str:
        builds = [word.strip().lower() for word in text.split(",")]
        if not {*BUILDS, ""}.issuperset(builds):
            raise ValueError(f"{' or '.join(BUILDS)}, or one of those for each player, parted by commas")
        return ",".join(builds)


CHARACTER = _Files(
    "character", "", "Your own skinned GLB, VRM or FBX, or one for each player, parted by commas. Empty for the athlete"
)
BUILD = _Builds("build", "", "The athlete's: man or woman, or one for each player, parted by commas. Empty for either")
APPEARANCE_NAMES = (CHARACTER.name, BUILD.name)


class Appearances:
    """Each player's, from the two arguments as they are parsed.

    A lone build is everybody's. A lone character is the first player's, since two of it could not be told apart.
    """

    def __init__(self, characters: str = "", builds: str = "") -> None:
        self._characters = split_by_player(characters)
        self._builds = builds.split(",")

    @classmethod
    def given(cls, values: Mapping[str, Any]) -> "Appearances":
        return cls(values.get(CHARACTER.name, ""), values.get(BUILD.name, ""))

    def of(self, number: int) -> Appearance:
        build = self._builds[0] if len(self._builds) == 1 else _nth(self._builds, number)
        character = _nth(self._characters, number)
        return Appearance(number, build, Path(character) if character else None)

    def skeletons(self, players: Iterable[str], first_number: int = 0) -> dict[str, Skeleton]:
        """Return the proportions and surface of each player that has a character, by its name."""
        paths = {player: self.of(number).character for number, player in enumerate(players, first_number)}
        return {player: _read(path).skeleton for player, path in paths.items() if path}

    def check(self, players: int) -> list[str]:
        """Read every character for a scene of so many players, and return the warnings. Raises BallError."""
        for argument, values in ((CHARACTER, self._characters), (BUILD, self._builds)):
            if len(values) > players:
                scene = "one player" if players == 1 else f"{players} players"
                raise BallError(f"{argument.name}:= has {len(values)} values for {scene}; give one for each, or fewer")
        everybody = [self.of(number) for number in range(players)]
        warnings = [warning for each in everybody if each.character for warning in _read(each.character).warnings]
        if any(self._builds) and all(each.character for each in everybody if each.build):
            warnings.append(f"{BUILD.name}:={','.join(self._builds)} has no effect on a player that has a character")
        return warnings


def _nth(values: list[str], number: int) -> str:
    return values[number] if number < len(values) else ""


def _read(path: Path) -> "Character":
    from ball_motion.characters import read_character  # It is slow to import, and most scenes have no character.

    return read_character(path)
