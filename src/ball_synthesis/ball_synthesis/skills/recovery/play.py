"""Pushes offline."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ball_motion.performance import Performance
from ball_motion.rotations import Array
from ball_motion.take import Take, join
from ball_synthesis.skills.recovery.responder import Responder, check_push

PUSHED_AT = 0.5


def pushed(
    standing: Take, responder: Responder, pushes: Sequence[tuple[float, str, Array]], seconds: float, fps: float = 60.0
) -> tuple[Performance, list[str]]:
    """A pose that takes pushes, each a time, a body part and N s in the world. Also gives each frame's stage."""
    waiting = sorted(
        ((time, check_push(joint, impulse), impulse) for time, joint, impulse in pushes), key=lambda push: push[0]
    )
    poses, stages, pose = [], [], standing[:1]
    responder.stage = ""
    for time in np.arange(max(round(seconds * fps), 2)) / fps:
        if responder.stage == "flinch":
            poses.append(responder.flinched(time, pose))
        else:
            poses.append(pose := responder.pose(time) if responder.stage else pose)
        responder.watch(time, poses[-1])
        while waiting and waiting[0][0] <= time:
            responder.push(*waiting.pop(0)[1:])
        stages.append(responder.stage)
    return Performance(replace(join(poses), fps=fps)), stages
