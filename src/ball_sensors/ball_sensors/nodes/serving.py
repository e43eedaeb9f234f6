"""Starting a node's page."""

import re
from collections.abc import Callable
from typing import Any

from ball_motion.errors import BallError
from ball_ros.node import BallNode
from ball_sensors.credentials import lan_address
from ball_sensors.page_server import PageServer


def declare_player(node: BallNode) -> str:
    return node.parameter("player", "", "Whose page it is, in a scene of several players")


def serve(node: BallNode, page: str, answer: Callable[[Any], Any], *, default_address: str, player: str) -> PageServer:
    address = node.parameter("address", default_address, "The address to serve the page on; `lan` finds this machine's")
    port = node.parameter("page_port", 8443, "The first port that the page tries", within=(1024, 65535))
    if not re.fullmatch(r"[\w.:-]+", address, re.ASCII) or address in ("0.0.0.0", "::"):
        raise BallError(f"address:={address} is not usable; give `lan`, or an address or name of this machine")
    server = PageServer(page, lan_address() if address == "lan" else address, port, answer)
    whose = f"for player {player}: " if player else ""
    heading = f"Player {player}\n" if player else ""
    # In one write, so that two players' codes do not mix.
    print(f"{heading}{server.qr_code()}\n", end="", flush=True)
    node.get_logger().info(f"{whose}scan the code, or open {server.link} and accept its self-made certificate")
    return server
