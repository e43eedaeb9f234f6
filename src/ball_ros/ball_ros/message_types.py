"""Message classes by name."""

import importlib
import re


def message_class(kind: str) -> type | None:
    """Of `package/msg/Name`. None if it is not installed."""
    match = re.fullmatch(r"([a-z]\w*)/msg/([A-Z]\w*)", kind, re.ASCII)
    try:
        found = getattr(importlib.import_module(f"{match[1]}.msg"), match[2]) if match else None
    except (ImportError, AttributeError):
        return None
    return found if hasattr(found, "get_fields_and_field_types") else None
