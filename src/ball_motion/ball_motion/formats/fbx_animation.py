"""FBX's animation stacks as glTF animations, with a key at every frame."""

from itertools import chain
from pathlib import Path

import numpy as np
import ufbx

from ball_motion import rotations as rot
from ball_motion.formats.fbx_glb import GlbBuilder, Json
from ball_motion.formats.fbx_scene import rows
from ball_motion.formats.numbers import whole_rate
from ball_motion.rig import check_size
from ball_motion.rotations import Array

USUAL_FPS = 30.0
"""For a file that states no usable rate."""
BAKED_FPS = (20.0, 10_000.0)
"""Evenly spaced keys at such a rate are frames. Sparser ones are an animator's, with curves between them."""
KEY_JITTER = 0.05
"""The share by which evenly spaced keys may differ in their spacing."""
EVEN_SHARE = 0.8
"""This share of the keys must be evenly spaced. Exporters drop the keys that change nothing."""
STILL = 1e-6
"""A channel that changes by less than this, in metres or as a quaternion or a scale, does not move."""
_COLUMNS = {"translation": slice(0, 3), "rotation": slice(3, 7), "scale": slice(7, 10)}


def add_animations(glb: GlbBuilder, scene: ufbx.Scene, node_indices: dict[int, int], path: Path) -> None:
    """A stack that keys no node is left out, such as the empty `Take 001` in Mixamo's files."""
    for stack in scene.anim_stacks:
        keyed, curves = _keyed_nodes(stack)
        nodes = [node for node in _with_followers(keyed) if node.typed_id in node_indices]
        if not nodes or not curves:
            continue
        start, end = _time_range(stack, curves)
        fps = _frame_rate(scene, max(curves, key=lambda curve: len(curve.keyframes)))
        count = round((end - start) * fps) + 1
        check_size(path, frames=count)
        seconds = np.arange(count) / fps
        times = (start + seconds).tolist()
        animation = _Animation(glb, seconds)
        for node in nodes:
            animation.add_node(node_indices[node.typed_id], _sample(stack.anim, node, times))
        glb.add("animations", {"name": _unused_name(glb, stack.name), **animation.entry})


def _keyed_nodes(stack: ufbx.AnimStack) -> tuple[list[ufbx.Node], list[ufbx.AnimCurve]]:
    """Return the nodes that the stack sets, and their curves that have keys."""
    properties = [prop for layer in stack.layers for prop in layer.anim_props if isinstance(prop.element, ufbx.Node)]
    curves = [curve for prop in properties for curve in prop.anim_value.curves if curve is not None]
    return [prop.element for prop in properties], [curve for curve in curves if len(curve.keyframes)]


def _with_followers(keyed: list[ufbx.Node]) -> list[ufbx.Node]:
    """Where ufbx has moved a node's scale to a helper node, that scale also moves the nodes below."""
    nodes = {node.typed_id: node for node in keyed}
    below = [child for node in nodes.values() if node.scale_helper is not None for child in node.children]
    for node in below:  # The list grows as it is walked.
        if node.typed_id not in nodes:
            nodes[node.typed_id] = node
            below += node.children
    return list(nodes.values())


def _time_range(stack: ufbx.AnimStack, curves: list[ufbx.AnimCurve]) -> tuple[float, float]:
    """Return the seconds of the stack that have keys. A stack's own range may be missing, or the whole timeline."""
    first = min(curve.keyframes[0].time for curve in curves)
    last = max(curve.keyframes[len(curve.keyframes) - 1].time for curve in curves)
    start = max(first, stack.time_begin)
    end = min(last, stack.time_end)
    return (start, end) if start < end else (first, max(first, last))


def _frame_rate(scene: ufbx.Scene, densest: ufbx.AnimCurve) -> float:
    """Baked keys outrank the stated rate, which some exporters never set."""
    steps = np.diff([key.time for key in densest.keyframes])
    lowest, highest = BAKED_FPS
    if len(steps) > 2 and 1 / highest <= np.median(steps) <= 1 / lowest:
        is_even = abs(steps / np.median(steps) - 1) < KEY_JITTER
        if is_even.mean() >= EVEN_SHARE:
            return whole_rate(float(steps[is_even].mean()))
    stated = scene.settings.frames_per_second
    return stated if 1 <= stated <= highest else USUAL_FPS


def _sample(anim: ufbx.Anim, node: ufbx.Node, times: list[float]) -> Array:
    """Return the node's local translation, rotation and scale side by side: (frames, 10)."""
    return rows(chain.from_iterable(ufbx.evaluate_transform(anim, node, time) for time in times), 10)


def _unused_name(glb: GlbBuilder, name: str) -> str:
    used = {animation["name"] for animation in glb.lists["animations"]}
    name = name or "Take"
    candidates = [name, *(f"{name} {number}" for number in range(2, len(used) + 2))]
    return next(candidate for candidate in candidates if candidate not in used)


class _Animation:
    def __init__(self, glb: GlbBuilder, seconds: Array) -> None:
        self.entry: Json = {"samplers": [], "channels": []}
        self._glb = glb
        self._frames = glb.accessor(seconds[:, None])

    def add_node(self, index: int, transforms: Array) -> None:
        """Translations and scales that stay as the node has them are left out."""
        for path, columns in _COLUMNS.items():
            values = transforms[:, columns]
            if path == "rotation":
                self._add_channel(index, path, rot.continuous(rot.unit(values)))
            elif not np.allclose(values, self._glb.lists["nodes"][index][path], rtol=STILL, atol=STILL):
                self._add_channel(index, path, values)

    def _add_channel(self, index: int, path: str, values: Array) -> None:
        samplers = self.entry["samplers"]
        self.entry["channels"].append({"sampler": len(samplers), "target": {"node": index, "path": path}})
        samplers.append({"input": self._frames, "output": self._glb.accessor(values)})
