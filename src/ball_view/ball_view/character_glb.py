"""A user's character in a GLB file: all that its own file holds, with our animation, balls, props and other players."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ball_motion import rotations as rot
from ball_motion.characters import Character, read_character
from ball_motion.characters.following import STILL
from ball_motion.characters.keys import performing, stage_of
from ball_motion.errors import BallError
from ball_motion.formats import gltf_nodes
from ball_motion.formats.gltf_document import Json, refusing_invalid
from ball_motion.formats.gltf_reader import PROP_MARK, GltfRig
from ball_motion.hand_acting import fingers_of
from ball_motion.held import HeldProp
from ball_motion.performance import Performance, label
from ball_motion.retarget.mapping import MappedRig
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_view.glb import glb_bytes
from ball_view.glb_body import STILL as UNMOVED
from ball_view.glb_file import GlbFile
from ball_view.glb_merging import MergedGlb, Timing
from ball_view.prop_surfaces import held_surface


def write_character_glb(performance: Performance, path: Path) -> None:
    """Write a performance in which one player has a character. Ours is the file's first animation."""
    if len(performance.characters) > 1:
        raise BallError(f"{path}: a GLB file can hold one character of yours; give the other players none")
    ((who, file),) = performance.characters.items()
    character = read_character(file)
    rig = performing(character, performance.takes[who], fingers_of(performance, who))
    with refusing_invalid(character.file.path):
        merged = MergedGlb(character.document)
        merged.forget_additions()
        animation = new_animation(merged)
        merged.add(_keys(merged, character, rig), animation)
        for held in performance.held:
            if held.who == who:
                (node,) = merged.add(_held_thing(character, held, performance.take.times), animation)
                carrier = rig.nodes[_bone_of(character, held)]
                merged.tree["nodes"][carrier].setdefault("children", []).append(node)
        merged.show(merged.add(glb_bytes(performance), animation), stage_of(character))
        merged.write(path)


def write_own_take(character: Character, mapped: MappedRig, performance: Performance | None, path: Path) -> None:
    """Write a skinned take as it is. The balls of a `performance`, which was made from it, join its animation."""
    rig = mapped.rig
    assert isinstance(rig, GltfRig)
    with refusing_invalid(character.file.path):
        merged = MergedGlb(character.document)
        animations = merged.tree["animations"]
        if animations:
            animations.insert(0, animations.pop(rig.animation))  # Most viewers play the first.
        if performance:
            if not _is_ours(animations[0]):  # Or the body's own keys would go too.
                merged.forget_additions()
            timing = Timing(rig.start + mapped.first_frame * rig.step, rig.fps * rig.step)
            balls = merged.add(glb_bytes(performance, body=False), animations[0], timing)
            merged.show(balls, mapped.placement)
        merged.write(path)


def new_animation(merged: MergedGlb) -> Json:
    """Put an empty animation before the document's own, and return it."""
    animation: Json = {"name": "performance", "samplers": [], "channels": [], "extras": {"ball_performance": True}}
    for other in filter(_is_ours, merged.tree["animations"]):
        del other["extras"]["ball_performance"]
    merged.tree["animations"].insert(0, animation)
    return animation


def _is_ours(animation: Json) -> bool:
    return isinstance(animation.get("extras"), dict) and "ball_performance" in animation["extras"]


def _keys(merged: MergedGlb, character: Character, rig: GltfRig) -> bytes:
    """Key every node that moves, and once each that an animation of theirs or its own pose would leave otherwise."""
    file = GlbFile(np.arange(len(rig)) / rig.fps)
    theirs = {
        (channel["target"].get("node"), channel["target"]["path"])
        for animation in merged.tree["animations"]
        for channel in animation["channels"]
    }
    body = {*np.flatnonzero(character.following.leaders != STILL).tolist(), *rig.lineage(character.following.mover)}
    for bone in sorted(body):
        node = rig.nodes[bone]
        own = gltf_nodes.transform_of(merged.tree["nodes"][node])
        rotations = rot.continuous(gltf_nodes.reflect(rig.rotations[:, bone], rig.mirrors[bone]))
        rotations *= np.copysign(1.0, rotations[0] @ own.rotation)
        tracks = {"translation": own.translation[None], "rotation": rotations, "scale": own.scale[None]}
        if bone in rig.translations:
            tracks["translation"] = _in_parent_node(character, bone, rig.translations[bone])
        for path, values in tracks.items():
            is_whole = bone in rig.translations and path == "translation"  # Even a still take has its length.
            if is_whole or abs(values - getattr(own, path)).max() > UNMOVED or (node, path) in theirs:
                file.animate(node, path, values if is_whole or np.ptp(values, axis=0).max() > UNMOVED else values[:1])
                _as_parts(merged.tree["nodes"][node], own)
    return b"".join(file.pieces([]))


def _in_parent_node(character: Character, bone: int, translations: Array) -> Array:
    """A rig's translations have the scales above them multiplied in, and a node's have not."""
    parent = character.rig.parents[bone]
    if parent < 0:
        return translations
    in_world = rot.rotate(character.rig.rest_world()[1][parent], translations)
    return np.asarray(in_world @ np.linalg.inv(character.node_matrices[parent, :3, :3]).T)


def _as_parts(node: Json, transform: gltf_nodes.Transform) -> None:
    """glTF does not let a node with a matrix be animated."""
    if node.pop("matrix", None):
        node.update({path: values.tolist() for path, values in transform._asdict().items()})


def _bone_of(character: Character, held: HeldProp) -> int:
    return character.joints.get(held.prop.joint, character.following.mover)


def _held_thing(character: Character, held: HeldProp, times: Array) -> bytes:
    """Return a file of the thing in its bone's frame. It shrinks to nothing while it is not held."""
    prop = held.prop
    joint = INDEX[prop.joint]
    in_joint = held_surface(prop).placed(np.array(prop.position), np.array(prop.rotation))
    at_rest = in_joint.placed(character.seating.positions[joint], character.seating.rotations[joint])
    to_bone = np.linalg.inv(character.node_matrices[_bone_of(character, held)])
    vertices = character.placement.to_rig(at_rest.vertices) @ to_bone[:3, :3].T + to_bone[:3, 3]
    file = GlbFile(times)
    name = label(held.who, prop.name)
    mesh = file.flat_mesh(name, [replace(at_rest, vertices=vertices)])
    node = file.add("nodes", name=name, mesh=mesh, extras={PROP_MARK: "held"})
    if not held.is_held.all():
        file.animate(node, "scale", np.outer(held.is_held, np.ones(3)), interpolation="STEP")
    return b"".join(file.pieces([node]))
