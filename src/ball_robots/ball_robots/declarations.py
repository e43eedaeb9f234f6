"""The robot's node, for the entry point group `ball.nodes`."""

from ball_character import Argument, LaunchContext, NodeDeclaration

MODEL = Argument(
    "robot", "", "A robot that performs the scene too: g1, talos, panda, ur5, a URDF, or a YAML file that names one"
)


def _check_robot(launch: LaunchContext) -> None:
    # These need the extra `robot`, and most launches have no robot.
    from ball_robots.retargeter import Retargeter
    from ball_robots.robot_file import load_robot, robot_file

    name = launch.values[MODEL.name]
    Retargeter(*load_robot(name))
    launch.values[MODEL.name] = str(robot_file(name).absolute())


ROBOT = NodeDeclaration(
    "ball_robots.nodes.robot:Robot",
    niceness=2,
    arguments=(MODEL,),
    check=_check_robot,
    joins=lambda launch: MODEL.name in launch.values,
)
