"""The nodes of bags, and the generated person, for the entry point groups `ball.nodes` and `ball.sensors`."""

from pathlib import Path
from typing import Any

from ball_bringup.bags.inputs import STAMPED_TYPES, TYPES, choose_inputs, is_bag
from ball_bringup.bags.planning import plan_recording, plan_replay
from ball_character import Argument, LaunchContext, NodeDeclaration
from ball_character.appearance import BUILD, CHARACTER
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
BAG_SENSOR = NodeDeclaration(
    "ball_bringup.nodes.bag_sensor:BagSensor",
    arguments=(TOPICS, LOOP),
    takes=("sensor", "twist_stamped"),
    check=_check_bag_sensor,
    plays=is_bag,
    is_awaited=True,
)
