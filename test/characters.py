"""A skinned, textured character with fingers, as other tools would export it: GLB, VRM and FBX.

It is modelled in a T-pose, in metres, with y up and facing +z, and then bent into the rest pose that is asked for.
"""

import io
import json
import struct
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from ball_motion import rotations as rot
from ball_motion.retarget.export import TO_Y_UP, t_pose
from ball_motion.skeleton import INDEX

ASSIMP = Path(sys.executable).with_name("assimp")
"""Version 6, which Pinocchio brings. Debian 12's version 5.2 writes binary FBX that it cannot read itself."""
REST_POSES = ("T", "A", "down")
X, Y, Z = np.eye(3)
SIDES = {"Left": 1, "Right": -1}
FINGERS = {"Index": 0.03, "Middle": 0.01, "Ring": -0.01, "Pinky": -0.03}
"""How far ahead of the hand's middle each one lies."""
TRUNK_ROLES = {"Hips": "pelvis", "Spine": "spine", "Spine2": "chest", "Neck": "neck", "Head": "head"}
LIMB_ROLES = {
    "Shoulder": "clavicle",
    "Arm": "shoulder",
    "ForeArm": "elbow",
    "Hand": "wrist",
    "UpLeg": "hip",
    "Leg": "knee",
    "Foot": "ankle",
    "ToeBase": "toe",
}
ROLES = TRUNK_ROLES | {side + bone: f"{side[0].lower()}_{role}" for side in SIDES for bone, role in LIMB_ROLES.items()}
"""The avatar's joint that each bone plays."""
RING = 12


@dataclass(frozen=True)
class Design:
    """`rest` is one of REST_POSES, or `bent`. Bone `axes` are the `world`'s, along each `bone`, or `any`.

    With `centimetres` the armature is scaled by 0.01 and turned, as Blender leaves a Mixamo character. With `slouched`
    the nodes are not in the bind pose. `girth`, `shoes`, `head` and `palms` scale those parts, and `size` the whole.
    With `loose_feet` the feet hang from the armature, as IK targets do. With `sword` one hand holds a rigid mesh.
    """

    rest: str = "T"
    axes: str = "bone"
    centimetres: bool = False
    twist_bones: bool = False
    slouched: bool = False
    nameless: bool = False
    loose_feet: bool = False
    sword: bool = False
    size: float = 1.0
    girth: float = 1.0
    shoes: float = 1.0
    head: float = 1.0
    palms: float = 1.0


def _bones(design):
    """Return each bone's parent and its place in the T-pose."""
    bones = {
        "Hips": (None, (0, 0.96, 0)),
        "Spine": ("Hips", (0, 1.05, -0.01)),
        "Spine1": ("Spine", (0, 1.16, -0.015)),
        "Spine2": ("Spine1", (0, 1.28, -0.015)),
        "Neck": ("Spine2", (0, 1.46, -0.02)),
        "Head": ("Neck", (0, 1.55, 0)),
        "HeadTop_End": ("Head", (0, 1.55 + 0.2 * design.head, 0)),
    }
    wide = 0.1 * (design.girth - 1)
    for side, sign in SIDES.items():
        half = {
            "Shoulder": ("Spine2", (0.05, 1.41, -0.015)),
            "Arm": ("Shoulder", (0.18 + wide, 1.4, -0.02)),
            "ForeArm": ("Arm", (0.46 + wide, 1.4, -0.02)),
            "Hand": ("ForeArm", (0.72 + wide, 1.4, -0.02)),
            "UpLeg": ("Hips", (0.095 + wide / 2, 0.9, 0)),
            "Leg": ("UpLeg", (0.095 + wide / 2, 0.5, 0.005)),
            "Foot": ("Leg", (0.095 + wide / 2, 0.09 * design.shoes, -0.015)),
            "ToeBase": ("Foot", (0.095 + wide / 2, 0.02, 0.125 * design.shoes)),
            "Toe_End": ("ToeBase", (0.095 + wide / 2, 0.02, 0.2 * design.shoes)),
        }
        if design.twist_bones:
            half["ForeArmTwist"] = ("ForeArm", (0.61 + wide, 1.4, -0.02))
        for finger, ahead in {**FINGERS, "Thumb": 0.025}.items():
            start = np.array([0.745 if finger == "Thumb" else 0.81, 1.4, ahead - 0.02]) + wide * X
            step = np.array([0.022, -0.006, 0.022]) if finger == "Thumb" else 0.028 * X
            for number in range(4):
                parent = f"Hand{finger}{number}" if number else "Hand"
                half[f"Hand{finger}{number + 1}"] = parent, start + number * step
        for name, (parent, place) in half.items():
            bones[side + name] = side + parent if parent in half else parent, np.multiply(place, (sign, 1, 1))
    return {name: (parent, np.array(place, dtype=float)) for name, (parent, place) in bones.items()}


