import importlib.util
import os
import shutil
import socket
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from ball_analysis.gestures.taught import read_taught
from ball_bringup.visiting import visiting
from ball_motion.errors import BallError
from ball_sensors import wiimote
from ball_synthesis.bindings import own_file, read_bindings

Finding = tuple[bool | None, str]
"""True is well, False is broken, and None is only missing."""
_NEEDED = (
    "aiohttp",
    "cryptography",
    "hmmlearn",
    "matplotlib",
    "mcap",
    "pybullet",
    "rosbags",
    "scipy",
    "segno",
    "viser",
)
_EXTRAS = {"robot": ("pinocchio", "daqp"), "camera": ("mediapipe",)}
_PROBE = "import rclpy, time; rclpy.init(); node = rclpy.create_node('doctor_probe'); time.sleep(15)"
DISCOVERY_SECONDS = 12.0


def add_arguments(parser: ArgumentParser) -> None:
    pass


def run(options: Namespace) -> int:
    broken = False
    for title, findings in (
        ("installation", _installation),
        ("your files", _files),
        ("devices", _devices),
        ("graph", _graph),
    ):
        print(title)
        try:
            for well, text in findings():
                broken |= well is False
                print(f"  {({True: 'ok', False: 'WRONG', None: '-'})[well]:5} {text}", flush=True)
        except BallError as error:
            broken = True
            print(f"  WRONG {error}")
    return int(broken)


def _has(*modules: str) -> bool:
    return all(map(importlib.util.find_spec, modules))


def _installation() -> Iterator[Finding]:
    missing = [name for name in _NEEDED if not _has(name)]
    yield (
        not missing,
        f"missing {', '.join(missing)}; run ./ball setup"
        if missing
        else f"Python {sys.version.split()[0]}, with its libraries",
    )
    sourced, wheels = os.environ.get("ROS_DISTRO"), "_ROS_WHEELS_BOOTSTRAP_COMPLETE" in os.environ
    if sourced and wheels and Path("/opt/ros", sourced).is_dir():
        yield False, f"the ROS wheels are mixed with ROS {sourced}; use ./ball, or a shell where ROS is not sourced"
    for extra, modules in _EXTRAS.items():
        yield (
            _has(*modules) or None,
            f"the extra `{extra}`" + " is not installed; ./ball adds it when first needed" * (not _has(*modules)),
        )
    yield (True, "RViz") if shutil.which("rviz2") else (None, "no RViz, so the web viewer is used")


def _files() -> Iterator[Finding]:
    yield True, f"{len(read_taught())} taught gestures"
    if own_file().exists():
        yield True, f"{sum(map(len, read_bindings(own_file()).values()))} bindings in {own_file()}"


def _devices() -> Iterator[Finding]:
    parts = wiimote.find_remote()
    for name, path in parts.items():
        yield (True, f"{name} at {path}") if os.access(path, os.R_OK) else (False, f"{path} {wiimote.NOT_ALLOWED}")
    if not parts:
        yield None, wiimote.NOT_FOUND
    with socket.socket() as probe:
        serves = probe.connect_ex(("127.0.0.1", 6437)) == 0
    yield (True, "a Leap Motion service") if serves else (None, "no Leap Motion service on port 6437")
    cameras = sorted(map(str, Path("/dev").glob("video*")))
    yield (True, f"cameras: {', '.join(cameras)}") if cameras else (None, "no webcam")


def _graph() -> Iterator[Finding]:
    with visiting("doctor", "/") as visit:
        from diagnostic_msgs.msg import DiagnosticArray

        from ball_ros import qos

        def names() -> list[str]:
            return [f"{space.rstrip('/')}/{name}" for name, space in visit.node.get_node_names_and_namespaces()]

        reports, reach = (
            visit.collect(DiagnosticArray, "/diagnostics", qos.INPUT),
            os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"],
        )
        with subprocess.Popen([sys.executable, "-c", _PROBE], stderr=subprocess.DEVNULL) as probe:
            found = visit.wait(lambda: "/doctor_probe" in names(), DISCOVERY_SECONDS)
            visit.wait(lambda: False, 1.5)
            probe.kill()
        place = f"in domain {os.environ.get('ROS_DOMAIN_ID', 0)}, with discovery range {reach}"
        yield (
            found,
            f"two processes find each other {place}"
            if found
            else f"two processes do not find each other {place}; "
            "set the range to LOCALHOST, and let UDP through on loopback",
        )
        if reach == "LOCALHOST" and not os.environ.get("ROS_STATIC_PEERS"):
            yield None, "other machines are out of reach; for them use network:=lan, or ROS_STATIC_PEERS"
        running = sorted(name for name in names() if not name.startswith("/doctor"))
        yield (
            (True, f"running: {', '.join(running)}")
            if running
            else (None, "no scene is running; try `ball launch juggle`")
        )
        for status in {status.name: status for report in reports for status in report.status}.values():
            if status.level != status.OK:
                yield False, f"{status.name}: {status.message}"
