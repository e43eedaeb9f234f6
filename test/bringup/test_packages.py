"""The colcon packages say the same as the code, and as pyproject.toml."""

import ast
import importlib.metadata
import re
import runpy
from pathlib import Path
from xml.etree import ElementTree

import pytest

from ball_bringup.scene_graph import declaration
from ball_character import registry

ROOT = Path(__file__).parents[2]
SOURCES = ROOT / "src"
PACKAGES = sorted(path.parent.name for path in SOURCES.glob("*/setup.py"))


def setup_keyword(package, name):
    tree = ast.parse((SOURCES / package / "setup.py").read_text())
    values = [node.value for node in ast.walk(tree) if isinstance(node, ast.keyword) and node.arg == name]
    return ast.literal_eval(values[0]) if values else {}


@pytest.fixture(scope="module")
def linked_entry_points(tmp_path_factory):
    """Those of pyproject.toml, as Python finds them where `./ball` has linked the sources under a sourced ROS."""
    folder = tmp_path_factory.mktemp("site-packages")
    runpy.run_path(str(ROOT / "packaging" / "link_sources.py"))["link_sources"](folder)
    (distribution,) = importlib.metadata.distributions(path=[str(folder)])
    return distribution.entry_points


@pytest.mark.parametrize("package", PACKAGES)
def test_package_xml_names_every_ros_package_that_is_imported(package):
    code = "\n".join(path.read_text() for path in (SOURCES / package / package).rglob("*.py"))
    names = r"ball_\w+|rclpy|launch\w*|ament_\w+|\w+_(?:msgs|interfaces|srvs)"
    imported = re.findall(rf"^\s*(?:from|import) ({names})\b", code, re.M)
    declared = {tag.text for tag in ElementTree.parse(SOURCES / package / "package.xml").findall("exec_depend")}
    assert set(imported) - {package} <= declared


@pytest.mark.parametrize("package", PACKAGES)
def test_setup_py_declares_the_entry_points_of_pyproject_toml(package, linked_entry_points):
    groups = setup_keyword(package, "entry_points")
    in_setup = {(group, line) for group, lines in groups.items() for line in lines if group.startswith("ball.")}
    own = [point for point in linked_entry_points if point.module.partition(".")[0] == package]
    assert in_setup == {(point.group, f"{point.name} = {point.value}") for point in own}


@pytest.mark.parametrize("kind", ["node", "sensor"])
def test_each_of_our_nodes_has_an_executable_for_ros2(kind):
    targets = {name: declaration(kind, name).target for name in registry.names(kind)}
    ours = {name: target for name, target in targets.items() if target.partition(".")[0] in PACKAGES}
    assert ours
    for name, target in ours.items():
        assert target.partition(":")[0] in (SOURCES / target.partition(".")[0] / "scripts" / name).read_text()
