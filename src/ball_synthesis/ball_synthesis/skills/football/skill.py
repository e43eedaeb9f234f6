"""The skill `football`: keep-ups, from a flick off the floor."""

from functools import cached_property

from ball_analysis.clips import Clip
from ball_character import Argument, BodyState
from ball_character.balls import BallState
from ball_synthesis.skills.clips.skill import CLIP_ARGUMENTS, ClipSkill
from ball_synthesis.skills.clips.timeline import HEIGHT, Timeline
from ball_synthesis.skills.fetching import BALL_OFFSET
from ball_synthesis.skills.football.flick import Flick
from ball_synthesis.skills.football.juggling import Juggling


class Football(ClipSkill):
    sport = "juggle"
    timeline_class = Juggling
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

        return min(self.library.clips, key=oddness)

    def _fetch(self, timeline: Timeline, body: BodyState, ball: BallState, time: float) -> None:
        assert isinstance(timeline, Juggling)
        flick = Flick(body, ball, time)
        timeline.open_with(flick.clip, flick.contacts, self.plainest)
        timeline.leave_from(flick.surface)
