"""Choosing clips: what was asked for, the links that lead there, and idle play between."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ball_analysis.clips import Clip
from ball_character.events import Request
from ball_motion.rotations import Array
from ball_synthesis.skills.clips.idling import APPETITE, idle_power, seam_odds
from ball_synthesis.skills.clips.idling import kind_of as kind_of
from ball_synthesis.skills.clips.library import NEEDS_LINK_COST, Library

LINK_COST = 9.0
"""A link makes a person wait, so it must save this much of the library's cost: more than a lob or a poor seam."""
SLACK = 1.5
"""Clips within this much of the cheapest are chosen among by chance. It is under a link's cost, so every link helps."""
LINK_POWER = {"juggle": 0.8, "dribble": 1.7}
"""A link is played quickly: with a low ball, or with a brief hold."""
_SIDES = {"L": "left", "R": "right"}


@dataclass(frozen=True)
class Choice:
    """`request` is the one that the clip answers. Without one, the clip is a `link` toward it, or idle play."""

    clip: Clip
    request: Request | None = None
    link: bool = False
    power: float = 1.0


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
            for name in (clip.move, kind_of(clip.move)) if library.is_spare[index] else names_of(clip):
                self._matching.setdefault(name, np.zeros(len(clips), dtype=bool))[index] = True
        self._costs_to_go: dict[str, Array] = {}
        # Play opens with a clip that begins in a usual pose, which is one that many others lead into.
        from_own = library.costs[~library.is_spare]
        self._opening_costs = np.array([column[np.isfinite(column)].mean() for column in from_own.T])
        self._opening_costs[library.needs_aim] += NEEDS_LINK_COST
        appetites = [APPETITE.get(kind_of(clip.move), 1.0) for clip in clips]
        self._opening_odds = seam_odds(np.where(library.is_spare, np.inf, self._opening_costs)) * appetites

    def matching(self, name: str) -> Array:
        """Whether each of the library's clips answers to a name."""
        return self._matching[name]

    def name_for(self, request: Request) -> str:
        """Its own name, unless that is a spare move's and a user's takes have one of its alternatives."""
        if self.library.is_generated:
            return request.name
        is_own = ~self.library.is_spare
        names = (name for name in (request.name, *request.alternatives) if name in self._matching)
        return next((name for name in names if (self._matching[name] & is_own).any()), request.name)

    def choose(
        self, number: int, after: Clip | None, queue: Sequence[Request], without: Collection[Clip] = ()
    ) -> Choice:
        """Each request's name is one of `names_of` some clip. The clips of `without` are passed over."""
        library = self.library
        random = np.random.default_rng([self.seed, number, 0])
        costs = self._costs_after(after).copy()
        costs[[library.index[clip.name] for clip in without]] = np.inf
        if not queue:
            odds = (library.idle_odds[library.index[after.name]] if after else self._opening_odds) * np.isfinite(costs)
            power = idle_power(number, random)
            return Choice(library.clips[random.choice(len(odds), p=odds / odds.sum())], power=power)
        wanted = queue[0]
        name = self.name_for(wanted)
        totals = costs + self._cost_to_go(name)
        chosen = int(random.choice(np.flatnonzero(np.isfinite(costs) & (totals <= totals.min() + SLACK))))
        if self._matching[name][chosen]:
            return Choice(library.clips[chosen], wanted, power=wanted.power)
        return Choice(library.clips[chosen], link=True, power=LINK_POWER[library.sport])

    def instead_of(
        self, failed: Collection[Clip], number: int, after: Clip | None, queue: Sequence[Request]
    ) -> Choice | None:
        """The next best choice, once some clips that can follow have failed. None if no other can."""
        can_follow = np.isfinite(self._costs_after(after))
        can_follow &= ~self.library.is_spare | (self._matching[self.name_for(queue[0])] if queue else False)
        can_follow[[self.library.index[clip.name] for clip in failed]] = False
        return self.choose(number, after, queue, failed) if can_follow.any() else None

    def _costs_after(self, clip: Clip | None) -> Array:
        return self.library.costs[self.library.index[clip.name]] if clip else self._opening_costs

    def _cost_to_go(self, name: str) -> Array:
        """From playing each clip to playing one of a name's, by the cheapest links."""
        if name not in self._costs_to_go:
            wanted = self._matching[name]
            to_go = np.where(wanted, 0, np.inf)
            while True:
                by_a_link = LINK_COST + (self.library.costs + to_go).min(axis=1)
                better = np.where(wanted, 0, np.where(self.library.is_spare, np.inf, by_a_link))
                if np.array_equal(better, to_go):
                    break
                to_go = better
            self._costs_to_go[name] = to_go
        return self._costs_to_go[name]
