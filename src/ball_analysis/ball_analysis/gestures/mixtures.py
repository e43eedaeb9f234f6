"""The paper's recogniser, on hmmlearn: noisy copies, splines, normalising, PCA, six states of three Gaussians."""

import logging
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ball_analysis.gestures.stroke import FINE, FRAMES
from ball_motion.rotations import Array

STATES = 6
GAUSSIANS = 3
SAMPLES = 10
"""Each gesture is copied until it has this many."""
VARIANCE_FLOOR = 0.05
"""Of the normalised signal. It keeps a Gaussian from closing in on one example."""
KEPT_VARIANCE = 0.99
"""The share of the variance that the principal axes must hold."""
TRAINING_ROUNDS = 2
STAY_CHANCES = (0.1, 0.95)
"""The chance of keeping a state is held between these, so that a stroke with another rhythm can still pass."""
LOWEST_LOG = -200
"""A density's logarithm is held above this, so that no frame has a chance of zero."""
FRAMES_A_SAMPLE = 4
"""Frames are far from independent, so this many count as one observation."""
NOISES = ("gaussian", "uniform")


def noisy_copy(signal: Array, snr: float, noise: str, random: np.random.Generator) -> Array:
    """Equation 1, for (frames, 3). `snr` is the ratio of each axis's variance to its noise's."""
    half_width = 3**0.5  # Uniform noise within this has a variance of 1, as the Gaussian has.
    unit = random.normal(size=signal.shape) if noise == "gaussian" else random.uniform(-1, 1, signal.shape) * half_width
    return signal + unit * signal.std(axis=0) / np.sqrt(snr)


@cache
def _spline() -> Array:
    """The matrix that resamples FINE samples to FRAMES, along a cubic spline."""
    from scipy.interpolate import CubicSpline

    return CubicSpline(np.arange(FINE), np.eye(FINE))(np.linspace(0, FINE - 1, FRAMES))


def _normalised(frames: Array) -> Array:
    """Equation 2, with one sigma for all axes: one each would blow a still axis's noise up to the size of the rest."""
    centred = frames - frames.mean(axis=0)
    return centred / (centred.std() + 1e-9)


@dataclass(frozen=True, eq=False)
class Mixtures:
    """`axes` (3, kept) are the principal ones. The rest are by gesture, state and Gaussian; `stays` is the chance of
    keeping a state."""

    axes: Array
    stays: Array
    weights: Array
    means: Array
    variances: Array

    @classmethod
    def trained(cls, signals: Sequence[Sequence[Array]], *, snr: float, noise: str, seed: int) -> "Mixtures":
        """Train on each gesture's levelled signals."""
        random = np.random.default_rng(seed)
        samples = []
        for own in signals:
            real = [_spline() @ signal for signal in own]
            copies = [noisy_copy(real[n % len(real)], snr, noise, random) for n in range(SAMPLES - len(real))]
            samples.append(np.array([_normalised(frames) for frames in real + copies]))
        points = np.concatenate(samples).reshape(-1, 3)
        sizes, axes = np.linalg.eigh(points.T @ points)
        axes = axes[:, np.cumsum(sizes) >= (1 - KEPT_VARIANCE) * sizes.sum()]
        fits = [_fitted(own @ axes) for own in samples]
        stays, weights, means, variances = (np.array(values) for values in zip(*fits))
        return cls(axes, stays, weights, means, variances)

    def observations(self, signal: Array) -> Array:
        return _normalised(_spline() @ signal) @ self.axes

    def log_likelihoods(self, frames: Array) -> Array:
        """The forward algorithm, for all gestures at once."""
        precisions = 1 / self.variances
        offsets = np.log(self.weights) - (self.means**2 * precisions + np.log(2 * np.pi / precisions)).sum(-1) / 2
        logs = offsets[..., None] + (self.means * precisions) @ frames.T - precisions @ frames.T**2 / 2
        emissions = np.moveaxis(np.exp(np.maximum(logs, LOWEST_LOG)).sum(axis=2), -1, 0)
        total = np.zeros(len(self.stays))
        belief = np.zeros_like(self.stays)
        belief[:, 0] = 1
        for emission in emissions:
            belief *= emission
            chance = belief.sum(axis=1)
            total += np.log(chance)
            leaving = belief * (1 - self.stays)
            belief -= leaving
            belief[:, 1:] += leaving[:, :-1]
            belief /= chance[:, None]
        return total

    def log_odds(self, signal: Array) -> Array:
        """Return the log odds of each gesture against white noise."""
        frames = self.observations(signal)
        as_noise = -(frames**2 + np.log(2 * np.pi)).sum() / 2
        return (self.log_likelihoods(frames) - as_noise) / FRAMES_A_SAMPLE


def in_hmmlearn(stays: Array, weights: Array, means: Array, variances: Array) -> Any:
    """One gesture's model. The priors keep a Gaussian that explains no frame from becoming 0 / 0."""
    from hmmlearn.hmm import GMMHMM

    model = GMMHMM(
        STATES, GAUSSIANS, n_iter=1, params="tmcw", init_params="", weights_prior=1.1, means_prior=means,
        means_weight=0.01, covars_prior=-1.0, covars_weight=VARIANCE_FLOOR,
    )  # fmt: skip
    model.n_features = means.shape[-1]
    model.startprob_ = np.eye(STATES)[0]
    model.transmat_ = np.diag(stays) + np.diag(1 - stays[:-1], 1)
    model.weights_ = weights
    model.means_ = means
    model.covars_ = variances
    # hmmlearn would run k-means here even though nothing is left to initialise.
    model._init = lambda *_: model._init_covar_priors() or model._fix_priors_shape()
    return model


def _fitted(samples: Array) -> tuple[Array, ...]:
    """Baum-Welch on (samples, FRAMES, kept), from Gaussians that each start on their own stretch of time.

    It gives one gesture's stays, weights, means and variances.
    """
    parts = [part.reshape(-1, samples.shape[2]) for part in np.array_split(samples, STATES * GAUSSIANS, axis=1)]
    shape = STATES, GAUSSIANS, -1
    fit: tuple[Array, ...] = (
        np.append(np.full(STATES - 1, 1 - STATES / FRAMES), 1),
        np.full((STATES, GAUSSIANS), 1 / GAUSSIANS),
        np.reshape([part.mean(axis=0) for part in parts], shape),
        np.reshape([part.var(axis=0) + VARIANCE_FLOOR for part in parts], shape),
    )
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    for _ in range(TRAINING_ROUNDS):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            model = in_hmmlearn(*fit).fit(samples.reshape(-1, samples.shape[2]), [FRAMES] * len(samples))
        stays = np.append(np.clip(np.diag(model.transmat_)[:-1], *STAY_CHANCES), 1)
        better = stays, model.weights_, model.means_, np.maximum(model.covars_, VARIANCE_FLOOR)
        if all(np.isfinite(values).all() for values in better):
            fit = better
    return fit
