"""The shirt, shorts and socks, cut from MakeHuman's tights, and the skin that they leave bare.

Lengths are metres on the standard avatar. A garment is where each of its fields is above 0, and a field is roughly
the distance from one of its edges.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ball_motion import rotations as rot
from ball_motion.athlete.anatomy import Anatomy
from ball_motion.athlete.bones import share_of
from ball_motion.athlete.builds import Build
from ball_motion.rotations import Array
from ball_motion.sheet import Sheet, neighbour_means, ramp, vertex_normals
from ball_motion.skeleton import Skeleton, both

Field = Callable[[Sheet], Array]
Pieces = list[tuple[str, Sheet]]
"""Sheets, each with its material."""

SHIRT_HEM = 0.955
WAISTBAND = 1.0
COLLAR_CENTRE = np.array([0.014, 0.0, 1.565])
COLLAR_RADIUS = 0.112
"""The neckline is where the shirt meets this sphere."""
SLEEVE_LENGTH = 0.45
"""A share of the upper arm. The muscles are shown below it."""
SOCK_TOP = 0.24
SOCK_BOTTOM = 1.04
"""Shares of the shin, from the knee. The sock ends inside the shoe."""
ANKLE_RADIUS = 0.029
TRIM_WIDTH = 0.013
STRIPE_WIDTH = 0.022
TUCK = 0.025
"""How far the skin goes on under a garment's edge."""

CLOSE_EASE = 0.002
"""How far cloth stands off the tights where it lies on the body."""
HEM_EASE = 0.013
SHORTS_EASE = 0.012
SLEEVE_EASE = 0.007
HEM_DEPTH = 0.008
"""How much further than its ease a hem turns in, to reach the skin."""
FOLD_DEPTH = 0.005
DRAPING_STEPS = 14
"""More of them span wider hollows."""

_STANDARD = Skeleton.standard()
_FAR = 0.3


