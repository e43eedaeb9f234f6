"""A performance as a GLB file: skinned bodies at rest in a T-pose, balls, props, and one animation. Metres, y up."""

import json
import struct
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.files import written_whole
from ball_motion.formats.gltf_reader import COMPONENTS, PLAYER_MARK, PROP_MARK, WIDTHS
from ball_motion.held import HeldProp
from ball_motion.performance import BallTrack, Performance, label
from ball_motion.props import StageProp
from ball_motion.retarget.export import Placement, avatar_rig, t_pose
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS
from ball_motion.take import Take
from ball_view import looks, meshes
from ball_view.prop_surfaces import Surface, held_surface, pose_of, surfaces_of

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

    def primitive(
        self, name: str, colour: tuple[float, ...], faces: Array, opacity: float = 1.0, **attributes: Array
    ) -> dict[str, Any]:
        blending = {"alphaMode": "BLEND"} if opacity < 1 else {}
        surface = {
            "baseColorFactor": [*(np.array(colour) ** looks.GAMMA), opacity],
            "metallicFactor": 0,
            "roughnessFactor": 0.7,
        }
        return {
            "attributes": {
                key: self.accessor(v, "<u2" if key == "JOINTS_0" else "<f4", target=_VERTICES)
                for key, v in attributes.items()
            },
            "indices": self.accessor(faces.reshape(-1, 1), "<u4", target=_INDICES),
            "material": self.add("materials", name=name, pbrMetallicRoughness=surface, **blending),
        }

    def mesh(self, name: str, surfaces: Iterable[Surface]) -> int:
        """With no normals, so that it is shaded flat."""
        primitives = [
            self.primitive(name, surface.colour, surface.faces, surface.opacity, POSITION=surface.vertices)
            for surface in surfaces
        ]
        return self.add("meshes", name=name, primitives=primitives)

    def animate(self, node: int, path: str, values: Array, **sampling: str) -> None:
        output = self.accessor(rot.continuous(rot.unit(values)) if path == "rotation" else values)
        self.animation["channels"].append(
            {"sampler": len(self.animation["samplers"]), "target": {"node": node, "path": path}}
        )
        self.animation["samplers"].append({"input": self._times, "output": output, **sampling})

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
    roots = []
    if body:
        for number, (who, take) in enumerate(performance.takes.items()):
            pelvis, skinned = _add_body(file, take, who, looks.kit(number))
            roots += [pelvis, skinned]
            for held in performance.held:
                if held.who == who:
                    _add_held(file, held, pelvis)
        roots += [_add_prop(file, prop) for prop in performance.props]
    roots += [_add_ball(file, f"ball{number}", ball) for number, ball in enumerate(performance.balls)]
    with written_whole(path) as scratch:
        scratch.write_bytes(file.packed(roots))


def _add_body(file: _File, take: Take, who: str, colours: dict[str, looks.Colour]) -> tuple[int, int]:
    """Return the nodes of its pelvis and of its mesh. The other joints' follow the pelvis's, in order."""
    rig = avatar_rig(Performance(take), 1.0)
    skeleton = take.skeleton
    count = len(JOINTS)
    pelvis = len(file.tree["nodes"])
    offsets = rig.offsets.copy()
    offsets[0, 1] = skeleton.rest_positions[0, 2]
    rest = rig.rest_world()[0][:count] + offsets[0]
    for joint, name in enumerate(JOINTS):
        children = [pelvis + child for child in rig.children(joint) if child < count]
        family = {"children": children} if children else {}
        node = file.add("nodes", name=label(who, name), translation=offsets[joint].tolist(), **family)
        file.animate(node, "rotation", rig.rotations[:, joint])
    file.animate(pelvis, "translation", rig.translations[0])

    body = body_of(skeleton)
    rest_rotations = t_pose()
    primitives = []
    for material, colour in colours.items():
        own = np.flatnonzero(np.array(body.materials) == material)
        ends = rest[body.joints[own], None] + rot.rotate(rest_rotations[body.joints[own], None], body.ends[own])
        vertices, normals, faces = map(
            np.array, zip(*(meshes.capsule(a, b, r) for (a, b), r in zip(ends, body.radii[own])))
        )
        each = vertices.shape[1]
        first = np.tile([1, 0, 0, 0], (len(own) * each, 1))  # Every vertex follows one joint.
        primitives.append(
            file.primitive(
                label(who, material),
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
    joints = list(range(pelvis, pelvis + count))
    matrices = file.accessor(unbind.reshape(-1, 16))
    skin = file.add("skins", name=who or "avatar", joints=joints, inverseBindMatrices=matrices)
    name = label(who, "body")
    skinned = file.add("nodes", name=name, mesh=file.add("meshes", name=name, primitives=primitives), skin=skin)
    if who:
        for node in (pelvis, skinned):
            file.tree["nodes"][node]["extras"] = {PLAYER_MARK: who}
    return pelvis, skinned


def _add_held(file: _File, held: HeldProp, pelvis: int) -> None:
    """It hangs from its joint. glTF cannot hide a node, so it shrinks to nothing while it is not held."""
    prop = held.prop
    joint = INDEX[prop.joint]
    in_joint = held_surface(prop).placed(np.array(prop.position), np.array(prop.rotation))
    name = label(held.who, prop.name)
    mesh = file.mesh(name, [in_joint.placed(np.zeros(3), t_pose()[joint])])
    node = file.add("nodes", name=name, mesh=mesh, extras={PROP_MARK: "held"})
    file.tree["nodes"][pelvis + joint].setdefault("children", []).append(node)
    if not held.is_held.all():
        file.animate(node, "scale", np.outer(held.is_held, np.ones(3)), interpolation="STEP")


def _add_prop(file: _File, prop: StageProp) -> int:
    placement = Placement.y_up(1.0)
    surfaces = [replace(surface, vertices=placement.to_rig(surface.vertices)) for surface in surfaces_of(prop.kind)]
    position, rotation = pose_of(prop)
    return file.add(
        "nodes",
        name=prop.name,
        mesh=file.mesh(prop.name, surfaces),
        translation=placement.to_rig(position).tolist(),
        rotation=placement.turn_to_rig(rotation).tolist(),
        extras={PROP_MARK: prop.kind},
    )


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