def _tube(rings, across):
    """Return a closed surface through rings of (centre, radius along `across`, other radius, weights by bone)."""
    centres = np.array([ring[0] for ring in rings], dtype=float)
    other = rot.unit(np.cross(centres[-1] - centres[0], across))
    angles = np.linspace(0, 2 * np.pi, RING + 1)[:, None]
    closed = [(centres[0], 0, 0, rings[0][3]), *rings, (centres[-1], 0, 0, rings[-1][3])]
    vertices = [centre + a * np.cos(angles) * across + b * np.sin(angles) * other for centre, a, b, _ in closed]
    uv = [(column / RING, row / (len(closed) - 1)) for row in range(len(closed)) for column in range(RING + 1)]
    corners = np.array([row * (RING + 1) + column for row in range(len(closed) - 1) for column in range(RING)])
    lower = np.stack([corners, corners + 1, corners + RING + 2], axis=1)[RING:]
    upper = np.stack([corners, corners + RING + 2, corners + RING + 1], axis=1)[:-RING]
    weights = [ring[3] for ring in closed for _ in range(RING + 1)]
    return np.vstack(vertices), np.array(uv), np.vstack([lower, upper]), weights


def _limb(at, chain, radii, across, flatness=1.0):
    """Return a tube along a chain of bones, whose skin blends from each bone to the next."""
    rings = []
    for number, (bone, following) in enumerate(zip(chain, chain[1:])):
        for share in (0, 0.2, 0.5, 0.8):
            weights = {bone: 1.0} if share or not number else {bone: 0.5, chain[number - 1]: 0.5}
            radius = radii[number] + share * (radii[number + 1] - radii[number])
            rings.append((at[bone] + share * (at[following] - at[bone]), radius, radius * flatness, weights))
    rings.append((at[chain[-1]], radii[-1], radii[-1] * flatness, {chain[-2]: 0.5, chain[-1]: 0.5}))
    return _tube(rings, across)


def _ball(centre, radii, weights):
    angles = np.linspace(0.25, np.pi - 0.25, 9)
    rings = [(centre - Y * radii[1] * np.cos(a), radii[0] * np.sin(a), radii[2] * np.sin(a), weights) for a in angles]
    return _tube(rings, X)


