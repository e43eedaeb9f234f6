"""From takes to a skill's graph."""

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
from ball_motion.skeleton import JOINTS, Skeleton
from ball_motion.take import Take, join
from ball_synthesis.blending import ROUGHEST, calmed
from ball_synthesis.mime.standing import guard_take, standing_take, with_dribbling_arm
from ball_synthesis.skills.locomotion import track
from ball_synthesis.skills.locomotion.motion_graph import MotionGraph, is_generated
from ball_synthesis.skills.locomotion.similarity import WALKING_HANDS, interpolated
from ball_synthesis.skills.locomotion.track import FPS
from ball_synthesis.takes import load_source, warnings_of

_WALK = "pybullet:walk"
_STUNTS = ("pybullet:jump", "pybullet:backflip", "pybullet:kick", "pybullet:spinkick")
BUILT_IN = {
    "walk": (_WALK, "pybullet:run", "pybullet:punch", *_STUNTS),
    "spar": ("builtin:guard", *_STUNTS),
    "dribble": (_WALK,),
}
HAND_WEIGHTS = {"walk": WALKING_HANDS, "spar": 0.6, "dribble": 1.2}
"""The paper's weights leave the hands out, which suits only walking."""
ROUGHEST_BLOW = 280.0
"""m/s^2. Sparring takes are smoothed less than others, to keep their snap."""
SHORTEST_TAKE_FRAMES = 21
FEWEST_RESTING_NODES = 6
SHORTEST_IDLE_SECONDS = 3.0
"""Takes that stand for less get a generated stand, since a shorter loop looks like a twitch."""
BOUNCES_A_STRIDE = 2
STANDING_BOUNCE_SECONDS = 0.62

# A take is one stride of a loop if it ends as it began, and is short, straight and upright. In metres and radians.
LOOP_GAP = 0.03
LONGEST_STRIDE_SECONDS = 1.5
SHORTEST_STRIDE = 0.6
WIDEST_STRIDE_TURN = 0.3
LOWEST_STRIDE_PELVIS = 0.65
LOOPS = 4

REVERSIBLE_SPEEDS = (0.8, 1.6)
LOWEST_WALKING_PELVIS = 0.7
MOST_REVERSED = 2
INTERPOLATED_SPEEDS = (0.7, 1.8)
LONGEST_INTERPOLATED_SECONDS = 10
STRAIGHT_RADIANS = 0.2
SHARP_RADIANS = 1.1
MOST_INTERPOLATED = 6


def at_our_rate(take: Take, skeleton: Skeleton) -> Take:
    take = on_skeleton(take, skeleton)
    if take.fps > FPS:
        take = take.smoothed(0.4 / FPS)
    return take.resampled(FPS)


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
        takes = [with_dribbling_arm(take, BOUNCES_A_STRIDE) for take in takes]
    roughest = ROUGHEST_BLOW if kind == "spar" else ROUGHEST
    takes = [calmed(_looped(take), roughest) for take in takes if len(take) >= SHORTEST_TAKE_FRAMES]
    if not takes:
        raise BallError(f"{read[0].name}: it is too short to connect to anything; use takes of a second or more")

    if kind == "walk":
        takes += _gentler_turns(takes)
        takes += _backward_walks(takes)
    if kind != "dribble":  # A mirror would change the hand that has the ball, or the foot that leads a generated guard.
        takes += [take.mirrored() for take in takes if not is_generated(take)]
    warnings = warnings_of(read) if names else []
    graph = MotionGraph(takes, hands=HAND_WEIGHTS[kind], swings_arms=kind != "dribble", warnings=warnings)
    if not _has_rest(graph, kind):
        takes = [*takes, at_our_rate(_generated_rest(kind), skeleton)]
        graph = MotionGraph(takes, hands=HAND_WEIGHTS[kind], swings_arms=kind != "dribble", warnings=warnings)

    if kind != "spar":
        graph.require("run" if "run" in graph.parts else "walk")
    elif names and all(is_generated(action.take) for action in graph.actions):
        raise BallError(f"{read[0].name}: the takes hold no punch, kick, jump or flip to connect to; add some that do")
    return graph


