"""Giving animators their own rig back."""

from dataclasses import replace

import numpy as np

from ball_motion import ik
from ball_motion import rotations as rot
from ball_motion.performance import BallTrack, Performance
from ball_motion.retarget.export import Placement, with_balls
from ball_motion.retarget.mapping import MappedRig
from ball_motion.rig import Rig
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, SIDES
from ball_motion.take import Take

_AIMS = {
    f"{side}_{a}": f"{side}_{b}"
    for side in SIDES
    for a, b in (("hip", "knee"), ("knee", "ankle"), ("shoulder", "elbow"), ("elbow", "wrist"))
}


def source_with_balls(mapped: MappedRig, balls: tuple[BallTrack, ...]) -> Rig:
    """The rig and its motion as they were read, with balls for its take. They wait through any frames skipped."""
    frames = np.maximum(np.arange(len(mapped.rig)) - mapped.first_frame, 0)
    return with_balls(mapped.rig.at_zero_rest(), [ball[frames] for ball in balls], mapped.placement)


def performed_by(mapped: MappedRig, performance: Performance) -> Rig:
    """A performance on a rig's own joints, about the rig's origin. It fits best if made with that rig's proportions."""
    placement = replace(mapped.placement, shift=mapped.placement.shift * rot.UP)
    take = performance.take.copy()
    # The rig's trunk has other joints than the avatar's, so hands and feet reach again from its own shoulders and hips.
    positions = placement.to_world(_posed(mapped, take, placement).world()[0])
    for base, end in (
        (f"{side}_{a}", f"{side}_{b}") for side in SIDES for a, b in (("hip", "ankle"), ("shoulder", "wrist"))
    ):
        ik.reach(take, end, take.position(end) - (positions[:, mapped.joints[base]] - take.position(base)))
    return with_balls(_posed(mapped, take, placement).at_zero_rest(), performance.balls, placement)


def _posed(mapped: MappedRig, take: Take, placement: Placement) -> Rig:
    """Each mapped joint sits in the avatar's as it did in the rig's own motion. The others keep their first pose."""
    rig, joints = mapped.rig, mapped.joints
    sample = np.unique(np.linspace(0, len(mapped.take) - 1, 100).astype(int))
    positions, rotations = rig.world(sample + mapped.first_frame)
    to_rig = rot.inverse(placement.turn)
    seen, wanted = rot.multiply(to_rig, mapped.take.rotations[sample]), rot.multiply(to_rig, take.rotations)
    trunk = [joint for joint in rig.lineage(joints["pelvis"]) if joint in rig.lineage(joints["chest"])]
    mover = max(
        trunk,
        key=lambda joint: (
            joint in rig.translations and np.ptp(rig.translations[joint]) > 0,
            joint in rig.translations,
            joint,
        ),
    )
    follows = {joints[name]: name for name in INDEX if name in joints} | {mover: "pelvis"}

    local = np.tile(rig.rotations[mapped.first_frame], (len(take), 1, 1))
    world: dict[int, Array] = {-1: rot.IDENTITY}
    for joint, parent in enumerate(rig.parents):
        if name := follows.get(joint):
            sits = rot.mean(rot.multiply(rot.inverse(seen[:, INDEX[name]]), rotations[:, joint]))
            if name in _AIMS:
                bone = rot.unrotate(rotations[0, joint], positions[0, joints[_AIMS[name]]] - positions[0, joint])
                sits = rot.multiply(rot.between(rot.rotate(sits, bone), -rot.UP), sits)
            local[:, joint] = rot.multiply(rot.inverse(world[parent]), rot.multiply(wanted[:, INDEX[name]], sits))
        world[joint] = rot.multiply(world[parent], local[:, joint])

    fixed = {joint: np.tile(moved[mapped.first_frame], (len(take), 1)) for joint, moved in rig.translations.items()}
    fixed.setdefault(mover, np.tile(rig.offsets[mover], (len(take), 1)))
    channels = tuple(_with_freedom(own, joint in follows, joint == mover) for joint, own in enumerate(rig.channels))
    posed = replace(rig, rotations=local, translations=fixed, fps=take.fps, channels=channels, channel_values=())
    hips = posed.world()[0][:, [joints["l_hip"], joints["r_hip"]]].mean(axis=1)
    fixed[mover] += rot.unrotate(world[rig.parents[mover]], placement.to_rig(take.root) - hips)
    return posed


def _with_freedom(channels: tuple[str, ...], turns: bool, moves: bool) -> tuple[str, ...]:
    needed = [f"{axis}position" for axis in "XYZ" * moves] + [f"{axis}rotation" for axis in "ZXY" * turns]
    return tuple(dict.fromkeys([*channels, *needed]))
