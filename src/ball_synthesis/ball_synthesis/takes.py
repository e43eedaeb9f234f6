"""The takes that a skill plays: a user's files, PyBullet's clips, or our generated ones."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from ball_character.arguments import Argument
from ball_motion.errors import UnknownNameError
from ball_motion.performance import Performance
from ball_motion.reading import Source, read_source
from ball_motion.take import Take
from ball_synthesis.mime.basketball import dribbling_take
from ball_synthesis.mime.football import juggling_take
from ball_synthesis.mime.keepup_tricks import tricks_take
from ball_synthesis.mime.standing import guard_take
from ball_synthesis.mime.strokes import STROKE_TAKES
from ball_synthesis.skills.court.generated import COURT_TAKES

GENERATED: dict[str, Callable[[], Take]] = {
    "builtin:juggle": juggling_take,
    "builtin:juggle_tricks": tricks_take,
    "builtin:dribble": dribbling_take,
    "builtin:guard": guard_take,
    **COURT_TAKES,
    **STROKE_TAKES,
}
TAKE_ARGUMENTS = (
    Argument("motion", "", "Files, folders, globs or names such as cmu:06_10, parted by commas. Empty for ours"),
    Argument("map", "", "A YAML file that overrides what is guessed about a rig", is_file=True),
    Argument("source_fps", 0.0, "The takes' true frame rate; 0 for what each file says", within=(0.0, 10_000.0)),
)


def load_source(name: str, *, rig_map: str | Path | None = None, source_fps: float | None = None) -> Source:
    """A file, or one of the generated takes."""
    if not name.startswith("builtin:"):
        return read_source(name, rig_map=rig_map, source_fps=source_fps)
    if name not in GENERATED:
        raise UnknownNameError("take", name, GENERATED)
    return Source(Performance(GENERATED[name]()))


def listed(value: Any) -> list[str]:
    """An option's items. A launch argument gives them as one text, and the command line as a list."""
    return [str(item) for item in value] if isinstance(value, list | tuple) else [value] if value else []


def reading_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords for `load_source`, from a skill's TAKE_ARGUMENTS."""
    return {"rig_map": options["map"] or None, "source_fps": options["source_fps"] or None}


def warnings_of(takes: Iterable[Take]) -> list[str]:
    return [f"{take.name}: {warning}" for take in takes for warning in take.warnings]
