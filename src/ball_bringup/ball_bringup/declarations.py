"""The nodes that write bags, or play bags and takes, for the entry point groups `ball.nodes` and `ball.sensors`."""

from pathlib import Path
from typing import Any

from ball_bringup.bags.inputs import STAMPED_TYPES, TYPES, choose_inputs, is_bag
from ball_bringup.bags.planning import plan_recording, plan_replay
from ball_character import Argument, LaunchContext, NodeDeclaration
from ball_character.appearance import BUILD, CHARACTER
from ball_motion.errors import BallError
from ball_motion.take_names import COLLECTIONS, file_of
from ball_sensors.declarations import LOOP, own_seed
from ball_synthesis.declarations import DURATION
from ball_view.declarations import MESHES

RECORD = Argument("record", "", "A new folder to record the run in, as a bag")
TOPICS = Argument("topics", "", "With a bag as the sensor: its topics to use, parted by commas. Empty to go by types")
BAG = Argument("bag", "", "The bag to replay")
SPEED = Argument("speed", 1.0, "How many times faster than real time a replay runs", within=(0.01, 100))
START = Argument("start", 0.0, "Seconds into the bag at which a replay starts", within=(0, 1e9))
PAUSED = Argument("paused", False, "Start a replay paused")
ORIGINAL_TOPICS = Argument(
    "original_topics", False, "Replay what was recorded through remap:= under its own name, such as /cmd_vel"
)
SENSOR_KIND = Argument(
    "sensor_kind", "suit", "With a take as the sensor: what is taken to have seen it", choices=("suit", "camera")
)
SENSOR_RATE = Argument("sensor_rate", 30.0, "With a take as the sensor: samples a second", within=(5.0, 120.0))
SENSOR_NOISE = Argument(
    "sensor_noise", 0.0, "With a take as the sensor: each coordinate's noise, in metres", within=(0.0, 0.2)
)
RIG_MAP = Argument(
    "map", "", "With a take as the sensor: a YAML file that overrides guesses about its rig", is_file=True
)
SOURCE_FPS = Argument(
    "source_fps", 0.0, "With a take as the sensor: its true frame rate; 0 for what its file says", within=(0.0, 1e4)
)


def _check_recorder(launch: LaunchContext) -> dict[str, Any]:
    planned = dict(launch.values)
    plan_recording(planned, launch.reference, dict(launch.given))
    launch.common["recorded"] = True  # Every other node then waits for the recorder before it publishes.
    own = {name: planned[name] for name in ("record", "scene", "arguments", "run", "other_topics")}
    return own | {"recorded": False}


def _check_player(launch: LaunchContext) -> None:
    launch.nodes.extend(plan_replay(launch.values, launch.values["viewer"]))


def _check_bag_sensor(launch: LaunchContext) -> dict[str, str]:
    types = STAMPED_TYPES if launch.values.get("twist_stamped") else TYPES
    inputs = [topic for topic in launch.inputs if topic in types]
    whose = {"player": launch.player} if launch.prefix else {}
    choose_inputs(Path(launch.values["sensor"]), inputs, launch.values.get(TOPICS.name, ""), types, **whose)
    return {"inputs": ",".join(inputs)} | whose


def _is_take(path: Path) -> bool:
    """Any file counts, since the reader says best what is wrong with one."""
    return str(path).startswith(COLLECTIONS) or file_of(path).exists()


def _check_take(launch: LaunchContext) -> dict[str, int]:
    from ball_synthesis.takes import load_source, warnings_of

    name = launch.values["sensor"]
    rig_map = launch.values.get(RIG_MAP.name) or None
    take = load_source(name, rig_map=rig_map, source_fps=launch.values.get(SOURCE_FPS.name) or None).take
    if len(take) < 2:
        raise BallError(f"{name}: it holds a pose, but no motion; give a take with an animation")
    launch.warnings.extend(warnings_of([take]))
    return own_seed(launch)


RECORDER = NodeDeclaration(
    "ball_bringup.nodes.recorder:Recorder",
    niceness=5,
    arguments=(RECORD,),
    takes=("seed",),
    check=_check_recorder,
    joins=lambda launch: RECORD.name in launch.values,
)
PLAYER = NodeDeclaration(
    "ball_bringup.nodes.player:Player",
    arguments=(BAG, SPEED, START, LOOP, PAUSED, ORIGINAL_TOPICS, DURATION, CHARACTER, BUILD, MESHES),
    takes=("stay", "robot", "without_markers"),
    check=_check_player,
    owns_time=True,
)
DEMO_BODY = NodeDeclaration(
    "ball_bringup.nodes.demo_body:DemoBody",
    niceness=3,
    takes=("seed", "sport", "twist_stamped"),
    check=own_seed,
    feeds=("tracked_body",),
)
TAKE_PLAYER = NodeDeclaration(
    "ball_bringup.nodes.take_player:TakePlayer",
    arguments=(SENSOR_KIND, SENSOR_RATE, SENSOR_NOISE, RIG_MAP, SOURCE_FPS, LOOP),
    takes=("sensor", "seed"),
    check=_check_take,
    feeds=("tracked_body",),
    plays=_is_take,
)
BAG_SENSOR = NodeDeclaration(
    "ball_bringup.nodes.bag_sensor:BagSensor",
    arguments=(TOPICS, LOOP),
    takes=("sensor", "twist_stamped"),
    check=_check_bag_sensor,
    plays=is_bag,
    is_awaited=True,
)
