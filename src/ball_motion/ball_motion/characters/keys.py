"""A performance on a character's own nodes, and a character's own animation as the avatar's."""

from dataclasses import replace

import numpy as np

from ball_motion import feet, ik
from ball_motion import rotations as rot
from ball_motion.blocks import blocks
from ball_motion.characters.character import Character
from ball_motion.characters.following import STILL
from ball_motion.formats.gltf_reader import GltfRig
from ball_motion.retarget import glitches, space
from ball_motion.retarget.export import Placement
from ball_motion.retarget.mapping import MappedRig
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, PARENTS, SIDES
from ball_motion.take import Take

_LIMB_ENDS = [f"{side}_{end}" for side in SIDES for end in ("ankle", "wrist")]


def stage_of(character: Character) -> Placement:
    """Return how a performance lies in the character's file: at its origin, with y up and facing +z, in its unit."""
    return Placement.y_up(character.placement.unit)


def performing(character: Character, take: Take, fingers: Array) -> GltfRig:
    """Return the character's rig, doing a take on `stage_of` it. Only the mover and loose bones are moved."""
    rig = character.rig
    stage = stage_of(character)
    follows = character.following
    parents = np.array(rig.parents)
    is_still = np.append(follows.leaders == STILL, True)  # A root's parent, -1, picks the world.
    is_loose = (follows.anchors >= 0) & (follows.anchors != parents)
    travelling = [follows.mover, *np.flatnonzero(is_loose).tolist()]
    rest_positions, rest_rotations = rig.rest_world()

    local = np.empty((len(take), len(parents), 4), dtype=np.float32)
    translations = {bone: np.empty((len(take), 3)) for bone in travelling}
    for block in blocks(len(take)):
        posed_positions, posed_rotations = character.skin.pose(take[block], fingers[block])
        positions = np.pad(stage.to_rig(posed_positions), ((0, 0), (0, 1), (0, 0)))
        rotations = np.tile(rot.IDENTITY, (len(positions), len(is_still), 1))
        rotations[:, :-1] = rot.multiply(rot.inverse(stage.rotation), posed_rotations)
        np.copyto(positions[:, :-1], rest_positions, where=is_still[:-1, None])
        np.copyto(rotations[:, :-1], rest_rotations, where=is_still[:-1, None])
        local[block] = rot.multiply(rot.inverse(rotations[:, parents]), rotations[:, :-1])
        for bone, moved in translations.items():
            parent = parents[bone]
            moved[block] = rot.unrotate(rotations[:, parent], positions[:, bone] - positions[:, parent])
    return replace(rig, rotations=local, translations=translations, fps=take.fps)


def on_character(mapped: MappedRig, character: Character) -> MappedRig:
    """Read a character's own animation again, as a take of its own skeleton. Balls then meet its surface and floor."""
    take = replace(mapped.take.copy(), skeleton=character.skeleton)
    for block in blocks(len(take)):
        frames = slice(block.start + mapped.first_frame, block.stop + mapped.first_frame)
        positions, rotations = mapped.rig.world(frames)
        positions = mapped.placement.to_world(positions)
        _follow_bones(take[block], character, positions, rot.multiply(mapped.placement.rotation, rotations))
    take, _ = glitches.without_spikes(take)
    floor = feet.floor_height(take)
    take.root[:, 2] -= floor
    return replace(
        mapped, take=take, placement=replace(mapped.placement, shift=mapped.placement.shift - rot.UP * floor)
    )


def _follow_bones(take: Take, character: Character, positions: Array, rotations: Array) -> None:
    """Pose a take in place, as the character's bones are in the world."""
    joints = character.joints
    turns = np.empty_like(take.rotations)
    for index, joint in enumerate(JOINTS):
        if joint in joints:
            rest = character.skin.rest_rotations[joints[joint]]
            turns[:, index] = rot.multiply(rotations[:, joints[joint]], rot.inverse(rest))
        else:
            turns[:, index] = turns[:, PARENTS[index]]
    take.rotations[:] = rot.multiply(turns, character.seating.rotations)
    take.root[:] = space.middle(positions, joints, "hip")

    # The rig may bend at more joints of its back than the avatar has.
    spine = take.position("spine")
    aim = rot.between(take.position("chest") - spine, positions[:, joints["chest"]] - spine)
    take.rotations[:, INDEX["spine"]] = rot.multiply(aim, take.rotations[:, INDEX["spine"]])
    for end in _LIMB_ENDS:
        ik.reach(take, end, positions[:, joints[end]])
