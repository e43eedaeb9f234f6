"""A performance as a bag of one file, with the topics that a live scene would have shown it on."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from ball_msgs.msg import Ball, BallState, BallStates
from geometry_msgs.msg import TransformStamped
from rclpy.serialization import serialize_message
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from ball_bringup.bags.definitions import definition, type_hash
from ball_bringup.bags.layout import storage_files
from ball_bringup.bags.writing import BagWriter, Topic, ball_version, profile
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.files import written_whole
from ball_motion.held import Prop
from ball_motion.performance import BallTrack, Performance, label
from ball_motion.rotations import Array
from ball_physics.balls import BASKETBALL, FOOTBALL, JUGGLING_BALL
from ball_ros.convert import PoseCodec, filled, nanoseconds, to_header, to_pose, to_twist
from ball_ros.stage_messages import encode_score, encode_stage
from ball_view.nodes.prop_messages import encode_props

NAMESPACE = "avatar"
START = 10**9
"""Nanoseconds. To ROS, a stamp of 0 is no time at all."""
_NAMESPACE_NAME = re.compile(r"[A-Za-z](_?[A-Za-z0-9])*_?")
_LATCHED = ("stage", "score", "props")
_KNOWN_BALLS = {ball.kind: ball for ball in (FOOTBALL, BASKETBALL, JUGGLING_BALL)}


def write_bag(performance: Performance, path: Path) -> None:
    """Write `stage`, `score`, `ball_states`, the balls' TF frames, and each player's `pose` and `props`."""
    for name in performance.others:
        if name == performance.player or not _NAMESPACE_NAME.fullmatch(name):
            raise BallError(
                f"{path}: the player {name!r} cannot have a namespace; give each a name of its own, "
                "of a letter and then letters, digits and single underscores"
            )
    topics: dict[str, Topic] = {}
    with written_whole(path) as scratch, TemporaryDirectory(prefix=".", dir=scratch.parent) as folder:
        custom = {"namespace": f"/{NAMESPACE}", "ball_version": ball_version()}
        writer = BagWriter(Path(folder), custom, name="whole", splits=False)
        try:
            for name, header, message in _messages(performance):
                if name not in topics:
                    topics[name] = _topic(name, type(message))
                writer.write(topics[name], nanoseconds(header.stamp), serialize_message(message))
        finally:
            writer.close()
        storage_files(Path(folder))[0].replace(scratch)


def _topic(name: str, message_type: type) -> Topic:
    kind = f"{message_type.__module__.partition('.')[0]}/msg/{message_type.__name__}"
    text = definition(kind)
    is_latched = name.endswith(_LATCHED)
    offered = profile(reliable=True, latched=is_latched, depth=1 if is_latched else 100)
    return Topic(name if name.startswith("/") else f"/{NAMESPACE}/{name}", kind, text, type_hash(kind, text), [offered])


def _messages(performance: Performance) -> Iterator[tuple[str, Header, Any]]:
    """Yield a performance's messages in order, each with its topic and the header of its frame."""
    take = performance.take
    players = [performance.player, *performance.others]
    codec = PoseCodec()
    twists = [_twists(ball, take.fps) for ball in performance.balls]
    coming_goals = list(performance.goals)
    scored: Counter[str] = Counter()
    told_props: dict[str, list[Prop]] = {}

    opening = to_header(START)
    yield "stage", opening, encode_stage(players, performance.props, opening)
    yield "score", opening, encode_score(players, scored, opening)
    for frame, time in enumerate(take.times):
        header = to_header(START, time)
        for who, own in performance.takes.items():
            yield label(who, "pose"), header, codec.encode(own[frame : frame + 1], header.stamp)
        for who in performance.takes:
            props = [held.prop for held in performance.held if held.who == who and held.is_held[frame]]
            if props != told_props.get(who):
                told_props[who] = props
                markers = encode_props(props, f"{NAMESPACE}/{label(who, '')}")
                yield label(who, "props"), header, MarkerArray(markers=markers)
        if performance.balls:
            states = [_state(ball, frame, own[frame]) for ball, own in zip(performance.balls, twists)]
            yield "ball_states", header, BallStates(header=header, balls=states)
            yield "/tf", header, _ball_frames(performance, frame, header)
        while coming_goals and coming_goals[0].time < time + 0.5 / take.fps:
            goal = coming_goals.pop(0)
            scored[goal.scorer] += 1
            yield "score", header, encode_score(players, scored, header, scorer=goal.scorer, prop=goal.prop)


def _twists(ball: BallTrack, fps: float) -> Array:
    """Return a ball's velocity and spin in each frame (frames, 2, 3), from the frames on either side."""
    frames = np.arange(len(ball.centres))
    before = np.maximum(frames - 1, 0)
    after = np.minimum(frames + 1, frames[-1])
    rotations = rot.continuous(ball.rotations)
    turns = rot.to_rotvec(rot.multiply(rotations[after], rot.inverse(rotations[before])))
    steps = np.stack([ball.centres[after] - ball.centres[before], turns], axis=1)
    return steps * fps / np.maximum(after - before, 1)[:, None, None]


def _state(track: BallTrack, frame: int, twist: Array) -> BallState:
    ball = Ball(kind=track.kind, radius=float(track.radius))
    if known := _KNOWN_BALLS.get(track.kind):
        ball.mass = known.mass
        ball.restitution = known.restitution
    pose = to_pose(track.centres[frame], track.rotations[frame])
    return BallState(ball=ball, pose=pose, twist=to_twist(*twist), contact=str(track.contacts[frame]))


def _ball_frames(performance: Performance, frame: int, header: Header) -> TFMessage:
    frames = []
    for number, ball in enumerate(performance.balls):
        frames.append(TransformStamped(header=header, child_frame_id=f"{NAMESPACE}/ball{number}"))
        filled(frames[-1].transform.translation, ball.centres[frame])
        filled(frames[-1].transform.rotation, ball.rotations[frame])
    return TFMessage(transforms=frames)
