"""Two-handed siteswaps: each digit is how many beats later that ball is thrown again.

A state is the set of coming beats, from 0, on which a ball is due.
"""

from collections import deque
from functools import lru_cache

from ball_motion.errors import BallError

Pattern = tuple[int, ...]
State = frozenset[int]


def parse(text: str) -> Pattern:
    digits = "".join(text.replace(",", " ").split())
    if not (digits.isascii() and digits.isdigit() and len(digits) <= 64):
        raise BallError(f"{text[:70]!r} is no siteswap; write its throws as digits from 0 to 9, such as 441")
    pattern = tuple(map(int, digits))
    if sum(pattern) % len(pattern) or not sum(pattern):
        raise BallError(
            f"the siteswap {digits} cannot be juggled: its throws average {sum(pattern) / len(pattern):.3g}, "
            "and that must be its whole number of balls; try 3, 441, 531 or 5"
        )
    landings = [(beat + throw) % len(pattern) for beat, throw in enumerate(pattern)]
    for beat, landing in enumerate(landings):
        if (first := landings.index(landing)) < beat:
            raise BallError(
                f"the siteswap {digits} cannot be juggled: throws {first + 1} and {beat + 1} land on the same beat; "
                "put them in another order"
            )
    return pattern


def state_of(pattern: Pattern, phase: int) -> State:
    """Just before its throw number `phase`."""
    return frozenset(due for past in range(1, 10) if (due := pattern[(phase - past) % len(pattern)] - past) >= 0)


@lru_cache(maxsize=1024)
def way_into(state: State, pattern: Pattern) -> tuple[Pattern, int]:
    """The fewest throws from a state to one of a pattern of as many balls, and the phase at which that goes on."""
    goals = {state_of(pattern, phase): phase for phase in reversed(range(len(pattern)))}
    highest, balls = max(*pattern, len(state) + 1), len(state)
    ways, frontier = {state: Pattern()}, deque([state])
    while (now := frontier.popleft()) not in goals:
        for throw in (
            sorted(set(range(1, highest + 1)) - now, key=lambda throw: abs(throw - balls)) if 0 in now else [0]
        ):
            after = frozenset(due - 1 for due in now | {throw} if due)
            if after not in ways:
                ways[after] = (*ways[now], throw)
                frontier.append(after)
    return ways[now], goals[now]
