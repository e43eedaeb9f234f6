"""The one offline loop."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from ball_character.events import Event
from ball_character.state import FPS
from ball_character.world import World
from ball_motion.errors import BallError
from ball_motion.performance import BallTrack, Performance
from ball_motion.rotations import Array
from ball_motion.take import Take, join
from ball_physics.plan import follow

BATCH_TICKS = 600
EXTRA_TICKS = 2
"""The last output frames are interpolated between ticks that lie beyond them."""


def run(
    world: World,
    events: Iterable[Event] = (),
    seconds: float = 10.0,
    fps: float = 60.0,
    *,
    director: Callable[[World], Iterable[Event] | None] | None = None,
) -> dict[str, Performance]:
    """Play a world from its start, with no ROS. Gives each character's take, with all the balls.

    A `director` is asked before every tick. It gives further events, or None to end the run early. Afterwards,
    `world.outcomes` says how the requests ended, and the takes' `warnings` hold what was doubtful.
    """
    if not (seconds > 0 and fps > 0):
        raise BallError("seconds and fps must be above 0")
    world.keeps_history = True
    world.reset()
    world.send(events)
    batches: dict[str, list[Take]] = {name: [] for name in world.characters}
    poses: dict[str, list[Take]] = {name: [] for name in world.characters}
    tick = 0
    while tick < max(seconds, 2 / fps) * FPS + EXTRA_TICKS:
        if director:
            directed = director(world)
            if directed is None:
                seconds = tick / FPS
                director = None
            world.send(directed or ())
        world.tick()
        tick += 1
        for name, trail in world.trails.items():
            poses[name].append(trail.newest)
            if len(poses[name]) > BATCH_TICKS:  # Many one-frame takes need far more memory than one long one.
                batches[name].append(join(poses[name][:-1]))
                del poses[name][:-1]

    times = np.arange(max(round(seconds * fps), 2)) / fps
    warnings = tuple(dict.fromkeys(world.warnings))
    takes = {}
    for name in world.characters:
        ticks = join(batches[name] + poses[name])
        take = ticks[: len(times)] if fps == FPS else ticks.at(times * FPS)
        takes[name] = replace(take, fps=fps, warnings=warnings)
    balls = tuple(_track(world, number, times, takes) for number in range(len(world.balls)))
    return {name: Performance(take, balls) for name, take in takes.items()}


def _track(world: World, number: int, times: Array, takes: dict[str, Take]) -> BallTrack:
    """A ball that is carried moves with the body of whoever had it at the time."""
    ball = world.balls[number]
    contacts = [*(ball.history or ()), *ball.contacts]
    holders = [(since, name) for since, own, name in world.holders if own == number]
    names = dict.fromkeys(name for _, name in holders) or list(takes)[:1]
    tracks = {name: follow(ball.ball, contacts, times, takes[name]).track for name in names}
    track = next(iter(tracks.values()))
    if len(tracks) > 1:
        track = track[np.arange(len(times))]
        for (since, name), (until, _) in zip(holders, [*holders[1:], (np.inf, "")]):
            rows = slice(*np.searchsorted(times, [since, until]))
            track.centres[rows] = tracks[name].centres[rows]
            track.rotations[rows] = tracks[name].rotations[rows]
    return track
