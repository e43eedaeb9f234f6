"""All that was released keeps working. test/graph/test_released_graphs.py checks the topics and services."""

import importlib.util
import re
from pathlib import Path

import pytest

import released_surface as surface
from ball_bringup.scene_graph import SceneGraph, every_argument_name
from ball_bringup.scenes import plan_launch, scene_names
from released_surface import released

ROOT = Path(__file__).parents[2]
PLAYED_SCENES = sorted(released("node_names"))
VALUES = {
    "rate": "30",
    "seed": "3",
    "height": "1.2",
    "balls": "2",
    "spacing": "0.5",
    "assist": "0.5",
    "circling": "0.1",
    "dribble": "true",
    "twist_stamped": "true",
    "mass": "80",
    "duration": "5",
}
"""A usable value for each released argument that names no file."""


def test_every_command_keeps_its_flags():
    commands = surface.commands()
    for command, flags in released("commands").items():
        assert set(flags.split()) <= set(commands[command].split()), command


def test_every_executable_runs_a_class_that_exists():
    for name in released("executables"):
        package, executable = name.split("/")
        script = ROOT / "src" / package / "scripts" / executable
        module, node_class = re.search(r'"([\w.]+):(\w+)"', script.read_text()).groups()
        assert script.stat().st_mode & 0o100, name
        assert re.search(rf"^class {node_class}\b", Path(importlib.util.find_spec(module).origin).read_text(), re.M)


def test_every_launch_file_and_its_scene_are_there():
    assert set(released("launch_files")) <= set(surface.launch_files(ROOT))
    assert {file.removesuffix(".launch.py") for file in released("launch_files")} <= set(scene_names())


def test_every_public_name_takes_the_calls_that_it_took():
    now = surface.api({name.partition(".")[0] for name in released("api")})
    assert not released("api").keys() - now.keys()
    for name, parameters in released("api").items():
        old, new = parameters.split(), now[name].split()
        old_positional = [word.rstrip("=") for word in parameters.partition("*")[0].split()]
        assert [word.rstrip("=") for word in new[: len(old_positional)]] == old_positional, name
        assert {word.rstrip("=") for word in old} - {"*"} <= {word.rstrip("=") for word in new}, name
        required = {word for word in new if not word.endswith("=")} - {"*"}
        assert required <= set(old), name


def test_no_message_has_changed_its_type_hash():
    hashes = surface.type_hashes(ROOT)
    assert {name: hashes.get(name) for name in released("type_hashes")} == released("type_hashes")


def test_every_launch_argument_is_known():
    assert set(released("launch_arguments")) <= every_argument_name()


@pytest.mark.parametrize("scene", sorted(released("arguments_with_effect")))
def test_a_scene_keeps_the_arguments_that_had_an_effect(scene):
    assert set(released("arguments_with_effect")[scene].split()) <= SceneGraph(scene).arguments().keys()


@pytest.mark.parametrize("scene", PLAYED_SCENES)
def test_a_scene_passes_on_its_own_arguments_and_warns_of_the_others(scene, capsys):
    own = SceneGraph(scene).arguments()
    others = {name: "1" for name in released("launch_arguments") if name not in own and name != "bag"}
    given = others | {name: text for name, text in VALUES.items() if name in own}
    launch = plan_launch(scene, given)
    assert set(re.findall(r"warning: (\w+):=", capsys.readouterr().err)) == others.keys()
    assert given.keys() - others.keys() <= {name for node in launch.nodes for name in node.parameters}


@pytest.mark.parametrize("scene", PLAYED_SCENES)
def test_a_scene_keeps_its_sensors_and_the_names_of_its_nodes(scene):
    assert set(released("sensors")[scene].split()) <= SceneGraph(scene).devices.keys()
    names = released("node_names")[scene].split()
    launch = plan_launch(scene, {"viewer": "web", "nodes": ",".join(names)})
    assert sorted(node.name for node in launch.nodes) == sorted(names)
