"""From a player's requests and the ball as it is, to the next thing that the player does."""

from cmath import phase, rect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import radians

import numpy as np

from ball_character import Request, WorldState
from ball_character.balls import STILL_SPEED
from ball_character.state import FPS
from ball_motion.errors import BallError
from ball_motion.props import GOAL, GOAL_DEPTH, KINDS, StageProp
from ball_motion.take import from_floor, on_floor
from ball_physics.balls import FOOTBALL, Contact
from ball_synthesis.skills import game
from ball_synthesis.skills.kicking import aiming, dribbling, moves, repertoire
from ball_synthesis.skills.kicking.aiming import Swing
from ball_synthesis.skills.kicking.meeting import Action, Ending, Scene
from ball_synthesis.skills.kicking.moves import Kick
from ball_synthesis.skills.kicking.repertoire import Repertoire
from ball_synthesis.skills.locomotion.obstacles import Obstacles
from ball_synthesis.skills.locomotion.stepping import wrapped

LOB = "lob"
TRAP = "trap"
KICKS = (game.PASS, LOB, game.SHOOT)

RECEIVING_FOOT = -0.42 + 0.12j
"""Metres from the receiver's pelvis, as the passer sees it, to where its right foot takes the ball."""
SHORTEST_PASS = 1.9
SHOOTING_METRES = 8.0
CARRYING_POWER = 0.9
"""A ball is taken that far in front of a goal, at this pace, if it lies in or behind it."""
WALKING_SPEED = 0.3
"""m/s, over which a player is on its way somewhere."""
NEAR_MISS_TICKS = 30
"""A cue that is up to this much before the soonest contact that was found is tried as well."""
OPEN_SHOT_METRES = 18.0
"""With no goal, a shot is aimed this far ahead."""
OPEN_RUN_METRES = 6.0
SHORT_OF_TARGET = 2.0
"""A dribble with no path goes that far ahead, or until this far from its target."""
WILD_SPEED = 1.8
"""m/s. A ball that comes faster is trapped before anything else is done with it."""
LONGEST_FILL_SECONDS = 1.5
"""A run-up is stretched by up to this long to land on a cue. With more time in hand, the player waits first."""
LOOK_AGAIN_TICKS = 15
"""A moving ball that cannot be met, as one that is about to hit the body, is given this long."""
WIDEST_SET_UP = radians(115)
"""A ball is only set up for a volley at a goal that is within this of where the ball comes from."""
POPPED_TICKS = 8
"""A ball that has popped up leaves so little time that its next touch is planned this soon after."""
SHOT_ROOM = 0.25
"""Metres. A shot that would pass nearer to a player is aimed at another part of the goal."""
UNHURRIED = 0.8
"""The effort of a player who sets out from a stand, for a ball that will wait."""
MOST_PRELUDES = 6
"""A request is refused after so many touches in a row that only get the ball ready for it."""
SET_UP_SECONDS = 2.0
"""Nor is it for a shot whose cue comes longer than this after the trap."""
LEAD_SECONDS = 0.7
"""A pass is aimed at where its receiver is going to be in this time."""
VOLLEY_LATENESS_SECONDS = 0.3
"""A pass is volleyed instead of trapped if that comes no later than this after the trap would."""


@dataclass(frozen=True, eq=False)
class Play:
    """An `action`, by which the `requests` are played. One with none only gets the ball under control.

    `receiver` is the player that is passed to. With `hands_over`, the ball is left in the air for keep-ups.
    """

    move: str
    action: Action
    requests: Sequence[Request] = ()
    receiver: str = ""
    hands_over: bool = False
    warnings: Sequence[str] = ()

    @property
    def played_tick(self) -> int:
        return self.action.free_tick if self.move == game.DRIBBLE else self.action.tick


@dataclass(frozen=True)
class Wait:
    """Nothing is to be done before a `tick`."""

    tick: int


