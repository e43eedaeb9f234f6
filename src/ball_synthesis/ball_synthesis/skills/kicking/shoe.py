"""Bringing a shoe to the ball, at the angle and speed that a strike needs, and keeping it off the ball otherwise."""

from dataclasses import dataclass

import numpy as np

from ball_character.state import FPS
from ball_motion import curves, feet
from ball_motion import rotations as rot
from ball_motion.body import SHOE_RADIUS, part_of
from ball_motion.rotations import Array
from ball_motion.skeleton import TOE_HEIGHT, Skeleton
from ball_physics.balls import FOOTBALL, Contact

MIDDLE = np.array([0.1, 0.0, -0.04])
TIP = np.array([0.17, 0.0, -0.048])
HEEL = np.array([-0.03, 0.0, -0.042])
"""Points on the shoe's axis, in the ankle's frame of the standard body."""
TOWARD_TOES = 0.03
"""Metres. A ball that is to rise is played this much further forward, where the shin is not in its way."""
TOUCHING_DISTANCE = FOOTBALL.radius + SHOE_RADIUS
DISTANCES = np.arange(0.1, 0.3, 0.001)
"""Metres from a point of the shoe at which a touching ball's centre is looked for."""
LOWEST_AXIS = 0.032
"""Metres. A shoe whose axis is any lower is in the floor."""
ROLLS = np.radians(sorted(range(-60, 61, 3), key=abs))
"""A shoe that would dig in is turned about the strike's normal, by the least of these that clears the floor."""
PUSHES = 5
HARMLESS_DEPTH = 0.008
"""A shoe is pushed out of the ball up to that many times, until it is in by less than these metres."""
SPEED_REACH_FRAMES = 13
"""A change of the foot's speed at the contact is spread over this long on each side."""


@dataclass(frozen=True, eq=False)
class FootTrack:
    """By frame: the `toes` (frames, 3), as the joint's position, and the ankle's `rotations` (frames, 4)."""

    toes: Array
    rotations: Array
    skeleton: Skeleton

    def point(self, offset: Array) -> Array:
        """A point that is given in the ankle's frame, in the world: (frames, 3)."""
        return self.toes + rot.rotate(self.rotations, offset - self.skeleton.offsets[feet.TOES[0]])

    def __getitem__(self, frames: slice) -> "FootTrack":
        """It shares its arrays."""
        return FootTrack(self.toes[frames], self.rotations[frames], self.skeleton)


def meet(swing: FootTrack, frame: int, strike: Contact, *, with_tip: bool) -> None:
    """Edit a foot's swing in place, all but its ends, so that it makes a strike at a frame.

    The shoe then touches the ball along the strike's normal, and moves at its `limb_velocity`. The tip is round, so it
    can touch at any angle. Otherwise the middle of the shoe plays, and is turned square to the normal.
    """
    frames = np.arange(len(swing.toes))
    last = frames[-1]
    spot = TIP if with_tip else MIDDLE + rot.FORWARD * TOWARD_TOES * np.clip(2 * strike.normal[2], 0, 1)
    spot = spot * swing.skeleton.scale
    share = curves.bump(frames, 0, frame, last)[:, None]
    path = swing.point(spot)
    if not with_tip:
        turn = rot.to_rotvec(_squared_up(swing.rotations[frame], strike, spot, swing.skeleton.scale))
        swing.rotations[:] = rot.multiply(rot.from_rotvec(turn * share), swing.rotations)

    normal = rot.unrotate(swing.rotations[frame], strike.normal)
    wanted = strike.centre - strike.normal * _distance_to_ball(swing.skeleton, spot, normal)
    path += (wanted - path[frame]) * share
    reach = np.where(frames < frame, min(frame, SPEED_REACH_FRAMES), min(last - frame, SPEED_REACH_FRAMES))
    push = curves.push((frames - frame) / reach, 1.0) * reach
    lacking = strike.limb_velocity / FPS - (path[frame + 1] - path[frame - 1]) / 2
    path += np.outer(push, lacking) / ((push[frame + 1] - push[frame - 1]) / 2)
    swing.toes[:] += path - swing.point(spot)
    keep_above_floor(swing)


def keep_off_ball(swing: FootTrack, frame: int, balls: Array) -> None:
    """Push a swing, in place, out of a ball at `balls` (frames, 3). Its ends and its contact at a frame stay."""
    frames = np.arange(len(balls))
    freedom = curves.ease(np.minimum(np.minimum(frames, frames[-1] - frames), abs(frames - frame)) / 2)[:, None]
    spots = np.linspace(HEEL, TIP, 5) * swing.skeleton.scale
    for _ in range(PUSHES):
        offsets = np.stack([swing.point(spot) for spot in spots], axis=1) - balls[:, None]
        nearest = offsets[frames, rot.norm(offsets).argmin(axis=1)]
        depths = np.maximum(TOUCHING_DISTANCE - rot.norm(nearest), 0)
        if depths.max() < HARMLESS_DEPTH:
            return
        swing.toes[:] += curves.smooth(rot.unit(nearest * [1, 1, 0]) * depths[:, None], 1.2) * freedom


def keep_above_floor(track: FootTrack) -> None:
    """Lift a foot, in place, wherever its toe or heel is lower than when it stands."""
    heel = track.point(HEEL * track.skeleton.scale)[:, 2] - track.skeleton.ankle_height - HEEL[2] * track.skeleton.scale
    depth = np.maximum(np.maximum(TOE_HEIGHT - track.toes[:, 2], -heel), 0)
    track.toes[:, 2] += depth


def _squared_up(rotation: Array, strike: Contact, spot: Array, scale: float) -> Array:
    """The turn that lays a shoe's axis square to a strike's normal, and clear of the floor."""
    axis = rot.rotate(rotation, rot.FORWARD)
    turns = rot.multiply(rot.about(strike.normal, ROLLS), rot.between(axis, rot.reject(axis, strike.normal)))
    ends = rot.rotate(rot.multiply(turns, rotation)[:, None], np.array([TIP, HEEL]) * scale - spot)
    heights = strike.centre[2] - strike.normal[2] * TOUCHING_DISTANCE + ends[..., 2].min(axis=1)
    return turns[np.minimum(heights, LOWEST_AXIS).argmax()]


def _distance_to_ball(skeleton: Skeleton, spot: Array, normal: Array) -> float:
    """From a spot inside the shoe, along a normal in the ankle's frame, to the centre of a ball that just touches."""
    shoe = part_of(skeleton, (feet.ANKLES[0], feet.TOES[0]))
    axes = shoe.ends + (shoe.joints == feet.TOES[0])[:, None, None] * skeleton.offsets[feet.TOES[0]]
    gaps = shoe.gaps(axes, spot + np.outer(DISTANCES, normal))[0].min(axis=1)
    return float(np.interp(FOOTBALL.radius, gaps, DISTANCES))
