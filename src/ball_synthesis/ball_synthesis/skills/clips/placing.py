"""Putting one of a library's clips on a timeline: its touches moved, its opening placed, and its pose varied."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ball_analysis.clips import Clip
from ball_analysis.touches import Touch
from ball_motion import ik
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.take import Take, on_floor
from ball_synthesis.blending import rows_at, warp

VARIATION = {"chest": 0.02, "l_shoulder": 0.06, "r_shoulder": 0.06}
"""Radians by which each is turned at random, so that no two plays of a clip are alike."""


def shifted(touches: Sequence[Touch], frames: int) -> list[Touch]:
    return [replace(touch, first=touch.first + frames, last=touch.last + frames) for touch in touches]


def opening(clip: Clip, blend: int) -> tuple[Take, Array]:
    """A clip at the origin, facing +x, with an entry of so many frames; and how its feet are planted."""
    turn = -float(rot.heading(clip.take.rotations[clip.seams[0], 0]))
    take = clip.take.placed(turn, complex(-on_floor(clip.take.root[0]) * np.exp(1j * turn)))
    if blend == clip.entry_end:
        return take, clip.planted.copy()
    entry = clip.entry_end - warp(clip.entry_end, blend)[::-1]
    frames = np.concatenate([entry, np.arange(clip.entry_end + 1, len(take))])
    return take.at(frames), rows_at(clip.planted, frames)


def vary(motion: Take, clip: Clip, random: np.random.Generator) -> None:
    share = np.sin(np.linspace(0, np.pi, len(motion)))[:, None] ** 2
    busy = {touch.joint for touch in clip.touches}
    for joint, spread in VARIATION.items():
        if f"{joint[0]}_hand" not in busy:
            ik.turn_joint(motion, joint, rot.from_rotvec(random.normal(0, spread, 3) * share))
