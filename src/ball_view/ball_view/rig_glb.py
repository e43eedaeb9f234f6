"""A rig that has no mesh in a GLB file: its own bones, in metres with y up, and a figure of capsules on them."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ball_motion import rotations as rot
from ball_motion.formats.gltf_document import GltfDocument
from ball_motion.performance import Performance
from ball_motion.retarget.export import Placement
from ball_motion.retarget.mapping import MappedRig
from ball_motion.retarget.onto_rig import centred, performed_by
from ball_motion.rig import END_SITE, Rig
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, PARENTS
from ball_motion.take import Take
from ball_view.figures import capsule_figure
from ball_view.glb import glb_bytes
from ball_view.glb_file import GlbFile
from ball_view.glb_merging import MergedGlb

Y = rot.AXES[1]


def write_rig_glb(mapped: MappedRig, performance: Performance, path: Path) -> None:
    """The first player is put on the rig, which keeps its names, its hierarchy and its rest pose."""
    rig, placement = _in_metres(performed_by(mapped, replace(performance, balls=())), centred(mapped))
    file = GlbFile(performance.take.times)
    nodes: dict[int, int] = {}
    for bone, (name, parent) in enumerate(zip(rig.names, rig.parents)):
        if name != END_SITE:
            nodes[bone] = file.add("nodes", name=name, translation=rig.offsets[bone].tolist())
            file.animate(nodes[bone], "rotation", rig.rotations[:, bone])
            if bone in rig.translations:
                file.animate(nodes[bone], "translation", rig.translations[bone])
            if parent >= 0:
                file.add_child(nodes[parent], nodes[bone])

    added_roots = len(rig.names) - len(mapped.rig.names)  # Several roots have been given one above them.
    bones = np.array([_bone_for(mapped, joint) + added_roots for joint in range(len(JOINTS))])
    figure = _add_figure(file, rig, placement, performance.take[:1], bones, nodes)
    roots = [node for bone, node in nodes.items() if rig.parents[bone] < 0]
    merged = MergedGlb(GltfDocument(path, b"".join(file.pieces([*roots, figure]))))
    others = glb_bytes(replace(performance, characters={"": path}))  # It leaves out a player who has a character.
    merged.show(merged.add(others, merged.tree["animations"][0]), placement)
    merged.write(path)


def _in_metres(rig: Rig, placement: Placement) -> tuple[Rig, Placement]:
    """Return a rig with no rotation at rest in glTF's unit and up axis, and where it then lies."""
    turn = rot.between(rot.unrotate(placement.rotation, rot.UP).round(), Y)
    turned = replace(
        rig,
        offsets=rot.rotate(turn, rig.offsets) * placement.unit,
        rotations=rot.multiply(rot.multiply(turn, rig.rotations), rot.inverse(turn)),
        translations={bone: rot.rotate(turn, moved) * placement.unit for bone, moved in rig.translations.items()},
    )
    return turned, Placement(rot.multiply(placement.rotation, rot.inverse(turn)), 1.0, placement.shift)


def _bone_for(mapped: MappedRig, joint: int) -> int:
    return mapped.joints[JOINTS[joint]] if JOINTS[joint] in mapped.joints else _bone_for(mapped, PARENTS[joint])


def _add_figure(file: GlbFile, rig: Rig, placement: Placement, pose: Take, bones: Array, nodes: dict[int, int]) -> int:
    """Fix each capsule to its joint's bone as both lie in the first frame, and return the node of the mesh."""
    figure = capsule_figure(pose.skeleton)
    (positions,), (rotations,) = rig.world(slice(1))
    rest, _ = replace(rig, translations={}).rest_world()
    primitives = []
    for part in figure.parts:
        vertices, normals = figure.deformed(part, pose.positions()[0], pose.rotations[0])
        own = bones[part.bones[:, 0]]
        primitives.append(
            file.primitive(
                part.material,
                part.colour,
                part.faces,
                POSITION=rest[own] + rot.unrotate(rotations[own], placement.to_rig(vertices) - positions[own]),
                NORMAL=rot.unit(rot.unrotate(rotations[own], rot.unrotate(placement.rotation, normals))),
                JOINTS_0=np.outer([nodes[bone] for bone in own], [1, 0, 0, 0]),
                WEIGHTS_0=part.weights,
            )
        )
    columns = np.tile(np.eye(4), (len(nodes), 1, 1))
    columns[:, 3, :3] = -rest[list(nodes)]
    skin = file.add("skins", joints=list(nodes.values()), inverseBindMatrices=file.accessor(columns.reshape(-1, 16)))
    return file.add("nodes", name="body", mesh=file.add("meshes", name="body", primitives=primitives), skin=skin)
