"""Choosing clips: what was asked for, the links that lead there, and idle play between."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ball_analysis.clips import Clip
from ball_motion.errors import UnknownNameError
from ball_motion.rotations import Array
from ball_synthesis.skills.clips.library import Library

LINK_COST = 3.0
"""A move is reached through a link only where that saves this much of the library's cost."""
SLACK = 1.5
POWER_RANGE = (0.4, 3.0)
IDLE_APPETITE = {"instep": 4.0, "inside": 1.5, "outside": 1.3, "heel": 3.0, "dribble": 3.0, "behind_back": 0.8}
"""How often idle play takes a kind of move when it can. The heel is high because few clips lead to it."""


@dataclass(frozen=True)
class Request:
    name: str
    power: float = 1.0


@dataclass(frozen=True)
class Choice:
    """`request` is the one that the clip answers. Without one, the clip is a `link` toward it, or idle play."""

    clip: Clip
    request: Request | None = None
    link: bool = False

    @property
    def power(self) -> float:
        return float(np.clip(self.request.power, *POWER_RANGE)) if self.request else 1.0


def kind_of(move: str) -> str:
    """A move's name without its side."""
    return move.removeprefix("left_").removeprefix("right_")


class Sequencer:
    """Holds no state: a choice depends only on the seed, the clip's number, the clip before and the queue."""

    def __init__(self, library: Library, seed: int) -> None:
        self.library, self.seed = library, seed
        self._matching: dict[str, Array] = {}
        for place, clip in enumerate(library.clips):
            side = {"L": "left", "R": "right"}.get(clip.group[-1], clip.move)
            for name in (clip.move, kind_of(clip.move), side, clip.group):
                self._matching.setdefault(name.lower(), np.zeros(len(library.clips), dtype=bool))[place] = True
        self._costs_to_go: dict[str, Array] = {}
        counts = Counter(clip.move for clip in library.clips)
        self._appetite = np.array([IDLE_APPETITE.get(kind_of(c.move), 1.0) / counts[c.move] for c in library.clips])
        # A crossover made from two halves is less natural than what was captured.
        self._appetite *= [0.15 if "+" in clip.name else 1 for clip in library.clips]
        # Play opens with a clip that begins in a usual pose, which is one that many others lead into.
        self._opening_costs = np.array([column[np.isfinite(column)].mean() for column in library.costs.T])
        self._groups = np.array([clip.group for clip in library.clips])

    def resolve(self, name: str) -> str:
        """The known spelling of a move, a kind of move, a side or a group."""
        key = "_".join(name.lower().replace("-", " ").split())
        if key not in self._matching:
            others = sorted(self._matching.keys() - self.library.moves, key=lambda other: (len(other) < 3, other))
            raise UnknownNameError(
                "move", name, [*self.library.moves, *(o.upper() if len(o) < 3 else o for o in others)]
            )
        return key

    def choose(self, number: int, after: Clip | None, queue: Sequence[Request]) -> Choice:
        random, clips = np.random.default_rng([self.seed, number, 0]), self.library.clips
        last = self.library.index[after.name] if after else None
        costs = self._opening_costs if last is None else self.library.costs[last]
        if not queue:
            odds = self._appetite * np.exp(-0.5 * (costs - costs.min()) - 0.03 * (costs - costs.min()) ** 2)
            if last is not None:
                odds[last] *= 0.1
                odds *= np.where((self._groups == self._groups[last]) & (self.library.sport == "juggle"), 0.35, 1)
            return Choice(clips[random.choice(len(clips), p=odds / odds.sum())])
        name = self.resolve(queue[0].name)
        totals = costs + self._cost_to_go(name)
        # The slack is under a link's cost, so every link brings the move nearer.
        chosen = int(random.choice(np.flatnonzero(totals <= totals.min() + SLACK)))
        return Choice(clips[chosen], queue[0]) if self._matching[name][chosen] else Choice(clips[chosen], link=True)

    def _cost_to_go(self, name: str) -> Array:
        """From playing each clip to playing one of a name's, by the cheapest links."""
        if name not in self._costs_to_go:
            wanted = self._matching[name]
            to_go, before = np.where(wanted, 0, np.inf), None
            while before is None or not np.array_equal(before, to_go):
                before, to_go = to_go, np.where(wanted, 0, LINK_COST + (self.library.costs + to_go).min(axis=1))
            self._costs_to_go[name] = to_go
        return self._costs_to_go[name]
