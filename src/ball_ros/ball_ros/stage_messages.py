"""Who and what is in a scene, as a Stage and back, and its Score."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ball_msgs import msg
from std_msgs.msg import Header

from ball_motion import rotations as rot
from ball_motion.props import KINDS, StageProp
from ball_motion.take import from_floor, on_floor
from ball_ros.convert import to_array, to_pose, to_rotation
from ball_ros.errors import BadMessageError

_NAMESPACE = re.compile(r"([A-Za-z]\w{0,99})?", re.ASCII)


def topic_prefixes(players: Iterable[str]) -> dict[str, str]:
    """What each player's topics and frames begin with: nothing for the first, and `NAME/` for the others."""
    return {name: f"{name}/" if number else "" for number, name in enumerate(players)}


def encode_stage(players: Sequence[str], props: Iterable[StageProp], header: Header) -> msg.Stage:
    namespaces = [prefix.rstrip("/") for prefix in topic_prefixes(players).values()]
    return msg.Stage(header=header, players=list(players), namespaces=namespaces, props=list(map(_encode_prop, props)))


def decode_stage(message: msg.Stage) -> tuple[dict[str, str], list[StageProp]]:
    """Give each player's topic prefix, in the players' order, and the props."""
    if len(message.namespaces) != len(message.players) or not all(map(_NAMESPACE.fullmatch, message.namespaces)):
        raise BadMessageError("each player needs a namespace that is empty or one ROS name")
    prefixes = {name: f"{space}/" if space else "" for name, space in zip(message.players, message.namespaces)}
    return prefixes, [_decode_prop(prop) for prop in message.props]


def encode_score(
    players: Sequence[str], scored: Mapping[str, int], header: Header, *, scorer: str = "", prop: str = ""
) -> msg.Score:
    counts = [scored.get(name, 0) for name in players]
    return msg.Score(header=header, players=list(players), scored=counts, scorer=scorer, prop=prop)


def _encode_prop(prop: StageProp) -> msg.StageProp:
    pose = to_pose(from_floor(prop.place), rot.from_rotvec(rot.UP * prop.heading))
    return msg.StageProp(name=prop.name, kind=prop.kind, pose=pose)


def _decode_prop(message: msg.StageProp) -> StageProp:
    if message.kind not in KINDS:
        raise BadMessageError(f"a prop's kind must be one of: {', '.join(KINDS)}")
    place = complex(on_floor(to_array(message.pose.position)))
    return StageProp(message.name, message.kind, place, float(rot.heading(to_rotation(message.pose.orientation))))
