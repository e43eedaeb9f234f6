"""The skill `football`: keep-ups, from a flick off the floor."""

from cmath import rect
from functools import cached_property

from ball_analysis.clips import Clip
from ball_analysis.touches import Touch
from ball_character import Argument, BodyState, Request, WorldState
from ball_character.balls import BallState
from ball_motion.take import on_floor
from ball_physics import flight
from ball_synthesis.skills.clips.library import FPS
from ball_synthesis.skills.clips.skill import CLIP_ARGUMENTS, ClipSkill
from ball_synthesis.skills.clips.spell import Ending
from ball_synthesis.skills.clips.timeline import HEIGHT, SPARE_FRAMES, Timeline
from ball_synthesis.skills.fetching import BALL_OFFSET, settling
from ball_synthesis.skills.football.flick import MEET, Flick
from ball_synthesis.skills.football.juggling import Juggling
from ball_synthesis.skills.game import PASS, SHOOT, TEE_HEIGHT, TEE_OFFSET, prop_for, receiver_for

PASSES = (PASS, "lob")
SHORTEST_TEE_SECONDS = 0.5
"""A ball that is down sooner leaves no time to swing a leg,"""
WIDEST_TEE_MISS = 0.35
"""and one that comes down further from the tee, in metres, is out of reach. Either is fetched from the floor."""


class Football(ClipSkill):
    sport = "juggle"
    timeline_class = Juggling
    fetch_seconds = MEET / FPS
    arguments = (
        *CLIP_ARGUMENTS,
        Argument("height", HEIGHT, "Metres that a juggled ball should rise", within=(0.3, 4.0), live=True),
    )

    @cached_property
    def plainest(self) -> Clip:
        """The one that plays the ball lowest, and nearest to straight ahead of the right foot."""

        def oddness(clip: Clip) -> float:
            x, y, z = self.library.ball_as_seen(clip)
            return abs(complex(x, y) - BALL_OFFSET * self.skeleton.scale) + z

        return min(self.library.own_clips, key=oddness)

    def _fetch(self, timeline: Timeline, body: BodyState, ball: BallState, time: float) -> None:
        assert isinstance(timeline, Juggling)
        flick = Flick(body, ball, time)
        timeline.open_with(flick.clip, flick.contacts, self.plainest, time + self.fetch_seconds)
        timeline.leave_from(flick.surface)

    def _can_take_over(self, ball: BallState, body: BodyState) -> bool:
        last = ball.contacts[-1]
        if ball.carrier or last.time > ball.time + 1 / FPS:
            return False
        arrives = flight.time_down_to(last, TEE_HEIGHT)
        place = on_floor(flight.fly(last.centre, last.velocity, arrives - last.time))
        tee = body.place + TEE_OFFSET * self.skeleton.scale * rect(1, body.heading)
        return bool(arrives > ball.time + SHORTEST_TEE_SECONDS and abs(place - tee) < WIDEST_TEE_MISS)

    def _take_over(self, timeline: Timeline, body: BodyState, ball: BallState, time: float) -> None:
        assert isinstance(timeline, Juggling)
        last = ball.contacts[-1]
        frame = min(round((last.time - time) * FPS), 0)
        clip = settling(body, Touch(last.joint, frame, frame), SPARE_FRAMES + 1)
        timeline.open_with(clip, [last], self.plainest, last.time)
        timeline.receive()

    def _ending_for(self, following: Request, world: WorldState) -> Ending:
        """The ball is teed up for a shot or a pass. Anything else wants it on the floor."""
        if following.name in PASSES:
            receiver = world.bodies[receiver_for(following, world)]
            return Ending(hands_over=True, target=receiver.place, at=following.at)
        if following.name == SHOOT:
            goal = prop_for(following, world, ["goal"])
            return Ending(hands_over=True, target=goal.place if goal else None, at=following.at)
        return Ending()
