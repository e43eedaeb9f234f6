"""A Wii Remote through Linux's hid-wiimote driver, which gives it as up to three event devices.

The driver calibrates nothing and reports only what changes, so readings are held, and zeroed while the remote rests.
Some remotes, among them the Wii Remote Plus, have gyroscope axes that are reversed. Only their calibration data says
so, which the driver does not read, so the signs are checked against gravity.
"""

from collections import deque
from pathlib import Path

import numpy as np

from ball_motion.mass import GRAVITY
from ball_sensors.gyroscope_signs import GyroscopeSigns
from ball_sensors.samples import Sample

# The names that the driver gives to the parts.
KEYS = "Nintendo Wii Remote"
ACCELEROMETER = "Nintendo Wii Remote Accelerometer"
GYROSCOPE = "Nintendo Wii Remote Motion Plus"

KEY_CODES = (0x101, 0x102, 0x130, 0x131, 0x197, 0x19C, 105, 106, 103, 108, 0x13C)
"""In the order of `samples.BUTTONS`."""
COUNTS_PER_G = 104.0
COUNTS_PER_DEGREE_A_SECOND = 167.6

# From linux/input-event-codes.h. The y and z axes follow ABS_RX.
EV_SYN = 0
EV_KEY = 1
EV_ABS = 3
ABS_RX = 3

REST_SAMPLES = 50  # The remote rests if, over so many samples,
REST_COUNTS = 4  # the accelerometer varies by no more than this,
REST_DEGREES_A_SECOND = 4  # and the gyroscope by no more than this.
GAIN_RANGE = (0.8, 1.25)  # Calibration believes no remote to be further than this from COUNTS_PER_G.

NOT_FOUND = (
    "no Wii Remote; pair one over Bluetooth (press its red button), and it will be picked up. "
    "If it connects and drops, see ClassicBondedOnly in docs/sensors.md"
)
NOT_ALLOWED = "may not be read; run `sudo usermod -aG input $USER`, then log in again"


def find_remote(sysfs: Path = Path("/sys/class/input"), *, number: int = 0) -> dict[str, str]:
    """The event device of each part of a remote, counted from 0. It asks sysfs, which needs no permission."""
    remotes: dict[Path, dict[str, str]] = {}
    for event in sorted(sysfs.glob("event*")):
        try:
            name = (event / "device" / "name").read_text().strip()
        except OSError:
            continue  # Unplugged just now.
        if name in (KEYS, ACCELEROMETER, GYROSCOPE):
            remotes.setdefault((event / "device" / "device").resolve(), {})[name] = f"/dev/input/{event.name}"
    whole = [parts for parts in remotes.values() if ACCELEROMETER in parts]
    return whole[number] if number < len(whole) else {}


class Remote:
    """Takes the events of all parts. `buttons` and `sample` say how it is now."""

    def __init__(self) -> None:
        self.buttons = [0] * len(KEY_CODES)
        self._pending = {ACCELEROMETER: np.zeros(3), GYROSCOPE: np.zeros(3)}
        self._counts: dict[str, np.ndarray] = {}
        self._recent: deque[np.ndarray] = deque(maxlen=REST_SAMPLES)
        self._bias = np.zeros(3)
        self._counts_per_g = COUNTS_PER_G
        self._gyroscope = GyroscopeSigns()

    @property
    def reversed_axes(self) -> list[str]:
        """The axes, among roll, pitch and yaw, that the gyroscope was found to reverse. `sample` corrects them."""
        return [name for name, sign in zip(("roll", "pitch", "yaw"), self._gyroscope.signs) if sign < 0]

    def event(self, part: str, kind: int, code: int, value: int) -> None:
        if kind == EV_KEY and code in KEY_CODES:
            self.buttons[KEY_CODES.index(code)] = int(value > 0)
        elif kind == EV_ABS and part in self._pending and ABS_RX <= code < ABS_RX + 3:
            self._pending[part][code - ABS_RX] = value
        elif kind == EV_SYN and part in self._pending:
            self._counts[part] = self._pending[part].copy()

    def sample(self, time: float) -> Sample | None:
        if ACCELEROMETER not in self._counts:
            return None
        counts = self._counts[ACCELEROMETER]
        turning = self._counts.get(GYROSCOPE)
        self._recent.append(np.concatenate([counts, self._bias if turning is None else turning]))
        if len(self._recent) == REST_SAMPLES:
            self._calibrate(np.array(self._recent))
            self._recent.clear()
        left, back, up = counts * GRAVITY / self._counts_per_g
        acceleration = np.array([-back, left, up])
        if turning is None:
            return Sample(time, acceleration)
        about_up, about_back, about_left = np.radians((turning - self._bias) / COUNTS_PER_DEGREE_A_SECOND)
        rate = np.array([-about_back, about_left, about_up])
        self._gyroscope.observe(time, acceleration, rate)
        return Sample(time, acceleration, rate * self._gyroscope.signs)

    def _calibrate(self, recent: np.ndarray) -> None:
        """If rows of both sensors' counts show a rest, take the gyroscope's zero and the size of gravity from them."""
        spread = np.ptp(recent, axis=0)
        if spread[:3].max() > REST_COUNTS or spread[3:].max() > REST_DEGREES_A_SECOND * COUNTS_PER_DEGREE_A_SECOND:
            return
        mean = recent.mean(axis=0)
        self._bias = mean[3:]
        gravity_counts = np.linalg.norm(mean[:3])
        self._counts_per_g = float(np.clip(gravity_counts, GAIN_RANGE[0] * COUNTS_PER_G, GAIN_RANGE[1] * COUNTS_PER_G))
