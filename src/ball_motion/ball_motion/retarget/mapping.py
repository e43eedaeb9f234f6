"""A rig, read as the avatar."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ball_motion import feet
from ball_motion import rotations as rot
from ball_motion.errors import UnknownNameError
from ball_motion.retarget import glitches, space
from ball_motion.retarget.fit import BodyFit
from ball_motion.retarget.joint_map import JointFinder
from ball_motion.rig import Rig
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take, from_floor, on_floor


@dataclass(frozen=True)
class RigMap:
    """What a user knows better than the reader's guess: a rig's name for avatar joints, its up axis, its metres."""

    joints: Mapping[str, str] = field(default_factory=dict)
    up: str | None = None
    unit: float | None = None


@dataclass(frozen=True, eq=False)
class MappedRig:
    """A rig and its take. A point p of the rig is at `unit * rotate(turn, p) + shift` in the take.

    The take begins at the rig's frame `first_frame`, at the origin and facing +x.
    """

    rig: Rig
    take: Take
    joints: Mapping[str, int]
    turn: Array
    unit: float
    shift: Array
    first_frame: int


def map_rig(rig: Rig, source: str, overrides: RigMap) -> MappedRig:
    """`source` names the file in messages."""
    for name in overrides.joints.values():
        if name not in rig.names:
            raise UnknownNameError(f"joint of {source},", name, dict.fromkeys(rig.names))
    finder = JointFinder(rig, source, {joint: rig.names.index(name) for joint, name in overrides.joints.items()})
    joints = finder.joints
    known_up = next((name for name, axis in space.DIRECTIONS.items() if np.array_equal(axis, rig.up)), None)  # type: ignore[arg-type]
    up = overrides.up or known_up or space.up_axis(finder.poses, joints)
    leg = finder.distance(joints["l_hip"], joints["l_knee"]) + finder.distance(joints["l_knee"], joints["l_ankle"])
    unit_name, unit = space.unit_of(leg)
    if overrides.unit:
        unit_name, unit = "given", overrides.unit
    turn = rot.between(space.DIRECTIONS[up], rot.UP)
    positions, rotations = rig.world()
    first = glitches.calibration_frames(positions[:200, sorted(joints.values())] * unit, rig.fps)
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
    if len(spikes):
        listed = ", ".join(map(str, spikes[:8] + first)) + ", ..." * (len(spikes) > 8)
        notes.append(f"repaired {len(spikes)} single-frame glitch(es), at frame {listed}")
    take = replace(take, name=source, notes=tuple(notes))
    return MappedRig(rig, take, joints, turn, unit, from_floor(shift) - rot.UP * floor, first)


def on_skeleton(take: Take, skeleton: Skeleton) -> Take:
    """The same motion by a body of other proportions: its travel scales with the legs."""
    if take.skeleton is skeleton:
        return take
    return feet.grounded(replace(take, skeleton=skeleton, root=take.root * skeleton.scale / take.skeleton.scale))