@dataclass(eq=False)
class Player:
    """What a player knows and remembers. `station` is the place that it goes back to after each pass of a rally."""

    strokes: Repertoire
    accuracy: float = 1.0
    shots: int = 0
    station: complex | None = None
    _preludes: int = 0

    def play(self, scene: Scene, queue: Sequence[Request], *, is_mine: bool, hand_over: bool) -> Play | Wait:
        """For the first of a queue of requests. BallError says why it cannot be played.

        The ball `is_mine` if this player has it already. With `hand_over`, keep-ups come after the queue.
        """
        request = queue[0]
        play = None
        if moves.is_settled(scene).all() and abs(scene.start.state.velocity) < WALKING_SPEED:
            play = self._play(replace(scene, effort=UNHURRIED), queue, is_mine, hand_over)
        play = play or self._play(scene, queue, is_mine, hand_over)
        if play is None and np.linalg.norm(scene.velocities[0]) > STILL_SPEED:
            return Wait(scene.start.tick + LOOK_AGAIN_TICKS)
        if play is None and (clearing := moves.clear(scene, self.strokes)):
            play = Play(TRAP, clearing, [request] if request.name == TRAP else [])
        if isinstance(play, Play):
            self._preludes = 0 if play.requests else self._preludes + 1
        if play is None or self._preludes > MOST_PRELUDES:
            self._preludes = 0
            raise BallError("the ball cannot be played where it lies; leave it more room among the props and players")
        return play

    def _play(self, scene: Scene, queue: Sequence[Request], is_mine: bool, hand_over: bool) -> Play | Wait | None:
        if queue[0].name == TRAP:
            return self._receive(scene, queue, hand_over and len(queue) == 1)
        if queue[0].name == game.DRIBBLE:
            return self._control(scene, is_mine) or self._dribble(scene, queue)
        return self._kick(scene, queue[0], is_mine)

    def _receive(self, scene: Scene, queue: Sequence[Request], hand_over: bool) -> Play | None:
        request, *rest = queue
        cue = _cue_of(request, scene)
        if hand_over and (lift := moves.lift(scene, self.strokes, cue)):
            return Play(TRAP, lift, [request], hands_over=True)
        trap = moves.trap(scene, self.strokes, cue, self._station(scene), pops=hand_over and not scene.world.beat)
        if trap and hand_over and trap.contacts[0].velocity[2] > moves.FALLING_SPEED:
            return Play(TRAP, replace(trap, free_tick=trap.tick + POPPED_TICKS))  # The next touch lifts it.
        if trap and rest and rest[0].name == game.SHOOT and cue is None:
            wanted = self._shot(scene, rest[0])
            volley = moves.volley(scene, self.strokes, wanted, _cue_of(rest[0], scene))
            if volley and volley.tick <= trap.tick + VOLLEY_LATENESS_SECONDS * FPS:
                return Play(game.SHOOT, volley, queue[:2], warnings=wanted.doubts)
            turn = wrapped(phase(wanted.target - scene.origin) - phase(on_floor(scene.centres[0]) - scene.origin))
            lift = moves.lift(scene, self.strokes, None, wanted.target) if abs(turn) < WIDEST_SET_UP else None
            is_wanted_soon = rest[0].at is None or rest[0].at < trap.tick / FPS + SET_UP_SECONDS
            if lift and is_wanted_soon and lift.tick <= trap.tick + VOLLEY_LATENESS_SECONDS * FPS:
                return Play(TRAP, lift, [request])  # It is set up for a volley.
        return Play(TRAP, trap, [request]) if trap else None

    def _station(self, scene: Scene) -> complex:
        if scene.world.plays_along:
            return scene.world.home
        return scene.start.state.place if self.station is None else self.station

    def _control(self, scene: Scene, is_mine: bool) -> Play | None:
        """A trap of a ball that is too lively to be played as it is."""
        is_high = scene.centres[:, 2].max() > moves.HIGHEST_TRAP
        if not is_high and (is_mine or abs(on_floor(scene.velocities[0])) < WILD_SPEED):
            return None
        trap = moves.trap(scene, self.strokes, None, scene.start.state.place)
        if trap is None or np.linalg.norm(scene.velocities[trap.tick - scene.start.tick]) < WILD_SPEED:
            return None
        return Play(TRAP, trap)

    def _kick(self, scene: Scene, request: Request, is_mine: bool) -> Play | Wait | None:
        receiver = "" if request.name == game.SHOOT else game.receiver_for(request, scene.world)
        wanted = self._pass(scene, request, receiver) if receiver else self._shot(scene, request)
        if action := moves.volley(scene, self.strokes, wanted, _cue_of(request, scene)):
            return Play(request.name, action, [request], receiver, warnings=wanted.doubts)
        if control := self._control(scene, is_mine):
            return control
        if receiver and _is_too_near(receiver, scene):
            return self._make_room(scene, receiver)
        if not receiver and (goal := game.prop_for(request, scene.world, [GOAL])) and _is_behind(goal, scene.origin):
            return self._bring_out(scene, goal)
        found = _on_cue(lambda cue: moves.kick(scene, self.strokes, wanted, cue), request, scene)
        if not isinstance(found, Action):
            return found
        return Play(request.name, found, [request], receiver, warnings=wanted.doubts)

    def _make_room(self, scene: Scene, receiver: str) -> Play | Wait | None:
        """Take the ball away from a player who is too near to pass to, unless that one is on its way already."""
        body = scene.world.bodies[receiver]
        if np.linalg.norm(body.velocity) > WALKING_SPEED:
            return Wait(scene.start.tick + LOOK_AGAIN_TICKS)
        away = rect(SHORTEST_PASS, phase(scene.origin - body.place))
        return self._carry(scene, scene.origin + away)

    def _bring_out(self, scene: Scene, goal: StageProp) -> Play | None:
        """Take a ball that is in or behind a goal to where it can be shot from."""
        play = self._carry(scene, complex(on_floor(goal.point(SHOOTING_METRES, 0, 0))))
        doubt = f"the ball is in or behind {goal.name}, so it is first taken to the front; check that goal's `facing`"
        is_inside = goal.own(from_floor(scene.origin))[0] > -GOAL_DEPTH
        return play if play is None or is_inside else replace(play, warnings=[doubt])

    def _carry(self, scene: Scene, place: complex) -> Play | None:
        action = dribbling.dribble(scene, np.array([scene.origin, place]), CARRYING_POWER, None, goes_on=False)
        return Play(game.DRIBBLE, action) if action else None

    def _pass(self, scene: Scene, request: Request, receiver: str) -> Kick:
        world = scene.world
        place = place_to_pass_to(receiver, world)
        metres = abs(place - scene.origin)
        if metres > aiming.LONGEST_LOB:
            raise BallError(f"{receiver} is {metres:.0f} m from the ball; bring them within {aiming.LONGEST_LOB:g} m")
        is_too_far = request.name == game.PASS and metres > aiming.LONGEST_GROUND_PASS
        doubts = [f"{receiver} is too far away for a pass along the ground, so it is lobbed"] if is_too_far else []
        is_lob = request.name == LOB or is_too_far
        target = place + RECEIVING_FOOT * rect(1, phase(place - scene.origin))

        def contacts(swing: Swing, is_volley: bool) -> Sequence[Contact]:
            if is_lob or is_volley:
                return aiming.lob(swing, target, world.beat, drag=world.drag)
            return aiming.ground_pass(swing, target, request.power, world.beat, drag=world.drag)

        ending = Ending(world.home if world.plays_along else self.station, place)
        name = repertoire.LOB if is_lob else repertoire.PASS
        return Kick(name, aiming.pass_speed(metres), target, contacts, ending, doubts=doubts)

    def _shot(self, scene: Scene, request: Request) -> Kick:
        world = scene.world
        goal = game.prop_for(request, world, [GOAL])
        chance = game.chance_for(world, self.shots)
        side = chance.choice([-1, 1])
        errors = chance.standard_normal(2) * (1 - self.accuracy)
        doubts = []
        if goal is None:
            target = scene.origin + rect(OPEN_SHOT_METRES, scene.start.state.heading)
            doubts.append("there is no goal, so the shot goes straight ahead; add one under `props`")
        else:
            others = Obstacles.of_players([body.place for name, body in world.bodies.items() if name != world.me])
            spots = [aiming.spot_in(goal, scene.origin, share) for share in (side, -side, 0)]
            target = min(spots, key=lambda spot: len(others.near(np.array([scene.origin, spot]), SHOT_ROOM).places))
            if (metres := abs(goal.place - scene.origin)) > aiming.LONGEST_LOB:
                doubts.append(f"{goal.name} is {metres:.0f} m away, so the shot may fall short; dribble nearer first")

        def contacts(swing: Swing, _: bool) -> Sequence[Contact]:
            if goal is None:
                return aiming.drive(swing, target, request.power)
            return aiming.shot(swing, target, request.power, errors, drag=world.drag)

        curl = aiming.CURL if world.drag else 0.0
        return Kick(repertoire.SHOT, aiming.shot_speed(request.power), target, contacts, Ending(), curl, doubts)

    def _dribble(self, scene: Scene, queue: Sequence[Request]) -> Play | Wait | None:
        request = queue[0]
        path = _open_path(scene, request) if request.data is None else np.asarray(request.data, dtype=complex)
        goes_on = len(queue) > 1 and queue[1].name in KICKS
        found = _on_cue(lambda cue: dribbling.dribble(scene, path, request.power, cue, goes_on=goes_on), request, scene)
        return Play(game.DRIBBLE, found, [request]) if isinstance(found, Action) else found


