"""The skill `basketball`: dribbling, from picking the ball up."""

from dataclasses import replace
from functools import cached_property

from ball_analysis.clips import Clip
from ball_analysis.touches import Touch
from ball_character import BodyState, Request, WorldState
from ball_character.balls import BallState
from ball_motion import rotations as rot
from ball_motion.skeleton import INDEX
from ball_physics import planner
from ball_synthesis.skills.basketball.dribbling import Dribbling
from ball_synthesis.skills.basketball.pickup import GRASP, Pickup
from ball_synthesis.skills.clips.library import FPS
from ball_synthesis.skills.clips.skill import CLIP_ARGUMENTS, ClipSkill
from ball_synthesis.skills.clips.spell import Ending
from ball_synthesis.skills.clips.timeline import SPARE_FRAMES, Timeline
from ball_synthesis.skills.fetching import settling

BESIDE = 0.4 - 0.43j
"""Where the right hand holds the ball after picking it up, from the pelvis."""


class Basketball(ClipSkill):
    sport = "dribble"
    timeline_class = Dribbling
    fetch_seconds = GRASP / FPS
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
        timeline.open_with(pickup.clip, pickup.contacts, self.plainest, time + self.fetch_seconds)

    def _can_take_over(self, ball: BallState, body: BodyState) -> bool:
        return ball.carrier in ("l_hand", "r_hand")

    def _take_over(self, timeline: Timeline, body: BodyState, ball: BallState, time: float) -> None:
        hand = ball.carrier
        start = SPARE_FRAMES + 1
        clip = settling(body, Touch(hand, start, start), start)
        # The ball keeps its grip at first, and rolls to the palm by the push.
        hand_rotation = body.pose.rotations[0, INDEX[hand]]
        grip = rot.unrotate(hand_rotation, ball.centre - body.pose.position(hand)[0])
        held = planner.catch(None, time, planner.Limb(clip.take, 0, hand, grip))
        grip_rotation = rot.multiply(rot.inverse(hand_rotation), ball.rotation)
        held = replace(held, rotation=ball.rotation, grip_rotation=grip_rotation)
        like = self.plainest
        if like.touches[-1].joint != hand:
            like = self.library.mirror_of(like)
        timeline.open_with(clip, [held], like, time)

    def _ending_for(self, following: Request, world: WorldState) -> Ending:
        """The ball stays in the hand. The next skill moves off with it, so the turn and any cue are that one's."""
        return Ending(hands_over=True)
