"""The skill `basketball`: dribbling, from picking the ball up."""

from functools import cached_property

from ball_analysis.clips import Clip
from ball_character import BodyState
from ball_character.balls import BallState
from ball_synthesis.skills.basketball.dribbling import Dribbling
from ball_synthesis.skills.basketball.pickup import Pickup
from ball_synthesis.skills.clips.skill import CLIP_ARGUMENTS, ClipSkill
from ball_synthesis.skills.clips.timeline import Timeline

BESIDE = 0.4 - 0.43j
"""Where the right hand holds the ball after picking it up, from the pelvis."""


class Basketball(ClipSkill):
    sport = "dribble"
    timeline_class = Dribbling
    arguments = CLIP_ARGUMENTS

    @cached_property
    def plainest(self) -> Clip:
        """The one that ends with the ball nearest to there, by choice from the same hand."""

        def oddness(clip: Clip) -> tuple[bool, bool, float]:
            x, y, _ = self.library.ball_as_seen(clip)
            return clip.group[1] != "R", clip.group[0] != "R", abs(complex(x, y) - BESIDE)

        return min(self.library.clips, key=oddness)

    def _fetch(self, timeline: Timeline, body: BodyState, ball: BallState, time: float) -> None:
        pickup = Pickup(body, ball, time)
        timeline.open_with(pickup.clip, pickup.contacts, self.plainest)
