"""The loop between two like frames of a play, with all its players and balls, at the output's rate."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

import numpy as np

from ball_analysis.clearance import depths
from ball_character.state import FPS
from ball_motion import rotations as rot
from ball_motion.performance import Performance
from ball_physics.balls import Ball, Contact
from ball_physics.players import follow_players
from ball_synthesis.looping.balls import closed_plan, closed_rotations
from ball_synthesis.looping.bodies import closed_take, cyclic_at
from ball_synthesis.looping.seams import Bounds, Seam

RUN_UP_SECONDS = 0.5
"""The output opens this long before the first move that was asked for."""
LONGEST_LEAD = 0.5
"""Seconds by which the output may open sooner still, so that it is cut at a calm moment."""


def closed(
    played: Performance, plans: Sequence[tuple[Ball, Sequence[Contact]]], seam: Seam, bounds: Bounds, fps: float
) -> Performance:
    """`played` has a frame for each tick, and `plans` has all the contacts of each of its balls."""
    count = max(round(seam.seconds * fps), 2)
    seam = replace(seam, seconds=count / fps)
    hurry = (seam.end - seam.start) / FPS / seam.seconds
    lead = (seam.start / FPS - _opening_second(seam, bounds)) / hurry
    lead_frames = ceil(lead * fps - 1e-6)
    loop = _rolled(_sampled(played, plans, seam, fps, lead_frames / fps - lead), lead_frames)
    return _rolled(loop, _calmest_lead(loop)) if bounds.can_retime else loop


def _opening_second(seam: Seam, bounds: Bounds) -> float:
    """The second of the play at which the output opens. What lies before the seam's start is the loop's end."""
    if bounds.keeps_seconds:
        return 0.0
    second = seam.start / FPS
    if bounds.first is not None and bounds.first <= bounds.last:
        second = max(second, bounds.first - RUN_UP_SECONDS)
    return second - second % bounds.beat if bounds.beat else second


def clash_of(played: Performance, plans: Sequence[tuple[Ball, Sequence[Contact]]], seam: Seam) -> float:
    """The metres by which closing the loop takes a ball deeper into a body than it was."""
    as_played = played[seam.start : seam.end]
    loop = _sampled(played, plans, replace(seam, seconds=len(as_played.take) / FPS), FPS, 0.0)
    worst = 0.0
    for old_ball, new_ball in zip(as_played.balls, loop.balls):
        for old_take, new_take in zip(as_played.takes.values(), loop.takes.values()):
            before = depths(old_ball.radius, old_take, old_ball.centres)
            after = depths(new_ball.radius, new_take, new_ball.centres)
            worst = max(worst, (after - before.clip(0)).max())
    return worst


def _sampled(
    played: Performance, plans: Sequence[tuple[Ball, Sequence[Contact]]], seam: Seam, fps: float, first_time: float
) -> Performance:
    """One round, from `first_time` seconds after the seam."""
    times = first_time + np.arange(round(seam.seconds * fps)) / fps
    frames_a_second = (seam.end - seam.start) / seam.seconds
    frames = times * frames_a_second
    old_takes = {played.player: played.take, **played.others}
    loops = {name: closed_take(take, seam) for name, take in old_takes.items()}
    takes = {name: replace(cyclic_at(loop, frames), fps=fps) for name, loop in loops.items()}
    tracks = []
    for (ball, contacts), old in zip(plans, played.balls):
        track = follow_players(ball, closed_plan(contacts, old, seam, old_takes, loops), times, takes)
        tracks.append(replace(track, rotations=closed_rotations(old, seam, frames)))
    goals = [goal for goal in played.goals if seam.start <= goal.time * FPS < seam.end]
    return replace(
        played,
        take=takes[played.player],
        balls=tuple(tracks),
        others={name: takes[name] for name in played.others},
        held=tuple(held[seam.start + frames.round().astype(int)] for held in played.held),
        goals=tuple(replace(goal, time=(goal.time * FPS - seam.start) / frames_a_second) for goal in goals),
    )


def _calmest_lead(loop: Performance) -> int:
    """How many of the last frames to put first, so that the cut comes where nothing is near its top speed."""
    joints = [take.positions() for take in loop.takes.values()]
    points = np.concatenate([*joints, *(ball.centres[:, None] for ball in loop.balls)], axis=1)
    steps = rot.norm(points - np.roll(points, 1, axis=0))
    haste = (steps / (steps.max(axis=0) + 1e-9)).max(axis=1)
    leads = np.arange(min(round(LONGEST_LEAD * loop.take.fps), len(points) - 1) + 1)
    return int(haste[-leads].argmin())


def _rolled(loop: Performance, lead: int) -> Performance:
    """With so many of its last frames put first."""
    order = np.roll(np.arange(len(loop.take)), lead)
    fps = loop.take.fps
    return replace(
        loop,
        take=loop.take[order],
        balls=tuple(ball[order] for ball in loop.balls),
        others={name: take[order] for name, take in loop.others.items()},
        held=tuple(held[order] for held in loop.held),
        goals=tuple(replace(goal, time=(goal.time + lead / fps) % (len(order) / fps)) for goal in loop.goals),
    )