def _surfaces(design, at):
    """Return the tubes of each material."""
    girth = design.girth
    trunk = np.array([0.155, 0.14, 0.145, 0.16, 0.1]) * girth
    head = np.array([0.085, 0.11, 0.1]) * design.head
    face = at["Head"] + np.array([0, 0.09, 0.015]) * design.head
    tubes = {
        "cloth": [
            _limb(at, ["Hips", "Spine", "Spine1", "Spine2", "Neck"], trunk, X, 0.7),
            _ball(at["Hips"] - 0.03 * Y, np.array([0.16 * girth, 0.11, 0.11 * girth]), {"Hips": 1}),
        ],
        "skin": [
            _limb(at, ["Neck", "Head"], [0.05, 0.048], X),
            _ball(face, head, {"Head": 1}),
            _ball(face + Z * head[2], [0.012, 0.018, 0.015], {"Head": 1}),
        ],
        "shoes": [],
    }
    for side in SIDES:
        twist = ["ForeArmTwist"] if design.twist_bones else []
        arm = [side + bone for bone in ("Shoulder", "Arm", "ForeArm", *twist, "Hand")]
        radii = [0.055 * girth, 0.055 * girth, 0.042 * girth, *[0.034] * len(twist), 0.026]
        leg = [side + bone for bone in ("UpLeg", "Leg", "Foot")]
        tubes["cloth"] += [_limb(at, arm, radii, Z), _limb(at, leg, [0.085 * girth, 0.056 * girth, 0.038], X)]
        hand = side + "Hand"
        palm = [(0, 0.026, 0.026), (0.3, 0.04, 0.018), (1, 0.042, 0.012)]
        reach = (at[hand + "Middle1"] - at[hand]) * X
        rings = [(at[hand] + share * reach, a * design.palms, b * design.palms, {hand: 1}) for share, a, b in palm]
        tubes["skin"].append(_tube(rings, Z))
        for finger in (*FINGERS, "Thumb"):
            chain = [f"{hand}{finger}{number}" for number in (1, 2, 3, 4)]
            tubes["skin"].append(_limb(at, chain, [0.01, 0.009, 0.008, 0.007], Y))
        foot, toe = side + "Foot", side + "ToeBase"
        outline = [
            (-0.075, 0.03, 0.035, 0),
            (-0.04, 0.042, 0.055, 0),
            (0.03, 0.045, 0.05, 0),
            (0.125, 0.048, 0.03, 0.5),
        ]
        outline += [(0.18, 0.042, 0.022, 1), (0.205, 0.025, 0.015, 1)]
        rings = []
        for ahead, width, height, toe_share in outline:
            centre = at[foot] * X + (height * Y + ahead * Z) * design.shoes
            rings.append((centre, width * design.shoes, height * design.shoes, {foot: 1 - toe_share, toe: toe_share}))
        tubes["shoes"].append(_tube(rings, X))
    return tubes


def _bends(rest):
    """Return the turn of each bone, about the T-pose's axes, that makes a rest pose."""
    degrees = {"T": 0, "A": 45, "down": 80, "bent": 50}[rest]
    bends = {}
    for side, sign in SIDES.items():
        bends[side + "Arm"] = rot.about(Z, -sign * np.radians(degrees))
        if rest == "bent":
            bends[side + "ForeArm"] = rot.about(Y, -sign * np.radians(40))
            bends[side + "UpLeg"] = rot.about(X, np.radians(-15))
            bends[side + "Leg"] = rot.about(X, np.radians(30))
            bends[side + "Foot"] = rot.about(X, np.radians(-15))
    return bends


def _posed(bones, bends):
    """Return the bones' places (bones, 3) and their turns from the T-pose (bones, 4)."""
    places, turns = {}, {}
    for name, (parent, place) in bones.items():
        above = turns[parent] if parent else rot.IDENTITY
        places[name] = places[parent] + rot.rotate(above, place - bones[parent][1]) if parent else place
        turns[name] = rot.multiply(above, bends.get(name, rot.IDENTITY))
    return np.array(list(places.values())), np.array(list(turns.values()))


def _axes(design, bones, rest_turns):
    """Return each bone's own axes in the T-pose (bones, 4)."""
    if design.axes == "world":
        return rot.inverse(rest_turns)
    if design.axes == "any":
        return rot.unit(np.random.default_rng(5).normal(size=(len(bones), 4)))
    first_child = dict(reversed(bones.values()))
    along = [first_child.get(name, place + Y) - place for name, (_, place) in bones.items()]
    return rot.between(Y, np.array(along))


def _normals(vertices, faces):
    corners = vertices[faces]
    _, welded = np.unique(vertices.round(6) + 0.0, axis=0, return_inverse=True)
    sums = np.zeros_like(vertices)
    np.add.at(sums, welded[faces], np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, None])
    return rot.unit(sums[welded])


def _texture():
    squares = np.indices((64, 64)) // 8
    pixels = np.where((squares.sum(axis=0) % 2)[..., None], (235, 130, 30), (30, 120, 110)).astype(np.uint8)
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()


