"""Asking for a show's steps as the world goes on. The same director plays a show live and offline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ball_character.agenda import Job
from ball_character.character import Character
from ball_character.events import Outcome, Request, Status
from ball_character.names import knows, plain
from ball_character.show import DRIBBLE, PACES, Step
from ball_character.state import TICK
from ball_character.world import World

PATH = "path"
MOST_AHEAD = 8
"""Moves that are asked for before their turn. The rest of the queue is left for people."""
CUE_TOLERANCE = 0.99 * TICK
"""Under a frame."""
LONGEST_WAIT_FOR_BALL = 20.0
"""Seconds that a passer's next move waits for a player who plays along to pass back."""


@dataclass(frozen=True)
class Timing:
    """What rehearsal has found, by the index of a step, so that later cues are met.

    A step waits for its `delays` in seconds after the one before is done. Its last move lands on its `endings`.
    The player stands until the second of its `starts`.
    """

    delays: Mapping[int, float] = field(default_factory=dict)
    endings: Mapping[int, float] = field(default_factory=dict)
    starts: Mapping[int, float] = field(default_factory=dict)


@dataclass(eq=False)
class Turn:
    """One move of the step with this `index`, from when it is `asked` for. It has `begun` once a skill takes it.

    It `follows_with_ball` if the player has a ball just before it.
    """

    index: int
    player: Character
    job: Job
    asked: float
    follows_with_ball: bool
    begun: float | None = None
    outcome: Outcome | None = None


class ShowDirector:
    """Call it before every tick: it gives the events for that tick. It starts again when the world does.

    Each step starts when the one before is done. A player's moves with a ball are queued ahead all the same, so that
    no idle touch comes between them, and so that one skill can hand the ball to the next.
    """

    def __init__(self, steps: Sequence[Step], timing: Timing | None = None) -> None:
        self.steps = steps
        self.timing = timing or Timing()
        self.warnings: list[str] = []
        """What is doubtful in the show itself."""
        self._restart()

    def _restart(self) -> None:
        self.turns: list[Turn] = []
        self.open_turns: list[Turn] = []
        """Those that have not ended."""
        self._index = 0
        self._own_turns: list[Turn] = []
        """Those of the step that is being asked for."""

    @property
    def is_over(self) -> bool:
        return self._index == len(self.steps) and not self.open_turns

    @property
    def finished_steps(self) -> int:
        """How many of the first steps are done."""
        return self.open_turns[0].index if self.open_turns else self._index

    def __call__(self, world: World) -> list[Request]:
        if world.time < 0:
            self._restart()
        self._follow_open_turns(world)
        requests: list[Request] = []
        while self._index < len(self.steps):
            if self._has_all_turns(world.time):
                self._index += 1
                self._own_turns = []
            elif self._is_due(world):
                requests += self._ask(world)
            else:
                break
        return requests

    def _follow_open_turns(self, world: World) -> None:
        for turn in list(self.open_turns):
            agenda = turn.player.agenda
            job = agenda.find(turn.job.asked)
            if turn.begun is None and job not in agenda.waiting:
                turn.begun = world.time
            if job is None:
                lost = Outcome(turn.job.asked, Status.CANCELLED, world.time, "it was cancelled")
                turn.outcome = agenda.outcome_of(turn.job.asked) or lost
                self.open_turns.remove(turn)
                self._warn_of(turn.outcome, self.steps[turn.index], world)

    def _warn_of(self, outcome: Outcome, step: Step, world: World) -> None:
        name = outcome.request.name
        cue = outcome.request.at
        if outcome.status != Status.PLAYED:
            world.warnings.append(f"{step.where}: {name} was not played, since {outcome.reason}")
        elif cue == step.at and cue is not None and abs((outcome.landed or cue) - cue) > CUE_TOLERANCE:
            world.warnings.append(f"{step.where}: {name} has landed at {outcome.landed:.2f} s, and not at {cue:g}")

    def _has_all_turns(self, time: float) -> bool:
        """Whether every move of the present step has been asked for."""
        step = self.steps[self._index]
        turns = self._own_turns
        if step.seconds is None:
            return len(turns) == step.times * len(step.moves)
        if not turns or turns[-1].begun is None:
            return False
        if turns[-1].outcome and turns[-1].outcome.status == Status.REFUSED:
            return True
        start = turns[0].begun or 0.0
        is_playing = turns[-1].outcome is None
        if is_playing and not self._lets_others_queue(turns[-1]):
            return False
        ended = len(turns) - is_playing
        usual_seconds = (time - start) / max(ended, 1)
        last_ends = time + usual_seconds * is_playing
        return last_ends + usual_seconds / 2 > start + step.seconds  # One more move would end further from the mark.

    def _is_due(self, world: World) -> bool:
        """Whether the next move is to be asked for now."""
        step = self.steps[self._index]
        player = player_of(step, world)
        last = self.turns[-1] if self.turns else None
        delay = None if self._own_turns else self.timing.delays.get(self._index)
        if delay is not None:
            done_at = last.outcome.time if last and last.outcome else 0.0
            if self.open_turns or world.time + TICK < done_at + delay - TICK / 2:
                return False
        if last is None:
            return True
        if last.player is not player:
            return self._may_follow_another(last, player, world.time)
        if self._awaits_return(last, step, world):
            return False
        if step.seconds is not None and self._own_turns and last.begun is None:
            return False  # How many moves fill the seconds is only found as they are played.
        if step.path and any(turn.job.request.data is not None for turn in self.open_turns):
            return False  # A path would replace the one before it.
        return len(self.open_turns) < MOST_AHEAD and all(map(self._lets_others_queue, self.open_turns))

    def _may_follow_another(self, last: Turn, player: Character, time: float) -> bool:
        """A receiver's next move waits behind the call to receive, which may come before the pass or a tick after."""
        if last.outcome:
            return not self.open_turns and time > last.outcome.time
        return self.open_turns == [last] and last.begun is not None and bool(_calls_to_receive(player))

    def _lets_others_queue(self, turn: Turn) -> bool:
        """A walk is broken off for whatever waits behind it, and gains nothing from knowing of it."""
        return turn.job.skill.ball is not None and turn.job.request.name != PATH

    def _awaits_return(self, last: Turn, step: Step, world: World) -> bool:
        """Whether the next move needs a ball that may have been passed to a player who will pass it back."""
        partners = [character for character in world.characters.values() if character.plays_along]
        if not partners or last.job.skill.ball is None or last.job.keeps_ball or step.path:
            return False
        if last.outcome and world.time > last.outcome.time:
            calls = [partner.agenda.last.request for partner in partners if partner.agenda.last]
            was_pass = any(call.is_urgent and call.time >= last.asked for call in calls)
            if not was_pass or _has_ball(last.player, world) or world.time > last.outcome.time + LONGEST_WAIT_FOR_BALL:
                return False
        coming = last.player.job_for(Request(self._next_move()), world.state_for(last.player, world.time))
        return coming.skill.ball is not None

    def _next_move(self) -> str:
        moves = self.steps[self._index].moves
        return moves[len(self._own_turns) % len(moves)]

    def _ask(self, world: World) -> list[Request]:
        step = self.steps[self._index]
        player = player_of(step, world)
        time = world.time + TICK
        request = Request(self._next_move(), step.power, step.to, at=self._next_cue(), time=time, who=player.name)
        if not self._own_turns:
            request = replace(request, not_before=self.timing.starts.get(self._index, 0.0))
        queued = [turn.job for turn in self.open_turns if turn.player is player]
        has_ball = queued[-1].keeps_ball if queued else _has_ball(player, world)
        requests = _along_path(request, step, player, world, has_ball=has_ball) if step.path else [request]
        job = player.job_for(requests[-1], world.state_for(player, time), queued[-1].skill if queued else None)
        for call in [] if queued else _calls_to_receive(player):
            if call.request.name == job.request.name:  # The passer has asked for this very move already.
                job = call
                requests = []
        turn = Turn(self._index, player, job, time, follows_with_ball=has_ball)
        for turns in (self.turns, self.open_turns, self._own_turns):
            turns.append(turn)
        return requests

    def _next_cue(self) -> float | None:
        step = self.steps[self._index]
        if not self._own_turns and step.at is not None:
            return step.at
        is_last = step.seconds is None and len(self._own_turns) == step.times * len(step.moves) - 1
        return self.timing.endings.get(self._index) if is_last else None


