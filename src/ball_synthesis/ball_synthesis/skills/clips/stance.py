"""Giving clips that stand in place one stance to meet in (Choi and Kwon, section 4.3).

Juggling clips are displaced toward the average standing pose. Dribbling clips keep their pose, and have
their feet moved to the average place.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ball_analysis.clips import Clip
from ball_motion import curves, ik
from ball_motion import rotations as rot
from ball_motion.alignment import align
from ball_motion.feet import ANKLES, TOES
from ball_motion.rotations import Array
from ball_motion.skeleton import SIDES
from ball_motion.take import Take, join, on_floor
from ball_synthesis.blending import cloud_weights

IN_PLACE_METRES = 0.3
SAME_STANCE_METRES = 0.08
_WEIGHTS = cloud_weights(np.zeros(2))


def stays_in_place(clip: Clip) -> bool:
    seams = list(clip.seams)
    feet = clip.take[seams].positions()[:, TOES]
    return bool(clip.planted[seams].min() > 0.9 and rot.norm(feet[1] - feet[0]).max() < IN_PLACE_METRES)


def average_pose(clips: Sequence[Clip]) -> Take:
    """Of the middle frames of the clips' seams, each turned to face +x at the origin."""
    poses = []
    for pose in (clip.take[[frame]] for clip in clips for frame in clip.seams):
        turn = -float(rot.heading(pose.rotations[0, 0]))
        poses.append(pose.placed(turn, complex(-on_floor(pose.root[0]) * np.exp(1j * turn))))
    all_poses = join(poses)
    average = all_poses.with_motion(all_poses.root.mean(axis=0)[None], rot.mean(all_poses.rotations)[None])
    # Averaged rotations straighten the legs, so they are bent again to the average feet.
    for side, ankle in zip(SIDES, np.median(all_poses.positions()[:, ANKLES], axis=0)):
        ik.reach(average, f"{side}_ankle", ankle[None])
    return average


def with_average_pose(clip: Clip, average: Take) -> Clip:
    """A displacement map that puts both seams in the average pose, and fades out by the touch."""
    take, touch, frames = clip.take.copy(), clip.touches[0], np.arange(len(clip.take))
    toes = take.positions()[:, TOES]
    targets, standing = toes.copy(), int(clip.planted[touch.first].argmax())
    for seam, edge, hit in ((clip.seams[0], clip.entry_end, touch.first), (clip.seams[1], clip.exit_start, touch.last)):
        pose = clip.take[[seam]]
        turn, _ = align(pose.positions()[0], average.positions()[0], _WEIGHTS)
        goal = average.placed(turn, 0)
        goal = goal.placed(0, complex(on_floor(toes[seam, standing] - goal.positions()[0, TOES[standing]])))
        share = curves.ease((frames - hit) / (edge - hit or np.sign(seam - hit) or 1))
        change = rot.to_rotvec(rot.multiply(goal.rotations[0], rot.inverse(pose.rotations[0])))
        take.rotations[:] = rot.multiply(rot.from_rotvec(change * share[:, None, None]), take.rotations)
        take.root[:] += (goal.root - pose.root) * share[:, None]
        targets += (goal.positions()[0, TOES] - toes[seam]) * share[:, None, None] * [1, 1, 0]
    _put_toes(take, targets)
    return replace(clip, take=take)


def with_average_feet(clip: Clip, average: Take) -> Clip:
    """The feet at their average place throughout, if they are near it anyway."""
    feet, wanted = clip.take.positions()[:, TOES + ANKLES], average.positions()[0, TOES + ANKLES]
    turn, shift = align(feet.mean(axis=0), wanted, np.ones(4))
    goal = average.placed(turn, shift).positions()[0, TOES + ANKLES]
    if rot.norm(feet - goal).max() > SAME_STANCE_METRES:
        return clip
    take = clip.take.copy()
    _put_toes(take, feet[:, :2] + (goal[:2] - feet[:, :2]) * [1, 1, 0])
    return replace(clip, take=take)


def _put_toes(take: Take, targets: Array) -> None:
    shifts = targets - take.positions()[:, TOES]
    for foot, side in enumerate(SIDES):
        ik.move_limb(take, f"{side}_toe", shifts[:, foot])
