"""The table: a CSV row for each frame, with every joint and ball in the world."""

import re
from pathlib import Path

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import read_text, written_whole
from ball_motion.formats.numbers import format_rows, whole_rate
from ball_motion.formats.spreadsheet import Sheet
from ball_motion.performance import BALL_RADII, FLOOR, BallTrack, Performance
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, PARENTS, Skeleton, both, symmetric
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
    """Write the times, every joint unless `body` is false, and every ball."""
    take = performance.take
    header = ["t"]
    numbers = take.times[:, None]
    if body:
        header += [f"{joint}_{column}" for joint in JOINTS for column in POSE_COLUMNS]
        poses = np.concatenate([take.positions(), rot.continuous(take.rotations)], axis=2)
        numbers = np.hstack([numbers, poses.reshape(len(take), -1)])
    blocks = [format_rows(numbers, ",")]  # Each block yields the text of some columns, row by row.
    for number, ball in enumerate(performance.balls):
        header += [f"ball{number}_{column}" for column in (*POSE_COLUMNS, "contact")]
        blocks.append(format_rows(np.hstack([ball.centres, rot.continuous(ball.rotations)]), ","))
        blocks.append(iter(ball.contacts))
        if ball.kind not in BALL_RADII:  # A reader can tell our own kinds by their contacts, but no other.
            header += [f"ball{number}_kind", f"ball{number}_radius"]
            kind = re.sub(r"\W", "_", ball.kind)
            blocks.append(iter([f"{kind},{ball.radius:.6f}"] * len(take)))
    with written_whole(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.write(",".join(header) + "\n")
        file.writelines(",".join(cells) + "\n" for cells in zip(*blocks))


def read_table(path: Path) -> Performance:
    """Read a table. The take stays where the table has it."""
    sheet = _sheet(path)
    fps = _frame_rate(sheet)
    positions, rotations = _poses(sheet, JOINTS)
    offsets = np.median(rot.unrotate(rotations[:, PARENTS], positions - positions[:, PARENTS]), axis=0)
    notes = (f"{len(positions)} frames at {fps:.5g} fps",)
    take = Take(Skeleton(symmetric(offsets)), positions[:, 0], rotations, fps, str(path), notes)

    errors = rot.norm(take.positions() - positions)
    row, joint = np.unravel_index(errors.argmax(), errors.shape)
    smallest, largest = BODY_SCALES
    if errors[row, joint] > POSITION_TOLERANCE or not smallest < take.skeleton.scale < largest:
        raise BallError(
            f"{path}: line {sheet.lines[row]}: the place of {JOINTS[joint]} does not fit its bones and rotations "
            "in metres; write the table again, with all its decimals"
        )
    ball_names = [column.removesuffix("_x") for column in sheet.columns if re.fullmatch(r"ball\d+_x", column)]
    return Performance(take, tuple(_read_ball(sheet, name, positions[:, both("hand")]) for name in ball_names))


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


def _read_ball(sheet: Sheet, name: str, hands: Array) -> BallTrack:
    contacts = [contact.lower() for contact in sheet.text(f"{name}_contact")]
    for line, contact in zip(sheet.lines, contacts):
        if contact not in (*JOINTS, FLOOR, ""):
            raise UnknownNameError("contact", contact, [FLOOR, *JOINTS], where=f"{sheet.path}: line {line}")
    centres, rotations = _poses(sheet, (name,))
    guessed = _ball_kind(contacts, hand_distances=rot.norm(centres - hands).min(axis=1))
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
    ours = re.compile(rf"t|({'|'.join(JOINTS)}|ball\d+)_({'|'.join(POSE_COLUMNS)}|contact|kind|radius)")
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
