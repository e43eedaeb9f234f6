"""A rig, read as the avatar."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ball_motion import curves, feet
from ball_motion import rotations as rot
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.performance import BALL_RADII, BallTrack
from ball_motion.retarget import drop_outs, glitches, space
from ball_motion.retarget.export import Placement
from ball_motion.retarget.fit import BodyFit
from ball_motion.retarget.humanoid import humanoid_joints, is_mirrored, rests_along_y
from ball_motion.retarget.joint_map import JointFinder
from ball_motion.retarget.map_file import RigMap
from ball_motion.rig import Rig
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton, opposite
from ball_motion.take import Take, from_floor, on_floor

MOST_LISTED = 8
"""The most frames that one warning names."""
CALIBRATION_SEARCH = 200
"""The frames at the start of a take that are examined for a calibration pose."""


@dataclass(frozen=True, eq=False)
class MappedRig:
    """A rig and its take, which begins at the rig's frame `first_frame`, at the origin and facing +x."""

    rig: Rig
    take: Take
    joints: Mapping[str, int]
    placement: Placement
    first_frame: int
    is_true_size: bool = True
    """False if no unit fits, so that the body was scaled to a usual size."""


def map_rig(rig: Rig, source: str, overrides: RigMap) -> MappedRig:
    """Find a rig's joints, axes and unit, and fit the avatar to its motion. `source` names the file in messages."""
    _check_overrides(rig, source, overrides)
    lost = drop_outs.find_drop_outs(rig)
    first_seen = int(lost.argmin())
    rig = drop_outs.bridged(rig, lost, start=first_seen if overrides.skip is None else overrides.skip)

    given = {joint: _joint_called(rig, name) for joint, name in overrides.joints.items()}
    finder = JointFinder(rig, source, humanoid_joints(rig) | given)
    if is_mirrored(rig, finder.joints) and all(joint == opposite(joint) for joint in given):
        finder.mirror()
    joints = finder.joints
    up = overrides.up or rig.up or ("+y" if rests_along_y(rig, joints) else space.up_axis(finder.poses, joints))
    leg = finder.distance(joints["l_hip"], joints["l_knee"]) + finder.distance(joints["l_knee"], joints["l_ankle"])
    trunk = finder.distance(joints["l_hip"], joints["l_shoulder"])
    unit_name, unit = ("given", overrides.unit) if overrides.unit else space.unit_of(leg, trunk)

    warnings = list(rig.warnings)
    first = overrides.skip
    if first is None:
        opening = rig.world(slice(CALIBRATION_SEARCH))[0][:, sorted(joints.values())] * unit
        calibration = glitches.calibration_frames(opening, rig.fps)
        first = max(first_seen, calibration)
        if first_seen > calibration:
            warnings.append(f"left out the first {first} frame(s), which are all zeros, as when a tracker drops out")
    if lost[first:].any():
        warnings.append(_drop_out_warning(lost, first))

    upright = rot.between(space.DIRECTIONS[up], rot.UP)
    fit = BodyFit(rig, joints, Placement(upright, unit, np.zeros(3)), first)
    take, rest_pose = fit.take(), fit.rest_pose
    del fit  # It holds the rig's motion in the world, which is large for a long take.
    take, spikes = glitches.without_spikes(take)
    if len(spikes):
        warnings.append(f"repaired {len(spikes)} single-frame glitch(es), at frame {_listed(list(spikes + first))}")
    take, placement = _at_origin(take, upright, unit)

    forward = space.nearest_direction(rot.unrotate(placement.rotation, rot.FORWARD))
    floor = -placement.shift[2] / unit
    pairs = ", ".join(f"{name}={rig.names[joints[name]]}" for name in sorted(joints, key=lambda name: joints[name]))
    notes = [
        f"{len(rig)} frames at {rig.fps:.5g} fps",
        f"up is {up}; it starts facing about {forward}",
        f"unit: {unit_name} ({unit:.4g} m), which makes the leg {leg * unit:.2f} m; floor at {floor:.3g}",
        f"rest pose: {rest_pose}",
        f"joints, by {'shape' if finder.by_shape else 'name and shape'}: {pairs}",
        *rig.notes,
    ]
    if first:
        notes.append(f"dropped the first {first} frame(s): a calibration pose, or a jump out of one")
    take = replace(take, name=source, notes=tuple(notes), warnings=tuple(warnings))
    return MappedRig(rig, take, joints, placement, first, is_true_size=unit_name != "unknown")


