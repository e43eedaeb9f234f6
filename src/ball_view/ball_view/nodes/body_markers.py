"""A player's body and muscles as RViz markers, each locked to the frame of its joint."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from visualization_msgs.msg import Marker

from ball_motion import rotations as rot
from ball_motion.appearance import Appearance
from ball_motion.skeleton import Skeleton
from ball_ros.convert import filled
from ball_view import looks
from ball_view.body_meshes import BodyMeshes, body_meshes
from ball_view.loading import Loading
from ball_view.looks import Colour
from ball_view.nodes.marker_shapes import capsule_markers, make_marker, mesh_marker


class BodyMarkers:
    """Capsules until its meshes are ready, and for good unless it `has_meshes`. Its frames begin with `prefix`."""

    def __init__(
        self, group: str, prefix: str, appearance: Appearance, *, has_meshes: bool, warn: Callable[[str], None]
    ) -> None:
        self._group = group
        self._prefix = prefix
        self._kit = appearance.number
        self._loading = Loading(partial(body_meshes, appearance), warn) if has_meshes else None
        self._meshes: BodyMeshes | None = None
        self._markers: list[Marker] = []

    def body(self, skeleton: Skeleton) -> list[Marker]:
        meshes = self._loading.value(skeleton) if self._loading else None
        if meshes and meshes is not self._meshes:
            self._markers = [
                mesh_marker(self._group, number, self._prefix + joint, address)
                for number, (joint, address) in enumerate(meshes.joints.items())
            ]
        self._meshes = meshes
        return self._markers if meshes else capsule_markers(skeleton, self._prefix, self._group, self._kit)

    def muscles(self, skeleton: Skeleton, activations: Sequence[float]) -> Iterator[Marker]:
        """They fit what `body` last gave."""
        colours = [looks.muscle_colour(activation) for activation in activations]
        if not (self._meshes and any(self._meshes.muscles)):
            yield from self._ellipsoids(skeleton, colours)
            return
        pieces = [(*piece, colour) for own, colour in zip(self._meshes.muscles, colours) for piece in own.items()]
        for number, (joint, address, colour) in enumerate(pieces):
            yield mesh_marker("muscles", number, self._prefix + joint, address, colour)

    def _ellipsoids(self, skeleton: Skeleton, colours: Sequence[Colour]) -> Iterator[Marker]:
        for number, (colour, (joint, ends, radius)) in enumerate(zip(colours, looks.muscle_patches(skeleton))):
            # RViz has no capsule, so this is an ellipsoid a little larger than one.
            size = 2.2 * radius, 2.2 * radius, float(rot.norm(ends[1] - ends[0])) + 3 * radius
            marker = make_marker("muscles", number, Marker.SPHERE, self._prefix + joint, size, colour)
            filled(marker.pose.position, ends.mean(axis=0))
            yield marker
