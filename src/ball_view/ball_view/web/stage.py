"""The 3D scene of the page: floor, light, body and balls."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import trimesh
import viser

from ball_motion import rotations as rot
from ball_motion.body import body_of
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS
from ball_motion.take import Take
from ball_motion.urdf import Urdf
from ball_view import looks, meshes
from ball_view.web.cameras import Cameras

_WXYZ = [3, 0, 1, 2]


def _bytes(colours: object) -> Array:
    """In linear light, as the page's materials take them."""
    return (255 * np.array(colours) ** 2.2).astype(np.uint8)


def _with_joint(call: Callable[[str, Any], None], joints: Array, event: Any) -> None:
    call(JOINTS[joints[event.instance_index or 0]], event)


class Stage:
    def __init__(self, server: viser.ViserServer) -> None:
        self._scene = scene = server.scene
        scene.set_up_direction("+z")
        scene.configure_default_lights(enabled=True, cast_shadow=True)
        scene.add_grid(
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
        self._parts: dict[str, list[viser.BatchedMeshHandle]] = {}
        self.on_body: tuple[Callable[[str, Any], None], ...] = ()
        """What a click and a drag on the avatar call, with the joint."""
        self._balls: dict[str, tuple[tuple[str, float], viser.BatchedGlbHandle]] = {}
        self._lines: dict[str, viser.LineSegmentsHandle] = {}
        self._capsules: dict[str, viser.BatchedMeshHandle] = {}
        self._robot: tuple[Urdf | None, list[tuple[str, viser.MeshHandle]]] = None, []
        self._skeletons: dict[str, object] = {}

    def show_body(self, pose: Take, who: str = "body") -> None:
        """As two batches, of spheres and of tubes, so that a frame is three small messages."""
        body = body_of(pose.skeleton)
        axes = body.axes(pose)[0].astype(np.float32)
        along = axes[:, 1] - axes[:, 0]
        tips, turns = axes.reshape(-1, 3), rot.between(rot.UP, along)[:, _WXYZ].astype(np.float32)
        if pose.skeleton is not self._skeletons.get(who):
            self._skeletons[who], colours = (
                pose.skeleton,
                _bytes([looks.colours_of(who)[material] for material in body.materials]),
            )
            sizes = np.column_stack([body.radii, body.radii, rot.norm(along)])
            self._parts[who] = [
                self._scene.add_batched_meshes_simple(
                    f"/{who}/tips",
                    *meshes.sphere(20),
                    np.repeat(turns, 2, axis=0),
                    tips,
                    batched_scales=np.repeat(body.radii, 2),
                    batched_colors=np.repeat(colours, 2, axis=0),
                    lod="off",
                ),
                self._scene.add_batched_meshes_simple(
                    f"/{who}/tubes",
                    *meshes.tube(20),
                    turns,
                    axes[:, 0],
                    batched_scales=sizes,
                    batched_colors=colours,
                    lod="off",
                ),
            ]
            for handle, joints in zip(self._parts[who], (np.repeat(body.joints, 2), body.joints)):
                for listen, call in zip((handle.on_click, handle.on_drag), self.on_body * (who == "body")):
                    listen(partial(_with_joint, call, joints))  # type: ignore[operator]
        self._parts[who][0].batched_positions = tips
        self._parts[who][1].batched_positions, self._parts[who][1].batched_wxyzs = axes[:, 0], turns

    def show_ball(self, number: int, kind: str, radius: float, centre: Array, rotation: Array, owner: str = "") -> None:
        name = f"/{owner}ball{number}"
        place = rotation[None, _WXYZ].astype(np.float32), centre[None].astype(np.float32)
        if name not in self._balls or self._balls[name][0] != (kind, radius):
            directions, faces = meshes.sphere(96)
            mesh = trimesh.Trimesh(
                directions * radius,
                faces,
                vertex_normals=directions,
                vertex_colors=_bytes(looks.ball_colours(kind, directions, number)),
                process=False,
            )
            # A batch of one, so that the page draws it in step with the body.
            handle = self._scene.add_batched_meshes_trimesh(name, mesh, *place, lod="off")
            self._balls[name] = (kind, radius), handle
        handle = self._balls[name][1]
        handle.batched_wxyzs, handle.batched_positions = place

    def show_robot(self, urdf: Urdf, links: dict[str, Array]) -> None:
        """`links` has each one's (4, 4) pose in the world."""
        if links and urdf is not self._robot[0]:
            self._robot = urdf, []
            self.cameras.widen()
            for number, visual in enumerate(urdf.visuals):
                mesh = visual.mesh()
                handle = self._scene.add_mesh_simple(
                    f"/robot/{number}", mesh.vertices, mesh.faces, color=_bytes(visual.colour), flat_shading=True
                )
                self._robot[1].append((visual.link, handle))
        if links and self._robot[1]:
            poses = np.array([links[link] for link, _ in self._robot[1]])
            for (_, handle), pose, turn in zip(self._robot[1], poses, rot.from_matrix(poses[:, :3, :3])):
                handle.position, handle.wxyz = pose[:3, 3], turn[_WXYZ]

    def show_capsule(self, name: str, ends: Array, radius: float, colour: tuple[float, float, float]) -> None:
        """Its length and radius stay as they first were."""
        along = ends[1] - ends[0]
        if name not in self._capsules:
            vertices, _, faces = meshes.capsule(np.zeros(3), rot.UP * rot.norm(along), radius)
            self._capsules[name] = self._scene.add_batched_meshes_simple(
                f"/{name}", vertices, faces, rot.IDENTITY[None, _WXYZ], ends[:1], lod="off"
            )
        handle = self._capsules[name]
        handle.batched_positions, handle.batched_wxyzs = (
            ends[:1].astype(np.float32),
            rot.between(rot.UP, along)[None, _WXYZ].astype(np.float32),
        )
        handle.batched_colors = _bytes([colour])

    def show_line(
        self,
        name: str,
        points: Array,
        colour: tuple[float, float, float],
        *,
        thickness: float = 0.008,
        segments: int = 40,
    ) -> None:
        """Always with the same number of segments, so that the browser keeps its buffers."""
        if name not in self._lines:
            self._lines[name] = self._scene.add_line_segments(
                f"/{name}", np.zeros((segments, 2, 3)), _bytes(colour), thickness=thickness
            )
        self._lines[name].visible = len(points) > 1
        if len(points) > 1:
            kept = points[np.linspace(0, len(points) - 1, segments + 1).round().astype(int)]
            self._lines[name].points = np.stack([kept[:-1], kept[1:]], axis=1).astype(np.float32)