class _Glb:
    def __init__(self):
        self.tree = defaultdict(list, asset={"version": "2.0", "generator": "a test"})
        self.binary = b""

    def add(self, kind, **entry):
        self.tree[kind].append(entry)
        return len(self.tree[kind]) - 1

    def view(self, data, **more):
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.binary), byteLength=len(data), **more)
        self.binary += data + b"\0" * (-len(data) % 4)
        return index

    def accessor(self, values, number="<f4", **view):
        values = np.ascontiguousarray(values, number).reshape(len(values), -1)
        return self.add(
            "accessors",
            bufferView=self.view(values.tobytes(), **view),
            componentType={"<f4": 5126, "<u2": 5123}[number],
            type={1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[values.shape[1]],
            count=len(values),
            min=values.min(axis=0).tolist(),
            max=values.max(axis=0).tolist(),
        )

    def primitive(self, material, faces, **attributes):
        stored = {
            name: self.accessor(values, "<u2" if name == "JOINTS_0" else "<f4", target=34962)
            for name, values in attributes.items()
        }
        return {
            "attributes": stored,
            "indices": self.accessor(faces.ravel(), "<u2", target=34963),
            "material": material,
        }

    def packed(self):
        text = json.dumps(self.tree | {"buffers": [{"byteLength": len(self.binary)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.binary)) + chunks + self.binary


class _Builder:
    """The bones are the file's first nodes."""

    def __init__(self, design, vrm):
        self.design = design
        self.file = _Glb()
        self.bones = _bones(design)
        self.names = list(self.bones)
        self.parents = [self.names.index(parent) if parent else -1 for parent, _ in self.bones.values()]
        if design.loose_feet:
            self.parents = [-1 if name.endswith("Foot") else parent for name, parent in zip(self.names, self.parents)]
        self.tops = [bone for bone, parent in enumerate(self.parents) if parent < 0]
        self.t_places = np.array([place for _, place in self.bones.values()])
        self.places, self.turns = _posed(self.bones, _bends(design.rest))
        self.places[:, 1] -= self.places[self.names.index("LeftToeBase"), 1] - 0.02
        self.axes = _axes(design, self.bones, self.turns)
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
        pose = _posed(self.bones, slouch) if self.design.slouched else (self.places, self.turns)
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
        image = file.add("images", name="checks", bufferView=file.view(_texture()), mimeType="image/png")
        looks = {
            "cloth": {"baseColorTexture": {"index": file.add("textures", source=image)}},
            "skin": {"baseColorFactor": [0.6, 0.35, 0.22, 1]},
            "shoes": {"baseColorFactor": [0.8, 0.8, 0.1, 1]},
            "cap": {"baseColorFactor": [0.5, 0.02, 0.3, 1]},
        }
        for name, look in looks.items():
            file.add("materials", name=name, pbrMetallicRoughness=look | {"metallicFactor": 0})
        tubes = _surfaces(self.design, dict(zip(self.names, self.t_places)))
        everything = list(range(len(self.names)))
        body = {"Body": ["cloth", "skin"]} if may_mix_materials else {"Body": ["cloth"], "Skin": ["skin"]}
        for name, materials in (body | {"Shoes": ["shoes"]}).items():
            joints = everything[::-1] if name == "Shoes" else everything
            primitives = [self.skinned(list(looks).index(each), tubes[each], joints) for each in materials]
            mesh = file.add("meshes", name=name, primitives=primitives, weights=[0], extras={"targetNames": ["puff"]})
            skin = file.add("skins", joints=joints, inverseBindMatrices=file.accessor(self.unbinding()[joints]))
            file.tree["scenes"][0]["nodes"].append(file.add("nodes", name=name, mesh=mesh, skin=skin))

        cap = _ball(
            np.array([0, 0.165, 0.015]) * self.design.head, np.array([0.08, 0.04, 0.095]) * self.design.head, {}
        )
        self.add_rigid("Cap", "Head", cap, list(looks).index("cap"))
        if self.design.sword:
            blade = _ball(np.array([-0.08, -0.03, 0.4]), np.array([0.04, 0.02, 0.5]), {})
            self.add_rigid("Sword", "RightHand", blade, list(looks).index("cap"))

    def add_rigid(self, name, bone_name, tube, material):
        """The tube lies about the bone as in the T-pose."""
        file = self.file
        bone = self.names.index(bone_name)
        vertices, _, faces, _ = tube
        vertices = rot.unrotate(self.axes[bone], vertices) * self.design.size / self.unit
        primitive = file.primitive(material, faces, POSITION=vertices, NORMAL=_normals(vertices, faces))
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
        normals = _normals(vertices, faces)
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
