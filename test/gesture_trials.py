"""Measures of gesture recognition, which the tests take on a sample and benchmarks/gestures.py in full."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ball_analysis import Recognition, load_gestures, train_gestures
from ball_analysis.gestures import people
from ball_analysis.gestures.people import Manner, performed
from ball_analysis.gestures.sets import GestureSet
from ball_analysis.gestures.shapes import SHAPES, Style, lines, swung, traced
from ball_analysis.gestures.stroke import FRAMES, evenly
from ball_sensors.performer import STYLE_RANGES
from untaught import UNTAUGHT

LINES = ("right", "left", "up", "down")
REMOTE_SHAPES = {name: SHAPES[name] for name in (*LINES, "circle_clockwise", "circle_counterclockwise")}
REMOTE_SHAPES |= {"square": SHAPES["square_clockwise"], "angle": lines(-1 + 1j, 1, -1 - 1j)}
STEADY = people.RANGES | {"sweep": (0.08, 0.6), "reach": (-0.2, 0.5)}
FLICKED = STEADY | {"pace": (0.2, 0.55), "ringing": (0.12, 0.6), "rest_before": (-0.4, 0.5), "rest_after": (-0.35, 0.9)}
"""Quick strokes, after which the wrist rings, and whose ends the button often cuts off."""
# How far people differ, as a share of all that `people` can do, and how one changes by shape, by day and by repeat.
BY_USER, BY_SHAPE, BY_DAY, BY_REPEAT = 0.6, 0.25, 0.35, 0.25


def remote_set(ranges, *, seed, users=8, days=5, repeats=2):
    """Eight gestures like uWave's, generated for a Wii Remote at 100 Hz with no gyroscope, and marked by its button."""
    random = np.random.default_rng(seed)
    keys = []
    strokes = []
    for user in range(users):
        anyone = replace(Manner.anyone(random), ranges=ranges)
        person = anyone.mixed(BY_USER, anyone, 0)
        for name, parts in REMOTE_SHAPES.items():
            usual = person.varied(BY_SHAPE, random)
            for day in range(days):
                today = usual.varied(BY_DAY, random)
                for _ in range(repeats):
                    keys.append((str(user), str(day), name))
                    strokes.append(performed(parts, today.varied(BY_REPEAT, random), people.WII_REMOTE, random))
    return GestureSet(Path("generated"), ("user", "day", "gesture"), keys, strokes)


class PlainDtw:
    """The nearest example by dynamic time warping, on 32 centred samples with one scale for all axes."""

    def __init__(self, examples):
        self.labels = [label for label, _ in examples]
        self.templates = np.array([self._samples(stroke) for _, stroke in examples])

    def classify(self, stroke, *, reject=False):
        distances = np.linalg.norm(self._samples(stroke)[:, None, None] - self.templates, axis=-1)
        totals = distances[0].cumsum(axis=1)
        for row in distances[1:]:
            arriving = totals.copy()
            arriving[:, 1:] = np.minimum(totals[:, 1:], totals[:, :-1])
            along = row.cumsum(axis=1)  # A path arrives in this row at some column, and then goes along it.
            totals = along + np.minimum.accumulate(arriving + row - along, axis=1)
        return Recognition(self.labels[totals[:, -1].argmin()], 1.0, 1.0)

    @staticmethod
    def _samples(stroke):
        fine = evenly(stroke.times, stroke.accelerations, stroke.times[0], stroke.times[-1])
        samples = fine.reshape(FRAMES, -1, 3).mean(axis=1)
        samples -= samples.mean(axis=0)
        return samples / samples.std()


def percent_named(model, examples, *, learning=False, reject=True):
    """Of the examples in order, how many get their own label. With `learning`, the model adapts as it goes."""
    right = 0
    for label, stroke in examples:
        right += model.classify(stroke, reject=reject).label == label
        if learning:
            model = model.after_use(stroke)
    return 100 * right / len(examples)


def examples_of(gestures, **wanted):
    """The pairs of a label and a stroke that have these values in their columns, shuffled."""
    is_wanted = np.all([np.isin(gestures.column(name), values) for name, values in wanted.items()], axis=0)
    examples = gestures.examples
    return [examples[index] for index in np.random.default_rng(0).permutation(np.flatnonzero(is_wanted))]


def shipped_examples(watch_set, user):
    """One user's examples in the smartwatch set, which numbers the shapes, under the shipped names."""
    return [(list(SHAPES)[int(number) - 1], stroke) for number, stroke in examples_of(watch_set, user=user)]


def one_each(examples):
    """One example of each gesture, and the rest."""
    chosen = dict(examples)
    return list(chosen.items()), [(label, stroke) for label, stroke in examples if stroke is not chosen[label]]


def across_days_and_users(gestures, train=train_gestures, *, days="0", **options):
    """The percentage named from one example a gesture: of the same user's other days, and of the next user."""
    users = sorted(set(gestures.column("user")))
    figures = []
    for user, following in zip(users, users[1:] + users[:1]):
        for day in days:
            model = train(one_each(examples_of(gestures, user=user, day=day))[0])
            later = examples_of(gestures, user=user, day=list(set(gestures.column("day")) - {day}))
            tried = later, examples_of(gestures, user=following)
            figures.append([percent_named(model, examples, **options) for examples in tried])
    return np.mean(figures, axis=0)


def untaught_dropped(count, *, rough, model=None, seed=0):
    """For each untaught kind, the percentage that is dropped, as the demo's arm or a rough person draws it."""
    random = np.random.default_rng(seed)

    def stroke_of(parts):
        if rough:
            return performed(parts, Manner.anyone(random), people.PHONE, random)
        style = Style(**{name: random.uniform(*limits) for name, limits in STYLE_RANGES.items()})
        return swung(*traced(parts, style), style)

    return {
        kind: percent_named(model or load_gestures(), [("", stroke_of(parts)) for _ in range(count)])
        for kind, parts in UNTAUGHT.items()
    }
