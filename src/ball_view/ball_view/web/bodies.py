"""A player's body on the page: its skin, and under that the capsules, which take the clicks.

viser's own skinned mesh has one colour and no texture, and costs two messages for each bone of each part. So the skin
goes once, as a GLB, and a frame's bones go as one batch, which `skins.js` copies into that GLB's skeleton. The script
also hides the capsules. They show until the skin has come, and for good where there is none.

Under the body's name are the nodes `tips`, `tubes`, `skin`, `bones` and `muscles`.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import viser
from viser._messages import RunJavascriptMessage

from ball_motion import rotations as rot
from ball_motion.appearance import Appearance
from ball_motion.body import Body, body_of
from ball_motion.hand_acting import LiveFingers
from ball_motion.held import Prop
from ball_motion.rotations import Array
from ball_motion.skeleton import JOINTS, Skeleton
from ball_motion.skin import Skin
from ball_motion.take import Take
from ball_view import looks, meshes
from ball_view.loading import Loading, skin_for
from ball_view.looks import Colour
from ball_view.web.arrays import linear_bytes, to_wxyz

CAPSULE_SIDES = 20
"""How many faces go round a limb."""
HIDDEN_CAPSULE_SECONDS = 0.06
"""Between two moves of the capsules while a skin covers them. No click is aimed that finely."""
FINGER_SECONDS = 0.025
"""Between two shapes of the fingers, at least. They cost as much as the rest of the body, so every other pose does."""
JointCallback = Callable[[str, Any], None]
"""It is called with the joint that the pointer is on, and viser's event."""


class Moment(NamedTuple):
    """A player's pose at a second, with what its fingers answer to. A ball is its centre, velocity and radius."""

    time: float
    pose: Take
    balls: Sequence[tuple[Array, Array, float]] = ()
    held: Sequence[Prop] = ()


@dataclass(frozen=True)
class _Figure:
    skin: Skin
    glb: bytes
    has_muscles: bool


def send_script(server: viser.ViserServer) -> None:
    """Call it once. Every page gets it, as viser's own scripts."""
    source = Path(__file__).with_name("skins.js").read_text()
    server._websock_interface.queue_message(RunJavascriptMessage(source))


