"""Generated people, who draw a shape as roughly as real ones do, and the sensors that they hold."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import ndtr

from ball_analysis.gestures.shapes import STILL_SHARE, Style, swung, traced
from ball_analysis.gestures.stroke import Stroke
from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array

RATE = 100.0
"""Samples a second at which the movement is worked out."""
RANGES = {
    "sweep": (0.15, 1.0),  # Radians by which the arm swings to either side of the shape's middle.
    "arm": (0.3, 0.7),
    "pace": (0.36, 0.85),
    "follow": (-0.15, 1.5),  # Cut off at 0 and MOST_FOLLOW, since many people are at one end or the other.
    "rounding": (0.0, 0.4),
    "width": (0.45, 1.2),
    "reach": (-0.2, 0.9),
    "tremor": (0.05, 0.6),  # m/s^2.
    "ringing": (0.25, 0.9),  # The damping ratio of the wrist, which overshoots after a sudden stop.
    "rest_before": (-0.2, 0.5),  # Recorded before the hand starts, in lines' time. A late button makes it negative.
    "rest_after": (-0.15, 0.9),
}
"""The least and the most of each habit. Those without a comment are as in `Style`."""
MOST_FOLLOW = 1.1
SLANT = 0.12
"""The spread of the shape's turn in its own plane, in radians, and of its shear."""
BEND = 0.09
"""The spread of each of the slow waves that bend the shape, as a share of half its height."""
RUSH = 0.13
"""The spread of each of the slow waves in the logarithm of the pace."""
AIM = 0.25
"""The spread of the angle at which the arm points up or down at the shape's middle, in radians."""
TWIST = (0.3, 0.55)
"""The spread of the forearm's roll, for each radian that the arm swings sideways, and up or down."""
WOBBLE = (0.12, 0.07, 0.07)
"""The spread of each of the slow waves in the wrist's roll, pitch and yaw, for each radian of sweep."""
STRAY = 0.025
"""The spread of each of the slow waves by which the hand strays forward, as a share of the shape's height."""
GRIP = (0.4, 0.25, 0.25)
"""The spread of the grip's roll, pitch and yaw, in radians."""
WAVES = 3
WRIST_HZ = 6.0
TREMOR_HZ = (5.0, 12.0)
KNOCK = 15.0
"""The spread of a tap on the device, in m/s^2."""


@dataclass(frozen=True, eq=False)
class Manner:
    """How one stroke is made. Each array holds standard normal numbers, which `ranges` or a spread scales."""

    habits: Array
    slant: Array
    bend: Array
    rush: Array
    aim: Array
    twist: Array
    wobble: Array
    stray: Array
    grip: Array
    ranges: dict[str, tuple[float, float]] = field(default_factory=lambda: RANGES)

    @classmethod
    def anyone(cls, random: np.random.Generator) -> "Manner":
        return cls(
            habits=random.normal(size=len(RANGES)),
            slant=random.normal(size=2),
            bend=random.normal(size=(WAVES, 2)),
            rush=random.normal(size=WAVES),
            aim=random.normal(size=1),
            twist=random.normal(size=2),
            wobble=random.normal(size=(WAVES, 3)),
            stray=random.normal(size=WAVES),
            grip=random.normal(size=3),
        )

    def varied(self, change: float, random: np.random.Generator) -> "Manner":
        """The same person another time. A `change` of 0 is no change, and one of 1 is anyone else."""
        return self.mixed(np.sqrt(1 - change**2), Manner.anyone(random), change)

    def mixed(self, share: float, other: "Manner", others_share: float) -> "Manner":
        names = [name for name in vars(self) if name != "ranges"]
        sums = {name: share * getattr(self, name) + others_share * getattr(other, name) for name in names}
        return replace(self, **sums)

    def habit(self, name: str) -> float:
        least, most = self.ranges[name]
        return float(least + (most - least) * ndtr(self.habits[list(RANGES).index(name)]))

    @property
    def style(self) -> Style:
        return Style(
            size=2 * self.habit("sweep") * self.habit("arm"),
            pace=self.habit("pace"),
            arm=self.habit("arm"),
            follow=min(max(self.habit("follow"), 0), MOST_FOLLOW),
            rounding=self.habit("rounding"),
            width=self.habit("width"),
            reach=self.habit("reach"),
        )


