"""The robots' nodes and their scene, for the entry point groups `ball.nodes` and `ball.scenes`."""

import importlib.util
from dataclasses import replace
from pathlib import Path

from ball_character import Argument, LaunchContext, NodeDeclaration
from ball_character.scene import SEED as SCENE_SEED
from ball_motion.errors import BallError
from ball_robots.keepup.balls import BALLS, choose_ball
from ball_robots.keepup.control.controller import HEIGHTS, USUAL_HEIGHT
from ball_robots.keepup.player import load_player
from ball_robots.keepup.simulation.conditions import RANGES, Conditions
from ball_robots.keepup.tracker import LONGEST_DELAY
from ball_robots.robot_file import load_robot, robot_file

KEEPUP = Path(__file__).parent / "scenes" / "keepup.yaml"

MODEL = Argument(
    "robot", "", "A robot that performs the scene too: g1, talos, panda, ur5, a URDF, or a YAML file that names one"
)
PLAYER = Argument("robot", "panda", "The robot that plays: panda, ur5, g1, a URDF, or a YAML file that names one")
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
    Retargeter(*load_robot(name))
    launch.values[MODEL.name] = str(robot_file(name).absolute())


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
    arguments=(MODEL,),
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