def _check_overrides(rig: Rig, source: str, overrides: RigMap) -> None:
    for name in overrides.joints.values():
        if name not in rig.names:
            raise UnknownNameError("joint in the map,", name, dict.fromkeys(rig.names), where=source)
    if overrides.skip and overrides.skip > len(rig) - 2:
        raise BallError(
            f"{overrides.path}: skip is {overrides.skip}, but {source} has only {len(rig)} frames; "
            f"skip {max(len(rig) - 2, 0)} or fewer"
        )


def _joint_called(rig: Rig, name: str) -> int:
    """Where a mesh has the same name as a bone, the bone is the one with a length or with children."""
    alike = [joint for joint, other in enumerate(rig.names) if other == name]
    return max(alike, key=lambda joint: (bool(rig.offsets[joint].any() or rig.children(joint)), -joint))


def _at_origin(take: Take, upright: Array, unit: float) -> tuple[Take, Placement]:
    """Put a take on the floor, starting at the origin and facing +x. Also return where that puts its rig."""
    yaw = -float(rot.heading(take.rotations[0, 0]))
    shift = complex(-on_floor(take.root[0]) * np.exp(1j * yaw))
    floor = feet.floor_height(take)
    placed = take.placed(yaw, shift)
    placed.root[:, 2] -= floor
    feet.bend_toes(placed)
    rotation = rot.multiply(rot.about(rot.UP, yaw), upright)
    return placed, Placement(rotation, unit, from_floor(shift) - rot.UP * floor)


def _drop_out_warning(lost: Array, first: int) -> str:
    runs = [(start + first, end + first) for start, end in curves.runs(lost[first:])]
    spans = [f"{start}-{end}" if start < end else start for start, end in runs]
    return f"bridged {len(spans)} drop-out(s), where every value is zero, at frame {_listed(spans)}"


def _listed(frames: Sequence[object]) -> str:
    shown = ", ".join(map(str, frames[:MOST_LISTED]))
    return shown if len(frames) <= MOST_LISTED else f"{shown}, ..."


def balls_of(mapped: MappedRig) -> tuple[BallTrack, ...]:
    """Return the balls of a file that we wrote. It does not hold their contacts, and the radius tells their kind."""
    rig = mapped.rig
    placement = mapped.placement
    joints = [joint for joint in rig.translations if re.fullmatch(r"ball\d+", rig.names[joint])]
    if not joints:
        return ()
    positions, rotations = (array[mapped.first_frame :] for array in rig.world_of(joints))
    balls = []
    for column, joint in enumerate(joints):
        radius = placement.unit * max((float(rot.norm(rig.offsets[tip])) for tip in rig.children(joint)), default=0)
        kind = min(BALL_RADII, key=lambda kind: abs(BALL_RADII[kind] - radius))
        centres = placement.to_world(positions[:, column])
        in_world = rot.multiply(rot.multiply(placement.rotation, rotations[:, column]), rot.inverse(placement.rotation))
        contacts = np.full(len(centres), "", dtype=object)
        balls.append(BallTrack(kind, radius or BALL_RADII[kind], centres, in_world, contacts))
    return tuple(balls)


def on_skeleton(take: Take, skeleton: Skeleton) -> Take:
    """Return the same motion by a body of other proportions. Its travel scales with the legs."""
    if take.skeleton is skeleton:
        return take
    return feet.grounded(replace(take, skeleton=skeleton, root=take.root * skeleton.scale / take.skeleton.scale))