class Kit:
    def __init__(self, anatomy: Anatomy, build: Build) -> None:
        self._anatomy = anatomy
        self._build = build
        # Cloth slides over the skin, so it bends more gradually.
        tights = anatomy.tights
        self._tights = replace(tights, weights=neighbour_means(tights.weights, tights.faces).astype(np.float32))

    def pieces(self) -> Pieces:
        return [*self._shirt(), *self._shorts(), *self._socks()]

    def bare_skin(self) -> Sheet:
        """Return the body without what the kit and the shoes cover."""
        body = self._anatomy.body
        under_clothes = np.minimum.reduce([self._neckline(body), self._cuffs(body), self._shorts_hems(body)])
        depth = np.maximum(under_clothes, self._sock_tops(body))
        is_seen = (depth[body.faces] < TUCK / 2).any(axis=1)
        sunk = body.raised(-0.004 * ramp(depth, 0.005, TUCK))  # So that it never shows through.
        return sunk.with_faces(body.faces[is_seen])

    def _neckline(self, sheet: Sheet) -> Array:
        outside = rot.norm(sheet.vertices - COLLAR_CENTRE) - COLLAR_RADIUS
        return np.where(share_of(sheet.weights, "head") > 0.5, -_FAR, outside)

    def _cuffs(self, sheet: Sheet) -> Array:
        along = self._anatomy.along(sheet.vertices, "shoulder", "elbow")
        is_arm = share_of(sheet.weights, "shoulder", "elbow", "wrist", "hand") > 0.5
        return np.where(is_arm, (SLEEVE_LENGTH - along) * _STANDARD.length("l_elbow"), _FAR)

    def _shorts_hems(self, sheet: Sheet) -> Array:
        along = self._anatomy.along(sheet.vertices, "hip", "knee")
        return (self._build.shorts_length - along) * _STANDARD.length("l_knee")

    def _sock_tops(self, sheet: Sheet) -> Array:
        return (self._anatomy.along(sheet.vertices, "knee", "ankle") - SOCK_TOP) * _STANDARD.length("l_ankle")

    def _shirt(self) -> Pieces:
        tights = self._tights
        cloth = tights.where((tights.vertices[:, 2] > SHIRT_HEM - 0.08) & (self._cuffs(tights) > -0.08))
        x, y, z = cloth.vertices.T
        on_arm = share_of(cloth.weights, "shoulder", "elbow")
        hanging = ramp(z, 1.33, 1.05) * (1 - on_arm)
        ease = CLOSE_EASE + HEM_EASE * hanging + SLEEVE_EASE * on_arm * ramp(self._cuffs(cloth), 0.13, 0.0)
        cloth = _draped(cloth, ease, slack=ramp(self._neckline(cloth), 0.0, 0.06))
        cloth = _folded(cloth, hanging * np.sin(9 * np.arctan2(y, 1.5 * x) + 9 * z))
        cloth = _within(cloth, self._neckline, self._cuffs, lambda sheet: sheet.vertices[:, 2] - SHIRT_HEM)
        edge = np.minimum(self._neckline(cloth), self._cuffs(cloth))
        shirt, trim = cloth.split(edge - TRIM_WIDTH)
        depths = np.where(edge < TRIM_WIDTH, SLEEVE_EASE, HEM_EASE) + HEM_DEPTH
        hems = cloth.hem(depths)
        trim_hems, bottom_hem = hems.split(hems.vertices[:, 2] - WAISTBAND)
        return [("shirt", shirt), ("shirt", bottom_hem), ("trim", trim), ("trim", trim_hems)]

    def _shorts(self) -> Pieces:
        tights = self._tights
        is_low = (tights.vertices[:, 2] < WAISTBAND + 0.06) & (share_of(tights.weights, "elbow", "wrist", "hand") < 0.5)
        cloth = tights.where(is_low & (self._shorts_hems(tights) > -0.08))
        x, y, z = cloth.vertices.T
        hanging = ramp(z, 0.92, 0.72)
        cloth = _draped(cloth, CLOSE_EASE + SHORTS_EASE * hanging, slack=np.ones(len(z)))
        cloth = _folded(cloth, hanging * np.sin(5 * np.arctan2(abs(y) - 0.11, x) + 12 * z))
        cloth = _within(cloth, self._shorts_hems, lambda sheet: WAISTBAND - sheet.vertices[:, 2])
        hem = cloth.hem(SHORTS_EASE + HEM_DEPTH)
        outside, inside = cloth.split(abs(cloth.vertices[:, 1]) - 0.12)
        stripe, beside = _band(outside, lambda sheet: sheet.vertices[:, 0] - 0.01, STRIPE_WIDTH)
        return [("shirt", stripe), *(("shorts", sheet) for sheet in (inside, *beside, hem))]

    def _socks(self) -> Pieces:
        def above_bottom(sheet: Sheet) -> Array:
            return SOCK_BOTTOM - self._anatomy.along(sheet.vertices, "knee", "ankle")

        cloth = _within(self._anatomy.tights.raised(CLOSE_EASE), self._sock_tops, above_bottom)
        cloth = self._tucked_into_shoes(cloth)
        band, beside = _band(cloth, lambda sheet: self._sock_tops(sheet) - 0.032, STRIPE_WIDTH)
        return [("shirt", band), *(("sock", sheet) for sheet in (*beside, cloth.hem(HEM_DEPTH)))]

    def _tucked_into_shoes(self, socks: Sheet) -> Sheet:
        ankles = self._anatomy.positions[both("ankle")]
        from_ankle = socks.vertices - ankles[(socks.vertices[:, 1] < 0).astype(int)]
        outward = from_ankle * [1, 1, 0]
        excess = np.maximum(rot.norm(outward) - ANKLE_RADIUS, 0) * ramp(from_ankle[:, 2], 0.08, 0.01)
        return socks.moved(socks.vertices - excess[:, None] * rot.unit(outward))


def _within(sheet: Sheet, *fields: Field) -> Sheet:
    for field in fields:
        sheet = sheet.cut(field(sheet))
    return sheet


def _band(sheet: Sheet, field: Field, width: float) -> tuple[Sheet, list[Sheet]]:
    """Return the band along the line where a field is 0, and the two sides of it."""
    above, rest = sheet.split(field(sheet) - width / 2)
    band, below = rest.split(field(rest) + width / 2)
    return band, [above, below]


def _draped(tights: Sheet, ease: Array, slack: Array) -> Sheet:
    """Return cloth under tension, which spans the body's hollows, and stands at least its `ease` (n,) off the rest.

    Where its `slack` (n,) is 0 rather than 1, it is held to the body.
    """
    normals = tights.normals
    for _ in range(2):
        normals = neighbour_means(normals, tights.faces)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    pull = 0.75 * slack[:, None]
    pull[tights.border()] = 0
    vertices = tights.vertices + normals * ease[:, None]
    for _ in range(DRAPING_STEPS):
        vertices += pull * (neighbour_means(vertices, tights.faces) - vertices)
        height = np.einsum("ni,ni->n", vertices - tights.vertices, normals)
        vertices += normals * np.maximum(ease - height, 0)[:, None]
    return tights.moved(vertices)


def _folded(cloth: Sheet, wave: Array) -> Sheet:
    """Return the cloth with soft folds, which stand out where a `wave` (n,) from -1 to 1 is high."""
    vertices = cloth.raised(FOLD_DEPTH * wave).vertices
    return replace(cloth, vertices=vertices, normals=vertex_normals(vertices, cloth.faces))
