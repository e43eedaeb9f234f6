"""Which body a player is drawn with."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Appearance:
    """`number` is the player's place in the scene, which gives its colours, and its build unless one is named."""

    number: int = 0
    build: str = ""
    character: Path | None = None