class PageBody:
    """`pointing` holds what to call for a click and for a drag, if the body can be pushed."""

    def __init__(
        self,
        scene: viser.SceneApi,
        name: str,
        appearance: Appearance,
        *,
        warn: Callable[[str], None],
        pointing: tuple[JointCallback, JointCallback] | None = None,
    ) -> None:
        self.appearance = appearance
        self._scene = scene
        self._name = name
        self._pointing = pointing
        self._loading = Loading(partial(_load, appearance), warn)
        self._body: Body | None = None
        self._figure: _Figure | None = None
        self._nodes: dict[str, Any] = {}
        self._capsules_due = 0.0
        self._live_fingers = LiveFingers()
        self._fingers: Array | None = None
        self._fingers_time = -np.inf

    def show(self, moment: Moment) -> None:
        pose = moment.pose
        figure = self._loading.value(pose.skeleton)
        if figure is not self._figure:
            self._replace_figure(figure)
        if not figure or time.monotonic() > self._capsules_due:
            self._capsules_due = time.monotonic() + HIDDEN_CAPSULE_SECONDS
            self._show_capsules(pose)
        if not figure:
            return
        if not 0 <= moment.time - self._fingers_time < FINGER_SECONDS:
            self._fingers_time = moment.time
            self._fingers = self._live_fingers.step(*moment)
        positions, rotations = figure.skin.pose(pose, self._fingers)
        self._nodes["bones"].batched_positions = positions[0].astype(np.float32)
        self._nodes["bones"].batched_wxyzs = to_wxyz(rotations[0])

    def show_muscles(self, colours: Sequence[Colour]) -> bool:
        """Colour the skin over each muscle. Return False if there is no such skin."""
        if not (self._figure and self._figure.has_muscles):
            return False
        if "muscles" not in self._nodes:
            self._add_carrier("muscles", len(colours))
        self._nodes["muscles"].batched_colors = linear_bytes(colours)
        return True

    def remove(self) -> None:
        self._remove(*self._nodes)

    def _remove(self, *parts: str) -> None:
        for part in self._nodes.keys() & parts:
            self._nodes.pop(part).remove()

    def _replace_figure(self, figure: _Figure | None) -> None:
        self._figure = figure
        self._remove("skin", "bones", "muscles")
        if figure:
            self._add_carrier("bones", len(figure.skin.names))
            # viser's shadow map is too coarse for a face or a fold, and would streak them.
            self._nodes["skin"] = self._scene.add_glb(f"{self._name}/skin", figure.glb, receive_shadow=False)

    def _add_carrier(self, part: str, count: int) -> None:
        """Add a batch of triangles with no area, whose poses or colours the script reads."""
        self._nodes[part] = self._scene.add_batched_meshes_simple(
            f"{self._name}/{part}",
            np.zeros((3, 3)),
            np.array([[0, 1, 2]]),
            to_wxyz(np.tile(rot.IDENTITY, (count, 1))),
            np.zeros((count, 3)),
            batched_colors=np.zeros((count, 3), np.uint8),
            cast_shadow=False,
            lod="off",
        )

    def _show_capsules(self, pose: Take) -> None:
        """Draw the capsules as two batches, of spheres and of tubes, so that a frame is three small messages."""
        body = body_of(pose.skeleton)
        axes = body.axes(pose)[0]
        rotations = to_wxyz(rot.between(rot.UP, axes[:, 1] - axes[:, 0]))
        axes = axes.astype(np.float32)  # Only now: in single precision, a limb that hangs straight down would point up.
        if body is not self._body:
            self._add_capsules(body, axes, rotations)
        self._nodes["tips"].batched_positions = axes.reshape(-1, 3)
        self._nodes["tubes"].batched_positions = axes[:, 0]
        self._nodes["tubes"].batched_wxyzs = rotations

    def _add_capsules(self, body: Body, axes: Array, rotations: Array) -> None:
        self._body = body
        kit = looks.kit(self.appearance.number)
        colours = linear_bytes([kit[material] for material in body.materials])
        lengths = rot.norm(axes[:, 1] - axes[:, 0])
        self._nodes["tips"] = self._scene.add_batched_meshes_simple(
            f"{self._name}/tips",
            *meshes.sphere(CAPSULE_SIDES),
            np.repeat(rotations, 2, axis=0),
            axes.reshape(-1, 3),
            batched_scales=np.repeat(body.radii, 2),
            batched_colors=np.repeat(colours, 2, axis=0),
            lod="off",
        )
        self._nodes["tubes"] = self._scene.add_batched_meshes_simple(
            f"{self._name}/tubes",
            *meshes.tube(CAPSULE_SIDES),
            rotations,
            axes[:, 0],
            batched_scales=np.column_stack([body.radii, body.radii, lengths]),
            batched_colors=colours,
            lod="off",
        )
        if self._pointing:
            on_click, on_drag = self._pointing
            for part, joints in (("tips", np.repeat(body.joints, 2)), ("tubes", body.joints)):
                self._nodes[part].on_click(partial(_call_with_joint, on_click, joints))
                self._nodes[part].on_drag(partial(_call_with_joint, on_drag, joints))


def _load(appearance: Appearance, skeleton: Skeleton) -> _Figure | None:
    from ball_view.figures import muscle_parts
    from ball_view.web.skin_glb import skin_glb

    skin = skin_for(skeleton, appearance)
    if skin is None:
        return None
    muscles = muscle_parts(skin, skeleton)
    return _Figure(skin, skin_glb(skin, muscles), has_muscles=any(len(part.faces) for part in muscles))


def _call_with_joint(callback: JointCallback, joints: Array, event: Any) -> None:
    callback(JOINTS[joints[event.instance_index or 0]], event)
