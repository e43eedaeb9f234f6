"""Pieces of any skinned body: the patches that show its muscles, and rigid parts for a viewer that cannot skin."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import FORWARD, Array
from ball_motion.sheet import Sheet, joined
from ball_motion.skeleton import INDEX, JOINTS, SIDE_SIGN, SIDES, Skeleton, below
from ball_motion.skin import Part, Skin
from ball_motion.take import Take
from ball_view import looks

MUSCLE_MIDDLE = 0.68
MUSCLE_HALF_LENGTH = 0.21
"""Shares of the upper arm."""
MUSCLE_HALF_ANGLE = 1.1
"""Radians round the arm."""
MUSCLE_LIFT = 0.002
"""Metres off the surface."""
THICKEST_ARM = 0.12
"""Metres from the bone, on a body of the standard size."""

MERGED = {"neck": "chest", "l_clavicle": "chest", "r_clavicle": "chest", "l_hand": "l_wrist", "r_hand": "r_wrist"}
"""These joints turn little, and a seam at one would show more than its motion does."""
BIASES = {"pelvis": 2.0, "head": 2.0}
"""These joints' shares count so many times, so that a shirt's hem does not go with a thigh, nor hair with the neck."""
DOME_RINGS = 4
DOME_HEIGHT = 0.85
"""Each cut end is closed by a dome, which fills the gap when its joint bends. This is in the cut's least radius."""
_PROBING_TURN = 0.1
"""Radians."""
_UPRIGHT_COSINE = 0.7
_TIE = 1e-6
"""Flesh that follows two joints equally goes to both."""
_LEAD = len(JOINTS)
_UV = slice(_LEAD + 1, None)


def muscle_parts(skin: Skin, skeleton: Skeleton) -> list[Part]:
    """Return the left biceps and triceps and then the right, as oval patches just above the surface."""
    rotations = np.tile(rot.IDENTITY, (1, len(JOINTS), 1))
    for side in SIDES:  # Held out, the arms are clear of the trunk.
        rotations[:, below(f"{side}_shoulder")] = rot.about(FORWARD, SIDE_SIGN[side] * np.pi / 2)
    take = _standing(skeleton, rotations)
    (bone_positions,), (bone_rotations,) = skin.pose(take, None)
    posed = [skin.deformed(part, bone_positions, bone_rotations)[0] for part in skin.parts]

    patches = []
    for side in SIDES:
        shoulder = take.position(f"{side}_shoulder")[0]
        rotation = rotations[0, INDEX[f"{side}_shoulder"]]
        in_arm = [rot.unrotate(rotation, vertices - shoulder) for vertices in posed]
        for facing in (1, -1):
            sheets = [_patch(skin, part, _in_muscle(own, facing, skeleton)) for part, own in zip(skin.parts, in_arm)]
            patches.append(joined(sheets).raised(MUSCLE_LIFT).as_part("muscle", looks.muscle_colour(0)))
    return patches


def _in_muscle(points: Array, facing: int, skeleton: Skeleton) -> Array:
    """Return a field that is above 0 on a patch, for points (n, 3) in the shoulder's frame."""
    x, y, z = points.T
    along = (-z / skeleton.length("l_elbow") - MUSCLE_MIDDLE) / MUSCLE_HALF_LENGTH
    around = np.arctan2(y, facing * x) / MUSCLE_HALF_ANGLE
    return np.where(np.hypot(x, y) < THICKEST_ARM * skeleton.scale, 1 - np.hypot(along, around), -1)


def _patch(skin: Skin, part: Part, field: Array) -> Sheet:
    used, faces = np.unique(part.faces[(field[part.faces] > 0).any(axis=1)], return_inverse=True)
    weights = np.zeros((len(used), len(skin.names)), np.float32)
    np.add.at(weights, (np.arange(len(used))[:, None], part.bones[used]), part.weights[used])
    return Sheet(part.vertices[used], part.normals[used], faces.reshape(-1, 3), weights).cut(field[used])


def rigid_parts(skin: Skin, skeleton: Skeleton, parts: Sequence[Part] | None = None) -> dict[str, list[Part]]:
    """Return the body, or only some `parts` on its bones, by joint and in that joint's frame. Its hands are relaxed."""
    take = _standing(skeleton, np.tile(rot.IDENTITY, (1, len(JOINTS), 1)))
    (bone_positions,), (bone_rotations,) = skin.pose(take, None)
    following = _following(skin, skeleton)
    pieces: dict[int, list[tuple[Part, Sheet]]] = {}
    for part in skin.parts if parts is None else parts:
        vertices, normals = skin.deformed(part, bone_positions, bone_rotations)
        shares = np.einsum("nk,nkj->nj", part.weights, following[part.bones])
        uv = np.zeros((len(vertices), 2)) if part.uv is None else part.uv
        for joint in np.unique(shares.argmax(axis=1)).tolist():
            lead = shares[:, joint] - np.delete(shares, joint, axis=1).max(axis=1) + _TIE
            near = part.faces[(lead[part.faces] > 0).any(axis=1)]
            # A cut interpolates a sheet's weights, so these columns carry what else its new vertices need.
            sheet = Sheet(vertices, normals, near, np.column_stack([shares, lead, uv])).with_faces(near)
            pieces.setdefault(joint, []).append((part, sheet.cut(sheet.weights[:, _LEAD])))

    cut = {}
    for joint, own in pieces.items():
        sheets = [sheet for _, sheet in own]
        closed = _with_domes(sheets, joint) if parts is None else sheets
        origin = skeleton.rest_positions[joint]
        cut[JOINTS[joint]] = [_rigid(part, sheet, joint, origin) for (part, _), sheet in zip(own, closed)]
    return cut


