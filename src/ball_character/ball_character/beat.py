"""Noticing that a character does not keep the world's beat."""

from ball_character.state import TICK, WorldState
from ball_physics.balls import Kind

TOUCHES_TO_JUDGE = 4
"""A fetch, or the first touch after it, may be off the beat without a warning."""


class BeatCheck:
    """A kick or a throw keeps the beat if it falls on one, or if the bounce or the catch before it has."""

    def __init__(self) -> None:
        self._misses = 0
        self._has_warned = False

    def warnings(self, world: WorldState) -> list[str]:
        """Call it on each tick. It warns once."""
        for state in world.balls:
            for contact in state.contacts:
                is_own = state.holder == world.me or contact.who == world.me
                if not (is_own and world.time - TICK < contact.time <= world.time):
                    continue
                if world.on_beat(contact.time - TICK) <= contact.time + TICK:
                    self._misses = 0
                elif state.holder and contact.kind in (Kind.STRIKE, Kind.RELEASE):
                    self._misses += 1
        if self._misses < TOUCHES_TO_JUDGE or self._has_warned:
            return []
        self._has_warned = True
        return [f"{world.me}'s moves cannot keep a tempo of {60 / world.beat:g}, and are off the beat; leave tempo out"]
