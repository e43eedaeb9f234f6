"""A scene for `ros2 launch`, alone or included from another launch file."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from ament_index_python.packages import PackageNotFoundError, get_package_prefix
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from ball_bringup import virtual_environment  # isort: skip (it makes the imports below possible)
from ball_bringup import network
from ball_bringup.arguments import LAUNCHER_ARGUMENTS, NAMESPACE, SENSOR, help_text
from ball_bringup.scene_graph import SceneGraph, every_argument_name
from ball_bringup.scenes import Launch, NodePlan, plan_launch
from ball_bringup.supervision import Supervisor, say
from ball_character import Argument
from ball_motion.errors import BallError
from ball_ros.process import LAUNCHER
from launch import Action, LaunchContext, LaunchDescription

RESPAWN_SECONDS = 0.2
SAFE_PATH = ["-P"] if sys.version_info >= (3, 11) else []
"""Python's flag that keeps the files of the working folder from being imported in place of libraries."""


def describe(scene: str) -> LaunchDescription:
    """The launch description of a scene, given by its name or its file."""
    declared = _declare(SceneGraph(scene).arguments().values())
    return LaunchDescription([*declared, OpaqueFunction(function=_actions, args=[scene])])


def describe_any() -> LaunchDescription:
    """The launch description of whichever scene `scene:=` names."""
    arguments = [argument for argument in LAUNCHER_ARGUMENTS.values() if argument is not SENSOR]
    # `--show-args` runs no action and sets no argument, so the command line is all that tells it the scene.
    for word in sys.argv:
        if word.startswith("scene:="):
            with suppress(BallError):  # The launch itself says what is wrong.
                arguments = list(SceneGraph(word.removeprefix("scene:=")).arguments().values())
    scene = DeclareLaunchArgument("scene", description="A scene's name, or a YAML file of your own")
    start = OpaqueFunction(function=lambda context: _actions(context, context.launch_configurations["scene"]))
    return LaunchDescription([scene, *_declare(arguments), start])


def _declare(arguments: Iterable[Argument]) -> list[Action]:
    """Each is empty by default, which leaves the scene's file, a parameter file or the node's own value in force."""
    return [DeclareLaunchArgument(each.name, default_value="", description=help_text(each)) for each in arguments]


def _actions(context: LaunchContext, scene: str) -> list[Action]:
    launch = plan_launch(scene, _given(context, scene))
    environment = {**os.environ, **launch.environment}
    supervisor = Supervisor(launch, environment)
    say(network.audience(environment))
    actions = [_node(node, launch, supervisor) for node in launch.nodes]
    if launch.rviz_config:
        actions.append(_rviz(launch))
    return actions


def _given(context: LaunchContext, scene: str) -> dict[str, str]:
    """The arguments of this scene or of another. Other names may belong to a launch file that includes this one."""
    settings = {name: text for name, text in context.launch_configurations.items() if text and isinstance(text, str)}
    ours = set(SceneGraph(scene).arguments())
    if settings.keys() - ours - {"scene", "ros_namespace"}:
        ours |= every_argument_name()
    given = {name: text for name, text in settings.items() if name in ours}
    # Frames carry the namespace too, so it is worked out here, and not left to each Node.
    pushed = settings.get("ros_namespace", "").rstrip("/")
    namespace = given.get(NAMESPACE.name, str(NAMESPACE.default))
    if pushed and not namespace.startswith("/"):
        given[NAMESPACE.name] = f"{pushed}/{namespace}"
    return given


def _program(node: NodePlan) -> dict[str, Any]:
    """Return how to run a node, which is by its ament executable.

    A node from a pip package has none, and is run as `ball launch` runs it.
    """
    package = node.declaration.target.partition(":")[0].partition(".")[0]
    with suppress(PackageNotFoundError, ValueError):
        if os.access(f"{get_package_prefix(package)}/lib/{package}/{node.executable}", os.X_OK):
            return {"package": package, "executable": node.executable}
    return {
        "executable": virtual_environment.PYTHON,
        "arguments": [*SAFE_PATH, "-m", "ball_ros", node.declaration.target],
    }


def _node(node: NodePlan, launch: Launch, supervisor: Supervisor) -> Node:
    own = {name: ParameterValue(value, value_type=type(value)) for name, value in node.parameters.items()}
    files = [launch.params_file] if launch.params_file else []
    return Node(
        **_program(node),
        name=node.name.rpartition("/")[2],
        namespace=node.namespace(launch.namespace),
        exec_name=node.executable,
        parameters=[*files, {"use_sim_time": launch.use_sim_time}, own],
        remappings=list(launch.remappings_of(node).items()),
        additional_env={**launch.environment, LAUNCHER: str(os.getpid())},
        respawn=True,
        respawn_delay=RESPAWN_SECONDS,
        on_exit=partial(_after_node, node, supervisor),
        prefix=f"nice -n {node.declaration.niceness}",
        output="screen",
    )


def _rviz(launch: Launch) -> Node:
    return Node(
        package="rviz2",
        executable="rviz2",
        namespace=launch.namespace,
        arguments=["-d", str(launch.rviz_config)],
        parameters=[{"use_sim_time": launch.use_sim_time}],
        remappings=list(launch.remappings.items()),
        additional_env=launch.environment,
        on_exit=_after_rviz,
        output="screen",
    )


def _after_node(node: NodePlan, supervisor: Supervisor, event: Any, context: LaunchContext) -> Action | None:
    if context.is_shutdown or supervisor.restarts(node, event.returncode):
        return None
    return Shutdown(reason=f"{node.name} has ended")


def _after_rviz(_: Any, context: LaunchContext) -> Action | None:
    return None if context.is_shutdown else Shutdown(reason="RViz was closed")
