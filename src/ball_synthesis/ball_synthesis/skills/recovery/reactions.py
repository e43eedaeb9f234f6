"""A database of reactions to pushes, searched by momentum and pose (Quan, sections 3.3 and 3.4)."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ball_motion import curves, feet, ik
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.mass import centre_of_mass
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, both
from ball_motion.take import Take, from_floor, on_floor
from ball_synthesis.skills.recovery.stepping import stagger

SPEEDS = (0.35, 0.7, 1.1, 1.6, 2.2)
DIRECTIONS = 12
ENTRY_FRAMES = (0, 3, 6)
MOMENTUM_WEIGHT = 1.5
"""Metres of pose that 1 m/s counts for."""
SHORTLIST = 40
STEP_METRES = 0.12
_COARSE = [0, INDEX["head"], *both("hand"), *both("ankle")]


def _seen_from_pelvis(pose: Take) -> Array:
    """Every joint, as the first frame's pelvis stands and faces: (frames, joints, 3)."""
    return rot.rotate(
        rot.about(rot.UP, -rot.heading(pose.rotations[0, 0])), pose.positions() - pose.root[0] * [1, 1, 0]
    )


def _velocities(take: Take) -> Array:
    return curves.rate_of(curves.smooth(on_floor(centre_of_mass(take.positions())), 0.03 * take.fps), take.fps)


def reactions_in(take: Take) -> list[Take]:
    """Each from the peak of a sudden movement out of stillness that ends in a step, until it is still again."""
    speed, toes, fps = abs(_velocities(take)), take.positions()[:, feet.TOES], round(take.fps)
    found = []
    for first, last in curves.runs(speed > 0.2):
        peak, end = (
            first + int(speed[first : min(last, first + fps // 2) + 1].argmax()),
            min(last + fps // 4, len(take) - 1),
        )
        sudden = first > fps // 3 and speed[first - fps // 3 : first - fps // 8].max() < 0.2 and speed[peak] > 0.45
        if sudden and end - peak > fps // 3 and rot.norm(toes[end] - toes[first]).max() > STEP_METRES:
            found.append(take[max(peak - fps // 10, first) : end])
    return found


class Reactions:
    """The generated ones, and any that are found in `takes` at 60 fps, with their mirrors."""

    def __init__(self, takes: Sequence[Take] = ()) -> None:
        real = [reaction for take in takes for reaction in reactions_in(take)]
        if takes and not real:
            raise BallError(f"{takes[0].name}: it holds no reaction: a sudden step out of stillness; use other takes")
        self._real = real + [reaction.mirrored() for reaction in real]

    @cached_property
    def takes(self) -> list[Take]:
        ways = np.exp(1j * np.linspace(0, np.pi, DIRECTIONS // 2 + 1))
        left = [stagger(speed * way, 0) for speed in SPEEDS for way in ways]
        return self._real + left + [take.mirrored() for take in left]

    @cached_property
    def _entries(self) -> tuple[Array, Array, Array, Array]:
        """Which take and frame, the velocity there as x + iy, the joints, and a cost that favours what is real."""
        where = np.array([(number, frame) for number in range(len(self.takes)) for frame in ENTRY_FRAMES])
        poses = [self.takes[number][frame : frame + 8] for number, frame in where]
        velocities = np.array(
            [_velocities(pose)[1] * np.exp(-1j * rot.heading(pose.rotations[0, 0])) for pose in poses]
        )
        joints = np.array([_seen_from_pelvis(pose[:1])[0] / pose.skeleton.scale for pose in poses])
        return where, velocities, joints, 0.15 * (where[:, 0] >= len(self._real))

    def search(self, pose: Take, velocity: complex, *, exhaustive: bool = False) -> int:
        """The best entry for a pose that moves at x + iy in the world: by six joints first, and then by all."""
        _, velocities, joints, bias = self._entries
        own, moving = (
            _seen_from_pelvis(pose)[0] / pose.skeleton.scale,
            velocity * np.exp(-1j * rot.heading(pose.rotations[0, 0])),
        )
        costs, kept = (MOMENTUM_WEIGHT * abs(velocities - moving)) ** 2 + bias, np.arange(len(joints))
        if not exhaustive:
            coarse = ((joints[:, _COARSE] - own[_COARSE]) ** 2).sum(axis=(1, 2)) * len(JOINTS) / len(_COARSE)
            kept = np.argpartition(costs + coarse / 2, SHORTLIST)[:SHORTLIST]
        return int(kept[(costs[kept] + ((joints[kept] - own) ** 2).sum(axis=(1, 2))).argmin()])

    def bent(self, pose: Take, velocity: complex) -> Take:
        """The best reaction where the pose stands, with its travel turned and scaled to the push."""
        entry = self.search(pose, velocity)
        number, frame = self._entries[0][entry]
        take = self.takes[number][frame:]
        take = Take(
            pose.skeleton,
            take.root * pose.skeleton.scale / take.skeleton.scale,
            take.rotations.copy(),
            take.fps,
            take.name,
        )
        heading = float(rot.heading(pose.rotations[0, 0]))
        turn = heading - float(rot.heading(take.rotations[0, 0]))
        take = take.placed(turn, complex(on_floor(pose.root[0]) - on_floor(take.root[0]) * np.exp(1j * turn)))
        ratio = velocity * np.exp(-1j * heading) / self._entries[1][entry]
        ratio = np.clip(abs(ratio), 0.6, 1.5) * np.exp(1j * np.clip(np.angle(ratio), -0.6, 0.6))
        ankles = take.positions()[:, feet.ANKLES]
        take.root[:] += from_floor(on_floor(take.root - take.root[0]) * (ratio - 1))
        ankles += from_floor(on_floor(ankles - ankles[0]) * (ratio - 1))
        ik.reach_legs(take, ankles - take.positions()[:, both("hip")])
        return take
