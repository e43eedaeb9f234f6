"""Idle play: what follows what when nothing is asked, and the rhythm in which it is played."""

from collections.abc import Sequence

import numpy as np

from ball_analysis.clips import Clip
from ball_motion.rotations import Array

APPETITE = {"instep": 9.0, "outside": 0.7, "heel": 0.15, "knee": 1.6, "dribble": 2.6, "behind_back": 0.6}
"""How much of a long spell each kind of move gets, against 1 for any other."""
SPLICED_CLIP_WEIGHT = 0.15
"""A crossover that was made from two halves is less natural than what was captured."""
SAME_CLIP_WEIGHT = 0.1
SAME_FOOT_WEIGHT = 0.35
"""A juggler mostly changes feet."""
ENOUGH_CLIPS = 4
"""A move with fewer clips gets less of its share, since a viewer would see them repeat."""
RESTLESSNESS = 0.4
"""The least chance of leaving a kind of move, over the share that the other kinds should get."""
BALANCING_ROUNDS = 150
BALANCING_GAIN = 0.3
MOST_FAVOUR = 100.0
"""No move's odds are raised or lowered by more than this factor, so that the worst seams stay rare."""

USUAL_POWER = 0.92
PHRASE_CLIPS = 7.3
"""Power swells and ebbs once in this many clips. It is no whole number, so that phrases differ."""
PHRASE_SWELL = 0.2
POWER_SPREAD = 0.1
ACCENT_CHANCE = 0.07
ACCENT_POWER = 2.0


def kind_of(move: str) -> str:
    """A move's name without its side."""
    return move.removeprefix("left_").removeprefix("right_")


def idle_odds(clips: Sequence[Clip], costs: Array, *, changes_sides: bool) -> Array:
    """The chance (clips, clips) that each clip is followed by each other, given the `costs` of their seams.

    Cheap seams alone would keep play among a few clips that fit each other well. So each move is favoured or held back
    until, in the long run, it gets the share that its appetite asks for.
    """
    _, move_of = np.unique([clip.move for clip in clips], return_inverse=True)
    weights = np.array([SPLICED_CLIP_WEIGHT if clip.is_spliced else 1.0 for clip in clips])
    weights *= [APPETITE.get(kind_of(clip.move), 1.0) for clip in clips]
    weights /= np.maximum(np.bincount(move_of)[move_of], ENOUGH_CLIPS)
    wanted_shares = np.bincount(move_of, weights) / weights.sum()

    # A clip that loops well must not outbid all others, so it counts as no cheaper than the best of them.
    is_same = np.eye(len(clips), dtype=bool)
    best_other = np.where(is_same, np.inf, costs).min(axis=1, keepdims=True)
    costs = np.where(is_same & np.isfinite(best_other), np.maximum(costs, best_other), costs)
    odds = weights * seam_odds(costs) * np.where(is_same, SAME_CLIP_WEIGHT, 1)
    if changes_sides:
        groups = np.array([clip.group for clip in clips])
        odds[groups[:, None] == groups] *= SAME_FOOT_WEIGHT

    kinds = np.array([kind_of(clip.move) for clip in clips])
    is_other_kind = (kinds[:, None] != kinds) & (odds > 0)
    leaving = RESTLESSNESS * (is_other_kind @ weights / ((odds > 0) @ weights))[:, None]

    favour = np.ones(len(wanted_shares))
    visits = weights / weights.sum()
    for _ in range(BALANCING_ROUNDS):
        favoured = odds * favour[move_of]
        chances = (1 - leaving) * _shares(favoured) + leaving * _shares(favoured * is_other_kind)
        visits = (visits + visits @ chances) / 2
        favour *= (wanted_shares / np.bincount(move_of, visits)) ** BALANCING_GAIN
        favour = favour.clip(1 / MOST_FAVOUR, MOST_FAVOUR)
    return chances


def _shares(odds: Array) -> Array:
    """Each row over its sum. A row of zeros stays so."""
    return odds / np.maximum(odds.sum(axis=1, keepdims=True), np.finfo(float).tiny)


def seam_odds(costs: Array) -> Array:
    """Odds that are 1 for the cheapest seam along the last axis, and fall off quickly for dearer ones."""
    excess = costs - costs.min(axis=-1, keepdims=True)
    return np.exp(-0.5 * excess - 0.03 * excess**2)


def idle_power(number: int, random: np.random.Generator) -> float:
    """The power of a clip by its number: phrases that swell and ebb, with an accent now and then."""
    if random.random() < ACCENT_CHANCE:
        return ACCENT_POWER
    swell = PHRASE_SWELL * np.sin(2 * np.pi * number / PHRASE_CLIPS)
    return USUAL_POWER * float(np.exp(swell + random.normal(0, POWER_SPREAD)))
