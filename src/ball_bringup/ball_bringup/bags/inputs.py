"""Which of a bag's topics can drive a scene."""

from pathlib import Path

from ball_motion.errors import UnknownNameError

TYPES = {
    "imu/data_raw": "sensor_msgs/msg/Imu",
    "joy": "sensor_msgs/msg/Joy",
    "move": "ball_msgs/msg/Move",
    "command": "std_msgs/msg/String",
    "push": "ball_msgs/msg/Push",
    "tracked_hands": "ball_msgs/msg/TrackedHands",
    "touches": "ball_msgs/msg/Touches",
    "path": "nav_msgs/msg/Path",
    "goal_pose": "geometry_msgs/msg/PoseStamped",
    "cmd_vel": "geometry_msgs/msg/Twist",
}
_BY_NAME_ONLY = ("command", "goal_pose")
"""Their types hold all sorts of other things too."""


def is_bag(path: Path) -> bool:
    if not path.is_dir():
        return path.suffix in (".mcap", ".db3") or path.name == "metadata.yaml"
    return any(map(is_bag, (file for file in path.iterdir() if file.is_file())))


def choose_inputs(path: Path, inputs: list[str], asked: str) -> dict[str, str]:
    """From a bag's topic to each of a scene's `inputs` that it can feed. `asked` narrows the topics, by commas."""
    from ball_bringup.bags.reading import Bag

    bag = Bag(path)
    named = ["/" + name.strip().lstrip("/") for name in asked.split(",") if name.strip()]
    for name in set(named) - bag.topics.keys():
        raise UnknownNameError("topic", name, bag.topics, where=path)
    chosen = {}
    for own in inputs:
        fitting = [name for name in named or bag.topics if bag.topics[name].msgtype == TYPES[own]]
        ranked = sorted(
            fitting, key=lambda n: (n != f"{bag.namespace}/{own}", not n.endswith(f"/{own}"), -bag.topics[n].msgcount)
        )
        if ranked and (named or own not in _BY_NAME_ONLY or ranked[0].endswith(f"/{own}")):
            chosen[ranked[0]] = own
    if not chosen or set(named) - chosen.keys():
        raise bag.lacks(f"such topic as this scene takes, one each of {', '.join(TYPES[own] for own in inputs)}")
    return chosen
