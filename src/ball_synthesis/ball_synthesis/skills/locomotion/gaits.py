"""Which of the graph's frames go with a course: the gait that suits each speed, and the steps that end in a stand."""

import numpy as np

from ball_motion.rotations import Array
from ball_synthesis.skills.locomotion import pace, search
from ball_synthesis.skills.locomotion.course import Course
from ball_synthesis.skills.locomotion.motion_graph import MotionGraph
from ball_synthesis.skills.locomotion.plan import Plan
from ball_synthesis.skills.locomotion.track import FPS, PLANTED

BRISKEST_WALK = 1.4
"""Times the usual speed of the takes' walk. A body that is faster runs."""
SLOWEST_STEP = 0.3
"""m/s. A body that is slower has no direction to keep."""
LAST_STEP_METRES = 0.35
"""The first foot that lands this near to the end of a course stays there, and the other closes up to it."""
SHORTEST_STEP_METRES = 0.1
"""A shorter course needs no step."""
METRES_A_RADIAN = 0.45
"""How much way a turn counts for, in those two."""
CLOSING_SHARE = 0.6
"""How far through its swing a foot has passed the other."""
STRIDE_FRAMES = 90
"""Any gait lands one foot and swings the other within so many."""


def nearest_gait(graph: MotionGraph, gait: str) -> str:
    """Takes that hold no run walk instead, and the other way round."""
    substitutes = ("walk", "run") if gait in ("walk", "run") else ()
    return next(own for own in (gait, *substitutes, "rest") if own in graph.parts)


def grip_for(graph: MotionGraph, gait: str, speed: float) -> pace.Grip:
    """For a body that goes at `speed` m/s, and wants to be in a gait."""
    return pace.RUNNING if "run" in (gait, _gait_at(graph, speed)) else pace.WALKING


def frames_for(plan: Plan, start: int, course: Course, gait: str, *, stops: bool) -> list[range]:
    """The graph's stretches for a course that follows the frame `start`, in a gait once its speed suits that.

    If the course `stops`, they end in a horizon's worth of rest. Otherwise they are about as long as it is.
    """
    graph = plan.graph
    speeds = course.velocities.real
    turn_rates = course.turn_rates
    metres_left = _metres_left(course)
    at_first = _gait_at(graph, speeds[0])
    if gait == "rest":
        gait = at_first

    stretches: list[range] = []
    if gait != "rest" and (not stops or metres_left[0] > SHORTEST_STEP_METRES):
        if slowing := _frames_to_slow(graph, speeds, at_first, gait):
            stretches = _go_on(plan, start, stretches, at_first, speeds[:slowing], turn_rates[:slowing])
        if not stops:
            return _go_on(plan, start, stretches, gait, speeds, turn_rates)
        near_end = int((metres_left < LAST_STEP_METRES).argmax())
        padded = (np.pad(values, (0, STRIDE_FRAMES))[: near_end + STRIDE_FRAMES] for values in (speeds, turn_rates))
        stretches = _go_on(plan, start, stretches, gait, *padded)
        stretches = _first_frames(stretches, _closing_frame(graph, stretches, near_end))
        return stretches + search.stand(graph, None, graph.clouds[stretches[-1].stop])
    return search.stand(graph, plan.source_after(start), plan.cloud_at(start))


def _gait_at(graph: MotionGraph, speed: float) -> str:
    """The gait that carries a body at so many m/s ahead, however slowly."""
    if speed < -SLOWEST_STEP and "backward" in graph.parts:
        return "backward"
    return nearest_gait(graph, "run" if speed > BRISKEST_WALK * graph.speeds.get("walk", 0) else "walk")


def _frames_to_slow(graph: MotionGraph, speeds: Array, at_first: str, gait: str) -> int:
    """For how long the body is too fast, or goes the wrong way, for a gait."""
    if at_first == gait:
        return 0
    if gait == "backward":
        return int((speeds > SLOWEST_STEP).sum())
    if at_first == "backward":
        return int((speeds < -SLOWEST_STEP).sum())
    return int((speeds > BRISKEST_WALK * graph.speeds[gait]).sum()) if gait == "walk" else 0


def _metres_left(course: Course) -> Array:
    speeds = np.hypot(abs(course.velocities), METRES_A_RADIAN * course.turn_rates)
    return np.cumsum(speeds[::-1])[::-1] / FPS


def _go_on(plan: Plan, start: int, stretches: list[range], gait: str, speeds: Array, turn_rates: Array) -> list[range]:
    """The stretches so far, and then a gait for the rest of the frames that have a speed and a rate of turn."""
    graph = plan.graph
    if stretches:
        frame = stretches[-1].stop
        lead, node = search.way_into(graph, gait, frame, graph.clouds[frame], search.SLOWEST_ROUTE_ON_A_COURSE)
    else:
        lead, node = plan.way_into(gait, start, search.SLOWEST_ROUTE_ON_A_COURSE)
    stretches = stretches + lead
    played = sum(map(len, stretches))
    return stretches + search.go_on(graph, node, gait, speeds[played:], turn_rates[played:])


def _closing_frame(graph: MotionGraph, stretches: list[range], near_end: int) -> int:
    """The frame in which a foot swings past one that landed no earlier than the frame `near_end`."""
    is_down = graph.rows[search.frames_in(stretches), PLANTED] > 0.5
    frames, feet = np.nonzero(is_down[1:] & ~is_down[:-1])
    for landed, foot in zip(frames[frames >= near_end], feet[frames >= near_end]):
        closings = frames[(frames > landed) & (feet != foot)]
        if len(closings):
            return int(landed + CLOSING_SHARE * (closings[0] - landed)) + 1
    return near_end + STRIDE_FRAMES // 2


def _first_frames(stretches: list[range], count: int) -> list[range]:
    kept = []
    for stretch in stretches:
        if part := stretch[: max(count, 0)]:
            kept.append(part)
        count -= len(stretch)
    return kept
