"""Two-handed siteswaps: each digit is how many beats later that ball is thrown again.

A state is the set of coming beats, from 0, on which a ball is due.
"""

from collections import deque
from functools import lru_cache

from ball_motion.errors import BallError

Pattern = tuple[int, ...]
State = frozenset[int]

HIGHEST_THROW = 9
LONGEST_PATTERN = 64


def parse(text: str) -> Pattern:
    """BallError says why a text is no pattern that can be juggled."""
    digits = "".join(text.replace(",", " ").split())
    if not (digits.isascii() and digits.isdigit() and len(digits) <= LONGEST_PATTERN):
        raise BallError(f"{text[:70]!r} is no siteswap; write its throws as digits from 0 to 9, such as 441")
    pattern = tuple(map(int, digits))
    if sum(pattern) % len(pattern) or not sum(pattern):
        raise BallError(
            f"the siteswap {digits} cannot be juggled: its throws average {sum(pattern) / len(pattern):.3g}, "
            "and that must be its whole number of balls; try 3, 441, 531 or 5"
        )
    landings = [(beat + throw) % len(pattern) for beat, throw in enumerate(pattern)]
    for beat, landing in enumerate(landings):
        first = landings.index(landing)
        if first < beat:
            raise BallError(
                f"the siteswap {digits} cannot be juggled: throws {first + 1} and {beat + 1} land on the same beat; "
                "put them in another order"
            )
    return pattern


def ball_count(pattern: Pattern) -> int:
    return sum(pattern) // len(pattern)


def state_of(pattern: Pattern, phase: int) -> State:
    """The state just before the pattern's throw number `phase`."""
    landings = (pattern[(phase - ago) % len(pattern)] - ago for ago in range(1, HIGHEST_THROW + 1))
    return frozenset(beat for beat in landings if beat >= 0)


@lru_cache(maxsize=1024)
def way_into(state: State, pattern: Pattern) -> tuple[Pattern, int]:
    """The fewest throws from a state to one of a pattern of as many balls, and the phase at which that goes on."""
    goals = {state_of(pattern, phase): phase for phase in reversed(range(len(pattern)))}
    balls = len(state)
    highest = max(*pattern, balls + 1)
    ways = {state: Pattern()}
    frontier = deque([state])
    while (reached := frontier.popleft()) not in goals:
        free = set(range(1, highest + 1)) - reached if 0 in reached else {0}
        for throw in sorted(free, key=lambda throw: abs(throw - balls)):  # Throws of an ordinary height come first.
            after = frozenset(beat - 1 for beat in reached | {throw} if beat)
            if after not in ways:
                ways[after] = (*ways[reached], throw)
                frontier.append(after)
    return ways[reached], goals[reached]
