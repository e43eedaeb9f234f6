"""Which move a gesture, a key or a button asks for: the scene's file, and over it the user's own."""

import json
from collections.abc import Iterator
from pathlib import Path

from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import check_format, read_yaml, user_file, write_user_file

FORMAT = 1
KINDS = ("gestures", "buttons", "pushes")

Table = dict[str, dict[str, list[str]]]


def own_file() -> Path:
    return user_file("config", "bindings.yaml")


def read_bindings(path: Path) -> Table:
    """For each kind and name, the moves to try in turn."""
    tree = read_yaml(path)
    if not isinstance(tree, dict) or not all(isinstance(tree.get(kind) or {}, dict) for kind in KINDS):
        raise BallError(f"{path}: not a file of bindings; under `gestures:` or `buttons:`, write `name: move` lines")
    check_format(tree, FORMAT, path)
    for key in tree.keys() - {"format", *KINDS}:
        raise UnknownNameError("key", key, ("format", *KINDS), where=path)
    return {kind: {str(name): _as_list(moves) for name, moves in (tree.get(kind) or {}).items()} for kind in KINDS}


def _as_list(moves: object) -> list[str]:
    return [str(move) for move in moves] if isinstance(moves, list) else [str(moves)]


def bind(label: str, move: str) -> None:
    """For good. A move that the gesture has for another scene stays, behind this one."""
    table = read_bindings(own_file()) if own_file().exists() else {kind: {} for kind in KINDS}
    table["gestures"][label] = list(dict.fromkeys([move, *table["gestures"].get(label, [])]))
    lines = [f"format: {FORMAT}"]
    for kind in KINDS:
        lines += [f"{kind}:", *(f"  {json.dumps(name)}: {json.dumps(moves)}" for name, moves in table[kind].items())]
    write_user_file(own_file(), "\n".join([*lines, ""]).encode())


class Bindings:
    def __init__(self, path: Path | None) -> None:
        self._scene = read_bindings(path) if path else {}
        self._own: Table = {}
        self._own_version = 0

    def moves(self, kind: str, name: str) -> Iterator[str]:
        """The user's file is read again when it changes. If it is bad, that is said once, and it is passed over."""
        version = own_file().stat().st_mtime_ns if own_file().exists() else 0
        if version != self._own_version:
            self._own = {}
            self._own_version = version
            self._own = read_bindings(own_file()) if version else {}
        for table in (self._own, self._scene):
            yield from table.get(kind, {}).get(name, [])
