"""From takes to the models of the scene `touch`, by way of a cache."""

import hashlib
import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from ball_motion import feet
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.files import user_file, write_user_file
from ball_motion.reading import find_takes
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take, on_floor
from ball_synthesis.mime.standing import football_kick_take, standing_take
from ball_synthesis.skills.locomotion.actions import Action, find_actions
from ball_synthesis.skills.locomotion.loading import at_our_rate
from ball_synthesis.skills.touch.strokes import ActionModel
from ball_synthesis.skills.touch.style import StyleModel
from ball_synthesis.takes import load_source

FORMAT = 1
SKELETON = Skeleton.standard()
FOOTBALL_KICK = "football_kick"
_ACTING = ("builtin:guard", *(f"pybullet:{name}" for name in ("kick", "jump", "spinkick", "backflip")))
_POSING = (
    "builtin:juggle",
    "builtin:dribble",
    *(f"pybullet:{name}" for name in ("punch", "dance_a", "dance_b", "walk", "spin", "cartwheel", "getup_facedown")),
)
MOST_OF_A_KIND = 2


@dataclass(frozen=True, eq=False)
class TouchModels:
    style: StyleModel
    actions: list[ActionModel]


def load_models(
    motion: Sequence[str | Path] = (), *, rig_map: str | None = None, source_fps: float | None = None
) -> TouchModels:
    """The built-in poses and actions, and those of any takes."""
    names = find_takes(map(str, motion))
    files = [
        (name, (stat := Path(name).stat()).st_size, stat.st_mtime_ns)
        for name in [*names, rig_map or "", __file__]
        if Path(name).is_file()
    ]
    path = (
        user_file("cache", "touch")
        / f"{hashlib.sha256(repr((names, files, source_fps)).encode()).hexdigest()[:24]}.npz"
    )
    with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(path) as stored:
        if stored["format"] == FORMAT:
            takes = [Take(SKELETON, stored[f"root{n}"], stored[f"turns{n}"], 60.0) for n in range(len(stored["names"]))]
            actions = map(
                ActionModel, stored["names"].tolist(), stored["joints"].tolist(), takes, stored["peaks"].tolist()
            )
            return TouchModels(StyleModel(stored["states"], stored["positions"]), list(actions))
    models = _trained([load_source(name, rig_map=rig_map, source_fps=source_fps).take for name in names])
    arrays: dict[str, Any] = {
        f"{key}s": np.array([getattr(action, key) for action in models.actions]) for key in ("name", "joint", "peak")
    }
    for number, action in enumerate(models.actions):
        arrays |= {f"root{number}": action.take.root, f"turns{number}": action.take.rotations}
    np.savez(data := io.BytesIO(), format=FORMAT, **vars(models.style), **arrays)
    with suppress(BallError, OSError):  # A cache that cannot be written only costs time.
        for old in sorted(path.parent.glob("*.npz"), key=lambda file: file.stat().st_mtime)[:-8]:
            old.unlink()
        write_user_file(path, data.getvalue())
    return models


def _trained(own: list[Take]) -> TouchModels:
    acting = [at_our_rate(take, SKELETON) for take in [*own, *(load_source(name).take for name in _ACTING)]]
    posing = [
        *acting,
        football_kick_take(),
        standing_take(),
        *(at_our_rate(load_source(name).take, SKELETON) for name in _POSING),
    ]
    actions = [ActionModel(FOOTBALL_KICK, "r_ankle", football_kick_take(), 36)]
    for action in (action for take in acting for action, _ in find_actions(take)):
        if sum(other.name == action.name for other in actions) < MOST_OF_A_KIND:
            actions.append(_modelled(action))
    return TouchModels(StyleModel.trained(posing + [take.mirrored() for take in posing]), actions)


def _modelled(action: Action) -> ActionModel:
    """Standing at the origin, and aimed along +x. A flip is led by the head, which goes furthest of the trunk."""
    take, joint = action.take, action.joint
    if joint == "pelvis":
        joint = (
            "head"
            if take.position("head")[:, 2].min() < take.root[:, 2].max() - 0.1 and action.kind != "jump"
            else joint
        )
        turn = -float(rot.heading(take.rotations[0, 0]))
    else:
        turn = -float(np.angle(on_floor(take.position(joint)[action.peak] - take.root[0])))
    middle = on_floor(take[:1].positions()[0, feet.ANKLES].mean(axis=0))
    return ActionModel(action.name, joint, take.placed(turn, complex(-middle * np.exp(1j * turn))), action.peak)
