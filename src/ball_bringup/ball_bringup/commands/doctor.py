"""`ball doctor`: check what this machine can run, and say how to mend what it cannot."""

import importlib.util
import os
import shutil
import socket
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ball_analysis.gestures.taught import read_taught
from ball_bringup import network
from ball_bringup.temporary_node import visiting
from ball_motion.athlete.builds import BUILDS
from ball_motion.athlete.skinning import NoAthleteError, athlete
from ball_motion.errors import BallError
from ball_motion.skeleton import Skeleton
from ball_sensors import wiimote
from ball_synthesis.bindings import own_file, read_bindings

Finding = tuple[bool | None, str]
"""True is well, False is broken, and None is only missing."""
_NEEDED = (
    "aiohttp",
    "bs4",
    "cryptography",
    "hmmlearn.hmm",
    "matplotlib.pyplot",
    "mcap",
    "pybullet",
    "pythonosc",
    "rosbags.rosbag2",
    "scipy.spatial",
    "segno",
    "setproctitle",
    "transforms3d",
    "ufbx",
    "viser",
)
_EXTRAS = {"robot": ("pinocchio", "daqp", "mujoco"), "camera": ("mediapipe",)}
_PROBE = "import rclpy, time; rclpy.init(); node = rclpy.create_node('doctor_probe'); time.sleep(15)"
_IMPORTS = """
import importlib, sys
for name in sys.argv[1:]:
    try:
        importlib.import_module(name)
    except Exception as error:
        print(name, "cannot be imported:", " ".join(str(error).split())[:160])
"""
DISCOVERY_SECONDS = 12.0
LISTENING_SECONDS = 4.5
"""A node with Fast DDS's default settings may announce itself only after 3 s, and it reports once a second."""
ZENOH_ROUTER_PORT = 7447
LEAP_PORT = 6437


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


def _libraries() -> Iterator[Finding]:
    """Each is imported, since one that was built for another numpy is there, and yet fails."""
    done = subprocess.run([sys.executable, "-c", _IMPORTS, *_NEEDED], capture_output=True, text=True)
    failures = done.stdout.splitlines()
    if done.returncode:
        failures.append(f"importing the libraries ends Python with status {done.returncode}")
    for failure in failures:
        yield False, f"{failure}; make the environment anew, by the README"
    if not failures:
        yield True, f"Python {sys.version.split()[0]}, with its libraries"


def _installation() -> Iterator[Finding]:
    yield from _libraries()
    sourced = os.environ.get("ROS_DISTRO")
    wheels = "_ROS_WHEELS_BOOTSTRAP_COMPLETE" in os.environ
    if sourced and wheels and Path("/opt/ros", sourced).is_dir():
        yield False, f"the ROS wheels are mixed with ROS {sourced}; use ./ball, or a shell where ROS is not sourced"
    for extra, modules in _EXTRAS.items():
        yield (
            _has(*modules) or None,
            f"the extra `{extra}`" + " is not installed; ./ball adds it when first needed" * (not _has(*modules)),
        )
    yield _athlete()
    yield (True, "Embree, for pictures") if _has("embreex") else (None, "no embreex, so no pictures or films")
    yield (True, "RViz") if shutil.which("rviz2") else (None, "no RViz, so the web viewer is used")


def _athlete() -> Finding:
    try:
        for build in BUILDS:
            athlete(Skeleton.standard(), build)
    except NoAthleteError as error:
        return None, f"a figure of capsules is drawn, since {error}"
    return True, "the athlete's body"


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
    yield (
        (True, "a Leap Motion service")
        if _listens(LEAP_PORT)
        else (None, f"no Leap Motion service on port {LEAP_PORT}")
    )
    cameras = sorted(map(str, Path("/dev").glob("video*")))
    yield (True, f"cameras: {', '.join(cameras)}") if cameras else (None, "no webcam")


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _graph() -> Iterator[Finding]:
    package = network.implementation(os.environ)
    if os.environ.get("RMW_IMPLEMENTATION") and not network.is_installed(package):  # rclpy would end the process.
        yield False, f"RMW_IMPLEMENTATION names {package}, which is not installed; install it, or unset the variable"
        return
    with visiting("doctor", "/") as visit:
        from diagnostic_msgs.msg import DiagnosticArray

        from ball_ros import qos

        def names() -> list[str]:
            return [f"{space.rstrip('/')}/{name}" for name, space in visit.node.get_node_names_and_namespaces()]

        reports = visit.collect(DiagnosticArray, "/diagnostics", qos.INPUT)
        with subprocess.Popen([sys.executable, "-c", _PROBE], stderr=subprocess.DEVNULL) as probe:
            found = visit.wait(lambda: "/doctor_probe" in names(), DISCOVERY_SECONDS)
            visit.wait(lambda: False, LISTENING_SECONDS)
            probe.kill()
        place = f"by {network.middleware(os.environ)}, in domain {os.environ.get('ROS_DOMAIN_ID', 0)}"
        if found:
            yield True, f"two processes find each other {place}"
        else:
            yield False, f"two processes do not find each other {place}; {discovery_advice(os.environ)}"
        yield None, network.audience(os.environ)

        running = Counter(name for name in names() if not name.startswith("/doctor"))
        if running:
            yield True, f"running: {', '.join(sorted(running))}"
        else:
            yield None, "no scene is running; try `ball launch juggle`"
        if twins := sorted(name for name, count in running.items() if count > 1):
            yield False, f"running more than once: {', '.join(twins)}; stop one, or give it another namespace:="
        for status in {status.name: status for report in reports for status in report.status}.values():
            if status.level != status.OK:
                yield False, f"{status.name}: {status.message}"


def discovery_advice(environment: network.Environment) -> str:
    """What to try when two processes on this machine do not find each other."""
    kind = network.middleware(environment)
    if kind == network.ZENOH:
        if environment.get("ZENOH_SESSION_CONFIG_URI") or _listens(ZENOH_ROUTER_PORT):
            return "check that Zenoh's sessions are configured to connect to your router"
        return "Zenoh needs a router; start one with `ros2 run rmw_zenoh_cpp rmw_zenohd`"
    if kind == network.CYCLONE and environment.get("CYCLONEDDS_URI"):
        return "check the interface and peers in your CYCLONEDDS_URI, or try with that variable unset"
    if kind == network.FAST_DDS and environment.get("ROS_DISCOVERY_SERVER"):
        return "start the server that ROS_DISCOVERY_SERVER names, or unset that variable"
    local = network.variables_for("local", environment)
    if unset := [f"{name}={value}" for name, value in local.items() if environment.get(name) != value]:
        return f"let multicast through the firewall, or set {unset[0]}"
    if kind == network.CYCLONE:
        return "let UDP through on loopback, and end some ROS processes: Cyclone DDS has room for few without multicast"
    return "let UDP through on loopback"
