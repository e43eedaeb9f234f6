"""What a bag holds: as a report, and as a performance."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ball_bringup.bags.reading import Bag
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.performance import BallTrack, Performance
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, Skeleton
from ball_motion.take import Take

LONGEST_STEP = 2.0


def stamp_of(message: Any) -> int:
    return message.header.stamp.sec * 10**9 + message.header.stamp.nanosec


def events(bag: Bag) -> Iterator[tuple[float, str, str, str]]:
    """The second, kind, name and detail of each gesture, each move asked for, and each move played."""
    playing = None
    for topic, time, message in bag.messages(*(f"{bag.namespace}/{t}" for t in ("gesture", "clip", "animator_state"))):
        second = (time - bag.start) / 1e9
        if topic.endswith("gesture"):
            yield second, "gesture", message.label, f"confidence {message.confidence:.2f}, power {message.power:.2f}"
        elif topic.endswith("clip") and message.request:
            yield second, "chosen", message.move, f"for {message.request}, as move {message.number}"
        elif topic.endswith("state") and playing != (playing := (message.number, message.move)):
            yield second, "move", message.move, f"{message.number}: {message.clip}"


def report(bag: Bag) -> str:
    """A gap is a step of over five times a steady topic's usual one, and over 0.1 s."""
    times: dict[str, list[int]] = {name: [] for name in bag.topics}
    for topic, time, _ in bag.raw(bag.topics):
        times[topic].append(time)
    lines = [f"{bag.path}: {(bag.end - bag.start) / 1e9:.1f} s, {sum(map(len, times.values()))} messages"]
    lines += ["  it was cut short; `ball bag repair` makes it whole for other tools"] * bag.cut
    lines += [f"  {key}: {value}" for key, value in bag.custom.items() if key != "run"]
    rows = [("topic", "type", "count", "Hz", "gaps", "longest step")]
    for name, own in times.items():
        steps = np.diff(own) / 1e9
        figures = ["-"] * 3
        if steps.sum() > 0:
            gaps = (steps > max(5 * np.percentile(steps, 75), 0.1)).sum()
            figures = [f"{len(steps) / steps.sum():.1f}", str(gaps), f"{steps.max():.3f} s"]
        rows.append((name, bag.topics[name].msgtype, str(len(own)), *figures))  # type: ignore[arg-type]
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines += ["", *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows), ""]
    lines += [f"{second:8.2f} s  {kind:8} {name:24} {detail}" for second, kind, name, detail in events(bag)]
    return "\n".join(lines).rstrip()


def performance_of(bag: Bag, fps: float | None = None) -> Performance:
    """Its poses and balls at even times: at `fps`, or at the rate that they were sent. Breaks are closed up."""
    poses, balls = {}, {}
    for topic, _, message in bag.messages(f"{bag.namespace}/pose", f"{bag.namespace}/ball_states"):
        if topic.endswith("states"):
            balls[stamp_of(message)] = [_ball_row(state) for state in message.balls]
        elif tuple(getattr(message, "names", ())) == JOINTS:
            poses[stamp_of(message)] = np.hstack(
                [message.positions.reshape(-1, 3), message.orientations.reshape(-1, 4)]
            )
    count = min(map(len, balls.values()), default=0)
    stamps = [stamp for stamp in poses if stamp in balls or not count]
    if len(stamps) < 2:
        raise bag.lacks("poses of the avatar (ball_msgs/msg/AvatarPose)")
    steps = np.diff(stamps) / 1e9
    usual = float(np.median(abs(steps)))
    times = np.concatenate([[0], np.cumsum(np.where((steps > 0) & (steps < LONGEST_STEP), steps, usual))])
    fps = fps or max(round(1 / usual), 1)
    even, table = np.arange(int(times[-1] * fps) + 1) / fps, np.array([poses[stamp] for stamp in stamps])
    rotations = rot.continuous(table[..., 3:]).reshape(len(table), -1)
    take = Take(
        Skeleton.of_pose(table[0, :, :3], table[0, :, 3:]),
        _smoothly(times, table[:, 0, :3], even),
        rot.unit(_smoothly(times, rotations, even).reshape(len(even), -1, 4)),
        fps,
        str(bag.path),
    )
    return Performance(take, tuple(_track([balls[s][n] for s in stamps], times, even) for n in range(count)))


def _smoothly(times: Array, values: Array, at: Array) -> Array:
    """Stamps jitter, and straight lines between them would show as jolts."""
    return curves.hermite(times, values, np.array(np.gradient(values, times, axis=0)), at)


def _ball_row(state: Any) -> tuple[str, float, str, list[float]]:
    parts = state.pose.position, state.twist.linear, state.pose.orientation
    numbers = [getattr(part, axis) for part in parts for axis in "xyzw" if hasattr(part, axis)]
    return state.ball.kind, state.ball.radius, state.contact, numbers


def _track(rows: list[tuple[str, float, str, list[float]]], times: Array, even: Array) -> BallTrack:
    values, contacts = np.array([row[3] for row in rows]), np.full(len(even), "", dtype=object)
    for frame, row in zip(np.interp(times, even, np.arange(len(even))).round().astype(int), rows):
        contacts[frame] = row[2] or contacts[frame]
    before = np.searchsorted(times, even, "right") - 1
    for frame, (first, second) in enumerate(zip(before, np.minimum(before + 1, len(rows) - 1))):
        contacts[frame] = contacts[frame] or (rows[first][2] if rows[first][2] == rows[second][2] else "")
    centres = curves.hermite(times, values[:, :3], values[:, 3:6], even)
    return BallTrack(
        *rows[0][:2], centres, rot.unit(curves.linear(times, rot.continuous(values[:, 6:]), even)), contacts
    )
