import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from ball_bringup.scenes import CONFIG

SOURCES = Path(__file__).parents[2] / "src"


@pytest.mark.parametrize("package", sorted(path.parent.name for path in SOURCES.glob("*/setup.py")))
def test_package_xml_names_every_ros_package_that_is_imported(package):
    code = "\n".join(path.read_text() for path in (SOURCES / package / package).rglob("*.py"))
    imported = re.findall(r"^\s*(?:from|import) (ball_\w+|rclpy|launch\w*|\w+_(?:msgs|interfaces|srvs))\b", code, re.M)
    declared = {tag.text for tag in ElementTree.parse(SOURCES / package / "package.xml").findall("exec_depend")}
    assert set(imported) - {package} <= declared


def test_every_node_has_an_executable_for_ros2():
    for name, node in yaml.safe_load((CONFIG / "nodes.yaml").read_text()).items():
        assert node["class"] in (SOURCES / node["class"].split(".")[0] / "scripts" / name).read_text()
