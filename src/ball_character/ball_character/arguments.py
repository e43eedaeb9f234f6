"""A setting that a skill or a node declares. It becomes a launch argument, a ROS parameter and an offline option."""

from dataclasses import dataclass
from pathlib import Path

Value = bool | int | float | str


@dataclass(frozen=True)
class Argument:
    """Its type is that of its `default`. A `live` one can be set while the scene runs.

    A number lies `within` two limits. A text is one of the `choices`, if there are any, or `is_file`.
    A node's argument that is `per_player` can be given a value for each player, parted by commas.
    """

    name: str
    default: Value
    description: str
    within: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()
    is_file: bool = False
    live: bool = False
    per_player: bool = False

    def parse(self, text: str) -> Value:
        """Raises ValueError with what it wants, in words that follow "give"."""
        if isinstance(self.default, bool):
            return _one_of(text, ("true", "false")) == "true"
        if not isinstance(self.default, str):
            return self._number(text)
        if self.choices:
            return _one_of(text, self.choices)
        if self.is_file and text:
            if not Path(text).expanduser().is_file():
                raise ValueError("the path of a file that exists")
            return str(Path(text).expanduser().absolute())
        return text

    def _number(self, text: str) -> int | float:
        is_whole = isinstance(self.default, int)
        low, high = self.within or (-1e18, 1e18)
        wanted = "a whole number" if is_whole else "a number"
        if self.within:
            wanted += f" from {low:g} to {high:g}"
        try:
            number = int(text) if is_whole else float(text)
        except ValueError:
            raise ValueError(wanted) from None
        if not low <= number <= high:
            raise ValueError(wanted)
        return number


def _one_of(text: str, choices: tuple[str, ...]) -> str:
    if text.lower() not in choices:
        raise ValueError(f"one of: {', '.join(choices)}")
    return text.lower()
