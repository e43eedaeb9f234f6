"""Choosing clips: what was asked for, the links that lead there, and idle play between."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ball_analysis.clips import Clip
from ball_character.events import Request
from ball_motion.rotations import Array
from ball_synthesis.skills.clips.library import Library

LINK_COST = 3.0
"""A move is reached through a link only where that saves this much of the library's cost."""
SLACK = 1.5
"""Clips within this much of the cheapest are chosen among by chance. It is under a link's cost, so every link helps."""
IDLE_APPETITE = {"instep": 4.0, "inside": 1.5, "outside": 1.3, "heel": 3.0, "dribble": 3.0, "behind_back": 0.8}
"""How often idle play takes a kind of move when it can. The heel is high because few clips lead to it."""
SPLICED_CLIP_WEIGHT = 0.15
"""A crossover that was made from two halves is less natural than what was captured."""
SAME_CLIP_WEIGHT = 0.1
SAME_FOOT_WEIGHT = 0.35
"""A juggler mostly changes feet."""
_SIDES = {"L": "left", "R": "right"}


@dataclass(frozen=True)
class Choice:
    """`request` is the one that the clip answers. Without one, the clip is a `link` toward it, or idle play."""

    clip: Clip
    request: Request | None = None
    link: bool = False

    @property
    def power(self) -> float:
        return self.request.power if self.request else 1.0


def kind_of(move: str) -> str:
    """A move's name without its side."""
    return move.removeprefix("left_").removeprefix("right_")


def names_of(clip: Clip) -> tuple[str, ...]:
    """All that ask for it: its move, its kind, the side that ends up with the ball, and its group."""
    return clip.move, kind_of(clip.move), _SIDES.get(clip.group[-1], clip.move), clip.group


class Sequencer:
    """Holds no state: a choice depends only on the seed, the clip's number, the clip before and the queue."""

    def __init__(self, library: Library, seed: int) -> None:
        self.library = library
        self.seed = seed
        clips = library.clips
        self._matching: dict[str, Array] = {}
        for index, clip in enumerate(clips):
            for name in names_of(clip):
                self._matching.setdefault(name, np.zeros(len(clips), dtype=bool))[index] = True
        self._costs_to_go: dict[str, Array] = {}
        counts = Counter(clip.move for clip in clips)
        self._appetite = np.array([IDLE_APPETITE.get(kind_of(clip.move), 1.0) / counts[clip.move] for clip in clips])
        self._appetite *= [SPLICED_CLIP_WEIGHT if clip.is_spliced else 1.0 for clip in clips]
        # Play opens with a clip that begins in a usual pose, which is one that many others lead into.
        self._opening_costs = np.array([column[np.isfinite(column)].mean() for column in library.costs.T])
        self._groups = np.array([clip.group for clip in clips])

    def choose(self, number: int, after: Clip | None, queue: Sequence[Request]) -> Choice:
        """Each request's name is one of `names_of` some clip."""
        random = np.random.default_rng([self.seed, number, 0])
        last = self.library.index[after.name] if after else None
        costs = self._opening_costs if last is None else self.library.costs[last]
        if not queue:
            odds = self._idle_odds(costs, last)
            return Choice(self.library.clips[random.choice(len(odds), p=odds / odds.sum())])
        wanted = queue[0]
        totals = costs + self._cost_to_go(wanted.name)
        chosen = int(random.choice(np.flatnonzero(totals <= totals.min() + SLACK)))
        if self._matching[wanted.name][chosen]:
            return Choice(self.library.clips[chosen], wanted)
        return Choice(self.library.clips[chosen], link=True)

    def _idle_odds(self, costs: Array, last: int | None) -> Array:
        excess = costs - costs.min()
        odds = self._appetite * np.exp(-0.5 * excess - 0.03 * excess**2)
        if last is not None:
            odds[last] *= SAME_CLIP_WEIGHT
            if self.library.sport == "juggle":
                odds[self._groups == self._groups[last]] *= SAME_FOOT_WEIGHT
        return odds

    def _cost_to_go(self, name: str) -> Array:
        """From playing each clip to playing one of a name's, by the cheapest links."""
        if name not in self._costs_to_go:
            wanted = self._matching[name]
            to_go = np.where(wanted, 0, np.inf)
            while True:
                by_a_link = LINK_COST + (self.library.costs + to_go).min(axis=1)
                better = np.where(wanted, 0, by_a_link)
                if np.array_equal(better, to_go):
                    break
                to_go = better
            self._costs_to_go[name] = to_go
        return self._costs_to_go[name]
