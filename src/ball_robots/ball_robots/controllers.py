"""Which of a real robot's joints are commanded, and through which of its trajectory controllers."""

from collections.abc import Collection, Mapping, Sequence

from ball_motion.errors import BallError

SOLE_CONTROLLER = ""
"""The name under which a robot's only controller is listed."""


def trajectory_topic(controller: str) -> str:
    return "robot/joint_trajectory" if controller == SOLE_CONTROLLER else f"robot/{controller}/joint_trajectory"


def controllers_in_use(stated: Mapping[str, Sequence[str]], following: Collection[str]) -> dict[str, list[str]]:
    """Return those of the `stated` controllers that have a joint that follows the avatar, each with all its joints.

    A controller refuses a message that lacks one of its joints, so those that do not follow are commanded too.
    """
    in_use = {name: list(joints) for name, joints in stated.items() if any(joint in following for joint in joints)}
    if stated and not in_use:
        raise BallError(f"none of the robot's `joints` follows the avatar; list some of: {', '.join(following)}")
    return in_use


def joints_to_command(
    in_use: Mapping[str, Sequence[str]], following: Sequence[str], reported: Collection[str]
) -> list[str]:
    """Return the joints of the controllers in use. With none stated, return those that follow and are reported."""
    if not in_use:
        return [name for name in following if name in reported]
    names = [joint for joints in in_use.values() for joint in joints]
    missing = [name for name in names if name not in reported]
    if missing:
        raise BallError(
            f"the robot does not report {', '.join(missing)}; check its driver, or correct `joints` in its YAML file"
        )
    return names
