"""The skill `kicking`: passes, traps and shots with a football, and running with it."""

from collections.abc import Mapping, Sequence
from math import radians
from typing import Any

import numpy as np

from ball_character import Activity, BodyState, Entry, Inputs, Intent, Request, Skill, WorldState
from ball_character.balls import BallState
from ball_character.state import FPS
from ball_motion.errors import BallError
from ball_motion.props import GOAL
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton
from ball_motion.take import on_floor
from ball_physics.balls import FOOTBALL
from ball_synthesis.skills import game
from ball_synthesis.skills.kicking import moves, plays, possession, ways
from ball_synthesis.skills.kicking.forecast import Forecast
from ball_synthesis.skills.kicking.meeting import Scene
from ball_synthesis.skills.kicking.motion import Motion, Start
from ball_synthesis.skills.kicking.plays import LOB, TRAP, Play, Player, Wait
from ball_synthesis.skills.kicking.repertoire import STROKE_ARGUMENTS, Repertoire
from ball_synthesis.skills.kicking.underway import Underway
from ball_synthesis.skills.locomotion.obstacles import Obstacles
from ball_synthesis.skills.locomotion.stepping import wrapped

CALL_TICKS = 120
"""A passer calls to the receiver this long before the kick, if it knows by then."""
RECEIVER_MOVED = 0.6
"""Metres. A pass is aimed anew at a player who has gone this far."""
SENT_ELSEWHERE = 1.5
"""Metres. A player that other skills have taken this far from its station, without the ball, has left it."""
WIDEST_GLANCE = radians(35)
"""A waiting player turns to a ball that is further aside."""
PATIENCE_TICKS = 900
"""A request that has waited this long for the ball gets a warning."""
LOOK_TICKS = 6
"""A waiting player looks this often whether the ball has become its own."""


