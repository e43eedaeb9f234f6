"""Rigs and takes for tests, made from the generated motion."""

from dataclasses import replace
from functools import cache

import numpy as np

from ball_motion import Performance, curves
from ball_motion import rotations as rot
from ball_motion.retarget.export import performance_rig
from ball_motion.rig import END_SITE
from ball_motion.skeleton import SIDE_SIGN
from ball_synthesis.mime import figure
from ball_synthesis.mime.football import juggling_take


@cache
def kick_rig():
    """Two kicks, in centimetres with y up."""
    return performance_rig(Performance(juggling_take()[20:130:2]))


def rewritten(rig, *, order="zxy", scale=1.0, z_up=False, degrees=0, rename=False):
    """The same motion as another exporter would give it."""
    axes = rot.about(rot.FORWARD, np.pi / 2 * z_up)
    turn = rot.multiply(axes, rot.about(rot.LEFT, np.radians(degrees)))
    rotations = rot.multiply(rot.multiply(axes, rig.rotations), rot.inverse(axes))
    rotations[:, 0] = rot.multiply(rot.multiply(turn, rig.rotations[:, 0]), rot.inverse(axes))
    turns = tuple(f"{axis.upper()}rotation" for axis in order)
    return replace(
        rig,
        names=tuple(f"bone {i * 7 % 101}" if rename and name != END_SITE else name for i, name in enumerate(rig.names)),
        offsets=rot.rotate(axes, rig.offsets) * scale,
        rotations=rotations,
        translations={j: rot.rotate(axes if j else turn, moved) * scale for j, moved in rig.translations.items()},
        channels=tuple(
            ("Xposition", "Yposition", "Zposition") * (j in rig.translations) + turns for j in range(len(rig.names))
        ),
        channel_values=(),
    )


def single_touch(kind):
    """A take of one touch with the right `knee`, the `head`, or a `stall` on the right foot; or of a `jump`."""
    times = np.arange(0, 2.6 if kind == "stall" else 1.5, 1 / figure.FPS)[:, None]
    lift = curves.bump(times, 0.4, 0.75, 1.1)
    toe, pelvis = np.zeros((len(times), 3)), np.tile([0, 0, 0.88], (len(times), 1))
    if kind == "knee":
        toe += lift * [0.3, 0, 0.43]
    if kind == "stall":
        held = curves.ease((times - 0.3) / 0.4) * curves.ease((2.3 - times) / 0.4)
        toe += held * [0.55, 0, 0.25] + curves.bump(times, 1.6, 1.85, 2.1) * [0, 0, 0.2]
    if kind == "head":
        pelvis[:, 2:] += 0.02 * lift - 0.14 * curves.bump(times, 0.15, 0.45, 0.75)
    flying = np.maximum(9.81 / 2 * (0.3**2 - (times - 0.75) ** 2), 0) * rot.UP * (kind == "jump")
    take = figure.trunk(kind, pelvis + flying, *np.zeros((3, len(times), 3)))
    for side in "lr":
        place = np.array([0.1, 0.11 * SIDE_SIGN[side], 0]) + toe * (side == "r") + flying
        figure.place_leg(take, side, place, np.tile(rot.IDENTITY, (len(times), 1)), np.array([1, 0, 0.5]))
        figure.swing_arm(take, side, np.tile([0.0, 25, 15, 40], (len(times), 1)))
    return take
