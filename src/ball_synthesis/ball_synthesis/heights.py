"""Saying so when a ball cannot go as high, or as low, as was asked."""

TOLERANCE = 0.1
"""The share by which a ball may miss the height that was asked for, before that is worth a warning."""


def height_warnings(asked: float, reached: float) -> tuple[str, ...]:
    if abs(reached / asked - 1) <= TOLERANCE:
        return ()
    limit = "fast enough for less" if reached > asked else "slowly enough for more"
    return (f"a height of {asked:g} m comes out as about {reached:.2f} m, since the body cannot play {limit}",)
