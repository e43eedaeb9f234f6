"""The robots' nodes and their scene, for the entry point groups `ball.nodes` and `ball.scenes`."""

import importlib.util
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ball_character import Argument, LaunchContext, NodeDeclaration
from ball_character.scene import SEED as SCENE_SEED
from ball_motion.errors import BallError, UnknownNameError
from ball_robots.controllers import SOLE_CONTROLLER, controllers_in_use, trajectory_topic
from ball_robots.keepup.balls import BALLS, choose_ball
from ball_robots.keepup.control.controller import HEIGHTS, USUAL_HEIGHT
from ball_robots.keepup.player import load_player
from ball_robots.keepup.simulation.conditions import RANGES, Conditions
from ball_robots.keepup.tracker import LONGEST_DELAY
from ball_robots.lag import LAG_LIMITS, USUAL_LAG_LIMIT
from ball_robots.robot_file import load_robot, robot_file

KEEPUP = Path(__file__).parent / "scenes" / "keepup.yaml"

MODEL = Argument(
    "robot", "", "A robot that performs the scene too: g1, talos, panda, ur5, ur10, a URDF, or a YAML file"
)
ARMS_ONLY = Argument("arms_only", False, "Move only the robot's arms, as for a humanoid on a stand")
SPEED_SCALE = Argument(
    "speed_scale", 1.0, "The share of its top speeds and accelerations that a real robot uses", within=(0.01, 1.0)
)
LAG_LIMIT = Argument(
    "lag_limit", USUAL_LAG_LIMIT, "Radians by which a real robot may lag before it is stopped", within=LAG_LIMITS
)
PLAYER = Argument("robot", "panda", "The robot that plays: panda, ur5, ur10, g1, a URDF, or a YAML file that names one")
BALL = Argument("ball", "", "Empty for tennis with an arm, and size3 with a humanoid", choices=tuple(BALLS))
HEIGHT = Argument("height", USUAL_HEIGHT, "Metres from the strike to the top of the flight", within=HEIGHTS)
SIMULATED = Argument("simulator", True, "Simulate the robot and the camera. With false, hardware takes their place")
SEED = replace(SCENE_SEED, description="Seeds the simulator's noise, serves and mismatch")
NOISE = Argument("noise", Conditions.noise, "Metres of standard deviation in the measured ball", within=RANGES["noise"])
DELAY = Argument("delay", Conditions.delay, "Seconds by which the simulated camera is late", within=RANGES["delay"])
MISMATCH = Argument(
    "mismatch",
    Conditions.mismatch,
    "The share by which the simulated masses and restitution may differ from the controller's",
    within=RANGES["mismatch"],
)
DURATION = Argument("duration", 0.0, "Simulated seconds until the scene ends; 0 for never", within=(0, 1e9))
LATENCY = Argument(
    "latency", 0.0, "Seconds from exposure to stamp, for a camera that stamps on arrival", within=(0, LONGEST_DELAY)
)
WORLD_FRAME = Argument("world_frame", "world", "The frame on TF that is taken for the world, such as an arm's base")

_COMMAND_TOPICS = ("joint_trajectory", "joint_command")


def require_mujoco() -> None:
    if not importlib.util.find_spec("mujoco"):
        raise BallError(
            "the simulator needs MuJoCo, of ball's extra `robot`; install it, as with pip install '.[robot]' in a clone"
        )


def _check_robot(launch: LaunchContext) -> None:
    # This needs the extra `robot`, and most launches have no robot.
    from ball_robots.retargeter import Retargeter

    name = launch.values[MODEL.name]
    urdf, overrides = load_robot(name)
    free = Retargeter(urdf, overrides).body.solver.free.tolist()
    if launch.values.get(ARMS_ONLY.name):
        free_in_arms = Retargeter(urdf, overrides, arms_only=True).body.solver.free.tolist()
        if free_in_arms == free:
            del launch.values[ARMS_ONLY.name]  # The launcher then warns that it has no effect.
        free = free_in_arms
    in_use = controllers_in_use(overrides.joints, [urdf.names[index] for index in free])
    _check_remapped_controllers(launch, stated=overrides.joints, in_use=in_use)
    launch.values[MODEL.name] = str(robot_file(name).absolute())


