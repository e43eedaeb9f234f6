"""A robot on the page.

Its links are nested as in the URDF, so a joint that turns is one message, and one that stands still is none.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import viser

from ball_motion import rotations as rot
from ball_motion.rotations import Array
from ball_motion.urdf import Urdf, Visual
from ball_view.robot_pose import RobotPose
from ball_view.web.arrays import linear_bytes, to_wxyz

LEAST_MOVE = 2e-3
"""Radians or metres that a joint must move for the page to be told. Less would not show."""
LinkCallback = Callable[[str, Any], None]
"""It is called with the link that the pointer is on, and viser's event."""


class RobotFigure:
    def __init__(self, scene: viser.SceneApi) -> None:
        self._scene = scene
        self._urdf: Urdf | None = None
        self._frames: dict[str, viser.FrameHandle] = {}
        self._meshes: dict[Visual, viser.MeshHandle] = {}
        self._shown_angles = np.zeros(0)
        self._on_click: LinkCallback | None = None
        self.bounds: dict[Visual, Array] = {}
        """The lowest and highest corner (2, 3) of each visual, in its link's frame."""

    def on_click(self, callback: LinkCallback) -> None:
        """Call it once. It holds for a robot that comes later too."""
        self._on_click = callback
        for visual, mesh in self._meshes.items():
            mesh.on_click(partial(callback, visual.link))

    def show(self, pose: RobotPose) -> None:
        urdf = pose.urdf
        if urdf is not self._urdf:
            self._add(urdf)
        root = self._frames[urdf.root]
        root.position = pose.position
        root.wxyz = to_wxyz(pose.rotation)

        has_moved = abs(pose.angles - self._shown_angles) > LEAST_MOVE
        if not has_moved.any():
            return
        self._shown_angles[has_moved] = pose.angles[has_moved]
        moved = {urdf.moving[index] for index in np.flatnonzero(has_moved)}
        child_to_parent = urdf.joint_transforms(pose.angles)
        rotations = to_wxyz(rot.from_matrix(child_to_parent[:, :3, :3]))
        for joint, transform, rotation in zip(urdf.joints, child_to_parent, rotations):
            if joint in moved and joint.kind == "prismatic":
                self._frames[joint.child].position = transform[:3, 3]
            elif joint in moved:
                self._frames[joint.child].wxyz = rotation

    def _add(self, urdf: Urdf) -> None:
        if self._urdf:
            self._frames[self._urdf.root].remove()
        self._urdf = urdf
        self._shown_angles = np.zeros(len(urdf.moving))
        # Numbers name the page's nodes, since a link's name may have a slash.
        self._frames = {urdf.root: self._scene.add_frame("/robot", show_axes=False)}
        for number, joint in enumerate(urdf.joints):
            self._frames[joint.child] = self._scene.add_frame(
                f"{self._frames[joint.parent].name}/{number}",
                show_axes=False,
                position=joint.origin[:3, 3],
                wxyz=to_wxyz(rot.from_matrix(joint.origin[:3, :3])),
            )
        self._meshes = {}
        self.bounds = {}
        for number, visual in enumerate(urdf.visuals):
            self._add_visual(f"{self._frames[visual.link].name}/visual{number}", visual)

    def _add_visual(self, name: str, visual: Visual) -> None:
        shape = visual.mesh()
        if not len(shape.faces):
            return
        colour = linear_bytes(visual.colour)
        mesh = self._scene.add_mesh_simple(name, shape.vertices, shape.faces, color=colour, flat_shading=True)
        if self._on_click:
            mesh.on_click(partial(self._on_click, visual.link))
        self._meshes[visual] = mesh
        self.bounds[visual] = shape.bounds
