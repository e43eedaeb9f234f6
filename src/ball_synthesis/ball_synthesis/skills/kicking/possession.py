"""Whose turn it is with a football, as one player sees it."""

import numpy as np

from ball_character import Request, WorldState
from ball_character.balls import BallState
from ball_character.state import FPS
from ball_motion import rotations as rot
from ball_motion.errors import BallError
from ball_motion.take import on_floor
from ball_physics.balls import FOOTBALL, Kind
from ball_synthesis.skills.kicking.forecast import Forecast

SLOW_SPEED = 1.0
"""m/s. A slower ball is going to nobody."""
AT_THE_FEET = 1.8
"""Metres from the pelvis."""
WITHIN_REACH = 3.0
"""Metres. A player who plays along leaves a ball that is further off, unless it was passed to it."""
LEAVING_TICKS = 18
"""By then a ball is away from whoever has kicked it."""
SIGHT_TICKS = 300


def footballs(world: WorldState) -> list[BallState]:
    return [state for state in world.balls if state.ball == FOOTBALL]


def nearest(world: WorldState) -> BallState | None:
    return min(footballs(world), key=lambda state: _metres_to(state, world.me, world), default=None)


def is_slow(state: BallState) -> bool:
    return bool(rot.norm(state.velocity) < SLOW_SPEED and state.centre[2] < 2 * FOOTBALL.radius)


def is_at_a_distance(state: BallState, world: WorldState) -> bool:
    return _metres_to(state, world.me, world) > AT_THE_FEET


def is_under_control(state: BallState, world: WorldState) -> bool:
    return (
        state.holder in ("", world.me)
        and is_slow(state)
        and not is_at_a_distance(state, world)
        and not _is_rising(state)
    )


def ball_for(request: Request, world: WorldState, *, receives: bool) -> BallState | None:
    """The ball to play a request with, or None if it must be waited for. BallError if a promised pass does not come."""
    balls = footballs(world)
    if receives:
        coming = [state for state in balls if _is_being_passed(state, world) or not (state.holder or is_slow(state))]
        coming = [state for state in coming if request.is_urgent or _is_heading_for_me(state, world)]
        if coming:
            return min(coming, key=lambda state: _passing_metres(state, world)[world.me])
    free = [state for state in world.balls_for_me(FOOTBALL.kind) if state.holder or _is_heading_for_me(state, world)]
    if request.is_urgent and request.target in world.bodies:
        free = [state for state in free if state.holder or _metres_to(state, request.target, world) > AT_THE_FEET]
        if not free:
            raise BallError(f"{request.target} has not played the pass")
    return next(iter(free), None)


def to_return(world: WorldState) -> BallState | None:
    """The ball that a player who plays along has, or one that lies by it, and nearer than to anybody else."""
    for state in world.balls_for_me(FOOTBALL.kind):
        is_nearest = min(world.bodies, key=lambda name: _metres_to(state, name, world)) == world.me
        if state.holder or (is_slow(state) and is_nearest and _metres_to(state, world.me, world) < WITHIN_REACH):
            return state
    return None


def _metres_to(state: BallState, name: str, world: WorldState) -> float:
    return abs(complex(on_floor(state.centre)) - world.bodies[name].place)


def _is_rising(state: BallState) -> bool:
    return bool(state.velocity[2] > SLOW_SPEED / 2)


def _is_being_passed(state: BallState, world: WorldState) -> bool:
    return state.holder not in ("", world.me) and state.contacts[-1].kind == Kind.SERVE


def _is_heading_for_me(state: BallState, world: WorldState) -> bool:
    """Whether it will come nearer to this player than to any other, or lies at no other player's feet."""
    if len(world.bodies) == 1:
        return True
    if not state.holder and is_slow(state):
        at_feet = [name for name in world.bodies if _metres_to(state, name, world) < AT_THE_FEET]
        return not at_feet or world.me in at_feet
    metres = _passing_metres(state, world)
    return min(metres, key=lambda name: metres[name]) == world.me


def _passing_metres(state: BallState, world: WorldState) -> dict[str, float]:
    """By player: how near a ball will come that is loose, or about to be."""
    forecast = Forecast.of(state, world.me, drag=world.drag)
    assert forecast is not None
    first = max(round(world.time * FPS), forecast.free_from) + LEAVING_TICKS
    places = on_floor(forecast.centres(first, SIGHT_TICKS))
    return {name: float(np.abs(places - body.place).min()) for name, body in world.bodies.items()}
