"""Message definitions as a bag embeds them: a type's .msg text, then that of each type it uses."""

import os
import re
import sys
from functools import cache
from pathlib import Path
from typing import Any

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

_MESSAGE_FIELD = re.compile(r"^\s*(?:(\w+)/)?([A-Z]\w*)(?:\[[^\]]*\])?\s+\w", re.MULTILINE)
"""A field whose type is a message. The groups are its package, if that is named, and its type."""
_SEPARATOR = "=" * 80


def definition(kind: str) -> str:
    """Return the definition of `package/msg/Name`. It is empty if it is not installed."""
    kinds = [kind.replace("/msg/", "/")]
    for user in kinds:  # The list grows as it is read.
        own_package = user.split("/")[0]
        for package, name in _MESSAGE_FIELD.findall(_installed_text(user)):
            used = f"{package or own_package}/{name}"
            if used not in kinds:
                kinds.append(used)
    parts = [f"\n{_SEPARATOR}\nMSG: {used}\n{_installed_text(used)}" for used in kinds[1:]]
    return _installed_text(kind) + "".join(parts)


def type_hash(kind: str, text: str) -> str:
    """RIHS01, from the definition. Empty if there is none."""
    if not text:
        return ""
    return typestore(get_types_from_msg(text, kind)).hash_rihs01(kind)


def typestore(types: dict[str, Any]) -> Typestore:
    """Return a type store that knows only these types, so that two versions of a type never meet."""
    store = get_typestore(Stores.EMPTY)
    store.register(types)
    return store


@cache
def _installed_text(kind: str) -> str:
    package, *_, name = kind.split("/")
    sourced = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    for prefix in [*sourced, sys.prefix]:
        path = Path(prefix, "share", package, "msg", f"{name}.msg")
        if path.is_file():
            return path.read_text(encoding="utf-8")
    return ""
