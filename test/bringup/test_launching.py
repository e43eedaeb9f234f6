"""What the launchers decide before any process starts."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy
import pytest
import scipy
import yaml

from ball_bringup import network
from ball_bringup.commands.doctor import discovery_advice
from ball_bringup.scenes import CONFIG, plan_launch
from ball_bringup.supervision import Supervisor
from ball_motion.errors import BallError

ROOT = Path(__file__).parents[2]
LOCAL, SUBNET = ({network.RANGE: reach} for reach in ("LOCALHOST", "SUBNET"))
HUMBLE = {"ROS_DISTRO": "humble"}
CYCLONE, ZENOH = ({"RMW_IMPLEMENTATION": f"rmw_{name}_cpp"} for name in ("cyclonedds", "zenoh"))


@pytest.mark.parametrize(
    ("environment", "words"),
    [
        ({}, "anyone on your network"),
        (SUBNET, "anyone on your network"),
        (LOCAL, "only this machine"),
        (SUBNET | {"ROS_LOCALHOST_ONLY": "1"}, "only this machine"),
        (LOCAL | {"ROS_STATIC_PEERS": "arm.local"}, "static peers (arm.local)"),
        (LOCAL | {"ROS_DISCOVERY_SERVER": "127.0.0.1:11811"}, "discovery server"),
        (HUMBLE | LOCAL, "anyone on your network"),
        (HUMBLE | {"ROS_LOCALHOST_ONLY": "1"}, "only this machine"),
        (CYCLONE | LOCAL, "also answers other machines"),
        (CYCLONE | LOCAL | {"CYCLONEDDS_URI": "mine.xml"}, "unless your CYCLONEDDS_URI"),
        (ZENOH | LOCAL, "Zenoh router"),
    ],
)
def test_it_says_who_can_see_the_graph(environment, words):
    assert words in network.audience(environment)


@pytest.mark.parametrize(
    "start", [{}, SUBNET, LOCAL, HUMBLE, HUMBLE | {"ROS_LOCALHOST_ONLY": "1"}, {"ROS_LOCALHOST_ONLY": "1"}]
)
def test_the_network_argument_has_its_way_in_any_shell(start):
    assert not network.is_open(start | network.variables_for("local", start))
    assert network.is_open(start | network.variables_for("lan", start))


def test_the_doctors_advice_fits_the_middleware():
    assert "router" in discovery_advice(ZENOH | LOCAL)
    assert "CYCLONEDDS_URI" in discovery_advice(CYCLONE | {"CYCLONEDDS_URI": "mine.xml"})
    assert "set ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST" in discovery_advice(SUBNET)
    assert "set ROS_LOCALHOST_ONLY=1" in discovery_advice(HUMBLE)
    assert "LOCALHOST" not in discovery_advice(CYCLONE | LOCAL)


@pytest.mark.parametrize(("life_seconds", "restarts"), [(1, 5), (30, 5), (61, 20)])
def test_a_node_that_keeps_dying_is_given_up_on_however_slowly_it_starts(life_seconds, restarts):
    now = [0.0]
    launch = plan_launch("juggle", {"nodes": "markers"})
    supervisor = Supervisor(launch, {}, lambda: now[0])
    count = 0
    while count < 20:
        now[0] += life_seconds
        if not supervisor.restarts(launch.nodes[0], 1):
            break
        count += 1
    assert count == restarts


def test_a_namespace_is_claimed_within_its_domain_by_the_node_that_owns_the_time():
    def supervise(domain, **given):
        return Supervisor(plan_launch("juggle", {"namespace": "claimed"} | given), {"ROS_DOMAIN_ID": domain})

    held = [supervise("1"), supervise("2"), supervise("1", namespace="other"), supervise("1", nodes="viewer")]
    with pytest.raises(BallError, match="running under /claimed already"):
        supervise("1")
    held.clear()
    supervise("1")


@pytest.mark.parametrize(
    ("scene", "given", "unused"),
    [
        ("juggle", {"pattern": "531", "height": "1.2", "seed": "3", "sensor": "none"}, ["pattern"]),
        ("juggle", {"viewer": "none", "port": "9000", "source_fps": "30"}, ["port", "source_fps"]),
        ("dribble", {"height": "1.2", "loop": "true", "rate": "30"}, ["height", "loop"]),
        ("spar", {"twist_stamped": "true", "mass": "80"}, ["twist_stamped"]),
        ("walk", {"twist_stamped": "true", "namespace": "two", "network": "local"}, []),
    ],
)
def test_a_launch_argument_with_no_effect_is_warned_of(capsys, scene, given, unused):
    plan_launch(scene, given)
    assert re.findall(r"warning: (\w+):=\S+ has no effect", capsys.readouterr().err) == unused


def test_the_manuals_pip_line_holds_numpy_and_scipy():
    (line,) = re.findall(r"^pip install -r packaging/ros-pip.txt.*", (ROOT / "docs/install.md").read_text(), re.M)
    echoed = line.replace("pip install", "echo").replace("python ", f"{shlex.quote(sys.executable)} ")
    words = subprocess.check_output(echoed, shell=True, cwd=ROOT, text=True).split()
    assert {f"numpy=={numpy.__version__}", f"scipy=={scipy.__version__}"} <= set(words)


def test_rviz_starts_with_the_tool_that_orbits_and_opens_menus():
    tools = yaml.safe_load((CONFIG / "rviz" / "ball.rviz").read_text())["Visualization Manager"]["Tools"]
    assert tools[0]["Class"] == "rviz_default_plugins/Interact"
