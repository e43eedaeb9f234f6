"""The names of the passing patterns. In an n-count, every n-th throw is a pass, and the others are selfs."""

COUNTS = {"4_count": 4, "2_count": 2, "3_count": 3, "1_count": 1}
STOP = "stop"

_NUMBER_WORDS = {1: "one", 2: "two", 3: "three", 4: "four"}
_NICKNAMES = {
    "4_count": ("every_other", "every_others"),
    "2_count": ("everies", "solids"),
    "3_count": ("waltz",),
    "1_count": ("ultimate", "ultimates"),
}


def _spellings(move: str) -> list[str]:
    count = COUNTS[move]
    word = _NUMBER_WORDS[count]
    return [f"{count}count", f"{word}_count", f"{word}count", *_NICKNAMES[move]]


ALIASES = {spelling: move for move in COUNTS for spelling in _spellings(move)}
