"""The 3D scene of the page: floor, light, bodies, props and balls.

What moves with the body is drawn as a batch, even of one, since the page then updates it in step with the body.
"""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

import numpy as np
import trimesh
import viser

from ball_character import Prop
from ball_motion import rotations as rot
from ball_motion.appearance import Appearance
from ball_motion.props import StageProp
from ball_motion.rotations import Array
from ball_motion.skeleton import INDEX
from ball_motion.take import Take
from ball_view import looks, meshes
from ball_view.looks import Colour
from ball_view.prop_surfaces import held_surface, standing_surfaces
from ball_view.web.arrays import linear_bytes, to_wxyz
from ball_view.web.bodies import Moment, PageBody, send_script
from ball_view.web.cameras import Cameras
from ball_view.web.layout import place_panel
from ball_view.web.robot_figure import RobotFigure
from ball_view.web.viser_race import guard_buffers

NAME_HEIGHT = 1.0
"""Metres above the pelvis."""
RIVAL = "rival"
BodyCallback = Callable[[str, str, Any], None]
"""It is called with the player's topic prefix, the joint that the pointer is on, and viser's event."""


class Stage:
    def __init__(self, server: viser.ViserServer, warn: Callable[[str], None]) -> None:
        guard_buffers()
        send_script(server)
        place_panel(server)
        self._warn = warn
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
        self._names: dict[str, viser.LabelHandle] = {}
        self._bodies: dict[str, PageBody] = {}
        self._props: dict[str, tuple[Sequence[Prop], list[viser.BatchedMeshHandle]]] = {}
        self._standing: Sequence[StageProp] = ()
        self._standing_handles: list[viser.MeshHandle] = []
        self._balls: dict[tuple[str, int], viser.BatchedGlbHandle] = {}
        self._ball_kinds: dict[tuple[str, int], tuple[str, float]] = {}
        self._estimate: viser.IcosphereHandle | None = None
        self._lines: dict[str, viser.LineSegmentsHandle] = {}
        self._capsules: dict[str, viser.BatchedMeshHandle] = {}

    def show_body(self, moment: Moment, who: str, appearance: Appearance) -> None:
        """`who` is a player's topic prefix, or RIVAL."""
        if who in self._bodies and self._bodies[who].appearance != appearance:
            self._bodies.pop(who).remove()
        if who not in self._bodies:
            pointing = None
            if who != RIVAL and self.on_body_click and self.on_body_drag:
                pointing = partial(self.on_body_click, who), partial(self.on_body_drag, who)
            name = f"/bodies/{who}body"
            self._bodies[who] = PageBody(self._scene, name, appearance, warn=self._warn, pointing=pointing)
        self._bodies[who].show(moment)

    def show_muscles(self, pose: Take, colours: Sequence[Colour]) -> None:
        """The first player's: on its skin, or else as capsules that show through its arms."""
        is_on_skin = self._bodies[""].show_muscles(colours)
        for number, colour in enumerate(colours):
            name = f"muscle{number}"
            if not is_on_skin:
                joint, ends, radius = looks.muscle_patches(pose.skeleton)[number]
                self._show_capsule(name, np.concatenate([pose.point(joint, end) for end in ends]), radius, colour)
            elif name in self._capsules:
                self._capsules.pop(name).remove()

    def show_name(self, name: str, pose: Take, who: str) -> None:
        if who not in self._names:
            self._names[who] = self._scene.add_label(f"/bodies/{who}name", name, anchor="bottom-center")
        self._names[who].text = name
        self._names[who].position = pose.root[0] + NAME_HEIGHT * rot.UP

    def keep_bodies(self, kept: Collection[str], *, with_names: bool) -> None:
        """Remove all others, with their names and what they hold."""
        for who in self._names.keys() - (set(kept) if with_names else set()):
            self._names.pop(who).remove()
        for who in self._bodies.keys() - set(kept):
            _, held = self._props.pop(who, ((), []))
            for handle in held:
                handle.remove()
            self._bodies.pop(who).remove()

    def show_standing(self, props: Sequence[StageProp]) -> None:
        """Show the props that stand in the scene. Their meshes are made anew whenever `props` is another list."""
        if props is self._standing:
            return
        self._standing = props
        for handle in self._standing_handles:
            handle.remove()
        surfaces = [surface for prop in props for surface in standing_surfaces(prop)]
        self._standing_handles = [
            self._scene.add_mesh_simple(
                f"/standing{number}",
                surface.vertices,
                surface.faces,
                color=surface.colour,
                opacity=surface.opacity if surface.opacity < 1 else None,
                flat_shading=True,
            )
            for number, surface in enumerate(surfaces)
        ]

    def show_props(self, props: Sequence[Prop], pose: Take, who: str) -> None:
        """Show the props that a player holds. Their meshes are made anew whenever `props` is another list."""
        shown, handles = self._props.get(who, ((), []))
        if props is not shown:
            for handle in handles:
                handle.remove()
            handles = [self._add_prop(f"/bodies/{who}prop{number}", prop) for number, prop in enumerate(props)]
            self._props[who] = props, handles
        for prop, handle in zip(props, handles):
            joint_rotation = pose.rotations[:, INDEX[prop.joint]]
            handle.batched_positions = pose.point(prop.joint, np.array(prop.position)).astype(np.float32)
            handle.batched_wxyzs = to_wxyz(rot.multiply(joint_rotation, np.array(prop.rotation)))

    def _add_prop(self, name: str, prop: Prop) -> viser.BatchedMeshHandle:
        surface = held_surface(prop)
        return self._scene.add_batched_meshes_simple(
            name,
            surface.vertices,
            surface.faces,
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
        """Remove the balls numbered `first` and above, as after a reset, and return their numbers."""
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

    def _show_capsule(self, name: str, ends: Array, radius: float, colour: Colour) -> None:
        """Show a capsule. It keeps the length and radius with which it was first shown."""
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
