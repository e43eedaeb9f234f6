"""The user's own body in a command: the file of `synth --rig`, or the character that a skinned take holds."""

from argparse import Namespace
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from ball_analysis.clearance import depths
from ball_bringup.cli import warn
from ball_bringup.commands.options import write_output
from ball_bringup.outputs import DRAWING_BODIES, GLB_SUFFIXES, NO_VRM
from ball_motion.blocks import blocks
from ball_motion.characters import Character, CharacterFile, NoMeshError, read_character
from ball_motion.characters.keys import on_character, performing, stage_of
from ball_motion.errors import BallError
from ball_motion.formats.gltf_document import GltfDocument, refusing_invalid
from ball_motion.formats.gltf_reader import humanoid_nodes
from ball_motion.hand_acting import fingers_of
from ball_motion.performance import Performance
from ball_motion.reading import DOCUMENT_SUFFIXES, Source, open_document, read_source
from ball_motion.retarget.export import with_balls
from ball_motion.retarget.mapping import MappedRig, balls_of
from ball_motion.retarget.onto_rig import performed_by
from ball_motion.rig import Rig
from ball_motion.skeleton import Skeleton
from ball_motion.take_names import file_of
from ball_synthesis.skills.fitting import Fitting
from ball_view.rig_glb import write_rig_glb

DEEPEST_BALL = 0.04
"""Metres by which a ball may be inside a character without a warning. A brush by an arm is less."""


@dataclass(frozen=True, eq=False)
class GivenRig:
    """What --rig names: a `character`, or the `mapped` rig of a file with no mesh, or neither for a table.

    It `is_ours` if it is a GLB file of our own body, which is then drawn anew.
    """

    skeleton: Skeleton
    character: Character | None = None
    mapped: MappedRig | None = None
    is_ours: bool = False

    @classmethod
    def read(cls, options: Namespace) -> "GivenRig":
        path = file_of(options.rig)
        is_document = path.suffix.lower() in DOCUMENT_SUFFIXES
        is_ours = is_document and _has_our_body(open_document(path))
        if is_document and not is_ours:
            with suppress(NoMeshError):
                character = read_character(CharacterFile(path, Path(options.map) if options.map else None))
                return cls(character.skeleton, character)
        source = read_source(options.rig, rig_map=options.map)
        return cls(source.take.skeleton, mapped=source.mapped, is_ours=is_ours)

    def able_to_juggle(self) -> "GivenRig":
        """The patterns of the hands are made for one size of body, so a character that is not is played at that."""
        if not self.character or Fitting(self.skeleton).is_of_like_size:
            return self
        factor = Fitting.best_resizing(self.skeleton)
        warn(
            f"{self.character.file}: juggling by hand is made for an adult, so the character plays as if it were "
            f"{factor:.2f} times its size; in a .glb it keeps its own, and the balls are scaled to it"
        )
        character = read_character(replace(self.character.file, unit=self.character.placement.unit * factor))
        return GivenRig(character.skeleton, character)

    def write(self, performance: Performance, options: Namespace) -> None:
        """The first player is this rig."""
        if self.character:
            for warning in (*self.character.warnings, *_misses(self.character, performance)):
                warn(warning)
            performance = replace(performance, characters={"": self.character.file})
            write_output(performance, options, rig=partial(_bvh_rig, self.character, performance))
            return
        keeps_bones = not self.is_ours and options.output.suffix.lower() in GLB_SUFFIXES
        glb = partial(write_rig_glb, self.mapped, performance) if self.mapped and keeps_bones else None
        if _draws_body(options) and not self.is_ours:
            drawn = "a figure of capsules is drawn on its bones" if glb else "our own body has its proportions"
            warn(f"{options.rig}: it has no mesh, so {drawn}; give a skinned .glb, .vrm or .fbx to see your character")
        rig = partial(performed_by, self.mapped, performance) if self.mapped else None
        write_output(performance, options, rig=rig, glb=glb)


def _misses(character: Character, performance: Performance) -> list[str]:
    """Return a warning if a ball goes through a character, since no move can make room for every shape."""
    take = performance.take
    depth = np.zeros(len(take))
    for ball in performance.balls:
        for block in blocks(len(take)):
            depth[block] = np.maximum(depth[block], depths(ball.radius, take[block], ball.centres[block]))
    if depth.max() <= DEEPEST_BALL:
        return []
    return [
        f"{character.file}: a ball goes {100 * depth.max():.0f} cm into it at {take.times[depth.argmax()]:.2f} s, "
        "since the moves are made for a person's build; try other --moves, or another --seed"
    ]


def _bvh_rig(character: Character, performance: Performance) -> Rig:
    rig = performing(character, performance.take, fingers_of(performance))
    return with_balls(rig.at_zero_rest(), performance.balls, stage_of(character))


def _draws_body(options: Namespace) -> bool:
    return options.output.suffix.lower() in DRAWING_BODIES and not options.ball_only


def check_vrm(options: Namespace, character: Character | None) -> None:
    """Check a VRM output before the work begins.

    A VRM file needs its owner's licence and humanoid, which only a VRM file gives.
    """
    if options.output.suffix.lower() == ".vrm" and not (character and humanoid_nodes(character.document.tree)):
        raise BallError(f"{options.output}: {NO_VRM}")


def skinned_document(options: Namespace) -> GltfDocument | None:
    """Return the take's document, if the output should show any character in it. Call it before the take is read."""
    if not _draws_body(options) or options.build or file_of(options.take).suffix.lower() not in DOCUMENT_SUFFIXES:
        return None
    document = open_document(options.take)
    return None if _has_our_body(document) else document


def _has_our_body(document: GltfDocument) -> bool:
    """Whether we wrote it, with our own body as the first player."""
    with refusing_invalid(document.path):
        extras = (document.tree.get("skins") or [{}])[0].get("extras")
    return isinstance(extras, dict) and "ball_rest" in extras


def with_own_character(source: Source, options: Namespace) -> tuple[Source, Character | None]:
    """Return a take on the character in its file, and that character. With no mesh it stays as it is."""
    assert source.mapped
    unit = source.mapped.placement.unit
    try:
        character = read_character(CharacterFile(file_of(options.take), options.map and Path(options.map), unit))
    except NoMeshError:
        warn(f"{options.take}: it has no mesh, so our own body is drawn, in its proportions; --build picks which")
        return source, None
    except BallError as error:
        warn(f"our own body is drawn in place of the take's character: {error}")
        return source, None
    for warning in character.warnings:
        if not warning.endswith(source.take.warnings):
            warn(warning)
    mapped = on_character(source.mapped, character)
    performance = replace(source.performance, take=mapped.take, balls=balls_of(mapped), characters={"": character.file})
    return Source(performance, mapped), character
