"""An argument's values for several players, parted by commas."""

from ball_motion.take_names import exists

MOST_COMMAS = 20
"""In the name of one file in a list of several."""


def split_by_player(text: str) -> list[str]:
    """Give the values that commas part. Commas in the path of a file that exists are part of that path."""
    if exists(text):
        return [text]
    pieces = text.split(",")
    values = []
    while pieces:
        longest = min(len(pieces), MOST_COMMAS + 1)
        count = next((count for count in range(longest, 0, -1) if exists(",".join(pieces[:count]))), 0)
        values.append(",".join(pieces[:count]) if count else pieces[0].strip())
        del pieces[: count or 1]
    return values
