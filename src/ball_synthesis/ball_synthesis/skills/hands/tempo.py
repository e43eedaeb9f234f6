"""Fitting a juggler's throws to the world's beat. Every beat here is in seconds."""

from math import ceil

HEIGHT_UNUSED = "the height has no effect, since the tempo sets how high the throws go"


def beat_for(music: float, quickest: float, slowest: float) -> float:
    """The beat of the throws: that of the `music`, or else the nearest multiple or part of it that can be juggled."""
    if music < quickest:
        return min(music * ceil(quickest / music - 1e-6), slowest)
    return max(music / ceil(music / slowest - 1e-6), quickest)


def tempo_warnings(music: float, quickest: float, slowest: float, pattern: str) -> tuple[str, ...]:
    beat = beat_for(music, quickest, slowest)
    if abs(beat - music) < 1e-6:
        return ()
    return (
        f"{pattern} cannot be juggled at {60 / music:.4g} throws a minute, so it goes at {60 / beat:.4g}; "
        f"for a throw on every beat, give a tempo from {ceil(60 / slowest - 1e-6)} to {int(60 / quickest + 1e-6)}",
    )
