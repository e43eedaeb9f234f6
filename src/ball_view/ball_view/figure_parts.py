"""Pieces of any skinned body: the patches that show its muscles, and rigid parts for a viewer that cannot skin."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ball_motion import rotations as rot
from ball_motion.rotations import FORWARD, Array
from ball_motion.sheet import Sheet, joined, sphere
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

LEAST_SHARE = 0.35
"""A rigid part has the faces that follow its joint by more than this, so that neighbours overlap a little."""
FILLED_JOINTS = ("shoulder", "elbow", "wrist", "hip", "knee")
"""Each gets a ball, which fills the gap that opens when it bends."""
_PROBING_TURN = 0.1
"""Radians."""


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
    near, used = _with_faces(part, (field[part.faces] > 0).any(axis=1))
    return Sheet.of_part(near, len(skin.names)).cut(field[used])


def _with_faces(part: Part, is_kept: Array) -> tuple[Part, Array]:
    """Return a part with some of its faces, and the indices of the vertices that it has kept."""
    used, faces = np.unique(part.faces[is_kept], return_inverse=True)
    arrays = {name: getattr(part, name)[used] for name in ("vertices", "normals", "bones", "weights")}
    return replace(part, faces=faces.reshape(-1, 3), uv=None if part.uv is None else part.uv[used], **arrays), used


def rigid_parts(skin: Skin, skeleton: Skeleton, parts: Sequence[Part] | None = None) -> dict[str, list[Part]]:
    """Return the body, or only some `parts` on its bones, by joint and in that joint's frame. Its hands are relaxed."""
    take = _standing(skeleton, np.tile(rot.IDENTITY, (1, len(JOINTS), 1)))
    (bone_positions,), (bone_rotations,) = skin.pose(take, None)
    following = _following(skin, skeleton)
    origins = take.positions()[0]
    cut: dict[str, list[Part]] = {}
    for part in skin.parts if parts is None else parts:
        vertices, normals = skin.deformed(part, bone_positions, bone_rotations)
        posed = replace(part, vertices=vertices, normals=normals)
        shares = np.einsum("nk,nkj->nj", part.weights, following[part.bones])[part.faces].mean(axis=1)
        is_owned = (shares > LEAST_SHARE) | (shares == shares.max(axis=1, keepdims=True))
        for joint in np.flatnonzero(is_owned.any(axis=0)):
            own, _ = _with_faces(posed, is_owned[:, joint])
            cut.setdefault(JOINTS[joint], []).append(replace(own, vertices=own.vertices - origins[joint]))
    if parts is None:
        for name, own_parts in cut.items():
            if name[2:] in FILLED_JOINTS:
                own_parts.append(_filling(own_parts))
    return cut


def _standing(skeleton: Skeleton, rotations: Array) -> Take:
    return Take(skeleton, np.tile(skeleton.rest_positions[0], (len(rotations), 1)), rotations, fps=1.0)


def _following(skin: Skin, skeleton: Skeleton) -> Array:
    """Return how far (bones, joints) each bone follows each joint, found by turning one joint at a time."""
    rotations = np.tile(rot.IDENTITY, (len(JOINTS) + 1, len(JOINTS), 1))
    rotations[np.diag_indices(len(JOINTS))] = rot.about(FORWARD, _PROBING_TURN)
    _, bones = skin.pose(_standing(skeleton, rotations), None)
    turns = abs(rot.to_rotvec(rot.multiply(bones[:-1], rot.inverse(bones[-1])))[..., 0]).T
    turns[:, 0] += 1e-6  # A bone that follows no joint stays with the pelvis.
    return turns / turns.sum(axis=1, keepdims=True)


def _filling(parts: Sequence[Part]) -> Part:
    """Return a ball about a joint, just within the parts that it carries, and of the look of the nearest."""
    nearest = min(parts, key=lambda part: rot.norm(part.vertices).min())
    distances = rot.norm(nearest.vertices)
    ball = sphere(np.zeros(3), float(distances.min()), np.ones(1)).as_part(nearest.material, nearest.colour)
    if nearest.uv is None:
        return ball
    return replace(ball, uv=np.tile(nearest.uv[distances.argmin()], (len(ball.vertices), 1)), texture=nearest.texture)
