"""A table's columns for props, things in the hand, goals and the first player's name.

None ends in `_x` or `_contact`, by which tools find the joints and the balls. What never changes is repeated in every
row, so that a table can be cut short at either end.
"""

import re
from math import degrees, radians

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.formats.numbers import parse_number
from ball_motion.formats.spreadsheet import Sheet, as_text
from ball_motion.held import SHAPES, HeldProp, Prop
from ball_motion.performance import FIRST_PLAYER, Goal, Performance, label, split_label
from ball_motion.props import KINDS, StageProp
from ball_motion.skeleton import JOINTS

COLUMN_PATTERN = (
    r"player|scorer|scored_in|prop\d+_(name|kind|at|facing)|held\d+_(name|joint|shape|size|position|rotation|colour)"
)


def stage_columns(performance: Performance) -> dict[str, list[str]]:
    """Return each column's cells. One player with no props needs none."""
    frames = len(performance.take)
    columns = {}
    if performance.others or performance.props:
        columns["player"] = [performance.player] * frames
    for number, prop in enumerate(performance.props):
        cells = {
            "name": prop.name,
            "kind": prop.kind,
            "at": _spaced(prop.place.real, prop.place.imag),
            "facing": _spaced(degrees(prop.heading)),
        }
        columns |= {f"prop{number}_{key}": [cell] * frames for key, cell in cells.items()}
    for number, held in enumerate(performance.held):
        cells = {"name": held.prop.name, "shape": held.prop.shape}
        cells |= {key: _spaced(*getattr(held.prop, key)) for key in ("size", "position", "rotation", "colour")}
        columns[f"held{number}_joint"] = np.where(held.is_held, label(held.who, held.prop.joint), "").tolist()
        columns |= {f"held{number}_{key}": [cell] * frames for key, cell in cells.items()}
    if performance.goals:
        columns |= _goal_columns(performance)
    return columns


def _goal_columns(performance: Performance) -> dict[str, list[str]]:
    """A goal marks its nearest row. Where two share one, the later takes the next."""
    frames = len(performance.take)
    scorers = [""] * frames
    props = [""] * frames
    row = -1
    for goal in performance.goals:
        row = min(max(round(goal.time * performance.take.fps), row + 1), frames - 1)
        scorers[row] = goal.scorer
        props[row] = goal.prop
    return {"scorer": scorers, "scored_in": props}


def _spaced(*numbers: float) -> str:
    return " ".join(f"{number:.6f}" for number in numbers)


def quoted(cell: str) -> str:
    """Return a cell as it stands in the file. A name may hold a comma, or look like a formula."""
    if not re.fullmatch(r"[-\d. ]*", cell):
        cell = as_text(cell)
    return '"' + cell.replace('"', '""') + '"' if re.search(r'[,"#\n\r]', cell) else cell


def names_in(sheet: Sheet, column: str) -> list[str]:
    """Return a column's cells, without the mark by which `quoted` keeps a name from being a formula."""
    return [re.sub(r"^'(?=[=+\-@])", "", cell) for cell in sheet.text(column)]


def read_player(sheet: Sheet) -> str:
    return (names_in(sheet, "player")[0] if "player" in sheet.columns else "") or FIRST_PLAYER


def read_props(sheet: Sheet) -> tuple[StageProp, ...]:
    return tuple(
        StageProp(
            name=names_in(sheet, f"{prop}_name")[0],
            kind=_choice(sheet, f"{prop}_kind", KINDS),
            place=complex(*_numbers(sheet, f"{prop}_at", 2)),
            heading=radians(*_numbers(sheet, f"{prop}_facing", 1)),
        )
        for prop in _numbered(sheet, "prop", "kind")
    )


def read_held(sheet: Sheet, players: list[str]) -> tuple[HeldProp, ...]:
    """`players` are the keys of the performance's `takes`."""
    joints = [label(who, joint) for who in players for joint in JOINTS]
    found = []
    for held in _numbered(sheet, "held", "joint"):
        holders = np.array(sheet.known(f"{held}_joint", joints, "joint"))
        for holder in filter(None, dict.fromkeys(holders.tolist())):
            who, joint = split_label(holder)
            found.append(HeldProp(_held_prop(sheet, held, joint), holders == holder, who))
    return tuple(found)


def _held_prop(sheet: Sheet, held: str, joint: str) -> Prop:
    size, position, colour = (_numbers(sheet, f"{held}_{key}", 3) for key in ("size", "position", "colour"))
    rotation = np.array(_numbers(sheet, f"{held}_rotation", 4))
    if min(size) <= 0 or not rotation.any() or not all(0 <= share <= 1 for share in colour):
        raise BallError(
            f"{sheet.path}: line {sheet.lines[0]}: {held} needs a size above 0, a rotation that is a quaternion "
            "and a colour from 0 to 1; correct its columns"
        )
    name = names_in(sheet, f"{held}_name")[0]
    shape = _choice(sheet, f"{held}_shape", SHAPES)
    return Prop(name, joint, shape, size, position, tuple(rot.unit(rotation).tolist()), colour)  # type: ignore[arg-type]


def read_goals(sheet: Sheet, fps: float) -> tuple[Goal, ...]:
    if not {"scorer", "scored_in"} <= set(sheet.columns):
        return ()
    marks = zip(names_in(sheet, "scorer"), names_in(sheet, "scored_in"))
    return tuple(Goal(row / fps, scorer, prop) for row, (scorer, prop) in enumerate(marks) if prop)


def _numbered(sheet: Sheet, stem: str, key: str) -> list[str]:
    return [column.removesuffix(f"_{key}") for column in sheet.columns if re.fullmatch(rf"{stem}\d+_{key}", column)]


def _choice(sheet: Sheet, column: str, known: tuple[str, ...]) -> str:
    cell = sheet.text(column)[0].lower()
    if cell not in known:
        raise UnknownNameError(column, cell, known, where=f"{sheet.path}: line {sheet.lines[0]}")
    return cell


def _numbers(sheet: Sheet, column: str, count: int) -> tuple[float, ...]:
    """Those in a column's first cell, which spaces part."""
    where = f"{sheet.path}: line {sheet.lines[0]}, {column}"
    words = sheet.text(column)[0].split()
    if len(words) != count:
        raise BallError(f"{where}: it holds {len(words)} numbers; give {count}, with spaces between them")
    return tuple(parse_number(word, where) for word in words)
