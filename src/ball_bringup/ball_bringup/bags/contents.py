"""What a bag holds: as a report, and as a performance."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ball_bringup.bags.ball_tracks import LONGEST_DROPOUT, BallSample, ball_tracks
from ball_bringup.bags.reading import POSE_TYPE, Bag
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.performance import Performance
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, Skeleton
from ball_motion.take import Take

LONGEST_STEP = 2.0
"""Seconds between two poses. Any longer is a break in the recording."""
GAP_STEPS = 5
SHORTEST_GAP = 0.1
"""A gap is a step of over GAP_STEPS times a topic's usual one, and over this many seconds."""


def stamp_of(message: Any) -> int:
    return message.header.stamp.sec * 10**9 + message.header.stamp.nanosec


def events(bag: Bag) -> Iterator[tuple[float, str, str, str]]:
    """The second, kind, name and detail of each gesture, each move asked for, and each move played."""
    gestures = _topic_if_typed(bag, "gesture", "ball_msgs/msg/Gesture")
    clips = _topic_if_typed(bag, "clip", "ball_msgs/msg/ClipSelection")
    states = _topic_if_typed(bag, "animator_state", "ball_msgs/msg/AnimatorState")
    playing = None
    for topic, time, message in bag.messages(gestures, clips, states):
        second = (time - bag.start) / 1e9
        if topic == gestures:
            yield second, "gesture", message.label, f"confidence {message.confidence:.2f}, power {message.power:.2f}"
        elif topic == clips and message.request:
            yield second, "chosen", message.move, f"for {message.request}, as move {message.number}"
        elif topic == states and playing != (message.number, message.move):
            playing = (message.number, message.move)
            yield second, "move", message.move, f"{message.number}: {message.clip}"


def _topic_if_typed(bag: Bag, own: str, kind: str) -> str:
    """Empty unless the bag has the scene's topic. Another program may use the same name for another type."""
    name = bag.scene_topic(own)
    return name if name in bag.topics and bag.topics[name].msgtype == kind else ""


def report(bag: Bag) -> str:
    times: dict[str, list[int]] = {name: [] for name in bag.topics}
    for topic, time, _ in bag.raw(bag.topics):
        times[topic].append(time)
    lines = [f"{bag.path}: {(bag.end - bag.start) / 1e9:.1f} s, {sum(map(len, times.values()))} messages"]
    if bag.cut:
        lines.append("  it was cut short; `ball bag repair` makes it whole for other tools")
    lines += [f"  {key}: {value}" for key, value in bag.custom.items() if key != "run"]

    rows = [["topic", "type", "count", "Hz", "gaps", "longest step"]]
    rows += [[name, bag.topics[name].msgtype, str(len(own)), *_timing(own)] for name, own in times.items()]
    widths = [max(map(len, column)) for column in zip(*rows)]
    table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    story = [f"{second:8.2f} s  {kind:8} {name:24} {detail}" for second, kind, name, detail in events(bag)]
    return "\n".join([*lines, "", *table, "", *story]).rstrip()


def _timing(times: list[int]) -> list[str]:
    """A topic's rate, its number of gaps, and its longest step."""
    steps = np.diff(times) / 1e9
    if steps.sum() <= 0:
        return ["-", "-", "-"]
    usual = np.percentile(steps, 75)  # Not the median, which is 0 for a topic that comes in pairs.
    gaps = (steps > max(GAP_STEPS * usual, SHORTEST_GAP)).sum()
    return [f"{len(steps) / steps.sum():.1f}", str(gaps), f"{steps.max():.3f} s"]


def performance_of(bag: Bag, fps: float | None = None) -> Performance:
    """Its poses and balls at even times: at `fps`, or at the rate that they were sent. Breaks are closed up."""
    poses, balls = _poses_and_balls(bag)
    stamps = _without_ragged_ends(list(poses), balls)
    if len(stamps) < 2:
        raise bag.lacks(f"poses of the avatar ({POSE_TYPE})")
    steps = np.diff(stamps) / 1e9
    usual_step = float(np.median(abs(steps)))
    breaks = (steps <= 0) | (steps >= LONGEST_STEP)
    times = np.concatenate([[0], np.cumsum(np.where(breaks, usual_step, steps))])
    if breaks.any():
        bag.warn(f"{bag.path}: its poses break off at {times[breaks.argmax()]:.1f} s; every such break is closed up")
    fps = fps or max(round(1 / usual_step), 1)
    frame_times = np.arange(int(times[-1] * fps) + 1) / fps

    table = np.array([poses[stamp] for stamp in stamps])
    positions = table[..., :3]
    rotations = table[..., 3:]
    flat_rotations = rot.continuous(rotations).reshape(len(table), -1)
    take = Take(
        skeleton=Skeleton.of_pose(positions[0], rotations[0]),
        root=_smoothly(times, positions[:, 0], frame_times),
        rotations=rot.unit(_smoothly(times, flat_rotations, frame_times).reshape(len(frame_times), -1, 4)),
        fps=fps,
        name=str(bag.path),
    )
    tracks = ball_tracks([balls.get(stamp, []) for stamp in stamps], times, frame_times)
    absences = [f"ball{n} for {absent.sum() / fps:.1f} s" for n, (_, absent) in enumerate(tracks) if absent.any()]
    if absences:
        bag.warn(f"{bag.path}: a ball lies on the floor while it is out of play: {', '.join(absences)}")
    return Performance(take, tuple(track for track, _ in tracks))


def _poses_and_balls(bag: Bag) -> tuple[dict[int, Array], dict[int, list[BallSample]]]:
    """Both by stamp. A pose has a row for each joint: its position, then its rotation."""
    pose_topic = _topic_if_typed(bag, "pose", POSE_TYPE)
    ball_topic = _topic_if_typed(bag, "ball_states", "ball_msgs/msg/BallStates")
    poses = {}
    balls = {}
    for topic, _, message in bag.messages(pose_topic, ball_topic):
        if topic == ball_topic:
            balls[stamp_of(message)] = [BallSample.of(state) for state in message.balls]
        elif tuple(message.names) == JOINTS:
            columns = [message.positions.reshape(-1, 3), message.orientations.reshape(-1, 4)]
            poses[stamp_of(message)] = np.hstack(columns)
    return poses, balls


def _without_ragged_ends(stamps: list[int], balls: dict[int, list[BallSample]]) -> list[int]:
    """The ball's node starts and stops a moment apart from the animator. That moment's poses are left out."""
    with_balls = [index for index, stamp in enumerate(stamps) if stamp in balls]
    if len(with_balls) < 2:
        return stamps
    first = with_balls[0]
    last = with_balls[-1]
    if abs(stamps[-1] - stamps[last]) / 1e9 <= LONGEST_DROPOUT:
        stamps = stamps[: last + 1]
    if abs(stamps[first] - stamps[0]) / 1e9 <= LONGEST_DROPOUT:
        stamps = stamps[first:]
    return stamps


def _smoothly(times: Array, values: Array, at: Array) -> Array:
    """Stamps jitter, and straight lines between them would show as jolts."""
    return curves.hermite(times, values, np.array(np.gradient(values, times, axis=0)), at)
