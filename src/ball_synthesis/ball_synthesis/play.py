"""From takes to a performance. The nodes and the offline commands both start here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ball_analysis.analysis import NoContactsError, analyze, interaction_joints
from ball_analysis.contact_file import read_contacts, take_named_in
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.performance import BallTrack, Performance
from ball_motion.reading import Source, find_takes, read_source
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take, join
from ball_synthesis.mime.basketball import dribbling_take
from ball_synthesis.mime.football import juggling_take
from ball_synthesis.mime.standing import guard_take
from ball_synthesis.skills.basketball.dribbling import Dribbling
from ball_synthesis.skills.clips.library import Library
from ball_synthesis.skills.clips.sequencer import Request, Sequencer
from ball_synthesis.skills.clips.timeline import Timeline
from ball_synthesis.skills.football.juggling import Juggling

BUILT_IN: dict[str, Callable[[], Take]] = {
    "builtin:juggle": juggling_take,
    "builtin:dribble": dribbling_take,
    "builtin:guard": guard_take,
}
HEIGHT = 0.9
AREA = 3.0
BATCH_FRAMES = 180
HEIGHT_TOLERANCE = 0.1
"""The share by which a ball may miss the height that was asked for, before that is worth a warning."""


def load_source(name: str, *, rig_map: str | Path | None = None, source_fps: float | None = None) -> Source:
    """A file, or one of the generated takes."""
    if not name.startswith("builtin:"):
        return read_source(name, rig_map=rig_map, source_fps=source_fps)
    if name not in BUILT_IN:
        raise UnknownNameError("take", name, BUILT_IN)
    return Source(Performance(BUILT_IN[name]()))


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
    is left out, with a warning. The avatar has the first take's proportions, or the `skeleton`'s.
    """
    interaction_joints(sport, bones)
    names = find_takes(map(str, motion)) or [f"builtin:{sport}"]
    corrected = {Path(names[0]).name if len(names) == 1 else take_named_in(Path(file)): Path(file) for file in contacts}
    if len(corrected) < len({Path(file) for file in contacts}):
        raise BallError(f"{contacts[-1]}: two files of contacts are for the same take; give one for each take")
    for name in corrected.keys() - {Path(name).name for name in names}:
        raise BallError(f"{corrected[name]}: its take {name!r} is not among the motion; add it, or correct `take:`")
    takes = [load_source(name, rig_map=rig_map, source_fps=source_fps).take for name in names]
    analyses = []
    for place, take in enumerate(takes):
        try:
            file = corrected.get(Path(take.name).name)
            analyses.append(read_contacts(file, take, sport) if file else analyze(take, sport, bones=bones))
        except NoContactsError:
            if not analyses and take is takes[-1]:
                raise
            takes[place] = replace(take, warnings=(*take.warnings, "no contacts found, so it is left out"))
    return Library(analyses, takes, skeleton or analyses[0].take.skeleton)


def library_from_text(
    sport: str,
    motion: str | None,
    bones: str | None,
    contacts: str | None,
    rig_map: str | None,
    source_fps: float | None,
) -> Library:
    """From launch arguments or node parameters, where commas part a list and an empty value means the default."""
    return load_library(
        sport,
        [motion] if motion else [],
        bones=[bones or ""],
        contacts=contacts.split(",") if contacts else [],
        rig_map=rig_map,
        source_fps=source_fps or None,
    )


def start_timeline(library: Library, *, seed: int, height: float = HEIGHT, area: float = AREA) -> Timeline:
    return (Juggling if library.sport == "juggle" else Dribbling)(library, seed=seed, height=height, area=area)


def perform(
    library: Library,
    seconds: float,
    *,
    moves: Sequence[str] = (),
    seed: int = 0,
    fps: float = 60.0,
    height: float | None = None,
    power: float = 1.0,
) -> Performance:
    """Play `moves` in order, at a `power`, and then idle, for so many seconds.

    `height` is how far a juggled ball rises, in metres; by default 0.9. The take's `warnings` say what was asked for
    and not met.
    """
    if not (seconds > 0 and fps > 0 and seed >= 0 and (height is None or height > 0)):
        raise BallError("seconds, fps and height must be above 0, and the seed 0 or more")
    sequencer, timeline = Sequencer(library, seed), start_timeline(library, seed=seed, height=height or HEIGHT)
    queue = [Request(sequencer.resolve(move), power) for move in moves]
    times = np.arange(max(round(seconds * fps), 2)) / fps
    poses, tracks, done = [], [], 0
    played, rise_ratios = 0, []
    while done < len(times):
        choice = sequencer.choose(timeline.next_number, timeline.slots[-1].clip if timeline.slots else None, queue)
        timeline.append(choice.clip, choice.power)
        if choice.request:
            queue.pop(0)
            if timeline.slots[-1].start < times[-1]:
                played += 1
        if timeline.next_number > 1:  # No flight leads to the first clip.
            rise_ratios.append(timeline.rise_ratio)
        ready = int(np.searchsorted(times, timeline.settled))
        if ready >= min(done + BATCH_FRAMES, len(times)):
            body, ball = timeline.sample(times[done:ready], fps)
            poses.append(body)
            tracks.append(ball.track)
            timeline.forget(times[ready - 1])
            done = ready
    columns = (
        np.concatenate([getattr(track, name) for track in tracks]) for name in ("centres", "rotations", "contacts")
    )
    warnings = height_warnings(height, height * float(np.median(rise_ratios))) if height and rise_ratios else ()
    if played < len(moves):
        warnings += (f"{seconds:g} s leave no time for {', '.join(moves[played:])}; give more seconds",)
    take = replace(join(poses), warnings=warnings)
    return Performance(take, (BallTrack(library.ball.kind, library.ball.radius, *columns),))


def height_warnings(asked: float, reached: float) -> tuple[str, ...]:
    if abs(reached / asked - 1) <= HEIGHT_TOLERANCE:
        return ()
    limit = "fast enough for less" if reached > asked else "slowly enough for more"
    return (f"a height of {asked:g} m comes out as about {reached:.2f} m, since the body cannot play {limit}",)
