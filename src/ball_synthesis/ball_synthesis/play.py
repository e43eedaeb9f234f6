"""From takes to a performance. The nodes and the offline commands both start here."""

from collections.abc import Callable, Sequence

import numpy as np

from ball_analysis.analysis import analyze, interaction_joints
from ball_motion.errors import BallError, UnknownNameError
from ball_motion.performance import BallTrack, Performance
from ball_motion.reading import find_takes, read_take
from ball_motion.take import Take, join
from ball_synthesis.dribbling import Dribbling
from ball_synthesis.juggling import Juggling
from ball_synthesis.library import Library
from ball_synthesis.mime.basketball import dribbling_take
from ball_synthesis.mime.football import juggling_take
from ball_synthesis.sequencer import Request, Sequencer
from ball_synthesis.timeline import Timeline

BUILT_IN: dict[str, Callable[[], Take]] = {"builtin:juggle": juggling_take, "builtin:dribble": dribbling_take}
HEIGHT = 0.9
AREA = 3.0


def load_take(name: str) -> Take:
    """A file, or one of the generated takes."""
    if not name.startswith("builtin:"):
        return read_take(name)
    if name not in BUILT_IN:
        raise UnknownNameError("take", name, BUILT_IN)
    return BUILT_IN[name]()


def load_library(sport: str, motion: Sequence[str] = (), *, bones: Sequence[str] = ()) -> Library:
    """The clips of some files, folders or globs; by default, of the sport's generated take."""
    interaction_joints(sport, bones)
    names = find_takes(motion) or [f"builtin:{sport}"]
    return Library([analyze(load_take(name), sport, bones=bones) for name in names])


def start_timeline(library: Library, *, seed: int, height: float = HEIGHT, area: float = AREA) -> Timeline:
    return (Juggling if library.sport == "juggle" else Dribbling)(library, seed=seed, height=height, area=area)


def perform(
    library: Library,
    seconds: float,
    *,
    moves: Sequence[str] = (),
    seed: int = 0,
    fps: float = 60.0,
    height: float = HEIGHT,
) -> Performance:
    """Play `moves` in order and then idle, for so many seconds. `height` is how far a juggled ball rises, in metres."""
    if not (seconds > 0 and fps > 0 and seed >= 0 and height > 0):
        raise BallError("seconds, fps and height must be above 0, and the seed 0 or more")
    sequencer, timeline = Sequencer(library, seed), start_timeline(library, seed=seed, height=height)
    queue = [Request(sequencer.resolve(move)) for move in moves]
    times = np.arange(max(round(seconds * fps), 2)) / fps
    poses, tracks, done = [], [], 0
    while done < len(times):
        choice = sequencer.choose(timeline.next_number, timeline.slots[-1].clip if timeline.slots else None, queue)
        del queue[: bool(choice.request)]
        timeline.append(choice.clip, choice.power)
        ready = int(np.searchsorted(times, timeline.settled))
        if ready > done:
            body, ball = timeline.sample(times[done:ready], fps)
            poses.append(body)
            tracks.append(ball.track)
            timeline.forget(times[ready - 1])
            done = ready
    columns = (
        np.concatenate([getattr(track, name) for track in tracks]) for name in ("centres", "rotations", "contacts")
    )
    return Performance(join(poses), (BallTrack(library.ball.kind, library.ball.radius, *columns),))