class Kicking(Skill):
    """Each move is planned whole from the body as it is: the way to the ball, the stroke, and the stand after it.

    Until the playing foot leaves the floor, the plan is made anew if the ball or the requests change.
    """

    moves = (game.PASS, LOB, TRAP, game.SHOOT, game.DRIBBLE)
    aliases = {"shot": game.SHOOT, "volley": game.SHOOT, "chip": LOB}  # noqa: RUF012
    parting_moves = plays.KICKS
    arguments = (game.ACCURACY, *STROKE_ARGUMENTS)
    ball = FOOTBALL
    joins_itself = True
    takes_over = True
    keeps_cues = True

    def __init__(self, options: Mapping[str, Any] | None = None, skeleton: Skeleton | None = None) -> None:
        super().__init__(options, skeleton)
        self._strokes = Repertoire(self.options, self.skeleton)
        self.warnings += self._strokes.warnings
        self.reset()

    def reset(self) -> None:
        self._player = Player(self._strokes)
        self._partner = ""
        self._motion: Motion | None = None
        self._tick = 0
        self._activity = Activity("stand")

    def suits(self, request: Request, world: WorldState) -> bool:
        if request.name == game.DRIBBLE and request.data is None and not request.target:
            return False  # On the spot, that is a basketball's move.
        prop = world.props.get(request.target)
        return request.name == game.DRIBBLE or prop is None or prop.kind == GOAL

    def entry(self, body: BodyState, request: Request | None, world: WorldState) -> Entry:
        if request:
            if not possession.footballs(world):
                raise BallError("there is no football; add one under `balls`")
            plays.check(request, world)
        return Entry()

    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        self._taken = [request] if request else []
        self._underway: Underway | None = None
        self._motion = None
        state = possession.nearest(world)
        has_come_with_ball = state is not None and not possession.is_at_a_distance(state, world)
        if not has_come_with_ball and abs(body.place - (self._player.station or 0)) > SENT_ELSEWHERE:
            self._player.station = None
        self._resting_until = 0
        self._waiting_since: int | None = None
        self._called_for: Request | None = None
        self._pass_back: Request | None = None
        self._seen_queue: tuple[Any, ...] = ()

    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        tick = self._tick = round(time * FPS)
        intent = Intent(world.bodies[world.me].pose, taken=[], played=[], refused=[], warnings=[], landed=[])
        self._taken = [request for request in self._taken if request not in inputs.cancelled]
        self._review(tick, inputs, world, intent)
        if self._underway is None:
            self._choose(tick, inputs, world, intent)
        if self._underway:
            self._carry_out(self._underway, tick, inputs, world, intent)
        else:
            self._stand_by(tick, inputs, world, intent)
        assert self._motion is not None
        intent.pose, intent.planted = self._motion.pose_at(tick)
        intent.activity = self._activity
        return intent

    def places_ahead(self) -> Array | None:
        """Of the pelvis at each coming tick, so that others can keep out of its way."""
        places = self._motion.course.places[self._tick + 1 - self._motion.first :] if self._motion else ()
        return np.asarray(places) if len(places) else None

    def prepare(self) -> None:
        self._strokes.learn_one()

    def _queue(self, inputs: Inputs, intent: Intent) -> list[Request]:
        """A call to receive comes first, and stands for a trap that was asked for as well."""
        waiting = [request for request in inputs.requests if request not in intent.taken]
        queue = sorted([*self._taken, *waiting], key=lambda request: not request.is_urgent)
        while len(queue) > 1 and queue[0].is_urgent and queue[1].name == TRAP:
            queue.pop(0)
        return queue

    def _situation(self, inputs: Inputs, intent: Intent) -> tuple[Any, ...]:
        return inputs.hand_over, *self._queue(inputs, intent)[:2]

    def _review(self, tick: int, inputs: Inputs, world: WorldState, intent: Intent) -> None:
        """End the play that is under way if it is over, or if it no longer fits."""
        underway = self._underway
        if underway is None:
            return
        play = underway.play
        action = play.action
        is_cancelled = any(request in inputs.cancelled for request in play.requests)
        if tick > action.free_tick and not (play.hands_over and inputs.hand_over and not underway.has_missed):
            self._underway = None
        elif play.move == game.DRIBBLE and (is_cancelled or self._has_new_path(inputs)):
            intent.abandoned = [request for request in play.requests if request in self._taken]
            self._taken = [request for request in self._taken if request not in play.requests]
            self._give_up(underway, tick, world, intent)
        elif tick <= action.tick and not underway.is_on_course(world):
            underway.has_missed = True
            if tick <= action.commit_tick or play.move == game.DRIBBLE:
                self._give_up(underway, tick, world, intent)
        elif tick <= action.commit_tick:
            is_unwanted = underway.is_own_idea and (inputs.leave or bool(inputs.requests) or not world.plays_along)
            if is_cancelled or is_unwanted or self._has_receiver_moved(underway, world):
                self._give_up(underway, tick, world, intent)
            elif play.move == TRAP and (situation := self._situation(inputs, intent)) != underway.situation:
                underway.situation = situation
                self._think_again(underway, tick, inputs, world, intent)

    def _has_receiver_moved(self, underway: Underway, world: WorldState) -> bool:
        """Once it has been called, it is the receiver who adapts."""
        play = underway.play
        if not play.receiver or self._called_for is play.requests[0]:
            return False
        return abs(plays.place_to_pass_to(play.receiver, world) - underway.receiver_place) > RECEIVER_MOVED

    def _has_new_path(self, inputs: Inputs) -> bool:
        return bool(inputs.requests) and inputs.requests[0].data is not None

    def _give_up(self, underway: Underway, tick: int, world: WorldState, intent: Intent) -> None:
        """The body stops and the ball goes loose, unless another play takes over on this tick."""
        self._underway = None
        self._resting_until = 0
        state = world.balls[underway.number]
        if state.holder == world.me and (forecast := Forecast.of(state, world.me, drag=world.drag)):
            intent.contacts = {state.number: [forecast.at(tick)]}
        self._stand(tick, world, None)

    def _think_again(self, old: Underway, tick: int, inputs: Inputs, world: WorldState, intent: Intent) -> None:
        """What follows a trap has changed. The trap stays as it is, unless another play meets the ball as soon."""
        queue = self._queue(inputs, intent)
        if not queue:
            self._give_up(old, tick, world, intent)
            return
        try:
            play = self._plan(queue, world.balls[old.number], tick, inputs, world)
        except BallError:
            return
        if isinstance(play, Play) and play.action.tick <= old.play.action.tick + plays.VOLLEY_LATENESS_SECONDS * FPS:
            self._set_out(play, world.balls[old.number], inputs, world, intent, is_own_idea=False)

    def _choose(self, tick: int, inputs: Inputs, world: WorldState, intent: Intent) -> None:
        """Start on the first request that can be played, or as a player who plays along, on a pass back."""
        situation = self._situation(inputs, intent)
        if tick < self._resting_until and situation == self._seen_queue:
            return
        self._seen_queue = situation
        self._resting_until = tick + LOOK_TICKS
        while queue := self._queue(inputs, intent):
            try:
                if self._start(queue, tick, inputs, world, intent):
                    return
            except BallError as error:
                self._end(queue[0], intent)
                intent.refused = [*intent.refused, (queue[0], str(error))]
        self._waiting_since = None
        if world.plays_along and not inputs.leave and len(world.bodies) > 1 and (state := possession.to_return(world)):
            back = self._pass_back = self._pass_back or Request(game.PASS, target=self._partner)
            try:
                play = self._plan([back], state, tick, inputs, world)
            except BallError as error:
                intent.warnings = [*intent.warnings, f"{world.me} cannot pass back, since {error}"]
                self._resting_until = tick + PATIENCE_TICKS
                return
            if isinstance(play, Play):
                self._set_out(play, state, inputs, world, intent, is_own_idea=True)

    def _start(self, queue: Sequence[Request], tick: int, inputs: Inputs, world: WorldState, intent: Intent) -> bool:
        """False if the first request is over already."""
        request = queue[0]
        self.entry(world.bodies[world.me], request, world)
        state = possession.ball_for(request, world, receives=request.name == TRAP)
        if state is None:
            self._wait_for_ball(request, tick, world, intent)
            return True
        self._waiting_since = None
        if request.name == TRAP and possession.is_under_control(state, world):
            self._finish([request], tick, inputs, intent)
            return False
        play = self._plan(queue, state, tick, inputs, world)
        if isinstance(play, Wait):
            self._resting_until = play.tick
        else:
            self._set_out(play, state, inputs, world, intent, is_own_idea=False)
        return True

    def _wait_for_ball(self, request: Request, tick: int, world: WorldState, intent: Intent) -> None:
        if self._waiting_since is None:
            self._waiting_since = tick
        elif 0 <= tick - self._waiting_since - PATIENCE_TICKS < LOOK_TICKS:
            cause = "another player has it, and does not pass"
            intent.warnings = [*intent.warnings, f"{world.me}'s {request.name} is waiting for the ball, since {cause}"]

    def _plan(
        self, queue: Sequence[Request], state: BallState, tick: int, inputs: Inputs, world: WorldState
    ) -> Play | Wait:
        forecast = Forecast.of(state, world.me, drag=world.drag)
        if forecast is None:
            return Wait(tick + LOOK_TICKS)
        scene = Scene(self._start_at(tick, world), forecast, _obstacles(world, state.number), world)
        self._player.accuracy = float(self.options["accuracy"])
        return self._player.play(scene, queue, is_mine=state.holder == world.me, hand_over=inputs.hand_over)

    def _set_out(
        self, play: Play, state: BallState, inputs: Inputs, world: WorldState, intent: Intent, *, is_own_idea: bool
    ) -> None:
        for request in play.requests:
            if request in inputs.requests and request not in self._taken:
                self._taken.append(request)
                intent.taken = [*intent.taken, request]
        if play.move == TRAP and self._player.station is None:
            here = world.bodies[world.me].place
            self._player.station = world.home if abs(here - world.home) < SENT_ELSEWHERE else here
        elif play.move in (game.SHOOT, game.DRIBBLE) and play.requests:
            self._player.station = None
        place = plays.place_to_pass_to(play.receiver or world.me, world)
        situation = self._situation(inputs, intent)
        is_slow = not state.holder and possession.is_slow(state)
        self._underway = Underway(play, state.number, situation, state.contacts, place, is_own_idea, is_slow)
        self._motion = play.action.motion
        self._resting_until = 0
        self._activity = Activity(play.move, play.action.clip, self._activity.number + 1, play.action.free_tick / FPS)

    def _carry_out(self, underway: Underway, tick: int, inputs: Inputs, world: WorldState, intent: Intent) -> None:
        play = underway.play
        action = play.action
        if underway.has_missed:
            return
        state = world.balls[underway.number]
        # A ball that is on its way stays loose for as long as it can, so that it hits whatever gets in its way.
        is_due = tick >= action.commit_tick or state.holder == world.me or underway.is_for_slow_ball
        if not underway.has_ball and is_due and state.holder in ("", world.me):
            underway.has_ball = True
            intent.contacts = {state.number: [*action.forecast.before(action.tick), *action.contacts]}
        if not underway.has_ball:
            underway.has_missed = tick >= action.tick
            return
        if play.receiver and tick >= action.tick - CALL_TICKS and self._called_for is not play.requests[0]:
            self._called_for = play.requests[0]
            intent.asks = [Request(TRAP, target=world.me, who=play.receiver, time=world.time)]
        if tick == action.tick:
            intent.warnings = [*intent.warnings, *play.warnings]
        if tick == play.played_tick:
            self._pass_back = None
            self._player.shots += play.move == game.SHOOT
            self._finish(play.requests, action.tick, inputs, intent)
        if play.hands_over and inputs.hand_over and tick >= action.free_tick:
            intent.done = intent.hands_over = True

    def _finish(self, requests: Sequence[Request], landed: int, inputs: Inputs, intent: Intent) -> None:
        """A trap answers any call to receive as well."""
        queue = [*self._taken, *inputs.requests]
        has_received = any(request.name == TRAP for request in requests)
        calls = [request for request in queue if has_received and request.is_urgent]
        for request in dict.fromkeys([*calls, *requests]):
            if request.is_urgent:
                self._partner = request.target
            if request in queue:
                self._end(request, intent)
                intent.played = [*intent.played, request]
                intent.landed = [*intent.landed, (request, landed / FPS)]

    def _end(self, request: Request, intent: Intent) -> None:
        if request in self._taken:
            self._taken.remove(request)
        else:
            intent.taken = [*intent.taken, request]

    def _stand_by(self, tick: int, inputs: Inputs, world: WorldState, intent: Intent) -> None:
        """Come to a stand, and keep facing the ball. Give way when something else wants the body."""
        if self._motion is None:
            self._stand(tick, world, None)
        assert self._motion is not None
        if tick < self._motion.still_from:
            return
        if self._activity.move != "stand":
            self._activity = Activity("stand", number=self._activity.number + 1)
        has_ball = any(state.holder == world.me for state in world.balls)
        keeps_ball = has_ball and inputs.following is None and len(world.bodies) > 1
        if inputs.leave and not self._taken and not keeps_ball:
            intent.done = True
        elif tick % LOOK_TICKS == 0 and not has_ball and (state := possession.nearest(world)):
            facing = self._motion.course.headings[-1]
            heading = ways.toward(world.bodies[world.me].place, complex(on_floor(state.centre)), facing)
            if abs(wrapped(heading - facing)) > WIDEST_GLANCE and possession.is_at_a_distance(state, world):
                self._stand(tick, world, heading)

    def _stand(self, tick: int, world: WorldState, heading: float | None) -> None:
        start = self._start_at(tick, world)
        state = possession.nearest(world)
        self._motion = moves.stand(start, heading, Forecast.seen(state, world.me) if state else None)

    def _start_at(self, tick: int, world: WorldState) -> Start:
        body = world.bodies[world.me]
        return self._motion.start_at(tick - 1, body) if self._motion else Start.of(body, tick - 1)


def _obstacles(world: WorldState, number: int) -> Obstacles:
    """All but the ball that is played."""
    players = [body.place for name, body in world.bodies.items() if name != world.me]
    balls = [state for state in world.balls if state.number != number and not state.holder]
    return Obstacles.of_props(world.props.values()) + Obstacles.of_players(players) + Obstacles.of(balls)
