"""What the pad's pages send: their fingers at each moment, and which page has the avatar."""

from typing import Any

import numpy as np

from ball_motion.fingers import HANDLES, Finger

MOST_SAMPLES = 32
MOST_FINGERS = 16
SILENCE = 1.0
"""Seconds after which a page that has gone quiet no longer has the avatar."""
LATEST_SAMPLE = 0.7
"""Seconds. A message that seems this much later than the quickest one shows that the page's clock has slipped."""

Sample = tuple[float, list[Finger]]
"""A second, and the fingers that are down at it."""


def read_samples(sent: Any) -> list[Sample]:
    """Return the samples that a page sent, on its clock. Bad ones raise ValueError, TypeError or KeyError."""
    samples = [
        (float(sample["time"]) / 1e3, [_finger_of(finger) for finger in sample["fingers"][:MOST_FINGERS]])
        for sample in sent[-MOST_SAMPLES:]
    ]
    if not samples or not np.isfinite([time for time, _ in samples]).all():
        raise ValueError("the samples have no times")
    return samples


def _finger_of(sent: Any) -> Finger:
    ray = np.array([sent["origin"], sent["direction"]], dtype=float).reshape(2, 3)
    if not np.isfinite(ray).all():
        raise ValueError("a ray is not finite")
    joint = HANDLES[HANDLES.index(sent["joint"])]
    return Finger(int(sent["id"]) % 2**31, joint, ray[0], ray[1], bool(sent["pinned"]))


class Turns:
    """Any page may watch. The first to touch has the avatar until it lets go. Times are in seconds."""

    def __init__(self) -> None:
        self._holder: object = None
        self._heard = 0.0
        self._lead = 0.0
        """Of our clock over the holder's."""
        self._last_time = 0.0

    def is_anothers(self, page: object, now: float) -> bool:
        return self._holder not in (None, page) and now - self._heard <= SILENCE

    def take(self, page: object, samples: list[Sample], now: float) -> list[Sample]:
        """Return the samples that count, on our clock.

        They keep the page's spacing, so a stalled network makes no drag quick.
        """
        is_touching = any(fingers for _, fingers in samples)
        if self.is_anothers(page, now) or not (is_touching or page == self._holder):
            return []
        last_time, last_fingers = samples[-1]
        lead = now - last_time
        is_steady = page == self._holder and lead - self._lead < LATEST_SAMPLE
        self._lead = min(self._lead, lead) if is_steady else lead
        self._holder = page if last_fingers else None
        self._heard = now

        taken = []
        for time, fingers in samples:
            if time > last_time - SILENCE:  # What was drawn before an outage must not play after it.
                self._last_time = min(max(time + self._lead, self._last_time), now)
                taken.append((self._last_time, fingers))
        return taken
