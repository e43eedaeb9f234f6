"""A user's own scene, nodes and sensors, as the launchers plan them."""

import re
import shutil

import pytest

import own_package
from ball_bringup.scenes import CONFIG, plan_launch
from ball_character import registry

BARE = "format: 1\nplayers: {player: {skills: [football]}}\nballs: [{kind: football}]\n"


def parameters_of(scene, **given):
    return {node.name: node.parameters for node in plan_launch(str(scene), given).nodes}


@pytest.fixture
def installed(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(own_package.install(tmp_path))
    registry._entry_points.cache_clear()
    yield tmp_path / "mine.yaml"
    registry._entry_points.cache_clear()


@pytest.mark.parametrize("scene", ["juggle", "hands"])
def test_a_copied_scene_launches_as_the_original(scene, tmp_path):
    copy = shutil.copy(CONFIG / "scenes" / f"{scene}.yaml", tmp_path / "copy.yaml")
    expected = parameters_of(scene)
    expected["animator"]["scene"] = str(copy)
    expected["web_viewer"]["title"] = "copy"
    assert parameters_of(copy) == expected


def test_a_bare_scene_gets_the_usual_graph_and_may_have_bindings_beside_it(tmp_path):
    (tmp_path / "keys.yaml").write_text("format: 1\nbuttons: {0: heel}\n")
    (tmp_path / "bare.yaml").write_text(BARE + "bindings: keys.yaml\nparameters: {rate: 30, viewer: none}\n")
    nodes = parameters_of(tmp_path / "bare.yaml")
    assert nodes.keys() == {"animator", "recognizer", "ball", "avatar_publisher", "markers", "demo"}
    assert nodes["animator"] == {
        "scene": str(tmp_path / "bare.yaml"),
        "bindings": str(tmp_path / "keys.yaml"),
        "rate": 30.0,
        "selector": False,
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (BARE + "nodes: [animater]", "unknown node 'animater'; use one of: animator"),
        (BARE + "nodes: animator", "nodes must be a list"),
        (BARE + "sensors: {demo: dmeo}", "unknown sensor 'dmeo'"),
        (BARE + "bindings: nowhere.yaml", "put that file beside it"),
        (BARE + "bindings: jugle", "unknown bindings 'jugle'"),
        (BARE + "parameters: {rate: fast}", "give a number from 1 to 1000"),
        (BARE + "parameters: {rat: 30}", "unknown parameter 'rat'"),
        (BARE.replace("[football]", "[curling]"), "unknown skill 'curling'"),
        ("format: 1", "it has no players"),
    ],
)
def test_a_bad_scene_is_one_line_that_names_the_file(refusal, tmp_path, text, words):
    (tmp_path / "bad.yaml").write_text(text)
    line = refusal("launch", tmp_path / "bad.yaml")
    assert "bad.yaml" in line
    assert words in line


def test_help_lists_only_the_scenes_own_arguments(ball):
    def listed(scene):
        return set(re.findall(r"^  (\w+) ", ball("launch", scene, "--help")[1].partition("\narguments:")[2], re.M))

    assert {"height", "gestures", "record", "robot", "page_port", "idle"} <= listed("juggle")
    assert not {"pattern", "leap_url", "path", "twist_stamped", "speed"} & listed("juggle")
    assert {"bag", "speed"} <= listed("replay")
    assert not {"sensor", "mass"} & listed("replay")


def test_the_animator_knows_of_a_selector_on_another_host():
    assert parameters_of("juggle", nodes="animator")["animator"]["selector"]


def test_an_installed_sensor_serves_a_shipped_scene_and_a_node_checks_its_arguments(installed, refusal):
    assert parameters_of("walk", sensor="clicker", clicks="3")["clicker"] == {"clicks": 3}
    assert "from 1 to 9" in refusal("launch", "walk", "sensor:=clicker", "clicks:=10")
    assert "is rude" in refusal("launch", installed, "greeting:=boo")
    installed.write_text(own_package.SCENE.replace("greeter", "broken"))
    assert "the node broken (mine:MISSING) cannot be loaded" in refusal("launch", installed)
