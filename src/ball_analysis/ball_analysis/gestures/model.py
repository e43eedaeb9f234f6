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
BACKWARD_GRIP_COST = 0.025


@dataclass(frozen=True)
class Recognition:
    """`label` is empty for what is no gesture. `power` is 1 for a stroke as forceful as those taught."""

    label: str
    confidence: float
    power: float


@dataclass(frozen=True, eq=False)
class GestureModel:
    """`strengths` is each gesture's usual mean acceleration, in m/s^2."""

    labels: tuple[str, ...]
    strengths: Array
    scorer: Chains | Mixtures

    def classify(self, stroke: Stroke, *, reject: bool = True) -> Recognition:
        signal = levelled(stroke)
        log_odds = self.scorer.log_odds(signal)
        best = int(log_odds.argmax())
        confidence = float(np.exp(log_odds[best] - np.logaddexp.reduce(log_odds, initial=0 if reject else -np.inf)))
        power = strength_of(signal) / max(self.strengths[best], 1e-3)
        rejected = reject and (log_odds[best] < 0 or power < WEAKEST)
        return Recognition("" if rejected else self.labels[best], confidence * (not rejected), float(power))

    def check_teachable(self) -> Chains:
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
        scorer = self.check_teachable().joined(
            added.check_teachable(), np.array([labels.index(label) for label in added.labels])
        )
        return GestureModel(labels, np.array([*strengths.values()]), scorer)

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
    for what, name, known in (("method", method, METHODS), ("noise", noise, NOISES)):
        if name not in known:
            raise UnknownNameError(what, name, known)
    if not examples:
        raise BallError("there is no example to train on; give at least one")
    by_label: dict[str, list[Array]] = {}
    for label, stroke in examples:
        by_label.setdefault(label, []).append(levelled(stroke))
    signals = list(by_label.values())
    scorer = (
        Chains.trained(signals) if method == "chains" else Mixtures.trained(signals, snr=snr, noise=noise, seed=seed)
    )
    return GestureModel(tuple(by_label), np.array([np.median([*map(strength_of, own)]) for own in signals]), scorer)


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
        trial = scorer.log_odds(np.sin(np.arange(FINE * 3.0)).reshape(-1, 3))
        if np.isfinite(trial + model.strengths).all() and len(trial) == len(model.labels) == len(model.strengths):
            return model
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        pass
    raise BallError(f"{path}: not a whole gesture model; make one with `ball gestures train`")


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
