"""The one offline loop."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from ball_character.events import Event
from ball_character.state import FPS
from ball_character.world import World
from ball_motion.errors import BallError
from ball_motion.held import HeldProp, Prop
from ball_motion.performance import Goal, Performance
from ball_motion.take import Take, join
from ball_physics.players import follow_players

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
    """Play a world from its start, with no ROS. Gives each character's take, with the balls, the others and the props.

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
    holding: dict[tuple[str, str], tuple[Prop, list[int]]] = {}
    goals: list[Goal] = []
    tick = 0
    while tick < max(seconds, 2 / fps) * FPS + EXTRA_TICKS:
        if director:
            directed = director(world)
            if directed is None:
                seconds = tick / FPS
                director = None
            world.send(directed or ())
        world.tick()
        for name, character in world.characters.items():
            for prop in character.last_played.props:  # By value, since a skill may make its props anew each tick.
                holding.setdefault((name, repr(prop)), (prop, []))[1].append(tick)
        while len(goals) < sum(world.score.scored.values()):
            goals.append(Goal(world.score.time, world.score.scorer, world.score.prop))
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
    first, *others = takes
    tracks = [follow_players(ball.ball, [*(ball.history or ()), *ball.contacts], times, takes) for ball in world.balls]
    held = [
        HeldProp(prop, np.isin((times * FPS).round(), held_ticks), "" if name == first else name)
        for (name, _), (prop, held_ticks) in holding.items()
    ]
    whole = Performance(
        takes[first],
        tuple(tracks),
        others={name: takes[name] for name in others},
        props=tuple(world.props.values()),
        held=tuple(held),
        goals=tuple(goal for goal in goals if goal.time <= times[-1]),
        player=first,
    )
    return {name: whole.seen_by(name) for name in takes}
