"""A scene for `ros2 launch`."""

import os
from functools import partial
from typing import Any

from launch.actions import DeclareLaunchArgument, OpaqueFunction, SetEnvironmentVariable, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from ball_bringup.arguments import ARGUMENTS
from ball_bringup.scenes import NodePlan, plan_launch
from ball_ros.process import LAUNCHER
from launch import Action, LaunchContext, LaunchDescription


def describe(scene: str) -> LaunchDescription:
    declared = [
        DeclareLaunchArgument(name, default_value=a.default, description=a.description) for name, a in ARGUMENTS.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=_actions, args=[scene])])


def _actions(context: LaunchContext, scene: str) -> list[Action]:
    # Other names are left alone: they may belong to a launch file that includes this one.
    launch = plan_launch(scene, {name: context.launch_configurations[name] for name in ARGUMENTS})
    shared = [*filter(None, [launch.params_file]), {"use_sim_time": launch.use_sim_time}]
    options: dict[str, object] = {"output": "screen"}
    options["remappings"] = list(launch.remappings.items())
    actions = [SetEnvironmentVariable(name, value) for name, value in launch.environment.items()]
    for node in launch.nodes:
        own = {name: ParameterValue(value, value_type=type(value)) for name, value in node.parameters.items()}
        actions.append(
            Node(
                package=node.package,
                executable=node.executable,
                name=node.name.rpartition("/")[2],
                namespace=node.namespace(launch.namespace),
                exec_name=node.executable,
                parameters=[*shared, own],
                additional_env={LAUNCHER: str(os.getpid())},
                respawn=True,
                respawn_delay=0.2,
                on_exit=partial(_end_scene, node),
                prefix=f"nice -n {node.niceness}",
                **options,
            )
        )
    if launch.rviz_config:
        actions.append(
            Node(
                package="rviz2",
                executable="rviz2",
                on_exit=partial(_end_scene, None),
                namespace=launch.namespace,
                arguments=["-d", str(launch.rviz_config)],
                parameters=shared[-1:],
                **options,
            )
        )
    return actions


def _end_scene(node: NodePlan | None, event: Any, context: LaunchContext) -> Action | None:
    """Closing RViz, which is no `node`, ends it too."""
    return Shutdown() if not context.is_shutdown and (node is None or node.ends_scene(event.returncode)) else None
