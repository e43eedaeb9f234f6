"""Directors that play `walk` and `spar` offline."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ball_character import Character, Request, World
from ball_character.events import Event, Outcome
from ball_character.names import resolve
from ball_character.state import TICK
from ball_motion.rotations import Array
from ball_synthesis.skills.locomotion.route import ROUNDING, Route, check_path

Director = Callable[[World], Iterable[Event] | None]

OPENING_SECONDS = 0.3
SHORTEST_TURN_SECONDS = 2.0
"""From one move of a walk to the next, so that the gait shows between actions. A sparrer does not wait for this."""
BREATHER_SECONDS = 0.4
"""After an action."""
FINAL_STAND_SECONDS = 0.3


def in_turn(world: World, moves: Sequence[str], seconds: float, power: float) -> Director:
    """Each move in turn, and then, if there is time, again. With none, a walk walks, and a sparrer shows each kind."""
    return _InTurn(_first_character(world), moves, seconds, power)


def start_of(points: Array) -> tuple[complex, float]:
    """The place and heading from which a path sets out. Its points are x + iy, or (n, 2), in metres."""
    places = _places_of(points)
    return complex(places[0]), float(Route(places, ROUNDING["walk"]).stretch(0, 1).headings[0])


def along_path(world: World, points: Array, *, run: bool = False) -> Director:
    """Walk or run a path, and end the run just after the stand at its end."""
    path = Request("path", data=_places_of(points))
    opening = [Request("run", alternatives=("walk",)), path] if run else [path]

    def direct(world: World) -> Iterable[Event] | None:
        if world.time < 0:
            return opening
        outcome = _outcome_of(path, world)
        return None if outcome and world.time >= outcome.time + FINAL_STAND_SECONDS else ()

    return direct


class _InTurn:
    def __init__(self, character: Character, moves: Sequence[str], seconds: float, power: float) -> None:
        known = character.moves
        self._spars = "guard" in known
        self._asked_for = list(moves)
        self._names = [resolve(move, character.skills)[0][1] for move in moves]
        if not moves and self._spars:
            self._names = [move for move in known[1:] if "_" not in move]
        elif not moves:
            self._names = ["walk" if "walk" in known else "run"]
        self._seconds = seconds
        self._power = power
        self._count = 0
        self._last: Request | None = None
        self._action_ends = 0.0

    def __call__(self, world: World) -> Iterable[Event]:
        time = world.time + TICK
        activity = next(iter(world.activities.values()))
        if activity.clip:
            self._action_ends = time
        if time >= self._seconds - TICK / 2:
            self._warn_of_the_rest(world)
            return ()
        if not self._is_due(time, world):
            return ()
        self._last = Request(self._names[self._count % len(self._names)], self._power, time=time)
        self._count += 1
        return [self._last]

    def _is_due(self, time: float, world: World) -> bool:
        if self._last is None:
            return time >= OPENING_SECONDS
        if time < self._action_ends + BREATHER_SECONDS or not _outcome_of(self._last, world):
            return False
        return self._spars or time >= self._last.time + SHORTEST_TURN_SECONDS

    def _warn_of_the_rest(self, world: World) -> None:
        if unplayed := self._asked_for[self._count :]:
            world.warnings.append(f"{self._seconds:g} s leave no time for {', '.join(unplayed)}; give more seconds")


def _first_character(world: World) -> Character:
    return next(iter(world.characters.values()))


def _outcome_of(request: Request, world: World) -> Outcome | None:
    return next((outcome for outcome in reversed(world.outcomes) if outcome.request is request), None)


def _places_of(points: Array) -> Array:
    places = np.asarray(points)
    if places.ndim == 2:
        places = places @ [1, 1j]
    check_path(places)
    return places.astype(complex)
