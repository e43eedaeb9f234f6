"""The body on the floor: the pelvis travels, the feet are locked, and the legs reach from the one to the others."""

from math import acos, cos, exp, hypot, radians, sin, sqrt, tanh

import numpy as np

from ball_motion.following import plain
from ball_motion.following.foot import Foot
from ball_motion.following.plain import Numbers
from ball_motion.following.room import Pelvis
from ball_motion.following.travel import Travel
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDES, Skeleton
from ball_motion.take import Take

POSE_FPS = 60.0
EASY_REACH = 0.985
FULL_REACH = 0.998
"""Shares of a leg's length. A knee snaps as it straightens, so the reach between them is given up gradually."""
DEEPEST_CROUCH = 0.08
"""Metres that the pelvis may sink, so that a planted foot stays in reach."""
BEARING_LOOSENESS = 1.2
"""It does not sink for a foot that is this loose, and so is about to lift."""
SINKING_SECONDS = 0.03
RISING_SECONDS = 0.18
MOST_KNEE_BEND = radians(150)

_LEGS = [[INDEX[f"{side}_{part}"] for part in ("hip", "knee", "ankle", "toe")] for side in SIDES]
_ORIGINS = np.zeros((2, 3))


class Footing:
    """It keeps the state of the feet and the pelvis from one pose to the next."""

    def __init__(self, skeleton: Skeleton) -> None:
        self._skeleton = skeleton
        self._feet = [Foot(skeleton, side) for side in SIDES]
        self._travel: Travel | None = None
        self._crouch = 0.0
        self._thigh = skeleton.length("l_knee")
        self._shin = skeleton.length("l_ankle")

    @property
    def place(self) -> complex:
        return self._travel.place if self._travel else 0j

    @property
    def planted(self) -> Array:
        return np.array([foot.firmness for foot in self._feet])

    def step(self, dt: float, rotations: Array, pelvis: Pelvis | None) -> Take:
        """Return one frame from world `rotations` (2, joints, 4), now and a moment later, and any known `pelvis`."""
        positions = self._skeleton.positions(_ORIGINS, rotations).tolist()
        now, ahead = rotations.tolist()
        for foot, (_, _, ankle, toe) in zip(self._feet, _LEGS):
            foot.sense([positions[0][toe], positions[1][toe]], [now[ankle], ahead[ankle]])
        travel = self._travel = self._travel or Travel(-min(foot.sole for foot in self._feet))
        if pelvis:
            travel.follow_room(dt, pelvis, self._feet)
        else:
            travel.follow_feet(dt, self._feet)
        for foot, other in zip(self._feet, self._feet[::-1]):
            foot.judge(dt, travel.height, travel.climb, travel.velocity, other)
            foot.lock(dt, travel.place, travel.height)

        place = travel.place
        hips = [positions[0][leg[0]] for leg in _LEGS]
        lines: list[Numbers] = [
            (foot.ankle[0] - place.real - x, foot.ankle[1] - place.imag - y, foot.ankle[2] - travel.height - z)
            for foot, (x, y, z) in zip(self._feet, hips)
        ]
        self._sink(dt, lines)

        posed = rotations[:1].copy()
        for foot, (hip, _, ankle, toe), (x, y, z) in zip(self._feet, _LEGS, lines):
            bones = self._reach(now[hip], (x, y, z + self._crouch))
            toes = foot.toe_rotation(plain.multiply(plain.inverse(now[ankle]), now[toe]))
            posed[0, hip : toe + 1] = *bones, foot.rotation, toes
        root = np.array([[place.real, place.imag, travel.height - self._crouch]])
        return Take(self._skeleton, root, posed, POSE_FPS)

    def _sink(self, dt: float, lines: list[Numbers]) -> None:
        """`lines` run from each hip to where its ankle should be."""
        longest = (EASY_REACH + FULL_REACH) / 2 * (self._thigh + self._shin)
        needed = 0.0
        for foot, (x, y, z) in zip(self._feet, lines):
            bearing = foot.firmness * (1 - plain.ease(foot.looseness / BEARING_LOOSENESS))
            needed = max(needed, bearing * (-z - sqrt(max(longest**2 - x * x - y * y, 0))))
        change = min(needed, DEEPEST_CROUCH) - self._crouch
        self._crouch += change * (1 - exp(-dt / (SINKING_SECONDS if change > 0 else RISING_SECONDS)))

    def _reach(self, thigh: Numbers, line: Numbers) -> tuple[Numbers, Numbers]:
        """Return the bones' rotations that span a line: the knee bends about its hinge, and then the leg swings.

        A leg that falls short lifts its foot, so that the foot does not slide.
        """
        upper, lower = self._thigh, self._shin
        x, y, z = line
        distance = hypot(x, y, z)
        easy = EASY_REACH * (upper + lower)
        room = (FULL_REACH - EASY_REACH) * (upper + lower)
        span = distance if distance < easy else easy + room * tanh((distance - easy) / room)
        upright = plain.ease(-2 * z / max(distance, 1e-9) - 0.5)
        z -= upright * (z + sqrt(max(span**2 - x * x - y * y, 0)))

        bend = min(acos(max((span**2 - upper**2 - lower**2) / (2 * upper * lower), -1)), MOST_KNEE_BEND)
        shin = plain.multiply(thigh, plain.about_y(bend))
        spanned = plain.rotate(thigh, (-lower * sin(bend), 0, -upper - lower * cos(bend)))
        swing = plain.between(spanned, (x, y, z))
        return plain.multiply(swing, thigh), plain.multiply(swing, shin)