def _check_remapped_controllers(launch: LaunchContext, *, stated: Collection[str], in_use: Collection[str]) -> None:
    """A controller that gets no commands would only show as a robot that lags."""
    remapped = launch.values.get("remap", {})
    whole = trajectory_topic(SOLE_CONTROLLER)
    known = sorted({whole, *map(trajectory_topic, stated)})
    used = [trajectory_topic(controller) for controller in in_use]
    for topic in remapped:
        if not topic.startswith("robot/") or not topic.endswith("/joint_trajectory") or topic == whole:
            continue
        if topic not in known:
            raise UnknownNameError("topic", topic, known, where="remap")
        if topic not in used:
            launch.warnings.append(f"remapping {topic} has no effect, since none of its joints follows the avatar")
    left_out = [topic for topic in used if topic not in remapped]
    if 0 < len(left_out) < len(used):
        launch.warnings.append(
            f"the robot is also commanded on {', '.join(left_out)}; remap each to its controller, or leave that "
            "controller out of `joints` in the robot's YAML file"
        )


def _is_simulated(launch: LaunchContext) -> bool:
    return launch.values.get(SIMULATED.name, SIMULATED.default)


def _check_controller(launch: LaunchContext) -> dict[str, bool]:
    name = launch.values.get(PLAYER.name, PLAYER.default)
    player = load_player(name)
    from ball_robots.keepup.control.choice import make_controller  # It needs the extra, which is now known to be there.

    make_controller(player, choose_ball(launch.values.get(BALL.name, ""), player))
    launch.values[PLAYER.name] = str(robot_file(name).absolute())

    is_simulated = "simulator" in launch.nodes
    may_reach_hardware = any(topic.endswith(_COMMAND_TOPICS) for topic in launch.values.get("remap", {}))
    if is_simulated and may_reach_hardware:
        launch.warnings.append(
            "the commands are remapped, so the controller waits for robot/enable; for hardware, add simulator:=false"
        )
    return {"enabled": is_simulated and not may_reach_hardware}


def _check_simulator(launch: LaunchContext) -> dict[str, bool]:
    require_mujoco()
    if launch.given.get("use_sim_time") and not launch.values["use_sim_time"]:
        launch.ignored.add("use_sim_time")
    launch.values["use_sim_time"] = True
    for argument in (LATENCY, WORLD_FRAME):  # The simulated camera stamps each exposure, and sees in the world.
        launch.values.pop(argument.name, None)
    return {"fine_clock": True} if "wiimote" in launch.nodes else {}  # It takes a sample at each tick of the clock.


ROBOT = NodeDeclaration(
    "ball_robots.nodes.robot:Robot",
    niceness=2,
    arguments=(MODEL, ARMS_ONLY, SPEED_SCALE, LAG_LIMIT),
    check=_check_robot,
    joins=lambda launch: MODEL.name in launch.values and "controller" not in launch.nodes,
)
CONTROLLER = NodeDeclaration(
    "ball_robots.nodes.controller:ControllerNode",
    arguments=(PLAYER, BALL, HEIGHT, SIMULATED),
    check=_check_controller,
)
BALL_TRACKER = NodeDeclaration(
    "ball_robots.nodes.ball_tracker:BallTrackerNode", arguments=(NOISE, LATENCY, WORLD_FRAME)
)
SIMULATOR = NodeDeclaration(
    "ball_robots.nodes.simulator:SimulatorNode",
    arguments=(PLAYER, BALL, SEED, NOISE, DELAY, MISMATCH, DURATION),
    check=_check_simulator,
    owns_time=True,
    stays_out=lambda launch: not _is_simulated(launch),
)
