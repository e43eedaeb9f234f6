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
from ball_motion.retarget.joint_map import JointFinder
from ball_motion.retarget.map_file import RigMap
from ball_motion.rig import Rig
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take, from_floor, on_floor

MOST_LISTED = 8
"""Frames that one warning names."""


@dataclass(frozen=True, eq=False)
class MappedRig:
    """A rig and its take, which begins at the rig's frame `first_frame`, at the origin and facing +x."""

    rig: Rig
    take: Take
    joints: Mapping[str, int]
    placement: Placement
    first_frame: int


def map_rig(rig: Rig, source: str, overrides: RigMap) -> MappedRig:
    """`source` names the file in messages."""
    for name in overrides.joints.values():
        if name not in rig.names:
            raise UnknownNameError("joint in the map,", name, dict.fromkeys(rig.names), where=source)
    if overrides.skip and overrides.skip > len(rig) - 2:
        raise BallError(
            f"{overrides.path}: skip is {overrides.skip}, but {source} has only {len(rig)} frames; "
            f"skip {max(len(rig) - 2, 0)} or fewer"
        )
    lost = drop_outs.find_drop_outs(rig)
    start = int(lost.argmin()) if overrides.skip is None else overrides.skip
    rig = drop_outs.bridged(rig, lost, start=start)
    finder = JointFinder(rig, source, {joint: rig.names.index(name) for joint, name in overrides.joints.items()})
    joints = finder.joints
    up = overrides.up or rig.up or space.up_axis(finder.poses, joints)
    leg = finder.distance(joints["l_hip"], joints["l_knee"]) + finder.distance(joints["l_knee"], joints["l_ankle"])
    unit_name, unit = space.unit_of(leg)
    if overrides.unit:
        unit_name, unit = "given", overrides.unit
    turn = rot.between(space.DIRECTIONS[up], rot.UP)
    positions, rotations = rig.world()
    calibration = glitches.calibration_frames(positions[:200, sorted(joints.values())] * unit, rig.fps)
    first = max(start, calibration) if overrides.skip is None else start
    positions = positions[first:] @ (rot.to_matrix(turn).T * unit)
    fit = BodyFit(rig, joints, positions, rot.multiply(turn, rotations[first:]))
    take, spikes = glitches.without_spikes(fit.take())

    facing, floor = float(rot.heading(take.rotations[0, 0])), feet.floor_height(take)
    shift = complex(-on_floor(take.root[0]) * np.exp(-1j * facing))
    take = take.placed(-facing, shift)
    take.root[:, 2] -= floor
    feet.bend_toes(take)
    turn = rot.multiply(rot.about(rot.UP, -facing), turn)
    ahead = rot.unrotate(turn, rot.FORWARD)
    notes = [
        f"{len(rig)} frames at {rig.fps:.5g} fps",
        f"up is {up}; it starts facing about {max(space.DIRECTIONS, key=lambda d: float(space.DIRECTIONS[d] @ ahead))}",
        f"unit: {unit_name} ({unit:.4g} m), which makes the leg {leg * unit:.2f} m; floor at {floor / unit:.3g}",
        f"rest pose: {fit.rest_pose}",
        f"joints, by {'shape' if finder.by_shape else 'name and shape'}: "
        + ", ".join(f"{name}={rig.names[joints[name]]}" for name in sorted(joints, key=joints.__getitem__)),
        *rig.notes,
    ]
    if first:
        notes.append(f"dropped the first {first} frame(s): a calibration pose, or a jump out of one")
    warnings = []
    if overrides.skip is None and start > calibration:
        warnings.append(f"left out the first {start} frame(s), which are all zeros, as when a tracker drops out")
    if lost[first:].any():
        warnings.append(_drop_out_warning(lost, first))
    if len(spikes):
        warnings.append(f"repaired {len(spikes)} single-frame glitch(es), at frame {_listed(list(spikes + first))}")
    take = replace(take, name=source, notes=tuple(notes), warnings=tuple(warnings))
    return MappedRig(rig, take, joints, Placement(turn, unit, from_floor(shift) - rot.UP * floor), first)


def _drop_out_warning(lost: Array, first: int) -> str:
    spans = [f"{a + first}-{b + first}" if a < b else a + first for a, b in curves.runs(lost[first:])]
    return f"bridged {len(spans)} drop-out(s), where every value is zero, at frame {_listed(spans)}"


def _listed(frames: Sequence[object]) -> str:
    shown = ", ".join(map(str, frames[:MOST_LISTED]))
    return shown if len(frames) <= MOST_LISTED else f"{shown}, ..."


def balls_of(mapped: MappedRig) -> tuple[BallTrack, ...]:
    """The balls of a file that we wrote. A file does not hold their contacts, and the radius tells their kind."""
    rig, place = mapped.rig, mapped.placement
    joints = [joint for joint in rig.translations if re.fullmatch(r"ball\d+", rig.names[joint])]
    positions, rotations = rig.world(slice(mapped.first_frame, None if joints else 0))
    balls = []
    for joint in joints:
        radius = place.unit * max((float(rot.norm(rig.offsets[tip])) for tip in rig.children(joint)), default=0)
        kind = min(BALL_RADII, key=lambda kind: abs(BALL_RADII[kind] - radius))
        turns = rot.multiply(rot.multiply(place.turn, rotations[:, joint]), rot.inverse(place.turn))
        contacts = np.full(len(turns), "", dtype=object)
        balls.append(BallTrack(kind, radius or BALL_RADII[kind], place.to_world(positions[:, joint]), turns, contacts))
    return tuple(balls)


def on_skeleton(take: Take, skeleton: Skeleton) -> Take:
    """The same motion by a body of other proportions: its travel scales with the legs."""
    if take.skeleton is skeleton:
        return take
    return feet.grounded(replace(take, skeleton=skeleton, root=take.root * skeleton.scale / take.skeleton.scale))
