"""From a request to the passage that plays it, for a player who has the ball."""

from cmath import phase, rect
from dataclasses import dataclass, field
from math import pi

import numpy as np

from ball_character import Request, WorldState
from ball_character.state import FPS
from ball_motion import rotations as rot
from ball_motion.props import HOOP, StageProp
from ball_motion.rotations import Array
from ball_motion.take import from_floor, on_floor
from ball_synthesis.skills import game
from ball_synthesis.skills.court import aiming, catching, moves
from ball_synthesis.skills.court.draft import Draft, Passage, tick_of
from ball_synthesis.skills.court.dribbling import in_time
from ball_synthesis.skills.court.jobs import BOUNCE_PASS, CATCH, CHEST_PASS, FETCH, LAY_UP, PASSES, Job, points_of
from ball_synthesis.skills.court.moves import LONGEST_WAIT, Aim, Player
from ball_synthesis.skills.court.repertoire import Repertoire

PACES = (0.7, 4.0)
"""m/s, whatever the power. Below power 1 the pace falls with its square, so that 0.5 is a walk."""
WALKING_SHARE = 0.2
ON_THE_PATH = 0.9
"""Metres. A player who is this near the first stretch of a path does not go back to its first point."""
ROOM_TO_TURN = 0.9
"""Metres between the last of a path and the straight run of the lay-up that follows it."""
SHORTEST_WAY = 0.15
SAMPLE_METRES = 0.1
SPOT_DRIBBLE_SECONDS = 1.6
"""A `dribble` with no path lasts this long."""
PASS_RANGE = (2.0, 14.0)
CHOSEN_PASS = (3.0, 11.0)
"""Metres. A passer who is outside the first range dribbles into the second."""
PASS_RELEASE = np.array([0.74, 0.0, 1.12])
"""About where a pass leaves, from the place of the passer, who faces +x."""
STILL_SPEED = 0.15
PATIENCE_SECONDS = 5.0
"""A passer waits this long for the receiver to be slower than those m/s."""
LONGEST_PASS_LEAD = 3.5
"""Seconds before its cue from which a pass is called, since the call stops the receiver."""
GLANCE_SECONDS = 0.2
NO_HOOP_METRES = {game.SHOOT: 4.5, LAY_UP: 7.0}
"""With no hoop, a shot goes as if one stood this far ahead."""


