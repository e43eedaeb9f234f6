"""Message definitions as a bag embeds them: a type's .msg text, then that of each type it uses."""

import os
import re
import sys
from functools import cache
from pathlib import Path

_FIELD = re.compile(r"^\s*(?:(\w+)/)?([A-Z]\w*)(?:\[[^\]]*\])?\s+\w", re.MULTILINE)


@cache
def _text(kind: str) -> str:
    package, *_, name = kind.split("/")
    for prefix in [*filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)), sys.prefix]:
        if (path := Path(prefix, "share", package, "msg", f"{name}.msg")).is_file():
            return path.read_text(encoding="utf-8")
    return ""


def definition(kind: str) -> str:
    """Of `package/msg/Name`. Empty if it is not installed."""
    kinds = [kind.replace("/msg/", "/")]
    for user in kinds:  # It grows as it is read.
        for package, name in _FIELD.findall(_text(user)):
            if (used := f"{package or user.split('/')[0]}/{name}") not in kinds:
                kinds.append(used)
    return _text(kind) + "".join(f"\n{'=' * 80}\nMSG: {used}\n{_text(used)}" for used in kinds[1:])


def type_hash(kind: str, text: str) -> str:
    """RIHS01, from the definition."""
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore

    if not text:
        return ""
    store = get_typestore(Stores.EMPTY)
    store.register(get_types_from_msg(text, kind))
    return store.hash_rihs01(kind)
