"""The skill `court`: basketball with a hoop, cones and other players."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ball_analysis.dribbles import palm_grip
from ball_character import BodyState, Entry, Inputs, Intent, Request, Skill, WorldState
from ball_character.balls import BallState
from ball_character.state import FPS, TICK
from ball_motion.errors import BallError
from ball_motion.props import HOOP
from ball_motion.rotations import Array
from ball_motion.skeleton import Skeleton
from ball_motion.take import Take
from ball_physics import planner
from ball_physics.balls import BASKETBALL, Contact
from ball_synthesis.skills import game
from ball_synthesis.skills.basketball.pickup import GRASP
from ball_synthesis.skills.court import jobs
from ball_synthesis.skills.court.generated.keying import holding_pose
from ball_synthesis.skills.court.jobs import BOUNCE_PASS, CATCH, CHEST_PASS, DROP, FETCH, LAY_UP
from ball_synthesis.skills.court.repertoire import OWN_TAKES, Repertoire
from ball_synthesis.skills.court.spell import Memory, Spell, ball_for, must_fetch
from ball_synthesis.skills.fetching import entry_for


class Court(Skill):
    """It needs a place of its own only to pick a ball up. With the ball, it turns and dribbles wherever it must."""

    moves = (game.DRIBBLE, game.PASS, BOUNCE_PASS, CATCH, game.SHOOT, LAY_UP, FETCH, DROP)
    aliases = {CHEST_PASS: game.PASS, "jump_shot": game.SHOOT, "lay_up": LAY_UP}  # noqa: RUF012
    parting_moves = (*jobs.PASSES, *jobs.SHOTS, DROP)
    arguments = (game.ACCURACY, *OWN_TAKES)
    ball = BASKETBALL
    joins_itself = True
    takes_over = True
    keeps_cues = True

    def __init__(self, options: Mapping[str, Any] | None = None, skeleton: Skeleton | None = None) -> None:
        super().__init__(options, skeleton)
        self._repertoire = Repertoire(self.options, self.skeleton)
        self.warnings = self._repertoire.warnings
        self.reset()

    def reset(self) -> None:
        self._memory = Memory()
        self._spell: Spell | None = None

    def suits(self, request: Request, world: WorldState) -> bool:
        """Not a standing dribble, which `basketball` plays; nor a shot at a goal, or a move with another ball."""
        if request.target in world.props:
            return world.props[request.target].kind == HOOP
        if request.name == game.DRIBBLE and request.data is None:
            return False
        held = {ball.ball for ball in world.balls if ball.holder == world.me}
        return BASKETBALL in held if held else _has_basketball(world)

    def begin(self, world: WorldState) -> bool:
        in_play = [ball for ball in world.balls_for_me(BASKETBALL.kind) if ball.holder]
        if in_play:
            pose = holding_pose(self.skeleton).placed(world.home_heading, world.home)
            hold = planner.catch(None, 0.0, planner.Limb(pose, 0, "r_hand", palm_grip("r_hand")))
            self._spell = self._new_spell(pose[[0, 0]], in_play[0], hold, world)
        return bool(in_play)

    def entry(self, body: BodyState, request: Request | None, world: WorldState) -> Entry:
        ball = self._ball_for(request, world)
        if request:
            jobs.check(request, world)
        if request and request.name == DROP and ball and ball.holder != world.me:
            raise BallError("the avatar has no ball in play")
        if ball is None or not self._fetches(ball, request, world):
            return Entry()
        entry = entry_for(ball, body)
        cue = request.at if request and request.name == FETCH else None
        soonest = max(entry.not_before, world.time) + GRASP / FPS - TICK / 2
        grasp = cue if cue is not None and cue >= soonest else world.on_beat(soonest)
        return replace(entry, not_before=grasp - GRASP / FPS - TICK / 2)

    def enter(self, body: BodyState, request: Request | None, world: WorldState) -> None:
        ball = self._ball_for(request, world)
        ways = self._spell.way_left() if self._spell else {}
        self._spell = spell = self._new_spell(body.recent, ball, _hold_of(ball, world), world)
        if request:
            spell.jobs.add(request, world.time)
            for job in spell.jobs.playing:  # After a push, a path goes on from where it was left.
                job.way = ways.get(request)
        if ball and self._fetches(ball, request, world):
            self._memory.had_ball = True
            spell.pick_up(body, ball)

    def step(self, time: float, inputs: Inputs, world: WorldState) -> Intent:
        assert self._spell is not None
        return self._spell.step(inputs, world)

    def places_ahead(self) -> Array | None:
        """The pelvis at each coming tick, so that other players can step out of its way."""
        return self._spell.places_ahead() if self._spell else None

    def _new_spell(self, recent: Take, ball: BallState | None, hold: Contact | None, world: WorldState) -> Spell:
        return Spell(self._repertoire, self.options, self._memory, recent=recent, ball=ball, hold=hold, time=world.time)

    def _ball_for(self, request: Request | None, world: WorldState) -> BallState | None:
        """With nothing asked, a scene that has no basketball is no fault."""
        return ball_for(request, world) if request or _has_basketball(world) else None

    def _fetches(self, ball: BallState, request: Request | None, world: WorldState) -> bool:
        """Unasked, only a player who has lost the ball, plays along or is alone goes for it."""
        is_keen = request is not None or self._memory.had_ball or world.plays_along or len(world.bodies) == 1
        return is_keen and must_fetch(ball, request, world)


def _has_basketball(world: WorldState) -> bool:
    return any(ball.ball == BASKETBALL for ball in world.balls)


def _hold_of(ball: BallState | None, world: WorldState) -> Contact | None:
    """The catch by which another skill of this player has handed a ball over."""
    if ball is None or ball.holder != world.me or not ball.carrier:
        return None
    return [contact for contact in ball.contacts if contact.time <= ball.time + 1e-6][-1]
