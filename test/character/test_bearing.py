"""Poses that were checked ahead of time are shown just as those that are checked one at a time."""

import numpy as np

from ball_character.bearing import Bearing, needs_no_care
from ball_character.state import FPS
from ball_motion import rotations as rot
from ball_motion.skeleton import INDEX, JOINTS, Skeleton
from ball_motion.take import Take

SUNK, OVERBENT, STILL_FROM, STILL_UNTIL = 5, 9, 20, 40


def glide_with_faults(frames=60):
    skeleton = Skeleton.standard()
    ticks = np.arange(frames)
    speeds = np.where((ticks >= STILL_FROM) & (ticks < STILL_UNTIL), 0.0, 0.01)
    root = skeleton.rest_positions[0] + np.outer(speeds.cumsum(), rot.FORWARD)
    rotations = np.tile(rot.IDENTITY, (frames, len(JOINTS), 1))
    root[SUNK, 2] -= 0.05
    rotations[OVERBENT, INDEX["l_wrist"]] = rot.about(rot.FORWARD, np.radians(100))
    return Take(skeleton, root, rotations, FPS)


def test_a_sunk_an_overbent_and_a_still_pose_need_care():
    failed = [frame for frame, passed in enumerate(needs_no_care(glide_with_faults()), start=1) if not passed]
    assert failed == [SUNK, OVERBENT, *range(STILL_FROM, STILL_UNTIL)]


def test_checking_ahead_changes_no_pose_and_cuts_no_breath_short():
    take = glide_with_faults()
    plain, ahead = Bearing(), Bearing()
    for frame, is_checked in enumerate([False, *needs_no_care(take)]):
        pose = take[frame : frame + 1]
        expected = plain.apply(frame / FPS, pose)
        shown = ahead.apply(frame / FPS, pose, is_checked=is_checked)
        assert np.array_equal(shown.positions(), expected.positions())
        assert np.array_equal(shown.rotations, expected.rotations)
    assert not np.array_equal(shown.rotations, pose.rotations)  # It still breathes, though it moves again.