@dataclass(eq=False)
class Playmaker:
    """It plans one passage for a `job`. A job that has no `ends` afterwards needs another when that one is over."""

    repertoire: Repertoire
    world: WorldState
    accuracy: float
    shots_taken: int
    asks: list[Request] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def player(self) -> Player:
        return Player(in_time(self.repertoire.stroke, self.world.beat), self.world)

    def play(self, job: Job, draft: Draft) -> Passage:
        name = job.request.name
        if name == game.DRIBBLE:
            return self._dribble(job, draft)
        if name == game.SHOOT:
            return self._shoot(job, draft)
        if name == LAY_UP:
            return self.lay_up(job, draft)
        if name in PASSES:
            return self._pass(job, draft)
        if (job.request.at or 0.0) > draft.time + LONGEST_WAIT:
            return self.player.hold(draft, LONGEST_WAIT / 2)
        if name == FETCH:  # The ball is in play already.
            job.ends = self.player.on_cue(draft.first, job.request.at)
            return self.player.hold(draft, job.ends / FPS - draft.time + GLANCE_SECONDS)
        passage, job.ends = self.player.drop(draft, job.request.at)
        return passage

    def lay_up(self, job: Job, draft: Draft, path: Job | None = None) -> Passage:
        """Straight on from a dribble's `path`, if there is one, which is left where the run-up must begin."""
        way = _way_of(path, draft) if path else np.zeros(0, dtype=complex)
        hoop = self._hoop_for(job, draft, way)
        throw = self.repertoire.lay_up
        if len(way):
            line = _sampled(np.append(draft.sheet.place, way))
            is_far = abs(line - hoop.place) > moves.run_up_metres(throw) + ROOM_TO_TURN
            way = line[1 : np.flatnonzero(is_far).max(initial=0) + 1]
        passage = self.player.lay_up(draft, throw, way, hoop, job.request.at, self._aim_at(hoop, 1.0))
        if passage is None:
            return self.player.dribble_on_the_spot(draft)
        job.ends = passage.fixed_from + throw.release
        if path:
            path.ends = passage.fixed_from
            path.landed = path.landed or moves.first_bounce(passage)
        return passage

    def _dribble(self, job: Job, draft: Draft) -> Passage:
        cue = job.request.at if job.landed is None else None
        if cue is not None and cue > draft.time + LONGEST_WAIT:
            return self.player.hold(draft, LONGEST_WAIT / 2)
        way = _way_of(job, draft) if job.has_path else np.zeros(0)
        if abs(np.diff(np.append(draft.sheet.place, way))).sum() < SHORTEST_WAY:
            passage = self.player.dribble_on_the_spot(draft, 0 if job.has_path else SPOT_DRIBBLE_SECONDS, cue)
            job.ends = passage.last
        else:
            power = job.request.power
            share = WALKING_SHARE + (1 - WALKING_SHARE) * power**2 if power < 1 else power**0.5
            pace = float(np.clip(self.repertoire.stroke.pace * share, *PACES))
            passage, job.ends = self.player.dribble_along(draft, way, pace, cue)
        job.landed = job.landed or moves.first_bounce(passage)
        return passage

    def _shoot(self, job: Job, draft: Draft) -> Passage:
        hoop = self._hoop_for(job, draft, np.zeros(0))
        place = draft.sheet.stopping_place
        if (better := aiming.better_place(place, hoop)) is not None:
            return self._go_to(draft, better)
        aim = self._aim_at(hoop, abs(hoop.place - place))
        throw = self.repertoire.jump_shot(aim(_from(place, hoop.place, aiming.USUAL_RELEASE, draft)))
        placement, soonest = self.player.square_up(draft, throw, hoop.place)
        release = self.player.on_cue(soonest, job.request.at)
        if job.request.at is not None and release > soonest + LONGEST_WAIT * FPS:
            return self.player.dribble_on_the_spot(draft.anew())
        job.ends = release
        return self.player.throw(draft, throw, placement, release, aim)

    def _pass(self, job: Job, draft: Draft) -> Passage:
        world = self.world
        request = job.request
        name = game.receiver_for(request, world)
        receiver = world.bodies[name]
        place = draft.sheet.stopping_place
        away = place - receiver.place
        if not PASS_RANGE[0] <= abs(away) <= PASS_RANGE[1]:
            return self._go_to(draft, receiver.place + rect(float(np.clip(abs(away), *CHOSEN_PASS)), phase(away)))
        if request.at is not None and request.at > world.time + LONGEST_PASS_LEAD + LONGEST_WAIT:
            return self.player.dribble_on_the_spot(draft)
        if job.called is None:
            job.called = world.time
            self.asks.append(Request(CATCH, target=world.me, at=request.at, who=name, time=world.time))
        if abs(complex(on_floor(receiver.velocity))) > STILL_SPEED and world.time < job.called + PATIENCE_SECONDS:
            return self.player.hold(draft, GLANCE_SECONDS)

        bounces = request.name == BOUNCE_PASS
        hands = catching.hands_of(receiver.place, place, receiver.pose.skeleton, bounces=bounces)
        start = _from(place, receiver.place, PASS_RELEASE, draft)
        seconds = aiming.pass_seconds(abs(complex(on_floor(hands - start))), request.power, world.beat, bounces=bounces)

        def aim(centre: Array) -> aiming.Launch:
            return aiming.at_hands(centre, hands, seconds, bounces=bounces, drag=world.drag)

        launch = aiming.at_hands(start, hands, seconds, bounces=bounces, drag=False)
        throw = self.repertoire.passing(BOUNCE_PASS if bounces else CHEST_PASS, launch)
        placement, soonest = self.player.square_up(draft, throw, receiver.place)
        ready = world.time + catching.seconds_to_be_ready(receiver.heading, receiver.place, place) + GLANCE_SECONDS
        release = self.player.on_cue(max(soonest, tick_of(ready)), request.at)
        job.ends = release
        return self.player.throw(draft, throw, placement, release, aim)

    def _go_to(self, draft: Draft, place: complex) -> Passage:
        return self.player.dribble_along(draft, np.array([place]), self.repertoire.stroke.pace)[0]

    def _aim_at(self, hoop: StageProp, metres: float) -> Aim:
        miss = aiming.error_of(game.chance_for(self.world, self.shots_taken), self.accuracy, metres)
        return lambda centre: aiming.at_basket(centre, hoop, miss, drag=self.world.drag)

    def _hoop_for(self, job: Job, draft: Draft, way: Array) -> StageProp:
        """With none in the scene, one that is imagined ahead of the player, or of the end of a way."""
        job.hoop = job.hoop or game.prop_for(job.request, self.world, [HOOP])
        if job.hoop is None:
            line = np.append(draft.sheet.place, way)
            heading = phase(line[-1] - line[-2]) if len(way) else draft.sheet.yaw
            place = complex(line[-1]) + rect(NO_HOOP_METRES[job.request.name], heading)
            job.hoop = StageProp("", HOOP, place, heading + pi)
            advice = "add `props: {hoop: {kind: hoop, at: [6, 0], facing: 180}}` to the scene or the show"
            self.warnings.append(f"there is no hoop, so the ball is shot ahead; {advice}")
        return job.hoop


def _way_of(job: Job, draft: Draft) -> Array:
    """The points of a path that the player has yet to pass."""
    if job.way is not None:
        return job.way
    points = points_of(job.request)
    stretch = _sampled(points[:2])
    gaps = abs(stretch - draft.sheet.place)
    if len(points) == 1 or gaps.min() > ON_THE_PATH:
        return points
    joined = int(gaps.argmin()) + round(2 * ON_THE_PATH / SAMPLE_METRES)
    return np.append(stretch[joined : joined + 1], points[1:])


def _sampled(points: Array) -> Array:
    """Evenly spaced places on the line through some points."""
    along = np.concatenate([[0], np.cumsum(abs(np.diff(points)))])
    return np.interp(np.linspace(0, along[-1], round(along[-1] / SAMPLE_METRES) + 2), along, points)


def _from(place: complex, target: complex, own: Array, draft: Draft) -> Array:
    """A point of the standard body that stands at a place and faces a target, in the world."""
    return from_floor(place) + rot.rotate(rot.about(rot.UP, phase(target - place)), own * draft.sheet.size)
