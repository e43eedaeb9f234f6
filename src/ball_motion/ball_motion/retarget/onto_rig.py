"""Giving animators their own rig back."""

from dataclasses import replace

import numpy as np

from ball_motion import ik
from ball_motion import rotations as rot
from ball_motion.hand_acting import fingers_of
from ball_motion.performance import BallTrack, Performance
from ball_motion.retarget.export import Placement, with_balls
from ball_motion.retarget.fingers import with_fingers
from ball_motion.retarget.mapping import MappedRig
from ball_motion.rig import Rig
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, SIDES
from ball_motion.take import Take

SAMPLED_FRAMES = 100
_BONE_ENDS = {
    f"{side}_{start}": f"{side}_{end}"
    for side in SIDES
    for start, end in (("hip", "knee"), ("knee", "ankle"), ("shoulder", "elbow"), ("elbow", "wrist"))
}
_LIMBS = [
    (f"{side}_{base}", f"{side}_{tip}") for side in SIDES for base, tip in (("hip", "ankle"), ("shoulder", "wrist"))
]


def source_with_balls(mapped: MappedRig, balls: tuple[BallTrack, ...]) -> Rig:
    """Return the rig and its motion as they were read, with balls for its take. They wait through skipped frames."""
    frames = np.maximum(np.arange(len(mapped.rig)) - mapped.first_frame, 0)
    return with_balls(mapped.rig.at_zero_rest(), [ball[frames] for ball in balls], mapped.placement)


def centred(mapped: MappedRig) -> Placement:
    """Return where `performed_by` puts a rig: on the floor, and about its own origin."""
    return replace(mapped.placement, shift=mapped.placement.shift * rot.UP)


def performed_by(mapped: MappedRig, performance: Performance) -> Rig:
    """Put a performance on a rig's own joints, about its origin. It fits best if made with that rig's proportions."""
    placement = centred(mapped)
    take = performance.take.copy()
    # The rig's trunk has other joints than the avatar's, so hands and feet reach again from its own shoulders and hips.
    rig_positions, _ = _posed(mapped, take, placement).world()
    rig_positions = placement.to_world(rig_positions)
    for base, tip in _LIMBS:
        base_error = rig_positions[:, mapped.joints[base]] - take.position(base)
        ik.reach(take, tip, take.position(tip) - base_error)
    wrists = [mapped.joints[f"{side}_wrist"] for side in SIDES]
    rig = with_fingers(_posed(mapped, take, placement), wrists, fingers_of(performance))
    return with_balls(rig.at_zero_rest(), performance.balls, placement)


def _posed(mapped: MappedRig, take: Take, placement: Placement) -> Rig:
    """Pose the rig as a take. Joints that play none of the avatar's keep their first pose."""
    rig = mapped.rig
    mover = _moving_joint(mapped)
    roles = {mapped.joints[name]: name for name in JOINTS if name in mapped.joints}
    roles[mover] = "pelvis"
    seatings = _seatings(mapped, roles)
    wanted = rot.multiply(rot.inverse(placement.rotation), take.rotations)

    local = np.tile(rig.rotations[mapped.first_frame], (len(take), 1, 1))
    world: dict[int, Array] = {-1: rot.IDENTITY}
    for joint, parent in enumerate(rig.parents):
        if joint in roles:
            target = rot.multiply(wanted[:, INDEX[roles[joint]]], seatings[joint])
            local[:, joint] = rot.multiply(rot.inverse(world[parent]), target)
        world[joint] = rot.multiply(world[parent], local[:, joint])

    first_translations = {joint: moved[mapped.first_frame] for joint, moved in rig.translations.items()}
    first_translations.setdefault(mover, rig.offsets[mover])
    translations = {joint: np.tile(first, (len(take), 1)) for joint, first in first_translations.items()}
    channels = tuple(
        _with_freedom(existing, turns=joint in roles, moves=joint == mover)
        for joint, existing in enumerate(rig.channels)
    )
    in_place = replace(
        rig, rotations=local, translations=translations, fps=take.fps, channels=channels, channel_values=()
    )

    positions, _ = in_place.world()
    hips = positions[:, [mapped.joints["l_hip"], mapped.joints["r_hip"]]].mean(axis=1)
    travel = rot.unrotate(world[rig.parents[mover]], placement.to_rig(take.root) - hips)
    return replace(in_place, translations=translations | {mover: translations[mover] + travel})


def _moving_joint(mapped: MappedRig) -> int:
    """Return the joint that carries the body about: the last above all limbs that moves, or else that could."""
    rig = mapped.rig
    above_chest = rig.lineage(mapped.joints["chest"])
    shared = [joint for joint in rig.lineage(mapped.joints["pelvis"]) if joint in above_chest]
    movable = [joint for joint in shared if joint in rig.translations]
    moving = [joint for joint in movable if np.ptp(rig.translations[joint]) > 0]
    return max(moving or movable or shared)


def _seatings(mapped: MappedRig, roles: dict[int, str]) -> dict[int, Array]:
    """Return the rotation of each rig joint in the frame of the avatar joint that it plays, from the rig's motion."""
    sample = np.unique(np.linspace(0, len(mapped.take) - 1, SAMPLED_FRAMES).astype(int))
    positions, rotations = mapped.rig.world(sample + mapped.first_frame)
    avatar_rotations = rot.multiply(rot.inverse(mapped.placement.rotation), mapped.take.rotations[sample])
    seatings = {}
    for joint, name in roles.items():
        seating = rot.mean(rot.multiply(rot.inverse(avatar_rotations[:, INDEX[name]]), rotations[:, joint]))
        if name in _BONE_ENDS:  # A limb's bone must lie exactly along the avatar's.
            end = mapped.joints[_BONE_ENDS[name]]
            bone = rot.unrotate(rotations[0, joint], positions[0, end] - positions[0, joint])
            seating = rot.multiply(rot.between(rot.rotate(seating, bone), -rot.UP), seating)
        seatings[joint] = seating
    return seatings


def _with_freedom(channels: tuple[str, ...], *, turns: bool, moves: bool) -> tuple[str, ...]:
    """Return a joint's BVH channels, with any added that it needs to turn or to move."""
    needed = list(channels)
    if moves:
        needed += ["Xposition", "Yposition", "Zposition"]
    if turns:
        needed += ["Zrotation", "Xrotation", "Yrotation"]
    return tuple(dict.fromkeys(needed))
