"""A small neural network that tells the shipped shapes from each other, and from any other movement.

Matching against examples cannot do the second: a real person's circle is further from a generated circle than a
generated triangle is. The network has seen both rough shapes and wrong ones. `network_training.py` makes it.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ball_analysis.gestures.stroke import features, strength_of
from ball_motion.rotations import Array

WEIGHTS_FILE = Path(__file__).with_name("network.npz")
GRIPS = 2
"""The device points ahead, or back at the elbow, as a watch on the right wrist does."""
USUAL_STRENGTH = np.e
LEAST_STRENGTH = 0.05
"""m/s^2. The network is given the logarithm of a stroke's strength, plus the least, over the usual."""


def inputs(signal: Array) -> Array:
    """Return the network's inputs for a levelled signal.

    They are its features in a row, and last its strength, which tells tilting from moving.
    """
    strength = np.log((strength_of(signal) + LEAST_STRENGTH) / USUAL_STRENGTH)
    return np.append(features(signal), strength).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Network:
    """Dense layers with ReLU between them. The outputs are each shape in each grip, and last, no shape."""

    weights: list[Array]
    biases: list[Array]

    def log_odds(self, row: Array) -> Array:
        """(GRIPS, shapes): of each against no shape, for a row of `inputs`."""
        for weights, biases in zip(self.weights[:-1], self.biases):
            row = np.maximum(row @ weights + biases, 0)
        outputs = row @ self.weights[-1] + self.biases[-1]
        return (outputs[:-1] - outputs[-1]).reshape(GRIPS, -1).astype(float)

    def save(self, path: Path) -> None:
        """Each layer is one array, whose last row is its biases."""
        layers = [np.vstack(layer).astype(np.float16) for layer in zip(self.weights, self.biases)]
        np.savez_compressed(path, *layers)


@cache
def shipped_network() -> Network:
    with np.load(WEIGHTS_FILE) as stored:
        layers = [stored[name].astype(np.float32) for name in stored.files]
    return Network([layer[:-1] for layer in layers], [layer[-1] for layer in layers])
