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
from ball_motion.skeleton import JOINTS, MIRROR, PARENTS, Skeleton, both
from ball_motion.take import Take

POSE_COLUMNS = ("x", "y", "z", "qx", "qy", "qz", "qw")


def write_table(performance: Performance, path: Path, *, body: bool = True) -> None:
    take, joints = performance.take, len(JOINTS) * body
    header = ["t"] + [f"{joint}_{column}" for joint in JOINTS[:joints] for column in POSE_COLUMNS]
    poses = np.concatenate([take.positions(), rot.continuous(take.rotations)], axis=2)[:, :joints]
    blocks = [format_rows(np.column_stack([take.times, poses.reshape(len(take), -1)]), ",")]
    for number, ball in enumerate(performance.balls):
        header += [f"ball{number}_{column}" for column in (*POSE_COLUMNS, "contact")]
        blocks += [format_rows(np.hstack([ball.centres, rot.continuous(ball.rotations)]), ","), iter(ball.contacts)]
        if ball.kind not in BALL_RADII:  # A reader can tell our own kinds by their contacts, but no other.
            header += [f"ball{number}_kind", f"ball{number}_radius"]
            kind = re.sub(r"\W", "_", ball.kind)
            blocks.append(iter([f"{kind},{ball.radius:.6f}"] * len(take)))
    with written_whole(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.write(",".join(header) + "\n")
        file.writelines(",".join(cells) + "\n" for cells in zip(*blocks))


def read_table(path: Path) -> Performance:
    """The take stays where the table has it. Where it does not say what a ball is, its contacts do."""
    sheet = _sheet(path)
    times = sheet.numbers(["t"])[:, 0]
    steps = np.diff(times)
    uneven = np.flatnonzero(abs(steps - np.median(steps)) >= 0.4 * np.median(steps)) if len(steps) else steps
    if len(uneven):
        raise BallError(
            f"{path}: line {sheet.lines[uneven[0] + 1]}: t does not rise evenly; restore the rows and their order"
        )
    fps = whole_rate(float(steps.mean())) if len(steps) else 60.0
    positions, rotations = _poses(sheet, JOINTS)
    offsets = np.median(rot.unrotate(rotations[:, PARENTS], positions - positions[:, PARENTS]), axis=0)
    skeleton = Skeleton((offsets + offsets[MIRROR] * [1, -1, 1]) / 2)
    take = Take(skeleton, positions[:, 0], rotations, fps, str(path), (f"{len(times)} frames at {fps:.5g} fps",))
    row, joint = divmod(int((errors := rot.norm(take.positions() - positions)).argmax()), len(JOINTS))
    if errors[row, joint] > 0.03 or not 0.2 < skeleton.scale < 3:
        raise BallError(
            f"{path}: line {sheet.lines[row]}: the place of {JOINTS[joint]} does not fit its bones and rotations "
            "in metres; write the table again, with all its decimals"
        )
    balls = []
    for name in (column.removesuffix("_x") for column in sheet.columns if re.fullmatch(r"ball\d+_x", column)):
        contacts = [contact.lower() for contact in sheet.text(f"{name}_contact")]
        for line, contact in zip(sheet.lines, contacts):
            if contact not in (*JOINTS, FLOOR, ""):
                raise UnknownNameError("contact", contact, [FLOOR, *JOINTS], where=f"{path}: line {line}")
        kind = "basketball" if {"l_hand", "r_hand"} >= set(contacts) - {"", FLOOR} else "football"
        centres, turns = _poses(sheet, (name,))
        held = np.isin(contacts, ("l_hand", "r_hand"))
        reach = rot.norm(centres[held] - positions[held][:, both("hand")]).min(axis=1)
        kind = "juggling" if held.any() and np.median(reach) < 0.09 else kind
        kind, radius = _stated_ball(sheet, name) or (kind, BALL_RADII[kind])
        balls.append(BallTrack(kind, radius, centres[:, 0], turns[:, 0], np.array(contacts, dtype=object)))
    return Performance(take, tuple(balls))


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
    values = sheet.numbers([f"{name}_{column}" for name in names for column in POSE_COLUMNS]).reshape(-1, len(names), 7)
    for row, name in np.argwhere(abs(rot.norm(values[..., 3:]) - 1) > 0.05)[:1]:
        raise BallError(
            f"{sheet.path}: line {sheet.lines[row]}: the quaternion of {names[name]} is not of length 1; correct it"
        )
    return values[..., :3], rot.unit(values[..., 3:])
