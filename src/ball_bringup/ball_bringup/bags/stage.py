"""Who and what was in a recorded scene: its players and props, what they held, and who scored."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ball_bringup.bags.reading import POSE_TYPE, Bag, stamp_of
from ball_motion import rotations as rot
from ball_motion.held import HeldProp, Prop
from ball_motion.performance import FIRST_PLAYER, Goal, label
from ball_motion.props import KINDS, StageProp
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX

STAGE_TYPE = "ball_msgs/msg/Stage"
SCORE_TYPE = "ball_msgs/msg/Score"
MARKERS_TYPE = "visualization_msgs/msg/MarkerArray"
_SHAPES = {1: "box", 2: "sphere", 3: "cylinder"}
"""By a Marker's type."""
_ADD = 0
_STAMP_ROUNDING = 1e-6


@dataclass(frozen=True)
class RecordedStage:
    """`player` is the first one's name. `namespaces` has each one's by name, but the first's is under an empty one."""

    player: str = FIRST_PLAYER
    namespaces: Mapping[str, str] = field(default_factory=lambda: {"": ""})
    props: tuple[StageProp, ...] = ()


def stage_of(bag: Bag) -> RecordedStage:
    """Return who and what was in a bag, by its last message on `stage`.

    A bag without one holds one player and no props.
    """
    stages = [message for _, _, message in bag.messages(bag.typed_topic("stage", STAGE_TYPE))]
    if not stages or not stages[-1].players:
        return RecordedStage()
    stage = stages[-1]
    props = []
    for prop in stage.props:
        if prop.kind in KINDS:
            heading = float(rot.heading(np.array(_numbers(prop.pose.orientation, "xyzw"))))
            props.append(StageProp(prop.name, prop.kind, complex(*_numbers(prop.pose.position, "xy")), heading))
        else:
            bag.warn(f"{bag.path}: the prop {prop.name} is left out, since its kind is none of {', '.join(KINDS)}")
    others = dict(zip(stage.players[1:], stage.namespaces[1:]))
    return RecordedStage(stage.players[0], {"": "", **others}, tuple(props))


def held_and_goals(
    bag: Bag, stage: RecordedStage, pose_times: Mapping[int, float], frame_times: Array
) -> tuple[list[HeldProp], tuple[Goal, ...]]:
    """`pose_times` gives a pose's second by its stamp. Markers have no stamp, so they count from the pose before."""
    holders = {bag.typed_topic(label(space, "props"), MARKERS_TYPE): who for who, space in stage.namespaces.items()}
    pose_topic = bag.typed_topic("pose", POSE_TYPE)
    score_topic = bag.typed_topic("score", SCORE_TYPE)
    held: dict[str, dict[str, HeldProp]] = defaultdict(dict)
    goals = []
    scored = None
    time = 0.0
    for topic, _, message in bag.messages(pose_topic, score_topic, *holders):
        if topic == pose_topic:
            time = pose_times.get(stamp_of(message), time)
        elif topic == score_topic:
            total = sum(map(int, message.scored))
            if scored is not None:  # What the first message counts was scored before the recording.
                goals += [Goal(time, message.scorer, message.prop)] * (total - scored)
            scored = total
        else:
            _hold(held[holders[topic]], holders[topic], message.markers, frame_times >= time - _STAMP_ROUNDING)
    return [each for own in held.values() for each in own.values() if each.is_held.any()], tuple(goals)


def _hold(held: dict[str, HeldProp], who: str, markers: list[Any], is_later: Array) -> None:
    """Note that a player holds only what the `markers` show in the later frames."""
    for each in held.values():
        each.is_held[is_later] = False
    for prop in filter(None, map(_held_prop, markers)):
        held.setdefault(repr(prop), HeldProp(prop, np.zeros_like(is_later), who)).is_held[is_later] = True


def _held_prop(marker: Any) -> Prop | None:
    joint = marker.header.frame_id.rpartition("/")[2]
    if marker.action != _ADD or joint not in INDEX or marker.type not in _SHAPES:
        return None
    rotation = _numbers(marker.pose.orientation, "xyzw")
    return Prop(
        name=marker.ns,
        joint=joint,
        shape=_SHAPES[marker.type],
        size=_numbers(marker.scale, "xyz"),
        position=_numbers(marker.pose.position, "xyz"),
        rotation=rotation if any(rotation) else (0.0, 0.0, 0.0, 1.0),
        colour=_numbers(marker.color, "rgb"),
    )


def _numbers(message: Any, fields: str) -> Any:
    return tuple(float(getattr(message, name)) for name in fields)
