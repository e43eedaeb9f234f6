"""From takes to the models of the skill `touch`, by way of a cache."""

import hashlib
import io
from cmath import phase, rect
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from ball_character.state import FPS
from ball_motion import feet
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.files import user_file, write_user_file
from ball_motion.reading import find_takes
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take, on_floor
from ball_motion.take_names import file_of
from ball_synthesis.mime.standing import football_kick_take, standing_take
from ball_synthesis.skills.locomotion.actions import Action, find_actions
from ball_synthesis.skills.locomotion.loading import at_our_rate
from ball_synthesis.skills.touch.action_model import ActionModel
from ball_synthesis.skills.touch.kicked_ball import SPOT
from ball_synthesis.skills.touch.style import StyleModel
from ball_synthesis.stunts import flight_of, stunt
from ball_synthesis.takes import load_source, warnings_of

FORMAT = 3
KEPT_CACHES = 8
SKELETON = Skeleton.standard()
FOOTBALL_KICK = "football_kick"
FOOTBALL_KICK_PEAK = 36
"""The frame of the generated kick in which the foot is through the ball."""
USUAL_ACTIONS = ("flip", FOOTBALL_KICK, "jump", "left_punch", "right_kick", "right_punch", "spin_kick")
"""Those that the built-in takes hold, so that a scene can offer them before it has loaded the models."""
MOST_OF_A_KIND = 2
PAST_THE_BALL = 0.45
"""Radians to the left at which a jump ahead sets out, so that the feet miss the ball."""
UPSIDE_DOWN = 0.1
"""Metres. The head of a body that flips comes this far below the highest that its pelvis gets."""

_ACTING = ("builtin:guard", *(f"pybullet:{name}" for name in ("kick", "jump", "spinkick", "backflip")))
_POSING = (
    "builtin:juggle",
    "builtin:dribble",
    *(f"pybullet:{name}" for name in ("punch", "dance_a", "dance_b", "walk", "spin", "cartwheel", "getup_facedown")),
)


@dataclass(frozen=True, eq=False)
class TouchModels:
    """`warnings` say what was doubtful in the user's takes."""

    style: StyleModel
    actions: list[ActionModel]
    warnings: Sequence[str] = ()


def load_models(
    motion: Sequence[str | Path] = (), *, rig_map: str | None = None, source_fps: float | None = None
) -> TouchModels:
    """The built-in poses and actions, and those of any takes."""
    names = find_takes(map(str, motion))
    path = _cache_path(names, rig_map, source_fps)
    with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(path) as stored:
        if stored["format"] == FORMAT:
            return _from_arrays(stored)
    models = _trained([load_source(name, rig_map=rig_map, source_fps=source_fps).take for name in names])
    with suppress(BallError, OSError):  # A cache that cannot be written only costs time.
        _store(models, path)
    return models


def _cache_path(names: Sequence[str], rig_map: str | None, source_fps: float | None) -> Path:
    """It changes with any file that the models are made from."""
    files = [file for file in map(file_of, (*names, rig_map or "", __file__)) if file.is_file()]
    versions = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    digest = hashlib.sha256(repr((names, versions, source_fps)).encode()).hexdigest()
    return user_file("cache", "touch") / f"{digest[:24]}.npz"


def _from_arrays(stored: Any) -> TouchModels:
    actions = []
    for index, (name, joint, peak) in enumerate(zip(stored["names"], stored["joints"], stored["peaks"])):
        take = Take(SKELETON, stored[f"root{index}"], stored[f"rotations{index}"], FPS)
        actions.append(ActionModel(str(name), str(joint), take, int(peak)))
    return TouchModels(StyleModel(stored["states"], stored["positions"]), actions, stored["warnings"].tolist())


def _store(models: TouchModels, path: Path) -> None:
    arrays: dict[str, Any] = {
        "format": FORMAT,
        "states": models.style.states,
        "positions": models.style.positions,
        "names": [action.name for action in models.actions],
        "joints": [action.joint for action in models.actions],
        "peaks": [action.peak for action in models.actions],
        "warnings": np.array(models.warnings, dtype=str),
    }
    for index, action in enumerate(models.actions):
        arrays[f"root{index}"] = action.take.root
        arrays[f"rotations{index}"] = action.take.rotations
    data = io.BytesIO()
    np.savez(data, **arrays)
    for old in sorted(path.parent.glob("*.npz"), key=lambda file: file.stat().st_mtime)[:-KEPT_CACHES]:
        old.unlink()
    write_user_file(path, data.getvalue())


def _trained(own: list[Take]) -> TouchModels:
    acting = [at_our_rate(take, SKELETON) for take in [*own, *(load_source(name).take for name in _ACTING)]]
    only_posing = [at_our_rate(load_source(name).take, SKELETON) for name in _POSING]
    posing = [*acting, football_kick_take(), standing_take(), *only_posing]
    actions = [ActionModel(FOOTBALL_KICK, "r_ankle", stunt(football_kick_take()), FOOTBALL_KICK_PEAK)]
    for take in acting:
        for action, _ in find_actions(take):
            if [other.name for other in actions].count(action.name) < MOST_OF_A_KIND:
                actions.append(_modelled(action))
    style = StyleModel.trained(posing + [take.mirrored() for take in posing])
    return TouchModels(style, actions, warnings_of(own))


def _modelled(action: Action) -> ActionModel:
    """Standing at the origin. A blow is aimed along +x, and an action that flies sets out facing that way.

    A flip is led by the head, which goes furthest of the trunk.
    """
    take = stunt(action.take)
    joint = action.joint
    is_inverted = take.position("head")[:, 2].min() < take.root[:, 2].max() - UPSIDE_DOWN
    if joint == "pelvis" and action.kind != "jump" and is_inverted:
        joint = "head"
    if action.joint == "pelvis" or flight_of(take):
        aim = float(rot.heading(take.rotations[0, 0]))
    else:
        aim = phase(on_floor(take.position(joint)[action.peak] - take.root[0]))
    if action.joint == "pelvis" and (on_floor(take.root[-1] - take.root[0]) * rect(1, -aim)).real > SPOT.real:
        aim -= PAST_THE_BALL
    between_feet = complex(on_floor(take[:1].positions()[0, feet.ANKLES].mean(axis=0)))
    return ActionModel(action.name, joint, take.placed(-aim, -between_feet * rect(1, -aim)), action.peak)
