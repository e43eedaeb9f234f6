"""Giving clips that stand in place one stance to meet in (Choi and Kwon, section 4.3).

Juggling clips are displaced toward the average standing pose. Dribbling clips keep their pose, and have
feet that stand still moved to the average place.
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
"""A clip stays in place if neither toe ends further than this from where it began."""
FIRMLY_PLANTED = 0.9
"""Both its feet must also be planted this firmly at both seams."""
SAME_STANCE_METRES = 0.08
"""Feet that are ever further from the average stance are in another one, and are left there."""
_WEIGHTS = cloud_weights(np.zeros(2))
_LEVEL = np.array([1, 1, 0])


def stays_in_place(clip: Clip) -> bool:
    seams = list(clip.seams)
    toes_at_entry, toes_at_exit = clip.take[seams].positions()[:, TOES]
    travel = rot.norm(toes_at_exit - toes_at_entry).max()
    return bool(clip.planted[seams].min() > FIRMLY_PLANTED and travel < IN_PLACE_METRES)


def _at_origin(pose: Take) -> Take:
    """A one-frame take, turned to face +x and moved over the origin."""
    yaw = -float(rot.heading(pose.rotations[0, 0]))
    return pose.placed(yaw, complex(-on_floor(pose.root[0]) * np.exp(1j * yaw)))


def average_pose(clips: Sequence[Clip]) -> Take:
    """The mean of the middle frames of the clips' seams, as one frame that faces +x at the origin."""
    poses = [_at_origin(clip.take[[frame]]) for clip in clips for frame in clip.seams]
    all_poses = join(poses)
    average = all_poses.with_motion(all_poses.root.mean(axis=0)[None], rot.mean(all_poses.rotations)[None])
    # Averaged rotations straighten the legs, so they are bent again to the average feet.
    for side, ankle in zip(SIDES, np.median(all_poses.positions()[:, ANKLES], axis=0)):
        ik.reach(average, f"{side}_ankle", ankle[None])
    return average


def with_average_pose(clip: Clip, average: Take) -> Clip:
    """The clip with a displacement map that puts both seams in the average pose, and fades out by the touch."""
    take = clip.take.copy()
    touch = clip.touches[0]
    toes = take.positions()[:, TOES]
    toe_targets = toes.copy()
    standing_foot = int(clip.planted[touch.first].argmax())
    entry_seam, exit_seam = clip.seams
    for seam, seam_edge, touch_edge in (
        (entry_seam, clip.entry_end, touch.first),
        (exit_seam, clip.exit_start, touch.last),
    ):
        pose = clip.take[[seam]]
        goal = _lined_up(average, pose, standing_foot)
        # The fade is negative toward the entry. A seam that meets the touch fades in one frame.
        fade_frames = seam_edge - touch_edge
        if fade_frames == 0:
            fade_frames = -1 if seam < touch_edge else 1
        share = curves.ease((np.arange(len(take)) - touch_edge) / fade_frames)

        rotvecs = rot.to_rotvec(rot.multiply(goal.rotations[0], rot.inverse(pose.rotations[0])))
        take.rotations[:] = rot.multiply(rot.from_rotvec(rotvecs * share[:, None, None]), take.rotations)
        take.root[:] += (goal.root - pose.root) * share[:, None]
        toe_targets += (goal.positions()[0, TOES] - toes[seam]) * share[:, None, None] * _LEVEL
    _put_toes(take, toe_targets)
    return replace(clip, take=take)


def _lined_up(average: Take, pose: Take, foot: int) -> Take:
    """The average pose, facing as a pose does, with the toe of one foot (0 is the left) on that pose's."""
    positions = pose.positions()[0]
    yaw, _ = align(positions, average.positions()[0], _WEIGHTS)
    turned = average.placed(yaw, 0)
    shift = positions[TOES[foot]] - turned.positions()[0, TOES[foot]]
    return turned.placed(0, complex(on_floor(shift)))


def with_average_feet(clip: Clip, average: Take) -> Clip:
    """The clip with its feet in the average stance throughout, if they are near it anyway and take no step."""
    if clip.planted.min() < FIRMLY_PLANTED:
        return clip
    joints = TOES + ANKLES
    feet = clip.take.positions()[:, joints]
    yaw, shift = align(feet.mean(axis=0), average.positions()[0, joints], np.ones(len(joints)))
    goal = average.placed(yaw, shift).positions()[0, joints]
    if rot.norm(feet - goal).max() > SAME_STANCE_METRES:
        return clip
    take = clip.take.copy()
    toes = feet[:, :2]
    _put_toes(take, toes + (goal[:2] - toes) * _LEVEL)
    return replace(clip, take=take)


def _put_toes(take: Take, targets: Array) -> None:
    """Move the legs in place, so that the toes are at `targets` (frames, 2, 3)."""
    shifts = targets - take.positions()[:, TOES]
    for foot, side in enumerate(SIDES):
        ik.move_limb(take, f"{side}_toe", shifts[:, foot])
