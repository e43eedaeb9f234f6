"""Which of a bag's topics can drive a scene."""

from pathlib import Path
from typing import TYPE_CHECKING

from ball_bringup.bags.layout import METADATA, storage_files, storage_kind
from ball_motion.errors import UnknownNameError

if TYPE_CHECKING:
    from ball_bringup.bags.reading import Bag

TYPES = {
    "imu/data_raw": "sensor_msgs/msg/Imu",
    "joy": "sensor_msgs/msg/Joy",
    "move": "ball_msgs/msg/Move",
    "command": "std_msgs/msg/String",
    "push": "ball_msgs/msg/Push",
    "tracked_hands": "ball_msgs/msg/TrackedHands",
    "tracked_body": "ball_msgs/msg/TrackedBody",
    "touches": "ball_msgs/msg/Touches",
    "path": "nav_msgs/msg/Path",
    "goal_pose": "geometry_msgs/msg/PoseStamped",
    "cmd_vel": "geometry_msgs/msg/Twist",
}
STAMPED_TYPES = TYPES | {"cmd_vel": "geometry_msgs/msg/TwistStamped"}
"""What a scene takes with twist_stamped:=true."""
_BY_NAME_ONLY = ("command", "goal_pose")
"""Their types hold all sorts of other things too."""


def is_bag(path: Path) -> bool:
    if path.is_dir():
        return (path / METADATA).is_file() or bool(storage_files(path))
    return path.name == METADATA or bool(storage_kind(path))


def choose_inputs(
    path: Path, inputs: list[str], asked: str, types: dict[str, str] = TYPES, *, player: str = ""
) -> dict[str, str]:
    """`inputs_in` the bag at a path."""
    from ball_bringup.bags.reading import Bag  # It is slow to import, and most launches have no bag.

    return inputs_in(Bag(path), inputs, asked, types, player=player)


def inputs_in(
    bag: "Bag", inputs: list[str], asked: str, types: dict[str, str] = TYPES, *, player: str = ""
) -> dict[str, str]:
    """Map a bag's topic to each of a scene's `inputs` that it can feed. `asked` narrows the topics, by commas.

    A further `player` gets what was recorded for one of its name, if there was one. Anyone else gets the first's.
    """
    named = ["/" + name.strip().lstrip("/") for name in asked.split(",") if name.strip()]
    for name in named:
        if name not in bag.topics:
            raise UnknownNameError("topic", name, bag.topics, where=bag.path)
    prefix, topics = _topics_of(bag, player)
    chosen = {}
    for own in inputs:
        fitting = [name for name in named or topics if bag.topics[name].msgtype == types[own]]
        if own in _BY_NAME_ONLY and not named:
            fitting = [name for name in fitting if name == bag.scene_topic(prefix + own) or name.endswith(f"/{own}")]
        if fitting:
            chosen[_likeliest(bag, prefix + own, fitting)] = own
    if not chosen or set(named) - chosen.keys():
        wanted = ", ".join(types[own] for own in inputs)
        raise bag.lacks(f"topic that fits this scene, which takes one each of {wanted}")
    return chosen


def _topics_of(bag: "Bag", player: str) -> tuple[str, list[str]]:
    """What a player's topics begin with in the recorded scene, and the bag's topics that are no other player's."""
    from ball_bringup.bags.stage import stage_of

    prefixes = {who: f"{namespace}/" for who, namespace in stage_of(bag).namespaces.items() if who}
    own_names = {recorded: own for own, recorded in bag.remappings.items()}

    def owner(topic: str) -> str:
        own = own_names.get(topic, topic.removeprefix(f"{bag.namespace}/"))
        return next((prefix for prefix in prefixes.values() if own.startswith(prefix)), "")

    wanted = prefixes.get(player, "")
    return wanted, [topic for topic in bag.topics if owner(topic) == wanted]


def _likeliest(bag: "Bag", own: str, names: list[str]) -> str:
    """The topic that the recorded scene took, or else one named like ours, or else the busiest."""
    return max(
        names, key=lambda name: (name == bag.scene_topic(own), name.endswith(f"/{own}"), bag.topics[name].msgcount)
    )
