"""Which of a bag's topics a replay publishes, and under which names."""

from ball_bringup.bags.reading import Bag
from ball_bringup.bags.writing import SHARED_TOPICS

_COMMANDS = ("robot/joint_trajectory", "joint_command")
_MEASUREMENTS = "robot/measured_joint_states"
NEVER_PLAYED = (
    "/rosout",
    "/parameter_events",
    "/playback",
    "/playback_control",
    "/recent_gestures",
    "/joint_trajectory",
    "/measured_joint_states",
)
"""Endings of names. The last two would move a real robot."""
COMMAND_TYPES = ("trajectory_msgs/msg/JointTrajectory", "ball_msgs/msg/JointCommand")
"""These would move one too, under whatever name they were recorded."""


def foreign_topics(bag: Bag) -> list[str]:
    """Return the topics that `remap:=` brought into our bag from outside its namespace, such as a robot's."""
    if not bag.is_ours:
        return []
    return [name for name in bag.topics if not name.startswith(f"{bag.namespace}/") and name not in SHARED_TOPICS]


def replay_names(bag: Bag, *, original_topics: bool = False) -> dict[str, str]:
    """Map each topic that is played to its name in the replay. A relative name is under the replay's namespace."""
    moved = [] if original_topics else foreign_topics(bag)
    commands = [bag.scene_topic(own) for own in _COMMANDS]
    names = {}
    for name in bag.topics:
        if name.endswith(NEVER_PLAYED) or name in commands or bag.topics[name].msgtype in COMMAND_TYPES:
            continue
        if name in moved:
            names[name] = _name_in_namespace(bag, name)
        elif bag.namespace:
            names[name] = name.removeprefix(f"{bag.namespace}/")
        else:
            names[name] = name
    return names


def _name_in_namespace(bag: Bag, name: str) -> str:
    """The scene's own name for it, so that the viewers find it; or else a name that no node listens to."""
    for own, recorded in bag.remappings.items():
        is_free = not own.startswith("/") and f"{bag.namespace}/{own}" not in bag.topics
        # A robot that is driven during the replay must not take old measurements for its own.
        if recorded == name and is_free and own != _MEASUREMENTS:
            return own
    return f"remapped{name}"
