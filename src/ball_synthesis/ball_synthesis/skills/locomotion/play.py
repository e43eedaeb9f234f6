"""The scenes `walk` and `spar`, offline, and the ball of a walk that dribbles."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ball_analysis.analysis import analyze
from ball_analysis.inference import plans_of
from ball_motion.performance import Performance
from ball_motion.rotations import Array
from ball_motion.take import Take, join
from ball_physics.balls import BASKETBALL, Contact
from ball_physics.plan import follow
from ball_synthesis.skills.clips.sequencer import Request
from ball_synthesis.skills.locomotion.motion_graph import MotionGraph
from ball_synthesis.skills.locomotion.route import Route, check_path
from ball_synthesis.skills.locomotion.track import FPS
from ball_synthesis.skills.locomotion.walker import ROUNDING, STRIKING_DISTANCE, Walker

MOVE_SECONDS = 2.0
BATCH_FRAMES = 30
FINAL_STAND_SECONDS = 0.3


def dribbled(take: Take, began: float = 0.0) -> list[Contact]:
    """The ball's contacts for motion from dribbling takes, whose first frame is at the time `began`."""
    return [replace(contact, time=contact.time + began) for contact in plans_of(analyze(take, "dribble"))[0]]


def walk_path(
    graph: MotionGraph,
    points: Array,
    *,
    run: bool = False,
    dribble: bool = False,
    fps: float = 60.0,
    name: str = "the path",
) -> Performance:
    """From standing at the first of some points (n, 2), in metres, to standing at the last."""
    places = np.asarray(points, dtype=float) @ [1, 1j]
    check_path(places, name)
    first_heading = Route(places, ROUNDING["walk"]).stretch(0, 1).headings[0]
    walker = Walker(graph, place=places[0], heading=first_heading)
    walker.follow(places, gait="run" if run else "walk")
    batches: list[Take] = []
    while (time := len(batches) * BATCH_FRAMES / FPS) < walker.busy_until + 2 * FINAL_STAND_SECONDS:
        walker.advance(time)
        batches.append(walker.poses(time + np.arange(BATCH_FRAMES) / FPS))
    motion = join(batches)
    times = np.arange(round((walker.busy_until + FINAL_STAND_SECONDS) * fps)) / fps
    take = replace(motion.at(times * FPS), fps=fps)
    return Performance(take, (follow(BASKETBALL, dribbled(motion), times, take).track,) if dribble else ())


def play_moves(
    graph: MotionGraph, seconds: float, moves: Sequence[str], *, spar: bool, power: float = 1.0, fps: float = 60.0
) -> Performance:
    """Each move in turn, and then, if there is time, again."""
    walker = Walker(graph, rival=STRIKING_DISTANCE if spar else None)
    names = [walker.resolve(move) for move in moves] or (
        [move for move in walker.moves if "_" not in move][1:]
        if spar
        else ["walk" if "walk" in walker.moves else "run"]
    )
    times, poses, due, count = np.arange(max(round(seconds * fps), 2)) / fps, [], 0.3, 0
    for chunk in np.array_split(times, max(round(seconds * FPS / 8), 1)):
        if len(chunk):
            if chunk[0] >= max(due, walker.busy_until + 0.4):
                walker.request(Request(names[count % len(names)], power))
                due, count = chunk[0] + MOVE_SECONDS * (not spar), count + 1
            walker.advance(chunk[0])
            poses.append(walker.poses(chunk))
    unplayed = moves[count:]
    warnings = (f"{seconds:g} s leave no time for {', '.join(unplayed)}; give more seconds",) if unplayed else ()
    return Performance(replace(join(poses), fps=fps, warnings=warnings))
