"""The requests that the court has taken, and how each of them ends."""

from dataclasses import dataclass

import numpy as np

from ball_character import Inputs, Intent, Request, WorldState
from ball_character.state import FPS
from ball_motion.errors import BallError
from ball_motion.props import HOOP, StageProp
from ball_motion.rotations import Array
from ball_synthesis.skills import game
from ball_synthesis.skills.locomotion.route import check_path

CHEST_PASS = "chest_pass"
BOUNCE_PASS = "bounce_pass"
CATCH = "catch"
LAY_UP = "layup"
FETCH = "fetch"
DROP = "drop"
PASSES = (game.PASS, BOUNCE_PASS)
SHOTS = (game.SHOOT, LAY_UP)

LONGEST_PATH = 200.0
"""Metres. A path is planned whole, and a longer one would hold a live scene up."""
CALL_SECONDS = 10.0
"""A `catch` to which no ball has come this long after it, or after its cue, is given up."""


@dataclass(eq=False)
class Job:
    """Once it is planned, it counts as played at the tick `ends`, and its contact has `landed` at that second.

    `way` is what is left of a path. `called` is the second at which the receiver of a pass was told of it.
    """

    request: Request
    ends: int | None = None
    landed: float | None = None
    way: Array | None = None
    called: float | None = None
    hoop: StageProp | None = None

    @property
    def has_path(self) -> bool:
        return self.request.name == game.DRIBBLE and self.request.data is not None

    def awaits_cue(self, time: float) -> bool:
        return self.request.at is not None and (self.landed is None or time < self.landed)


class Jobs:
    """`playing` is the job whose turn it is; and behind a path, the lay-up that it runs on into.

    `calls` are requests to catch. They wait beside it, since a pass or a shot may itself be waiting for that ball.
    """

    def __init__(self) -> None:
        self.playing: list[Job] = []
        self.calls: list[Request] = []
        self.have_changed = False
        self._given_up_at = 0.0

    @property
    def requests(self) -> list[Request]:
        return [*(job.request for job in self.playing), *self.calls]

    def add(self, request: Request, time: float) -> None:
        if request.name == CATCH:
            self.calls.append(request)
            self._given_up_at = max(time, request.at or 0.0) + CALL_SECONDS
        else:
            self.playing.append(Job(request))
            self.have_changed = True

    def forget(self, cancelled: Request) -> None:
        self.have_changed |= any(job.request is cancelled for job in self.playing)
        self.playing = [job for job in self.playing if job.request is not cancelled]
        self.calls = [call for call in self.calls if call is not cancelled]

    def take(self, inputs: Inputs, world: WorldState, intent: Intent) -> None:
        """Take the requests whose turn it is. A new path replaces the one that is being run."""
        for request in inputs.requests:
            is_on_path = len(self.playing) == 1 and self.playing[0].has_path
            is_call = request.name == CATCH and request.is_urgent
            is_path = Job(request).has_path
            if self.playing and not is_call and not (is_on_path and (is_path or request.name == LAY_UP)):
                return
            try:
                check(request, world)
            except BallError as error:
                intent.refused = [*intent.refused, (request, str(error))]
                continue
            if is_path and is_on_path:
                intent.abandoned = [*intent.abandoned, self.playing.pop().request]
            self.add(request, world.time)
            intent.taken = [*intent.taken, request]

    def end(self, tick: int, intent: Intent, *, has_ball: bool) -> list[Request]:
        """Tell of those that are over by a tick. Gives the ones that were played."""
        time = tick / FPS
        landed = []
        while self.playing and (job := self.playing[0]).ends is not None and job.ends <= tick:
            landed.append((self.playing.pop(0).request, time if job.landed is None else job.landed))
        if has_ball:
            landed += [(call, time) for call in self.calls]
            self.calls = []
        elif self.calls and time > self._given_up_at:
            intent.refused = [*intent.refused, *((call, "no ball has come") for call in self.calls)]
            self.calls = []
        intent.landed = landed
        intent.played = [request for request, _ in landed]
        return list(intent.played)


def check(request: Request, world: WorldState) -> None:
    """Refuse at once what could not be played when the ball had been fetched."""
    if request.name in PASSES:
        game.receiver_for(request, world)
    elif request.name in SHOTS:
        game.prop_for(request, world, [HOOP])
    elif Job(request).has_path:
        line = np.append(world.bodies[world.me].place, points_of(request))
        check_path(line)
        if abs(np.diff(line)).sum() > LONGEST_PATH:
            raise BallError(f"the path is longer than {LONGEST_PATH:g} m; give it in metres, or cut it into parts")


def points_of(request: Request) -> Array:
    """A path's points, as x + iy."""
    problem = BallError("its path is not a list of places; write each as x + iy")
    try:
        points = np.array(request.data, dtype=complex, ndmin=1)
    except (TypeError, ValueError):
        raise problem from None
    if points.ndim != 1:
        raise problem
    return points
