"""A set of gestures to tell apart: training, classifying, and the model's file."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ball_analysis.gestures import shapes
from ball_analysis.gestures.chains import Chains
from ball_analysis.gestures.mixtures import NOISES, Mixtures
from ball_analysis.gestures.shipped import Shipped
from ball_analysis.gestures.stroke import FINE, Stroke, features, levelled, measured
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import check_format, parse_json, read_text, written_whole
from ball_motion.rotations import Array

FORMAT = 2
"""Format 2 adds the method "shipped". Models of the other methods are still written in format 1."""
BUILT_IN = "builtin"
SHIPPED = "shipped"
METHODS = {"chains": Chains, "paper": Mixtures}
WEAKEST = 0.1
"""A stroke of less power than this is a tremor."""
NEAR_LOG_ODDS = -4.0
"""A dropped stroke with better odds than this was nearly a gesture."""
SURE = 0.9
"""A stroke that is named with more confidence than this is learnt from, in use."""
MOST_RECENT = 3
"""So many such strokes are kept for each gesture, the newest ones."""


@dataclass(frozen=True)
class Recognition:
    """`label` is empty for what is no gesture. `power` is 1 for a stroke as forceful as those taught.

    `nearest` is the gesture that a dropped stroke nearly was. It is empty if the stroke was like none, or was named.
    """

    label: str
    confidence: float
    power: float
    nearest: str = ""


@dataclass(frozen=True, eq=False)
class GestureModel:
    """`strengths` is each gesture's usual mean acceleration, in m/s^2.

    `recent` is what it has learnt in use: pairs of a gesture's index and a stroke's features. They are not saved.
    """

    labels: tuple[str, ...]
    strengths: Array
    scorer: Chains | Mixtures | Shipped
    recent: tuple[tuple[int, Array], ...] = ()

    @cached_property
    def _scorer_in_use(self) -> Chains | Mixtures | Shipped:
        return self.check_teachable().with_own(Chains.of(self.recent)) if self.recent else self.scorer

    def classify(self, stroke: Stroke, *, reject: bool = True) -> Recognition:
        """The gesture that a stroke is most like. With `reject`, it may be none."""
        signal, strength = measured(stroke)
        log_odds = self._scorer_in_use.log_odds(signal)
        best = int(log_odds.argmax())
        power = float(strength / max(self.strengths[best], 1e-3))
        if reject and (log_odds[best] < 0 or power < WEAKEST):
            is_near = log_odds[best] > NEAR_LOG_ODDS and power >= WEAKEST
            return Recognition("", 0.0, power, self.labels[best] if is_near else "")
        log_odds_of_none = 0 if reject else -np.inf
        log_total = np.logaddexp.reduce(log_odds, initial=log_odds_of_none)
        return Recognition(self.labels[best], float(np.exp(log_odds[best] - log_total)), power)

    def check_teachable(self) -> Chains | Shipped:
        """The scorer, if gestures can be added to it."""
        if isinstance(self.scorer, Mixtures):
            raise BallError("a model of the paper's method cannot be added to; train one with --method chains")
        return self.scorer

    def with_examples(self, examples: Sequence[tuple[str, Stroke]]) -> "GestureModel":
        """Return a model with more gestures, or more ways of making those that it has."""
        if not examples:
            return self
        added = train_gestures(examples)
        strengths = dict(zip(self.labels, self.strengths)) | dict(zip(added.labels, added.strengths))
        labels = tuple(strengths)
        added_indices = np.array([labels.index(label) for label in added.labels])
        assert isinstance(added.scorer, Chains)
        scorer = self.check_teachable().joined(added.scorer, added_indices)
        return GestureModel(labels, np.array([*strengths.values()]), scorer, self.recent)

    def practised(self, examples: Sequence[tuple[str, Stroke]]) -> "GestureModel":
        """Fitted to the person who made these examples of its gestures. It skips those of gestures that it lacks."""
        examples = [(label, stroke) for label, stroke in examples if label in self.labels]
        if not examples:
            return self
        added = train_gestures(examples)
        assert isinstance(added.scorer, Chains)
        indices = np.array([self.labels.index(label) for label in added.labels])
        scorer = self.check_teachable().with_own(replace(added.scorer, owners=indices[added.scorer.owners]))
        if isinstance(scorer, Shipped):
            scorer = scorer.gripped_as([(self.labels.index(label), levelled(stroke)) for label, stroke in examples])
        strengths = self.strengths.copy()
        strengths[indices] = added.strengths
        return replace(self, strengths=strengths, scorer=scorer)

    def after_use(self, stroke: Stroke) -> "GestureModel":
        """Having learnt from a stroke made in play, if it is sure which gesture that was.

        What it was trained on must agree, so that one mistake cannot lead on to others, and the model drift.
        """
        if isinstance(self.scorer, Mixtures):
            return self
        seen = self.classify(stroke)
        if seen.confidence < SURE:
            return self
        signal = levelled(stroke)
        index = self.labels.index(seen.label)
        if self.recent and self.scorer.log_odds(signal).argmax() != index:
            return self
        of_others = [example for example in self.recent if example[0] != index]
        of_this = [example for example in self.recent if example[0] == index] + [(index, features(signal))]
        return replace(self, recent=(*of_others, *of_this[-MOST_RECENT:]))

    def save(self, path: str | Path) -> None:
        if isinstance(self.scorer, Shipped):
            tree: dict[str, Any] = {"format": FORMAT, "method": SHIPPED, "grips": self.scorer.grips.tolist()}
            tree |= {"taught": _lists_of(self.scorer.taught), "own": _lists_of(self.scorer.own)}
        else:
            method = next(name for name, kind in METHODS.items() if isinstance(self.scorer, kind))
            tree = {"format": 1, "method": method, **_lists_of(self.scorer)}
        tree |= {"labels": self.labels, "strengths": self.strengths.tolist()}
        with written_whole(Path(path)) as scratch:
            scratch.write_text(json.dumps(tree, separators=(",", ":")) + "\n")


def train_gestures(
    examples: Sequence[tuple[str, Stroke]],
    *,
    method: str = "chains",
    snr: float = 4.0,
    noise: str = "gaussian",
    seed: int = 0,
) -> GestureModel:
    """Train a model on pairs of a label and a stroke.

    One for each gesture is enough. `snr`, `noise` and `seed` are the paper's.
    """
    if method not in METHODS:
        raise UnknownNameError("method", method, METHODS)
    if noise not in NOISES:
        raise UnknownNameError("noise", noise, NOISES)
    if not examples:
        raise BallError("there is no example to train on; give at least one")
    by_label: dict[str, list[tuple[Array, float]]] = {}
    for label, stroke in examples:
        by_label.setdefault(label, []).append(measured(stroke))
    signals = [[signal for signal, _ in own] for own in by_label.values()]
    strengths = np.array([np.median([strength for _, strength in own]) for own in by_label.values()])
    if method == "chains":
        return GestureModel(tuple(by_label), strengths, Chains.trained(signals))
    return GestureModel(tuple(by_label), strengths, Mixtures.trained(signals, snr=snr, noise=noise, seed=seed))


def load_gestures(path: str | Path = BUILT_IN) -> GestureModel:
    """A saved model, or the twenty gestures that are shipped."""
    if str(path) == BUILT_IN:
        return _built_in()
    path = Path(path).expanduser()
    tree = parse_json(read_text(path), path)
    try:
        check_format(tree, FORMAT, path)
        model = GestureModel(
            tuple(map(str, tree["labels"])), np.array(tree["strengths"], dtype=float), _scorer_in(tree)
        )
        if _is_whole(model):
            return model
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        pass
    raise BallError(f"{path}: not a whole gesture model; make one with `ball gestures train`")


def _lists_of(scorer: Chains | Mixtures) -> dict[str, Any]:
    return {field.name: getattr(scorer, field.name).round(6).tolist() for field in fields(scorer)}


def _scorer_in(tree: dict[str, Any]) -> Chains | Mixtures | Shipped:
    if tree["method"] == SHIPPED:
        return Shipped(_chains_in(tree["taught"]), _chains_in(tree["own"]), np.array(tree["grips"], dtype=float))
    if METHODS[tree["method"]] is Chains:
        return _chains_in(tree)
    return Mixtures(*(np.array(tree[field.name]) for field in fields(Mixtures)))


def _chains_in(tree: dict[str, Any]) -> Chains:
    if not tree["owners"]:
        return Chains.empty()
    return Chains(*(np.array(tree[field.name]) for field in fields(Chains)))


def _is_whole(model: GestureModel) -> bool:
    """Whether a model that was read from a file gives a finite score for each of its gestures, on some signal."""
    signal = np.sin(np.arange(FINE * 3.0)).reshape(-1, 3)
    log_odds = model.scorer.log_odds(signal)
    is_finite = bool(np.isfinite(log_odds + model.strengths).all())
    return is_finite and len(log_odds) == len(model.labels) == len(model.strengths)


@cache
def _built_in() -> GestureModel:
    strengths = [measured(shapes.drawn(name, shapes.Style()))[1] for name in shapes.SHAPES]
    return GestureModel(tuple(shapes.SHAPES), np.array(strengths), Shipped())
