"""Which move a gesture, a key or a button asks for: the scene's file, and over it the user's own."""

import json
from collections.abc import Iterator
from pathlib import Path

from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import check_format, read_yaml, user_file, write_user_file

FORMAT = 1
KINDS = ("gestures", "buttons", "pushes")
GESTURE_KINDS = ("gestures", "pushes")
"""Those whose names are gestures."""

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


def read_own() -> Table:
    return read_bindings(own_file()) if own_file().exists() else {kind: {} for kind in KINDS}


def bind(label: str, move: str) -> None:
    """For good. A move that the gesture has for another scene stays, behind this one."""
    table = read_own()
    table["gestures"][label] = list(dict.fromkeys([move, *table["gestures"].get(label, [])]))
    _write_own(table)


def unbind(label: str) -> None:
    """Take away whatever the user's own file binds a gesture to. The scene's binding then holds again."""
    table = read_own()
    removed = [table[kind].pop(label) for kind in GESTURE_KINDS if label in table[kind]]
    if removed:
        _write_own(table)


def _write_own(table: Table) -> None:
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
        for table in self._tables():
            yield from table.get(kind, {}).get(name, [])

    def gestures(self) -> list[str]:
        """Each that is bound to a move or a push."""
        names = (name for table in self._tables() for kind in GESTURE_KINDS for name in table.get(kind, {}))
        return list(dict.fromkeys(names))

    def _tables(self) -> tuple[Table, Table]:
        """The user's file is read again when it changes. If it is bad, that is said once, and it is passed over."""
        version = own_file().stat().st_mtime_ns if own_file().exists() else 0
        if version != self._own_version:
            self._own = {}
            self._own_version = version
            self._own = read_bindings(own_file()) if version else {}
        return self._own, self._scene
