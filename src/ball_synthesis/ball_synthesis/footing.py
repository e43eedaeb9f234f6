"""Foot slide removal for any motion, travelling or not.

The ball of a planted foot stays where it landed, and the foot may pivot on it. Whatever gap that opens
to the animation is closed during the next swing. If the gap grows too wide first, the foot takes a step.
"""

import numpy as np

from ball_motion import curves, feet, ik
from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.skeleton import both
from ball_motion.take import Take, from_floor, on_floor

CATCH_UP_PER_SECOND = 13.0
WIDEST_GAP = 0.17
STEP_SECONDS = 0.33
SWING_CLEARANCE = 0.035
EASE_IN_FRAMES = 5


def plant_feet(take: Take, planted: Array, *, continues: bool = False) -> None:
    """Edit a take in place. `planted` (frames, 2) gains any steps taken.

    A take that `continues` other motion keeps its first frame.
    """
    positions = take.positions()
    toes = on_floor(positions[:, feet.TOES])
    tracks = np.stack([_track(toes[:, foot], planted, foot, take.fps) for foot in (0, 1)], axis=1)
    heights = feet.sole_heights(take, positions)
    clearance = SWING_CLEARANCE * curves.ease(curves.smooth(abs(curves.rate_of(tracks, take.fps)), 1.5) / 0.5)
    wanted = np.maximum(np.maximum(heights, clearance) * (1 - planted), np.minimum(heights, 0.1) - 0.05)
    shifts = from_floor(tracks - toes)
    shifts[..., 2] = curves.smooth(wanted - heights, 1.0)
    shifts[..., 2] = np.maximum(shifts[..., 2], -heights)
    ease_in = curves.ease(np.arange(len(take)) / EASE_IN_FRAMES + (not continues))
    shifts *= ease_in[:, None, None]
    ankles, hips = positions[:, feet.ANKLES], positions[:, both("hip")]
    crouch = _crouch(take, ankles - hips, ankles + shifts - hips) * ease_in
    take.root[:, 2] -= crouch
    ik.reach_legs(take, ankles + shifts - hips + crouch[:, None, None] * rot.UP)
    feet.bend_toes(take, positions[:, feet.TOES, 2] + shifts[..., 2])


def _track(animated: Array, planted: Array, foot: int, fps: float) -> Array:
    path, firm, other = animated.tolist(), planted[:, foot].tolist(), planted[:, 1 - foot].tolist()
    length = round(STEP_SECONDS * fps)
    track = [path[0]]
    for frame in range(1, len(path)):
        gap, ahead = path[frame - 1] - track[-1], slice(frame, frame + length)
        if abs(gap) > WIDEST_GAP and frame + length <= len(path) and min(firm[ahead] + other[ahead][3:-3]) > 0.9:
            firm[ahead] = (1 - curves.ease(1.6 * np.sin(np.linspace(0, np.pi, length)))).tolist()
        free = 1 - firm[frame]
        track.append(track[-1] + free * (path[frame] - path[frame - 1] + free * gap * CATCH_UP_PER_SECOND / fps))
    planted[:, foot] = firm
    return np.array(track)


def _crouch(take: Take, legs: Array, wanted: Array) -> Array:
    """How far the pelvis must sink for legs (frames, 2, 3) to reach, without straightening more than they did."""
    longest = np.maximum(rot.norm(legs), ik.EASY_REACH * take.skeleton.leg_length)
    upright = np.sqrt(np.maximum(longest**2 - rot.dot(wanted[..., :2], wanted[..., :2]), 0))
    needed = np.clip(np.where(wanted[..., 2] < -0.4 * longest, -wanted[..., 2] - upright, 0).max(axis=1), 0, 0.15)
    widened = needed[np.clip(np.arange(len(needed))[:, None] + np.arange(-4, 5), 0, len(needed) - 1)].max(axis=1)
    return curves.smooth(widened, 2.5)
