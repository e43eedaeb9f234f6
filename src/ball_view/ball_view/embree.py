"""Intel's Embree, which finds where rays meet triangles, on any CPU and with no display.

The `embreex` wheel brings the library. Its own classes copy a mesh one number at a time, which takes longer than all
the rest of a picture, so Embree 4's C interface is called here: that shares our arrays, and refits what has moved.
"""

import ctypes
import weakref
from collections.abc import Sequence
from ctypes import c_char_p, c_size_t, c_uint, c_void_p
from functools import cache
from typing import NamedTuple

import numpy as np

from ball_motion.errors import BallError
from ball_motion.rotations import Array

# From Embree's headers.
_GEOMETRY_TYPE_TRIANGLE = 0
_BUFFER_TYPE_INDEX = 0
_BUFFER_TYPE_VERTEX = 1
_FORMAT_UINT3 = 0x5003
_FORMAT_FLOAT3 = 0x9003
_BUILD_QUALITY_LOW = 0
_BUILD_QUALITY_REFIT = 3
_SCENE_FLAGS_DYNAMIC_AND_ROBUST = 1 | 4
_QUERY_FLAG_COHERENT = 1 << 16
_ALL_FEATURES = 0xFFFFFFFF
_SIGNATURES = {
    "rtcNewDevice": (c_void_p, [c_char_p]),
    "rtcReleaseDevice": (None, [c_void_p]),
    "rtcNewScene": (c_void_p, [c_void_p]),
    "rtcSetSceneFlags": (None, [c_void_p, c_uint]),
    "rtcSetSceneBuildQuality": (None, [c_void_p, c_uint]),
    "rtcCommitScene": (None, [c_void_p]),
    "rtcReleaseScene": (None, [c_void_p]),
    "rtcNewGeometry": (c_void_p, [c_void_p, c_uint]),
    "rtcSetSharedGeometryBuffer": (None, [c_void_p, c_uint, c_uint, c_uint, c_void_p, c_size_t, c_size_t, c_size_t]),
    "rtcSetGeometryBuildQuality": (None, [c_void_p, c_uint]),
    "rtcSetGeometryMask": (None, [c_void_p, c_uint]),
    "rtcUpdateGeometryBuffer": (None, [c_void_p, c_uint, c_uint]),
    "rtcCommitGeometry": (None, [c_void_p]),
    "rtcAttachGeometry": (c_uint, [c_void_p, c_void_p]),
    "rtcReleaseGeometry": (None, [c_void_p]),
    "rtcIntersect16": (None, [c_void_p] * 4),
    "rtcOccluded16": (None, [c_void_p] * 4),
}

# An RTCRayHit16 holds 16 rays, with each field as a row of 16 numbers of four bytes. These are the rows.
_PACKET_RAYS = 16
_PACKET_ROWS = 21
_ORIGIN = slice(0, 3)
_NEAR = 3
_DIRECTION = slice(4, 7)
_FAR = 8
_MASK = 9
_U = 15
_V = 16
_FACE = 17
_MESH = 18
_ALIGNMENT = 64
"""Bytes."""

# The bits of a mask. A ray meets a mesh with which it shares one.
_SEEN = 1
_CASTS_SHADOW = 2


class _QueryArguments(ctypes.Structure):
    """RTCIntersectArguments, and RTCOccludedArguments too. Its pointers are left null."""

    _fields_ = (
        ("flags", c_uint),
        ("feature_mask", c_uint),
        ("context", c_void_p),
        ("filter", c_void_p),
        ("callback", c_void_p),
        ("least_width", ctypes.c_float),
    )


_NEIGHBOURING_RAYS = _QueryArguments(_QUERY_FLAG_COHERENT, _ALL_FEATURES)


class Hits(NamedTuple):
    """For each of the `rays` that met something: the mesh, its face, and how many of the ray's lengths away.

    `u` and `v` are the weights of the face's second and third corner.
    """

    rays: Array
    meshes: Array
    faces: Array
    u: Array
    v: Array
    distances: Array