@dataclass(frozen=True)
class Sensor:
    """An accelerometer: its `rate` in Hz, and in m/s^2 its `noise`, the `step` between readings and their `limit`."""

    rate: float
    noise: float
    step: float
    limit: float
    knock_chance: float = 0.0

    def read(self, stroke: Stroke, random: np.random.Generator) -> Stroke:
        times = np.arange(stroke.times[0] + random.uniform(0, 1 / self.rate), stroke.times[-1], 1 / self.rate)
        values = curves.linear(stroke.times, stroke.accelerations, times)
        values += random.normal(0, self.noise, values.shape)
        if random.random() < self.knock_chance:
            values[-random.integers(1, min(len(values), 4) + 1)] += random.normal(0, KNOCK, 3)
        values = np.round(values / self.step) * self.step
        return Stroke(times - times[0], values.clip(-self.limit, self.limit))


PHONE = Sensor(rate=60, noise=0.05, step=0.1, limit=8 * GRAVITY)
WII_REMOTE = Sensor(rate=100, noise=0.15, step=0.38, limit=3.4 * GRAVITY)
"""With the eight bits that older libraries read."""
WATCH = Sensor(rate=9, noise=0.15, step=0.15, limit=8 * GRAVITY, knock_chance=0.2)
"""It is tapped to end a recording, which now and then falls on a sample."""


def performed(parts: list[Array], manner: Manner, sensor: Sensor, random: np.random.Generator) -> Stroke:
    """What the sensor gives as a person draws a shape, between the press of a button and its release."""
    style = manner.style
    times, angles = traced(_slanted(parts, manner), style, rate=RATE)
    progress = times / times[-1]
    orders = np.arange(1, WAVES + 1)
    waves = np.cos(np.pi * np.outer(curves.ease(progress), orders)) / orders

    ticks = np.cumsum(np.exp(RUSH * waves @ manner.rush))
    rushed = times[-1] * (ticks - ticks[0]) / (ticks[-1] - ticks[0])
    angles = curves.smooth(curves.linear(times, angles, rushed), 1.5)
    sweep = manner.habit("sweep")
    angles += BEND * sweep * waves @ manner.bend
    angles[:, 1] += AIM * manner.aim

    felt = swung(times, angles, style).accelerations
    forward = STRAY * style.size * waves @ manner.stray
    felt[:, 0] += curves.rate_of(curves.rate_of(forward, RATE), RATE) * np.sin(np.pi * progress)
    wrist = sweep * waves @ manner.wobble * WOBBLE
    wrist[:, 0] += style.follow * angles @ (manner.twist * TWIST)
    felt = rot.unrotate(rot.from_rotvec(wrist), felt)

    felt = _between_presses(felt, manner)
    felt = _through_the_wrist(felt, manner, random)
    stroke = Stroke(np.arange(len(felt)) / RATE, felt).turned(rot.from_rotvec(manner.grip * GRIP))
    return sensor.read(stroke, random)


def _slanted(parts: list[Array], manner: Manner) -> list[Array]:
    turn, shear = SLANT * manner.slant
    return [(part + shear * part.imag) * np.exp(1j * turn) for part in parts]


def _between_presses(felt: Array, manner: Manner) -> Array:
    """Return a signal with the rests that the person leaves at either end, in place of the shape's own."""
    samples_a_line = manner.habit("pace") * RATE
    first = round((STILL_SHARE - manner.habit("rest_before")) * samples_a_line)
    last = len(felt) - round((STILL_SHARE - manner.habit("rest_after")) * samples_a_line)
    return felt[np.arange(first, last).clip(0, len(felt) - 1)]


def _through_the_wrist(felt: Array, manner: Manner, random: np.random.Generator) -> Array:
    """The hand hangs on the arm as on a damped spring, and trembles."""
    count = 2 * len(felt)  # Followed by its own reverse, the signal repeats with no jump.
    hertz = np.fft.rfftfreq(count, 1 / RATE)[:, None]
    spring = 1 / (1 - (hertz / WRIST_HZ) ** 2 + 2j * manner.habit("ringing") * hertz / WRIST_HZ)
    sprung = np.fft.irfft(np.fft.rfft(np.vstack([felt, felt[::-1]]), axis=0) * spring, axis=0)
    in_band = (hertz > TREMOR_HZ[0]) & (hertz < TREMOR_HZ[1])
    tremor = np.fft.irfft(np.fft.rfft(random.normal(size=(count, 3)), axis=0) * in_band, axis=0)
    return (sprung + manner.habit("tremor") * tremor / tremor.std())[: len(felt)]
