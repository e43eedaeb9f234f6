"""From takes to a library of clips."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ball_analysis.analysis import NoContactsError, analyze, interaction_joints
from ball_analysis.contact_file import read_contacts, take_named_in
from ball_analysis.doubts import motion_doubts
from ball_motion.errors import BallError
from ball_motion.reading import find_takes
from ball_motion.skeleton import Skeleton
from ball_synthesis.mime.keepup_tricks import tricks_take
from ball_synthesis.skills.clips.library import Library
from ball_synthesis.takes import load_source


def load_library(
    sport: str,
    motion: Sequence[str | Path] = (),
    *,
    bones: Sequence[str] = (),
    contacts: Sequence[str | Path] = (),
    rig_map: str | Path | None = None,
    source_fps: float | None = None,
    skeleton: Skeleton | None = None,
) -> Library:
    """The clips of some files, folders or globs; by default, of the sport's generated take.

    Each file of `contacts` replaces the analysis of the take that it names. Of several takes, one with no contacts
    is left out, with a warning. One that does not look like the sport gets a warning too.
    Juggling also gets generated knee, head, chest and stall moves, where the takes lack them and the bones allow.
    The avatar has the first take's proportions, or the `skeleton`'s.
    """
    joints = interaction_joints(sport, bones)
    names = find_takes(map(str, motion)) or [f"builtin:{sport}"]
    corrected = _by_take([Path(file) for file in contacts], [Path(name).name for name in names])
    takes = [load_source(name, rig_map=rig_map, source_fps=source_fps).take for name in names]
    analyses = []
    for index, take in enumerate(takes):
        try:
            file = corrected.get(Path(take.name).name)
            analyses.append(read_contacts(file, take, sport) if file else analyze(take, sport, bones=bones))
            if not file and not names[index].startswith("builtin:"):
                takes[index] = replace(take, warnings=(*take.warnings, *motion_doubts(analyses[-1])))
        except NoContactsError:
            if not analyses and take is takes[-1]:
                raise
            takes[index] = replace(take, warnings=(*take.warnings, "no contacts found, so it is left out"))
    spares = analyze(tricks_take(), sport) if sport == "juggle" else None
    if spares and joints:
        spares = replace(spares, touches=tuple(touch for touch in spares.touches if touch.joint in joints))
    return Library(analyses, takes, skeleton or analyses[0].take.skeleton, spares)


def _by_take(files: list[Path], take_names: list[str]) -> dict[str, Path]:
    """Each file of contacts, by the name of the take that it corrects."""
    corrected: dict[str, Path] = {}
    for file in dict.fromkeys(files):
        name = take_names[0] if len(take_names) == 1 else take_named_in(file)
        if name in corrected:
            raise BallError(f"{file}: two files of contacts are for the same take; give one for each take")
        if name not in take_names:
            raise BallError(f"{file}: its take {name!r} is not among the motion; add it, or correct `take:`")
        corrected[name] = file
    return corrected
