"""Who can see a graph: ROS's variables for that, as each distribution and middleware reads them."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

Environment = Mapping[str, str]

RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
LOCALHOST_ONLY = "ROS_LOCALHOST_ONLY"
"""All that Humble has. Later distributions still obey it when it is 1, over the range, and call it deprecated."""
FAST_DDS = "Fast DDS"
CYCLONE = "Cyclone DDS"
ZENOH = "Zenoh"
_MIDDLEWARES = {"fastrtps": FAST_DDS, "fastdds": FAST_DDS, "cyclonedds": CYCLONE, "zenoh": ZENOH}
_PROFILE_VARIABLES = {2: "FASTRTPS_DEFAULT_PROFILES_FILE", 3: "FASTDDS_DEFAULT_PROFILES_FILE"}


def implementation(environment: Environment) -> str:
    """The rmw package that nodes will load. Where none is asked for, ROS takes Fast DDS, or else what it has."""
    installed = sorted(path.name for path in _in_ros("share/ament_index/resource_index/rmw_typesupport/*"))
    usual = "rmw_fastrtps_cpp"
    return environment.get("RMW_IMPLEMENTATION") or (installed[0] if installed and usual not in installed else usual)


def is_installed(rmw_package: str) -> bool:
    return bool(_in_ros(f"lib/lib{rmw_package}.*") or _in_ros(f"share/{rmw_package}"))


def middleware(environment: Environment) -> str:
    package = implementation(environment)
    return next((name for word, name in _MIDDLEWARES.items() if word in package), package)


def variables_for(network: str, environment: Environment) -> dict[str, str]:
    """Return the environment variables that make the graph `local`, or open it to the `lan`."""
    is_local = network == "local"
    if _is_humble(environment):
        return {LOCALHOST_ONLY: "1" if is_local else "0"}
    variables = {RANGE: "LOCALHOST" if is_local else "SUBNET"}
    if not is_local and environment.get(LOCALHOST_ONLY) == "1":
        variables[LOCALHOST_ONLY] = "0"
    return variables


def local_unless_set(environment: Environment) -> dict[str, str]:
    """ROS alone opens the graph to the network. Our own commands keep it local where no variable says otherwise."""
    return {name: value for name, value in variables_for("local", environment).items() if name not in environment}


def is_open(environment: Environment) -> bool:
    """Whether DDS looks for others all over the local network."""
    if environment.get(LOCALHOST_ONLY) == "1":
        return False
    return _is_humble(environment) or environment.get(RANGE, "SUBNET") in ("", "SUBNET", "SYSTEM_DEFAULT")


def audience(environment: Environment) -> str:
    """A sentence on who can see and command a scene that runs with these variables, and how to change that."""
    kind = middleware(environment)
    if kind == ZENOH:
        return (
            "whoever reaches your Zenoh router can see and command the scene, and by default it listens to the whole "
            "network; Zenoh ignores network:=, so set that in the router's configuration"
        )
    if kind == FAST_DDS and environment.get("ROS_DISCOVERY_SERVER"):
        return "whoever reaches your discovery server (ROS_DISCOVERY_SERVER) can see and command the scene"
    if kind == CYCLONE and environment.get("CYCLONEDDS_URI"):
        return f"unless your CYCLONEDDS_URI says otherwise, {_by_discovery_range(environment, kind)}"
    return _by_discovery_range(environment, kind)


def _by_discovery_range(environment: Environment, kind: str) -> str:
    if is_open(environment):
        return "anyone on your network can see and command the scene; network:=local keeps it on this machine"
    if environment.get(LOCALHOST_ONLY) != "1":
        if environment.get(RANGE) == "OFF":
            return f"no process finds another, since {RANGE} is OFF; launch with network:=local"
        if peers := environment.get("ROS_STATIC_PEERS"):
            return f"this machine and its static peers ({peers}) can see and command the scene"
    if kind == CYCLONE and not _is_humble(environment):
        return (
            "the scene is announced only on this machine, but Cyclone DDS also answers other machines "
            "that name this one as a peer; network:=lan announces it to all"
        )
    return "only this machine can see the scene; network:=lan opens it to your network"


def dds_profile(config: Path) -> dict[str, str]:
    """The variable that names our settings for Fast DDS, in the folder `config`, unless the user has their own."""
    if os.environ.keys() & _PROFILE_VARIABLES.values():
        return {}
    version = 3 if _in_ros("lib/libfastdds.*") else 2
    return {_PROFILE_VARIABLES[version]: str(config / f"fastdds{version}.xml")}


def _is_humble(environment: Environment) -> bool:
    return environment.get("ROS_DISTRO") == "humble"


def _in_ros(pattern: str) -> list[Path]:
    """The files that match, in a sourced ROS or among the ROS wheels."""
    prefixes = [sys.prefix, *filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))]
    return [path for prefix in prefixes for path in Path(prefix).glob(pattern)]
