"""What a robot that keeps a ball up is doing, in words for both viewers."""

from typing import Any

LONGEST_WORD = 20
"""Characters of a stage or a limb that are shown."""
_STAGES = {
    "disabled": "disabled, until enable",
    "stopped": "stopped, until serve",
    "waiting": "waiting for a ball",
    "recovering": "recovering its balance",
}


def keepup_facts(state: Any) -> dict[str, str]:
    """Return the facts of a KeepUpState message as texts, by title."""
    return {
        "touches": str(state.touches),
        "best": str(state.best),
        "drops": str(state.drops),
        "stage": _STAGES.get(state.stage, state.stage[:LONGEST_WORD]),
        "limb": state.limb[:LONGEST_WORD],
        "height": f"{state.height:.2f} m",
        "restitution": f"{state.restitution:.2f}",
    }
