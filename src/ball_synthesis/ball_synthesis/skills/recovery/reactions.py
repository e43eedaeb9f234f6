"""A database of captured reactions to pushes, searched by momentum and pose (Quan, sections 3.3 and 3.4)."""

from cmath import exp, phase, rect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ball_motion import curves, feet, ik
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.mass import centre_of_mass
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, both
from ball_motion.take import Take, from_floor, on_floor

ENTRY_FRAMES = (0, 3, 6)
MOMENTUM_WEIGHT = 1.5
"""Metres of pose that 1 m/s counts for."""
WORST_FIT = 0.8
"""Square metres of momentum and pose together. A reaction that is further from the pushed body is not played."""
WIDEST_STAND = 0.3
LUNGE_WEIGHT = 1.5
"""Metres between the ankles, and the metres of pose that each further one counts for."""
SHORTLIST = 40
SCALE_RANGE = (0.6, 1.5)
WIDEST_BEND = 0.6
"""How far a reaction's travel may be scaled, and turned in radians, to fit a push."""

STILL_SPEED = 0.2
SUDDEN_SPEED = 0.45
STEP_METRES = 0.12
_COARSE = [0, INDEX["head"], *both("hand"), *both("ankle")]


@dataclass(frozen=True, eq=False)
class _Entries:
    """Each is one of the `frames` of a take, by `numbers`. Velocity (x + iy) and joints are in the pelvis's frame.

    `costs` count against a reaction that ends with its feet far apart, in a lunge.
    """

    numbers: Array
    frames: Array
    velocities: Array
    joints: Array
    costs: Array


def reactions_in(take: Take) -> list[Take]:
    """Each from the peak of a sudden movement out of stillness that ends in a step, until it is still again."""
    speeds = abs(_velocities(take))
    toes = take.positions()[:, feet.TOES]
    second = round(take.fps)
    found = []
    for first, last in curves.runs(speeds > STILL_SPEED):
        peak = first + int(speeds[first : min(last, first + second // 2) + 1].argmax())
        end = min(last + second // 4, len(take) - 1)
        was_still = first > second // 3 and speeds[first - second // 3 : first - second // 8].max() < STILL_SPEED
        steps = end - peak > second // 3 and rot.norm(toes[end] - toes[first]).max() > STEP_METRES
        if was_still and speeds[peak] > SUDDEN_SPEED and steps:
            found.append(take[max(peak - second // 10, first) : end])
    return found


class Reactions:
    """Those that are found in `takes` at 60 fps, with their mirrors."""

    def __init__(self, takes: Sequence[Take] = ()) -> None:
        captured = [reaction for take in takes for reaction in reactions_in(take)]
        if takes and not captured:
            raise BallError(f"{takes[0].name}: it holds no reaction: a sudden step out of stillness; use other takes")
        self.takes = captured + [reaction.mirrored() for reaction in captured]

    def search(self, pose: Take, velocity: complex, *, exhaustive: bool = False) -> int:
        """The best entry for a pose that moves at x + iy in the world: by six joints first, and then by all."""
        entries = self._entries
        joints = _seen_from_pelvis(pose)
        costs = self._momentum_costs(pose, velocity) + entries.costs
        if exhaustive or len(costs) <= SHORTLIST:
            kept = np.arange(len(costs))
        else:
            coarse = ((entries.joints[:, _COARSE] - joints[_COARSE]) ** 2).sum(axis=(1, 2)) * len(JOINTS) / len(_COARSE)
            kept = np.argpartition(costs + coarse / 2, SHORTLIST)[:SHORTLIST]
        fine = ((entries.joints[kept] - joints) ** 2).sum(axis=(1, 2))
        return int(kept[(costs[kept] + fine).argmin()])

    def bent(self, pose: Take, velocity: complex) -> Take | None:
        """The best reaction where the pose stands, with its travel turned and scaled to the push. None if none fits."""
        if not self.takes:
            return None
        entries = self._entries
        entry = self.search(pose, velocity)
        pose_cost = ((entries.joints[entry] - _seen_from_pelvis(pose)) ** 2).sum()
        if self._momentum_costs(pose, velocity)[entry] + pose_cost > WORST_FIT:
            return None
        take = _in_place_of(pose, self.takes[entries.numbers[entry]][entries.frames[entry] :])
        wanted = velocity * exp(-1j * _heading(pose)) / entries.velocities[entry]
        ratio = rect(np.clip(abs(wanted), *SCALE_RANGE), np.clip(phase(wanted), -WIDEST_BEND, WIDEST_BEND))

        ankles = take.positions()[:, feet.ANKLES]
        ankles += from_floor(on_floor(ankles - ankles[0]) * (ratio - 1))
        take.root[:] += from_floor(on_floor(take.root - take.root[0]) * (ratio - 1))
        ik.reach_legs(take, ankles - take.positions()[:, both("hip")])
        return take

    def _momentum_costs(self, pose: Take, velocity: complex) -> Array:
        return (MOMENTUM_WEIGHT * abs(self._entries.velocities - velocity * exp(-1j * _heading(pose)))) ** 2

    @cached_property
    def _entries(self) -> _Entries:
        numbers = np.repeat(np.arange(len(self.takes)), len(ENTRY_FRAMES))
        frames = np.tile(ENTRY_FRAMES, len(self.takes))
        starts = [self.takes[number][frame : frame + 8] for number, frame in zip(numbers, frames)]
        velocities = np.array([_velocities(start)[1] * exp(-1j * _heading(start)) for start in starts])
        joints = np.array([_seen_from_pelvis(start) for start in starts])
        ankles = np.array([take[-1:].positions()[0, feet.ANKLES] for take in self.takes])
        lunges = np.maximum(rot.norm(ankles[:, 0] - ankles[:, 1]) - WIDEST_STAND, 0)
        return _Entries(numbers, frames, velocities, joints, (LUNGE_WEIGHT * lunges[numbers]) ** 2)


def _heading(take: Take) -> float:
    return float(rot.heading(take.rotations[0, 0]))


def _seen_from_pelvis(take: Take) -> Array:
    """The first frame's joints, (joints, 3), as its pelvis stands and faces, and at the standard size."""
    positions = take[:1].positions()[0] - take.root[0] * [1, 1, 0]
    return rot.rotate(rot.about(rot.UP, -_heading(take)), positions) / take.skeleton.scale


def _velocities(take: Take) -> Array:
    """Of the centre of mass, as x + iy."""
    return curves.rate_of(curves.smooth(on_floor(centre_of_mass(take.positions())), 0.03 * take.fps), take.fps)


def _in_place_of(pose: Take, take: Take) -> Take:
    """A copy of a take on a pose's skeleton, which starts at its place and heading."""
    root = take.root * pose.skeleton.scale / take.skeleton.scale
    yaw = _heading(pose) - _heading(take)
    shift = complex(on_floor(pose.root[0]) - on_floor(root[0]) * exp(1j * yaw))
    return Take(pose.skeleton, root, take.rotations, take.fps, take.name).placed(yaw, shift)
