"""Skeletal animation from glTF 2, GLB, VRM and VRM Animation, as a Rig."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.formats import gltf_nodes
from ball_motion.formats.gltf_animations import (
    KEYED_FPS,
    animations_of,
    default_animation,
    frame_times,
    named_animation,
)
from ball_motion.formats.gltf_document import GltfDocument, Json, converter_extras, extras_of, refusing_invalid
from ball_motion.rig import Rig, check_size, empty_rotations
from ball_motion.rotations import Array

ROUNDING = 1e-6
"""The share by which the keys of a constant track may differ, in single precision."""
PLAYER_MARK = "ball_player"
PROP_MARK = "ball_prop"
"""Keys in the `extras` of the nodes that we write for further players and for props. They are no part of the rig."""


@dataclass(frozen=True, eq=False)
class GltfRig(Rig):
    """A rig whose joints are a document's `nodes`, given by their indices.

    `mirrors` (joints, 3) are the signs of the scales above each joint: `gltf_nodes.reflect` with them takes a joint's
    rotation to its node's. `humanoid` has the joint for each bone of a VRM's humanoid, such as `leftUpperArm`.
    `animation` is the index of the one that was read, whose frames begin at `start` and are `step` seconds apart.
    """

    nodes: tuple[int, ...] = ()
    mirrors: Array = field(default_factory=lambda: np.ones((0, 3)))
    humanoid: Mapping[str, int] = field(default_factory=dict)
    animation: int = -1
    start: float = 0.0
    step: float = 0.0


def read_gltf(path: Path, animation: str = "", *, data: bytes | None = None) -> GltfRig:
    """Read every node as a joint, with the animation of this name, or else the longest, or a VRMA's first.

    A file with no animation gives its rest pose as one frame. `data` is a GLB that stands in for the file's content.
    """
    return animated_rig(GltfDocument(path, data), animation)


def rest_rig(document: GltfDocument) -> GltfRig:
    """Return a document's rest pose as one frame, whatever animations it has."""
    with refusing_invalid(document.path):
        return _Nodes(document).at_rest()


def animated_rig(document: GltfDocument, animation: str = "") -> GltfRig:
    """Do `read_gltf` on a document that is open."""
    with refusing_invalid(document.path):
        nodes = _Nodes(document)
        animations = animations_of(document)
        if not animations:
            cause = f"{document.path}: there is no animation"
            if animation:
                raise BallError(f"{cause}, so none is called {animation!r}; export it with the skeleton's animation")
            rig = nodes.at_rest()
            return replace(rig, warnings=(*rig.warnings, "there is no animation, so the rest pose is its one frame"))
        if animation:
            name = named_animation(document, animations, animation)
            which = ""
        else:
            name, which = default_animation(document, animations)
        rig = nodes.animated(animations[name])
        if not animation and len(animations) > 1:
            others = ", ".join(other for other in animations if other != name)
            note = f"read the {which} of {len(animations)} animations, {name!r}"
            warning = f"{note}; add #NAME to the file's name to choose it or another: {others}"
            rig = replace(rig, notes=(note,), warnings=rig.warnings if which == "newest" else (*rig.warnings, warning))
        return replace(rig, warnings=(*rig.warnings, *_left_out_players(document)))


