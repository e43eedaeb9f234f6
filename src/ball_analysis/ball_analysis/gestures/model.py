"""A set of gestures to tell apart: training, classifying, and the model's file."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path

import numpy as np

from ball_analysis.gestures import shapes
from ball_analysis.gestures.chains import Chains, turned
from ball_analysis.gestures.mixtures import NOISES, Mixtures
from ball_analysis.gestures.stroke import FINE, Stroke, levelled, strength_of
from ball_motion import rotations as rot
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.files import check_format, parse_json, read_text, written_whole
from ball_motion.rotations import Array

FORMAT = 1
BUILT_IN = "builtin"
METHODS = {"chains": Chains, "paper": Mixtures}
WEAKEST = 0.1
"""A stroke of less power than this is a tremor."""
NEAR_LOG_ODDS = -4.0
"""A dropped stroke with better odds than this was nearly a gesture."""
BACKWARD_GRIP_COST = 0.025
"""Added to each frame's cost for a device held back to front, so that the usual grip wins a close call."""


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
    """`strengths` is each gesture's usual mean acceleration, in m/s^2."""

    labels: tuple[str, ...]
    strengths: Array
    scorer: Chains | Mixtures

    def classify(self, stroke: Stroke, *, reject: bool = True) -> Recognition:
        """The gesture that a stroke is most like. With `reject`, it may be none."""
        signal = levelled(stroke)
        log_odds = self.scorer.log_odds(signal)
        best = int(log_odds.argmax())
        power = float(strength_of(signal) / max(self.strengths[best], 1e-3))
        if reject and (log_odds[best] < 0 or power < WEAKEST):
            is_near = log_odds[best] > NEAR_LOG_ODDS and power >= WEAKEST
            return Recognition("", 0.0, power, self.labels[best] if is_near else "")
        log_odds_of_none = 0 if reject else -np.inf
        log_total = np.logaddexp.reduce(log_odds, initial=log_odds_of_none)
        return Recognition(self.labels[best], float(np.exp(log_odds[best] - log_total)), power)

    def check_teachable(self) -> Chains:
        """The scorer, if gestures can be added to it."""
        if not isinstance(self.scorer, Chains):
            raise BallError("a model of the paper's method cannot be added to; train one with --method chains")
        return self.scorer

    def with_examples(self, examples: Sequence[tuple[str, Stroke]]) -> "GestureModel":
        """With more gestures, or more ways of making those that it has."""
        if not examples:
            return self
        added = train_gestures(examples)
        strengths = dict(zip(self.labels, self.strengths)) | dict(zip(added.labels, added.strengths))
        labels = tuple(strengths)
        added_indices = np.array([labels.index(label) for label in added.labels])
        scorer = self.check_teachable().joined(added.check_teachable(), added_indices)
        return GestureModel(labels, np.array([*strengths.values()]), scorer)

    def practised(self, examples: Sequence[tuple[str, Stroke]]) -> "GestureModel":
        """Fitted to the person who made these examples of its gestures. It skips those of gestures that it lacks."""
        return self.with_examples([(label, stroke) for label, stroke in examples if label in self.labels])

    def after_use(self, stroke: Stroke) -> "GestureModel":
        """Having learnt from a stroke made in play, if it is sure which gesture that was."""
        return self

    def save(self, path: str | Path) -> None:
        method = next(name for name, kind in METHODS.items() if isinstance(self.scorer, kind))
        arrays = {field.name: getattr(self.scorer, field.name).round(6).tolist() for field in fields(self.scorer)}
        tree = {"format": FORMAT, "method": method, "labels": self.labels, "strengths": self.strengths.tolist()}
        with written_whole(Path(path)) as scratch:
            scratch.write_text(json.dumps(tree | arrays, separators=(",", ":")) + "\n")


def train_gestures(
    examples: Sequence[tuple[str, Stroke]],
    *,
    method: str = "chains",
    snr: float = 4.0,
    noise: str = "gaussian",
    seed: int = 0,
) -> GestureModel:
    """From pairs of a label and a stroke; one a gesture is enough. `snr`, `noise` and `seed` are the paper's."""
    if method not in METHODS:
        raise UnknownNameError("method", method, METHODS)
    if noise not in NOISES:
        raise UnknownNameError("noise", noise, NOISES)
    if not examples:
        raise BallError("there is no example to train on; give at least one")
    by_label: dict[str, list[Array]] = {}
    for label, stroke in examples:
        by_label.setdefault(label, []).append(levelled(stroke))
    signals = list(by_label.values())
    strengths = np.array([np.median([strength_of(signal) for signal in own]) for own in signals])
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
        kind = METHODS[tree["method"]]
        scorer = kind(*(np.array(tree[field.name]) for field in fields(kind)))
        model = GestureModel(tuple(map(str, tree["labels"])), np.array(tree["strengths"], dtype=float), scorer)
        if _is_whole(model):
            return model
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        pass
    raise BallError(f"{path}: not a whole gesture model; make one with `ball gestures train`")


def _is_whole(model: GestureModel) -> bool:
    """Whether a model that was read from a file gives a finite score for each of its gestures, on some signal."""
    signal = np.sin(np.arange(FINE * 3.0)).reshape(-1, 3)
    log_odds = model.scorer.log_odds(signal)
    is_finite = bool(np.isfinite(log_odds + model.strengths).all())
    return is_finite and len(log_odds) == len(model.labels) == len(model.strengths)


@cache
def _built_in() -> GestureModel:
    signals = [[levelled(shapes.drawn(name, style)) for style in shapes.STYLES] for name in shapes.SHAPES]
    chains = Chains.trained(signals, tilted=False)
    # A watch on the right wrist, or a remote held back to front, points at the elbow. The swing of the arm shows it.
    backward = replace(
        chains, means=turned(chains.means, rot.about(rot.UP, np.pi)), priors=chains.priors + BACKWARD_GRIP_COST
    )
    strengths = [strength_of(levelled(shapes.drawn(name, shapes.Style()))) for name in shapes.SHAPES]
    return GestureModel(tuple(shapes.SHAPES), np.array(strengths), chains.joined(backward, np.arange(len(signals))))
