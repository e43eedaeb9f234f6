"""The table: a CSV row for each frame, with every player's joints and every ball in the world."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from ball_motion import rotations as rot
from ball_motion.blocks import blocks, in_blocks
from ball_motion.errors import BallError
from ball_motion.files import read_text, written_whole
from ball_motion.formats import table_stage
from ball_motion.formats.numbers import format_rows, whole_rate
from ball_motion.formats.spreadsheet import Sheet
from ball_motion.performance import BALL_RADII, FLOOR, BallTrack, Performance, label, split_label
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, PARENTS, Skeleton, symmetric
from ball_motion.take import Take

POSE_COLUMNS = ("x", "y", "z", "qx", "qy", "qz", "qw")
STILL_FPS = 60.0
"""The rate of a table with one row."""
TIME_JITTER = 0.4
"""The share by which a step in time may differ from the usual one. A lost or repeated row differs by all of it."""
POSITION_TOLERANCE = 0.03
"""Metres by which a joint may lie from where its bones and rotations put it."""
LENGTH_TOLERANCE = 0.05
"""How far a quaternion's length may be from 1."""
BODY_SCALES = (0.2, 3)
"""The sizes, against the standard avatar, outside which a table cannot be in metres."""
JUGGLING_REACH = 0.09
"""Metres. A held ball whose centre is nearer to the hand than this is a juggling ball."""
_HANDS = ("l_hand", "r_hand")


