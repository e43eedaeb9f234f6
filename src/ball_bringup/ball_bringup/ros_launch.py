"""A scene for `ros2 launch`, alone or included from another launch file."""

import os
from functools import partial
from typing import Any

from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from ball_bringup import network
from ball_bringup.arguments import ARGUMENTS
from ball_bringup.scenes import Launch, NodePlan, plan_launch
from ball_bringup.supervision import Supervisor, say
from ball_ros.process import LAUNCHER
from launch import Action, LaunchContext, LaunchDescription

RESPAWN_SECONDS = 0.2


def describe(scene: str) -> LaunchDescription:
    declared = [
        DeclareLaunchArgument(name, default_value=argument.default, description=argument.description)
        for name, argument in ARGUMENTS.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=_actions, args=[scene])])


def _actions(context: LaunchContext, scene: str) -> list[Action]:
    launch = plan_launch(scene, _given(context))
    environment = {**os.environ, **launch.environment}
    supervisor = Supervisor(launch, environment)
    say(network.audience(environment))
    actions = [_node(node, launch, supervisor) for node in launch.nodes]
    if launch.rviz_config:
        actions.append(_rviz(launch))
    return actions


def _given(context: LaunchContext) -> dict[str, str]:
    """Our arguments. Other names are left alone: they may belong to a launch file that includes this one."""
    given = {name: context.launch_configurations[name] for name in ARGUMENTS}
    # Frames carry the namespace too, so it is worked out here, and not left to each Node.
    pushed = context.launch_configurations.get("ros_namespace", "").rstrip("/")
    if pushed and not given["namespace"].startswith("/"):
        given["namespace"] = f"{pushed}/{given['namespace'] or ARGUMENTS['namespace'].default}"
    return given


def _node(node: NodePlan, launch: Launch, supervisor: Supervisor) -> Node:
    own = {name: ParameterValue(value, value_type=type(value)) for name, value in node.parameters.items()}
    files = [launch.params_file] if launch.params_file else []
    return Node(
        package=node.package,
        executable=node.executable,
        name=node.name.rpartition("/")[2],
        namespace=node.namespace(launch.namespace),
        exec_name=node.executable,
        parameters=[*files, {"use_sim_time": launch.use_sim_time}, own],
        remappings=list(launch.remappings.items()),
        additional_env={**launch.environment, LAUNCHER: str(os.getpid())},
        respawn=True,
        respawn_delay=RESPAWN_SECONDS,
        on_exit=partial(_after_node, node, supervisor),
        prefix=f"nice -n {node.niceness}",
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
