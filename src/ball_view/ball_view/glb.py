"""A performance as a GLB file: a skinned body at rest in a T-pose, the balls, and one animation. Metres, y up."""

import json
import struct
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from ball_motion import rotations as rot
from ball_motion.body import COLOURS, body_of
from ball_motion.files import written_whole
from ball_motion.formats.gltf_reader import COMPONENTS, WIDTHS
from ball_motion.performance import BallTrack, Performance
from ball_motion.retarget.export import Placement, avatar_rig, t_pose
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS
from ball_view import looks, meshes

_VERTICES = 34962
_INDICES = 34963


class _File:
    def __init__(self, times: Array) -> None:
        self.tree: dict[str, Any] = defaultdict(list)
        self.binary = bytearray()
        self.animation: dict[str, Any] = {"name": "performance", "samplers": [], "channels": []}
        self._times = self.accessor(times[:, None])

    def add(self, kind: str, **entry: Any) -> int:
        self.tree[kind].append(entry)
        return len(self.tree[kind]) - 1

    def accessor(self, values: Array, number: str = "<f4", **view: int) -> int:
        """For values (count, width)."""
        stored = np.ascontiguousarray(values, dtype=number)
        view_index = self.add("bufferViews", buffer=0, byteOffset=len(self.binary), byteLength=stored.nbytes, **view)
        self.binary += stored.tobytes() + b"\0" * (-stored.nbytes % 4)
        return self.add(
            "accessors",
            bufferView=view_index,
            componentType=next(code for code, name in COMPONENTS.items() if name == number),
            type=next(name for name, width in WIDTHS.items() if width == stored.shape[1]),
            count=len(stored),
            min=stored.min(axis=0).tolist(),
            max=stored.max(axis=0).tolist(),
        )

    def primitive(self, name: str, colour: tuple[float, ...], faces: Array, **attributes: Array) -> dict[str, Any]:
        surface = {
            "baseColorFactor": [*(np.array(colour) ** looks.GAMMA), 1],
            "metallicFactor": 0,
            "roughnessFactor": 0.7,
        }
        return {
            "attributes": {
                key: self.accessor(v, "<u2" if key == "JOINTS_0" else "<f4", target=_VERTICES)
                for key, v in attributes.items()
            },
            "indices": self.accessor(faces.reshape(-1, 1), "<u4", target=_INDICES),
            "material": self.add("materials", name=name, pbrMetallicRoughness=surface),
        }

    def animate(self, node: int, path: str, values: Array) -> None:
        output = self.accessor(rot.continuous(rot.unit(values)) if path == "rotation" else values)
        self.animation["channels"].append(
            {"sampler": len(self.animation["samplers"]), "target": {"node": node, "path": path}}
        )
        self.animation["samplers"].append({"input": self._times, "output": output})

    def packed(self, roots: list[int]) -> bytes:
        tree = self.tree | {"asset": {"version": "2.0", "generator": "ball"}, "animations": [self.animation]}
        tree |= {"scene": 0, "scenes": [{"nodes": roots}], "buffers": [{"byteLength": len(self.binary)}]}
        text = json.dumps(tree, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        )
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def write_glb(performance: Performance, path: Path, *, body: bool = True) -> None:
    file = _File(performance.take.times)
    roots = _add_body(file, performance) if body else []
    roots += [_add_ball(file, f"ball{number}", ball) for number, ball in enumerate(performance.balls)]
    with written_whole(path) as scratch:
        scratch.write_bytes(file.packed(roots))


def _add_body(file: _File, performance: Performance) -> list[int]:
    rig = avatar_rig(performance, 1.0)
    skeleton = performance.take.skeleton
    count = len(JOINTS)
    offsets = rig.offsets.copy()
    offsets[0, 1] = skeleton.rest_positions[0, 2]
    rest = rig.rest_world()[0][:count] + offsets[0]
    for joint, name in enumerate(JOINTS):
        children = [child for child in rig.children(joint) if child < count]
        file.add(
            "nodes", name=name, translation=offsets[joint].tolist(), **({"children": children} if children else {})
        )
        file.animate(joint, "rotation", rig.rotations[:, joint])
    file.animate(0, "translation", rig.translations[0])

    body = body_of(skeleton)
    rest_rotations = t_pose()
    primitives = []
    for material, colour in COLOURS.items():
        own = np.flatnonzero(np.array(body.materials) == material)
        ends = rest[body.joints[own], None] + rot.rotate(rest_rotations[body.joints[own], None], body.ends[own])
        vertices, normals, faces = map(
            np.array, zip(*(meshes.capsule(a, b, r) for (a, b), r in zip(ends, body.radii[own])))
        )
        each = vertices.shape[1]
        first = np.tile([1, 0, 0, 0], (len(own) * each, 1))  # Every vertex follows one joint.
        primitives.append(
            file.primitive(
                material,
                colour,
                faces + each * np.arange(len(own))[:, None, None],
                POSITION=vertices.reshape(-1, 3),
                NORMAL=normals.reshape(-1, 3),
                JOINTS_0=first * body.joints[own].repeat(each)[:, None],
                WEIGHTS_0=first,
            )
        )
    unbind = np.tile(np.eye(4), (count, 1, 1))
    unbind[:, 3, :3] = -rest
    skin = file.add(
        "skins", name="avatar", joints=list(range(count)), inverseBindMatrices=file.accessor(unbind.reshape(-1, 16))
    )
    return [0, file.add("nodes", name="body", mesh=file.add("meshes", name="body", primitives=primitives), skin=skin)]


def _add_ball(file: _File, name: str, ball: BallTrack) -> int:
    placement = Placement.y_up(1.0)
    directions, faces = meshes.sphere(looks.BALL_SIDES)
    normals = placement.to_rig(directions)
    colours = looks.ball_colours(ball.kind, directions) ** looks.GAMMA
    surface = file.primitive(
        ball.kind, (1, 1, 1), faces, POSITION=normals * ball.radius, NORMAL=normals, COLOR_0=colours
    )
    top = file.add("nodes", name=f"{name}_top", translation=[0, ball.radius, 0])  # Tells a reader the radius.
    node = file.add("nodes", name=name, mesh=file.add("meshes", name=name, primitives=[surface]), children=[top])
    file.animate(node, "translation", placement.to_rig(ball.centres))
    file.animate(node, "rotation", placement.turn_to_rig(ball.rotations))
    return node