def write_table(performance: Performance, path: Path, *, body: bool = True) -> None:
    """Write the times, the first player's joints, the balls, the other players and the props, or only the balls."""
    take = performance.take
    header = ["t"]
    groups = [format_rows(take.times[:, None], ",")]  # Each group yields the text of some columns, row by row.

    def add_player(who: str, own: Take) -> None:
        header.extend(label(who, f"{joint}_{column}") for joint in JOINTS for column in POSE_COLUMNS)
        groups.append(_pose_rows(own))

    if body:
        add_player("", take)
    for number, ball in enumerate(performance.balls):
        header += [f"ball{number}_{column}" for column in (*POSE_COLUMNS, "contact")]
        groups.append(format_rows(np.hstack([ball.centres, rot.continuous(ball.rotations)]), ","))
        groups.append(_quoted_cells(ball.contacts))
        # A reader can tell our own kinds by one player's contacts, but no other, and not a ball that only lies about.
        if ball.kind not in BALL_RADII or performance.others or performance.props:
            header += [f"ball{number}_kind", f"ball{number}_radius"]
            kind = re.sub(r"\W", "_", ball.kind)
            groups.append(iter([f"{kind},{ball.radius:.6f}"] * len(take)))
    if body:
        for who, other in performance.others.items():
            add_player(who, other)
        for name, cells in table_stage.stage_columns(performance).items():
            header.append(name)
            groups.append(_quoted_cells(cells))
    with written_whole(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.write(",".join(_quoted_cells(header)) + "\n")
        file.writelines(",".join(cells) + "\n" for cells in zip(*groups))


def _pose_rows(take: Take) -> Iterator[str]:
    rotations = rot.continuous(take.rotations)
    for block in blocks(len(take)):
        poses = np.concatenate([take[block].positions(), rotations[block]], axis=2)
        yield from format_rows(poses.reshape(len(poses), -1), ",")


def _quoted_cells(cells: Iterable[str]) -> Iterator[str]:
    return map(cache(table_stage.quoted), cells)


def read_table(path: Path) -> Performance:
    """Read a table. The takes stay where the table has them."""
    sheet = _sheet(path)
    fps = _frame_rate(sheet)
    players = [who for who, column in map(split_label, sheet.titles) if who and column.lower() == "pelvis_x"]
    bare = Performance(
        _read_take(sheet, "", fps),
        others={who: _read_take(sheet, who, fps) for who in players},
        props=table_stage.read_props(sheet),
        held=table_stage.read_held(sheet, ["", *players]),
        goals=table_stage.read_goals(sheet, fps),
        player=table_stage.read_player(sheet),
    )
    ball_names = [column.removesuffix("_x") for column in sheet.columns if re.fullmatch(r"ball\d+_x", column)]
    return replace(bare, balls=tuple(_read_ball(sheet, name, bare) for name in ball_names))


def _read_take(sheet: Sheet, who: str, fps: float) -> Take:
    positions, rotations = _poses(sheet, tuple(label(who.lower(), joint) for joint in JOINTS))

    def bones(block: slice) -> Array:
        return rot.unrotate(rotations[block, PARENTS], positions[block] - positions[block, PARENTS])

    offsets = np.median(in_blocks(len(positions), bones), axis=0, overwrite_input=True)
    notes = (f"{len(positions)} frames at {fps:.5g} fps",)
    take = Take(Skeleton(symmetric(offsets)), positions[:, 0].copy(), rotations, fps, str(sheet.path), notes)

    errors = in_blocks(len(take), lambda block: rot.norm(take[block].positions() - positions[block]))
    row, joint = np.unravel_index(errors.argmax(), errors.shape)
    smallest, largest = BODY_SCALES
    if errors[row, joint] > POSITION_TOLERANCE or not smallest < take.skeleton.scale < largest:
        raise BallError(
            f"{sheet.path}: line {sheet.lines[row]}: the place of {label(who, JOINTS[joint])} does not fit its bones "
            "and rotations in metres; write the table again, with all its decimals"
        )
    return take


def _frame_rate(sheet: Sheet) -> float:
    steps = np.diff(sheet.numbers(["t"])[:, 0])
    if not len(steps):
        return STILL_FPS
    usual = np.median(steps)
    uneven = np.flatnonzero(abs(steps - usual) >= TIME_JITTER * usual)
    if len(uneven):
        line = sheet.lines[uneven[0] + 1]
        raise BallError(f"{sheet.path}: line {line}: t does not rise evenly; restore the rows and their order")
    return whole_rate(float(steps.mean()))


def _read_ball(sheet: Sheet, name: str, performance: Performance) -> BallTrack:
    joints = [label(who, joint) for who in performance.takes for joint in JOINTS]
    contacts = sheet.known(f"{name}_contact", [FLOOR, *(prop.name for prop in performance.props), *joints], "contact")
    hands = np.stack([take.position(hand) for take in performance.takes.values() for hand in _HANDS], axis=1)
    centres, rotations = _poses(sheet, (name,))
    limbs = [split_label(contact)[1] for contact in contacts]
    guessed = _ball_kind(limbs, hand_distances=rot.norm(centres - hands).min(axis=1))
    kind, radius = _stated_ball(sheet, name) or (guessed, BALL_RADII[guessed])
    return BallTrack(kind, radius, centres[:, 0], rotations[:, 0], np.array(contacts, dtype=object))


def _ball_kind(contacts: list[str], hand_distances: Array) -> str:
    """Where the table does not say what a ball is, its contacts do."""
    held = np.isin(contacts, _HANDS)
    if held.any() and np.median(hand_distances[held]) < JUGGLING_REACH:
        return "juggling"
    return "basketball" if set(contacts) <= {*_HANDS, FLOOR, ""} else "football"


def has_remarks(path: Path) -> bool:
    """Whether a table has a title, comments or columns of its user's, which `write_table` would not keep."""
    sheet = _sheet(path)
    moving = rf"((.+/)?({'|'.join(JOINTS)})|ball\d+)_({'|'.join(POSE_COLUMNS)}|contact|kind|radius)"
    ours = re.compile(f"t|{moving}|{table_stage.COLUMN_PATTERN}")
    has_title = re.search(r"\w", "".join(sheet.preamble)) is not None
    return has_title or "#" in read_text(path) or not all(map(ours.fullmatch, sheet.columns))


def _stated_ball(sheet: Sheet, name: str) -> tuple[str, float] | None:
    """A ball's kind and radius in metres, if the table has columns for them."""
    if not {f"{name}_kind", f"{name}_radius"} <= set(sheet.columns):
        return None
    radius = float(sheet.numbers([f"{name}_radius"])[0, 0])
    if radius <= 0:
        raise BallError(f"{sheet.path}: line {sheet.lines[0]}: {name}_radius is not above 0; give it in metres")
    return sheet.text(f"{name}_kind")[0], radius


def _sheet(path: Path) -> Sheet:
    return Sheet(path, lambda names: {"t", "pelvis_x"} <= set(names), "the columns t and pelvis_x of ball's table")


def _poses(sheet: Sheet, names: tuple[str, ...]) -> tuple[Array, Array]:
    """Return the positions (rows, names, 3) and rotations (rows, names, 4) of some joints or balls."""
    columns = [f"{name}_{column}" for name in names for column in POSE_COLUMNS]
    values = sheet.numbers(columns).reshape(-1, len(names), len(POSE_COLUMNS))
    positions = values[..., :3]
    rotations = values[..., 3:]
    faults = np.argwhere(abs(rot.norm(rotations) - 1) > LENGTH_TOLERANCE)
    if len(faults):
        row, index = faults[0]
        raise BallError(
            f"{sheet.path}: line {sheet.lines[row]}: the quaternion of {names[index]} is not of length 1; correct it"
        )
    return positions, rot.unit(rotations)