def _rigid(part: Part, sheet: Sheet, joint: int, origin: Array) -> Part:
    first = np.tile([1, 0, 0, 0], (len(sheet.vertices), 1))
    return replace(
        part,
        vertices=sheet.vertices - origin,
        normals=sheet.normals,
        faces=sheet.faces,
        bones=joint * first,
        weights=first.astype(float),
        uv=None if part.uv is None else sheet.weights[:, _UV],
    )


def _with_domes(sheets: Sequence[Sheet], joint: int) -> list[Sheet]:
    """Return a joint's sheets, closed where they were cut from each other joint's."""
    seams = [_seams(sheet, joint) for sheet in sheets]
    closed = [[sheet] for sheet in sheets]
    for rival in {rival for own in seams for rival in own}:
        loop = np.concatenate([sheet.vertices[own[rival]] for sheet, own in zip(sheets, seams) if rival in own])
        centre = np.average(loop.mean(axis=1), axis=0, weights=rot.norm(loop[:, 1] - loop[:, 0]) + 1e-9)
        outward = rot.unit(rot.cross(loop[:, 1] - centre, loop[:, 0] - centre).sum(axis=0))
        if abs(outward[2]) > _UPRIGHT_COSINE:  # A dome follows its limb, which hangs straight, however it was cut.
            outward = np.sign(outward[2]) * rot.UP
        top = DOME_HEIGHT * rot.norm(loop - centre).min() * outward
        for sheet, own, group in zip(sheets, seams, closed):
            if rival in own:
                group.append(_dome(sheet, own[rival], centre, top))
    return [joined(group) for group in closed]


def _seams(sheet: Sheet, joint: int) -> dict[int, Array]:
    """Return the edges (k, 2) along which a sheet was cut, by the joint on their other side."""
    border = sheet.border()
    edges = border[(sheet.weights[border, _LEAD] < _TIE / 2).all(axis=1)]
    shares = sheet.weights[edges, : len(JOINTS)].sum(axis=1)
    shares[:, joint] = 0
    rivals = shares.argmax(axis=1)
    return {rival: edges[rivals == rival] for rival in np.unique(rivals).tolist()}


def _dome(sheet: Sheet, edges: Array, centre: Array, top: Array) -> Sheet:
    """Return the surface that curves from some edges of a sheet to a point `top` beyond their `centre`."""
    ring, numbers = np.unique(edges, return_inverse=True)
    angles = np.linspace(0, np.pi / 2, DOME_RINGS + 1)[:, None, None]
    vertices = centre + np.cos(angles) * (sheet.vertices[ring] - centre) + np.sin(angles) * top
    normals = rot.unit(np.cos(angles) * sheet.normals[ring] + np.sin(angles) * rot.unit(top))
    start, end = numbers.reshape(-1, 2).T
    band = np.column_stack([end, start, start + len(ring), end, start + len(ring), end + len(ring)])
    faces = band.reshape(-1, 3) + len(ring) * np.arange(DOME_RINGS)[:, None, None]
    carried = np.tile(sheet.weights[ring], (DOME_RINGS + 1, 1))
    return Sheet(vertices.reshape(-1, 3), normals.reshape(-1, 3), faces.reshape(-1, 3), carried)


def _standing(skeleton: Skeleton, rotations: Array) -> Take:
    return Take(skeleton, np.tile(skeleton.rest_positions[0], (len(rotations), 1)), rotations, fps=1.0)


def _following(skin: Skin, skeleton: Skeleton) -> Array:
    """Return how far (bones, joints) each bone follows each joint, found by turning one joint at a time."""
    rotations = np.tile(rot.IDENTITY, (len(JOINTS) + 1, len(JOINTS), 1))
    rotations[np.diag_indices(len(JOINTS))] = rot.about(FORWARD, _PROBING_TURN)
    _, bones = skin.pose(_standing(skeleton, rotations), None)
    turns = abs(rot.to_rotvec(rot.multiply(bones[:-1], rot.inverse(bones[-1])))[..., 0]).T
    turns[:, 0] += 1e-6  # A bone that follows no joint stays with the pelvis.
    following = turns / turns.sum(axis=1, keepdims=True)
    for joint, carrier in MERGED.items():
        following[:, INDEX[carrier]] += following[:, INDEX[joint]]
        following[:, INDEX[joint]] = 0
    return following * [BIASES.get(joint, 1.0) for joint in JOINTS]
