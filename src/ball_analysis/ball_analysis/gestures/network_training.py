"""Trains the shipped network on generated strokes alone: `python -m ball_analysis.gestures.network_training`.

Run it after a change to the shapes or to the features. It takes about three minutes of one core.
"""

from typing import NamedTuple

import numpy as np

from ball_analysis.gestures import people
from ball_analysis.gestures.network import GRIPS, WEIGHTS_FILE, Network, inputs
from ball_analysis.gestures.people import Manner, performed
from ball_analysis.gestures.scribbles import scribble, wave
from ball_analysis.gestures.shapes import SHAPES
from ball_analysis.gestures.stroke import levelled
from ball_motion import rotations as rot
from ball_motion.rotations import Array

BATCHES = 4
ROUNDS = 400
"""A batch has so many rounds of every shape, SCRIBBLES scribbles and a wave."""
SCRIBBLES = 12
WAVES = 16000
"""Waves differ in more ways than shapes do, so there is a batch of these alone."""
WAVE_REPEATS = 4
"""Each pass goes through that batch so many times, so that a doubtful stroke is sooner taken for a wave."""
NO_SHAPE = len(SHAPES)
SENSORS = (people.PHONE, people.WII_REMOTE, people.WATCH, people.WATCH)
LEAST_FOLLOW_BACKWARD = 0.55
"""Only the swing of the arm shows that a device is back to front, so that grip is learnt from arms that swing."""

# The spreads by which the features are varied afresh for each pass.
TURN = (0.1, 0.18, 0.2)  # Radians of roll, pitch and yaw.
STRETCH = 0.2  # The logarithm of each axis's scale.
NOISE = 0.2  # In each feature.
STRENGTH = 0.3  # In the strength's logarithm.

HIDDEN = (256, 128)
PASSES = 14
LEARNING_RATE = 2e-3
"""It falls evenly to nothing over the passes."""
WEIGHT_DECAY = 0.02


class Examples(NamedTuple):
    """The network's inputs (n, columns), the indices of their shapes or NO_SHAPE, and each style's `follow`."""

    rows: Array
    shapes: Array
    follows: Array


def generated(seed: int, rounds: int = ROUNDS) -> Examples:
    random = np.random.default_rng(seed)
    examples = []
    for _ in range(rounds):
        shapes = [*SHAPES.values(), *(scribble(random) for _ in range(SCRIBBLES))]
        for index, parts in enumerate(shapes):
            manner = Manner.anyone(random)
            stroke = performed(parts, manner, SENSORS[random.integers(len(SENSORS))], random)
            examples.append((inputs(levelled(stroke)), min(index, NO_SHAPE), manner.style.follow))
        waved = SENSORS[random.integers(len(SENSORS))].read(wave(random), random)
        examples.append((inputs(levelled(waved)), NO_SHAPE, 1.0))
    return Examples(*map(np.array, zip(*examples)))


def waves(seed: int) -> Examples:
    random = np.random.default_rng(seed)
    rows = [inputs(levelled(wave(random))) for _ in range(WAVES)]
    return Examples(np.array(rows), np.full(WAVES, NO_SHAPE), np.ones(WAVES))


def trained(batches: list[Examples], passes: int = PASSES) -> Network:
    from sklearn.neural_network import MLPClassifier  # It comes with hmmlearn.

    examples = Examples(*map(np.concatenate, zip(*batches)))
    random = np.random.default_rng(0)
    learner = MLPClassifier(
        HIDDEN, alpha=WEIGHT_DECAY, batch_size=256, learning_rate_init=LEARNING_RATE, random_state=0
    )
    for done in range(1, passes + 1):
        learner.partial_fit(*_varied(examples, random), classes=range(GRIPS * NO_SHAPE + 1))
        # scikit-learn has no public way to lower Adam's rate.
        learner._optimizer.learning_rate_init = LEARNING_RATE * (1 - done / passes)
    return Network(learner.coefs_, learner.intercepts_)


def _varied(examples: Examples, random: np.random.Generator) -> tuple[Array, Array]:
    """Inputs that are mirrored, held back to front, turned, stretched and noisy, and their right outputs."""
    count = len(examples.rows)
    vectors = examples.rows[:, :-1].reshape(count, -1, 3).copy()

    is_mirrored = random.random(count) < 0.5
    vectors[is_mirrored, :, 1] *= -1
    shapes = np.where(is_mirrored, _mirror_images()[examples.shapes], examples.shapes)
    is_backward = (random.random(count) < 0.5) & (examples.follows > LEAST_FOLLOW_BACKWARD)
    vectors[is_backward, :, :2] *= -1
    outputs = np.where(shapes == NO_SHAPE, GRIPS * NO_SHAPE, shapes + NO_SHAPE * is_backward)

    vectors = vectors @ rot.to_matrix(rot.from_rotvec(random.normal(0, TURN, (count, 3)))).astype(np.float32)
    vectors *= np.exp(STRETCH * random.standard_normal((count, 1, 3), np.float32))
    vectors += NOISE * random.standard_normal(vectors.shape, np.float32)
    strengths = examples.rows[:, -1] + STRENGTH * random.standard_normal(count, np.float32)
    return np.column_stack([vectors.reshape(count, -1), strengths]), outputs


def _mirror_images() -> Array:
    """For each shape's index, and for NO_SHAPE, that of its image with left and right swapped."""
    paths = [np.concatenate(parts) for parts in SHAPES.values()]
    images = []
    for path in paths:
        is_image = [len(other) == len(path) and np.allclose(other, -path.conj()) for other in paths]
        images.append(is_image.index(True))
    return np.array([*images, NO_SHAPE])


if __name__ == "__main__":
    trained([*map(generated, range(BATCHES)), *[waves(BATCHES)] * WAVE_REPEATS]).save(WEIGHTS_FILE)
