"""What a bag holds: as a report, and as a performance."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from ball_bringup.bags.ball_tracks import LONGEST_DROPOUT, BallSample, ball_tracks
from ball_bringup.bags.reading import POSE_TYPE, Bag, stamp_of
from ball_bringup.bags.stage import SCORE_TYPE, RecordedStage, held_and_goals, stage_of
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.performance import FLOOR, BallTrack, Performance, label
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, Skeleton
from ball_motion.take import Take

LONGEST_STEP = 2.0
"""Seconds between two poses. Any longer is a break in the recording."""
GAP_STEPS = 5
SHORTEST_GAP = 0.1
"""A gap is a step of over GAP_STEPS times a topic's usual one, and over this many seconds."""


def events(bag: Bag) -> Iterator[tuple[float, str, str, str]]:
    """The second, kind, name and detail of each gesture, each move asked for, each move played, and each goal."""
    stage = stage_of(bag)
    told = {
        bag.typed_topic(label(namespace, own), f"ball_msgs/msg/{kind}"): (who, own)
        for who, namespace in stage.namespaces.items()
        for own, kind in (("gesture", "Gesture"), ("clip", "ClipSelection"), ("animator_state", "AnimatorState"))
    }
    told[bag.typed_topic("score", SCORE_TYPE)] = ("", "score")
    playing: dict[str, tuple[int, str]] = {}
    scored = 0
    for topic, time, message in bag.messages(*told):
        second = (time - bag.start) / 1e9
        who, own = told[topic]
        if own == "gesture":
            figures = f"confidence {message.confidence:.2f}, power {message.power:.2f}"
            yield second, "gesture", label(who, message.label), figures
        elif own == "clip" and message.request:
            yield second, "chosen", label(who, message.move), f"for {message.request}, as move {message.number}"
        elif own == "animator_state" and playing.get(who) != (message.number, message.move):
            playing[who] = (message.number, message.move)
            yield second, "move", label(who, message.move), f"{message.number}: {message.clip}"
        elif own == "score":
            if sum(message.scored) > scored:
                yield second, "score", message.scorer, f"in {message.prop}"
            scored = sum(message.scored)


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
    """Return a bag's players, balls and props at even times: at `fps`, or at the rate of the poses.

    Breaks are closed up.
    """
    stage = stage_of(bag)
    poses, balls = _poses_and_balls(bag, stage)
    stamps = _without_ragged_ends(list(poses[""]), balls)
    if len(stamps) < 2:
        raise bag.lacks(f"poses of the avatar ({POSE_TYPE})")
    steps = np.diff(stamps) / 1e9
    usual_step = float(np.median(abs(steps)))
    breaks = (steps <= 0) | (steps >= LONGEST_STEP)
    times = np.concatenate([[0], np.cumsum(np.where(breaks, usual_step, steps))])
    if breaks.any():
        bag.warn(f"{bag.path}: its poses break off at {times[breaks.argmax()]:.1f} s; every such break is closed up")
    fps = fps or max(round(1 / usual_step), 1)
    frame_times = np.arange(int(times[-1] * fps + 1e-6) + 1) / fps  # Stamps are rounded to nanoseconds.

    takes = {}
    for who, own in poses.items():
        rows = [row for row, stamp in enumerate(stamps) if stamp in own]
        if len(rows) < 2:
            bag.warn(f"{bag.path}: {who} is left out, since its poses were not recorded")
            continue
        missing = curves.runs(np.array([stamp not in own for stamp in stamps]))
        if any(times[last] - times[first] > LONGEST_DROPOUT for first, last in missing):
            bag.warn(f"{bag.path}: some of {who}'s poses are missing; the gaps are bridged")
        table = np.array([own[stamps[row]] for row in rows])
        takes[who] = replace(_take(table, times[rows], frame_times, fps), name=str(bag.path))
    tracks = ball_tracks([balls.get(stamp, []) for stamp in stamps], times, frame_times)
    absences = [f"ball{n} for {absent.sum() / fps:.1f} s" for n, (_, absent) in enumerate(tracks) if absent.any()]
    if absences:
        bag.warn(f"{bag.path}: a ball lies on the floor while it is out of play: {', '.join(absences)}")
    held, goals = held_and_goals(bag, stage, dict(zip(stamps, times.tolist())), frame_times)
    take = takes.pop("")
    return Performance(
        take,
        tuple(_with_known_contacts(track, takes, stage) for track, _ in tracks),
        others=takes,
        props=stage.props,
        held=tuple(each for each in held if each.who in ("", *takes)),
        goals=goals,
        player=stage.player,
    )


def _take(table: Array, times: Array, frame_times: Array, fps: float) -> Take:
    """Return a take from the poses (poses, joints, 7) at `times`.

    Before the first and after the last, the body holds still.
    """
    positions = table[..., :3]
    rotations = table[..., 3:]
    flat_rotations = rot.continuous(rotations).reshape(len(table), -1)
    at = frame_times.clip(times[0], times[-1])
    return Take(
        skeleton=Skeleton.of_pose(positions[0], rotations[0]),
        root=_smoothly(times, positions[:, 0], at),
        rotations=rot.unit(_smoothly(times, flat_rotations, at).reshape(len(at), -1, 4)),
        fps=fps,
    )


def _with_known_contacts(track: BallTrack, others: Collection[str], stage: RecordedStage) -> BallTrack:
    """A table cannot name a player or a prop that it does not hold, as when only some topics were recorded."""
    joints = [label(who, joint) for who in ("", *others) for joint in JOINTS]
    known = [FLOOR, *joints, *(prop.name for prop in stage.props)]
    return replace(track, contacts=np.where(np.isin(track.contacts, known), track.contacts, ""))


def _poses_and_balls(bag: Bag, stage: RecordedStage) -> tuple[dict[str, dict[int, Array]], dict[int, list[BallSample]]]:
    """Each player's poses, and the balls, by stamp. A pose has a row for each joint: its position and its rotation."""
    players = {bag.typed_topic(label(space, "pose"), POSE_TYPE): who for who, space in stage.namespaces.items()}
    ball_topic = bag.typed_topic("ball_states", "ball_msgs/msg/BallStates")
    poses: dict[str, dict[int, Array]] = {who: {} for who in stage.namespaces}
    balls = {}
    for topic, _, message in bag.messages(*players, ball_topic):
        if topic == ball_topic:
            balls[stamp_of(message)] = [BallSample.of(state) for state in message.balls]
        elif tuple(message.names) == JOINTS:
            columns = [message.positions.reshape(-1, 3), message.orientations.reshape(-1, 4)]
            poses[players[topic]][stamp_of(message)] = np.hstack(columns)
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
    """Interpolate smoothly, since stamps jitter, and straight lines between them would show as jolts."""
    return curves.hermite(times, values, np.array(np.gradient(values, times, axis=0)), at)
