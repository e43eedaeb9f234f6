"""A robot's foot, pinned to the floor while the avatar's is down. It uses only the past, so it works live."""

from math import atan2, cos, exp, hypot, remainder, sin, tau

import numpy as np

from ball_motion.rotations import Array

DOWN_HEIGHT, UP_HEIGHT = 0.035, 0.055
DOWN_SPEED, UP_SPEED = 0.55, 0.8
FLAT = 0.25
"""Radians of pitch within which a planted foot lies flat."""
PIVOT = 0.5
WIDEST_GAP = 0.14
CLEARANCE = 0.022


class Footprint:
    """`sole` (4, 3) has its corners, heels first, in a frame at the ball of the foot with x forward and z up."""

    def __init__(self, sole: Array) -> None:
        self.sole, self.planted, self._hold, self._yaw = sole, False, 0.0, 0.0
        self._print, self._gap = np.zeros(3), np.zeros(3)
        self._last: Array | None = None

    def target(self, seconds: float, place: Array, turn: Array, height: float, speed: float) -> tuple[Array, Array]:
        """From where the foot would be, and the height and speed of the avatar's: its place, and its turn (3, 3)."""
        yaw, pitch = atan2(-turn[0, 1], turn[1, 1]), atan2(-turn[2, 0], turn[2, 2])
        was, first = self.planted, self._last is None
        self.planted = (
            height < (UP_HEIGHT if was else DOWN_HEIGHT)
            and speed < (UP_SPEED if was else DOWN_SPEED)
            and turn[2, 2] > 0.1
        )
        if was and hypot(*self._gap[:2]) > WIDEST_GAP:  # Dragged too far: lift it, and catch up.
            self.planted, self._hold = False, min(self._hold, 0.99)
        elif not was and self._hold > 0.3 and not first:
            self.planted = False
        self._hold = (
            1.0 if first and self.planted else min(max(self._hold + seconds / (0.05 if self.planted else -0.12), 0), 1)
        )
        if self.planted and not was:
            self._yaw = yaw
        if self.planted:
            twist = remainder(yaw - self._yaw, tau)
            self._yaw += twist - min(max(twist, -PIVOT), PIVOT)
        tilt = pitch - min(max(pitch, -FLAT), FLAT)
        c, s, cp, sp = cos(self._yaw), sin(self._yaw), cos(tilt), sin(tilt)
        flat = np.array([[c, -s, 0], [s, c, 0], [0, 0, 1]])
        rolled = flat @ np.array([[cp, 0, sp], [0, 1, 0], [-sp, 0, cp]])
        if self._hold == 1:
            turn = rolled
        elif self._hold:
            left, _, right = np.linalg.svd(turn + (rolled - turn) * self._hold)
            turn = left @ right
        if self.planted:
            edge = self.sole[2 if tilt >= 0 else 0] * [1, 0, 1]  # It rolls about its toes or its heel.
            rolling = flat @ edge - turn @ edge
            if not was:
                self._print = ((place if self._last is None else (self._last + place + self._gap) / 2) - rolling) * [
                    1,
                    1,
                    0,
                ]
            placed = self._print + rolling
            self._gap = (placed - place) * [1, 1, 0]
        else:
            self._gap = self._gap * exp(-seconds / 0.09)
            placed = place + self._gap
        lift = (
            CLEARANCE
            * (1 - self._hold)
            * min((speed + hypot(*self._gap[:2]) / 0.09) / DOWN_SPEED, 1)
            * (not self.planted)
        )
        lowest = lift - (self.sole @ turn[2]).min()
        placed[2] = lowest + max(place[2] - lowest, 0) * (1 - self._hold)
        self._last = placed
        return placed, turn
