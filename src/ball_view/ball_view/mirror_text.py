"""What both viewers say while the avatar follows a person: the count, and what to do next.

The animator's state then has the source `body`. Its move is `rest` while nobody is seen, and its clip names the sport.
"""

from typing import Protocol

SOURCE = "body"
_UNSEEN = "Nobody is seen. Step into view, or check the sensor."
_NO_SPORT = "For a ball, launch with sport:=dribble or sport:=juggle."
_TO_START = {
    "dribble": "Push down with one hand, in a steady rhythm, and the ball comes.",
    "juggle": "Lift a foot or a knee, in a steady rhythm, and the ball comes.",
}
_IN_PLAY = "Keep the rhythm. When you stop, the ball drops."


class State(Protocol):
    source: str
    move: str
    clip: str


class Tally(Protocol):
    run: int
    best: int
    drops: int


def mirror_counts(state: State, tally: Tally) -> dict[str, str]:
    """Empty unless a person plays a ball."""
    if state.source != SOURCE or state.clip not in _TO_START:
        return {}
    return {"touches": str(tally.run), "best": str(tally.best), "drops": str(tally.drops)}


def mirror_advice(state: State, tally: Tally) -> str:
    """Empty unless the avatar follows a person."""
    if state.source != SOURCE:
        return ""
    if state.move == "rest":
        return _UNSEEN
    return _IN_PLAY if tally.run else _TO_START.get(state.clip, _NO_SPORT)
