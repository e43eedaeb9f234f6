"""From takes to a scene's graph."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.alignment import align
from ball_motion.errors import BallError
from ball_motion.reading import find_takes
from ball_motion.retarget.mapping import on_skeleton
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take, join
from ball_synthesis.blending import ROUGHEST, calmed
from ball_synthesis.mime.standing import guard_take, standing_take, with_dribbling_arm
from ball_synthesis.skills.locomotion import track
from ball_synthesis.skills.locomotion.motion_graph import MotionGraph
from ball_synthesis.skills.locomotion.similarity import interpolated
from ball_synthesis.skills.locomotion.track import FPS
from ball_synthesis.takes import load_source

_STUNTS = ("pybullet:jump", "pybullet:backflip", "pybullet:kick", "pybullet:spinkick")
BUILT_IN = {
    "walk": ("pybullet:walk", "pybullet:run", "pybullet:punch", *_STUNTS),
    "spar": ("builtin:guard", *_STUNTS),
    "dribble": ("pybullet:walk",),
}
HAND_WEIGHTS = {"walk": 0.1, "spar": 0.6, "dribble": 1.2}
"""The paper's weights leave the hands out, which suits only walking."""
LOOP_GAP = 0.03
MOST_INTERPOLATED = 6


def at_our_rate(take: Take, skeleton: Skeleton) -> Take:
    take = on_skeleton(take, skeleton)
    return (take.smoothed(0.4 / FPS) if take.fps > FPS else take).resampled(FPS)


def load_graph(
    kind: str,
    motion: Sequence[str | Path] = (),
    *,
    rig_map: str | Path | None = None,
    source_fps: float | None = None,
    skeleton: Skeleton | None = None,
) -> MotionGraph:
    """For `walk`, `spar` or `dribble`, from files, folders or globs; by default from PyBullet's clips."""
    names = find_takes(map(str, motion))
    read = [load_source(name, rig_map=rig_map, source_fps=source_fps).take for name in names or BUILT_IN[kind]]
    skeleton = skeleton or read[0].skeleton
    takes = [at_our_rate(take, skeleton) for take in read]
    if kind == "dribble" and not names:
        takes = [with_dribbling_arm(take, 2) for take in takes]
    takes = [calmed(_looped(take), 280 if kind == "spar" else ROUGHEST) for take in takes if len(take) > 20]
    if not takes:
        raise BallError(f"{read[0].name}: it is too short to connect to anything; use takes of a second or more")
    if kind == "walk":
        takes += _gentler_turns(takes)
        walks = [
            take
            for take in takes
            if 0.8 < track.rows_of(take)[:, track.AHEAD].mean() * FPS < 1.6 and take.root[:, 2].min() > 0.7
        ]
        takes += [take[::-1] for take in sorted(walks, key=lambda take: -len(take))[:2]]
    if kind != "dribble":  # A mirror would change the hand that has the ball.
        takes += [take.mirrored() for take in takes if take.name != "builtin:guard"]
    graph = MotionGraph(takes, hands=HAND_WEIGHTS[kind])
    if "rest" not in graph.parts or graph.parts["rest"].sum() < 6:
        rest = (
            guard_take()
            if kind == "spar"
            else with_dribbling_arm(standing_take(), 10)
            if kind == "dribble"
            else standing_take()
        )
        graph = MotionGraph([*takes, at_our_rate(rest, skeleton)], hands=HAND_WEIGHTS[kind])
    if kind != "spar":
        graph.require("run" if "run" in graph.parts else "walk")
    elif not [action for action in graph.actions if not names or action.take.name != "builtin:guard"]:
        raise BallError(f"{read[0].name}: the takes hold no punch, kick, jump or flip to connect to; add some that do")
    return graph


def _looped(take: Take) -> Take:
    """One stride that ends as it began, as PyBullet's are, is played four times over."""
    ends, weights = take[[0, -1]].positions(), np.ones(take.rotations.shape[1])
    turn, shift = align(ends[1], ends[0], weights)
    closes = rot.norm(take[:1].placed(turn, shift).positions() - ends[1]).mean() < LOOP_GAP
    if not (closes and len(take) < 1.5 * FPS and abs(shift) > 0.6 and abs(turn) < 0.3 and take.root[:, 2].min() > 0.65):
        return take
    looped = join([take[:-1].placed(0, number * shift) for number in range(4)])
    seams = curves.smooth(1.0 * np.isin(np.arange(len(looped)), (len(take) - 1) * np.arange(1, 4)), 2)
    return looped.blended(looped.smoothed(0.02), curves.ease(8 * seams))


def _gentler_turns(takes: list[Take]) -> list[Take]:
    rows = [track.rows_of(take) for take in takes]
    walks = [
        (abs(own[:, track.TURN].sum()), take)
        for own, take in zip(rows, takes)
        if 0.7 < own[:, track.AHEAD].mean() * FPS < 1.8 and len(take) < 10 * FPS
    ]
    straight = max((take for turn, take in walks if turn < 0.2), key=len, default=None)
    sharp = [take for turn, take in walks if turn > 1.1 and straight and len(take) < 1.3 * len(straight)]
    return [replace(interpolated(take, straight), fps=FPS) for take in sharp[:MOST_INTERPOLATED] if straight]
