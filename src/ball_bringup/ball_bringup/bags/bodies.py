"""The bodies that a replay shows. A bag holds only the names of its characters and meshes, and not their files."""

import re
import shlex
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from ball_bringup.bags.reading import Bag
from ball_character.appearance import BUILD, CHARACTER, RIVAL_NUMBER, Appearances
from ball_motion.errors import BallError
from ball_motion.take_names import exists
from ball_view.body_meshes import FOLDER

LAST_NANOSECONDS = 5 * 10**9
"""The markers of this much of a bag's end are looked at. A recorder goes on for a little after the last of them."""
_MESH_ADDRESS = re.compile(rf"file://(/[!-~]*/{FOLDER}/[!-~]+)".encode())


def choose_bodies(bag: Bag, values: dict[str, Any], players: int) -> None:
    """Check `character` and `build` in a launch's `values`. One that is not given is set as it was recorded."""
    if bag.scene_topic("rival/pose") in bag.topics:
        players = max(players, RIVAL_NUMBER + 1)
    for warning in Appearances.given(values).check(players):
        bag.warn(warning)
    recorded = _recorded_arguments(bag)
    for argument in (CHARACTER, BUILD):
        if argument.name in values or argument.name not in recorded:
            continue
        try:
            value = argument.parse(recorded[argument.name])
            Appearances.given({argument.name: value}).check(players)
            values[argument.name] = value
        except (ValueError, BallError):
            bag.warn(
                f"{bag.path} was recorded with {argument.name}:={recorded[argument.name]}, which cannot be used here, "
                f"so the usual body is shown; give {argument.name}:= anew"
            )


def lacks_meshes(bag: Bag) -> bool:
    """Return whether its markers name a body's meshes that are not in this machine's cache."""
    messages = bag.raw([bag.scene_topic("markers")], max(bag.start, bag.end - LAST_NANOSECONDS))
    addresses = {address for _, _, data in messages for address in _MESH_ADDRESS.findall(data)}
    return not all(exists(unquote(address.decode())) for address in addresses)


def _recorded_arguments(bag: Bag) -> dict[str, str]:
    with suppress(ValueError):  # Another program may keep anything under this key.
        return dict(word.split(":=", 1) for word in shlex.split(bag.custom.get("arguments", "")))
    return {}
