"""A skinned, textured character with fingers, as other tools would export it: GLB, VRM and FBX.

It is modelled in a T-pose, in metres, with y up and facing +z, and then bent into the rest pose that is asked for.
"""

import subprocess
import sys
from pathlib import Path

import numpy as np

from ball_motion import rotations as rot
from ball_motion.retarget.export import TO_Y_UP, t_pose
from ball_motion.skeleton import INDEX
from character_bones import (
    FINGERS,
    LIMB_ROLES,
    ROLES,
    SIDES,
    Design,
    X,
    Y,
    Z,
    bone_axes,
    posed,
    rest_bends,
    t_pose_bones,
)
from character_meshes import checked_texture, ellipsoid, surfaces, vertex_normals
from glb_making import Glb

ASSIMP = Path(sys.executable).with_name("assimp")
"""Version 6, which Pinocchio brings. Debian 12's version 5.2 writes binary FBX that it cannot read itself."""


class _Builder:
    """The bones are the file's first nodes."""

    def __init__(self, design, vrm):
        self.design = design
        self.file = Glb()
        self.bones = t_pose_bones(design)
        self.names = list(self.bones)
        self.parents = [self.names.index(parent) if parent else -1 for parent, _ in self.bones.values()]
        if design.loose_feet:
            self.parents = [-1 if name.endswith("Foot") else parent for name, parent in zip(self.names, self.parents)]
        self.tops = [bone for bone, parent in enumerate(self.parents) if parent < 0]
        self.t_places = np.array([place for _, place in self.bones.values()])
        self.places, self.turns = posed(self.bones, rest_bends(design.rest))
        self.places[:, 1] -= self.places[self.names.index("LeftToeBase"), 1] - 0.02
        self.axes = bone_axes(design, self.bones, self.turns)
        self.facing = rot.about(Y, np.pi if vrm == 0 else 0)
        self.unit = 0.01 if design.centimetres else 1.0
        self.armature = rot.about(X, np.pi / 2 if design.centimetres else 0)

    def local(self, places, turns):
        """Return the nodes' translations and rotations for a pose, which may have a leading axis of frames."""
        places = rot.rotate(self.facing, places) * self.design.size
        rotations = rot.multiply(self.facing, rot.multiply(turns, self.axes))
        above = rotations[..., self.parents, :]
        above[..., self.tops, :] = self.armature
        offsets = places - places[..., self.parents, :]
        offsets[..., self.tops, :] = places[..., self.tops, :]
        return rot.unrotate(above, offsets) / self.unit, rot.multiply(rot.inverse(above), rotations)

    def add_nodes(self):
        slouch = {"Spine1": rot.about(X, 0.4), "LeftForeArm": rot.about(Y, -1.2), "RightUpLeg": rot.about(X, -0.7)}
        pose = posed(self.bones, slouch) if self.design.slouched else (self.places, self.turns)
        for index, (translation, rotation) in enumerate(zip(*self.local(*pose))):
            children = [child for child, parent in enumerate(self.parents) if parent == index]
            name = f"bone{index * 37 % 101}" if self.design.nameless else f"hero:{self.names[index]}"
            family = {"children": children} if children else {}
            self.file.add("nodes", name=name, translation=translation.tolist(), rotation=rotation.tolist(), **family)
        armature = {"children": self.tops, "rotation": self.armature.tolist(), "scale": [self.unit] * 3}
        self.file.tree["scenes"] = [{"nodes": [self.file.add("nodes", name="Armature", **armature)]}]
        self.file.tree["scene"] = 0

    def add_meshes(self, may_mix_materials):
        """The body and the shoes have a skin each, and the cap hangs from the head."""
        file = self.file
        image = file.add("images", name="checks", bufferView=file.view(checked_texture()), mimeType="image/png")
        looks = {
            "cloth": {"baseColorTexture": {"index": file.add("textures", source=image)}},
            "skin": {"baseColorFactor": [0.6, 0.35, 0.22, 1]},
            "shoes": {"baseColorFactor": [0.8, 0.8, 0.1, 1]},
            "cap": {"baseColorFactor": [0.5, 0.02, 0.3, 1]},
        }
        for name, look in looks.items():
            file.add("materials", name=name, pbrMetallicRoughness=look | {"metallicFactor": 0})
        tubes = surfaces(self.design, dict(zip(self.names, self.t_places)))
        everything = list(range(len(self.names)))
        body = {"Body": ["cloth", "skin"]} if may_mix_materials else {"Body": ["cloth"], "Skin": ["skin"]}
        for name, materials in (body | {"Shoes": ["shoes"]}).items():
            joints = everything[::-1] if name == "Shoes" else everything
            primitives = [self.skinned(list(looks).index(each), tubes[each], joints) for each in materials]
            mesh = file.add("meshes", name=name, primitives=primitives, weights=[0], extras={"targetNames": ["puff"]})
            skin = file.add("skins", joints=joints, inverseBindMatrices=file.accessor(self.unbinding()[joints]))
            file.tree["scenes"][0]["nodes"].append(file.add("nodes", name=name, mesh=mesh, skin=skin))

        cap = ellipsoid(
            np.array([0, 0.165, 0.015]) * self.design.head, np.array([0.08, 0.04, 0.095]) * self.design.head, {}
        )
        self.add_rigid("Cap", "Head", cap, list(looks).index("cap"))
        if self.design.sword:
            blade = ellipsoid(np.array([-0.08, -0.03, 0.4]), np.array([0.04, 0.02, 0.5]), {})
            self.add_rigid("Sword", "RightHand", blade, list(looks).index("cap"))

    def add_rigid(self, name, bone_name, tube, material):
        """The tube lies about the bone as in the T-pose."""
        file = self.file
        bone = self.names.index(bone_name)
        vertices, _, faces, _ = tube
        vertices = rot.unrotate(self.axes[bone], vertices) * self.design.size / self.unit
        primitive = file.primitive(material, faces, POSITION=vertices, NORMAL=vertex_normals(vertices, faces))
        node = file.add("nodes", name=name, mesh=file.add("meshes", name=name, primitives=[primitive]))
        file.tree["nodes"][bone]["children"].append(node)

    def unbinding(self):
        matrices = np.tile(np.eye(4), (len(self.names), 1, 1))
        matrices[:, :3, :3] = rot.to_matrix(rot.multiply(self.facing, rot.multiply(self.turns, self.axes))) * self.unit
        matrices[:, :3, 3] = rot.rotate(self.facing, self.places) * self.design.size
        return np.linalg.inv(matrices).swapaxes(1, 2)

    def skinned(self, material, tubes, joints):
        starts = np.cumsum([0] + [len(tube[0]) for tube in tubes])
        faces = np.vstack([tube[2] + start for tube, start in zip(tubes, starts)])
        bones = np.zeros((starts[-1], 4), dtype=int)
        weights = np.zeros((starts[-1], 4))
        for vertex, shares in enumerate(shares for tube in tubes for shares in tube[3]):
            for slot, bone in enumerate(bone for bone in shares if shares[bone]):
                bones[vertex, slot] = self.names.index(bone)
                weights[vertex, slot] = shares[bone]
        from_bones = np.vstack([tube[0] for tube in tubes])[:, None] - self.t_places[bones]
        bent = np.einsum("nk,nki->ni", weights, self.places[bones] + rot.rotate(self.turns[bones], from_bones))
        vertices = rot.rotate(self.facing, bent) * self.design.size
        normals = vertex_normals(vertices, faces)
        primitive = self.file.primitive(
            material,
            faces,
            POSITION=vertices,
            NORMAL=normals,
            TEXCOORD_0=np.vstack([tube[1] for tube in tubes]),
            JOINTS_0=np.argsort(joints)[bones] * (weights > 0),
            WEIGHTS_0=weights,
        )
        return primitive | {"targets": [{"POSITION": self.file.accessor(0.01 * normals, target=34962)}]}

    def add_animation(self, name, take):
        """The bones turn as the avatar's joints do, and the fingers open and close."""
        from_t_pose = rot.multiply(rot.multiply(TO_Y_UP, take.rotations), rot.inverse(t_pose()))
        turns = np.empty((len(take), len(self.names), 4))
        for index, bone in enumerate(self.names):
            turns[:, index] = from_t_pose[:, INDEX[ROLES[bone]]] if bone in ROLES else turns[:, self.parents[index]]
            if any(finger in bone for finger in FINGERS):
                curl = 0.5 - 0.5 * np.cos(2 * np.pi * take.times)
                turns[:, index] = rot.multiply(turns[:, index], rot.about(Z, curl * (-1 if "Left" in bone else 1)))
        hips = rot.rotate(TO_Y_UP, take.root) * 0.9 / take.skeleton.rest_positions[0, 2]
        hips += rot.rotate(turns[:, 0], 0.06 * Y)
        translations, rotations = self.local(np.repeat(hips[:, None], len(self.names), axis=1), turns)
        tracks = [(0, "translation", translations[:, 0])]
        tracks += [(node, "rotation", rot.continuous(rotations[:, node])) for node in range(len(self.names))]
        times = self.file.accessor(take.times)
        samplers = [{"input": times, "output": self.file.accessor(values)} for _, _, values in tracks]
        channels = [{"sampler": i, "target": {"node": node, "path": path}} for i, (node, path, _) in enumerate(tracks)]
        self.file.add("animations", name=name, samplers=samplers, channels=channels)

    def add_humanoid(self, vrm):
        human = {"Hips": "hips", "Spine": "spine", "Spine1": "chest", "Spine2": "upperChest", "Neck": "neck"}
        human["Head"] = "head"
        limbs = ("Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes")
        for side in SIDES:
            human |= {side + bone: side.lower() + theirs for bone, theirs in zip(LIMB_ROLES, limbs)}
            for finger in (*FINGERS, "Thumb"):
                is_new_thumb = finger == "Thumb" and vrm == 1
                parts = ("Metacarpal", "Proximal", "Distal") if is_new_thumb else ("Proximal", "Intermediate", "Distal")
                for number, part in enumerate(parts, start=1):
                    human[f"{side}Hand{finger}{number}"] = side.lower() + finger.replace("Pinky", "Little") + part
        nodes = {theirs: self.names.index(bone) for bone, theirs in human.items()}
        if vrm == 0:
            bones = [{"bone": bone, "node": node} for bone, node in nodes.items()]
            extension = {"VRM": {"specVersion": "0.0", "meta": {"title": "Hero"}, "humanoid": {"humanBones": bones}}}
        else:
            meta = {"name": "Hero", "authors": ["a test"], "licenseUrl": "https://vrm.dev/licenses/1.0/"}
            humanoid = {"humanBones": {bone: {"node": node} for bone, node in nodes.items()}}
            extension = {"VRMC_vrm": {"specVersion": "1.0", "meta": meta, "humanoid": humanoid}}
        self.file.tree |= {"extensions": extension, "extensionsUsed": list(extension)}


def write_character(path, *, animations=None, vrm=1, **design):
    """Write a .glb, .vrm (of version `vrm`, 0 or 1) or .fbx, and return its path. `animations` are takes by name."""
    vrm = vrm if path.suffix == ".vrm" else None
    builder = _Builder(Design(**design), vrm)
    builder.add_nodes()
    builder.add_meshes(may_mix_materials=path.suffix != ".fbx")  # assimp loses the weights of a second material.
    for name, take in (animations or {}).items():
        builder.add_animation(name, take)
    if vrm is not None:
        builder.add_humanoid(vrm)
    if path.suffix != ".fbx":
        path.write_bytes(builder.file.packed())
        return path
    source = path.with_suffix(".source.glb")
    source.write_bytes(builder.file.packed())
    subprocess.run([ASSIMP, "export", source, path, "-ffbx"], check=True, capture_output=True)
    source.unlink()
    return path
