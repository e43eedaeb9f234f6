"""The scorer of the shipped model: the network for its twenty shapes, and chains for what a person adds to them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from ball_analysis.gestures.chains import SHARPNESS, Chains, turned
from ball_analysis.gestures.network import GRIPS, inputs, shipped_network
from ball_analysis.gestures.shapes import SHAPES, Style, drawn
from ball_analysis.gestures.stroke import FRAMES, features, levelled, unrest_of
from ball_motion import rotations as rot
from ball_motion.rotations import Array

STYLES = (
    Style(size=0.35, pace=0.5, arm=0.6, follow=0.0, rounding=0.1),
    Style(size=0.6, pace=0.55, arm=0.55, follow=0.7, rounding=0.3, width=0.5, reach=0.4),
    Style(size=0.5, pace=0.6, arm=0.5, follow=1.0, rounding=0.2, width=0.6, reach=0.3),
)
"""Chains of each shape in these styles help to say which shape a stroke is."""
BENEFIT_OF_DOUBT = 2.3
"""Added to the network's log odds, since real people stray further from a shape than generated ones."""
CHAINS_SHARE = 0.5
UNREST_COST = 8.0
CHECK_SLACK = 1.4
"""The network's answer is chance for what is unlike anything that it has seen. So a stroke must also pass with this
share of the chains' log odds added, and this cost taken off if neither of its ends is at rest, but for this slack."""
HIGHEST_LOG_ODDS = 8.0
"""The network is never surer than this, so that a close match with a person's own example beats it."""
OWN_COST = 0.93
"""A stroke whose mean cost along a person's own example is under this counts for that shape, and over it, against."""
NETWORK_SHARE = 0.4
LOWEST_LOG_ODDS = -10.0
"""Beside such an example the network counts by this share, and for no less than this, so that any way of drawing
a shape can be practised."""
MOST_GRIP_EVIDENCE = 2.0
"""The log odds for one grip over the other that one practice stroke can give."""
WRONG_GRIP = -6.0
"""The lowest log odds of a grip, since people do turn the device round."""


@dataclass(frozen=True, eq=False)
class Shipped:
    """The first gestures are those of SHAPES. `taught` are further gestures, or further ways of making these.

    `own` are one person's examples of the shapes, and `grips` (GRIPS,) the log odds of each way of holding the device.
    """

    taught: Chains = field(default_factory=Chains.empty)
    own: Chains = field(default_factory=Chains.empty)
    grips: Array = field(default_factory=lambda: np.zeros(GRIPS))

    def log_odds(self, signal: Array) -> Array:
        """Return the log odds of each gesture against none, for a levelled signal."""
        row = inputs(signal)
        frames = row[:-1].reshape(FRAMES, -1)
        by_network = shipped_network().log_odds(row) + self.grips[:, None]
        by_chains = _generated_chains().log_odds_of_frames(frames).reshape(GRIPS, -1)
        alone = np.logaddexp.reduce(by_network).max()
        checked = np.logaddexp.reduce(by_network + CHAINS_SHARE * by_chains).max() - UNREST_COST * unrest_of(signal)
        of_best = min(min(alone, checked + CHECK_SLACK) + BENEFIT_OF_DOUBT, HIGHEST_LOG_ODDS)
        by_both = np.logaddexp.reduce(by_network + by_chains)
        of_shapes = of_best + by_both - by_both.max()

        costs = self.own.costs(frames, len(SHAPES))
        with_own = NETWORK_SHARE * np.maximum(of_shapes, LOWEST_LOG_ODDS) + SHARPNESS * (OWN_COST - costs)
        of_shapes = np.where(np.isfinite(costs), with_own, of_shapes)

        log_odds = self.taught.log_odds_of_frames(frames, len(SHAPES))
        if of_best > 0:
            # Chains give higher odds than the network, so a taught one must beat the shape's own chains too.
            log_odds -= max(by_chains[:, by_both.argmax()].max() - of_shapes.max(), 0)
        log_odds[: len(SHAPES)] = np.maximum(log_odds[: len(SHAPES)], of_shapes)
        return log_odds

    def joined(self, other: Chains, owners: Array) -> "Shipped":
        """Return a copy with taught chains, whose gestures have these indices here."""
        return replace(self, taught=self.taught.joined(other, owners))

    def with_own(self, examples: Chains) -> "Shipped":
        """Return a copy with a person's own examples of the gestures that it has."""
        is_shape = examples.owners < len(SHAPES)
        taught = self.taught.with_own(examples.only(~is_shape))
        return replace(self, taught=taught, own=self.own.with_own(examples.only(is_shape)))

    def gripped_as(self, examples: Sequence[tuple[int, Array]]) -> "Shipped":
        """Expecting the grip that these pairs of a gesture's index and a levelled signal show."""
        for_backward = 0.0
        for index, signal in examples:
            if index < len(SHAPES):
                forward, backward = shipped_network().log_odds(inputs(signal))[:, index]
                for_backward += np.clip(backward - forward, -MOST_GRIP_EVIDENCE, MOST_GRIP_EVIDENCE)
        return replace(self, grips=np.clip([-for_backward, for_backward], WRONG_GRIP, 0))


@cache
def _generated_chains() -> Chains:
    """Their owners are numbered as the network's outputs are: the shapes, and then the shapes back to front."""
    forward = [(index, features(levelled(drawn(name, style)))) for index, name in enumerate(SHAPES) for style in STYLES]
    half_turn = rot.about(rot.UP, np.pi)
    backward = [(index + len(SHAPES), turned(frames, half_turn)) for index, frames in forward]
    return Chains.of(forward + backward)
