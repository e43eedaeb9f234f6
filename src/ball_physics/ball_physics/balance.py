"""Standing up to a push in simulation (Liang, Wang, Geng and Multon, section 5.2)."""

import numpy as np

from ball_motion import rotations as rot
from ball_motion.mass import GRAVITY
from ball_motion.rotations import Array
from ball_motion.take import on_floor
from ball_physics.anatomy import HINGES, RANGES, SHARES
from ball_physics.articulated import STEP, ArticulatedBody

PASSIVE_SECONDS = (0.1, 0.25)
"""A surprise is answered later the harder it is."""
PASSIVE_RATES = {"spine": 17.7, "chest": 19.9, "neck": 9.0, "shoulder": 4.0, "elbow": 3.0}
ACTIVE_RATES = {"spine": 25.7, "chest": 29.7, "neck": 18.0, "shoulder": 11.0, "elbow": 11.0}
"""rad/s of each part's spring."""
LEG_GAINS = {"hip": (4770.0, 42.0), "knee": (5730.0, 108.0), "ankle": (2800.0, 209.0)}
"""N m/rad and N m s/rad, for 65 kg. The legs carry the body, and so stay firm throughout."""
OFFSET_GAINS = {"ankle": (0.69, 1.88), "hip": (-0.22, -1.28), "spine": (0.4, 1.27), "shoulder": (-2.23, 6.55)}
"""Radians about x and y for each metre by which the capture point is off. The ankles press against the error, and the
rest swing with it, which pushes the feet the other way."""
_KINDS = [part.rpartition("_")[2] for part, _ in HINGES]


def support(corners: Array) -> Array:
    """The outline, as x + iy and anticlockwise, of those sole corners (..., 3) that are on the floor."""
    points = corners.reshape(-1, 3)
    down = sorted(
        set(on_floor(points[points[:, 2] < max(points[:, 2].min(), 0) + 0.03]).tolist()), key=lambda p: (p.real, p.imag)
    )
    outline: list[complex] = []
    for half in (down, down[::-1]):
        start = len(outline)
        for point in half:
            while (
                len(outline) > start + 1 and ((outline[-1] - outline[-2]).conjugate() * (point - outline[-2])).imag <= 0
            ):
                outline.pop()
            outline.append(point)
        outline.pop()
    return np.array(outline or down)


def room(outline: Array, place: complex, direction: complex) -> float:
    """Metres from a place to the outline's edge in a unit direction; negative from outside it."""
    normals = -1j * (np.roll(outline, -1) - outline)
    facing, inside = (normals.conj() * direction).real, (normals.conj() * (outline - place)).real
    if len(outline) < 3 or inside.min() < 0:
        return -float(abs(outline - place).min())
    return float((inside[facing > 1e-9] / facing[facing > 1e-9]).min())


class Balancer:
    """Keeps a body in the pose that it was placed in, with its weight over the middle of its feet."""

    def __init__(self, body: ArticulatedBody) -> None:
        self.body, self._passive_until, self._steps = body, 0.0, 0
        pose, size = body.pose(), body.kilograms / 65
        self._held, self._offsets = body.angles.copy(), np.zeros(len(HINGES))
        self.middle = body.corners(pose).mean(axis=(0, 1))
        self._axes = rot.to_matrix(pose.rotations[0, [0]])[0, :, :2].T
        self.centre, self.velocity = (SHARES @ rows for rows in body.parts())
        self._start, self._drift = self.centre.copy(), np.zeros(3)
        rates = np.array([[table.get(kind, 0) for kind in _KINDS] for table in (PASSIVE_RATES, ACTIVE_RATES)])
        about = np.array([[axis == own for own in "xy"] for _, axis in HINGES])
        self._offset_gains = np.array([OFFSET_GAINS.get(kind, (0, 0)) for kind in _KINDS]) * about
        legs = np.array([LEG_GAINS.get(kind, (0, 0)) for kind in _KINDS]).T * size
        # Equation 8, with its damping's sign put right.
        self._gains = [
            (body.inertias * rate**2 + legs[0], body.inertias * rate * damping + legs[1])
            for rate, damping in zip(rates, (1.0, 1.8))
        ]

    @property
    def passive(self) -> bool:
        return self.body.time < self._passive_until

    @property
    def capture_point(self) -> Array:
        return self.centre + self.velocity * np.sqrt(max(self.centre[2], 0.1) / GRAVITY)

    def push(self, joint: str, impulse: Array) -> None:
        self.body.strike(joint, impulse)
        self._passive_until = self.body.time + float(np.interp(rot.norm(impulse), (20, 150), PASSIVE_SECONDS))

    def advance(self, until: float, *, limp: bool = False) -> None:
        """To a time since the body was placed. A `limp` body is a rag doll with a little tone."""
        body = self.body
        while body.time < until - STEP / 2:
            if self._steps % 4 == 0:
                self.centre, self.velocity = (SHARES @ rows for rows in body.parts())
                goal = self.middle + (self._start - self.middle) * np.exp(-body.time / 0.7)
                off = (self.capture_point - goal) * [1, 1, 0]
                self._drift = (self._drift + 4 * STEP * 0.8 * off).clip(-0.06, 0.06)
                # Equation 9. Leaning the legs against the error presses the edge of the feet that is under it.
                self._offsets = (
                    self._offset_gains @ (self._axes @ rot.cross(rot.UP, off + self._drift)) * (not self.passive)
                )
            self._steps += 1
            if limp:
                body.step(self._held, np.minimum(4 * body.inertias, 6), np.clip(3 * body.inertias, 0.15, 4))
            else:
                body.step((self._held + self._offsets).clip(*RANGES), *self._gains[not self.passive])