def plain_walk_graph(skeleton: Skeleton) -> MotionGraph:
    """The smallest that can follow a path: one walk and a stand. It is quick to build."""
    walk = calmed(_looped(at_our_rate(load_source(_WALK).take, skeleton)), ROUGHEST)
    return MotionGraph([walk, walk.mirrored(), at_our_rate(standing_take(), skeleton)], hands=WALKING_HANDS)


def guard_graph(skeleton: Skeleton) -> MotionGraph:
    """The generated guard alone."""
    return MotionGraph([calmed(at_our_rate(guard_take(), skeleton), ROUGHEST_BLOW)], hands=HAND_WEIGHTS["spar"])


def _has_rest(graph: MotionGraph, kind: str) -> bool:
    if "rest" not in graph.parts or graph.parts["rest"].sum() < FEWEST_RESTING_NODES:
        return False
    return kind == "spar" or len(graph.idle) >= SHORTEST_IDLE_SECONDS * FPS


def _generated_rest(kind: str) -> Take:
    if kind == "spar":
        return guard_take()
    if kind == "dribble":
        stand = standing_take()
        return with_dribbling_arm(stand, round(len(stand) / stand.fps / STANDING_BOUNCE_SECONDS))
    return standing_take()


def _looped(take: Take) -> Take:
    """One stride that ends as it began, as PyBullet's do, is played several times over. Other takes are kept."""
    first, last = take[[0, -1]].positions()
    yaw, shift = align(last, first, np.ones(len(JOINTS)))
    closes = rot.norm(take[:1].placed(yaw, shift).positions() - last).mean() < LOOP_GAP
    is_stride = len(take) < LONGEST_STRIDE_SECONDS * FPS and abs(shift) > SHORTEST_STRIDE
    if not (closes and is_stride and abs(yaw) < WIDEST_STRIDE_TURN and take.root[:, 2].min() > LOWEST_STRIDE_PELVIS):
        return take
    looped = join([take[:-1].placed(0, number * shift) for number in range(LOOPS)])
    seams = np.zeros(len(looped))
    seams[(len(take) - 1) * np.arange(1, LOOPS)] = 1
    near_seams = curves.ease(8 * curves.smooth(seams, 2))
    return looped.blended(looped.smoothed(0.02), near_seams)


def _has_speed(take: Take, speeds: tuple[float, float]) -> bool:
    slowest, fastest = speeds
    return bool(slowest < track.rows_of(take)[:, track.AHEAD].mean() * FPS < fastest)


def _backward_walks(takes: list[Take]) -> list[Take]:
    """The longest walks, played in reverse."""
    walks = [take for take in takes if _has_speed(take, REVERSIBLE_SPEEDS)]
    upright = [take for take in walks if take.root[:, 2].min() > LOWEST_WALKING_PELVIS]
    return [take[::-1] for take in sorted(upright, key=len, reverse=True)[:MOST_REVERSED]]


def _gentler_turns(takes: list[Take]) -> list[Take]:
    """Sharp turns, each interpolated with the longest straight walk."""
    short = [take for take in takes if len(take) < LONGEST_INTERPOLATED_SECONDS * FPS]
    walks = [take for take in short if _has_speed(take, INTERPOLATED_SPEEDS)]
    yaws = {take: abs(track.rows_of(take)[:, track.TURN].sum()) for take in walks}
    straight = max((take for take in walks if yaws[take] < STRAIGHT_RADIANS), key=len, default=None)
    if straight is None:
        return []
    sharp = [take for take in walks if yaws[take] > SHARP_RADIANS and len(take) < 1.3 * len(straight)]
    return [replace(interpolated(take, straight), fps=FPS) for take in sharp[:MOST_INTERPOLATED]]