class _Nodes:
    """A document's nodes, with parents before children."""

    def __init__(self, document: GltfDocument) -> None:
        self._document = document
        self._order, self._parents = _hierarchy(document)
        if not self._order:
            raise BallError(f"{document.path}: there is no skeleton and no animation; export it with them")
        self._joint_of_node = {node: joint for joint, node in enumerate(self._order)}
        self._nodes = [document.tree["nodes"][node] for node in self._order]
        transforms = [gltf_nodes.transform_of(node) for node in self._nodes]
        self._translations, self._rotations, self._scales = map(np.array, zip(*transforms))

    def at_rest(self, scales: Array | None = None) -> GltfRig:
        """Return the rest pose as one frame. `scales` (joints, 3) replace the nodes' own."""
        scales = self._scales if scales is None else scales
        humanoid = {
            bone: self._joint_of_node[node]
            for bone, node in humanoid_nodes(self._document.tree).items()
            if node in self._joint_of_node
        }
        rest = self._rotations if humanoid else self._bind_pose()  # A VRM's nodes must hold a T-pose.
        mirrors = gltf_nodes.inherited_mirrors(self._parents, scales)
        offsets = gltf_nodes.scaled_translations(
            self._parents, mirrors, list(self._translations), rest[None], dict(enumerate(scales))
        )
        rest = gltf_nodes.reflect(rest, mirrors)
        return GltfRig(
            names=tuple(str(node.get("name") or f"node{index}") for node, index in zip(self._nodes, self._order)),
            parents=tuple(self._parents),
            offsets=np.vstack(offsets),
            rotations=rest[None].copy(),
            translations={},
            fps=KEYED_FPS,
            rest=rest,
            up="+y" if humanoid else None,
            warnings=tuple(map(str, converter_extras(self._document).get("ball_warnings", ()))),
            nodes=tuple(self._order),
            mirrors=mirrors,
            humanoid=humanoid,
        )

    def animated(self, index: int) -> GltfRig:
        animation = self._document.tree["animations"][index]
        times, fps = frame_times(self._document, animation)
        check_size(self._document.path, frames=len(times), joints=len(self._order))
        rotations = empty_rotations(len(times), len(self._order))
        rotations[:] = self._rotations
        translations = list(self._translations)
        scales = dict(enumerate(self._scales))
        usual_scales = self._scales.copy()
        keyed = set()
        for channel in animation["channels"]:
            target = channel["target"]
            sampler = animation["samplers"][channel["sampler"]]
            joint = self._joint_of_node.get(target.get("node"))
            if joint is None:
                continue
            if target["path"] == "rotation":
                rotations[:, joint] = rot.unit(self._document.sample(sampler, times))
            elif target["path"] == "translation":
                translations[joint] = self._vectors(sampler, times)
                keyed.add(joint)
            elif target["path"] == "scale":
                scales[joint] = self._vectors(sampler, times)
                usual_scales[joint] = np.median(np.atleast_2d(scales[joint]), axis=0)

        rig = self.at_rest(usual_scales)
        translations = gltf_nodes.scaled_translations(self._parents, rig.mirrors, translations, rotations, scales)
        for joint in np.flatnonzero((rig.mirrors < 0).any(axis=1)).tolist():
            rotations[:, joint] = gltf_nodes.reflect(rotations[:, joint], rig.mirrors[joint])
        moving = {
            joint: translation if translation.ndim > 1 else np.broadcast_to(translation, (len(times), 3))
            for joint, translation in enumerate(translations)
            if translation.ndim > 1 or joint in keyed
        }
        return replace(
            rig, rotations=rotations, translations=moving, fps=fps, animation=index, start=float(times[0]), step=1 / fps
        )

    def _vectors(self, sampler: Json, times: Array) -> Array:
        """Return (times, 3), or (3,) for a track that never changes. Exporters key every bone's place and scale."""
        vectors = self._document.sample(sampler, times).reshape(len(times), 3)
        is_constant = np.ptp(vectors, axis=0).max() <= ROUNDING * abs(vectors).max()
        return vectors[0].copy() if is_constant else vectors

    def _bind_pose(self) -> Array:
        """Nodes often hold whatever pose was on screen at export. The skins know the true rest pose."""
        rest = self._rotations.copy()
        for skin in reversed(self._document.tree.get("skins", [])):  # The first skin has the last word.
            # We bind our body in another pose than its rest.
            rests_as_nodes = extras_of(skin).get("ball_rest") == "nodes"
            if rests_as_nodes or "inverseBindMatrices" not in skin:
                continue
            matrices = self._document.values(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
            mesh_to_joint = {
                self._joint_of_node[node]: matrix
                for node, matrix in zip(skin["joints"], matrices)
                if node in self._joint_of_node and np.linalg.det(matrix) != 0
            }
            for joint, matrix in mesh_to_joint.items():
                if self._parents[joint] in mesh_to_joint:
                    joint_to_parent = mesh_to_joint[self._parents[joint]] @ np.linalg.inv(matrix)
                    signs = gltf_nodes.signs_of(self._scales[joint])
                    rest[joint] = gltf_nodes.decompose(joint_to_parent, signs).rotation
        return rest


def _hierarchy(document: GltfDocument) -> tuple[list[int], list[int]]:
    """Return the nodes' indices with parents before children, and each one's parent as an index into that list."""
    nodes = document.tree.get("nodes", [])
    check_size(document.path, joints=len(nodes))
    all_children = {child for node in nodes for child in node.get("children", ())}
    order = [index for index in range(len(nodes)) if index not in all_children and not _marks(nodes[index])]
    parents = [-1] * len(order)
    depths = [1] * len(order)
    for joint, index in enumerate(order):  # The list grows as it is walked.
        children = [child for child in nodes[index].get("children", []) if not _marks(nodes[child])]
        order += children
        parents += [joint] * len(children)
        depths += [depths[joint] + 1] * len(children)
        check_size(document.path, joints=len(order), depth=depths[joint])
    return order, parents


def _marks(node: Json) -> Json:
    return {key: value for key, value in extras_of(node).items() if key in (PLAYER_MARK, PROP_MARK)}


def _left_out_players(document: GltfDocument) -> tuple[str, ...]:
    """Return a warning if the file is one of ours with further players."""
    marks = [_marks(node) for node in document.tree["nodes"]]
    others = ", ".join(dict.fromkeys(str(mark[PLAYER_MARK]) for mark in marks if PLAYER_MARK in mark))
    if not others:
        return ()
    return (f"only the first player is read, and not {others}; a table or a bag gives them all back",)


def humanoid_nodes(tree: Json) -> dict[str, int]:
    """Return the node of each bone of a VRM's humanoid, under the names of VRM 1.0."""
    extensions = tree.get("extensions", {})
    for name in ("VRMC_vrm_animation", "VRMC_vrm"):
        if bones := extensions.get(name, {}).get("humanoid", {}).get("humanBones"):
            return {bone: entry.get("node") for bone, entry in bones.items() if entry}
    old_bones = extensions.get("VRM", {}).get("humanoid", {}).get("humanBones", ())
    # What VRM 0 calls a thumb's proximal and intermediate bones are 1.0's metacarpal and proximal.
    return {
        entry["bone"].replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal"): node
        for entry in old_bones
        if "bone" in entry and (node := entry.get("node")) is not None
    }
