"""The surfaces of the tests' character, as tubes round its bones in the T-pose."""

import io

import numpy as np
from PIL import Image

from ball_motion import rotations as rot
from character_bones import (
    FINGERS,
    SIDES,
    X,
    Y,
    Z,
)

RING = 12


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


def ellipsoid(centre, radii, weights):
    angles = np.linspace(0.25, np.pi - 0.25, 9)
    rings = [(centre - Y * radii[1] * np.cos(a), radii[0] * np.sin(a), radii[2] * np.sin(a), weights) for a in angles]
    return _tube(rings, X)


def surfaces(design, at):
    """Return the tubes of each material."""
    girth = design.girth
    trunk = np.array([0.155, 0.14, 0.145, 0.16, 0.1]) * girth
    head = np.array([0.085, 0.11, 0.1]) * design.head
    face = at["Head"] + np.array([0, 0.09, 0.015]) * design.head
    tubes = {
        "cloth": [
            _limb(at, ["Hips", "Spine", "Spine1", "Spine2", "Neck"], trunk, X, 0.7),
            ellipsoid(at["Hips"] - 0.03 * Y, np.array([0.16 * girth, 0.11, 0.11 * girth]), {"Hips": 1}),
        ],
        "skin": [
            _limb(at, ["Neck", "Head"], [0.05, 0.048], X),
            ellipsoid(face, head, {"Head": 1}),
            ellipsoid(face + Z * head[2], [0.012, 0.018, 0.015], {"Head": 1}),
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


def vertex_normals(vertices, faces):
    corners = vertices[faces]
    _, welded = np.unique(vertices.round(6) + 0.0, axis=0, return_inverse=True)
    sums = np.zeros_like(vertices)
    np.add.at(sums, welded[faces], np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, None])
    return rot.unit(sums[welded])


def checked_texture():
    squares = np.indices((64, 64)) // 8
    pixels = np.where((squares.sum(axis=0) % 2)[..., None], (235, 130, 30), (30, 120, 110)).astype(np.uint8)
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()
