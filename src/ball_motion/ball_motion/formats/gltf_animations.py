"""Which of a glTF document's animations to read, and at which times to sample it."""

from collections.abc import Mapping

import numpy as np

from ball_motion.errors import UnknownNameError
from ball_motion.formats.gltf_document import GltfDocument, Json, converter_extras, extras_of
from ball_motion.formats.numbers import whole_rate
from ball_motion.rig import MAX_FRAMES, check_size
from ball_motion.rotations import Array

KEYED_FPS = 30.0
"""The rate at which an animation of sparse keys is sampled."""
FRAME_SECONDS = (1e-4, 0.09)
"""Keys whose usual spacing is in this range are frames."""
FRAME_JITTER = 0.2
"""The share by which one frame's spacing may differ from the usual. A wider gap is a hold."""


def animations_of(document: GltfDocument) -> dict[str, int]:
    """Return the index of each animation that moves nodes, by name. One with no name goes by its number, from 1."""
    animations: dict[str, int] = {}
    for index, animation in enumerate(document.tree.get("animations") or ()):
        if any(channel["target"]["path"] in ("rotation", "translation", "scale") for channel in animation["channels"]):
            name = str(animation.get("name") or index + 1)
            animations[f"{name}.{index + 1}" if name in animations else name] = index
    return animations


def named_animation(document: GltfDocument, animations: Mapping[str, int], wanted: str) -> str:
    """Where it leaves no doubt, a name may differ in case, and lack the `Armature|` that exporters put before it."""
    if wanted in animations:
        return wanted
    alike = [name for name in animations if wanted.casefold() in (name.casefold(), *name.casefold().split("|"))]
    if len(alike) != 1:
        raise UnknownNameError("animation", wanted, animations, where=document.path)
    return alike[0]


def _key_times(document: GltfDocument, animation: Json) -> list[Array]:
    accessors = {sampler["input"] for sampler in animation["samplers"]}
    return [document.values(accessor)[:, 0] for accessor in accessors]


def default_animation(document: GltfDocument, animations: Mapping[str, int]) -> tuple[str, str]:
    """Return the name of the animation to read where none is asked for, and the word for why."""
    by_name = {name: document.tree["animations"][index] for name, index in animations.items()}
    if ours := [name for name, animation in by_name.items() if extras_of(animation).get("ball_performance")]:
        return ours[-1], "newest"  # We added it to a user's character.
    if "VRMC_vrm_animation" in document.tree.get("extensions", {}):
        return next(iter(animations)), "first"  # As its specification asks.
    seconds = {name: float(np.ptp(np.concatenate(_key_times(document, by_name[name])))) for name in animations}
    return max(seconds, key=lambda name: seconds[name]), "longest"


def frame_times(document: GltfDocument, animation: Json) -> tuple[Array, float]:
    """Return the times of an animation's frames, and their rate."""
    tracks = _key_times(document, animation)
    fps = float(converter_extras(document).get("ball_fps") or _frame_rate(max(tracks, key=len)))
    if not 0 < fps < np.inf:
        raise ValueError(f"a frame rate of {fps}")
    all_keys = np.concatenate(tracks)
    count = round(float(np.ptp(all_keys)) * fps) + 1
    check_size(document.path, frames=min(count, MAX_FRAMES + 1))
    return all_keys.min() + np.arange(count) / fps, fps


def _frame_rate(keys: Array) -> float:
    """glTF states no frame rate, so it is read from the spacing of the keys."""
    steps = np.diff(keys)
    shortest, longest = FRAME_SECONDS
    if len(steps) <= 3 or not shortest < np.median(steps) < longest:
        return KEYED_FPS
    is_frame = abs(steps / np.median(steps) - 1) < FRAME_JITTER
    return whole_rate(float(steps[is_frame].mean()))
