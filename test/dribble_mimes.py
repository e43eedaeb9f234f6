"""Generated people who stand and pump a hand, as someone does who has only been told to dribble."""

import numpy as np

from ball_motion import Skeleton, Take, curves, ik
from ball_motion import rotations as rot
from ball_motion.skeleton import JOINTS, SIDE_SIGN

FPS = 60
HANGING = np.array([0.03, 0.24, 0.88])
AHEAD_AND_OUT = (0.26, 0.28)
RAISING_SECONDS = 0.5


def pumping(hands, *, period=0.7, depth=0.26, top=1.15, first=1.6, rest=0.6):
    """A take, and the second and hand of each push. `hands` has an l or an r for each beat, or a dot for a pause.

    A hand falls by `depth` metres from the height `top`.
    """
    times = np.arange(0, first + len(hands) * period + rest, 1 / FPS)
    skeleton = Skeleton.standard()
    root = np.tile(skeleton.rest_positions[0], (len(times), 1))
    take = Take(skeleton, root, np.tile(rot.IDENTITY, (len(times), len(JOINTS), 1)), FPS, "pumping")
    beats = (times - first) / period
    for side, sign in SIDE_SIGN.items():
        busy = np.zeros(len(times))
        phase = np.full(len(times), 0.5)  # Between its turns, a hand stays at the bottom of a push.
        for first_beat, last_beat in curves.runs(np.array(list(hands)) == side):
            raised = curves.ease((beats - first_beat) * period / RAISING_SECONDS + 1)
            busy += raised * curves.ease((last_beat + 0.5 - beats) * period / RAISING_SECONDS + 1)
            phase = np.where((first_beat - 0.5 < beats) & (beats < last_beat + 0.5), beats, phase)
        height = top - depth * (1 - np.cos(2 * np.pi * phase)) / 2
        pushing = np.column_stack([np.full((len(times), 2), AHEAD_AND_OUT), height])
        wrist = HANGING + (pushing - HANGING) * np.minimum(busy, 1)[:, None]
        ik.reach(take, f"{side}_wrist", wrist * [1, sign, 1], hinge=np.tile(rot.LEFT, (len(times), 1)))
    pushes = [(first + (beat + 0.25) * period, f"{side}_hand") for beat, side in enumerate(hands) if side != "."]
    return take, pushes
