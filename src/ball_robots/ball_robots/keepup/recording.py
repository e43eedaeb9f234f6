"""An offline run, as it truly went, and its table."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.files import written_whole
from ball_motion.formats.numbers import format_rows
from ball_motion.formats.spreadsheet import as_text
from ball_motion.formats.table import POSE_COLUMNS
from ball_motion.performance import BallTrack
from ball_motion.rotations import Array
from ball_robots.keepup.loop import Loop
from ball_robots.keepup.simulation.referee import Score
from ball_robots.keepup.simulation.simulator import SERVER, TICK
from ball_robots.retargeter import RobotMotion


class Cue(NamedTuple):
    """A move that is asked for at a time, in seconds."""

    time: float
    move: str


class Peak(NamedTuple):
    """The largest share of a limit that any joint used, and that joint."""

    share: float
    joint: str


@dataclass(frozen=True, eq=False)
class Recording:
    """A frame for each tick. `efforts` (frames, joints) are in the order of the motion's joints.

    `touches` (frames,) is the count since the last serve. The ball's centre is NaN while it has been taken away.
    `peaks` has those of `speed`, `effort` and `range`, the last from the middle of each joint's range to its end.
    """

    motion: RobotMotion
    efforts: Array
    ball: BallTrack
    touches: Array
    score: Score
    peaks: dict[str, Peak]


def record(loop: Loop, seconds: float, cues: Sequence[Cue] = ()) -> Recording:
    """Run a loop for so long. The motion's warnings say which cues were refused."""
    simulator = loop.simulator
    player = simulator.player
    frames = max(round(seconds / TICK), 1)
    bases = np.zeros((frames, 7))
    angles = np.tile(player.rest, (frames, 1))
    efforts = np.zeros_like(angles)
    ball_poses = np.tile([*np.full(3, np.nan), *rot.IDENTITY], (frames, 1))
    contacts = np.full(frames, SERVER, dtype=object)
    touches = np.zeros(frames, dtype=int)
    driven = player.driven
    times = simulator.time + TICK * np.arange(frames)
    waiting = sorted(cues)
    warnings = list(player.warnings)

    for frame, time in enumerate(times):
        while waiting and waiting[0].time <= time:
            warnings += _refusal(loop, waiting.pop(0))
        state = simulator.true_state()
        bases[frame, :3] = state.base.position
        bases[frame, 3:] = state.base.rotation
        angles[frame, driven] = state.angles
        efforts[frame, driven] = simulator.torques
        touches[frame] = simulator.score.touches
        if ball := simulator.true_ball():
            ball_poses[frame, :3] = ball.position
            ball_poses[frame, 3:] = ball.rotation
            contacts[frame] = ball.contact
        loop.step()

    warnings += [f"{cue.move} at {cue.time:g} s comes after the end" for cue in waiting]
    low, high = player.ranges
    shares = {
        "speed": simulator.peak_speeds / player.top_speeds,
        "effort": simulator.peak_torques / player.efforts,
        "range": abs(2 * angles[:, driven] - low - high).max(axis=0) / (high - low),
    }
    return Recording(
        motion=RobotMotion(times, bases[:, :3], bases[:, 3:], tuple(player.urdf.names), angles, tuple(warnings)),
        efforts=efforts,
        ball=BallTrack(simulator.ball.kind, simulator.ball.radius, ball_poses[:, :3], ball_poses[:, 3:], contacts),
        touches=touches,
        score=simulator.score,
        peaks={limit: Peak(float(share.max()), player.names[share.argmax()]) for limit, share in shares.items()},
    )


def write_table(recording: Recording, path: Path) -> None:
    """Write a CSV with the columns of `ball retarget`, each joint's effort, and the ball."""
    motion = recording.motion
    ball = recording.ball
    header = [
        "t",
        *(f"base_{column}" for column in POSE_COLUMNS),
        *map(as_text, motion.joint_names),
        *(as_text(f"{name}_effort") for name in motion.joint_names),
        *(f"ball0_{column}" for column in (*POSE_COLUMNS, "contact")),
    ]
    base = [motion.base_positions, motion.base_rotations]
    numbers = np.column_stack(
        [motion.times, *base, motion.angles, recording.efforts, _filled(ball.centres), ball.rotations]
    )
    with written_whole(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        for line, contact in zip(format_rows(numbers, ","), ball.contacts):
            writer.writerow([*line.split(","), as_text(contact)])


def _refusal(loop: Loop, cue: Cue) -> list[str]:
    try:
        loop.controller.ask(cue.move)
    except BallError as reason:
        return [f"{cue.move} at {cue.time:g} s was refused: {reason}"]
    return []


def _filled(centres: Array) -> Array:
    """A table has no gaps, so a ball that is away stands where it will next be seen, or else where it last was."""
    present = np.flatnonzero(np.isfinite(centres[:, 0]))
    if not len(present):
        return np.zeros_like(centres)
    following = present.searchsorted(np.arange(len(centres))).clip(max=len(present) - 1)
    return centres[present[following]]