def _on_cue(plan: Callable[[int | None], Action | None], request: Request, scene: Scene) -> Action | Wait | None:
    """The soonest action, or that which lands on a request's cue. `plan` gives the soonest from a frame on."""
    soonest = plan(None)
    cue = _cue_of(request, scene)
    if soonest is None or cue is None or (spare := scene.start.tick + cue - soonest.tick) == 0:
        return soonest
    if spare > LONGEST_FILL_SECONDS * FPS:
        return Wait(scene.start.tick + spare // 2)  # No longer, since the ball may roll on meanwhile.
    cued = plan(cue) if spare > -NEAR_MISS_TICKS else None  # The search for the soonest does not try every frame.
    return cued if cued and (spare > 0 or cued.tick < soonest.tick) else soonest


def _is_too_near(receiver: str, scene: Scene) -> bool:
    """One that is on the move needs twice the room."""
    body = scene.world.bodies[receiver]
    is_moving = np.linalg.norm(body.velocity) > WALKING_SPEED
    return bool(abs(body.place - scene.origin) < SHORTEST_PASS * (2 if is_moving else 1))


def _is_behind(goal: StageProp, place: complex) -> bool:
    return goal.own(from_floor(place))[0] < FOOTBALL.radius


def check(request: Request, world: WorldState) -> None:
    """Raise BallError for a request that names nobody, or has a path that cannot be run."""
    if request.name in (game.PASS, LOB):
        game.receiver_for(request, world)
    elif request.name == game.SHOOT:
        game.prop_for(request, world, [GOAL])
    elif request.name == game.DRIBBLE and request.data is not None:
        dribbling.check_length(np.asarray(request.data, dtype=complex))
    elif request.name == game.DRIBBLE and request.target:
        _place_of(request, world)


def place_to_pass_to(receiver: str, world: WorldState) -> complex:
    body = world.bodies[receiver]
    return body.place + LEAD_SECONDS * complex(on_floor(body.velocity))


def _cue_of(request: Request, scene: Scene) -> int | None:
    """As a frame of the scene."""
    return None if request.at is None else round(request.at * FPS) - scene.start.tick


def _place_of(request: Request, world: WorldState) -> complex:
    """Of the player or prop that a request is aimed at."""
    if request.target in world.bodies:
        return world.bodies[request.target].place
    prop = game.prop_for(request, world, KINDS)
    assert prop is not None
    return prop.place


def _open_path(scene: Scene, request: Request) -> np.ndarray:
    ball = scene.origin
    if not request.target:
        return np.array([ball, ball + rect(OPEN_RUN_METRES, scene.start.state.heading)])
    line = _place_of(request, scene.world) - ball
    return np.array([ball, ball + rect(max(abs(line) - SHORT_OF_TARGET, 0), phase(line))])
