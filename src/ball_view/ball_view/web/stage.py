"""The 3D scene of the page: floor, light, bodies, props and balls.

What moves with the body is drawn as a batch, even of one, since the page then updates it in step with the body.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import trimesh
import viser

from ball_character import Prop
from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX, JOINTS, Skeleton
from ball_motion.take import Take
from ball_view import looks, meshes
from ball_view.looks import Colour
from ball_view.web.arrays import linear_bytes, to_wxyz
from ball_view.web.cameras import Cameras
from ball_view.web.robot_figure import RobotFigure

BODY_SIDES = 20
"""How many faces go round a limb."""
BodyCallback = Callable[[str, Any], None]
"""It is called with the joint that the pointer is on, and viser's event."""


class Stage:
    def __init__(self, server: viser.ViserServer) -> None:
        self._scene = server.scene
        self._scene.set_up_direction("+z")
        self._scene.configure_default_lights(enabled=True, cast_shadow=True)
        self._scene.add_grid(
            "/floor",
            fade_distance=40,
            width=120,
            height=120,
            cell_size=0.5,
            section_size=1,
            plane_color=(226, 232, 226),
            plane_opacity=1,
            shadow_opacity=0.3,
        )
        self.cameras = Cameras(server)
        self.robot = RobotFigure(server.scene)
        self.on_body_click: BodyCallback | None = None
        self.on_body_drag: BodyCallback | None = None
        self._skeletons: dict[str, Skeleton] = {}
        self._bodies: dict[str, tuple[viser.BatchedMeshHandle, viser.BatchedMeshHandle]] = {}
        self._props: Sequence[Prop] = ()
        self._prop_handles: list[viser.BatchedMeshHandle] = []
        self._balls: dict[tuple[str, int], viser.BatchedGlbHandle] = {}
        self._ball_kinds: dict[tuple[str, int], tuple[str, float]] = {}
        self._estimate: viser.IcosphereHandle | None = None
        self._lines: dict[str, viser.LineSegmentsHandle] = {}
        self._capsules: dict[str, viser.BatchedMeshHandle] = {}

    def show_body(self, pose: Take, who: str = "body") -> None:
        """As two batches, of spheres and of tubes, so that a frame is three small messages."""
        axes = body_of(pose.skeleton).axes(pose)[0]
        rotations = to_wxyz(rot.between(rot.UP, axes[:, 1] - axes[:, 0]))
        axes = axes.astype(np.float32)  # Only now: in single precision, a limb that hangs straight down would point up.
        if pose.skeleton is not self._skeletons.get(who):
            self._add_body(who, pose.skeleton, axes, rotations)
        tips, tubes = self._bodies[who]
        tips.batched_positions = axes.reshape(-1, 3)
        tubes.batched_positions = axes[:, 0]
        tubes.batched_wxyzs = rotations

    def _add_body(self, who: str, skeleton: Skeleton, axes: Array, rotations: Array) -> None:
        body = body_of(skeleton)
        colours = linear_bytes([looks.colours_of(who)[material] for material in body.materials])
        lengths = rot.norm(axes[:, 1] - axes[:, 0])
        tips = self._scene.add_batched_meshes_simple(
            f"/{who}/tips",
            *meshes.sphere(BODY_SIDES),
            np.repeat(rotations, 2, axis=0),
            axes.reshape(-1, 3),
            batched_scales=np.repeat(body.radii, 2),
            batched_colors=np.repeat(colours, 2, axis=0),
            lod="off",
        )
        tubes = self._scene.add_batched_meshes_simple(
            f"/{who}/tubes",
            *meshes.tube(BODY_SIDES),
            rotations,
            axes[:, 0],
            batched_scales=np.column_stack([body.radii, body.radii, lengths]),
            batched_colors=colours,
            lod="off",
        )
        self._skeletons[who] = skeleton
        self._bodies[who] = tips, tubes
        if who == "body" and self.on_body_click and self.on_body_drag:
            for batch, joints in ((tips, np.repeat(body.joints, 2)), (tubes, body.joints)):
                batch.on_click(partial(_call_with_joint, self.on_body_click, joints))
                batch.on_drag(partial(_call_with_joint, self.on_body_drag, joints))

    def show_props(self, props: Sequence[Prop], pose: Take) -> None:
        """Their meshes are made anew whenever `props` is another list."""
        if props is not self._props:
            self._props = props
            for handle in self._prop_handles:
                handle.remove()
            self._prop_handles = [self._add_prop(number, prop) for number, prop in enumerate(props)]
        for prop, handle in zip(props, self._prop_handles):
            joint_rotation = pose.rotations[:, INDEX[prop.joint]]
            handle.batched_positions = pose.point(prop.joint, np.array(prop.position)).astype(np.float32)
            handle.batched_wxyzs = to_wxyz(rot.multiply(joint_rotation, np.array(prop.rotation)))

    def _add_prop(self, number: int, prop: Prop) -> viser.BatchedMeshHandle:
        vertices, faces = meshes.solid(prop.shape)
        return self._scene.add_batched_meshes_simple(
            f"/prop{number}",
            vertices * prop.size,
            faces,
            to_wxyz(rot.IDENTITY[None]),
            np.zeros((1, 3)),
            batched_colors=linear_bytes([prop.colour]),
            flat_shading=prop.shape != "sphere",
            lod="off",
        )

    def show_ball(self, number: int, kind: str, radius: float, centre: Array, rotation: Array, owner: str = "") -> None:
        key = owner, number
        positions = centre[None].astype(np.float32)
        rotations = to_wxyz(rotation[None])
        if self._ball_kinds.get(key) != (kind, radius):
            directions, faces = meshes.sphere(looks.BALL_SIDES)
            colours = linear_bytes(looks.ball_colours(kind, directions, number))
            mesh = trimesh.Trimesh(
                directions * radius, faces, vertex_normals=directions, vertex_colors=colours, process=False
            )
            name = f"/{owner}ball{number}"
            self._balls[key] = self._scene.add_batched_meshes_trimesh(name, mesh, rotations, positions, lod="off")
            self._ball_kinds[key] = kind, radius
        self._balls[key].batched_wxyzs = rotations
        self._balls[key].batched_positions = positions

    def remove_balls_from(self, first: int) -> set[int]:
        """Those of that number and above, as after a reset. Gives the numbers that it has removed."""
        gone = [(owner, number) for owner, number in self._balls if number >= first]
        for key in gone:
            self._balls.pop(key).remove()
            del self._ball_kinds[key]
        return {number for _, number in gone}

    def show_estimate(self, centre: Array | None, radius: float, colour: Colour) -> None:
        """A plain ball, which is hidden while it has no centre."""
        if centre is not None:
            self._estimate = self._estimate or self._scene.add_icosphere("/estimate", radius, linear_bytes(colour))
            self._estimate.position = centre
        if self._estimate:
            self._estimate.visible = centre is not None

    def show_capsule(self, name: str, ends: Array, radius: float, colour: Colour) -> None:
        """Its length and radius stay as they first were."""
        axis = ends[1] - ends[0]
        if name not in self._capsules:
            vertices, _, faces = meshes.capsule(np.zeros(3), rot.UP * rot.norm(axis), radius)
            self._capsules[name] = self._scene.add_batched_meshes_simple(
                f"/{name}", vertices, faces, to_wxyz(rot.IDENTITY[None]), ends[:1], lod="off"
            )
        handle = self._capsules[name]
        handle.batched_positions = ends[:1].astype(np.float32)
        handle.batched_wxyzs = to_wxyz(rot.between(rot.UP, axis)[None])
        handle.batched_colors = linear_bytes([colour])

    def show_line(
        self, name: str, points: Array, colour: Colour, *, thickness: float = 0.008, segments: int = 40
    ) -> None:
        """Always with the same number of segments, so that the browser keeps its buffers."""
        if name not in self._lines:
            self._lines[name] = self._scene.add_line_segments(
                f"/{name}", np.zeros((segments, 2, 3)), linear_bytes(colour), thickness=thickness
            )
        line = self._lines[name]
        line.visible = len(points) > 1
        if line.visible:
            kept = points[np.linspace(0, len(points) - 1, segments + 1).round().astype(int)]
            line.points = np.stack([kept[:-1], kept[1:]], axis=1).astype(np.float32)

    def hide_line(self, name: str) -> None:
        if name in self._lines:
            self._lines[name].visible = False


def _call_with_joint(callback: BodyCallback, joints: Array, event: Any) -> None:
    callback(JOINTS[joints[event.instance_index or 0]], event)