def player_of(step: Step, world: World) -> Character:
    return world.characters[step.who] if step.who else next(iter(world.characters.values()))


def can_walk(player: Character, gait: str) -> bool:
    return knows(gait, player.skills) and knows(PATH, player.skills)


def can_dribble(player: Character, world: World) -> bool:
    """Whether it has a skill that takes one of the scene's balls along a path."""
    request = Request(DRIBBLE, data=np.array([player.home]))
    state = world.state_for(player, max(world.time, 0))
    if not knows(DRIBBLE, player.skills):
        return False
    skill = player.job_for(request, state).skill
    return skill.suits(request, state) and any(ball.ball == skill.ball for ball in world.balls)


def _along_path(request: Request, step: Step, player: Character, world: World, *, has_ball: bool) -> list[Request]:
    """A player who has the ball, or is receiving it, takes it along."""
    on_path = replace(request, data=np.array(step.path))
    gait = plain(request.name)
    if gait == DRIBBLE:
        return [on_path]
    if can_dribble(player, world) and (has_ball or not can_walk(player, gait)):
        return [replace(on_path, name=DRIBBLE, power=PACES[gait] * step.power)]
    return [replace(request, at=None), replace(on_path, name=PATH, not_before=0.0)]


def _has_ball(player: Character, world: World) -> bool:
    """In play, on its way, or at its feet after a trap."""
    last = player.agenda.last
    holders = {ball.holder for ball in world.balls}
    if last:
        return last.keeps_ball
    opens_with_balls = not player.waits and any(skill.adds_balls for skill in player.skills[:1])
    return player.name in holders or opens_with_balls


def _calls_to_receive(player: Character) -> list[Job]:
    return [job for job in player.agenda.taken + player.agenda.waiting if job.request.is_urgent]
