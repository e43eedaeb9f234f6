"""Describes what a tree offers its users, so that the tests can hold it to what was released.

test/released.json is `offline_surface` of the last release, with its launch arguments and each scene's `live_surface`.
"""

import argparse
import importlib
import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

FIXTURE = Path(__file__).with_name("released.json")


def released(part):
    return json.loads(FIXTURE.read_text())[part]


def offline_surface(root):
    return {
        "commands": commands(),
        "executables": executables(root),
        "launch_files": launch_files(root),
        "api": api(sorted(setup.parent.name for setup in root.glob("src/*/setup.py"))),
        "type_hashes": type_hashes(root),
    }


def commands():
    """For each command, such as `gestures train`: its flags."""
    from ball_bringup.cli import COMMANDS

    found = {}

    def describe(name, parser):
        found[name] = []
        for action in parser._actions:
            if isinstance(action, argparse._SubParsersAction):
                for word, subparser in action.choices.items():
                    describe(f"{name} {word}", subparser)
            else:
                found[name] += [flag for flag in action.option_strings if flag not in ("-h", "--help")]

    for name in COMMANDS:
        parser = argparse.ArgumentParser(conflict_handler="resolve")
        importlib.import_module(f"ball_bringup.commands.{name}").add_arguments(parser)
        describe(name, parser)
    return {name: " ".join(flags) for name, flags in found.items()}


def executables(root):
    return sorted(f"{script.parents[1].name}/{script.name}" for script in root.glob("src/*/scripts/*"))


def launch_files(root):
    return sorted(file.name for file in root.glob("launch/*.launch.py"))


def api(packages):
    """The parameters of each name in an `__all__`, and of each public method of a class there."""
    found = {}
    for package in packages:
        module = importlib.import_module(package)
        for name in module.__all__:
            value = getattr(module, name)
            found[f"{package}.{name}"] = parameters(value)
            for member, attribute in vars(value).items() if inspect.isclass(value) else ():
                is_member = inspect.isroutine(attribute) or isinstance(attribute, property)
                if is_member and not member.startswith("_"):
                    found[f"{package}.{name}.{member}"] = parameters(getattr(value, member))
    return found


def parameters(value):
    """As `a b= * c=`: the names in order, `=` after one that has a default, and `*` before the keyword-only ones."""
    try:
        signature = inspect.signature(value)
    except (TypeError, ValueError):
        return ""
    words = []
    for parameter in signature.parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in words:
            words.append("*")
        is_optional = parameter.default is not parameter.empty or parameter.kind is parameter.VAR_KEYWORD
        words.append(f"{parameter.name}=" if is_optional else parameter.name)
    return " ".join(words)


def type_hashes(root):
    """The start of ROS's hash of each message, and of each half of a service, as the library rosbags computes it."""
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore

    texts = {file.stem: file.read_text() for file in root.glob("src/ball_msgs/msg/*.msg")}
    for file in root.glob("src/ball_msgs/srv/*.srv"):
        texts[f"{file.stem}_Request"], texts[f"{file.stem}_Response"] = re.split(r"(?m)^---$", file.read_text())
    types = {}
    for name, text in texts.items():
        types |= get_types_from_msg(text, f"ball_msgs/msg/{name}")
    store = get_typestore(Stores.ROS2_JAZZY)
    store.register(types)
    return {name: store.hash_rihs01(f"ball_msgs/msg/{name}")[:23] for name in sorted(texts)}


def live_surface(node):
    """Each topic and service that a node sees, as `NAME TYPE`. Those that ROS gives every node are left out."""
    listed = [*node.get_topic_names_and_types(), *node.get_service_names_and_types()]
    return sorted(
        f"{name} {kind}"
        for name, kinds in listed
        for kind in kinds
        if not kind.startswith(("rcl_interfaces/", "type_description_interfaces/"))
    )


def record_short_run(graph):
    """Gives the path of a bag, for the scene replay."""
    bag = graph.folder / "bag"
    command = [sys.executable, "-m", "ball_bringup", "launch", "juggle", "viewer:=none", "duration:=2"]
    subprocess.run([*command, f"record:={bag}"], env=graph.environment, check=True, capture_output=True, timeout=240)
    return bag