class RayScene:
    """Meshes whose `faces`, each (m, 3), index one array of `vertices` (count, 3).

    Write into `vertices`, `update` the meshes that changed, and `commit` before casting rays.
    Origins and directions are (3, n), or (3, 1) where all rays share one.
    """

    def __init__(self, count: int, faces: Sequence[Array]) -> None:
        embree = self._embree = _library()
        self.vertices = np.zeros((count + 1, 3), np.float32)[:count]  # Embree reads a little past the last.
        self._faces = [np.ascontiguousarray(each, np.uint32) for each in faces]
        device = embree.rtcNewDevice(b"threads=1")  # A refit is too short to gain from more.
        self._scene = embree.rtcNewScene(device)
        embree.rtcSetSceneFlags(self._scene, _SCENE_FLAGS_DYNAMIC_AND_ROBUST)
        embree.rtcSetSceneBuildQuality(self._scene, _BUILD_QUALITY_LOW)  # Each mesh then has a tree of its own.
        self._geometries = [self._attach(device, each) for each in self._faces]
        weakref.finalize(self, embree.rtcReleaseScene, self._scene)
        embree.rtcReleaseDevice(device)  # The scene keeps it.

    def _attach(self, device: int, faces: Array) -> int:
        embree = self._embree
        geometry = embree.rtcNewGeometry(device, _GEOMETRY_TYPE_TRIANGLE)
        buffers = (_BUFFER_TYPE_VERTEX, _FORMAT_FLOAT3, self.vertices), (_BUFFER_TYPE_INDEX, _FORMAT_UINT3, faces)
        for kind, layout, rows in buffers:
            embree.rtcSetSharedGeometryBuffer(geometry, kind, 0, layout, rows.ctypes.data, 0, 3 * 4, len(rows))
        embree.rtcSetGeometryBuildQuality(geometry, _BUILD_QUALITY_REFIT)
        embree.rtcAttachGeometry(self._scene, geometry)
        embree.rtcReleaseGeometry(geometry)  # The scene keeps it.
        return int(geometry)

    def update(self, mesh: int, *, is_seen: bool, casts_shadow: bool) -> None:
        geometry = self._geometries[mesh]
        self._embree.rtcSetGeometryMask(geometry, (_SEEN if is_seen else 0) | (_CASTS_SHADOW if casts_shadow else 0))
        self._embree.rtcUpdateGeometryBuffer(geometry, _BUFFER_TYPE_VERTEX, 0)
        self._embree.rtcCommitGeometry(geometry)

    def commit(self) -> None:
        self._embree.rtcCommitScene(self._scene)

    def nearest(self, origins: Array, directions: Array, near: Array, far: Array) -> Hits:
        """Return what each ray meets first, between `near` and `far` (n,) of its lengths."""
        packets = _packets(origins, directions, near, far, _SEEN)
        self._cast("rtcIntersect16", packets)
        whole_numbers = packets.view(np.int32)
        is_hit = whole_numbers[:, _MESH] >= 0
        meshes, faces = (whole_numbers[:, row][is_hit] for row in (_MESH, _FACE))
        u, v, distances = (packets[:, row][is_hit] for row in (_U, _V, _FAR))
        return Hits(np.flatnonzero(is_hit), meshes, faces, u, v, distances)

    def is_blocked(self, origins: Array, directions: Array, reach: float = np.inf) -> Array:
        """Return whether anything that casts a shadow lies within `reach` along each ray."""
        count = origins.shape[1]
        packets = _packets(origins, directions, np.zeros(1), np.array([reach]), _CASTS_SHADOW)
        self._cast("rtcOccluded16", packets)
        return (packets[:, _FAR] == -np.inf).ravel()[:count]

    def _cast(self, function: str, packets: Array) -> None:
        cast = getattr(self._embree, function)
        lanes = _aligned_zeros(_PACKET_RAYS).view(np.int32)
        lanes[:] = -1  # All are in use.
        lanes_address = lanes.ctypes.data
        arguments = ctypes.addressof(_NEIGHBOURING_RAYS)
        first = packets.ctypes.data
        for address in range(first, first + packets.nbytes, _PACKET_ROWS * _PACKET_RAYS * 4):
            cast(lanes_address, self._scene, address, arguments)


def _packets(origins: Array, directions: Array, near: Array, far: Array, mask: int) -> Array:
    """The rays as (packets, rows, 16). Those that fill up the last packet end before they begin."""
    count = origins.shape[1] if directions.shape[1] == 1 else directions.shape[1]
    whole, rest = divmod(count, _PACKET_RAYS)
    packets = _aligned_zeros((whole + 1) * _PACKET_ROWS * _PACKET_RAYS).reshape(-1, _PACKET_ROWS, _PACKET_RAYS)
    rows = [*range(_PACKET_ROWS)[_ORIGIN], *range(_PACKET_ROWS)[_DIRECTION], _NEAR, _FAR]
    for row, values in zip(rows, [*origins, *directions, near, far]):
        if len(values) == 1:
            packets[:, row] = values
        else:
            packets[:whole, row] = values[: count - rest].reshape(whole, _PACKET_RAYS)
            packets[whole, row, :rest] = values[count - rest :]
    packets[whole, _FAR, rest:] = -1.0
    packets.view(np.int32)[:, _MASK] = mask
    packets.view(np.int32)[:, _MESH] = -1
    return packets


def _aligned_zeros(count: int) -> Array:
    spare = np.zeros(count + _ALIGNMENT // 4, np.float32)
    start = -spare.ctypes.data % _ALIGNMENT // 4
    return spare[start : start + count]


@cache
def _library() -> ctypes.CDLL:
    try:
        from embreex import rtcore

        library = ctypes.CDLL(rtcore.__file__)  # A name is looked up in the libraries that it links to as well.
        for name, (result, arguments) in _SIGNATURES.items():
            function = getattr(library, name)
            function.restype = result
            function.argtypes = arguments
    except (ImportError, OSError, AttributeError) as error:
        raise BallError(f"pictures need Embree ({error}); run `pip install 'embreex>=4.4,<5'`") from None
    return library
