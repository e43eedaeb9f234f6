"""Falling in simulation as a person does: the legs fold, the hands go out to the floor, and the head keeps off it."""

import numpy as np

from ball_motion import curves
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDE_SIGN, SIDES
from ball_physics.anatomy import HINGES, RANGES, SHARES, USUAL_KG, kind_of
from ball_physics.articulated import STEP, ArticulatedBody

# Degrees about y, for each kind of part. A falling body's shoulders aim at the floor instead.
FALLING_FORWARD = {"neck": -30, "elbow": -35, "hip": -45, "knee": 60, "ankle": 30}
FALLING_BACKWARD = {"spine": 28, "chest": 22, "neck": 30, "elbow": -30, "hip": -75, "knee": 85, "ankle": 10}
LYING_FORWARD = {"spine": -5, "neck": -20, "shoulder": -20, "elbow": -120, "hip": -8, "knee": 20, "ankle": 30}
LYING_BACKWARD = {"spine": 10, "chest": 10, "neck": 20, "shoulder": 12, "elbow": -40, "hip": -40, "knee": 75}
GAINS = {
    "spine": (300, 25),
    "chest": (300, 22),
    "neck": (50, 4),
    "shoulder": (70, 7),
    "elbow": (55, 7),
    "hip": (140, 20),
    "knee": (70, 14),
    "ankle": (30, 4),
}
"""N m/rad and N m s/rad, at USUAL_KG. They are too weak to hold the body up, and take the speed out of its fall."""
REACH_AHEAD = 0.7
REACH_ASIDE = 0.35
"""The arms point this far along the fall, and this far outward, for each metre down."""
LYING_SPREAD = np.radians(35)
"""Of the arms from the sides."""
REFLEX_SECONDS = 0.15
"""The time in which the body goes over from the pose that it was placed in."""
DOWN_HEIGHT = 0.4
"""Metres. A body whose centre of mass is lower has landed."""
HOLDING_SECONDS = 0.25
SINKING_SECONDS = 0.5
"""It holds itself up for the first of these, and lets itself down in the second."""
_KINDS = [kind_of(part) for part, _ in HINGES]


def _angles(degrees: dict[str, int]) -> Array:
    return np.radians([degrees.get(kind, 0) if axis == "y" else 0 for kind, (_, axis) in zip(_KINDS, HINGES)])


_FALLING = np.array([_angles(FALLING_BACKWARD), _angles(FALLING_FORWARD)])
_LYING = np.array([_angles(LYING_BACKWARD), _angles(LYING_FORWARD)])


class Bracer:
    """Leads a body that has been placed through a fall.

    `forwardness` is 1 while it falls on its front and 0 on its back. `down_seconds` is how long it has been down.
    """

    def __init__(self, body: ArticulatedBody) -> None:
        self.body = body
        self.forwardness = 0.5
        self.down_seconds = 0.0
        self._placed_angles = body.angles.copy()
        self._gains = np.array([GAINS[kind] for kind in _KINDS]).T * body.kilograms / USUAL_KG

    def advance(self, seconds: float) -> None:
        """Simulate for a time that is short enough for one aim, such as a frame."""
        body = self.body
        centres, velocities = body.parts()
        is_down = SHARES @ centres[:, 2] < DOWN_HEIGHT * body.skeleton.scale
        self.down_seconds += seconds if is_down or self.down_seconds else 0.0
        wanted = self._aim(SHARES @ velocities)
        wanted += (self._placed_angles - wanted) * (1 - curves.ease(body.time / REFLEX_SECONDS))
        for _ in range(round(seconds / STEP)):
            body.step(wanted, *self._gains)

    def _aim(self, velocity: Array) -> Array:
        """Return the hinges' wanted angles, for a body whose centre of mass has a velocity in the world."""
        along = velocity * [1, 1, 0] / max(float(rot.norm(velocity[:2])), 1.0)
        chest_to_world = self.body.pose().rotations[0, INDEX["chest"]]
        toward_floor = rot.unrotate(chest_to_world, rot.unit(REACH_AHEAD * along - rot.UP))
        self.forwardness = float(curves.ease(0.5 + 1.5 * toward_floor[0]))

        shares = np.array([1 - self.forwardness, self.forwardness])
        falling = shares @ _FALLING
        lying = shares @ _LYING
        for side in SIDES:
            pitch, spread = (HINGES.index((f"{side}_shoulder", axis)) for axis in "yx")
            arm = rot.unit(toward_floor + rot.LEFT * SIDE_SIGN[side] * REACH_ASIDE)
            falling[pitch] = -np.arctan2(arm[0], max(-arm[2], 0.0))  # It goes no higher than the shoulder.
            falling[spread] = np.arcsin(arm[1])
            lying[spread] = SIDE_SIGN[side] * LYING_SPREAD
        sunk = curves.ease((self.down_seconds - HOLDING_SECONDS) / SINKING_SECONDS)
        return (falling + (lying - falling) * sunk).clip(*RANGES)
